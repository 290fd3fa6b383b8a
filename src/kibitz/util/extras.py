"""Telling a user how to install an optional part."""

import importlib.util
import re
import sys

from kibitz.util.errors import KibitzError
from kibitz.util.shell import command_line


def require(extra: str, *modules: str) -> None:
    if not all(map(importlib.util.find_spec, modules)):
        raise KibitzError(
            f"This needs the extra kibitz[{extra}]. To install it, run:\n"
            f"  {command_line(*_installer(), *_requirements(extra))}"
        )


def _installer() -> list[str]:
    """The command that installs into this very Python. uv makes environments that have no pip."""
    if importlib.util.find_spec("pip"):
        return [sys.executable, "-m", "pip", "install"]
    return ["uv", "pip", "install", "--python", sys.executable]


def _requirements(extra: str) -> list[str]:
    """List an extra's packages. Naming them works however Kibitz itself was installed."""
    from importlib.metadata import requires  # slow to import

    lines = (line.partition(";") for line in requires("kibitz") or ())
    wanted = re.compile(rf"""extra == ['"]{extra}['"]""")
    return [requirement.strip() for requirement, _, marker in lines if wanted.search(marker)]
