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
        company_space(game, company, owners.get(company)) if company else OTHER_SPACES[index]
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
    )


def company_space(game: Bailout, company: Card, owner: Seat | None) -> Space:
    chips, die = game.chips[company.space], game.dice[company.space]
    value, cost = game.value(company), game.cost(company)
    return space(company, owner, chips, die, value, cost, game.links(company))


@lru_cache(maxsize=8192)  # a move leaves most of the board as it was
def space(
    company: Card,
    owner: Seat | None,
    chips: int,
    die: int,
    value: int,
    cost: int,
    links: tuple[int, int],
) -> Space:
    return Space(
        company.name,
        company,
        colour=company.colour.value,
        group=str(company.colour),
        owner=owner,
        chips=chips,
        value=money(value).replace(",", ""),
        links=sorted(set(links)),
        note=f"bailout {money(cost)}",
        die=die,
    )


def panel(game: Bailout, seat: Seat) -> Panel:
    parts = [Counter("Stash", money(game.stash[seat])), Counter("Points", game.score(seat))]
    if game.spent[seat]:
        parts.append(Counter("Spent", money(game.spent[seat])))
    return Panel(seat, parts)


def notes(game: Bailout, viewer: Seat) -> dict[str, str]:
    """What each move costs, and what a change of policy does to the viewer's own companies."""

    def policy(amount: int, effect: Callable[[Card], int], direction: int) -> str:
        chips = direction * sum(map(effect, game.contributors[viewer]))
        verb = "loses" if direction > 0 else "gains"
        yours = f"{chips:+} in all for your companies" if chips else "no net change for you"
        return f"Everyone {verb} {money(amount)}; {yours}."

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
        return {c: f"{direction * chips:+}" for c in COMPANIES if (chips := effect(c))}

    return {
        **{f"bailout {c}": bailout(c) for c in COMPANIES if c.colour not in game.colours_bailed},
        "raise taxes": policy(game.tax_effect, -1),
        "cut taxes": policy(game.tax_effect, +1),
        "fund welfare": policy(game.welfare_effect, +1),
        "cut welfare": policy(game.welfare_effect, -1),
    }


def money(amount: int) -> str:
    return f"-${-amount:,}" if amount < 0 else f"${amount:,}"
