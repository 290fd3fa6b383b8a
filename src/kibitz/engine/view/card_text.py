"""The markup of a card's text: line breaks, `**bold**` and `{icon}`. All else stays as it is."""

import re
from collections.abc import Iterator, Mapping

from kibitz.engine.model.card_layout import ICON_NAME, names_picture
from kibitz.engine.view.design_elements import Icon, Run
from kibitz.util.icons import SIDE, STROKE_WIDTH, find_icon, icon_path

# Stars that touch a digit or a letter outside them are arithmetic, as in 2**3**4.
_BOLD = re.compile(r"(?<![0-9A-Za-z*])\*\*(?!\s)([^*]+)(?<!\s)\*\*(?![0-9A-Za-z*])")
_ICON = re.compile(rf"(?<!\{{)\{{({ICON_NAME})\}}(?!\}})")
_AFTER_NUMBER = re.compile(r"(?<=\d) \Z")  # A line must not break between 2 and {coin}.
_NO_BREAK = "\N{NO-BREAK SPACE}"
_SHORTEST_PACKAGED = 3  # In a card's text, {x} is more likely a number than a cross.


def runs_of(text: str, icons: Mapping[str, str]) -> tuple[Run, ...]:
    """`icons` has those that the designer has named. An icon's run has its name as its text."""
    pieces = enumerate(_BOLD.split(text))
    return tuple(run for at, piece in pieces for run in _with_icons(piece, at % 2 == 1, icons))


def plain_words(text: str, icons: Mapping[str, str]) -> str:
    """The text without its markup, for wherever it can't be drawn: `2{coin}` is `2 coin`."""
    words, was_icon = "", False
    for run in runs_of(text, icons):
        is_joined = (run.icon or was_icon) and words[-1:].isalnum() and run.text[0].isalnum()
        words, was_icon = words + (" " if is_joined else "") + run.text, bool(run.icon)
    return words.replace(_NO_BREAK, " ")


def _with_icons(text: str, bold: bool, icons: Mapping[str, str]) -> Iterator[Run]:
    start = 0
    for found in _ICON.finditer(text):
        if icon := _icon(found[1], icons):
            if before := text[start : found.start()]:
                yield Run(_AFTER_NUMBER.sub(_NO_BREAK, before), bold)
            yield Run(re.sub("[-_]", " ", icon.name), bold, icon=icon)
            start = found.end()
    if rest := text[start:]:
        yield Run(rest, bold)


def _icon(name: str, icons: Mapping[str, str]) -> Icon | None:
    source = icons.get(name, name if len(name) >= _SHORTEST_PACKAGED else "")
    if names_picture(source):
        return Icon(name, picture=source)
    if packaged := source and find_icon(source):
        return Icon(name, path=icon_path(packaged), view=(SIDE, SIDE), stroke_width=STROKE_WIDTH)
    return None
