"""The rules of Bailout!, in the order of rulebook.md."""

from typing import Literal

from kibitz import (
    Card,
    CardLayout,
    Game,
    Hand,
    IllegalMove,
    Options,
    PerSeat,
    Pile,
    Seat,
    listed,
    move,
    option,
    public,
)

from .board import COMPANIES, COMPANY_AT, JAIL_SPACES, SPACES, TAX_SPACES, WELFARE_SPACES, Colour

TAX, WELFARE = 1000, 500
MILESTONE, MILESTONES = 100, 5  # A value scores a point for each $100, up to five.

GOAL = "Get blue chips on companies with your number."
HOW_TO_PLAY = (
    "The companies with your number are yours. Each scores a point for every blue chip and every "
    "$100 of its value, up to $500, and loses one for every red chip.",
    "On your turn, tap a company to bail it out. You pay, it gains two chips, and the companies "
    "that it links to gain one. Others of its colour lose one.",
    "Or change taxes or welfare, which moves everyone's money and many companies' chips.",
    "Each colour, taxes and welfare can be used once a round. Whoever spends least starts the "
    "next round.",
    "The game ends when any player can't afford a bailout. Add 5 points if all your companies "
    "have blue chips. The most points wins.",
)
DEEDS = CardLayout(badges=["space", "house", "rents"])


class BailoutOptions(Options):
    cost: Literal["cumulative", "flat", "rent"] = option(
        "cumulative", "The k-th bailout costs k houses, one house, or the deed's k-th rent."
    )
    threshold: Literal["reach", "over"] = option(
        "reach", "A value scores for each $100 that it reaches, or that it is over."
    )
    red_chips: Literal["cancel", "wipe"] = option(
        "cancel", "A bailout's blue chips cancel reds one for one, or wipe them out first."
    )
    bank: int = option(35100, "Money shared out; 12,000 is a short game.", between=(8000, 100_000))
    max_rounds: int = option(100, "The game ends after this many rounds.", between=(1, 1000))
    milestones: Literal["all", "gained"] = option(
        "all", "A company scores for all its value, or only for what it has gained or lost."
    )
    last_handout: int = option(
        1000, "After this round, nobody may raise taxes or cut welfare.", between=(1, 1000)
    )


