"""The moves that answer a coroutine's choices, as the lab plays them and counts them."""

from collections.abc import Sequence

from kibitz.engine.components.cards import Cards
from kibitz.engine.components.seats import Seat
from kibitz.engine.effects.asking_lines import asking_line_at
from kibitz.engine.model.choices import Kind
from kibitz.engine.model.items import Item
from kibitz.engine.model.moves import Move
from kibitz.engine.model.spec import GameSpec
from kibitz.engine.play.state import State
from kibitz.util.text import counted

Answer = tuple[int, str]  # the index of the line that asked, and what was chosen


def passing_verb(spec: GameSpec) -> int:
    """The number of the move that declines to react, or -1 if the game has no reactions."""
    return next((verb.number for verb in spec.choice_moves[Kind.REACTION, False]), -1)


def length_of(state: State) -> int:
    """How many moves have been made. To let something happen without reacting is not one."""
    passing = passing_verb(state.spec)
    return sum(move.type.number != passing for _, move in state.moves)


def has_items(move: Move) -> bool:
    return any(isinstance(value, Item) for value in move.values)


def with_labels(move: Move, legal: Sequence[Move]) -> Move:
    """Compiled rules know an option only by its place, and the match knows its name."""
    return next((one for one in legal if one == move), move)


def line_asking(state: State) -> int | None:
    """The index in `asking_lines` of the one that the innermost coroutine is waiting at."""
    frames = state.stack.frames
    return asking_line_at(state.spec, frames[-1].coroutine, frames[-1].site) if frames else None


def is_answer(state: State) -> bool:
    """Whether the decision in hand is a choice or a chance to react."""
    verbs = state.decision.move_types if state.decision and state.stack.frames else ()
    return any(verb.is_built_in for verb in verbs)


def answers_in(state: State, move: Move, choices: int) -> list[Answer]:
    """Call this before the move is made. A move that was forced answers nothing."""
    if choices < 2 or not is_answer(state) or (line := line_asking(state)) is None:
        return []
    match move.values if move.type.is_built_in else ():
        case [Cards() as cards]:
            return [(line, counted(len(cards), "card"))]
        case [Seat()]:
            return [(line, "a player")]
        case [value]:
            return [(line, str(value))]
    return [(line, move.type.name)]
