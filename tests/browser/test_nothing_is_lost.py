"""Seats, unsent text and its audience outlast reloads, endings and a browser's forgetfulness."""

from playwright.sync_api import expect

from serving import Server, eventually

BIDS, NUKES = "bidwar-blackjack", "nuke-nations"


def talk(table, seat=None):
    return [(said["text"], said["to"]) for said in table.view(seat)["talk"] if said["name"]]


def test_a_private_message_stays_private_across_a_reload_a_restart_and_the_end(person, tmp_path):
    with Server(tmp_path) as server:
        table = server.table(NUKES, 3, options={"turns": 1})
        ann = person(server).sit(table, 0)
        box = ann.page.get_by_label("Say something")
        ann.page.get_by_label("Who hears it").select_option("Privately to Brisk (Bo)")
        box.fill("Cy is")
        ann.page.reload()
        expect(box).to_have_value("Cy is")
        server.kill()
        box.press("Enter")
        expect(ann.page.get_by_role("alert")).to_contain_text("can't be reached")
        server.start()
        table.play_on()
        expect(ann.prompt).to_contain_text("Game over")
        ann.page.keyboard.type(" bluffing.")
        ann.page.keyboard.press("Enter")
        assert eventually(lambda: talk(table, 1)) == [("Cy is bluffing.", 1)]
        assert talk(table, 2) == talk(table) == []
        expect(box).to_have_value("")
        ann.page.reload()
        expect(ann.page.get_by_label("Who hears it")).to_have_value("1")


def test_typing_goes_on_through_the_start_of_play_and_makes_no_move(server, person):
    table = server.table(BIDS, 2, people=1)
    ann = person().sit(table, 0)
    ann.page.get_by_label("Say something").press_sequentially("Good")
    table.join("Bo")
    ann.wait_to_move()
    ann.page.keyboard.type(" luck!")
    ann.page.keyboard.press("Enter")
    assert eventually(lambda: talk(table)) == [("Good luck!", None)]
    assert table.view()["moves_made"] == 0


def test_a_removed_player_s_remarks_stay_theirs(server, person):
    table = server.table(NUKES, 3, people=2)
    ann = person().sit(table, 0)
    table.client("POST", "/talk", 1, text="I will strike first.")
    ann.press("Remove, seat 2")
    expect(ann.page.locator(".talk li")).to_have_text("Bo (left) I will strike first.")
    table.join("Cy")
    table.client("POST", "/talk", 1, text="I come in peace.")
    table.join("Di")
    expect(ann.action_bar).to_be_visible()
    expect(ann.page.locator(".talk li")).to_have_text(
        ["Bo (left) I will strike first.", "Brisk (Cy) I come in peace."]
    )


def test_an_open_order_is_kept_by_the_table_until_it_is_cancelled(server, person):
    table = server.table(NUKES, 2, clock=3600)
    ann = person().sit(table, 0)
    ann.press("Clean")
    assert eventually(lambda: table.view(0)["draft"]) == "clean"
    ann.page.reload()
    expect(ann.action_bar).to_contain_text("Clean. Now your secret order:")
    ann.press("Cancel")
    eventually(lambda: table.view(0)["draft"] == "")


def test_setup_and_the_lobby_say_what_the_clock_does(person):
    ann, bo = person(), person(phone=True)
    ann.page.goto(f"/new/{BIDS}")
    expect(ann.page.locator("form")).to_contain_text("the table waits for each player")
    ann.page.get_by_label("Move clock").select_option("1 hour a move")
    expect(ann.page.locator("form")).to_contain_text("a bot plays for you until you return")
    ann.page.get_by_label("Your name").fill("\u2800")
    ann.press("Open the table")
    expect(ann.page.get_by_role("alert")).to_have_text("A name can't be blank.")
    ann.page.get_by_label("Your name").fill("Ann")
    ann.press("Open the table")
    bo.page.goto(ann.page.get_by_role("textbox", name="Invitation link").input_value())
    expect(bo.page.locator(".lobby")).to_contain_text("a bot plays for you until you return")


