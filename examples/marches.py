"""Each lord picks a home among the twelve holds. The other holds begin with one army each.

On your turn, muster new armies in one of your holds: one for every two holds that you have, at
least two, and two more for each whole region. Then attack as often as you like, and finish with one
march between your own holds, or halt.

In an attack, you roll a die for each army but one, up to three, and the defender a die for each
army, up to two. Compare the highest dice, and then the next. The lower die loses an army, and a tie
goes to the defender. If the defenders are gone, all your armies but one move in.

Take eight holds to win at once. Otherwise, whoever has the most after eight rounds wins.
"""

from kibitz import Cell, Cells, Game, Map, On, PerSeat, Seat, listed, move, public

LAND = Map(
    {
        "Crag": "Tarn, Scar, Ford",
        "Tarn": "Fell, Scar",
        "Fell": "Scar, Oakley",
        "Scar": "Mill",
        "Ford": "Mill, Quay",
        "Mill": "Oakley, Abbey, Harbour",
        "Oakley": "Abbey",
        "Abbey": "Ness",
        "Quay": "Harbour, Sands",
        "Harbour": "Sands, Ness",
        "Sands": "Ness",
    },
    regions={
        "Highlands": "Crag, Tarn, Fell, Scar",
        "Vale": "Ford, Mill, Oakley, Abbey",
        "Coast": "Quay, Harbour, Sands, Ness",
    },
    colours={"Highlands": "#b9a0c9", "Vale": "#a3c585", "Coast": "#8fc1dd"},
)
ROUNDS, ENOUGH = 8, 8


class Marches(Game, players=(2, 4), typical=3, title="The Marches", goal="Take eight holds."):
    """Muster armies, and fight over the borderlands with dice."""

    lord: On[LAND, Seat | None] = public()
    armies: On[LAND, int] = public(1)
    attack_dice: list[int] = public(size=3)
    defence_dice: list[int] = public(size=2)
    holds: PerSeat[int] = public()
    round: int = public()

    async def start(self) -> None:
        for seat in reversed(self.seats):  # The last to move has the first pick.
            await self.ask(seat, self.settle, prompt="Pick your home.")
        while self.round < ROUNDS:
            self.round += 1
            for seat in self.seats:
                if self.holds[seat]:
                    await self.take_turn(seat)
                if self.holds[seat] >= ENOUGH:
                    self.end("eight holds", winners=[seat])
                    return
        self.end("the last round")

    async def take_turn(self, seat: Seat) -> None:
        await self.ask(seat, self.muster, prompt=f"Muster {self.levy(seat)} armies.")
        goes_on = True
        while goes_on and self.holds[seat] < ENOUGH:
            goes_on = await self.ask(
                seat, self.attack, self.march, self.halt, prompt="Attack, march or halt?"
            )

    def levy(self, seat: Seat) -> int:
        whole = sum(region <= self.lord.where(seat) for region in LAND.regions.values())
        return max(2, self.holds[seat] // 2) + 2 * whole

    def unclaimed(self, seat: Seat) -> Cells:
        """A hold that has no lord."""
        return self.lord.empty

    def mine(self, seat: Seat) -> Cells:
        """One of your own holds."""
        return self.lord.where(seat)

    def manned(self, seat: Seat) -> Cells:
        """A hold of yours with an army to spare."""
        return Cells(hold for hold in self.mine(seat) if self.armies[hold] > 1)

    def hostile(self, seat: Seat, source: Cell) -> Cells:
        """A neighbour that is not yours."""
        return source.neighbours - self.mine(seat)

    def friendly(self, seat: Seat, source: Cell) -> Cells:
        """A hold that you can reach through your own."""
        return source.reach(through=self.mine(seat))

    @move(home=unclaimed, announced=True)
    def settle(self, seat: Seat, home: Cell) -> None:
        """Make a hold your home, with three armies."""
        self.lord[home], self.armies[home], self.holds[seat] = seat, 3, 1
        self.say(f"{seat} settled in {home}.")

    @move(hold=mine, announced=True)
    def muster(self, seat: Seat, hold: Cell) -> None:
        """Put all your new armies in one hold."""
        self.armies[hold] += self.levy(seat)
        self.say(f"{seat} mustered {self.levy(seat)} armies in {hold}.")

    @move(source=manned, target=hostile, announced=True)
    def attack(self, seat: Seat, source: Cell, target: Cell) -> bool:
        """Roll the dice against a neighbour."""
        attackers, defenders = min(3, self.armies[source] - 1), min(2, self.armies[target])
        self.attack_dice = sorted([self.roll_die() for _ in range(attackers)], reverse=True)
        self.defence_dice = sorted([self.roll_die() for _ in range(defenders)], reverse=True)
        for ours, theirs in zip(self.attack_dice, self.defence_dice, strict=False):
            self.armies[target if ours > theirs else source] -= 1
        rolls = f"{listed(self.attack_dice)} against {listed(self.defence_dice)}"
        self.say(f"{seat} attacked {target} from {source}, and rolled {rolls}.")
        if not self.armies[target]:
            if (loser := self.lord[target]) is not None:
                self.holds[loser] -= 1
            self.lord[target] = seat
            self.holds[seat] += 1
            self.send(source, target)
            self.say(f"{seat} took {target}.")
        return True

    @move(source=manned, target=friendly, announced=True)
    def march(self, seat: Seat, source: Cell, target: Cell) -> bool:
        """Move all but one of a hold's armies, and end your turn."""
        self.send(source, target)
        self.say(f"{seat} marched from {source} to {target}.")
        return False

    @move(announced=True)
    def halt(self, seat: Seat) -> bool:
        """End your turn."""
        return False

    def send(self, source: Cell, target: Cell) -> None:
        self.armies[target] += self.armies[source] - 1
        self.armies[source] = 1

    def score(self, seat: Seat) -> int:
        return self.holds[seat]
