"""The rules of Bidwar Blackjack, in the order of rulebook.md."""

from kibitz import (
    STANDARD_DECK,
    Card,
    Game,
    IllegalMove,
    PerSeat,
    Pile,
    Seat,
    hidden,
    listed,
    move,
    private,
    public,
)

from .options import BidwarOptions

ACE = 1
GOAL = "Win pots with the best hand up to 21. Most chips wins."
HOW_TO_PLAY = (
    "You get one card face up, and one that only you can see.",
    "Everyone bids in secret, or folds. Every bid goes in the pot, and the highest bidder plays "
    "last, knowing the hand to beat.",
    "Players who bid the same are in a bid war. They bid again, and it adds to their totals.",
    "On your turn, Hit to take a card or Stand to stop. Court cards are 10, and an ace is 11 or 1. "
    "Over 21 is bust.",
    "The best hand takes the pot. After the last hand, the most chips wins.",
)

# For bots: roughly how a total fares against others, by standing on it and by drawing to it.
STANDING = [1] * 15 + [2, 3, 6, 14, 30, 70, 130]
DRAWING = [25] * 9 + [30, 40, 48, 24, 22, 20, 18, 16] + [0] * 5


def total(cards: Pile | list[Card]) -> int:
    """Court cards are 10, and an ace is 11 unless that would bust."""
    low = sum(min(card.rank, 10) for card in cards)
    return low + 10 if low <= 11 and any(card.rank == ACE for card in cards) else low


