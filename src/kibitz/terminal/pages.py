"""Lays out the list of games, a rulebook, and the help that is shown during a game."""

from collections.abc import Iterable

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from kibitz.engine.components.cards import STANDARD_DECK
from kibitz.engine.loader.registry import LoadedGame
from kibitz.engine.model.options import Options
from kibitz.engine.model.spec import GameSpec
from kibitz.engine.model.spelling import spelling
from kibitz.terminal.style import FAINT, printable

_COMMANDS = {
    "hint": "Compare your best moves, from only what you can see.",
    "undo": "Take back your last move, if the others are all bots.",
    "look": "Draw the table again, with every move in full.",
    "story": "Retell the game so far.",
    "rules": "Read the rulebook.",
    "save [FILE]": "Save now, and after every move from now on.",
    "quit": "Save and leave.",
}


def games_page(games: Iterable[LoadedGame]) -> RenderableType:
    lines: list[RenderableType] = []
    for loaded in games:
        players = f"  {loaded.spec.player_counts} players"
        lines.append(Text.assemble((loaded.name, "bold cyan"), (players, FAINT)))
        lines.append(Text(f"  {loaded.spec.summary}\n"))
    return Group(*lines, "Try: kibitz rules GAME, kibitz play GAME, kibitz simulate GAME")


def rules_page(loaded: LoadedGame, chosen: Options) -> RenderableType:
    from rich.markdown import Markdown  # It is slow to import.

    page = Markdown(printable(loaded.rulebook))
    if not loaded.spec.options:
        return page
    titles = "Option", "Value", "Meaning"
    table = Table(*titles, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    table.columns[0].no_wrap = table.columns[1].no_wrap = True
    for name, option in loaded.spec.options.items():
        value = getattr(chosen, name)
        default = "" if value == option.default else f"; by default {spelling(option.default)}"
        values = Text(f"{option.values[0].upper()}{option.values[1:]}{default}.", FAINT)
        meaning = Text(f"{option.about} ".lstrip()) + values
        table.add_row(Text(name, "cyan"), spelling(value), meaning)
    heading = Markdown("## Options\n\nChange one with `--set NAME=VALUE`.")
    return Group(page, Text(), heading, Text(), table)


def help_page(spec: GameSpec) -> RenderableType:
    table = Table.grid(padding=(0, 2))
    table.add_column(no_wrap=True, style="bold")
    for move_type in (verb for verb in spec.clauses if not verb.is_built_in):
        table.add_row(f"  {move_type.usage}", move_type.about)
    table.add_row()
    for command, about in _COMMANDS.items():
        table.add_row(f"  {command}", about)
    how = (
        "Type a move's number, or the move. The starts of its words are enough, and so is a card "
        "alone. Case does not matter."
    )
    if any(card in STANDARD_DECK for card in spec.cards):
        how += " Cards are typed as 7H, 10D or QS."
    if any(verb.is_built_in for verb in spec.clauses):
        how += " Answer a question in the same way, or with y or n."
    return Group(*[Text(f"Goal: {spec.goal}\n")] * bool(spec.goal), how, Text(), table)
