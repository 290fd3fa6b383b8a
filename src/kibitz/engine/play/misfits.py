"""Finding the line that put a bad value in a nested field, which is checked only after the rule."""

import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

from kibitz.engine.analysis.source import error_at_line
from kibitz.engine.errors import RulesError
from kibitz.engine.model.fields import each_in_play
from kibitz.engine.model.nested_values import BadValue, has_own_cards
from kibitz.engine.play.state import State


def with_line(error: BadValue, state: State, run_again: Callable[[], object]) -> RulesError:
    """Run the failing rule again on `state`, and check the fields after each of its lines."""
    files = {module.__file__ for module in state.spec.constants.modules}
    previous: tuple[str, int] | None = None
    culprit: tuple[str, int] | None = None

    def trace(frame: FrameType, event: str, _: Any) -> Any:
        nonlocal previous, culprit
        if frame.f_code.co_filename not in files:
            return None
        culprit = None if _all_fit(state) else culprit or previous
        here = frame.f_back if event == "return" and frame.f_back else frame
        previous = here.f_code.co_filename, here.f_lineno
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        run_again()
    except BadValue:
        pass
    finally:
        sys.settrace(before)
    return error_at_line(*culprit, error) if culprit else error


def _all_fit(state: State) -> bool:
    values, players = vars(state.game), state.game.players
    try:
        for field in state.spec.nested_fields:
            kind, value = field.type, values[field.name]
            if field.in_play:
                for record in (record for zone in each_in_play(value) for record in zone):
                    field.in_play.record.fit(record, players)
                if not has_own_cards(field, value):
                    return False
                continue
            for part in list.copy(value) if field.per_seat else [value]:
                (kind.item if field.per_seat else kind).fit(part, players)  # type: ignore[attr-defined]
    except ValueError:
        return False
    return True
