"""Packs the browser client and the example games so that they fit inside one page."""

import base64
import gzip
import json
import posixpath
import re
from collections.abc import Sequence
from pathlib import Path

from kibitz.engine.play.match import Match
from kibitz.hosting.game.review import Review
from kibitz.web.views import frame_json

_STATIC = Path(__file__).parents[1] / "static"
_IMPORT = re.compile(r'(?<=from ")\.[^"]+(?=";)')
_STYLESHEETS = (
    *("base", "pieces", "scene", "ring", "board", "table"),
    *("report", "report-cards", "report-boards"),
)


def styles() -> str:
    return "".join(_read(f"css/{name}.css") for name in _STYLESHEETS)


def modules(entry: str) -> dict[str, str]:
    """Return an import map of the module and all that it imports, each as a data URL."""
    found: dict[str, str] = {}

    def include(path: str) -> str:
        def resolve(relative: re.Match[str]) -> str:
            return include(posixpath.normpath(f"{posixpath.dirname(path)}/{relative[0]}"))

        if path not in found:
            found[path] = ""  # This stops a circle of imports from recursing.
            source = _IMPORT.sub(resolve, _read(path))
            found[path] = f"data:text/javascript;base64,{_base64(source.encode())}"
        return path

    include(entry)
    return found


def pack_game(match: Match, bots: Sequence[str]) -> str:
    """Pack every step of a game. One step is much like the next, so they compress fiftyfold."""
    review = Review(match)
    frames = [frame_json(review.frame(step)) for step in range(review.frame(0).steps)]
    result = match.result and match.result.to_json()
    text = json.dumps({"frames": frames, "result": result, "bots": bots}, separators=(",", ":"))
    return _base64(gzip.compress(text.encode(), mtime=0))


def _read(path: str) -> str:
    return (_STATIC / path).read_text(encoding="utf-8")


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()