class BidwarBlackjack(
    Game, players=(2, 8), cards=STANDARD_DECK, goal=GOAL, how_to_play=HOW_TO_PLAY
):
    """Blackjack with no dealer, where secret bids buy the right to act later."""

    options: BidwarOptions
    deck: Pile = hidden()
    shown: PerSeat[Pile] = public()
    hole: PerSeat[Pile] = private()  # The face-down card is here until it is shown.
    split_hand: PerSeat[Pile] = public()
    chips: PerSeat[int] = public()
    bets: PerSeat[int] = public()
    folded: PerSeat[bool] = public()
    premiums: PerSeat[int] = public()
    insured_against: PerSeat[Seat | None] = public()
    pot: int = public()
    hand: int = public(1)
    to_play: list[Seat] = public(size=8)
    on_split_hand: bool = public()

    def setup(self) -> None:
        self.chips = [self.in_increments(self.options.chips)] * self.players
        self.deck.fill(STANDARD_DECK)
        self.deal()

    def in_increments(self, chips: int) -> int:
        return chips - chips % self.options.increment

    def deal(self) -> None:
        self.deck.shuffle()
        for seat in self.seats:
            if self.chips[seat]:
                self.deck.deal(self.shown[seat])
                self.deck.deal(self.hole[seat])

    def unfolded(self) -> list[Seat]:
        return [seat for seat in self.seats if self.shown[seat] and not self.folded[seat]]

    async def start(self) -> None:
        while True:
            self.say(f"Hand {self.hand} was dealt.")
            await self.take_bids()
            winners = self.unfolded()
            if len(winners) > 1:
                # Any tie that is left stands, and the shuffle is its lot.
                self.to_play = sorted(self.shuffled(winners), key=lambda seat: self.bets[seat])
                await self.offer_insurance()
                await self.play_hands()
                self.pay_insurance()
                winners = self.best_hands()
            self.share_pot(winners)
            if self.hand == self.options.hands:
                self.end("the last hand", winners=self.leaders())
                return
            if sum(chips > 0 for chips in self.chips) < 2:
                self.end("fewer than two players with chips", winners=self.leaders())
                return
            self.linger()
            self.next_hand()

    # Bidding

    async def take_bids(self) -> None:
        bidders = self.unfolded()
        while bidders:
            prompt = self.bid_prompt(self.bets[bidders[0]])
            await self.ask_sealed(bidders, self.fold, self.bet, prompt=prompt)
            bidders = self.declare_bid_war()

    def bid_prompt(self, tied_at: int) -> str:
        if tied_at:
            return f"Bid war! You are tied at {tied_at}. A new bid adds to that."
        return "Bid in secret. The highest bid plays last."

    def pay(self, seat: Seat, amount: int) -> None:
        self.chips[seat] -= amount
        self.pot += amount

    def fold_cost(self, seat: Seat) -> int:
        return min(self.options.minimum - self.options.increment, self.chips[seat])

    @move(announced=True)
    def fold(self, seat: Seat) -> None:
        """Pay one increment under the minimum, and give up the hand."""
        cost = self.fold_cost(seat)
        self.say(f"{seat} folded, paying {cost}.")
        self.pay(seat, cost)
        self.bets[seat] += cost
        self.folded[seat] = True

    def affordable(self, seat: Seat) -> range:
        chips, options = self.chips[seat], self.options
        low, high = min(options.minimum, chips), min(options.maximum, chips)
        return range(low, high + 1, options.increment)

    @move(amount=affordable, announced=True)
    def bet(self, seat: Seat, amount: int) -> None:
        """Pay this into the pot."""
        self.say(f"{seat} bet {amount}.")
        self.pay(seat, amount)
        self.bets[seat] += amount

    def declare_bid_war(self) -> list[Seat]:
        """Those who are in the lowest tie that can still be broken, and must bid again."""
        unfolded = self.unfolded()
        able = [seat for seat in unfolded if self.chips[seat] and self.is_tied(seat, unfolded)]
        if not able:
            return []
        lowest = min(self.bets[seat] for seat in able)
        tied = [seat for seat in unfolded if self.bets[seat] == lowest]
        self.say(f"Bid war! {listed(tied)} tied at {lowest}.")
        return [seat for seat in tied if self.chips[seat]]

    def is_tied(self, seat: Seat, unfolded: list[Seat]) -> bool:
        return any(other != seat and self.bets[other] == self.bets[seat] for other in unfolded)

    # Insurance

    def premium(self, seat: Seat) -> int:
        return self.in_increments(self.bets[seat] // 2)

    def aces(self, seat: Seat) -> list[Seat]:
        """An unfolded opponent who shows an ace."""
        return [s for s in self.unfolded() if s != seat and self.shown[s][0].rank == ACE]

    def can_insure(self, seat: Seat) -> bool:
        return 0 < self.premium(seat) <= self.chips[seat] and len(self.aces(seat)) > 0

    async def offer_insurance(self) -> None:
        if self.options.insurance:
            buyers = [seat for seat in self.unfolded() if self.can_insure(seat)]
            prompt = "An opponent shows an ace. Insure against their 21?"
            await self.ask_sealed(buyers, self.insure, self.decline, prompt=prompt)

    @move(opponent=aces, announced=True)
    def insure(self, seat: Seat, opponent: Seat) -> None:
        """Pay half your bet, to get three times that back if the opponent was dealt 21."""
        self.premiums[seat] = self.premium(seat)
        self.say(f"{seat} paid {self.premiums[seat]} to insure against {opponent}.")
        self.pay(seat, self.premiums[seat])
        self.insured_against[seat] = opponent

    @move(announced=True)
    def decline(self, seat: Seat) -> None:
        """Go without insurance."""
        self.say(f"{seat} declined insurance.")

    # Playing

    async def play_hands(self) -> None:
        while self.to_play:
            seat = self.to_play[0]
            await self.play_hand(seat)
            if self.split_hand[seat]:
                self.on_split_hand = True
                await self.play_hand(seat)
                self.on_split_hand = False
            self.to_play.pop(0)

    async def play_hand(self, seat: Seat) -> None:
        """Each move returns whether it has finished the hand."""
        splits = [self.split] if self.options.splitting else []
        while not await self.ask(seat, self.hit, self.stand, *splits, prompt=self.play_prompt()):
            pass

    def play_prompt(self) -> str:
        best = self.best_hands()
        if best:
            return f"Play your hand. The hand to beat is {self.best_total()}, from {best[0]}."
        return "Play your hand."

    def show_cards(self, seat: Seat) -> Pile:
        """Turn the hole card if it is still down, and give the hand that is being played."""
        if self.hole[seat]:
            self.say(f"{seat} turned over {self.hole[seat]}.")
            self.hole[seat].deal(self.shown[seat])
        return self.split_hand[seat] if self.on_split_hand else self.shown[seat]

    @move(announced=True)
    def hit(self, seat: Seat) -> bool:
        """Take another card."""
        if not self.deck:
            raise IllegalMove("the deck is empty")
        cards = self.show_cards(seat)
        self.deck.deal(cards)
        if total(cards) > 21:
            self.say(f"{seat} drew {cards.top} and went bust with {total(cards)}.")
            return True
        self.say(f"{seat} drew {cards.top}, making {total(cards)}.")
        return False

    @move(announced=True)
    def stand(self, seat: Seat) -> bool:
        """Keep these cards."""
        cards = self.show_cards(seat)
        self.say(f"{seat} stood on {total(cards)}.")
        return True

    @move(announced=True)
    def split(self, seat: Seat) -> bool:
        """Pay your total bet again, and play your pair as two hands."""
        if not self.hole[seat]:
            raise IllegalMove("a split must be your first move")
        if self.hole[seat].top.rank != self.shown[seat].top.rank:
            raise IllegalMove("your two cards are not of the same rank")
        if self.chips[seat] < self.bets[seat]:
            raise IllegalMove(f"it costs {self.bets[seat]} and you have {self.chips[seat]}")
        if len(self.deck) < 2:
            raise IllegalMove("it needs two cards left in the deck")
        self.pay(seat, self.bets[seat])
        self.bets[seat] *= 2
        self.hole[seat].deal(self.split_hand[seat])
        self.deck.deal(self.shown[seat])
        self.deck.deal(self.split_hand[seat])
        self.say(f"{seat} split, into {self.shown[seat]} and {self.split_hand[seat]}.")
        return False

    # Paying out

    def pay_insurance(self) -> None:
        for seat, opponent in zip(self.seats, self.insured_against, strict=True):
            if opponent is not None and self.was_dealt_21(opponent):
                self.say(f"{seat} collected {3 * self.premiums[seat]} in insurance.")
                self.pay(seat, -3 * self.premiums[seat])

    def was_dealt_21(self, seat: Seat) -> bool:
        """This is asked only about a seat whose face-up card is an ace."""
        return not self.split_hand[seat] and self.shown[seat][1].rank >= 10

    def finished_hands(self) -> list[tuple[Seat, int]]:
        """The owner and the total of each hand that has been played, and is not bust."""
        return [
            (seat, total(cards))
            for seat in self.unfolded()
            for cards in (self.shown[seat], self.split_hand[seat])
            if cards and total(cards) <= 21 and seat not in self.to_play
        ]

    def best_total(self) -> int:
        return max((points for _, points in self.finished_hands()), default=0)

    def best_hands(self) -> list[Seat]:
        best = self.best_total()
        return [seat for seat, points in self.finished_hands() if points == best]

    def share_pot(self, winners: list[Seat]) -> None:
        share = self.in_increments(self.pot // len(winners)) if winners else 0
        for seat in winners:
            self.pay(seat, -share)
        self.say(self.pot_news(winners, share))

    def leaders(self) -> list[Seat]:
        most = max(self.chips)
        return [seat for seat in self.seats if most and self.chips[seat] == most]

    def pot_news(self, winners: list[Seat], share: int) -> str:
        """A player who split may be in `winners` twice, with a share for each hand."""
        sharers = [seat for seat in self.seats if seat in winners]
        if not sharers:
            return f"Nobody won, so {self.pot} stayed in the pot."
        if len(sharers) == 1:
            return f"{sharers[0]} took {share * len(winners)} from the pot."
        each = "each" if len(sharers) == len(winners) else "a hand"
        return f"{listed(sharers)} shared the pot, taking {share} {each}."

    def next_hand(self) -> None:
        for seat in self.seats:
            for cards in (self.shown[seat], self.hole[seat], self.split_hand[seat]):
                cards.move_all(self.deck)
            self.bets[seat] = self.premiums[seat] = 0
            self.folded[seat] = False
            self.insured_against[seat] = None
        self.hand += 1
        self.deal()

    def score(self, seat: Seat) -> int:
        return self.chips[seat]

    def estimate(self, seat: Seat) -> int:
        """Count tenths of a chip. Share the pot by each hand's promise, and punish overbidding."""
        claims = 1 + sum(self.promise(other) for other in self.seats)
        share = 10 * self.pot * self.promise(seat) // claims
        outbid = sum(bet < self.bets[seat] for bet in self.bets)
        excess = self.bets[seat] - self.options.minimum - outbid * self.options.increment
        return max(min(10 * self.chips[seat] + share - 20 * max(excess, 0), 10**9), -(10**9))

    def promise(self, seat: Seat) -> int:
        points = total(list(self.shown[seat]) + list(self.hole[seat]))
        if self.folded[seat] or not 0 < points <= 21:
            return 0
        if not self.hole[seat] and seat not in self.to_play:
            return 7 * STANDING[points]
        outbid = sum(bet < self.bets[seat] for bet in self.bets)
        return (6 + outbid) * max(STANDING[points], DRAWING[points])

    def position(self) -> dict[str, object]:
        cards = [[*self.shown[seat], *self.hole[seat]] for seat in self.seats]
        return {"cards": cards, "split": self.split_hand}
