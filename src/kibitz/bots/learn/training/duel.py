"""Games between two policies for the same game, with no search, to see which has learnt more."""

from kibitz.bots.learn import network as n
from kibitz.bots.learn.features.facts import gather_facts
from kibitz.bots.learn.features.history import clear_history, read_facts
from kibitz.bots.learn.features.survey import LONGEST_GAME
from kibitz.bots.learn.outcomes import Scales, raw_result
from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import Memory, MemoryAt, lowest_bit, mix64, run_game
from kibitz.compiler.backend.kernels import inlined, kernel

_pointer = MemoryAt(1, False)


@kernel
def play_duels(
    address: int,
    ours: n.Network,
    theirs: n.Network,
    scales: Scales,
    sharpness: float,
    results: n.Floats,
) -> int:
    """One seat and its team play our policy, and the seat moves on with each game.

    Our logits are multiplied by `sharpness`, so that both sides explore about as much.
    """
    m = _pointer(address)
    for game in range(len(results)):
        subject = game % m[c.PLAYERS]
        m[c.CHANCE], m[c.MOVE_RNG] = mix64(2 * game + 1), mix64(2 * game + 2)
        m[c.EVENT_LOG] = ours.tables.event_log
        run_game(m, c.NEW_GAME, 0, 0)
        clear_history(m, ours.tables, ours.history)
        clear_history(m, ours.tables, theirs.history)
        team, movers = run_game(m, c.ALLIES, subject, 0) if scales.has_rivals else -1, 0
        while m[c.WAITING] and m[c.MOVES_MADE] < LONGEST_GAME:
            end = gather_facts(m, ours.tables, ours.history, movers)
            read_facts(m, ours.tables, ours.weights, ours.history, end)
            read_facts(m, ours.tables, theirs.weights, theirs.history, end)
            movers = waiting = m[c.WAITING]
            while waiting:
                seat = lowest_bit(waiting)
                move = (
                    _choose(m, ours, seat, sharpness)
                    if team >> seat & 1
                    else _choose(m, theirs, seat, 1.0)
                )
                run_game(m, c.SUBMIT, seat, move)
                waiting ^= 1 << seat
        results[game] = raw_result(m, scales, subject)
    return 0


@inlined
def _choose(m: Memory, net: n.Network, seat: int, sharpness: float) -> int:
    count, net.counts[n.INPUTS] = n.list_moves(m, net, seat), 0
    n.read_position(m, net, seat, 0)
    net.layers[n.POLICY] = net.layers[n.POLICY] * sharpness
    n.weigh_moves(m, net, seat, count, 0)
    return n.draw_move(m, net, count)
