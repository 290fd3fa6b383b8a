"""A table's state, which is built by applying its journal's entries in order."""

import hmac
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from kibitz.engine.model.steps import NO_STEPS
from kibitz.hosting.errors import WrongToken
from kibitz.hosting.game.hosted_game import GameView, HostedGame, TimeAllowed, UnavailableGame
from kibitz.hosting.game.outcomes import MoveHistory, MoveOutcome
from kibitz.hosting.table import journal as j
from kibitz.hosting.table.downtime import Downtime
from kibitz.hosting.table.undo import Undo, UndoState
from kibitz.hosting.table.window import Window

Status = Literal["waiting", "playing", "finished", "halted"]
STAND_IN_BOT = "medium"
MAX_MISSED_MOVES = 2  # A bot stands in once the clock has made this many moves in a row.
_PASSED_FOR = "window"  # No person gave this move, which was made as a window closed.


@dataclass
class Occupant:
    name: str
    keys: dict[str, str]  # Each use ("seat", "browser" or "recovery") has one token's hash.
    bot: str | None
    invited: bool
    since: int  # This many messages were sent before they sat down, and so are not theirs.
    away: bool = False  # A bot is standing in.
    draft: str = ""  # They have chosen these clauses of their next move, or this much of a big one.
    missed: int = 0  # The clock has made this many of their moves in a row.


class TalkMessage(NamedTuple):
    seat: int | None  # None means a notice from the table itself.
    name: str
    text: str
    to: int | None = None

    def reaches(self, viewer: int | None) -> bool:
        return self.to is None or (viewer is not None and viewer in (self.seat, self.to))


class ScheduledMove(NamedTuple):
    """A move that the table must make for a seat, and when."""

    due: float
    seat: int
    by: j.Mover
    bot: str
    decision: int
    stopped: bool = False  # While its clock is stopped, `due` is only the earliest it could be.
    until: float | None = None  # A bot that has not chosen by this time is too late.


