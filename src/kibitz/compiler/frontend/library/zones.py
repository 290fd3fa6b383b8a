"""The methods of piles, hands and card sets, as calls on the runtime."""

import ast
from contextlib import AbstractContextManager, nullcontext

from kibitz.compiler import cells as c
from kibitz.compiler.frontend import prelude
from kibitz.compiler.frontend import types as t
from kibitz.compiler.frontend.emit.access import (
    card_code,
    cards_code,
    int_code,
    is_pile,
    item_type,
    length,
    optional_int_code,
)
from kibitz.compiler.frontend.emit.branches import if_else
from kibitz.compiler.frontend.emit.cursors import visit
from kibitz.compiler.frontend.emit.emitter import USES_MARKS, Emitter
from kibitz.compiler.frontend.emit.invocation import call
from kibitz.compiler.frontend.emit.lookup_tables import (
    is_among,
    look_up,
    materialise,
    require_value,
)
from kibitz.compiler.frontend.emit.loops import copy_of, list_of, select_items
from kibitz.compiler.frontend.emit.narration import is_pure
from kibitz.compiler.frontend.library.containers import Handler
from kibitz.compiler.frontend.library.in_play import admit, pile_of, take_records
from kibitz.compiler.frontend.library.unseen_blocks import (
    check_move,
    is_in_unseen,
    require_if_unseen,
)
from kibitz.compiler.frontend.types import Test, Value
from kibitz.engine import limits
from kibitz.engine.components.cards import Cards
from kibitz.engine.components.zones import ONLY_PILES_HAVE_BOTTOMS
from kibitz.engine.model.types import CardType, ChoiceType, InPlayType, ListType, RecordType
from kibitz.util.text import suggestion

_ONE, _NONE = ast.Constant(1), ast.Constant(None)


def _where(f: Emitter, group: Value, /, **wanted: ast.expr) -> Value:
    result = cards_code(f, group)
    for name, node in wanted.items():
        result = f"bits_and({result}, {_cards_having(f, name, f.value(node)).code})"
    return Value(result, t.CARDS)


def _cards_having(f: Emitter, name: str, value: Value) -> Value:
    """The game's cards whose attribute has this value."""
    deck = f.layout.spec.cards
    try:
        table = {one: deck.where(**{name: one}) for one in _attributes(f, name)}
    except TypeError:
        raise f.error(f"where() can't compare the cards' {name}") from None
    if value.is_constant:
        return f.constant(deck.where(**{name: value.constant}))
    if not t.is_scalar(value.type):
        raise f.error(f"where() can't compare {name} with {t.describe(value.type)}; use a loop")
    if isinstance(value.type, ChoiceType):
        return look_up(f, {one: table.get(one, Cards()) for one in value.type.values}, value)
    found = is_among(f, value, table)
    return if_else(f, found, lambda: look_up(f, table, value), lambda: f.constant(Cards()))


def _attributes(f: Emitter, name: str) -> list[object]:
    """The value of this attribute for every card, in the order of the cards' bits."""
    lacking = [one for one in f.layout.deck if not hasattr(one, name)]
    if lacking:
        hint = suggestion(name, vars(lacking[0])) or " Give it one, even if that is None."
        raise f.error(f"the card {lacking[0]} has no `{name}`.{hint}")
    return [getattr(one, name) for one in f.layout.deck]


def _subsets(
    f: Emitter, group: Value, /, *, size: ast.expr | None = None, total: ast.expr | None = None
) -> Value:
    source, sizes = cards_code(f, group), _sizes(f, f.value(size or _NONE))
    wanted = optional_int_code(f, f.value(total or _NONE))
    ranks = (
        f.layout.intern([f.layout.cell(rank) for rank in _attributes(f, "rank")]) if total else 0
    )
    code = f.temp(f"subsets(m, {source}, {sizes}, {wanted}, {ranks}, {f.site()})")
    return Value(code, t.SequenceType(t.CARDS, frozen=True, distinct=True))


def _sizes(f: Emitter, size: Value) -> str:
    """The code for the allowed sizes, as bits. If none is given, every size but 0 is allowed."""
    bits = f.temp("0")

    def allow(one: Value) -> None:
        code = f.temp(int_code(f, one))
        with f.block(f"if 0 <= {code} <= {limits.SUBSET_CARDS}"):
            f.emit(f"{bits} = {bits} | 1 << {code}")

    if size.type == t.RANGE:
        visit(f, size, allow)
        return bits
    with f.block(f"if {optional_int_code(f, size)} == {c.NONE}"):
        f.emit(f"{bits} = -2")
    allow(Value(f.code_of(size), t.INT))
    return bits


