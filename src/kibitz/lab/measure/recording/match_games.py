"""Plays a block of games as matches, for bots that search, scripts, and rules that do not compile.

What the recorder reads is copied from the match into memory that is laid out as a compiled game's.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext

import numpy as np

from kibitz.bots.learn.network import Floats
from kibitz.bots.search.doubtful_worlds import cannot_imagine
from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import MemoryAt, to_int64
from kibitz.compiler.backend.kernels import kernel
from kibitz.compiler.backend.toolchain import why_unavailable
from kibitz.compiler.consistency import seat_bits
from kibitz.compiler.machine import Cells, compile_kernel
from kibitz.engine.components import card_events as e
from kibitz.engine.play import referee
from kibitz.engine.play.match import Match
from kibitz.engine.play.state import State
from kibitz.lab.measure.boards.openings import is_by_lot
from kibitz.lab.measure.boards.usage import BoardWatcher
from kibitz.lab.measure.events import hit_cap
from kibitz.lab.measure.experiment import Experiment, Treatment
from kibitz.lab.measure.probe import choice_matters
from kibitz.lab.measure.recording import recorder as r
from kibitz.lab.measure.recording.catalogue import Catalogue, catalogue_of
from kibitz.lab.measure.recording.decisions import draw_lot, note_choice, note_offers
from kibitz.lab.measure.recording.draws import note_cards
from kibitz.lab.measure.recording.filters import apply_filter, filter_cells, note_filter
from kibitz.lab.measure.recording.games import begin_game, end_game
from kibitz.lab.measure.recording.played import Ending, Played, cut_short, results_of, team_names
from kibitz.lab.measure.recording.questions import note_question
from kibitz.lab.measure.recording.rounds import ends_round, note_sealed_choice
from kibitz.lab.run.answers import Answer, line_asking
from kibitz.lab.run.bot_game import BotGame, Turn
from kibitz.lab.run.custom_bots import custom_bot_lock
from kibitz.lab.run.player import RANDOM_PLAYER, Player

_BEGIN, _CARDS, _ROUND, _OFFERS, _FILTER, _OVERRULES, _CHOICE, _END = range(8)
_SEAT, _COUNT, _CHOSEN, _DETAIL = range(4)  # the cells of a request
_pointer = MemoryAt(1, False)
_loaded: list[Callable[..., int]] = []


@kernel
def record(operation: int, address: int, rec: r.Recorder, rule: Cells, request: Cells) -> int:
    """One entry point for all of the recorder's kernels."""
    m = _pointer(address)
    seat, count, chosen, detail = (
        request[_SEAT],
        request[_COUNT],
        request[_CHOSEN],
        request[_DETAIL],
    )
    if operation == _BEGIN:
        begin_game(m, rec, detail)
    elif operation == _CARDS:
        note_cards(m, rec, detail)
    elif operation == _ROUND:
        return int(ends_round(m, rec))
    elif operation == _OFFERS:
        note_offers(m, rec, count)
        note_sealed_choice(m, rec, count)
        return draw_lot(m, rec, seat, count, chosen, detail)
    elif operation == _FILTER:
        return apply_filter(m, rec, rule, count, chosen)
    elif operation == _OVERRULES:
        return int(note_filter(rec, detail, chosen))
    elif operation == _CHOICE:
        note_choice(m, rec, seat, count, chosen)
    else:
        end_game(m, rec)
    return 0


