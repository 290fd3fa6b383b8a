"""The road, in a module of its own."""

from typing import NamedTuple


class Stop(NamedTuple):
    name: str
    bonus: int


STOPS = [Stop("Gate", 0), Stop("Well", 1), Stop("Dunes", 0), Stop("Oasis", 3), Stop("Bazaar", 2)]
