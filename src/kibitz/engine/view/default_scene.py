"""A scene made from a game's fields, for games that describe none."""

import collections
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from kibitz.engine.components.cards import STANDARD_DECK, Card
from kibitz.engine.components.in_play import InPlay
from kibitz.engine.components.zones import Pile, Zone, clues_of, info_of
from kibitz.engine.model.fields import Field, Visibility
from kibitz.engine.model.game import Game, spec_of
from kibitz.engine.model.moves import Move, clauses_of
from kibitz.engine.model.rolled_fields import drawn_sides, sides_of
from kibitz.engine.model.spec import GameSpec, once_per_game
from kibitz.engine.model.types import (
    CardsType,
    CardType,
    CollectionType,
    ListType,
    OptionalType,
    TupleType,
    ValueType,
    types_in,
)
from kibitz.engine.model.zone_dicts import ZoneDict
from kibitz.engine.view.default_board import board_fields, default_boards, off_board
from kibitz.engine.view.last_move import cells_named
from kibitz.engine.view.picking import Place, verbs_by_place, verbs_by_position
from kibitz.engine.view.scene import (
    Chart,
    Counter,
    Dice,
    Panel,
    Part,
    Row,
    Scene,
    Stack,
    face_up,
    records_in,
)
from kibitz.engine.view.value_text import (
    attributes_of_record,
    badges_of,
    card_in_play,
    in_order,
    in_words,
    nested,
)

_LONGEST_ROW = 13  # A longer pile is squared up.
_LONGEST_OWN_ROW = 4  # A designer's own cards take more room, so a pile of those is squared sooner.
_MOST_SIDES = 100  # A larger roll is drawn as a number.
_HOLDERS = ListType, CollectionType, OptionalType, TupleType
_CACHED = 2_048
_Small = Row | Stack | Counter | Dice | Chart


class _FieldStyle(NamedTuple):
    name: str
    label: str
    sides: int  # of its dice, or 0
    blank: int | None  # what stands for a die that has not been rolled, besides None
    hidden: bool
    shared: bool  # It is public, and belongs to no seat.
    lists_cards: bool  # It is drawn as a row even while it is empty.
    offers_a_card: bool  # It is the range of a move's card.
    offers_a_set: bool  # It is the range of a move's set of cards.


def default_scene(
    game: Game, viewer: int | None, moves: Iterable[Move] = (), offered_from: int | None = None
) -> Scene:
    """`game` is a seat's view, and `moves` are that seat's legal moves.

    `offered_from` is the number of the zone whose cards a choice offers, if that is known.
    """
    spec, clauses = spec_of(type(game)), clauses_of(moves)
    builder, values = _builder(spec), vars(game)
    places = {Place(s.name, None): builder.parts(s, values[s.name]) for s in builder.middle}
    flags: dict[int, list[str]] = {seat: [] for seat in game.seats}
    for style in builder.per_seat:
        for seat, value in zip(game.seats, values[style.name], strict=True):
            if value is True:  # A seat's flags are its status.
                flags[seat].append(style.name.replace("_", " "))
            elif value is not False:
                places[Place(style.name, seat)] = builder.parts(style, value)
    if clauses:
        shown = {place: set(face_up(parts)) for place, parts in places.items()}
        verbs = verbs_by_place(clauses, shown, viewer)
        if offered_from is not None:
            verbs = {p: "choose" for p in places if _zone_number(values, p) == offered_from}
        for place, verb in verbs.items():
            places[place] = tuple(
                replace(part, verb=verb) if isinstance(part, Row | Stack) else part
                for part in places[place]
            )
        for place, verb in verbs_by_position(clauses, viewer).items():
            pile = values[place.field][viewer] if place in places else None
            if isinstance(pile, Pile) and info_of(pile).faces_outwards:
                places[place] = tuple(
                    replace(part, verb=verb, by_position=True) if isinstance(part, Row) else part
                    for part in places[place]
                )
    lying: dict[int | None, list[_Small]] = {seat: [] for seat in (None, *game.seats)}
    for place, parts in places.items():
        lying[place.seat] += parts
    panels: list[Part] = [builder.panel(s, tuple(lying[s]), ", ".join(flags[s])) for s in flags]
    named = (cell for clause in clauses for cell in cells_named(clause))
    boards = default_boards(game, viewer, named) if spec.constants.boards else []
    return Scene([*boards, *lying[None], *panels])


