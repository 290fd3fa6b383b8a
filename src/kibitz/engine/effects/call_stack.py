"""The coroutines that are waiting, innermost last, and the running of them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, Protocol

from kibitz.engine import limits
from kibitz.engine.analysis.coroutines.splitting import Coroutine
from kibitz.engine.components.cards import Card, Cards, unmarked
from kibitz.engine.components.seats import ALL_VIEWERS, SEATS, Seat
from kibitz.engine.components.zones import Zone, ZoneSet
from kibitz.engine.effects import questions
from kibitz.engine.effects.activation import CARD, OPTIONS, Activation
from kibitz.engine.effects.flow import RuleSecrets
from kibitz.engine.effects.frames import Frame, FrameFreezer, FrameThawer, Question, resolved
from kibitz.engine.effects.move_secrets import secrets_of_parts
from kibitz.engine.effects.secrets import Knowledge, Secret
from kibitz.engine.effects.stand_ins import frames_seen_by
from kibitz.engine.effects.watching import watching
from kibitz.engine.errors import RulesError
from kibitz.engine.model.checked_lists import is_per_seat
from kibitz.engine.model.choices import Kind
from kibitz.engine.model.game import Game
from kibitz.engine.model.moves import Decision, Move
from kibitz.engine.model.sightlines import Sightlines
from kibitz.engine.model.spec import GameSpec
from kibitz.engine.model.types import SeatType

_SEAT = SeatType()


class Owner(Protocol):
    """What the stack needs of the state that it is part of."""

    spec: GameSpec
    game: Game
    zones: ZoneSet
    decision: Decision | None
    story: list[Any]
    ending: Any
    sightlines: Sightlines

    def put_question(self, decision: Decision) -> None: ...
    def require_seen(self, seat: int, zone: Zone) -> None: ...


class CallStack:
    def __init__(self, state: Owner, frames: Sequence[Frame] = ()) -> None:
        self._state = state
        self.frames = tuple(frames)  # They are as the last rule left them.
        self._knowledge = Knowledge()
        self.follows_secrets = True  # A made-up world has no memory of who has seen what.
        self.answers: dict[int, Any] = {}
        self.moving: tuple[Seat, Move] | None = None  # the move whose effect is running
        self._active: list[Activation] = []
        self._paused_at: int | None = None  # how deep the stack was when a choice was put
        self._question: tuple[Question, Secret | None] | None = None
        self._depth = 0
        # This is told of the copies that each thawing and freezing makes, by the originals' ids.
        self.on_copied: Callable[[dict[int, tuple[Any, Any]]], None] | None = None

    def copy_for(self, state: Owner) -> CallStack:
        duplicate = CallStack(state, self.frames)
        duplicate._knowledge = self._knowledge.copy()
        duplicate.follows_secrets = self.follows_secrets
        return duplicate

    # What the seats know

    def seen_by(self, seat: int, zones: ZoneSet) -> tuple[Frame, ...]:
        return frames_seen_by(seat, self.frames, self._knowledge, zones)

    def card_asking(self, viewer: int | None) -> Card | None:
        """The card that the innermost coroutine to have one was given, if the viewer knows it."""
        frame = next((frame for frame in reversed(self.frames) if frame.card), None)
        is_known = frame and self._knowledge.knows(viewer, dict(frame.labels).get(CARD))
        return frame.card if frame and is_known else None

    def may_offer_nothing(self) -> bool:
        """Whether it is a secret that the waiting choice has, or lacks, options."""
        frame = self.frames[-1]
        assert frame.question is not None
        if frame.question.is_whole_zone:
            return False  # Everyone can count its cards.
        return not self._knowledge.knows(None, dict(frame.labels).get(OPTIONS))

    def unknown_to(self, viewer: int | None) -> list[Any]:
        """The saved values, and the options of choices, that a viewer doesn't know."""
        found = []
        for frame in self.frames:
            values = dict(zip(frame.coroutine.saved[frame.site], frame.values, strict=True))
            values |= {OPTIONS: frame.question.options} if frame.question else {}
            unknown = (name for name, one in frame.labels if not self._knowledge.knows(viewer, one))
            found += [values[name] for name in unknown if name in values]
        return found

    def has_secrets(self) -> bool:
        labels = (secret for frame in self.frames for _, secret in frame.labels)
        return bool(self._knowledge.unknown(labels))

    # Running

    @contextmanager
    def thawed(self) -> Iterator[None]:
        """Each rule of a game with coroutines or nested values runs inside this."""
        state = self._state
        spec, game = state.spec, state.game
        self.secrets = RuleSecrets(self._knowledge, state.zones, state.story)
        thawer = FrameThawer(spec, game)
        thawer.fields(vars(game))
        self.secrets.in_fields = {id(copy) for _, copy in thawer.copies.values()}
        self._active = [Activation.thawed(self, frame, thawer) for frame in self.frames]
        if self.on_copied:
            self.on_copied(thawer.copies)
        self._paused_at = self._question = None
        with ExitStack() as inside:
            if spec.has_coroutines and self.follows_secrets:
                reads = self.secrets.reads
                inside.enter_context(watching(spec, game, state.zones, reads, state.sightlines))
            yield
        if self._question:
            raise RulesError("a choice was asked for without `await`; write await self.choose(...)")
        freezer = FrameFreezer(spec, game)
        freezer.fields(vars(game))
        self.frames = () if state.ending else tuple(one.frozen(freezer) for one in self._active)
        self._active = []
        if self.on_copied:
            self.on_copied(freezer.copies)

    def start(self, coroutine: Coroutine, values: Sequence[Any]) -> Any:
        labels = dict(zip(coroutine.parameters, self._secrets_of(values), strict=True))
        given = dict(zip(coroutine.parameters, values, strict=True))
        card = next((name for name, value in given.items() if isinstance(value, Card)), "")
        saved = tuple(given[name] for name in coroutine.saved[0])
        pairs = [*labels.items(), (CARD, labels.get(card))]
        frame = Frame(coroutine, 0, saved, None, pairs, unmarked(given.get(card)))
        return self._run(Activation(self, frame))

    def carry_on(self, result: Any) -> None:
        """A rule has returned this. Go on with those that were waiting, until one asks again."""
        state, secret = self._state, self.secrets.returned
        if self.moving and not secret and result is not None:
            secret = self._knowledge.derived([*self.secrets.reads, *self._secrets_of_move()])
        while self._active and not self.has_stopped():
            waiting = self._active[-1]
            if waiting.question:
                if state.decision:  # The move that it was waiting for has asked for another.
                    return
                result, secret = self._answer(waiting, result, secret)
            result = self._run(self._active.pop(), result, secret)
            secret = self.secrets.returned

    def has_stopped(self) -> bool:
        return self._paused_at is not None or self._state.ending is not None

    def suspend(self, activation: Activation) -> None:
        """The innermost is suspended first, so each goes beneath the one before it."""
        if self._question:
            activation.question, activation.flow.labels[OPTIONS] = self._question
            self._question = None
        if self._paused_at is not None:
            if len(self._active) >= limits.WAITING:
                why = f"more than {limits.WAITING} coroutines are waiting for each other"
                raise RulesError(f"{why}; to go round again, use a loop")
            self._active.insert(self._paused_at, activation)

    def _run(self, activation: Activation, *result: Any) -> Any:
        self._depth += 1
        try:
            return activation.run(self._state.game, *result)
        finally:
            self._depth -= 1

    def _secrets_of_move(self) -> list[Secret | None]:
        return secrets_of_parts(self._state.game, *self.moving) if self.moving else []

    def _secrets_of(self, values: Sequence[Any]) -> list[Secret | None]:
        """Match a coroutine's values to the arguments or the parts of a move that they were."""
        if self._depth:
            given = [(one.value, one.secret) for one in self.secrets.arguments]
            given = [pair for pair in given if pair[0] is not self._state.game]
            self.secrets.arguments = []
        else:
            seat, parts = (self.moving[0], self.moving[1].values) if self.moving else (None, ())
            given = [(seat, None), *zip(parts, self._secrets_of_move(), strict=True)]
            if len(given) == len(values):
                return [secret for _, secret in given]
        anything = self._knowledge.derived([*(secret for _, secret in given), *self.secrets.reads])
        found: list[Any] = []
        for value in values:
            index = next((at for at, (one, _) in enumerate(given) if one is value), None)
            found.append(... if index is None else given.pop(index)[1])
        unmatched = anything if given or self.secrets.reads else None  # Otherwise it is a default.
        return [unmatched if secret is ... else secret for secret in found]

    # Choices

    def choose(
        self, kind: Kind, who: Any, given: Any, prompt: str, least: int = 1, most: int = 1
    ) -> Any:
        """Put a choice, and pause. If nobody has anything to choose from, give the result now."""
        state, players = self._state, self._state.game.players
        seats, together = self._seats(who), not isinstance(who, int)
        first, asked = len(self.secrets.reads), list[Seat]()
        question = Question(kind, seats, together, given, least, most)
        if not together:
            given = questions.given_to(question, seats[0])
        is_lazy = questions.is_lazy(given)
        kept = given if is_lazy else questions.as_options(kind, given, players)
        source = None if is_lazy else questions.source_of(given, state.zones)
        whole = isinstance(given[0] if is_per_seat(given) else given, Zone)
        question = question._replace(options=kept, zone=source, is_whole_zone=whole)
        for seat in seats:
            own = questions.given_to(question, seat) if is_lazy else given
            if isinstance(own, Zone) and self.follows_secrets:
                state.require_seen(seat, own)
            options = questions.as_options(kind, own, players) if is_lazy else kept
            asked += [seat] * questions.is_asked(question, own, options)
        looked_at = self.secrets.reads[first:]
        del self.secrets.reads[first:]
        basis = self._knowledge.derived([*self._tell_arguments(asked), *looked_at])
        if not asked or state.ending:
            return self._results(question, {}, basis)[0]
        verbs = state.spec.choice_moves[kind, least <= 0]
        then = Game._carry_on if together else None  # noqa: SLF001
        state.put_question(Decision(tuple(sorted(asked)), verbs, then, prompt))
        self._pause(question, basis)
        return None

    def wait_for_move(self, kind: Kind, who: Any, decision: Decision) -> None:
        """Ask for the game's own moves, and pause."""
        seats = self._seats(who)
        self._tell_arguments(seats)
        if seats and not self._state.ending:
            first = seats[0] if kind is Kind.REACTION else None
            self._state.put_question(decision._replace(seats=tuple(sorted(seats)), first=first))
            self._pause(Question(kind), None)

    def offered(self, seat: int) -> Cards | list[Any]:
        """What the choice that is waiting offers to a seat. No rule is running."""
        game, question = self._state.game, self.frames[-1].question
        assert question is not None
        question = question._replace(options=resolved(question.options, game))
        return questions.as_options(question.kind, questions.given_to(question, seat), game.players)

    def sizes(self, seat: int) -> range:
        question = self.frames[-1].question
        assert question is not None
        return questions.sizes_of(question, Cards(self.offered(seat)))

    def _seats(self, who: Any) -> tuple[Seat, ...]:
        given = [who] if isinstance(who, int) or not isinstance(who, Iterable) else who
        try:
            return tuple(dict.fromkeys(_SEAT.fit(seat, self._state.game.players) for seat in given))
        except ValueError:
            raise RulesError("first say who is asked: a seat, or a list of seats") from None

    def _tell_arguments(self, asked: Sequence[int]) -> list[Secret | None]:
        """Everyone sees who is asked, and they read the prompt. Return the options' secrets."""
        arguments, self.secrets.arguments = self.secrets.arguments, []
        self.secrets.returned = None
        if arguments and asked:
            self._knowledge.reveal(arguments[0].secret, ALL_VIEWERS)
        for shown in (secret for one in arguments for secret in one.shown):
            self._knowledge.reveal(shown, sum(1 << seat for seat in asked))
        return [one.secret for one in arguments[1:] if not isinstance(one.value, str)]

    def _pause(self, question: Question, basis: Secret | None) -> None:
        self._paused_at, self._question = len(self._active), (question, basis)

    def _answer(
        self, waiting: Activation, returned: Any, secret: Secret | None
    ) -> tuple[Any, Secret | None]:
        question = waiting.question
        assert question is not None
        if question.kind is Kind.MOVE:
            return returned, secret
        if question.kind is Kind.REACTION:
            return returned is None or bool(returned), secret
        if question.kind is Kind.SEALED:
            return None, None
        answers, self.answers = self.answers, {}
        return self._results(question, answers, waiting.flow.labels.pop(OPTIONS, None))

    def _results(
        self, question: Question, answers: dict[int, Any], basis: Secret | None
    ) -> tuple[Any, Secret | None]:
        players, seats = self._state.game.players, [SEATS[seat] for seat in question.seats]
        first = len(self.secrets.reads)
        results = {seat: questions.result_for(question, seat, answers, players) for seat in seats}
        secrets = [
            questions.secret_of(question, seat, result, basis) if seat in answers else None
            for seat, result in results.items()
        ]
        del self.secrets.reads[first:]
        if not question.together:
            return results[seats[0]], secrets[0]
        return results, Secret(parts=tuple(secrets)) if any(secrets) else None
