"""The methods of games, piles, hands, card sets and lists, as calls on the runtime."""

from __future__ import annotations

import ast
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, NamedTuple

from kibitz.compiler import cells as c
from kibitz.compiler.access import (
    card,
    cards,
    changeable,
    checked_index,
    checked_seat,
    item_kind,
    look_up,
    number,
    present,
    read_item,
    write_item,
)
from kibitz.compiler.frame import Frame
from kibitz.compiler.loops import Collector, collect, each, visit
from kibitz.compiler.operators import equal
from kibitz.compiler.shapes import CARDS, HAND, INT, PILE, Table, Value, describe, is_scalar
from kibitz.engine import limits
from kibitz.engine.cards import Cards
from kibitz.engine.errors import RulesError
from kibitz.engine.kinds import Holding, ListOf, OneCard
from kibitz.engine.syntax import first_change

Method = Callable[..., Value | None]
_ONE, _SIX, _LAST = ast.Constant(1), ast.Constant(6), ast.Constant(-1)


class Bound(NamedTuple):
    """One of the designer's methods, as `self.name` gives it."""

    function: Any  # a FunctionType, which mypy would take for a method of this class


def _unspoken(f: Frame, _: Value | None, /, *words: ast.expr | None, **more: ast.expr) -> None:
    """Narration is compiled out, which is sound only if it changes nothing."""
    nodes = [node for node in (*words, *more.values()) if node]
    if first_change(nodes, f.function, f.image.rules.cls, locally=True):
        raise f.error("words for the players must not change anything; do that on its own line")


# Game


def _ask(
    f: Frame, _: Value, /, seat: ast.expr, *moves: ast.expr, prompt: ast.expr | None = None
) -> None:
    asked = f"1 << {checked_seat(f, f.value(seat))}"
    _unspoken(f, None, prompt)
    f.emit(f"decide(m, {asked}, {_verbs(f, moves)}, 0, {f.site()})")


def _ask_sealed(
    f: Frame,
    _: Value,
    /,
    seats: ast.expr,
    *moves: ast.expr,
    then: ast.expr,
    prompt: ast.expr | None = None,
) -> None:
    asked, resume = _seat_bits(f, seats), f.value(then).constant
    if not isinstance(resume, Bound):
        raise f.error("`then` must name a method of the game, as in then=self.reveal")
    _unspoken(f, None, prompt)
    number = f.linker.continuation(resume.function)
    f.emit(f"decide(m, {asked}, {_verbs(f, moves)}, {number}, {f.site()})")


def _end(
    f: Frame,
    _: Value,
    /,
    reason: ast.expr,
    *,
    winners: ast.expr | None = None,
    reveal: ast.expr | None = None,
) -> None:
    _unspoken(f, None, reason, reveal)
    if winners is None and not f.image.rules.defines("score"):
        raise f.error("define score(), or give end() its winners")
    f.emit(f"m[{c.WINNERS}] = {_seat_bits(f, winners) if winners else c.BY_SCORE}")
    f.emit(f"decide(m, 0, 0, 0, {f.site()})")


def _verbs(f: Frame, moves: tuple[ast.expr, ...]) -> int:
    named = [f.value(move).constant for move in moves]
    try:
        verbs = f.image.rules.asked([isinstance(move, Bound) and move.function for move in named])
    except RulesError as error:
        raise f.error(str(error)) from None
    return sum(1 << verb.number for verb in verbs)


def _seat_bits(f: Frame, seats: ast.expr) -> str:
    bits = f.temp("0")
    if isinstance(seats, ast.List | ast.Tuple):
        for node in seats.elts:
            f.emit(f"{bits} = {bits} | 1 << {checked_seat(f, f.value(node))}")
    else:
        each(f, seats, lambda one: f.emit(f"{bits} = {bits} | 1 << {checked_seat(f, one)}"))
    return bits


def _roll_die(f: Frame, _: Value, /, sides: ast.expr = _SIX) -> Value:
    count = number(f, f.value(sides))
    f.ensure(f"({count} >= 1) & ({count} <= {limits.NUMBER})", c.BAD_VALUE)
    return Value(f.temp(f"below(m, {c.CHANCE}, {count}) + 1"), INT)


def _shuffled(f: Frame, _: Value, /, items: ast.expr) -> Value:
    lots = collect(f, items)
    f.emit(f"shuffle(m, {lots.code}, {f.image.stride(lots.kind)})")
    return lots


def _left_of(f: Frame, _: Value, /, seat: ast.expr, steps: ast.expr = _ONE) -> Value:
    return Value(
        f.temp(f"left_of(m, {number(f, f.value(seat))} + {number(f, f.value(steps))})"), INT
    )


