"""How is the game won? This says in a few lines what the bots do."""

from collections.abc import Iterator

from kibitz.lab.measure.cards import CardRow
from kibitz.lab.measure.recording import recorder as r
from kibitz.lab.measure.results import Results
from kibitz.lab.measure.strategies import move_bans
from kibitz.lab.measure.treatments import is_own_plan
from kibitz.lab.report.formatting import describe, percent
from kibitz.lab.report.model import Section
from kibitz.lab.topics import boards
from kibitz.util.text import listed

_NAMED = 3  # the most choices in a sentence
_COMMON = 0.1  # the least share of the openings, or of all choices, that is worth a mention
_FAVOURED = 1.5  # Among many, an item is worth a mention if it is taken this many times its share.
_FRONT_LOADED, _UNDER_WAY = 0.65, 0.12  # shares of the points: by half way, and when scoring begins
_ROUNDS = 10  # In fewer, a slow start can't be told from the first round, which is not counted.
_SLOW_START = 0.25  # a share of the game
_FEWEST_GAMES = 30  # Fewer say nothing of a plan.
_CLOSE = 0.2  # A plan comes close if it loses less than this, in units of `Results.scale`.


def section(results: Results, _: float) -> Section:
    lines = [*_choices(results), *_scoring(results), *_other_plans(results)]
    if lines and lines[0].startswith("It "):
        lines[0] = lines[0].replace("It", "The best bot", 1)
    return Section("winning", "How it is won", [], lines=[*lines, *boards.headlines(results)])


def _choices(results: Results) -> Iterator[str]:
    taken = [row for row in results.cards if row.way == "taken" and row.taken and row.taken.value]
    rows = [row for row in taken if row.group == taken[0].group]
    if rows[1:]:
        yield from _items(results, rows)
    sums = results.main.sums
    uses = {ban.verb: sums["chosen", ban.verb].y for ban in move_bans(results.variant.spec)}
    total = sum(uses.values())
    common = sorted((v for v in uses if uses[v] > _COMMON * total), key=lambda verb: -uses[verb])
    if common and not rows[1:]:
        shares = (f"“{verb}” {percent(sums['chosen', verb].ratio().value)}" for verb in common)
        yield f"The best bot chooses {listed(shares)} of the times that it can."


def _items(results: Results, rows: list[CardRow]) -> Iterator[str]:
    items, verb = results.main.items, rows[0].group and rows[0].group.name
    openings = {row: items.sums(row.item, r.OPENED).ratio().value for row in rows}
    first = sorted((row for row in rows if openings[row] >= _COMMON), key=lambda x: -openings[x])
    if first:
        named = (f"{row.name} ({percent(openings[row])})" for row in first[:_NAMED])
        yield f"The best bot's first “{verb}” is most often {listed(named, 'or')}."
    counts = {row: items.sums(row.item, r.TAKEN).y for row in rows}
    total, seats = sum(counts.values()), results.main.games * results.variant.players
    staples = sorted((x for x in rows if counts[x] >= _COMMON * total), key=lambda x: -counts[x])
    if len(staples) <= _NAMED + 1 and sum(counts[row] for row in staples) > total / 2:
        named = (
            f"{row.name} ({counts[row] / seats:.1f} times, {row.when.value:.0%} of the way through)"
            for row in sorted(staples, key=lambda row: row.when.value if row.when else 0)
            if row.when
        )
        yield f"On average it chooses {listed(named)}."
        return
    evens = {row: counts[row] / max(items.sums(row.item, r.EVEN).y, 1) for row in rows}
    keen = sorted((row for row in rows if evens[row] >= _FAVOURED), key=lambda row: -evens[row])
    shares = [f"{x.name} ({percent(x.taken.value)})" for x in keen[:_NAMED] if x.taken]
    if shares:
        yield f"Of what it is offered, it is keenest on {listed(shares)}."
    else:
        yield f"It has no great favourite for “{verb}”, and goes by the position."


def _scoring(results: Results) -> Iterator[str]:
    """An estimate is not the score, and so says nothing of when points come."""
    sums = [results.main.sums["scored", sample] for sample in range(r.SAMPLES)]
    half = sums[r.HALF_WAY].ratio()
    if results.variant.spec.defines("estimate") or sums[0].x <= 0 or not -1 < half.value < 1.5:
        return
    shares = [0, *(one.ratio().value for one in sums), 1]
    after = next(index for index, share in enumerate(shares) if share > _UNDER_WAY)
    moment, is_long = (0, *r.LEADER_SAMPLES)[after - 1], results.main.mean("rounds") >= _ROUNDS
    if moment >= _SLOW_START and is_long:
        yield (
            f"It scores little at first, and turns to scoring about {moment:.0%} of the way "
            f"through. By half way it has gained {max(half.value, 0):.0%} of its points."
        )
    else:
        is_steady = 1 - _FRONT_LOADED <= half.value <= _FRONT_LOADED
        pace = "steadily" if is_steady else "early" if half.value > _FRONT_LOADED else "late"
        yield f"It scores {pace}: by half way it has gained {half.value:.0%} of its points."


def _other_plans(results: Results) -> Iterator[str]:
    plans = [one for one in results.retested if is_own_plan(results.main, one)]
    plans = [one for one in plans if results.performance(one).games >= _FEWEST_GAMES]
    if not plans:
        return
    best = max(plans, key=lambda plan: results.gain(plan).value)
    low, high = (end / results.scale for end in results.gain(best).interval())
    if results.main.for_points:
        result = f"changes their score by {describe(results.gain(best), unit='number')}"
    else:
        does = "does better on" if results.cooperative else "wins"
        result = f"{does} {describe(results.wins(best), results.wins_label(best))}"
        result += f", where fair is {percent(results.fair_share)}"
    verdict = "Another plan may come close"
    if low > -_CLOSE or high < -_CLOSE:
        verdict = "Another plan comes close" if low > -_CLOSE else "No other plan comes close"
    yield f"{verdict}. In the nearest that was tried, a player who {best.strategy} {result}."
