"""The choices that a coroutine waits for, as the engine's `effects.questions` has them."""

import ast
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from kibitz.compiler import cells as c
from kibitz.compiler.frontend import prelude
from kibitz.compiler.frontend import types as t
from kibitz.compiler.frontend.emit.access import (
    as_iterable,
    cards_code,
    int_code,
    item_type,
    length,
    read_item,
    seat_code,
    truth,
)
from kibitz.compiler.frontend.emit.branches import BranchValue, dispatch, if_else
from kibitz.compiler.frontend.emit.cell_sets import is_cell
from kibitz.compiler.frontend.emit.comparisons import comparison
from kibitz.compiler.frontend.emit.cursors import visit
from kibitz.compiler.frontend.emit.emitter import Emitter
from kibitz.compiler.frontend.emit.invocation import call
from kibitz.compiler.frontend.emit.lookup_tables import load, require_value
from kibitz.compiler.frontend.emit.loops import copy_of, list_of
from kibitz.compiler.frontend.emit.narration import emit_effects
from kibitz.compiler.frontend.findings import Asked, Site
from kibitz.compiler.frontend.library.containers import Handler
from kibitz.compiler.frontend.library.dicts import new_dict, set_item
from kibitz.compiler.frontend.library.frames import saved_values, start_coroutine
from kibitz.compiler.frontend.library.game_methods import verb_bits
from kibitz.compiler.frontend.library.members import GAME, BoundMethod, attribute
from kibitz.compiler.frontend.types import Value
from kibitz.compiler.runtime.call_stack import NO_FRAME_YET
from kibitz.engine import limits
from kibitz.engine.components.boards.cells import Cell
from kibitz.engine.components.cards import Cards
from kibitz.engine.model.choices import Choices, Kind
from kibitz.engine.model.moves import MoveType
from kibitz.engine.model.types import (
    CardType,
    ChoiceType,
    ListType,
    OptionalType,
    RecordType,
    ValueType,
)

_NONE, _FALSE, _ZERO = ast.Constant(None), ast.Constant(False), ast.Constant(0)
_CARRY_ON: Any = vars(Choices)["_carry_on"]


class _Kept(NamedTuple):
    """What a frame keeps of its choice, after its variables."""

    who: Value  # a seat, or a list of them
    options: Value
    least: Value
    most: Value


# Putting a choice


def _choose(
    f: Emitter,
    _: Value,
    /,
    seat: ast.expr,
    options: ast.expr,
    prompt: ast.expr = _NONE,
    *,
    optional: ast.expr = _FALSE,
) -> Value:
    who, given = f.snapshot(f.value(seat)), f.snapshot(f.value(options))
    emit_effects(f, prompt)
    return _put(f, Kind.ONE, _Kept(who, given, _least(f, optional), f.constant(1)))


def _choose_cards(
    f: Emitter,
    _: Value,
    /,
    seat: ast.expr,
    cards: ast.expr,
    prompt: ast.expr = _NONE,
    *,
    count: ast.expr = _NONE,
    at_least: ast.expr = _ZERO,
    up_to: ast.expr = _NONE,
) -> Value:
    who, given = f.snapshot(f.value(seat)), f.snapshot(f.value(cards))
    emit_effects(f, prompt)
    exactly, least, most = (f.snapshot(f.value(node)) for node in (count, at_least, up_to))
    most = _or_else(f, exactly, _or_else(f, most, f.constant(limits.CARDS)))
    return _put(f, Kind.CARDS, _Kept(who, given, _or_else(f, exactly, least), most))


def _choose_player(
    f: Emitter,
    _: Value,
    /,
    seat: ast.expr,
    prompt: ast.expr = _NONE,
    *,
    among: ast.expr = _NONE,
    optional: ast.expr = _FALSE,
) -> Value:
    who = f.snapshot(f.value(seat))
    emit_effects(f, prompt)
    given = attribute(f, GAME, "_other_seats") if among is _NONE else f.snapshot(f.value(among))
    return _put(f, Kind.PLAYER, _Kept(who, given, _least(f, optional), f.constant(1)))


def _may(f: Emitter, _: Value, /, seat: ast.expr, prompt: ast.expr) -> Value:
    who, one = f.snapshot(f.value(seat)), f.constant(1)
    emit_effects(f, prompt)
    return _put(f, Kind.MAY, _Kept(who, f.constant(None), one, one))


