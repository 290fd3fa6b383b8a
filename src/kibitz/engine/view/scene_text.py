"""Puts a scene into words. Chat sends the words as they are, and the terminal lays them out.

A seat is written as `Player 1`, which each front end replaces with a name.
"""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from kibitz.engine.components.cards import STANDARD_DECK, Card
from kibitz.engine.components.seats import SEATS
from kibitz.engine.model.card_styles import CardStyles
from kibitz.engine.view import scene as parts
from kibitz.engine.view.board_view import BoardView
from kibitz.engine.view.card_face import glossary
from kibitz.engine.view.team_labels import ALL_WON
from kibitz.util.text import listed

_MOST_BACKS = 8  # A longer run of face-down cards is counted.
_RECENT_LINES = 200  # This much of the story is searched for what a paper says.


class CardRun(NamedTuple):
    """A card, or several copies that lie together and are in the same state."""

    card: Card | None
    copies: int = 1
    badges: Sequence[str] = ()

    @property
    def state(self) -> str:
        return f" ({', '.join(self.badges)})" if self.badges else ""


class PartText(NamedTuple):
    """A row, stack, counter, chart, heap of chips, set of dice or track, in words."""

    label: str
    value: str = ""
    note: str = ""
    cards: Sequence[CardRun] | None = None  # Only a row or a market has these.
    danger: float | None = None  # A dangerous track is this full, from 0 to 1.
    entries: Sequence[tuple[str, str]] = ()  # Only a chart has these.

    @property
    def is_long(self) -> bool:
        return self.cards is not None or bool(self.entries)

    def __str__(self) -> str:
        runs = self.cards or ()
        gap = " " if all(not card or card in STANDARD_DECK for card, *_ in runs) else ", "
        cards = gap.join(with_count(run.card or "??", run.copies) + run.state for run in runs)
        entries = "; ".join(f"{key}: {value}" for key, value in self.entries)
        value = f"[{cards or entries}]" if cards or entries else self.value
        return " ".join(filter(None, [self.label, value, self.note and f"({self.note})"]))


class SceneText:
    """A scene's parts, sorted by where they lie.

    A paper is left out if `story` has just told all that it says. A map is always left out,
    because it only illustrates the story and the panels. With `spread`, a stack that players may
    look through is listed as a row. Each front end draws `boards` in its own way, so `lines`
    leaves them out.
    """

    def __init__(
        self, scene: parts.Scene, story: Sequence[str] = (), *, spread: bool = False
    ) -> None:
        recent = "\n".join(story[-_RECENT_LINES:])
        papers = (part for part in scene.parts if isinstance(part, parts.Paper))
        self.papers = [p for p in papers if not all(line in recent for line in p.lines)]
        self.rings = [part for part in scene.parts if isinstance(part, parts.Ring)]
        self.boards = [part for part in scene.parts if isinstance(part, BoardView)]
        self.spread = spread
        self.middle = list(_describe(scene.parts, spread))
        panels = (part for part in scene.parts if isinstance(part, parts.Panel))
        self.panels = [(panel, list(_describe(panel.parts, spread))) for panel in panels]

    def lines(self, viewer: int | None, *, full: bool) -> Iterator[str]:
        """Unless `full` is set, the only spaces are the viewer's, and no row is all face down."""
        yield from _sentence("", self.middle)
        for paper in self.papers:
            yield from (f"{paper.label}:", *paper.lines)
        spaces = [space for ring in self.rings for space in ring.spaces]
        for panel, texts in self.panels:
            mine = panel.seat == viewer
            shown = (t for t in texts if full or t.cards is None or any(map(_says_much, t.cards)))
            owned = (_holding(s) for s in spaces if s.owner == panel.seat and (full or mine))
            owner = "You" if mine else SEATS[panel.seat]
            yield from _sentence(f"{owner}: ", [panel.team, *shown, *owned, panel.status])
        if full:
            unowned = (space for space in spaces if space.card and space.owner is None)
            yield from _sentence("Unowned: ", map(_holding, unowned))
            for ring in self.rings:
                special = ((n, s) for n, s in enumerate(ring.spaces) if s.links and not s.card)
                yield from _sentence("Spaces: ", (f"{n} {space_text(n, s)}" for n, s in special))
        pawns = (f"{pawns_text(space)} on {space.name}" for space in spaces if space.pawns)
        yield from _sentence("Board: ", pawns, "; ")


