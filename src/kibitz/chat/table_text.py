"""Tables in few words. Cards are spelt as they are typed."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence

from kibitz.engine.components.cards import STANDARD_DECK, Card, Cards
from kibitz.engine.components.seats import SEATS, with_names, with_roles
from kibitz.engine.model.moves import Move, MovePart
from kibitz.engine.view.card_face import glossary
from kibitz.engine.view.scene import (
    Chips,
    Counter,
    Dice,
    Panel,
    Paper,
    Ring,
    Row,
    Scene,
    Space,
    Stack,
    Track,
)
from kibitz.hosting.table.state import Table
from kibitz.util.text import listed

_MOST_LISTED = 12  # values of one part, unless all are asked for
_MOST_AT_ALL = 200


def seat_names(table: Table) -> list[str]:
    names = [table.sitters[seat].name for seat in table.heading.seats]
    return with_roles(names, table.contest.roles)


def named(table: Table, lines: Iterable[str]) -> list[str]:
    """Each line keeps its kind."""
    names = seat_names(table)
    return [type(line)(with_names(line, names)) for line in lines]


def described(scene: Scene | None, viewer: int | None, *, whole: bool) -> Iterator[str]:
    """Papers repeat the story, so they are only for a seat that asks for everything."""
    parts = scene.parts if scene else ()
    if common := list(filter(None, map(_part, parts))):
        yield f"{', '.join(common)}."
    if whole and viewer is not None:
        for paper in (part for part in parts if isinstance(part, Paper)):
            yield from (f"{paper.label}:", *paper.lines)
    spaces = [space for part in parts if isinstance(part, Ring) for space in part.spaces]
    for panel in (part for part in parts if isinstance(part, Panel)):
        mine = panel.seat == viewer
        # Unless all is asked for, a row of backs is not worth its words.
        telling = (p for p in panel.parts if whole or not isinstance(p, Row) or any(p.cards))
        owned = (_space(s) for s in spaces if s.owner == panel.seat and (whole or mine))
        if things := list(filter(None, [*map(_part, telling), *owned, panel.status])):
            yield f"{'You' if mine else SEATS[panel.seat]}: {', '.join(things)}."
    if whole and (free := [_space(s) for s in spaces if s.card and s.owner is None]):
        yield f"Unowned: {', '.join(free)}."
    if standing := [f"{_pawns(space.pawns)} on {space.name}" for space in spaces if space.pawns]:
        yield f"Board: {'; '.join(standing)}."


def _pawns(seats: Sequence[int]) -> str:
    counts = {SEATS[seat]: seats.count(seat) for seat in seats}
    return listed(f"{seat} x{count}" if count > 1 else seat for seat, count in counts.items())


def faces(cards: Iterable[Card]) -> list[str]:
    """What is printed on the designer's cards, in one line."""
    said = [f"{card} ({face.removesuffix('.')})" for card, face in glossary(cards).items()]
    return [f"Cards: {', '.join(said)}."] if said else []


def _part(part: object) -> str:
    match part:
        case Row(label, cards, note=note):
            gap = " " if all(not card or card in STANDARD_DECK for card in cards) else ", "
            shown = gap.join("??" if card is None else str(card) for card in cards) or "empty"
            return f"{label} [{shown}]{f' ({note})' if note else ''}"
        case Stack(label, count, top):
            return f"{label} {count}{f' (top {top})' if top else ''}"
        case Counter(label, value) | Chips(label, value):
            return f"{label} {value}"
        case Dice(label, faces):
            return f"{label} {' '.join(map(str, faces))}"
        case Track(label, value, limit):
            return f"{label} {value}/{limit}"
    return ""


def _space(space: Space) -> str:
    return " ".join(filter(None, [space.name, space.value, f"{space.chips:+}" * bool(space.chips)]))


def choices(clauses: Sequence[Move], *, whole: bool = False) -> str:
    """`fold | bet 2..10`, or `trade Brisk/Corvo`."""
    most, texts = _MOST_AT_ALL if whole else _MOST_LISTED, []
    for verb, group in itertools.groupby(clauses, lambda clause: clause.verb):
        moves = list(group)
        if any(isinstance(value, Cards) for value in moves[0].values):
            texts += [*map(str, moves[:most]), *[f"{len(moves) - most} more"] * (len(moves) > most)]
        else:
            columns = zip(
                verb.parts, zip(*(move.values for move in moves), strict=True), strict=True
            )
            texts.append(" ".join([verb.name, *(_range(*column, most) for column in columns)]))
    return " | ".join(texts)


def _range(part: MovePart, column: Sequence[object], most: int) -> str:
    values = list(dict.fromkeys(column))
    numbers = sorted(value for value in values if type(value) is int)
    if len(numbers) > 2 and len(gaps := {b - a for a, b in itertools.pairwise(numbers)}) == 1:
        step = gaps.pop()
        return f"{numbers[0]}..{numbers[-1]}{f' by {step}' if step > 1 else ''}"
    return part.name.upper() if len(values) > most else "/".join(map(part.spelt, values))


def ending(table: Table) -> list[str]:
    result = table.contest.result
    if result is None:
        return [f"Game over. {table.trouble}"]
    winners = [SEATS[seat] for seat in result.winners]
    verdict = f"{listed(winners) or 'Nobody'} {'shared the win' if winners[1:] else 'won'}."
    lines = [f"Game over: {result.reason}. {verdict}"]
    if any(score != (seat in winners) for seat, score in enumerate(result.scores)):
        ranked = sorted(zip(SEATS, result.scores, strict=False), key=lambda pair: -pair[1])
        lines.append(f"Scores: {', '.join(f'{seat} {score}' for seat, score in ranked)}.")
    return named(table, lines)


def pages(markdown: str, size: int) -> list[list[str]]:
    """A rulebook as plain paragraphs, list items and table rows, in pages of about this size."""
    found: list[list[str]] = [[]]
    for block in re.split(r"\n\s*\n|\n(?=\s*(?:\||- |\d+\. ))", markdown):
        text = " ".join(re.sub(r"[*`]|^\s*- ", "", block).split())
        if text.startswith("|"):
            cells = [cell.strip() for cell in text.strip("|").split("|")]
            text = "" if not text.strip("|-: ") else f"{cells[0]}: {', '.join(cells[1:])}"
        elif text.startswith("#"):
            text = f"{text.lstrip('# ').upper()}."
        if sum(map(len, found[-1])) + len(text) > size and found[-1]:
            found.append([])
        found[-1] += [text] if text else []
    return found
