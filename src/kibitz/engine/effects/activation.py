"""One call of a coroutine while a rule is running. Its generated code knows this as `_frame_`."""

from __future__ import annotations

import inspect
from collections.abc import Iterable
from typing import Any, Protocol

from kibitz.engine.analysis.coroutines.splitting import Coroutine
from kibitz.engine.analysis.source import error_at_line
from kibitz.engine.components.cards import Card
from kibitz.engine.effects.flow import Flow, RuleSecrets
from kibitz.engine.effects.frames import Frame, FrameFreezer, FrameThawer, Question, Unsaveable
from kibitz.engine.effects.secrets import Secret
from kibitz.engine.errors import RulesError

CARD, OPTIONS = "the card", "the options"  # These label what is not a variable.


class Runner(Protocol):
    """What an activation needs of the stack that it is on."""

    secrets: RuleSecrets

    def has_stopped(self) -> bool: ...
    def suspend(self, activation: Activation) -> None: ...


class Activation:
    def __init__(self, runner: Runner, frame: Frame) -> None:
        self._runner, self._secrets = runner, runner.secrets
        self.coroutine: Coroutine = frame.coroutine
        self._site, self._values = frame.site, frame.values
        self.question: Question | None = frame.question
        self._card: Card | None = frame.card
        self.flow = Flow(runner.secrets, dict(frame.labels))
        self._result: tuple[Any, Secret | None] = None, None

    @classmethod
    def thawed(cls, runner: Runner, frame: Frame, thawer: FrameThawer) -> Activation:
        question = frame.question
        question = question and question._replace(options=thawer.saved(question.options))
        values = tuple(map(thawer.saved, frame.values))
        return cls(runner, frame._replace(values=values, question=question))

    def frozen(self, freezer: FrameFreezer) -> Frame:
        coroutine, labels, values = self.coroutine, self.flow.labels, []
        for name, value in zip(coroutine.saved[self._site], self._values, strict=True):
            labels[name] = self._secrets.secret_in(value, labels.get(name))
            try:
                values.append(freezer.value(value))
            except Unsaveable as error:
                why = f"`{name}` is needed after this `await`, so it can't be {error}"
                file = coroutine.body.__code__.co_filename
                raise error_at_line(file, coroutine.lines[self._site], why) from None
        question = self.question
        question = question and question._replace(options=freezer.value(question.options))
        kept = (
            name
            for name in labels
            if name in coroutine.saved[self._site] or not name.isidentifier() or name == "return"
        )
        secret = tuple((name, labels[name]) for name in kept if labels[name])
        return Frame(coroutine, self._site, tuple(values), question, secret, self._card)

    def run(self, game: object, result: Any = None, secret: Secret | None = None) -> Any:
        """Go on from its site, where an `await` has given this result."""
        self._result, self.question = (result, secret), None
        self.flow.enter()
        value = self.coroutine.body(game, self)
        if not self.flow.has_returned:
            self._secrets.returned = self.flow.labels.get("return")
        return value

    # Generated code calls the rest; see `analysis.coroutines.resumable`.

    def site(self) -> int:
        return self._site

    def restore(self, site: int) -> tuple[Any, ...]:
        return self._values

    def awaited(self, site: int, value: Any) -> Any:
        if inspect.iscoroutine(value):
            value.close()
            raise RulesError(
                "rules can `await` only choices, and the `async def`s in the game's files"
            )
        secret = self.flow.plain_result() if self._secrets.arguments else self._secrets.returned
        if target := self.coroutine.targets[site]:
            self.flow.labels[target] = secret
        self._secrets.returned = None
        return value

    def has_stopped(self) -> bool:
        return self._runner.has_stopped()

    def suspend(self, site: int, *values: Any) -> None:
        self._site, self._values = site, values
        self._runner.suspend(self)

    def result(self, site: int) -> Any:
        value, self.flow.labels[self.coroutine.targets[site]] = self._result
        return value

    def finished(self, value: Any) -> Any:
        return value

    def items(self, source: Iterable[Any]) -> Any:
        """A loop over a list sees it change, as in Python. Any other goes through a copy."""
        return source if isinstance(source, list | tuple | range) else list(source)
