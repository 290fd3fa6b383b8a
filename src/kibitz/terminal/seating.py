"""Who sits where: people at this keyboard, and bots."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from kibitz.bots.registry import built_in_bot
from kibitz.engine import limits
from kibitz.engine.components.seats import SEATS
from kibitz.hosting.text import cleaned, drawn_part
from kibitz.terminal.style import YOU
from kibitz.util.errors import KibitzError
from kibitz.util.text import counted, quoted, squash

_HUMAN = "human"
USUAL_BOT = "medium"


class Sitter(NamedTuple):
    name: str
    bot: str | None


def seat_players(entries: Sequence[str], players: int) -> list[Sitter]:
    """From one entry per seat, or from just one: your opponents, or your own name."""
    if len(entries) == 1 and squash(entries[0].partition(":")[0]) == _HUMAN and ":" in entries[0]:
        entries = [*entries, *[USUAL_BOT] * (players - 1)]
    elif len(entries) == 1:
        entries = [_HUMAN, *list(entries) * (players - 1)]
    if len(entries) != players:
        raise KibitzError(
            f"--bots has {counted(len(entries), 'name')} for {players} players. Give one bot for "
            f"all your opponents, or one name per seat, with {_HUMAN} for each person."
        )
    people = sum(squash(entry.partition(":")[0]) == _HUMAN for entry in entries)
    sitters = []
    for seat, entry in zip(SEATS, entries, strict=False):
        kind, _, name = (part.strip() for part in entry.partition(":"))
        if squash(kind) != _HUMAN:
            sitters.append(Sitter(f"Bot {seat + 1}", built_in_bot(entry).name))
        elif len(name) > limits.NAME:
            raise KibitzError(
                f"A name has at most {limits.NAME} characters, unlike {quoted(name)}."
            )
        else:
            unnamed = YOU if people == 1 else str(seat)
            sitters.append(Sitter(cleaned(name, "name", limits.NAME) if name else unnamed, None))
    if len({drawn_part(sitter.name).casefold() for sitter in sitters}) < players:
        raise KibitzError("Two seats have the same name. Give each person their own.")
    return sitters
