"""Sorts a long list of moves into groups, so that a player picks a group and then a move.

A group's text gives its place in the list, as in `...19-38`. So nothing has to be remembered.
"""

import itertools
import re
from collections.abc import Callable, Iterator, Sequence

from kibitz.chat.service import MoveChoice
from kibitz.engine.components.boards.cells import Cell
from kibitz.engine.model.moves import Move

MOST_CHOICES = 100  # One reply has room for this many.
_PAGE = 25
_GROUP = re.compile(r"\.\.\.([0-9]{1,6})-([0-9]{1,6})")


def group_named(text: str) -> slice | None:
    found = _GROUP.fullmatch(text)
    return slice(int(found[1]), int(found[2])) if found else None


def narrowed(
    choices: Sequence[MoveChoice], moves: Sequence[Move], group: slice | None
) -> list[MoveChoice]:
    """The choices of one group, or of all. `moves` are those that the first choices stand for."""
    everything = range(len(choices))
    wanted = everything[group or slice(None)] or everything
    if len(wanted) <= MOST_CHOICES:
        return [choices[at] for at in wanted]
    runs = next(runs for runs in _groupings(wanted, moves) if 1 < len(runs) <= MOST_CHOICES)
    return [choices[run[0]] if len(run) == 1 else _as_choice(run, choices) for run in runs]


def _groupings(wanted: range, moves: Sequence[Move]) -> Iterator[list[list[int]]]:
    """By the first part, such as the piece that moves, then by row, and failing those by page."""

    def runs(key: Callable[[Move], object]) -> list[list[int]]:
        alike = itertools.groupby(wanted, lambda at: at < len(moves) and key(moves[at]))
        return [list(run) for _, run in alike]

    yield runs(lambda move: (move.type, move.values[:1]))
    yield runs(lambda move: (move.type, [v.row for v in move.values[:1] if isinstance(v, Cell)]))
    size = max(_PAGE, -(-len(wanted) // MOST_CHOICES))
    yield [list(wanted[at : at + size]) for at in range(0, len(wanted), size)]


def _as_choice(run: Sequence[int], choices: Sequence[MoveChoice]) -> MoveChoice:
    first, last = choices[run[0]].label, choices[run[-1]].label
    label = f"{first[:48]} \N{HORIZONTAL ELLIPSIS} {last[:48]}"
    return MoveChoice(label, f"{len(run)} moves", f"...{run[0]}-{run[-1] + 1}")
