"""Playing programs both ways, many to a game because each compile takes seconds."""

import copy
import linecache
import random
import re
import sys
import textwrap
import traceback
import warnings
from contextlib import contextmanager, nullcontext
from enum import Enum
from typing import NamedTuple

from differential import native
from differential.grammar import COROUTINES, PRELUDE
from kibitz.bots.search.searcher import Searcher
from kibitz.compiler import cells
from kibitz.compiler.consistency import Disagreement, compare_all, compare_turn
from kibitz.compiler.frontend.emit.emitter import CompileError
from kibitz.compiler.frontend.program import Program
from kibitz.compiler.machine import CompiledLimitExceeded
from kibitz.engine.analysis.source import blame
from kibitz.engine.components.chance import FastRandom
from kibitz.engine.effects.stand_ins import stand_ins_of
from kibitz.engine.errors import RulesError
from kibitz.engine.loader.registry import find_game
from kibitz.engine.model.frozen import REFUSAL
from kibitz.engine.play import referee
from kibitz.engine.play.config import MatchConfig
from kibitz.engine.play.match import Match

SEEDS = range(4)
_MOST_MOVES = 80
_MISFIT = "outside the range declared"  # A match checks nested values only when a rule ends.
_UNSAVEABLE = "is needed after this `await`"
_BETWEEN_RULES = re.compile(f"{_UNSAVEABLE}|[Ii]n `\\w+`, |coroutines are waiting")
_MOST_LINES, _LONGEST, _LARGEST = 20_000, 500, 2**300
_REFUSAL = re.compile(r"\w+\.py, line \d+: .*(; |\. )[\w`]")  # a cause, and then what to do


class Verdict(Enum):
    """From the worst. A program gets the first that any of its runs does."""

    BROKEN = "broke the compiler"
    DIFFERENT = "ran differently"
    MISSPLIT = "ran differently from Python's own coroutines"
    UNEXPLAINED = "was refused with no line or no remedy"
    REFUSED = "was refused"
    SAME = "ran to the same end"
    LIMITED = "stopped at a limit of compiled rules"
    BOTH_FAILED = "failed both ways"
    UNSPOKEN = "failed in words that compiled rules skip"
    TOO_LONG = "ran too long to compare"

    @property
    def is_bug(self):
        return self in (Verdict.BROKEN, Verdict.DIFFERENT, Verdict.MISSPLIT, Verdict.UNEXPLAINED)


class Outcome(NamedTuple):
    verdict: Verdict
    detail: str = ""


def game_text(programs):
    """A game whose move `go N` asks for its Nth program."""
    lines = [f"@move(number=range({len(programs)}))", "def go(self, seat, number: int):"]
    for index, program in enumerate(programs):
        lines.append(f"    if number == {index}: self.ask(0, self.run_{program.number}, self.rest)")
    lines += ["def start(self):", "    self.ask(0, self.go)"]
    if any("await " in program.functions + program.methods for program in programs):
        lines.append(COROUTINES)
    methods = "\n".join([*lines, *(program.methods for program in programs)])
    top, table = PRELUDE.split("class Table")
    functions = "".join(f"{program.functions}\n" for program in programs)
    return f"{top}{functions}class Table{table}\n{textwrap.indent(methods, '    ')}\n"


def outcomes(programs, folder):
    """What comes of each program. One refusal stops a game, so each is rewritten alone first."""
    found = [_refusal(program, folder) for program in programs]
    accepted = [program for program, refused in zip(programs, found, strict=True) if not refused]
    played = iter(_played(accepted, folder) if accepted else ())
    return [refused or next(played) for refused in found]


def _loaded(programs, folder):
    path = folder / "fuzzed.py"
    path.write_text(game_text(programs), encoding="utf-8")
    with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
        return find_game(path)


