"""Lays out the totals that `kibitz simulate` prints."""

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from kibitz.lab.simulation import Simulation, Tally
from kibitz.terminal.style import FAINT, printable
from kibitz.util.text import counted


def totals_page(plan: Simulation, total: Tally, seconds: float) -> RenderableType:
    table = Table("Player", "Bot", box=box.SIMPLE_HEAD, pad_edge=False)
    table.add_column("Wins", justify="right")
    table.add_column("Mean score", justify="right")
    for seat, (share, score) in enumerate(zip(total.win_share, total.mean_score, strict=True)):
        table.add_row(str(seat + 1), printable(plan.names[seat]), f"{share:.1%}", f"{score:,.2f}")
    if total.unwon:
        table.add_row("Nobody", "", f"{total.unwon / total.games:.1%}", "")
    players = counted(plan.variant.players, "player")
    title = f"{plan.variant.spec.title}: {counted(total.games, 'game')} of {players}"
    title += "".join(f", {change}" for change in plan.variant.card_changes)
    footer = (
        f"A shared win is split. The mean game took {total.decisions / total.games:,.1f} moves.\n"
        f"{total.decisions:,} moves in {seconds:.1f} s, from seed {plan.seed}."
    )
    return Group(Text(printable(title), "bold"), table, Text(footer, FAINT))
