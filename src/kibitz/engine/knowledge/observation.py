"""All that one seat knows, and nothing more. Bots and front ends work from this alone."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from kibitz.engine.analysis.source import blame
from kibitz.engine.components.chance import derived_seed
from kibitz.engine.components.seats import SEATS
from kibitz.engine.components.zones import Zone, ZoneSet
from kibitz.engine.errors import RulesError
from kibitz.engine.guards.budget import Budget
from kibitz.engine.knowledge.card_tracker import CardTracker
from kibitz.engine.loader.registry import LoadedGame
from kibitz.engine.model.checked_lists import ViewList
from kibitz.engine.model.fields import Field, Visibility
from kibitz.engine.model.game import Game
from kibitz.engine.model.moves import clauses_of
from kibitz.engine.model.types import to_json
from kibitz.engine.notation.parser import move_parser
from kibitz.engine.notation.partial_move import PartialMove
from kibitz.engine.play.referee import Referee, Result
from kibitz.engine.view.scene import Scene, for_viewer


class Observation:
    """A snapshot for one seat, or for a spectator if `seat` is None."""

    seat: int | None
    players: int
    to_act: tuple[int, ...]
    legal_moves: list[str]
    prompt: str
    sealed_move: str | None  # the seat's own, until all are in
    result: Result | None

    def __init__(
        self,
        listing: LoadedGame,
        referee: Referee,
        memory: CardTracker | None,
        seat: int | None,
        story: Sequence[str],
    ) -> None:
        question = referee.question
        self._listing = listing
        self._decision = referee.decision
        self._question = question._replace(prompt="") if question else None
        self._moves = [] if seat is None else referee.legal(SEATS[seat])
        self._game, self._layout = _masked(referee, memory, seat)
        self._work_out_doubts = memory.doubts() if memory else list

        self.seat = seat
        self.players = referee.game.players
        self.to_act = tuple(map(int, referee.to_act))
        self.legal_moves = list(map(str, self._moves))
        self.prompt = question.prompt if question and self._moves else ""
        sealed = None if seat is None else referee.sealed.get(SEATS[seat])
        self.sealed_move = str(sealed) if sealed else None
        self.result = referee.result
        self._story, self._told = story, len(story)

    @cached_property
    def _doubts(self) -> list[list[int]]:
        return self._work_out_doubts()

    @cached_property
    def log(self) -> list[str]:
        """The story so far, as this seat heard it."""
        return list(self._story[: self._told])

    def __deepcopy__(self, memo: object) -> Observation:
        twin = copy.copy(self)  # nothing else in it ever changes
        twin.legal_moves, twin.log = list(self.legal_moves), list(self.log)
        return twin

    def to_json(self) -> dict[str, Any]:
        """Plain data. In `view`, whatever the seat does not know is null."""
        return {
            **self._game_json(),
            "seat": self.seat,
            "to_act": list(self.to_act),
            "view": self._view(),
            "prompt": self.prompt,
            "legal_moves": list(self.legal_moves),
            "sealed_move": self.sealed_move,
            "log": list(self.log),
            "result": self.result and self.result.to_json(),
        }

    def scene(self) -> Scene:
        """The table as this seat sees it, with a note for each legal move or clause."""
        describe = self._listing.scene
        try:
            with Budget():
                scene = describe(self._game, None if self.seat is None else SEATS[self.seat])
                if not isinstance(scene, Scene):
                    raise RulesError("scene() must return a Scene, as in `return Scene([...])`")
                asked = {str(clause): clause.verb.about for clause in clauses_of(self._moves)}
                return for_viewer(scene, asked, self._listing.rules.named)
        except Exception as error:
            raise blame(error, describe.__code__.co_filename) from error

    def complete(self, text: str) -> str:
        """The move that `text` abbreviates, as `bail board` does `bailout Boardwalk`."""
        return str(move_parser(self._listing.rules, self.players).loose(text, self._moves))

    def _draft(self) -> PartialMove:
        return PartialMove(move_parser(self._listing.rules, self.players), self._moves)

    def _game_json(self) -> dict[str, Any]:
        options = to_json(vars(self._game.options))
        return {"game": self._listing.name, "players": self.players, "options": options}

    def _view(self) -> dict[str, Any]:
        return {name: to_json(getattr(self._game, name)) for name in self._listing.rules.fields}

    def _fingerprint(self) -> int:
        """Differs from one decision to the next, but not with who has sealed a move first."""
        return derived_seed(self.seat, self._decision, self._view(), self.legal_moves)


def _masked(referee: Referee, memory: CardTracker | None, seat: int | None) -> tuple[Game, ZoneSet]:
    """A copy of the game that has None in place of every secret. With no memory, it has all."""
    real, rules = referee.game, referee.rules
    layout = referee.layout.twin(
        lambda true: memory.known(true._place) if memory else true._cards.copy()
    )
    game = object.__new__(rules.cls)
    values = vars(game)
    values.update(players=real.players, seats=real.seats, options=real.options, _guard=layout.guard)
    for name, field in rules.fields.items():
        value = getattr(real, name)
        if field.has_cards:
            values[name] = _same_places(value, layout)
        else:
            values[name] = _visible(field, value, seat) if memory else _copy(value)
    return game, layout


def _same_places(value: Zone | list[Any], layout: ZoneSet) -> Any:
    if isinstance(value, list):
        return ViewList([_same_places(item, layout) for item in value])
    return layout.holders[value._place.number]


def _visible(field: Field, value: Any, seat: int | None) -> Any:
    if field.sight is Visibility.PUBLIC:
        return _copy(value)
    if not field.per_seat:
        return None
    sees_own = field.sight is Visibility.PRIVATE
    parts = enumerate(value)
    return ViewList([_copy(own) if sees_own and owner == seat else None for owner, own in parts])


def _copy(value: Any) -> Any:
    if not isinstance(value, list):
        return value
    return ViewList(map(_copy, value) if value and isinstance(value[0], list) else value)