def _refusal(program, folder):
    try:
        spec = _loaded([program], folder).spec
    except RulesError as error:  # in a default argument
        return Outcome(Verdict.BOTH_FAILED, str(error))
    try:
        Program(spec)
    except CompileError as error:
        explained = _REFUSAL.match(str(error))
        return Outcome(Verdict.REFUSED if explained else Verdict.UNEXPLAINED, str(error))
    except Exception as error:
        return _broken(error)
    return None


def _broken(error):
    while error.__cause__:
        error = error.__cause__
    return Outcome(Verdict.BROKEN, "".join(traceback.format_exception(error, limit=-3)))


def _played(programs, folder):
    loaded = _loaded(programs, folder)
    configs = [MatchConfig.checked(loaded, 3, seed, {}, FastRandom.name) for seed in SEEDS]
    try:
        searcher = Searcher(loaded.spec, 3, configs[0].options)
    except Exception as error:
        if len(programs) == 1:
            return [_broken(error)]
        half = len(programs) // 2
        return _played(programs[:half], folder) + _played(programs[half:], folder)
    return [
        _worst(_compared(config, searcher, index) for config in configs)
        for index in range(len(programs))
    ]


def _compared(config, searcher, index):
    """Play both ways, with random answers. On odd seeds, the machine is reloaded now and then."""
    match, machine, picker = Match(config), searcher.machine, random.Random(config.seed)
    state, file, reloaded = match.state, config.spec.file, ""
    machine.seed(cells.CHANCE, config.seed)
    machine.run(cells.NEW_GAME)
    while state.to_act and match.moves_made < _MOST_MOVES:
        seat = picker.choice(state.to_act)
        moves, in_cpython = _attempt(file, referee.legal_moves, state, seat)
        if config.seed % 2 and moves and not state.sealed and picker.random() < 0.5:
            reloaded = " It had been loaded from an observation."
            if failure := _reload(searcher, match, seat):
                return failure
        rows, compiled = _attempt(None, machine.legal, seat)
        if not (in_cpython or compiled):
            if rows.tolist() != [machine.layout.row(move) for move in moves]:
                return Outcome(Verdict.DIFFERENT, f"The moves are not {moves}.{reloaded}")
            move = picker.choice(moves) if match.moves_made else moves[index]
            _, in_cpython = _attempt(file, match.submit, seat, move)
            if not isinstance(in_cpython, _TooLong):
                _, compiled = _attempt(None, machine.submit, seat, machine.layout.row(move))
        if in_cpython or compiled:
            verdict, detail = _failure(in_cpython, compiled, file)
            return Outcome(verdict, detail + reloaded * verdict.is_bug)
        try:
            # A machine that was reloaded has its heap in another order until a rule has run.
            (compare_turn if state.sealed else compare_all)(machine, state)
        except Disagreement as error:
            what = str(error).partition(" when")[0].partition(": ")[2]
            return Outcome(Verdict.DIFFERENT, f"After a move, {what}.{reloaded}")
    return Outcome(Verdict.SAME)


def _attempt(file, function, *arguments):
    """Its result and its error. Given the file of the rules, it stops any that run away."""
    try:
        with _cut_short(file) if file else nullcontext():
            return function(*arguments), None
    except (RulesError, _TooLong) as error:
        return None, blame(error, file) if file and isinstance(error, RulesError) else error
    except Exception as error:
        if not file:
            raise
        return None, blame(error, file)


def _reload(searcher, match, seat):
    """Load what a seat sees. Only others' choices and rolls are secret, and it is told those."""
    seen, memory = match.observe(seat), searcher.machine.memory
    if any(True for _ in stand_ins_of(seen.view.frames)):
        seen.view = copy.copy(seen.view)
        object.__setattr__(seen.view, "frames", match.state.stack.frames)
    chance = memory[cells.CHANCE : cells.MOVE_RNG].copy()
    try:
        searcher.observe(seen)
    except Exception as error:
        return _broken(error)
    memory[cells.CHANCE : cells.MOVE_RNG], memory[cells.MOVES_MADE] = chance, match.moves_made
    memory[cells.HEAP_TOUCHED] = 1  # The next rule then leaves the heap in its usual order.
    return None


