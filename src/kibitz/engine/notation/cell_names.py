"""Reading the name of a cell among the words of a typed move."""

from collections.abc import Iterable, Iterator

from kibitz.engine.components.boards.cells import Cell
from kibitz.engine.model.cell_spelling import Words, name_key, names_of
from kibitz.util.text import clipped, suggestion, words

_LEAD_INS = "from", "to", "at", "on"  # as in `march from Harbour to Mill`
_TILINGS = "square", "hex"


def abbreviates(typed: Words, name: Words) -> bool:
    """Whether each typed word starts a later word of the name. Numbers must be whole."""
    rest = iter(name)
    return all(
        any(word == short if short.isdigit() else word.startswith(short) for word in rest)
        for short in typed
    )


class CellNames:
    """A name may be that of several cells, if they are on different boards."""

    def __init__(self, cells: Iterable[Cell]) -> None:
        self._exact: dict[str, list[Cell]] = {}
        self._columns: dict[str, list[Cell]] = {}
        self._places: list[tuple[Words, Cell]] = []
        for cell in cells:
            for name in map(words, names_of(cell)):
                self._exact.setdefault(name_key(name), []).append(cell)
                if cell.board.shape in _TILINGS:
                    self._columns.setdefault(name[0], []).append(cell)
                elif getattr(cell.board, "of", cell.board).shape not in _TILINGS:
                    self._places.append((name, cell))
        self._longest = max(map(len, self._exact))

    def starting(self, typed: Words, loosely: bool) -> Iterator[tuple[Cell, Words]]:
        """Each cell that `typed` could start with, and the words left over.

        With `loosely`, a place's words may be cut short, and a square may be only its column.
        """
        for used in range(1, len(typed) + 1):
            key, rest = name_key(typed[:used]), typed[used:]
            if len(key) > self._longest:
                break
            found = self._exact.get(key, [])
            if loosely and not found:
                found = [cell for name, cell in self._places if abbreviates(typed[:used], name)]
                found += [] if rest and rest[0].isdigit() else self._columns.get(key, [])
            yield from ((cell, rest) for cell in dict.fromkeys(found))
        if typed[1:] and typed[0] in _LEAD_INS and typed[1] not in _LEAD_INS:
            yield from self.starting(typed[1:], loosely)

    def why_no_link(self, typed: Words) -> str:
        """If the words start with two cells of one board that have no link, say so."""
        for loosely in (False, True):
            pairs = [
                (one, other)
                for one, rest in self.starting(typed, loosely)
                for other, _ in self.starting(rest, loosely)
                if one.board is other.board and one.board.shape != "links"
            ]
            if any(other in one.neighbours for one, other in pairs):
                break
            if pairs:
                return f"no link joins {pairs[0][0]} and {pairs[0][1]}."
        return ""

    def starts_like_a_square(self, typed: Words) -> bool:
        return bool(self._columns) and len(typed) > 1 and len(typed[0]) < 3 and typed[1].isdigit()

    def why_unknown(self, typed: Words) -> str:
        """Say that these words start with no cell's name."""
        typed = typed[1:] if typed[1:] and typed[0] in _LEAD_INS else typed
        if self.starts_like_a_square(typed):
            return f"there is no cell {clipped(typed[0] + typed[1])}."
        places = [cell.name for _, cell in self._places if cell.board.shape != "links"]
        ends = range(1, len(typed))
        known = (at for at in ends if typed[at].isdigit() or any(self.starting(typed[at:], False)))
        name = " ".join(typed[: next(known, len(typed))])
        hint = "" if name.isdigit() else suggestion(name, places)
        return f"there is no {'place' if places else 'cell'} {clipped(name)}.{hint}"
