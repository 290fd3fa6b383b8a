"""Runs the experiments of a playtest for one player count, each within its share of the time.

A pilot shows which moves come up. Challengers then try to beat the bots. Simple strategies are
screened, and the main games retest the most promising. In further games some choices go by lot, to
measure the cards and the spaces. Then the bots search, and last some pieces are taken off.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

from kibitz.engine.components.chance import derived_seed
from kibitz.lab.measure import treatments as t
from kibitz.lab.measure.boards import starts
from kibitz.lab.measure.boards.removals import PieceWorths, measure_pieces
from kibitz.lab.measure.bots import own_challenger, stronger_player
from kibitz.lab.measure.cards import pick_rates
from kibitz.lab.measure.events import ends_alike_for_all
from kibitz.lab.measure.experiment import Experiment, Treatment
from kibitz.lab.measure.recording.catalogue import catalogue_of
from kibitz.lab.measure.results import Results
from kibitz.lab.measure.running import Listener, run_experiment
from kibitz.lab.measure.sizing import COMPILED_SECONDS, RunSize, default_games, game_seconds
from kibitz.lab.measure.totals import Totals
from kibitz.lab.run.player import Player
from kibitz.lab.run.scheduler import Scheduler
from kibitz.lab.run.variant import Variant

_MIN_PILOT, _MAX_PILOT, _MAX_COMPILED_PILOT, _PILOT_MATCHES = 4, 48, 2_000, 24
# These are shares of the time that is allowed for the control games.
_SCREENING_TIME, _PICKS_TIME, _COMPILED_PICKS_TIME, _SEARCH_TIME = 0.15, 0.4, 0.8, 0.5
_CHALLENGE_TIME, _SCRIPT_TIME, _PIECES_TIME = 0.08, 0.4, 0.4
_MIN_CHALLENGES, _MAX_REPLAYS = 24, 700
_SPARSER_PICK_REPLAYS = 6  # The main games have this many times the replays of those with lots.
_REPLAY_SECONDS, _REPLAYED_MOVE_SECONDS = 5, 80e-6
_REPLAYED_BOARD_MOVE_SECONDS = 200e-6
_LONGEST_ROTATION = 15  # seconds; a stronger bot that is slower than this is left out
_PROBES = 3  # in each game that searches
_CELL_LOT_GAMES = 0.4  # the fewest games with such lots, as a share of the main games
_CELL_LOTS_A_SEAT = 2  # in a game, unless that is outside these shares of the choices
_FEWEST_CELL_LOTS, _MOST_CELL_LOTS, _FIRST_CELL_LOTS = 0.1, 0.35, 0.5


class Study:
    """The experiments for one variant. Creating it plays the pilot."""

    def __init__(
        self, variant: Variant, seed: int, size: RunSize, scheduler: Scheduler, name: str
    ) -> None:
        """The name is for showing progress."""
        self._seed, self._size, self._scheduler, self._name = seed, size, scheduler, name
        self._base, self._players = size.experiment(variant, seed), variant.players
        # This is the time for each control game, of which the other experiments take shares.
        self._seconds = size.game_seconds
        if size.is_compiled:
            self._seconds = min(COMPILED_SECONDS / default_games(size), 2 * self._seconds)
        most = _MAX_COMPILED_PILOT if size.is_compiled else _MAX_PILOT
        games = min(max(size.games // (40 if size.is_compiled else 20), _MIN_PILOT), most)
        pilot = replace(
            self._base,
            treatments=(replace(t.against_random(size.player), rate=min(_MAX_PILOT / games, 1)),),
            replay_every=max(games // _PILOT_MATCHES, 1),
            counts_moves=True,
        )
        self._pilot = self._run(pilot, "pilot", games, "which moves come up")
        self._cooperative = _is_cooperative(self._pilot)
        results = [self._pilot.mean(("result", seat)) for seat in range(self._players)]
        if self._cooperative and self._players > 1:
            won = self._pilot.mean("won")
            results = results if self._pilot.for_points else [won] * self._players
            self._base = replace(self._base, sides=(2**self._players - 1,) * self._players)
        if not size.is_compiled:  # A few games say little of any one seat.
            results = [sum(results) / self._players] * self._players
        self._base = replace(self._base, baselines=tuple(results))

    def run(self, scripts: Sequence[Player], listener: Listener) -> Results:
        return self.measure(self.challenge(scripts), listener)

    def challenge(self, scripts: Sequence[Player]) -> Results:
        """Play the lab's own challenger and the designer's scripts against the usual bots."""
        usual, total = self._size.player, self._seconds * self._size.games
        own = own_challenger(usual, self._base.variant)
        games = {}
        for bot in filter(None, [own, *(bot for bot in scripts if bot != usual)]):
            one = Treatment(bot, bot if self._cooperative else usual, with_allies=True)
            time = _CHALLENGE_TIME if self._base.is_compiled(one) else _SCRIPT_TIME
            cost = t.treatment_seconds(one, self._pilot) + self._size.game_seconds
            games[one] = max(int(time * total / cost), _MIN_CHALLENGES)
        most = max(games.values(), default=0)
        treatments = tuple(replace(one, rate=count / most) for one, count in games.items())
        experiment = replace(self._base, treatments=treatments)
        totals = self._run(experiment, "challenge", most, "challengers")
        return Results(totals, totals, self._cooperative)

    def measure(self, challenge: Results, listener: Listener) -> Results:
        pilot, usual, seconds = self._pilot, self._size.player, self._seconds
        screening, variant = self._screen(), self._base.variant
        ladder = tuple(t.ladder(pilot, seconds, cooperative=self._cooperative))
        top = t.top_rung(pilot, seconds, cooperative=self._cooperative)
        if top and t.treatment_seconds(top, pilot) * self._players > _LONGEST_ROTATION:
            top = None
        treatments = [*ladder, top, *t.bans(pilot, seconds), *t.retests(screening, pilot, seconds)]
        experiment = replace(
            self._base,
            treatments=tuple(filter(None, treatments)),
            probe_rate=0 if self._size.is_compiled or usual.script else self._probe_rate(1),
            replay_every=self._replay_interval(self._size.games),
            watches_boards=bool(variant.spec.constants.boards),
            starts_every=starts.has_dealt_starts(variant)
            * math.ceil(self._size.games / starts.MOST_GAMES),
        )
        main = self._run(experiment, "playtest", self._size.games, "the main games", listener)
        return Results(
            main,
            challenge.main,
            self._cooperative,
            screening,
            ladder,
            top,
            self.picks(self._cell_rates()),
            self._searching(),
            self._pieces(),
        )

    def cards(self) -> Results:
        """Measure only what the cards' findings need."""
        main = self._run(self._base, "playtest", self._size.games, "the main games")
        return Results(main, None, self._cooperative, picks=self.picks())

    def levels(self) -> Results:
        """Measure only how each level of bot fares."""
        ladder = tuple(t.ladder(self._pilot, 8 * self._seconds, cooperative=self._cooperative))
        experiment = replace(self._base, treatments=ladder)
        main = self._run(experiment, "playtest", self._size.games, "each level of bot")
        return Results(main, None, self._cooperative and not main.sums["contested"].y, None, ladder)

    def picks(self, cell_rates: tuple[tuple[int, float, float], ...] = ()) -> Totals | None:
        if not ((rates := pick_rates(self._pilot)) or cell_rates):
            return None
        time = _COMPILED_PICKS_TIME if self._size.is_compiled else _PICKS_TIME
        games = max(self._games_in(time, self._size.game_seconds), self._players)
        games = max(games, int(_CELL_LOT_GAMES * self._size.games) * bool(cell_rates))
        every = self._replay_interval(_SPARSER_PICK_REPLAYS * games)
        experiment = replace(
            self._base, pick_rates=rates, cell_rates=cell_rates, replay_every=every
        )
        return self._run(
            experiment, "picks", games, "spaces by lot" if cell_rates else "cards by lot"
        )

    def _cell_rates(self) -> tuple[tuple[int, float, float], ...]:
        """A seat's first choice of a cell is its start, unless the move is from cell to cell."""
        pilot, offsets = self._pilot, catalogue_of(self._base.variant).cell_offsets
        clauses = [number for number, cells in enumerate(offsets) if cells]
        rates = []
        for clause in clauses:
            uses = (pilot.move_counts[clause].total() + 1) / max(pilot.matches, 1)
            rate = _CELL_LOTS_A_SEAT * self._players / len(clauses) / uses
            rate = min(max(rate, _FEWEST_CELL_LOTS), _MOST_CELL_LOTS)
            rates.append((clause, _FIRST_CELL_LOTS * (len(offsets[clause]) == 1), rate))
        return tuple(rates)

    def _pieces(self) -> PieceWorths | None:
        return measure_pieces(
            replace(self._base, seed=derived_seed("pieces", self._seed)),
            _PIECES_TIME * self._seconds * self._size.games,
            self._size.game_seconds,
            self._pilot.mean("moves"),
            self._scheduler,
            f"{self._name}, pieces taken off",
        )

    def _screen(self) -> Totals:
        usual = self._size.player
        treatments = tuple(Treatment(usual, usual, one) for one in t.strategies(self._pilot))
        cost = self._size.game_seconds * max(len(treatments), 1)
        rotations = max(round(self._games_in(_SCREENING_TIME, cost) / self._players), 1)
        block = max(self._base.block // max(len(treatments), 1) * 4, 1)
        experiment = replace(self._base, treatments=treatments, has_control=False, block=block)
        games = rotations * self._players if treatments else 0
        return self._run(experiment, "screen", games, "simple ways to play")

    def _searching(self) -> Totals | None:
        """A second opinion, from bots that search. The usual bots may do that already."""
        if not self._size.is_compiled or not (bot := stronger_player(self._size.player)):
            return None
        cost = game_seconds(self._pilot, bot)
        games = min(max(self._games_in(_SEARCH_TIME, cost), 1), self._size.games)
        if cost > _LONGEST_ROTATION:
            return None
        experiment = replace(self._base, player=bot, block=1, probe_rate=self._probe_rate(_PROBES))
        return self._run(experiment, "search", games, "bots that search")

    def _games_in(self, time: float, cost: float) -> int:
        return int(time * self._seconds * self._size.games / cost)

    def _probe_rate(self, probes: int) -> float:
        return min(probes / max(self._pilot.mean("choices"), 1), 0.25)

    def _replay_interval(self, games: int) -> int:
        has_board = self._base.variant.spec.constants.boards
        seconds = _REPLAYED_BOARD_MOVE_SECONDS if has_board else _REPLAYED_MOVE_SECONDS
        affordable = _REPLAY_SECONDS / (seconds * max(self._pilot.mean("moves"), 1))
        return max(int(games / min(max(affordable, _MIN_PILOT), _MAX_REPLAYS)), 1)

    def _run(
        self,
        experiment: Experiment,
        key: str,
        games: int,
        stage: str,
        listener: Listener | None = None,
    ) -> Totals:
        experiment = replace(experiment, seed=derived_seed(key, self._seed))
        return run_experiment(
            experiment, games, self._scheduler, f"{self._name}, {stage}", listener
        )


def _is_cooperative(pilot: Totals) -> bool:
    """If the rules declare no teams or co-operation, go by how the pilot's games ended."""
    spec = pilot.variant.spec
    if pilot.variant.players == 1 or spec.declares_allies:
        return pilot.variant.players == 1 or spec.cooperative
    if pilot.sums["unwon"].y == pilot.games:  # The players may yet be rivals.
        return ends_alike_for_all(spec)
    # Equal bots may always tie, where a bot and random players would not.
    against_random = next(iter(pilot.treatments.values())).wins
    players = pilot.variant.players
    is_shared = math.isclose(against_random.y * players, against_random.x)
    return is_shared and not pilot.sums["contested"].y
