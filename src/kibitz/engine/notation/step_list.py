"""Lists the next steps of a big move in few words."""

from collections.abc import Iterator

from kibitz.engine.model.steps import Step, Steps
from kibitz.engine.model.types import CardsType

_MOST_LISTED = 60


def steps_by_type(steps: Steps) -> Iterator[tuple[Step, list[Step]]]:
    """For each big move that can go on, how far it has got and its next steps."""
    for verb in steps.verbs:
        if offered := [step for step in steps.offered if step.type is verb]:
            yield steps.begun or Step(verb), offered


def how_to_go_on(begun: Step, offered: list[Step]) -> str:
    """Say what is wanted next, as in `Pick cards for give, or say done.`"""
    if not isinstance(begun.part.type, CardsType):
        return f"Choose the {begun.part.label}."
    closing = [step.added_to(begun) for step in offered if not step.picked]
    which = "" if len(begun.type.parts) == 1 else f" for `{begun.part.label}`"
    if len(closing) == len(offered):
        return f"No other card can be added{which}, so say {closing[0]}."
    otherwise = f", or say {closing[0]}" if closing else ""
    return f"{'Add' if begun.picked else 'Pick'} cards{which}{otherwise}."


def summarise_steps(steps: Steps) -> list[str]:
    """A line for each big move."""
    lines = []
    for begun, offered in steps_by_type(steps):
        labels = [step.added_to(begun) for step in offered]
        if len(labels) > _MOST_LISTED:
            labels[_MOST_LISTED - 1 : -1] = [f"{len(labels) - _MOST_LISTED} more"]
        start = (
            f"So far: {begun}" if steps.begun else f"{begun.type.usage}, all at once or in steps."
        )
        lines.append(f"{start} {how_to_go_on(begun, offered)} Choices: {' / '.join(labels)}")
    return lines
