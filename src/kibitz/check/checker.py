"""Every check, in the order in which a designer can best put things right."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from kibitz.bots.registry import built_in_bot
from kibitz.bots.search.choose import prepare
from kibitz.check.absent_moves import AbsenceWatch
from kibitz.check.differential import Lockstep, sweep
from kibitz.check.faults import Fault, FaultKind
from kibitz.check.lint import typos
from kibitz.check.runs import Run
from kibitz.check.secret_cards import CardWatch
from kibitz.check.secret_moves import MoveWatch
from kibitz.check.secret_values import ValueWatch
from kibitz.check.steps import steps_of
from kibitz.compiler.machine import why_not_compiled
from kibitz.engine.analysis.source import blame
from kibitz.engine.components.chance import FastRandom
from kibitz.engine.errors import RulesError
from kibitz.engine.loader.registry import LoadedGame
from kibitz.engine.model import types
from kibitz.engine.model.options import Option
from kibitz.engine.play.config import MatchConfig
from kibitz.engine.play.match import Match
from kibitz.util.errors import KibitzError
from kibitz.util.text import counted, listed

# How much is tried, counted in moves and not in seconds, so that a check always finds the same.
GAMES, WORK = 200, 300_000
_STEPS = 6_000
_SWEPT_GAMES, _SWEPT_MOVES = 20_000, 2_000_000
_BOT_MOVES = 150
_SHORT = 6  # moves in a record that is not worth shortening
_MOST_LISTED = 6


@dataclass
class CheckReport:
    passed: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)


def check(listing: LoadedGame, players: int | None = None, options: object = None) -> CheckReport:
    """It stops at the first fault, which may well be the cause of any others."""
    checks = Checks(listing, players, options)
    report = checks.report
    report.faults += typos(listing)
    try:
        if not report.faults:
            matches = checks.play()
            checks.study_steps(matches)
            checks.compile(matches)
            checks.seat_bots()
    except Fault as fault:
        report.faults.append(fault)
    except KibitzError as error:  # a position that was sound has failed on a second visit
        report.faults.append(Fault(FaultKind.NO_REPLAY, str(error)))
    return report


class Checks:
    """Each method adds to the report, or raises a fault."""

    def __init__(self, listing: LoadedGame, players: int | None, options: object) -> None:
        self.report = CheckReport()
        self._openings = list(_openings(listing, players, options))
        self._listing, self._rules = listing, listing.spec

    def play(self) -> list[Match]:
        matches: list[Match] = []
        work, first_round = 0, len(self._openings)
        for number, opening in enumerate(itertools.cycle(self._openings)):
            if number >= first_round and (number >= GAMES or work > WORK):
                break
            opening = replace(opening, seed=number)
            try:
                run = Run(opening)
                matches.append(run.play_at_random(looking=number < max(first_round, 8)))
            except Fault as fault:
                raise _shortened(fault, opening) from None
            if number < max(first_round, 20):
                run.require_replay()
            work += run.work
        counts = sorted({opening.players for opening in self._openings})
        who = f"{counts[0]} to {counts[-1]} players" if counts[1:] else counted(counts[0], "player")
        self.report.passed.append(
            f"{counted(len(matches), 'random game')} for {who} ended, kept every card and replayed."
        )
        self._note_what_is_unused(matches)
        return matches

    def _note_what_is_unused(self, matches: list[Match]) -> None:
        made = {c.verb for match in matches for _, m in match.state.moves for c in m.clauses}
        if idle := [verb.name for verb in self._rules.clauses if verb not in made]:
            self.report.notes.append(
                f"No game made the move {listed(idle, 'or')}, so it is untried."
            )
        played = (self._rules.cards - match.state.zones.box for match in matches)
        boxed = sorted(set(self._rules.cards).difference(*played))
        if boxed and any(field.has_cards for field in self._rules.fields.values()):
            self.report.notes.append(f"No fill() ever brought {_some(boxed)} into play.")

    def study_steps(self, matches: list[Match]) -> None:
        cards, values, moves = CardWatch(self._listing), ValueWatch(self._listing), MoveWatch()
        absence = AbsenceWatch(self._listing)
        # A share of each game, so that one long game does not use up every step.
        steps = (itertools.islice(steps_of(match), _STEPS // 16) for match in matches)
        for step in itertools.islice(itertools.chain.from_iterable(steps), _STEPS):
            for complaint in step.after.stored_lists.complaints():
                raise Fault(FaultKind.LOST_CHANGE, complaint, step.record())
            for watch in (cards, values, moves, absence):
                watch.study(step)
        self.report.passed.append("No secret was given away.")
        if cards.hints:
            self.report.notes.append(
                f"{'; '.join(sorted(map(str, cards.hints)))}: what players learn here depends on "
                "cards that they have not seen. That is fine if the rules mean it, but bots do "
                "not learn from it."
            )

    def compile(self, matches: list[Match]) -> None:
        if why := why_not_compiled(self._rules):
            self.report.notes.append(
                f"It can't be compiled, so bots are weaker and simulations far slower. {why}"
            )
            return
        for match in matches:
            Lockstep(match.config).follow(match.state.moves)
        swept, share = 0, len(self._openings)
        for opening in self._openings:
            swept += sweep(opening, _SWEPT_GAMES // share, _SWEPT_MOVES // share)
        self.report.passed.append(
            f"Compiled, it played all {len(matches):,} the same, and {swept:,} more games ended."
        )

    def seat_bots(self) -> None:
        try:
            prepare(self._rules)
        except RulesError as error:
            raise Fault(FaultKind.BOTS, str(error)) from None
        bot, moves = built_in_bot("search:30", 0), 0
        for seed, opening in enumerate(itertools.cycle(self._openings[:2])):
            run = (Run if why_not_compiled(self._rules) else Lockstep)(replace(opening, seed=seed))
            while (waiting := run.match.state.to_act) and moves < _BOT_MOVES:
                legal = {str(move): move for move in run.legal(waiting[0])}
                try:
                    choice = bot.choose(run.match.observe(waiting[0]))
                except RulesError as error:
                    text = (
                        f"{error} It happened as a bot thought ahead, in a world that it imagined."
                    )
                    raise run.fault(FaultKind.BOTS, text) from None
                run.play(waiting[0], legal[choice])
                moves += 1
            if max(moves, seed) >= _BOT_MOVES:
                break
        self.report.passed.append("Bots played it, from what they could see.")


def _openings(listing: LoadedGame, players: int | None, options: object) -> Iterator[MatchConfig]:
    """Each count of players, and then each option changed, but for those that are given."""
    rules = listing.spec
    try:
        given = rules.checked_options(options)
    except KibitzError:
        raise
    except Exception as error:
        raise blame(error, rules.file) from error
    for count in rules.seats if players is None else [players]:
        yield MatchConfig.checked(listing, count, 0, vars(given), FastRandom.name)
    for name, option in () if options else rules.options.items():
        for value in _other_values(option):
            with suppress(KibitzError):  # the game's own check() may forbid it
                yield MatchConfig.checked(listing, players, 0, {name: value}, FastRandom.name)


def _other_values(option: Option) -> list[object]:
    values: list[object] = []
    match option.kind:
        case types.BoolType():
            values = [True, False]
        case types.ChoiceType(choices):
            values = list(choices)
        case types.IntType(low, high) if option.between:
            values = [low, min(high, 2 * abs(option.default) + 1)]
    return [value for value in values if value != option.default]


def _shortened(fault: Fault, opening: MatchConfig) -> Fault:
    """The same fault, by the fewest moves that other seeds come to it in."""
    work = 0
    for seed in (
        range(GAMES, 2 * GAMES) if fault.kind not in (FaultKind.LOOP, FaultKind.ENDLESS) else ()
    ):
        length = len(fault.record["moves"]) if fault.record else 0
        if length <= _SHORT or work > WORK:
            break
        work += 10 * length
        try:
            Run(replace(opening, seed=seed)).play_at_random(length - 1)
        except Fault as other:
            if (other.kind, str(other).split(":")[0]) == (fault.kind, str(fault).split(":")[0]):
                fault = other
    return fault


def _some(things: Sequence[object]) -> str:
    rest = len(things) - _MOST_LISTED
    return listed([*things[:_MOST_LISTED], f"{rest} more"] if rest > 1 else things)