def test_seats_come_back_after_script_storage_is_cleared_unless_forgotten(server, person):
    playing, waiting = server.table(BIDS, 2), server.table("bailout", 3, people=2)
    bo = person().sit(waiting, 1).sit(playing, 1)
    bo.page.evaluate("localStorage.clear()")
    bo.page.reload()
    bo.wait_to_move()
    assert bo.page.evaluate("document.cookie") == ""
    bo.page.goto("/")
    bo.page.on("dialog", lambda question: question.accept())
    bo.press("Forget this table of Bailout")
    expect(bo.page.locator(".my-tables li")).to_have_count(1)
    assert waiting.view()["seats"][1] is None
    bo.page.evaluate("localStorage.clear()")
    bo.page.reload()
    expect(bo.page.locator(".my-tables b")).to_have_text(["Bidwar Blackjack"])
    bo.press("Forget this table of Bidwar")
    expect(bo.page.locator(".my-tables li")).to_have_count(0)
    assert playing.view()["seats"][1]["away"]


def test_a_seat_that_only_the_browser_knew_of_is_made_to_last(server, person):
    table, ann = server.table(BIDS, 2), person()
    held = {"id": table.id, "seat": 0, "token": table.tokens[0], "at": 1}
    ann.page.goto("/")
    ann.page.evaluate("held => localStorage[`seat ${held.id} 0`] = JSON.stringify(held)", held)
    with ann.page.expect_response(f"**/client/seats/{table.id}"):
        ann.page.reload()
    ann.page.evaluate("localStorage.clear()")
    ann.page.goto(f"/t/{table.id}")
    expect(ann.prompt).to_contain_text("Your move.")


def test_my_tables_says_that_a_bot_is_playing_or_that_the_game_waits(server, person):
    table = server.table("one-mans-trash", 3, bots=[None, None, "random"])
    bo = person(phone=True).sit(table, 1)
    for seat, state in [(1, "A bot is playing for you"), (0, "Paused until you return")]:
        table.client("PUT", "/stand-in", seat)
        bo.page.goto("/")
        expect(bo.page.locator(".my-tables .state")).to_have_text(state)
    bo.check_page()
    bo.touch(bo.page.locator(".my-tables a"))
    expect(bo.prompt).to_have_text("Every player is away, so the game waits.")


def test_a_rematch_that_has_started_keeps_my_seat_on_a_second_device(server, person):
    table = server.table(BIDS, 2, options={"hands": 1})
    phone = person(phone=True).sit(table, 0)
    table.play_on()
    rematch, _ = (table.client("POST", "/rematch", seat).json()["id"] for seat in (0, 1))
    phone.page.goto(f"/t/{rematch}")
    expect(phone.page.locator(".panel.mine .badge")).to_have_text("2")


def test_the_game_master_reads_the_orders_while_writing_and_keeps_each_draft(server, person):
    table = server.table("un-desk", 2, people=3)
    table.move(0, "Invade the north.")
    table.move(2, "close")
    uma = person(phone=True).sit(table, 2)
    orders, form = uma.page.locator(".paper"), uma.page.get_by_role("dialog")
    uma.press("Report")
    form.get_by_role("combobox").select_option("Cy")
    form.get_by_role("textbox").fill("They are coming.")
    uma.touch(orders)
    expect(orders).to_be_in_viewport(ratio=1)
    uma.check_page()
    uma.press("Bulletin")
    form.get_by_role("textbox").fill("All is quiet.")
    uma.page.keyboard.press("Escape")
    expect(form).to_be_hidden()
    uma.page.reload()
    uma.press("Bulletin")
    expect(form.get_by_role("textbox")).to_have_value("All is quiet.")
    uma.press("Report")
    uma.touch(form.get_by_role("button", name="Send"))
    expect(form).to_be_hidden()
    assert ["They are coming." in table.view(seat)["log"][-1] for seat in (0, 1)] == [False, True]
    uma.press("Report")
    expect(form.get_by_role("textbox")).to_have_value("")
