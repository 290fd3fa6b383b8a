"""Finding sealed moves that the rules never tell, but that show in where the cards have gone."""

from __future__ import annotations

import copy
import random
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from kibitz.check.counterfactuals import sightings
from kibitz.check.disclosures import disclosures
from kibitz.check.faults import Fault, FaultKind, SourceLine
from kibitz.check.steps import Moves, Step, TracedState
from kibitz.engine.components.card_events import (
    CardEvent,
    Dealt,
    MovedAll,
    Picked,
    Shown,
    face_down,
    watched_by,
)
from kibitz.engine.components.seats import SEATS, Seat
from kibitz.engine.components.zones import info_of
from kibitz.engine.knowledge.card_tracker import CardTracker
from kibitz.engine.model.moves import Move
from kibitz.engine.play import referee

_PROBES = 48  # of each sealed question; after those, only now and then
_OTHER_MOVES = 3  # that are tried for each seat
_FOLLOWED = 12  # twins at a time


class _Twin(NamedTuple):
    """The game as it would stand after another sealed move."""

    position: TracedState
    mover: Seat
    moves: tuple[Move, Move]  # the real one, and the other
    unaware: list[Seat | None]  # viewers to whom nothing has yet told the two apart


class MoveWatch:
    """Plays a sealed round again with one seat's move changed, and compares the others' views.

    A choice that is only noted in a secret field is followed through the steps that come after.
    """

    def __init__(self) -> None:
        self._probed: Counter[SourceLine] = Counter()
        self._followed: list[_Twin] = []
        self._last: TracedState | None = None

    def study(self, step: Step) -> None:
        followed = self._followed if step.before is self._last else []
        self._followed, self._last = [], step.after
        for twin in followed:
            self._play(step, twin, step.moves)
        question, asked_at = step.before.decision, step.before.asked_at
        if not (question and question.then) or step.after.result:
            return
        self._probed[asked_at] += 1
        if self._probed[asked_at] > _PROBES and self._probed[asked_at].bit_count() > 2:
            return
        picker, viewers = random.Random(self._probed[asked_at]), [*step.before.game.seats, None]
        for index, (seat, real) in enumerate(step.moves):
            others = [move for move in referee.legal_moves(step.before, seat) if move != real]
            for other in picker.sample(others, min(len(others), _OTHER_MOVES)):
                moves = [*step.moves[:index], (seat, other), *step.moves[index + 1 :]]
                unaware = [viewer for viewer in viewers if viewer != seat]
                self._play(step, _Twin(step.before, seat, (real, other), unaware), moves)

    def _play(self, step: Step, twin: _Twin, moves: Moves) -> None:
        before = twin.position
        try:
            if before is not step.before and any(
                m not in referee.legal_moves(before, s) for s, m in moves
            ):
                return
            after = before.copy().advance(moves)
        except Exception:  # random play reports it, if it comes to these moves
            return
        worlds = step.after, after
        if step.after.result or after.result or not _same(map(_in_the_open, worlds)):
            return
        if not _same(map(_routes, worlds)):
            _compare(step, twin._replace(position=after))
        elif after.spec.cards and len(self._followed) < _FOLLOWED:
            secrets = [field.name for field in after.spec.secret_values]
            if not _same([getattr(world.game, name) for name in secrets] for world in worlds):
                unaware = [one for one in twin.unaware if _same(_told(w, one) for w in worlds)]
                self._followed += [twin._replace(position=after, unaware=unaware)] * bool(unaware)


def _compare(step: Step, other: _Twin) -> None:
    twin, mover, moves, unaware = other
    worlds = step.after, twin
    for viewer in unaware:
        if not _same(_told(world, viewer) for world in worlds):
            continue
        before = CardTracker(twin.spec.cards, len(twin.zones), viewer)
        before.catch_up(step.before.zones.events)
        # The faces that a viewer is shown may differ, so the routes alone must tell them apart too.
        if not any(
            _same(_knowledge(before, world, viewer, blind=blind) for world in worlds)
            for blind in (False, True)
        ):
            who = "a spectator" if viewer is None else SEATS[viewer]
            text = (
                f"{SourceLine.of(moves[0].verb.method)}: {who} can tell from the face-down cards "
                "that "
                f"{mover} chose `{moves[0]}` and not `{moves[1]}`, though the rules never tell "
                "them. Everyone sees where a card goes, even face down. To hide that, move the "
                "cards inside `with unseen(...):`. If it is meant to be known, say() it."
            )
            raise Fault(FaultKind.LEAK, twin.spec.named(text), step.record())


def outward_view(position: TracedState, viewer: int | None) -> object:
    """All that a viewer sees and hears of the step that led here."""
    shown = list(sightings(position.zones.events, viewer))
    return _routes(position), _in_the_open(position), _told(position, viewer), shown


def _same(pair: Iterable[object]) -> bool:
    one, other = pair
    return one == other


def _routes(position: TracedState) -> list[object]:
    """What a spectator sees happen to the cards, but for their faces."""
    routes: list[object] = []
    for entry in watched_by(None, position.zones.events):
        if isinstance(entry, Dealt | Picked | MovedAll):
            places = entry.at if isinstance(entry, Picked) and entry.by_place else len(entry.cards)
            routes.append((type(entry), entry.source, entry.target, places))
        elif not isinstance(entry, Shown):
            routes.append((type(entry), entry.place))
    return routes


def _in_the_open(position: TracedState) -> object:
    """What the rules show everyone by design: face-up cards, and how many cards each place has."""
    holders = position.zones
    held = [list(holder) if info_of(holder).public else len(holder) for holder in holders]
    return held, list(sightings(position.zones.events, None))


def _told(position: TracedState, viewer: int | None) -> object:
    entries = watched_by(viewer, position.zones.events)
    looks = [entry.place for entry in entries if isinstance(entry, Shown) and entry.to == viewer]
    return list(disclosures(position, viewer).values()), looks


def _knowledge(
    before: CardTracker, position: TracedState, viewer: int | None, *, blind: bool
) -> object:
    """Of the places that the viewer can't see. If `blind`, no face is seen during the step."""
    memory = copy.copy(before)
    entries: Iterable[CardEvent] = watched_by(viewer, position.zones.events)
    for entry in face_down(entries) if blind else entries:
        memory.witness(entry)
    places = (info_of(holder) for holder in position.zones)
    return [memory.possibilities(place) for place in places if not place.open_to(viewer)]
