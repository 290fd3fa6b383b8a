"""Starting a match from a stated position, for tests and for designers."""

import dataclasses
import itertools
from collections.abc import Mapping, Set
from typing import Any

from kibitz.engine.components.card_events import Stated, events_seen_by, face_down
from kibitz.engine.components.cards import Card, Cards, contents
from kibitz.engine.components.in_play import InPlay, pile_of, set_records
from kibitz.engine.components.zones import Pile, Zone, info_of
from kibitz.engine.errors import RulesError
from kibitz.engine.knowledge.card_tracker import CardTracker
from kibitz.engine.model.fields import each_in_play
from kibitz.engine.model.nested_values import Freezer
from kibitz.engine.model.on_board import nothing_in
from kibitz.engine.model.spelling import spelling
from kibitz.engine.model.types import (
    CardsType,
    CellsType,
    CellType,
    ChoiceType,
    CollectionType,
    InPlayType,
    IntType,
    ListType,
    MappingType,
    OnType,
    OptionalType,
    RecordType,
    SeatType,
    StrType,
    TupleType,
    ValueType,
    ZoneDictType,
    ZoneType,
    holds_cards,
)
from kibitz.engine.notation.parser import card_names
from kibitz.engine.play.state import State
from kibitz.engine.play.stated_cells import by_cell, stated_cell, stated_cells
from kibitz.util.errors import KibitzError
from kibitz.util.text import quoted, sentence, squash, suggestion, whole_number, words

_REST = "..."  # Before a pile's cards, this means that they are only its top.


def apply_stated_position(state: State, position: object) -> None:
    """Put the stated values in place of those that set-up gave."""
    if not isinstance(position, Mapping):
        raise KibitzError(f"A position is a dict of fields and values, not {quoted(position)}.")
    if not position:
        return
    stated, fields = _StatedPosition(state), state.spec.fields
    for name, value in position.items():
        if name not in fields:
            hint = suggestion(name, fields) or f" Its fields are {', '.join(fields)}."
            raise KibitzError(f"{state.spec.title} has no field {quoted(name)}.{hint}")
        try:
            stated.set_field(name, fields[name].type, value)
        except RulesError as error:
            raise KibitzError(sentence(f"In the position, {error}")) from None
    stated.lay_cards()
    try:
        stated.give_states()
    except RulesError as error:
        raise KibitzError(sentence(f"In the position, {error}")) from None
    state.story.clear()  # What set-up said is not true of the stated position.


