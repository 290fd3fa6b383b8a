"""The desk as a game that a table can host: who may do what, and who sees what."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, NoReturn

from kibitz.engine.components.seats import SEATS
from kibitz.engine.errors import IllegalMove
from kibitz.engine.limits import MOVES
from kibitz.engine.play.config import BY_HAND, FORMAT
from kibitz.engine.play.state import Result
from kibitz.engine.view.scene import Counter, Dice, Panel, Paper, Part, Scene
from kibitz.hosting.desk import NAME
from kibitz.hosting.desk.commands import cleaned_writing, read_command
from kibitz.hosting.desk.state import DeskState, Posting, dice_notation
from kibitz.hosting.errors import NotAllowed
from kibitz.hosting.game.hosted_game import GameView, MoveContext, MoveMade, Reveal, TimeAllowed
from kibitz.hosting.game.outcomes import MoveOutcome

_NEW_DECISION = ("close", "next", "end")  # the actions after which something new is asked


class HostedDesk:
    roles: tuple[str, ...] = ()
    needs_reload = False
    offer = None

    def __init__(self, players: int) -> None:
        self._desk = DeskState(players)
        # For each viewer: how many lines have been gone through, and those that they may read.
        self._stories: dict[int | None, tuple[int, list[str]]] = {}

    @property
    def to_act(self) -> tuple[int, ...]:
        desk = self._desk
        return () if desk.result else (desk.open and desk.missing) or (desk.master,)

    @property
    def moves_made(self) -> int:
        """Each player's orders for a turn count once. Counting actions would betray secret ones."""
        return self._desk.turns_ordered + self._desk.players - len(self._desk.missing)

    @property
    def result(self) -> Result | None:
        return self._desk.result

    def read(self, seat: int, text: str) -> str:
        return text

    def submit(self, seat: int, text: str, context: MoveContext) -> MoveMade:
        desk = self._desk
        if seat == desk.master:
            action = read_command(text, context)
        else:
            action = {"do": "order", "text": cleaned_writing(text, "turn's order")}
        if len(desk.actions) >= MOVES - 1 and action["do"] != "end":
            raise IllegalMove(f"A desk takes {MOVES:,} actions, so this game can only be ended.")
        desk.apply(seat, action)
        return MoveMade(json.dumps(action), 0.0 if action["do"] in _NEW_DECISION else None)

    def repeat(self, seat: int, played: str) -> None:
        self._desk.apply(seat, json.loads(played))

    def retract(self, seat: int) -> None:
        self._desk.take_back(seat)

    def outcome(self) -> None:
        return None

    def confirm(self, stored: MoveOutcome | None) -> None:
        pass

    def restore(
        self, moves: Sequence[tuple[int, str]], outcomes: Sequence[MoveOutcome | None] = ()
    ) -> None:
        self._desk, self._stories = DeskState(self._desk.players), {}
        for seat, action in moves:
            self.repeat(seat, action)

    def time_allowed(self, usual: TimeAllowed | None) -> TimeAllowed | None:
        if not self._desk.open:
            return None
        if not (own := self._desk.deadline):
            return usual
        return TimeAllowed(own["at"] - own["seconds"], own["seconds"]) if own["seconds"] else None

    def overdue_seat(self) -> int:
        return self._desk.master

    def absent_move(self, seat: int) -> str | None:
        return "close"

    def apply_draft(self, seat: int, chosen: str, move: str) -> str:
        return move

    def read_step(self, seat: int, text: str, draft: str) -> None:
        return None

    def prepare_bot_move(self, seat: int, bot: str, learner: object = None) -> NoReturn:
        raise NotAllowed("Bots can't play here.")

    def prepare_hint(self, seat: int, learner: object) -> NoReturn:
        raise NotAllowed("There are no hints here.")

    def view_key(self, viewer: int | None) -> object:
        return object()

    def view(self, viewer: int | None, draft: str = "") -> GameView:
        desk, story = self._desk, self.story(viewer)
        scene = Scene(list(self._scene_parts(viewer)))
        if viewer is None or desk.result:
            return GameView(scene, story=story)
        if viewer == desk.master:
            prompt = "Publish what happened, then open the next turn or end the game."
            if desk.open:
                prompt = "" if desk.missing else "All orders are in. Close the turn to read them."
            return GameView(scene, prompt, story=story, writing="close" if desk.open else "next")
        if not desk.open:
            return GameView(scene, story=story)
        mine = desk.orders.get(viewer) or [""]
        prompt = f"Send your orders for turn {desk.turn}, in your own words."
        return GameView(scene, prompt, (), True, mine[-1] or None, story, writing="orders")

    def story(self, viewer: int | None) -> list[str]:
        lines, (read, story) = self._desk.lines, self._stories.get(viewer, (0, []))
        story += [text for text, to, _ in lines[read:] if to is None or viewer in to]
        self._stories[viewer] = len(lines), story
        return story

    def reveals(self, viewer: int | None) -> list[Reveal]:
        return []

    def record(self) -> dict[str, Any]:
        desk = self._desk
        return {
            "format": FORMAT,
            "game": NAME,
            "rules": BY_HAND,
            "players": desk.players,
            "options": {},
            "generator": "",
            "seed": "0",
            "moves": [{"seat": s, "move": json.dumps(action)} for s, action in desk.actions],
            "log": [
                {"after": after, "to": to[0] if to and to[1:] else None, "text": text}
                for text, to, after in desk.lines
            ],
            "result": desk.result and desk.result.to_json(),
        }

    def _scene_parts(self, viewer: int | None) -> Iterator[Part]:
        desk = self._desk
        is_master = viewer == desk.master

        def counters(owner: int | None) -> list[Counter]:
            may_see = is_master or (viewer is not None and viewer == owner)
            return [
                Counter(f"{name} (secret)" if secret else name, value)
                for name, value, secret in desk.counters.get(owner, {}).values()
                if may_see or not secret
            ]

        yield Counter("Turn", f"{desk.turn}, {'open' if desk.open else 'closed'}")
        yield from counters(None)

        def paper(label: str, posting: Posting) -> Paper:
            dated = f"{label}: turn {posting.turn}" if posting.turn < desk.turn else label
            return Paper(dated, posting.lines)

        if roll := desk.last_roll:
            total = sum(roll["faces"]) + roll["bonus"]
            yield Dice(f"Last roll: {dice_notation(roll)} = {total}", roll["faces"], roll["sides"])
        if bulletin := desk.postings.get(None):
            yield paper("Bulletin", bulletin)
        for seat in SEATS[: desk.players]:
            # Old reports would only crowd out the orders that the game master has to read.
            report = desk.postings.get(seat)
            if report and (seat == viewer or (is_master and not report.old)):
                yield paper(f"Report to {seat}", report)
            if desk.orders.get(seat) and (seat == viewer or (is_master and not desk.open)):
                yield Paper(f"Orders from {seat}", "\n".join(desk.orders[seat]).splitlines())
            status = "no orders" if seat in desk.missing else "orders in"
            yield Panel(seat, counters(seat), "" if desk.result else status)
