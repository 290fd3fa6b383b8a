"""One deal of Hearts or Leduc, kept in step in Kibitz and in OpenSpiel."""

from pathlib import Path
from typing import Any

import pyspiel

import kibitz

EXAMPLES = Path(__file__).parents[1] / "examples"
PEERS = {"hearts": "hearts(pass_cards=false)", "leduc": "leduc_poker"}
LEDUC_CARDS = ["JH", "JS", "QH", "QS", "KH", "KS"]


class PeerMatch:
    def __init__(self, name: str, **setup: Any) -> None:
        self.match = kibitz.new_match(EXAMPLES / f"{name}.py", **setup)
        self.state = pyspiel.load_game(PEERS[name]).new_initial_state()
        self._hearts, dealt = name == "hearts", self.match.position()
        cards = [card for cards in zip(*dealt["hands"], strict=True) for card in cards]
        if self._hearts:
            self._chance = ["No Pass", *(card.replace("10", "T") for card in cards)]
        else:
            cards.append(dealt["deck"][-1])
            self._chance = [f"Chance outcome:{LEDUC_CARDS.index(card)}" for card in cards]
        self._deal()

    @property
    def seen(self) -> kibitz.Observation:
        return self.match.observe(self.match.to_act[0])

    def action(self, move: str) -> int:
        text = move.split()[1].replace("10", "T") if self._hearts else move.capitalize()
        return int(self.state.string_to_action(text))

    def move(self, action: int) -> str:
        return next(move for move in self.seen.legal_moves if self.action(move) == action)

    def play(self, move: str) -> None:
        self.state.apply_action(self.action(move))
        self.match.play(self.match.to_act[0], move)
        self._deal()

    def _deal(self) -> None:
        while self.state.is_chance_node():
            self.state.apply_action(self.state.string_to_action(self._chance.pop(0)))
