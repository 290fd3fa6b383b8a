"""How One Man's Trash looks."""

from kibitz import Cards, Seat
from kibitz.scene import Panel, Row, Scene, Stack, Track

from .rules import OneMansTrash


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
            "dive": f"Take {Cards(in_bin[-2 * players :])}, keep two, and give two each.",
        },
        marks={
            "hunt": dict.fromkeys(in_bin[-players:], "take"),
            "dive": dict.fromkeys(in_bin[-2 * players :], "take"),
        },
    )


def panel(game: OneMansTrash, seat: Seat, mine: bool) -> Panel:
    rows = [Row("Hand", game.hands[seat], verb="discard" if mine else "")]
    if game.parcels[seat]:
        rows.append(Row("Parcel", game.parcels[seat], verb="give" if mine else ""))
    return Panel(seat, rows, status="shopping" if seat == game.active else "")