class MatchGames:
    """The control games of an experiment, or those of one of its treatments."""

    def __init__(self, experiment: Experiment, treatment: Treatment | None) -> None:
        self._experiment, self._treatment = experiment, treatment
        self._catalogue = catalogue = catalogue_of(experiment.variant)
        self._rule = filter_cells(experiment.variant.spec, treatment)
        self._memory = np.zeros(catalogue.layout.arena + c.EVENT_LOG_CELLS, np.int64)
        self._memory[c.PLAYERS] = experiment.variant.players
        self._address, self._request = self._memory.ctypes.data, np.zeros(4, np.int64)

    def play(self, numbers: Sequence[int]) -> Played:
        self._begin_block(numbers)
        endings, teams, matches, seconds = [], [], dict[int, State](), np.zeros(2)
        answers: dict[int, list[Answer]] = {}
        for index, number in enumerate(numbers):
            game = self._play(index, number)
            state, capped = game.state, hit_cap(game.state, rivals=game.has_rivals)
            endings += [
                Ending(state.result.reason, capped) if state.result else cut_short(self._experiment)
            ]
            teams.append(team_names(state))
            seconds += game.overhead_seconds, game.search_seconds
            if not self._treatment:
                matches[number], answers[number] = state, game.answers
        rec, use = self._rec, self._board_use
        return Played.of(self._experiment, rec, endings, teams, (*seconds,), matches, answers, use)

    def replay(self, number: int) -> Match:
        self._begin_block([number])
        return self._play(0, number).match

    def position(self, number: int, moves: int) -> State:
        """Return one of the games as it stands after so many moves, or at its end."""
        game = BotGame(self._experiment.variant, self._experiment.seed, number)
        self._play_unrecorded(game, moves)
        return game.state

    def play_on(
        self, number: int, state: State, change: Callable[[State], None], times: int
    ) -> Floats:
        """Change a copy of a `position`, and return each seat's mean result from there.

        The same number gives the same luck, whatever the change.
        """
        self._begin_block([number] * times, is_detailed=False)
        for index in range(times):
            game = BotGame(self._experiment.variant, self._experiment.seed, number, searched=False)
            for seat, move in state.moves:
                referee.submit(game.state, seat, move)
            change(game.state)
            game.bot_seed += index * self._experiment.max_moves
            self._call(_BEGIN, detail=index)
            self._play_unrecorded(game, self._experiment.max_moves)
            self._note_ending(game, index)
        means: Floats = results_of(self._rec).mean(axis=0)
        return means

    def _play_unrecorded(self, game: BotGame, moves: int) -> None:
        player = self._experiment.player
        with custom_bot_lock if player.script else nullcontext():
            for turn in game.turns(moves):
                turn.play(self._choose(turn, player))

    def prepare(self) -> None:
        """Compile the recorder, if it is not in the cache."""
        self._begin_block([])

    def _begin_block(self, numbers: Sequence[int], *, is_detailed: bool = True) -> None:
        is_detailed &= not self._treatment
        rec = r.new_recorder(self._experiment, numbers, is_detailed=is_detailed)
        self._board_use: list[Cells] = []
        self._rec = rec._replace(tables=rec.tables._replace(event_log=self._catalogue.layout.arena))
        if not _loaded:
            examples = 0, 0, self._rec, self._rule, self._request
            _loaded.append(
                record if why_unavailable() else compile_kernel("the lab", record, *examples)
            )

    def _call(
        self, operation: int, turn: Turn | None = None, chosen: int = 0, detail: int = 0
    ) -> int:
        self._request[:] = (turn.seat, turn.count, chosen, detail) if turn else (0, 0, 0, detail)
        return _loaded[0](operation, self._address, self._rec, self._rule, self._request)

    def _play(self, index: int, number: int) -> BotGame:
        lineup = self._experiment.lineup(number, self._treatment)
        with custom_bot_lock if any(bot.script for bot in lineup) else nullcontext():
            game = BotGame(self._experiment.variant, self._experiment.seed, number)
            self._copy_fields(game.state)
            self._call(_BEGIN, detail=index)
            self._events_read, self._movers = 0, 0
            self._play_treatment(game, lineup) if self._treatment else self._play_control(game)
        self._note_ending(game, index)
        return game

    def _note_ending(self, game: BotGame, index: int) -> None:
        scores, winners = game.scores_and_winners()
        m, seats = self._memory, self._rec.seats[index * len(scores) :]
        m[c.OVER], m[c.WINNERS] = game.state.result is not None, seat_bits(winners)
        m[c.SCORES :][: len(scores)] = scores
        seats[: len(scores), r.ALLIES] = list(map(seat_bits, referee.allies(game.state)))
        self._copy_fields(game.state)
        self._call(_END)

    def _play_treatment(self, game: BotGame, lineup: list[Player]) -> None:
        """The subject makes its usual move wherever it may, so that the games stay paired."""
        assert self._treatment is not None
        strategy, subject = self._treatment.strategy, game.number % len(lineup)
        for turn in game.turns(self._experiment.max_moves):
            move = self._choose(turn, lineup[turn.seat])
            if strategy and turn.seat == subject and turn.count > 1:
                if strategy.kind == "greedy":
                    looks = [(0.0, 0)] * turn.count
                    with turn.imagining():
                        looks = turn.search_problem(1).one_ply_scores(range(turn.count))
                    top = max(looks)
                    best = [index for index, look in enumerate(looks) if look == top]
                    allowed, self._rec.allowed[: len(best)] = len(best), best
                else:
                    self._copy_moves(turn)
                    allowed = self._call(_FILTER, turn, move)
                if self._call(_OVERRULES, turn, move, allowed):
                    move = turn.choose(lineup[subject], self._rec.allowed[:allowed].tolist())
            turn.play(move)

    def _play_control(self, game: BotGame) -> None:
        experiment, rec, state = self._experiment, self._rec, game.state
        player, decision = experiment.player, -1
        forecasts: list[list[float]] = []  # from the searches of this round
        watchers = (
            [BoardWatcher(state, experiment.opening, game.bot_seed)]
            if experiment.watches_boards
            else []
        )
        for turn in game.turns(experiment.max_moves):
            if state.decision_number != decision:
                decision = state.decision_number
                self._catch_up(state)
                self._note_question(state)
                if self._call(_ROUND):
                    self._note_standings(game, forecasts)
            self._memory[c.MOVES_MADE] = len(state.moves)
            self._copy_moves(turn)
            move = self._choose(turn, player)
            if player.script:  # It may have chosen a big move from outside the sample.
                self._copy_moves(turn)
            if allowed := self._call(_OFFERS, turn, move, to_int64(turn.chance.next())):
                move = turn.choose(player, rec.allowed[:allowed].tolist())
            self._call(_CHOICE, turn, move)
            if turn.count > 1 and not experiment.draws_lots:
                if not (player.uses_plain_search or _has_standings(game)):
                    turn.simulate_forecast(move)
                forecasts += filter(None, [turn.forecast])
                if turn.chance.next() < experiment.probe_rate * 2**64:
                    self._probe(turn)
            turn.play(move)
            for watcher in watchers:
                watcher.note_move()
        self._catch_up(state)
        self._board_use += [watcher.counts for watcher in watchers]

    def _choose(self, turn: Turn, player: Player) -> int:
        game = turn.game
        by_lot = is_by_lot(self._experiment.opening, game.bot_seed, len(game.state.moves))
        return turn.choose(RANDOM_PLAYER if by_lot and not player.script else player)

    def _probe(self, turn: Turn) -> None:
        row = self._rec.games[self._rec.state[r.GAME]]
        if not (turn.game.state.stack.frames and cannot_imagine(turn.observation)):
            with turn.imagining():
                row[r.MATTERED] += choice_matters(turn, self._experiment.player)
                row[r.PROBED] += 1

    def _note_question(self, state: State) -> None:
        if state.spec.has_coroutines and state.decision:
            in_move = any(self._catalogue.is_move(one.coroutine) for one in state.stack.frames)
            line, is_aside = line_asking(state), in_move or state.decision.first is not None
            note_question(self._rec, -1 if line is None else line, is_aside)

    def _catch_up(self, state: State) -> None:
        m, first = self._memory, self._rec.tables.event_log
        events, self._events_read = (
            state.zones.events.since(self._events_read),
            state.zones.events.total,
        )
        cells = [cell for event in events for cell in _event_cells(self._catalogue, event)]
        m[first : first + len(cells)], m[c.EVENT_LOG] = cells, first + len(cells)
        m[c.MOVES_MADE] = len(state.moves)
        if cells:
            self._call(_CARDS, detail=self._movers)
        self._movers = m[c.ASKED] = seat_bits(state.decision.seats) if state.decision else 0

    def _note_standings(self, game: BotGame, forecasts: list[list[float]]) -> None:
        """With neither an estimate nor a running score, simulated forecasts say who leads."""
        row, scores = self._rec.games[self._rec.state[r.GAME]], game.standings()
        if standings := scores or list(map(sum, zip(*forecasts, strict=True))):
            self._rec.standings[row[r.STANDINGS]] = standings
            row[r.STANDINGS], row[r.HAS_SCORES] = row[r.STANDINGS] + 1, bool(scores)
        forecasts.clear()

    def _copy_moves(self, turn: Turn) -> None:
        layout = self._catalogue.layout
        rows = turn.rows(layout)
        self._memory[layout.moves : layout.moves + rows.size] = rows.ravel()

    def _copy_fields(self, state: State) -> None:
        layout, self._memory[c.MOVES_MADE] = self._catalogue.layout, len(state.moves)
        for field in self._catalogue.role_fields if self._rec.is_detailed else ():
            value = getattr(state.game, field.name)
            for at, cells in layout.field_cells(layout.fields[field.name], field.type, value):
                self._memory[at : at + len(cells)] = cells


