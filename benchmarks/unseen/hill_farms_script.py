"""A scripted player for Hill Farms. It plants what will repay most, and sells in good markets."""

from kibitz import Observation

CROPS = ("barley", "apples", "grapes")
COST, WAIT, HIGHEST_PRICE = (2, 5, 9), (1, 3, 6), (6, 10, 15)


class Farmer:
    appeal = (9.0, 2.3, 2.8)  # a weight for each crop, highest for the one that pays soonest
    glut = 0.1  # the part of a new plot's worth that each plot of the crop takes away
    own_glut = 0.65  # the same again for each of our own plots, whose crates also lose value
    turn = 0.9  # what a turn is worth
    patience = 0.45  # how much of the highest price an unsold crate is worth
    crowding = 0.13  # the part of that worth that each plot of the crop takes away
    spite = 0.77  # what it is worth to take a coin off the price of a rival's crate
    hurry = 1.5  # the years before the end in which unsold crates lose their worth
    batch = 0.3  # the coins that each of a crop's plots adds to the worth of waiting to sell

    def __init__(self, seed: int = 0) -> None:
        """The seed is not used, because this player leaves nothing to chance."""

    def choose(self, seen: Observation) -> str:
        view, seat = seen.to_json()["view"], seen.seat
        left = 18 - view["year"]
        worth = {"work": 2.0}
        for crop, name in enumerate(CROPS):
            planted = sum(plots.count(name) for plots in view["plots"])
            own, crates = view["plots"][seat].count(name), view["crates"][seat][crop]
            highest = HIGHEST_PRICE[crop] * (1 - self.glut) ** planted * (1 - self.own_glut) ** own
            harvest = max(0, left - WAIT[crop] + 1) * max(1.5, self.appeal[crop] * highest)
            worth[f"plant {name}"] = harvest - COST[crop] - planted - self.turn
            takings = sum(max(2, view["prices"][crop] - sold) for sold in range(crates))
            later = self.patience * HIGHEST_PRICE[crop] * (1 - self.crowding) ** planted
            kept = (
                min(crates, 8 - own) * max(1, later * min(1, left / self.hurry)) if left else crates
            )
            rivals = sum(barn[crop] for barn in view["crates"]) - crates
            harm = self.spite * rivals * min(crates, view["prices"][crop] - 2)
            worth[f"sell {name}"] = takings - kept + harm - self.batch * own * (left > 0)
        return max(seen.legal_moves, key=lambda move: worth[move])