class Bailout(
    Game,
    title="Bailout!",
    players=(2, 8),
    cards=COMPANIES,
    card_layout=DEEDS,
    goal=GOAL,
    how_to_play=HOW_TO_PLAY,
):
    """Hand federal money to the companies that back you."""

    options: BailoutOptions
    dice: list[int] = public([0] * SPACES)
    chips: list[int] = public([0] * SPACES)  # Blue is above zero, and red below.
    bailouts: list[int] = public([0] * SPACES)
    unowned: Pile = public()
    contributors: PerSeat[Hand] = public()
    stash: PerSeat[int] = public()
    round: int = public(1)
    order: list[Seat] = public(size=8)

    # These are cleared after each round.
    spent: PerSeat[int] = public()
    colours_bailed: list[Colour] = public(size=8)
    taxes_changed: bool = public()
    welfare_changed: bool = public()

    def setup(self) -> None:
        for company in COMPANIES:
            self.dice[company.space] = self.roll_die(20)
        self.unowned.fill(COMPANIES)
        self.unowned.shuffle()
        for seat in self.seats:
            self.unowned.deal(self.contributors[seat], 24 // self.players)
            self.stash[seat] = self.options.bank // self.players

    def links(self, company: Card) -> tuple[int, int]:
        """The spaces on either side. After a 20 they are the same space."""
        roll = self.dice[company.space]
        return (company.space - roll) % SPACES, (company.space + roll) % SPACES

    def start(self) -> None:
        self.order = sorted(self.seats, key=self.dearest_contributor, reverse=True)
        self.open_round()

    def dearest_contributor(self, seat: Seat) -> tuple[int, int]:
        return max((company.price, company.space) for company in self.contributors[seat])

    def open_round(self) -> None:
        self.say(f"Round {self.round}, in the order {listed(self.order)}.")
        self.ask(self.order[0], prompt="Take one action.")

    def cost(self, company: Card) -> int:
        step = min(self.bailouts[company.space] + 1, 5)
        if self.options.cost == "rent" and company.rents:
            return int(company.rents[step - 1])
        return int(company.house if self.options.cost == "flat" else company.house * step)

    @move(company=COMPANIES, announced=True)
    def bailout(self, seat: Seat, company: Card) -> None:
        """Pay its cost, for two blue chips on it and one on each link."""
        if company.colour in self.colours_bailed:
            raise IllegalMove(f"this round has had its {company.colour} bailout")
        cost = self.cost(company)
        if cost > self.stash[seat]:
            raise IllegalMove(f"it costs ${cost:,} and you have ${self.stash[seat]:,}")
        self.say(f"{seat} bailed out {company} for ${cost:,}.")
        self.stash[seat] -= cost
        self.bailouts[company.space] += 1
        self.colours_bailed.append(company.colour)
        self.place_chips(company)
        self.end_action(seat, spent=cost)

    def place_chips(self, company: Card) -> None:
        self.boost(company, 2)
        behind, ahead = self.links(company)
        self.boost_link(company, behind)
        if ahead != behind:
            self.boost_link(company, ahead)
        for rival in COMPANIES.where(colour=company.colour):
            if rival.space not in (company.space, behind, ahead) and self.chips[rival.space] > 0:
                self.chips[rival.space] -= 1

    def boost_link(self, company: Card, space: int) -> None:
        linked = COMPANY_AT[space]
        if linked and linked.colour != company.colour:
            self.boost(linked, 1)

    def boost(self, company: Card, blues: int) -> None:
        if self.options.red_chips == "wipe":
            self.chips[company.space] = max(self.chips[company.space], 0)
        self.chips[company.space] += blues

    @move(announced=True)
    def raise_taxes(self, seat: Seat) -> None:
        """Everyone gains $1,000, and each company linked to a tax space loses a chip."""
        if self.taxes_changed:
            raise IllegalMove("this round has had its tax change")
        if self.round > self.options.last_handout:
            raise IllegalMove(f"taxes can't be raised after round {self.options.last_handout}")
        self.say(
            f"{seat} raised taxes: everyone gained ${TAX:,}. "
            "Companies linked to a tax space lost a chip."
        )
        self.change_taxes(seat, -1)

    @move(announced=True)
    def cut_taxes(self, seat: Seat) -> None:
        """Everyone loses $1,000, and each company linked to a tax space gains a chip."""
        if self.taxes_changed:
            raise IllegalMove("this round has had its tax change")
        self.say(
            f"{seat} cut taxes: everyone lost ${TAX:,}. "
            "Companies linked to a tax space gained a chip."
        )
        self.change_taxes(seat, +1)

    @move(announced=True)
    def fund_welfare(self, seat: Seat) -> None:
        """Everyone loses $500; links to Go or a Chest gain a chip, and links to a jail lose one."""
        if self.welfare_changed:
            raise IllegalMove("this round has had its welfare change")
        self.say(
            f"{seat} funded welfare: everyone lost ${WELFARE}. "
            "Companies linked to Go or a Chest gained a chip, and those linked to a jail lost one."
        )
        self.change_welfare(seat, +1)

    @move(announced=True)
    def cut_welfare(self, seat: Seat) -> None:
        """Everyone gains $500; links to Go or a Chest lose a chip, and links to a jail gain one."""
        if self.welfare_changed:
            raise IllegalMove("this round has had its welfare change")
        if self.round > self.options.last_handout:
            raise IllegalMove(f"welfare can't be cut after round {self.options.last_handout}")
        self.say(
            f"{seat} cut welfare: everyone gained ${WELFARE}. "
            "Companies linked to Go or a Chest lost a chip, and those linked to a jail gained one."
        )
        self.change_welfare(seat, -1)

    @move(last_resort=True, announced=True)
    def pass_(self, seat: Seat) -> None:
        """Do nothing."""
        self.say(f"{seat} had to pass.")
        self.end_action(seat, spent=0)

    def tax_effect(self, company: Card) -> int:
        """The chips that a tax cut gives a company."""
        behind, ahead = self.links(company)
        return int(behind in TAX_SPACES or ahead in TAX_SPACES)

    def welfare_effect(self, company: Card) -> int:
        """The chips that funding welfare gives a company."""
        behind, ahead = self.links(company)
        helped = behind in WELFARE_SPACES or ahead in WELFARE_SPACES
        return helped - (behind in JAIL_SPACES or ahead in JAIL_SPACES)

    def change_taxes(self, seat: Seat, direction: int) -> None:
        self.taxes_changed = True
        for company in COMPANIES:
            self.chips[company.space] += direction * self.tax_effect(company)
        self.charge_everyone(seat, direction * TAX)

    def change_welfare(self, seat: Seat, direction: int) -> None:
        self.welfare_changed = True
        for company in COMPANIES:
            self.chips[company.space] += direction * self.welfare_effect(company)
        self.charge_everyone(seat, direction * WELFARE)

    def charge_everyone(self, seat: Seat, amount: int) -> None:
        for payer in self.seats:
            self.stash[payer] = max(self.stash[payer] - amount, 0)
        self.end_action(seat, spent=amount)

    def is_broke(self, stash: int) -> bool:
        return all(stash < self.cost(company) for company in COMPANIES)

    def end_action(self, seat: Seat, spent: int) -> None:
        self.spent[seat] = spent
        if self.is_broke(min(self.stash)):
            self.end("a player ran out of money to give")
        elif seat != self.order[-1]:
            self.ask(self.order[self.order.index(seat) + 1], prompt="Take one action.")
        elif self.round == self.options.max_rounds:
            self.end("the round limit")
        else:
            self.round += 1
            self.order = sorted(self.order, key=lambda player: self.spent[player])
            self.spent = [0] * self.players
            self.colours_bailed.clear()
            self.taxes_changed = self.welfare_changed = False
            self.open_round()

    def value(self, company: Card) -> int:
        return int(company.price + company.price // 10 * self.chips[company.space])

    def milestones(self, value: int) -> int:
        counted = value - 1 if self.options.threshold == "over" else value
        return min(max(counted // MILESTONE, 0), MILESTONES)

    def points(self, company: Card) -> int:
        points = self.chips[company.space] + self.milestones(self.value(company))
        if self.options.milestones == "gained":
            points -= self.milestones(company.price)
        return int(points)

    def score(self, seat: Seat) -> int:
        mine = self.contributors[seat]
        bonus = 5 if all(self.chips[company.space] > 0 for company in mine) else 0
        return sum(self.points(company) for company in mine) + bonus

    def position(self) -> dict[str, object]:
        return {"contributors": [[card.space for card in hand] for hand in self.contributors]}
