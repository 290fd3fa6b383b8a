"""Works out what to aim for and what may change, from the flags that `kibitz tune` was given."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from kibitz.lab.run.variant import Variant
from kibitz.lab.tune.goals import Goals
from kibitz.lab.tune.ranges import Ranges, card_of, card_ranges, option_ranges, parse_ranges
from kibitz.lab.tune.targets import CardTarget
from kibitz.util.errors import KibitzError


@dataclass(frozen=True)
class Request:
    """With no goal, the gravest finding about a card is to be removed."""

    start: Variant
    goals: Goals
    ranges: Ranges
    varies_cards: bool  # whether each card that is a goal may change, beside the `ranges`

    @classmethod
    def create(
        cls, start: Variant, goals: Goals, vary: Sequence[str], fixed: Sequence[str]
    ) -> "Request":
        """`fixed` names the settings that `--set` gave."""
        ranges = parse_ranges(start, vary) if vary else option_ranges(start, fixed)
        if goals == Goals():
            named = dict.fromkeys(filter(None, map(card_of, ranges)))
            if named or (start.spec.cards and not ranges):
                goals = Goals(cards=tuple(map(CardTarget, named)))
                return cls(start, goals, ranges, varies_cards=not vary)
            goals = Goals(fair=start.players > 1, no_stalls=True)
        if goals.win_rate:
            _require_allies(start)
            ranges = ranges or option_ranges(start)  # A report's command sets those it had.
        if not vary:
            for card in goals.cards:
                card_ranges(start, card.name)  # A card with no number is refused before any play.
            ranges = {} if replace(goals, cards=()) == Goals() else ranges
        if not (ranges or goals.cards):
            raise KibitzError(_nothing_to_tune(start))
        return cls(start, goals, ranges, varies_cards=not vary)


def _require_allies(start: Variant) -> None:
    """If the rules do not say, the first games will."""
    if start.players > 1 and start.spec.declares_allies and not start.spec.cooperative:
        raise KibitzError(
            f"--win-rate is for a co-operative or solo game, and {start.spec.title} has rival "
            "teams. To even out their chances, use --fair."
        )


def _nothing_to_tune(start: Variant) -> str:
    spec = start.spec
    if spec.options:
        return f"--set fixes every option of {spec.title}. Name one to tune with --vary."
    hint = ", or name a card's number with --vary CARD.ATTRIBUTE" * bool(spec.cards)
    return f"{spec.title} has no option to tune. Declare some, with option(){hint}."
