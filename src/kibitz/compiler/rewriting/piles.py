"""The methods of piles, hands and card sets, as calls on the runtime."""

from __future__ import annotations

import ast
from contextlib import AbstractContextManager, nullcontext

from kibitz.compiler import cells as c
from kibitz.compiler.rewriting.access import (
    card,
    cards,
    is_pile,
    item_kind,
    length,
    number,
    number_or_none,
)
from kibitz.compiler.rewriting.containers import Method
from kibitz.compiler.rewriting.covering import check_move, if_covered, is_covered
from kibitz.compiler.rewriting.cursors import visit
from kibitz.compiler.rewriting.frame import MARKS, Frame
from kibitz.compiler.rewriting.loops import copy_of, list_of, picked
from kibitz.compiler.rewriting.merging import either
from kibitz.compiler.rewriting.narration import is_idle
from kibitz.compiler.rewriting.tables import among, look_up, present
from kibitz.compiler.shapes import (
    CARDS,
    HAND,
    HOLDER,
    INT,
    NOTHING,
    PILE,
    RANGE,
    UNKNOWN,
    DictOf,
    Table,
    Value,
    describe,
    is_card_group,
    is_holder,
    is_scalar,
)
from kibitz.engine import limits
from kibitz.engine.components.cards import Cards
from kibitz.engine.model.types import CardType, ChoiceType, ListType
from kibitz.util.text import suggestion

_ONE, _NONE = ast.Constant(1), ast.Constant(None)


def _where(f: Frame, group: Value, /, **wanted: ast.expr) -> Value:
    result = cards(f, group)
    for name, node in wanted.items():
        result = f"both({result}, {_having(f, name, f.value(node)).code})"
    return Value(result, CARDS)


def _having(f: Frame, name: str, value: Value) -> Value:
    """The game's cards whose attribute has this value."""
    deck = f.image.rules.cards
    try:
        table = {one: deck.where(**{name: one}) for one in _attributes(f, name)}
    except TypeError:
        raise f.error(f"where() can't compare the cards' {name}") from None
    if value.known:
        return f.constant(deck.where(**{name: value.constant}))
    if not is_scalar(value.kind):
        raise f.error(f"where() can't compare {name} with {describe(value.kind)}; use a loop")
    if isinstance(value.kind, ChoiceType):
        return look_up(f, {one: table.get(one, Cards()) for one in value.kind.values}, value)
    found = among(f, value, table)
    return either(f, found, lambda: look_up(f, table, value), lambda: f.constant(Cards()))


def _attributes(f: Frame, name: str) -> list[object]:
    """An attribute of every card, by its bit."""
    lacking = [one for one in f.image.deck if not hasattr(one, name)]
    if lacking:
        hint = suggestion(name, vars(lacking[0])) or " Give it one, even if that is None."
        raise f.error(f"the card {lacking[0]} has no `{name}`.{hint}")
    return [getattr(one, name) for one in f.image.deck]


def _subsets(
    f: Frame, group: Value, /, *, size: ast.expr | None = None, total: ast.expr | None = None
) -> Value:
    among, sizes = cards(f, group), _sizes(f, f.value(size or _NONE))
    wanted = number_or_none(f, f.value(total or _NONE))
    ranks = f.image.intern([f.image.cell(rank) for rank in _attributes(f, "rank")]) if total else 0
    code = f.temp(f"subsets(m, {among}, {sizes}, {wanted}, {ranks}, {f.site()})")
    return Value(code, Table(CARDS, frozen=True, distinct=True))


def _sizes(f: Frame, size: Value) -> str:
    """As bits. With none given, it is every size but 0."""
    bits = f.temp("0")

    def allow(one: Value) -> None:
        code = f.temp(number(f, one))
        with f.block(f"if 0 <= {code} <= {limits.SUBSET_CARDS}"):
            f.emit(f"{bits} = {bits} | 1 << {code}")

    if size.kind == RANGE:
        visit(f, size, allow)
        return bits
    with f.block(f"if {number_or_none(f, size)} == {c.NONE}"):
        f.emit(f"{bits} = -2")
    allow(Value(f.held(size), INT))
    return bits


