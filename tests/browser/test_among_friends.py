"""Slow games among friends: unread talk, rematch offers, notifications, and a refused name."""

import re
import sqlite3
from contextlib import closing

from playwright.sync_api import expect

from serving import Server, eventually

BIDS = "bidwar-blackjack"

# Chrome on Android has the class, but refuses to construct it.
LIKE_ANDROID = """
    window.Notification = new Proxy(Notification, {
        construct() { throw new TypeError("Illegal constructor."); },
    });
"""
NOTIFICATIONS = """async () => {
    const [worker] = await navigator.serviceWorker.getRegistrations();
    return (await worker.getNotifications()).map((one) => [one.title, one.body, one.data]);
}"""


def say(table, seat, *texts, **more):
    for text in texts:
        table.client("POST", "/talk", seat, text=text, **more).raise_for_status()


def talk_button(player):
    return player.page.get_by_role("button", name=re.compile(r"^Table talk, \d+ new"))


def test_talk_that_came_while_i_was_away_is_unread_until_i_have_seen_it(server, person):
    table = server.table(BIDS, 3)
    say(table, 1, "Hello.")
    say(table, 0, "Hello yourself.")
    say(table, 1, "Are you there?")
    say(table, 2, "For Ann.", to=0)
    say(table, 2, "For Bo.", to=1)
    ann = person(phone=True).sit(table, 0)
    for _ in range(2):
        expect(talk_button(ann)).to_have_accessible_name("Table talk, 2 new")
        ann.page.reload()
    ann.touch(talk_button(ann))
    expect(talk_button(ann)).to_have_accessible_name("Table talk, 0 new")
    expect(ann.page.locator(".talk li.new")).to_have_count(2)
    ann.check_page()
    ann.page.goto("/")
    say(table, 1, "Your move.")
    ann.page.goto(f"/t/{table.id}")
    expect(talk_button(ann)).to_have_accessible_name("Table talk, 1 new")


def test_unread_talk_above_the_fold_stays_unread_and_the_oldest_can_be_reached(server, person):
    table = server.table(BIDS, 4)
    for seat in (1, 2, 3):
        say(table, seat, *(f"Old {seat}.{number}" for number in range(50)))
    say(table, 0, "I have read all that.")
    say(table, 1, *(f"New {number}" for number in range(10)))
    say(table, 2, *(f"Newer {number}" for number in range(10)))
    ann = person().sit(table, 0)
    remark = lambda text: ann.page.locator(".talk").get_by_text(text, exact=True)  # noqa: E731
    expect(remark("Newer 9")).to_be_in_viewport()
    expect(ann.button(re.compile(r"^1?\d unread"))).to_be_visible()
    expect(remark("New 0")).not_to_be_in_viewport()
    ann.press(re.compile("unread"))
    expect(remark("New 0")).to_be_in_viewport()
    expect(remark("Old 1.0")).to_have_count(0)
    ann.press("Show earlier talk")
    expect(remark("Old 1.0")).to_have_count(1)


def test_a_rematch_offer_shows_in_the_replay_and_in_my_tables(server, person):
    table = server.table(BIDS, 3, options={"hands": 1})
    table.play_on()
    bo, cy = person(phone=True).sit(table, 1), person().sit(table, 2)
    bo.page.goto(f"/t/{table.id}/replay")
    expect(bo.prompt).to_contain_text("Step 0")
    cy.page.goto("about:blank")
    rematch = table.client("POST", "/rematch", 0).json()["id"]
    expect(bo.button("Rematch offered")).to_be_in_viewport(ratio=1)
    bo.check_page()
    bo.press("Rematch offered")
    bo.press("Join the rematch")
    expect(bo.prompt).to_have_text("Waiting for 1 more player.")

    cy.page.goto("/")
    states = cy.page.locator(".my-tables .state")
    expect(states.first).to_have_text("Rematch offered")
    cy.page.on("dialog", lambda question: question.accept())
    cy.press("Forget this table")
    expect(states).to_have_count(1)
    assert server.http.get(f"/api/tables/{rematch}").json()["seats"][0] is None


