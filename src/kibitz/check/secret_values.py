"""Finding where the rules give away a secret that is not a card, such as a private number.

Such a secret has no show(), so words that state it may be meant. They are a leak if they state
it every time, the rules go on to use it, and it is the whole table's or has only just been set.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from kibitz.check.disclosures import DisclosureSource, disclosures, mentions
from kibitz.check.faults import Fault, FaultKind
from kibitz.check.steps import Step, TracedState
from kibitz.engine.components.seats import SEAT_IN_TEXT
from kibitz.engine.loader.registry import LoadedGame
from kibitz.engine.model.fields import Field

Path = tuple[int, ...]  # indexes into a field's lists
_PROOF = 16  # statements in a row, which chance would not explain
_MOST_LEAVES = 8


class _Statement(NamedTuple):
    step: Step
    path: Path
    value: Any
    fresh: bool


class ValueWatch:
    def __init__(self, listing: LoadedGame) -> None:
        self._listing, self._rules = listing, listing.spec
        self._stated: dict[object, list[_Statement]] = defaultdict(list)
        self._cleared: set[object] = set()

    def study(self, step: Step) -> None:
        fields = self._rules.secret_values
        if not fields or step.after.result:
            return
        for source, text, owner in self._news(step):
            for field in fields:
                for path, value in _leaves(step.after, field, owner):
                    key = source[:2], field.name, path[field.per_seat :]
                    if key in self._cleared:
                        continue
                    if value is None or not mentions(text, value):
                        self._cleared.add(key)
                        continue
                    old = _leaves(step.before, field, owner) if step.moves else []
                    self._stated[key].append(
                        _Statement(step, path, value, (path, value) not in old)
                    )
                    if len(self._stated[key]) % _PROOF == 0:
                        self._judge(source, field, key)

    def _news(self, step: Step) -> Iterator[tuple[DisclosureSource, str, int | None]]:
        """What is new to a listener, with the seat that it is likely to be about."""
        old, mover = disclosures(step.before, None), step.moves[0][0] if step.moves else None
        asked = step.after.to_act[0]
        news = disclosures(step.after, None)
        news |= {s: text for s, text in disclosures(step.after, asked).items() if s.way == "prompt"}
        for source, text in news.items():
            if source.way != "ask" and (source.way != "field" or old[source] != text):
                named = SEAT_IN_TEXT.search(text)
                owner = int(named[1]) - 1 if named else mover
                its_own = source.way == "prompt" and owner in (asked, mover)
                yield source, text, None if its_own else owner

    def _judge(self, source: DisclosureSource, field: Field, key: object) -> None:
        statements = self._stated[key]
        values = list(dict.fromkeys(statement.value for statement in statements))
        if len(values) < (3 if type(values[0]) is int else 2) and len(statements) < 8 * _PROOF:
            return
        self._cleared.add(key)
        if field.per_seat and 2 * sum(one.fresh for one in statements) < len(statements):
            return
        if not any(_matters(field, one, values) for one in statements[:_PROOF]):
            return
        first = min(statements, key=lambda statement: statement.step.made)
        text = (
            f"{source.line(self._listing)}: {source} gives away the secret `{field.name}` "
            "while the rules still use it. Leave it out, or tell() it to "
            "one seat. If it is meant to be known, keep it in a public() field and use that."
        )
        raise Fault(FaultKind.LEAK, text, first.step.record())


def _leaves(position: TracedState, field: Field, owner: int | None) -> list[tuple[Path, Any]]:
    """The first few values in a field, or in one seat's part of it."""

    def within(value: Any, path: Path) -> Iterator[tuple[Path, Any]]:
        if not isinstance(value, list):
            yield path, value
            return
        for index, item in enumerate(value[:_MOST_LEAVES]):
            yield from within(item, (*path, index))

    value = getattr(position.game, field.name)
    if not field.per_seat:
        return list(within(value, ()))
    return list(within(value[owner], (owner,))) if owner in position.game.seats else []


def _matters(field: Field, statement: _Statement, values: list[Any]) -> bool:
    """Whether the rest of the game would have gone otherwise with another value."""
    step = statement.step
    rest = step.match.state.moves[step.made + len(step.moves) :]

    def outcome(value: Any) -> object:
        position = step.after.copy()
        try:
            _put(position, field, statement.path, value)
            position.advance(rest)
        except Exception:
            return None
        return position.story, position.result

    real = outcome(statement.value)
    return any(outcome(value) != real for value in values[:4] if value != statement.value)


def _put(position: TracedState, field: Field, path: Path, value: Any) -> None:
    if not path:
        setattr(position.game, field.name, value)
        return
    items = getattr(position.game, field.name)
    for index in path[:-1]:
        items = items[index]
    items[path[-1]] = value
