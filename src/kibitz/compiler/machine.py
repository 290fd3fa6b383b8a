"""A compiled game, and the memory in which it runs."""

from __future__ import annotations

import functools
import mmap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from numba import typeof
from numba.core.errors import NumbaError
from numpy.typing import NDArray

from kibitz.compiler import cache
from kibitz.compiler import cells as c
from kibitz.compiler.frame import CompileError
from kibitz.compiler.image import signed
from kibitz.compiler.intrinsics import ENTRY, ENTRY_POINT, Fault
from kibitz.compiler.program import Program
from kibitz.compiler.shapes import HAND
from kibitz.engine.chance import Fast
from kibitz.engine.errors import RulesError
from kibitz.engine.kinds import Kind, ListOf
from kibitz.engine.moves import Move
from kibitz.engine.options import Options
from kibitz.engine.piles import Holder, Layout
from kibitz.engine.referee import Question, blank_game
from kibitz.engine.rules import Rules
from kibitz.engine.syntax import blame, located

Cells = NDArray[np.int64]


@functools.lru_cache(maxsize=64)
def compiled(rules: Rules) -> tuple[Program, Any]:
    """The rewritten rules and their entry point. Raises CompileError if they can't be compiled."""
    program = Program(rules)
    try:
        return program, cache.load(rules.title, program.source, ENTRY)
    except NumbaError as error:
        why = RulesError("these rules can't be compiled, and Kibitz can't tell which line is why")
        raise CompileError(*blame(why, rules.file).args) from error


def signature_for(*examples: object) -> tuple[Any, ...]:
    """The signature of a function that takes any game's entry point, then values like these."""
    return (ENTRY_POINT, *map(typeof, examples))


class Machine:
    """One game's memory. Each thread needs its own."""

    def __init__(self, rules: Rules, players: int, options: Options) -> None:
        self._program, self.entry = compiled(rules)
        self.image = image = self._program.image
        # Mostly arena that is never touched. NumPy would ask for huge pages, and zero them all.
        cells = image.first_constant + len(image.constants)
        pages = mmap.mmap(-1, 8 * cells, access=mmap.ACCESS_COPY)
        self.memory = m = np.frombuffer(pages, np.int64)
        self.address: int = m.ctypes.data
        m[image.first_constant :] = image.constants
        m[c.ARENA_END] = image.first_constant
        m[c.FACES : c.FACES + len(image.deck)] = [image.card_ids[card] for card in image.deck]
        m[c.COPIES : c.COPIES + len(image.deck)] = [image.deck.count(card) for card in image.deck]
        layout = Layout(rules.cards, Fast(0))
        blank = blank_game(rules, players, options, layout)
        m[c.PLAYERS] = players
        for name, address in image.options.items():
            m[address] = image.cell(getattr(options, name))
        for name in rules.fields:
            self.write(name, getattr(blank, name))
        self.write_box(layout.box)
        m[image.blank : image.moves] = self.state

    @property
    def state(self) -> Cells:
        return self.memory[c.STATE : self.image.blank]

    def run(self, operation: int, a: int = 0, b: int = 0) -> int:
        with self.blaming():
            return int(self.entry(operation, self.address, a, b))

    @contextmanager
    def blaming(self) -> Iterator[None]:
        """Turn a fault in the compiled rules into the designer's file, line and a sentence."""
        try:
            yield
        except Fault:
            site, fault = divmod(int(self.memory[c.FAULT]), c.FAULT_KINDS)
            file, line = self._program.sites[site]
            why = c.FAULTS[fault]
            raise (located(file, line, why) if line else blame(RulesError(why), file)) from None

    def seed(self, cell: int, seed: int) -> None:
        self.memory[cell] = signed(seed)

    def write(self, name: str, value: object, seat: int | None = None) -> None:
        """Put an interpreted field in memory, or one seat's part of it."""
        address, kind = self.image.fields[name], self.image.rules.fields[name].kind
        if seat is not None and isinstance(kind, ListOf):
            address, kind = address + c.ITEMS + seat * self.image.stride(kind), kind.item
        self._fill(address, kind, value)

    def write_box(self, box: Holder) -> None:
        self._fill(self.image.box, HAND, box)

    def _fill(self, address: int, kind: Kind, value: object) -> None:
        for start, cells in self.image.runs(address, kind, value):
            self.memory[start : start + len(cells)] = cells

    def ask(self, question: Question) -> None:
        m = self.memory
        m[c.ASKED] = m[c.WAITING] = sum(1 << seat for seat in question.seats)
        m[c.VERBS] = sum(1 << verb.number for verb in question.verbs)
        m[c.THEN] = self._program.continuation(question.then) if question.then else 0

    def row(self, move: Move) -> list[int]:
        """A move as it lies in memory."""
        pairs = zip(move.values, move.verb.parts, strict=True)
        cells = [cell for value, part in pairs for cell in self.image.cells(value, part.kind)]
        return [move.verb.number, *cells, *[0] * (self.image.row - 1 - len(cells))]

    def rows(self, first: int, count: int) -> list[list[int]]:
        cells = self.memory[first : first + count * self.image.row]
        rows: list[list[int]] = cells.reshape(count, self.image.row).tolist()
        return rows

    def among(self, moves: Sequence[Move], rows: Sequence[list[int]]) -> list[Move]:
        """The interpreted moves that these rows stand for."""
        by_row = {tuple(self.row(move)): move for move in moves}
        try:
            return [by_row[tuple(row)] for row in rows]
        except KeyError:
            why = RulesError("which moves are legal depends on something that the seat can't see")
            raise blame(why, self.image.rules.file) from None

    def random_move(self, legal: Sequence[Move]) -> Move:
        """Make a random move for the first seat that owes one, and say which it was."""
        seat = self.run(c.SUBMIT, 0, c.AT_RANDOM)
        return self.among(legal, self.rows(self.image.sealed + seat * self.image.row, 1))[0]