def _count_card(f: Emitter, group: Value, /, one: ast.expr) -> Value:
    return Value(
        f.temp(f"copies_in(m, {cards_code(f, group)}, {card_code(f, f.value(one))})"), t.INT
    )


def _target_zone(f: Emitter, node: ast.expr) -> Value:
    to_zone = require_value(f, f.value(node))
    if not t.is_zone(pile_of(to_zone).type) and to_zone.type != t.UNKNOWN:
        is_list = isinstance(to_zone.type, ListType)
        hint = "; pick one, as in self.hands[seat]" if is_list else "; name one"
        raise f.error(f"cards go to a Hand or a Pile, not to {t.describe(to_zone.type)}{hint}")
    return to_zone


def _zone_arguments(f: Emitter, value: Value) -> str:
    """The address of a zone whose cards will move, and whether it is a pile, as two arguments."""
    f.record_change()
    return f"{value.code}, {is_pile(f, value)}"


def _if_logging(f: Emitter) -> AbstractContextManager[None]:
    """A block that runs only while card events are being logged."""
    return f.block(f"if m[{c.EVENT_LOG}]")


def _face_up(f: Emitter, node: ast.expr | None) -> str:
    return f.temp(f"as_int({f.test(node)})") if node else "0"


def _to_bottom(f: Emitter, node: ast.expr | None, target: Value) -> Test:
    """Whether cards go under their target, which must then be a pile."""
    wanted = f.test(node) if node else False
    if wanted is False or target.type == t.UNKNOWN:
        return False
    wanted = wanted if wanted is True else f.temp(wanted)
    if target.type == t.HAND or isinstance(target.type, InPlayType):
        if wanted is True:
            raise f.error(ONLY_PILES_HAVE_BOTTOMS)
        f.ensure(f"not {wanted}", c.WRONG_TYPE)
        return False
    if target.type != t.PILE:
        in_play = getattr(target.type, "in_play", None)
        piles = {*f.layout.addresses(t.PILE)} - {*(f.layout.addresses(in_play) if in_play else ())}
        f.ensure(f"not {wanted} or {is_among(f, Value(target.code, t.INT), piles)}", c.WRONG_TYPE)
    return wanted


def _tuck(f: Emitter, target: Value, count: str, bottom: Test) -> None:
    if bottom:
        with nullcontext() if bottom is True else f.block(f"if {bottom}"):
            f.emit(f"tuck_under(m, {target.code}, {count})")


def _is_one_card(value: Value) -> bool:
    return isinstance(value.type, CardType)


def _as_set(f: Emitter, value: Value) -> str:
    """The code for a card, a list of cards or a zone, as a set."""
    if _is_one_card(value):
        return f"bit_range(m, {card_code(f, value)}, 1)"
    return f.temp(cards_code(f, value))


def _as_list(f: Emitter, value: Value) -> str:
    """The code for the same as a new list. A pile's cards are marked as chosen by position."""
    if value.type == t.ZONE:
        pile, hand = (Value(value.code, typ) for typ in (t.PILE, t.HAND))
        paths = (lambda: Value(_as_list(f, pile), t.INT)), (lambda: Value(_as_list(f, hand), t.INT))
        return if_else(f, is_pile(f, value), *paths).code
    if value.type == t.PILE:
        return select_items(f, value, length(f, value)).code
    if isinstance(value.type, t.DictType):
        raise f.error("cards are needed here, not a dict; put it in Cards(...)")
    listed = list_of(f, [value]) if _is_one_card(value) else copy_of(f, value)
    if item_type(f, listed.type) not in (f.layout.card_type, t.UNKNOWN):
        visit(f, listed, lambda item: f.emit(card_code(f, item)))  # This refuses the item.
    return listed.code


def _transfer(
    f: Emitter,
    source: Value,
    moving: Value,
    target: Value,
    face_up: str = "0",
    bottom: Test = False,
) -> None:
    moving, site, to = require_value(f, moving), f.site(), _zone_arguments(f, target)
    check_move(f, source, target, face_up)
    count = "1"
    if source.type == t.PILE:
        f.program.features.turn_on(USES_MARKS)
    if source.type == t.PILE and _is_one_card(moving):
        f.emit(f"move_one(m, {source.code}, {to}, {moving.code}, {face_up}, {site})")
    elif source.type == t.PILE or not (_is_one_card(moving) or moving.type in (t.CARDS, t.HAND)):
        flags = face_up if t.is_card_group(moving.type) else f"{face_up} | {c.BY_CHANCE}"
        listed = _as_list(f, moving)
        f.emit(f"move_listed(m, {_zone_arguments(f, source)}, {to}, {listed}, {flags}, {site})")
        count = f"m[{listed}]"
    else:
        group = _as_set(f, moving)
        code, many = (card_code(f, moving), "") if _is_one_card(moving) else (group, "_all")
        f.emit(f"take{many}(m, {source.code}, {code}, {site})")
        f.emit(f"put{many}(m, {to}, {code})")
        with _if_logging(f):
            f.emit(f"log_cards(m, {c.PICKED}, {source.code}, {target.code}, {face_up}, {group})")
        count = f"popcount({group})"
    _tuck(f, target, count, bottom)


