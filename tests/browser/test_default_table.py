"""The table of a game that describes no scene, on a phone."""

import pytest
from playwright.sync_api import expect

from serving import Server
from support import FIXTURES

SHOP = '''
from dataclasses import dataclass
from kibitz import *

COIN, AXE = Card("Coin", cost=0), Card("Axe", cost=1, text="Fell a tree")
DECK, SKY = Cards({COIN: 60, AXE: 30}), Die("red", "rain")

@dataclass
class Tool:
    card: Card
    wear: int = 0

class Shop(Game, players=2, cards=DECK):
    """Buy and use tools."""
    supply: Hand = public()
    hand: PerSeat[Hand] = private()
    used: PerSeat[Pile] = public()
    bench: PerSeat[list[Tool]] = public()
    trees: dict[str, int] = public({"ash": 2, "elm": 5})
    sky: list[SKY] = public(["red", "rain"])

    def setup(self):
        self.supply.fill(DECK)
        for seat in self.seats:
            self.supply.move([COIN, AXE], self.hand[seat])
            self.supply.move([AXE] + [COIN] * 4, self.used[seat])

    def tools(self, seat):
        return [card for card in self.hand[seat] if card is AXE]

    def coins(self, seat):
        return [card for card in self.hand[seat] if card is COIN]

    def on_sale(self, seat):
        return list(self.supply)

    @move(card=tools)
    def use(self, seat: Seat, card: Card):
        self.bench[seat].append(Tool(card, wear=2))
        self.say(f"{seat} used {card}.")
        self.ask(seat)

    @move(card=coins)
    def spend(self, seat: Seat, card: Card):
        self.say(f"{seat} spent {card}.")
        self.ask(seat)

    @move(card=on_sale)
    def buy(self, seat: Seat, card: Card):
        self.supply.move(card, self.used[seat])
        self.say(f"{seat} bought {card}.")
        self.ask(seat)
'''
DUEL = '''
from dataclasses import dataclass
from kibitz import *

IMP = Card("Imp", power=1)

@dataclass
class Creature:
    card: Card
    damage: int = 0

class Duel(Game, players=2, cards=Cards({IMP: 4})):
    """Attack with imps."""
    board: PerSeat[InPlay[Creature]] = public()

    def setup(self):
        for zone in self.board:
            zone.fill([IMP, IMP])

    def theirs(self, seat):
        return self.board[1 - seat]

    @move(attacker=board, target=theirs, announced=True)
    def attack(self, seat: Seat, attacker: Creature, target: Creature):
        target.damage += 1
        self.ask(seat)
'''


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("default-table")
    (folder / "shop.py").write_text(SHOP)
    (folder / "duel.py").write_text(DUEL)
    games = folder / "shop.py", folder / "duel.py", FIXTURES / "toll_gate.py"
    with Server(folder, *games) as running:
        yield running


@pytest.fixture
def ann(server, person):
    return person(phone=True).sit(server.table("shop", 2), 0)


def test_each_card_makes_its_move_from_where_it_lies(ann):
    for where, move, told in [
        (".market", "Buy Axe", "You bought Axe."),
        (".own-pane", "Spend Coin", "You spent Coin."),
        (".own-pane", "Use Axe", "You used Axe."),
    ]:
        ann.wait_to_move()
        ann.touch(ann.page.locator(where).get_by_role("button", name=move))
        ann.touch(ann.action_bar.locator(".confirm"))
        expect(ann.action_bar).to_contain_text(told)
    expect(ann.page.locator(".market .count")).to_have_text(["50", "25"])
    expect(ann.page.locator(".own-pane .card-state")).to_have_text("wear 2")
    expect(ann.page.locator(".chart > div")).to_have_text(["ash2", "elm5"])
    expect(ann.page.locator(".die.painted")).to_have_text("red")
    ann.check_page()


def test_tapping_one_of_two_copies_in_play_picks_that_one(server, person):
    ann = person(phone=True).sit(server.table("duel", 2), 0)
    for copy, move in [(1, "attack Imp #2 Imp #1"), (0, "attack Imp #1 Imp #2")]:
        ann.wait_to_move()
        ann.touch(ann.page.locator(".own-pane button.slot").nth(copy))
        ann.touch(ann.page.locator("button.slot:not(.own-pane *)").last)  # one that is unhurt
        ann.touch(ann.action_bar.locator(".confirm"))
        expect(ann.action_bar).to_contain_text(move)
    ann.check_page()


def test_the_card_that_is_asking_is_drawn_beside_the_prompt(server, person):
    bo = person(phone=True).sit(server.table("toll-gate", 2), 1)
    expect(bo.action_bar.locator(".asking .card b")).to_have_text("Toll Gate")
    expect(bo.action_bar.locator(".asking")).to_contain_text("is asking. Pay a coin or turn back.")
    bo.check_page()


def test_a_discard_pile_can_be_looked_through(ann):
    ann.wait_to_move()
    ann.press("Look through Used, 5 cards")
    expect(ann.page.locator(".tray")).to_contain_text("Fell a tree.")
    ann.check_page()
    ann.press("Close")
    expect(ann.page.locator(".tray")).to_have_count(0)
