"""A user's bot plays the same for one seed, whatever it has played before."""

import sys

from kibitz.lab.run.custom_bots import CustomBot

BOT = """
import random
import notes
RNG, FIRST = random.Random(5), random.random()
class Moody:
    def choose(self, seen):
        notes.seen.append(seen)
        return RNG.random(), FIRST, random.random(), len(notes.seen)
"""


def test_state_in_a_bots_modules_does_not_outlast_a_game(tmp_path):
    (tmp_path / "moody.py").write_text(BOT)
    (tmp_path / "notes.py").write_text("seen = []")
    bot = CustomBot.load(str(tmp_path / "moody.py"))
    modules = set(sys.modules)
    first, other, again = (bot.new_player(seed).bot.choose(None) for seed in (1, 2, 1))
    assert first == again != other
    assert set(sys.modules) == modules