def test_a_refused_name_leaves_no_table_and_does_not_break_the_quick_start(person, tmp_path):
    with Server(tmp_path) as server:
        ann = person(server)
        ann.page.goto(f"/new/{BIDS}")
        ann.page.get_by_label("Your name").fill("  ")
        ann.press("Open the table")
        expect(ann.page.get_by_role("alert")).to_have_text("A name can't be blank.")
        ann.page.evaluate("localStorage.preferences = JSON.stringify({name: '  '})")
        ann.page.goto("/")
        ann.press("Play against bots: Bidwar Blackjack")
        ann.page.wait_for_url("**/t/*")
        with closing(sqlite3.connect(server.database)) as database:
            query = "SELECT status, summary ->> '$.names[0]' FROM kibitz_tables"
            assert database.execute(query).fetchall() == [("playing", "Guest")]


def test_a_broken_link_to_a_seat_is_explained_in_a_player_s_words(server, person):
    table, ann = server.table(BIDS, 2), person()
    ann.page.goto(f"/t/{table.id}#seat={table.tokens[0][:-1]}")
    expect(ann.page.locator("#toast")).to_have_text(
        "That seat is not yours any more, or its link is incomplete."
    )


def test_a_notification_comes_from_a_service_worker_as_android_requires(server, person):
    table = server.table("one-mans-trash", 3)
    bo = person(phone=True).sit(table, 1)
    bo.context.grant_permissions(["notifications"])
    bo.context.add_init_script(LIKE_ANDROID)
    bo.page.clock.install()
    bo.page.goto("/")
    bo.press("Menu")
    bo.page.get_by_label("Notify me").check()
    eventually(lambda: '"notify":true' in bo.page.evaluate("localStorage.preferences ?? ''"))
    table.move(0, "buy")
    table.move(0, table.view(0)["legal_moves"][0])
    bo.page.clock.run_for(10_000)
    expect(bo.page).to_have_title(re.compile("^Your move"))
    shown = eventually(lambda: bo.page.evaluate(NOTIFICATIONS))
    assert shown == [["Your move", "One Man's Trash", f"/t/{table.id}"]]


def test_notifications_are_not_offered_where_they_can_t_work(person):
    ann = person(phone=True)
    ann.context.add_init_script("delete Navigator.prototype.serviceWorker")  # as over plain HTTP
    ann.page.goto("/")
    ann.press("Menu")
    expect(ann.page.get_by_label("Chime")).to_be_visible()
    expect(ann.page.get_by_label("Notify me")).to_have_count(0)


def test_the_theme_follows_the_device_unless_one_is_chosen(person):
    light, dark = "rgb(245, 241, 232)", "rgb(17, 22, 21)"
    for is_dark in (False, True):
        ann = person(dark=is_dark)
        ann.page.goto("/")
        ann.press("Menu")
        device = dark if is_dark else light
        for theme, colour in [("Dark", dark), ("Light", light), ("Like my device", device)]:
            ann.page.get_by_label("Theme").select_option(theme)
            expect(ann.page.locator("body")).to_have_css("background-color", colour)


def test_the_game_master_removes_a_counter_that_only_some_players_have(server, person):
    table = server.table("un-desk", 2, people=3)
    for command in ("set 2 gold 5", "roll 2d6+10", "bulletin All is quiet.", "close"):
        table.move(2, command).raise_for_status()
    uma = person(phone=True).sit(table, 2)
    expect(uma.page.locator(".paper")).to_contain_text("All is quiet.")
    expect(uma.page.get_by_text(re.compile(r"Last roll: 2d6\+10 = \d\d")).first).to_be_visible()
    uma.press("Counter")
    form = uma.page.get_by_role("dialog")
    form.get_by_label("Whose").select_option("Every player's")
    form.get_by_label("Name").fill("gold")
    form.get_by_label("Change").select_option("Remove the counter")
    expect(form.get_by_label("Amount")).to_have_count(0)
    uma.press("Change it")
    eventually(lambda: table.view()["log"][-1] == "Gold for Player 2 was removed.")
