"""What a seated person can do in a game. Every answer is for them alone."""

from __future__ import annotations

import secrets
from dataclasses import dataclass, replace

from kibitz.chat import seat_view, table_text
from kibitz.chat.channel import Member
from kibitz.chat.commands import recipients
from kibitz.chat.delivery.private_feed import PrivateNews, private_news
from kibitz.chat.service import NO_COMMAND, ChatService, Command, Reply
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
_AGAIN = 3  # lines of old news in `hand`


@dataclass
class Player:
    """Each method takes the table, and runs while it is held.

    What it does may fail to be stored, so it changes only copies until `keep` is called.
    """

    host: Host
    service: ChatService
    site: str  # where links lead
    seat: int
    member: Member
    prompted_for: int | None
    shown: PrivateNews | None = None  # the news in the answer, which is read once that is delivered
    _returned: bool = False

    def keep(self) -> None:
        self.member.left &= not self._returned

    def obey(self, table: Table, said: Command) -> Reply | None:
        """None if it is neither a command of theirs nor a move."""
        self.shown = None
        match said.command:
            case "hand":
                return self.hand(table)
            case "takeback":
                return self.take_back(table)
            case "link":
                return self.link(table)
            case "tell" if said.overheard:
                raise KibitzError("That was not sent, and the channel saw it. Say it privately.")
            case "tell":
                return self.tell(table, said.subject, said.text)
        text = said.text if said.command in ("move", NO_COMMAND) else f"{said.command} {said.text}"
        outlook = table.outlook(self.seat)
        if said.command != "move" and not (outlook.draft and outlook.draft().spells(text)):
            return None
        if said.overheard and (outlook.in_secret or table.heading.master is not None):
            return Reply(aside=[_NOT_SECRET])
        if said.command == NO_COMMAND and self.seat not in table.to_act:
            return None
        return self.move(table, text, said.ticket)

    def move(self, table: Table, text: str, ticket: str | None) -> Reply:
        seat, sitter, pushed = self.seat, table.sitters[self.seat], self.service.whispers
        seating.require_playing(table)
        # The clock has just moved for them, and they have yet to be told of the next question.
        unaware = (
            pushed and sitter.missed and not sitter.away and self.prompted_for != table.decision
        )
        if unaware or ticket not in (None, seat_view.ticket(table)):
            raise Stale("That came too late: the table has moved on.")
        actions.resume(table, seat)
        self._returned, outlook = True, table.outlook(seat)
        if outlook.sealed_move and not outlook.writing:
            raise KibitzError(f"Your move is sealed. To change it: {self.service.prefix}takeback")
        if seat == table.heading.master:
            text = recipients.desk_command(table, text)
        draft = seat_view.draft_of(table, seat)
        whole = draft.take(text) if draft else text
        if whole is None:
            actions.draft(table, seat, "; ".join(map(str, draft.given if draft else ())))
            return seat_view.sheet(table, seat, draft)
        actions.play(table, seat, whole, secrets.token_hex(12))
        if not pushed:
            return self.hand(table, whole=False)
        if outlook.writing == "orders":
            return Reply(aside=[f"Added to your orders: {quoted(whole)}"])
        return Reply(aside=[f"Sealed: {whole}"] if table.outlook(seat).sealed_move else [])

    def take_back(self, table: Table) -> Reply:
        if table.sitters[self.seat].draft:
            actions.draft(table, self.seat, "")
        else:
            actions.retract(table, self.seat)
        return self.hand(table, whole=False)

    def hand(self, table: Table, *, whole: bool = True) -> Reply:
        told, heard = self.member.told, self.member.heard
        post = self.shown = private_news(table, self.seat, told, heard, again=_AGAIN * whole)
        draft = seat_view.draft_of(table, self.seat)
        sheet = seat_view.sheet(table, self.seat, draft, whole=whole)
        return replace(sheet, aside=[*post.lines, *sheet.aside])

    def tell(self, table: Table, name: str | None, text: str) -> Reply:
        """With no name, the text begins with one."""
        to, message = (
            recipients.seat_at_start(table, text)
            if name is None
            else (recipients.seat_named(table, name), text)
        )
        self.host.say(table, self.seat, message, to)
        return Reply(aside=[f"Sent to {table_text.seat_names(table)[to]}."])

    def link(self, table: Table) -> Reply:
        token = seating.new_key(table, self.seat, "browser")
        warning = "Whoever has that link has your seat. Any earlier link has stopped working."
        return Reply(aside=[f"{self.site}/t/{table.heading.id}#seat={token}", warning])
