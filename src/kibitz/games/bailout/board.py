"""The board of Bailout!: its companies, which are also the cards, and its other spaces."""

from enum import Enum

from kibitz import Card, Cards

SPACES = 40


class Colour(Enum):
    """A group of companies. Its value is the colour it is drawn in."""

    BROWN = "#a1693f"
    LIGHT_BLUE = "#6cc3e0"
    PINK = "#e066b3"
    ORANGE = "#f2952e"
    RED = "#e5484d"
    YELLOW = "#d9bd1f"
    GREEN = "#30a46c"
    DARK_BLUE = "#4a72e8"
    RAILROAD = "#8b8d98"
    UTILITY = "#9a7fd1"

    def __str__(self) -> str:
        return self.name.lower().replace("_", " ")


def company(space: int, name: str, colour: Colour, price: int, house: int, *rents: int) -> Card:
    """`rents` are the deed's, for one to four houses and a hotel."""
    return Card(name, space=space, colour=colour, price=price, house=house, rents=rents)


COMPANIES = Cards(
    [
        company(1, "Mediterranean Avenue", Colour.BROWN, 60, 50, 10, 30, 90, 160, 250),
        company(3, "Baltic Avenue", Colour.BROWN, 60, 50, 20, 60, 180, 320, 450),
        company(5, "Reading Railroad", Colour.RAILROAD, 200, 100),
        company(6, "Oriental Avenue", Colour.LIGHT_BLUE, 100, 50, 30, 90, 270, 400, 550),
        company(8, "Vermont Avenue", Colour.LIGHT_BLUE, 100, 50, 30, 90, 270, 400, 550),
        company(9, "Connecticut Avenue", Colour.LIGHT_BLUE, 120, 50, 40, 100, 300, 450, 600),
        company(11, "St. Charles Place", Colour.PINK, 140, 100, 50, 150, 450, 625, 750),
        company(12, "Electric Company", Colour.UTILITY, 150, 75),
        company(13, "States Avenue", Colour.PINK, 140, 100, 50, 150, 450, 625, 750),
        company(14, "Virginia Avenue", Colour.PINK, 160, 100, 60, 180, 500, 700, 900),
        company(15, "Pennsylvania Railroad", Colour.RAILROAD, 200, 100),
        company(16, "St. James Place", Colour.ORANGE, 180, 100, 70, 200, 550, 750, 950),
        company(18, "Tennessee Avenue", Colour.ORANGE, 180, 100, 70, 200, 550, 750, 950),
        company(19, "New York Avenue", Colour.ORANGE, 200, 100, 80, 220, 600, 800, 1000),
        company(21, "Kentucky Avenue", Colour.RED, 220, 150, 90, 250, 700, 875, 1050),
        company(23, "Indiana Avenue", Colour.RED, 220, 150, 90, 250, 700, 875, 1050),
        company(24, "Illinois Avenue", Colour.RED, 240, 150, 100, 300, 750, 925, 1100),
        company(25, "B&O Railroad", Colour.RAILROAD, 200, 100),
        company(26, "Atlantic Avenue", Colour.YELLOW, 260, 150, 110, 330, 800, 975, 1150),
        company(27, "Ventnor Avenue", Colour.YELLOW, 260, 150, 110, 330, 800, 975, 1150),
        company(28, "Water Works", Colour.UTILITY, 150, 75),
        company(29, "Marvin Gardens", Colour.YELLOW, 280, 150, 120, 360, 850, 1025, 1200),
        company(31, "Pacific Avenue", Colour.GREEN, 300, 200, 130, 390, 900, 1100, 1275),
        company(32, "North Carolina Avenue", Colour.GREEN, 300, 200, 130, 390, 900, 1100, 1275),
        company(34, "Pennsylvania Avenue", Colour.GREEN, 320, 200, 150, 450, 1000, 1200, 1400),
        company(35, "Short Line", Colour.RAILROAD, 200, 100),
        company(37, "Park Place", Colour.DARK_BLUE, 350, 200, 175, 500, 1100, 1300, 1500),
        company(39, "Boardwalk", Colour.DARK_BLUE, 400, 200, 200, 600, 1400, 1700, 2000),
    ]
)
COMPANY_AT = [next(iter(COMPANIES.where(space=space)), None) for space in range(SPACES)]

TAX_SPACES = {
    4: "Income Tax",
    38: "Luxury Tax",
    20: "Free Parking",
    **dict.fromkeys((7, 22, 36), "Chance"),
}
WELFARE_SPACES = {0: "Go", **dict.fromkeys((2, 17, 33), "Community Chest")}
JAIL_SPACES = {10: "Jail", 30: "Go to Jail"}
