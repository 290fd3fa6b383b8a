"""Adapts the engine's `Match` to the `HostedGame` interface."""

import functools
import secrets
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from kibitz.bots.background.learner import BackgroundLearner
from kibitz.bots.registry import built_in_bot
from kibitz.engine import limits
from kibitz.engine.components.seats import SEATS
from kibitz.engine.errors import RulesError, UnreadableMove
from kibitz.engine.loader.registry import LoadedGame
from kibitz.engine.model.big_moves import may_be_big
from kibitz.engine.model.spelling import to_json
from kibitz.engine.model.steps import Step, listed_moves
from kibitz.engine.notation.absent_moves import absent_moves, keep_chosen_clauses
from kibitz.engine.notation.parser import move_parser
from kibitz.engine.play.config import MatchConfig
from kibitz.engine.play.disclosure import disclosure_test
from kibitz.engine.play.match import Match
from kibitz.engine.play.observation import Observation
from kibitz.engine.play.offers import Offer, offer_in
from kibitz.engine.play.state import Result
from kibitz.hosting.errors import NotNow
from kibitz.hosting.game.hints import Hint, give_hint
from kibitz.hosting.game.hosted_game import GameView, MoveContext, MoveMade, Reveal, TimeAllowed
from kibitz.hosting.game.outcomes import NO_REPLAY, MoveOutcome, outcome_of, require_same
from kibitz.util.errors import KibitzError

KIND = "match"
_LINE_SECONDS, _REVEAL_SECONDS, _MAX_LINES = 0.4, 2.5, 8


def config_to_json(config: MatchConfig) -> dict[str, Any]:
    return {
        "rules": config.loaded.version,
        "options": to_json(vars(config.options)),
        "generator": config.generator,
        "seed": str(config.seed),
    }


def config_from_json(loaded: LoadedGame, players: int, stored: Mapping[str, Any]) -> MatchConfig:
    seed = int(stored["seed"])
    return MatchConfig.checked(loaded, players, seed, stored["options"], stored["generator"])


