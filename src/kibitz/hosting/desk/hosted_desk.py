"""The desk as a table's contest: who may do what, and who sees what."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from kibitz.engine.components.seats import SEATS
from kibitz.engine.errors import IllegalMove
from kibitz.engine.limits import MOVES
from kibitz.engine.play.match import BY_HAND, FORMAT
from kibitz.engine.play.referee import Result
from kibitz.engine.view.scene import Counter, Dice, Panel, Paper, Part, Scene
from kibitz.hosting.desk import NAME
from kibitz.hosting.desk.commands import read_command, written
from kibitz.hosting.desk.state import DeskState
from kibitz.hosting.errors import NotAllowed
from kibitz.hosting.hosted_game import GameView, MoveContext, Reveal, TimeAllowed
from kibitz.hosting.outcomes import MoveOutcome

_NEW_QUESTION = ("close", "next", "end")


class HostedDesk:
    roles: tuple[str, ...] = ()
    spoilt = False

    def __init__(self, players: int) -> None:
        self._ledger = DeskState(players)
        self._stories: dict[int | None, tuple[int, list[str]]] = {}  # lines read, and heard

    @property
    def to_act(self) -> tuple[int, ...]:
        ledger = self._ledger
        return () if ledger.result else (ledger.open and ledger.missing) or (ledger.master,)

    @property
    def moves_made(self) -> int:
        """One for each player's turn, since a count of actions would betray the secret ones."""
        return self._ledger.turns_ordered + self._ledger.players - len(self._ledger.missing)

    @property
    def result(self) -> Result | None:
        return self._ledger.result

    def submit(self, seat: int, text: str, moment: MoveContext) -> tuple[str, float | None]:
        ledger = self._ledger
        if seat == ledger.master:
            action = read_command(text, moment)
        else:
            action = {"do": "order", "text": written(text, "turn's order")}
        if len(ledger.actions) >= MOVES - 1 and action["do"] != "end":
            raise IllegalMove(f"A desk takes {MOVES:,} actions, so this game can only be ended.")
        ledger.apply(seat, action)
        return json.dumps(action), 0.0 if action["do"] in _NEW_QUESTION else None

    def repeat(self, seat: int, played: str) -> None:
        self._ledger.apply(seat, json.loads(played))

    def retract(self, seat: int) -> None:
        self._ledger.take_back(seat)

    def outcome(self) -> None:
        return None

    def confirm(self, stored: MoveOutcome | None) -> None:
        pass

    def restore(
        self, moves: Sequence[tuple[int, str]], outcomes: Sequence[MoveOutcome | None] = ()
    ) -> None:
        self._ledger, self._stories = DeskState(self._ledger.players), {}
        for seat, action in moves:
            self.repeat(seat, action)

    def allowance(self, usual: TimeAllowed | None) -> TimeAllowed | None:
        if not self._ledger.open:
            return None
        if not (own := self._ledger.deadline):
            return usual
        return TimeAllowed(own["at"] - own["seconds"], own["seconds"]) if own["seconds"] else None

    def overdue(self) -> int:
        return self._ledger.master

    def absent_move(self, seat: int) -> str | None:
        return "close"

    def completed(self, seat: int, chosen: str, move: str) -> str:
        return move

    def deputy(self, seat: int, bot: str) -> Callable[[], str]:
        raise NotAllowed("Bots can't play here.")

    def stamp(self, viewer: int | None) -> object:
        return object()

    def outlook(self, viewer: int | None) -> GameView:
        ledger, story = self._ledger, self.story(viewer)
        scene = Scene(list(self._parts(viewer)))
        if viewer is None or ledger.result:
            return GameView(scene, story=story)
        if viewer == ledger.master:
            prompt = "Publish what happened, then open the next turn or end the game."
            if ledger.open:
                prompt = "" if ledger.missing else "All orders are in. Close the turn to read them."
            return GameView(scene, prompt, story=story, writing="close" if ledger.open else "next")
        if not ledger.open:
            return GameView(scene, story=story)
        mine = ledger.orders.get(viewer) or [""]
        prompt = f"Send your orders for turn {ledger.turn}, in your own words."
        return GameView(scene, prompt, (), True, mine[-1] or None, story, writing="orders")

    def story(self, viewer: int | None) -> list[str]:
        lines, (read, story) = self._ledger.lines, self._stories.get(viewer, (0, []))
        story += [text for text, to, _ in lines[read:] if to is None or viewer in to]
        self._stories[viewer] = len(lines), story
        return story

    def reveals(self, viewer: int | None) -> list[Reveal]:
        return []

    def record(self) -> dict[str, Any]:
        ledger = self._ledger
        return {
            "format": FORMAT,
            "game": NAME,
            "rules": BY_HAND,
            "players": ledger.players,
            "options": {},
            "generator": "",
            "seed": "0",
            "moves": [{"seat": s, "move": json.dumps(action)} for s, action in ledger.actions],
            "log": [
                {"after": after, "to": to[0] if to and to[1:] else None, "text": text}
                for text, to, after in ledger.lines
            ],
            "result": ledger.result and ledger.result.to_json(),
        }

    def _parts(self, viewer: int | None) -> Iterator[Part]:
        ledger = self._ledger
        is_master = viewer == ledger.master

        def counters(owner: int | None) -> list[Counter]:
            may_see = is_master or (viewer is not None and viewer == owner)
            return [
                Counter(f"{name} (secret)" if secret else name, value)
                for name, value, secret in ledger.counters.get(owner, {}).values()
                if may_see or not secret
            ]

        yield Counter("Turn", f"{ledger.turn}, {'open' if ledger.open else 'closed'}")
        yield from counters(None)
        if roll := ledger.last_roll:
            yield Dice("Last roll", roll["faces"], roll["sides"])
        if ledger.bulletin:
            yield Paper("Bulletin", ledger.bulletin)
        for seat in SEATS[: ledger.players]:
            if seat in ledger.reports and (is_master or seat == viewer):
                yield Paper(f"Report to {seat}", ledger.reports[seat])
            if ledger.orders.get(seat) and (seat == viewer or (is_master and not ledger.open)):
                yield Paper(f"Orders from {seat}", "\n".join(ledger.orders[seat]).splitlines())
            status = "no orders" if seat in ledger.missing else "orders in"
            yield Panel(seat, counters(seat), "" if ledger.result else status)
