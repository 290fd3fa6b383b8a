"""Reads `--bots`, which says whether a person or a bot has each seat."""

from collections.abc import Sequence
from typing import NamedTuple

from kibitz.bots.registry import built_in_bot
from kibitz.engine.components.seats import SEATS
from kibitz.engine.limits import NAME
from kibitz.hosting.util.text import clean_text, visible_text
from kibitz.terminal.style import YOU
from kibitz.util.errors import KibitzError
from kibitz.util.text import counted, quoted, squash

_HUMAN = "human"
DEFAULT_BOT = "medium"


class Participant(NamedTuple):
    name: str
    bot: str | None


def seat_players(entries: Sequence[str], count: int) -> list[Participant]:
    """There is either one entry for each seat, or a single one: the opponents, or your name."""
    if len(entries) == 1 and squash(entries[0].partition(":")[0]) == _HUMAN and ":" in entries[0]:
        entries = [*entries, *[DEFAULT_BOT] * (count - 1)]
    elif len(entries) == 1:
        entries = [_HUMAN, *list(entries) * (count - 1)]
    if len(entries) != count:
        raise KibitzError(
            f"--bots has {counted(len(entries), 'name')} for {count} players. Give one bot for "
            f"all your opponents, or one name per seat, with {_HUMAN} for each person."
        )
    people = sum(squash(entry.partition(":")[0]) == _HUMAN for entry in entries)
    players = []
    for seat, entry in zip(SEATS, entries, strict=False):
        kind, _, name = (part.strip() for part in entry.partition(":"))
        if squash(kind) != _HUMAN:
            players.append(Participant(f"Bot {seat + 1}", built_in_bot(entry).name))
        elif len(name) > NAME:
            raise KibitzError(f"A name has at most {NAME} characters, unlike {quoted(name)}.")
        else:
            unnamed = YOU if people == 1 else str(seat)
            players.append(Participant(clean_text(name, "name", NAME) if name else unnamed, None))
    if len({visible_text(player.name).casefold() for player in players}) < count:
        raise KibitzError("Two seats have the same name. Give each person their own.")
    return players
