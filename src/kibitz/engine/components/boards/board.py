"""A board: a graph of cells, with directions, regions and edges. `shapes` has its kinds."""

from __future__ import annotations

import itertools
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar, Literal, NamedTuple

from kibitz.engine import limits
from kibitz.engine.components.boards.cells import BUILT_IN, Cell, Cells, from_bits
from kibitz.engine.components.boards.directions import Direction
from kibitz.engine.errors import RulesError
from kibitz.util.text import quoted, squash, suggestion, words

COMPILED_AS_WRITTEN = True
Named = str | Iterable[str]  # names in a list, or in one string with spaces or commas between
Point = tuple[float, float]
Shifts = tuple[tuple[int, int], ...]
_made = itertools.count()
_COLOUR = re.compile(r"#[0-9a-fA-F]{6}")


class Site(NamedTuple):
    """What a shape knows of a cell before it is made."""

    name: str
    column: int
    row: int
    position: Point | None = None


class Board:
    """Every kind of board is one of these. It is made at the top of a file, and never changes."""

    shape: ClassVar[Literal["square", "hex", "route", "map", "links"]]
    directions: tuple[Direction, ...] = ()  # those that lead to a cell's neighbours
    loop = False  # whether it is a route whose end joins its start
    picture = ""  # the file of a picture that lies behind it

    def __init__(
        self,
        sites: Sequence[Site],
        *,
        regions: Mapping[str, Named] | None = None,
        attributes: Mapping[str, Mapping[str, Any]] | None = None,
        colours: Mapping[str, str] | None = None,
        grows: bool = False,
    ) -> None:
        require_size(len(sites))
        self.made = next(_made)  # A game's boards are in the order that they were made.
        self.in_order = tuple(object.__new__(Cell) for _ in sites)
        self._by_name: dict[str, Cell] = {}
        for index, (cell, site) in enumerate(zip(self.in_order, sites, strict=True)):
            vars(cell).update(board=self, index=index, name=_checked_name(site.name), region=None)
            vars(cell).update(column=site.column, row=site.row, neighbours=Cells())
            if self._by_name.setdefault(self._key(cell.name), cell) is not cell:
                raise RulesError(f"two cells are named {cell.name}")
        self.cells = from_bits(self, (1 << len(sites)) - 1)
        # Where each cell's middle is drawn, with y going down the page, if that is known.
        self.positions = {
            cell: site.position for cell, site in zip(self, sites, strict=True) if site.position
        }
        self.grows = grows
        self.regions = {
            name: self.named(cells) for name, cells in _table("regions", regions).items()
        }
        for name, cells in reversed(self.regions.items()):
            for cell in cells:
                vars(cell)["region"] = name
        self.attributes: tuple[str, ...] = ()
        for name, values in _table("attributes", attributes).items():
            self.give(name, _table(name, values))
        self.colours = self._checked_colours(_table("colours", colours))
        self._steps: dict[Direction, list[Cell | None]] = {}
        self._lines: dict[Direction, list[Cells]] = {}
        self._shifts: dict[Direction | None, Shifts] = {}

    def _key(self, name: str) -> str:
        return squash(name)

    def give(self, name: str, values: Mapping[Any, Any]) -> None:
        """Give every cell an attribute. This is only for whatever is making the board."""
        if not is_free_attribute(name):
            raise RulesError(f"a cell can't have an attribute named {quoted(name)}; choose another")
        given = {cell: value for names, value in values.items() for cell in self.named(names)}
        for cell in self:
            vars(cell)[name] = given.get(cell)
        self.attributes += (name,)

    def _checked_colours(self, colours: Mapping[str, str]) -> dict[str, str]:
        for name, colour in colours.items():
            if not (isinstance(colour, str) and _COLOUR.fullmatch(colour)):
                raise RulesError(f'the colour of {name} is written as in "#33aa77"')
        return dict(colours)

    def _join(self, one: Cell, other: Cell) -> None:
        """Make `other` a neighbour of `one`."""
        vars(one)["neighbours"] = one.neighbours | other

    def __len__(self) -> int:
        return len(self.in_order)

    def __iter__(self) -> Iterator[Cell]:
        return iter(self.in_order)

    def __contains__(self, cell: object) -> bool:
        return cell in self.cells

    def __deepcopy__(self, memo: object) -> Board:
        return self

    def __repr__(self) -> str:
        return f"a board of {len(self)} cells"

    def __getitem__(self, key: str | int) -> Cell:
        """The cell of this name, or at this index."""
        if isinstance(key, int):
            return self.in_order[key]
        if not isinstance(key, str):
            raise RulesError('a board takes a cell\'s name, as in BOARD["c3"]; or use BOARD.at()')
        if cell := self._by_name.get(self._key(key)):
            return cell
        hint = suggestion(key, (cell.name for cell in self))
        raise RulesError(f"the board has no cell named {quoted(key)}.{hint}")

    def named(self, names: Named) -> Cells:
        """The cells of these names, which may be in one string, as in "a1 b2"."""
        if isinstance(names, Cell | Cells):
            return Cells(names)
        if isinstance(names, str):
            whole = self._by_name.get(self._key(names))  # "1 2" is not the space 12.
            is_one = whole is not None and len(words(whole.name)) >= len(words(names))
            names = [names] if is_one else names.split("," if "," in names else None)
        if not isinstance(names, Iterable):
            raise RulesError(f'name some cells, as in "a1 b2", and not {quoted(names)}')
        return Cells(one if isinstance(one, Cell) else self[str(one)] for one in names)

    def where(self, **wanted: object) -> Cells:
        return self.cells.where(**wanted)

    def at(self, column: int, row: int) -> Cell | None:
        """The cell in this column and row, each counted from 0, or None if there is none."""
        if 0 <= column < len(self.columns) and 0 <= row < len(self.rows):
            return (self.columns[column] & self.rows[row]).first
        return None

    @cached_property
    def rows(self) -> list[Cells]:
        """From the bottom up."""
        return [self.where(row=row) for row in range(1 + max(cell.row for cell in self))]

    @cached_property
    def columns(self) -> list[Cells]:
        count = 1 + max(cell.column for cell in self)
        return [self.where(column=column) for column in range(count)]

    @cached_property
    def top(self) -> Cells:
        return next(filter(None, reversed(self.rows)))

    @cached_property
    def bottom(self) -> Cells:
        return next(filter(None, self.rows))

    @cached_property
    def left(self) -> Cells:
        """The first cell of each row."""
        return Cells(min(row) for row in self.rows if row)

    @cached_property
    def right(self) -> Cells:
        return Cells(max(row) for row in self.rows if row)

    @cached_property
    def edge(self) -> Cells:
        return self.top | self.bottom | self.left | self.right

    @cached_property
    def corners(self) -> Cells:
        return (self.top | self.bottom) & (self.left | self.right)

    @cached_property
    def centre(self) -> Cell:
        """The middle cell of the middle row."""
        rows = [list(row) for row in self.rows if row]
        row = rows[(len(rows) - 1) // 2]
        return row[(len(row) - 1) // 2]

    @cached_property
    def links(self) -> Links:
        """The links between neighbours, as a board of their own."""
        return Links(self)

    def links_at(self, cell: Cell) -> Cells:
        return self.links.at_end[cell.index]

    def steps(self, direction: Direction) -> list[Cell | None]:
        """For each cell, the one that is a step from it in this direction."""
        if not isinstance(direction, Direction):
            raise RulesError(f"{quoted(direction)} is not a direction, such as Direction.NORTH")
        return self._steps.setdefault(direction, [None] * len(self))

    def lines_to_edge(self, direction: Direction) -> list[Cells]:
        """For each cell, all those that lie in this direction from it."""
        if direction not in self._lines:
            self._lines[direction] = [Cells(cell).ray(direction) for cell in self]
        return self._lines[direction]

    def shifts(self, direction: Direction | None) -> Shifts:
        """A step in a direction, or with None to every neighbour, as shifts of a set's bits.

        Each has how far the bits move, and which bits those are. A grid needs only one a direction.
        """
        if direction not in self._shifts:
            sources: dict[int, int] = defaultdict(int)
            for cell in self:
                ends = [self.steps(direction)[cell.index]] if direction else cell.neighbours
                for end in filter(None, ends):
                    sources[end.index - cell.index] |= 1 << cell.index
            self._shifts[direction] = tuple(sorted(sources.items()))
        return self._shifts[direction]


class Links(Board):
    """Each cell is a link of another board, and its neighbours are those that share an end."""

    shape = "links"

    def __init__(self, board: Board) -> None:
        self.of = board
        pairs = sorted({(min(a, b), max(a, b)) for a in board for b in a.neighbours})
        if not pairs:
            raise RulesError("this board has no links")
        super().__init__([Site(f"{a}-{b}", at, 0) for at, (a, b) in enumerate(pairs)])
        self.at_end = [Cells()] * len(board)
        for link, (a, b) in zip(self, pairs, strict=True):
            vars(link)["ends"] = Cells([a, b])
            self._by_name.setdefault(self._key(f"{b}-{a}"), link)
            self.at_end[a.index] |= link
            self.at_end[b.index] |= link
        for link, (a, b) in zip(self, pairs, strict=True):
            vars(link)["neighbours"] = (self.at_end[a.index] | self.at_end[b.index]) - link

    def links_at(self, cell: Cell) -> Cells:
        raise RulesError(f"{cell} is itself a link; those that meet it are its `neighbours`")

    def _key(self, name: str) -> str:
        return "-".join(map(squash, name.split("-")))  # 1-12 is not 11-2.


def is_free_attribute(name: str) -> bool:
    return name.isidentifier() and not (name in BUILT_IN or hasattr(Cell, name))


def require_size(cells: int) -> None:
    if not 1 <= cells <= limits.CELLS:
        raise RulesError(f"a board has from 1 to {limits.CELLS:,} cells, and not {cells:,}")


def _checked_name(name: object) -> str:
    if not (isinstance(name, str) and squash(name) and name.isprintable()):
        raise RulesError(f"a place's name is text with a letter or a digit, not {quoted(name)}")
    if len(name) > 2 * limits.NAME + 1:  # A link has two names.
        raise RulesError(f"the name {quoted(name)} is too long")
    return name.strip()


def _table(what: str, given: object) -> Mapping[str, Any]:
    if given is None:
        return {}
    if not (isinstance(given, Mapping) and all(isinstance(key, str) for key in given)):
        raise RulesError(f"`{what}` is a dict whose keys are names")
    return given
