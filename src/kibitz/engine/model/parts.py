"""A part of a move: the values that it offers, how one is spelt, and why one is refused."""

from __future__ import annotations

import ast
import functools
import inspect
import itertools
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from types import FunctionType
from typing import Any

from kibitz.engine import limits
from kibitz.engine.analysis.early_checks import early_check
from kibitz.engine.analysis.source import definition_of, error_at_function
from kibitz.engine.components.boards.cells import Cell, Cells
from kibitz.engine.components.cards import Card, CardGroup, Cards
from kibitz.engine.components.seats import Seat
from kibitz.engine.components.subsets import Subsets
from kibitz.engine.errors import RulesError
from kibitz.engine.model.cell_spelling import CELL_NOUNS, name_clash, runs_on
from kibitz.engine.model.fields import Field
from kibitz.engine.model.items import RecordPartType, as_items
from kibitz.engine.model.spelling import spelling
from kibitz.engine.model.types import (
    BoolType,
    CardsType,
    CardType,
    CellType,
    ChoiceType,
    RecordType,
    SeatType,
    StrType,
    TupleType,
    ValueType,
)
from kibitz.util.text import counted, listed, quoted

Values = tuple[Any, ...]
# A range's docstring may name what is needed, or may be a whole sentence that gives the reason.
_SENTENCE = re.compile(
    r"(It|Only|That|There|These|This|Those|You)\b|((?!\b(that|which|who)\b).)*\b(is|are|can|must)\b"
)
_NEEDS_SPACES = re.compile(r" |\d,\d{3}(?!\d)")  # 1,200 would be read as one number.
_MOST_CELLS = 8  # that a refusal lists


@dataclass(frozen=True)
class PartTupleType(TupleType):
    """A tuple of single values that is a part of a move. Its items lie in the move's own row."""


