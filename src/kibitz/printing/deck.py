"""The cards to print, each with its version mark, and what has changed since an earlier print."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, is_dataclass, replace
from functools import cache

from kibitz.engine.components.cards import Card
from kibitz.engine.loader.pictures import read_picture
from kibitz.engine.view.card_colours import PALETTE, ink_on
from kibitz.engine.view.card_design import back_of, design_of, size_of
from kibitz.engine.view.design_elements import Area, Design, Rectangle, Run, Size, Text
from kibitz.printing.record import PrintedCard
from kibitz.printing.settings import PrintJob
from kibitz.util.errors import KibitzError

_MARK_LENGTH = 4
_COLOUR_FIELDS = ("background", "fill", "stroke", "colour")


@dataclass(frozen=True)
class DeckCard:
    card: Card
    copies: int
    face: Design
    back: Design
    printed: PrintedCard  # what is recorded of it


@dataclass
class Changes:
    """How a deck differs from an earlier print of it."""

    to_print: list[DeckCard] = field(default_factory=list)
    new: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    extra: dict[str, int] = field(default_factory=dict)  # how many more copies there are
    removed: dict[str, int] = field(default_factory=dict)  # how many copies to take out


def deck_of(job: PrintJob) -> list[DeckCard]:
    spec, settings = job.game.spec, job.settings

    @cache
    def picture_digest(name: str) -> str:
        with suppress(KibitzError):  # It is reported when the card is drawn, with all the others.
            return read_picture(job.folder, name).digest
        return ""

    deck = []
    for card, copies in Counter(spec.cards).items():
        # The mark is that of the card at its own size, so it is the same however it is printed.
        size = size_of(spec, card)
        face, back = design_of(spec, card, size), back_of(spec, card, size)
        # Kibitz hands out these colours in turn, so they shift when other cards come and go.
        ignored = _COLOUR_FIELDS if face.background in PALETTE else ()
        printed = PrintedCard(
            name=card.name,
            face=_digest(face, picture_digest, ignored),
            back=_digest(back, picture_digest, ()),
            copies=copies,
        )
        if settings.card_size:
            size = Size(*settings.card_size.size)
            face, back = design_of(spec, card, size), back_of(spec, card, size)
        if settings.low_ink:
            face, back = face.in_low_ink(), back.in_low_ink()
        face = _marked(face, printed.face[:_MARK_LENGTH])
        deck.append(DeckCard(card, copies, face, back, printed))
    return deck


def sides_of(cards: Sequence[DeckCard], with_backs: bool) -> dict[Design, str]:
    """Each different design, and what an error calls it."""
    sides = {one.face: f"The card {one.card.name}" for one in cards}
    for one in cards if with_backs else ():
        sides.setdefault(one.back, f"The back of {one.card.name}")
    return sides


def changes_since(
    earlier: Sequence[PrintedCard], deck: Sequence[DeckCard], with_backs: bool
) -> Changes:
    changes, left = Changes(), {card.name: card for card in earlier}
    for one in deck:
        now, before = one.printed, left.pop(one.printed.name, None)
        if before is None:
            changes.new.append(now.name)
            changes.to_print.append(one)
        elif now.face != before.face or (with_backs and now.back != before.back):
            changes.changed.append(now.name)
            changes.to_print.append(one)
        elif now.copies > before.copies:
            changes.extra[now.name] = now.copies - before.copies
            changes.to_print.append(replace(one, copies=now.copies - before.copies))
        elif now.copies < before.copies:
            changes.removed[now.name] = before.copies - now.copies
    changes.removed |= {name: card.copies for name, card in left.items()}
    return changes


def _digest(design: Design, picture_digest: Callable[[str], str], ignored: Collection[str]) -> str:
    def plain(value: object) -> object:
        if isinstance(value, tuple):
            return [plain(item) for item in value]
        if is_dataclass(value):
            return {
                name: picture_digest(item) if name == "picture" and item else plain(item)
                for name, item in vars(value).items()
                if item and name not in ignored
            }
        return round(float(value), 3) if isinstance(value, int | float) else value

    return hashlib.sha256(json.dumps(plain(design), sort_keys=True).encode()).hexdigest()[:16]


def _marked(face: Design, mark: str) -> Design:
    """Put the mark in the bottom border, on a patch of its own in case there is art behind it."""
    box = Area(face.size.width / 2 - 3, face.size.height - 2, 6, 1.65)
    patch = Rectangle(box, fill=face.background, radius=0.6)
    colour = ink_on(face.background)
    text = Text(box, runs=(Run(mark),), size=1.4, min_size=1, colour=colour)
    return replace(face, elements=(*face.elements, patch, text))
