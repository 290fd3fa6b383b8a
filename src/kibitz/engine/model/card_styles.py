"""A game's card layouts, checked against its cards and merged into one style for each card."""

from __future__ import annotations

import dataclasses
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from kibitz.engine.analysis.source import error_at_line
from kibitz.engine.components.cards import Card, Cards, attributes_of, unmarked
from kibitz.engine.errors import RulesError
from kibitz.engine.model.card_layout import CARD_SIZES, CardBox, CardLayout, names_picture
from kibitz.util.text import listed, quoted, suggestion

Back = str | tuple[str, str] | None  # a picture, a colour and a word, or the usual back
_ROLES = ("cost", "type", "badges", "text", "art", "colour", "hidden")
_OVERHANG = 1  # A box may pass the card's edge by this many millimetres, as sizes get rounded.


@dataclass(frozen=True)
class CardStyle:
    """All that a game's layouts say of one card. The attributes are as in `CardLayout`."""

    cost: str | None = None
    type: Collection[str] = ()
    badges: Collection[str] = ()
    text: Collection[str] = ()
    art: str | None = None
    colour: str | None = None
    hidden: Collection[str] = ()
    icons: Mapping[str, str] = field(default_factory=dict)
    size: tuple[float, float] = CARD_SIZES["poker"]
    back: Back = None
    frame: str = ""
    boxes: Sequence[CardBox] = ()


PLAIN = CardStyle()


@dataclass(frozen=True, eq=False)
class CardStyles:
    by_card: Mapping[Card, CardStyle] = field(default_factory=dict)
    # These two are for face-down cards. They depend on where a card lies, never on what it is.
    by_pile: Mapping[str, CardStyle] = field(default_factory=dict)
    elsewhere: CardStyle = PLAIN

    def of(self, card: Card) -> CardStyle:
        return self.by_card.get(unmarked(card), PLAIN)


NO_STYLES = CardStyles()


def declared_styles(given: object, cards: Cards, piles: Collection[str]) -> CardStyles:
    """`given` is the class line's `card_layout`, and `piles` names the fields that hold cards."""
    layouts = [given] if isinstance(given, CardLayout) else given
    if not (isinstance(layouts, list | tuple) and all(type(x) is CardLayout for x in layouts)):
        raise RulesError(f"`card_layout` is a CardLayout or a list of them, not {quoted(given)}")
    # One file among a game's `art` makes all of it files, so that a mistyped one is reported.
    has_art = any(names_picture(vars(card).get("art")) for card in cards)
    general = replace(PLAIN, art="art") if has_art else PLAIN
    by_card, by_pile = dict.fromkeys(cards, general), dict[str, CardStyle]()
    for layout in layouts:
        # A variant may leave out some of the cards of the layouts that it inherits.
        own = [
            card
            for card in dict.fromkeys(cards if layout.cards is None else layout.cards)
            if card in by_card
        ]
        try:
            _check_names(layout, own, piles)
            by_card |= {card: _merged(by_card[card], layout) for card in own}
            for card in own:
                _check_template(by_card[card])
        except RulesError as error:
            file, line = layout.origin
            raise error_at_line(file, line, error) from None
        by_pile |= dict.fromkeys(layout.piles or (), by_card[own[0]])
        general = _merged(general, layout) if layout.cards is None else general
    is_one_deck = len({(style.back, style.size) for style in by_card.values()}) == 1
    return CardStyles(by_card, by_pile, next(iter(by_card.values())) if is_one_deck else general)


def _merged(style: CardStyle, layout: CardLayout) -> CardStyle:
    names = (one.name for one in dataclasses.fields(CardStyle))
    given = {name: value for name in names if (value := getattr(layout, name)) is not None}
    placed = {attribute for _, attribute in _placements(layout)}
    for role in (one for one in _ROLES if one not in given and one != "colour"):
        # An attribute that this layout puts somewhere leaves the place that an earlier one gave it.
        old = getattr(style, role)
        if isinstance(old, str):
            given[role] = "" if old in placed else old
        elif isinstance(old, Mapping):
            given[role] = {name: label for name, label in old.items() if name not in placed}
        elif old:
            given[role] = tuple(name for name in old if name not in placed)
    given["icons"] = {**style.icons, **(layout.icons or {})}
    return replace(style, **given)


def _placements(layout: CardLayout) -> Iterator[tuple[str, str]]:
    """Each role and attribute. An attribute that gives the colour may also be printed."""
    for role in (one for one in _ROLES if one != "colour"):
        named = getattr(layout, role) or ()
        yield from ((role, name) for name in ([named] if isinstance(named, str) else named))


def _check_names(layout: CardLayout, own: Sequence[Card], piles: Collection[str]) -> None:
    if not own:
        raise RulesError("this layout is for none of the game's `cards`")
    roles: dict[str, str] = {}
    for role, name in _placements(layout):
        if roles.setdefault(name, role) != role:
            raise RulesError(f"{quoted(name)} is in both `{roles[name]}` and `{role}`")
    known = list(dict.fromkeys(name for card in own for name in attributes_of(card)))
    boxed = (box.attribute for box in layout.boxes or () if box.attribute != "name")
    for name in [*roles, *boxed, *filter(None, [layout.colour])]:
        if name not in known:
            hint = suggestion(name, known) or f" They have {listed(known[:20]) or 'none'}."
            raise RulesError(f"none of this layout's cards has the attribute {quoted(name)}.{hint}")
    for name in layout.piles or ():
        if name not in piles:
            hint = suggestion(name, piles)
            raise RulesError(f"`piles` names fields that hold cards, not {quoted(name)}.{hint}")


def _check_template(style: CardStyle) -> None:
    width, height = style.size
    if style.frame and not style.boxes:
        raise RulesError("a `frame` needs `boxes`, which say where the card's words go on it")
    for box in style.boxes:
        overhang = max(box.x + box.width - width, box.y + box.height - height)
        if overhang > _OVERHANG or box.x >= width or box.y >= height:
            raise RulesError(
                f"the box for {quoted(box.attribute)} runs off the card, which is {width:g} mm "
                f"across and {height:g} down"
            )
