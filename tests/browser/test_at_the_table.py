"""What a player can see and do during a game."""

import re

import pytest
from playwright.sync_api import expect

from serving import Server, eventually

BIDS, SHOP, TRASH = "bidwar-blackjack", "christmas-shop-assistant", "one-mans-trash"
MARKUP = "<img src=x onerror=alert(1)>"


def test_a_bid_is_set_kept_while_others_move_and_taken_back(server, person):
    table = server.table(BIDS, 3)
    ann = person().sit(table, 0)
    ann.page.get_by_role("slider").fill("4")
    ann.press("More")
    table.move(1, "bet 2")
    expect(ann.page.locator(".panel.acting")).to_have_count(2)
    ann.press("Bet 7")
    expect(ann.prompt).to_have_text("Sealed: bet 7. Waiting for Cy.")
    ann.press("Take it back")
    ann.press("Fold")
    expect(ann.prompt).to_contain_text("Sealed: fold.")


def test_picked_cards_show_their_sum_and_only_an_exact_one_can_be_played(server, person):
    def dealt():
        table = server.table(SHOP, 2)
        return table.view(0)["legal_moves"][:-1] and table

    table = eventually(dealt)
    ann, move = person(phone=True).sit(table, 0), table.view(0)["legal_moves"][0]
    ranks = [int(card[:-1].replace("A", "1")) for card in move.split()[1:]]
    for count, card in enumerate(move.split()[1:], start=1):
        expect(ann.page.locator(".confirm.playable")).to_have_count(0)
        ann.touch(ann.page.locator(f"button[data-card='{card}']"))
        expect(ann.page.locator(".description")).to_contain_text(
            f"{sum(ranks[:count])} of {sum(ranks)}"
        )
    ann.press("Confirm")
    assert eventually(lambda: table.view(0)["sealed_move"]) == move


@pytest.mark.parametrize("phone", [False, True])
def test_pointing_at_a_bailout_shows_the_links_cost_and_effect_that_it_has(server, person, phone):
    table = server.table("bailout", 2)
    (seat,) = table.view()["to_act"]
    ann = person(phone=phone).sit(table, seat)
    space = ann.button("Bailout Boardwalk.")
    space.tap() if phone else space.hover()
    spaces = table.view()["scene"][0]["spaces"]
    expect(ann.page.locator(".description")).to_contain_text("Bailout Boardwalk · $200")
    expect(ann.page.locator(".links path")).to_have_count(len(spaces[39]["links"]))
    marks = [each.locator(".mark").all_inner_texts() for each in ann.page.locator(".space").all()]
    listed = ann.page.locator(".effect").all_inner_texts()
    marked = [each["name"] for each, mark in zip(spaces, marks, strict=True) if mark]
    assert [sum(name in effect for effect in listed) for name in marked] == [1] * len(listed)
    assert table.view()["moves_made"] == 0
    ann.check_page()
    ann.touch(space)
    eventually(lambda: table.view()["moves_made"])
    chips = [each["chips"] for each in table.view()["scene"][0]["spaces"]]
    assert marks == [[f"{count:+}"] if count else [] for count in chips]


def test_a_hint_an_undo_and_a_typed_move(server, person):
    table = server.table(TRASH, 3, bots=[None, "random", "random"])
    ann = person().sit(table, 0)
    ann.press("Hint")
    expect(ann.action_bar).to_contain_text("Hint: ")
    places = [ann.button(name).bounding_box()["x"] for name in ("Undo", "Hint")]
    ann.press("Confirm")
    expect(ann.button("Undo")).to_be_enabled()
    assert [ann.button(name).bounding_box()["x"] for name in ("Undo", "Hint")] == places
    ann.press("Undo")
    expect(ann.page.locator("[data-undo]")).to_contain_text("You undid")
    expect(ann.page.locator(".story li")).to_have_count(0)
    ann.press("Menu")
    ann.page.get_by_label("Show a box for typing moves").check()
    ann.press("Close")
    for text, answer in [("dive", ann.page.locator(".bar-notice")), ("BU", ann.prompt)]:
        ann.page.get_by_label("Type a move").fill(text)
        ann.page.keyboard.press("Enter")
        expect(answer).to_contain_text(re.compile("a dive takes 6|Discard a card"))


