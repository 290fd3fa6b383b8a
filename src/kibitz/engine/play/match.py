"""One game being played: the one path that every move takes."""

from __future__ import annotations

import copy
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from kibitz.engine import limits
from kibitz.engine.analysis.source import blame
from kibitz.engine.components.chance import GENERATORS, SecureRandom, checked_seed
from kibitz.engine.components.seats import SEATS, Seat
from kibitz.engine.errors import IllegalMove, RulesError
from kibitz.engine.guards.write_guard import SCORES
from kibitz.engine.knowledge.card_tracker import CardTracker
from kibitz.engine.knowledge.observation import Observation
from kibitz.engine.loader.registry import LoadedGame, find_game
from kibitz.engine.model.moves import Move
from kibitz.engine.model.options import Options
from kibitz.engine.model.types import to_json
from kibitz.engine.notation.parser import move_parser
from kibitz.engine.play.referee import Referee, Result
from kibitz.engine.play.stated_position import apply_stated_position
from kibitz.util.errors import KibitzError
from kibitz.util.text import listed, quoted, sentence

FORMAT = 1  # of records
ENGINE = 2  # raised whenever the same rules, seed and moves may give another game than they did
BY_HAND = "game master"  # the `rules` of a record that a person refereed


@dataclass(frozen=True)
class MatchConfig:
    """Everything that fixes a match but its moves."""

    listing: LoadedGame
    players: int
    options: Options
    seed: int
    generator: str = SecureRandom.name
    position: Mapping[str, Any] | None = None
    rolls: Sequence[int] = ()

    @classmethod
    def checked(
        cls,
        listing: LoadedGame,
        players: object,
        seed: object,
        options: object,
        generator: str = SecureRandom.name,
        position: Any = None,
        rolls: Any = (),
    ) -> MatchConfig:
        rules = listing.rules
        if not isinstance(rolls, list | tuple) or any(type(r) is not int or r < 1 for r in rolls):
            raise KibitzError(f"Stated rolls are a list of numbers from 1, not {quoted(rolls)}.")
        return cls(
            listing,
            rules.checked_players(players),
            rules.checked_options(options),
            checked_seed(seed),
            generator,
            copy.deepcopy(position),
            tuple(rolls),
        )

    def record(self) -> dict[str, Any]:
        """Of a match in which nothing has happened."""
        stated = {"position": to_json(self.position), "rolls": list(self.rolls)}
        return {
            "format": FORMAT,
            "engine": ENGINE,
            "game": self.listing.name,
            "rules": self.listing.version,
            "players": self.players,
            "options": to_json(vars(self.options)),
            "generator": self.generator,
            "seed": str(self.seed),  # as text, since JavaScript would round it
            **{key: value for key, value in stated.items() if value},
            "moves": [],
            "log": [],
            "result": None,
        }


