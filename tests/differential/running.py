"""Playing programs both ways, many to a game because each compile takes seconds."""

import linecache
import re
import sys
import textwrap
import traceback
import warnings
from contextlib import contextmanager
from enum import Enum
from typing import NamedTuple

from differential.grammar import PRELUDE
from kibitz.compiler import cells
from kibitz.compiler.frontend.emit.emitter import CompileError
from kibitz.compiler.frontend.program import Program
from kibitz.compiler.machine import CompiledLimitExceeded, Machine
from kibitz.engine.components.chance import FastRandom
from kibitz.engine.errors import RulesError
from kibitz.engine.loader.registry import find_game
from kibitz.engine.play.config import MatchConfig
from kibitz.engine.play.match import Match

SEEDS = range(3)
_MOST_LINES, _LONGEST, _LARGEST = 20_000, 500, 2**300
_REFUSAL = re.compile(r"\w+\.py, line \d+: .*(; |\. )[\w`]")  # a cause, and then what to do


class Verdict(Enum):
    """From the worst. A program gets the first that any of its runs does."""

    BROKEN = "broke the compiler"
    DIFFERENT = "ran differently"
    UNEXPLAINED = "was refused with no line or no remedy"
    REFUSED = "was refused"
    SAME = "ran to the same end"
    LIMITED = "stopped at a limit of compiled rules"
    BOTH_FAILED = "failed both ways"
    UNSPOKEN = "failed in words that compiled rules skip"
    TOO_LONG = "ran too long to compare"

    @property
    def is_bug(self):
        return self in (Verdict.BROKEN, Verdict.DIFFERENT, Verdict.UNEXPLAINED)


class Outcome(NamedTuple):
    verdict: Verdict
    detail: str = ""


def game_text(programs):
    """A game whose move `go N` asks for its Nth program."""
    lines = [f"@move(number=range({len(programs)}))", "def go(self, seat, number: int):"]
    for index, program in enumerate(programs):
        lines.append(f"    if number == {index}: self.ask(0, self.run_{program.number}, self.rest)")
    lines += ["def start(self):", "    self.ask(0, self.go)"]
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
        machine = Machine(loaded.spec, 3, configs[0].options)
    except Exception as error:
        if len(programs) == 1:
            return [_broken(error)]
        half = len(programs) // 2
        return _played(programs[:half], folder) + _played(programs[half:], folder)
    return [
        min(
            (_compared(config, machine, index) for config in configs),
            key=lambda outcome: list(Verdict).index(outcome.verdict),
        )
        for index in range(len(programs))
    ]


def _compared(config, machine, index):
    match, in_cpython, compiled = Match(config), None, None
    try:
        with _cut_short(config.spec.file):
            match.play(0, f"go {index}")
            match.play(0, *match.legal_moves(0))
    except RulesError as error:
        in_cpython = error
    except _TooLong:
        return Outcome(Verdict.TOO_LONG)
    machine.seed(cells.CHANCE, config.seed)
    machine.run(cells.NEW_GAME)
    try:
        for number in (index, 0):
            machine.submit(0, machine.legal(0)[number].tolist())
    except RulesError as error:
        compiled = error
    if in_cpython and compiled:
        return Outcome(Verdict.BOTH_FAILED, str(in_cpython))
    if isinstance(compiled, CompiledLimitExceeded):
        return Outcome(Verdict.LIMITED, str(compiled))
    if in_cpython and _is_in_words(in_cpython, config.spec.file):
        return Outcome(Verdict.UNSPOKEN, str(in_cpython))
    if in_cpython or compiled:
        where = "in CPython" if in_cpython else "when compiled"
        return Outcome(Verdict.DIFFERENT, f"It fails only {where}: {in_cpython or compiled}")
    layout = machine.layout
    for name, field in layout.spec.fields.items():
        value = getattr(match.state.game, name)
        for at, run in layout.field_cells(layout.fields[name], field.type, value):
            if machine.memory[at : at + len(run)].tolist() != run:
                held = machine.memory[at : at + len(run)].tolist()
                return Outcome(Verdict.DIFFERENT, f"`{name}` has cells {held}, not {run}.")
    return Outcome(Verdict.SAME)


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
