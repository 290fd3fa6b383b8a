"""Styles words, cards and names. Everything is built as Text, so no input is read as markup."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, ConsoleRenderable, RenderHook, RenderResult
from rich.text import Text

from kibitz.engine.components.cards import STANDARD_DECK, Card
from kibitz.engine.components.seats import SEAT_IN_TEXT, with_roles

YOU = "You"
FAINT = "dim"
_SEAT_COLOURS = ("cyan", "magenta", "green", "yellow", "bright_blue", "bright_red")
_SUITS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}
_MARKS = {"rule": ("─", "-"), "back": ("▒▒", "??"), "turn": ("▶", ">"), "swatch": ("█", "#")}
_SEAT_OR_CARD = re.compile(rf"{SEAT_IN_TEXT.pattern}|(?<![\w$])((?:10|[2-9AJQK])[CDHS])\b")


def new_console(*, stderr: bool = False) -> Console:
    console = Console(stderr=stderr, markup=False, highlight=False, emoji=False)
    console.push_render_hook(_OnlyPrintable())
    return console


class _OnlyPrintable(RenderHook):
    """Filters everything that is printed, so that a game's text cannot control the terminal."""

    def process_renderables(self, renderables: list[ConsoleRenderable]) -> list[ConsoleRenderable]:
        return [_Printable(one) for one in renderables]


@dataclass
class _Printable:
    inner: ConsoleRenderable

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for piece in console.render(self.inner, options):
            is_safe = piece.control or piece.text.isprintable()
            yield piece if is_safe else piece._replace(text=printable(piece.text))


def printable(text: str) -> str:
    """Replaces the characters that could control a terminal with spaces."""
    return "".join(
        c if c == "\n" or unicodedata.category(c) not in ("Cc", "Cs") else " " for c in text
    )


def shorten(name: str, others: Iterable[str], width: int) -> str:
    """Drops the last word of a long name, unless another name starts the same way, and crops it."""
    if len(name) <= width:
        return name
    start = name.rpartition(" ")[0]
    shared = any(other != name and other.startswith(start) for other in others)
    return (name if shared else start)[:width].strip()


def wrap(pieces: Iterable[Text], width: int, *, gap: int, indent: int = 0) -> Text:
    """Joins the pieces, and breaks lines only between them. Later lines are indented."""
    lines: list[Text] = []
    for piece in filter(None, pieces):
        if lines and lines[-1].cell_len + gap + piece.cell_len <= width:
            lines[-1] += Text(" " * gap) + piece
        else:
            lines.append(Text(" " * indent if lines else "") + piece)
    return Text("\n").join(lines)


@contextmanager
def compiling(what: str) -> Iterator[None]:
    """Tells the user that the wait is for the compiler."""
    console = new_console(stderr=True)
    message = printable(f"Compiling {what} (a few seconds, the first time only)")
    if console.is_terminal:
        with console.status(Text(message)):
            yield
    else:
        console.print(message, soft_wrap=True)
        yield


class Style:
    def __init__(self, console: Console, names: Sequence[str], roles: Sequence[str] = ()) -> None:
        """`roles` are the game's own names for its seats."""
        self.names = [printable(name) for name in with_roles(names, roles)]
        self._roles = [printable(role) for role in roles[: len(names)]]
        self.width = console.width
        self.coloured = console.color_system is not None and not console.no_color
        self._ascii = console.options.ascii_only

    def mark(self, name: str) -> str:
        return _MARKS[name][self._ascii]

    def name(self, seat: int, text: str | None = None) -> Text:
        colour = _SEAT_COLOURS[seat % len(_SEAT_COLOURS)]
        return Text.assemble((text or self.names[seat], f"bold {colour}"))

    def card(self, card: Card | None, count: int = 1) -> Text:
        if count > 1:
            return self.card(card) + Text(f" x{count}")
        if card is None:
            return Text.assemble((self.mark("back"), "blue"))
        if card not in STANDARD_DECK:
            return Text.assemble((printable(f"[{card}]"), "bold"))
        face = card.name if self._ascii else card.name[:-1] + _SUITS[card.name[-1]]
        ink = "#d01c1c" if card.colour == "red" else "#101010"
        return Text.assemble((face, f"bold {ink} on #f5f2e8" if self.coloured else ""))

    def sentence(self, text: str, style: str = "") -> Text:
        """Styles a game's words, with names in place of seats and with playing cards drawn."""
        text, line, done = printable(text), Text(style=style), 0
        for found in _SEAT_OR_CARD.finditer(text):
            line.append(text[done : found.start()])
            done = found.end()
            if found[2]:
                line.append(self.card(STANDARD_DECK[found[2]]))
            elif not 1 <= int(found[1]) <= len(self.names):
                line.append(found[0])
            else:
                seat = int(found[1]) - 1
                mid_sentence = line.plain.rstrip(" (")[-1:] not in ("", ".", "!", "?")
                lower_case = self.names[seat] == YOU and mid_sentence
                line.append(self.name(seat, "you" if lower_case else None))
        line.append(text[done:])
        for seat, role in enumerate(self._roles):
            line.highlight_regex(rf"\b{re.escape(role)}\b", self.name(seat).spans[0].style)
        return line
