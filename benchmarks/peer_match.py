"""One game of an example, kept in step in Kibitz and in OpenSpiel."""

from pathlib import Path
from typing import Any

import pyspiel

import kibitz

EXAMPLES = Path(__file__).parents[1] / "examples"
BOARD_PEERS = {
    "reversi": "othello",
    "breakthrough": "breakthrough",
    "connect_four": "connect_four",
    "hex": "hex",
}
PEERS = {"hearts": "hearts(pass_cards=false)", "leduc": "leduc_poker", **BOARD_PEERS}
LEDUC_CARDS = ["JH", "JS", "QH", "QS", "KH", "KS"]


class PeerMatch:
    def __init__(self, name: str, **setup: Any) -> None:
        self.match = kibitz.new_match(EXAMPLES / f"{name}.py", **setup)
        self.state = pyspiel.load_game(PEERS[name]).new_initial_state()
        self._name, self._chance = name, self._outcomes(name)
        self._deal()

    def _outcomes(self, name: str) -> list[str]:
        if name in BOARD_PEERS:
            return []
        dealt = self.match.position()
        cards = [card for cards in zip(*dealt["hands"], strict=True) for card in cards]
        if name == "hearts":
            return ["No Pass", *(card.replace("10", "T") for card in cards)]
        return [f"Chance outcome:{LEDUC_CARDS.index(card)}" for card in (*cards, dealt["deck"][-1])]

    @property
    def seen(self) -> kibitz.Observation:
        return self.match.observe(self.match.to_act[0])

    def action(self, move: str) -> int:
        return self._actions()[self._spelt(move)]

    def move(self, action: int) -> str:
        actions, moves = self._actions(), self.match.legal_moves(self.match.to_act[0])
        return next(move for move in moves if actions[self._spelt(move)] == action)

    def _actions(self) -> dict[str, int]:
        """OpenSpiel marks a capture with a star, which our moves do not have."""
        state = self.state
        return {state.action_to_string(one).rstrip("*"): one for one in state.legal_actions()}

    def _spelt(self, move: str) -> str:
        verb, *parts = move.split()
        if self._name == "hearts":
            return parts[0].replace("10", "T")
        if self._name == "connect_four":
            return f"{'xo'[self.match.to_act[0]]}{'abcdefg'.index(parts[0][0])}"
        return verb.capitalize() if self._name == "leduc" else "".join(parts) or verb

    def play(self, move: str) -> None:
        self.state.apply_action(self.action(move))
        self.match.play(self.match.to_act[0], move)
        self._deal()

    def _deal(self) -> None:
        while self.state.is_chance_node():
            self.state.apply_action(self.state.string_to_action(self._chance.pop(0)))
