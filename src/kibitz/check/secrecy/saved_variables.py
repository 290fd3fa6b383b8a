"""Notes each variable that is kept across an `await`, and of which a bot can know nothing."""

from kibitz.check.secrecy.disclosures import saved_variables, variable_name
from kibitz.check.secrecy.sampling import StepSampler
from kibitz.check.tracing import Step
from kibitz.engine.effects.stand_ins import BySeat, OneOf, SomeCards


class UnknownVariableDetector:
    def __init__(self) -> None:
        self._sampler = StepSampler(16)
        self.notes: dict[object, str] = {}  # one for each variable, at its first such `await`

    def inspect(self, step: Step) -> None:
        state = step.after
        sites = tuple((frame.coroutine, frame.site) for frame in state.stack.frames)
        if not (state.stack.has_secrets() and self._sampler.pick(sites)):
            return
        for seat in state.to_act:
            for depth, line, name, value in saved_variables(state, seat):
                if _is_blank(value):
                    text = (
                        f"{line}: {variable_name(name)} is kept across this `await`, and depends "
                        "on something that the player who is asked has not seen. A bot there "
                        "can't imagine it, and so can't think ahead. Work it out "
                        "after the `await`, or say() it if it is no secret."
                    )
                    self.notes.setdefault((sites[depth][0], variable_name(name)), text)


def _is_blank(value: object) -> bool:
    if isinstance(value, SomeCards):
        return any(map(_is_blank, value.items))
    if isinstance(value, BySeat):
        return any(_is_blank(item) for _, item in value.pairs)
    return isinstance(value, OneOf) and not value.values
