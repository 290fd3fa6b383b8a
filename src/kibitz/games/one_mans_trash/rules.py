"""The rules of One Man's Trash, in the order of rulebook.md."""

from typing import Literal

from kibitz import (
    STANDARD_DECK,
    Card,
    Cards,
    Game,
    Hand,
    IllegalMove,
    Options,
    PerSeat,
    Pile,
    Seat,
    Suit,
    hidden,
    move,
    option,
    private,
    public,
)

RANKS = [*range(1, 14), 1]  # The ace is low or high.
FOUR_OF_A_KIND = [STANDARD_DECK.where(rank=rank) for rank in range(1, 14)]
FOUR_IN_A_ROW = [
    Cards(card for card in STANDARD_DECK.where(suit=suit) if card.rank in RANKS[low : low + 4])
    for suit in Suit
    for low in range(11)
]
BOX_SETS = FOUR_OF_A_KIND + FOUR_IN_A_ROW
WORTH = [0, 0, 1, 8, 60]  # This is how a bot values so many cards of one box set.
GOAL = "Collect a box set: four of a kind, or four in a row in one suit."
HOW_TO_PLAY = (
    "On your turn, go shopping. Buy takes one unseen card from the Store. Spree takes a card for "
    "each player from the Store, Hunt does the same from the end of the Bin, and Dive "
    "takes two each.",
    "Unless you bought, you must then give every other player their share, face up. Tap the card "
    "to give to each in turn, and keep what is left.",
    "Everyone who got a card discards one in secret, and the discards join the Bin.",
    "Whoever then holds a box set wins. An ace is low or high. If several players hold one, the "
    "player whose turn it is wins instead.",
)


class TrashOptions(Options):
    tie: Literal["giver", "holders"] = option(
        "giver", "With several sets, the active player wins: always, or only if holding one."
    )
    hand_size: int = option(5, "Cards dealt to each player.", between=(4, 7))
    max_turns: int = option(200, "Nobody wins after this many turns.", between=(1, 1000))
    bargain: bool = option(False, "Whoever buys keeps the card, and discards nothing.")


class OneMansTrash(
    Game,
    title="One Man's Trash",
    players=(3, 6),
    cards=STANDARD_DECK,
    goal=GOAL,
    how_to_play=HOW_TO_PLAY,
):
    """Collect a box set, when nearly every move is a gift to the others."""

    options: TrashOptions
    store: Pile = hidden()
    bin: Pile = public()
    hands: PerSeat[Hand] = private()
    parcels: PerSeat[Hand] = private()  # These have been taken, and not yet given.
    active: Seat = public()
    turn: int = public(1)
    gifts_each: int = public()
    gifts_made: int = public()

    def setup(self) -> None:
        self.store.fill(STANDARD_DECK)
        self.store.shuffle()
        for hand in self.hands:
            self.store.deal(hand, self.options.hand_size)
        self.store.deal(self.bin, self.players)

    def start(self) -> None:
        self.ask(self.active, self.buy, self.spree, self.hunt, self.dive, prompt="Go shopping.")

    @move(announced=True)
    def buy(self, seat: Seat) -> None:
        """Take the Store's top card, and give nothing away."""
        if not self.store:
            raise IllegalMove("the Store is empty")
        self.say(f"{seat} bought a card from the Store.")
        self.tell(seat, f"It was {self.store.top}.")
        self.store.deal(self.hands[seat])
        if self.options.bargain:
            self.end_turn()
        else:
            self.ask_for_discards([seat])

    @move(announced=True)
    def spree(self, seat: Seat) -> None:
        """Take a card per player from the Store, and give each other player one."""
        if not self.store:
            raise IllegalMove("the Store is empty")
        from_store = min(len(self.store), self.players)
        self.say(f"{seat} went on a spree.")
        self.store.deal(self.parcels[seat], from_store)
        self.tell(seat, f"From the Store came {self.parcels[seat]}.")
        self.take_from_bin(self.players - from_store, gifts_each=1)

    @move(announced=True)
    def hunt(self, seat: Seat) -> None:
        """Take a card per player from the Bin's end, and give each other player one."""
        self.say(f"{seat} went bargain hunting.")
        self.take_from_bin(self.players, gifts_each=1)

    @move(announced=True)
    def dive(self, seat: Seat) -> None:
        """Take two cards per player from the Bin's end, and give each other player two."""
        needed = 2 * self.players
        if len(self.bin) < needed:
            raise IllegalMove(f"the Bin has {len(self.bin)} cards and a dive takes {needed}")
        self.say(f"{seat} dived into the Bin.")
        self.take_from_bin(needed, gifts_each=2)

    def take_from_bin(self, count: int, gifts_each: int) -> None:
        if count:
            self.say(f"From the Bin came {Cards(list(self.bin)[-count:])}.")
            self.bin.deal(self.parcels[self.active], count)
        self.gifts_each, self.gifts_made = gifts_each, 0
        self.ask_for_gift()

    @property
    def receiver(self) -> Seat:
        return self.left_of(self.active, 1 + self.gifts_made // self.gifts_each)

    def ask_for_gift(self) -> None:
        self.ask(self.active, self.give, prompt=f"Give a card to {self.receiver}.")

    @move(card=parcels, announced=True)
    def give(self, seat: Seat, card: Card) -> None:
        """Hand a card over, face up."""
        self.say(f"{seat} gave {card} to {self.receiver}.")
        self.parcels[seat].move(card, self.hands[self.receiver], face_up=True)
        self.gifts_made += 1
        if self.receiver != seat:
            self.ask_for_gift()
        else:
            self.parcels[seat].move_all(self.hands[seat])
            self.ask_for_discards(list(self.seats))

    def ask_for_discards(self, seats: list[Seat]) -> None:
        self.ask_sealed(seats, self.discard, then=self.end_turn, prompt="Discard a card.")

    @move(card=hands, announced=True)
    def discard(self, seat: Seat, card: Card) -> None:
        """Put a card in the Bin."""
        self.say(f"{seat} discarded {card}.")
        self.hands[seat].move(card, self.bin)

    def end_turn(self) -> None:
        self.bin.shuffle()
        holders = [seat for seat in self.seats if self.shows_box_set(seat)]
        if len(holders) == 1:
            self.end("a box set", winners=holders)
        elif holders and (self.options.tie == "giver" or self.active in holders):
            self.end("several box sets, so the thoughtful giver wins", winners=[self.active])
        elif holders:
            self.end("several box sets, so their holders share the win", winners=holders)
        elif self.turn == self.options.max_turns:
            self.end("the turn limit", winners=[])
        else:
            self.turn += 1
            self.active = self.left_of(self.active)
            self.start()

    def shows_box_set(self, seat: Seat) -> bool:
        for box_set in BOX_SETS:
            if box_set <= self.hands[seat]:
                self.say(f"{seat} showed a box set: {box_set}.")
                self.hands[seat].show(box_set)
                return True
        return False

    def estimate(self, seat: Seat) -> int:
        """Nearly whole box sets count for far more than pairs."""
        cards = self.hands[seat] + self.parcels[seat]
        return sum(WORTH[len(box_set & cards)] for box_set in BOX_SETS)

    def position(self) -> dict[str, object]:
        return {"parcel": self.parcels[self.active]}
