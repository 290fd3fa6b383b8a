"""The methods of `Game`, as calls on the runtime."""

from __future__ import annotations

import ast

from kibitz.compiler import cells as c
from kibitz.compiler.rewriting.access import (
    checked_seat,
    item_kind,
    number,
    read_item,
)
from kibitz.compiler.rewriting.comparisons import comparison
from kibitz.compiler.rewriting.containers import Method
from kibitz.compiler.rewriting.covering import if_covered
from kibitz.compiler.rewriting.frame import Frame, Ready
from kibitz.compiler.rewriting.loops import COMPREHENSION, Collector, collect, each
from kibitz.compiler.rewriting.members import Bound
from kibitz.compiler.rewriting.merging import dispatch
from kibitz.compiler.rewriting.narration import unspoken
from kibitz.compiler.rewriting.piles import empty
from kibitz.compiler.shapes import (
    HAND,
    INT,
    UNKNOWN,
    Value,
    required,
)
from kibitz.engine import limits
from kibitz.engine.errors import RulesError
from kibitz.engine.model.types import CardType, ChoiceType, ListType

_ONE, _SIX = ast.Constant(1), ast.Constant(6)


def _ask(
    f: Frame, _: Value, /, seat: ast.expr, *moves: ast.expr, prompt: ast.expr | None = None
) -> None:
    asked = f"1 << {checked_seat(f, f.value(seat))}"
    verbs = _verbs(f, moves)
    unspoken(f, prompt)
    _decide(f, asked, verbs, "0")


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

    asked, verbs, resume = _seat_bits(f, seats), _verbs(f, moves), f.value(then)
    number = dispatch(f, resume, numbered) if type(resume.kind) is ChoiceType else numbered(None)
    unspoken(f, prompt)
    _decide(f, asked, verbs, number.code)


def _end(
    f: Frame,
    _: Value,
    /,
    reason: ast.expr,
    *,
    winners: ast.expr | None = None,
    reveal: ast.expr | None = None,
) -> None:
    unspoken(f, reason)
    if winners is None and not f.image.rules.defines("score"):
        raise f.error("define score(), or give end() its winners")
    f.emit(f"m[{c.WINNERS}] = {c.BY_SCORE}")
    if winners and not isinstance(winners, ast.List | COMPREHENSION):  # so it may be None
        given = f.value(winners)
        with f.block(f"if {comparison(f, ast.IsNot(), given, f.constant(None))}"):
            f.emit(f"m[{c.WINNERS}] = {_seat_bits(f, Ready(given))}")
    elif winners:
        f.emit(f"m[{c.WINNERS}] = {_seat_bits(f, winners)}")
    unspoken(f, reveal)
    _decide(f, "0", "0", "0")


def _decide(f: Frame, seats: str, verbs: str, then: str) -> None:
    f.change()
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
        if type(move.kind) is not ChoiceType and move.kind != UNKNOWN:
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
    _draw_lots(f)
    return Value(f.temp(f"below(m, {c.CHANCE}, {count}) + 1"), INT)


def _shuffled(f: Frame, _: Value, /, items: ast.expr) -> Value:
    lots = collect(f, items)
    _draw_lots(f)
    f.emit(f"shuffle(m, {lots.code}, {f.image.stride(lots.kind)})")
    if isinstance(required(item_kind(f, lots.kind)), CardType):
        f.emit(f"drawn_by_lot(m, {lots.code})")
    return lots


def _draw_lots(f: Frame) -> None:
    f.change()
    f.emit(f"m[{c.DREW_LOTS}] = 1")


def _linger(f: Frame, _: Value, /) -> None:
    f.require_writable()
    if_covered(f, "False")


def _tell(f: Frame, _: Value, /, *said: ast.expr, **named: ast.expr) -> None:
    unspoken(f, *said, *named.values())
    f.require_writable()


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
    if not (
        isinstance(places.kind, ListType) and places.kind.per_seat and places.kind.item == HAND
    ):
        raise f.error("pass_around() takes a field that is PerSeat[Hand]")
    back, start, passed = f.temp(number(f, f.value(steps))), f.temp("0"), f.temp("0")
    with f.block(f"while {passed} < m[{c.PLAYERS}]"):
        gap, giver = f.temp(start), f.temp(f"left_of(m, {start} - {back})")
        empty(f, read_item(f, places, start), spare)
        with f.block(f"while {giver} != {start}"):
            empty(f, read_item(f, places, giver), read_item(f, places, gap))
            f.emit(f"{gap}, {giver} = {giver}, left_of(m, {giver} - {back})")
            f.emit(f"{passed} = {passed} + 1")
        empty(f, spare, read_item(f, places, gap))
        f.emit(f"{start}, {passed} = {start} + 1, {passed} + 1")


GAME: dict[str, Method] = {
    "ask": _ask,
    "ask_sealed": _ask_sealed,
    "clockwise": _clockwise,
    "end": _end,
    "left_of": _left_of,
    "linger": _linger,
    "pass_around": _pass_around,
    "roll_die": _roll_die,
    "say": _tell,
    "shuffled": _shuffled,
    "tell": _tell,
}
