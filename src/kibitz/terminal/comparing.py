"""Lays out two sets of rules side by side, for `kibitz compare` and `kibitz tune`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.table import Column, Table
from rich.text import Text

from kibitz.lab.compare.changed_cards import CardFigures, ComparedCard
from kibitz.lab.compare.comparison import Comparison
from kibitz.lab.compare.paired_games import ComparedMetric
from kibitz.lab.measure.statistics import Estimate
from kibitz.lab.report.formatting import format_estimate
from kibitz.lab.report.model import Unit
from kibitz.lab.run.variant import Variant
from kibitz.terminal.findings import bullets, learning_note
from kibitz.terminal.style import FAINT, printable
from kibitz.util.text import counted, listed, sentence

if TYPE_CHECKING:
    from kibitz.lab.tune.tuning import Tuning

_FINDING_HEADINGS = {
    "fixed": ("Found in A, and not in B", "green"),
    "unsettled": ("Found in A, and not settled in B", "yellow"),
    "remains": ("Found in both", "red"),
    "new": ("Found only in B", "red"),
}
_MOST_CARDS, _NARROW = 8, 66
_CARD_ROWS = {"worth": "Worth", "excess": "Above par", "taken": "Taken"}
_GOAL_HEADINGS = {
    "sound": ("Goals met", "green"),
    "inconclusive": ("Inconclusive; --games buys more", "yellow"),
    "flaw": ("Goals missed", "red"),
}


def comparison_page(comparison: Comparison) -> RenderableType:
    first, second, size = comparison.first.variant, comparison.second.variant, comparison.size
    sample = (
        f"{counted(size.games, 'game')} each, of {counted(first.players, 'player')} "
        f"({size.player.description}), paired from seed {comparison.first.seed}."
    )
    lines: list[RenderableType] = [*_beaten(comparison), _side("A", first), _side("B", second)]
    lines += [Text(sample, FAINT), *_cards(comparison.cards, "A", "B")]
    lines += _figures(comparison.metrics, "A", "B")
    changes = list(comparison.changes())
    for fate, (title, colour) in _FINDING_HEADINGS.items():
        texts = [
            "\n".join(
                f"{side}: {sentence(item.finding.text)}"
                for side, item in (("A", change.before), ("B", change.after))
                if item
            )
            for change in changes
            if change.fate == fate
        ]
        lines += bullets(title, colour, texts) if texts else ()
    return Group(*lines, *([] if changes else ["", "The bots found no flaw in either."]))


def tuning_page(tuning: Tuning, command: str) -> RenderableType:
    """Print it with `crop=False`, so that the flags and the command can be copied whole."""
    lines: list[RenderableType] = [
        Text(printable(f"{tuning.start.spec.title}: tuned by bots"), "bold"),
        _unbroken(f"The best found: {tuning.flags}") if tuning.changes else _no_change(tuning),
        *(Text(printable(text), FAINT) for text in _method(tuning)),
        *learning_note(tuning.size.player),
        *_cards(tuning.cards, "As it was", "Tuned" if tuning.changes else ""),
        *(_figures(tuning.metrics, "As it was", "Tuned") if tuning.metrics else ()),
    ]
    for verdict, (title, colour) in _GOAL_HEADINGS.items():
        texts = [sentence(check.text) for check in tuning.goals if check.verdict == verdict]
        lines += bullets(title, colour, (t[0].upper() + t[1:] for t in texts)) if texts else ()
    lines += ["", "No other card went out of line."] * tuning.is_harmless
    lines += bullets("Drawbacks", "yellow", tuning.drawbacks) if tuning.drawbacks else ()
    if edits := list(tuning.edits()):
        lines += bullets("To keep it", "cyan", edits)
    if command:
        lines += ["", "To see what else it changes, run:", _unbroken(command)]
    return Group(*lines)


def _no_change(tuning: Tuning) -> Text:
    if not tuning.ranges:
        return Text("The bots found no card to fix, so nothing was changed.", "bold")
    if all(goal.verdict == "sound" for goal in tuning.goals):
        return Text("No change is needed.", "bold")
    if not tuning.losses:
        return Text("No change seems to be needed.", "bold")
    return Text("No change that was tried did better.", "bold")


def _method(tuning: Tuning) -> Iterator[str]:
    if tuning.losses and (sizes := tuning.trial_sizes):
        searched = (
            f"{name} {f'{v[0]:,} to {v[-1]:,}' if isinstance(v, range) else ', '.join(v)}"
            for name, v in tuning.ranges.items()
        )
        yield f"Searched: {'; '.join(searched)}."
        fewest, most = min(one.games for one in sizes), max(one.games for one in sizes)
        games = f"{fewest:,} to " * (fewest < most) + counted(most, "game")
        bots = listed(dict.fromkeys(one.player.description for one in sizes), "or")
        yield f"{counted(len(sizes), 'trial')} had {games}{' each' * (len(sizes) > 1)} ({bots})."
    yield (
        f"What follows is from {counted(tuning.size.games, 'game')} of "
        f"{counted(tuning.start.players, 'player')} on fresh seeds "
        f"({tuning.size.player.description})."
    )


def _unbroken(text: str) -> Text:
    """The terminal wraps it, and so adds no line break to what is copied."""
    return Text(printable(text), "bold", no_wrap=True, overflow="ignore")


def _beaten(comparison: Comparison) -> Iterator[RenderableType]:
    for letter, report in (("A", comparison.first), ("B", comparison.second)):
        if report.withheld:
            text = f"The bots play {letter} poorly. Its figures may be their own doing, "
            yield from (Text(text + "and its other findings are withheld.", "bold red"), "")


def _side(letter: str, variant: Variant) -> Text:
    options = "".join(f", {setting}" for setting in variant.settings)
    name = variant.loaded.name if variant.loaded.file else variant.spec.title
    return Text(printable(f"{letter}: {name}{options}"), "bold")


def _cards(cards: Sequence[ComparedCard], first: str, second: str) -> Iterator[RenderableType]:
    """With no title for the second side, only the first is shown."""

    def cell(figures: CardFigures, key: str) -> Text:
        if not (estimate := getattr(figures, key)):
            return Text("not measured", FAINT)
        if key == "taken":
            return _cell(estimate, "share")
        return _cell(estimate, figures.unit, signed=True)

    shown = set[str]()
    for card in cards[:_MOST_CARDS]:
        sides = [card.first, card.second][: 1 + bool(second)]
        keys = [key for key in _CARD_ROWS if any(getattr(side, key) for side in sides)]
        table = _table(card.name, *filter(None, [first, second]))
        for key in keys or ["worth"]:
            table.add_row(_CARD_ROWS[key], *(cell(side, key) for side in sides))
        shown.update(keys)
        yield from ("", table)
    change = "score" if cards and cards[0].first.unit == "number" else "wins, in points,"
    notes = {
        "worth": f"Worth is the change in a player's {change} from getting the card.",
        "excess": "Par is the worth of a typical card like it.",
        "taken": "Taken is a share of the offers.",
    }
    more = [f"{len(cards) - _MOST_CARDS} more are in --json."] * (len(cards) > _MOST_CARDS)
    if note := " ".join([*(notes[key] for key in notes if key in shown), *more]):
        yield Text(note, FAINT)


def _figures(lines: Sequence[ComparedMetric], first: str, second: str) -> Iterator[RenderableType]:
    note = "95% intervals. * marks a change beyond chance, allowing for the number of rows."
    yield from ("", _Figures(lines, (first, second, "Change")), Text(note, FAINT))


@dataclass(frozen=True)
class _Figures:
    """A table, or on a narrow screen a block for each row, so that no number is split."""

    lines: Sequence[ComparedMetric]
    titles: tuple[str, str, str]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        table, blocks = _table("", *self.titles), list[RenderableType]()
        for line in self.lines:
            cells = [_cell(side, line.unit) for side in (line.first, line.second)]
            unit: Unit = "points" if line.unit == "share" else "number"
            cells.append(_cell(line.change, unit, signed=True))
            label = printable(line.label) + " *" * line.significant
            style = "bold" if line.significant else ""
            table.add_row(Text(label), *cells, style=style)
            width = max(map(len, self.titles))
            rows = zip(self.titles, cells, strict=True)
            blocks += [Text(label, style), *(Text(f"  {t:{width}}  ") + c for t, c in rows)]
        yield from blocks if options.max_width < _NARROW else [table]


def _table(*titles: str) -> Table:
    columns = (Column(Text(printable(title)), overflow="fold") for title in titles)
    return Table(
        *columns, box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, padding=(0, 1, 0, 0)
    )


def _cell(estimate: Estimate, unit: Unit, *, signed: bool = False) -> Text:
    value, interval = format_estimate(estimate, unit, signed=signed)
    brief = interval if signed else interval.replace(" to ", "\u2013").removesuffix("%")
    return Text.assemble(value, (f" ({brief})", FAINT))
