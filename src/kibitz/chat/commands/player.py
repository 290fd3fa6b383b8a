"""Answers a seated player's moves and other commands. Every reply is private."""

import secrets
from dataclasses import dataclass, replace

from kibitz.chat.boards import BoardStyle
from kibitz.chat.channel import Member
from kibitz.chat.commands import recipients
from kibitz.chat.delivery.private_feed import PrivateNews, private_news
from kibitz.chat.narrowing import group_named
from kibitz.chat.seat_view import MORE_TIME, decision_id, partial_move, seat_view
from kibitz.chat.service import NO_COMMAND, ChatService, Command, Reply
from kibitz.chat.table_text import seat_names
from kibitz.engine.play.answers import answer_text, are_answers, typed_answer
from kibitz.hosting.errors import Stale
from kibitz.hosting.host import Host
from kibitz.hosting.table import actions, seating
from kibitz.hosting.table.state import Table
from kibitz.util.errors import KibitzError
from kibitz.util.text import quoted

_NOT_SECRET = (
    "That move was not played: moves are sealed just now, and the whole channel saw it. "
    "Send me your move privately. You may want to choose another."
)
_REPEATED_LINES = 3  # `hand` repeats this many lines of old news.


@dataclass
class PlayerCommands:
    """Its methods run while the table is locked.

    Storing the table may still fail, so the caller updates the member from `news` and `returned`.
    """

    host: Host
    service: ChatService
    boards: BoardStyle
    seat: int
    member: Member
    prompted_for: int | None
    news: PrivateNews | None = None  # The reply holds this news, which is read once delivered.
    returned: bool = False  # By moving, the player has come back to a seat that they had left.

    def handle(self, table: Table, command: Command) -> Reply | None:
        """Returns None if the command is neither a player's command nor a move."""
        self.news, name = None, command.name
        match name:
            case "hand":
                return self._hand(table, full=True)
            case "takeback":
                return self._take_back(table)
            case "link":
                return self._link(table)
            case "tell" if command.is_public:
                raise KibitzError("That was not sent, and the channel saw it. Say it privately.")
            case "tell":
                return self._tell(table, command.subject, command.text)
        text = command.text if name in ("move", NO_COMMAND) else f"{name} {command.text}"
        view = table.view(self.seat)
        if name != "move" and not (view.draft and view.draft().spells(text)):
            return None
        if command.is_public and (view.in_secret or table.header.master is not None):
            return Reply(private=[_NOT_SECRET])
        if name == NO_COMMAND and not table.is_asked(self.seat):
            return None
        return self._move(table, text, command.decision_id)

    def _move(self, table: Table, text: str, meant_for: str | None) -> Reply:
        seat, holder, pushes = self.seat, table.occupants[self.seat], self.service.pushes_secrets
        seating.require_playing(table)
        # If the clock has just moved for them, they may not have seen the next prompt yet.
        unaware = holder.missed and not holder.away and self.prompted_for != table.decision
        if (pushes and unaware) or meant_for not in (None, decision_id(table)):
            raise Stale("That came too late: the table has moved on.")
        actions.resume(table, seat)
        self.returned, view = True, table.view(seat)
        if view.sealed_move and not view.writing:
            raise KibitzError(f"Your move is sealed. To change it: {self.service.prefix}takeback")
        if seat == table.header.master:
            text = recipients.desk_command(table, text)
        partial = partial_move(table, seat)
        if partial and (group := group_named(text)):
            return seat_view(table, seat, self.boards, group=group)
        wants_time = table.window and text.strip().lower() == MORE_TIME
        if wants_time and partial and MORE_TIME not in map(answer_text, partial.options):
            actions.ask_for_time(table, seat)
            return replace(
                seat_view(table, seat, self.boards), private=["The table will wait for you."]
            )
        if partial and are_answers(partial.options) and not partial.steps.verbs:
            names = [table.occupants[one].name for one in table.header.seats]
            text = typed_answer(text, partial.options, names) or text
        move = partial.take(text) if partial else text
        if move is None:
            actions.save_draft(table, seat, "; ".join(map(str, partial.given if partial else ())))
            return seat_view(table, seat, self.boards)
        actions.play(table, seat, move, secrets.token_hex(12))
        if table.view(seat).steps.begun:
            return seat_view(table, seat, self.boards)
        if not pushes:
            return self._hand(table)
        if view.writing == "orders":
            return Reply(private=[f"Added to your orders: {quoted(move)}"])
        return Reply(private=[f"Sealed: {move}"] if table.view(seat).sealed_move else [])

    def _take_back(self, table: Table) -> Reply:
        if table.occupants[self.seat].draft:
            actions.save_draft(table, self.seat, "")
        else:
            actions.retract(table, self.seat)
        return self._hand(table)

    def _hand(self, table: Table, *, full: bool = False) -> Reply:
        read = self.member.story_read, self.member.talk_read
        self.news = private_news(table, self.seat, *read, repeat=_REPEATED_LINES * full)
        reply = seat_view(table, self.seat, self.boards, full=full)
        return replace(reply, private=[*self.news.lines, *reply.private])

    def _tell(self, table: Table, name: str | None, text: str) -> Reply:
        if name is None:
            to, text = recipients.seat_at_start(table, text)
        else:
            to = recipients.seat_named(table, name)
        self.host.say(table, self.seat, text, to)
        return Reply(private=[f"Sent to {seat_names(table)[to]}."])

    def _link(self, table: Table) -> Reply:
        token = seating.new_key(table, self.seat, "browser")
        warning = "Whoever has that link has your seat. Any earlier link has stopped working."
        return Reply(private=[f"{self.boards.site}/t/{table.header.id}#seat={token}", warning])
