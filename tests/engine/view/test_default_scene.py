"""The table of a game that describes no scene."""

from dataclasses import dataclass, field
from typing import NamedTuple

import pytest

import kibitz
from kibitz import STANDARD_DECK, Card, Seat
from kibitz.engine.model.card_styles import NO_STYLES
from kibitz.engine.view.card_face import face_of
from kibitz.engine.view.scene import records_in
from kibitz.engine.view.scene_text import SceneText, asking_text
from kibitz.scene import Chart, Panel, Row, Scene, Stack
from kibitz.web.scenes import scene_json

CARDS = (
    'COIN, GEM, AXE = Card("Coin", cost=0), Card("Gem", cost=3), Card("Axe", cost=1); '
    "DECK = Cards({COIN: 40, GEM: 20, AXE: 10})"
)
SHOP = """
    supply: Hand = public()
    hand: PerSeat[Hand] = private()
    used: PerSeat[Pile] = public()
    def setup(self):
        self.supply.fill(DECK)
        for seat in self.seats:
            self.supply.move([COIN, AXE, GEM], self.hand[seat])
            self.supply.move([COIN] * 4 + [GEM], self.used[seat])
    def tools(self, seat):
        return [card for card in self.hand[seat] if card is AXE]
    def cheap(self, seat):
        return [card for card in self.supply if card.cost < len(self.hand[seat])]
    @move(card=tools)
    def use(self, seat: Seat, card: Card):
        self.ask(seat)
    @move(card=cheap)
    def buy(self, seat: Seat, card: Card):
        self.ask(seat, self.use, self.sell)
    @move(card=hand)
    def sell(self, seat: Seat, card: Card):
        self.end("a sale", winners=[seat])
    def start(self):
        self.ask(0, self.use, self.buy)
"""
WOLF = Card("Wolf", power=3, text="Bite a rival")


@dataclass
class Creature:
    card: Card
    damage: int = 0
    exhausted: bool = False
    awake: bool = True
    curses: list[str] = field(default_factory=list)


class Claim(NamedTuple):
    owner: Seat
    card: Card
    turns_left: int = 3


@pytest.fixture
def shop(game_file):
    return kibitz.new_match(game_file(SHOP, top=CARDS, head="players=2, cards=DECK"))


def panel(scene, seat):
    (found,) = (part for part in scene.parts if isinstance(part, Panel) and part.seat == seat)
    return {part.label: part for part in found.parts}


def test_the_copies_in_a_market_are_one_stack_with_a_count(shop):
    scene = shop.observe(0).scene()
    stacks = [(p.label, p.count, p.group) for p in scene.parts if isinstance(p, Stack)]
    assert stacks == [("Coin", 30, "Supply"), ("Gem", 16, "Supply"), ("Axe", 8, "Supply")]
    assert next(SceneText(scene).lines(0, full=False)) == "Supply [Coin x30, Gem x16, Axe x8]."


def test_a_card_is_picked_where_its_range_found_it_though_copies_lie_elsewhere(shop):
    scene = shop.observe(0).scene()
    assert {part.verb for part in scene.parts if isinstance(part, Stack)} == {"buy"}
    assert (panel(scene, 0)["Hand"].verb, panel(scene, 1)["Hand"].verb) == ("use", "")


def test_a_place_names_every_legal_move_that_picks_from_it_and_no_other(shop):
    shop.play(0, "buy Coin")
    scene = shop.observe(0).scene()
    assert {part.verb for part in scene.parts if isinstance(part, Stack)} == {""}
    assert panel(scene, 0)["Hand"].verb == "use, sell"


def test_my_hand_is_large_even_while_i_wait_and_my_discards_are_squared_up(shop):
    mine = panel(shop.observe(1).scene(), 1)
    assert mine["Hand"].main
    assert (type(mine["Used"]), mine["Used"].count, mine["Used"].top.name) == (Stack, 5, "Gem")


def test_a_public_stack_can_be_looked_through(shop):
    lines = SceneText(shop.observe(0).scene(), spread=True).lines(0, full=True)
    assert "You: Hand [Coin, Gem, Axe], Used [Coin x4, Gem]." in lines


def test_a_card_in_play_has_a_badge_for_each_true_flag_and_changed_value():
    hurt = Creature(WOLF, damage=2, exhausted=True, awake=False, curses=["slow"])
    row = Row("Pack", [Creature(WOLF), WOLF, hurt, Claim(Seat(1), WOLF, 0), None])
    assert row.cards == (WOLF, WOLF, WOLF, WOLF, None)
    states = ("damage 2", "exhausted", "curses (slow)")
    assert row.badges == (("awake",), (), states, ("owner Player 2", "turns left 0"), ())
    assert scene_json(Scene([row]))[0]["badges"][2] == list(states)


def test_only_copies_in_the_same_state_are_counted_together_in_text():
    row = Row("Pack", [Creature(WOLF), Creature(WOLF), Creature(WOLF, damage=2)])
    assert [*SceneText(Scene([row])).lines(0, full=False)] == [
        "Pack [Wolf x2 (awake), Wolf (damage 2, awake)]."
    ]


def test_a_cost_of_nothing_is_printed_but_other_zeros_are_not():
    assert face_of(Card("Copper", cost=0, coins=1, draw=0)).traits == ["cost 0", "coins 1"]


