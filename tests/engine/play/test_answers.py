"""The words in which the terminal and chat offer the answers to a choice."""

import kibitz
from kibitz.engine.play.answers import answer_label


def test_a_card_in_play_is_offered_with_its_owner_and_its_state(game_file):
    path = game_file(
        """
        board: PerSeat[InPlay[Creature]] = public()
        async def start(self):
            for board in self.board:
                board.fill([IMP])
            self.board[1].top.damage = 2
            await self.choose(0, self.board[0] + self.board[1], "Which?")
            self.end("done", winners=[])
        """,
        top="IMP = Card('Imp')\nfrom dataclasses import dataclass\n"
        "@dataclass\nclass Creature:\n    card: Card\n    damage: int = 0",
        head="players=2, cards=[IMP, IMP]",
    )
    seen = kibitz.new_match(path).observe(0)
    labels = [answer_label(move, seen.scene()) for move in seen.moves]
    assert labels == ["Player 1's Imp #1", "Player 2's Imp #2 (damage 2)"]
