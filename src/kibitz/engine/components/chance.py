"""The random generators. Records name them, so their streams must never change."""

import hashlib
import secrets
import struct
from abc import ABC, abstractmethod
from typing import Any, ClassVar

from kibitz.engine import limits
from kibitz.util.errors import KibitzError
from kibitz.util.text import quoted

_MASK = 2**64 - 1

SPLITMIX_STEP = 0x9E3779B97F4A7C15
SPLITMIX_FIRST = 0xBF58476D1CE4E5B9
SPLITMIX_SECOND = 0x94D049BB133111EB


class RandomSource(ABC):
    name: ClassVar[str]

    @abstractmethod
    def __init__(self, seed: int) -> None: ...

    @abstractmethod
    def next(self) -> int:
        """64 random bits."""

    def below(self, count: int) -> int:
        """Draw a number from 0 to `count - 1`. The bias is under `count` in 2**64."""
        return self.next() * count >> 64

    def shuffle(self, items: list[Any]) -> None:
        draw = self.next
        for last in range(len(items) - 1, 0, -1):
            other = draw() * (last + 1) >> 64
            items[last], items[other] = items[other], items[last]


class SecureRandom(RandomSource):
    """SHAKE-256 in counter mode: the cards seen say nothing about the rest."""

    name = "shake256"

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._blocks = 0
        self._ready: list[int] = []

    def __copy__(self) -> "SecureRandom":
        duplicate = SecureRandom(self._seed)
        vars(duplicate).update(_blocks=self._blocks, _ready=self._ready.copy())
        return duplicate

    def next(self) -> int:
        if not self._ready:
            block = hashlib.shake_256(f"kibitz {self._seed} {self._blocks}".encode())
            self._ready = list(struct.unpack("<64Q", block.digest(512)))
            self._blocks += 1
        return self._ready.pop()


class FastRandom(RandomSource):
    """SplitMix64, as compiled games use. It is predictable, so it is for simulation only."""

    name = "splitmix64"

    def __init__(self, seed: int) -> None:
        self.state = seed & _MASK

    def next(self) -> int:
        bits = self.state = (self.state + SPLITMIX_STEP) & _MASK
        bits = (bits ^ bits >> 30) * SPLITMIX_FIRST & _MASK
        bits = (bits ^ bits >> 27) * SPLITMIX_SECOND & _MASK
        return bits ^ bits >> 31


GENERATORS: dict[str, type[RandomSource]] = {
    SecureRandom.name: SecureRandom,
    FastRandom.name: FastRandom,
}


def checked_seed(seed: object) -> int:
    """The seed that was given, or a secret one of 128 bits."""
    if seed is None:
        return secrets.randbits(128)
    if isinstance(seed, bool) or not hasattr(seed, "__index__"):
        raise KibitzError(f"A seed is a whole number, not {quoted(seed)}.")
    number: int = seed.__index__()
    if number.bit_length() > limits.SEED_BITS:
        raise KibitzError(f"A seed has at most {limits.SEED_BITS} bits.")
    return number


def derived_seed(*parts: object) -> int:
    """Make a 64-bit seed that depends on these values alone."""
    return int.from_bytes(hashlib.shake_256(repr(parts).encode()).digest(8), "little")
