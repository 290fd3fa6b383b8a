"""The sets of a designer's file, which keep their items in the order of adding, as dicts do.

Python's own order for a set of words or cards changes from one run to the next. A rule that looped
over one would not replay, and would not run the same compiled. For the same reason, a
method that is given a generator runs it to its end before it looks at the set.
"""

from collections.abc import Iterable, Iterator, MutableSet, Set
from itertools import chain
from typing import Any, Self

_Items = Iterable[Any]


class _Ordered(Set[Any]):
    __slots__ = ("_items",)

    def __init__(self, items: _Items = ()) -> None:
        self._items = dict.fromkeys(items)

    def __contains__(self, item: object) -> bool:
        return item in self._items

    def __iter__(self) -> Iterator[Any]:
        return iter(tuple(self._items))  # It is a copy, so that a loop may change the set.

    def __len__(self) -> int:
        return len(self._items)

    def __repr__(self) -> str:
        return f"{{{', '.join(map(repr, self))}}}" if self else "set()"

    def __and__(self, other: Set[Any]) -> Self:
        return self.intersection(other)

    def union(self, *others: _Items) -> Self:
        added = list(chain(*others))
        return type(self)(chain(self, added))

    def intersection(self, *others: _Items) -> Self:
        wanted = [set(other) for other in others]
        return type(self)(item for item in self if all(item in other for other in wanted))

    def difference(self, *others: _Items) -> Self:
        unwanted = set(chain(*others))
        return type(self)(item for item in self if item not in unwanted)

    def symmetric_difference(self, other: _Items) -> Self:
        theirs = type(self)(other)
        return self.difference(theirs).union(theirs.difference(self))

    def issubset(self, other: _Items) -> bool:
        return set(other).issuperset(self)

    def issuperset(self, other: _Items) -> bool:
        return set(other).issubset(self)

    def isdisjoint(self, other: _Items) -> bool:
        return set(other).isdisjoint(self)

    def copy(self) -> Self:
        return type(self)(self)

    __copy__ = copy


class OrderedFrozenSet(_Ordered):
    __slots__ = ()

    def __hash__(self) -> int:
        return hash(frozenset(self))


class OrderedSet(_Ordered, MutableSet[Any]):
    __slots__ = ()

    def add(self, value: Any) -> None:
        self._items[value] = None

    def discard(self, value: Any) -> None:
        self._items.pop(value, None)

    def update(self, *others: _Items) -> None:
        self._items = dict.fromkeys(self.union(*others))

    def intersection_update(self, *others: _Items) -> None:
        self._items = dict.fromkeys(self.intersection(*others))

    def difference_update(self, *others: _Items) -> None:
        self._items = dict.fromkeys(self.difference(*others))

    def symmetric_difference_update(self, other: _Items) -> None:
        self._items = dict.fromkeys(self.symmetric_difference(other))


OrderedSet.__name__, OrderedFrozenSet.__name__ = (
    "set",
    "frozenset",
)  # Error messages use these names.
BUILT_INS = {"set": OrderedSet, "frozenset": OrderedFrozenSet}
