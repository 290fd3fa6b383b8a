"""A scripted player for Big Top. It hires the card that adds most to the circus that it expects."""

from math import exp, factorial

from kibitz import Observation

BAND = ("Drum", "Horn", "Fiddle")


class Impresario:
    # How many more of each card we expect to hire, over a whole game of 16 picks.
    acrobats, lions, tamers, horses, riders, musicians = 3.5, 2.4, 1.2, 2.2, 1.3, 2.3
    first_clown, close_clown, magician, ringmaster = 1.6, 3.0, 4.3, 20.0  # weights

    def __init__(self, seed: int = 0) -> None:
        """The seed is not used, because this player leaves nothing to chance."""

    def choose(self, seen: Observation) -> str:
        acts = seen.to_json()["view"]["acts"]
        have, left = acts[seen.seat].count, (15 - len(acts[seen.seat])) / 16

        def chance(card: str, rate: float, *totals: int) -> float:
            """The chance of ending with one of these totals, by a Poisson distribution."""
            more = [total - have(card) for total in totals if total >= have(card)]
            return exp(-rate * left) * sum((rate * left) ** n / factorial(n) for n in more)

        def over(card: str, rate: float, total: int) -> float:
            return 1 - chance(card, rate, *range(total + 1))

        lead = have("Clown") - max(a.count("Clown") for s, a in enumerate(acts) if s != seen.seat)
        clown = self.first_clown * (not have("Clown")) + self.close_clown * (-1 <= lead <= 0)
        pairs = sum(have(card) == 2 for card in set(acts[seen.seat]))
        steps = {2: 8, 5: 12, 8: 16}  # what one more acrobat adds to each of these totals
        worth = {
            "Acrobat": sum(gain * chance("Acrobat", self.acrobats, n) for n, gain in steps.items()),
            "Lion": 8 * over("Tamer", self.tamers, have("Lion") // 2) - 2,
            "Tamer": sum(8 * over("Lion", self.lions, 2 * have("Tamer") + n) for n in (0, 1)),
            "Horse": 2 + have("Rider") + self.riders * left,
            "Rider": have("Horse") + self.horses * left,
            "Clown": clown * (1.5 if left >= 0.5 else 1) + (lead == 1),
            "Magician": 0 if have("Magician") else self.magician,
            "Ringmaster": self.ringmaster * left + 2 * (1 - left) * pairs,
        }
        for card in BAND:
            one, other = (over(mate, self.musicians, have(card)) for mate in BAND if mate != card)
            worth[card] = 1 + 9 * one * other
        for card in worth:
            worth[card] += 2 * have("Ringmaster") * (1 - left) * {1: 1, 2: -1}.get(have(card), 0)
        return max(seen.legal_moves, key=lambda move: worth[move.split()[1]])
