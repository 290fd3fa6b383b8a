"""A compiled game, and the memory in which it runs."""

import mmap
import re
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from kibitz.compiler import bugs
from kibitz.compiler import cells as c
from kibitz.compiler.backend import cache
from kibitz.compiler.backend.intrinsics import KernelFault, to_int64
from kibitz.compiler.backend.kernels import EntryPoint
from kibitz.compiler.backend.toolchain import why_unavailable
from kibitz.compiler.frontend.emit.emitter import CompileError
from kibitz.compiler.frontend.findings import Site
from kibitz.compiler.frontend.frame_image import Blank, FrameImage
from kibitz.compiler.frontend.layout import lists_with_room
from kibitz.compiler.frontend.program import IMPORTS, Program
from kibitz.compiler.frontend.types import HAND
from kibitz.compiler.runtime.call_stack import CALLER
from kibitz.engine import limits
from kibitz.engine.analysis.source import blame, error_at_line
from kibitz.engine.components.chance import FastRandom
from kibitz.engine.components.zones import Zone, ZoneSet, info_of
from kibitz.engine.effects.frames import Frame
from kibitz.engine.errors import RulesError
from kibitz.engine.guards.budget import Cancelled, meter
from kibitz.engine.model.game import blank_game
from kibitz.engine.model.moves import Decision, Move
from kibitz.engine.model.options import Options
from kibitz.engine.model.sightlines import sightlines, teammates
from kibitz.engine.model.spec import GameSpec, once_per_game
from kibitz.engine.model.types import ListType, ValueType

Cells = NDArray[np.int64]
_TOO_NESTED = re.compile("maximum recursion|too many (statically )?nested|levels of indentation")
_TRIAL_MOVES, _TRIAL_GAMES = 1000, 20  # at most


class CompiledLimitExceeded(RulesError):
    """Compiled rules stopped where CPython would have gone on."""


def _load(spec: GameSpec, source: str) -> EntryPoint:
    return cache.load(spec.title, cache.KernelModule(source, IMPORTS, (0, 0, 0, 0)))


@once_per_game
def _compile(spec: GameSpec) -> tuple[Program, EntryPoint] | CompileError:
    if why := why_unavailable():
        return CompileError(why)
    try:
        program = Program(spec)
        return program, _load(spec, program.source)
    except CompileError as error:
        return error
    except RulesError as error:
        return CompileError(*blame(error, spec.file).args)
    except Exception as error:
        if isinstance(error, RecursionError | SyntaxError) and _TOO_NESTED.search(str(error)):
            reason = RulesError("these rules nest too deeply to compile; split the longest method")
            return CompileError(*blame(reason, spec.file).args)
        return CompileError(bugs.report(error, spec.file))


@once_per_game
def why_not_compiled(spec: GameSpec) -> str | None:
    """Compile the rules and return None, or return the reason that they must run in CPython."""
    outcome = _compile(spec)
    return str(outcome) if isinstance(outcome, CompileError) else _find_limit_by_playing(spec)


def _find_limit_by_playing(spec: GameSpec) -> str | None:
    """Play a little, always from the same seed. A game that soon meets a limit needs CPython."""
    try:
        machine = Machine(spec, spec.checked_players(None), spec.checked_options({}))
        left = _TRIAL_MOVES
        while left > 0:
            machine.run(c.NEW_GAME)
            machine.run(c.PLAY_OUT, left)
            left -= _TRIAL_MOVES // _TRIAL_GAMES + int(machine.memory[c.MOVES_MADE])
    except CompiledLimitExceeded as error:
        return str(error)
    except RulesError:  # Real play will meet this fault in the rules, and explain it better.
        return None
    return None


def compile_kernel(
    title: str, kernel: Callable[..., object], *examples: object, made_for: int | None = None
) -> Callable[..., int]:
    """Make a kernel that serves every game callable from Python, with arguments like these.

    With `made_for`, `kernel` is a function that is given that number and returns the kernel.
    """
    module, name = kernel.__module__, kernel.__name__
    source = f"from {module} import {name} as entry"
    if made_for is not None:
        source += f"\nentry = entry({made_for})"
    return cache.load(title, cache.KernelModule(source, [f"{module}.{name}"], examples)).call