def _count_card(f: Frame, group: Value, /, one: ast.expr) -> Value:
    return Value(f.temp(f"copies_in(m, {cards(f, group)}, {card(f, f.value(one))})"), INT)


def _place(f: Frame, node: ast.expr) -> Value:
    place = present(f, f.value(node))
    if not is_holder(place.kind) and place.kind != UNKNOWN:
        hint = (
            "; pick one, as in self.hands[seat]"
            if isinstance(place.kind, ListType)
            else "; name one"
        )
        raise f.error(f"cards go to a Hand or a Pile, not to {describe(place.kind)}{hint}")
    return place


def _holder(f: Frame, value: Value) -> str:
    """The two arguments by which the runtime knows a pile or a hand, whose cards will move."""
    f.change()
    return f"{value.code}, {is_pile(f, value)}"


def _remembering(f: Frame) -> AbstractContextManager[None]:
    """A block that runs only in a game whose cards are being followed."""
    return f.block(f"if m[{c.JOURNAL}]")


def _face_up(f: Frame, node: ast.expr | None) -> str:
    return f.temp(f"whole({f.test(node)})") if node else "0"


def _is_one_card(value: Value) -> bool:
    return isinstance(value.kind, CardType)


def _as_set(f: Frame, value: Value) -> str:
    """A card, a list of cards or any group of them."""
    return f"span(m, {card(f, value)}, 1)" if _is_one_card(value) else f.temp(cards(f, value))


def _in_order(f: Frame, value: Value) -> str:
    """The same, as a new list. Every card of a pile is named by its place."""
    if value.kind == HOLDER:
        pile, hand = (Value(value.code, kind) for kind in (PILE, HAND))
        paths = (lambda: Value(_in_order(f, pile), INT)), (lambda: Value(_in_order(f, hand), INT))
        return either(f, is_pile(f, value), *paths).code
    if value.kind == PILE:
        return picked(f, value, length(f, value)).code
    if isinstance(value.kind, DictOf):
        raise f.error("cards are needed here, not a dict; put it in Cards(...)")
    listed = list_of(f, [value]) if _is_one_card(value) else copy_of(f, value)
    if item_kind(f, listed.kind) not in (f.image.card, UNKNOWN):
        visit(f, listed, lambda item: f.emit(card(f, item)))  # which refuses anything else
    return listed.code


def _transfer(f: Frame, source: Value, moving: Value, target: Value, face_up: str = "0") -> None:
    moving, site, to = present(f, moving), f.site(), _holder(f, target)
    check_move(f, source, target, face_up)
    if source.kind == PILE:
        f.linker.switches.turn_on(MARKS)
    if source.kind == PILE and _is_one_card(moving):
        f.emit(f"move_one(m, {source.code}, {to}, {moving.code}, {face_up}, {site})")
    elif source.kind == PILE or not (_is_one_card(moving) or moving.kind in (CARDS, HAND)):
        flags = face_up if is_card_group(moving.kind) else f"{face_up} | {c.BY_LOT}"
        listed = _in_order(f, moving)
        f.emit(f"move_listed(m, {_holder(f, source)}, {to}, {listed}, {flags}, {site})")
    else:
        group = _as_set(f, moving)
        code, many = (card(f, moving), "") if _is_one_card(moving) else (group, "_all")
        f.emit(f"take{many}(m, {source.code}, {code}, {site})")
        f.emit(f"put{many}(m, {to}, {code})")
        with _remembering(f):
            f.emit(f"note_cards(m, {c.PICKED}, {source.code}, {target.code}, {face_up}, {group})")


def _fill(f: Frame, holder: Value, /, cards: ast.expr) -> None:
    _transfer(f, Value(str(f.image.box), HAND), f.value(cards), holder)


