"""Reading an attribute, an item or a slice."""

import ast
import functools
import inspect
import operator
from collections.abc import Mapping
from enum import Enum
from types import FunctionType
from typing import Any, NamedTuple

from kibitz.compiler import cells as c
from kibitz.compiler.frontend import types as t
from kibitz.compiler.frontend.emit.access import (
    as_iterable,
    cards_code,
    checked_index,
    int_code,
    is_pile,
    is_sequence,
    length,
    optional_int_code,
    read_field,
    read_item,
    record_attribute,
    tuple_items,
)
from kibitz.compiler.frontend.emit.cursors import SEATS
from kibitz.compiler.frontend.emit.emitter import Emitter
from kibitz.compiler.frontend.emit.invocation import PackedArguments, call
from kibitz.compiler.frontend.emit.lookup_tables import (
    can_tabulate,
    factory_of,
    is_board,
    load,
    look_up,
    materialise,
    require_value,
    tabulate,
)
from kibitz.compiler.frontend.emit.loops import copy_of, select_items, with_form
from kibitz.compiler.frontend.emit.pair_tables import by_pair
from kibitz.compiler.frontend.library.boards import cells_attribute, on_attribute, read_on
from kibitz.compiler.frontend.library.dicts import dict_item
from kibitz.compiler.frontend.types import Value
from kibitz.engine.model.types import (
    ChoiceType,
    InPlayType,
    IntType,
    ListType,
    OnType,
    RecordType,
    ZoneDictType,
)
from kibitz.util.text import suggestion


class _Special(Enum):
    GAME = "the game"
    OPTIONS = "the options"


class SuperProxy(NamedTuple):
    """What `super()` gives."""

    child: type


class BoundMethod(NamedTuple):
    """One of the designer's methods, as `self.name` gives it."""

    function: Any  # a FunctionType, which mypy would take for a method of this class

    def __call__(self) -> None:
        """Defining this makes `callable` true of it."""


GAME = Value("", t.STATIC, _Special.GAME)
OPTIONS = Value("", t.STATIC, _Special.OPTIONS)


def attribute(f: Emitter, owner: Value, name: str) -> Value:
    if owner.constant is _Special.GAME:
        return _game_attribute(f, name)
    if owner.constant is _Special.OPTIONS:
        return _options_attribute(f, name)
    if isinstance(owner.constant, SuperProxy):
        order = f.layout.spec.cls.__mro__
        parents = order[order.index(owner.constant.child) + 1 :]
        return _member(f, name, next((vars(p)[name] for p in parents if name in vars(p)), None))
    if owner.is_constant and hasattr(owner.constant, name):
        return f.constant(getattr(owner.constant, name))
    owner = require_value(f, owner)
    if owner.type == t.ZONE and name == "top":
        f.ensure(is_pile(f, owner), c.WRONG_TYPE)
        owner = Value(owner.code, t.PILE)
    typ = owner.type
    if typ == t.PILE and name == "top":
        f.ensure(f"m[{owner.code}] > 0", c.TOO_FEW_CARDS)
        return read_item(f, owner, f"(m[{owner.code}] - 1)")
    if isinstance(typ, InPlayType) and name == "top":
        return item(f, owner, f.constant(-1))
    if isinstance(typ, InPlayType) and name == "cards":
        return Value(cards_code(f, Value(owner.code, t.PILE)), t.CARDS)
    if typ == t.UNKNOWN:
        return owner
    if typ == t.CELLS:
        return cells_attribute(f, owner, name)
    if isinstance(typ, OnType):
        return on_attribute(f, owner, name)
    if typ == t.INT and name in ("name", "value"):
        raise f.error(f"a plain number has no `{name}`; make it a member, as in Level(number)")
    if isinstance(typ, t.TupleType) and typ.record:
        if name in typ.record._fields:
            return tuple_items(f, owner)[int(typ.record._fields.index(name))]
        if isinstance(found := getattr(typ.record, name, None), property):
            return call(f, found.fget, owner)
    if isinstance(typ, RecordType):
        return _record_member(f, owner, typ, name)
    constants = [*map(t.from_symbol, typ.values)] if isinstance(typ, ChoiceType) else []
    if any(hasattr(member, name) for member in constants):
        return tabulate(f, operator.attrgetter(name), owner)
    known = {known for member in constants for known in dir(member) if not known.startswith("_")}
    hint = suggestion(name, known)
    if isinstance(typ, ListType) and typ.per_seat:
        hint = " Pick one seat's first, with [seat]."
    what = getattr(owner.constant, "__name__", None) or t.describe(typ)
    raise f.error(f"{what} has no `{name}`.{hint or ' Check the name.'}")


