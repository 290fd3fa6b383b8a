"""The pages that are only read: the list of games, a rulebook, and help at the table."""

from __future__ import annotations

from collections.abc import Iterable

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from kibitz.engine.loader.registry import LoadedGame
from kibitz.engine.model.options import Options
from kibitz.engine.model.spec import GameSpec
from kibitz.engine.model.types import spelling
from kibitz.terminal.style import FAINT, printable

_COMMANDS = {
    "hint": "Ask a strong bot, which sees only what you see.",
    "undo": "Take back your last move, if the others are all bots.",
    "look": "Draw the table again, with every move in full.",
    "story": "Retell the game so far.",
    "rules": "Read the rulebook.",
    "save [FILE]": "Save now, and after every move from now on.",
    "quit": "Save and leave.",
}


def games_page(listings: Iterable[LoadedGame]) -> RenderableType:
    lines: list[RenderableType] = []
    for listing in listings:
        rules = listing.spec
        players = f"  {rules.player_counts} players"
        lines.append(Text.assemble((listing.name, "bold cyan"), (players, FAINT)))
        lines.append(Text(f"  {rules.summary}\n"))
    return Group(*lines, "Try: kibitz rules GAME, kibitz play GAME, kibitz simulate GAME")


def rules_page(listing: LoadedGame, chosen: Options) -> RenderableType:
    from rich.markdown import Markdown  # slow to import

    page = Markdown(printable(listing.rulebook))
    if not listing.spec.options:
        return page
    table = Table(
        "Option", "Value", "Meaning", box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False
    )
    table.columns[0].no_wrap = table.columns[1].no_wrap = True
    for name, option in listing.spec.options.items():
        value = getattr(chosen, name)
        default = "" if value == option.default else f"; by default {spelling(option.default)}"
        values = Text(f"{option.values[0].upper()}{option.values[1:]}{default}.", FAINT)
        table.add_row(
            Text(name, "cyan"), spelling(value), Text(f"{option.about} ".lstrip()) + values
        )
    heading = Markdown("## Options\n\nChange one with `--set NAME=VALUE`.")
    return Group(page, Text(), heading, Text(), table)


def help_page(rules: GameSpec) -> RenderableType:
    table = Table.grid(padding=(0, 2))
    table.add_column(no_wrap=True, style="bold")
    for verb in rules.clauses:
        table.add_row(f"  {verb.usage}", verb.about)
    table.add_row()
    for command, about in _COMMANDS.items():
        table.add_row(f"  {command}", about)
    how = (
        "Type a move's number, or the move. The starts of its words are enough, and so is a card "
        "alone. Case does not matter, and cards are typed as 7H, 10D or QS."
    )
    return Group(how, Text(), table)
