"""Fish Tales. Boast of your catch, and hope that nobody fetches the scales.

The game lasts 12 evenings. Each evening, every angler rolls three dice: one in the open, which is
the tail that sticks out of the basket, and two in secret. Their total is the weight of that
angler's fish.

The opener, who changes to the left each evening, must boast of a weight. Then each angler who is
still in, clockwise, does one thing:

- Boast of a greater weight. No boast may be more than your tail plus 12.
- Nod, and drop out for the evening.
- Doubt the latest boast. That fish is weighed, and the evening ends.

If all the others have nodded, the boaster gains as much fame as the boast, and no fish is shown.

If a doubted fish weighs at least the boast, the boaster gains that fame too, and takes 6 more from
the doubter. If it is lighter, the doubter takes 6 fame from the boaster. Fame can go below zero,
and the most famous angler wins.
"""

from kibitz import Game, PerSeat, Seat, move, private, public

EVENINGS, STAKE = 12, 6


class FishTales(Game, players=(2, 4), typical=3):
    """Be the most famous angler after 12 evenings."""

    evening: int = public(1, between=(1, EVENINGS))
    opener: Seat = public()
    tail: PerSeat[int] = public(between=(1, 6))
    basket: PerSeat[int] = private(between=(2, 12))  # the total of the two secret dice
    nodded: PerSeat[bool] = public()
    boaster: Seat = public()
    claim: int = public(between=(0, 18))
    fame: PerSeat[int] = public()

    def start(self) -> None:
        for seat in self.seats:
            self.tail[seat] = self.roll_die()
            self.basket[seat] = self.roll_die() + self.roll_die()
            self.nodded[seat] = False
        self.claim = 0
        self.ask(self.opener, self.boast, prompt="How heavy was your fish?")

    def guess(self, seat: Seat) -> None:
        for other in self.seats:
            if other != seat:
                self.basket[other] = self.roll_die() + self.roll_die()

    def weights(self, seat: Seat) -> range:
        """A weight above the latest boast that your fish could have."""
        return range(max(3, self.claim + 1), self.tail[seat] + 13)

    @move(weight=weights, announced=True)
    def boast(self, seat: Seat, weight: int) -> None:
        """Say that your fish weighs at least this much."""
        self.boaster = seat
        self.claim = weight
        self.next_turn(seat)

    @move(announced=True)
    def nod(self, seat: Seat) -> None:
        """Drop out for the evening."""
        self.nodded[seat] = True
        self.next_turn(seat)

    @move(announced=True)
    def doubt(self, seat: Seat) -> None:
        """Have the boaster's fish weighed."""
        weight = self.tail[self.boaster] + self.basket[self.boaster]
        self.say(f"{seat} doubted {self.boaster}, whose fish weighed {weight}.")
        if weight >= self.claim:
            self.fame[self.boaster] += self.claim + STAKE
            self.fame[seat] -= STAKE
        else:
            self.fame[self.boaster] -= STAKE
            self.fame[seat] += STAKE
        self.next_evening()

    def next_turn(self, seat: Seat) -> None:
        following = self.left_of(seat)
        while self.nodded[following]:
            following = self.left_of(following)
        if following == self.boaster:
            self.say(f"{seat} nodded, and {self.boaster} gained {self.claim} fame.")
            self.fame[self.boaster] += self.claim
            self.next_evening()
        else:
            self.ask(following, prompt="Boast, nod or doubt?")

    def next_evening(self) -> None:
        if self.evening == EVENINGS:
            self.end("the last evening")
        else:
            self.evening += 1
            self.opener = self.left_of(self.opener)
            self.start()

    def score(self, seat: Seat) -> int:
        return self.fame[seat]
