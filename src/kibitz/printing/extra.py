"""Whether the packages that printing needs are installed."""

import importlib.util

from kibitz.util.extras import require

_MODULES = ("typst", "PIL", "fontTools")


def can_print() -> bool:
    return all(map(importlib.util.find_spec, _MODULES))


def require_printing() -> None:
    require("print", *_MODULES)
