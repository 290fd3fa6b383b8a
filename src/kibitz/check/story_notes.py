"""Notes on lines of the story that would puzzle a player."""

import dataclasses
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from kibitz.check.faults import SourceLine
from kibitz.engine.components.boards.cells import Cell
from kibitz.engine.model.moves import MoveType
from kibitz.engine.model.spec import GameSpec
from kibitz.engine.play.match import Match
from kibitz.util.text import clipped, words

_RECORD = re.compile(r"\b(\w+)\(\w+=")
_ENOUGH_MOVES = 10  # to be sure that a move never names its cell


def story_notes(spec: GameSpec, matches: Sequence[Match]) -> Iterator[str]:
    yield from _raw_records(spec, matches)
    yield from _unnamed_cells(matches)


def _raw_records(spec: GameSpec, matches: Sequence[Match]) -> Iterator[str]:
    """One note for each dataclass or NamedTuple that is said as Python shows it."""
    held = (one for module in spec.constants.modules for one in vars(module).values())
    records = {one.__name__: one for one in (*held, *vars(spec.cls).values()) if _is_record(one)}
    for line in (line for match in matches for line in match.state.story):
        for name in _RECORD.findall(line.text) if records else ():
            if record := records.pop(name, None):
                advice = (
                    f"Give {name} a `def __str__(self)` that returns its name in words, or say one "
                    "of its attributes."
                    if record.__str__ is object.__str__
                    else "A list or a tuple ignores its items' `__str__`, so say `listed(items)`."
                )
                yield f'The story shows Python to players: "{clipped(line.text, 100)}" {advice}'


def _is_record(value: object) -> bool:
    if not isinstance(value, type):
        return False
    return dataclasses.is_dataclass(value) or (
        issubclass(value, tuple) and hasattr(value, "_fields")
    )


def _unnamed_cells(matches: Sequence[Match]) -> Iterator[str]:
    """The story tells an announced move only if the rules say nothing, so they must name its cell.

    A move is let off if any of its cells is ever named.
    """
    silent: Counter[MoveType] = Counter()
    named: set[MoveType] = set()
    for match in matches:
        said: dict[int, str] = defaultdict(str)
        for line in match.state.story:
            said[line.move] += f" {' '.join(words(line.text))} " * (line.to is None)
        for number, (_, move) in enumerate(match.state.moves, start=1):
            cells = [one for one in move.values if isinstance(one, Cell)]
            if move.type.announced and not move.type.is_built_in and cells and said.get(number):
                names = [name for cell in cells for name in _names_for(cell)]
                if any(f" {' '.join(words(name))} " in said[number] for name in names):
                    named.add(move.type)
                silent[move.type] += 1
    for verb, count in silent.items():
        if verb not in named and count >= _ENOUGH_MOVES:
            yield (
                f"{SourceLine.of(verb.method)}: `{verb.name}` is announced, but what is said "
                "during it never names the cell that was chosen. The story tells the move itself "
                "only if the rules say nothing, so name the cell in a say()."
            )


def _names_for(cell: Cell) -> list[str]:
    """A link may be told by an end, and a square by its column alone."""
    if cell.board.shape == "links":
        return [end.name for end in cell.ends]
    if cell.board.shape in ("square", "hex"):
        return [cell.name, f"column {words(cell.name)[0]}", f"column {cell.column + 1}"]
    return [cell.name]