class Machine:
    """One game's memory. Each thread needs its own."""

    def __init__(self, spec: GameSpec, players: int, options: Options) -> None:
        outcome = _compile(spec)
        if isinstance(outcome, CompileError):
            raise CompileError(*outcome.args)
        self._program, (self._entry, entry_address) = outcome
        self.layout = layout = self._program.layout
        self.options, self._takes_any_length = options, False
        self.frames, self.questions = self._program.frames, self._program.findings.questions
        # Most of this memory is never touched. NumPy would ask for huge pages, and zero them all.
        end = layout.first_constant + len(layout.constants)
        pages = mmap.mmap(-1, 8 * (end + c.COMPARED_CELLS), access=mmap.ACCESS_COPY)
        self.memory = m = np.frombuffer(pages, np.int64)
        self.address: int = m.ctypes.data
        m[layout.first_constant : end] = layout.constants
        m[c.ENTRY], m[c.ARENA_END] = entry_address, layout.event_log
        m[c.EVENT_LOG_END] = m[c.REMOVALS_AT] = layout.removals
        m[c.CARD_OF_BIT : c.CARD_OF_BIT + len(layout.deck)] = [
            layout.card_ids[card] for card in layout.deck
        ]
        copies = Counter(layout.deck)
        m[c.COPIES : c.COPIES + len(layout.deck)] = [copies[card] for card in layout.deck]
        self.sightlines = sightlines(spec, players, options)
        for seat, team in enumerate(teammates(spec, players, options)):
            m[c.TEAMMATES + seat] = team
        zones = ZoneSet(spec.cards, FastRandom(0))
        blank = blank_game(spec, players, options, zones)
        m[c.PLAYERS] = players
        m[c.HEAP_START], m[c.TO_SPARE] = layout.heap, layout.spare_heap - layout.heap
        self._heap = FrameImage(layout, self._program.frames)
        for name, address in layout.options.items():
            m[address] = layout.cell(getattr(options, name))
        for name in spec.fields:
            self.write(name, getattr(blank, name))
        self.write_box(zones.box)
        self._initial_state, self._initial_heap = self.state.copy(), self._heap.image.copy()
        m[layout.initial_state :][: len(self.state)] = self.state
        addresses = {info_of(zone).number: address for address, zone in layout.zones(blank)}
        addresses[info_of(zones.box).number] = layout.box
        addresses[info_of(zones.in_transit).number] = layout.in_transit
        self.zones = [(addresses[info_of(zone).number], info_of(zone)) for zone in zones]

    @property
    def state(self) -> Cells:
        """The cells that are in use. In a game with a heap, their number changes."""
        return self.memory[c.STATE : c.STATE + self.memory[c.STATE_SIZE]]

    def restore(self, state: Cells) -> None:
        self.memory[c.STATE : c.STATE + len(state)] = state

    def description(self) -> str:
        """Text that is the same for two machines only if they play the very same game."""
        start = self._initial_state.tolist()
        return f"{self._program.source} {self.layout.constants} {start}"

    def reset(self) -> None:
        """Go back to the state before set-up."""
        self.restore(self._initial_state)
        self._heap = FrameImage(self.layout, self._program.frames)
        self._heap.image += self._initial_heap

    def run(self, operation: int, a: int = 0, b: int = 0) -> int:
        return self.call(self._entry, operation, self.address, a, b)

    def call(self, kernel: Callable[..., int], *arguments: object) -> int:
        """Call a kernel. A fault becomes an error with the rules' file, the line and the cause."""
        token = meter.cancel_token
        token.on_cancel = self._stop
        try:
            return 0 if token.cancelled else kernel(*arguments)
        except KernelFault:
            fault = int(self.memory[c.FAULT]) % c.FAULT_KINDS
            file, line = self.line_of(int(self.memory[c.FAULT]))
            why = c.FAULTS[fault]
            error = error_at_line(file, line, why) if line else blame(RulesError(why), file)
            raise (
                CompiledLimitExceeded(*error.args) if c.LIMIT_FAULTS >> fault & 1 else error
            ) from None
        finally:
            token.on_cancel = None
            if token.cancelled:
                raise Cancelled from None

    def _stop(self) -> None:
        self.memory[c.CANCEL] = 2 * limits.MOVES  # The driver tests it along with the move count.

    def seed(self, cell: int, seed: int) -> None:
        self.memory[cell] = to_int64(seed)

    def write(self, name: str, value: object, seat: int | None = None) -> None:
        """Put the Python value of a field in memory, or only one seat's part of it."""
        address, typ = self.layout.fields[name], self.layout.field_types[name]
        if seat is not None and isinstance(typ, ListType):
            address, typ = address + c.ITEMS + seat * self.layout.stride(typ), typ.item
        if any(map(self._program.resized.is_assumed_off, lists_with_room(typ, value))):
            self._allow_any_length()
        self._fill(address, typ, value)

    def _allow_any_length(self) -> None:
        """A stated position may shorten a list whose length the rules themselves never change."""
        if not self._takes_any_length:
            source = self._program.source_for_any_length
            self._entry, self.memory[c.ENTRY] = _load(self.layout.spec, source)
            self._takes_any_length = True

    def write_box(self, box: Zone) -> None:
        self._fill(self.layout.box, HAND, box)

    def _fill(self, address: int, typ: ValueType, value: object) -> None:
        end = len(self._heap.image)
        for start, cells in self.layout.field_cells(address, typ, value, self._heap):
            self.memory[start : start + len(cells)] = cells
        self._write_heap(end)

    def write_stack(self, frames: Sequence[Frame]) -> list[Blank]:
        """Put the waiting coroutines in memory, and return the cells that must be guessed."""
        end = len(self._heap.image)
        self.memory[c.STACK] = self._heap.add_stack(frames)
        self._write_heap(end)
        return self._heap.blanks

    def _write_heap(self, first: int) -> None:
        heap, image = self.layout.heap, self._heap.image
        self.memory[heap + first : heap + len(image)] = image[first:]
        self.memory[c.STATE_SIZE] = heap + len(image) - c.STATE

    def waiting_at(self) -> list[Site]:
        """Where each coroutine on the stack is waiting, from the outermost."""
        sites = {number: site for site, (number, _) in self._program.frames.items()}
        found, frame = [], self.memory[c.STACK]
        while frame:
            found.append(sites[self.memory[frame]])
            frame = self.memory[frame + CALLER]
        return found[::-1]

    def ask(self, decision: Decision) -> None:
        m = self.memory
        m[c.ASKED] = m[c.WAITING] = sum(1 << seat for seat in decision.seats)
        m[c.VERBS] = sum(1 << verb.number for verb in decision.move_types)
        m[c.THEN] = self._program.continuation(decision.then) if decision.then else 0
        if decision.first is not None:
            m[c.THEN] = -1 - decision.first

    def line_of(self, site: int) -> tuple[str, int]:
        """The file and the line of the rules that a site stands for."""
        return self._program.sites[site // c.FAULT_KINDS]

    def move(self, row: Sequence[int]) -> Move:
        """Decode a row of cells into a move."""
        layout, at = self.layout, 1
        verb, values = layout.spec.move_types[row[0]], []
        for part in verb.parts:
            width = layout.width(part.type)
            values.append(layout.value(row[at : at + width], part.type))
            at += width
        return Move(verb, tuple(values))

    def legal(self, seat: int) -> Cells:
        """A row for each of a seat's legal moves. They are valid until the machine next runs."""
        first, row = self.layout.moves, self.layout.move_width
        count = self.run(c.LIST_MOVES, seat)
        return self.memory[first : first + count * row].reshape(count, row)

    def submit(self, seat: int, row: Sequence[int]) -> None:
        """Make a move that is known to be legal."""
        self.memory[self.layout.moves : self.layout.moves + len(row)] = row
        self.run(c.SUBMIT, seat, 0)

    def random_move(self) -> Move:
        """Make a random move for the first seat that owes one, and say which it was."""
        first = self.layout.sealed + self.run(c.SUBMIT, 0, c.AT_RANDOM) * self.layout.move_width
        row = self.memory[first : first + self.layout.move_width].tolist()
        # A reaction that lost to an earlier one has been turned into a pass where it was sealed.
        return self.move([int(self.memory[self.layout.moves]), *row[1:]])
