"""How Bidwar Blackjack looks."""

from kibitz import Card, Seat
from kibitz.scene import Chips, Counter, Panel, Row, Scene, Stack, Track

from .rules import BidwarBlackjack, total


def scene(game: BidwarBlackjack, viewer: Seat | None) -> Scene:
    return Scene(
        [
            Track("Hand", game.hand, game.options.hands),
            Chips("Pot", game.pot),
            Stack("Deck", len(game.deck), verb="hit"),
            *(panel(game, seat) for seat in game.seats),
        ],
        notes={} if viewer is None else lambda: notes(game, viewer),
    )


def panel(game: BidwarBlackjack, seat: Seat) -> Panel:
    parts: list[Chips | Counter | Row] = [
        Chips("Chips", game.chips[seat]),
        Chips("Bet", game.bets[seat]),
    ]
    if game.shown[seat]:
        parts.append(row("Cards", [*game.shown[seat], *game.hole[seat]]))
    if game.split_hand[seat]:
        parts.append(row("Split", list(game.split_hand[seat])))
    if (opponent := game.insured_against[seat]) is not None:
        parts.append(Counter("Insured against", str(opponent)))
    return Panel(seat, parts, status(game, seat))


def row(label: str, cards: list[Card]) -> Row:
    if not all(cards):  # one is face down
        return Row(label, cards)
    return Row(label, cards, note=f"{'bust' if total(cards) > 21 else 'total'} {total(cards)}")


def status(game: BidwarBlackjack, seat: Seat) -> str:
    if game.folded[seat]:
        return "folded"
    if not game.shown[seat]:
        return "out of chips"
    if seat not in game.to_play:
        return ""
    if seat == game.to_play[0] and game.split_hand[seat]:
        return "on the split hand" if game.on_split_hand else "on the first hand"
    if seat == game.to_play[0]:
        return "playing"
    return "plays last" if seat == game.to_play[-1] else "to play"


def notes(game: BidwarBlackjack, viewer: Seat) -> dict[str, str]:
    premium = game.premium(viewer)
    return {
        "fold": f"Pay {game.fold_cost(viewer)} and give up the hand.",
        "split": f"Pay {game.bets[viewer]} more, and play your pair as two hands.",
        **{
            f"insure {seat + 1}": f"Pay {premium}; get {3 * premium} if {seat} was dealt 21."
            for seat in game.seats
        },
    }
