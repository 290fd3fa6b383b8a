"""Spellfire. Two wizards draw from one deck, and cast a spell each turn.

Each starts with 45 health and three cards. On your turn, draw a card and cast one.

- Damage hurts your rival, less their shield. Finish adds to it if they have 22 health or less.
- Pierce hurts your rival whatever their shield, and recoil hurts you, but never kills you.
- Heal restores your health, up to 45. A shield lasts until your next spell.
- Burn sets your rival alight. After each of their turns, up to 2 of it comes off their health.

The duel ends when a wizard has no health, or the deck is empty. The healthier wizard wins.
"""

from kibitz import Card, Game, Hand, PerSeat, Pile, Seat, hidden, move, private, public, read_cards

# Damage + 1.2 * pierce + 0.9 * heal + 0.7 * shield + burn + finish / 2 - recoil is about 6.
CARDS = read_cards("spellfire.csv")
HEALTH, HAND, BURN_RATE = 45, 3, 2


class Spellfire(Game, players=2, cards=CARDS):
    """Bring your rival's health to nothing."""

    deck: Pile = hidden()
    spent: Hand = public()
    hands: PerSeat[Hand] = private()
    health: PerSeat[int] = public(HEALTH)
    shield: PerSeat[int] = public()
    burning: PerSeat[int] = public()

    def setup(self) -> None:
        self.deck.fill(CARDS)
        self.deck.shuffle()
        for hand in self.hands:
            self.deck.deal(hand, HAND)
        self.shield[self.seats[1]] = 3  # This makes up for going second.

    def start(self) -> None:
        self.begin_turn(self.seats[0])

    def begin_turn(self, seat: Seat) -> None:
        self.deck.deal(self.hands[seat])
        self.ask(seat)

    @move(card=hands, announced=True)
    def cast(self, seat: Seat, card: Card) -> None:
        """Cast a spell from your hand."""
        rival = self.left_of(seat)
        self.hands[seat].move(card, self.spent)
        damage = card.damage + (card.finish if self.health[rival] <= HEALTH // 2 else 0)
        self.hurt(rival, max(0, damage - self.shield[rival]) + card.pierce)
        self.health[seat] = max(1, min(HEALTH, self.health[seat] + card.heal - card.recoil))
        self.shield[seat] = card.shield
        self.burning[rival] += card.burn
        if self.health[rival]:
            burnt = min(BURN_RATE, self.burning[seat])
            self.burning[seat] -= burnt
            self.hurt(seat, burnt)
        if not all(self.health):
            self.end("a knockout")
        elif not self.deck:
            self.end("an empty deck")
        else:
            self.begin_turn(rival)

    def hurt(self, seat: Seat, amount: int) -> None:
        self.health[seat] = max(0, self.health[seat] - amount)

    def score(self, seat: Seat) -> int:
        return self.health[seat]
