"""How Christmas Shop Assistant looks."""

from kibitz import Seat
from kibitz.scene import Counter, Panel, Row, Scene, Stack, Track

from .rules import PRECEDENCE, ChristmasShopAssistant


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
        ]
    )


def panel(game: ChristmasShopAssistant, seat: Seat, mine: bool) -> Panel:
    parts: list[Counter | Row] = [
        Counter("Shoppers", game.won[seat]),
        Row("Hand", game.hands[seat], verb="play" if mine else ""),
    ]
    if game.table[seat]:
        parts.append(Row("Played", game.table[seat]))
    return Panel(seat, parts, status="dealer" if seat == game.dealer else "")
