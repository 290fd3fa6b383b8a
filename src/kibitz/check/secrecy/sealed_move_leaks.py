"""Finds sealed moves that the rules never announce, but that show in where the cards went."""

import copy
import random
from collections.abc import Iterable
from typing import NamedTuple

from kibitz.check.faults import Fault, FaultKind, SourceLine
from kibitz.check.secrecy.counterfactuals import cards_seen, clues_given
from kibitz.check.secrecy.disclosures import disclosures, viewer_name
from kibitz.check.secrecy.sampling import StepSampler
from kibitz.check.tracing import Moves, Step, TracedState, waiting_in
from kibitz.engine.components.card_events import (
    CardEvent,
    Dealt,
    MovedAll,
    Picked,
    Shown,
    events_seen_by,
    face_down,
)
from kibitz.engine.components.seats import Seat
from kibitz.engine.components.zones import info_of
from kibitz.engine.knowledge.card_tracker import CardTracker
from kibitz.engine.model.moves import Move
from kibitz.engine.play import referee

_OTHER_MOVES = 3  # This many are tried for each seat.
_MAX_BRANCHES = 12  # This many are followed at a time.


class _Branch(NamedTuple):
    """The game as it would stand after another sealed move."""

    state: TracedState
    mover: Seat
    moves: tuple[Move, Move]  # the real one, and the other
    line: SourceLine
    unaware: list[Seat | None]  # the viewers who have been told nothing that tells the two apart


class SealedMoveLeakDetector:
    """Plays a sealed round again with one seat's move changed, and compares the others' views.

    A choice that is only kept in a secret field or a variable is followed through later steps.
    """

    def __init__(self) -> None:
        self._sampler = StepSampler(48)
        self._followed: list[_Branch] = []
        self._last: TracedState | None = None

    def inspect(self, step: Step) -> None:
        followed = self._followed if step.before is self._last else []
        self._followed, self._last = [], step.after
        for branch in followed:
            self._play(step, branch, step.moves)
        is_sealed = step.before.decision and step.before.decision.then
        seed = is_sealed and not step.after.result and self._sampler.pick(step.before.asked_at)
        if not seed:
            return
        picker, viewers = random.Random(seed), [*step.before.game.seats, None]
        for index, (seat, real) in enumerate(step.moves):
            others = [move for move in referee.legal_moves(step.before, seat) if move != real]
            for other in picker.sample(others, min(len(others), _OTHER_MOVES)):
                moves = [*step.moves[:index], (seat, other), *step.moves[index + 1 :]]
                unaware = [viewer for viewer in viewers if viewer != seat]
                line = step.before.line_of(real.type)
                self._play(step, _Branch(step.before, seat, (real, other), line, unaware), moves)

    def _play(self, step: Step, branch: _Branch, moves: Moves) -> None:
        before = branch.state
        try:
            illegal = (move not in referee.legal_moves(before, seat) for seat, move in moves)
            if before is not step.before and any(illegal):
                return
            after = before.copy().advance(moves)
        except Exception:  # Random play reports the error, if it reaches these moves.
            return
        worlds = step.after, after
        if step.after.result or after.result or not _same(map(_public_cards, worlds)):
            return
        has_room = after.spec.cards and len(self._followed) < _MAX_BRANCHES
        if not _same(map(_routes, worlds)):
            _compare(step, branch._replace(state=after))
        elif has_room and not _same(map(_secrets, worlds)):
            unaware = [one for one in branch.unaware if _same(_told_to(w, one) for w in worlds)]
            self._followed += [branch._replace(state=after, unaware=unaware)] * bool(unaware)


def _compare(step: Step, branch: _Branch) -> None:
    state, mover, moves, line, unaware = branch
    worlds = step.after, state
    for viewer in unaware:
        if not _same(_told_to(world, viewer) for world in worlds):
            continue
        before = CardTracker(state.spec.cards, len(state.zones), viewer)
        before.catch_up(step.before.zones.events)
        # The faces that a viewer is shown may differ, so the routes alone must tell them apart too.
        if not any(
            _same(_knowledge(before, world, viewer, blind=blind) for world in worlds)
            for blind in (False, True)
        ):
            text = (
                f"{line}: {viewer_name(viewer)} can tell from the "
                f"face-down cards that {mover} chose `{moves[0]}` and not `{moves[1]}`, though the "
                "rules never tell them. Everyone sees where a card goes, even face down. To hide "
                "that, move the cards inside `with unseen(...):`. If it is meant to be known, "
                "say() it."
            )
            raise Fault(FaultKind.LEAK, state.spec.with_game_names(text), step.record())


def outward_view(state: TracedState, viewer: int | None) -> object:
    """Return all that a viewer sees and hears of the step that led here."""
    shown = list(cards_seen(state.zones.events, viewer))
    return _routes(state), _public_cards(state), _told_to(state, viewer), shown


def _secrets(state: TracedState) -> object:
    values = [getattr(state.game, field.name) for field in state.spec.secret_values]
    return values, waiting_in(state)


def _same(pair: Iterable[object]) -> bool:
    one, other = pair
    return one == other


def _routes(state: TracedState) -> list[object]:
    """Return what a spectator sees happen to the cards, leaving out their faces."""
    routes: list[object] = []
    for event in events_seen_by(None, state.zones.events):
        if isinstance(event, Dealt | Picked | MovedAll):
            places = event.at if isinstance(event, Picked) and event.by_place else len(event.cards)
            routes.append((type(event), event.source, event.target, places))
        elif not isinstance(event, Shown):
            routes.append((type(event), event.zone))
    return routes


def _public_cards(state: TracedState) -> object:
    """Return what the rules show everyone by design: face-up cards, and the size of each zone."""
    held = [list(zone) if info_of(zone).public else len(zone) for zone in state.zones]
    return held, list(cards_seen(state.zones.events, None)), clues_given(state.zones.events)


def _told_to(state: TracedState, viewer: int | None) -> object:
    events = events_seen_by(viewer, state.zones.events)
    looks = [event.zone for event in events if isinstance(event, Shown) and event.to == viewer]
    return list(disclosures(state, viewer).values()), looks


def _knowledge(
    before: CardTracker, state: TracedState, viewer: int | None, *, blind: bool
) -> object:
    """Return what the zones hidden from the viewer could hold. If `blind`, ignore faces seen."""
    tracker = copy.copy(before)
    events: Iterable[CardEvent] = events_seen_by(viewer, state.zones.events)
    for event in face_down(events) if blind else events:
        tracker.witness(event)
    zones = map(info_of, state.zones)
    return [tracker.possibilities(zone) for zone in zones if not zone.open_to(viewer)]
