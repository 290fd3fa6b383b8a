"""Balloon Post: a co-operative game in which you see every pack but your own."""

from kibitz import (
    Card,
    Cards,
    Game,
    IllegalMove,
    PerSeat,
    Pile,
    Seat,
    hidden,
    move,
    private,
    public,
)

POST = Cards({Card(f"{weight} kg", weight=weight): 8 for weight in range(1, 5)})
LIFT, FLIGHTS, CALLS, SPILLS = 5, 7, 4, 3


class BalloonPost(Game, players=(2, 4), typical=2, cards=POST, cooperative=True):
    """Fly seven balloons with exactly 5 kg in each.

    Your three parcels are strapped to your back, so you see everyone's but your own.
    On your turn, load one of yours, drop one, or call out which of a friend's have some weight.
    A heavier load spills. You all lose at the third spill, or when someone has no parcel left.
    """

    depot: Pile = hidden()
    packs: PerSeat[Pile] = private(seen_by="others")
    basket: Pile = public()
    gone: Pile = public()
    room_in_basket: int = public(LIFT, between=(1, LIFT))
    flights: int = public()
    spills: int = public()
    calls: int = public(CALLS)

    def setup(self) -> None:
        self.depot.fill(POST)
        self.depot.shuffle()
        for pack in self.packs:
            self.depot.deal(pack, 3)

    def positions(self, seat: Seat) -> range:
        return range(1, len(self.packs[seat]) + 1)

    @move(position=positions, announced=True)
    def load(self, seat: Seat, position: int) -> None:
        """Put one of your parcels in the basket. The balloon flies if that fills it exactly."""
        parcel = self.packs[seat][position - 1]
        self.packs[seat].move(parcel, self.basket)
        self.say(f"{seat} loaded {parcel}.")
        if parcel.weight < self.room_in_basket:
            self.room_in_basket -= parcel.weight
        else:
            if parcel.weight == self.room_in_basket:
                self.flights += 1
                self.calls = min(self.calls + 2, CALLS)
                self.say("The balloon flew, and earned two calls.")
            else:
                self.spills += 1
                self.say("The basket was too heavy, and spilt.")
            self.basket.move_all(self.gone)
            self.room_in_basket = LIFT
        self.next_turn(seat)

    @move(position=positions, announced=True)
    def drop(self, seat: Seat, position: int) -> None:
        """Leave one of your parcels behind, and earn a call."""
        self.packs[seat].move(self.packs[seat][position - 1], self.gone)
        self.calls = min(self.calls + 1, CALLS)
        self.say(f"{seat} dropped {self.gone.top}.")
        self.next_turn(seat)

    @move(weight=range(1, 5), announced=True)
    def call(self, seat: Seat, friend: Seat, weight: int) -> None:
        """Spend a call to show a friend which of their parcels have this weight."""
        if friend == seat:
            raise IllegalMove("you can't see your own parcels")
        if not self.calls:
            raise IllegalMove("there are no calls left")
        self.calls -= 1
        self.packs[friend].show_which(POST.where(weight=weight))
        found = len(self.packs[friend].where(weight=weight))
        self.say(f"{seat} called out {weight} kg to {friend}, who had {found or 'none'}.")
        self.ask(self.left_of(seat))

    def next_turn(self, seat: Seat) -> None:
        if self.depot:
            self.depot.deal(self.packs[seat])
        if self.flights == FLIGHTS:
            self.end("the seventh flight", winners=self.seats, reveal=True)
        elif self.spills == SPILLS:
            self.end("the third spill", winners=[], reveal=True)
        elif not self.packs[seat]:
            self.end("an empty pack", winners=[], reveal=True)
        else:
            self.ask(self.left_of(seat))

    def score(self, seat: Seat) -> int:
        return self.flights
