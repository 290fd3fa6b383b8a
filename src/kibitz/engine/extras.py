"""Telling a user how to install an optional part."""

import importlib.util

from kibitz.engine.errors import KibitzError


def require(extra: str, *modules: str) -> None:
    if not all(map(importlib.util.find_spec, modules)):
        raise KibitzError(
            f"This needs an extra. In the Kibitz folder, run: pip install '.[{extra}]'"
        )
