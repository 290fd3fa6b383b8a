"""The directions on a board."""

from enum import Enum


class Direction(Enum):
    """North is up the page. A hex has no north or south, and a route has only the last two."""

    NORTH = "north"
    NORTH_EAST = "north east"
    EAST = "east"
    SOUTH_EAST = "south east"
    SOUTH = "south"
    SOUTH_WEST = "south west"
    WEST = "west"
    NORTH_WEST = "north west"
    FORWARD = "forward"
    BACK = "back"

    def __str__(self) -> str:
        return self.value

    @property
    def opposite(self) -> "Direction":
        return _OPPOSITES[self]


COMPASS = tuple(Direction)[:8]
ORTHOGONAL, DIAGONAL = COMPASS[::2], COMPASS[1::2]
AXES = (*COMPASS[:4], Direction.FORWARD)  # one of each pair of opposites
RISING = (*COMPASS[:3], COMPASS[7], Direction.FORWARD)  # They lead on in a board's order.
_OPPOSITES = {one: COMPASS[at - 4] for at, one in enumerate(COMPASS)}
_OPPOSITES |= {Direction.FORWARD: Direction.BACK, Direction.BACK: Direction.FORWARD}
