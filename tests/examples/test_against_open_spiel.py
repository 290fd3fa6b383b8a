"""Each example is played beside OpenSpiel's game: the same seats, moves and payoffs throughout."""

import itertools
import random
from collections import Counter

import pyspiel
import pytest

import kibitz
from support import EXAMPLES, assert_paths_agree, quick_sample


class Twins:
    """One game in both engines. A subclass says how OpenSpiel spells moves and chance."""

    def __init__(self, **stated):
        self.match = kibitz.new_match(EXAMPLES / self.file, **stated)
        self.state = pyspiel.load_game(self.peer).new_initial_state()
        self.outcomes = self.chance()
        self.catch_up()

    def catch_up(self):
        while self.state.is_chance_node():
            self.state.apply_action(self.state.string_to_action(next(self.outcomes)))

    def payoffs(self, result):
        return list(result.scores)

    def open_moves(self):
        """Each seat that must act, with OpenSpiel's action for each of its moves."""
        match, state = self.match, self.state
        assert state.is_terminal() == (match.result is not None)
        if match.result:
            assert self.payoffs(match.result) == state.returns()
            return {}
        acting = range(match.players) if state.is_simultaneous_node() else [state.current_player()]
        assert match.to_act == tuple(acting)
        moves = {}
        for seat in acting:
            theirs = {state.action_to_string(seat, one): one for one in state.legal_actions(seat)}
            ours = {move: self.spelt(seat, move) for move in match.legal_moves(seat)}
            assert sorted(ours.values()) == sorted(theirs)
            moves[seat] = {move: theirs[name] for move, name in ours.items()}
        return moves

    def play(self, choose):
        """Go on until the end, or until `choose(seat, moves)` gives None."""
        while moves := self.open_moves():
            chosen = {seat: choose(seat, list(open_to)) for seat, open_to in moves.items()}
            if None in chosen.values():
                break
            for seat, move in chosen.items():
                self.match.play(seat, move)
            actions = [moves[seat][move] for seat, move in chosen.items()]
            if self.state.is_simultaneous_node():
                self.state.apply_actions(actions)
            else:
                self.state.apply_action(*actions)
            self.catch_up()
        return self.match


class Pig(Twins):
    file, peer = "pig.py", "pig"

    def __init__(self, rolls):
        self.rolls = rolls
        super().__init__(rolls=rolls)

    def chance(self):
        return (f"Roll {roll}" for roll in self.rolls)

    def spelt(self, seat, move):
        return move


class Leduc(Twins):
    file, peer = "leduc.py", "leduc_poker"
    CARDS = ("JH", "JS", "QH", "QS", "KH", "KS")

    def chance(self):
        table = self.match.position()
        dealt = [*table["hands"][0], *table["hands"][1], table["deck"][-1]]
        return (f"Chance outcome:{self.CARDS.index(card)}" for card in dealt)

    def spelt(self, seat, move):
        return move.capitalize()


class Goofspiel(Twins):
    file, peer = "goofspiel.py", "goofspiel"

    def chance(self):
        table = self.match.position()
        return (f"Deal {rank(card)}" for card in table["prizes"] + table["deck"][::-1])

    def spelt(self, seat, move):
        return f"[P{seat}]Bid: {rank(move.split()[1])}"


class Hearts(Twins):
    file, peer = "hearts.py", "hearts(pass_cards=false)"

    def chance(self):
        rounds = zip(*self.match.position()["hands"], strict=True)
        return iter(["No Pass", *(card.replace("10", "T") for cards in rounds for card in cards)])

    def spelt(self, seat, move):
        return move.split()[1].replace("10", "T")


class OnBoard(Twins):
    """There is no chance, and OpenSpiel pays 1 for a win, -1 for a loss and 0 for a draw."""

    def chance(self):
        return iter(())

    def payoffs(self, result):
        return [(seat in result.winners) - (1 - seat in result.winners) for seat in (0, 1)]

    def spelt(self, seat, move):
        return move.split()[-1]


class Reversi(OnBoard):
    file, peer = "reversi.py", "othello"


class Hex(OnBoard):
    file, peer = "hex.py", "hex"


class ConnectFour(OnBoard):
    file, peer = "connect_four.py", "connect_four"

    def spelt(self, seat, move):
        return f"{'xo'[seat]}{'abcdefg'.index(move.split()[1][0])}"


class Breakthrough(OnBoard):
    file, peer = "breakthrough.py", "breakthrough"

    def open_moves(self):
        self.pawns = None if self.match.result else self.match.observe(0).view.game.pawns
        return super().open_moves()

    def spelt(self, seat, move):
        _, source, target = move.split()
        return source + target + "*" * (self.pawns[self.pawns.board[target]] is not None)


def rank(card):
    return kibitz.STANDARD_DECK[card].rank


def at_random(seed):
    picker = random.Random(seed)
    return lambda seat, moves: picker.choice(moves)


def following(moves):
    rest = iter(moves)
    return lambda seat, legal: next(rest, None)


@pytest.mark.parametrize("seed", range(10))
def test_pig_in_random_games(seed):
    rolls = random.Random(seed).choices(range(1, 7), k=1000)
    assert sorted(Pig(rolls).play(at_random(seed)).result.scores) == [-1, 1]


def test_a_pig_who_has_enough_must_stop():
    match = Pig([5] * 20).play(lambda seat, moves: moves[0])
    assert (match.moves_made, match.result.scores) == (21, (1, -1))


