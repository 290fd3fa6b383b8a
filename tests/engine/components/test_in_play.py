"""Cards with states of their own, as zones and as the parts of moves, in a match and compiled."""

import copy
import textwrap

import pytest

import kibitz
from kibitz.compiler.machine import why_not_compiled
from kibitz.engine.components.chance import FastRandom
from kibitz.engine.loader.registry import find_game
from kibitz.engine.play import referee
from kibitz.engine.play.state import State
from support import assert_paths_agree

HEAD = """\
from dataclasses import dataclass, field
from kibitz import *

IMP, OGRE = Card("Imp", power=1, health=2), Card("Ogre", power=2, health=4)

@dataclass
class Creature:
    card: Card
    damage: int = 0
    tapped: bool = False
    marks: list[str] = field(default_factory=list)

class Battler(Game, players=2, cards=Cards({IMP: 10, OGRE: 6})):
"""
BATTLER = """
deck: Pile = hidden()
hands: PerSeat[Hand] = private()
board: PerSeat[InPlay[Creature]] = public()
discards: Pile = public()
leader: Creature | None = public()
turn: int = public()

def setup(self):
    self.deck.fill(Cards({IMP: 10, OGRE: 6}))
    self.deck.shuffle()
    for seat in self.seats:
        self.deck.deal(self.hands[seat], 4)
        self.deck.deal(self.board[seat], 2)

def ready(self, seat):
    return [creature for creature in self.board[seat] if not creature.tapped]

def theirs(self, seat):
    return self.board[self.left_of(seat)]

def within_reach(self, seat, attacker):
    return [one for one in self.theirs(seat) if one.card.power <= attacker.card.power]

@move(card=hands)
def summon(self, seat, card: Card):
    is_full = len(self.board[seat]) > 3
    self.hands[seat].move(card, self.discards if is_full else self.board[seat])
    self.board[seat][-1].tapped = True
    self.leader = self.board[seat].top
    self.finish(seat)

@move(attacker=ready, target=within_reach)
def attack(self, seat, attacker: Creature, target: Creature):
    if "shield" in target.marks:
        raise IllegalMove("it has a shield")
    attacker.tapped = True
    target.damage += attacker.card.power
    self.finish(seat)

@move(target=theirs)
def charm(self, seat, target: Creature):
    self.theirs(seat).move(target, self.board[seat])
    target.marks.append("charmed")
    self.finish(seat)

@move(creature=board, announced=True)
async def sacrifice(self, seat, creature: Creature):
    own = self.board[seat]
    victim = await self.choose(seat, self.theirs(seat), "Which one suffers?")
    own.move(creature, self.hands[seat])
    if victim is not None and victim in self.theirs(seat):
        victim.damage += 1
    self.finish(seat)

@move
def rest(self, seat):
    for creature in self.board[seat]:
        creature.tapped = False
    if len(self.board[seat]) > 4:
        self.board[seat].deal(self.theirs(seat), 2)
    elif IMP not in self.board[seat] and self.board[seat]:
        self.board[seat].move_all(self.discards)
    elif self.leader in self.board[seat]:
        self.board[seat].move(self.board[seat][:2], self.board[seat])
    self.finish(seat)

def finish(self, seat):
    for zone in self.board:
        for creature in zone:
            if creature.damage >= creature.card.health:
                zone.move(creature, self.discards)
    self.turn += 1
    if self.turn == 24:
        self.end("time ran out")
    else:
        self.ask(self.left_of(seat))

def score(self, seat):
    hurt = sum(one.damage for one in self.board[0] + self.board[1])
    return len(self.board[seat].cards.where(power=2)) + hurt
"""
IDLE = "\n@move\ndef wait(self, seat): self.ask(0)\n"


def write(folder, rules):
    path = folder / "battler.py"
    path.write_text(HEAD + textwrap.indent(rules, "    "))
    return str(path)


@pytest.fixture(scope="module")
def battler(tmp_path_factory):
    return write(tmp_path_factory.mktemp("battler"), BATTLER)


def start(game, *board):
    return kibitz.new_match(game, seed=0, position={"board": list(board)})


def damage(match):
    return [[one["damage"] for one in zone] for zone in match.position()["board"]]


def test_it_plays_the_same_compiled(battler):
    assert why_not_compiled(find_game(battler).spec) is None
    for seed in range(12):
        assert_paths_agree(battler, 2, {}, seed)


def test_two_equal_creatures_are_two_choices_and_the_one_named_is_hurt(battler):
    match = start(battler, "Imp Ogre", "Imp Imp")
    assert {"attack Imp Imp #1", "attack Imp Imp #2"} <= set(match.legal_moves(0))
    match.play(0, "attack imp imp 2")
    assert damage(match) == [[0, 0], [0, 1]]


