"""Input far past each limit. As a script, it caps its own memory and prints each refusal."""

import asyncio
import io
import json
import resource
from contextlib import redirect_stderr
from pathlib import Path

import psutil

import kibitz
from hosts import new_host, new_table
from kibitz.cli.app import run
from kibitz.hosting.table import actions, seating
from kibitz.hosting.util.durations import parse_duration

ROOM = 200_000_000  # bytes, beyond what the input itself takes
TEXT = "\ufdfa" * 10_000_000  # normalising makes each of these 18 characters
DIGITS, NUMBER = "9" * 10_000_000, 1 << 100_000_000
MANY = 3_000_000


def command(*arguments):
    with redirect_stderr(io.StringIO()) as said:
        if run(list(arguments)) == 2:
            raise kibitz.KibitzError(said.getvalue().removesuffix("\n"))


def vast_file(name):
    with Path(name).open("wb") as file:
        file.truncate(10 * ROOM)  # a hole, which takes no room on the disk
    return name


def deck(text):
    (path := Path("cards.csv").absolute()).write_text(text)
    kibitz.read_cards(path)


def match(**arguments):
    return kibitz.new_match(**{"game": "bailout", "seed": 1} | arguments)


def replay(**changes):
    kibitz.replay(match().record() | changes)


def at_the_desk(seat, text, request_id="1"):
    actions.play(new_table("un-desk", ["Uma", "Ann"]), seat, text, request_id)


def rate(comment):
    table = new_table("un-desk", ["Uma", "Ann"])
    actions.play(table, 1, "end Ann", "1")
    actions.rate(table, 0, 5, comment)


# What is tried, what its refusal must say, and the attempt.
CASES = [
    ("move", "200 characters", lambda: (one := match()).play(one.to_act[0], TEXT)),
    ("move to complete", "200 characters", lambda: match().observe(0).complete(TEXT)),
    ("name of a game", "There is no game", lambda: match(game=TEXT)),
    ("path of a game", "Can't read", lambda: match(game=f"{DIGITS}.py")),
    ("players", "2 to 8", lambda: match(players=NUMBER)),
    ("seed", "256 bits", lambda: match(seed=NUMBER)),
    ("option's name", "has no option", lambda: match(options={TEXT: 1})),
    ("option's number", "from 8,000 to", lambda: match(options={"bank": NUMBER})),
    ("option's digits", "from 8,000 to", lambda: match(options={"bank": TEXT})),
    ("option's word", "flat or rent", lambda: match(options={"cost": TEXT})),
    ("option's list", "flat or rent", lambda: match(options={"cost": [TEXT] * 99})),
    ("stated cards", "`bin`", lambda: match(game="one-mans-trash", position={"bin": TEXT})),
    ("stated number", "`round`", lambda: match(position={"round": NUMBER})),
    ("search", "10,000,000", lambda: kibitz.new_bot(f"search:{DIGITS}")),
    ("name of a bot", "There is no bot", lambda: kibitz.new_bot(TEXT)),
    ("record's moves", "100,000", lambda: replay(moves=[{"seat": 0, "move": "x"}] * MANY)),
    ("record's faults", "log.0", lambda: replay(log=[{}] * MANY)),
    ("record's players", "16", lambda: replay(players=NUMBER)),
    ("record's seed", "256 bits", lambda: replay(seed=DIGITS)),
    ("record's name", "40 characters", lambda: replay(seats=[{"name": TEXT}])),
    ("record's file", "50 MB", lambda: command("replay", vast_file("game.json"))),
    ("game's file", "1 MB", lambda: match(game=vast_file("game.py"))),
    ("deck's file", "1 MB", lambda: kibitz.read_cards(Path(vast_file("deck.csv")).absolute())),
    ("deck's count", "2,000,000,000", lambda: deck(f"Name,Count\nImp,{'9' * 99}")),
    ("deck's copies", "1,024 cards", lambda: deck("Name,Count\nImp,2000000000")),
    ("deck's cell", "characters", lambda: deck(f"Name,Text\nImp,{'x' * 900_000}")),
    ("deck's rows", "10,000 rows", lambda: deck("Name\n" + "a\n" * 490_000)),
    ("deck's columns", "200 columns", lambda: deck(f"Name{',' * 900_000}x\n" + "a\n" * 9_000)),
    ("games", "1,000,000,000,000", lambda: command("simulate", "bailout", "--games", "9" * 99)),
    ("games in digits", "digits", lambda: command("simulate", "bailout", "--games", DIGITS)),
    ("games to study", "100,000,000", lambda: command("playtest", "bailout", "--games", "9" * 99)),
    ("trials", "10,000", lambda: command("tune", "bailout", "--trials", "9" * 99)),
    ("new game's name", "40 letters", lambda: command("new", DIGITS)),
    (
        "player's name",
        "40 characters",
        lambda: seating.join(new_table("bailout", [None] * 2), TEXT, ""),
    ),
    ("remark", "500 characters", lambda: actions.say(new_table("bailout", "AB"), 0, TEXT)),
    ("comment", "2,000 characters", lambda: rate(TEXT)),
    ("my tables", "100 tables", lambda: asyncio.run(new_host(Path()).summaries(["x"] * MANY))),
    ("request_id", "200 characters", lambda: at_the_desk(0, "Invade.", TEXT)),
    ("order", "4,000 characters", lambda: at_the_desk(0, TEXT)),
    ("bulletin", "4,000 characters", lambda: at_the_desk(1, f"bulletin {TEXT}")),
    ("dice", "100 dice", lambda: at_the_desk(1, f"roll {'9' * 99}d6")),
    ("sides", "1,000,000 sides", lambda: at_the_desk(1, f"roll d{'9' * 99}")),
    ("counter", "2,000,000,000", lambda: at_the_desk(1, f"set all gold {'9' * 99}")),
    ("deadline", "30 days", lambda: parse_duration(f"{'9' * 99} days")),
    ("deadline in digits", "such as 10m", lambda: parse_duration(DIGITS)),
]

if __name__ == "__main__":
    cap = psutil.Process().memory_info().vms + ROOM
    resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
    for what, limit, attempt in CASES:
        try:
            attempt()
            answer = "It was accepted."
        except kibitz.KibitzError as error:
            answer = str(error)[:1000]
        except MemoryError:
            answer = "It ran out of memory."
        print(json.dumps([what, limit, answer]), flush=True)
