"""A game is recorded alike whether it is compiled or is a match, and whether or not it compiles."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from measuring import AIMLESS, variant_of

from kibitz.engine.loader.registry import built_in_names
from kibitz.lab.measure.experiment import Experiment
from kibitz.lab.measure.recording import recorder as r
from kibitz.lab.measure.recording.catalogue import catalogue_of
from kibitz.lab.measure.recording.compiled_games import CompiledGames
from kibitz.lab.measure.recording.match_games import MatchGames
from kibitz.lab.measure.recording.played import Played
from kibitz.lab.run.bot_game import Turn
from kibitz.lab.run.player import RANDOM_PLAYER
from support import (
    ALLOTMENT,
    AMBUSH,
    EXAMPLES,
    FIXTURES,
    HEARTS,
    MARKET,
    RIVER_FAIR,
    SMUGGLERS,
    TOWPATH,
)

GAMES = [
    *built_in_names(),
    *(MARKET, HEARTS, SMUGGLERS, ALLOTMENT, TOWPATH, AMBUSH, RIVER_FAIR),
    *(str(FIXTURES / "partners.py"), str(EXAMPLES / "wreckers.py")),
]
# Only compiled games use these, to work out their endings and the names of their teams.
COMPILED_COLUMNS = [r.END_SITE, r.END_REASON, r.END_CAP, r.HAS_RIVALS]
LEAD_COLUMNS = [*range(r.STANDINGS, r.CAME_BACK + 1), *range(r.LEADERS, r.BANDS)]


def comparable(played):
    columns = {name: np.array(column) for name, column in vars(played).items()}
    columns["games"][:, COMPILED_COLUMNS] = columns["seats"][:, :, r.TEAM] = 0
    del columns["seconds"]
    if not played.games[:, r.HAS_SCORES].any():  # The lead was then a forecast by each one's bots.
        columns["games"][:, LEAD_COLUMNS] = columns["progress"][:] = 0
    return columns


def assert_same(one, other):
    for (name, ours), theirs in zip(one.items(), other.values(), strict=True):
        np.testing.assert_array_equal(ours, theirs, err_msg=name, strict=True)


@pytest.mark.exhaustive
@pytest.mark.parametrize("game", GAMES, ids=lambda game: Path(game).stem)
def test_the_same_moves_are_recorded_alike_compiled_and_in_a_match(game, monkeypatch):
    experiment = Experiment(variant_of(game), 1, AIMLESS, max_moves=301, replay_every=1)
    experiment, numbers = replace(experiment, counts_moves=True), [0, 1, 5]
    compiled = CompiledGames(experiment, None)
    made = {number: compiled.replay(number).state.moves for number in numbers}

    def as_compiled(turn, player):
        seat, move = made[turn.game.number][len(turn.game.state.moves)]
        assert seat == turn.seat
        return turn._index_of(move)

    monkeypatch.setattr(Turn, "choose", as_compiled)
    ours, theirs = compiled.play(numbers), MatchGames(experiment, None).play(numbers)
    # Compiled rules leave the values out of a reason.
    theirs = replace(theirs, reasons=ours.reasons) if "…" in "".join(ours.reasons) else theirs
    assert_same(comparable(ours), comparable(theirs))


RULES = """
    deck: Pile = hidden()
    table: Pile = public()
    hands: PerSeat[Hand] = private()
    roles: PerSeat[Literal["cook", "thief"]] = public("cook")
    points: PerSeat[int] = public()
    def setup(self):
        self.deck.fill(DECK)
        self.deck.shuffle()
        self.roles[1] = "thief"
        for hand in self.hands:
            self.deck.deal(hand, 2)
    @move(card=hands)
    def play(self, seat, card: Card):
        self.hands[seat].move(card, self.table)
        self.deck.deal(self.hands[seat])
        self.gain(seat, card.rank)
    @move(n=[7, 1, 2, 4])
    def bid(self, seat, n: int):
        self.deck.deal(self.table)
        self.gain(seat, n)
    def gain(self, seat, points):
        {gain}
        if self.deck:
            self.ask(1 - seat)
        else:
            self.end("an empty deck")
    def score(self, seat):
        return self.points[seat]
"""
DECK = "DECK = Cards({Card(f'C{n}', rank=n): 2 for n in range(1, 9)})"
PLAIN = "self.points[seat] += points"
UNCOMPILABLE = f"try: {PLAIN}\n        finally: pass"


@pytest.fixture
def variant(game_file):
    def make(gain=PLAIN, name="mine.py"):
        rules = RULES.format(gain=gain)
        return variant_of(game_file(rules, top=DECK, head="players=2, cards=DECK", name=name))

    return make


def test_rules_that_do_not_compile_are_recorded_like_those_that_do(variant):
    variants = variant(), variant(UNCOMPILABLE, "other.py")
    assert [bool(one.compile_error) for one in variants] == [False, True]
    experiments = (Experiment(one, 1, RANDOM_PLAYER, pick_rates=((0, 0.5),)) for one in variants)
    assert_same(*(comparable(MatchGames(one, None).play(range(8))) for one in experiments))


def test_a_game_is_counted_as_one_would_by_hand(variant, monkeypatch):
    """The first seat always bids 7, and the second 1, until the twelve cards have been turned."""
    monkeypatch.setattr(
        Turn,
        "choose",
        lambda turn, _: [str(turn.move(n)) for n in range(turn.count)].index(
            "bid 1" if turn.seat else "bid 7"
        ),
    )
    experiment = Experiment(variant(), 1, RANDOM_PLAYER)
    played = Played.unpack(MatchGames(experiment, None).play([0, 1]).pack())
    columns = [r.MOVES, r.ROUNDS, r.WINNERS, r.STANDINGS, r.LEAD_CHANGES, r.CAME_BACK]
    assert played.games[:, columns].tolist() == [[12, 6, 0b01, 5, 0, 0]] * 2
    assert played.scores.tolist() == [[42, 6]] * 2
    assert played.seats[:, :, r.TURN_ORDER].tolist() == [[0, 1]] * 2
    play, _, bid, high_bid = played.kinds[1].tolist()  # legal, offered, chosen, expected, users
    assert (play, bid, high_bid) == ([12, 12, 0, 6, 0], [12, 12, 12, 6, 0b11], [0, 12, 6, 6, 0b01])
    groups = {(one.kind, one.name): one for one in catalogue_of(experiment.variant).groups}
    counts = played.group_counts[:, r.CHOICES]
    assert [counts[groups[kind, "deck"].number] for kind in ("dealt", "turned up")] == [8, 24]
    cook, thief = played.items[groups["role", "roles"].items, r.WINS]
    assert (cook[r.Y], cook[r.X], thief[r.Y], thief[r.X]) == (2, 2, 0, 2)


@pytest.mark.parametrize(
    "bot",
    [RANDOM_PLAYER, pytest.param(AIMLESS, marks=pytest.mark.exhaustive)],
    ids=lambda b: b.name,
)
def test_a_game_with_lots_replays_as_it_was_measured(variant, bot):
    plain = Experiment(variant(), 1, bot)
    by_lot = replace(plain, pick_rates=((0, 1.0),))
    games = CompiledGames if plain.is_compiled() else MatchGames
    scores = games(by_lot, None).play(range(6)).scores.tolist()
    assert scores == [list(games(by_lot, None).replay(n).result.scores) for n in range(6)]
    assert scores != games(plain, None).play(range(6)).scores.tolist()