def test_a_screen_reader_hears_each_thing_once_and_in_order(server, person):
    table = server.table(TRASH, 3, hints=False)
    bo = person().sit(table, 1)
    expect(bo.page.get_by_role("group", name="Hand, 5 cards, 5 hidden")).to_have_count(2)
    table.move(0, "buy")
    card = table.view(0)["legal_moves"][0].split()[1]
    table.client("POST", "/talk", 2, text="Go on!")
    expect(bo.page.locator("#voice")).to_contain_text("Go on!")
    table.move(0, f"discard {card}")
    bo.wait_to_move()
    rank = {"A": "ace", "J": "jack", "Q": "queen", "K": "king"}.get(card[0], card[:-1])
    suit = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}[card[-1]]
    assert bo.heard() == [
        "Waiting for Ann.",
        "Ann bought a card from the Store.",
        "Cy says: Go on!",
        f"Ann discarded {rank} of {suit}.",
        "Your move. Go shopping.",
    ]
    expect(bo.page).to_have_title(re.compile("^Your move"))
    expect(bo.button("Hint")).to_have_count(0)


@pytest.mark.parametrize("motion", [True, False])
def test_cards_fly_unless_motion_is_reduced(server, person, motion):
    table = server.table(TRASH, 3)
    ann = person(motion=motion).sit(table, 0)
    ann.page.evaluate("""() => {
        const animate = Element.prototype.animate;
        window.flown = [];
        Element.prototype.animate = function (...how) {
            flown.push(this.dataset.card);
            return animate.apply(this, how);
        };
    }""")
    ann.press("Spree")
    expect(ann.prompt).to_contain_text("Give a card")
    parcel = {move.split()[1] for move in table.view(0)["legal_moves"]}
    flown = set(ann.page.evaluate("flown"))
    assert parcel <= flown if motion else not flown


def test_a_reveal_is_shown_and_then_gives_way(server, person):
    table = server.table(SHOP, 2, pace=0.3)
    ann = person().sit(table, 0)
    ann.page.clock.install()
    ann.page.clock.pause_at(ann.page.evaluate("Date.now()") / 1000 + 5)
    for seat in (0, 1):
        table.move(seat, "pass")
    expect(ann.prompt).to_have_text("Nobody played, and the shopper left.")
    expect(ann.page.locator(".track")).to_contain_text("Round 1")
    ann.page.clock.run_for(2000)
    expect(ann.page.locator(".track")).to_contain_text("Round 2")


def test_names_and_talk_are_text_and_a_spectator_only_watches(server, person):
    table = server.table(BIDS, 2, people=1)
    table.join(MARKUP)
    ann, watcher = person().sit(table, 0), person(phone=True)
    watcher.page.goto(f"/t/{table.id}")
    ann.page.get_by_label("Say something").fill(MARKUP)
    ann.press("Send")
    expect(watcher.page.locator(".talk li")).to_have_text(f"Ann {MARKUP}")
    expect(watcher.prompt).to_contain_text(f"Waiting for Ann and {MARKUP}.")
    expect(ann.page.locator(".talk h2")).to_contain_text("1 watching")
    for selector, count in [("main img", 0), (".playable, input", 0), (".fan .back", 2)]:
        expect(watcher.page.locator(selector)).to_have_count(count)
    watcher.check_page()


def test_a_bot_stands_in_until_i_come_back(server, person):
    table = server.table(TRASH, 3, clock=3600)
    ann, bo = person().sit(table, 0), person().sit(table, 1)
    expect(bo.page.get_by_role("timer")).to_have_text(re.compile(r"59:\d\d|1 hour"))
    bo.press("Menu")
    bo.press("Let a bot play for me")
    expect(ann.page.locator(".panel", has_text="Bo")).to_contain_text("bot standing in")
    bo.press("Take my seat back")
    expect(ann.page.locator(".talk")).to_contain_text("Bo is back.")


def test_a_seat_outlasts_a_reload_a_restart_and_a_move_to_another_device(person, tmp_path):
    with Server(tmp_path) as server:
        table = server.table(BIDS, 2)
        ann = person(server).sit(table, 0)
        assert "#" not in ann.page.url
        ann.page.reload()
        ann.wait_to_move()
        server.kill()
        expect(ann.page.locator(".offline-banner")).to_contain_text("Connection lost")
        server.start()
        expect(ann.page.locator(".offline-banner")).to_be_empty()
        ann.press("Menu")
        ann.press("Play on another device")
        phone = person(server, phone=True)
        phone.page.goto(ann.page.get_by_role("textbox", name="Link").input_value())
        ann.check_page()
        ann.press("Close")
        phone.play("Bet 2")
        expect(ann.prompt).to_contain_text("Sealed: bet 2.")


