"""How well a playtest names broken cards, and how often it names sound ones. It prints Markdown.

Run `.venv/bin/python benchmarks/card_faults.py PART`, where the part is one of these:

- `planted` playtests each game in `benchmarks/planted` with one card made too strong or too weak.
- `balanced` playtests those games as written. They are balanced only by a formula, so a card that
  is named there may deserve it.
- `null` playtests games whose cards are all alike, where any card that is named is a false alarm.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from printing import table

FOLDER = Path(__file__).parent / "planted"
STRONG, WEAK = "strong-card", "weak-card"


class Finding(NamedTuple):
    kind: str
    card: str

    def __str__(self) -> str:
        return f"{self.card} ({self.kind.removesuffix('-card')})"


class Fault(NamedTuple):
    game: str
    kind: str
    card: str
    attribute: str
    value: int

    @property
    def setting(self) -> str:
        return f"{self.card}.{self.attribute}={self.value}"


FAULTS = (
    # Cards are bought.
    Fault("guilds", STRONG, "Minstrel", "points", 15),
    Fault("guilds", STRONG, "Manor", "glory", 30),
    Fault("guilds", WEAK, "Goldsmith", "coins", 0),
    Fault("guilds", WEAK, "Theatre", "points", 1),
    Fault("millrace", STRONG, "Dairy", "income", 3),
    Fault("millrace", STRONG, "Orchard", "output", 6),
    Fault("millrace", WEAK, "Chapel", "points", 2),
    Fault("millrace", WEAK, "Foundry", "output", 0),
    # Cards are dealt.
    Fault("spellfire", STRONG, "Ice Lance", "pierce", 15),
    Fault("spellfire", STRONG, "Leech", "heal", 14),
    Fault("spellfire", WEAK, "Fireball", "damage", 1),
    Fault("spellfire", WEAK, "Wildfire", "burn", 0),
    Fault("border_raids", STRONG, "Pikeman", "strength", 18),
    Fault("border_raids", STRONG, "Raider", "loot", 14),
    Fault("border_raids", WEAK, "Knight", "strength", 1),
    Fault("border_raids", WEAK, "Merchant", "loot", 0),
    # Cards are drafted.
    Fault("picnic", STRONG, "Apple", "points", 15),
    Fault("picnic", STRONG, "Tea", "bonus", 4),
    Fault("picnic", WEAK, "Pork Pie", "points", 0),
    Fault("picnic", WEAK, "Grapes", "stack", 0),
    Fault("museum", STRONG, "Gift Shop", "tickets", 4),
    Fault("museum", STRONG, "Mummy", "points", 17),
    Fault("museum", WEAK, "Meteorite", "points", 1),
    Fault("museum", WEAK, "Diamond", "fame", 0),
)

# Each name stands for a game's file and its settings.
BALANCED: dict[str, tuple[str, list[str]]] = {fault.game: (fault.game, []) for fault in FAULTS}
NULL: dict[str, tuple[str, list[str]]] = {
    "twins-bought": ("twins", ["form=bought"]),
    "twins-dealt": ("twins", ["form=dealt"]),
    "twins-drafted": ("twins", ["form=drafted"]),
    "siege": ("siege", []),
}


def playtest(game: str, settings: Sequence[str], seed: int, flags: Sequence[str]) -> list[Finding]:
    """The card findings of one report, in the report's order."""
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "report"
        command = [sys.executable, "-m", "kibitz", "playtest", str(FOLDER / f"{game}.py"), *flags]
        for setting in settings:
            command += ["--set", setting]
        command += ["--seed", str(seed), "--out", str(out)]
        run = subprocess.run(command, capture_output=True, text=True)
        if run.returncode:
            sys.exit(f"The playtest of {' '.join([game, *settings])} failed.\n{run.stderr}")
        findings = json.loads((out / "report.json").read_text(encoding="utf-8"))["findings"]
    return [Finding(f["kind"], f["card"]) for f in findings if f["kind"] in (STRONG, WEAK)]


def fault_rows(names: Sequence[str], seeds: range, flags: Sequence[str]) -> Iterator[Sequence[str]]:
    reports, named, first, others = (Counter[str]() for _ in range(4))
    for fault in FAULTS:
        for seed in seeds if fault.game in names else ():
            found = playtest(fault.game, [fault.setting], seed, flags)
            wanted = Finding(fault.kind, fault.card)
            rest = [str(finding) for finding in found if finding != wanted]
            is_named, is_first = wanted in found, found[:1] == [wanted]
            reports[fault.kind] += 1
            named[fault.kind] += is_named
            first[fault.kind] += is_first
            others[fault.kind] += len(rest)
            marks = ["yes" if mark else "no" for mark in (is_named, is_first)]
            yield [f"{fault.game}: {fault.setting}", fault.kind, str(seed), *marks, ", ".join(rest)]
    for label, kinds in ((STRONG, [STRONG]), (WEAK, [WEAK]), ("both", [STRONG, WEAK])):
        total, hits, firsts, extra = (
            sum(counts[kind] for kind in kinds) for counts in (reports, named, first, others)
        )
        yield ["total", label, "", f"{hits} of {total}", f"{firsts} of {total}", str(extra)]


def alarm_rows(names: Sequence[str], seeds: range, flags: Sequence[str]) -> Iterator[Sequence[str]]:
    def share(count: int, total: int) -> str:
        return f"{count} of {total} ({count / total:.0%})"

    total = 0
    for name in names:
        game, settings = (BALANCED | NULL)[name]
        reports = [playtest(game, settings, seed, flags) for seed in seeds]
        alarms = sum(bool(report) for report in reports)
        total += alarms
        cards = Counter(finding for report in reports for finding in report)
        found = ", ".join(f"{count} × {finding}" for finding, count in cards.most_common())
        yield [name, share(alarms, len(seeds)), found]
    yield ["total", share(total, len(names) * len(seeds)), ""]


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("part", choices=["planted", "balanced", "null"])
    parser.add_argument("names", nargs="*", help="the games to playtest; all by default")
    parser.add_argument("--seed", type=int, default=1, help="the first seed")
    parser.add_argument("--seeds", type=int, help="how many seeds; 20 for null, and otherwise 1")
    passed_on = ("games", "bots", "jobs")
    for flag in passed_on:
        parser.add_argument(f"--{flag}", help="passed on to `kibitz playtest`")
    args = parser.parse_intermixed_args(arguments)

    known = NULL if args.part == "null" else BALANCED
    names = args.names or list(known)
    if unknown := [name for name in names if name not in known]:
        parser.error(f"there is no {args.part} game {unknown[0]}; choose from {', '.join(known)}")
    if args.seeds is not None and args.seeds < 1:
        parser.error("--seeds must be at least 1")
    seeds = range(args.seed, args.seed + (args.seeds or (20 if args.part == "null" else 1)))
    flags = [f"--{flag}={vars(args)[flag]}" for flag in passed_on if vars(args)[flag]]

    if args.part == "planted":
        columns = ["fault", "seed", "named", "first", "other card findings"]
        table("Planted faults.", columns, fault_rows(names, seeds, flags))
    else:
        columns = ["reports with a card finding", "cards named"]
        table(f"Cards named in the {args.part} games.", columns, alarm_rows(names, seeds, flags))


if __name__ == "__main__":
    main()
