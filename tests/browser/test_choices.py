"""Choices are made on the table, and only those who can react are asked to."""

from playwright.sync_api import expect

from serving import eventually


def tap(person, selector, nth=0):
    person.wait_to_move()
    person.touch(person.page.locator(selector).nth(nth))


def confirm(person, then):
    person.touch(person.action_bar.locator(".confirm"))
    expect(person.prompt).to_have_text(then)
    person.wait_to_move()
    person.check_page()


def buttons(person):
    return person.action_bar.locator("button.move b:not(.spacer)").all_inner_texts()


def table_where(server, game, players, holds):
    """The deal is random, so tables are opened until one will do."""

    def suitable():
        table = server.table(game, players, reaction_time=600)
        hands = [hand_of(table, seat) for seat in range(players)]
        return holds(*hands) and table

    return eventually(suitable)


def hand_of(table, seat):
    panel = next(part for part in table.view(seat)["scene"] if part.get("seat") == seat)
    return next(part["cards"] for part in panel["parts"] if part["label"] == "Hand")


def test_every_kind_of_choice_is_made_on_a_phone(server, person):
    table = table_where(server, "quiz_night", 3, lambda ann, *_: "Ace" in ann)
    table.move(0, "begin")
    ann = person(phone=True).sit(table, 0)
    tap(ann, ".scene .slot.playable")
    assert buttons(ann) == ["Skip"]
    confirm(ann, "Take a prize.")
    assert buttons(ann) == ["Coins", "Cards"]
    ann.press("Coins")
    confirm(ann, "Name a stake.")
    ann.action_bar.get_by_role("slider").fill("7")
    assert buttons(ann) == ["Choose 12"]
    confirm(ann, "Double it?")
    assert buttons(ann) == ["Yes", "No"]
    ann.press("Yes")
    confirm(ann, "Pick a rival.")
    tap(ann, ".pick-seat")
    confirm(ann, "Cheer a mascot.")
    tap(ann, ".scene .slot.playable", 1)
    confirm(ann, "Keep one.")
    tap(ann, ".scene .slot.playable")
    confirm(ann, "Show some cards.")
    expect(ann.action_bar).to_contain_text("Pick up to 2 cards above.")
    tap(ann, ".scene .slot.playable")
    confirm(ann, "Vote.")
    ann.play("Cake")
    expect(ann.prompt).to_contain_text("Sealed: cake.")
    assert table.play_on()["result"]["scores"][0] == (1 + 12) * 2 + 1


def test_only_a_holder_is_asked_to_react_and_may_ask_for_time(server, person):
    def holds(ann, bo, cy):
        return "Bun" in ann and "Whistle" in bo and "Whistle" not in cy

    table = table_where(server, "food_fight", 3, holds)
    bo, cy = (person(phone=True).sit(table, seat) for seat in (1, 2))
    table.move(0, "play Bun")
    expect(bo.prompt).to_have_text("Cancel the Bun?")
    expect(cy.prompt).to_have_text("Any reactions?")
    assert (buttons(bo), buttons(cy)) == (["Whistle", "Pass"], [])
    bo.wait_to_move()
    bo.check_page()
    bo.press("More time")
    expect(cy.prompt).to_have_text("Waiting for Bo.")
    bo.play("Whistle")
    expect(cy.action_bar).to_contain_text("Bo played a Whistle.")