def test_a_move_whose_answer_is_lost_is_played_once(server, person):
    table = server.table("dice", 2, bots=[None, "random"], pace=0)
    ann, answers = person().sit(table, 0), []

    def lose_the_first(route):
        response = route.fetch()
        answers.append(response.json())
        route.fulfill(response=response) if answers[1:] else route.abort()

    ann.page.route("**/moves", lose_the_first)
    with ann.page.expect_response("**/moves"):
        ann.press("Roll: Dice")
    assert answers == [{"repeated": False}, {"repeated": True}]
    assert table.play_on(0)["moves_made"] == 2


@pytest.mark.parametrize(
    ("game", "name", "explanation"),
    [
        (TRASH, "Buy", "Take the Store's top card, and give nothing away."),
        (TRASH, "Spree", "Take 3 from the Store, keep one, and give the others one each."),
        (BIDS, "Fold", "Costs 1. You give up the hand."),
        (SHOP, "Pass", "Keep your hand."),
    ],
)
def test_a_first_tap_only_explains_a_move_and_a_second_makes_it(
    server, person, game, name, explanation
):
    table = server.table(game, 3)
    ann = person(phone=True).sit(table, 0)
    legal, button = table.view(0)["legal_moves"], ann.page.locator(".move", has_text=name)
    ann.touch(button)
    expect(ann.page.locator(".description")).to_contain_text(explanation)
    assert table.view(0)["legal_moves"] == legal
    with ann.page.expect_response("**/moves") as answer:
        ann.touch(button)
    assert answer.value.request.post_data_json["move"] == name.lower()


def test_a_move_is_shown_being_sent_and_a_refusal_says_that_it_was_not_made(server, person):
    table = server.table(BIDS, 2)
    ann, held = person(phone=True).sit(table, 0), []
    ann.page.route("**/moves", lambda route: held.append(route), times=1)
    ann.play("Fold")
    expect(ann.button("Sending…")).to_be_disabled()
    scene = ann.page.locator(".scene").bounding_box()
    held[0].fulfill(status=409, json={"code": "not-now", "detail": "The table is busy."})
    expect(ann.action_bar).to_contain_text("Your move was not made. The table is busy.")
    assert ann.heard()[-1] == "Your move was not made. The table is busy."
    assert ann.page.locator("#toast").text_content() == ""
    assert ann.page.locator(".scene").bounding_box() == scene
    ann.press("Confirm")
    expect(ann.prompt).to_contain_text("Sealed: fold.")
    expect(ann.action_bar).not_to_contain_text("not made")


def test_the_table_gives_the_goal_how_to_play_and_warnings(server, person):
    table = server.table("bailout", 2, options={"max_rounds": 1})
    (first,) = table.view()["to_act"]
    table.move(first, "bailout Boardwalk")
    ann = person(phone=True).sit(table, 1 - first)
    ann.press(re.compile("^Park Place"))
    expect(ann.action_bar).to_contain_text("Barred: this round has had its dark blue bailout.")
    ann.press("Bailout Baltic Avenue.")
    expect(ann.page.locator(".warning")).to_have_text("This ends the game.")
    ann.press("Goal: Get blue chips")
    rules = ann.page.get_by_role("dialog")
    expect(rules).to_contain_text(re.compile("How to play.*tap a company.*Designed by.*Ruling"))
    expect(rules.get_by_role("listitem").first).to_be_in_viewport(ratio=1)


def test_a_halted_table_says_so(server, person):
    ann = person().sit(server.table("faulty", 2), 0)
    ann.press("Fail move")
    expect(ann.prompt).to_contain_text("the game's rules failed at faulty.py, line")


def test_a_double_click_does_not_land_on_the_button_that_comes_next(server, person):
    table = server.table(BIDS, 2)
    ann = person(phone=True).sit(table, 0)
    ann.wait_to_move()
    ann.page.clock.install()
    ann.page.clock.pause_at(ann.page.evaluate("Date.now()") / 1000 + 5)
    ann.play("Fold")
    box = ann.button("Take it back").bounding_box()
    sent = []
    ann.page.on("request", lambda request: sent.append(request.method))
    ann.page.touchscreen.tap(box["x"] + 20, box["y"] + 20)
    ann.page.clock.run_for(500)
    assert "DELETE" not in sent
    with ann.page.expect_response("**/moves?*"):
        ann.page.touchscreen.tap(box["x"] + 20, box["y"] + 20)