def _least(f: Emitter, optional: ast.expr) -> Value:
    return Value(f.temp(f"1 - as_int({f.test(optional)})"), t.INT)


def _or_else(f: Emitter, number: Value, otherwise: Value) -> Value:
    test = comparison(f, ast.Is(), number, f.constant(None))
    found = if_else(f, test, lambda: otherwise, lambda: require_value(f, number))
    return Value(f.temp(int_code(f, found)), t.INT)


def _put(f: Emitter, kind: Kind, kept: _Kept) -> Value:
    together = not _is_one_seat(kept.who)
    who = _seats(f, kept.who) if together else Value(f.temp(seat_code(f, kept.who)), t.INT)
    given = kept.options if together else _given_to(f, kept.options, who)
    options = given if kind is Kind.MAY or _is_lazy(given) else _as_options(f, kind, given)
    kept, asked = kept._replace(who=who, options=options), f.temp("0")

    def consider(seat: Value) -> None:
        test = "True"
        if kind is not Kind.MAY:
            own = _given_to(f, given, seat)
            count = length(f, _as_options(f, kind, own) if _is_lazy(given) else options)
            may_decline = (
                "False" if t.is_zone(t.without_none(own.type)) else f"{kept.least.code} <= 0"
            )
            test = f"{kept.most.code} > 0 and ({count} > 0 or {may_decline})"
        f.emit(f"if {test}: {asked} = {asked} | 1 << {seat_code(f, seat)}")

    visit(f, who, consider) if together else consider(who)
    moves = f.layout.spec.choice_moves
    verbs = (
        f"({_bits(moves[kind, True])} if {kept.least.code} <= 0 else {_bits(moves[kind, False])})"
    )
    then = f.program.continuation(_CARRY_ON) if together else 0
    _pause(f, Asked(kind), kept, asked, verbs, str(then))
    return if_else(
        f, f"m[{c.PAUSED}] != 0", lambda: t.UNREACHED, lambda: _results(f, kind, kept, "0")
    )


def _pause(
    f: Emitter, question: Asked, kept: Sequence[Value], seats: str, verbs: str, then: str
) -> None:
    if f.awaiting is None:
        raise f.error("a choice needs `await` right before it, in an `async def`")
    f.program.findings.questions[f.awaiting], f.kept_by_choice = question, list(kept)
    f.record_change()
    with f.block(f"if {seats} != 0 and m[{c.OVER}] == 0"):
        f.emit(f"decide(m, {seats}, {verbs}, {then}, {f.site()})")
        f.emit(f"m[{c.PAUSED}] = {NO_FRAME_YET}")


def _bits(verbs: Iterable[MoveType]) -> int:
    return sum(1 << verb.number for verb in verbs)


def _is_one_seat(who: Value) -> bool:
    return t.without_none(who.type) in (t.INT, t.UNKNOWN)


def _seats(f: Emitter, who: Value) -> Value:
    return list_of(f, [who]) if _is_one_seat(who) else call(f, prelude.distinct, who)


def _is_lazy(options: Value) -> bool:
    if type(options.type) is ChoiceType:
        return all(isinstance(one, BoundMethod) for one in options.type.values)
    return isinstance(options.type, ListType) and options.type.per_seat


def _given_to(f: Emitter, options: Value, seat: Value) -> Value:
    if not _is_lazy(options):
        return options
    if isinstance(options.type, ListType):
        return read_item(f, options, seat.code)
    return dispatch(f, options, lambda method: call(f, method.function, GAME, seat))


def _as_options(f: Emitter, kind: Kind, given: Value) -> Value:
    """Cards become a set of cards. All but a set of cells becomes a list, with each value once."""
    given = as_iterable(f, given)
    if given.type == t.CELLS:
        return given
    if not t.is_card_group(given.type):
        given = given if isinstance(given.type, t.SequenceType) else copy_of(f, given)
        item = t.without_none(item_type(f, given.type))
        if kind is not Kind.CARDS and not isinstance(item, CardType):
            is_mutable = isinstance(item, RecordType) and not item.is_frozen
            is_plain = t.is_hashable(item) or isinstance(item, t.TupleType | RecordType)
            if is_mutable or not is_plain or t.TEXT in t.nested_types(item):
                return copy_of(f, given)
            return call(f, prelude.distinct, given)
    return Value(f.temp(cards_code(f, given)), t.CARDS)


