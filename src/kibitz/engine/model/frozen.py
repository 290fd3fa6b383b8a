"""Read-only forms of lists, dicts, sets and dataclasses.

Between one rule and the next, nested values are frozen. So checks and scenes can't change them, and
clones and views share them. A copy of a frozen value is an ordinary one.
"""

import copy
import dataclasses
import functools
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

from kibitz.engine.analysis.ordered_sets import OrderedFrozenSet, OrderedSet
from kibitz.engine.errors import RulesError

REFUSAL = (
    "this can't be changed here. Checks, ranges, scores and scenes only look at the game, so put a "
    "move's checks first, or work on a copy. To put a constant in play, store a copy of it"
)
_CHANGES = (
    *("add", "append", "appendleft", "clear", "difference_update", "discard", "extend"),
    *("extendleft", "insert", "intersection_update", "pop", "popitem", "popleft", "remove"),
    *("reverse", "rotate", "setdefault", "sort", "subtract", "symmetric_difference_update"),
    *("update", "__delitem__", "__iadd__", "__iand__", "__imul__", "__ior__", "__isub__"),
    *("__ixor__", "__setitem__"),
)
_CONTAINERS = list, tuple, dict, deque, set, frozenset, OrderedSet, OrderedFrozenSet
Convert = Callable[[Any], Any]


class Frozen:
    """It gives the ordinary class as its `__class__`, so that comparisons and copies use that."""

    __slots__ = ()

    def __copy__(self) -> Any:
        return rebuilt(self, lambda item: item)

    def __deepcopy__(self, memo: dict[int, Any]) -> Any:
        return rebuilt(self, lambda item: copy.deepcopy(item, memo))


def _refuse(*_: object, **__: object) -> NoReturn:
    raise RulesError(REFUSAL)


def _on_a_copy(name: str) -> Callable[..., Any]:
    return lambda self, *arguments: getattr(copy.copy(self), name)(*arguments)


@functools.lru_cache(maxsize=256)
def _frozen_class(cls: Any) -> Any:
    members: dict[str, Any] = {"__slots__": (), "__class__": property(lambda _: cls)}
    members |= {"__module__": cls.__module__, "__qualname__": cls.__qualname__}
    if dataclasses.is_dataclass(cls):
        members |= {"__setattr__": _refuse, "__delattr__": _refuse}
    else:
        members |= {name: _refuse for name in _CHANGES if hasattr(cls, name)}
    if cls is defaultdict:  # Looking at a missing key must not add it.
        members["__missing__"] = lambda self, _: self.default_factory()
    if cls in (OrderedSet, deque, defaultdict):  # These would make their results of this class.
        makers = ("copy", "union", "intersection", "difference", "symmetric_difference")
        makers += ("__add__", "__or__", "__sub__", "__xor__", "__rsub__")  # type: ignore[assignment]
        members |= {name: _on_a_copy(name) for name in makers if hasattr(cls, name)}
    members |= {"__copy__": Frozen.__copy__, "__deepcopy__": Frozen.__deepcopy__}
    return type(cls.__name__, (cls, Frozen), members)


def is_record(value: object) -> bool:
    return hasattr(type(value), "__dataclass_fields__")


def is_mutable(value: object) -> bool:
    """Whether this is a container or a dataclass that can change, or the frozen form of one."""
    if is_record(value):
        return not value.__dataclass_params__.frozen  # type: ignore[attr-defined]
    return isinstance(value, list | dict | deque | set | OrderedSet)


def items_in(value: Any) -> Iterator[Any]:
    """Everything that a container or a dataclass holds. Any other value holds nothing."""
    if is_record(value):
        yield from (getattr(value, field.name, None) for field in dataclasses.fields(value))
    elif isinstance(value, list | tuple | dict | deque | OrderedSet | OrderedFrozenSet):
        yield from value
        yield from value.values() if isinstance(value, dict) else ()
    elif isinstance(value, set | frozenset):
        yield from sorted(value, key=repr)


def rebuilt(value: Any, convert: Convert) -> Any:
    """An ordinary container or dataclass like this one, with each of its items converted."""
    if is_record(value):
        names = (field.name for field in dataclasses.fields(value))
        return new_record(value.__class__, {name: convert(getattr(value, name)) for name in names})
    if isinstance(value, dict):
        pairs = {convert(key): convert(item) for key, item in value.items()}
        if isinstance(value, defaultdict):
            return defaultdict(value.default_factory, pairs)
        return Counter(pairs) if isinstance(value, Counter) else pairs
    items = list(map(convert, value))
    if isinstance(value, tuple):
        return tuple.__new__(type(value), items)
    if isinstance(value, deque):
        return deque(items, value.maxlen)
    if isinstance(value, frozenset | OrderedFrozenSet):
        return OrderedFrozenSet(items)
    return items if isinstance(value, list) else OrderedSet(items)


def new_record(cls: type, attributes: dict[str, Any]) -> Any:
    """Make a dataclass without running any of its methods."""
    record: Any = object.__new__(cls)
    for name, value in attributes.items():
        object.__setattr__(record, name, value)
    return record


def freeze(value: Any) -> Any:
    """The frozen form of a value that `rebuilt` has just made. What it holds is left as it is."""
    if not is_mutable(value):
        return value
    ordinary: Any = type(value)
    cls = _frozen_class(ordinary)
    if isinstance(value, dict):
        table = cls.__new__(cls)
        dict.update(table, value)
        if isinstance(value, defaultdict):
            table.default_factory = value.default_factory
        return table
    if isinstance(value, deque):
        return cls(value, value.maxlen)
    if is_record(value):
        object.__setattr__(value, "__class__", cls)
        return value
    return cls(value)


def is_nested(value: object) -> bool:
    """Whether `rebuilt` can copy it."""
    return is_record(value) or isinstance(value, _CONTAINERS)
