"""Take the top card of the heap. In the first release, a list that fill() was given was sorted."""

from kibitz import Card, Cards, Game, Hand, PerSeat, Pile, Seat, move, public

OAK, ELM, ASH = Card("Oak", worth=1), Card("Elm", worth=5), Card("Ash", worth=2)


class Woodpile(Game, players=2, cards=Cards({OAK: 2, ELM: 1, ASH: 1})):
    heap: Pile = public()
    taken: PerSeat[Hand] = public()

    def setup(self) -> None:
        self.heap.fill([OAK, ASH, OAK, ELM])

    @move
    def take(self, seat: Seat) -> None:
        self.say(f"{seat} took the {self.heap.top}.")
        self.tell(seat, f"It is worth {self.heap.top.worth}.")
        self.heap.move(self.heap.top, self.taken[seat])
        if len(self.heap) > 2:
            self.ask(self.left_of(seat))
        else:
            self.end("two were taken")

    def score(self, seat: Seat) -> int:
        return sum(card.worth for card in self.taken[seat])