def _zone_number(values: Mapping[str, Any], place: Place) -> int | None:
    value = values[place.field] if place.seat is None else values[place.field][place.seat]
    return info_of(value).number if isinstance(value, Zone) else None


class _PartBuilder:
    """Makes one game's parts. They are cached, since a move changes few and viewers share most."""

    def __init__(self, spec: GameSpec) -> None:
        self.middle: list[_FieldStyle] = []
        self.per_seat: list[_FieldStyle] = []
        for field in spec.fields.values():
            (self.per_seat if field.per_seat else self.middle).append(_style(field, spec))
        self._on_boards = {field.name: field for field in board_fields(spec)}
        self._cached_parts = lru_cache(_CACHED, typed=True)(_field_parts)
        self._cached_panel = lru_cache(_CACHED)(Panel)

    def panel(self, seat: int, parts: tuple[_Small, ...], status: str) -> Panel:
        """Rows that look alike may be of different records, so those can't be shared."""
        has_records = any(isinstance(part, Row) and records_in(part) for part in parts)
        return (Panel if has_records else self._cached_panel)(seat, parts, status)

    def parts(self, style: _FieldStyle, value: Any) -> tuple[_Small, ...]:
        """A view's zones never change, so they can be the keys of a cache."""
        if field := self._on_boards.get(style.name):
            value = off_board(field, value)
        is_key = isinstance(value, Zone | int | str | None)
        return (self._cached_parts if is_key else _field_parts)(style, value)


_builder = once_per_game(_PartBuilder)


def _style(field: Field, spec: GameSpec) -> _FieldStyle:
    offered = [type(p.type) for verb in spec.clauses for p in verb.parts if p.source is field]
    return _FieldStyle(
        field.name,
        field.label.capitalize(),
        _sides(field, spec),
        blank=None if any(kind.die for kind in types_in(field.type)) else 0,
        hidden=field.visibility is Visibility.HIDDEN,
        shared=field.visibility is Visibility.PUBLIC and not field.per_seat,
        lists_cards=_lists_cards(field.type),
        offers_a_card=CardType in offered,
        offers_a_set=CardsType in offered,
    )


def _lists_cards(kind: ValueType) -> bool:
    if isinstance(kind, ListType | CollectionType | OptionalType):
        return _lists_cards(kind.inner if isinstance(kind, OptionalType) else kind.item)
    return any(isinstance(one, CardType) for one in types_in(kind))


def _sides(field: Field, spec: GameSpec) -> int:
    """The sides of a field's dice, if it declares them or they come straight from a roll."""
    held = (kind for kind in types_in(field.type) if not isinstance(kind, _HOLDERS))
    dice = {kind.die for kind in held}
    if len(dice) == 1 and (die := dice.pop()):
        return drawn_sides(die)
    sides = sides_of(spec, field)
    return sides if sides <= _MOST_SIDES else 0


def _field_parts(style: _FieldStyle, value: Any) -> tuple[_Small, ...]:
    if style.hidden and isinstance(value, Zone) and not value:
        return ()  # Players have no use for an empty hidden zone.
    return tuple(_parts(style.label, value, style))


def _parts(label: str, value: Any, style: _FieldStyle) -> Iterator[_Small]:
    if value is None or (isinstance(value, str) and not value):
        return
    if isinstance(value, Zone):
        yield from _zone_parts(label, value, style)
    elif isinstance(value, InPlay):
        yield Row(label, value, main=True)
    elif isinstance(value, ZoneDict):
        for key, zone in value.items():
            if zone or not style.hidden:
                yield from _parts(f"{label} {nested(key)}", zone, style)
    elif _is_a_card(value):
        yield Row(label, [value], main=True)
    elif (attributes := attributes_of_record(value)) is not None:
        yield Chart(label, {name.replace("_", " "): item for name, item in attributes.items()})
    elif isinstance(value, Mapping):
        yield from _dict_parts(label, value, style)
    elif isinstance(value, list | tuple | Set | collections.deque):
        yield from _list_parts(label, in_order(value), style)
    elif style.sides:
        yield from _dice(label, [value], style)
    else:
        yield Counter(label, value)


def _dice(label: str, faces: list[Any], style: _FieldStyle) -> Iterator[Dice]:
    if rolled := [face for face in faces if face not in (None, "", style.blank)]:
        yield Dice(label, rolled, style.sides)


