"""What lies on the desk: the turn, its orders, the counters, and what each person was told."""

from __future__ import annotations

from typing import NamedTuple

from kibitz.engine.components.seats import SEATS
from kibitz.engine.errors import IllegalMove
from kibitz.engine.limits import NUMBER
from kibitz.engine.play.referee import Result
from kibitz.hosting import limits
from kibitz.hosting.desk.commands import Action
from kibitz.hosting.durations import said_duration
from kibitz.hosting.text import PrivateMessage
from kibitz.util.text import listed


class DeskCounter(NamedTuple):
    name: str
    value: int
    secret: bool


class DeskLine(NamedTuple):
    text: str
    to: tuple[int, ...] | None  # None: everyone
    after: int  # how many actions


class DeskState:
    """An action that is refused changes nothing."""

    def __init__(self, players: int) -> None:
        self.players = self.master = players  # the game master's seat follows the players'
        self.turn, self.open = 1, True
        self.orders: dict[int, list[str]] = {}
        self.turns_ordered = 0  # by all players, not counting this turn
        self.deadline: Action | None = None  # if the game master has set or lifted one
        self.counters: dict[int | None, dict[str, DeskCounter]] = {}  # None: the world's
        self.bulletin: list[str] = []
        self.reports: dict[int, list[str]] = {}
        self.last_roll: Action | None = None
        self.actions: list[tuple[int, Action]] = []
        self.result: Result | None = None
        self.lines = [DeskLine("Turn 1 opened.", None, 0)]

    @property
    def missing(self) -> tuple[int, ...]:
        return tuple(seat for seat in range(self.players) if not self.orders.get(seat))

    def apply(self, seat: int, action: Action) -> None:
        match action["do"]:
            case "order":
                self._order(seat, action["text"])
            case "deadline":
                self._require_open()
                self.deadline, seconds = action, action["seconds"]
                due = f"closes in {said_duration(seconds)}" if seconds else "has no deadline"
                self._say(f"Turn {self.turn} {due}.")
            case "close":
                self._close()
            case "next":
                self._open_next()
            case "roll":
                self._roll(action)
            case "set" | "add" | "drop":
                self._count(action)
            case "bulletin":
                self.bulletin += self._quote("Bulletin:", action["text"])
            case "report":
                to, text = action["seat"], action["text"]
                lines = self._quote(
                    f"Report to {SEATS[to]}:", text, to, self.master, kind=PrivateMessage
                )
                self.reports.setdefault(to, []).extend(lines)
            case "end":
                winners = tuple(action["winners"])
                scores = tuple(int(seat in winners) for seat in range(self.players))
                self.result = Result(scores, winners, action["reason"])
        self.actions.append((seat, action))

    def take_back(self, seat: int) -> None:
        if not (self.open and self.orders.get(seat)):
            raise IllegalMove("You have no orders to take back.")
        self.orders[seat].pop()
        del self.actions[max(at for at, (mover, _) in enumerate(self.actions) if mover == seat)]

    def _order(self, seat: int, text: str) -> None:
        self._require_open()
        if len(self.orders.get(seat, ())) >= limits.ORDERS:
            raise IllegalMove(f"You can send {limits.ORDERS} orders a turn. Take one back first.")
        self.orders.setdefault(seat, []).append(text)

    def _close(self) -> None:
        self._require_open()
        self.open, missing = False, listed(SEATS[seat] for seat in self.missing)
        self._say(
            f"Turn {self.turn} closed{f', with no orders from {missing}' if missing else ''}."
        )
        for seat, orders in sorted(self.orders.items()):
            self._quote(f"Orders from {SEATS[seat]}:", "\n".join(orders), seat, self.master)
        self.bulletin, self.reports = [], {}

    def _open_next(self) -> None:
        if self.open:
            raise IllegalMove(f"Turn {self.turn} is still open. Close it first.")
        self.turns_ordered += self.players - len(self.missing)
        self.turn, self.open, self.orders, self.deadline = self.turn + 1, True, {}, None
        self._say(f"Turn {self.turn} opened.")

    def _roll(self, roll: Action) -> None:
        faces, bonus = roll["faces"], f"{roll['bonus']:+}" if roll["bonus"] else ""
        working = f"{' + '.join(map(str, faces))}{f' ({bonus})' if bonus else ''} = "
        total = f"{working if faces[1:] or bonus else ''}{sum(faces) + roll['bonus']}"
        dice = f"{len(faces)}d{roll['sides']}{bonus}"
        if roll["secret"]:
            self._say(f"A secret roll of {dice} gave {total}.", self.master)
        else:
            self.last_roll = roll
            self._say(f"The game master rolled {dice}: {total}.")

    def _count(self, action: Action) -> None:
        key = action["name"].casefold()
        changes = {owner: self._changed(owner, key, action) for owner in action["owners"]}
        for owner, tally in changes.items():
            counters = self.counters.setdefault(owner, {})
            counters[key] = tally
            whose = "the world" if owner is None else SEATS[owner]
            now = "was removed" if action["do"] == "drop" else f"became {tally.value:,}"
            text = f"{tally.name[0].upper()}{tally.name[1:]} for {whose} {now}"
            if tally.secret:
                self._say(f"{text}, in secret.", *([] if owner is None else [owner]), self.master)
            else:
                self._say(f"{text}.")
            if action["do"] == "drop":
                del counters[key]

    def _changed(self, owner: int | None, key: str, action: Action) -> DeskCounter:
        counters = self.counters.get(owner, {})
        if key not in counters and action["do"] == "drop":
            raise IllegalMove(f"There is no counter {action['name']} there.")
        if key not in counters and len(counters) >= limits.COUNTERS:
            raise IllegalMove(
                f"Each player, and the world, has at most {limits.COUNTERS} counters."
            )
        name, value, secret = counters.get(key) or (action["name"], 0, False)
        value = action["amount"] + (value if action["do"] == "add" else 0)
        if abs(value) > NUMBER:
            raise IllegalMove(f"A counter goes up to {NUMBER:,}, either side of zero.")
        return DeskCounter(name, value, secret if action["secret"] is None else action["secret"])

    def _require_open(self) -> None:
        if not self.open:
            raise IllegalMove(f"Turn {self.turn} is closed.")

    def _quote(self, heading: str, text: str, *to: int, kind: type[str] = str) -> list[str]:
        """Every line has the heading, so that nobody's text can pass for another's."""
        lines = [line for line in text.splitlines() if line]
        for line in lines:
            self._say(kind(f"{heading} {line}"), *to)
        return lines

    def _say(self, text: str, *to: int) -> None:
        self.lines.append(DeskLine(text, to or None, len(self.actions) + 1))
