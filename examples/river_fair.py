"""Play an action, and another for each action that a card gives you. Then rest, or buy a card with
your coins and the money in your hand. Discard what is left, and draw five."""

from kibitz import Card, Cards, Game, Hand, IllegalMove, PerSeat, Pile, Seat
from kibitz import hidden, move, private, public, read_cards

CARDS = read_cards("river_fair.csv")
HERON, LEAK, SHOWBOAT = CARDS["Heron"], CARDS["Leak"], CARDS["Showboat"]
ACTIONS = Cards(card for card in CARDS if card.type in ("action", "attack", "reaction"))


class RiverFair(Game, players=(2, 4), typical=2, cards=CARDS):
    """Build the deck with the most VP, by the last Showboat or the 25th round."""

    market: Hand = public()
    in_play: Pile = public()
    scrap: Pile = public()
    deck: PerSeat[Pile] = hidden()
    hand: PerSeat[Hand] = private()
    discard: PerSeat[Pile] = public()
    turns_left: int = public()
    actions: int = public()
    coins: int = public()

    def setup(self) -> None:
        self.market.fill(CARDS)
        for seat in self.seats:
            self.market.move([CARDS["Copper Bit"]] * 7 + [CARDS["Raft"]] * 3, self.discard[seat])
            self.draw(seat, 5)

    async def start(self) -> None:
        seat, self.turns_left = self.seats[0], 25 * self.players
        while self.turns_left and SHOWBOAT in self.market:
            self.actions, self.coins = 1, 0
            while await self.ask(seat, self.play, self.buy, self.rest):
                pass  # Playing a card returns True, so the turn goes on.
            self.in_play.move_all(self.discard[seat])
            self.hand[seat].move_all(self.discard[seat])
            self.draw(seat, 5)
            seat, self.turns_left = self.left_of(seat), self.turns_left - 1
        self.end("closing time" if SHOWBOAT in self.market else "the last Showboat")

    def draw(self, seat: Seat, count: int) -> None:
        for _ in range(count):
            if not self.deck[seat]:
                self.discard[seat].move_all(self.deck[seat])
                self.deck[seat].shuffle()
            if self.deck[seat]:
                self.deck[seat].deal(self.hand[seat])

    def playable(self, seat: Seat) -> Cards:
        return self.hand[seat] & ACTIONS

    @move(card=playable)
    async def play(self, seat: Seat, card: Card) -> bool:
        """Play an action card."""
        if self.actions == 0:
            raise IllegalMove("you have no actions left")
        self.actions -= 1
        self.hand[seat].move(card, self.in_play)
        await self.resolve(seat, card)
        return True

    async def resolve(self, seat: Seat, card: Card) -> None:
        self.say(f"{seat} played {card}.")
        hand, deck, discard = self.hand[seat], self.deck[seat], self.discard[seat]
        self.coins, self.actions = self.coins + card.coins, self.actions + card.actions
        self.draw(seat, card.draw)
        match card.name:
            case "Dredger":
                hand.move(await self.choose_cards(seat, hand, "Scrap which?", up_to=2), self.scrap)
            case "Pedlar":
                cards = await self.choose_cards(seat, hand, "Discard any cards.")
                hand.move(cards, discard)
                self.draw(seat, len(cards))
            case "Boatwright":
                if old := await self.choose(seat, hand, "Scrap a card."):
                    hand.move(old, self.scrap)
                    cheap = [new for new in self.market if new.cost <= old.cost + 2]
                    if new := await self.choose(seat, cheap, "Gain a card."):
                        self.gain(seat, new)
            case "Echo":
                if twin := await self.choose(seat, self.playable(seat), "Play one.", optional=True):
                    hand.move(twin, self.in_play)
                    await self.resolve(seat, twin)
                    await self.resolve(seat, twin)
            case "Eel Pie Stand":
                dish = await self.choose(seat, ["coins", "cards", "actions"], "Take 2 of what?")
                self.coins += 2 if dish == "coins" else 0
                self.actions += 2 if dish == "actions" else 0
                self.draw(seat, 2 if dish == "cards" else 0)
            case "Lookout" if deck:
                deck.show(deck.top, to=seat)
                if await self.may(seat, f"Discard your top card, {deck.top}?"):
                    deck.deal(discard)
            case "Snag" | "Toll Keeper":
                for rival in self.rivals(seat):
                    if await self.react(rival, self.shelter, prompt="Show a Heron?"):
                        continue
                    hand, extra = self.hand[rival], len(self.hand[rival]) - 3
                    if card.name == "Toll Keeper":
                        toll = await self.choose_cards(rival, hand, "Pay the toll.", count=extra)
                        hand.move(toll, self.discard[rival])
                    elif LEAK in self.market:
                        self.gain(rival, LEAK)

    @move(announced=True)
    def shelter(self, seat: Seat) -> None:
        """Show a Heron, and be spared."""
        if HERON not in self.hand[seat]:
            raise IllegalMove("you have no Heron")
        self.hand[seat].show(HERON)

    def gain(self, seat: Seat, card: Card) -> None:
        self.market.move(card, self.discard[seat])
        self.say(f"{seat} gained {card}.")

    @move(card=market)
    def buy(self, seat: Seat, card: Card) -> None:
        """Buy a card, and end your turn."""
        if card.cost > self.coins + sum(c.coins for c in self.hand[seat].where(type="money")):
            raise IllegalMove("you can't afford it")
        self.gain(seat, card)

    @move
    def rest(self, seat: Seat) -> None:
        """End your turn without buying."""

    def score(self, seat: Seat) -> int:
        return sum(card.vp for card in self.deck[seat] + self.hand[seat] + self.discard[seat])