# Waiting for the game's own moves


def _ask_and_wait(
    f: Emitter, _: Value, /, seat: ast.expr, *moves: ast.expr, prompt: ast.expr = _NONE
) -> Value:
    asked, verbs = f"1 << {seat_code(f, f.value(seat))}", verb_bits(f, moves)
    emit_effects(f, prompt)
    _pause(f, Asked(Kind.MOVE, verbs=_known_verbs(f, verbs)), [f.constant(None)], asked, verbs, "0")
    return t.UNREACHED


def _ask_sealed_and_wait(
    f: Emitter, _: Value, /, seats: ast.expr, *moves: ast.expr, prompt: ast.expr = _NONE
) -> Value:
    asked, verbs = _seat_bits(f, f.value(seats))[0], verb_bits(f, moves)
    emit_effects(f, prompt)
    then = str(f.program.continuation(_CARRY_ON))
    _pause(f, Asked(Kind.SEALED), [f.constant(None)], asked, verbs, then)
    return f.constant(None)


def _react(
    f: Emitter, _: Value, /, seats: ast.expr, *moves: ast.expr, prompt: ast.expr = _NONE
) -> Value:
    (asked, first), verbs = _seat_bits(f, f.value(seats)), verb_bits(f, moves)
    emit_effects(f, prompt)
    passing = _bits(f.layout.spec.choice_moves[Kind.REACTION, False])
    question = Asked(Kind.REACTION, verbs=_known_verbs(f, verbs) | passing)
    _pause(f, question, [f.constant(None)], asked, f"{verbs} | {passing}", f"-1 - {first}")
    return f.constant(False)


def _known_verbs(f: Emitter, verbs: str) -> int:
    return int(verbs) if verbs.isdigit() else _bits(f.layout.spec.move_types_for(()))


def _seat_bits(f: Emitter, who: Value) -> tuple[str, str]:
    """The code for some seats as bits, and for the first of them."""
    bits, first = f.temp("0"), f.temp("0")

    def add(seat: Value) -> None:
        code = seat_code(f, seat)
        f.emit(f"{first}, {bits} = {first} if {bits} != 0 else {code}, {bits} | 1 << {code}")

    add(who) if _is_one_seat(who) else visit(f, who, add)
    return bits, first


# Answers


def answer_to(f: Emitter, site: Site, kept: Sequence[Value]) -> Value:
    """What the `await` gives, now that the moves are in."""
    question, findings = f.program.findings.questions[site], f.program.findings
    if question.kind is Kind.SEALED:
        return f.constant(None)
    if question.kind not in (Kind.MOVE, Kind.REACTION):
        return _results(f, question.kind, _Kept(*kept), f"m[{c.ASKED}]") if kept else t.UNREACHED
    typ: ValueType = t.UNKNOWN
    for verb in f.layout.spec.move_types:
        if question.verbs >> verb.number & 1:
            returned = f.resolve_type(findings.returns.setdefault(verb.clauses[-1], t.UNKNOWN))
            typ = f.join_types(typ, returned, "what these moves return")
    if typ == t.UNKNOWN:  # The next pass will know.
        return t.UNREACHED
    result = load(f, str(c.RESULT), f.join_types(typ, t.NONE_TYPE, "what these moves return"))
    if question.kind is Kind.MOVE:
        return result
    return Value(f.temp(f"{result.code} == {c.NONE} or {truth(f, result)}"), t.BOOL)