class HostedMatch:
    def __init__(self, config: MatchConfig) -> None:
        self.config = config
        self.match = Match(config)
        self.needs_reload = False
        self._story_length = 0  # The story had this many lines before the last move.
        self._reveals: list[tuple[dict[int | None, Observation], float]] = []
        self._offer: tuple[object, Offer | None] = None, None  # It is kept for one decision.

    @property
    def to_act(self) -> tuple[int, ...]:
        return self.match.to_act

    @property
    def result(self) -> Result | None:
        return self.match.result

    @property
    def roles(self) -> tuple[str, ...]:
        return self.match.config.spec.seat_names[: self.match.players]

    @property
    def moves_made(self) -> int:
        return self.match.moves_made

    @property
    def offer(self) -> Offer | None:
        state = self.match.state
        if not state.spec.has_coroutines or state.sealed:  # A window seals nothing until it closes.
            return None
        if self._offer[0] is not state.decision:
            offer = None
            with suppress(Exception):  # A fault in the rules is reported when the moves are listed.
                offer = offer_in(state)
            self._offer = state.decision, offer
        return self._offer[1]

    def read(self, seat: int, text: str) -> str:
        try:
            return str(self.match.read(seat, text))
        except UnreadableMove:
            return str(self.match.read(seat, self.match.observe(seat).complete(text)))

    def submit(self, seat: int, text: str, context: MoveContext) -> MoveMade:
        match, state = self.match, self.match.state
        if match.moves_made >= limits.MOVES:
            raise RulesError(f"The game did not end in {limits.MOVES:,} moves.")
        story_length, made = len(state.story), len(state.moves)
        lines_read, reveals = story_length, []
        disclosure_of = disclosure_test(state, SEATS[seat]) if context.among_friends else None

        def reading_time() -> float:
            nonlocal lines_read
            lines, lines_read = (
                sum(e.to is None for e in state.story[lines_read:]),
                len(state.story),
            )
            return _LINE_SECONDS * min(lines, _MAX_LINES)

        def linger() -> None:
            observed = {viewer: match.observe(viewer) for viewer in (None, *range(match.players))}
            reveals.append((observed, _REVEAL_SECONDS + reading_time()))

        state.on_linger = linger
        try:
            match.play(seat, text)
        except UnreadableMove:
            match.play(seat, match.observe(seat).complete(text))
        finally:
            state.on_linger = None
            # Rules that fail half way are rewound, by a replay that nothing has confirmed.
            self.needs_reload = len(state.moves) > made
        self.needs_reload, self._story_length = False, story_length
        move, reading = state.moves[-1][1], None
        if not state.sealed:
            self._reveals = reveals
            reading = round(sum(seconds for _, seconds in reveals) + reading_time(), 2)
        return MoveMade(str(move), reading, disclosure_of(move) if disclosure_of else "secret")

    def repeat(self, seat: int, played: str) -> None:
        self.submit(seat, played, MoveContext(0, ()))

    def retract(self, seat: int) -> None:
        self.match.resume(seat, "")
        self.match.retract(seat)

    def outcome(self) -> MoveOutcome:
        return outcome_of(self.match, self._story_length)

    def confirm(self, stored: MoveOutcome | None) -> None:
        require_same(self.match, stored, self._story_length)

    def restore(
        self, moves: Sequence[tuple[int, str]], outcomes: Sequence[MoveOutcome | None] = ()
    ) -> None:
        stored, early = iter(outcomes), len(moves) - self.match.players
        try:
            self.match, self._reveals, self._story_length = Match(self.config), [], 0
            self.confirm(next(stored, None))
            for made, (seat, move) in enumerate(moves):
                if made < early:
                    self._story_length = len(self.match.state.story)
                    self.match.play(seat, move)
                else:  # The last reveal is among these moves.
                    self.repeat(seat, move)
                self.confirm(next(stored, None))
        except KibitzError:  # Its message may hold a secret.
            self.needs_reload = True
            raise NotNow(NO_REPLAY) from None

    def matches_record(self, stored: Mapping[str, Any]) -> bool:
        """Says whether this is the game that was stored. Raises RulesError if it can't be drawn."""
        ours, theirs = self.record(), dict(stored)
        if not self.config.loaded.bundle and ours["result"]:  # Kibitz may reword its own games.
            theirs |= {"log": ours["log"]}
            ours["result"]["reason"] = theirs["result"]["reason"]
        for viewer in (None, *range(self.match.players)):
            self.view(viewer)
        return all(ours[key] == theirs[key] for key in ("log", "result"))

    def time_allowed(self, usual: TimeAllowed | None) -> TimeAllowed | None:
        return usual

    def overdue_seat(self) -> int:
        return self.to_act[0]

    def absent_move(self, seat: int) -> str | None:
        """The game's own chance is not used, so a replay needs only the move that was stored."""
        match = self.match
        named = absent_moves(match.config.spec, match.players, match.observe(seat).moves)
        return str(secrets.choice(named)) if named else None

    def apply_draft(self, seat: int, chosen: str, move: str) -> str:
        legal = self.match.observe(seat).moves
        made = next((each for each in legal if str(each) == move), None)
        return str(keep_chosen_clauses(chosen.split("; "), made, legal)) if made else move

    def read_step(self, seat: int, text: str, draft: str) -> Step | None:
        decision = self.match.state.decision
        if not (decision and seat in self.to_act and any(map(may_be_big, decision.move_types))):
            return None
        whole = move_parser(self.config.spec, self.match.players).exact(text)
        if whole and str(whole) == text:
            return None
        step = self._observe(seat, draft).partial_move().big_step(text)
        if step and not step.is_whole:
            self.match.play(seat, str(step))
        return step

    def _observe(self, viewer: int | None, draft: str) -> Observation:
        """The journal says how far a big move has got, and the match follows it."""
        if viewer is not None:
            self.match.resume(viewer, draft)
        return self.match.observe(viewer)

    def view(self, viewer: int | None, draft: str = "") -> GameView:
        observed = self._observe(viewer, draft)
        decision = observed.view.decision
        in_secret = bool(decision and decision.then and len(decision.seats) > 1)
        scene = observed.scene()
        return GameView(
            scene,
            observed.prompt,
            listed_moves(observed.moves, observed.steps),
            in_secret,
            observed.sealed_move,
            self.story(viewer),
            winning_team=observed.winning_team,
            draft=observed.partial_move,
            card_styles=self.match.config.spec.card_styles,
            steps=observed.steps,
            board_owners=observed.board_owners(scene),
        )

    def view_key(self, viewer: int | None) -> object:
        return None if viewer is None else self.match.state.sealed.get(SEATS[viewer])

    def story(self, viewer: int | None) -> list[str]:
        return self.match.state.story_heard_by(viewer)

    def reveals(self, viewer: int | None) -> list[Reveal]:
        return [
            Reveal(observed[viewer].scene(), observed[viewer].log_length, seconds)
            for observed, seconds in self._reveals
        ]

    def prepare_bot_move(
        self, seat: int, bot: str, learner: BackgroundLearner | None = None
    ) -> Callable[[], str]:
        chooser, seen = built_in_bot(bot), self.match.observe(seat)
        if learner is None:
            return functools.partial(chooser.choose_with, None, seen)
        return functools.partial(learner.choose, self.config, chooser, seen)

    def prepare_hint(self, seat: int, learner: BackgroundLearner) -> Callable[[], Hint]:
        return functools.partial(give_hint, self.config, self.match.observe(seat), learner)

    def record(self) -> dict[str, Any]:
        return self.match.record()
