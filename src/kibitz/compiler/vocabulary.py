"""The methods of games, piles, hands and card sets, as calls on the runtime."""

from __future__ import annotations

import ast
from contextlib import AbstractContextManager

from kibitz.compiler import cells as c
from kibitz.compiler.access import (
    card,
    cards,
    checked_seat,
    is_pile,
    number,
    number_or_none,
    read_item,
)
from kibitz.compiler.comparisons import comparison
from kibitz.compiler.containers import Method
from kibitz.compiler.frame import Frame, Ready
from kibitz.compiler.loops import COMPREHENSION, Collector, collect, each
from kibitz.compiler.members import Bound
from kibitz.compiler.merging import dispatch, either
from kibitz.compiler.shapes import (
    CARDS,
    HAND,
    INT,
    PILE,
    UNKNOWN,
    WORDS,
    Table,
    Value,
    describe,
    is_holder,
    is_scalar,
)
from kibitz.compiler.tables import among, look_up, present
from kibitz.engine import limits
from kibitz.engine.cards import Cards
from kibitz.engine.errors import RulesError
from kibitz.engine.kinds import Choice, ListOf, OneCard
from kibitz.engine.syntax import first_change
from kibitz.engine.words import suggestion

_ONE, _SIX, _NONE = ast.Constant(1), ast.Constant(6), ast.Constant(None)


# Words


def unspoken(f: Frame, _: Value | None, /, *said: ast.AST | None, **more: ast.expr) -> None:
    """Narration is compiled out, which is sound only if it changes nothing."""
    nodes = [node for node in (*said, *more.values()) if node]
    binds = any(isinstance(part, ast.NamedExpr) for node in nodes for part in ast.walk(node))
    if binds or first_change(nodes, f.function, f.image.rules.cls, locally=True):
        raise f.error("words for the players must not change anything; do that on its own line")


def words(f: Frame, /, *parts: ast.expr, **more: ast.expr) -> Value:
    """Text that is made during play is never made, since it can only be said."""
    unspoken(f, None, *parts, **more)
    return Value("0", WORDS)


def is_narration(node: ast.stmt) -> bool:
    """Whether an `if` only chooses what to say."""
    match node:
        case ast.If(test, body, otherwise):
            plain = not any(isinstance(part, ast.Call | ast.NamedExpr) for part in ast.walk(test))
            return plain and all(map(is_narration, body + otherwise))
        case ast.Expr(ast.Call(ast.Attribute(ast.Name("self"), "say" | "tell"))):
            return True
    return False


# Game


def _ask(
    f: Frame, _: Value, /, seat: ast.expr, *moves: ast.expr, prompt: ast.expr | None = None
) -> None:
    asked = f"1 << {checked_seat(f, f.value(seat))}"
    unspoken(f, None, prompt)
    _decide(f, asked, _verbs(f, moves), "0")


def _ask_sealed(
    f: Frame,
    _: Value,
    /,
    seats: ast.expr,
    *moves: ast.expr,
    then: ast.expr,
    prompt: ast.expr | None = None,
) -> None:
    def numbered(resume: object) -> Value:
        if not isinstance(resume, Bound):
            raise f.error("`then` must name a method of the game, as in then=self.reveal")
        return f.constant(f.linker.continuation(resume.function))

    asked, resume = _seat_bits(f, seats), f.value(then)
    number = dispatch(f, resume, numbered) if type(resume.kind) is Choice else numbered(None)
    unspoken(f, None, prompt)
    _decide(f, asked, _verbs(f, moves), number.code)


def _end(
    f: Frame,
    _: Value,
    /,
    reason: ast.expr,
    *,
    winners: ast.expr | None = None,
    reveal: ast.expr | None = None,
) -> None:
    unspoken(f, None, reason, reveal)
    if winners is None and not f.image.rules.defines("score"):
        raise f.error("define score(), or give end() its winners")
    f.emit(f"m[{c.WINNERS}] = {c.BY_SCORE}")
    if winners and not isinstance(winners, ast.List | COMPREHENSION):  # so it may be None
        given = f.value(winners)
        with f.block(f"if {comparison(f, ast.IsNot(), given, f.constant(None))}"):
            f.emit(f"m[{c.WINNERS}] = {_seat_bits(f, Ready(given))}")
    elif winners:
        f.emit(f"m[{c.WINNERS}] = {_seat_bits(f, winners)}")
    _decide(f, "0", "0", "0")


