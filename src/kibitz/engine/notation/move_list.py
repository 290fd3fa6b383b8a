"""Lists a seat's legal moves in few words, as in `fold | bet 2..10`.

A summary is a list of patterns. In a pattern, `a/b` is a choice, `2..10` is a range of numbers,
`a1..h1` is a run of cells in a row, and `any 1..2 of A, B, C` is a choice of cards. Every move that
fits a pattern is legal.
"""

import itertools
import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from kibitz.engine.components.boards.cells import Cell
from kibitz.engine.components.cards import STANDARD_DECK, Cards
from kibitz.engine.components.subsets import Subsets
from kibitz.engine.model.cell_spelling import cell_ranges
from kibitz.engine.model.moves import Move
from kibitz.engine.model.parts import MovePart

_Choice = tuple[str, int]  # This is a piece of a pattern, and how many values it stands for.
_MOST_ALTERNATIVES = 40  # A longer choice is split, so that a summary can be cut short.
_PUNCTUATION = re.compile(r"[/|,()]|\.\.")  # A name with any of this in it is put in quotes.


def group_by_type(moves: Sequence[Move]) -> list[list[Move]]:
    return [list(group) for _, group in itertools.groupby(moves, lambda move: move.type)]


def summarise_moves(moves: Sequence[Move], *, see: str = "", limit: int = 600) -> str:
    """Each type of move gets about `limit` characters.

    If that is too few, the summary counts the rest, and names the command `see` that shows them.
    """
    texts = []
    for group in group_by_type(moves):
        room, unlisted = limit, len(group)
        for text, count in _patterns(group):
            if room <= 0:
                texts.append(f"{unlisted} more (see {see})" if see else f"{unlisted} more")
                break
            texts.append(text)
            room, unlisted = room - len(text), unlisted - count
    return " | ".join(texts)


def summarise_warnings(moves: Sequence[Move], warnings: Mapping[str, str]) -> list[str]:
    """Gives a line for each different warning, with the moves that it is about."""
    warned: dict[str, list[Move]] = {}
    for move in moves:
        warned.setdefault(warnings.get(str(move), ""), []).append(move)
    return [f"If you {summarise_moves(group)}: {text}" for text, group in warned.items() if text]


def _patterns(moves: Sequence[Move]) -> Iterator[_Choice]:
    name, parts = moves[0].type.name, moves[0].type.parts
    for columns in _factorise([move.values for move in moves]):
        for choices in itertools.product(*map(_choices, parts, columns)):
            # Brackets show where a choice of several words ends and the next part begins.
            texts = [
                f"({text})" if len(parts) > 1 and count > 1 and " " in text else text
                for text, count in choices
            ]
            texts = [f"{p.separator} {text}".lstrip() for p, text in zip(parts, texts, strict=True)]
            yield " ".join(filter(None, [name, *texts])), math.prod(count for _, count in choices)


def _factorise(rows: Sequence[tuple[Any, ...]]) -> list[tuple[list[Any], ...]]:
    """Splits the rows into blocks. A block holds every combination of its columns' values."""
    if not rows[0]:
        return [()]
    endings: dict[Any, list[tuple[Any, ...]]] = {}
    for row in rows:
        endings.setdefault(row[0], []).append(row[1:])
    starts: dict[tuple[Any, ...], list[Any]] = {}
    for value, rest in endings.items():
        starts.setdefault(tuple(rest), []).append(value)
    return [(values, *block) for rest, values in starts.items() for block in _factorise(rest)]


def _choices(part: MovePart, values: Sequence[Any]) -> list[_Choice]:
    if isinstance(values[0], Cards):
        return _card_sets(values, part.nothing)
    if type(values[0]) is int:
        options = list(number_ranges(sorted(values)))
    elif isinstance(values[0], Cell):
        runs = cell_ranges(values)
        options = [(_quote(a.name) if n == 1 else f"{a}..{b}", n) for a, b, n in runs]
    elif isinstance(values[0], tuple):
        spelt = map(part.spell, values)
        options = [(f"({text})" if " " in text else text, 1) for text in spelt]
    else:
        options = [(_quote(part.spell(value)), 1) for value in values]
    slash = " / " if any(" " in text for text, _ in options) else "/"
    size = _MOST_ALTERNATIVES
    batches = (options[start : start + size] for start in range(0, len(options), size))
    return [(slash.join(text for text, _ in batch), sum(n for _, n in batch)) for batch in batches]


def number_ranges(numbers: Sequence[int]) -> Iterator[_Choice]:
    steps = {second - first for first, second in itertools.pairwise(numbers)}
    step = steps.pop() if len(steps) == 1 else 1
    for _, group in itertools.groupby(enumerate(numbers), lambda pair: pair[1] - step * pair[0]):
        run = [number for _, number in group]
        if len(run) > (2 if step == 1 else 3):
            yield f"{run[0]}..{run[-1]}{f' by {step}' if step > 1 else ''}", len(run)
        else:
            yield from ((str(number), 1) for number in run)


def _card_sets(sets: Sequence[Cards], nothing: str) -> list[_Choice]:
    """Gives one choice if these are all the sets of some sizes that their cards can make."""
    pool = Counter[Any]()
    for cards in sets:
        pool |= Counter(cards)
    low, high = min(map(len, sets)), max(map(len, sets))
    if len(sets) > 3 and len(sets) == Subsets(pool.elements(), range(low, high + 1)).count():
        names = ", ".join(_quote(card.name) for card in Cards(pool.elements()))
        return [(f"any {low}{f'..{high}' if high > low else ''} of {names}", len(sets))]
    gap = " " if all(card in STANDARD_DECK for card in pool) else ", "
    return [(gap.join(_quote(card.name) for card in cards) or nothing, 1) for cards in sets]


def _quote(name: str) -> str:
    return f'"{name}"' if _PUNCTUATION.search(name) else name
