"""On a phone, a newcomer's game has readable cards, and buttons that say what they choose."""

import pytest
from playwright.sync_api import expect

from serving import Server

BAZAAR = '''
from kibitz import *

GOODS = ["salt", "silk", "jade"]

class Bazaar(Game, players=2):
    """Roll, and then trade."""

    async def start(self):
        seat = self.seats[0]
        await self.ask(seat, self.reroll)
        await self.ask(seat, self.offer, self.rest)
        await self.choose(seat, [f"{size} {good}" for size in "SML" for good in GOODS], "Which?")
        await self.choose(seat, range(20), "Bid.")
        self.end("dusk")

    @move
    def reroll(self, seat: Seat, first: bool, second: bool):
        pass

    @move(give_count=range(1, 3), give=["jade"], get=GOODS)
    def offer(self, seat: Seat, to: Seat, give_count: int, give: str, get: str):
        if to == seat:
            raise IllegalMove("not with yourself")

    @move
    def rest(self, seat: Seat):
        pass
'''
DEN = '''
from dataclasses import dataclass
from kibitz import *

TEXT = "Look at your top three cards. Keep one, and put the rest on the bottom in any order."
SPELLS = [Card(name, cost=1, power=2, text=TEXT) for name in ("Scout", "Seer", "Spy", "Sage")]
PUP, MAP = Card("Pup", attack=1, health=1), Card("Map", cost=2, text="Needs two salt.")

@dataclass
class Beast:
    card: Card
    damage: int = 0

class Den(Game, players=2, cards=Cards([*SPELLS, *SPELLS, *[PUP] * 4, MAP])):
    """Hit a beast."""
    goals: Hand = public()
    packs: PerSeat[Hand] = private()
    hands: PerSeat[Hand] = private()
    beasts: PerSeat[InPlay[Beast]] = public()

    def setup(self):
        self.goals.fill([MAP])
        for seat in self.seats:
            self.hands[seat].fill(SPELLS)
            self.beasts[seat].fill([PUP, PUP])
        self.beasts[1][1].damage = 1

    async def start(self):
        beast = await self.choose(self.seats[0], self.beasts[0] + self.beasts[1], "Hit which?")
        beast.damage += 2
        await self.ask(self.seats[0], self.play, self.rest)
        self.end("dusk")

    @move(card=hands)
    def play(self, seat: Seat, card: Card):
        pass

    @move
    def rest(self, seat: Seat):
        pass
'''


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("readable-table")
    (folder / "bazaar.py").write_text(BAZAAR)
    (folder / "den.py").write_text(DEN)
    with Server(folder, folder / "bazaar.py", folder / "den.py") as running:
        yield running


def choose(ann, part, values, value):
    expect(ann.page.locator(".part-name")).to_have_text(part)
    expect(ann.page.locator(".move b")).to_have_text(values)
    ann.wait_to_move()
    ann.touch(ann.page.locator(".move").nth(values.index(value)))


def confirm(ann, title):
    expect(ann.page.locator(".description > b")).to_have_text(title)
    ann.check_page()
    ann.touch(ann.action_bar.locator(".confirm"))


def test_each_part_is_chosen_under_its_name_and_a_forced_one_is_skipped(server, person):
    ann = person(phone=True).sit(server.table("bazaar", 2), 0)
    choose(ann, "Reroll: first?", ["No", "Yes"], "Yes")
    choose(ann, "Second?", ["No", "Yes"], "No")
    confirm(ann, "Reroll: first yes, second no")
    ann.press("Offer…")
    choose(ann, "Give count?", ["1", "2"], "2")
    choose(ann, "Get?", ["Salt", "Silk", "Jade"], "Silk")
    confirm(ann, "Offer: to Bo, give count 2, give jade, get silk")
    expect(ann.action_bar).to_contain_text("Your move was offer Bo 2 jade silk.")


def test_many_words_are_buttons_and_many_numbers_are_a_slider(server, person):
    table = server.table("bazaar", 2)
    for move in ("reroll no no", "rest"):
        table.move(0, move).raise_for_status()
    ann = person(phone=True).sit(table, 0)
    expect(ann.page.locator(".move")).to_have_count(9)
    ann.wait_to_move()
    ann.play("L jade")
    expect(ann.page.get_by_role("slider")).to_be_visible()
    assert table.view(1)["log"] == ["Player 1 chose to reroll.", "Player 1 chose to rest."]


def test_cards_in_play_are_chosen_where_they_lie_and_called_by_their_owners(server, person):
    ann = person(phone=True).sit(server.table("den", 2), 0)
    ann.wait_to_move()
    expect(ann.page.locator(".move")).to_have_count(0)
    ann.touch(ann.page.locator(".own-pane button.slot").first)
    expect(ann.page.locator(".description > b")).to_have_text("Your Pup")
    ann.touch(ann.page.locator(".panels button.slot").last)
    confirm(ann, "Bo's Pup (damage 1)")
    expect(ann.page.locator(".panels .card-state")).to_have_text("damage 3")
    expect(ann.page.locator(".guide")).to_have_text("Or pick a card above to play.")


def test_my_hand_keeps_its_text_and_the_middle_does_while_there_is_room(server, person):
    ann = person(phone=True).sit(server.table("den", 2), 0)
    for width, height, in_middle in [(390, 844, 1), (320, 480, 0), (390, 844, 1)]:
        ann.page.set_viewport_size({"width": width, "height": height})
        expect(ann.page.locator(".middle .card small:visible")).to_have_count(in_middle)
        expect(ann.page.locator(".own-pane .card small:visible")).to_have_count(4)
    expect(ann.page.locator(".major .row.empty")).to_have_count(0)
    expect(ann.page.locator("[data-more-below], [data-more-above]")).to_have_count(0)
