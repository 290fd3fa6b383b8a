"""How Bailout! looks."""

import copy
from collections.abc import Callable
from functools import lru_cache
from operator import sub

from kibitz import Card, Seat, listed
from kibitz.scene import Counter, Panel, Ring, Scene, Space, Track

from .board import COMPANIES, COMPANY_AT, JAIL_SPACES, TAX_SPACES, WELFARE_SPACES
from .rules import TAX, WELFARE, Bailout

OTHER_SPACES = {
    index: Space(name) for index, name in (TAX_SPACES | WELFARE_SPACES | JAIL_SPACES).items()
}


def scene(game: Bailout, viewer: Seat | None) -> Scene:
    used = [
        *map(str, game.colours_bailed),
        *["taxes"] * game.taxes_changed,
        *["welfare"] * game.welfare_changed,
    ]
    owners = {company: seat for seat in game.seats for company in game.contributors[seat]}
    spaces = [
        company_space(game, company, owners.get(company), viewer)
        if company
        else OTHER_SPACES[index]
        for index, company in enumerate(COMPANY_AT)
    ]
    return Scene(
        [
            Ring(spaces),
            Track("Round", game.round, game.options.max_rounds),
            Counter("Used this round:", listed(used) or "nothing yet"),
            *(panel(game, seat) for seat in game.order),
        ],
        notes={} if viewer is None else lambda: notes(game, viewer),
        marks=lambda: marks(game),
        warnings={} if viewer is None else lambda: warnings(game, viewer),
    )


def company_space(game: Bailout, company: Card, owner: Seat | None, viewer: Seat | None) -> Space:
    stock, die = game.chips[company.space], game.dice[company.space]
    value, cost = game.value(company), game.cost(company)
    barred = ""
    if company.colour in game.colours_bailed:
        barred = f"Barred: this round has had its {company.colour} bailout."
    elif viewer is not None and cost > game.stash[viewer]:
        barred = f"Barred: it costs {money(cost)}, and you have {money(game.stash[viewer])}."
    return space(company, owner, stock, die, value, cost, game.links(company), barred)


@lru_cache(maxsize=8192)  # A move leaves most of the board as it was.
def space(
    company: Card,
    owner: Seat | None,
    stock: int,
    die: int,
    value: int,
    cost: int,
    links: tuple[int, int],
    barred: str,
) -> Space:
    return Space(
        company.name,
        company,
        colour=company.colour.value,
        group=str(company.colour),
        owner=owner,
        chips=stock,
        value=money(value).replace(",", ""),
        links=sorted(set(links)),
        note=f"bailout {money(cost)}",
        barred=barred,
        die=die,
    )


def panel(game: Bailout, seat: Seat) -> Panel:
    parts = [Counter("Points", game.score(seat)), Counter("Stash", money(game.stash[seat]))]
    return Panel(seat, parts, f"spent {money(game.spent[seat])}" if game.spent[seat] else "")


def notes(game: Bailout, viewer: Seat) -> dict[str, str]:
    """What each move costs, and what a change of policy does to the viewer's own companies."""

    def policy(amount: int, effect: Callable[[Card], int], direction: int) -> str:
        changes = [direction * effect(company) for company in game.contributors[viewer]]
        gains, losses = changes.count(1), changes.count(-1)
        moved = [f"gain {chips(gains)}"] * (gains > 0) + [f"lose {chips(losses)}"] * (losses > 0)
        yours = " and ".join(moved) or "keep their chips"
        verb = "pays" if direction > 0 else "gets"
        return f"Every player {verb} {money(amount)}. Your companies {yours}."

    return {
        **{f"bailout {company}": money(game.cost(company)) for company in COMPANIES},
        "raise taxes": policy(TAX, game.tax_effect, -1),
        "cut taxes": policy(TAX, game.tax_effect, +1),
        "fund welfare": policy(WELFARE, game.welfare_effect, +1),
        "cut welfare": policy(WELFARE, game.welfare_effect, -1),
    }


def marks(game: Bailout) -> dict[str, dict[Card, str]]:
    """The chips that each move gives and takes."""
    trial = copy.deepcopy(game)

    def bailout(company: Card) -> dict[Card, str]:
        trial.chips[:] = game.chips
        trial.place_chips(company)
        changes = zip(COMPANY_AT, map(sub, trial.chips, game.chips), strict=True)
        return {c: f"{change:+}" for c, change in changes if change and c}

    def policy(effect: Callable[[Card], int], direction: int) -> dict[Card, str]:
        return {c: f"{direction * change:+}" for c in COMPANIES if (change := effect(c))}

    return {
        **{f"bailout {c}": bailout(c) for c in COMPANIES if c.colour not in game.colours_bailed},
        "raise taxes": policy(game.tax_effect, -1),
        "cut taxes": policy(game.tax_effect, +1),
        "fund welfare": policy(game.welfare_effect, +1),
        "cut welfare": policy(game.welfare_effect, -1),
    }


def warnings(game: Bailout, viewer: Seat) -> dict[str, str]:
    """The moves that end the game."""
    least, trial = min(game.stash), copy.deepcopy(game)
    last = game.round == game.options.max_rounds and viewer == game.order[-1]
    charges = {
        "raise taxes": -TAX,
        "cut taxes": TAX,
        "cut welfare": -WELFARE,
        "fund welfare": WELFARE,
        "pass": 0,
    }
    ends = {move: game.is_broke(least - charge) for move, charge in charges.items()}
    for company in COMPANIES:
        trial.bailouts[company.space] += 1
        left = game.stash[viewer] - game.cost(company)
        ends[f"bailout {company}"] = trial.is_broke(min(least, left))
        trial.bailouts[company.space] -= 1
    return {move: "This ends the game." for move, broke in ends.items() if broke or last}


def chips(count: int) -> str:
    return "1 chip" if count == 1 else f"{count} chips"


def money(amount: int) -> str:
    return f"-${-amount:,}" if amount < 0 else f"${amount:,}"