class Table:
    def __init__(
        self,
        header: j.TableHeader,
        entries: Iterable[tuple[float, j.Entry]],
        restore_game: Callable[[MoveHistory], HostedGame],
        now: float,
    ) -> None:
        self.header, self.settings = header, header.settings
        self.occupants: dict[int, Occupant] = {}  # They are in order of arrival.
        self.moves: list[tuple[int, str]] = []
        self.outcomes: list[MoveOutcome | None] = [None]  # The start's comes before the moves'.
        self._made_by: list[str | None] = []  # It says what made each move for an absent person.
        self.requests: set[tuple[int, str]] = set()
        self.talk: list[TalkMessage] = []
        self.ratings: dict[int, j.Rated] = {}
        self.rematch: str | None = None
        self.rules_error: str | None = None
        self.decision = 0  # It is 0 until play starts. No number is used twice, even after an undo.
        self.answers: dict[int, j.Answered] = {}  # These wait for the window to close.
        self.extended: set[int] = set()
        self.undos = 0
        self.undo = UndoState()
        self.asked_at = 0.0  # By this time, players will have read the last move.
        self.length = 0  # This counts the journal's entries.
        self.unsaved: list[j.Entry] = []
        self.active_at = 0.0  # This is the time of the last entry that everyone could notice.
        self.now = now
        self.downtime = Downtime()
        self._talk_cache: dict[int | None, tuple[int, list[TalkMessage]]] = {}
        for at, entry in entries:
            self._apply(entry, at)
        self.game = restore_game(MoveHistory(self.moves, self.outcomes))

    def append(self, entry: j.Entry) -> None:
        """Applies an entry and adds it to the journal. The room stores it before anyone is told."""
        if isinstance(entry, j.Seated) and self._begins_play(entry):
            entry = replace(entry, outcome=self.game.outcome())
        self._apply(entry, self.now)
        self.unsaved.append(entry)

    def extend(self, entries: Iterable[tuple[float, j.Entry]]) -> None:
        """Applies the entries that another process has stored."""
        for at, entry in entries:
            self._apply(entry, at)
            match entry:
                case j.Seated() if entry.outcome:
                    self.game.confirm(entry.outcome)
                case j.Moved(seat, move):
                    self.game.repeat(seat, move)
                    self.game.confirm(entry.outcome)
                case j.Retracted(seat):
                    self.game.retract(seat)
                case j.Undone():
                    self.game.restore(self.moves, self.outcomes)

    @property
    def status(self) -> Status:
        if self.decision and self.game.result:
            return "finished"
        if self.halt_reason:
            return "halted"
        return "playing" if self.decision else "waiting"

    @property
    def halt_reason(self) -> str | None:
        """Says why the table can't be played at or drawn, if it can't."""
        paused = self.game.reason if isinstance(self.game, UnavailableGame) else None
        return self.rules_error or paused

    @property
    def to_act(self) -> tuple[int, ...]:
        """Returns the seats that everyone knows the table is waiting for."""
        if window := self.window:
            return tuple(sorted(window.awaited))
        return self.game.to_act if self.status == "playing" else ()

    def is_asked(self, seat: int | None) -> bool:
        """Says whether a seat has a move to make. In a window, only that seat may know."""
        return seat in (window.unanswered if (window := self.window) else self.to_act)

    @property
    def window(self) -> Window | None:
        offer = self.game.offer if self.decision and not self.rules_error else None
        if offer is None:
            return None
        automatic = [seat for seat, one in self.occupants.items() if one.bot or one.away]
        return Window(offer, self.settings, self.people, automatic, self.answers, self.extended)

    def closing_time(self, window: Window) -> float:
        """Returns when time is up for the seats that are not openly waited for."""
        return self.downtime.after(self.asked_at, window.seconds)

    @property
    def host(self) -> int | None:
        """Returns the seat of the person who has been here longest."""
        present = (seat for seat, s in self.occupants.items() if not (s.bot or s.invited))
        return next(present, None)

    @property
    def people(self) -> list[int]:
        """Returns the seats that are not bots', including those of people who are away."""
        return [seat for seat, occupant in self.occupants.items() if not occupant.bot]

    @property
    def deserted(self) -> bool:
        """It is true if every person is away. Then nobody moves until one of them is back."""
        return all(occupant.bot or occupant.away for occupant in self.occupants.values())

    @property
    def time_allowed(self) -> TimeAllowed | None:
        """Returns the time for the current decision, if it is limited."""
        if self.status != "playing":
            return None
        clock = self.settings.clock
        if (window := self.window) and not self.deserted:
            if not window.awaited:
                return TimeAllowed(self.asked_at, window.seconds) if window.seconds else None
            return TimeAllowed(self.asked_at, window.seconds + clock) if clock else None
        allowed = self.game.time_allowed(TimeAllowed(self.asked_at, clock) if clock else None)
        return allowed if allowed and self.to_act and not self.deserted else None

    @property
    def clock_stopped(self) -> bool:
        return self.downtime.ongoing and self.time_allowed is not None

    @property
    def deadline(self) -> float | None:
        """It is None if there is no clock, or while the clock is stopped."""
        allowed = self.time_allowed
        return self.downtime.after(*allowed) if allowed and not self.downtime.ongoing else None

    @property
    def names(self) -> list[str]:
        """Returns the players' names. Every seat must be taken."""
        return [self.occupants[seat].name for seat in range(self.header.players)]

    def seat_of(self, key: str) -> int:
        for seat, occupant in self.occupants.items():
            for own in occupant.keys.values():
                if hmac.compare_digest(own, key):
                    return seat
        raise WrongToken("That token is for no seat at this table.")

    def talk_for(self, viewer: int | None) -> Sequence[TalkMessage]:
        """Returns the messages that reach the viewer. The list is not a copy, so it may grow."""
        read, messages = self._talk_cache.get(viewer, (0, []))
        messages += [message for message in self.talk[read:] if message.reaches(viewer)]
        self._talk_cache[viewer] = len(self.talk), messages
        return messages

    def view(self, viewer: int | None) -> GameView:
        if not self.decision:  # Otherwise a player could see one hand and then take another seat.
            return GameView()
        if self.rules_error:
            return GameView(story=self.story(viewer))
        view = self.game.view(viewer, self._draft_of(viewer))
        if (window := self.window) is None:
            return view
        view = replace(view, in_secret=len(self.people) > 1 and bool(window.offer.candidates))
        if viewer in window.unanswered:
            return view
        answer = self.answers[viewer].move if viewer in self.answers else None
        return replace(view, prompt="", moves=(), steps=NO_STEPS, sealed_move=answer)

    def _draft_of(self, viewer: int | None) -> str:
        return self.occupants[viewer].draft if viewer in self.occupants else ""

    def story(self, viewer: int | None) -> Sequence[str]:
        return self.game.story(viewer) if self.decision else ()

    def view_key(self, viewer: int | None) -> object:
        """Returns a cheap cache key, which changes whenever the viewer's view does."""
        own = self._draft_of(viewer), None if viewer is None else self.answers.get(viewer)
        return self.decision, self.halt_reason, self.game.view_key(viewer), own

    def scheduled_move(self) -> ScheduledMove | None:
        if (window := self.window) and not self.deserted:
            return self._scheduled_in(window)
        to_act = () if self.deserted else self.to_act
        for seat in to_act:
            occupant = self.occupants[seat]
            if occupant.bot or occupant.away:
                # A sealed move that is not the last shows nothing, so it needs no pause.
                due = self.asked_at + self.settings.pace if len(to_act) == 1 else 0.0
                return ScheduledMove(due, seat, "bot", occupant.bot or STAND_IN_BOT, self.decision)
        if (allowed := self.time_allowed) is None:
            return None
        due, seat = self.downtime.after(*allowed), self.game.overdue_seat()
        return ScheduledMove(due, seat, "clock", STAND_IN_BOT, self.decision, self.downtime.ongoing)

    def _scheduled_in(self, window: Window) -> ScheduledMove | None:
        """The bots answer first, and then the window closes."""
        closes, stopped = self.closing_time(window), self.downtime.ongoing and window.seconds > 0
        closing = ScheduledMove(closes, window.offer.seats[0], "window", "", self.decision, stopped)
        if (first := window.settled_by) is not None:
            pause = self.asked_at + self.settings.pace if first in window.automatic else 0.0
            return closing._replace(due=min(pause, closes), stopped=False)
        for seat in (seat for seat in window.unanswered if seat in window.automatic):
            until = None if stopped or seat in window.awaited else closes
            if until is None or self.now < until:
                bot = self.occupants[seat].bot or STAND_IN_BOT
                return ScheduledMove(0.0, seat, "bot", bot, self.decision, until=until)
        if not window.awaited:
            return (
                closing._replace(due=0.0) if self.answers and not window.hides_anyone else closing
            )
        if (allowed := self.time_allowed) is None:
            return None
        return closing._replace(due=self.downtime.after(*allowed), stopped=self.downtime.ongoing)

    def record(self) -> dict[str, Any]:
        return self.annotate_record(self.game.record())

    def annotate_record(self, record: dict[str, Any]) -> dict[str, Any]:
        """Adds who sat where, and which moves were made for someone who was absent."""
        moves = [
            made | {"by": by} if by and by != _PASSED_FOR else made
            for made, by in zip(record["moves"], self._made_by, strict=True)
        ]
        players = (self.occupants[seat] for seat in range(self.header.players))
        seats = [{"name": player.name, "bot": player.bot} for player in players]
        return record | {"moves": moves, "seats": seats}

    def _apply(self, entry: j.Entry, at: float) -> None:
        self.length += 1
        if _is_public(entry):
            self.active_at = at
        match entry:
            case j.Seated(seat, name, key, bot, invited):
                earlier = self.occupants.pop(seat, None)  # This person has just accepted a rematch.
                since = earlier.since if earlier else len(self.talk)
                keys = {"seat": key} if key else {}
                self.occupants[seat] = Occupant(name, keys, bot, invited, since)
                if self._begins_play(entry):
                    self.outcomes[0] = entry.outcome
                    self._begin_decision(at + self.settings.pace)
            case j.Keyed(seat, use, key):
                self.occupants[seat].keys[use] = key
            case j.Renamed(seat, name):
                self.occupants[seat].name = name
            case j.Unseated(seat):
                del self.occupants[seat]
            case j.Moved():
                self._apply_move(entry, at)
            case j.Drafted(seat, clauses):
                self.occupants[seat].draft = clauses
            case j.Answered():
                self._apply_answer(entry)
            case j.Extended(seat):
                self.extended.add(seat)
            case j.Retracted(seat):
                index = self.last_move_of(seat)
                del self.moves[index], self._made_by[index], self.outcomes[index + 1]
                self.undo.sealed.discard(seat)
            case j.UndoAsked(seat):
                self._begin_undo(seat)
            case j.UndoAnswered():
                self.undo.on_answer(entry)
            case j.Undone(seat, moves_kept):
                self.undo.on_undone(self.undo.request or self._begin_undo(seat), len(self.moves))
                del self.moves[moves_kept:], self._made_by[moves_kept:]
                del self.outcomes[moves_kept + 1 :]
                self.undos += 1
                self._begin_decision(at)
            case j.Left(seat, asked_by):
                self.occupants[seat].away = True
                asker = None if asked_by is None or asked_by == seat else self.occupants[asked_by]
                why = f", as {asker.name} asked" if asker else ""
                self._add_notice(f"A bot is standing in for {self.occupants[seat].name}{why}.")
            case j.Returned(seat):
                if self.deserted:  # The game has been waiting, so its clock starts again.
                    self.asked_at = max(self.asked_at, at)
                self.occupants[seat].away, self.occupants[seat].missed = False, 0
                self._add_notice(f"{self.occupants[seat].name} is back.")
            case j.Said(seat, text, to):
                self.talk.append(TalkMessage(seat, self.occupants[seat].name, text, to))
            case j.Rated(seat):
                self.ratings[seat] = entry
            case j.Rematched(seat, table):
                self.rematch = table
                self._add_notice(f"{self.occupants[seat].name} offers a rematch.")
            case j.Halted(message):
                self.rules_error = message

    def _begins_play(self, seated: j.Seated) -> bool:
        others = sum(not s.invited for seat, s in self.occupants.items() if seat != seated.seat)
        return not seated.invited and others + 1 == len(self.header.seats)

    def _apply_move(self, moved: j.Moved, at: float) -> None:
        occupant = self.occupants[moved.seat]
        self.undo.on_move(moved, len(self.moves))
        self.moves.append((moved.seat, moved.move))
        self.outcomes.append(moved.outcome)
        if moved.request_id is not None:
            self.requests.add((moved.seat, moved.request_id))
        missed = moved.by == "clock" and moved.seat != self.header.master
        occupant.draft = ""
        if moved.by == "window":  # The count of missed moves would show who had answered.
            self._made_by.append(None if moved.request_id else _PASSED_FOR)
        else:
            occupant.missed = occupant.missed + 1 if missed else 0
            stand_in = "stand-in" if moved.by == "bot" and not occupant.bot else None
            self._made_by.append("clock" if moved.by == "clock" else stand_in)
        if missed:
            self._add_notice(f"{occupant.name} ran out of time, so a move was made for them.")
        if moved.told:
            may_miss = occupant.missed < MAX_MISSED_MOVES
            warning = " If you miss the next one too, a bot stands in." if may_miss else ""
            self._add_notice(f"Time ran out, and your move was {moved.move}.{warning}", moved.seat)
        if moved.reading is not None:
            self._begin_decision(at + moved.reading * self.settings.pace)

    def _apply_answer(self, answer: j.Answered) -> None:
        self.occupants[answer.seat].draft = ""
        self.answers[answer.seat] = answer
        if not answer.move:
            del self.answers[answer.seat]
        if answer.request_id is not None:
            self.requests.add((answer.seat, answer.request_id))

    def _begin_undo(self, seat: int) -> Undo:
        index = self.last_move_of(seat)
        outcome = self.outcomes[index + 1]
        public = (text for text, to in (outcome["lines"] if outcome else ()) if to is None)
        others = sorted(set(self.people) - {seat})
        line = next(public, "") if others else ""  # Against bots, it may reveal many moves.
        return self.undo.begin(seat, index, self.moves[index][1], line, others)

    def last_move_of(self, seat: int) -> int:
        """Returns the index of the seat's last move, or -1. Being passed for is no move."""
        backward = range(len(self.moves) - 1, -1, -1)
        own = (index for index in backward if self.moves[index][0] == seat)
        return next((index for index in own if self._made_by[index] != _PASSED_FOR), -1)

    def _begin_decision(self, at: float) -> None:
        self.decision += 1
        self.asked_at, self.answers, self.extended = at, {}, set()
        for occupant in self.occupants.values():
            occupant.draft = ""

    def _add_notice(self, text: str, to: int | None = None) -> None:
        self.talk.append(TalkMessage(None, "", text, to))


def _is_public(entry: j.Entry) -> bool:
    match entry:
        case j.Said(to=int()) | j.Moved(reading=None) | j.Drafted() | j.Keyed() | j.Rated():
            return False
        case j.Answered():
            return False
    return True
