"""Finds where the rules give away a secret that is not a card, such as a private number.

Such a secret has no show(), so words that state it may be meant. They are a leak if they state
it every time, the rules go on to use it, and it is the whole table's or has only just been set.
"""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from kibitz.check.faults import Fault, FaultKind
from kibitz.check.secrecy.board_leaks import (
    KEEP_THE_CELL,
    has_cells,
    is_board_or_set,
    is_needed_later,
    is_public_place,
)
from kibitz.check.secrecy.disclosures import DisclosureSource, disclosures, mentions
from kibitz.check.tracing import Step, TracedState
from kibitz.engine.components.boards.cells import Cell
from kibitz.engine.components.seats import SEAT_IN_TEXT, is_among
from kibitz.engine.loader.registry import LoadedGame
from kibitz.engine.model.fields import Field, Visibility
from kibitz.engine.model.frozen import is_nested, items_in, rebuilt
from kibitz.engine.play.state import State

Path = tuple[Any, ...]  # the keys and positions that lead to a value in a field
_FOR_THE_ASKED = "prompt", "options", "saved"
_PROOF = 16  # Chance would not explain this many statements of the value in a row.
_GAMES = 6  # In fewer games than this, a counter may keep pace with a secret by chance.
_MAX_ITEMS = 8
_NEARLY_ALL = 0.9
_KEEP_IT = "keep it in a public() field and use that"


class _Statement(NamedTuple):
    step: Step
    path: Path
    value: Any
    just_set: bool
    text: str


class ValueLeakDetector:
    def __init__(self, loaded: LoadedGame) -> None:
        self._loaded = loaded
        self._fields = [one for one in loaded.spec.secret_values if not is_board_or_set(one)]
        self._steps = Counter[object]()  # of each kind, by its moves
        self._statements: dict[object, list[_Statement]] = defaultdict(list)
        self._ruled_out: set[object] = set()

    def inspect(self, step: Step) -> None:
        fields = self._fields
        if not fields or step.after.result:
            return
        self._steps[_verbs(step)] += 1
        for source, text, about in self._new_disclosures(step):
            for field, owner, whose in _suspects(step, fields, source, about):
                for path, value in _values_in(step.after, field, owner):
                    key = source[:2], source.variable, field.name, whose, path[field.per_seat :]
                    if key in self._ruled_out:
                        continue
                    if value in (None, "") or not mentions(text, value):
                        self._ruled_out.add(key)
                        continue
                    old = _values_in(step.before, field, owner) if step.moves else []
                    just_set = (path, value) not in old
                    self._statements[key].append(_Statement(step, path, value, just_set, text))
                    if len(self._statements[key]) % _PROOF == 0:
                        self._judge(source, field, key)

    def _new_disclosures(self, step: Step) -> Iterator[tuple[DisclosureSource, str, int | None]]:
        """Yield each new disclosure, with the seat that it is likely to be about."""
        old, mover = disclosures(step.before, None), step.moves[0][0] if step.moves else None
        asked = step.after.to_act[0]
        news = disclosures(step.after, None)
        private = disclosures(step.after, asked)
        news |= {one: text for one, text in private.items() if one.channel in _FOR_THE_ASKED}
        for source, text in news.items():
            if source.channel != "ask" and (source.channel != "field" or old[source] != text):
                named = SEAT_IN_TEXT.search(text)
                yield source, text, int(named[1]) - 1 if named else mover

    def _judge(self, source: DisclosureSource, field: Field, key: object) -> None:
        statements = self._statements[key]
        values = list(dict.fromkeys(statement.value for statement in statements))
        if len(values) < (3 if type(values[0]) is int else 2) and len(statements) < 8 * _PROOF:
            return
        is_spoken = source.channel not in ("options", "saved")
        if not is_spoken and len({id(one.step.match) for one in statements}) < _GAMES:
            return
        self._ruled_out.add(key)
        is_a_pawn = isinstance(values[0], Cell) and any(_moves_on(field, s) for s in statements)
        if is_a_pawn and self._is_a_sighting(statements):
            return
        is_old_news = 2 * sum(one.just_set for one in statements) < len(statements)
        if field.per_seat and is_spoken and is_old_news and not is_a_pawn:
            return
        if _only_lists_the_possibilities(statements, values):
            return
        if not any(_matters(field, one, values) for one in statements[:_PROOF]):
            return
        first = min(statements, key=lambda statement: statement.step.start)
        text = (
            f"{source.line(self._loaded)}: {source} gives away the secret `{field.name}` "
            "while the rules still use it. Leave it out, or tell() it to "
            f"one seat. If it is meant to be known, {KEEP_THE_CELL if is_a_pawn else _KEEP_IT}."
        )
        raise Fault(FaultKind.LEAK, text, first.step.record())

    def _is_a_sighting(self, statements: list[_Statement]) -> bool:
        """Whether a public field keeps the pawn's place, and the moves only sometimes say it."""
        steps = sum(self._steps[verbs] for verbs in {_verbs(one.step) for one in statements})
        is_kept = all(is_public_place(one.step, one.value) for one in statements)
        return is_kept and len(statements) < _NEARLY_ALL * steps


