"""`kibitz playtest`: measures each player count with bots that have stood up to a challenge."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from kibitz.engine.errors import RulesError
from kibitz.engine.model.spec import GameSpec
from kibitz.lab.findings import ALPHAS, Report
from kibitz.lab.measure.bots import usual_player
from kibitz.lab.measure.events import ends_alike_for_all
from kibitz.lab.measure.plan import Study
from kibitz.lab.measure.results import Results
from kibitz.lab.measure.running import Listener
from kibitz.lab.measure.sizing import choose_size
from kibitz.lab.run.player import Player
from kibitz.lab.run.scheduler import Scheduler
from kibitz.lab.run.variant import Variant
from kibitz.lab.topics import trust
from kibitz.util.text import counted

# The other player counts of a co-operative game have these shares of the learning and the games.
_OTHER_COUNTS_EFFORT, _OTHER_COUNTS_SHARE, _MOST_OTHER_COUNTS = 0.25, 0.05, 6


def playtest(
    variants: Sequence[Variant],
    seed: int,
    scheduler: Scheduler,
    *,
    games: int | None = None,
    bots: str | None = None,
    challengers: Sequence[Player] = (),
    at_every_count: bool = False,
    listener: Listener = lambda _: None,
) -> Report:
    """Unless `bots` says otherwise, several player counts each begin with only a brief course.

    With `at_every_count`, a co-operative game's difficulty is measured at its other counts too.
    """
    spec, is_sweep = variants[0].spec, len(variants) > 1
    player = usual_player(variants, bots, brief=is_sweep)
    if is_sweep and not bots and _is_plainly_cooperative(spec):
        player = _with_shorter_course(usual_player(variants, None, longest=False))
    share = min(2 / len(variants), 1)  # Several counts share twice the time.

    def challenged(variant: Variant, bot: Player) -> tuple[Study, Results]:
        size = choose_size(variant, seed, scheduler, share, games, bot, size_search=not bots)
        study = Study(variant, seed, size, scheduler, counted(variant.players, "player"))
        return study, study.challenge(challengers)

    results = []
    for variant in variants:
        study, challenge = challenged(variant, player)
        beaten = trust.finding(challenge, ALPHAS[trust] / len(variants))
        if beaten and beaten.verdict == "flaw" and player.effort and not bots:
            study, challenge = challenged(variant, _better_taught(player, variant))
        results.append(study.measure(challenge, listener))
    is_wanted = at_every_count and results[0].cooperative
    others = _other_counts(results[0], seed, scheduler, games) if is_wanted else ()
    return Report(seed, results, list(others))


def _is_plainly_cooperative(spec: GameSpec) -> bool:
    return spec.cooperative or ends_alike_for_all(spec)


def _with_shorter_course(player: Player) -> Player:
    """It is longer than that of `easy`, so that the levels of a co-operative game differ."""
    return replace(player, effort=_OTHER_COUNTS_EFFORT * player.effort)


def _better_taught(player: Player, variant: Variant) -> Player:
    if player.learns_briefly:
        return usual_player([variant], None)
    return replace(player, effort=trust.MORE_EFFORT * player.effort)


def _other_counts(
    studied: Results, seed: int, scheduler: Scheduler, games: int | None
) -> Iterator[Results]:
    usual, spec = studied.variant, studied.variant.spec
    if usual.players == 1 and not _is_plainly_cooperative(spec):
        return  # A game that can be played alone may have rivals at other counts.
    player = _with_shorter_course(studied.player)
    counts = sorted(set(spec.seats) - {usual.players}, key=lambda n: abs(n - usual.players))
    games = games and max(int(4 * _OTHER_COUNTS_SHARE * games), 1)
    for count in counts[:_MOST_OTHER_COUNTS]:
        with suppress(RulesError):  # A fault at a count that was not asked for stops nothing.
            variant = replace(usual, players=count)
            size = choose_size(
                variant, seed, scheduler, _OTHER_COUNTS_SHARE, games, player, size_search=False
            )
            yield Study(variant, seed, size, scheduler, counted(count, "player")).levels()