def test_orders_are_given_one_after_the_other_on_the_map_and_talk_can_be_private(server, person):
    table = server.table("nuke-nations", 3)
    for seat in range(3):
        table.move(seat, "build; arm")
    ann, bo, cy = (person(phone=seat == 1).sit(table, seat) for seat in range(3))
    ann.page.get_by_label("Who hears it").select_option("Privately to Brisk (Bo)")
    ann.page.get_by_label("Say something").fill("Peace?")
    ann.page.keyboard.press("Enter")
    expect(bo.page.locator(".whisper")).to_have_text("Aurel (Ann) privately to Brisk (You): Peace?")
    expect(ann.action_bar.locator(".move")).to_have_count(5)
    ann.press("Strike…")
    ann.touch(ann.page.locator("button.nation", has_text="Brisk"))
    ann.touch(ann.action_bar.get_by_role("button", name=re.compile(r"^2")))
    expect(ann.action_bar).to_contain_text("Not sent yet. Strike Brisk 2. Now your secret order:")
    ann.check_page()
    ann.press("Shield")
    expect(ann.prompt).to_contain_text("Sealed: strike Brisk 2; shield.")
    for seat in (1, 2):
        table.move(seat, "build; bank")
    expect(cy.page.locator("text.arrow")).to_have_text(["2 of 2 hit", "2 back"])
    expect(cy.page.locator(".track", has_text="Fallout")).to_contain_text("4 of 11")
    expect(cy.page.locator(".paper")).to_contain_text("Aurel struck Brisk with 2 Missiles")
    expect(cy.page.locator(".talk")).not_to_contain_text("Peace")


def test_a_game_master_runs_a_turn_at_the_desk(server, person):
    uma, ann = person(), person(phone=True, dark=True)
    uma.page.goto("/")
    uma.press("Set up a table: The UN desk")
    uma.page.get_by_label("Your name").fill("Uma")
    uma.page.get_by_role("radio", name="1", exact=True).check()
    uma.press("Open the table")
    ann.join(uma.page.get_by_role("textbox", name="Invitation link").input_value(), "Ann")

    def fill_in(form, **fields):
        uma.touch(uma.action_bar.get_by_role("button", name=form))
        for name, value in fields.items():
            field = uma.page.locator(f"dialog [name={name}]")
            field.select_option(value) if name == "sight" else field.fill(value)
        if form == "End the game":
            uma.page.get_by_role("checkbox", name="Ann").check()
            uma.page.get_by_role("checkbox", name="End it for everyone").check()
            uma.check_page()
        uma.page.locator("dialog .primary").click()
        expect(uma.page.get_by_role("dialog")).to_be_hidden()

    fill_in("Deadline")
    expect(ann.page.get_by_role("timer")).to_be_visible()
    ann.page.get_by_role("textbox", name="Your orders").fill(f"Invade.\n{MARKUP}")
    ann.press("Send in secret")
    expect(uma.prompt).to_contain_text("All orders are in")
    expect(uma.page.locator("main")).not_to_contain_text("Invade")
    uma.press("Close the turn")
    expect(uma.page.locator(".paper p")).to_have_text(["Invade.", MARKUP])
    fill_in("Counter", name="Gold", amount="7", sight="secret")
    fill_in("Dice", dice="d20")
    fill_in("Bulletin", text="The north holds.")
    fill_in("Report", text="Your spy is safe.")
    for words in ("Gold (secret) 7", "The north holds.", "Your spy is safe.", "Last roll"):
        expect(ann.page.locator(".scene")).to_contain_text(words)
    for each in (uma, ann):
        each.check_page()
    uma.press("Open the next turn")
    expect(ann.prompt).to_contain_text("Send your orders for turn 2")
    fill_in("End the game", reason="a good bribe")
    expect(ann.prompt).to_have_text("You won. Game over: a good bribe.")


def test_a_designer_s_words_and_pawns_are_drawn(server, person):
    table = server.table("allotment", 2, pace=0)
    ann = person().sit(table, 0)
    card = ann.page.locator(".own-pane .slot").first
    face = server.http.get("/client/games").json()
    face = next(g for g in face if g["name"] == "allotment.py")["cards"]
    expect(card).to_contain_text(face[card.get_attribute("data-card")]["traits"][0])
    ann.press("Rules")
    expect(ann.page.get_by_role("dialog")).to_contain_text("Bees & <Honey>")
    ann.sit(server.table("towpath", 2, pace=0), 0)
    expect(ann.page.locator(".space").first.locator(".pawns .badge")).to_have_text([*"1122"])
    ann.check_page()
