"""The state of a game in play. It can be cloned, viewed by a seat, and filled in from a view."""

from __future__ import annotations

import copy
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple, Self

from kibitz.engine.components.cards import Card
from kibitz.engine.components.chance import RandomSource
from kibitz.engine.components.dice import Die, faces_of
from kibitz.engine.components.seats import Seat, is_among
from kibitz.engine.components.zones import Zone, ZoneSet, info_of
from kibitz.engine.effects.call_stack import CallStack
from kibitz.engine.effects.frames import Frame
from kibitz.engine.effects.stand_ins import among_cards_in_play, filled_in
from kibitz.engine.errors import RulesError
from kibitz.engine.guards.budget import Budget
from kibitz.engine.knowledge.card_tracker import CardTracker
from kibitz.engine.knowledge.history import History
from kibitz.engine.knowledge.seat_view import SeatView
from kibitz.engine.knowledge.trail import Milestone, TrailStep, step_seen_by
from kibitz.engine.knowledge.zone_views import ZoneViews
from kibitz.engine.model.choices import Kind
from kibitz.engine.model.fields import Field, Visibility, each_in_play
from kibitz.engine.model.game import Game, assemble_game, attach, blank_game
from kibitz.engine.model.guessing import guess_of
from kibitz.engine.model.moves import Decision, Move, MoveType
from kibitz.engine.model.nested_values import Freezer
from kibitz.engine.model.options import Options
from kibitz.engine.model.sightlines import sightlines
from kibitz.engine.model.spec import GameSpec
from kibitz.engine.model.types import SeatType
from kibitz.engine.play.stated_rolls import stated_face
from kibitz.engine.view.last_move import Before

_SEAT = SeatType()


@dataclass(frozen=True)
class Result:
    """How a game ended. `winners` is every seat that shares the win, and may be empty."""

    scores: tuple[int, ...]
    winners: tuple[int, ...]
    reason: str

    def to_json(self) -> dict[str, Any]:
        return {"scores": list(self.scores), "winners": list(self.winners), "reason": self.reason}


def stored_result(data: Mapping[str, Any]) -> Result:
    return Result(tuple(data["scores"]), tuple(data["winners"]), data["reason"])


class StoryLine(NamedTuple):
    text: str
    to: int | None  # the one seat that hears it, or None for everyone
    move: int  # how many moves had been made


class Ending(NamedTuple):
    """What the rules gave to `end`. The referee makes the result from it."""

    reason: str
    winners: tuple[Seat, ...] | None  # None if the scores decide
    reveal: bool  # whether everyone then sees every secret
    cap: bool | None  # whether it is only there to stop a long game, if the rules say
    line: tuple[str, int] | None  # the file and line of the call


def _require_sealable(verbs: Iterable[MoveType]) -> None:
    for part in (part for verb in verbs if verb.names_records for part in verb.parts):
        if part.record:
            raise RulesError(
                f"a sealed move can't take {part.record}, as `{part.name}` does, since an earlier "
                "seat's move could change what is on offer; let them all choose at once with "
                "`await self.choose(seats, ...)`"
            )


