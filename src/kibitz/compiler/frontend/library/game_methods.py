"""The methods of `Game`, as calls on the runtime."""

import ast

from kibitz.compiler import cells as c
from kibitz.compiler.frontend import types as t
from kibitz.compiler.frontend.emit.access import (
    int_code,
    item_type,
    optional_int_code,
    read_item,
    seat_code,
)
from kibitz.compiler.frontend.emit.branches import dispatch
from kibitz.compiler.frontend.emit.comparisons import comparison
from kibitz.compiler.frontend.emit.emitter import Emitter, Evaluated
from kibitz.compiler.frontend.emit.lookup_tables import look_up
from kibitz.compiler.frontend.emit.loops import COMPREHENSION, ListBuilder, collect, for_each
from kibitz.compiler.frontend.emit.narration import emit_effects, note_reason
from kibitz.compiler.frontend.library.containers import Handler
from kibitz.compiler.frontend.library.members import BoundMethod
from kibitz.compiler.frontend.library.unseen_blocks import require_if_unseen
from kibitz.compiler.frontend.library.zones import move_all_cards
from kibitz.compiler.frontend.types import Value
from kibitz.engine import limits
from kibitz.engine.components.dice import Die
from kibitz.engine.errors import RulesError
from kibitz.engine.model.types import CardType, ChoiceType, ListType

_ONE, _SIX, _NONE = ast.Constant(1), ast.Constant(6), ast.Constant(None)


def _ask(
    f: Emitter, _: Value, /, seat: ast.expr, *moves: ast.expr, prompt: ast.expr | None = None
) -> None:
    asked = f"1 << {seat_code(f, f.value(seat))}"
    verbs = verb_bits(f, moves)
    emit_effects(f, prompt)
    _decide(f, asked, verbs, "0")


def _ask_sealed(
    f: Emitter,
    _: Value,
    /,
    seats: ast.expr,
    *moves: ast.expr,
    then: ast.expr = _NONE,
    prompt: ast.expr | None = None,
) -> None:
    def numbered(resume: object) -> Value:
        if not isinstance(resume, BoundMethod):
            raise f.error("`then` must name a method of the game, as in then=self.reveal")
        return f.constant(f.program.continuation(resume.function))

    asked, verbs, resume = _seat_bits(f, seats), verb_bits(f, moves), f.value(then)
    number = dispatch(f, resume, numbered) if type(resume.type) is ChoiceType else numbered(None)
    emit_effects(f, prompt)
    _decide(f, asked, verbs, number.code)


def _end(
    f: Emitter,
    _: Value,
    /,
    reason: ast.expr,
    *,
    winners: ast.expr | None = None,
    reveal: ast.expr | None = None,
    cap: ast.expr = _NONE,
) -> None:
    note_reason(f, reason)
    f.emit(f"m[{c.WINNERS}] = {c.BY_SCORE if f.layout.spec.defines('score') else 0}")
    if winners and not isinstance(winners, ast.List | COMPREHENSION):  # It may be None.
        given = f.value(winners)
        with f.block(f"if {comparison(f, ast.IsNot(), given, f.constant(None))}"):
            f.emit(f"m[{c.WINNERS}] = {_seat_bits(f, Evaluated(given))}")
    elif winners:
        f.emit(f"m[{c.WINNERS}] = {_seat_bits(f, winners)}")
    emit_effects(f, reveal)
    f.emit(f"m[{c.END_CAP}] = {optional_int_code(f, f.value(cap))}")
    f.emit(f"m[{c.END_SITE}] = {f.site()}")
    _decide(f, "0", "0", "0")


def _decide(f: Emitter, seats: str, verbs: str, then: str) -> None:
    f.record_change()
    f.emit(f"decide(m, {seats}, {verbs}, {then}, {f.site()})")


def verb_bits(f: Emitter, moves: tuple[ast.expr, ...]) -> str:
    """The code for the verbs that these methods stand for, as bits."""

    def bits(*named: object) -> int:
        try:
            verbs = f.layout.spec.move_types_for(
                [isinstance(one, BoundMethod) and one.function for one in named]
            )
        except RulesError as error:
            raise f.error(str(error)) from None
        return sum(1 << verb.number for verb in verbs)

    values = [f.value(move.value if isinstance(move, ast.Starred) else move) for move in moves]
    if all(value.is_constant for value in values) and not any(
        isinstance(m, ast.Starred) for m in moves
    ):
        return str(bits(*(value.constant for value in values)))
    chosen = f.temp("0")

    def add(move: Value) -> None:
        if type(move.type) is not ChoiceType and move.type != t.UNKNOWN:
            bits(None)
        one = dispatch(f, move, lambda named: f.constant(bits(named)))
        f.emit(f"{chosen} = {chosen} | {one.code}")

    for move, value in zip(moves, values, strict=True):
        if isinstance(move, ast.Starred):
            for_each(f, Evaluated(value), add)
        else:
            add(value)
    return f"({chosen} or {bits()})"


