"""A game that has every kind of field that is seen by a team, or by all but its owner."""

from kibitz import (
    Card,
    Cards,
    Game,
    Hand,
    PerSeat,
    Pile,
    Seat,
    hidden,
    move,
    private,
    public,
    unseen,
)

DECK = Cards(
    {
        Card(f"{hue} {rank}", hue=hue, rank=rank): 2
        for hue in ("red", "blue")
        for rank in range(1, 9)
    }
)


class Lookouts(Game, players=(2, 5), typical=3, cards=DECK, teams="side"):
    """Score with your cards. The first two seats are a team, and so are any others."""

    deck: Pile = hidden()
    hands: PerSeat[Hand] = private(seen_by="team")
    stores: PerSeat[Pile] = private(seen_by="team")
    hats: PerSeat[Pile] = private(seen_by="others")
    masks: PerSeat[Hand] = private(seen_by="others")
    code: PerSeat[int] = private(between=(0, 6), seen_by="team")
    brow: PerSeat[int] = private(between=(0, 6), seen_by="others")
    points: PerSeat[int] = public()
    turns: int = public()

    def side(self, seat: Seat):
        return "sun" if seat < 2 < self.players or seat == 0 else "moon"

    def setup(self):
        self.deck.fill(DECK)
        self.deck.shuffle()
        for seat in self.seats:
            self.deck.deal(self.hands[seat], 1)
            self.deck.deal(self.hats[seat], 3)
            self.deck.deal(self.masks[seat])
            self.code[seat] = self.roll_die()
            self.brow[seat] = self.roll_die()

    def done(self, seat: Seat):
        self.turns += 1
        if self.turns == 24:
            self.end("time")
        else:
            self.ask(self.left_of(seat))

    @move(position=range(1, 4), announced=True)
    def doff(self, seat: Seat, position: int):
        """Score one of your hats, and swap it for the top card of the deck."""
        hat = self.hats[seat][position - 1]
        self.hats[seat].move(hat, self.deck, face_up=True)
        self.points[seat] += hat.rank
        self.deck.shuffle()
        self.deck.deal(self.hats[seat])
        self.done(seat)

    @move(rank=(2, 5), announced=True)
    def clue(self, seat: Seat, other: Seat, rank: int):
        """Show which of a player's hats are above this rank."""
        self.hats[other].show_which([card for card in DECK if card.rank > rank])
        self.done(seat)

    @move(card=hands)
    def store(self, seat: Seat, card: Card):
        """Put a card in your store."""
        self.hands[seat].move(card, self.stores[seat])
        self.done(seat)

    @move
    def fumble(self, seat: Seat):
        """Shuffle your hats."""
        self.hats[seat].shuffle()
        self.done(seat)

    @move
    def palm(self, seat: Seat):
        """Unseen, swap your top hat with the top card of the deck, and wear your mask again."""
        with unseen(self.hats, self.deck, self.masks, self.hands, by=seat):
            self.hats[seat].deal(self.masks[seat])
            self.deck.deal(self.hats[seat])
            self.masks[seat].move_all(self.deck)
            self.deck.deal(self.masks[seat])
        self.done(seat)

    @move
    def rotate(self, seat: Seat):
        """Pass the hands and the masks."""
        self.pass_around(self.hands)
        self.pass_around(self.masks)
        self.done(seat)

    def score(self, seat: Seat):
        return self.points[seat] + self.code[seat] + self.brow[seat] + len(self.stores[seat])
