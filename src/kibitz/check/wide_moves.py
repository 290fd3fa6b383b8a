"""Notes a move from any cell to any other, which has too many ways to be listed."""

import itertools
from collections.abc import Iterator

from kibitz.check.faults import SourceLine
from kibitz.engine import limits
from kibitz.engine.model.moves import MoveType
from kibitz.engine.model.parts import MovePart
from kibitz.engine.model.types import CellType
from kibitz.engine.play.match import Match

_POSITIONS = 200


def wide_move_notes(played: Match) -> Iterator[str]:
    """Measure the ranges in the first positions of a game."""
    spec = played.config.spec
    verbs = {verb for verb in spec.move_types if _free_cell_parts(verb)[1:]}
    if not verbs or len(spec.constants.cells) ** 2 <= limits.CHOICES:
        return
    match = Match(played.config)
    for seat, move in played.state.moves[:_POSITIONS]:
        game, decision = match.state.game, match.state.decision
        for verb in [one for one in decision.move_types if one in verbs] if decision else ():
            sizes = [(part, len(part.values(game, seat))) for part in _free_cell_parts(verb)]
            for (first, few), (second, more) in itertools.combinations(sizes, 2):
                if few * more > limits.CHOICES and verb in verbs:
                    verbs.remove(verb)
                    yield (
                        f"{SourceLine.of(verb.method)}: `{verb.name}` has {few:,} × {more:,} ways "
                        f"to choose `{first.name}` and `{second.name}`, and only "
                        f"{limits.CHOICES:,} can be listed. So bots see only a sample, and play "
                        f"is slow. Give `{second.name}` a range that takes `{first.name}`, as in "
                        f"`def reachable(self, seat, {first.name})` with "
                        f"`@move({second.name}=reachable)`."
                    )
        match.submit(seat, move)


def _free_cell_parts(verb: MoveType) -> list[MovePart]:
    """Its cells whose ranges take no earlier part."""
    return [part for part in verb.parts if isinstance(part.type, CellType) and not part.earlier]