def _moves_on(field: Field, statement: _Statement) -> bool:
    """Whether the secret changes in the course of its game, unlike a role or a destination."""
    step, path, value, just_set, _ = statement
    at_the_end = _values_in(step.match.state, field, path[0] if field.per_seat else None)
    return bool(just_set and step.moves) or (path, value) not in at_the_end


def _verbs(step: Step) -> object:
    return frozenset(move.type for _, move in step.moves)


def _suspects(
    step: Step, fields: list[Field], source: DisclosureSource, about: int | None
) -> Iterator[tuple[Field, int | None, int]]:
    """Yield each field that might be given away, whose part of it, and how that seat was found."""
    asked, players = step.after.to_act[0], step.after.game.players
    for field in fields:
        if source.channel not in _FOR_THE_ASKED:
            yield field, about, 0
            if field.per_seat and has_cells(field):  # Words may call a pawn just "the thief".
                yield from ((field, seat, players + seat) for seat in range(players))
        elif source.channel == "prompt" or not field.per_seat:
            yield field, _prompted(step, field, about), 0
        else:  # Options and variables don't say whom they are about, so try each seat in turn.
            for places in range(players):
                owner = (asked + places) % players
                if not is_among(asked, step.after.sightlines[field.name][owner]):
                    yield field, owner, places


def _prompted(step: Step, field: Field, about: int | None) -> int | None:
    """The seat whose part of a field a prompt might give away to the seat that is asked."""
    asked, viewers = step.after.to_act[0], step.after.sightlines[field.name]
    if field.visibility is Visibility.OTHERS:
        return asked
    if not field.per_seat or about is None or about in (asked, step.moves and step.moves[0][0]):
        return None
    return None if about < len(viewers) and is_among(asked, viewers[about]) else about


def _only_lists_the_possibilities(statements: list[_Statement], values: list[Any]) -> bool:
    """Whether the words are like "Sun or rain?", which names every value whichever is true."""
    texts = {one.text for one in statements}
    some_text_is_shared = len({(one.text, one.value) for one in statements}) > len(texts)
    return some_text_is_shared and all(mentions(text, value) for text in texts for value in values)


def _values_in(state: State, field: Field, owner: int | None) -> list[tuple[Path, Any]]:
    """Return the first few values in a field, or in one seat's part of it."""

    def within(value: Any, path: Path) -> Iterator[tuple[Path, Any]]:
        if not is_nested(value):
            yield path, value
            return
        for key, item in itertools.islice(_parts(value).items(), _MAX_ITEMS):
            yield from within(item, (*path, key))

    value = getattr(state.game, field.name)
    if not field.per_seat:
        return list(within(value, ()))
    return list(within(value[owner], (owner,))) if owner in state.game.seats else []


def _parts(value: Any) -> dict[Any, Any]:
    return dict(value) if isinstance(value, dict) else dict(enumerate(items_in(value)))


def _matters(field: Field, statement: _Statement, values: list[Any]) -> bool:
    """Whether the rest of the game would have gone otherwise with another value."""
    step = statement.step
    if isinstance(statement.value, Cell):
        state, others = step.after.copy(), (one for one in values if one is not statement.value)
        _set_value(state, field, statement.path, next(others, statement.value))
        return is_needed_later(step, state)
    rest = step.match.state.moves[step.start + len(step.moves) :]

    def outcome(value: Any) -> object:
        state = step.after.copy()
        try:
            _set_value(state, field, statement.path, value)
            state.advance(rest)
        except Exception:
            return None
        return state.story, state.result

    real = outcome(statement.value)
    return any(outcome(value) != real for value in values[:4] if value != statement.value)


def _set_value(state: TracedState, field: Field, path: Path, value: Any) -> None:
    whole = getattr(state.game, field.name)
    if field.per_seat:
        whole[path[0]] = _replaced(whole[path[0]], path[1:], value)
    else:
        setattr(state.game, field.name, _replaced(whole, path, value))


def _replaced(whole: Any, path: Path, value: Any) -> Any:
    """A copy with another value at the end of the path, since nested values are frozen."""
    if not path:
        return value
    parts = _parts(whole)
    parts[path[0]] = _replaced(parts[path[0]], path[1:], value)
    items = iter(parts.values())
    return parts if isinstance(whole, dict) else rebuilt(whole, lambda _: next(items))
