"""The stakes and the switches of Bidwar Blackjack."""

from kibitz import KibitzError, Options, option

MOST_CHIPS = 1_000_000
MOST_BETS = 200


class BidwarOptions(Options):
    minimum: int = option(2, "The lowest bet.", between=(1, MOST_CHIPS))
    maximum: int = option(
        10,
        f"The highest bet, of at most {MOST_BETS} different ones.",
        between=(2, MOST_BETS * MOST_CHIPS),
    )
    increment: int = option(1, "Bets are multiples of this.", between=(1, MOST_CHIPS))
    chips: int = option(100, "Each player's chips at the start.", between=(1, MOST_CHIPS))
    hands: int = option(10, "How many hands are played.", between=(1, 100))
    splitting: bool = option(False, "A pair may be split.")
    insurance: bool = option(False, "Players may insure against an opponent's ace.")

    def check(self) -> None:
        low, high, step = self.minimum, self.maximum, self.increment
        if low >= high:
            raise KibitzError(f"The minimum ({low:,}) must be less than the maximum ({high:,}).")
        if low % step or high % step:
            raise KibitzError(
                f"The minimum ({low:,}) and the maximum ({high:,}) must both be multiples of "
                f"the increment ({step:,})."
            )
        if (bets := len(range(low, high + 1, step))) > MOST_BETS:
            raise KibitzError(
                f"That minimum, maximum and increment allow {bets:,} different bets; "
                f"the limit is {MOST_BETS}."
            )
        if self.chips < low:
            raise KibitzError(f"The chips ({self.chips:,}) must cover the minimum ({low:,}).")
