"""A part checks itself when it is made, so that a mistake is blamed on the designer's line."""

from itertools import repeat
from typing import Any

from kibitz.engine.errors import RulesError
from kibitz.engine.view.value_text import in_words


def keep_list(part: object, name: str, kind: Any, what: str) -> None:
    given = getattr(part, name)
    items = tuple(given) if hasattr(given, "__iter__") else None
    if items is None or not all(map(isinstance, items, repeat(kind))):
        raise mistake(part, name, f"a list of {what}")
    vars(part)[name] = items


def as_text(part: object, *names: str) -> None:
    """A seat, a card or a number may stand for words. Front ends are given only text."""
    for name in names:
        if not isinstance(given := getattr(part, name), str):
            vars(part)[name] = "" if given is None or given is False else in_words(given)


def require_numbers(part: object, *names: str) -> None:
    for name in names:
        if not isinstance(getattr(part, name), int):
            raise mistake(part, name, "a whole number")


def mistake(part: object, name: str, wanted: str) -> RulesError:
    unknown = " What the viewer does not know is None." * ("None" in repr(getattr(part, name)))
    return RulesError(f"the {name} of a {type(part).__name__} must be {wanted}.{unknown}")
