"""Sound rules that look like leaks, each beside the real leak that it resembles."""

import pytest

from kibitz.check.checker import Checker
from kibitz.check.faults import Fault
from kibitz.engine.loader.registry import find_game

WEATHER = """
    weather: Literal["sun", "rain"] = hidden()
    points: PerSeat[int] = hidden()
    day: int = public()
    def start(self):
        self.weather = self.shuffled(["sun", "rain"])[0]
        self.ask(self.day % 2, prompt=PROMPT)
    @move
    def bet(self, seat: Seat, on: Literal["sun", "rain"]):
        self.points[seat] += on == self.weather
        self.day += 1
        self.end("the sixth day") if self.day == 6 else self.start()
    def score(self, seat): return self.points[seat]
"""
SCRAMBLE = """
    market: Hand = public()
    hands: PerSeat[Hand] = public()
    limit: int = public(4)
    def setup(self): self.market.fill(STANDARD_DECK.where(suit=Suit.CLUBS))
    def start(self): self.ask_sealed(self.seats, then=self.finish)
    @move(card=market)
    def grab(self, seat: Seat, card: Card):
        if card.rank > self.limit: raise IllegalMove("it is too high")
        if card in self.market:
            self.market.move(card, self.hands[seat])
            self.say(f"{seat} took {card}.")
    def finish(self):
        self.limit += 4
        self.start() if self.limit <= 12 else self.end("the third round")
    def score(self, seat): return len(self.hands[seat])
"""


def notes_on_secrets(path):
    checker = Checker(find_game(path), None, None)
    matches = checker.play_random_games()
    checker.report.notes.clear()
    checker.inspect_steps(matches)
    return checker.report.notes


@pytest.fixture(autouse=True)
def few_games(monkeypatch):
    monkeypatch.setattr("kibitz.check.checker.GAMES", 20)


def test_words_that_name_every_possible_value_give_none_away(game_file):
    assert notes_on_secrets(game_file(WEATHER.replace("PROMPT", '"Will it be sun or rain?"'))) == []
    telling = WEATHER.replace("PROMPT", 'f"Will it be sun or rain? It is {self.weather}."')
    with pytest.raises(Fault, match="gives away the secret `weather`"):
        notes_on_secrets(game_file(telling, name="telling.py"))


def test_sealed_moves_that_clash_over_open_cards_are_no_hint_of_unseen_ones(game_file):
    assert notes_on_secrets(game_file(SCRAMBLE, head="players=(2, 4), cards=STANDARD_DECK")) == []


@pytest.mark.parametrize("keeps_pace", [1, 2])
def test_a_loop_that_keeps_pace_with_a_secret_in_one_game_does_not_give_it_away(
    game_file, keeps_pace
):
    path = game_file(f"""
        coins: PerSeat[int] = private()
        def setup(self):
            if self.roll_die(2) != {keeps_pace}:
                self.coins = [50, 50]
        async def start(self):
            for turn in range(20):
                self.coins = [coins + 1 for coins in self.coins]
                await self.ask(turn % 2, self.rest)
            self.end("done")
        @move
        def rest(self, seat: Seat): pass
        def score(self, seat): return self.coins[seat]
        """)
    assert notes_on_secrets(path) == []