@pytest.mark.parametrize(
    ("moves", "scores"),
    [
        (["stop"] * 1000, (0, 0)),
        (["stop"] * 999 + ["roll"], (0, 0)),
        (["stop"] * 980 + ["roll"] * 20, (0, 0)),
        (["stop"] * 979 + ["roll"] * 20 + ["stop"], (-1, 1)),
    ],
    ids=["stopping", "rolling", "a move short of winning", "won on the last move"],
)
def test_pig_ends_at_its_horizon(moves, scores):
    match = Pig([5] * 20).play(following(moves))
    assert (match.moves_made, match.result.scores) == (1000, scores)


LEDUC_DEALS = sorted(set(map("".join, itertools.permutations("JJQQKK", 3))))


@pytest.mark.parametrize("ranks", quick_sample(LEDUC_DEALS, quick=["JKJ", "JKQ", "QQK"]))
def test_leduc_on_every_deal_and_line_of_betting(ranks):
    first, second, board = (r + "HS"[ranks[:i].count(r)] for i, r in enumerate(ranks))
    position = {"hands": [first, second], "deck": f"... {board}"}
    lines, ended = [[]], 0
    for line in lines:
        match = Leduc(position=position).play(following(line))
        lines += [[*line, move] for seat in match.to_act for move in match.legal_moves(seat)]
        ended += match.result is not None
    assert ended == 49


def test_goofspiel_in_random_games():
    results = Counter(Goofspiel(seed=n).play(at_random(n)).result.scores for n in range(150))
    assert set(results) == {(1, -1), (-1, 1), (0, 0)}


def test_equal_bids_take_nothing():
    match = Goofspiel(seed=1).play(lambda seat, moves: moves[0])
    assert match.position()["points"] == [0, 0]
    assert (match.moves_made, match.result.winners) == (24, (0, 1))


@pytest.mark.statistical
def test_hearts_in_random_games():
    totals = {sum(Hearts(seed=n).play(at_random(n)).result.scores) for n in range(100)}
    assert totals <= {78, 26}


def cards(suit, but=""):
    names = map(str, kibitz.STANDARD_DECK.where(suit=suit))
    return [name for name in names if name not in but.split()]


def test_shooting_the_moon():
    hands = [cards(suit) for suit in ("diamonds", "clubs", "hearts", "spades")]
    assert Hearts(position={"hands": hands}).play(at_random(0)).result.scores == (0, 26, 0, 0)


@pytest.mark.parametrize(
    ("second", "third", "legal"),
    [
        ([*cards("hearts", "2H"), "QS"], [*cards("spades", "QS"), "2H"], 13),
        ([*cards("hearts", "2H 3H"), "QS", "2S"], [*cards("spades", "QS 2S"), "2H", "3H"], 1),
    ],
    ids=["nothing but penalties", "one safe card"],
)
def test_a_penalty_falls_on_the_first_trick_only_if_it_must(second, third, legal):
    twins = Hearts(position={"hands": [cards("clubs"), second, third, cards("diamonds")]})
    assert len(twins.play(following(["play 2C"])).legal_moves(1)) == legal
    assert twins.play(at_random(0)).result


@pytest.mark.parametrize(("kept", "legal"), [("QS", 1), ("3H", 12)])
def test_a_heart_is_led_early_only_from_a_hand_of_hearts(kept, legal):
    leader = [*cards("hearts", "2H 3H"), "AC", kept]
    third = [*cards("spades", "QS"), *{"QS", "3H"} - {kept}]
    hands = [[*cards("clubs", "AC"), "2H"], leader, third, cards("diamonds")]
    twins = Hearts(position={"hands": hands})
    match = twins.play(following(["play 2C", "play AC", "play 2S", "play 2D"]))
    assert len(match.legal_moves(1)) == legal
    assert twins.play(at_random(0)).result


@pytest.mark.parametrize("twins", quick_sample([Pig, Leduc, Goofspiel, Hearts], quick=[Hearts]))
def test_an_example_runs_the_same_compiled(twins):
    for seed in range(20):
        assert_paths_agree(EXAMPLES / twins.file, None, {}, seed)


BOARD_GAMES = [Reversi, Breakthrough, ConnectFour, Hex]


@pytest.mark.parametrize("seed", quick_sample(range(25), quick=[0]))
@pytest.mark.parametrize("twins", BOARD_GAMES)
def test_a_board_game_at_random(twins, seed):
    assert twins().play(at_random(seed)).result


def test_a_reversi_player_with_no_place_passes():
    line = [f"place {cell}" for cell in ("d3", "c3", "b3", "b2", "f5", "a3", "a1", "c1")]
    twins = Reversi()
    assert list(twins.play(following(line)).legal_moves(0)) == ["pass"]
    assert twins.play(at_random(0)).result


def test_a_full_grid_with_no_line_is_a_draw():
    columns = iter("ab" * 3 + "ba" * 3 + "cd" * 3 + "dc" * 3 + "ef" * 3 + "gggggg" + "fe" * 3)

    def drop(seat, moves):
        column = next(columns)
        return next(move for move in moves if move.startswith(f"drop {column}"))

    match = ConnectFour().play(drop)
    assert (match.moves_made, match.result.winners) == (42, ())


def test_hearts_is_under_a_hundred_lines():
    assert len((EXAMPLES / "hearts.py").read_text().splitlines()) < 100
