"""A table's state. All of it but the contest's own follows from its journal."""

from __future__ import annotations

import hmac
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from kibitz.hosting.errors import WrongToken
from kibitz.hosting.game.hosted_game import GameView, HostedGame, TimeAllowed, UnavailableGame
from kibitz.hosting.game.outcomes import MoveHistory, MoveOutcome
from kibitz.hosting.table import journal as j
from kibitz.hosting.table.downtime import Downtime
from kibitz.hosting.table.undo import Undo, UndoState

Status = Literal["waiting", "playing", "finished", "halted"]
STAND_IN_BOT = "medium"
MAX_MISSED_MOVES = 2  # moves in a row lost to the clock, after which a bot stands in


@dataclass
class Occupant:
    name: str
    keys: dict[str, str]  # by use
    bot: str | None
    invited: bool
    since: int  # remarks that were made before they sat down, and so are not theirs
    away: bool = False  # a bot is standing in
    draft: str = ""  # the clauses of their next move that they have chosen
    missed: int = 0  # moves in a row that the clock has made


class TalkMessage(NamedTuple):
    seat: int | None  # None: a notice from the table itself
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
    stopped: bool = False  # its clock is not running, so `due` is only the earliest it could be


class Table:
    def __init__(
        self,
        header: j.TableHeader,
        entries: Iterable[tuple[float, j.Entry]],
        restore_game: Callable[[MoveHistory], HostedGame],
        now: float,
    ) -> None:
        self.header, self.settings = header, header.settings
        self.occupants: dict[int, Occupant] = {}  # in the order in which they came
        self.moves: list[tuple[int, str]] = []
        self.outcomes: list[MoveOutcome | None] = [None]  # of the start, then of each move
        self._made_by: list[str | None] = []  # for each move: what made it for an absent person
        self.requests: set[tuple[int, str]] = set()
        self.talk: list[TalkMessage] = []
        self.ratings: dict[int, j.Rated] = {}
        self.rematch: str | None = None
        self.rules_error: str | None = None
        self.decision = 0  # 0 until play starts; a number is never used twice, even after an undo
        self.undos = 0
        self.undo = UndoState()
        self.asked_at = 0.0  # when players will have taken in the last move
        self.length = 0  # of the journal
        self.unsaved: list[j.Entry] = []
        self.active_at = 0.0  # of the last entry that everyone could notice
        self.now = now
        self.downtime = Downtime()
        self._heard: dict[int | None, tuple[int, list[TalkMessage]]] = {}  # remarks read, and heard
        for at, entry in entries:
            self._fold(entry, at)
        self.game = restore_game(MoveHistory(self.moves, self.outcomes))

    def append(self, entry: j.Entry) -> None:
        """Add to the journal. The room stores it before anyone is told."""
        if isinstance(entry, j.Seated) and self._begins_play(entry):
            entry = replace(entry, outcome=self.game.outcome())
        self._fold(entry, self.now)
        self.unsaved.append(entry)

    def extend(self, entries: Iterable[tuple[float, j.Entry]]) -> None:
        """Take in what another process has stored."""
        for at, entry in entries:
            self._fold(entry, at)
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
        """Why the table can't be played at, or drawn."""
        return self.rules_error or (
            self.game.reason if isinstance(self.game, UnavailableGame) else None
        )

    @property
    def to_act(self) -> tuple[int, ...]:
        return self.game.to_act if self.status == "playing" else ()

    @property
    def host(self) -> int | None:
        """The seat of whoever has been here longest."""
        present = (seat for seat, s in self.occupants.items() if not (s.bot or s.invited))
        return next(present, None)

    @property
    def people(self) -> list[int]:
        """The seats that are not bots', including those of people who are away."""
        return [seat for seat, occupant in self.occupants.items() if not occupant.bot]

    @property
    def deserted(self) -> bool:
        """Whether every person is away. Then nobody moves until one of them is back."""
        return all(occupant.bot or occupant.away for occupant in self.occupants.values())

    @property
    def time_allowed(self) -> TimeAllowed | None:
        """The time for what is being asked, if it is limited."""
        if not self.to_act or self.deserted:
            return None
        clock = self.settings.clock
        return self.game.time_allowed(TimeAllowed(self.asked_at, clock) if clock else None)

    @property
    def clock_stopped(self) -> bool:
        return self.downtime.ongoing and self.time_allowed is not None

    @property
    def deadline(self) -> float | None:
        """None if there is no clock, or while it is stopped."""
        allowed = self.time_allowed
        return self.downtime.after(*allowed) if allowed and not self.downtime.ongoing else None

    @property
    def names(self) -> list[str]:
        """Of the players, once all are seated."""
        return [self.occupants[seat].name for seat in range(self.header.players)]

    def seat_of(self, key: str) -> int:
        for seat, occupant in self.occupants.items():
            if any(hmac.compare_digest(own, key) for own in occupant.keys.values()):
                return seat
        raise WrongToken("That token is for no seat at this table.")

    def talk_for(self, viewer: int | None) -> Sequence[TalkMessage]:
        """Not a copy: it goes on growing."""
        read, heard = self._heard.get(viewer, (0, []))
        heard += [remark for remark in self.talk[read:] if remark.reaches(viewer)]
        self._heard[viewer] = len(self.talk), heard
        return heard

    def view(self, viewer: int | None) -> GameView:
        if not self.decision:  # or a player could look at one hand and then take another seat
            return GameView()
        return (
            GameView(story=self.game.story(viewer)) if self.rules_error else self.game.view(viewer)
        )

    def story(self, viewer: int | None) -> Sequence[str]:
        return self.game.story(viewer) if self.decision else ()

    def view_key(self, viewer: int | None) -> object:
        """It is equal for as long as the viewer's outlook is, and costs far less."""
        return self.decision, self.halt_reason, self.game.view_key(viewer)

    def scheduled_move(self) -> ScheduledMove | None:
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

    def record(self) -> dict[str, Any]:
        return self.annotate_record(self.game.record())

    def annotate_record(self, record: dict[str, Any]) -> dict[str, Any]:
        """With who sat where, and which moves were made for someone who was absent."""
        moves = [
            made | {"by": by} if by else made
            for made, by in zip(record["moves"], self._made_by, strict=True)
        ]
        return record | {"moves": moves, "seats": self._seats_json()}

    def _seats_json(self) -> list[dict[str, Any]]:
        """Of the players, once all are seated."""
        occupants = (self.occupants[seat] for seat in range(self.header.players))
        return [{"name": occupant.name, "bot": occupant.bot} for occupant in occupants]

    def _fold(self, entry: j.Entry, at: float) -> None:
        self.length += 1
        if _is_public(entry):
            self.active_at = at
        match entry:
            case j.Seated(seat, name, key, bot, invited):
                earlier = self.occupants.pop(seat, None)  # the same person, who has now accepted
                since = earlier.since if earlier else len(self.talk)
                self.occupants[seat] = Occupant(
                    name, {"seat": key} if key else {}, bot, invited, since
                )
                if self._begins_play(entry):
                    self.outcomes[0] = entry.outcome
                    self._ask(at + self.settings.pace)
            case j.Keyed(seat, use, key):
                self.occupants[seat].keys[use] = key
            case j.Renamed(seat, name):
                self.occupants[seat].name = name
            case j.Unseated(seat):
                del self.occupants[seat]
            case j.Moved():
                self._fold_move(entry, at)
            case j.Drafted(seat, clauses):
                self.occupants[seat].draft = clauses
            case j.Retracted(seat):
                place = self.last_move_of(seat)
                del self.moves[place], self._made_by[place], self.outcomes[place + 1]
                self.undo.sealed.discard(seat)
            case j.UndoAsked(seat):
                self._begin_undo(seat)
            case j.UndoAnswered():
                self.undo.answered(entry)
            case j.Undone(seat, moves_kept):
                self.undo.undone(self.undo.request or self._begin_undo(seat), len(self.moves))
                del self.moves[moves_kept:], self._made_by[moves_kept:]
                del self.outcomes[moves_kept + 1 :]
                self.undos += 1
                self._ask(at)
            case j.Left(seat, asked_by):
                self.occupants[seat].away = True
                asker = None if asked_by is None or asked_by == seat else self.occupants[asked_by]
                why = f", as {asker.name} asked" if asker else ""
                self._notice(f"A bot is standing in for {self.occupants[seat].name}{why}.")
            case j.Returned(seat):
                if self.deserted:  # the game has been waiting, so its clock starts again
                    self.asked_at = max(self.asked_at, at)
                self.occupants[seat].away, self.occupants[seat].missed = False, 0
                self._notice(f"{self.occupants[seat].name} is back.")
            case j.Said(seat, text, to):
                self.talk.append(TalkMessage(seat, self.occupants[seat].name, text, to))
            case j.Rated(seat):
                self.ratings[seat] = entry
            case j.Rematched(seat, table):
                self.rematch = table
                self._notice(f"{self.occupants[seat].name} offers a rematch.")
            case j.Halted(message):
                self.rules_error = message

    def _begins_play(self, seated: j.Seated) -> bool:
        others = sum(not s.invited for seat, s in self.occupants.items() if seat != seated.seat)
        return not seated.invited and others + 1 == len(self.header.seats)

    def _fold_move(self, moved: j.Moved, at: float) -> None:
        occupant = self.occupants[moved.seat]
        self.undo.moved(moved, len(self.moves))
        self.moves.append((moved.seat, moved.move))
        self.outcomes.append(moved.outcome)
        if moved.request_id is not None:
            self.requests.add((moved.seat, moved.request_id))
        missed = moved.by == "clock" and moved.seat != self.header.master
        occupant.missed = occupant.missed + 1 if missed else 0
        occupant.draft = ""
        by_stand_in = moved.by == "bot" and not occupant.bot
        self._made_by.append(
            "clock" if moved.by == "clock" else "stand-in" if by_stand_in else None
        )
        if missed:
            self._notice(f"{occupant.name} ran out of time, so a move was made for them.")
        if moved.told:
            warning = " If you miss the next one too, a bot stands in." * (
                occupant.missed < MAX_MISSED_MOVES
            )
            self._notice(f"Time ran out, and your move was {moved.move}.{warning}", moved.seat)
        if moved.reading is not None:
            self._ask(at + moved.reading * self.settings.pace)

    def _begin_undo(self, seat: int) -> Undo:
        place = self.last_move_of(seat)
        outcome = self.outcomes[place + 1]
        public = (text for text, to in (outcome["lines"] if outcome else ()) if to is None)
        others = sorted(set(self.people) - {seat})
        line = next(public, "") if others else ""  # against bots, it may be a reveal of many moves
        return self.undo.begin(seat, place, self.moves[place][1], line, others)

    def last_move_of(self, seat: int) -> int:
        """Its place among the moves, or -1."""
        backward = range(len(self.moves) - 1, -1, -1)
        return next((place for place in backward if self.moves[place][0] == seat), -1)

    def _ask(self, at: float) -> None:
        self.decision += 1
        self.asked_at = at
        for occupant in self.occupants.values():
            occupant.draft = ""

    def _notice(self, text: str, to: int | None = None) -> None:
        self.talk.append(TalkMessage(None, "", text, to))


def _is_public(entry: j.Entry) -> bool:
    match entry:
        case j.Said(to=int()) | j.Moved(reading=None) | j.Drafted() | j.Keyed() | j.Rated():
            return False
    return True
