"""What a heading means: names, copies, or an attribute and its name in Python."""

import keyword
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from kibitz.engine.loader.spreadsheets.grid import HeadedGrid
from kibitz.util.text import words

# Headings are compared by their `gist`.
NAMES = ("name", "cardname", "card", "title")  # the first of these that a sheet has is taken
STAND_INS = ("id", "cardid", "code", "cardcode", "key", "identifier", "type", "cardtype", "kind")
COPIES = ("count", "copies", "quantity", "qty")

_LABELS = ("label", "cardlabel", "cardtitle", "names", "nom", "nombre", "nome", "naam", "titel")
_NOT_A_CARDS = {"art", "artist", "back", "file", "font", "icon", "image", "set", "template"}
_OTHER_COPIES = (
    *("num", "duplication", "duplicates", "dupes", "qnt", "qnty", "quant", "cnt", "howmany"),
    *("multiplicity", "anzahl", "aantal", "antal", "cantidad", "copias", "quantidade"),
    *("quantita", "quantite", "exemplaires"),
)
_COPIES_PHRASE = re.compile(
    "(card|deck|total|print)?(count|copies|quantity|qty)((in|per)(the)?(deck|box|game))?"
    "|(number|num|no)(of)?(copies|cards)(in(the)?deck)?"
    "|(number|num|no|amount|cards|total)(in|per)(the)?deck"
)
_LIKELY_COPIES = re.compile(
    "(copy|card)?(counts?|copies|quantity|quantities|qty)"
    "(needed|required|toprint|(in|per)?(the)?(base|core)?(deck|box|game|set))?"
)
_PERHAPS_COPIES = re.compile(
    "(cards?|deck|print)?(amount|amt|frequency|freq|total)(of)?(cards|needed|required|toprint)?"
    "|(number|num|no)(of|needed|required|toprint)|number|no|nr|n|copy|occurrences"
    "|.*(in|per)(the|each)?(deck|box).*|howmany.*|(number|num|no)ofcards.*"
)
_COUNTING_WORDS = {*COPIES, *_OTHER_COPIES, "counts", "quantities"} - {"num"}
_LIMITING_WORDS = {"max", "maximum", "min", "minimum", "limit"}
_SUITS = re.compile("[♣♧♦♢♥♡❤♠♤]")  # `words` reads these as letters, for the sake of moves
_USUAL_ATTRIBUTES = (
    *("ability", "attack", "category", "class", "color", "colour", "cost", "description"),
    *("effect", "level", "points", "power", "price", "rank", "rarity", "suit", "text", "value"),
    *("victorypoints", "vp"),
)
_LONGEST = 100  # characters. More is prose, and slow to take apart.


def gist(heading: str) -> str:
    """Drop a heading's case, spacing and punctuation, but keep `Card #` apart from `Card`."""
    if len(heading) > _LONGEST:
        return ""
    return "".join(words(re.sub(r"^#\s*(?=name\b)", "", heading.lower()).replace("#", " number ")))


def is_label(heading: str) -> bool:
    """Whether a heading, such as Label or Spell Name, gives the names if none is in NAMES."""
    parts = words(heading[:_LONGEST])
    return gist(heading) in _LABELS or (parts[1:] == ("name",) and parts[0] not in _NOT_A_CARDS)


def is_copies(heading: str) -> bool:
    return (said := gist(heading)) in _OTHER_COPIES or bool(_COPIES_PHRASE.fullmatch(said))


def is_likely_copies(heading: str) -> bool:
    """Whether a heading, such as Copies Needed, gives the copies if no other column could."""
    return bool(_LIKELY_COPIES.fullmatch(gist(heading)))


def is_perhaps_copies(heading: str) -> bool:
    """Whether a heading, such as Amount or In Deck, could be either copies or an attribute."""
    parts = set(words(re.sub("(?<=[a-z])(?=[A-Z])", " ", heading[:_LONGEST])))
    return not parts & _LIMITING_WORDS and bool(
        parts & _COUNTING_WORDS
        or _PERHAPS_COPIES.fullmatch(gist(heading))
        or is_likely_copies(heading)
    )


def attribute_for(heading: str) -> str:
    """Make a Python name: `Victory Points` is `victory_points`, and `$` is `dollar`."""
    gap = "_" if len(heading.split()) > 1 else ""
    plain = "_".join(words(_SUITS.sub(" ", heading)))
    name = re.sub(r"(?<=\D)_(?=\d)", gap, plain) or _spelt_out(heading)
    return name + "_" * (keyword.iskeyword(name) or name in ("self", "name"))


def _spelt_out(heading: str) -> str:
    """Replace each symbol by its name in Unicode."""

    def spelt(symbol: str) -> str:
        if symbol.isalnum() or symbol.isspace() or unicodedata.category(symbol) in ("Mn", "Cf"):
            return symbol
        name = unicodedata.name(symbol, f"symbol {ord(symbol)}")
        return f" {name.removesuffix(' SIGN').removeprefix('HYPHEN-')} "

    return "_".join(words("".join(map(spelt, heading[:_LONGEST])))) or "untitled"


def attributes(table: HeadedGrid, columns: Iterable[int]) -> dict[str, int]:
    """Map each attribute to its column. Symbols are spelt out if headings differ only in them."""
    names = {column: attribute_for(table.headings.cells[column]) for column in columns}
    uses = Counter(names.values())
    found: dict[str, int] = {}
    for column, name in names.items():
        heading = table.headings.cells[column]
        if uses[name] > 1 and not heading.isalnum():
            name = _spelt_out(heading)
        if found.setdefault(name, column) != column:
            raise table.fault(table.headings, column, "another column has the same heading")
    return found


def is_called(heading: str, wanted: str) -> bool:
    """Whether a designer who gives this name for a column may mean this heading."""
    return bool(heading) and attribute_for(heading) == attribute_for(wanted)


@dataclass(frozen=True)
class Expected:
    """The headings to look for: the usual ones, and those that the designer gave."""

    names: Collection[str]
    copies: str | None
    declared: Collection[str]

    def is_name(self, cell: str) -> bool:
        if self.names:
            return any(is_called(cell, name) for name in self.names)
        return gist(cell) in NAMES + STAND_INS or is_label(cell)

    def is_copies(self, cell: str) -> bool:
        return is_called(cell, self.copies) if self.copies else is_copies(cell)

    def is_heading(self, cell: str) -> bool:
        return 0 < len(cell) <= _LONGEST and (
            self.is_name(cell)
            or self.is_copies(cell)
            or gist(cell) in _USUAL_ATTRIBUTES
            or attribute_for(cell) in self.declared
        )