def test_a_label_is_read_in_the_range_of_its_own_part(battler):
    match = start(battler, "Imp Ogre", "Ogre Imp")
    match.play(0, "attack ogre imp")
    assert match.position()["discards"] == ["Imp"]
    assert [one["tapped"] for one in match.position()["board"][0]] == [False, True]


def test_the_checks_get_the_creature_and_say_why_they_refuse(battler):
    match = start(battler, "Imp", [{"card": "Imp", "marks": ["shield"]}])
    with pytest.raises(kibitz.IllegalMove, match="it has a shield"):
        match.play(0, "attack Imp Imp")


def test_a_change_of_control_keeps_the_state_and_a_clone_is_apart(battler):
    match = start(battler, "Imp", ["Ogre", {"card": "Ogre", "damage": 3}])
    before = copy.copy(match)
    match.play(0, "charm Ogre #2")
    assert damage(match) == [[0, 3], [0]]
    assert damage(before) == [[0], [0, 3]]


def test_a_creature_that_is_kept_across_an_await_is_still_that_copy(battler):
    match = start(battler, [{"card": "Ogre", "damage": 1}, "Ogre"], "Ogre Ogre")
    match.play(0, "sacrifice Ogre #1")
    match.play(0, "choose Ogre #2")
    assert damage(match) == [[0], [0, 1]]


def test_a_bots_world_has_the_states_and_its_move_is_legal(battler):
    match = start(battler, "Imp", [{"card": "Ogre", "damage": 3}])
    seen = match.observe(0)
    unknown = [card for zone in match.state.zones for card in zone]
    world = State.filled_in(seen.view, unknown, FastRandom(0))
    assert world.game.board[1][0].damage == 3
    assert kibitz.new_bot("random").choose(seen) in match.legal_moves(0)


def test_the_default_table_draws_each_once_with_its_state(battler):
    match = start(battler, "Imp", ["Ogre", {"card": "Ogre", "damage": 3}])
    panels = [part for part in match.observe(0).scene().parts if hasattr(part, "parts")]
    (row,) = (part for part in panels[1].parts if part.label == "Board")
    assert ([*map(str, row.cards)], row.badges) == (["Ogre"] * 2, ((), ("damage 3",)))


@pytest.mark.parametrize(
    ("rules", "why"),
    [
        ("board: PerSeat[InPlay[Creature]] = private()", r"must be `= public\(\)`"),
        ("board: InPlay[Card] = public()", "InPlay takes a @dataclass"),
        ("board: InPlay[Creature] = public(InPlay())", "a field makes its own"),
    ],
)
def test_a_bad_declaration_says_what_to_write(tmp_path, rules, why):
    with pytest.raises(kibitz.KibitzError, match=why):
        kibitz.new_match(write(tmp_path, rules + IDLE))


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("self.board.move(IMP, self.pile)", "move the Creature itself"),
        ("self.board.move(Creature(IMP), self.pile)", "is not there"),
        ("self.board.move([self.board[0]] * 2, self.pile)", "named twice"),
        ("self.board[0].card = OGRE", "keeps its `card`"),
        ("self.board.append(Creature(IMP))", "Cards go from place to place"),
        ("self.board.where(power=1)", r"use \.cards\.where"),
        ("self.board[0].damage = 'bad'", "`damage` must be a whole number"),
        ("self.ask_sealed(self.seats, self.hit, then=self.start)", "a sealed move can't take"),
    ],
)
def test_a_rule_that_misuses_one_is_told_why(tmp_path, line, why):
    rules = f"""
board: InPlay[Creature] = public()
pile: Pile = public()
def setup(self): self.board.fill([IMP])
@move(target=board)
def hit(self, seat, target: Creature):
    {line}
    self.ask(0)
"""
    with pytest.raises(kibitz.KibitzError, match=why):
        kibitz.new_match(write(tmp_path, rules)).play(0, "hit Imp")


def test_a_bot_imagines_a_secretly_chosen_creature_as_one_that_is_in_play(tmp_path):
    rules = """
board: InPlay[Creature] = public()
pile: Pile = public()
def setup(self): self.board.fill([IMP, OGRE])
@move(target=board)
async def mark(self, seat, target: Creature):
    await self.may(1, "Are you ready?")
    self.board.move(target, self.pile)
    self.end("a hit", winners=[0])
"""
    match = kibitz.new_match(write(tmp_path, rules))
    match.play(0, "mark Imp")
    view, hit = match.observe(1).view, set()
    for seed in range(10):
        world = State.filled_in(view, [], FastRandom(seed))
        referee.submit(world, 1, referee.legal_moves(world, 1)[0])
        hit.add(world.game.pile.top.name)
    assert hit == {"Imp", "Ogre"}