def _decide(f: Frame, seats: str, verbs: str, then: str) -> None:
    f.changes += 1
    f.emit(f"decide(m, {seats}, {verbs}, {then}, {f.site()})")


def _verbs(f: Frame, moves: tuple[ast.expr, ...]) -> str:
    """As bits."""

    def bits(*named: object) -> int:
        try:
            verbs = f.image.rules.asked([isinstance(one, Bound) and one.function for one in named])
        except RulesError as error:
            raise f.error(str(error)) from None
        return sum(1 << verb.number for verb in verbs)

    values = [f.value(move.value if isinstance(move, ast.Starred) else move) for move in moves]
    if all(value.known for value in values) and not any(isinstance(m, ast.Starred) for m in moves):
        return str(bits(*(value.constant for value in values)))
    chosen = f.temp("0")

    def add(move: Value) -> None:
        if type(move.kind) is not Choice and move.kind != UNKNOWN:
            bits(None)
        one = dispatch(f, move, lambda named: f.constant(bits(named)))
        f.emit(f"{chosen} = {chosen} | {one.code}")

    for move, value in zip(moves, values, strict=True):
        if isinstance(move, ast.Starred):
            each(f, Ready(value), add)
        else:
            add(value)
    return f"({chosen} or {bits()})"


def _seat_bits(f: Frame, seats: ast.expr) -> str:
    bits = f.temp("0")

    def add(seat: Value) -> None:
        f.emit(f"{bits} = {bits} | 1 << {checked_seat(f, seat)}")

    if isinstance(seats, ast.List) and not any(isinstance(s, ast.Starred) for s in seats.elts):
        for node in seats.elts:
            add(f.value(node))
        return bits
    if isinstance(seats, Ready) and seats.value.kind == INT:
        raise f.error("give a list of seats, as in [seat]")
    each(f, seats, add)
    return bits


def _roll_die(f: Frame, _: Value, /, sides: ast.expr = _SIX) -> Value:
    count = number(f, f.value(sides))
    f.ensure(f"({count} >= 1) & ({count} <= {limits.NUMBER})", c.BAD_VALUE)
    f.changes += 1
    return Value(f.temp(f"below(m, {c.CHANCE}, {count}) + 1"), INT)


def _shuffled(f: Frame, _: Value, /, items: ast.expr) -> Value:
    lots = collect(f, items)
    f.changes += 1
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


def _pass_around(f: Frame, _: Value, /, hands: ast.expr, steps: ast.expr = _ONE) -> None:
    places, spare = f.value(hands), Value(str(f.image.in_transit), HAND)
    if not (isinstance(places.kind, ListOf) and places.kind.per_seat and places.kind.item == HAND):
        raise f.error("pass_around() takes a field that is PerSeat[Hand]")
    back, start, passed = f.temp(number(f, f.value(steps))), f.temp("0"), f.temp("0")
    with f.block(f"while {passed} < m[{c.PLAYERS}]"):
        empty, giver = f.temp(start), f.temp(f"left_of(m, {start} - {back})")
        _empty(f, read_item(f, places, start), spare)
        with f.block(f"while {giver} != {start}"):
            _empty(f, read_item(f, places, giver), read_item(f, places, empty))
            f.emit(f"{empty}, {giver} = {giver}, left_of(m, {giver} - {back})")
            f.emit(f"{passed} = {passed} + 1")
        _empty(f, spare, read_item(f, places, empty))
        f.emit(f"{start}, {passed} = {start} + 1, {passed} + 1")


GAME: dict[str, Method] = {
    "ask": _ask,
    "ask_sealed": _ask_sealed,
    "clockwise": _clockwise,
    "end": _end,
    "left_of": _left_of,
    "linger": unspoken,
    "pass_around": _pass_around,
    "roll_die": _roll_die,
    "say": unspoken,
    "shuffled": _shuffled,
    "tell": unspoken,
}


# Cards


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
    _empty(f, holder, _place(f, to), face_up)


def _empty(f: Frame, holder: Value, place: Value, face_up: ast.expr | None = None) -> None:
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