def _move(
    f: Frame, holder: Value, /, cards: ast.expr, to: ast.expr, *, face_up: ast.expr | None = None
) -> None:
    _transfer(f, holder, f.value(cards), _place(f, to), _face_up(f, face_up))


def _move_all(f: Frame, holder: Value, /, to: ast.expr, *, face_up: ast.expr | None = None) -> None:
    empty(f, holder, _place(f, to), _face_up(f, face_up))


def empty(f: Frame, holder: Value, place: Value, face_up: str = "0") -> None:
    target, ordered = _holder(f, place), holder.kind == PILE
    check_move(f, holder, place, face_up)
    moving = f"m[{holder.code}]" if ordered else cards(f, holder)
    with _remembering(f):
        head = f"{c.EMPTIED}, {holder.code}, {place.code}, {face_up}"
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
    place = _place(f, to)
    dealt, seen = number(f, f.value(count)), _face_up(f, face_up)
    target = _holder(f, place)
    check_move(f, pile, place, seen)
    with _remembering(f):
        f.emit(f"note_pile(m, {c.DEALT}, {pile.code}, {place.code}, {seen}, {dealt})")
    f.emit(f"deal(m, {pile.code}, {target}, {dealt}, {f.site()})")


def _shuffle(f: Frame, pile: Value, /) -> None:
    f.change()
    f.emit(f"shuffle(m, {pile.code}, 1)")
    f.emit(f"note_removal(m, {pile.code}, 0, m[{pile.code}])")
    with _remembering(f):
        f.emit(f"note_pile(m, {c.SHUFFLED}, {pile.code}, 0, 0, m[{pile.code}])")


def _showing(f: Frame, *arguments: ast.expr | None) -> AbstractContextManager[None]:
    """Where a show's arguments are worked out. A playout needs only their effects, if any."""
    idle = all(is_idle(f, node) for node in arguments if node)
    return f.block(f"if m[{c.JOURNAL}] or {is_covered(f)}") if idle else nullcontext()


def _show(
    f: Frame, holder: Value, /, cards: ast.expr | None = None, *, to: ast.expr | None = None
) -> None:
    f.require_writable()
    with _showing(f, cards, to):
        given = f.value(cards or _NONE)
        shown = holder if given.kind == NOTHING else present(f, given)
        viewer = number_or_none(f, f.value(to or _NONE))
        if_covered(f, f"{viewer} != {c.NONE} and {viewer} == m[{c.COVER_BY}]")
        with _remembering(f):
            if holder.kind == PILE:
                if shown is not holder:
                    f.linker.switches.turn_on(MARKS)
                listed = _in_order(f, shown)
                f.emit(f"show_listed(m, {holder.code}, {listed}, {viewer}, {f.site()})")
            else:
                group, held = _as_set(f, shown), f"cards_at(m, {holder.code})"
                f.ensure(f"not some(without({group}, {held}))", c.CARD_MISSING)
                f.emit(f"note_cards(m, {c.SHOWN}, {holder.code}, 0, {viewer}, {group})")


def _show_none_of(f: Frame, holder: Value, /, cards: ast.expr) -> None:
    f.require_writable()
    if_covered(f, "False")
    with _showing(f, cards):
        lacked = _as_set(f, present(f, f.value(cards)))
        with _remembering(f):
            f.emit(f"note_cards(m, {c.LACKED}, {holder.code}, 0, 0, {lacked})")


CARD_SET: dict[str, Method] = {"count": _count_card, "subsets": _subsets, "where": _where}
HAND_METHODS: dict[str, Method] = CARD_SET | {
    "fill": _fill,
    "move": _move,
    "move_all": _move_all,
    "show": _show,
    "show_none_of": _show_none_of,
}
PILE_METHODS: dict[str, Method] = HAND_METHODS | {"deal": _deal, "shuffle": _shuffle}