@dataclass(frozen=True)
class MovePart:
    """Where a method takes `before`, that is the values of all the parts before this one."""

    name: str
    type: ValueType
    source: Field | FunctionType | Collection[Any] | None  # None: every seat
    seat_names: tuple[str, ...] = ()
    earlier: tuple[int, ...] = ()  # the parts that its range takes; -1 is the one just before it
    pooled: bool = False  # whether its range is known to give cards, of which it offers subsets
    sizes: FunctionType | None = None  # It takes a seat, and gives the subsets' sizes as a range.
    nothing: str = ""  # how a set with no cards is spelt
    separator: str = ""  # a word that keeps its cards apart from those of the part before it
    declared_in: FunctionType | None = None
    previous: tuple[MovePart, ...] = ()  # the parts of its method that come before it

    @functools.cached_property
    def record(self) -> RecordType | None:
        """Its dataclass, if it is one."""
        return self.type.record if isinstance(self.type, RecordPartType) else None

    @property
    def label(self) -> str:
        return self.name.replace("_", " ").strip()

    @functools.cached_property
    def scalars(self) -> list[tuple[str, ValueType]]:
        """The name and the type of each item of a tuple. Any other part is its own one item."""
        if not isinstance(self.type, TupleType):
            return [(self.name, self.type)]
        names = getattr(self.type.record, "_fields", range(1, len(self.type.items) + 1))
        pairs = zip(names, self.type.items, strict=True)
        return [(f"{self.name} {name}", kind) for name, kind in pairs]

    @functools.cached_property
    def has_text(self) -> bool:
        return any(isinstance(kind, StrType) for _, kind in self.scalars)

    def spell(self, value: Any) -> str:
        if isinstance(value, Cards) and not value:
            return self.nothing
        if isinstance(value, tuple) and isinstance(self.type, TupleType):
            items = list(map(self.spell, value))
            return (", " if _NEEDS_SPACES.search(",".join(items)) else ",").join(items)
        named = self.seat_names and isinstance(value, Seat)
        return self.seat_names[value] if named else spelling(value)

    def argument(self, game: Any, seat: Seat, value: Any, before: Values) -> Any:
        """What the rules are given for a value. For a dataclass, it is the one in this game."""
        return self._records(game, seat, before)[value] if self.record else value

    def _records(self, game: Any, seat: Seat, before: Values) -> list[Any]:
        """Each once. Equal ones are two, unless they are frozen."""
        assert self.record is not None
        found = self._collected(game, seat, before)
        for one in found:
            if one.__class__ is not self.record.cls:
                raise self._wrong_value(one)
        if self.record.is_frozen:
            return [one for at, one in enumerate(found) if found.index(one) == at]
        return list({id(one): one for one in found}.values())

    def _collected(self, game: Any, seat: Seat, before: Values) -> Any:
        found = self._given(game, seat, before)
        if isinstance(found, range | CardGroup | Cells):
            return found
        if isinstance(found, str) or not isinstance(found, Iterable):
            raise self._error(self._not_a_range(found))
        return list(itertools.islice(found, limits.STEPS))  # It may be endless.

    def candidates(self, game: Any, seat: Seat, before: Values = ()) -> Collection[Any] | Subsets:
        if self.record:
            return as_items(self._records(game, seat, before))
        found = self._collected(game, seat, before)
        if isinstance(self.type, CardsType) and (self.pooled or _are_cards(found)):
            return Subsets(found, self.sizes(game, seat) if self.sizes else None)
        offered: Collection[Any] = found
        return offered

    def _given(self, game: Any, seat: Seat, before: Values) -> Any:
        source = self.source
        if isinstance(source, Field):
            value = getattr(game, source.name)
            return value[seat] if source.per_seat else value
        if isinstance(source, FunctionType):
            earlier = [
                self.previous[back].argument(game, seat, before[back], before[:back])
                for back in self.earlier
            ]
            return source(game, seat, *earlier)
        return game.seats if source is None else source

    def _not_a_range(self, found: object) -> str:
        if found is None:
            return f"the range of `{self.name}` gave None; `return` a list, or [] for no choices"
        instead = f"range({found})" if type(found) is int else f"[{found!r}]"
        gave = f"the range of `{self.name}` gave {quoted(found)}"
        return f"{gave}, which is one value; give all the choices, as in {instead}"

    def _error(self, why: str) -> RulesError:
        blamed = self.source if isinstance(self.source, FunctionType) else self.declared_in
        return error_at_function(inspect.unwrap(blamed), why) if blamed else RulesError(why)

    @functools.cached_property
    def offers_by_position(self) -> bool:
        """Whether the range may take cards from a pile by position, as `self.row[:2]` does."""
        if not (isinstance(self.type, CardType) and isinstance(self.source, FunctionType)):
            return False
        try:
            nodes = list(ast.walk(definition_of(self.source)))
        except RulesError:
            return False
        seat = self.source.__code__.co_varnames[1:2]
        indices = (ast.unparse(node.slice) for node in nodes if isinstance(node, ast.Subscript))
        names = (node.attr for node in nodes if isinstance(node, ast.Attribute))
        return "top" in names or any(index not in seat for index in indices)

    def as_offered(self, game: Any, seat: Seat, value: Any, before: Values = ()) -> Any:
        """Return the very copy of a card that the range offers, or the last of several."""
        if not self.offers_by_position:
            return value
        return [value, *(one for one in self._given(game, seat, before) if one == value)][-1]

    def values(self, game: Any, seat: Seat, before: Values = ()) -> list[Any]:
        """List each candidate once, in the form that the method will be given it."""
        found = self.offered(game, seat, before)
        return self.listed(found, game.players) if isinstance(found, Subsets) else found

    def offered(self, game: Any, seat: Seat, before: Values = ()) -> list[Any] | Subsets:
        """Like `values`, but subsets are not listed. Sizes that the checks forbid are left out."""
        found = self.candidates(game, seat, before)
        if not isinstance(found, Subsets):
            return self.listed(found, game.players)
        if check := self.size_check:
            reasons = {n: check(game, seat, *self.size_arguments(n, 0)) for n in found.sizes}
            found.sizes = [size for size, reason in reasons.items() if reason is None]
        return found

    @functools.cached_property
    def size_check(self) -> FunctionType | None:
        """The move's checks that need only the size of this set; see `early_check`."""
        wary = len(self._all_parts) > 1  # The other parts may have no values at all.
        return early_check(self.declared_in, self.name, wary=wary)

    @functools.cached_property
    def early_check(self) -> FunctionType | None:
        """The move's checks that need none of its parts."""
        return early_check(self.declared_in, wary=False)

    @functools.cached_property
    def most_values(self) -> int:
        """How many values it could ever offer, as far as the limit on a decision."""
        if isinstance(self.type, CardsType):
            return limits.CHOICES + 1
        if isinstance(self.source, Collection):
            return len(self.source)
        if isinstance(self.type, SeatType | BoolType):
            return limits.PLAYERS
        if isinstance(self.type, ChoiceType) and not self.has_text:
            return len(self.type.values)
        return limits.CHOICES

    def size_arguments(self, size: Any, unknown: Any) -> list[Any]:
        return [size if name == self.name else unknown for name in self._all_parts]

    @functools.cached_property
    def _all_parts(self) -> list[str]:
        return list(inspect.signature(self.declared_in).parameters)[2:] if self.declared_in else []

    def listed(self, found: Collection[Any] | Subsets, players: int) -> list[Any]:
        if (found.count() if isinstance(found, Subsets) else len(found)) > limits.CHOICES:
            raise self._error(f"`{self.name}` has more than {limits.CHOICES:,} values")
        if isinstance(found, Subsets):
            return list(found)
        if isinstance(found, Cells) and isinstance(self.type, CellType):
            return list(found)
        fit = _fit_cards if isinstance(self.type, CardsType) else self.type.fit
        fitted: dict[Any, bool] = {}
        for value in found:
            try:
                fitted[fit(value, players)] = True
            except (ValueError, TypeError):
                raise self._wrong_value(value) from None
        if isinstance(self.type, CellType) and (why := name_clash(fitted)):
            raise self._error(f"the range of `{self.name}` has {why}; give each board its own move")
        return list(fitted)

    def _wrong_value(self, value: object) -> RulesError:
        return self._error(
            f"each value of `{self.name}` must be {self.type}, but its range gave "
            f"{quoted(value)}; change the range, or the annotation of `{self.name}`"
        )

    def _wrong_board(self, cell: Cell, found: Iterable[Any]) -> str:
        """Say so if a name was read as that of another kind of cell than this part takes."""
        shapes = {one.board.shape for one in found if isinstance(one, Cell)}
        noun = CELL_NOUNS[cell.board.shape]
        if shapes and cell.board.shape not in shapes:
            wanted = listed(sorted(CELL_NOUNS[shape] for shape in shapes), "or")
            return f"the {self.label} must be a {wanted}, and {cell} is a {noun}"
        return ""

    def refusal(self, game: Any, seat: Seat, value: Any, before: Values = ()) -> str | None:
        """Why this value is out of range, if it is."""
        found = self.candidates(game, seat, before)
        if value in found:
            return None
        source = self.source
        if isinstance(found, Subsets):
            if value <= found.pool:
                return f"you must choose {_how_many(found.sizes)}"
            value = next(iter(value - found.pool))
            if value in found.pool:
                return f"you can choose only {found.pool.count(value)} of {value}"
        elif not isinstance(found, range) and value in self.listed(found, game.players):
            return None
        if isinstance(value, Cell) and (why := self._wrong_board(value, found)):
            return why
        if isinstance(source, Field):
            shown = self.spell(value) if isinstance(self.type, TupleType) else value
            return f"{shown} is not in {'your' if source.per_seat else 'the'} {source.label}"
        if isinstance(found, range) and len(found) > 2:
            steps = f", in steps of {found.step:,}" if found.step != 1 else ""
            return f"the {self.name} must be from {found[0]:,} to {found[-1]:,}{steps}"
        if isinstance(source, FunctionType) and source.__doc__ and not isinstance(found, range):
            wanted = first_line(source).removesuffix(".")
            return (
                f"{'' if _SENTENCE.match(wanted) else 'you need '}{wanted[0].lower()}{wanted[1:]}"
            )
        if isinstance(found, Subsets):
            return f"{value} is not among the cards to choose from"
        if not found:
            return f"there {'are' if self.name.endswith('s') else 'is'} no {self.name} to choose"
        choices = [*map(self.spell, self.listed(found, game.players))]
        if isinstance(self.type, TupleType):
            choices = [*map("({})".format, choices)]
        if len(choices) > _MOST_CELLS and any(isinstance(k, CellType) for _, k in self.scalars):
            some = listed(
                [*choices[: _MOST_CELLS - 1], f"{len(choices) - _MOST_CELLS + 1} more"], "or"
            )
            return f"the {self.label} can't be {self.spell(value)}, but could be {some}"
        return f"the {self.name} must be {listed(choices, 'or')}"


