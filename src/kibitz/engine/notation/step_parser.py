"""Reading the steps of a big move: as they are listed, or as a person types them."""

from collections.abc import Collection, Iterator

from kibitz.engine.components.boards.cells import Cell
from kibitz.engine.components.cards import Cards
from kibitz.engine.errors import AmbiguousMove
from kibitz.engine.model.moves import MoveType
from kibitz.engine.model.parts import scalars_in
from kibitz.engine.model.ranges import NO_CARDS
from kibitz.engine.model.steps import DONE, Step, Steps
from kibitz.engine.notation.parser import MoveParser, Words, is_written
from kibitz.util.text import listed, quoted, words

_DOTS = (" ...", " \N{HORIZONTAL ELLIPSIS}")
_EMPTY_SETS = [words(name) for name in NO_CARDS]


def has_dots(text: object) -> bool:
    """Whether this is written as a move that is not yet whole."""
    return isinstance(text, str) and text.rstrip().endswith(_DOTS)


def spelt_steps(parser: MoveParser, text: str, verbs: Collection[MoveType]) -> list[Step]:
    """The step that is spelt out in full here, whether or not it is legal.

    There may be several if it has cells, whose names can be alike.
    """
    found = _readings(parser, parser.words_of(text), verbs, loosely=False, closes=False)
    first = next(found, None)
    if first is None or not any(isinstance(one, Cell) for one in scalars_in(first.values)):
        return [] if first is None else [first]
    return sorted([first, *found], key=lambda step: not is_written(step, text))


def typed_step(parser: MoveParser, text: str, steps: Steps, *, loosely: bool = True) -> Step | None:
    """What a person means. They may give the move from its start, or go on from where it is."""
    typed, begun = parser.words_of(text), steps.begun
    if not typed:
        return None
    if offered := next((step for step in steps.offered if str(step) == text), None):
        return offered
    starts = [begun] if begun else [Step(verb) for verb in steps.verbs] * loosely
    closes = not text.rstrip().endswith(("...", "\N{HORIZONTAL ELLIPSIS}"))
    for is_loose in (False, True)[: 1 + loosely]:
        found = set(_readings(parser, typed, steps.verbs, loosely=is_loose, closes=closes))
        for start in () if found else starts:
            longer = words(f"{start.stem} {start.picked}") + typed
            found.update(_readings(parser, longer, [start.type], loosely=is_loose, closes=False))
        found = found.intersection(steps.offered) or found
        if len(found) > 1:
            raise AmbiguousMove(f"{quoted(text)} could be {listed(sorted(map(str, found)), 'or')}")
        if found:
            return found.pop()
    return None


def _readings(
    parser: MoveParser, typed: Words, verbs: Collection[MoveType], *, loosely: bool, closes: bool
) -> Iterator[Step]:
    """A set at the end of the words is left open, unless it ends the move and `closes` is set."""
    for verb in verbs:
        for count, part in enumerate((*verb.parts[1:], None), start=1):
            # One of these words shows that the set before it is settled.
            for mark in [(DONE,), *([words(part.label), ("for",)] if part else [])]:
                if mark and typed[-len(mark) :] == mark:
                    for values in parser.beginnings(verb, typed[: -len(mark)], loosely=loosely):
                        if len(values) == count and isinstance(values[-1], Cards):
                            yield Step(verb, values)
        says_none = any(typed[-len(name) :] == name for name in _EMPTY_SETS)
        for values in parser.beginnings(verb, typed, loosely=loosely):
            if not (values and isinstance(values[-1], Cards)):
                yield Step(verb, values)
            elif not values[-1]:
                yield from [Step(verb, values)] * says_none
            elif closes and len(values) == len(verb.parts):
                yield Step(verb, values)
            else:
                yield Step(verb, values[:-1], values[-1])
