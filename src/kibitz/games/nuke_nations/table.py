"""How Nuke Nations looks."""

from collections.abc import Iterator

from kibitz import Seat
from kibitz.scene import Arrow, Counter, Panel, Paper, Scene, Track, World

from .bulletin import dispatch, secrets
from .orders import NATIONS
from .rules import NukeNations


def scene(game: NukeNations, viewer: Seat | None) -> Scene:
    bulletin = [dispatch(game, seat) for seat in game.seats if game.order[seat]]
    return Scene(
        [
            Track("Turn", game.turn, game.options.turns),
            World(list(arrows(game)), [f"{power} Power" for power in game.power]),
            Track("Fallout", game.fallout, game.fallout_limit, danger=True),
            *([] if viewer is None else spy_report(game, viewer)),
            *([Paper("The last UN bulletin", bulletin)] if bulletin else []),
            *(panel(game, seat, viewer) for seat in game.seats),
        ],
        notes=lambda: notes(game),
        warnings=lambda: warnings(game),
    )


def spy_report(game: NukeNations, viewer: Seat) -> list[Paper]:
    """A report lies on the table for one turn. After that, its figures stay in the panel."""
    if game.secret[viewer] != "spy":
        return []
    nation = game.spied[viewer]
    return [Paper("Your spy's report", [secrets(nation, *spied(game, viewer, nation))])]


def spied(game: NukeNations, spy: Seat, nation: Seat) -> tuple[int, bool, int]:
    """A nation's Missiles, Shield and Reserve, as they were last reported."""
    return (
        game.report_missiles[spy][nation],
        game.report_shield[spy][nation],
        game.report_reserve[spy][nation],
    )


def arrows(game: NukeNations) -> Iterator[Arrow]:
    for seat, order, nation in zip(game.seats, game.order, game.target, strict=True):
        if order == "trade":
            yield Arrow(seat, nation, "trade", "friendly")
        elif order == "inspect":
            yield Arrow(seat, nation, "inspect")
        elif game.betrays(seat):
            yield Arrow(seat, nation, f"betray {game.hits[seat]}", "hostile")
        elif game.strikes(seat):
            yield Arrow(seat, nation, f"{game.hits[seat]} of {game.aimed[seat]} hit", "hostile")
            if game.answer[nation]:
                yield Arrow(nation, seat, f"{game.answer[nation]} back", "hostile")


def panel(game: NukeNations, seat: Seat, viewer: Seat | None) -> Panel:
    parts, status = [Counter("Power", game.power[seat])], ""
    if game.launched[seat]:
        parts.append(Counter("Launched", game.launched[seat]))
    if game.missiles[seat] is not None:
        parts += secret_counters(game.missiles[seat], game.shield[seat], game.reserve[seat])
    elif viewer is not None and (turn := game.report_turn[viewer][seat]):
        parts += secret_counters(*spied(game, viewer, seat))
        status = f"as spied in turn {turn}"
    return Panel(seat, parts, status)


def secret_counters(missiles: int, shield: bool, reserve: int) -> list[Counter]:
    raised = "up" if shield else "down"
    return [Counter("Missiles", missiles), Counter("Shield", raised), Counter("Reserve", reserve)]


def notes(game: NukeNations) -> dict[str, str]:
    """The amounts at this table."""
    o = game.options
    targeted = {
        "trade": f"+{o.trade_power} Power, or +{o.mutual_trade_power} if it trades back. "
        "You are open to its strike.",
        "inspect": f"+{o.inspect_power} Power if it has over {o.allowed_missiles} Missiles.",
        "spy": f"Learn its secrets; +{o.spy_reserve} Reserve if it banks.",
    }
    return {
        "build": f"+{o.build_power} Power.",
        "clean": f"−{o.clean_fallout} Fallout. +{o.clean_power} Power.",
        "bank": f"+{o.bank_reserve} Reserve. It counts at the end.",
        "arm": f"+{o.arm_missiles} Missiles. You can hold {o.most_missiles}.",
        "shield": f"Stops {o.shield_stops} Missiles of each strike, and is then used up.",
        **{f"{verb} {nation}": note for verb, note in targeted.items() for nation in NATIONS},
    }


def warnings(game: NukeNations) -> dict[str, str]:
    """A strike's risk allows for the largest retaliation, since the real one is a secret."""
    o = game.options
    found = {
        f"strike {nation} {count}": "This could fill up the Fallout, and nobody would win."
        for count in range(1, o.largest_strike + 1)
        if game.fallout + o.hit_fallout * (count + o.largest_retaliation) >= game.fallout_limit
        for nation in NATIONS
    }
    if game.turn == o.turns:
        last = ["bank", "arm", "shield", *(f"spy {nation}" for nation in NATIONS)]
        found |= dict.fromkeys(last, "The game ends after these orders.")
    return found
