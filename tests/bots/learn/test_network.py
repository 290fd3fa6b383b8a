"""The network: that its inputs hold no secret, and that its gradients are right."""

import functools
import random
from pathlib import Path

import numpy as np
import pytest

from kibitz.bots.learn import network as n
from kibitz.bots.learn.features.builder import build_features
from kibitz.bots.learn.features.history import FADED, TAPED
from kibitz.bots.learn.features.survey import Survey
from kibitz.bots.learn.model import Model
from kibitz.bots.learn.outcomes import Scales
from kibitz.bots.learn.play.thinker import thinker_for
from kibitz.bots.learn.training import gradients as g
from kibitz.compiler import cells as c
from kibitz.compiler.backend import cache
from kibitz.compiler.backend.vectors import WIDTH, new_matrix
from kibitz.compiler.machine import Machine
from kibitz.engine.components.chance import FastRandom
from kibitz.engine.components.zones import clues_of
from kibitz.engine.knowledge.trail import CLUED_POSITIONS
from kibitz.engine.loader.registry import built_in_names, find_game
from kibitz.lab.run.variant import Variant
from support import AMBUSH, BALLOON_POST, EXAMPLES, HEARTS, LOOKOUTS, MARKET, RIVER_FAIR, SMUGGLERS

pytestmark = pytest.mark.exhaustive

CLUTTER = str(Path(__file__).with_name("clutter.py"))
START, TAPE, MOVE, LEARN = range(4)
STEPS = """
from kibitz.bots.learn import network as n
from kibitz.bots.learn.training import gradients as g
from kibitz.compiler.backend.intrinsics import MemoryAt
from kibitz.compiler.backend.kernels import kernel
pointer = MemoryAt(1, False)

@kernel
def entry(step, address, net, tape, lesson, seat, move):
    m = pointer(address)
    if step == 0:
        g.clear_tape(net, tape)
        n.start_game(m, net)
    elif step == 1:
        count = n.list_moves(m, net, seat)
        n.weigh_moves(m, net, seat, count, g.tape_position(m, net, tape, seat))
        g.tape_choice(net, tape, count, move, 0.0)
    elif step == 2:
        n.make_move(m, net, seat, move)
    else:
        g.learn_from_tape(m, net, tape, lesson)
    return 0
"""
NO_LESSON = g.Lesson(*[0.0] * len(g.Lesson._fields))._replace(trace=1.0, policy_trace=1.0)
EYES_SHUT = """
    hands: PerSeat[Hand] = private()
    pile: Pile = hidden()
    turns: int = public()
    def setup(self):
        self.pile.fill(STANDARD_DECK)
        self.pile.shuffle()
        for hand in self.hands:
            self.pile.deal(hand, 3, face_up=True)
    def done(self, seat):
        self.turns += 1
        self.end("time", winners=[seat]) if self.turns == 24 else self.ask(self.left_of(seat))
    @move(card=hands)
    def palm(self, seat: Seat, card: Card):
        with unseen(self.hands, self.pile, by=seat):
            self.pile.deal(self.hands[seat])
            self.hands[seat].move(card, self.hands[self.left_of(seat)])
        self.done(seat)
    @move
    def peek(self, seat: Seat, other: Seat):
        self.hands[other].show(to=seat)
        self.done(seat)
    @move
    def rotate(self, seat: Seat):
        self.pass_around(self.hands)
        self.done(seat)
"""
TUCKED_HATS = """
    hats: PerSeat[Pile] = private(seen_by="others")
    pile: Pile = hidden()
    turns: int = public()
    def setup(self):
        self.pile.fill(STANDARD_DECK)
        self.pile.shuffle()
        for hats in self.hats:
            self.pile.deal(hats, 3)
    def done(self, seat):
        self.turns += 1
        self.end("time", winners=[seat]) if self.turns == 24 else self.ask(self.left_of(seat))
    @move
    def clue(self, seat: Seat, other: Seat):
        self.hats[other].show_which(STANDARD_DECK.where(colour="red"))
        self.done(seat)
    @move(count=(1, 2))
    def swap(self, seat: Seat, count: int):
        self.hats[seat].deal(self.pile, count, bottom=True)
        self.pile.deal(self.hats[seat], count, bottom=True)
        self.done(seat)
"""