def _zone_parts(label: str, zone: Zone, style: _FieldStyle) -> Iterator[_Small]:
    cards, info = list(zone), info_of(zone)
    is_offered = (style.offers_a_card or style.offers_a_set) and any(cards)
    if isinstance(zone, Pile) and _is_stack(zone) and not is_offered:
        yield Stack(label, len(cards), zone.top, cards=cards if all(cards) else ())
    elif style.shared and _is_market(zone, style):
        yield from _market(label, collections.Counter(cards))
    else:
        is_put_aside = isinstance(zone, Pile) and (info.public or style.hidden)
        yield Row(label, zone, main=is_offered or info.faces_outwards or not is_put_aside)


def _is_stack(pile: Pile) -> bool:
    """Whether a pile is better drawn squared up than spread out."""
    if info_of(pile).faces_outwards or (clues_of(pile) and len(pile) <= _LONGEST_ROW):
        return False
    if info_of(pile).public:
        is_own = bool(pile) and pile.top not in STANDARD_DECK
        is_alike = len(pile) > 1 and len(set(pile)) == 1
        return is_alike or len(pile) > (_LONGEST_OWN_ROW if is_own else _LONGEST_ROW)
    if info_of(pile).owner is not None and any(pile):
        return False  # It is a hand that is kept in order, and its owner must be able to read it.
    peeked_at = any(pile) and not all(pile)
    return len(pile) > _LONGEST_ROW or (len(pile) > 1 and not peeked_at)


def _is_market(zone: Zone, style: _FieldStyle) -> bool:
    """Whether copies are stacked. They lie apart if their order counts, or if several are taken."""
    needs_a_row = isinstance(zone, Pile) or style.offers_a_set
    return len(set(zone)) < len(zone) and (len(zone) > _LONGEST_ROW or not needs_a_row)


def _market(label: str, counts: Mapping[Card, int]) -> Iterator[Stack]:
    for card in sorted(counts):
        yield Stack(card.name, counts[card], card, group=label)


def _dict_parts(label: str, entries: Mapping[Any, Any], style: _FieldStyle) -> Iterator[_Small]:
    is_tally = isinstance(entries, collections.Counter)
    entries = {key: item for key, item in entries.items() if item or not is_tally}
    if not entries:
        yield Counter(label, "none")
    elif all(isinstance(key, Card) for key in entries):
        if is_tally and min(entries.values()) > 0:
            yield from _market(label, entries)
        else:
            yield Row(label, list(entries), badges=[*map(badges_of, entries.values())], main=True)
    elif any(map(_is_a_card, entries.values())) and all(map(_is_a_slot, entries.values())):
        filled = {key: item for key, item in entries.items() if item is not None}
        yield Row(label, filled.values(), badges=[[nested(key)] for key in filled], main=True)
    elif any(map(_needs_its_own_part, entries.values())):
        for key, item in entries.items():
            yield from _parts(f"{label} {nested(key)}", item, style)
    else:
        yield Chart(label, entries)


def _list_parts(label: str, items: list[Any], style: _FieldStyle) -> Iterator[_Small]:
    present = [item for item in items if item is not None]
    if all(map(_is_a_card, present)) and (present or style.lists_cards):
        # An empty slot is left out, since None in a row would be a card face down.
        slots = [[f"slot {n}"] for n, item in enumerate(items, start=1) if item is not None]
        yield Row(label, present, badges=slots if len(present) < len(items) else (), main=True)
    elif any(isinstance(item, list) or _needs_its_own_part(item) for item in items):
        for number, item in enumerate(items, start=1):
            yield from _parts(f"{label} {number}", item, style)
    elif style.sides and not any(isinstance(item, tuple) for item in items):
        yield from _dice(label, items, style)
    elif any(nested(item).startswith("(") and in_words(item)[:1].isalpha() for item in items):
        yield Chart(label, dict(enumerate(items, start=1)))
    else:
        yield Counter(label, in_words(items))


def _is_a_card(value: object) -> bool:
    return isinstance(value, Card) or card_in_play(value) is not None


def _is_a_slot(value: object) -> bool:
    return value is None or _is_a_card(value)


def _needs_its_own_part(value: object) -> bool:
    """Whether a value inside another is too much to put into a few words."""
    is_a_row = isinstance(value, list) and any(map(_is_a_card, value))
    return is_a_row or isinstance(value, Zone | InPlay | Mapping)
