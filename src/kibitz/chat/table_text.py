"""Public lines about a table: who sits at it, who it is waiting for, and how its game ended."""

from collections.abc import Iterable, Sequence

from kibitz.engine.components.seats import SEATS, with_names, with_roles
from kibitz.engine.view.scene_text import ranked_scores, verdict_text
from kibitz.hosting.table.state import Table
from kibitz.hosting.util.durations import format_duration
from kibitz.util.text import listed


def seat_names(table: Table) -> list[str]:
    names = [table.occupants[seat].name for seat in table.header.seats]
    return with_roles(names, table.game.roles)


def name_seats(table: Table, lines: Iterable[str]) -> list[str]:
    """Replaces each `Player N` with a name. A line that is a PrivateMessage remains one."""
    names = seat_names(table)
    return [type(line)(with_names(line, names)) for line in lines]


def waiting_for(table: Table, seats: Sequence[int] = ()) -> str:
    if (window := table.window) and not window.awaited:
        # It names nobody, since a name would alert players who have nothing to answer with.
        what = "reactions" if window.offer.is_reaction else "any choice"
        return f"Waiting for {what}{time_left(table)}."
    names = listed(SEATS[seat] for seat in seats or table.to_act)
    return f"Waiting for {names}{time_left(table)}."


def time_left(table: Table) -> str:
    if table.clock_stopped:
        return " (the clock is stopped)"
    deadline = table.deadline
    return "" if deadline is None else f" ({format_duration(deadline - table.now)} left)"


def ending(table: Table) -> list[str]:
    result = table.game.result
    if result is None:
        return [f"Game over. {table.halt_reason}"]
    verdict = verdict_text(result.winners, table.view(None).winning_team)
    lines = [f"Game over: {result.reason}. {verdict}"]
    if ranked := ranked_scores(result.scores, result.winners):
        lines.append(f"Scores: {', '.join(f'{SEATS[seat]} {score}' for seat, score in ranked)}.")
    return name_seats(table, lines)