class Match:
    """A game in play. Get one from `new_match` or `replay`."""

    def __init__(self, opening: MatchConfig) -> None:
        self._opening = opening
        self._rules = opening.listing.rules
        self._grammar = move_parser(self._rules, opening.players)
        self._rebuild([])

    def __repr__(self) -> str:
        return f"<Match of {self._rules.title}: {self.players} players, {self.moves_made} moves>"

    def __copy__(self, memo: object = None) -> Match:
        twin = Match(self._opening)
        twin._rebuild(self._referee.moves)
        return twin

    __deepcopy__ = __copy__

    def __reduce__(self) -> tuple[object, ...]:
        return replay, (self.record(), self._opening.listing.file)

    @property
    def players(self) -> int:
        return self._opening.players

    @property
    def to_act(self) -> tuple[int, ...]:
        """The seats that owe a move. Empty at the end."""
        return tuple(map(int, self._referee.to_act))

    @property
    def moves_made(self) -> int:
        """How many moves have been made, sealed ones included."""
        return len(self._referee.moves)

    @property
    def result(self) -> Result | None:
        return self._referee.result

    def legal_moves(self, seat: int) -> list[str]:
        """The moves open to a seat. Empty if it owes none."""
        mover = self._seat(seat)
        try:
            return [str(move) for move in self._referee.legal(mover)]
        except Exception as error:
            raise self._fault(error) from error

    def play(self, seat: int, move: str) -> None:
        """Make a move, given as text. IllegalMove says why not, and changes nothing."""
        mover, referee = self._seat(seat, IllegalMove), self._referee
        if mover not in referee.to_act:
            raise IllegalMove(self._rules.named(self._why_not_asked(mover)))
        if len(referee.moves) >= limits.MOVES:
            raise KibitzError(f"A match has at most {limits.MOVES:,} moves.")
        chosen = self._grammar.exact(move)
        try:
            if chosen is None:
                refusal: IllegalMove = self._grammar.complaint(move, referee.legal(mover))
            elif reason := referee.refusal(mover, chosen):
                refusal = IllegalMove(f"You can't {chosen}: {self._rules.named(sentence(reason))}")
            else:
                return self._submit(mover, chosen)
        except (Exception, SystemExit) as error:
            raise self._fault(error) from error
        raise refusal

    def retract(self, seat: int) -> None:
        """Take back a sealed move, before the last is in. It leaves the record."""
        mover = self._seat(seat, IllegalMove)
        if mover not in self._referee.sealed:
            raise IllegalMove(self._rules.named(f"{mover} has no sealed move to take back."))
        self._referee.retract(mover)

    def observe(self, seat: int | None) -> Observation:
        """All that a seat knows. None is a spectator."""
        viewer = None if seat is None else int(self._seat(seat))
        referee = self._referee
        if viewer not in self._memories:
            self._memories[viewer] = CardTracker(
                self._rules.cards, len(referee.layout.holders), viewer
            )
        memory = self._memories[viewer]
        memory.catch_up(referee.layout.journal)
        known = None if referee.revealed else memory
        try:
            return Observation(self._opening.listing, referee, known, viewer, self._log(viewer))
        except Exception as error:
            raise self._fault(error) from error

    def position(self) -> dict[str, Any]:
        """Every field with every secret, for tests. Show it to no player."""
        game = self._referee.game
        fields = {name: getattr(game, name) for name in self._rules.fields}
        try:
            with self._referee.guard.read_only(SCORES):
                return dict(to_json(fields | game.position()))
        except Exception as error:
            raise self._fault(error) from error

    def record(self) -> dict[str, Any]:
        """The match as JSON-ready data, which `replay` turns back. It holds every secret."""
        referee = self._referee
        return self._opening.record() | {
            "moves": [{"seat": int(seat), "move": str(move)} for seat, move in referee.moves],
            "log": [{"after": made, "to": to, "text": text} for text, to, made in referee.events],
            "result": self.result and self.result.to_json(),
        }

    def _log(self, viewer: int | None) -> list[str]:
        """Not a copy, which would cost more the longer the game. It goes on growing."""
        events, (read, log) = self._referee.events, self._logs.get(viewer, (0, []))
        log += [text for text, to, _ in events[read:] if to is None or to == viewer]
        self._logs[viewer] = len(events), log
        return log

    def _unmasked(self) -> Observation:
        """A spectator's view with every secret in it, for going over a finished game."""
        return Observation(self._opening.listing, self._referee, None, None, self._log(None))

    def _submit(self, seat: Seat, move: Move) -> None:
        made = len(self._referee.moves)
        try:
            self._referee.submit(seat, move)
        except BaseException:  # the rules may have stopped half way
            self._rewind(made)
            raise

    def _rewind(self, moves_made: int) -> None:
        self._rebuild(self._referee.moves[:moves_made])

    def _rebuild(self, moves: Sequence[tuple[Seat, Move]]) -> None:
        opening = self._opening
        chance = GENERATORS[opening.generator](opening.seed)
        try:
            referee = Referee(self._rules, opening.players, opening.options, chance, opening.rolls)
            referee.set_up()
            if opening.position is not None:
                apply_stated_position(referee, opening.position)
            referee.start()
            for seat, move in moves:
                referee.submit(seat, move)
        except (Exception, SystemExit) as error:
            raise self._fault(error) from error
        self._referee = referee
        self._memories: dict[int | None, CardTracker] = {}
        self._logs: dict[int | None, tuple[int, list[str]]] = {}  # events read, and lines heard

    def _fault(self, error: BaseException) -> KibitzError:
        if type(error) is KibitzError:  # the caller's doing, such as a stated roll
            return KibitzError(str(error))
        if isinstance(error, IllegalMove):
            why = RulesError("raise IllegalMove in the move's own method, not in a helper")
            error = why.with_traceback(error.__traceback__)
        return blame(error, self._rules.file)

    def _seat(self, seat: Any, error: type[KibitzError] = KibitzError) -> Seat:
        if isinstance(seat, bool | float) or seat not in range(self.players):
            raise error(f"There is no seat {quoted(seat)}: seats are 0 to {self.players - 1}.")
        return SEATS[int(seat)]

    def _why_not_asked(self, seat: Seat) -> str:
        if self.result:
            return "The game is over."
        if seat in self._referee.sealed:
            return "Your move is already sealed. Take it back to choose another."
        return f"It is not your move: the game is waiting for {listed(self._referee.to_act)}."


def new_match(
    game: str | os.PathLike[str],
    players: int | None = None,
    seed: int | None = None,
    options: Mapping[str, object] | None = None,
    *,
    position: Mapping[str, object] | None = None,
    rolls: Sequence[int] = (),
) -> Match:
    """Start a built-in game, or the game in a `.py` file.

    Without a seed the deal is secret. `position` states fields, such as hands, in place of what
    set-up gave, and `rolls` are what the first dice will show.
    """
    listing = find_game(game)
    return Match(
        MatchConfig.checked(listing, players, seed, options, position=position, rolls=rolls)
    )


def replay(record: Mapping[str, Any], game: str | os.PathLike[str] | None = None) -> Match:
    """The match that a record holds. For a designer's game, give the path of its file."""
    from kibitz.engine.play.record import opened  # Pydantic is slow to import

    return opened(record, game)