def _seat_bits(f: Emitter, seats: ast.expr) -> str:
    bits = f.temp("0")

    def add(seat: Value) -> None:
        f.emit(f"{bits} = {bits} | 1 << {seat_code(f, seat)}")

    if isinstance(seats, ast.List) and not any(isinstance(s, ast.Starred) for s in seats.elts):
        for node in seats.elts:
            add(f.value(node))
        return bits
    if isinstance(seats, Evaluated) and seats.value.type == t.INT:
        raise f.error("give a list of seats, as in [seat]")
    for_each(f, seats, add)
    return bits


def _roll_die(f: Emitter, _: Value, /, sides: ast.expr = _SIX) -> Value:
    def roll(die: object) -> Value:
        if not isinstance(die, Die):
            raise f.error("roll_die() takes a number of sides or a Die")
        _use_chance(f)
        side = Value(f.temp(f"random_below(m, {c.CHANCE}, {len(die.faces)})"), t.INT)
        return look_up(f, dict(enumerate(die.faces)), side)

    given = f.value(sides)
    if isinstance(given.type, ChoiceType) and any(isinstance(v, Die) for v in given.type.values):
        return dispatch(f, given, roll)
    count = int_code(f, given)
    f.ensure(f"({count} >= 1) & ({count} <= {limits.NUMBER})", c.BAD_VALUE)
    _use_chance(f)
    return Value(f.temp(f"random_below(m, {c.CHANCE}, {count}) + 1"), t.INT)


def _shuffled(f: Emitter, _: Value, /, items: ast.expr) -> Value:
    result = collect(f, items)
    _use_chance(f)
    f.emit(f"shuffle(m, {result.code}, {f.layout.stride(result.type)})")
    if isinstance(t.without_none(item_type(f, result.type)), CardType):
        f.emit(f"forget_positions(m, {result.code})")
    return result


def _use_chance(f: Emitter) -> None:
    f.record_change()
    f.emit(f"m[{c.USED_CHANCE}] = 1")


def _linger(f: Emitter, _: Value, /) -> None:
    f.require_writable()
    require_if_unseen(f, False)


def _tell(f: Emitter, _: Value, /, *parts: ast.expr, **named: ast.expr) -> None:
    emit_effects(f, *parts, *named.values())
    f.require_writable()


def _left_of(f: Emitter, _: Value, /, seat: ast.expr, steps: ast.expr = _ONE) -> Value:
    return Value(
        f.temp(f"left_of(m, {int_code(f, f.value(seat))} + {int_code(f, f.value(steps))})"), t.INT
    )


def _clockwise(f: Emitter, _: Value, /, first: ast.expr) -> Value:
    start, seats, steps = int_code(f, f.value(first)), ListBuilder(f), f.new_name()
    with f.block(f"for {steps} in range(m[{c.PLAYERS}])"):
        seats.add(Value(f"left_of(m, {start} + {steps})", t.INT))
    return seats.finish()


def _pass_around(f: Emitter, _: Value, /, hands: ast.expr, steps: ast.expr = _ONE) -> None:
    zones, spare = f.value(hands), Value(str(f.layout.in_transit), t.HAND, hint=t.Hint.IN_TRANSIT)
    if not (isinstance(zones.type, ListType) and zones.type.per_seat and zones.type.item == t.HAND):
        raise f.error("pass_around() takes a field that is PerSeat[Hand]")
    back, start, passed = f.temp(int_code(f, f.value(steps))), f.temp("0"), f.temp("0")
    with f.block(f"while {passed} < m[{c.PLAYERS}]"):
        gap, giver = f.temp(start), f.temp(f"left_of(m, {start} - {back})")
        move_all_cards(f, read_item(f, zones, start), spare)
        with f.block(f"while {giver} != {start}"):
            move_all_cards(f, read_item(f, zones, giver), read_item(f, zones, gap))
            f.emit(f"{gap}, {giver} = {giver}, left_of(m, {giver} - {back})")
            f.emit(f"{passed} = {passed} + 1")
        move_all_cards(f, spare, read_item(f, zones, gap))
        f.emit(f"{start}, {passed} = {start} + 1, {passed} + 1")


GAME_METHODS: dict[str, Handler] = {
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
