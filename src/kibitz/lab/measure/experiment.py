"""An experiment: control games between equal bots, and replays of them with one seat changed."""

import math
from dataclasses import dataclass, field
from typing import Any

from kibitz.bots.rewards import rewards
from kibitz.engine.play.match import Match
from kibitz.lab.measure.events import hit_cap
from kibitz.lab.measure.metrics import MAX_MOVES, GameMetrics, MetricsRecorder
from kibitz.lab.measure.strategies import Strategy
from kibitz.lab.run.bot_game import BotGame
from kibitz.lab.run.player import Player
from kibitz.lab.run.variant import Variant, game_seeds


@dataclass(frozen=True)
class Treatment:
    """A way for one seat, the subject, to play differently. Each seat takes its turn as subject."""

    subject: Player
    others: Player
    strategy: Strategy | None = None
    rate: float = field(default=1.0, compare=False)  # the share of the games that are replayed
    with_allies: bool = False  # whether a team that is open from the start takes the subject's bot

    def applies_to(self, number: int, players: int) -> bool:
        """Games are picked in whole rotations of the seats, spread evenly from the first."""
        rotation = number // players
        return math.ceil((rotation + 1) * self.rate) > math.ceil(rotation * self.rate)


@dataclass
class TreatmentResult:
    """How the subject did in one replayed game."""

    reward: float
    score: int
    has_winner: bool
    placing: float  # 1 is first, and 0 is last
    capped: bool
    choices: int = 0
    settled: int = 0  # the choices at which the strategy left only one move
    agreed: int = 0  # the settled choices at which search picked that same move
    seconds: float = 0


@dataclass(frozen=True)
class Experiment:
    """A task for the scheduler. It gives a row of JSON for each game, which `Totals` adds up."""

    variant: Variant
    seed: int
    player: Player  # the usual bot
    treatments: tuple[Treatment, ...] = ()
    probe_rate: float = 0
    count_moves: bool = False  # whether the rows include `GameMetrics.move_counts`
    has_control: bool = True
    compiled = False

    def __call__(self, numbers: range) -> list[dict[str, Any]]:
        return [self._row(number) for number in numbers]

    @property
    def players(self) -> list[Player]:
        """Every bot that plays in it."""
        return [self.player, *(p for one in self.treatments for p in (one.subject, one.others))]

    def lineup(self, number: int, treatment: Treatment | None = None) -> list[Player]:
        """Return each seat's bot in one of the games."""
        seats = range(self.variant.players)
        if not treatment:
            return [self.player for _ in seats]
        subject = number % len(seats)
        changed = {subject}
        if treatment.with_allies and self.variant.spec.teams:
            teams = self.variant.new_match(game_seeds(self.seed, number)[0]).observe(None).teams
            changed |= {seat for seat in seats if teams[seat] and teams[seat] == teams[subject]}
        return [treatment.subject if seat in changed else treatment.others for seat in seats]

    def replay(self, number: int, treatment: Treatment | None = None) -> Match:
        """Play one of the games again, to keep it as a record."""
        game = BotGame(self.variant, self.seed, number)
        self._play_treatment(game, treatment) if treatment else self._play_control(game)
        return game.match

    def _row(self, number: int) -> dict[str, Any]:
        row: dict[str, Any] = {"number": number, "treatments": []}
        players, control = self.variant.players, None
        if self.has_control:
            game = BotGame(self.variant, self.seed, number)
            control = self._play_control(game)
            row["control"] = vars(control) | ({} if self.count_moves else {"move_counts": {}})
            row["seconds"] = game.overhead_seconds, game.search_seconds
        for treatment in self.treatments:
            result = None
            if treatment.applies_to(number, players):
                result = _same_as_control(control, treatment, number % players)
                if not result:
                    game = BotGame(self.variant, self.seed, number)
                    result = self._play_treatment(game, treatment)
            row["treatments"].append(result and vars(result))
        return row

    def _play_control(self, game: BotGame) -> GameMetrics:
        recorder = MetricsRecorder(game, self.probe_rate)
        for turn in game.turns(MAX_MOVES):
            recorder.start_turn(turn)
            move = turn.choose(self.player)
            recorder.record_choice(turn, move, self.player)
            turn.play(move)
        return recorder.finish()

    def _play_treatment(self, game: BotGame, treatment: Treatment) -> TreatmentResult:
        """The subject makes its usual move wherever it may, so that the games stay paired."""
        subject, choices, settled, agreed = game.number % self.variant.players, 0, 0, 0
        lineup = self.lineup(game.number, treatment)
        for turn in game.turns(MAX_MOVES):
            move = turn.choose(lineup[turn.seat])
            if treatment.strategy and turn.seat == subject and len(turn.move_types) > 1:
                allowed = treatment.strategy.allowed_moves(turn)
                choices += 1
                settled += len(allowed) == 1
                agreed += allowed == [move]
                if allowed and move not in allowed:
                    move = turn.choose(treatment.subject, allowed)
            turn.play(move)
        scores, winners = game.scores_and_winners()
        earned = rewards(self.variant.spec, scores, winners)
        ranks = list(zip(earned, scores, strict=True)) if game.state.result else []
        half_points = sum((rank < ranks[subject]) + (rank <= ranks[subject]) for rank in ranks) - 1
        return TreatmentResult(
            reward=earned[subject],
            score=scores[subject],
            has_winner=bool(winners),
            placing=max(half_points, 0) / max(2 * len(ranks) - 2, 1),
            capped=hit_cap(game.state, rivals=game.has_rivals),
            choices=choices,
            settled=settled,
            agreed=agreed,
            seconds=game.overhead_seconds + game.search_seconds,
        )


def _same_as_control(
    game: GameMetrics | None, treatment: Treatment, seat: int
) -> TreatmentResult | None:
    """A ban on a move that the subject never made would replay the control game exactly."""
    banned = treatment.strategy and treatment.strategy.banned
    if not game or not banned or banned in game.used[seat]:
        return None
    has_winner = bool(game.winners)
    return TreatmentResult(game.rewards[seat], game.scores[seat], has_winner, 0, game.capped)
