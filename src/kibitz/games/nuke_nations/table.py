"""How Nuke Nations looks."""

from collections.abc import Iterator

from kibitz import Seat
from kibitz.scene import Arrow, Counter, Panel, Paper, Scene, Track, World

from .bulletin import dispatch
from .rules import NATIONS, NukeNations


def scene(game: NukeNations, viewer: Seat | None) -> Scene:
    bulletin = [dispatch(game, seat) for seat in game.seats if game.order[seat]]
    return Scene(
        [
            Track("Turn", game.turn, game.options.turns),
            World(list(arrows(game)), [f"{power} Power" for power in game.power]),
            Track("Fallout", game.fallout, game.fallout_limit, danger=True),
            *([Paper("The last UN bulletin", bulletin)] if bulletin else []),
            *(panel(game, seat, viewer) for seat in game.seats),
        ],
        notes=lambda: notes(game),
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
        parts += secrets(game.missiles[seat], game.shield[seat], game.reserve[seat])
    elif viewer is not None and (turn := game.report_turn[viewer][seat]):
        reports = (game.report_missiles, game.report_shield, game.report_reserve)
        parts += secrets(*(report[viewer][seat] for report in reports))
        status = f"as spied in turn {turn}"
    return Panel(seat, parts, status)


def secrets(missiles: int, shield: int, reserve: int) -> list[Counter]:
    raised = "up" if shield else "down"
    return [Counter("Missiles", missiles), Counter("Shield", raised), Counter("Reserve", reserve)]


def notes(game: NukeNations) -> dict[str, str]:
    """The amounts at this table."""
    o = game.options
    targeted = {
        "trade": f"+{o.trade_power} Power, or +{o.mutual_trade_power} if it trades back.",
        "inspect": f"+{o.inspect_power} Power if it has over {o.allowed_missiles} Missiles.",
        "spy": f"Learn its secrets; +{o.spy_reserve} Reserve if it banks.",
    }
    return {
        "build": f"+{o.build_power} Power.",
        "clean": f"+{o.clean_power} Power, −{o.clean_fallout} Fallout.",
        "bank": f"+{o.bank_reserve} Reserve.",
        "arm": f"+{o.arm_missiles} Missiles, up to {o.most_missiles}.",
        "shield": f"Stops {o.shield_stops} of each strike, once.",
        **{f"{verb} {nation}": note for verb, note in targeted.items() for nation in NATIONS},
    }