def _results(f: Emitter, kind: Kind, kept: _Kept, answered: str) -> Value:
    def result(seat: Value) -> Value:
        cell = f"{f.layout.answers} + {seat.code} * {f.layout.words}"
        has_answered = f"{answered} >> {seat.code} & 1 != 0"
        if kind is Kind.CARDS:
            bits = f"load_bits(m, {cell}) if {has_answered} else {f.zero(t.CARDS)}"
            return Value(f.temp(bits), t.CARDS)
        answer = f.temp(f"m[{cell}] if {has_answered} else {c.NONE}")
        if kind is not Kind.ONE:
            return Value(answer, OptionalType(t.BOOL if kind is Kind.MAY else t.INT))
        options = _options_of(f, kind, kept, seat)
        if options.type == t.CARDS:
            return Value(answer, OptionalType(f.layout.card_type))
        if _are_cells(f, options):
            return Value(answer, OptionalType(f.layout.numbers.type))
        nothing = f.constant(None)
        return if_else(
            f, f"{answer} == {c.NONE}", lambda: nothing, lambda: read_item(f, options, answer)
        )

    if _is_one_seat(kept.who):
        found = result(kept.who)
        return Value(f.temp(f"{found.code} == 1"), t.BOOL) if kind is Kind.MAY else found
    table = new_dict(f)
    visit(f, kept.who, lambda seat: set_item(f, table, seat, result(seat)))
    return replace(table, type=f.resolve_type(table.type))


def _options_of(f: Emitter, kind: Kind, kept: _Kept, seat: Value) -> Value:
    options = kept.options
    return _as_options(f, kind, _given_to(f, options, seat)) if _is_lazy(options) else options


def _answer_choice(f: Emitter, _: Value, /, seat: ast.expr, answer: ast.expr) -> None:
    f.store(f"{f.layout.answers} + {f.value(seat).code} * {f.layout.words}", f.value(answer))


# What the moves that answer a choice may name


def _offered(
    kinds: tuple[Kind, ...], nothing: Any, take: Callable[[Emitter, _Kept, Value], Value | None]
) -> Handler:
    """A handler with a branch for each site that puts a choice of these kinds."""

    def handler(f: Emitter, _: Value, /, seat: ast.expr) -> Value:
        findings, mover = f.program.findings, f.value(seat)
        frame, found, empty = f.temp(f"m[{c.STACK}]"), BranchValue(f), f.constant(nothing)
        with f.block("if False"):
            found.take(empty)
        for site, question in findings.questions.items():
            if question.kind in kinds and site in findings.saved:
                with f.block(f"elif m[{frame}] == {findings.number_of(site)}"):
                    kept = _Kept(*saved_values(f, site, frame)[-len(_Kept._fields) :])
                    found.take(take(f, kept, _options_of(f, question.kind, kept, mover)) or empty)
        with f.block("else"):
            found.take(empty)
        return found.finish()

    return handler


def _cards(f: Emitter, kept: _Kept, options: Value) -> Value | None:
    return options if options.type == t.CARDS else None


def _sizes(f: Emitter, kept: _Kept, options: Value) -> Value:
    count = f.temp(length(f, options))
    least = f.temp(f"max(min({kept.least.code}, {count}), 0)")
    return Value(f"({least}, max(min({kept.most.code}, {count}), {least}) + 1, 1)", t.RANGE)


def _cells(f: Emitter, kept: _Kept, options: Value) -> Value | None:
    if not _are_cells(f, options):
        return None
    return copy_of(f, options) if options.type == t.CELLS else options


def _items(f: Emitter, kept: _Kept, options: Value) -> Value | None:
    if options.type == t.CARDS or _are_cells(f, options):
        return None
    return Value(f"(0, {length(f, options)}, 1)", t.RANGE)


def _are_cells(f: Emitter, options: Value) -> bool:
    if options.type == t.CELLS:
        return True
    item = t.without_none(item_type(f, options.type))
    has_cells = isinstance(item, ChoiceType) and any(isinstance(one, Cell) for one in item.values)
    if has_cells and not is_cell(item):
        raise f.error("a choice can't mix cells with other options; to decline, use optional=True")
    return has_cells


CHOICE_METHODS: dict[str, Handler] = {
    "choose": _choose,
    "choose_cards": _choose_cards,
    "choose_player": _choose_player,
    "may": _may,
    "react": _react,
    "_answer_choice": _answer_choice,
    "_ask_and_wait": _ask_and_wait,
    "_ask_sealed_and_wait": _ask_sealed_and_wait,
    "_offered_cards": _offered((Kind.ONE, Kind.CARDS), Cards(), _cards),
    "_offered_cells": _offered((Kind.ONE,), [], _cells),
    "_offered_items": _offered((Kind.ONE,), range(0), _items),
    "_offered_seats": _offered((Kind.PLAYER,), [], lambda f, kept, options: options),
    "_offered_sizes": _offered((Kind.CARDS,), range(0), _sizes),
    "_start_coroutine": start_coroutine,
}
