"""How Christmas Shop Assistant looks."""

from kibitz import Cards, Seat
from kibitz.scene import Counter, Panel, Row, Scene, Stack, Track

from .rules import HAND_SIZE, PRECEDENCE, ChristmasShopAssistant


def scene(game: ChristmasShopAssistant, viewer: Seat | None) -> Scene:
    first, second, *_ = PRECEDENCE[game.shopper.suit]
    wish = f"wants {game.shopper.rank}, and likes {first} best, then {second}"
    return Scene(
        [
            Track("Round", game.round, game.options.rounds),
            Stack("Stock", len(game.stock)),
            Stack("Discards", len(game.discards)),
            Row("Shopper", [game.shopper], note=wish),
            *(panel(game, seat, mine=seat == viewer) for seat in game.seats),
        ],
        warnings={} if viewer is None else lambda: warnings(game, viewer),
    )


def panel(game: ChristmasShopAssistant, seat: Seat, mine: bool) -> Panel:
    stuck = mine and is_stuck(game, seat)
    note = f"no sum of {game.shopper.rank} is possible" if stuck else ""
    parts: list[Counter | Row] = [
        Counter("Shoppers", game.won[seat]),
        Row("Hand", game.hands[seat], note=note, verb="play" if mine else ""),
    ]
    if game.table[seat]:
        parts.append(Row("Played", game.table[seat]))
    return Panel(seat, parts, status="dealer" if seat == game.dealer else "")


def is_stuck(game: ChristmasShopAssistant, seat: Seat) -> bool:
    return len(game.hands[seat]) == HAND_SIZE and not offers(game, seat)


def no_sum(game: ChristmasShopAssistant) -> str:
    cards = "two cards" if game.options.cards == "two" else "cards"
    return f"No {cards} in your hand add up to {game.shopper.rank}."


def offers(game: ChristmasShopAssistant, seat: Seat) -> list[Cards]:
    any_size = game.options.cards == "any"
    return [cards for cards in game.exact_sums(seat) if any_size or len(cards) == 2]


def warnings(game: ChristmasShopAssistant, viewer: Seat) -> dict[str, str]:
    last = "The game ends after this shopper." if game.round == game.options.rounds else ""
    if is_stuck(game, viewer):
        return {"pass": f"{no_sum(game)} {last}".strip()}
    moves = ["pass", *(f"play {cards}" for cards in offers(game, viewer))]
    return dict.fromkeys(moves, last)
