"""All that one seat knows, and nothing more. Bots and front ends work from this alone."""

from __future__ import annotations

import copy
from functools import cached_property
from typing import Any

from kibitz.engine.analysis.source import blame
from kibitz.engine.components.seats import SEATS
from kibitz.engine.errors import RulesError
from kibitz.engine.guards.budget import Budget
from kibitz.engine.knowledge.history import SeenMove
from kibitz.engine.knowledge.known_teams import known_teams
from kibitz.engine.loader.registry import LoadedGame
from kibitz.engine.model.moves import Move, clauses_of
from kibitz.engine.model.spelling import to_json
from kibitz.engine.model.steps import NO_STEPS, Steps, listed_moves
from kibitz.engine.notation.parser import move_parser
from kibitz.engine.notation.partial_move import PartialMove
from kibitz.engine.play import referee
from kibitz.engine.play.state import Result, State
from kibitz.engine.view.default_scene import default_scene
from kibitz.engine.view.last_move import with_last_move, with_sealed_move
from kibitz.engine.view.scene import Scene, for_viewer
from kibitz.engine.view.seat_boards import Owners, board_owners
from kibitz.engine.view.team_labels import winning_team, with_teams


class Observation:
    """A snapshot for one seat, or for a spectator if `seat` is None.

    `view`, `moves`, `steps`, `offer_steps`, `log_length`, `winning_team`, `board_owners` and
    `partial_move` are for Kibitz's own packages, and may change in any release.
    """

    seat: int | None
    players: int
    to_act: tuple[int, ...]
    legal_moves: list[str]
    prompt: str
    sealed_move: str | None  # the seat's own, until all are in
    result: Result | None
    steps = NO_STEPS

    def __init__(
        self, loaded: LoadedGame, state: State, seat: int | None, *, show_all: bool = False
    ) -> None:
        self._loaded = loaded
        self.moves = [] if seat is None else referee.legal_moves(state, SEATS[seat])
        self.view = state.view(seat, show_all=show_all)
        self.seat = seat
        self.players = state.game.players
        self.to_act = tuple(map(int, state.to_act))
        self.legal_moves = list(map(str, self.moves))
        self.prompt = state.decision.prompt if state.decision and self.moves else ""
        sealed = None if seat is None else state.sealed.get(SEATS[seat])
        self._sealed = sealed
        self.sealed_move = str(sealed) if sealed else None
        self.result = state.result
        self._story = state.story_heard_by(seat)
        self.log_length = len(self._story)
        self._history = state.history.seen_by(seat)
        self._before = state.before_last_move
        self._sees_all = show_all or bool(state.ending and state.ending.reveal)

    def offer_steps(self, steps: Steps) -> None:
        """Offer the next steps of the big moves, in place of the sample of them in `moves`."""
        self.steps = steps
        self.legal_moves = list(map(str, [*listed_moves(self.moves, steps), *steps.offered]))

    @cached_property
    def log(self) -> list[str]:
        """The story so far, as this seat heard it."""
        return self._story[: self.log_length]

    @cached_property
    def history(self) -> list[SeenMove]:
        """The moves that have taken effect, each with as much of its text as this seat knows."""
        return self._history.moves()

    @cached_property
    def teams(self) -> tuple[str | None, ...]:
        """The name of each seat's team. It is empty for a seat on no team, and None if unknown."""
        return known_teams(self.view, sees_all=self._sees_all)

    @property
    def winning_team(self) -> str:
        """What to call the winners, if they are one team and this seat knows which."""
        return winning_team(self.teams, self.result.winners) if self.result else ""

    def __deepcopy__(self, memo: object) -> Observation:
        duplicate = copy.copy(self)  # Nothing in it but these three lists can be changed.
        duplicate.legal_moves, duplicate.log = list(self.legal_moves), list(self.log)
        duplicate.history = list(self.history)
        return duplicate

    def to_json(self) -> dict[str, Any]:
        """Plain data. In `view`, whatever the seat does not know is null."""
        game, options, fields = self._describe_game()
        return {
            "game": game,
            "players": self.players,
            "options": options,
            "seat": self.seat,
            "to_act": list(self.to_act),
            "view": fields,
            "prompt": self.prompt,
            "legal_moves": list(self.legal_moves),
            "sealed_move": self.sealed_move,
            "log": list(self.log),
            "history": [{"seat": seat, "move": move} for seat, move in self.history],
            "teams": list(self.teams),
            "result": self.result and self.result.to_json(),
        }

    def scene(self) -> Scene:
        """The table as this seat sees it, with a note for each legal move or clause."""
        describe = self._loaded.scene
        try:
            with Budget():
                game, viewer = self.view.game, None if self.seat is None else SEATS[self.seat]
                if describe is default_scene:
                    # `moves` has only a sample of the big moves, which may miss a card on offer.
                    examples = [Move(s.type, s.example) for s in self.steps.offered if s.example]
                    question = self.view.frames[-1].question if self.view.frames else None
                    source = question.zone if question else None
                    scene = default_scene(game, viewer, [*self.moves, *examples], source)
                else:
                    scene = describe(game, viewer)
                if not isinstance(scene, Scene):
                    raise RulesError("scene() must return a Scene, as in `return Scene([...])`")
                if self.view.spec.teams:
                    scene = with_teams(scene, self.teams)
                if self.view.spec.constants.boards:
                    latest = self._history.whole_moves(self._before.moves)
                    scene = with_last_move(scene, game, self._before, latest)
                    if self._sealed and viewer is not None:
                        owners = board_owners(scene, game, viewer, self._sealed.clauses)
                        scene = with_sealed_move(scene, self._sealed, viewer, owners)
                asked = {str(clause): clause.type.about for clause in clauses_of(self.moves)}
                asked |= {str(step): step.type.about for step in self.steps.offered}
                return for_viewer(scene, asked, self.view.spec.with_game_names, self.view.asking)
        except Exception as error:
            raise blame(error, describe.__code__.co_filename) from error

    def board_owners(self, scene: Scene) -> dict[Move, Owners]:
        """Where each seat has a copy of a board, whose copies the legal clauses are made on."""
        if self.seat is None or not self.view.spec.constants.boards:
            return {}
        with Budget():
            return board_owners(scene, self.view.game, SEATS[self.seat], clauses_of(self.moves))

    def complete(self, text: str) -> str:
        """The move that `text` abbreviates, as `bail board` does `bailout Boardwalk`."""
        if step := self.partial_move().big_step(text):
            return str(step)
        parser = move_parser(self.view.spec, self.players).knowing(self.moves)
        return str(parser.complete(text, self.moves))

    def partial_move(self) -> PartialMove:
        """An empty move, for a person to fill in one clause at a time."""
        return PartialMove(move_parser(self.view.spec, self.players), self.moves, self.steps)

    def _describe_game(self) -> tuple[str, dict[str, Any], dict[str, Any]]:
        """The game's name, its options and its fields, as JSON."""
        return self._loaded.name, to_json(vars(self.view.game.options)), self.view.fields_json()
