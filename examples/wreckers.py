"""You keep a lighthouse, and one of you is secretly a wrecker.

Each night a ship passes, and everyone puts a card in the lamp, face down. The cards are shuffled
and turned up. If their light adds up to at least the number of players, the ship is safe. If not,
it is wrecked. Everyone then draws a card. After a wreck, that night's warden questions one player,
and sees their role. Each night has a new warden.

The keepers win once three ships are safe. After the third wreck there is a trial, and everyone
accuses someone in secret. If the wrecker gets more votes than anyone else, the keepers win after
all. Otherwise the wrecker wins.
"""

from kibitz import Card, Cards, Game, Hand, PerSeat, Pile, Seat, hidden, move, private, public

KEEPER = Card("Keeper", colour="#f2c14e", text="Bring three ships home, or name the wrecker")
WRECKER = Card("Wrecker", colour="#c8553d", text="Wreck three ships, and escape the trial")
ROLES = Cards({KEEPER: 5, WRECKER: 1})
SUPPLIES = Cards(
    {
        Card("Lens", kind="gear", light=4): 3,
        Card("Oil", kind="gear", light=2): 9,
        Card("Wick", kind="gear", light=1): 12,
        Card("Mist", kind="weather", light=-1): 12,
        Card("Squall", kind="weather", light=-2): 8,
        Card("Gale", kind="weather", light=-4): 4,
    }
)
SHIPS = 3


class Wreckers(Game, players=(4, 6), cards=ROLES + SUPPLIES, teams="side"):
    """Keep the lamp lit, and find out who is dimming it."""

    # Each role is a card, so Kibitz remembers who has seen it, and bots can guess unseen roles.
    unassigned: Pile = hidden()
    roles: PerSeat[Hand] = private()
    hands: PerSeat[Hand] = private()
    store: Pile = hidden()
    lamp: Pile = hidden()
    last_night: Hand = public()
    spent: Pile = hidden()
    safe: int = public(between=(0, SHIPS))
    wrecked: int = public(between=(0, SHIPS))
    warden: Seat = public()
    votes: PerSeat[int] = public()

    def setup(self) -> None:
        self.unassigned.fill([WRECKER] + [KEEPER] * (self.players - 1))
        self.unassigned.shuffle()
        self.store.fill(SUPPLIES)
        self.store.shuffle()
        for seat in self.seats:
            self.unassigned.deal(self.roles[seat])
            self.store.deal(self.hands[seat], 3)

    def side(self, seat: Seat) -> str:
        return "wreckers" if WRECKER in self.roles[seat] else "keepers"

    def start(self) -> None:
        prompt = "Put a card in the lamp. It needs 1 light for each player."
        self.ask_sealed(self.seats, self.burn, then=self.light_the_lamp, prompt=prompt)

    @move(card=hands)
    def burn(self, seat: Seat, card: Card) -> None:
        """Put a card in the lamp, face down."""
        self.hands[seat].move(card, self.lamp)
        self.store.deal(self.hands[seat])

    def light_the_lamp(self) -> None:
        self.last_night.move_all(self.spent)
        self.lamp.shuffle()
        self.lamp.move_all(self.last_night)
        light = sum(card.light for card in self.last_night)
        self.say(f"The lamp held {self.last_night}, and gave {light} light.")
        if light >= self.players:
            self.safe += 1
            self.say("The ship came home.")
            self.next_night()
        else:
            self.wrecked += 1
            self.say("The ship was wrecked.")
            self.ask(self.warden, self.question, prompt="You are the warden. Question someone.")

    def others(self, seat: Seat) -> list[Seat]:
        """Another player."""
        return [other for other in self.seats if other != seat]

    @move(suspect=others, announced=True)
    def question(self, seat: Seat, suspect: Seat) -> None:
        """Look at a player's role."""
        self.roles[suspect].show(to=seat)
        self.say(f"{seat} questioned {suspect}.")
        self.tell(seat, f"{suspect} turned out to be a {self.roles[suspect]}.")
        self.next_night()

    def next_night(self) -> None:
        self.warden = self.left_of(self.warden)
        if self.safe == SHIPS:
            self.finish("three ships came home", keepers_win=True)
        elif self.wrecked == SHIPS:
            self.ask_sealed(self.seats, self.accuse, then=self.verdict, prompt="Who is it?")
        else:
            self.start()

    @move(suspect=others, announced=True)
    def accuse(self, seat: Seat, suspect: Seat) -> None:
        """Name the wrecker."""
        self.say(f"{seat} accused {suspect}.")
        self.votes[suspect] += 1

    def verdict(self) -> None:
        wrecker = next(seat for seat in self.seats if WRECKER in self.roles[seat])
        caught = all(self.votes[wrecker] > self.votes[seat] for seat in self.others(wrecker))
        self.finish("the wrecker was caught" if caught else "the wrecker got away", caught)

    def finish(self, reason: str, keepers_win: bool) -> None:
        winners = [seat for seat in self.seats if (self.side(seat) == "keepers") == keepers_win]
        self.end(reason, winners=winners, reveal=True)
