"""Telling a misspelt neighbour from a place that has no entry of its own."""

import difflib
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from kibitz.util.text import squash, words

_SHORTEST = 5  # Shorter words often differ by a letter, as Iran and Iraq do.
_ALIKE = 0.75


class Misspelling(NamedTuple):
    name: str
    meant: str
    place: str  # which lists it


def misspellings(
    links: Mapping[str, Sequence[str]], declared: Collection[str]
) -> Iterator[Misspelling]:
    """Find the names that are not declared, are used once, and are surely meant for another."""
    pairs = {(squash(a), squash(b)) for a, others in links.items() for b in others}
    names = {squash(name): name for a, others in links.items() for name in (*others, a)}
    near: dict[str, set[str]] = {key: set() for key in names}
    for a, b in pairs:
        near[a].add(b)
        near[b].add(a)
    are_mutual = 2 * sum((b, a) in pairs for a, b in pairs) > len(pairs)
    known = set(map(squash, declared))
    for key, name in names.items():
        if key in known or len(near[key]) != 1:
            continue
        (place,) = near[key]
        for other, meant in names.items():
            if other in (key, place) or (place, other) in pairs:
                continue
            # Where links are given at both ends, one that is not returned shows what was meant.
            is_missed = are_mutual and (other, place) in pairs and _are_alike(name, meant)
            if is_missed or is_slip(name, meant):
                yield Misspelling(name, meant, names[place])
                break


def _are_alike(one: str, other: str) -> bool:
    return difflib.SequenceMatcher(None, squash(one), squash(other)).ratio() >= _ALIKE


def is_slip(one: str, other: str, *, or_changed: bool = False) -> bool:
    """Whether a letter was left out or added within one word, or two were swapped.

    A changed letter counts only with `or_changed`, since Ireland is not Iceland.
    """
    if abs(len(one) - len(other)) > 1 or len(ours := words(one)) != len(theirs := words(other)):
        return False
    differing = [
        sorted(pair, key=len) for pair in zip(ours, theirs, strict=True) if len({*pair}) > 1
    ]
    if len(differing) != 1:
        return False
    short, long = differing[0]
    if len(long) < _SHORTEST or not long.isalpha() or short[0] != long[0]:
        return False
    if len(short) < len(long):
        return any(long[:at] + long[at + 1 :] == short for at in range(1, len(long) - 1)) and (
            len(short) >= _SHORTEST or len(ours) > 1
        )
    changed = [at for at in range(len(long)) if short[at] != long[at]]
    is_swap = changed == [changed[0], changed[0] + 1] and sorted(short) == sorted(long)
    return is_swap or (or_changed and len(changed) == 1)
