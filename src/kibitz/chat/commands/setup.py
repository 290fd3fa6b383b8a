"""Before a game: reading `new`, taking on players, and laying the table."""

from __future__ import annotations

import re

from kibitz.bots.registry import built_in_bot
from kibitz.chat.channel import Channel, Member
from kibitz.chat.service import Person
from kibitz.engine.limits import NAME
from kibitz.engine.model.options import SWITCH
from kibitz.hosting import desk
from kibitz.hosting.durations import read_duration, said_duration
from kibitz.hosting.host import Host
from kibitz.hosting.table import seating
from kibitz.hosting.table.journal import Settings
from kibitz.hosting.table.state import STAND_IN, Table
from kibitz.hosting.text import cleaned, drawn_part
from kibitz.hosting.tokens import key_of, new_token
from kibitz.util.errors import KibitzError
from kibitz.util.text import counted, listed, quoted, squash, whole_number

_PACE = 0.3  # the story stays in the channel, so bots need hardly wait for it to be read
_SETTING = re.compile(r"(?<![^\s=,])([^\s=,]+)\s*=\s*([^\s=]*)")


def game_and_settings(line: str) -> tuple[str, str]:
    """The two parts of `GAME [NAME=VALUE]...`."""
    first = _SETTING.search(line)
    cut = first.start() if first else len(line)
    return line[:cut].strip(), line[cut:]


def require_readable(host: Host, game: str, text: str) -> None:
    if not game:
        raise KibitzError(
            f"Name a game: {listed([*(g.name for g in host.shelf), desk.NAME], 'or')}."
        )
    if stray := _SETTING.sub("", text).replace(",", " ").strip():
        raise KibitzError(f"Give each option as NAME=VALUE, unlike {quoted(stray)}.")


def proposed(host: Host, channel: str, person: Person, game: str, text: str, clock: int) -> Channel:
    """`text` is `[NAME=VALUE]...`. A game's own option comes before a setting of the same name."""
    by_hand = host.shelf.is_desk(game)
    own = set() if by_hand else set(map(squash, host.shelf.find(game).spec.options))
    gathering = Channel(channel, game, {}, None if by_hand else clock, True, None, [member(person)])
    for name, value in ((n, v.rstrip(",")) for n, v in _SETTING.findall(text)):
        match "" if squash(name) in own else squash(name):
            case "deadline" | "clock" if squash(value) in ("off", "none"):
                gathering.clock = None
            case "deadline" | "clock":
                gathering.clock = read_duration(value)
            case "hints" if squash(value) in SWITCH:
                gathering.hints = SWITCH[squash(value)]
            case "players" if whole_number(value) is not None:
                gathering.players = whole_number(value)
            case "hints" | "players":
                raise KibitzError("Give these as hints=off and players=4.")
            case _:
                gathering.options[name] = value
    heading = _new_table(host, gathering, gathering.players).heading  # checks it all
    chosen, values = set(map(squash, gathering.options)), heading.opening["options"]
    gathering.game = heading.game
    gathering.options = {name: value for name, value in values.items() if squash(name) in chosen}
    return gathering


def member(person: Person) -> Member:
    name = cleaned(person.name[:NAME], "name", 3 * NAME, blank=True)[:NAME]
    return Member(name if squash(drawn_part(name)) else "Guest", person.id)


def admit(host: Host, gathering: Channel, newcomer: Member) -> None:
    if newcomer.bot:
        probe = _new_table(host, gathering, None)
        seating.seat_bot(probe, 0, newcomer.bot)
        newcomer.bot = built_in_bot(newcomer.bot).name
    if _playing(host, gathering) >= (
        gathering.players or host.shelf.seat_counts(gathering.game)[-1]
    ):
        raise KibitzError("Every seat is taken.")
    gathering.members.append(newcomer)


def roll_call(host: Host, gathering: Channel, prefix: str) -> str:
    names = [f"a bot ({m.bot})" if m.bot else m.name for m in gathering.members]
    by_hand = host.shelf.is_desk(gathering.game)
    names[0] += " (game master)" * by_hand
    clock = f", {said_duration(gathering.clock)} a move" if gathering.clock else ""
    commands = [
        f"{prefix}{word}" for word in ("join", "bot", "start") if word != "bot" or not by_hand
    ]
    return (
        f"{host.shelf.title(gathering.game)} ({_wanted(host, gathering)}{clock}): {listed(names)}. "
        f"Next: {listed(commands, 'or')}. {_clock_terms(gathering.clock, by_hand)}"
    )


def _clock_terms(clock: int | None, by_hand: bool) -> str:
    if not clock:
        return "With no deadline, the game waits for everyone."
    if by_hand:
        return "At the deadline, the turn closes."
    return "If your time runs out, a move is made for you, and after two in a row a bot stands in."


def laid(host: Host, gathering: Channel) -> tuple[Table, list[Member]]:
    """The table, and its members in the order of their seats."""
    by_hand, members = host.shelf.is_desk(gathering.game), list(gathering.members)
    if gathering.players and not by_hand:
        members += [Member("", bot=STAND_IN) for _ in range(gathering.players - len(members))]
    count = len(members) - by_hand
    if count not in host.shelf.seat_counts(gathering.game):
        raise KibitzError(f"This takes {_wanted(host, gathering)}, and has {count} so far.")
    table = _new_table(host, gathering, count)
    for seat, one in enumerate(members):
        if one.bot:
            seating.seat_bot(table, seat, one.bot)
    for one in members:
        if one.person:  # the channel knows who they are, so nobody needs this key
            seating.join(table, one.name, key_of(new_token()))
    return table, members[by_hand:] + members[:by_hand]


def _new_table(host: Host, gathering: Channel, players: int | None) -> Table:
    settings = Settings(gathering.clock, gathering.hints, _PACE)
    return host.new_table(gathering.game, players, gathering.options, settings)


def _playing(host: Host, gathering: Channel) -> int:
    return len(gathering.members) - host.shelf.is_desk(gathering.game)


def _wanted(host: Host, gathering: Channel) -> str:
    counts = host.shelf.seat_counts(gathering.game)
    if gathering.players or len(counts) == 1:
        return counted(gathering.players or counts[0], "player")
    return f"{counts[0]} to {counts[-1]} players"