def _fill(f: Emitter, zone: Value, /, cards: ast.expr) -> None:
    _transfer(f, Value(str(f.layout.box), t.HAND), f.value(cards), pile_of(zone))
    admit(f, zone)


def _move(
    f: Emitter,
    zone: Value,
    /,
    cards: ast.expr,
    to: ast.expr,
    *,
    face_up: ast.expr | None = None,
    bottom: ast.expr | None = None,
) -> None:
    moving, target = f.value(cards), _target_zone(f, to)
    _transfer(f, zone, moving, pile_of(target), _face_up(f, face_up), _to_bottom(f, bottom, target))
    admit(f, target)


def _move_all(
    f: Emitter,
    zone: Value,
    /,
    to: ast.expr,
    *,
    face_up: ast.expr | None = None,
    bottom: ast.expr | None = None,
) -> None:
    target = _target_zone(f, to)
    move_all_cards(f, zone, pile_of(target), _face_up(f, face_up), _to_bottom(f, bottom, target))
    admit(f, target)


def move_all_cards(
    f: Emitter, zone: Value, to_zone: Value, face_up: str = "0", bottom: Test = False
) -> None:
    target, ordered = _zone_arguments(f, to_zone), zone.type == t.PILE
    check_move(f, zone, to_zone, face_up)
    moving = f"m[{zone.code}]" if ordered else cards_code(f, zone)
    count = f.temp(moving if ordered else f"popcount({moving})") if bottom else "0"
    with _if_logging(f):
        head = f"{c.MOVED_ALL}, {zone.code}, {to_zone.code}, {face_up}"
        f.emit(f"log_{'pile' if ordered else 'cards'}(m, {head}, {moving})")
    if ordered:
        f.emit(f"empty_pile(m, {zone.code}, {target})")
    else:
        f.emit(f"store_bits(m, {zone.code}, {f.zero(t.CARDS)})")
        f.emit(f"put_all(m, {target}, {moving})")
    _tuck(f, to_zone, count, bottom)


def _deal(
    f: Emitter,
    pile: Value,
    /,
    to: ast.expr,
    count: ast.expr = _ONE,
    *,
    face_up: ast.expr | None = None,
    bottom: ast.expr | None = None,
) -> None:
    target = _target_zone(f, to)
    dealt, seen = int_code(f, f.value(count)), _face_up(f, face_up)
    _deal_cards(f, pile, pile_of(target), dealt, seen, _to_bottom(f, bottom, target))
    admit(f, target)


def _deal_cards(
    f: Emitter, pile: Value, to_zone: Value, dealt: str, seen: str, bottom: Test
) -> None:
    target = _zone_arguments(f, to_zone)
    check_move(f, pile, to_zone, seen)

    def under() -> Value:
        f.emit(f"deal_under(m, {pile.code}, {to_zone.code}, {dealt}, {seen}, {f.site()})")
        return f.constant(None)

    def on_top() -> Value:
        with _if_logging(f):
            f.emit(f"log_pile(m, {c.DEALT}, {pile.code}, {to_zone.code}, {seen}, {dealt})")
        f.emit(f"deal(m, {pile.code}, {target}, {dealt}, {f.site()})")
        return f.constant(None)

    if_else(f, bottom, under, on_top)


def _shuffle(f: Emitter, pile: Value, /) -> None:
    f.record_change()
    f.emit(f"shuffle(m, {pile.code}, 1)")
    f.emit(f"log_removal(m, {pile.code}, 0, m[{pile.code}])")
    with _if_logging(f):
        f.emit(f"log_pile(m, {c.SHUFFLED}, {pile.code}, 0, 0, m[{pile.code}])")


def _show_block(f: Emitter, *arguments: ast.expr | None) -> AbstractContextManager[None]:
    """The block in which to evaluate a show's arguments. A playout skips pure ones."""
    idle = all(is_pure(f, node) for node in arguments if node)
    return f.block(f"if m[{c.EVENT_LOG}] or {is_in_unseen(f)}") if idle else nullcontext()


