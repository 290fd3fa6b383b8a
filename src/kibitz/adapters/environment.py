"""Presents any game as a PettingZoo environment, in which agents take turns."""

import operator
import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from kibitz.adapters.actions import ActionEncoder, ActionSequence, MoveBuilder
from kibitz.adapters.observations import ObservationEncoder
from kibitz.bots.rewards import rewards
from kibitz.engine import limits
from kibitz.engine.components.boards.board import Board
from kibitz.engine.components.chance import checked_seed, derived_seed
from kibitz.engine.errors import IllegalMove
from kibitz.engine.loader.registry import LoadedGame, find_game
from kibitz.engine.loader.settings import with_settings
from kibitz.engine.model.moves import Move
from kibitz.engine.model.steps import Step
from kibitz.engine.play.config import MatchConfig
from kibitz.engine.play.match import Match
from kibitz.engine.play.observation import Observation
from kibitz.util.errors import KibitzError
from kibitz.util.text import listed, quoted

_RENDER_MODES = ["ansi", "human"]
_Pickled = tuple[dict[str, Any], LoadedGame, dict[str, Any], bool]
_NOT_PICKLED = {"_config", "_actions", "_observations", "_match", "_seen", "_builder"}


class Environment(AECEnv):  # type: ignore[misc]
    """Sealed moves are asked for in seat order, and nobody sees one until all are in."""

    def __init__(
        self,
        game: str | os.PathLike[str],
        players: int | None,
        options: Mapping[str, object] | None,
        render_mode: str | None,
    ) -> None:
        super().__init__()
        if render_mode not in (None, *_RENDER_MODES):
            modes = listed(_RENDER_MODES, "or")
            raise KibitzError(f"The render_mode is {modes}, not {quoted(render_mode)}.")
        loaded, chosen = with_settings(find_game(game), options)
        self._prepare(config := MatchConfig.checked(loaded, players, None, chosen))
        count, encoder = config.players, self._observations
        self._next_seed: int | None = None

        self.render_mode = render_mode
        name = config.loaded.name.removesuffix(".py")
        self.metadata = {"name": name, "render_modes": _RENDER_MODES, "is_parallelizable": False}
        self.possible_agents = [f"player_{seat}" for seat in range(count)]
        self.action_names = tuple(self._actions.names)
        self.observation_layout = dict(encoder.layout)
        self.plane_layout = {key: dict(planes.layout) for key, planes in encoder.planes.items()}
        width = len(self.action_names)
        self.action_spaces = {agent: spaces.Discrete(width) for agent in self.possible_agents}
        self.observation_spaces = {agent: self._new_space() for agent in self.possible_agents}

    def _new_space(self) -> spaces.Dict:
        encoder = self._observations
        lows, highs = encoder.planes_in(encoder.low), encoder.planes_in(encoder.high)
        parts: dict[str, Any] = {
            "observation": spaces.Box(encoder.low, encoder.high),
            "action_mask": spaces.Box(0, 1, (len(self.action_names),), np.int8),
            **{key: spaces.Box(lows[key], highs[key]) for key in lows},
        }
        return spaces.Dict(**parts)

    def _prepare(self, config: MatchConfig) -> None:
        self._config, spec, count = config, config.spec, config.players
        self._actions = ActionEncoder(spec, count)
        self._observations = ObservationEncoder(spec, count, self._actions)
        self._match: Match | None = None

    def __getstate__(self) -> _Pickled:
        """Whatever is made of the game's own classes is left out, and made again from a record."""
        kept = {name: value for name, value in vars(self).items() if name not in _NOT_PICKLED}
        record, begun = (self._match or self._config).record(), self._match is not None
        return kept, self._config.loaded, record, begun

    def __setstate__(self, state: _Pickled) -> None:
        kept, loaded, record, begun = state
        self.__dict__ = dict(kept)
        seed = int(record["seed"])
        loaded, options = with_settings(loaded, record["options"])
        self._prepare(MatchConfig.checked(loaded, record["players"], seed, options))
        if begun:
            self._match = Match(self._config)
            for entry in record["moves"]:
                self._match.play(entry["seat"], entry["move"])
            self._ask_next_agent()
            for action in self._given:
                self._take(action)

    @property
    def match(self) -> Match:
        """The game in play, with every secret. It is for its record, and not for an agent."""
        if self._match is None:
            raise KibitzError("Call reset() first.")
        return self._match

    @property
    def boards(self) -> dict[str, Board]:
        """The board that each key of planes describes."""
        return {key: planes.board for key, planes in self._observations.planes.items()}

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[self.possible_agents[self._seat(agent)]]

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[self.possible_agents[self._seat(agent)]]

    def reset(self, seed: int | None = None, options: object = None) -> None:
        """One seed fixes the games that follow too. A game's options are given to `new_env`."""
        seed = checked_seed(self._next_seed if seed is None else seed)
        self._match = Match(replace(self._config, seed=seed))
        self._next_seed = derived_seed("next game", seed)
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[0]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._sealed: dict[int, ActionSequence] = {}
        self._lines_shown = 0
        self._advance()

    def observe(self, agent: str) -> dict[str, Any]:
        seat, match = self._seat(agent), self.match
        mask = np.zeros(len(self.action_names), np.int8)
        if self._seen and self._seen.seat == seat:
            seen, chosen, moves = self._seen, self._builder.taken, self._builder.moves
            mask[list(self._builder.legal_actions)] = 1
        else:
            seen = match.observe(seat)
            chosen, moves = self._sealed[seat] if seen.sealed_move else (), seen.moves
        row = self._observations.encode(seen, chosen, moves)
        planes = {key: one.copy() for key, one in self._observations.planes_in(row).items()}
        return {"observation": row, "action_mask": mask, **planes}

    def step(self, action: Any) -> None:
        """An action that is masked out raises IllegalMove, and changes nothing."""
        match = self.match
        if self._seen is None:
            if action is not None or not self.agents:
                raise IllegalMove("The game is over: step each agent with None, and then reset().")
            self._was_dead_step(action)
            return
        seat = self._seat(self.agent_selection)
        self._given += (self._validate(action),)
        if move := self._take(self._given[-1]):
            self._sealed[seat] = self._builder.taken
            try:
                match.play(seat, str(move))
            finally:
                self._advance()
            if self.render_mode == "human":
                self.render()

    def _take(self, action: int) -> Move | None:
        """Return the move once it is whole. A step of a big move is played at once."""
        chosen = self._builder.take(action)
        if not isinstance(chosen, Step):
            return chosen
        if chosen.is_whole:
            return chosen.move
        self.match.play(self.match.to_act[0], str(chosen))
        self._ask_next_agent()
        return None

    def render(self) -> str | None:
        """Return the story that a spectator has heard or, in human mode, print its new lines."""
        log = self.match.observe(None).log
        if self.render_mode != "human":
            return "\n".join(log)
        for line in log[self._lines_shown :]:
            print(line)
        self._lines_shown = len(log)
        return None

    def close(self) -> None:
        """There is nothing to release."""

    def _advance(self) -> None:
        match = self.match
        self._given: ActionSequence = ()  # the actions that the agent has given towards its move
        self._ask_next_agent()
        if result := match.result:
            earned = rewards(self._config.spec, result.scores, result.winners)
            for seat, agent in enumerate(self.possible_agents):
                self.rewards[agent], self.terminations[agent] = earned[seat], True
                self.infos[agent] = {"won": seat in result.winners}
            self._accumulate_rewards()
        elif self._seen is None:
            self.truncations = dict.fromkeys(self.agents, True)

    def _ask_next_agent(self) -> None:
        match = self.match
        self._seen: Observation | None = None  # what the seat that is choosing sees
        if match.to_act and match.moves_made < limits.MOVES:
            self._seen = match.observe(match.to_act[0])
            self._builder = MoveBuilder(self._actions, self._seen.moves, self._seen.steps)
            self.agent_selection = self.possible_agents[match.to_act[0]]

    def _seat(self, agent: str) -> int:
        if agent not in self.possible_agents:
            agents = listed(self.possible_agents)
            raise KibitzError(f"There is no agent {quoted(agent)}: they are {agents}.")
        return self.possible_agents.index(agent)

    def _validate(self, action: Any) -> int:
        try:
            number = operator.index(action)
        except TypeError:
            number = -1
        if number not in range(len(self.action_names)):
            last = len(self.action_names) - 1
            raise IllegalMove(f"An action is a number from 0 to {last}, not {quoted(action)}.")
        if number not in self._builder.legal_actions:
            name = self.action_names[number]
            raise IllegalMove(f"Action {number} ({name}) is not open now; see the action_mask.")
        return number
