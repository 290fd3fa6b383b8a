"""Changes cards as a game's modules make them, so that all that is derived from them agrees.

Nothing that other games share is touched. The game gets its own `STANDARD_DECK`, and its own copy
of each built-in game's module that it imports.
"""

import builtins
import copy
import importlib.util
import secrets
import sys
from collections.abc import Iterable
from importlib.machinery import SourceFileLoader
from types import ModuleType
from typing import Any

from kibitz.engine.components.cards import CARD_EDITOR, STANDARD_DECK, Card, Cards, attributes_of
from kibitz.engine.loader.card_changes import COPIES, CardChange, in_place_of

BUILT_IN = "kibitz.games"


class CardEditor:
    """`Card` and `read_cards` find it in the globals of the module that is being run."""

    def __init__(self, changes: Iterable[CardChange]) -> None:
        self._values = {(card, attribute): value for card, attribute, value in changes}
        self._package = f"{BUILT_IN}.changed_{secrets.token_hex(8)}"
        self._kibitz, games = ModuleType("kibitz"), ModuleType(self._package)
        deck = Cards(map(self._standard_card, STANDARD_DECK))
        vars(self._kibitz).update(vars(sys.modules["kibitz"]), STANDARD_DECK=deck, games=games)
        self._copies = {BUILT_IN: games}  # by the names of the modules that they are copies of

    def edited(self, name: str, attributes: dict[str, Any]) -> dict[str, Any]:
        """Return the attributes that the card of this name is to have."""
        return {
            key: in_place_of(old, self._values[name, key]) if (name, key) in self._values else old
            for key, old in attributes.items()
        }

    def recounted(self, cards: list[Card], counts: list[int]) -> list[int]:
        """Return the copies in each row of a sheet. A changed card has all of its in its first."""
        counts, seen = counts.copy(), set()
        for row, card in enumerate(cards):
            if (card.name, COPIES) in self._values and COPIES not in attributes_of(card):
                counts[row] = 0 if card in seen else self._values[card.name, COPIES]
                seen.add(card)
        return counts

    def import_(
        self, name: str, scope: Any = None, _: Any = None, wanted: Any = (), level: int = 0
    ) -> ModuleType:
        """It stands in for `__import__`."""
        if level and (package := scope.get("__package__") or "").startswith(self._package):
            package = BUILT_IN + package.removeprefix(self._package)
            name, level = importlib.util.resolve_name("." * level + name, package), 0
        real = builtins.__import__(name, scope, None, wanted, level)
        if not f"{name}.".startswith(f"{BUILT_IN}."):
            return self._kibitz if real is sys.modules["kibitz"] else real
        module = self.copy_of(name)
        for item in wanted or ():
            if f"{name}.{item}" in sys.modules and not hasattr(module, item):
                self.copy_of(f"{name}.{item}")
        return module if wanted else self._kibitz

    def copy_of(self, name: str) -> ModuleType:
        """Run a module of a built-in game afresh, unless that has been done."""
        parent_name, _, last = name.rpartition(".")
        if name not in self._copies:
            self.copy_of(parent_name)  # This may well import the module.
        if name not in self._copies:
            file = str(importlib.import_module(name).__file__)
            loader = SourceFileLoader(self._package + name.removeprefix(BUILT_IN), file)
            spec = importlib.util.spec_from_file_location(loader.name, file, loader=loader)
            assert spec is not None
            module = importlib.util.module_from_spec(spec)
            own_builtins = vars(builtins) | {"__import__": self.import_}
            vars(module).update({"__builtins__": own_builtins, CARD_EDITOR: self})
            self._copies[name] = sys.modules[loader.name] = module
            loader.exec_module(module)
            setattr(self._copies[parent_name], last, module)
        return self._copies[name]

    def unload(self) -> None:
        """Remove the copies from Python's cache of modules, so that they can be freed."""
        for module in self._copies.values():
            sys.modules.pop(module.__name__, None)

    def _standard_card(self, card: Card) -> Card:
        """A changed card keeps its place in the deck's order."""
        attributes = self.edited(card.name, attributes_of(card))
        if attributes == attributes_of(card):
            return card
        changed = copy.copy(card)
        vars(changed).update(attributes, _card=changed)
        return changed
