"""Move generation: the code that lists a seat's candidate moves, and the code that draws one."""

from collections.abc import Sequence
from dataclasses import replace
from types import FunctionType

from kibitz.compiler import cells as c
from kibitz.compiler.frontend import types as t
from kibitz.compiler.frontend.emit.access import (
    as_iterable,
    cards_code,
    is_sequence,
    item_type,
    length,
    read_item,
    write_field,
)
from kibitz.compiler.frontend.emit.comparisons import index_of
from kibitz.compiler.frontend.emit.cursors import Body, visit
from kibitz.compiler.frontend.emit.emitter import Emitter
from kibitz.compiler.frontend.emit.invocation import call
from kibitz.compiler.frontend.emit.loops import copy_of
from kibitz.compiler.frontend.library.members import GAME, attribute
from kibitz.compiler.frontend.types import Value
from kibitz.engine import limits
from kibitz.engine.components.cards import Cards
from kibitz.engine.model.fields import Field
from kibitz.engine.model.moves import MoveType
from kibitz.engine.model.parts import MovePart

_SEAT = Value("seat", t.INT)
_SPARE_TRIES = 4  # how many draws, beyond one for each candidate, come before listing the moves


def emit_candidates(f: Emitter) -> None:
    """Emit code that writes a row for each candidate of `verbs`, and returns where the rows end."""
    ranges = _part_ranges(f)
    f.emit(f"move = {f.layout.moves}")
    for verb in f.layout.spec.move_types:
        f.blame(verb.method)
        with f.block(f"if verbs & {1 << verb.number}"):
            _write_combinations(f, verb, [ranges.get(id(part)) for part in verb.parts], [])
    f.emit("return move")


def _write_combinations(
    f: Emitter, verb: MoveType, sources: Sequence[Value | None], chosen: list[Value]
) -> None:
    if len(chosen) < len(sources):
        source, top = sources[len(chosen)], None
        if source is None:  # It depends on the parts so far, and is freed once it has been read.
            top = f.temp(f"m[{c.ARENA_TOP}]")
            source = _part_range(f, verb.parts[len(chosen)], chosen)
        part = verb.parts[len(chosen)]
        _visit_distinct(
            f,
            source,
            lambda v: _write_combinations(f, verb, sources, [*chosen, _as_part(f, part, v)]),
        )
        if top:
            f.emit(f"m[{c.ARENA_TOP}] = {top}")
        return
    f.ensure(f"move < {f.layout.moves + limits.CHOICES * f.layout.move_width}", c.TOO_MANY_MOVES)
    _write_row(f, "move", verb, chosen)
    f.emit(f"move = move + {f.layout.move_width}")


def _as_part(f: Emitter, part: MovePart, value: Value) -> Value:
    """A set of cards may be given as a tuple or a list, but later ranges take it as a set."""
    return Value(cards_code(f, value), t.CARDS) if part.type == t.CARDS else value


def _visit_distinct(f: Emitter, source: Value, body: Body) -> None:
    """Visit each different item once, in the order of first appearance."""
    if not _may_repeat(source):
        visit(f, source, body)
        return
    index = f.new_name()
    with f.block(f"for {index} in range({length(f, source)})"):
        item = read_item(f, source, index)
        with f.block(f"if {index_of(f, source, item)} == {index}"):
            body(item)


def emit_random_move(f: Emitter) -> None:
    """Emit code that puts a uniformly random legal move in the first row, and returns 1.

    Candidates are numbered but not listed, and only those that are drawn are checked. The code
    returns 0 if it gives up, as it does when a range depends on an earlier part.
    """
    verbs = [v for v in f.layout.spec.move_types if not any(part.earlier for part in v.parts)]
    if not verbs:
        return
    if len(verbs) < len(f.layout.spec.move_types):
        f.emit(f"if verbs & {~sum(1 << verb.number for verb in verbs)}: return 0")
    ranges = _part_ranges(f)
    sizes = {key: f.temp(length(f, source)) for key, source in ranges.items()}
    counts = []
    for verb in verbs:
        product = " * ".join([f"(verbs >> {verb.number} & 1)", *(sizes[id(p)] for p in verb.parts)])
        counts.append(f.temp(product))
    total, top = f.temp(" + ".join(counts)), f.temp(f"m[{c.ARENA_TOP}]")
    f.ensure(f"{total} <= {limits.CHOICES * len(verbs)}", c.TOO_MANY_MOVES)
    with f.block(f"for _ in range({total} + {_SPARE_TRIES})"):
        with f.block(f"if {total} == 0"):
            f.emit("break")
        f.emit(f"index, m[{c.ARENA_TOP}] = random_below(m, {c.MOVE_RNG}, {total}), {top}")
        start = "0"
        for verb, count in zip(verbs, counts, strict=True):
            f.blame(verb.method)
            test = "True" if verb is verbs[-1] else f"index < {start} + {count}"
            with f.block(f"{'if' if verb is verbs[0] else 'elif'} {test}"):
                f.emit(f"index = index - ({start})")
                _draw_parts(f, verb, [(ranges[id(p)], sizes[id(p)]) for p in verb.parts])
                if [ranges[id(part)].type for part in verb.parts] in ([], [t.CARDS]):
                    f.emit(f"{count}, {total} = {count} - 1, {total} - 1")  # Never draw it again.
            start = f"{start} + {count}"
        with f.block(f"if is_legal(m, seat, {f.layout.moves})"):
            f.emit("return 1")


