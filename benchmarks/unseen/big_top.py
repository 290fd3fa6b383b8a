"""Big Top. Draft a circus whose acts make each other better.

There are two seasons. In each, everyone is dealt nine cards. All the players hire one card at the
same time, lay it face up, and pass the rest on: to the left in the first season, and to the right
in the second. The last card of each hand is discarded face up. You keep your acts for the whole
game, so you end with 16.

| card | copies | applause at the end |
|---|---|---|
| Acrobat | 16 | 8 for a pyramid of three, 20 for six, or 36 for nine. |
| Lion | 11 | 6 if it is tamed. A loose lion loses 2. |
| Tamer | 6 | None, but each tames two lions. |
| Horse | 12 | 2. |
| Rider | 6 | 1 for each of your horses. |
| Drum, Horn, Fiddle | 6 each | 1, and 9 more for each band of all three. |
| Clown | 13 | None. See below. |
| Magician | 5 | 5, but only for your first. |
| Ringmaster | 3 | 2 for each kind of card of which you have exactly two. |

After each season, the players with the most clowns share 8 applause, rounded down, and anyone with
no clown loses 2. The most applause wins.
"""

from kibitz import Card, Cards, Game, Hand, PerSeat, Pile, Seat, hidden, move, private, public

ACROBAT, LION, TAMER = Card("Acrobat"), Card("Lion"), Card("Tamer")
HORSE, RIDER = Card("Horse"), Card("Rider")
DRUM, HORN, FIDDLE = Card("Drum"), Card("Horn"), Card("Fiddle")
CLOWN, MAGICIAN, RINGMASTER = Card("Clown"), Card("Magician"), Card("Ringmaster")
COPIES = {ACROBAT: 16, LION: 11, TAMER: 6, HORSE: 12, RIDER: 6, DRUM: 6, HORN: 6, FIDDLE: 6}
COPIES |= {CLOWN: 13, MAGICIAN: 5, RINGMASTER: 3}
KINDS = tuple(COPIES)
DECK = Cards(COPIES)
PYRAMID = (0, 8, 20, 36)


class BigTop(Game, players=(2, 5), typical=4, cards=DECK):
    """Hire the circus that wins the most applause."""

    deck: Pile = hidden()
    discards: Hand = public()
    hands: PerSeat[Hand] = private()
    acts: PerSeat[Hand] = public()
    laughs: PerSeat[int] = public()  # the applause that clowns have won or lost
    season: int = public(1, between=(1, 2))

    def setup(self) -> None:
        self.deck.fill(DECK)
        self.deck.shuffle()

    def start(self) -> None:
        for hand in self.hands:
            self.deck.deal(hand, 9)
        self.ask_to_hire()

    def ask_to_hire(self) -> None:
        self.ask_sealed(self.seats, self.hire, then=self.pass_hands, prompt="Hire an act.")

    @move(card=hands, announced=True)
    def hire(self, seat: Seat, card: Card) -> None:
        """Add a card to your circus."""
        self.hands[seat].move(card, self.acts[seat])

    def pass_hands(self) -> None:
        if len(self.hands[0]) > 1:
            self.pass_around(self.hands, 1 if self.season == 1 else -1)
            self.ask_to_hire()
            return
        for hand in self.hands:
            hand.move_all(self.discards)
        self.judge_clowns()
        if self.season == 1:
            self.season = 2
            self.start()
        else:
            self.end("the second season")

    def judge_clowns(self) -> None:
        clowns = [acts.count(CLOWN) for acts in self.acts]
        for seat in self.seats:
            if clowns[seat] == 0:
                self.laughs[seat] -= 2
            elif clowns[seat] == max(clowns):
                self.laughs[seat] += 8 // clowns.count(clowns[seat])

    def score(self, seat: Seat) -> int:
        acts = self.acts[seat]
        tamed = min(acts.count(LION), 2 * acts.count(TAMER))
        band = [acts.count(DRUM), acts.count(HORN), acts.count(FIDDLE)]
        pairs = sum(1 for kind in KINDS if acts.count(kind) == 2)
        return (
            self.laughs[seat]
            + PYRAMID[min(3, acts.count(ACROBAT) // 3)]
            + (6 * tamed - 2 * (acts.count(LION) - tamed))
            + acts.count(HORSE) * (2 + acts.count(RIDER))
            + (sum(band) + 9 * min(band))
            + 5 * min(1, acts.count(MAGICIAN))
            + 2 * pairs * acts.count(RINGMASTER)
        )
