"""`kibitz new`, which copies a starter game and gives it the name of the user's game."""

import keyword
import re
import sys
from importlib import resources
from pathlib import Path
from typing import Annotated, Literal

import typer

from kibitz.engine import limits
from kibitz.engine.model.spec import title_of
from kibitz.terminal.style import printable
from kibitz.util.errors import KibitzError
from kibitz.util.files import write_new
from kibitz.util.shell import command_line
from kibitz.util.text import quoted

_NAME = re.compile(r"[\w '!&.+-]*[^\W_][\w '!&.+-]*")
_STARTERS = {"cards": "starter_game.py", "board": "starter_board_game.py"}
_NEXT_STEPS = {
    "play {}": "play it in the terminal",
    "serve {}": "play it in the browser; new tables pick up your edits",
    "check {}": "test it after each change",
    "playtest {}": "have bots look for flaws in its design",
    "print {} --out paper": "make PDFs to print and play",
}


def new(
    name: Annotated[str, typer.Argument(metavar="NAME", help="Such as high-tide.")],
    kind: Annotated[
        Literal["cards", "board"],
        typer.Option("--from", case_sensitive=False, help="The kind of game to start from."),
    ] = "cards",
) -> None:
    """Write NAME.py, a small working game to make your own."""
    file = command_line(_write_starter(name, _STARTERS[kind]))
    steps = {command.format(file): why for command, why in _NEXT_STEPS.items()}
    width = max(map(len, steps))
    lines = [f"  kibitz {command:<{width}}  {why}" for command, why in steps.items()]
    print(printable("\n".join([f"Wrote {file}. Next:", *lines])))


def _write_starter(name: str, starter: str) -> Path:
    """`name` may have a folder before it, and `.py` after it."""
    given = Path(name.strip())
    stem = given.stem if given.suffix.lower() == ".py" else given.name
    if len(stem) > limits.NAME or not _NAME.fullmatch(stem):
        raise KibitzError(
            f"A game's name has up to {limits.NAME} letters, digits, spaces and hyphens, "
            f"as in high-tide; {quoted(name)} does not."
        )
    if stem == "kibitz" or stem in sys.stdlib_module_names:
        raise KibitzError(f"{stem}.py would hide Python's module of that name. Try {stem}-game.")
    path = given.with_name(f"{stem}.py")
    text = resources.files(__package__).joinpath(starter).read_text(encoding="utf-8")
    top = re.findall("^from kibitz .*|^[A-Z]+ =", text, re.MULTILINE)
    taken = re.findall(r"\w+", " ".join(top))
    words = [word[0].upper() + word[1:] for word in re.findall(r"[^\W_]+(?:'[^\W_]+)?", stem)]
    title, class_name = " ".join(words), "".join(words).replace("'", "")
    if not class_name.isidentifier() or keyword.iskeyword(class_name) or class_name in taken:
        class_name = "MyGame"
    if title != title_of(class_name):
        text = re.sub(r"(class Starter.*)\):", rf'\1, title="{title}"):', text)
    write_new(path, text.replace("class Starter", f"class {class_name}"))
    return path