def _draw_parts(f: Emitter, verb: MoveType, sources: Sequence[tuple[Value, str]]) -> None:
    """Write the row of the verb's `index`-th candidate."""
    chosen: list[Value] = []
    for source, size in sources:
        at = "index"
        if len(chosen) < len(sources) - 1:
            at = f.new_name()
            f.emit(f"index, {at} = index // {size}, index % {size}")
        if source.type == t.CARDS:
            chosen.append(Value(f.temp(f"nth_bit({source.code}, {at})"), f.layout.card_type))
            if len(sources) == 1:
                f.emit(
                    f"{source.code} = bits_minus({source.code}, bit_range(m, {chosen[0].code}, 1))"
                )
        elif source.type == t.RANGE:
            chosen.append(Value(f.temp(f"{source.code}[0] + {at} * {source.code}[2]"), t.INT))
        else:
            chosen.append(read_item(f, source, at))
            if _may_repeat(source):  # A repeated item would be drawn too often.
                with f.block(f"if {index_of(f, source, chosen[-1])} != {at}"):
                    f.emit("continue")
    _write_row(f, str(f.layout.moves), verb, chosen)


def _write_row(f: Emitter, row: str, verb: MoveType, values: Sequence[Value]) -> None:
    f.emit(f"m[{row}] = {verb.number}")
    offset = 1
    for part, value in zip(verb.parts, values, strict=True):
        if part.type == t.CARDS:
            f.store(f"{row} + {offset}", Value(cards_code(f, value), t.CARDS))
        else:
            write_field(f, f"{row} + {offset}", part.type, value)
        offset += f.layout.width(part.type)
    for unused in range(offset, f.layout.move_width):
        f.emit(f"m[{row} + {unused}] = 0")


# Ranges


def _part_ranges(f: Emitter) -> dict[int, Value]:
    """Each part's set of cards, range or list, by the part's id. It is empty unless needed.

    A range that depends on an earlier part is left out.
    """
    spec, found = f.layout.spec, {}
    nothing = f.constant([]).code
    for clause in spec.clauses:
        users = sum(1 << verb.number for verb in spec.move_types if clause in verb.clauses)
        for part in (part for part in clause.parts if not part.earlier):
            f.blame(clause.method)
            name, start = f.new_name(), f.reserve()
            with f.block(f"if verbs & {users}"):
                source = _part_range(f, part, ())
                f.emit(f"{name} = {source.code}")
            with start:
                f.emit(f"{name} = {nothing if is_sequence(source.type) else f.zero(source.type)}")
            found[id(part)] = Value(name, source.type)
    return found


def _part_range(f: Emitter, part: MovePart, before: Sequence[Value]) -> Value:
    source = as_iterable(f, given_range(f, part, before))
    if not (source.type in (t.RANGE, t.HAND, t.CARDS) or is_sequence(source.type)):
        source = copy_of(f, source)
    if part.type != t.CARDS:
        return _distinct_cards(f, source) if source.type in (t.HAND, t.CARDS) else source
    are_sets = is_sequence(source.type) and item_type(f, source.type) != f.layout.card_type
    if are_sets and not part.pooled:
        return source
    sizes = call(f, part.sizes, GAME, _SEAT) if part.sizes else f.constant(range(limits.CARDS + 1))
    bounds = f.temp(sizes.code)
    stop = f.temp(f"{bounds}[1]")
    if is_sequence(source.type) and source.type != t.PILE and not part.pooled:
        f.emit(f"if {length(f, source)} == 0: {stop} = 0")  # An empty list offers no sets.
    code = f.temp(f"list_subsets(m, {cards_code(f, source)}, {bounds}[0], {stop}, {f.site()})")
    return Value(code, t.SequenceType(t.CARDS, frozen=True, distinct=True))


def given_range(f: Emitter, part: MovePart, before: Sequence[Value]) -> Value:
    """A part's range as the rules give it, after these values of the parts before it."""
    source = part.source
    if isinstance(source, FunctionType):
        f.blame(source)
        return call(f, source, GAME, _SEAT, *(before[back] for back in part.earlier))
    if isinstance(source, Field):
        value = attribute(f, GAME, source.name)
        return read_item(f, value, "seat") if source.per_seat else value
    if source is None:
        return attribute(f, GAME, "seats")
    if isinstance(source, range | Cards):
        return f.constant(source)
    listed = f.constant(list(dict.fromkeys(source)))
    if isinstance(listed.type, t.SequenceType):
        return Value(listed.code, replace(listed.type, distinct=True))
    return listed


def _distinct_cards(f: Emitter, source: Value) -> Value:
    # `firsts` has one copy of each card.
    held = cards_code(f, source)
    firsts = f.constant(Cards(f.layout.card_type.values))
    return Value(f"bits_and({held}, {firsts.code})" if f.layout.has_copies else held, t.CARDS)


def _may_repeat(source: Value) -> bool:
    return is_sequence(source.type) and not getattr(source.type, "distinct", False)
