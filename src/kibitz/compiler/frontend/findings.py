"""Types that one part of a game decides, and other parts depend on.

The whole game is translated again until nothing has relied on a type that has since widened.
"""

from dataclasses import replace
from typing import NamedTuple

from kibitz.compiler.frontend import types as t
from kibitz.compiler.runtime.call_stack import HAS_ASKED, SITES
from kibitz.engine.analysis.coroutines.splitting import Coroutine
from kibitz.engine.model.choices import Kind
from kibitz.engine.model.moves import MoveType
from kibitz.engine.model.types import ChoiceType, StrType, ValueType


class Site(NamedTuple):
    """The start of a coroutine, or one of its awaits."""

    coroutine: Coroutine
    number: int


class Asked(NamedTuple):
    """What a site asks of the players."""

    kind: Kind
    verbs: int = 0  # the game's own moves that it may wait for, as bits


class Findings:
    def __init__(self) -> None:
        self.strings: dict[str, StrType] = {}  # by the field or attribute that holds them
        self.item_types: dict[object, ValueType] = {}
        self.coroutines: dict[Coroutine, int] = {}  # Each is numbered as it is met.
        self.saved: dict[Site, tuple[ValueType, ...]] = {}
        self.results: dict[Site, ValueType] = {}  # of the coroutines that are awaited
        self.questions: dict[Site, Asked] = {}
        self.returns: dict[MoveType, ValueType] = {}  # of the moves whose results are used
        self.named_tuples: set[type] = set()  # those whose constants are laid out as tuples are
        self._used: list[object] = []

    def begin_pass(self) -> None:
        self._used = self._snapshot()

    def are_stale(self) -> bool:
        return self._snapshot() != self._used

    def _snapshot(self) -> list[object]:
        """Lists' items matter beyond one function only if a frame keeps the list."""
        items = self.item_types if self.coroutines else {}
        found = self.strings, self.saved, self.returns, self.named_tuples, items
        return [one.copy() for one in found]

    def number_of(self, site: Site) -> int:
        coroutine = self.coroutines.setdefault(site.coroutine, len(self.coroutines))
        return coroutine * SITES + 2 * site.number + HAS_ASKED * (site in self.questions)

    def note_clash(self, one: ValueType, other: ValueType) -> None:
        """Constant NamedTuples are numbered, unless they turn out to mix with other tuples."""
        kinds = [kind for typ in (one, other) for kind in t.nested_types(typ)]
        if any(isinstance(kind, t.TupleType) for kind in kinds):
            constants = (x for kind in kinds if type(kind) is ChoiceType for x in kind.values)
            classes = {type(x) for x in constants if hasattr(x, "_fields")}
            self.named_tuples |= {cls for cls in classes if not t.custom_operators(cls)}

    def widen_strings(self, typ: StrType, given: ValueType) -> None:
        known = self.strings.get(typ.place, typ)
        if given == t.TEXT:
            self.strings[typ.place] = replace(known, is_made=True)
        elif isinstance(given, ChoiceType) and not set(given.values) <= set(known.values):
            more = tuple(dict.fromkeys(known.values + given.values))
            self.strings[typ.place] = replace(known, values=more)