class State:
    """All that there is to a game in play, with every secret. Only `referee` moves it on."""

    def __init__(
        self,
        spec: GameSpec,
        players: int,
        options: Options,
        chance: RandomSource,
        rolls: Sequence[int | str] = (),
    ) -> None:
        self.spec = spec
        self.zones = ZoneSet(spec.cards, chance)
        self.sightlines = sightlines(spec, players, options)
        self.game = blank_game(spec, players, options, self.zones)
        self.stack = CallStack(self)
        self._attach()
        if spec.nested_fields:
            Freezer(spec, players).fields(vars(self.game))
        self.decision: Decision | None = None
        self.decision_number = 0
        self.sealed: dict[Seat, Move] = {}
        self.ending: Ending | None = None
        self.result: Result | None = None
        self.moves: list[tuple[Seat, Move]] = []
        self.history = History(spec.move_types, players)
        self.before_last_move = Before()  # It is kept only in a game that has a board.
        self.story: list[StoryLine] = []
        self.lines_run: set[tuple[str, int]] = set()  # each file and line that said or ended
        self.on_linger: Callable[[], None] | None = None
        self._milestones: list[Milestone] = []
        self._trails: dict[int, list[TrailStep]] = {}
        self._rolls = list(reversed(rolls))  # what the next dice were stated to show
        self._trackers: dict[int | None, CardTracker] = {}
        self._zone_views = ZoneViews(self.zones)
        self._heard: dict[int | None, tuple[int, list[str]]] = {}  # lines read, and those heard

    @property
    def to_act(self) -> tuple[Seat, ...]:
        asked = self.decision.seats if self.decision else ()
        return tuple(seat for seat in asked if seat not in self.sealed) if self.sealed else asked

    def clone(self, *, story: bool = True) -> Self:
        """An independent copy, with the same luck to come.

        Only copying the lists of moves and story lines costs more in a long game. With
        `story=False` they start empty.
        """
        clone = copy.copy(self)
        clone.zones = self.zones.clone()
        players = self.game.players
        clone.game = self._copy_game(clone.zones, lambda f, v: f.clone(v, clone.zones, players))
        clone.stack = self.stack.copy_for(clone)
        clone._attach()  # noqa: SLF001
        clone.moves, clone.story = (self.moves.copy(), self.story.copy()) if story else ([], [])
        clone.history = self.history.copy() if story else History(self.spec.move_types, players)
        clone.sealed, clone.lines_run = self.sealed.copy(), self.lines_run.copy()
        clone.on_linger = None
        trackers = {viewer: copy.copy(tracker) for viewer, tracker in self._trackers.items()}
        vars(clone).update(
            _rolls=self._rolls.copy(),
            _trackers=trackers,
            _zone_views=ZoneViews(clone.zones),
            _heard={},
            _milestones=self._milestones.copy() if story else [],
            _trails={seat: trail.copy() for seat, trail in self._trails.items() if story},
        )
        return clone

    def view(self, seat: int | None, *, show_all: bool = False) -> SeatView:
        """A read-only copy of what a seat knows. None is a spectator."""
        show_all = show_all or bool(self.ending and self.ending.reveal)
        tracker = None if show_all else self.tracker(seat)
        views = self._zone_views
        zones = views.seen_by(seat, tracker) if tracker else views.unmasked()
        mover = seat if seat in self.to_act else None
        return SeatView(
            self.spec,
            seat,
            self._copy_game(
                zones,
                lambda f, value: f.view(
                    value, zones, seat, self.sightlines[f.name], show_all=show_all
                ),
            ),
            zones,
            self.decision and self.decision._replace(prompt=""),  # it may be for one seat alone
            self.decision_number,
            tracker.doubts() if tracker else list,
            () if mover is None else self._trail_of(mover),
            self.stack.card_asking(seat),
            () if mover is None else self._frames_seen_by(mover, zones),
        )

    def _frames_seen_by(self, seat: int, zones: ZoneSet) -> tuple[Frame, ...]:
        if not self.stack.frames:
            return ()
        values, fields = vars(self.game), self.spec.nested_fields
        held = (each_in_play(values[field.name]) for field in fields if field.in_play)
        in_play = [record for each in held for zone in each for record in zone]
        return among_cards_in_play(self.stack.seen_by(seat, zones), self.stack.frames, in_play)

    @classmethod
    def filled_in(cls, view: SeatView, cards: Iterable[Card], chance: RandomSource) -> State:
        """A state that fits a seat's view, for a bot to play on.

        `cards` go in order wherever the view has an unknown card. The game's `guess` fills
        the other secrets.
        """
        assert view.seat is not None
        cards, seen = list(cards), view.game
        unknown = iter(cards)
        state = cls(view.spec, seen.players, seen.options, chance)
        for zone, known in zip(state.zones, view.zones, strict=True):
            state.zones.put(zone, [card or next(unknown) for card in known])
        for name, field in view.spec.fields.items():
            if field.visibility is Visibility.PUBLIC and not field.has_cards:
                setattr(state.game, name, getattr(seen, name))
            elif field.in_play:
                vars(state.game)[name] = field.clone(getattr(seen, name), state.zones, seen.players)
            elif field.is_private and not field.has_cards:
                for owner, viewers in enumerate(state.sightlines[name]):
                    if is_among(view.seat, viewers):
                        getattr(state.game, name)[owner] = getattr(seen, name)[owner]
        state.stack.frames = tuple(filled_in(view.frames, cards, chance))
        state.stack.follows_secrets = False
        with Budget():
            if guess := guess_of(view.spec):
                state.zones.guard.run(guess, state.game, seen.seats[view.seat])
        state.decision = view.decision
        return state

    def tracker(self, viewer: int | None) -> CardTracker:
        """What a viewer knows of where the cards are."""
        if viewer not in self._trackers:
            self._trackers[viewer] = CardTracker(self.spec.cards, len(self.zones), viewer)
        self._trackers[viewer].catch_up(self.zones.events)
        return self._trackers[viewer]

    def begin_decision(self, moves: tuple[tuple[int, Move], ...]) -> None:
        """Count a new decision, and note what these moves have led to."""
        self.decision_number += 1
        fields, values = vars(self.game), list[object]()
        for name in self.spec.tracked_fields:
            value = fields[name]
            values += value if isinstance(value, list) else (value,)
        self._milestones.append(Milestone(moves, tuple(values), self.zones.events.total))

    def _trail_of(self, seat: int) -> tuple[TrailStep, ...]:
        trail, milestones = self._trails.setdefault(seat, []), self._milestones
        read = milestones[len(trail) - 1].events if trail else 0
        events = iter(self.zones.events.since(read))
        for milestone in milestones[len(trail) :]:
            trail.append(step_seen_by(seat, milestone, [*islice(events, milestone.events - read)]))
            read = milestone.events
        return tuple(trail)

    def story_heard_by(self, viewer: int | None) -> list[str]:
        """The list is not a copy, which would cost more in a long game. Later calls add to it."""
        read, heard = self._heard.get(viewer, (0, []))
        heard += [text for text, to, _ in self.story[read:] if to is None or to == viewer]
        self._heard[viewer] = len(self.story), heard
        return heard

    # The rules call the rest, through the methods of `Game`.

    def ask(
        self,
        seats: Iterable[int],
        moves: Sequence[Callable[..., None]],
        then: Callable[[], None] | None,
        prompt: str,
    ) -> None:
        self._require_undecided()
        verbs = self.spec.move_types_for([getattr(move, "__func__", None) for move in moves])
        if then is not None:
            _require_sealable(verbs)
        resume = getattr(then, "__func__", None)
        if then is not None and resume is None:
            raise RulesError("`then` must be a method of the game, as in then=self.reveal")
        self.decision = Decision(
            self._checked_seats(seats), verbs, resume, self.spec.with_game_names(prompt)
        )

    def wait_for_move(
        self, kind: Kind, who: Any, moves: Sequence[Callable[..., Any]], prompt: str
    ) -> None:
        verbs = self.spec.move_types_for([getattr(move, "__func__", None) for move in moves])
        if kind is Kind.SEALED:
            _require_sealable(verbs)
        if kind is Kind.REACTION:
            if not moves:
                raise RulesError("name the moves that react, as in self.react(rival, self.block)")
            verbs += self.spec.choice_moves[kind, False]
        then = None if kind is Kind.MOVE else Game._carry_on  # noqa: SLF001
        self.stack.wait_for_move(kind, who, Decision((), verbs, then, prompt))

    def put_question(self, decision: Decision) -> None:
        self._require_undecided()
        if not isinstance(decision.prompt, str):
            raise RulesError('the prompt is text, as in self.choose(seat, cards, "Discard one.")')
        self.decision = decision._replace(prompt=self.spec.with_game_names(decision.prompt))

    def require_seen(self, seat: int, zone: Zone) -> None:
        info = info_of(zone)
        if not info.open_to(seat) and None in self.tracker(seat).known(info):
            why = "the player who is to choose can't see these cards; show() them to that seat"
            raise RulesError(f"{why} first, or for a blind pick, offer their positions")

    def end(
        self, reason: str, winners: Iterable[int] | None, reveal: bool, cap: bool | None
    ) -> None:
        self._require_undecided()
        if winners is None and not self.spec.defines("score"):
            self.narrate("Nobody won: the rules have no score(), and end() named no winners.", None)
            winners = ()
        line = self._note_line_run()
        seats = None if winners is None else self._checked_seats(winners)
        self.ending = Ending(self.spec.with_game_names(str(reason)), seats, reveal, cap, line)

    def narrate(self, text: str, to: int | None) -> None:
        self._note_line_run()
        audience = None if to is None else int(self._checked_seats([to])[0])
        self.story.append(
            StoryLine(self.spec.with_game_names(str(text)), audience, len(self.moves))
        )

    def linger(self) -> None:
        if self.zones.unseen_block:
            raise RulesError("nobody can look at the table inside unseen(); linger() after it")
        if self.on_linger:
            self.on_linger()

    def roll(self, die: int | Die) -> Any:
        faces = faces_of(die)
        self.zones.guard.drew_lots = True
        if not self._rolls:
            return faces[self.zones.chance.below(len(faces))]
        face = stated_face(die, self._rolls[-1])
        self._rolls.pop()
        return face

    def _attach(self) -> None:
        attach(self.game, self)
        if self.spec.nested_fields or self.spec.has_coroutines:
            self.zones.guard.thawed = self.stack.thawed

    def _copy_game(self, zones: ZoneSet, copy_value: Callable[[Field, Any], Any]) -> Game:
        game, values = self.game, vars(self.game)
        fields = {name: copy_value(field, values[name]) for name, field in self.spec.fields.items()}
        return assemble_game(self.spec.cls, game.players, game.options, zones, fields)

    def _checked_seats(self, seats: Iterable[int]) -> tuple[Seat, ...]:
        players = self.game.players
        if isinstance(seats, int):
            raise RulesError("give a list of seats, as in [seat]")
        given = list(seats)
        try:
            return tuple(sorted({_SEAT.fit(seat, players) for seat in given}))
        except ValueError:
            raise RulesError(f"`seat` must be {_SEAT}, such as self.left_of(seat)") from None

    def _note_line_run(self) -> tuple[str, int] | None:
        frame = sys._getframe(2)  # noqa: SLF001
        if not (frame.f_back and frame.f_code.co_name in ("say", "tell", "end")):
            return None
        line = frame.f_back.f_code.co_filename, frame.f_back.f_lineno
        self.lines_run.add(line)
        return line

    def _require_undecided(self) -> None:
        if self.decision or self.ending:
            raise RulesError("ask(), ask_sealed() or end() was called twice in one move")
