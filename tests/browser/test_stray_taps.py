"""A tap makes no move that the player did not mean."""

import pytest
from playwright.sync_api import expect

from serving import Server

GAME = """
from kibitz import Card, Cards, Game, Hand, PerSeat, Seat, move, private, public

OWLS = Cards({Card("Owl"): 2, Card("Fox"): 1})


class Owls(Game, players=(3, 3), cards=OWLS):
    hands: PerSeat[Hand] = private()
    coins: PerSeat[int] = public(30)

    def setup(self):
        self.hands[self.seats[0]].fill(OWLS)

    def start(self):
        self.ask(self.seats[0])

    @move(card=hands)
    def show(self, seat: Seat, card: Card):
        self.end("a card was shown")

    def rivals(self, seat: Seat):
        return [other for other in self.seats if other != seat]

    @move(rival=rivals, amount=range(31))
    def bribe(self, seat: Seat, rival: Seat, amount: int):
        self.end("a bribe was paid")

    def score(self, seat: Seat):
        return 0
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("taps")
    (folder / "owls.py").write_text(GAME, encoding="utf-8")
    with Server(folder, folder / "owls.py") as running:
        yield running


def test_a_tap_chooses_one_copy_of_a_card_and_only_that_copy_plays_it(server, person):
    table = server.table("owls.py", 3)
    ann = person(phone=True).sit(table, 0)
    ann.wait_to_move()
    owls = ann.page.locator("button.slot[data-card=Owl]")
    for copy in (1, 0, 1):
        ann.touch(owls.nth(copy))
        chosen = owls.evaluate_all("all => all.map(one => one.matches('.chosen'))")
        assert chosen == [copy == 0, copy == 1]
        assert table.view()["moves_made"] == 0
    ann.touch(owls.nth(1))
    expect(ann.prompt).to_contain_text("a card was shown")


def test_a_move_with_a_player_and_an_amount_shows_both_apart(server, person):
    table = server.table("owls.py", 3, people=0)
    for name in ("Ann", "Christopher Robinson", "Cy"):
        table.join(name)
    ann = person(phone=True).sit(table, 0)
    ann.press("Bribe")
    ann.press("Christopher")
    ann.press("More")
    expect(ann.page.locator(".description b")).to_have_text("Bribe Christopher Robinson (amount 1)")
    expect(ann.page.locator(".panel.chosen")).to_contain_text("Christopher Robinson")
    assert ann.page.get_by_role("slider").bounding_box()["width"] >= 80
    ann.touch(ann.page.locator(".amount .move", has_text="1"))
    expect(ann.prompt).to_contain_text("a bribe was paid")


@pytest.mark.parametrize(
    ("button", "action", "outcome"),
    [
        ("Close the turn", "Close it anyway", "Open the next turn"),
        ("End the game", "Declare the result", "Nobody won."),
    ],
)
def test_taps_on_one_spot_neither_close_a_turn_that_lacks_orders_nor_end_the_game(
    server, person, button, action, outcome
):
    table = server.table("un-desk", 2, people=3)
    table.move(0, "Invade the north.").raise_for_status()
    uma, sent = person(phone=True).sit(table, 2), []
    uma.page.on("request", lambda request: request.url.endswith("/moves") and sent.append(request))
    uma.press(button)
    for _ in range(3):
        uma.press(action)
    expect(uma.page.locator(".consent input:invalid")).to_be_visible()
    assert sent == []
    uma.page.locator(".consent input").check()
    uma.press(action)
    expect(uma.action_bar).to_contain_text(outcome)
    assert len(sent) == 1
