"""Finding sealed moves that the rules never tell, but that show in where the cards have gone."""

from __future__ import annotations

import copy
import random
from collections import Counter
from collections.abc import Iterable

from kibitz.engine.journal import Dealt, Emptied, Entry, Picked, Shown, face_down, watched_by
from kibitz.engine.memory import Memory
from kibitz.engine.moves import Move
from kibitz.engine.seats import SEATS, Seat
from kibitz.kit.faults import Fault, Kind, Line
from kibitz.kit.steps import Position, Step
from kibitz.kit.tidings import tidings
from kibitz.kit.twins import sightings

_PROBES = 48  # of each sealed question; after those, only now and then
_OTHER_MOVES = 3  # that are tried for each seat


class MoveWatch:
    """Plays a sealed round again with one seat's move changed, and compares the others' views."""

    def __init__(self) -> None:
        self._probed: Counter[Line] = Counter()

    def study(self, step: Step) -> None:
        question, asked_at = step.before.question, step.before.asked_at
        if not (question and question.then) or step.after.result:
            return
        self._probed[asked_at] += 1
        if self._probed[asked_at] > _PROBES and self._probed[asked_at].bit_count() > 2:
            return
        picker = random.Random(self._probed[asked_at])
        for index, (seat, real) in enumerate(step.moves):
            others = [move for move in step.before.legal(seat) if move != real]
            for other in picker.sample(others, min(len(others), _OTHER_MOVES)):
                moves = [*step.moves[:index], (seat, other), *step.moves[index + 1 :]]
                try:
                    twin = step.before.copy().advance(moves)
                except Exception:  # random play reports it, if it comes to these moves
                    continue
                _compare(step, twin, seat, (real, other))


def _compare(step: Step, twin: Position, mover: Seat, moves: tuple[Move, Move]) -> None:
    worlds = step.after, twin
    if twin.result or _same(map(_routes, worlds)) or not _same(map(_in_the_open, worlds)):
        return
    for viewer in (*(seat for seat in twin.game.seats if seat != mover), None):
        if not _same(_told(world, viewer) for world in worlds):
            continue
        before = Memory(twin.rules.cards, len(twin.layout.holders), viewer)
        before.catch_up(step.history)
        # The faces that a viewer is shown may differ, so the routes alone must tell them apart too.
        if not any(
            _same(_knowledge(before, world, viewer, blind=blind) for world in worlds)
            for blind in (False, True)
        ):
            who = "a spectator" if viewer is None else SEATS[viewer]
            text = (
                f"{Line.of(moves[0].verb.method)}: {who} can tell from the face-down cards that "
                f"{mover} chose `{moves[0]}` and not `{moves[1]}`, though the rules never tell "
                "them. Everyone sees where a card goes, even face down. To hide that, move the "
                "cards inside `with unseen(...):`. If it is meant to be known, say() it."
            )
            raise Fault(Kind.LEAK, twin.rules.named(text), step.record())


def outward_view(position: Position, viewer: int | None) -> object:
    """All that a viewer sees and hears of the step that led here."""
    shown = list(sightings(position.layout.journal, viewer))
    return _routes(position), _in_the_open(position), _told(position, viewer), shown


def _same(pair: Iterable[object]) -> bool:
    one, other = pair
    return one == other


def _routes(position: Position) -> list[object]:
    """What a spectator sees happen to the cards, but for their faces."""
    routes: list[object] = []
    for entry in watched_by(None, position.layout.journal):
        if isinstance(entry, Dealt | Picked | Emptied):
            places = entry.at if isinstance(entry, Picked) and entry.by_place else len(entry.cards)
            routes.append((type(entry), entry.source, entry.target, places))
        elif not isinstance(entry, Shown):
            routes.append((type(entry), entry.place))
    return routes


def _in_the_open(position: Position) -> object:
    """What the rules show everyone by design: face-up cards, and how many cards each place has."""
    holders = position.layout.holders
    held = [list(holder) if holder._place.public else len(holder) for holder in holders]
    return held, list(sightings(position.layout.journal, None))


def _told(position: Position, viewer: int | None) -> object:
    entries = watched_by(viewer, position.layout.journal)
    looks = [entry.place for entry in entries if isinstance(entry, Shown) and entry.to == viewer]
    return list(tidings(position, viewer).values()), looks


def _knowledge(before: Memory, position: Position, viewer: int | None, *, blind: bool) -> object:
    """Of the places that the viewer can't see. If `blind`, no face is seen during the step."""
    memory = copy.copy(before)
    entries: Iterable[Entry] = watched_by(viewer, position.layout.journal)
    for entry in face_down(entries) if blind else entries:
        memory.witness(entry)
    places = (holder._place for holder in position.layout.holders)
    return [memory.possibilities(place) for place in places if not place.open_to(viewer)]