def has_attribute(f: Emitter, owner: Value, name: str) -> bool | None:
    """Whether the game, its options or a record has this name. It is None for other owners."""
    spec, typ = f.layout.spec, owner.type
    if owner.constant is _Special.GAME:
        is_built_in = name in ("options", "players", "seats")
        return is_built_in or name in spec.fields or hasattr(spec.cls, name)
    if owner.constant is _Special.OPTIONS:
        return name in spec.options or hasattr(spec.options_class, name)
    if isinstance(typ, RecordType):
        return name in dict(typ.attributes) or hasattr(typ.cls, name)
    return hasattr(typ.record, name) if isinstance(typ, t.TupleType) and typ.record else None


def _record_member(f: Emitter, owner: Value, typ: RecordType, name: str) -> Value:
    if name in (attributes := dict(typ.attributes)):
        return record_attribute(f, owner, name)
    if isinstance(member := getattr(typ.cls, name, None), property):
        return call(f, member.fget, owner)
    if member is None or hasattr(type(member), "__get__"):
        raise f.error(f"{typ} has no `{name}`.{suggestion(name, attributes) or ' Declare it.'}")
    return f.constant(member)


def _game_attribute(f: Emitter, name: str) -> Value:
    layout, spec = f.layout, f.layout.spec
    if name in spec.fields:
        return read_field(f, str(layout.fields[name]), layout.field_types[name], name)
    if name == "options":
        return OPTIONS
    if name == "players":
        return load(f, str(c.PLAYERS), IntType())
    if name == "seats":
        return SEATS
    return _member(f, name, inspect.getattr_static(spec.cls, name, None))


def _options_attribute(f: Emitter, name: str) -> Value:
    layout = f.layout
    if name in layout.options:
        return load(f, str(layout.options[name]), layout.spec.options[name].type)
    if isinstance(member := getattr(layout.spec.options_class, name, None), property):
        return call(f, member.fget, OPTIONS)
    raise f.error(f"there is no option `{name}`.{suggestion(name, layout.options)}")


def _member(f: Emitter, name: str, member: Any) -> Value:
    cls = f.layout.spec.cls
    if member is None:
        raise f.error(f"the game has no `{name}`.{suggestion(name, [*f.layout.fields, *dir(cls)])}")
    if isinstance(member, property):
        return call(f, member.fget, GAME)
    if isinstance(member, staticmethod | classmethod):
        return f.constant(member.__get__(None, cls))
    if isinstance(member, FunctionType):
        return f.constant(BoundMethod(member))
    if hasattr(member, "cache_info") or isinstance(member, functools.cached_property):
        raise f.error(
            f"`{name}` is cached, so it may be out of date; use a plain method or property"
        )
    if hasattr(type(member), "__get__"):
        raise f.error(f"`{name}` is a {type(member).__name__}; use a plain method or property")
    return f.constant(member)


