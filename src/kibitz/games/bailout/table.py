"""How Bailout! looks."""

from collections.abc import Callable

from kibitz import Card, Seat, listed
from kibitz.scene import Counter, Panel, Ring, Scene, Space, Track

from .board import COMPANIES, COMPANY_AT, JAIL_SPACES, TAX_SPACES, WELFARE_SPACES
from .rules import TAX, WELFARE, Bailout

OTHER_SPACES = TAX_SPACES | WELFARE_SPACES | JAIL_SPACES


def scene(game: Bailout, viewer: Seat | None) -> Scene:
    used = [
        *map(str, game.colours_bailed),
        *["taxes"] * game.taxes_changed,
        *["welfare"] * game.welfare_changed,
    ]
    spaces = [
        company_space(game, company) if company else Space(OTHER_SPACES[index])
        for index, company in enumerate(COMPANY_AT)
    ]
    return Scene(
        [
            Ring(spaces),
            Track("Round", game.round, game.options.max_rounds),
            Counter("Used this round:", listed(used) or "nothing yet"),
            *(panel(game, seat) for seat in game.order),
        ],
        notes={} if viewer is None else notes(game, viewer),
        marks={} if viewer is None else marks(game),
    )


def company_space(game: Bailout, company: Card) -> Space:
    return Space(
        company.name,
        company,
        colour=company.colour.value,
        group=str(company.colour),
        owner=next((seat for seat in game.seats if company in game.contributors[seat]), None),
        chips=game.chips[company.space],
        value=money(game.value(company)).replace(",", ""),
        links=sorted(set(game.links(company))),
        note=f"bailout {money(game.cost(company))}",
        die=game.dice[company.space],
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

    def bailout(company: Card) -> dict[Card, str]:
        before = list(game.chips)
        game.place_chips(company)  # a scene has its own copy of the game
        changes = [now - then for now, then in zip(game.chips, before, strict=True)]
        game.chips[:] = before
        return {c: f"{changes[c.space]:+}" for c in COMPANIES if changes[c.space]}

    def policy(effect: Callable[[Card], int], direction: int) -> dict[Card, str]:
        return {c: f"{direction * chips:+}" for c in COMPANIES if (chips := effect(c))}

    return {
        **{f"bailout {company}": bailout(company) for company in COMPANIES},
        "raise taxes": policy(game.tax_effect, -1),
        "cut taxes": policy(game.tax_effect, +1),
        "fund welfare": policy(game.welfare_effect, +1),
        "cut welfare": policy(game.welfare_effect, -1),
    }


def money(amount: int) -> str:
    return f"-${-amount:,}" if amount < 0 else f"${amount:,}"