class _StatedPosition:
    def __init__(self, state: State) -> None:
        self._game, self._zones = state.game, state.zones
        self._cards = state.spec.cards
        self._names = card_names(self._cards)
        self._stated: dict[Zone, list[Card]] = {}
        self._open_ended: set[Zone] = set()
        self._spec = state.spec
        self._states: dict[Zone, list[dict[str, Any]]] = {}  # what is stated of each card in play

    def set_field(self, name: str, kind: ValueType, value: Any) -> None:
        current = getattr(self._game, name)
        if holds_cards(kind):
            self._state_cards(name, kind, current, value)
        else:
            setattr(self._game, name, self._read(name, kind, value, current))

    def _state_cards(self, name: str, kind: ValueType, current: Any, value: Any) -> None:
        if value is None:
            return
        if isinstance(kind, ZoneDictType):
            if not isinstance(value, Mapping):
                raise RulesError(f"`{name}` must be a dict, with cards for each key that it names")
            for given, cards in value.items():
                key = self._read(name, kind.key, _from_key(kind.key, given))
                if key not in kind.keys:
                    raise RulesError(f"`{name}` has no key {quoted(given)}")
                self._state_cards(name, kind.item, current[key], cards)
            return
        if isinstance(kind, OnType):
            given, keeps_rest = by_cell(name, kind.board, value)
            for cell in kind.board:
                rest = None if keeps_rest else _no_cards(current[cell])
                self._state_cards(name, kind.item, current[cell], given.get(cell, rest))
            return
        if isinstance(kind, ListType):
            if not isinstance(value, list | tuple) or len(value) != len(current):
                raise RulesError(f"`{name}` must be a list of {len(current)} lists of cards")
            for zone, cards in zip(current, value, strict=True):
                self._state_cards(name, kind.item, zone, cards)
            return
        assert isinstance(kind, ZoneType)
        if not isinstance(value, str | list | tuple):
            raise RulesError(f"`{name}` must be cards, such as '7H 8H'")
        if isinstance(kind, InPlayType):
            self._state_in_play(name, kind, current, [value] if isinstance(value, str) else value)
            return
        text = value if isinstance(value, str) else " ".join(map(str, value))
        if text.lstrip().startswith(_REST):
            self._open_ended.add(current)
        self._stated[current] = self._cards_in(name, text)

    def _state_in_play(self, name: str, kind: InPlayType, zone: InPlay[Any], items: Any) -> None:
        """Each item is a card, or a record, or a dict of a card and some other attributes."""
        kinds, states = dict(kind.record.attributes), list[dict[str, Any]]()
        for item in items:
            if isinstance(item, kind.record.cls):
                states.append({key: getattr(item, key) for key in kinds})
            elif not isinstance(item, Mapping):
                states += [{kind.card_name: card} for card in self._cards_in(name, str(item))]
            elif stray := [key for key in item if key not in kinds]:
                raise RulesError(f"in `{name}`, {kind.record} has no {quoted(stray[0])}")
            else:
                states.append({key: self._read(name, kinds[key], one) for key, one in item.items()})
        cards: list[Any] = [state.get(kind.card_name) for state in states]
        if not all(isinstance(card, Card) for card in cards):
            raise RulesError(f"in `{name}`, each `{kind.card_name}` must be a card of this game")
        self._stated[pile_of(zone)], self._states[pile_of(zone)] = cards, states

    def give_states(self) -> None:
        """A card in play is as it enters, but for what is stated. One that stayed is unchanged."""
        for name, field in self._spec.fields.items():
            if (kind := field.in_play) is None:
                continue
            for zone in each_in_play(getattr(self._game, name)):
                pile, records = pile_of(zone), []
                stayed = [] if pile in self._states else list(zone)
                states = self._states.get(pile) or [{}] * len(pile)
                for card, given in zip(contents(pile), states, strict=True):
                    old = next((x for x in stayed if getattr(x, kind.card_name) is card), None)
                    stayed = [one for one in stayed if one is not old]
                    records.append(
                        kind.record.cls(**{kind.card_name: card}) if old is None else old
                    )
                    for key, value in given.items():
                        setattr(records[-1], key, value)
                set_records(zone, records)
        if any(field.in_play for field in self._spec.fields.values()):
            Freezer(self._spec, self._game.players).fields(vars(self._game))

    def _cards_in(self, name: str, text: str) -> list[Card]:
        typed, cards = words(text), list[Card]()
        while typed:
            found = self._names.longest(typed, loosely=False)
            if not found or len(cards) > len(self._cards):
                raise RulesError(f"`{name}` has an unknown card at {quoted(' '.join(typed))}")
            card, typed = found
            cards.append(card)
        return cards

    def lay_cards(self) -> None:
        if not self._stated:
            return
        could_be = self._possible_cards()
        box, *zones = self._zones
        in_play = self._cards - box
        spare = [card for zone in zones for card in zone]
        for card in (card for cards in self._stated.values() for card in cards):
            if card not in spare:
                fault = "is stated too often" if card in in_play else "is not in play"
                raise KibitzError(f"In the position, {card} {fault}.")
            spare.remove(card)
        laid = dict(self._stated)
        self._share_out(spare, laid, zones, could_be)
        self._zones.events[:] = [Stated(info_of(box), list(box), Cards())]
        for zone in zones:
            self._zones.put(zone, laid[zone])
            plausible = all(card in could_be[zone] for card in zone)
            entry = Stated(info_of(zone), list(zone), could_be[zone] if plausible else in_play)
            self._zones.events.append(entry)

    def _share_out(
        self,
        spare: list[Card],
        laid: dict[Zone, list[Card]],
        zones: list[Zone],
        could_be: dict[Zone, Cards],
    ) -> None:
        """Fill the unstated zones to their old sizes, and return spare cards to their deck."""
        free = [z for z in zones if z not in self._stated or z in self._open_ended]
        for zone in sorted(free, key=len):
            top = laid.get(zone, [])
            room = max(len(zone) - len(top), 0)
            suitable = [card for card in spare if card in could_be[zone]][:room]
            for card in suitable:
                spare.remove(card)
            laid[zone] = suitable + top
        for card in spare:
            piles = (z for z in zones if isinstance(z, Pile) and card in could_be[z])
            deck = max(piles, key=len, default=None)
            homes = sorted(
                (z for z in free if z is deck or z in self._open_ended),
                key=lambda z: (card not in could_be[z], -len(z)),
            )
            homes = homes or [zone for zone in free if len(laid[zone]) < len(zone)]
            if not homes:
                raise KibitzError(
                    f"The position leaves no place for {card}. State it somewhere, or begin a "
                    f"pile's cards with '{_REST}' to let it take the rest.{self._how_to_keep}"
                )
            laid[homes[0]].insert(0, card)

    @property
    def _how_to_keep(self) -> str:
        on_board = (one for one in self._spec.fields.values() if isinstance(one.type, OnType))
        has_tiles = any(field.has_cards for field in on_board)
        return f" To keep cards on a board's other cells, add '{_REST}': None." * has_tiles

    def _possible_cards(self) -> dict[Zone, Cards]:
        """Find what set-up could have put in each zone, whatever the shuffle."""
        zones = self._zones
        blind = CardTracker(self._cards, len(zones), None)
        for event in events_seen_by(None, face_down(self._zones.events)):
            blind.witness(event)
        return {zone: blind.could_hold(info_of(zone)) for zone in zones}

    def _read(self, name: str, kind: ValueType, value: Any, current: Any = None) -> Any:
        """Read a value as it is, or as JSON has it. None leaves a seat's part as it is."""
        match kind:
            case OnType():
                return self._read_on(name, kind, value, current)
            case CellType() if value is not None:
                return stated_cell(self._spec, name, value, current)
            case CellsType():
                return stated_cells(self._spec, name, value, current)
            case ListType(item):
                if not isinstance(value, list | tuple):
                    raise RulesError(f"`{name}` must be a list")
                is_whole = kind.per_seat and len(value) == len(current or ())
                if is_whole and not isinstance(item, OptionalType):
                    pairs = zip(current, value, strict=True)
                    return [a if b is None else self._read(name, item, b, a) for a, b in pairs]
                olds = itertools.chain(current or (), itertools.repeat(None))
                return [self._read(name, item, *pair) for pair in zip(value, olds, strict=False)]
            case OptionalType(inner) if value is not None:
                return self._read(name, inner, value, current)
            case CollectionType(item, cls) if isinstance(value, list | tuple | Set):
                return cls([self._read(name, item, one) for one in value])
            case MappingType(key, held) if isinstance(value, Mapping):
                keys = (self._read(name, key, _from_key(key, one)) for one in value)
                values = (self._read(name, held, one) for one in value.values())
                return dict(zip(keys, values, strict=True))
            case TupleType(items) if isinstance(value, list | tuple) and len(value) == len(items):
                return tuple(self._read(name, *pair) for pair in zip(items, value, strict=True))
            case RecordType(_, attributes) if isinstance(value, Mapping):
                kinds = dict(attributes)
                if stray := [key for key in value if key not in kinds]:
                    raise RulesError(f"in `{name}`, {kind} has no {quoted(stray[0])}")
                given = {key: self._read(name, kinds[key], one) for key, one in value.items()}
                return dataclasses.replace(kind.default(), **given)
            case CardsType() if isinstance(value, list):
                return Cards(self._cards[str(card)] for card in value)
            case ChoiceType(choices) if isinstance(value, str) and not isinstance(kind, StrType):
                return {squash(spelling(v)): v for v in choices}.get(squash(value), value)
        return value

    def _read_on(self, name: str, kind: OnType, value: Any, current: Any) -> list[Any]:
        """Cells that are not named are left empty, unless they can't be, or the rest are kept."""
        given, keeps_rest = by_cell(name, kind.board, value)
        can_be_empty = isinstance(kind.item, OptionalType) or kind.item.can_be_empty
        is_cleared = can_be_empty and not keeps_rest and not nothing_in(kind)
        items = [nothing_in(kind) if is_cleared else old for old in current]
        for cell, one in given.items():
            items[cell] = self._read(name, kind.item, one, current[cell])
        return items


def _no_cards(place: Any) -> list[Any]:
    return [*map(_no_cards, place)] if isinstance(place, list) else []


def _from_key(kind: ValueType, key: Any) -> Any:
    """In JSON, a number that is a key is text, and a tuple is its items with commas between."""
    if not isinstance(key, str):
        return key
    match kind:
        case IntType() | SeatType():
            return key if (number := whole_number(key)) is None else number
        case TupleType(items) if len(parts := key.split(",")) == len(items):
            return tuple(map(_from_key, items, parts))
        case RecordType(_, attributes) if len(parts := key.split(",")) == len(attributes):
            return {n: _from_key(k, part) for (n, k), part in zip(attributes, parts, strict=True)}
    return key
