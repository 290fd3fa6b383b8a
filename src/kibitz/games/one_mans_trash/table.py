"""How One Man's Trash looks."""

from collections.abc import Iterable

from kibitz import Card, Cards, Seat
from kibitz.scene import Panel, Row, Scene, Stack, Track

from .rules import BOX_SETS, OneMansTrash


def scene(game: OneMansTrash, viewer: Seat | None) -> Scene:
    in_bin, players = list(game.bin), game.players
    return Scene(
        [
            Track("Turn", game.turn, game.options.max_turns),
            Stack("Store", len(game.store), verb="buy"),
            Row("Bargain Bin", in_bin, note="taken from the right", verb="hunt"),
            *(panel(game, seat, mine=seat == viewer) for seat in game.seats),
        ],
        notes={
            "spree": f"Take {players} from the Store, keep one, and give the others one each.",
            "hunt": f"Take {Cards(in_bin[-players:])}, keep one, and give the others one each.",
            "dive": f"Take {Cards(in_bin[-2 * players :])}, keep two, and give others two each.",
        },
        marks={
            "hunt": dict.fromkeys(in_bin[-players:], "take"),
            "dive": dict.fromkeys(in_bin[-2 * players :], "take"),
        },
        warnings={} if viewer is None else lambda: warnings(game, viewer),
    )


def panel(game: OneMansTrash, seat: Seat, mine: bool) -> Panel:
    rows = [Row("Hand", game.hands[seat], verb="discard" if mine else "")]
    if game.parcels[seat]:
        rows.append(Row("Parcel", game.parcels[seat], verb="give" if mine else ""))
    return Panel(seat, rows, status="shopping" if seat == game.active else "")


def warnings(game: OneMansTrash, viewer: Seat) -> dict[str, str]:
    """The gifts and discards that decide the game, going by the cards that the viewer has seen."""
    if game.parcels[viewer]:
        known = [card for card in game.hands[game.receiver] if card]
        warning = f"This leaves {game.receiver} with a box set."
        return {
            f"give {card}": warning for card in game.parcels[viewer] if has_box_set([*known, card])
        }
    hand, found = Cards(game.hands[viewer]), {}
    holds_one = has_box_set(hand)
    for card in hand:
        if holds_one and has_box_set(hand - Cards([card])):
            found[f"discard {card}"] = "You keep a box set, so this ends the game."
        elif game.turn == game.options.max_turns:
            found[f"discard {card}"] = "This is the last turn, so the game ends."
        elif holds_one:
            found[f"discard {card}"] = "This breaks up your box set."
    return found


def has_box_set(cards: Iterable[Card]) -> bool:
    held = Cards(cards)
    return len(held) >= 4 and any(box_set <= held for box_set in BOX_SETS)
