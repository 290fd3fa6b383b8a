"""A dict of hands or piles. Its keys are fixed, so it is laid out as a list of them is."""

import copy
from collections.abc import Iterable
from typing import Any, NoReturn

from kibitz.engine.errors import RulesError

FIXED_KEYS = (
    "a dict of hands or piles has all its keys from the start, each with an empty one; "
    "move cards into them with move() or deal()"
)


class ZoneDict(dict[Any, Any]):
    __slots__ = ()

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise RulesError(FIXED_KEYS)

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse

    def __copy__(self) -> dict[Any, Any]:
        return dict(self)

    def __deepcopy__(self, memo: dict[int, Any]) -> dict[Any, Any]:
        return {key: copy.deepcopy(zone, memo) for key, zone in self.items()}


def items_of(held: Any) -> Iterable[Any]:
    """What a field's list holds, or the values of a dict of zones."""
    items: Iterable[Any] = held.values() if isinstance(held, ZoneDict) else held
    return items