def combinations(parts: Sequence[MovePart], game: Any, seat: Seat) -> Iterator[Values]:
    """Each way to give every part a value from its range. The last part changes fastest."""
    fixed = [None if part.earlier else part.values(game, seat) for part in parts]
    if None not in fixed:
        return itertools.product(*(values or () for values in fixed))

    def after(before: Values) -> Iterator[Values]:
        if len(before) == len(parts):
            yield before
            return
        values = fixed[len(before)]
        for value in parts[len(before)].values(game, seat, before) if values is None else values:
            yield from after((*before, value))

    return after(())


def spell_parts(parts: Sequence[MovePart], values: Values) -> str:
    """Spell the values of a move's parts, or of its first few.

    A comma follows a place whose name would run on into another, as in `Old, Harbour Mill`.
    """
    pairs = zip(parts, values, strict=False)
    texts = [f"{part.separator} {part.spell(value)}".lstrip() for part, value in pairs]
    for at, value in enumerate(values[: len(texts) - 1]):
        if isinstance(value, Cell) and runs_on(value, " ".join(texts[at + 1 :])):
            texts[at] += ","
    return " ".join(texts)


def scalars_in(values: Values) -> Iterator[Any]:
    """The values of a move's parts, with each tuple and each set of cards taken apart."""
    for value in values:
        yield from value if isinstance(value, tuple | Cards) else [value]


def first_line(function: FunctionType) -> str:
    return (inspect.getdoc(function) or "").partition("\n")[0]


def _are_cards(found: Collection[Any]) -> bool:
    return isinstance(found, CardGroup) or isinstance(next(iter(found), None), Card)


def _fit_cards(value: Any, players: int) -> Cards:
    if isinstance(value, Cards):
        return value
    try:
        return Cards(value)
    except RulesError:
        raise ValueError from None


def _how_many(sizes: Sequence[int]) -> str:
    if not sizes:
        return "more cards than there are"
    most = counted(sizes[-1], "card")
    return most if len(sizes) == 1 else f"{sizes[0]} to {most}" if sizes[0] else f"at most {most}"
