"""Finds the smallest change that meets a target, by probing and bisecting each setting.

Trials have bots that learn briefly. The best of them is checked by bots that learn in full, on
fresh seeds. If it fails, the search goes on from what the check showed.
"""

from contextlib import suppress

from kibitz.engine.errors import RulesError
from kibitz.lab.measure.results import Results
from kibitz.lab.run.variant import Variant
from kibitz.lab.tune.goals import Goals
from kibitz.lab.tune.lines import Line, is_cost, lines_of, steps_between
from kibitz.lab.tune.ranges import Ranges, changed_settings, value_of
from kibitz.lab.tune.targets import CardTarget, Reading, Target, outliers
from kibitz.lab.tune.trials import Trials
from kibitz.util.errors import KibitzError

_MOST_CHECKS = 4
_TRIALS_AFTER_A_CHECK = 3  # These are allowed even if the rest have been used.
_PROGRESS = 0.15  # A change that brings a reading less near than this may have done nothing.
_CLEAR_LOSS = 0.5  # With less loss than this, another goal may well be met.


class _OutOfTrials(Exception):
    pass


class StepSearch:
    def __init__(
        self,
        start: Variant,
        target: Target,
        ranges: Ranges,
        goals: Goals,
        trials: Trials,
        checks: Trials,
    ) -> None:
        """The other `goals` decide between changes that meet the target."""
        self._start, self._target, self._ranges, self._goals = start, target, ranges, goals
        self._trials, self._checks = trials, checks
        self._tried: dict[Variant, Results | None] = {}  # None if the rules failed
        self._checked: dict[Variant, Results] = {}
        self._gap = Reading(0, 0)  # what a check is expected to add to a trial's reading
        self._trials_left = 0

    @property
    def losses(self) -> dict[Variant, float]:
        """How far each variant is from the target."""
        readings = {one: self._reading(one) for one in self._tried}
        return {one: max(reading.miss, 0) for one, reading in readings.items() if reading}

    def run(self, most_trials: int) -> Variant:
        """Return the best variant that was checked, which may not meet the target."""
        best, self._trials_left = self._start, most_trials
        self._check(best)
        if (reading := self._reading(best)) and reading.miss <= self._target.tolerance:
            return best
        for _ in range(_MOST_CHECKS):
            if self._is_met(best):
                break
            self._allow_for_gap(best)
            with suppress(_OutOfTrials):
                self._explore()
            best = min(self._tried, key=self._rank)
            if best in self._checked:
                break
            self._check(best)
            self._trials_left = max(self._trials_left, _TRIALS_AFTER_A_CHECK)
        return min(self._checked, key=self._rank)

    def _check(self, variant: Variant) -> None:
        self._checked[variant] = self._checks.measure(variant)

    def _allow_for_gap(self, checked: Variant) -> None:
        """Brief bots win less. For a card the gap is mostly luck, and so is not carried over."""
        self._tried[checked] = results = self._trials.measure(checked)
        trial, check = self._target.read(results), self._reading(checked)
        if trial and check and not isinstance(self._target, CardTarget):
            self._gap = Reading(check.over - trial.over, check.under - trial.under)

    def _explore(self) -> None:
        """If no one change is enough, keep the best of them and add another."""
        origin, names = self._start, list(self._ranges)
        while names:
            self._try_each(origin, names)
            best = min(self._tried, key=self._rank)
            kept = changed_settings(self._start, origin)
            if self._is_met(best):
                for name in kept:  # It went to its limit, and may not need to now.
                    if back := _changed(best, name, value_of(self._start, name)):
                        self._try(back)
                        self._try_each(back, [name])
                return
            if best == origin:
                return
            origin, changed = best, changed_settings(self._start, best)
            if set(changed).isdisjoint(names):
                return
            names = [name for name in names if name not in changed]

    def _try_each(self, origin: Variant, names: list[str]) -> None:
        """A number is tried the less likely way only if the likelier did no good."""
        reading = self._reading(origin)
        if not reading or reading.miss <= 0:
            return
        is_over, later = reading.over > reading.under, list[Line]()
        for name in names:
            now = value_of(origin, name)
            lines = lines_of(name, self._ranges[name], now, to_lower=is_over)
            if type(now) is not int or not lines:
                for line in lines:
                    self._bisect(origin, line, is_over=is_over)
            elif not self._bisect(origin, lines[0], is_over=is_over) and not is_cost(name):
                later += lines[1:]
        for line in later:
            self._bisect(origin, line, is_over=is_over)

    def _bisect(self, origin: Variant, line: Line, *, is_over: bool) -> bool:
        """Try the line's first value that goes far enough. Return whether the line does good."""

        def at(index: int) -> Variant | None:
            return _changed(origin, line.setting, line.values[index])

        def shortfall(variant: Variant | None) -> float:
            """A value that the rules refuse, or that can't be measured, has gone too far."""
            reading = self._try(variant) if variant else None
            return (reading.over if is_over else reading.under) if reading else -1

        def is_enough(index: int) -> bool:
            return shortfall(at(index)) <= -self._target.margin

        reach = round((self._steps_to_beat() - self._steps(origin)) * line.stride)
        short, far = -1, min(len(line.values), reach) - 1
        if far < 0:
            return True
        if not is_enough(far):
            return shortfall(at(far)) < shortfall(origin) - _PROGRESS
        while far - short > (line.stride if self._is_met(at(far)) else 1):
            middle = (short + far) // 2
            short, far = (short, middle) if is_enough(middle) else (middle, far)
        found = at(far)
        if found and self._is_met(found) and self._drawbacks(found) and line.values[far + 1 :]:
            shortfall(at(far + 1))
        return bool(found and self._reading(found))

    def _try(self, variant: Variant) -> Reading | None:
        if variant not in self._tried:
            if self._trials_left <= 0:
                raise _OutOfTrials
            self._trials_left -= 1
            try:
                self._tried[variant] = self._trials.measure(variant)
            except RulesError:  # Rules need not work with a card that their author never wrote.
                if variant.card_changes == self._start.card_changes:
                    raise
                self._tried[variant] = None
        return self._reading(variant)

    def _results(self, variant: Variant) -> Results | None:
        return self._checked.get(variant) or self._tried.get(variant)

    def _reading(self, variant: Variant) -> Reading | None:
        results = self._results(variant)
        reading = self._target.read(results) if results else None
        if not reading or variant in self._checked:
            return reading
        return Reading(reading.over + self._gap.over, reading.under + self._gap.under)

    def _is_met(self, variant: Variant | None) -> bool:
        reading = variant and self._reading(variant)
        return bool(reading and reading.miss <= 0)

    def _steps(self, variant: Variant) -> float:
        return sum(
            steps_between(name, values, value_of(self._start, name), value_of(variant, name))
            for name, values in self._ranges.items()
        )

    def _steps_to_beat(self) -> float:
        """A change that is larger than a faultless one is not worth a trial."""
        faultless = (one for one in self._tried if not any(self._rank(one)[:3]))
        return min(map(self._steps, faultless), default=1e18)

    def _drawbacks(self, variant: Variant) -> int:
        """Count the cards that it puts out of line, and the target if bots now shun it."""
        results, target = self._results(variant), self._target
        if not (results and isinstance(target, CardTarget)):
            return 0
        starts = filter(None, [self._checked[self._start], self._tried.get(self._start)])
        known = {key for start in starts for key in outliers(start, with_doubts=True)}
        new = [key for key in outliers(results) if key not in known and key[1] != target.name]
        return len(new) + target.is_shunned(results)

    def _rank(self, variant: Variant) -> tuple[float, int, bool, float, float]:
        """The best comes first: by the goals, by its drawbacks, by its safety and by its size."""
        results, reading = self._results(variant), self._reading(variant)
        if not (results and reading):
            return float("inf"), 0, True, 0, 0
        others = (one.read(results) for one in self._goals.targets if one != self._target)
        losses = [self._goals.loss(results.main), *(one.miss for one in others if one)]
        loss = sum(one for one in losses if one > _CLEAR_LOSS)
        if reading.miss > 0:
            loss += 1 + reading.miss + _PROGRESS * len(changed_settings(self._start, variant))
        is_narrow = reading.miss > -self._target.margin and variant not in self._checked
        return loss, self._drawbacks(variant), is_narrow, self._steps(variant), reading.miss


def _changed(variant: Variant, setting: str, value: object) -> Variant | None:
    """Return None if the game refuses the value."""
    try:
        return variant.with_options({setting: value})
    except KibitzError:
        return None
