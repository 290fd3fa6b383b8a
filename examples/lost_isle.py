"""The island is a hexagon of face-down tiles, and every explorer starts at the camp in its middle.

On your turn, play one of your three cards and draw another. A Walk takes you up to two hexes, and a
Ride any distance in a straight line. Both cross only open ground: tiles that are face up, and are
not swamps or volcanoes. Your last step may be onto a face-down tile, which you turn over for its
gold. A Balloon flies up to three hexes, over anything. A Spyglass shows you, and nobody else, a
face-down tile and those next to it.

The richest explorer wins, when both temples have been found or the cards run out.
"""

from kibitz import (
    Card,
    Cards,
    Cell,
    Cells,
    Game,
    Hand,
    HexGrid,
    On,
    PerSeat,
    Pile,
    Seat,
    hidden,
    move,
    private,
    public,
)

ISLE = HexGrid(radius=3)
CAMP = Card("Camp", gold=0, open=True, colour="#d9c9a3")
TEMPLE = Card("Temple", gold=5, open=True, colour="#e6b93f")
TILES = Cards(
    {
        Card("Jungle", gold=1, open=True, colour="#5d9c59"): 14,
        Card("Beach", gold=0, open=True, colour="#efe0a8"): 6,
        Card("Ruins", gold=3, open=True, colour="#b9a08a"): 6,
        Card("Swamp", gold=-1, open=False, colour="#6f8f8a"): 6,
        Card("Volcano", gold=-3, open=False, colour="#c8553d"): 2,
        TEMPLE: 2,
    }
)
WALK = Card("Walk", text="Go up to two hexes, over open ground.")
RIDE = Card("Ride", text="Go in a straight line, over open ground.")
BALLOON = Card("Balloon", text="Fly up to three hexes.")
SPYGLASS = Card("Spyglass", text="Look at a face-down tile, and those next to it.")
TRAVEL = Cards({WALK: 14, RIDE: 10, BALLOON: 6, SPYGLASS: 6})


class LostIsle(
    Game,
    players=(2, 4),
    typical=3,
    cards=TILES + TRAVEL + Cards([CAMP]),
    goal="Find the most gold.",
):
    """Explore an island, one tile at a time."""

    unexplored: On[ISLE, Pile] = hidden()
    explored: On[ISLE, Pile] = public()
    explorer: PerSeat[Cell] = public(ISLE.centre)
    gold: PerSeat[int] = public()
    hands: PerSeat[Hand] = private()
    deck: Pile = hidden()
    played: Pile = public()

    def setup(self) -> None:
        self.explored[ISLE.centre].fill([CAMP])
        self.deck.fill(TILES)
        self.deck.shuffle()
        for cell in ISLE.cells - ISLE.centre:
            self.deck.deal(self.unexplored[cell])
        self.deck.fill(TRAVEL)
        self.deck.shuffle()
        for hand in self.hands:
            self.deck.deal(hand, 3)

    def targets(self, seat: Seat, card: Card) -> Cells:
        """That card can't take you there."""
        here, unknown = self.explorer[seat], self.unexplored.occupied
        ground = Cells(cell for cell in self.explored.occupied if self.explored[cell].top.open)
        if card is SPYGLASS:
            return unknown
        if card is BALLOON:
            return here.reach(3)
        if card is WALK:
            return (here.reach(1, through=ground) | here).neighbours - here
        reached = Cells()
        for direction in ISLE.directions:
            reached |= (here.ray(direction, through=ground) | here).step(direction)
        return reached

    @move(card=hands, target=targets, announced=True)
    def play(self, seat: Seat, card: Card, target: Cell) -> None:
        """Play a card on a hex."""
        self.hands[seat].move(card, self.played)
        if card is SPYGLASS:
            self.say(f"{seat} looked at {target} through a spyglass.")
            for cell in (target.neighbours | target) & self.unexplored.occupied:
                self.unexplored[cell].show(to=seat)
        else:
            self.explorer[seat] = target
            self.explore(seat, target)
        if self.deck:
            self.deck.deal(self.hands[seat])
        if sum(pile.count(TEMPLE) for pile in self.explored) == TILES.count(TEMPLE):
            self.end("the second temple")
        elif not self.hands[self.left_of(seat)]:
            self.end("the last card")
        else:
            self.ask(self.left_of(seat))

    def explore(self, seat: Seat, cell: Cell) -> None:
        if not self.unexplored[cell]:
            self.say(f"{seat} went to {cell}.")
            return
        self.unexplored[cell].deal(self.explored[cell])
        tile = self.explored[cell].top
        self.gold[seat] += tile.gold
        self.say(f"{seat} explored {cell}: {tile}, for {tile.gold} gold.")

    def score(self, seat: Seat) -> int:
        return self.gold[seat]