def space_text(number: int, space: parts.Space) -> str:
    """What a space says besides its number, as in `Lock to 9`."""
    name = "" if space.name == str(number) else space.name
    links = (f"to {link}" for link in space.links)
    return " ".join(filter(None, [name, space.value, *links, space.note]))


def pawns_text(space: parts.Space) -> str:
    return listed(with_count(SEATS[seat], count) for seat, count in Counter(space.pawns).items())


def with_count(thing: object, count: int) -> str:
    return f"{thing} x{count}" if count > 1 else str(thing)


def verdict_text(winners: Sequence[int], team: str) -> str:
    """`team` is an observation's `winning_team`."""
    names = listed(SEATS[seat] for seat in winners) or "Nobody"
    if team:
        return f"{team} won." if team == ALL_WON else f"{team} won: {names}."
    return f"{names} {'shared the win' if len(winners) > 1 else 'won'}."


def ranked_scores(scores: Sequence[int], winners: Sequence[int]) -> list[tuple[int, str]]:
    """Each seat and its score, best first. There are none if the scores only say who won."""
    if all(score == (seat in winners) for seat, score in enumerate(scores)):
        return []
    return [(seat, f"{n:,}") for seat, n in sorted(enumerate(scores), key=lambda pair: -pair[1])]


def asking_text(card: Card, styles: CardStyles, *, is_reaction: bool = False) -> str:
    """Names the card whose effect is waiting for a choice, with what is printed on it."""
    face = glossary([card], styles).get(card, "").removesuffix(".")
    start = f"In answer to {card}" if is_reaction else f"{card} is asking"
    return f"{start} ({face})." if face else f"{start}."


def _describe(scene_parts: Iterable[parts.Part], spread: bool) -> Iterator[PartText]:
    for group, together in itertools.groupby(scene_parts, _group):
        if not group:
            yield from _describe_each(together, spread)
            continue
        stacks = [part for part in together if isinstance(part, parts.Stack)]
        if all(stack.count and stack.top and stack.top.name == stack.label for stack in stacks):
            yield PartText(group, cards=[CardRun(stack.top, stack.count) for stack in stacks])
        else:
            texts = _describe_each(stacks, spread=False)
            yield PartText(group, entries=[(t.label, str(t._replace(label=""))) for t in texts])


def _group(part: parts.Part) -> str:
    return part.group if isinstance(part, parts.Stack) else ""


def _describe_each(scene_parts: Iterable[parts.Part], spread: bool) -> Iterator[PartText]:
    for part in scene_parts:
        match part:
            case parts.Row(label, cards, note=note, badges=badges):
                runs = list(_card_runs(cards, badges))
                yield PartText(label, "" if runs else "empty", note if runs else "", runs)
            case parts.Stack(label, cards=cards) if spread and cards:
                yield PartText(label, cards=list(_card_runs(cards)))
            case parts.Chart(label, entries):
                yield PartText(label, "" if entries else "none", entries=list(entries))
            case parts.Stack(label, count, top):
                yield PartText(label, f"{count:,}", f"top {top}" * bool(top and top.name != label))
            case parts.Counter(label, value) | parts.Chips(label, value):
                yield PartText(label, value if isinstance(value, str) else f"{value:,}")
            case parts.Dice(label, faces):
                yield PartText(label, " ".join(f"[{face}]" for face in faces))
            case parts.Track(label, value, limit, danger=danger):
                share = min(max(value / max(limit, 1), 0), 1) if danger else None
                yield PartText(label, f"{value:,} of {limit:,}", danger=share)


def _card_runs(
    cards: Iterable[Card | None], badges: Sequence[Sequence[str]] = ()
) -> Iterator[CardRun]:
    """Copies of a designer's card that lie together are counted, because their names are long."""
    for (card, state), run in itertools.groupby(itertools.zip_longest(cards, badges)):
        count = len(list(run))
        is_counted = card not in STANDARD_DECK if card else count > _MOST_BACKS
        yield from [CardRun(card, count if is_counted else 1, state or ())] * (
            1 if is_counted else count
        )


def _says_much(run: CardRun) -> bool:
    return bool(run.card or run.badges)


def _holding(space: parts.Space) -> str:
    return " ".join(filter(None, [space.name, space.value, f"{space.chips:+}" * bool(space.chips)]))


def _sentence(start: str, items: Iterable[object], separator: str = ", ") -> list[str]:
    text = separator.join(filter(None, map(str, items)))
    return [f"{start}{text}."] if text else []