def _show(
    f: Emitter, zone: Value, /, cards: ast.expr | None = None, *, to: ast.expr | None = None
) -> None:
    f.require_writable()
    with _show_block(f, cards, to):
        given = f.value(cards or _NONE)
        shown = zone if given.type == t.NONE_TYPE else require_value(f, given)
        viewer = optional_int_code(f, f.value(to or _NONE))
        require_if_unseen(f, f"{viewer} != {c.NONE} and {viewer} == m[{c.UNSEEN_BY}]")
        with _if_logging(f):
            if zone.type == t.PILE:
                if shown is not zone:
                    f.program.features.turn_on(USES_MARKS)
                listed = _as_list(f, shown)
                f.emit(f"show_listed(m, {zone.code}, {listed}, {viewer}, {f.site()})")
            else:
                group, held = _as_set(f, shown), f"load_bits(m, {zone.code})"
                f.ensure(f"not any_bit(bits_minus({group}, {held}))", c.CARD_MISSING)
                f.emit(f"log_cards(m, {c.SHOWN}, {zone.code}, 0, {viewer}, {group})")


def _show_none_of(f: Emitter, zone: Value, /, cards: ast.expr) -> None:
    f.require_writable()
    require_if_unseen(f, False)
    with _show_block(f, cards):
        absent = _as_set(f, require_value(f, f.value(cards)))
        with _if_logging(f):
            f.emit(f"log_cards(m, {c.SHOWN_ABSENT}, {zone.code}, 0, 0, {absent})")


def _show_which(f: Emitter, pile: Value, /, cards: ast.expr) -> None:
    f.require_writable()
    require_if_unseen(f, False)
    with _show_block(f, cards):
        named = _as_set(f, require_value(f, f.value(cards)))
        firsts = f.constant(Cards(f.layout.card_type.values))  # one copy of each card
        with _if_logging(f):
            f.emit(f"log_which(m, {pile.code}, bits_and({named}, {firsts.code}))")


def _move_records(
    f: Emitter, zone: Value, /, records: ast.expr, to: ast.expr, *, bottom: ast.expr | None = None
) -> None:
    given, target = require_value(f, f.value(records)), _target_zone(f, to)
    given = list_of(f, [given]) if isinstance(given.type, RecordType) else given
    assert isinstance(zone.type, InPlayType)
    if _is_one_card(given) or item_type(f, (given := copy_of(f, given)).type) == f.layout.card_type:
        raise f.error(
            f"copies in play may differ, so move the {zone.type.record.cls.__name__} itself"
        )
    at = call(f, prelude.positions_of, materialise(f, zone), given)
    cards = call(f, prelude.at_positions, pile_of(zone), at)
    _transfer(f, pile_of(zone), cards, pile_of(target), "0", _to_bottom(f, bottom, target))
    admit(f, target, take_records(f, zone, at))


def _move_all_records(
    f: Emitter, zone: Value, /, to: ast.expr, *, bottom: ast.expr | None = None
) -> None:
    target, every = _target_zone(f, to), Value(f"(0, {length(f, zone)}, 1)", t.RANGE)
    move_all_cards(f, pile_of(zone), pile_of(target), "0", _to_bottom(f, bottom, target))
    admit(f, target, take_records(f, zone, copy_of(f, every)))


def _deal_records(
    f: Emitter,
    zone: Value,
    /,
    to: ast.expr,
    count: ast.expr = _ONE,
    *,
    bottom: ast.expr | None = None,
) -> None:
    target, dealt = _target_zone(f, to), f.temp(int_code(f, f.value(count)))
    last = f"{length(f, zone)} - 1"
    _deal_cards(f, pile_of(zone), pile_of(target), dealt, "0", _to_bottom(f, bottom, target))
    topmost = Value(f"({last}, {last} - {dealt}, -1)", t.RANGE)
    admit(f, target, take_records(f, zone, copy_of(f, topmost)))


def _index_of_record(f: Emitter, zone: Value, /, record: ast.expr) -> Value:
    return call(f, prelude.position_of, materialise(f, zone), f.value(record))


IN_PLAY_METHODS: dict[str, Handler] = {
    "deal": _deal_records,
    "fill": _fill,
    "index": _index_of_record,
    "move": _move_records,
    "move_all": _move_all_records,
}
CARD_SET_METHODS: dict[str, Handler] = {"count": _count_card, "subsets": _subsets, "where": _where}
HAND_METHODS: dict[str, Handler] = CARD_SET_METHODS | {
    "fill": _fill,
    "move": _move,
    "move_all": _move_all,
    "show": _show,
    "show_none_of": _show_none_of,
}
PILE_METHODS: dict[str, Handler] = HAND_METHODS | {
    "deal": _deal,
    "shuffle": _shuffle,
    "show_which": _show_which,
}