def _has_standings(game: BotGame) -> bool:
    return game.state.spec.defines("estimate") or bool(game.standings())


def _event_cells(catalogue: Catalogue, event: e.CardEvent) -> Iterator[int]:
    """Write an event as compiled rules log it, but for the positions of a deal, which go unread."""
    addresses, in_order = catalogue.zone_addresses, list(range(len(getattr(event, "cards", ()))))
    match event:
        case e.Dealt(source, target):
            head, at = [c.DEALT, addresses[source.number], addresses[target.number], 0], in_order
        case e.Picked(source, target, at=at):
            flags = c.BY_POSITION * event.by_place | c.BY_CHANCE * event.by_lot
            head = [c.PICKED, addresses[source.number], addresses[target.number], flags]
        case e.MovedAll(source, target):
            head = [c.MOVED_ALL, addresses[source.number], addresses[target.number], 0]
            at = in_order
        case e.Tucked(zone, cards):
            yield from (c.TUCKED, addresses[zone.number], len(cards), 0, 0)
            return
        case e.Shuffled(zone):
            head, at = [c.SHUFFLED, addresses[zone.number], 0, 0], in_order
        case e.Shown(zone, at=at):
            head = [c.SHOWN, addresses[zone.number], 0, 0]
        case _:
            return
    yield from (*head, len(at))
    for card, position in zip(event.cards, at, strict=True):
        yield from (catalogue.layout.card_ids[card], position)