def _clockwise(f: Frame, _: Value, /, first: ast.expr) -> Value:
    start, seats, steps = number(f, f.value(first)), Collector(f), f.name()
    with f.block(f"for {steps} in range(m[{c.PLAYERS}])"):
        seats.add(Value(f"left_of(m, {start} + {steps})", INT))
    return seats.finish()


GAME: dict[str, Method] = {
    "ask": _ask,
    "ask_sealed": _ask_sealed,
    "clockwise": _clockwise,
    "end": _end,
    "left_of": _left_of,
    "linger": _unspoken,
    "roll_die": _roll_die,
    "say": _unspoken,
    "shuffled": _shuffled,
    "tell": _unspoken,
}


# Cards


def _where(f: Frame, group: Value, /, **wanted: ast.expr) -> Value:
    result, deck = cards(f, group), f.image.rules.cards
    for name, node in wanted.items():
        try:
            table = {value: deck.where(**{name: value}) for value in _attributes(f, name)}
        except TypeError:
            raise f.error(f"where() can't compare the cards' {name}") from None
        matching = look_up(f, table, f.value(node), missing=f.constant(Cards()))
        result = f"both({result}, {matching.code})"
    return Value(result, CARDS)


def _attributes(f: Frame, name: str) -> list[object]:
    """An attribute of every card, by its bit."""
    if not all(hasattr(one, name) for one in f.image.deck):
        raise f.error(f"not every card has a {name}")
    return [getattr(one, name) for one in f.image.deck]


def _subsets(
    f: Frame, group: Value, /, *, size: ast.expr | None = None, total: ast.expr | None = None
) -> Value:
    among = cards(f, group)
    count, wanted = (number(f, f.value(node)) if node else c.NONE for node in (size, total))
    ranks = f.image.intern([f.image.cell(rank) for rank in _attributes(f, "rank")]) if total else 0
    code = f.temp(f"subsets(m, {among}, {count}, {wanted}, {ranks}, {f.site()})")
    return Value(code, Table(CARDS, frozen=True, distinct=True))


def _count_card(f: Frame, group: Value, /, one: ast.expr) -> Value:
    return Value(f.temp(f"copies_in(m, {cards(f, group)}, {card(f, f.value(one))})"), INT)


def _holder(f: Frame, value: Value) -> str:
    """The two arguments by which the runtime knows a pile or a hand."""
    if not isinstance(value.kind, Holding):
        raise f.error(f"cards go to a Hand or a Pile, not to {describe(value.kind)}")
    return f"{value.code}, {value.kind.ordered}"


def _remembering(f: Frame) -> AbstractContextManager[None]:
    """A block that runs only in a game whose cards are being followed."""
    return f.block(f"if m[{c.JOURNAL}]")


def _face_up(f: Frame, node: ast.expr | None) -> str:
    _unspoken(f, None, node)
    return f"whole({f.test(node)})" if node else "0"


def _some_cards(f: Frame, value: Value) -> str:
    """A card, a list of cards or any group of them, as a set."""
    if isinstance(present(f, value).kind, OneCard):
        return f"span(m, {value.code}, 1)"
    if isinstance(value.kind, Table | ListOf) and value.kind.item == f.image.card:
        return f.temp(f"pile_cards(m, {value.code})")
    return f.temp(cards(f, value))


def _transfer(
    f: Frame, source: Value, moving: Value, target: Value, face_up: ast.expr | None = None
) -> None:
    group, to = _some_cards(f, moving), _holder(f, target)
    code, many = (moving.code, "") if is_scalar(moving.kind) else (group, "_all")
    f.emit(f"take{many}(m, {_holder(f, source)}, {code}, {f.site()})")
    f.emit(f"put{many}(m, {to}, {code})")
    with _remembering(f):
        seen = _face_up(f, face_up)
        f.emit(f"note_cards(m, {c.PICKED}, {source.code}, {target.code}, {seen}, {group})")


def _fill(f: Frame, holder: Value, /, cards: ast.expr) -> None:
    _transfer(f, Value(str(f.image.box), HAND), f.value(cards), holder)


def _move(
    f: Frame, holder: Value, /, cards: ast.expr, to: ast.expr, *, face_up: ast.expr | None = None
) -> None:
    _transfer(f, holder, f.value(cards), f.value(to), face_up)


