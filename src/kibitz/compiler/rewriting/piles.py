"""The methods of piles, hands and card sets, as calls on the runtime."""

from __future__ import annotations

import ast
from contextlib import AbstractContextManager

from kibitz.compiler import cells as c
from kibitz.compiler.rewriting.access import (
    card,
    cards,
    is_pile,
    number,
    number_or_none,
)
from kibitz.compiler.rewriting.containers import Method
from kibitz.compiler.rewriting.frame import Frame
from kibitz.compiler.rewriting.merging import either
from kibitz.compiler.rewriting.narration import unspoken
from kibitz.compiler.rewriting.tables import among, look_up, present
from kibitz.compiler.shapes import (
    CARDS,
    HAND,
    INT,
    PILE,
    UNKNOWN,
    Table,
    Value,
    describe,
    is_holder,
    is_scalar,
)
from kibitz.engine.cards import Cards
from kibitz.engine.kinds import Choice, ListOf, OneCard
from kibitz.engine.words import suggestion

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
    if isinstance(value.kind, Choice):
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
    among = cards(f, group)
    count, wanted = (number_or_none(f, f.value(node or _NONE)) for node in (size, total))
    ranks = f.image.intern([f.image.cell(rank) for rank in _attributes(f, "rank")]) if total else 0
    code = f.temp(f"subsets(m, {among}, {count}, {wanted}, {ranks}, {f.site()})")
    return Value(code, Table(CARDS, frozen=True, distinct=True))


def _count_card(f: Frame, group: Value, /, one: ast.expr) -> Value:
    return Value(f.temp(f"copies_in(m, {cards(f, group)}, {card(f, f.value(one))})"), INT)


def _place(f: Frame, node: ast.expr) -> Value:
    place = present(f, f.value(node))
    if not is_holder(place.kind) and place.kind != UNKNOWN:
        hint = "; pick one, as in self.hands[seat]" if isinstance(place.kind, ListOf) else ""
        raise f.error(f"cards go to a Hand or a Pile, not to {describe(place.kind)}{hint}")
    return place


def _holder(f: Frame, value: Value) -> str:
    """The two arguments by which the runtime knows a pile or a hand, whose cards will move."""
    f.changes += 1
    return f"{value.code}, {is_pile(f, value)}"


def _remembering(f: Frame) -> AbstractContextManager[None]:
    """A block that runs only in a game whose cards are being followed."""
    return f.block(f"if m[{c.JOURNAL}]")


def _face_up(f: Frame, node: ast.expr | None) -> str:
    unspoken(f, None, node)
    return f"whole({f.test(node)})" if node else "0"


def _some_cards(f: Frame, value: Value) -> str:
    """A card, a list of cards or any group of them, as a set."""
    if isinstance(present(f, value).kind, OneCard):
        return f"span(m, {value.code}, 1)"
    return f.temp(cards(f, value))


def _transfer(
    f: Frame, source: Value, moving: Value, target: Value, face_up: ast.expr | None = None
) -> None:
    group, to = _some_cards(f, moving), _holder(f, target)
    code, many = (
        (moving.code, "") if isinstance(present(f, moving).kind, OneCard) else (group, "_all")
    )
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
    _transfer(f, holder, f.value(cards), _place(f, to), face_up)


def _move_all(f: Frame, holder: Value, /, to: ast.expr, *, face_up: ast.expr | None = None) -> None:
    empty(f, holder, _place(f, to), face_up)


def empty(f: Frame, holder: Value, place: Value, face_up: ast.expr | None = None) -> None:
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
    place = _place(f, to)
    target, dealt = _holder(f, place), number(f, f.value(count))
    with _remembering(f):
        seen = _face_up(f, face_up)
        f.emit(f"note_pile(m, {c.DEALT}, {pile.code}, {place.code}, {seen}, {dealt})")
    f.emit(f"deal(m, {pile.code}, {target}, {dealt}, {f.site()})")


def _shuffle(f: Frame, pile: Value, /) -> None:
    f.changes += 1
    f.emit(f"shuffle(m, {pile.code}, 1)")
    with _remembering(f):
        f.emit(f"note_pile(m, {c.SHUFFLED}, {pile.code}, 0, 0, m[{pile.code}])")


def _show(
    f: Frame, holder: Value, /, cards: ast.expr | None = None, *, to: ast.expr | None = None
) -> None:
    unspoken(f, None, cards, to)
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
    unspoken(f, None, cards)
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
