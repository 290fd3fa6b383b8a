"""Writing out a command for a user to paste."""

import re
import shlex
import sys

_PLAIN_ON_WINDOWS = re.compile(r"[\w:./\\-]+")


def command_line(*words: object) -> str:
    """Quote a command for this system. Windows knows only double quotes, and no escapes."""
    texts = [str(word) for word in words]
    if sys.platform == "win32":
        return " ".join(t if _PLAIN_ON_WINDOWS.fullmatch(t) else f'"{t}"' for t in texts)
    return shlex.join(texts)
