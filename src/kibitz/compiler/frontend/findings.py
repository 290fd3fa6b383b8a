"""Types that one part of a game decides, and other parts depend on.

The whole game is translated again until nothing has relied on a type that has since widened.
"""

from dataclasses import replace

from kibitz.compiler.frontend import types as t
from kibitz.engine.model.types import ChoiceType, StrType, ValueType


class Findings:
    def __init__(self) -> None:
        self.strings: dict[str, StrType] = {}  # by the field or attribute that holds them
        self.item_types: dict[object, ValueType] = {}
        self._strings_used = dict(self.strings)

    def begin_pass(self) -> None:
        self._strings_used = dict(self.strings)

    def widen_strings(self, typ: StrType, given: ValueType) -> None:
        known = self.strings.get(typ.place, typ)
        if given == t.TEXT:
            self.strings[typ.place] = replace(known, is_made=True)
        elif isinstance(given, ChoiceType) and not set(given.values) <= set(known.values):
            more = tuple(dict.fromkeys(known.values + given.values))
            self.strings[typ.place] = replace(known, values=more)

    def are_stale(self) -> bool:
        return self.strings != self._strings_used