def _failure(in_cpython, compiled, file):
    if isinstance(in_cpython, _TooLong):
        return Outcome(Verdict.TOO_LONG)
    if in_cpython and compiled:
        return Outcome(Verdict.BOTH_FAILED, str(in_cpython))
    if isinstance(compiled, CompiledLimitExceeded) or _MISFIT in str(compiled):
        return Outcome(Verdict.LIMITED, str(compiled))
    # In a move's checks, a match refuses even a `pop` that would change nothing.
    if in_cpython and (_UNSAVEABLE in str(in_cpython) or REFUSAL in str(in_cpython)):
        return Outcome(Verdict.REFUSED, str(in_cpython))
    if in_cpython and _is_in_words(in_cpython, file):
        return Outcome(Verdict.UNSPOKEN, str(in_cpython))
    where = "in CPython" if in_cpython else "when compiled"
    return Outcome(Verdict.DIFFERENT, f"It fails only {where}: {in_cpython or compiled}")


def against_python(program, folder):
    """Compare a match with Python's own coroutines, which are given the same answers."""
    try:
        loaded = _loaded([program._replace(**native.with_reads_fixed(program))], folder)
    except RulesError as error:
        return Outcome(Verdict.REFUSED, str(error))
    configs = (MatchConfig.checked(loaded, 3, seed, {}, FastRandom.name) for seed in SEEDS)
    return _worst(map(_compared_with_python, configs))


def _compared_with_python(config):
    match, picker, file = Match(config), random.Random(config.seed), config.spec.file
    answers, split = [], None
    while match.to_act and not split:
        seat = match.state.to_act[0]
        moves, split = _attempt(file, referee.legal_moves, match.state, seat)
        if split or len(answers) == _MOST_MOVES:
            return Outcome(Verdict.BOTH_FAILED if split else Verdict.TOO_LONG, str(split or ""))
        answers.append(picker.choice(moves))
        _, split = _attempt(file, match.submit, seat, answers[-1])
    own = Match(config)
    _, error = _attempt(file, native.play, own.state, answers[1:])
    if isinstance(split, _TooLong) or isinstance(error, _TooLong):
        return Outcome(Verdict.TOO_LONG)
    if split and _BETWEEN_RULES.search(str(split)):
        return Outcome(Verdict.REFUSED, str(split))
    if split and error and native.OUT_OF_STEP not in str(error):
        return Outcome(Verdict.BOTH_FAILED, str(split))
    if split or error:
        where = "when split" if split else "in Python"
        return Outcome(Verdict.MISSPLIT, f"It fails only {where}: {split or error}")
    theirs = own.position()
    for name, value in match.position().items():
        if name in config.spec.fields and value != theirs[name]:
            return Outcome(
                Verdict.MISSPLIT, f"After the game, `{name}` is {value}, not {theirs[name]}."
            )
    return Outcome(Verdict.SAME)


def _worst(found):
    return min(found, key=lambda outcome: list(Verdict).index(outcome.verdict))


def _is_in_words(error, file):
    line = re.search(r", line (\d+): ", str(error))
    return line and linecache.getline(file, int(line[1])).strip().startswith(
        ("self.say", "self.tell")
    )


class _TooLong(BaseException):
    pass


@contextmanager
def _cut_short(file):
    """Stop a program that runs away, by counting its lines so that every machine agrees."""
    lines = 0

    def trace(frame, event, argument):
        nonlocal lines
        if frame.f_code.co_filename != file:
            return None
        lines += 1
        if lines > _MOST_LINES or any(map(_is_huge, frame.f_locals.values())):
            raise _TooLong
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        yield
    finally:
        sys.settrace(before)


def _is_huge(value):
    if isinstance(value, list | tuple):
        return len(value) > _LONGEST or any(map(_is_huge, value[:2]))
    return isinstance(value, int) and abs(value) > _LARGEST
