"""Adds up the games of an experiment, in memory that does not grow with their number."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

import numpy as np

from kibitz.bots.learn.network import Floats
from kibitz.compiler.machine import Cells
from kibitz.engine.components.boards.cells import Cell
from kibitz.engine.effects.asking_lines import asking_lines
from kibitz.lab.measure.boards.totals import BoardTotals
from kibitz.lab.measure.experiment import Experiment, Treatment
from kibitz.lab.measure.game_rows import Flags, GameRows, of_seats, only
from kibitz.lab.measure.item_totals import ItemTotals
from kibitz.lab.measure.recording import recorder as r
from kibitz.lab.measure.recording.played import Played
from kibitz.lab.measure.statistics import Sums
from kibitz.lab.measure.strategies import kind_number, move_bans, own_clauses

_MAX_REASONS, _MAX_TEAMS, _MAX_ANSWERS = 12, 16, 200
_REORDERED_SHARE = 0.1  # Turn order gets its own test if it differs from seat order this often.


class TreatmentTotals:
    def __init__(self) -> None:
        self.rewards, self.scores = Sums(), Sums()
        self.wins = Sums()  # the reward, in the games that someone won
        self.won = Sums()  # whether the subject was among the winners
        self.paired = Sums()  # the reward, beside the same seat's reward in the control game
        self.better = Sums()  # 1 for doing better than in the control game, and a half for a tie
        self.placing, self.capped = Sums(), Sums()
        self.settled, self.agreed, self.overruled = Sums(), Sums(), Sums()
        self.seconds = 0.0


class Totals:
    """`sums` holds the control games' totals, by the name of a metric."""

    def __init__(self, experiment: Experiment) -> None:
        self.experiment, self.variant, self.games = experiment, experiment.variant, 0
        self.for_points = self.variant.spec.aim == "score"
        self.sums: defaultdict[Hashable, Sums] = defaultdict(Sums)
        self.items, self.boards = ItemTotals(self.variant), BoardTotals(experiment)
        self.lengths, self.reasons = Counter[int](), Counter[str]()
        self.matches, self.events = 0, Counter[int]()  # Events are seen only in matches.
        self.cap_reason = ""  # from the first game that hit a cap
        self.teams: list[str] = []
        self.overhead_seconds = self.search_seconds = 0.0  # as modelled, for the control games
        # For each clause, this counts the text and the cells of each way that it was played.
        self.move_counts = defaultdict[int, Counter[tuple[str, tuple[int, ...]]]](Counter)
        self.answers = defaultdict[int, Counter[str]](Counter)  # by asking line, in the matches
        self.treatments = {treatment: TreatmentTotals() for treatment in experiment.treatments}
        self._examples: dict[Hashable, tuple[int, Treatment | None]] = {}  # each tag's first game

    @property
    def axes(self) -> list[str]:
        """The ways in which seats are told apart. Those of a fixed team have one fate."""
        if self.experiment.sides:
            return []
        return ["seat", "order"] if self.mean("reordered") > _REORDERED_SHARE else ["seat"]

    @property
    def spread(self) -> float:
        """The standard deviation of a seat's score, or 1 if that is more."""
        means = [self.sums["score", seat].ratio() for seat in range(self.variant.players)]
        return max(math.sqrt(sum(mean.error**2 * mean.games for mean in means) / len(means)), 1)

    def mean(self, metric: Hashable) -> float:
        return self.sums[metric].ratio().value

    def example(self, tag: Hashable) -> tuple[int, Treatment | None] | None:
        """Return the first game with a tag. An item's tag is "item", the item, and WON or LOST."""
        match tag:
            case ("item", int(item), int(outcome)):
                number = int(self.items.examples[item, outcome])
                return None if number == r.NEVER else (number, None)
            case ("start", Cell() as cell, bool(did_well)):
                found = self.boards.start_example(cell, did_well=did_well)
                return None if found is None else (found, None)
        return self._examples.get(tag)

    def add(
        self, numbers: Cells, control: Played | None, treated: Sequence[Played | None]
    ) -> GameRows | None:
        """Add a block of games, and return its control games if it has any."""
        self.games += len(numbers)
        rows = GameRows(self.experiment, control) if control else None
        if rows:
            self._add_endings(rows)
            self._add_choices(rows)
            self._add_leads(rows)
            self._add_matches(rows.played)
            self.items.add(rows.played)
            self.boards.add(rows.played)
        for treatment, played in zip(self.experiment.treatments, treated, strict=True):
            untouched = treatment.applies_to(numbers, self.variant.players)
            if played:
                self._add_treatment(treatment, GameRows(self.experiment, played), rows)
                untouched[played.numbers - numbers[0]] = False
            if rows and untouched.any():
                self._add_results(treatment, rows, rows, untouched)
        return rows

    def _tag(
        self, tag: Hashable, numbers: Cells, where: Flags, treatment: Treatment | None = None
    ) -> None:
        """A finding picks the first game with a tag as its example."""
        if tag not in self._examples and where.any():
            self._examples[tag] = int(numbers[where.argmax()]), treatment

    def _add_endings(self, rows: GameRows) -> None:
        sums, played, players = self.sums, rows.played, rows.players
        self.overhead_seconds += float(played.seconds[0])
        self.search_seconds += float(played.seconds[1])
        self.lengths.update(rows.lengths.tolist())
        for reason, count in Counter(played.reasons.tolist()).items():
            has_room = reason in self.reasons or len(self.reasons) < _MAX_REASONS
            self.reasons[reason if has_room else "anything else"] += count
        self.cap_reason = self.cap_reason or next(iter(played.reasons[played.capped].tolist()), "")
        for name, values in rows.scalars.items():
            if isinstance(name, tuple) and name[0] == "team" and name[1] not in self.teams:
                if len(self.teams) == _MAX_TEAMS:
                    continue
                self.teams.append(name[1])
            sums[name].add_all(values)
            if isinstance(name, tuple) and name[2] == "wins":
                self._tag(name[:2], rows.numbers, values == 1)
        all_lose, winners = ~rows.has_winner & ~played.capped, rows.won.sum(axis=1)
        sums["all lose"].add_all(all_lose)
        sums["win share"].add_all(rows.has_winner / players)
        sums["teams"].add_all(rows.team_parts.sum(axis=1).round())
        sums["contested"].add_all(rows.has_winner & (winners < players))
        sums["reordered"].add_all(rows.has_order & (rows.order != np.arange(players)).any(axis=1))
        results = rows.win_shares / rows.team_parts if not self.for_points else rows.rewards
        for seat in range(players):
            sums["score", seat].add_all(rows.scores[:, seat])
            sums["result", seat].add_all(results[:, seat])
        in_order = np.take_along_axis(rows.win_shares, rows.order, 1) * rows.has_order[:, None]
        for axis, shares in (("seat", rows.win_shares), ("order", in_order)):
            early, late = shares[:, : players // 2], shares[:, players - players // 2 :]
            sums[axis, "early"].add_all(early.sum(axis=1), early.sum(axis=1) + late.sum(axis=1))
        tags = {"capped": played.capped, "unwon": all_lose, "won": rows.has_winner}
        for tag, where in (tags | {"any": rows.numbers >= 0}).items():
            self._tag(tag, rows.numbers, where)

    def _add_choices(self, rows: GameRows) -> None:
        sums, games, kinds, spec = self.sums, rows.games, rows.played.kinds, self.variant.spec
        decisions = games[:, r.BANDS :].sum(axis=1)  # A forced pass is in no band.
        choices = decisions - games[:, r.BANDS]
        for band, top in enumerate(r.BRANCHING_BANDS):
            sums["branching", top].add_all(games[:, r.BANDS + band], decisions)
        sums["branching"].add_all(games[:, r.MOVES_OFFERED], choices)
        sums["choices"].add_all(choices)
        sums["mattered"].add_all(games[:, r.MATTERED], games[:, r.PROBED])
        for verb in own_clauses(spec):
            sums["legal", verb.name].add_all(kinds[:, 2 * verb.number, r.LEGAL], decisions)
        for ban in move_bans(spec):
            kind, usage = ban.banned, kinds[:, kind_number(spec, ban)]
            offers, users = usage[:, r.OFFERED], usage[:, r.USERS].astype(np.int64)
            sums["chosen", kind].add_all(usage[:, r.CHOSEN], offers)
            sums["expected", kind].add_all(usage[:, r.EXPECTED], offers)
            sums["used", kind].add_all(np.bitwise_count(users), rows.players)
            self._tag(("declined", kind), rows.numbers, (offers > 0) & (users == 0))

    def _add_leads(self, rows: GameRows) -> None:
        sums, progress = self.sums, rows.played.progress
        is_scored = rows.has_leaders & (rows.games[:, r.HAS_SCORES] == 1)
        gained = rows.scores.mean(axis=1) - progress[:, 0]
        for sample in range(r.SAMPLES):
            leaders = rows.games[:, r.LEADERS + sample]
            is_led = rows.has_leaders & (leaders != r.NOBODY)
            if self.for_points:
                margins = only(is_led, of_seats(rows.margins, leaders))
                sums["leader", sample].add_all(margins, rows.margins.max(axis=1))
            else:
                wins = only(is_led & rows.has_winner, of_seats(rows.win_shares, leaders))
                sums["leader", sample].add_all(wins)
            so_far = only(is_scored, progress[:, 1 + sample] - progress[:, 0])
            sums["scored", sample].add_all(so_far, gained)
        early = rows.scalars["decided"] <= r.LEADER_SAMPLES[r.QUARTER]
        self._tag("decided early", rows.numbers, early)
        self._tag("comeback", rows.numbers, rows.scalars["comeback"] == 1)

    def _add_matches(self, played: Played) -> None:
        self.matches += len(played.replayed)
        for event, happened in enumerate(played.events.T):
            self.events[event] += int(happened.sum())
            self._tag(("event", event), played.replayed, happened)
        for (clause, *cells), text in zip(played.moves.tolist(), played.move_texts, strict=True):
            self.move_counts[clause][str(text), tuple(cells)] += 1
        for line, answer in zip(
            played.answered[:, 1].tolist(), played.answers.tolist(), strict=True
        ):
            counts = self.answers[line]
            counts[answer if answer in counts or len(counts) < _MAX_ANSWERS else "others"] += 1
        for line in range(len(asking_lines(self.variant.spec))):
            asked = played.answered[:, 1] == line
            games = played.answered[asked, 0][:, None] == played.replayed
            self.sums["asked", line].add_all(games.sum(axis=0))

    def _add_treatment(
        self, treatment: Treatment, rows: GameRows, control: GameRows | None
    ) -> None:
        totals, games = self.treatments[treatment], rows.games
        totals.seconds += float(rows.played.seconds.sum())
        totals.settled.add_all(games[:, r.SETTLED], games[:, r.SUBJECT_CHOICES])
        totals.agreed.add_all(games[:, r.AGREED], games[:, r.SETTLED])
        totals.overruled.add_all(games[:, r.OVERRULED])
        seats, ranks = rows.numbers % rows.players, (rows.rewards, rows.scores)
        reward, score = (of_seats(by, seats)[:, None] for by in ranks)
        beaten = (
            _compare(reward, score, *ranks).sum(axis=1) - 0.5
        )  # Its tie with itself is taken off.
        totals.placing.add_all(beaten / max(rows.players - 1, 1) * games[:, r.IS_OVER])
        did_well = self._add_results(treatment, rows, control, rows.numbers >= 0)
        tags = {"any": rows.numbers >= 0, "won": did_well, "lost": ~did_well}
        for tag, where in (tags | {"capped": rows.played.capped}).items():
            self._tag((treatment, tag), rows.numbers, where, treatment)

    def _add_results(
        self, treatment: Treatment, rows: GameRows, control: GameRows | None, kept: Flags
    ) -> Flags:
        """Add how the subject fared in the games that are kept, and return where it did well."""
        totals, seats = self.treatments[treatment], rows.numbers % rows.players
        reward, score = (of_seats(by, seats)[kept] for by in (rows.rewards, rows.scores))
        totals.rewards.add_all(reward)
        totals.scores.add_all(score)
        totals.wins.add_all(reward, rows.has_winner[kept])
        totals.won.add_all(of_seats(rows.won, seats)[kept])
        totals.capped.add_all(rows.played.capped[kept])
        if not control:
            return reward > 0
        pairs = (rows.numbers - control.numbers[0])[kept], seats[kept]
        better = _compare(reward, score, control.rewards[pairs], control.scores[pairs])
        totals.paired.add_pairs(reward, control.rewards[pairs])
        totals.better.add_all(better, 0.5)
        return better > 0.5 if self.for_points else reward > 0


def _compare(reward: Floats, score: Floats, other_reward: Floats, other_score: Cells) -> Floats:
    """Give 1 for a better result, a half for the same, and 0 for a worse. Scores break ties."""
    signs = np.where(reward == other_reward, score - other_score, reward - other_reward)
    points: Floats = (np.sign(signs) + 1) / 2
    return points