def item(f: Emitter, owner: Value, index: Value) -> Value:
    owner = require_value(f, owner)
    if t.UNKNOWN in (owner.type, index.type):
        return t.UNREACHED
    if isinstance(bundle := owner.constant, PackedArguments):
        if not index.is_constant or str(index.constant) not in bundle.captured:
            raise f.error("these arguments can only be passed on; give this one a name")
        return bundle.captured[str(index.constant)]
    if index.type == t.TEXT:
        raise f.error(f"{t.TEXT} can only be said; look things up by what it is made from")
    if isinstance(owner.type, OnType):
        return read_on(f, owner, index)
    if is_board(owner.type) and index.type == t.INT:
        owner = attribute(f, owner, "in_order")
    if isinstance(owner.type, ZoneDictType) and t.is_scalar(index.type):
        positions = {key: at for at, key in enumerate(owner.type.keys)}
        return read_item(f, owner, look_up(f, positions, index).code)
    if not factory_of(owner.constant):
        if owner.is_constant and isinstance(owner.constant, Mapping) and not index.is_constant:
            if t.is_scalar(index.type):
                return look_up(f, owner.constant, index)
            if numbered := by_pair(f, owner, index):
                return look_up(f, numbered.table, numbered.key)
        elif can_tabulate(owner, index):
            return tabulate(f, operator.getitem, owner, index)
    owner = materialise(f, owner)
    if isinstance(owner.type, t.DictType):
        return dict_item(f, owner, index)
    if isinstance(owner.type, t.TupleType) and index.is_constant:
        parts = tuple_items(f, owner)
        if index.constant in range(-len(parts), len(parts)):
            return parts[int(index.constant)]
    if owner.type == t.RANGE:
        count, at = f.temp(length(f, owner)), int_code(f, index)
        f.ensure(f"-{count} <= {at} < {count}", c.BAD_INDEX)
        steps = f"({at} + {count} * ({at} < 0))"
        return Value(f.temp(f"{owner.code}[0] + {steps} * {owner.code}[2]"), t.INT)
    owner = _require_indexable(f, owner)
    return read_item(f, owner, checked_index(f, owner, index))


def slice_of(f: Emitter, owner: Value, part: ast.Slice) -> Value:
    nodes = part.lower, part.upper, part.step
    start, stop, step = given = [f.value(node) if node else f.constant(None) for node in nodes]
    owner = require_value(f, owner)
    if owner.type in (t.UNKNOWN, t.TEXT):
        return owner
    if all(end.is_constant for end in given):
        cut = slice(start.constant, stop.constant, step.constant)
        if type(owner.type) is ChoiceType:
            return tabulate(f, operator.itemgetter(cut), owner)
        if isinstance(owner.type, t.TupleType):
            return f.tuple_of(tuple_items(f, owner)[cut])
    form = t.Form.ANY if owner.type == t.RANGE else t.Form.LIST
    if isinstance(owner.type, t.TupleType) or isinstance(owner.constant, tuple):
        form = t.Form.TUPLE
    elif isinstance(owner.type, t.SequenceType):
        form = owner.type.form
    if form is t.Form.DEQUE:
        raise f.error("a deque can't be sliced; put it in list(...)")
    owner = _require_indexable(f, copy_of(f, owner) if owner.type == t.RANGE else owner)
    count, stride = length(f, owner), "1" if step.type == t.NONE_TYPE else int_code(f, step)
    f.ensure(f"{stride} != 0", c.BAD_VALUE)
    ends = (
        f"slice_end({optional_int_code(f, end)}, {count}, {stride}, {end is stop})"
        for end in (start, stop)
    )
    return with_form(select_items(f, owner, f"{', '.join(ends)}, {stride}"), form)


def _require_indexable(f: Emitter, owner: Value) -> Value:
    owner = as_iterable(f, owner)
    typ = owner.type
    if typ in (t.HAND, t.ZONE, t.CARDS):
        raise f.error(f"{typ} can't be indexed; a hand has no order, so use sorted(...) or a Pile")
    if typ == t.CELLS:
        raise f.error("a set of cells can't be indexed; use its `first`, or list(...)")
    if not is_sequence(typ) or t.is_set(typ):
        raise f.error(f"{t.describe(typ)} can't be indexed; only a list, a tuple or a Pile can")
    return owner
