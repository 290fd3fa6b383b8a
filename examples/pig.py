"""On your turn, roll a die as often as you dare, adding up the rolls.

Stop, and you bank them. Roll a 1, and you lose them. Either way the turn passes. Once you have
enough to reach 100 you must stop, and you win. A win scores 1 and a loss -1. A game that has
no winner after 1,000 moves is a draw.
"""

from kibitz import Game, IllegalMove, PerSeat, Seat, move, public

GOAL = 100
LONGEST_GAME = 1000


class Pig(Game, players=2):
    """Race to 100 with one die, and know when to stop."""

    banked: PerSeat[int] = public()
    at_stake: int = public()
    moves_made: int = public()

    @move(announced=True)
    def roll(self, seat: Seat) -> None:
        """Roll the die. A 1 loses all that is at stake."""
        if self.banked[seat] + self.at_stake >= GOAL:
            raise IllegalMove("you have enough to win")
        die = self.roll_die()
        if die == 1:
            self.say(f"{seat} rolled a 1 and lost {self.at_stake}.")
            self.at_stake = 0
            self.go_on(self.left_of(seat))
        else:
            self.say(f"{seat} rolled a {die}.")
            self.at_stake += die
            self.go_on(seat)

    @move(announced=True)
    def stop(self, seat: Seat) -> None:
        """Bank what is at stake, and pass the die."""
        self.say(f"{seat} banked {self.at_stake}.")
        self.banked[seat] += self.at_stake
        self.at_stake = 0
        if self.banked[seat] >= GOAL:
            self.end(f"{GOAL} points")
        else:
            self.go_on(self.left_of(seat))

    def go_on(self, seat: Seat) -> None:
        self.moves_made += 1
        if self.moves_made == LONGEST_GAME:
            self.end("too many moves", winners=[])
        else:
            self.ask(seat, prompt="Roll or stop?")

    def score(self, seat: Seat) -> int:
        return (self.banked[seat] >= GOAL) - (self.banked[self.left_of(seat)] >= GOAL)