class SelfPlay:
    """A game with every secret in it, as self-play has, and a network of random weights."""

    def __init__(self, game, players=None):
        self.variant = variant = Variant.create(find_game(game), players, {})
        self.machine = Machine(variant.spec, variant.players, variant.spec.checked_options({}))
        tables, blocks = build_features(self.machine, Survey(self.machine), n.FIXED_ROWS)
        self.weights = new_matrix(rows := blocks.rows)
        self.weights[:] = np.random.default_rng(1).normal(0, 0.05, self.weights.shape)
        self.net = n.new_network(tables, self.weights, g.POSITIONS)
        self.tape = g.new_tape(self.net, new_matrix(rows), np.zeros(rows, np.bool_))
        scales = Scales(0.0, 1.0, 0.0, 1.0, False, True, 1)
        self.model = Model(tables, self.weights, scales, 0.1, 0.1, 0.0, 0, ())

    @functools.cached_property
    def _kernel(self):
        examples = 0, 0, self.net, self.tape, NO_LESSON, 0, 0
        imports = [n.__name__, g.__name__]
        return cache.load("test", cache.KernelModule(STEPS, imports, examples)).call

    def run(self, step, seat=0, move=0, lesson=NO_LESSON):
        self._kernel(step, self.machine.address, self.net, self.tape, lesson, seat, move)

    def turns(self, seed, most):
        """Tape each position of a random game, and yield its match, its seat and the move."""
        match, picker = self.variant.new_match(seed), random.Random(seed)
        self.machine.seed(c.CHANCE, seed)
        self.run(START)
        while match.to_act and match.moves_made < most:
            seat = match.to_act[0]
            rows = self.machine.legal(seat).tolist()
            self.run(TAPE, seat, move := picker.randrange(len(rows)))
            yield match, seat, move
            self.run(MOVE, seat, move)
            match.play(seat, str(self.machine.move(rows[move])))


def assert_no_secret_reaches_the_policy(play):
    """The policy with every secret at hand must be the one that an observation alone gives."""
    compared = 0
    for seed in range(3):
        for match, seat, _ in play.turns(seed, 120):
            seen = match.observe(seat)
            thinker = thinker_for(play.model, seen)
            _, logits = thinker.observe(seen, FastRandom(compared), 0)
            assert logits.tolist() == play.net.logits[: len(logits)].tolist()
            compared += len(set(logits.tolist())) > 1
    assert compared > 5


@pytest.mark.parametrize(
    "game",
    [
        *(name for name in built_in_names() if name != "bailout"),
        *(str(EXAMPLES / name) for name in ("leduc.py", "wreckers.py", "goofspiel.py")),
        HEARTS,
        MARKET,
        SMUGGLERS,
        BALLOON_POST,
        LOOKOUTS,
        AMBUSH,
        RIVER_FAIR,
        *(str(EXAMPLES / f"{name}.py") for name in ("hex", "reversi", "marches", "lost_isle")),
        CLUTTER,
    ],
    ids=lambda game: game.rpartition("/")[2],
)
def test_nothing_hidden_reaches_a_feature(game):
    assert_no_secret_reaches_the_policy(SelfPlay(game))


def test_cards_shown_to_one_seat_or_moved_unseen_reach_no_other(game_file):
    assert_no_secret_reaches_the_policy(
        SelfPlay(game_file(EYES_SHUT, head="players=3, cards=STANDARD_DECK"))
    )


PENNIES = """
    points: PerSeat[int] = public()
    async def start(self):
        for _ in range(8):
            first = await self.choose(0, ["heads", "tails"])
            {shown}
            second = await self.choose(1, ["heads", "tails"])
            self.points[first == second] += 1
        self.end("time")
    def score(self, seat):
        return self.points[seat]
"""


