"""Giving out the rows of the network's weights, and saying which parameters each is a sum of."""

import math
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.bots.learn.features.coders import Traits
from kibitz.compiler.machine import Cells


class Block(NamedTuple):
    first: int
    traits: Traits
    family: Hashable  # Blocks of one family, such as every rival's hand, learn from each other.
    scale: float
    is_input: bool


class Sums(NamedTuple):
    """Each row of weights as a weighted sum of parameters. A row's own parameter comes first."""

    starts: Cells  # where each row's terms begin, and where the last ends
    parameters: Cells
    factors: NDArray[np.float64]


class Blocks:
    def __init__(self, fixed_rows: int) -> None:
        self.rows = 0
        self._blocks: dict[Hashable, Block] = {}
        self.add("fixed", [[] for _ in range(fixed_rows)], is_input=False)

    def add(
        self,
        key: Hashable,
        traits: Traits,
        family: Hashable = None,
        scale: float = 1.0,
        *,
        is_input: bool = True,
    ) -> int:
        """Return the first row of the block with this key, which is added if it is new."""
        if key not in self._blocks:
            self._blocks[key] = Block(self.rows, traits, family, scale, is_input)
            self.rows += len(traits)
        return self._blocks[key].first

    def sums(self) -> tuple[Sums, NDArray[np.bool_]]:
        """Also return, for each parameter, whether it is one of the network's inputs."""
        shared: dict[Hashable, int] = {}
        starts, parameters, factors = [0], [], []
        is_input = [block.is_input for block in self._blocks.values() for _ in block.traits]
        for key, block in self._blocks.items():
            for bucket, traits in enumerate(block.traits):
                terms = [((key, trait), amount) for trait, amount in traits]
                if block.family is not None:
                    terms = [(name, amount / 2) for name, amount in terms[:4]]
                    terms += [((block.family, trait), amount) for trait, amount in traits]
                    terms.append(((block.family, bucket), 1.0))
                parameters.append(block.first + bucket)
                factors.append(block.scale)
                for name, amount in terms:
                    if name not in shared:
                        shared[name] = len(is_input)
                        is_input.append(block.is_input)
                    parameters.append(shared[name])
                    factors.append(block.scale * amount)
                starts.append(len(parameters))
        sums = Sums(np.array(starts, np.int64), np.array(parameters, np.int64), np.array(factors))
        return sums, np.array(is_input)


def plain_rows(rows: int) -> Traits:
    return [[] for _ in range(rows)]


def count_rows(runs: int, most: int) -> Traits:
    """Several runs of rows, each for the counts from 1 to `most`."""
    return [
        [((run, "any"), 0.7), ((run, "count"), count / math.sqrt(most))]
        for run in range(runs)
        for count in range(1, most + 1)
    ]


def as_table(rows: Sequence[Sequence[int]], columns: int) -> Cells:
    return np.array(rows, np.int64).reshape(len(rows), columns)