def test_an_owner_is_named_only_on_a_card_that_lies_before_someone_else():
    claims = [Claim(Seat(0), WOLF, 1), Claim(Seat(1), WOLF, 1)]
    (row,) = Panel(0, [Row("Claims", claims)]).parts
    assert row.badges == (("turns left 1",), ("owner Player 2", "turns left 1"))
    assert list(records_in(row)) == claims


def test_a_scene_may_give_badges_of_its_own():
    row = Row("Trick", [STANDARD_DECK["AS"], Creature(WOLF, 1)], badges=[["led"], [Seat(0)]])
    assert row.badges == (("led",), ("Player 1", "damage 1", "awake"))


@pytest.mark.parametrize(
    ("make", "why"),
    [
        (lambda: Row("Pack", [WOLF], badges=["hurt"]), "one list for each card"),
        (lambda: Row("Pack", [WOLF], badges=[[], []]), "one list for each card"),
        (lambda: Row("Pack", [(1, 2)]), "records that each have a card"),
        (lambda: Chart("Fires", 3), "must be a dict"),
        (lambda: Scene([], asking="Wolf"), "must be a card"),
    ],
)
def test_a_wrong_part_says_what_it_needs(make, why):
    with pytest.raises(kibitz.KibitzError, match=why):
        make()


def test_the_card_that_is_asking_reaches_the_scene_with_its_text(shop):
    seen = shop.observe(0)
    assert seen.scene().asking is None
    seen.view.asking = WOLF
    assert asking_text(seen.scene().asking, NO_STYLES) == "Wolf is asking (power 3. Bite a rival)."


RECORDS = """from collections import Counter; from dataclasses import dataclass, make_dataclass
Spot = NamedTuple("Spot", [("q", int), ("r", int)]); ACE = STANDARD_DECK["AS"]
Hero = make_dataclass("Hero", [("health", int, 9), ("is_hidden", bool, False)])
Beast = make_dataclass("Beast", [("card", Card), ("damage", int, 0)])"""


@pytest.mark.parametrize(
    ("annotation", "value", "text"),
    [
        ("dict[str, int]", "{'mill': 1, 'inn': 0}", "Held [mill: 1; inn: 0]."),
        ("dict[Spot, Seat]", "{Spot(-1, 2): 1}", "Held [(-1, 2): Player 2]."),
        ("dict[str, list[int]]", "{'odd': [1, 3]}", "Held [odd: 1, 3]."),
        ("dict[str, dict[str, int]]", "{'north': {'ore': 2}}", "Held north [ore: 2]."),
        ("dict[str, int]", "{}", "Held none."),
        ("Counter[str]", "Counter(ore=2, wool=0)", "Held [ore: 2]."),
        ("Counter[Card]", "Counter({ACE: 3})", "Held [AS x3]."),
        ("dict[Card, int]", "{ACE: 3}", "Held [AS (3)]."),
        ("dict[str, Beast]", "{'left': Beast(ACE, 2)}", "Held [AS (left, damage 2)]."),
        ("set[str]", "{'mill', 'inn'}", "Held inn, mill."),
        ("tuple[int, str]", "(2, 'ore')", "Held 2, ore."),
        ("Hero", "Hero()", "Held [health: 9; is hidden: no]."),
        ("list[Hero]", "[Hero(3, True)]", "Held [1: health 3, is hidden]."),
        ("list[Beast]", "[Beast(ACE), Beast(ACE, 2)]", "Held [AS AS (damage 2)]."),
        ("list[Beast]", "[]", "Held empty."),
        ("list[Beast | None]", "[None, Beast(ACE)]", "Held [AS (slot 2)]."),
        ("list[tuple[Card, Seat]]", "[(ACE, 1)]", "Held [AS (Player 2)]."),
        ("str", "'Fire!'", "Held Fire!."),
        ("str", "''", None),
    ],
)
def test_each_type_of_field_can_be_read(game_file, annotation, value, text):
    body = f"held: {annotation} = public()\ndef setup(self): self.held = {value}\n"
    match = kibitz.new_match(game_file(body + "@move\ndef go(self, seat): pass", top=RECORDS))
    scene = match.observe(0).scene()
    assert [*SceneText(scene).lines(0, full=False)] == ([text] if text else [])
    assert len(scene_json(scene)) == len(scene.parts)


def test_a_seats_part_of_hands_is_a_hand_but_its_part_of_bonus_is_a_bonus(game_file):
    body = "hands: PerSeat[Hand] = private()\nbonus: PerSeat[Hand] = public()\n"
    match = kibitz.new_match(game_file(body + "@move\ndef go(self, seat): pass"))
    assert list(panel(match.observe(0).scene(), 0)) == ["Hand", "Bonus"]


def test_a_rivals_card_is_picked_from_the_rivals_row_though_i_have_a_copy(game_file):
    body = """
        beasts: PerSeat[list[Beast]] = public()
        def setup(self):
            self.beasts = [[Beast(ACE)], [Beast(ACE, 1)]]
        def prey(self, seat):
            return [b.card for other in self.seats if other != seat for b in self.beasts[other]]
        @move(card=prey)
        def bite(self, seat, card: Card): pass
    """
    scene = kibitz.new_match(game_file(body, top=RECORDS)).observe(0).scene()
    assert [panel(scene, seat)["Beasts"].verb for seat in (0, 1)] == ["", "bite"]
