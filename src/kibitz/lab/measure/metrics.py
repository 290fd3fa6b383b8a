"""Records the metrics of one game between bots, as it is played."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass

from kibitz.bots.rewards import reward, rewards
from kibitz.engine.play import referee
from kibitz.lab.measure.events import events_reached, hit_cap
from kibitz.lab.measure.probe import choice_matters
from kibitz.lab.measure.strategies import high_half_label, high_moves, takes_amount
from kibitz.lab.run.bot_game import BotGame, Turn
from kibitz.lab.run.player import Player

MAX_MOVES = 2_000  # A longer game is stopped, and counts as having hit a cap.
NOBODY = -1
LEADER_SAMPLES = (0.1, 0.25, 0.4, 0.5, 0.6, 0.75, 0.9)  # how far through a game the leader is noted
_TOO_LONG = f"the lab's limit of {MAX_MOVES:,} moves"


@dataclass
class GameMetrics:
    """It holds only plain data, because workers send it as JSON."""

    scores: list[int]
    winners: list[int]
    teams: list[int]  # for each seat, the first seat of its team when the game ended
    rewards: list[float]  # each seat's share of the win, or its score in a game for points
    reason: str
    capped: bool
    moves: int
    rounds: int
    order: list[int]  # the seats in the order of their first moves; empty if they began together
    leaders: list[int]  # the leader at each of LEADER_SAMPLES; empty if the game has no standings
    lead_changes: int
    decided: float | None  # how far through the game its sole winner took the lead for good
    comeback: bool | None  # whether that winner was behind at half way
    events: list[int]
    branching: dict[str, int]  # the number of decisions, by their number of legal moves
    legal: dict[str, int]  # the number of decisions at which each verb was legal
    usage: dict[str, list[float]]  # by kind of move: times offered, chosen, and expected by chance
    used: list[list[str]]  # the kinds of move that each seat chose when it had another
    move_counts: dict[str, dict[str, int]]  # how often each clause of each verb was chosen
    probed: int  # the number of choices that were tested for whether they matter
    mattered: int

    def win_share(self, seat: int) -> float:
        return reward(False, 0, seat in self.winners, len(self.winners))

    def margin(self, seat: int) -> float:
        """Return the seat's score, less the table's mean."""
        return self.scores[seat] - sum(self.scores) / len(self.scores)

    def scalars(self) -> dict[Hashable, float]:
        """Return the metrics that are one number each, except those that this game lacks.

        The wins and the margin of a place are keyed by its axis, which is "seat" or "order".
        """
        values: dict[Hashable, float | None] = {
            "moves": self.moves,
            "rounds": self.rounds,
            "capped": self.capped,
            "unwon": not self.winners,
            "tied": len({self.teams[seat] for seat in self.winners}) > 1,
            "mean score": sum(self.scores) / len(self.scores),
            "lead changes": self.lead_changes if self.leaders else None,
            "comeback": self.comeback,
            "decided": self.decided,
        }
        for axis, seats in (("seat", range(len(self.scores))), ("order", self.order)):
            for place, seat in enumerate(seats):
                values[axis, place, "wins"] = self.win_share(seat) if self.winners else None
                values[axis, place, "margin"] = self.margin(seat)
        return {name: float(value) for name, value in values.items() if value is not None}


class MetricsRecorder:
    def __init__(self, game: BotGame, probe_rate: float) -> None:
        """`probe_rate` is the share of choices that are tested for whether they matter."""
        self._game, self._probe_rate = game, probe_rate
        self._branching, self._legal = Counter[str](), Counter[str]()
        self._usage: dict[str, list[float]] = {}
        self._used: set[tuple[int, str]] = set()
        self._move_counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._probes: list[bool] = []
        self._order: list[int] = []
        self._standings: list[list[float]] = []  # after each round
        self._forecasts: list[list[float]] = []  # from the searches of this round
        self._asked, self._had_turn = set[int](), set[int]()
        self._rounds, self._decision_number, self._began_together = 1, 0, False

    def start_turn(self, turn: Turn) -> None:
        """A round ends when the turn comes back to someone who has had one."""
        state = self._game.state
        if state.decision_number == self._decision_number or state.decision is None:
            return
        asked = set(map(int, state.decision.seats))
        if asked & self._had_turn and (asked != self._asked or len(asked) > 1):
            self._end_round()
        self._began_together |= len(asked) > 1 and not self._order and len(turn.move_types) > 1
        if len(asked) == 1 and turn.seat not in self._order:
            self._order.append(int(turn.seat))
        self._decision_number, self._asked = state.decision_number, asked
        self._had_turn |= asked

    def record_choice(self, turn: Turn, move: int, player: Player) -> None:
        """Call this before the move is played."""
        offered = turn.legal_clauses
        self._branching[str(len(turn.move_types))] += 1
        self._legal.update(sorted(verb.name for verb in offered))
        if len(turn.move_types) == 1:
            return
        has_estimate = self._game.state.spec.defines("estimate")
        if player.effort and not has_estimate and not self._game.standings():
            turn.simulate_forecast(move)
        if turn.forecast:
            self._forecasts.append(turn.forecast)
        for clause in turn.move(move).clauses:
            verb = clause.type
            self._move_counts[verb.name][str(clause)] += 1
            alternatives = sorted(other.name for other in offered if other.step == verb.step)
            for name in alternatives if len(alternatives) > 1 else ():
                self._count_usage(turn, name, name == verb.name, 1 / len(alternatives))
            high, amounts = high_moves(turn, verb.name) if takes_amount(verb) else ([], 0)
            if high:
                label = high_half_label(verb.name)
                self._count_usage(turn, label, move in high, len(high) / amounts)
        if turn.chance.next() < self._probe_rate * 2**64:
            self._probes.append(choice_matters(turn, player))

    def finish(self) -> GameMetrics:
        state, seats = self._game.state, range(self._game.match.players)
        scores, winners = self._game.scores_and_winners()
        leaders = [_leader(standing) for standing in self._standings]
        known = [leader for leader in leaders if leader != NOBODY]
        samples = LEADER_SAMPLES if len(leaders) >= 3 else ()
        winner = winners[0] if len(winners) == 1 and samples else None
        order = [] if self._began_together else self._order
        return GameMetrics(
            scores=scores,
            winners=winners,
            teams=[team[0] for team in referee.allies(state)],
            rewards=rewards(state.spec, scores, winners),
            reason=state.result.reason if state.result else _TOO_LONG,
            capped=hit_cap(state, rivals=self._game.has_rivals),
            moves=len(state.moves),
            rounds=self._rounds,
            order=order and [*order, *(seat for seat in seats if seat not in order)],
            leaders=[_leader(self._standing_at(progress)) for progress in samples],
            lead_changes=sum(map(int.__ne__, known, [*known[1:], *winners[: winner is not None]])),
            decided=None if winner is None else _decided_at(leaders, winner),
            comeback=None if winner is None else self._was_behind(winner),
            events=events_reached(state),
            branching=dict(self._branching),
            legal=dict(self._legal),
            usage=self._usage,
            used=[sorted(kind for user, kind in self._used if user == seat) for seat in seats],
            move_counts={verb: dict(counts) for verb, counts in self._move_counts.items()},
            probed=len(self._probes),
            mattered=sum(self._probes),
        )

    def _count_usage(self, turn: Turn, kind: str, chosen: bool, even_share: float) -> None:
        offers, choices, expected = self._usage.get(kind, (0, 0, 0))
        self._usage[kind] = [offers + 1, choices + chosen, expected + even_share]
        if chosen:
            self._used.add((turn.seat, kind))

    def _end_round(self) -> None:
        """With neither an estimate nor a running score, simulated forecasts say who leads."""
        standing = self._game.standings() or map(sum, zip(*self._forecasts, strict=True))
        if values := list(map(float, standing)):
            self._standings.append(values)
        self._rounds += 1
        self._had_turn, self._forecasts = set(), []

    def _standing_at(self, progress: float) -> list[float]:
        rounds = len(self._standings) + 1
        return self._standings[min(max(round(progress * rounds), 1), rounds - 1) - 1]

    def _was_behind(self, seat: int) -> bool:
        standing = self._standing_at(0.5)
        return standing[seat] < max(standing)


def _leader(standing: list[float]) -> int:
    best = max(standing)
    return standing.index(best) if standing.count(best) == 1 else NOBODY


def _decided_at(leaders: list[int], winner: int) -> float:
    last_behind = max((n + 1 for n, leader in enumerate(leaders) if leader != winner), default=0)
    return (last_behind + 1) / (len(leaders) + 1)
