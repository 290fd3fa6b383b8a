"""Watching one game between bots, and writing down what a designer would want to know of it."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import dataclass, field

from kibitz.bots.rewards import reward, rewards
from kibitz.bots.search.halving import GAPS, TOTAL
from kibitz.lab.measure.events import events_reached
from kibitz.lab.measure.strategies import high_half_label, high_moves, takes_amount
from kibitz.lab.playing import Playing, Turn

MAX_MOVES = 2_000  # moves, after which a game is stopped and counted as a stall
NOBODY = -1
LEADER_SAMPLES = (
    0.1,
    0.25,
    0.4,
    0.5,
    0.6,
    0.75,
    0.9,
)  # the points of a game at which its leader is noted
_PROBED_MOVES, _SMALLEST_GAP = 8, 0.02


@dataclass
class GameMetrics:
    """Plain data, since it travels as JSON."""

    scores: list[int]
    winners: list[int]
    rewards: list[float]  # what the seats were playing for
    reason: str
    capped: bool
    moves: int
    rounds: int
    order: list[int]  # in which the seats first moved; empty if they began together
    leaders: list[int]  # at each of the MARKS; empty if the game has no standings
    lead_changes: int
    decided: float | None  # how far through the game its one winner took the lead for good
    comeback: bool | None  # whether that winner was behind at half way
    events: list[int]
    widths: dict[str, int]  # how many decisions had so many moves
    legal: dict[str, int]  # at how many decisions each verb was
    verbs: dict[str, list[float]]  # times open beside another, times chosen, and its even share
    used: list[list[str]]  # by each seat, when there was another verb to choose
    texts: dict[str, dict[str, int]]  # how often each clause of each verb was chosen
    probed: int
    mattered: int

    def share(self, seat: int) -> float:
        """Of the win, even in a game that is played for points."""
        return reward(False, 0, seat in self.winners, len(self.winners))


@dataclass
class MetricsRecorder:
    playing: Playing
    probing: float  # the share of choices that are tested for whether they matter
    widths: Counter[str] = field(default_factory=Counter)
    legal: Counter[str] = field(default_factory=Counter)
    verbs: dict[str, list[float]] = field(default_factory=dict)
    used: set[tuple[int, str]] = field(default_factory=set)
    texts: dict[str, Counter[str]] = field(default_factory=dict)
    probes: list[bool] = field(default_factory=list)
    order: list[int] = field(default_factory=list)
    standings: list[list[float]] = field(default_factory=list)  # after each round
    rounds: int = 1
    _forecasts: list[list[float]] = field(default_factory=list)
    _decision: int = 0
    _asked: set[int] = field(default_factory=set)
    _had_turn: set[int] = field(default_factory=set)
    _began_together: bool = False

    def before(self, turn: Turn) -> None:
        """A round ends when the turn comes back to someone who has had one."""
        state = self.playing.state
        if state.decision_number == self._decision or state.decision is None:
            return
        asked: set[int] = set(map(int, state.decision.seats))
        if asked & self._had_turn and (asked != self._asked or len(asked) > 1):
            self._end_round()
        self._began_together |= len(asked) > 1 and not self.order and len(turn.verbs) > 1
        if len(asked) == 1 and turn.seat not in self.order:
            self.order.append(int(turn.seat))
        self._decision, self._asked = state.decision_number, asked
        self._had_turn |= asked

    def note(self, turn: Turn, number: int, simulations: int) -> None:
        """Call it before the move is played."""
        offered = {clause for verb in set(turn.verbs) for clause in verb.clauses}
        self.widths[str(len(turn.verbs))] += 1
        self.legal.update(sorted(verb.name for verb in offered))
        if len(turn.verbs) == 1:
            return
        if turn.forecast:
            self._forecasts.append(turn.forecast)
        for chosen in turn.move(number).clauses:
            verb = chosen.verb
            self.texts.setdefault(verb.name, Counter())[str(chosen)] += 1
            rivals = sorted(rival.name for rival in offered if rival.step == verb.step)
            for name in rivals if len(rivals) > 1 else ():
                self._count(turn, name, name == verb.name, 1 / len(rivals))
            highs, amounts = high_moves(turn, verb.name) if takes_amount(verb) else ([], 0)
            if highs:
                self._count(turn, high_half_label(verb.name), number in highs, len(highs) / amounts)
        if turn.chance.next() < self.probing * 2**64:
            self.probes.append(_matters(turn, max(simulations // 2, 48)))

    def account(self) -> GameMetrics:
        state, seats = self.playing.state, range(self.playing.match.players)
        result = state.result
        winners = list(result.winners) if result else []
        scores = list(result.scores) if result else [0] * len(seats)
        leaders = [_leader(standing) for standing in self.standings]
        known = [leader for leader in leaders if leader != NOBODY]
        whole = len(leaders) >= 3
        winner = winners[0] if len(winners) == 1 and whole else None
        order = [] if self._began_together else self.order
        return GameMetrics(
            scores=scores,
            winners=winners,
            rewards=rewards(state.spec, scores, winners),
            reason=result.reason if result else f"the lab's limit of {MAX_MOVES:,} moves",
            capped=self.playing.capped,
            moves=len(state.moves),
            rounds=self.rounds,
            order=order and [*order, *(seat for seat in seats if seat not in order)],
            leaders=[_leader(self._standing_at(mark)) for mark in LEADER_SAMPLES] if whole else [],
            lead_changes=sum(map(int.__ne__, known, [*known[1:], *winners[: winner is not None]])),
            decided=None if winner is None else _decided(leaders, winner),
            comeback=None if winner is None else self._was_behind(winner),
            events=events_reached(state),
            widths=dict(self.widths),
            legal=dict(self.legal),
            verbs=self.verbs,
            used=[sorted(name for user, name in self.used if user == seat) for seat in seats],
            texts={verb: dict(counts) for verb, counts in self.texts.items()},
            probed=len(self.probes),
            mattered=sum(self.probes),
        )

    def _count(self, turn: Turn, kind: str, chosen: bool, even: float) -> None:
        counts = self.verbs.setdefault(kind, [0, 0, 0])
        counts[:] = counts[0] + 1, counts[1] + chosen, counts[2] + even
        if chosen:
            self.used.add((turn.seat, kind))

    def _end_round(self) -> None:
        """With neither an estimate nor a running score, the bots' own forecasts say who leads."""
        standing = self.playing.standings() or map(sum, zip(*self._forecasts, strict=True))
        if figures := list(map(float, standing)):
            self.standings.append(figures)
        self.rounds += 1
        self._had_turn, self._forecasts = set(), []

    def _standing_at(self, mark: float) -> list[float]:
        rounds = len(self.standings) + 1
        return self.standings[min(max(round(mark * rounds), 1), rounds - 1) - 1]

    def _was_behind(self, seat: int) -> bool:
        standing = self._standing_at(0.5)
        return standing[seat] < max(standing)


def _leader(standing: list[float]) -> int:
    best = max(standing)
    return standing.index(best) if standing.count(best) == 1 else NOBODY


def _decided(leaders: list[int], winner: int) -> float:
    last_behind = max((n + 1 for n, leader in enumerate(leaders) if leader != winner), default=0)
    return (last_behind + 1) / (len(leaders) + 1)


def _matters(turn: Turn, worlds: int) -> bool:
    """Whether the best-looking move beats the worst, in worlds that did not pick them out."""
    moves = list(range(len(turn.verbs)))
    turn.chance.shuffle(moves)
    del moves[_PROBED_MOVES:]
    choice = turn.choice(4 * worlds)
    worlds = max(worlds // choice.thrift, 8)
    ranked = choice.try_out(moves, worlds // 6)[:, TOTAL].argsort(kind="stable").tolist()
    best, worst = choice.try_out([moves[ranked[-1]], moves[ranked[0]]], worlds).tolist()
    turn.charge(choice)
    gap = (best[TOTAL] - worst[TOTAL]) / worlds
    error = math.sqrt(max(worst[GAPS] / worlds - gap**2, 0) / (worlds - 1))
    return bool(abs(gap) > max(2 * error, _SMALLEST_GAP))
