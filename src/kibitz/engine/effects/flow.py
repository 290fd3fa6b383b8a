"""Following secrets through one call of a coroutine. `secret_flow` has it call these methods."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from kibitz.engine.analysis.coroutines.secret_flow import Form
from kibitz.engine.components.cards import Card, unmarked
from kibitz.engine.components.position_marks import mark_of
from kibitz.engine.components.seats import ALL_VIEWERS
from kibitz.engine.components.zones import ZoneSet, position_of
from kibitz.engine.effects.secrets import Knowledge, Secret, Whereabouts, cards_in
from kibitz.engine.model.checked_lists import CheckedList
from kibitz.engine.model.frozen import is_mutable, is_nested, items_in

Labels = dict[str, Secret | None]  # by the name of a variable, or of a test that is under way


class Argument(NamedTuple):
    keyword: str | None
    value: Any
    secret: Secret | None
    shown: list[Secret | None]  # of the variables that it spells out, if it is an f-string


class RuleSecrets:
    """What the coroutines of one call of the rules share."""

    def __init__(self, knowledge: Knowledge, zones: ZoneSet, story: Sequence[Any]) -> None:
        self.knowledge, self.zones, self.story = knowledge, zones, story
        self.reads: list[Secret] = []  # the secrets that have been looked at, until they are taken
        self.arguments: list[Argument] = []  # of the call that is being awaited
        self.returned: Secret | None = None
        self.in_fields: set[int] = set()  # the ids of the nested values that lie in fields
        self.changed: dict[int, tuple[object, Secret | None]] = {}  # for each list, dict and so on

    def secret_in(self, value: object, label: Secret | None) -> Secret | None:
        if id(value) not in self.changed:
            return label
        return self.knowledge.derived([label, self.changed[id(value)][1]])


class Flow:
    def __init__(self, shared: RuleSecrets, labels: Labels) -> None:
        self._shared, self._knowledge, self.labels = shared, shared.knowledge, labels
        self.has_returned = False
        self.enter()

    def enter(self) -> None:
        """The secrets that were looked at before now are the caller's."""
        self._first_read, self._first_event = len(self._shared.reads), 0
        self._named: dict[str, Secret | None] = {}
        self._before: list[tuple[object, object]] = []

    def begin(self, names: tuple[str, ...]) -> None:
        """A statement or a test that reads these variables is about to run."""
        shared, values = self._shared, _variables()
        self._named = {n: shared.secret_in(values.get(n), self.labels.get(n)) for n in names}
        self._first_event = shared.zones.events.total
        changeable = (values.get(n) for n in names if _is_own(values.get(n), shared.in_fields))
        self._before = [(value, _contents(value)) for value in changeable]

    def done(self, names: tuple[str, ...], form: int) -> None:
        self._assign(names, Form(form), self._take_sources(), _variables())

    def tested(self, test: str, names: tuple[str, ...], _: None, value: Any) -> Any:
        sources = self._take_sources()
        self._add(test, sources)
        self._assign(names, Form.ANY, sources, _variables())
        return value

    def took(self, test: str, names: tuple[str, ...]) -> None:
        """A loop has taken its next item, or a pattern has matched."""
        self._add(test, self._take_reads())
        self._named, self._before = {}, []
        self._first_event = self._shared.zones.events.total
        self._assign(names, Form.ANY, [self.labels.get(test)], _variables())

    def left(self, test: str, affected: tuple[str, ...]) -> None:
        sources = [self.labels.pop(test, None), *self._take_reads()]
        if self._knowledge.unknown(sources):
            for name in affected:
                self._add(name, sources)

    def returned(self, form: int, tests: tuple[str, ...], value: Any) -> Any:
        secret = self._secret_of(value, Form(form), self._take_sources())
        self.follow(secret)
        control = self._knowledge.unknown(self.labels.get(test) for test in (*tests, "return"))
        self._shared.returned = self._knowledge.derived([secret, *control]) if control else secret
        self.has_returned = True
        return value

    def argument(
        self,
        keyword: str | None,
        names: tuple[str, ...],
        form: int,
        shown: tuple[str, ...],
        value: Any,
    ) -> Any:
        sources = [*map(self._named.get, names), *self._take_reads()]
        secret = self._secret_of(value, Form(form), sources)
        self._shared.arguments.append(
            Argument(keyword, value, secret, [self._named.get(name) for name in shown])
        )
        return value

    def told(self, names: tuple[str, ...]) -> None:
        to = self._shared.story[-1].to
        for name in names:
            self._knowledge.reveal(self.labels.get(name), ALL_VIEWERS if to is None else 1 << to)

    def plain_result(self) -> Secret | None:
        """The secret of what an awaited function gave, if it was no coroutine."""
        given = [one.secret for one in self._shared.arguments]
        self._shared.arguments = []
        secret = self._knowledge.derived([*given, *self._take_sources()])
        self.follow()
        return secret

    def follow(self, *made: Secret | None) -> None:
        """Note where the cards have gone that this statement names, or that were on top."""
        zones, knowledge = self._shared.zones, self._knowledge
        if events := zones.events.since(self._first_event):
            dealt = (one for one in self.labels.values() if one and self._has_left_its_pile(one))
            knowledge.follow([*self._named.values(), *made, *dealt], events, zones.tucked)

    def _has_left_its_pile(self, secret: Secret) -> bool:
        places = (self._knowledge.whereabouts(one) for one in secret.parts or (secret,) if one)
        zones = self._shared.zones
        indexes = ((place.zone, place.index_now(zones.tucked)) for place in places)
        return any(
            zone is not None and index is not None and index >= len(zones[zone])
            for zone, index in indexes
        )

    def _take_reads(self) -> list[Secret]:
        reads = self._shared.reads
        taken, reads[self._first_read :] = reads[self._first_read :], []
        return taken

    def _take_sources(self) -> list[Secret | None]:
        return [*self._named.values(), *self._take_reads()]

    def _add(self, name: str, sources: Iterable[Secret | None]) -> None:
        if unknown := self._knowledge.unknown(sources):
            self.labels[name] = self._knowledge.derived([self.labels.get(name), *unknown])

    def _assign(
        self, names: tuple[str, ...], form: Form, sources: list[Secret | None], values: Any
    ) -> None:
        for name in names:
            self.labels[name] = self._secret_of(values.get(name), form, sources)
        if self._knowledge.unknown(sources):
            for value, before in self._before:
                if _contents(value) != before:
                    secret = self._knowledge.derived(
                        [self._shared.secret_in(value, None), *sources]
                    )
                    self._shared.changed[id(value)] = value, secret
        self.follow(*map(self.labels.get, names))

    def _secret_of(self, value: Any, form: Form, sources: list[Secret | None]) -> Secret | None:
        knowledge = self._knowledge
        unknown = knowledge.unknown(sources)
        if len(unknown) == 1 and (form is Form.COPY or (form is Form.ROLL and unknown[0].possible)):
            return unknown[0]
        if not unknown:
            return None
        if isinstance(value, Card):
            parts = (part for part in unknown[0].parts if part and part.card == value)
            return (len(unknown) == 1 and next(parts, None)) or self._card(value, form, unknown)
        cards = tuple(self._card(card, form, unknown) for card in cards_in(value))
        count = None if form is Form.WHOLE or not cards else knowledge.derived(unknown)
        return knowledge.derived(unknown, parts=cards, count=count)

    def _card(self, card: Card, form: Form, sources: tuple[Secret, ...]) -> Secret | None:
        """A card that was taken from a zone with no test of its face is known to lie there."""
        where, numbers = Whereabouts(), {zone for one in sources for zone in one.zones}
        if form is Form.WHOLE and len(numbers) == 1 and not any(one.sources for one in sources):
            zone, mark = self._shared.zones[min(numbers)], mark_of(card)
            position = position_of(zone, mark) if mark and mark.by_place else None
            if position is not None:
                position -= self._shared.zones.tucked.get(min(numbers), 0)
            where = Whereabouts(0, min(numbers), position)
        return self._knowledge.derived(sources, first=where, card=unmarked(card))


def _variables() -> dict[str, Any]:
    """Those of the coroutine that called the method that calls this."""
    return sys._getframe(2).f_locals  # noqa: SLF001


def _is_own(value: object, in_fields: set[int]) -> bool:
    return is_mutable(value) and not isinstance(value, CheckedList) and id(value) not in in_fields


def _contents(value: object) -> object:
    return [*map(_contents, items_in(value))] if is_nested(value) else id(value)
