"""What a card is worth, and how often it is taken, on each side of a change."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from kibitz.engine.components.cards import attributes_of
from kibitz.lab.findings import ALPHAS
from kibitz.lab.measure.results import Results
from kibitz.lab.measure.statistics import Estimate
from kibitz.lab.report.model import Finding, Unit, estimate_json
from kibitz.lab.run.variant import Variant
from kibitz.lab.topics import cards


class CardFigures(NamedTuple):
    """A figure is None if it was not measured."""

    worth: Estimate | None
    excess: Estimate | None  # its worth, less that of a typical card like it
    taken: Estimate | None
    unit: Unit  # of the first two

    @classmethod
    def of(cls, results: Results, name: str) -> "CardFigures":
        row = next((row for row in results.cards if row.name == name), None)
        standings = results.card_standings
        excess = next((one.excess for one in standings if one.row.name == name), None)
        worth, taken = (row.worth, row.taken) if row else (None, None)
        return cls(worth, excess, taken, cards.worth_unit(results))

    def to_json(self) -> dict[str, Any]:
        return {name: estimate_json(getattr(self, name)) for name in ("worth", "excess", "taken")}


class ComparedCard(NamedTuple):
    name: str
    first: CardFigures
    second: CardFigures

    def to_json(self) -> dict[str, Any]:
        return {"card": self.name, "a": self.first.to_json(), "b": self.second.to_json()}


def compared_cards(first: Results, second: Results, names: Iterable[str]) -> list[ComparedCard]:
    return [
        ComparedCard(name, CardFigures.of(first, name), CardFigures.of(second, name))
        for name in dict.fromkeys(names)
    ]


def changed_cards(first: Variant, second: Variant) -> Iterator[str]:
    """Name the cards that differ, whether by a setting or between two files."""
    yield from sorted(one.card for one in {*first.card_changes} ^ {*second.card_changes})
    if first.loaded.version != second.loaded.version:
        before, after = _descriptions(first), _descriptions(second)
        yield from (name for name in after if before.get(name, after[name]) != after[name])


def judged_cards(results: Results) -> list[Finding]:
    """Judge the cards as a playtest does."""
    return cards.findings(results, ALPHAS[cards])


def card_finding(results: Results, name: str, kind: str) -> Finding | None:
    """Judge one card as a playtest does, whatever the verdict."""
    tests = 2 * len(results.card_standings)
    return cards.finding_for(results, name, kind, ALPHAS[cards] / max(tests, 1))


def _descriptions(variant: Variant) -> dict[str, object]:
    """Each file has classes and functions of its own, so only plain values can be compared."""
    deck = variant.spec.cards
    return {
        card.name: (
            deck.count(card),
            {k: v for k, v in attributes_of(card).items() if type(v) in (bool, int, float, str)},
        )
        for card in dict.fromkeys(deck)
    }
