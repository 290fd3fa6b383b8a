"""What lies on the desk: the turn, its orders, the counters, and what each person was told."""

from dataclasses import dataclass, field
from typing import NamedTuple

from kibitz.engine.components.seats import SEATS
from kibitz.engine.errors import IllegalMove
from kibitz.engine.limits import NUMBER
from kibitz.engine.play.state import Result
from kibitz.hosting import limits
from kibitz.hosting.desk.commands import Action
from kibitz.hosting.util.durations import format_duration
from kibitz.hosting.util.text import PrivateMessage
from kibitz.util.text import listed


def dice_notation(roll: Action) -> str:
    """The dice that were rolled, such as `2d6+1`."""
    bonus = f"{roll['bonus']:+}" if roll["bonus"] else ""
    return f"{len(roll['faces'])}d{roll['sides']}{bonus}"


class DeskCounter(NamedTuple):
    name: str
    value: int
    secret: bool


class DeskLine(NamedTuple):
    text: str
    to: tuple[int, ...] | None  # None means everyone
    after: int  # how many actions had been taken by then


@dataclass
class Posting:
    """A bulletin or a report. It stays on the table until one about a later turn replaces it."""

    turn: int
    lines: list[str] = field(default_factory=list)
    old: bool = False  # whether a turn has closed since, so that new text replaces it


class DeskState:
    """Apply actions to it with `apply`. An action that is refused changes nothing."""

    def __init__(self, players: int) -> None:
        self.players = self.master = players  # the game master's seat follows the players'
        self.turn, self.open = 1, True
        self.orders: dict[int, list[str]] = {}
        self.turns_ordered = 0  # how many times a player has ordered in an earlier turn
        self.deadline: Action | None = None  # if the game master has set or lifted one
        self.counters: dict[int | None, dict[str, DeskCounter]] = {}  # by owner; None is the world
        self.postings: dict[int | None, Posting] = {}  # reports by seat; None is the bulletin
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
                self._add_order(seat, action["text"])
            case "deadline":
                self._require_open()
                self.deadline, seconds = action, action["seconds"]
                due = f"closes in {format_duration(seconds)}" if seconds else "has no deadline"
                self._narrate(f"Turn {self.turn} {due}.")
            case "close":
                self._close()
            case "next":
                self._open_next()
            case "roll":
                self._roll(action)
            case "set" | "add" | "drop":
                self._change_counters(action)
            case "bulletin":
                self._post(None, self._narrate_text("Bulletin:", action["text"]))
            case "report":
                to, text = action["seat"], action["text"]
                lines = self._narrate_text(
                    f"Report to {SEATS[to]}:", text, to, self.master, kind=PrivateMessage
                )
                self._post(to, lines)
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

    def _add_order(self, seat: int, text: str) -> None:
        self._require_open()
        if len(self.orders.get(seat, ())) >= limits.ORDERS:
            raise IllegalMove(f"You can send {limits.ORDERS} orders a turn. Take one back first.")
        self.orders.setdefault(seat, []).append(text)

    def _close(self) -> None:
        self._require_open()
        self.open, missing = False, listed(SEATS[seat] for seat in self.missing)
        self._narrate(
            f"Turn {self.turn} closed{f', with no orders from {missing}' if missing else ''}."
        )
        for seat, orders in sorted(self.orders.items()):
            self._narrate_text(f"Orders from {SEATS[seat]}:", "\n".join(orders), seat, self.master)
        for posting in self.postings.values():
            posting.old = True

    def _post(self, to: int | None, lines: list[str]) -> None:
        if to not in self.postings or self.postings[to].old:
            self.postings[to] = Posting(self.turn)
        self.postings[to].lines += lines

    def _open_next(self) -> None:
        if self.open:
            raise IllegalMove(f"Turn {self.turn} is still open. Close it first.")
        self.turns_ordered += self.players - len(self.missing)
        self.turn, self.open, self.orders, self.deadline = self.turn + 1, True, {}, None
        self._narrate(f"Turn {self.turn} opened.")

    def _roll(self, roll: Action) -> None:
        faces, bonus = roll["faces"], f"{roll['bonus']:+}" if roll["bonus"] else ""
        working = f"{' + '.join(map(str, faces))}{f' ({bonus})' if bonus else ''} = "
        total = f"{working if faces[1:] or bonus else ''}{sum(faces) + roll['bonus']}"
        dice = dice_notation(roll)
        if roll["secret"]:
            self._narrate(f"A secret roll of {dice} gave {total}.", self.master)
        else:
            self.last_roll = roll
            self._narrate(f"The game master rolled {dice}: {total}.")

    def _change_counters(self, action: Action) -> None:
        key, owners = action["name"].casefold(), action["owners"]
        if action["do"] == "drop":
            owners = [owner for owner in owners if key in self.counters.get(owner, {})]
            if not owners:
                raise IllegalMove(f"There is no counter {action['name']} there.")
        changes = {owner: self._changed_counter(owner, key, action) for owner in owners}
        for owner, counter in changes.items():
            counters = self.counters.setdefault(owner, {})
            counters[key] = counter
            whose = "the world" if owner is None else SEATS[owner]
            now = "was removed" if action["do"] == "drop" else f"became {counter.value:,}"
            text = f"{counter.name[0].upper()}{counter.name[1:]} for {whose} {now}"
            if counter.secret:
                self._narrate(
                    f"{text}, in secret.", *([] if owner is None else [owner]), self.master
                )
            else:
                self._narrate(f"{text}.")
            if action["do"] == "drop":
                del counters[key]

    def _changed_counter(self, owner: int | None, key: str, action: Action) -> DeskCounter:
        counters = self.counters.get(owner, {})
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

    def _narrate_text(self, heading: str, text: str, *to: int, kind: type[str] = str) -> list[str]:
        """Add a person's text to the story. Each line gets the heading, so none can be forged."""
        lines = [line for line in text.splitlines() if line]
        for line in lines:
            self._narrate(kind(f"{heading} {line}"), *to)
        return lines

    def _narrate(self, text: str, *to: int) -> None:
        self.lines.append(DeskLine(text, to or None, len(self.actions) + 1))
