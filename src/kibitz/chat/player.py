"""What a seated person can do in a game. Every answer is for them alone."""

from __future__ import annotations

import secrets
from dataclasses import dataclass, replace

from kibitz.chat import sheets, wording
from kibitz.chat.channel import Member
from kibitz.chat.service import TALK, Reply, Said
from kibitz.engine.drafting import Draft
from kibitz.engine.errors import KibitzError
from kibitz.tables import playing, seating
from kibitz.tables.desk.commands import player_at_start
from kibitz.tables.errors import Stale
from kibitz.tables.host import Host
from kibitz.tables.table import Table

Drafts = dict[int, tuple[int, Draft]]  # by seat, each with the decision that it answers
_NOT_SECRET = (
    "That move was not played: moves are sealed just now, and the whole channel saw it. "
    "Send me your move privately. You may want to choose another."
)
_AGAIN = 3  # lines of old news in `hand`


@dataclass
class Player:
    """Each method takes the table, and runs while it is held."""

    host: Host
    site: str  # where links lead
    seat: int
    member: Member
    drafts: Drafts
    pulls: bool  # whether news comes with each answer, and is not sent unasked
    prompted_for: int | None

    def obey(self, table: Table, said: Said) -> Reply:
        match said.command:
            case "move" if not said.overheard:
                return self.move(table, said.text, said.decision)
            case "hand":
                return self.hand(table)
            case "takeback":
                return self.take_back(table)
            case "link":
                return self.link(table)
            case "tell" if said.overheard:
                raise KibitzError("That was not sent, and the channel saw it. Say it privately.")
            case "tell":
                return self.tell(table, said.text)
        text = said.text if said.command in ("move", TALK) else f"{said.command} {said.text}"
        return self.move_aloud(table, text, deliberate=said.command == "move")

    def move_aloud(self, table: Table, text: str, *, deliberate: bool) -> Reply:
        """A line in the channel, which may be a move, or only talk."""
        outlook = table.outlook(self.seat)
        if not (deliberate or (outlook.draft and outlook.draft().spells(text))):
            return Reply()
        if outlook.in_secret or table.heading.master is not None:
            return Reply(aside=[_NOT_SECRET])
        return self.move(table, text) if deliberate or self.seat in table.to_act else Reply()

    def move(self, table: Table, text: str, decision: int | None = None) -> Reply:
        seat = self.seat
        seating.require_playing(table)
        unaware = (
            not self.pulls and table.sitters[seat].missed and self.prompted_for != table.decision
        )
        if decision not in (None, table.decision) or (unaware and not table.sitters[seat].away):
            raise Stale("That came too late: the table has moved on.")
        whole: str | None = text
        if draft := self._draft(table):
            whole = draft.take(text)
        if whole is None:
            return sheets.sheet(table, seat, draft)
        playing.play(table, seat, whole, secrets.token_hex(12))
        self.drafts.pop(seat, None)
        if self.pulls:
            return self.hand(table, whole=False)
        if seat == table.heading.master:
            return Reply()
        if table.heading.master is not None:
            return Reply(aside=["Your orders are in. Send more to add to them."])
        return Reply(aside=[f"Sealed: {whole}"] if table.outlook(seat).sealed_move else [])

    def take_back(self, table: Table) -> Reply:
        draft = self._draft(table)
        if not (draft and draft.given):
            playing.retract(table, self.seat)
        self.drafts.pop(self.seat, None)
        return self.hand(table, whole=False)

    def hand(self, table: Table, *, whole: bool = True) -> Reply:
        post = sheets.post_for(table, self.seat, self.member, again=_AGAIN * whole)
        post.mark_read(self.member)
        self.drafts.pop(self.seat, None)
        sheet = sheets.sheet(table, self.seat, whole=whole)
        return replace(sheet, aside=[*post.lines, *sheet.aside])

    def tell(self, table: Table, text: str) -> Reply:
        names = [table.sitters[seat].name for seat in table.heading.seats]
        try:
            to, message = player_at_start(text, names)
        except KibitzError:
            to, message = player_at_start(text, table.contest.roles or names)
        self.host.say(table, self.seat, message, to)
        return Reply(aside=[f"Sent to {wording.seat_names(table)[to]}."])

    def link(self, table: Table) -> Reply:
        token = seating.new_key(table, self.seat, "browser")
        warning = "Whoever has that link has your seat. Any earlier link has stopped working."
        return Reply(aside=[f"{self.site}/t/{table.heading.id}#seat={token}", warning])

    def _draft(self, table: Table) -> Draft | None:
        if self.drafts.get(self.seat, (None,))[0] != table.decision:
            outlook = table.outlook(self.seat)
            if not (outlook.draft and outlook.moves):
                return None
            self.drafts[self.seat] = table.decision, outlook.draft()
        return self.drafts[self.seat][1] if self.seat in table.to_act else None
