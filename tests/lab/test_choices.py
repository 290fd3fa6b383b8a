"""What the lab makes of a coroutine's choices, and of the built-in moves that answer them."""

import numpy as np
import pytest
from measuring import variant_of

from kibitz.engine.effects.asking_lines import asking_lines
from kibitz.lab.measure.events import declared_events
from kibitz.lab.measure.experiment import Experiment
from kibitz.lab.measure.recording import recorder as r
from kibitz.lab.measure.recording.catalogue import catalogue_of
from kibitz.lab.measure.recording.match_games import MatchGames
from kibitz.lab.measure.strategies import move_bans
from kibitz.lab.measure.totals import Totals
from kibitz.lab.run.player import RANDOM_PLAYER, Player
from kibitz.lab.simulation import Simulation

TOP = 'PAIR = Cards([Card("Gem"), Card("Rat"), Card("Toad")])'
# Each of four turns has a move, three choices and a pass that is forced.
SWAPS = """
    turn: int = public()
    def start(self):
        self.ask(0, self.swap)
    @move
    async def swap(self, seat: Seat):
        await self.choose(seat, [card for card in PAIR if card.name != "Rat"], "Gain one.")
        await self.choose(self.left_of(seat), [c for c in PAIR if c.name != "Gem"], "Trash one.")
        await self.choose(seat, ["salt", "wine"], f"Take one, {{seat}}.")
        await self.react(self.rivals(seat), self.block)
        self.say("Swapped.")
        self.turn += 1 {more}
        self.end("time") if self.turn == 4 else self.ask(self.left_of(seat), self.swap)
    @move
    def block(self, seat: Seat):
        if self.turn >= 0:
            raise IllegalMove("you can't")
"""


@pytest.fixture(params=["", "+ eval('0')"], ids=["compiled", "interpreted"])
def variant(request, game_file):
    game = game_file(SWAPS.format(more=request.param), top=TOP, head="players=2, cards=PAIR")
    variant = variant_of(str(game))
    assert bool(variant.compile_error) == bool(request.param)
    return variant


def totals_of(variant):
    experiment, numbers = Experiment(variant, 1, RANDOM_PLAYER, max_moves=100), np.arange(6)
    totals = Totals(experiment)
    totals.add(numbers, MatchGames(experiment, None).play(numbers.tolist()), [])
    return totals


def test_a_pass_adds_no_move_and_an_answer_no_turn(variant):
    totals = totals_of(variant)
    assert [totals.mean(name) for name in ("moves", "choices", "rounds")] == [16, 12, 2]
    assert totals.mean(("branching", 1)) == 4 / 16


@pytest.mark.parametrize("bot", ["random", "search:4"])
def test_a_simulation_counts_no_passes_and_its_records_name_the_options(variant, bot):
    simulation = Simulation(variant, (Player.named(bot, variant),) * 2, 1)
    assert simulation.tally(range(3)).decisions == 3 * 16
    moves = {entry["move"] for entry in simulation.match(0).record()["moves"]}
    assert moves & {"choose salt", "choose wine"}
    assert not any("option" in move for move in moves)


def test_each_line_that_offers_cards_has_its_own_items(variant):
    items = totals_of(variant).items
    offered = {
        group.line.prompt: {
            str(items.catalogue.value_of(item))
            for item in group.items
            if items.sums(item, r.TAKEN).x
        }
        for group in catalogue_of(variant).groups
    }
    assert offered == {
        "Gain one.": {"Gem", "Toad"},
        "Trash one.": {"Rat", "Toad"},
        "Take one, ….": set(),
    }


def test_answers_are_counted_by_the_line_that_asked(variant):
    totals, lines = totals_of(variant), asking_lines(variant.spec)
    assert [line.method for line in lines] == ["choose", "choose", "choose", "react"]
    assert [totals.mean(("asked", line)) for line in range(4)] == [4, 4, 4, 0]
    assert set(totals.answers[2]) == {"salt", "wine"}


def test_only_the_designers_moves_are_judged(variant):
    assert [ban.verb for ban in move_bans(variant.spec)] == ["swap", "block"]


def test_the_events_of_a_coroutine_count_unless_it_is_overridden(game_file):
    base = """
class Base(Game, players=2):
    async def start(self):
        await self.may(0, "Go?")
        self.end("never")
"""
    body = """
    async def start(self):
        if await self.may(0, "Go?"):
            self.say("Gone.")
        self.end("done")
    """
    path = game_file(body, top=base, head="players=2")
    path.write_text(path.read_text().replace("Mine(Game", "Mine(Base"))
    assert [one.text for one in declared_events(variant_of(str(path)).spec)] == ["Gone.", "done"]
