"""The UN's words, for the story and for the table."""

from kibitz import Seat

from .orders import Orders


def dispatch(game: Orders, seat: Seat) -> str:
    """A nation's open order, what came of it, and what an inspection found."""
    nation, counted = game.target[seat], game.counted[seat]
    deeds = {
        "build": "built",
        "clean": "cleaned",
        "trade": f"traded with {nation}",
        "inspect": f"inspected {nation}",
        "strike": strike(game, seat),
    }
    text = f"{seat} {deeds[game.order[seat] or 'build']}."
    if counted is None:
        return text
    verdict = ", and it was sanctioned" if game.sanctioned(seat) else ""
    return f"{text} The UN counted {missiles(counted)} in {seat}{verdict}."


def strike(game: Orders, seat: Seat) -> str:
    nation, aimed, hits = game.target[seat], game.aimed[seat], game.hits[seat]
    if game.sanctioned(seat):
        return f"had its strike of {aimed} on {nation} cancelled"
    if game.betrays(seat):
        return f"betrayed {nation} with {missiles(aimed)}: {hits} hit"
    stopped = f", the Shield stopped {aimed - hits}" if hits < aimed else ""
    answer = game.answer[nation] or "none"
    return f"struck {nation} with {missiles(aimed)}: {hits} hit{stopped}, and {answer} came back"


def standings(game: Orders) -> str:
    def standing(seat: Seat) -> str:
        launched = f" ({game.launched[seat]} launched)" if game.launched[seat] else ""
        return f"{seat} {game.power[seat]}{launched}"

    powers = ", ".join(map(standing, game.seats))
    return f"Power: {powers}. Fallout {game.fallout} of {game.fallout_limit}."


def secrets(seat: Seat, held: int, shield: bool, reserve: int) -> str:
    raised = "up" if shield else "down"
    return f"{seat} had {missiles(held)}, its Shield {raised} and {reserve} Reserve."


def missiles(count: int) -> str:
    return f"{count} Missile{'' if count == 1 else 's'}"
