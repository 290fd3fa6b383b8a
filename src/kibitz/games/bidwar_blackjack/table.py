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
            *(panel(game, seat, mine=seat == viewer) for seat in game.seats),
        ],
        notes={} if viewer is None else lambda: notes(game, viewer),
        warnings={} if viewer is None else lambda: warnings(game, viewer),
    )


def panel(game: BidwarBlackjack, seat: Seat, mine: bool) -> Panel:
    parts: list[Chips | Counter | Row] = [
        Chips("Chips", game.chips[seat]),
        Chips("Bet", game.bets[seat]),
    ]
    if game.shown[seat]:
        parts.append(row("Cards", [*game.shown[seat], *game.hole[seat]]))
    if game.split_hand[seat]:
        parts.append(row("Split", list(game.split_hand[seat])))
    opponent = game.insured_against[seat]
    if mine and opponent is not None:
        parts.append(Counter("Insured against", str(opponent)))
    states = [status(game, seat), "insured" if opponent is not None and not mine else ""]
    return Panel(seat, parts, ", ".join(filter(None, states)))


def row(label: str, cards: list[Card]) -> Row:
    if not all(cards):  # One of them is face down.
        return Row(label, cards)
    return Row(label, cards, note=f"{'bust' if total(cards) > 21 else 'total'} {total(cards)}")


def status(game: BidwarBlackjack, seat: Seat) -> str:
    if game.folded[seat]:
        return "folded"
    if not game.shown[seat]:
        return "out of chips"
    if seat not in game.to_play:
        return "hand to beat" if game.to_play and seat in game.best_hands() else ""
    if seat == game.to_play[0] and game.split_hand[seat]:
        return "on the split hand" if game.on_split_hand else "on the first hand"
    if seat == game.to_play[0]:
        return "playing"
    return "plays last" if seat == game.to_play[-1] else "to play"


def notes(game: BidwarBlackjack, viewer: Seat) -> dict[str, str]:
    bid, premium = game.bets[viewer], game.premium(viewer)
    insurance = f"Costs {premium}. You get {3 * premium} back if that player was dealt 21."
    return {
        "fold": f"Costs {game.fold_cost(viewer)}. You give up the hand.",
        "split": f"Costs {bid}. You play your pair as two hands.",
        **{f"bet {more}": f"makes {bid + more} in all" for more in game.affordable(viewer) if bid},
        **{f"insure {seat + 1}": insurance for seat in game.seats},
    }


def warnings(game: BidwarBlackjack, viewer: Seat) -> dict[str, str]:
    """The moves that finish a hand, when the game may finish with it."""
    if game.hand == game.options.hands:
        ends = "ends the game"
    elif sum(chips > 0 for chips in game.chips) < 2:
        ends = "ends the game, unless the pot leaves two players with chips"
    else:
        return {}
    if not game.to_play:
        return {"fold": f"This {ends}."} if len(game.unfolded()) == 2 else {}
    if game.to_play != [viewer] or (game.split_hand[viewer] and not game.on_split_hand):
        return {}
    return {"stand": f"This {ends}.", "hit": f"Going bust {ends}."}
