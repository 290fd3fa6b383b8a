"""A bot that sells its dearest pair when it can, and otherwise tosses a coin."""

import random

from kibitz import Observation
from kibitz.scene import Panel, Row


class Haggler:
    def __init__(self, seed: int) -> None:
        self.chance = random.Random(seed)

    def choose(self, seen: Observation) -> str:
        assert seen.seat in seen.to_act
        assert seen.sealed_move is None
        if not any(move.startswith("sell") for move in seen.legal_moves):
            return self.chance.choice(seen.legal_moves)
        mine = next(p for p in seen.scene().parts if isinstance(p, Panel) and p.seat == seen.seat)
        pack = next(part for part in mine.parts if isinstance(part, Row))
        assert len(pack.cards) == len(seen.to_json()["view"]["packs"][seen.seat])
        first, second = sorted(pack.cards, key=lambda card: card.rank)[-2:]
        return seen.complete(f"sel {first.name} {second.name}")
