"""Runs every check, in the order in which a designer can best put things right."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from kibitz.bots.registry import built_in_bot
from kibitz.bots.search.choose import prepare
from kibitz.check.checked_match import CheckedMatch
from kibitz.check.differential import Lockstep, fuzz_compiled
from kibitz.check.faults import Fault, FaultKind
from kibitz.check.lint.typos import find_typos
from kibitz.check.secrecy.absent_move_leaks import AbsentMoveLeakDetector
from kibitz.check.secrecy.board_leaks import BoardLeakDetector
from kibitz.check.secrecy.card_leaks import CardLeakDetector
from kibitz.check.secrecy.chosen_cell_leaks import ChosenCellLeakDetector
from kibitz.check.secrecy.saved_variables import UnknownVariableDetector
from kibitz.check.secrecy.sealed_move_leaks import SealedMoveLeakDetector
from kibitz.check.secrecy.value_leaks import ValueLeakDetector
from kibitz.check.story_notes import story_notes
from kibitz.check.tracing import steps_of
from kibitz.check.wide_moves import wide_move_notes
from kibitz.compiler.machine import why_not_compiled
from kibitz.engine.analysis.source import blame
from kibitz.engine.components.chance import FastRandom
from kibitz.engine.errors import RulesError
from kibitz.engine.loader.pictures import picture_faults
from kibitz.engine.loader.registry import LoadedGame
from kibitz.engine.model import types
from kibitz.engine.model.options import Option
from kibitz.engine.play.config import MatchConfig
from kibitz.engine.play.match import Match
from kibitz.util.errors import KibitzError
from kibitz.util.text import counted, listed

# These limits are counted in moves and not in seconds, so that a check always has the same result.
GAMES, WORK = 200, 300_000
_STEPS = 6_000
_FUZZED_GAMES, _FUZZED_MOVES = 20_000, 2_000_000
_BOT_MOVES = 150
_SHORT_RECORD = 6  # A record with no more moves than this is not worth shortening.
_MAX_LISTED = 6


@dataclass
class CheckReport:
    passed: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)


def check(
    loaded: LoadedGame,
    players: int | None = None,
    options: object = None,
    on_progress: Callable[[CheckReport], None] = lambda _: None,
) -> CheckReport:
    """It stops at the first fault, which may well be the cause of any others."""
    checker = Checker(loaded, players, options)
    report = checker.report
    report.faults += find_typos(loaded)
    report.faults += [Fault(FaultKind.PICTURE, why) for why in picture_faults(loaded)]
    try:
        if not report.faults:
            matches = checker.play_random_games()
            on_progress(report)
            checker.inspect_steps(matches)
            on_progress(report)
            checker.compare_compiled(matches)
            on_progress(report)
            checker.play_with_bots()
    except Fault as fault:
        report.faults.append(fault)
    except KibitzError as error:  # A position that worked once has failed when played again.
        report.faults.append(Fault(FaultKind.NO_REPLAY, str(error)))
    return report


class Checker:
    """Each method adds to the report, or raises a `Fault`."""

    def __init__(self, loaded: LoadedGame, players: int | None, options: object) -> None:
        self.report = CheckReport()
        self._configs = list(_configs(loaded, players, options))
        self._loaded, self._spec = loaded, loaded.spec

    def play_random_games(self) -> list[Match]:
        matches: list[Match] = []
        work, first_round = 0, len(self._configs)
        for number, config in enumerate(itertools.cycle(self._configs)):
            if number >= first_round and (number >= GAMES or work > WORK):
                break
            config = replace(config, seed=number)
            try:
                game = CheckedMatch(config)
                matches.append(game.play_at_random(draw_scenes=number < max(first_round, 8)))
            except Fault as fault:
                raise _shorten(fault, config) from None
            if number < max(first_round, 20):
                game.require_replay()
            work += game.work
        counts = sorted({config.players for config in self._configs})
        who = f"{counts[0]} to {counts[-1]} players" if counts[1:] else counted(counts[0], "player")
        self.report.passed.append(
            f"{counted(len(matches), 'random game')} for {who} ended, kept every card and replayed."
        )
        self._note_unused(matches)
        self.report.notes += [*story_notes(self._spec, matches), *wide_move_notes(matches[0])]
        return matches

    def _note_unused(self, matches: list[Match]) -> None:
        made = {c.type for match in matches for _, m in match.state.moves for c in m.clauses}
        own = (verb for verb in self._spec.clauses if not verb.is_built_in)
        if unused := [verb.name for verb in own if verb not in made]:
            self.report.notes.append(
                f"No game made the move {listed(unused, 'or')}, so it is untried."
            )
        played = (self._spec.cards - match.state.zones.box for match in matches)
        boxed = sorted(set(self._spec.cards).difference(*played))
        if boxed and any(field.has_cards for field in self._spec.fields.values()):
            self.report.notes.append(f"No fill() ever brought {_list_some(boxed)} into play.")

    def inspect_steps(self, matches: list[Match]) -> None:
        cards, values = CardLeakDetector(self._loaded), ValueLeakDetector(self._loaded)
        sealed, absent = SealedMoveLeakDetector(), AbsentMoveLeakDetector(self._loaded)
        saved, boards = UnknownVariableDetector(), BoardLeakDetector(self._loaded)
        chosen = ChosenCellLeakDetector(self._loaded)
        # Only part of each game is used, so that one long game does not use up every step.
        steps = (itertools.islice(steps_of(match), _STEPS // 16) for match in matches)
        for step in itertools.islice(itertools.chain.from_iterable(steps), _STEPS):
            for message in step.after.lost_changes.messages():
                raise Fault(FaultKind.LOST_CHANGE, message, step.record())
            for detector in (cards, values, boards, chosen, sealed, absent, saved):
                detector.inspect(step)
        self.report.passed.append("No secret was given away.")
        self.report.notes += [*cards.notes.values(), *saved.notes.values()]
        if hints := cards.hints.keys() - cards.notes.keys():
            self.report.notes.append(
                f"{'; '.join(sorted(map(str, hints)))}: what players learn here depends on "
                "cards that they have not seen. That is fine if the rules mean it, but bots do "
                "not learn from it."
            )

    def compare_compiled(self, matches: list[Match]) -> None:
        if why := why_not_compiled(self._spec):
            self.report.notes.append(
                f"It can't be compiled, so bots are weaker and simulations far slower. {why}"
            )
            return
        for match in matches:
            Lockstep(match.config).follow(match.state.moves)
        fuzzed, share = 0, len(self._configs)
        for config in self._configs:
            fuzzed += fuzz_compiled(config, _FUZZED_GAMES // share, _FUZZED_MOVES // share)
        self.report.passed.append(
            f"Compiled, it played all {len(matches):,} the same, and {fuzzed:,} more games ended."
        )

    def play_with_bots(self) -> None:
        try:
            prepare(self._spec)
        except RulesError as error:
            raise Fault(FaultKind.BOTS, str(error)) from None
        bot, moves = built_in_bot("search:30", 0), 0
        match_class = CheckedMatch if why_not_compiled(self._spec) else Lockstep
        for seed, config in enumerate(itertools.cycle(self._configs[:2])):
            game = match_class(replace(config, seed=seed))
            while (waiting := game.match.state.to_act) and moves < _BOT_MOVES:
                legal = {str(move): move for move in game.legal_moves(waiting[0])}
                try:
                    choice = bot.choose_with(None, game.match.observe(waiting[0]))
                except RulesError as error:
                    where = "It happened as a bot thought ahead, in a world that it imagined."
                    raise game.fault(FaultKind.BOTS, f"{error} {where}") from None
                move = legal.get(choice) or game.match.read(waiting[0], choice)
                assert move is not None
                game.play(waiting[0], move)
                moves += 1
            if max(moves, seed) >= _BOT_MOVES:
                break
        self.report.passed.append("Bots played it, from what they could see.")


def _configs(loaded: LoadedGame, players: int | None, options: object) -> Iterator[MatchConfig]:
    """Yield each player count, and then each option changed alone, unless the user fixed them."""
    spec = loaded.spec
    try:
        given = spec.checked_options(options)
    except KibitzError:
        raise
    except Exception as error:
        raise blame(error, spec.file) from error
    for count in spec.seats if players is None else [players]:
        yield MatchConfig.checked(loaded, count, 0, vars(given), FastRandom.name)
    for name, option in () if options else spec.options.items():
        for value in _other_values(option):
            with suppress(KibitzError):  # The game's own check() may forbid it.
                yield MatchConfig.checked(loaded, players, 0, {name: value}, FastRandom.name)


def _other_values(option: Option) -> list[object]:
    values: list[object] = []
    match option.type:
        case types.BoolType():
            values = [True, False]
        case types.ChoiceType(choices):
            values = list(choices)
        case types.IntType(low, high) if option.between:
            values = [low, min(high, 2 * abs(option.default) + 1)]
    return [value for value in values if value != option.default]


def _shorten(fault: Fault, config: MatchConfig) -> Fault:
    """Try other seeds for a shorter game that has the same fault."""
    if fault.kind in (FaultKind.LOOP, FaultKind.ENDLESS):
        return fault
    work = 0
    for seed in range(GAMES, 2 * GAMES):
        length = len(fault.record["moves"]) if fault.record else 0
        if length <= _SHORT_RECORD or work > WORK:
            break
        work += 10 * length
        try:
            CheckedMatch(replace(config, seed=seed)).play_at_random(length - 1)
        except Fault as other:
            if (other.kind, str(other).split(":")[0]) == (fault.kind, str(fault).split(":")[0]):
                fault = other
    return fault


def _list_some(items: Sequence[object]) -> str:
    rest = len(items) - _MAX_LISTED
    return listed([*items[:_MAX_LISTED], f"{rest} more"] if rest > 1 else items)