def _move_all(f: Frame, holder: Value, /, to: ast.expr, *, face_up: ast.expr | None = None) -> None:
    place = f.value(to)
    target, ordered = _holder(f, place), holder.kind == PILE
    moving = f"m[{holder.code}]" if ordered else cards(f, holder)
    with _remembering(f):
        head = f"{c.EMPTIED}, {holder.code}, {place.code}, {_face_up(f, face_up)}"
        f.emit(f"note_{'pile' if ordered else 'cards'}(m, {head}, {moving})")
    if ordered:
        f.emit(f"empty_pile(m, {holder.code}, {target})")
    else:
        f.emit(f"put_cards(m, {holder.code}, {f.zero(CARDS)})")
        f.emit(f"put_all(m, {target}, {moving})")


def _deal(
    f: Frame,
    pile: Value,
    /,
    to: ast.expr,
    count: ast.expr = _ONE,
    *,
    face_up: ast.expr | None = None,
) -> None:
    place = f.value(to)
    target, dealt = _holder(f, place), number(f, f.value(count))
    with _remembering(f):
        seen = _face_up(f, face_up)
        f.emit(f"note_pile(m, {c.DEALT}, {pile.code}, {place.code}, {seen}, {dealt})")
    f.emit(f"deal(m, {pile.code}, {target}, {dealt}, {f.site()})")


def _shuffle(f: Frame, pile: Value, /) -> None:
    f.emit(f"shuffle(m, {pile.code}, 1)")
    with _remembering(f):
        f.emit(f"note_pile(m, {c.SHUFFLED}, {pile.code}, 0, 0, m[{pile.code}])")


def _show(
    f: Frame, holder: Value, /, cards: ast.expr | None = None, *, to: ast.expr | None = None
) -> None:
    _unspoken(f, None, cards, to)
    with _remembering(f):
        shown = _some_cards(f, f.value(cards) if cards else holder)
        viewer = f.held(f.value(to)) if to else c.NONE
        entry = f.temp(f"note_cards(m, {c.SHOWN}, {holder.code}, 0, {viewer}, {shown})")
        if holder.kind == PILE:
            f.emit(f"note_positions(m, {entry}, {f.site()})")
        else:
            held = f"cards_at(m, {holder.code})"
            f.ensure(f"not some(without({shown}, {held}))", c.CARD_MISSING)


def _show_none_of(f: Frame, holder: Value, /, cards: ast.expr) -> None:
    _unspoken(f, None, cards)
    with _remembering(f):
        f.emit(f"note_cards(m, {c.LACKED}, {holder.code}, 0, 0, {_some_cards(f, f.value(cards))})")


CARD_SET: dict[str, Method] = {"count": _count_card, "subsets": _subsets, "where": _where}
HAND_METHODS: dict[str, Method] = CARD_SET | {
    "fill": _fill,
    "move": _move,
    "move_all": _move_all,
    "show": _show,
    "show_none_of": _show_none_of,
}
PILE_METHODS: dict[str, Method] = HAND_METHODS | {"deal": _deal, "shuffle": _shuffle}


# Lists


def append(f: Frame, items: Value, value: Value) -> None:
    changeable(f, items, resizing=True)
    stride = f.image.stride(items.kind)
    if stride > c.WIDEST_ITEM:
        raise f.error("this item is too large to append; build the list with a comprehension")
    write_item(f, items, f.temp(f"grow(m, {items.code}, {stride}, {f.site()})"), value)


def _clear(f: Frame, items: Value, /) -> None:
    changeable(f, items, resizing=True)
    f.emit(f"m[{items.code}] = 0")


def _pop(f: Frame, items: Value, index: ast.expr = _LAST, /) -> Value:
    changeable(f, items, resizing=True)
    at = checked_index(f, items, f.value(index))
    value = read_item(f, items, at)
    f.emit(f"shrink(m, {items.code}, {at}, {f.image.stride(items.kind)})")
    return value


def _index(f: Frame, items: Value, item: ast.expr, /) -> Value:
    value = f.value(item)
    if not is_scalar(value.kind):
        raise f.error(f"a list can't be searched for {describe(value.kind)}; use a loop")
    equal(f, value, Value("0", item_kind(f, items.kind)))  # only to refuse unlike kinds
    index = f.temp(f"find(m, {items.code}, {f.held(value)})")
    f.ensure(f"{index} >= 0", c.NOT_FOUND)
    return Value(index, INT)


def _remove(f: Frame, items: Value, item: ast.expr, /) -> None:
    changeable(f, items, resizing=True)
    f.emit(f"shrink(m, {items.code}, {_index(f, items, item).code}, 1)")


def _count(f: Frame, items: Value, item: ast.expr, /) -> Value:
    value, count = f.value(item), f.temp("0")
    visit(f, items, lambda other: f.emit(f"{count} = {count} + whole({equal(f, value, other)})"))
    return Value(count, INT)


LIST: dict[str, Method] = {
    "clear": _clear,
    "count": _count,
    "index": _index,
    "pop": _pop,
    "remove": _remove,
}
