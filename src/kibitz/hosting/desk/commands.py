"""Reading the game master's commands.

Each becomes an action with its names, dice and times worked out. Actions are a stored format.
"""

import re
import secrets
from collections.abc import Sequence
from typing import Any

from kibitz.engine.errors import IllegalMove
from kibitz.engine.limits import NAME, NUMBER
from kibitz.hosting import limits
from kibitz.hosting.game.hosted_game import MoveContext
from kibitz.hosting.util.durations import parse_duration
from kibitz.hosting.util.text import clean_text
from kibitz.util.text import listed, quoted, whole_number

Action = dict[str, Any]
USAGE = (
    "deadline 2h, close, [secret] roll 2d6, [secret] set WHO NAME 5, add WHO NAME -2, "
    "drop WHO NAME, bulletin TEXT, report WHO TEXT, next, or end WHO: REASON"
)
_DICE = re.compile(r"([0-9]{0,100})d([0-9]{1,100})([+-][0-9]{1,6})?")


def read_command(text: str, moment: MoveContext) -> Action:
    if len(text) > 10 * limits.WRITING:  # such text is not worth parsing
        raise IllegalMove(f"A command's text has at most {limits.WRITING:,} characters.")
    word, rest = _first_word(text)
    secret = {"secret": True, "public": False}.get(word)
    if secret is not None:
        word, rest = _first_word(rest)
        if word not in ("roll", "set", "add"):
            raise IllegalMove("Only roll, set and add can be made secret or public.")
    match word:
        case "close" | "next" if not rest:
            return {"do": word}
        case "deadline":
            seconds = None if rest.casefold() in ("off", "none") else parse_duration(rest)
            return {"do": word, "seconds": seconds, "at": seconds and moment.now + seconds}
        case "roll":
            return {"do": word, "secret": bool(secret), **_roll_dice(rest)}
        case "set" | "add" | "drop":
            return {"do": word, "secret": secret, **_read_counter(word, rest, moment.names)}
        case "bulletin":
            return {"do": word, "text": cleaned_writing(rest, "bulletin")}
        case "report":
            seat, rest = _player_before_text(rest, moment.names)
            return {"do": word, "seat": seat, "text": cleaned_writing(rest, "report")}
        case "end":
            return {"do": word, **_read_result(rest, moment.names)}
    raise IllegalMove(f"The game master's commands are {USAGE}.")


def cleaned_writing(text: str, what: str) -> str:
    return clean_text(text, what, limits.WRITING, lines=True)


def _player_at_start(text: str, names: Sequence[str]) -> tuple[int, str]:
    """Find the player whose number or name begins the text. Return their seat and the rest."""
    known = [(str(seat + 1), seat) for seat in range(len(names))]
    known += sorted(((name, seat) for seat, name in enumerate(names)), key=lambda p: -len(p[0]))
    for name, seat in known:
        spaced = r"\s+".join(map(re.escape, name.split()))
        if found := re.match(rf"\s*{spaced}(?:\s*[:,]\s*|\s+|$)", text, re.IGNORECASE):
            return seat, text[found.end() :]
    players = listed((f"{name} ({seat + 1})" for seat, name in enumerate(names)), "or")
    raise IllegalMove(f"Name a player: {players}.")


def _player_before_text(text: str, names: Sequence[str]) -> tuple[int, str]:
    """Refuse to guess whether `Red Fox lies` is for Red or Red Fox, since it may be a secret."""
    seat, rest = _player_at_start(text, names)
    if not text[: len(text) - len(rest)].rstrip().endswith(":"):
        said = text[: len(text) - len(rest)].casefold().split()
        for name in names:
            shorter = name.casefold().split()
            if len(shorter) < len(said) and shorter == [
                w.rstrip(",") for w in said[: len(shorter)]
            ]:
                raise IllegalMove(
                    f"That could mean {name} or {names[seat]}. Put a colon after the name."
                )
    return seat, rest


def _first_word(text: str) -> tuple[str, str]:
    word, rest = [*text.strip("\ufeff").split(maxsplit=1), "", ""][:2]
    return word.casefold().removesuffix(":"), rest.strip()


def _roll_dice(text: str) -> Action:
    found = _DICE.fullmatch("".join(text.split()).casefold() or "d6")
    if not found:
        raise IllegalMove(f"Dice are such as d20 or 2d6+1, not {quoted(text)}.")
    count, sides, bonus = int(found[1] or 1), int(found[2]), int(found[3] or 0)
    if not (1 <= count <= limits.DICE and 2 <= sides <= limits.SIDES):
        raise IllegalMove(f"Roll 1 to {limits.DICE} dice, of 2 to {limits.SIDES:,} sides.")
    faces = [secrets.randbelow(sides) + 1 for _ in range(count)]
    return {"sides": sides, "faces": faces, "bonus": bonus}


def _read_counter(verb: str, text: str, names: Sequence[str]) -> Action:
    owners: list[int | None]
    word, rest = _first_word(text)
    if word in ("all", "world"):
        owners = [*range(len(names))] if word == "all" else [None]
    else:
        seat, rest = _player_before_text(text, names)
        owners = [seat]
    amount: int | None = 0
    if verb != "drop":
        rest, _, last = " ".join(rest.split()).rpartition(" ")
        amount = whole_number(last)
    if amount is None or not rest:
        raise IllegalMove(f"Give a counter's name and a whole number, as in: {verb} all gold 5.")
    if abs(amount) > NUMBER:
        raise IllegalMove(f"A counter goes up to {NUMBER:,}, either side of zero.")
    return {"owners": owners, "name": clean_text(rest, "counter's name", NAME), "amount": amount}


def _read_result(text: str, names: Sequence[str]) -> Action:
    who, _, reason = text.partition(":")
    winners: set[int] = set()
    while who.strip().casefold() != "nobody" and (who.strip() or not winners):
        seat, who = _player_at_start(who, names)
        who = re.sub(r"(?i)^and\s+", "", who)
        winners.add(seat)
    reason = clean_text(reason, "reason", limits.REMARK, blank=True).rstrip(".")
    return {"winners": sorted(winners), "reason": reason or "the game master's decision"}