def test_clues_rise_with_their_cards_when_others_go_under_them(game_file):
    play = SelfPlay(game_file(TUCKED_HATS))
    assert_no_secret_reaches_the_policy(play)
    for match, _, _ in play.turns(0, 24):
        clued = play.net.history.clues.reshape(2, CLUED_POSITIONS, -1).any(axis=2)
        for flags, hats in zip(clued, match.state.game.hats, strict=True):
            told = [at for at, clue in enumerate(clues_of(hats)) if clue.ruled_out]
            assert flags.nonzero()[0].tolist() == told


def test_a_choice_that_a_coroutine_keeps_is_a_secret_though_every_field_is_public(game_file):
    play = SelfPlay(game_file(PENNIES.format(shown="pass"), head="players=2"))
    assert not play.net.tables.is_open
    assert_no_secret_reaches_the_policy(play)


def test_a_game_whose_choices_are_all_told_has_no_secrets(game_file):
    told = PENNIES.format(shown="self.say(f'It is {first}.')")
    assert SelfPlay(game_file(told, head="players=2")).net.tables.is_open


def test_a_history_that_was_read_in_pieces_is_the_one_read_whole():
    play = SelfPlay(HEARTS)
    for match, seat, _ in play.turns(5, 30):
        seen = match.observe(seat)
        in_pieces = thinker_for(play.model, seen).observe(seen, FastRandom(0), 0)[1]
    other = play.variant.new_match(6)
    other.play(other.to_act[0], "play 2C")
    while other.to_act[0] != seat:
        other.play(other.to_act[0], other.legal_moves(other.to_act[0])[0])
    thinker = thinker_for(play.model, seen)
    thinker.observe(other.observe(seat), FastRandom(0), 0)
    assert thinker.observe(seen, FastRandom(0), 0)[1].tolist() == in_pieces.tolist()


@pytest.mark.parametrize("taught", ["policy", "entropy", "value"])
@pytest.mark.parametrize(
    "game", [HEARTS, "nuke-nations", CLUTTER], ids=["hearts", "nuke", "boards"]
)
def test_the_gradient_is_the_slope_of_the_objective(game, taught):
    play, ending = SelfPlay(game), np.array([[1.0, 0.5], [-1.0, 0.2], [0.3, -1.0], [0.7, 0.1]])
    boards = play.net.tables.boards
    if taught != "value":  # The advantage is then the result itself.
        play.weights[n.VALUE_HEADS : n.FIXED_ROWS] = 0
        play.weights[boards.position_spots // WIDTH :][: boards.spots // WIDTH] = 0
    if taught == "entropy":
        ending[:] = 0

    def objective():
        total = 0.0
        for match, seat, move in play.turns(2, 14):
            chances = play.net.chances[: len(match.legal_moves(seat))]
            total += {
                "policy": ending[seat, n.RESULT] * np.log(chances[move]),
                "entropy": -(chances * np.log(chances)).sum(),
                "value": -((ending - play.net.values) ** 2).sum() / 2,
            }[taught]
        return total

    objective()
    play.tape.returns[:, :2] = ending
    if taught == "value":
        play.tape.slopes[:] = 0
    lesson = NO_LESSON._replace(
        temperature=1.0 * (taught == "entropy"), value_weight=1.0 * (taught == "value")
    )
    history = np.setdiff1d(play.net.history.tape[: play.net.history.counts[TAPED], 1], [FADED])
    play.run(LEARN, lesson=lesson)
    start = play.weights.copy()
    layers = slice(n.POLICY_LAYER, n.VALUE_HEADS)
    groups = [layers, history, slice(n.FIXED_ROWS, None)]
    if boards.size:
        first = (boards.position_spots if taught == "value" else boards.move_spots) // WIDTH
        groups += [slice(first, first + boards.spots // WIDTH)]
        groups += [[boards.heads] if taught == "value" else boards.gates]
    for rows in groups:
        direction = np.zeros_like(start)
        direction[rows] = play.tape.gradient[rows]
        size, step = float(np.linalg.norm(direction)), 2e-3
        heights = []
        for sign in (1, -1):
            play.weights[:] = start + sign * step * direction / size
            heights.append(objective())
        assert (heights[0] - heights[1]) / (2 * step) == pytest.approx(size, rel=0.05)
