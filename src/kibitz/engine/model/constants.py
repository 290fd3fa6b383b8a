"""What a game's files define outside its methods: tables, and the strings that they know."""

import ast
import functools
import linecache
import sys
from collections.abc import Iterator
from enum import Enum
from operator import attrgetter
from types import FunctionType, ModuleType
from typing import Any

from kibitz.engine import limits
from kibitz.engine.analysis.source import VOCABULARY
from kibitz.engine.components.boards.board import Board, Links
from kibitz.engine.components.boards.cells import Cell, Cells
from kibitz.engine.components.cards import Card, Cards, attributes_of
from kibitz.engine.errors import RulesError
from kibitz.engine.model.frozen import items_in
from kibitz.util.parsing import parsed


class Constants:
    """The work is put off until it is needed, since most games need none of it."""

    def __init__(self, cls: type, cards: Cards) -> None:
        self._cls, self.cards = cls, cards

    @functools.cached_property
    def modules(self) -> list[ModuleType]:
        """The modules of the game's class, and those of the designer's that they use."""
        found = dict.fromkeys(filter(None, map(_designers_module, self._cls.__mro__)))
        waiting = list(found)
        while waiting:
            for module in map(_designers_module, _members(waiting.pop())):
                if module and module not in found:
                    found[module] = None
                    waiting.append(module)
        return list(found)

    @functools.cached_property
    def trees(self) -> list[ast.Module]:
        files = (getattr(module, "__file__", None) or "" for module in self.modules)
        return [parsed("".join(linecache.getlines(file))) for file in files]

    @functools.cached_property
    def by_id(self) -> dict[int, object]:
        """Every value that can be reached from the modules, the class or the cards."""
        found: dict[int, object] = {}
        classes = (cls for cls in self._cls.__mro__ if _designers_module(cls))
        owners: list[Any] = [*self.modules, *classes]
        waiting = [self.cards, *(value for owner in owners for value in _members(owner))]
        while waiting:
            if id(value := waiting.pop()) not in found:
                found[id(value)] = value
                waiting += _held_by(value)
        return found

    @functools.cached_property
    def boards(self) -> tuple[Board, ...]:
        """The game's boards, with their links if the files speak of any."""
        found = [one for one in self.by_id.values() if isinstance(one, Board)]
        boards = sorted(
            (one for one in found if not isinstance(one, Links)), key=attrgetter("made")
        )
        has_links = len(boards) < len(found) or (boards and any(map(_speaks_of_links, self.trees)))
        boards += [one.links for one in boards if has_links and one.cells.neighbours]
        if (count := sum(map(len, boards))) > limits.CELLS:
            links = ", with their links," if has_links else ""
            raise RulesError(
                f"the game's boards{links} have {count:,} cells, and the most is {limits.CELLS:,}"
            )
        return tuple(boards)

    @functools.cached_property
    def board_names(self) -> dict[Board, str]:
        """The first name that each board is given, if any. One that is in a list has none."""
        names: dict[Board, str] = {}
        owners: list[object] = [*self.modules, *self._cls.__mro__]
        for owner in owners:
            for name, value in vars(owner).items():
                if isinstance(value, Board):
                    names.setdefault(value, name)
        return names

    @functools.cached_property
    def cells(self) -> tuple[Cell, ...]:
        return tuple(cell for board in self.boards for cell in board)

    @functools.cached_property
    def strings(self) -> tuple[str, ...]:
        """The words that are written in the files or held by their constants, but no sentences."""
        written = (text for tree in self.trees for text in _strings_in(tree))
        held = (value for value in self.by_id.values() if type(value) is str)
        short = (text for text in (*written, *held) if len(text) <= limits.NAME)
        return tuple(sorted({"", *(text for text in short if not text.endswith((".", "?", "!")))}))


def _members(owner: object) -> list[object]:
    return [value for name, value in vars(owner).items() if not name.startswith("__")]


def _designers_module(thing: object) -> ModuleType | None:
    if isinstance(thing, type | FunctionType):
        thing = sys.modules.get(thing.__module__)
    if not isinstance(thing, ModuleType):
        return None
    name, file = thing.__name__, getattr(thing, "__file__", None) or ""
    if name.startswith("kibitz.games."):
        return thing
    is_library = name.partition(".")[0] in sys.stdlib_module_names or "site-packages" in file
    return None if is_library or name.startswith(("kibitz.", *VOCABULARY)) or not file else thing


def _held_by(value: Any) -> list[Any]:
    if isinstance(value, Card):
        return [value.name, *attributes_of(value).values()]
    if isinstance(value, Enum):
        return [value.value]
    if isinstance(value, Cell | Cells):
        return [cell.board for cell in Cells(value)][:1]
    if isinstance(value, Links):
        return [value.of]
    if isinstance(value, Board):
        boards = filter(None, [value, vars(value).get("links")])
        held = (getattr(cell, name) for one in boards for cell in one for name in one.attributes)
        return [*value.regions, *held, *(cell.name for cell in value)]
    if isinstance(value, Cards) or (isinstance(value, type) and issubclass(value, Enum)):
        return list(value)
    if not isinstance(value, type | FunctionType) and _designers_module(type(value)):
        return [*items_in(value), *getattr(value, "__dict__", {}).values()]
    return list(items_in(value))


def _speaks_of_links(tree: ast.AST) -> bool:
    attributes = (node for node in ast.walk(tree) if isinstance(node, ast.Attribute))
    return any(
        one.attr in ("link", "links") and ast.unparse(one.value) != "self" for one in attributes
    )


def _strings_in(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.Constant(str(text)):
            yield text
        case ast.Expr(ast.Constant()) | ast.JoinedStr():
            pass
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _strings_in(child)
