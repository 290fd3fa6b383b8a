"""A finished match that is known only from its record, because its moves now play out otherwise."""

import copy
from collections.abc import Mapping
from typing import Any

from kibitz.engine.errors import IllegalMove
from kibitz.engine.play.match import Match
from kibitz.engine.play.observation import Observation
from kibitz.engine.play.state import Result, stored_result
from kibitz.engine.view.scene import Scene
from kibitz.util.errors import KibitzError


class StoredMatch(Match):
    """It has the record's moves, story and result, but no position."""

    def __init__(self, record: Mapping[str, Any], why: str) -> None:
        self._record, self._why = copy.deepcopy(dict(record)), why

    def __repr__(self) -> str:
        return f"<Match of {self._record['game']}, as it was stored>"

    def __copy__(self, memo: object = None) -> Match:
        return self

    __deepcopy__ = __copy__

    def __reduce__(self) -> tuple[object, ...]:
        return StoredMatch, (self._record, self._why)

    @property
    def players(self) -> int:
        return int(self._record["players"])

    @property
    def to_act(self) -> tuple[int, ...]:
        return ()

    @property
    def moves_made(self) -> int:
        return len(self._record["moves"])

    @property
    def result(self) -> Result:
        return stored_result(self._record["result"])

    def legal_moves(self, seat: int) -> list[str]:
        self._checked_seat(seat)
        return []

    def play(self, seat: int, move: str) -> None:
        raise IllegalMove("The game is over.")

    def retract(self, seat: int) -> None:
        raise IllegalMove("The game is over.")

    def observe(self, seat: int | None) -> Observation:
        return _StoredObservation(
            self._record, None if seat is None else int(self._checked_seat(seat))
        )

    def position(self) -> dict[str, Any]:
        raise KibitzError(f"{self._why} It has a story and a result, but no position.")

    def record(self) -> dict[str, Any]:
        return copy.deepcopy(self._record)


class _StoredObservation(Observation):
    def __init__(self, record: Mapping[str, Any], seat: int | None) -> None:
        self._game, self._options = record["game"], record["options"]
        self.seat, self.players, self.to_act = seat, record["players"], ()
        self.moves, self.legal_moves, self.prompt, self.sealed_move = [], [], "", None
        self.result = stored_result(record["result"])
        self.log = [line["text"] for line in record["log"] if line["to"] in (None, seat)]
        # Without the rules, nothing tells what others knew, or in what order sealed moves count.
        self.history, self.teams = [], (None,) * self.players

    def scene(self) -> Scene:
        return Scene([])

    def complete(self, text: str) -> str:
        raise IllegalMove("The game is over.")

    def _describe_game(self) -> tuple[str, dict[str, Any], dict[str, Any]]:
        return self._game, copy.deepcopy(self._options), {}
