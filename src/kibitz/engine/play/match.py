"""A game in play, as programs use it. Every move that a person or a program makes comes here."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from enum import Enum
from functools import partial
from typing import Any

from kibitz.engine import limits
from kibitz.engine.components.chance import GENERATORS
from kibitz.engine.components.seats import SEATS, Seat
from kibitz.engine.errors import IllegalMove, UnreadableMove
from kibitz.engine.guards.write_guard import SCORES
from kibitz.engine.loader.registry import find_game
from kibitz.engine.loader.settings import with_settings
from kibitz.engine.model.big_moves import sampled_types
from kibitz.engine.model.moves import Move
from kibitz.engine.model.nested_values import BadValue
from kibitz.engine.model.spelling import to_json
from kibitz.engine.model.steps import Step, listed_moves
from kibitz.engine.notation.parser import ambiguity_error, is_written, move_parser
from kibitz.engine.notation.step_parser import has_dots, spelt_steps
from kibitz.engine.play import referee
from kibitz.engine.play.config import MatchConfig
from kibitz.engine.play.drafts import Drafts
from kibitz.engine.play.meanings import best_fitting
from kibitz.engine.play.misfits import with_line
from kibitz.engine.play.observation import Observation
from kibitz.engine.play.offered_records import offered_records
from kibitz.engine.play.state import Result, State
from kibitz.engine.play.stated_cells import full_cell_names
from kibitz.engine.play.stated_position import apply_stated_position
from kibitz.util.errors import KibitzError
from kibitz.util.text import listed, quoted, sentence


class Match:
    """A game in play. Get one from `new_match` or `replay`.

    `config`, `state`, `read`, `submit`, `resume`, `rewind` and `observe_all` are for Kibitz's own
    packages, and may change in any release.
    """

    def __init__(self, config: MatchConfig, state: State | None = None) -> None:
        self.config = config
        self._spec = config.spec
        self._parser = move_parser(self._spec, config.players)
        self.state = state or self._state_after([])
        self._kept_drafts = Drafts(self.state)

    def __repr__(self) -> str:
        return f"<Match of {self._spec.title}: {self.players} players, {self.moves_made} moves>"

    def __copy__(self, memo: object = None) -> Match:
        duplicate = Match(self.config, self.state.clone())
        duplicate._drafts.begun.update(self._drafts.begun)
        return duplicate

    __deepcopy__ = __copy__

    def __reduce__(self) -> tuple[object, ...]:
        config, moves = self.config, [(int(seat), str(move)) for seat, move in self.state.moves]
        moves += [(int(seat), str(step)) for seat, step in self._drafts.begun.items()]
        options = to_json(vars(config.options))
        settings = options, config.generator, to_json(config.position), config.rolls
        return _unpickled, (moves, config.loaded, config.players, config.seed, *settings)

    @property
    def players(self) -> int:
        return self.config.players

    @property
    def to_act(self) -> tuple[int, ...]:
        """The seats that owe a move. It is empty at the end."""
        return tuple(map(int, self.state.to_act))

    @property
    def moves_made(self) -> int:
        """How many moves have been made, sealed ones included."""
        return len(self.state.moves)

    @property
    def result(self) -> Result | None:
        return self.state.result

    @property
    def _drafts(self) -> Drafts:
        if not self._kept_drafts.serves(self.state):
            self._kept_drafts = Drafts(self.state)
        return self._kept_drafts

    def legal_moves(self, seat: int) -> list[str]:
        """The moves open to a seat. It is empty if the seat owes none.

        A move with too many ways to list is offered as its next steps, which end in ` ...`.
        """
        mover = self._checked_seat(seat)
        try:
            legal = self._drafts.legal_moves(mover)
            steps = self._drafts.steps(mover, legal)
            return [str(move) for move in (*listed_moves(legal, steps), *steps.offered)]
        except Exception as error:
            raise referee.explain_fault(error, self._spec) from error

    def play(self, seat: int, move: str) -> None:
        """Make a move, given as text. If it is illegal, nothing changes and the error says why."""
        if (chosen := self.read(seat, move)) is None:
            return
        try:
            self.submit(SEATS[int(seat)], chosen)
        except (Exception, SystemExit) as error:
            raise referee.explain_fault(error, self._spec) from error

    def read(self, seat: int, move: str) -> Move | None:
        """Return the legal move that the text spells. A step of a big move is kept instead."""
        mover, state = self._checked_seat(seat, IllegalMove), self.state
        if mover not in state.to_act:
            raise IllegalMove(self._spec.with_game_names(self._why_not_asked(mover)))
        if len(state.moves) >= limits.MOVES:
            raise KibitzError(f"A match has at most {limits.MOVES:,} moves.")
        parser = self._parser
        assert state.decision is not None
        if parser.reads_text or state.decision.move_types[-1].is_built_in:
            parser = parser.knowing(
                self._known_moves(mover), partial(offered_records, state, mover)
            )
        meanings = parser.meanings(move)
        refusal: IllegalMove | None
        try:
            fitting = best_fitting(state, mover, meanings)
            chosen = next(iter(fitting), None)
            legal = self._drafts.legal_moves(mover) if chosen is None or has_dots(move) else []
            steps = spelt_steps(parser, move, sampled_types(legal)) if legal else []
            step = next(iter(best_fitting(state, mover, steps)), None)
            if step and not step.is_whole:
                if (refusal := self._take_step(mover, move, step, legal)) is None:
                    return None
            elif chosen is None:
                refusal = parser.explain_unreadable(move, legal)
            elif reason := referee.why_illegal(state, mover, chosen):
                refusal = self._refusal(chosen, reason)
            elif fitting[1:] and not is_written(chosen, move):
                refusal = ambiguity_error(move, fitting)
            else:
                return chosen
        except (Exception, SystemExit) as error:
            raise referee.explain_fault(error, self._spec) from error
        raise refusal

    def _known_moves(self, seat: Seat) -> list[Move]:
        """The legal moves, and one for each step that is on offer."""
        try:
            legal = self._drafts.legal_moves(seat)
            return [*legal, *self._drafts.steps(seat, legal).examples]
        except Exception as error:
            raise referee.explain_fault(error, self._spec) from error

    def _take_step(
        self, seat: Seat, text: str, step: Step, legal: Sequence[Move]
    ) -> IllegalMove | None:
        if not has_dots(text):
            hint = f"To choose it a step at a time, play {quoted(str(step))}."
            return UnreadableMove(f"{quoted(text)} is not a whole move. {hint}")
        reason = self._drafts.begin(seat, step, legal)
        return self._refusal(step, reason) if reason else None

    def _refusal(self, move: Move | Step, reason: str) -> IllegalMove:
        return IllegalMove(f"You can't {move}: {self._spec.with_game_names(sentence(reason))}")

    def resume(self, seat: int, step: str) -> None:
        """Put a seat's big move at this step. With any other text, it has begun none."""
        begun = self._drafts.begun
        if str(begun.get(SEATS[seat], "")) != step:
            begun.pop(SEATS[seat], None)
            if has_dots(step):
                with suppress(IllegalMove):
                    self.read(seat, step)

    def retract(self, seat: int) -> None:
        """Take back the steps of a big move, or a sealed move before the last is in."""
        mover = self._checked_seat(seat, IllegalMove)
        if self._drafts.begun.pop(mover, None):
            return
        if mover not in self.state.sealed:
            raise IllegalMove(
                self._spec.with_game_names(f"{mover} has no sealed move to take back.")
            )
        referee.retract(self.state, mover)

    def observe(self, seat: int | None) -> Observation:
        """All that a seat knows. None is a spectator."""
        viewer = None if seat is None else int(self._checked_seat(seat))
        try:
            seen = Observation(self.config.loaded, self.state, viewer)
            if viewer is not None and sampled_types(seen.moves):
                seen.offer_steps(self._drafts.steps(SEATS[viewer], seen.moves))
            return seen
        except Exception as error:
            raise referee.explain_fault(error, self._spec) from error

    def position(self) -> dict[str, Any]:
        """Every field with every secret, for tests. Show it to no player."""
        game = self.state.game
        fields = {name: getattr(game, name) for name in self._spec.fields}
        try:
            with self.state.zones.guard.read_only(SCORES):
                return dict(to_json(fields | game.position(), full_cell_names(self._spec)))
        except Exception as error:
            raise referee.explain_fault(error, self._spec) from error

    def record(self) -> dict[str, Any]:
        """The match as JSON-ready data, which `replay` turns back. It holds every secret."""
        state = self.state
        return self.config.record() | {
            "moves": [{"seat": int(seat), "move": str(move)} for seat, move in state.moves],
            "log": [{"after": made, "to": to, "text": text} for text, to, made in state.story],
            "result": self.result and self.result.to_json(),
        }

    def observe_all(self) -> Observation:
        """A spectator's observation with every secret in it, for going over a finished game."""
        return Observation(self.config.loaded, self.state, None, show_all=True)

    def submit(self, seat: Seat, move: Move) -> None:
        """Make a move that is known to be legal. If the rules fail half way, it is undone."""
        made = len(self.state.moves)
        self._kept_drafts.begun.pop(seat, None)
        try:
            referee.submit(self.state, seat, move)
        except BadValue as error:
            self.rewind(made)
            trial = self.state.clone()
            raise with_line(error, trial, lambda: referee.submit(trial, seat, move)) from None
        except BaseException:
            self.rewind(made)
            raise

    def rewind(self, moves_made: int) -> None:
        """Go back to an earlier move, by playing again from the start."""
        self.state = self._state_after(self.state.moves[:moves_made])

    def _state_after(self, moves: Sequence[tuple[Seat, Move]]) -> State:
        try:
            state = self._blank_state()
            try:
                self._begin(state)
            except BadValue as error:
                state = self._blank_state()
                raise with_line(error, state, lambda: self._begin(state)) from None
            for seat, move in moves:
                referee.submit(state, seat, move)
        except (Exception, SystemExit) as error:
            raise referee.explain_fault(error, self._spec) from error
        return state

    def _blank_state(self) -> State:
        config = self.config
        chance = GENERATORS[config.generator](config.seed)
        return State(self._spec, config.players, config.options, chance, config.rolls)

    def _begin(self, state: State) -> None:
        referee.set_up(state)
        if self.config.position is not None:
            apply_stated_position(state, self.config.position)
        referee.start(state)

    def _checked_seat(self, seat: Any, error: type[KibitzError] = KibitzError) -> Seat:
        if isinstance(seat, bool | float) or seat not in range(self.players):
            raise error(f"There is no seat {quoted(seat)}: seats are 0 to {self.players - 1}.")
        return SEATS[int(seat)]

    def _why_not_asked(self, seat: Seat) -> str:
        if self.result:
            return "The game is over."
        if seat in self.state.sealed:
            return "Your move is already sealed. Take it back to choose another."
        return f"It is not your move: the game is waiting for {listed(self.state.to_act)}."


def new_match(
    game: str | os.PathLike[str],
    players: int | None = None,
    seed: int | None = None,
    options: Mapping[str, object] | None = None,
    *,
    position: Mapping[str, object] | None = None,
    rolls: Sequence[int | str | Enum] = (),
) -> Match:
    """Start a built-in game, or the game in a `.py` file.

    `options` may also change a card, as in `{"Golden Goose.cost": 7}`.
    Without a seed the deal is secret. `position` states fields, such as hands, in place of what
    set-up gave, and `rolls` are what the first dice will show.
    """
    loaded, options = with_settings(find_game(game), options)
    config = MatchConfig.checked(loaded, players, seed, options, position=position, rolls=rolls)
    return Match(config)


def _unpickled(moves: Sequence[tuple[int, str]], *config: Any) -> Match:
    match = Match(MatchConfig.checked(*config))
    for seat, move in moves:
        match.play(seat, move)
    return match
