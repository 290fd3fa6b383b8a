"""A finished model that holds some of the seats while another learns, and learns nothing itself."""

from typing import NamedTuple

from kibitz.bots.learn import network as n
from kibitz.bots.learn.features.history import STEPS, clear_history, read_facts
from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import Memory, popcount, run_game
from kibitz.compiler.backend.kernels import inlined


class Opponent(NamedTuple):
    """Self-play has one that is not seated, so that one compiled kernel serves both."""

    net: n.Network
    is_seated: bool = False
    sharpness: float = 1.0
    sealed_sharpness: float = 1.0


@inlined
def take_seats(m: Memory, opponent: Opponent, learner: int) -> int:
    """Begin a game, and return the opponent's seats as bits: all but the learner's team."""
    if not opponent.is_seated:
        return 0
    clear_history(m, opponent.net.tables, opponent.net.history)
    return (1 << int(m[c.PLAYERS])) - 1 - run_game(m, c.ALLIES, learner, 0)


@inlined
def follow_game(m: Memory, net: n.Network, opponent: Opponent) -> None:
    """Read the facts that the learner's network has just gathered, if there are new ones."""
    own = opponent.net
    if own.history.counts[STEPS] != net.history.counts[STEPS]:
        added = read_facts(m, own.tables, own.weights, own.history, net.counts[n.FACTS_END])
        net.counts[n.WORK] += n.ROW_WORK * added


@inlined
def choose_reply(m: Memory, net: n.Network, opponent: Opponent, seat: int, count: int) -> int:
    """Choose as a bot that does not search would. The work is counted as the learner's."""
    own = opponent.net
    own.counts[n.INPUTS] = own.counts[n.WORK] = 0
    n.read_position(m, own, seat, 0)
    sharpness = opponent.sealed_sharpness if popcount(m[c.ASKED]) > 1 else opponent.sharpness
    own.layers[n.POLICY] = own.layers[n.POLICY] * sharpness
    n.weigh_moves(m, own, seat, count, 0)
    net.counts[n.WORK] += own.counts[n.WORK]
    return n.draw_move(m, own, count)
