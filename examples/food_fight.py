"""Food Fight: a take-that game in which anything can be sent back, and sent back again."""

from kibitz import Card, Cards, Game, Hand, IllegalMove, PerSeat, Pile, Seat
from kibitz import hidden, move, private, public

BUN = Card("Bun", text="Give a rival 1 stain.")
PIE = Card("Custard Pie", text="Give a rival 2 stains.")
SOUP = Card("Soup", text="Each rival takes 1 stain, or drops a card.")
SECONDS = Card("Second Helping", text="Look at the top 3 cards, and keep one.")
TRAY = Card("Tray", text="Out of turn: send a Bun or a Pie back at its thrower.")
WHISTLE = Card("Whistle", text="Out of turn: cancel any card, even a Tray or a Whistle.")
MENU = Cards({BUN: 14, PIE: 8, SOUP: 4, SECONDS: 4, TRAY: 6, WHISTLE: 6})
HAND, SOAKED = 4, 6


class FoodFight(Game, players=(2, 5), typical=3, cards=MENU):
    """Be the cleanest in the canteen when someone has six stains, or the kitchen runs out.

    On your turn, play a card or swap some, and then draw back up to four.
    Trays and Whistles are played out of turn, in answer to another card.
    """

    kitchen: Pile = hidden()
    hand: PerSeat[Hand] = private()
    stains: PerSeat[int] = public()
    floor: Pile = public()

    def setup(self) -> None:
        self.kitchen.fill(MENU)
        self.kitchen.shuffle()
        for hand in self.hand:
            self.kitchen.deal(hand, HAND)

    async def start(self) -> None:
        seat = self.seats[0]
        while max(self.stains) < SOAKED and self.kitchen:
            await self.ask(seat, self.play, self.swap)
            while self.kitchen and len(self.hand[seat]) < HAND:
                self.kitchen.deal(self.hand[seat])
            seat = self.left_of(seat)
        self.end("a soaking" if max(self.stains) >= SOAKED else "an empty kitchen")

    @move(card=hand)
    async def play(self, seat: Seat, card: Card) -> None:
        """Play a card from your hand."""
        if card in (TRAY, WHISTLE):
            raise IllegalMove("that card is only for answering another")
        if not await self.goes_ahead(seat, card):
            return
        if card == SOUP:
            for rival in self.rivals(seat):
                prompt = "Drop a card, or skip and take a stain."
                if dropped := await self.choose(rival, self.hand[rival], prompt, optional=True):
                    self.hand[rival].move(dropped, self.floor)
                    self.say(f"{rival} dodged, and dropped a {dropped}.")
                else:
                    self.splat(rival, 1)
        elif card == SECONDS:
            self.kitchen.show(self.kitchen[-3:], to=seat)
            if kept := await self.choose(seat, self.kitchen[-3:], "Keep one of these."):
                self.kitchen.move(kept, self.hand[seat])
                self.say(f"{seat} went back for seconds.")
        else:
            await self.throw(card, seat, await self.choose_player(seat, "Who gets it?"))

    @move
    async def swap(self, seat: Seat) -> None:
        """Drop any of your cards, and draw new ones."""
        dropped = await self.choose_cards(seat, self.hand[seat], "Drop one or more.", at_least=1)
        self.hand[seat].move(dropped, self.floor)
        self.say(f"{seat} swapped {len(dropped)} of their cards.")

    async def goes_ahead(self, seat: Seat, card: Card) -> bool:
        """Lay a card down, and give everyone else the chance to cancel it."""
        self.hand[seat].move(card, self.floor)
        self.say(f"{seat} played a {card}.")
        if await self.react(self.rivals(seat), self.whistle, prompt=f"Cancel the {card}?"):
            self.say(f"The {card} was cancelled.")
            return False
        return True

    async def throw(self, food: Card, thrower: Seat, target: Seat) -> None:
        self.say(f"The {food} flew at {target}.")
        if await self.react(target, self.tray, prompt=f"Send the {food} back?"):
            await self.throw(food, target, thrower)
        else:
            self.splat(target, 2 if food == PIE else 1)

    @move
    async def tray(self, seat: Seat) -> bool:
        """Send it back with a Tray."""
        if TRAY not in self.hand[seat]:
            raise IllegalMove("you have no Tray")
        return await self.goes_ahead(seat, TRAY)

    @move
    async def whistle(self, seat: Seat) -> bool:
        """Cancel it with a Whistle."""
        if WHISTLE not in self.hand[seat]:
            raise IllegalMove("you have no Whistle")
        return await self.goes_ahead(seat, WHISTLE)

    def splat(self, seat: Seat, stains: int) -> None:
        self.stains[seat] += stains
        self.say(f"Splat! That made {self.stains[seat]} for {seat}.")

    def score(self, seat: Seat) -> int:
        return -self.stains[seat]
