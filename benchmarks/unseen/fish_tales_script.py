"""A scripted player for Fish Tales. It weighs each move by how likely a boast is to be doubted."""

from math import exp
from random import Random

from kibitz import Observation


class Angler:
    # A boast is judged by the total that it needs from the two secret dice.
    doubted_at, lie_at = 7.5, 10.0  # the totals at which a doubt, and a lie, are as likely as not
    spread = 1.2  # how gradually those chances rise
    topped_at = 8.0  # the boast that the others are as likely as not to outdo
    forced = 1.3  # how much sooner we suspect a boast that had another to beat
    whim = 1.0  # the noise in each move's worth, which keeps us hard to read

    def __init__(self, seed: int = 0) -> None:
        self.random = Random(seed)

    def choose(self, seen: Observation) -> str:
        view, seat = seen.to_json()["view"], seen.seat
        tail, claim, boaster = view["tail"], view["claim"], view["boaster"]
        weight = tail[seat] + view["basket"][seat]

        def chance(excess: float) -> float:
            return 1 / (1 + exp(-excess / self.spread))

        # A move's worth is our gain in fame, less half of any rival's gain.
        needed = claim - tail[boaster]
        suspicion = needed - self.lie_at + self.forced * (boaster != view["opener"])
        lie = chance(suspicion) if needed > 2 else 0
        worth = {"nod": -claim / 2, "doubt": 9 * lie - (9 + claim / 2) * (1 - lie)}
        for boast in range(claim + 1, tail[seat] + 13):
            doubted = chance(boast - tail[seat] - self.doubted_at)
            topped = chance(self.topped_at - boast)
            weighed = boast + 9 if weight >= boast else -9
            worth[f"boast {boast}"] = (1 - topped) * (doubted * weighed + (1 - doubted) * boast)
        return max(seen.legal_moves, key=lambda move: worth[move] + self.random.gauss(0, self.whim))
