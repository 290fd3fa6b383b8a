"""The kernel that plays the network against itself or an opponent, and sums a gradient."""

from kibitz.bots.learn import network as n
from kibitz.bots.learn.features.survey import LONGEST_GAME
from kibitz.bots.learn.outcomes import Scales, raw_margin, raw_result, score_ending
from kibitz.bots.learn.portable_math import log, uniform
from kibitz.bots.learn.training import gradients as g
from kibitz.bots.learn.training.belief_lessons import learn_from_guess, learn_from_swaps
from kibitz.bots.learn.training.opponent import Opponent, choose_reply, follow_game, take_seats
from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import Memory, MemoryAt, lowest_bit, popcount
from kibitz.compiler.backend.kernels import inlined, kernel
from kibitz.compiler.runtime.game import random_below

# The totals of a batch. The last five are sums over every seat of every game.
(
    GAMES,
    CONTESTED,
    OPPONENTS,
    CHOICES,
    ENTROPY,
    MOST_ENTROPY,
    RESULTS,
    RESULT_SQUARES,
    MARGINS,
    MARGIN_SQUARES,
    PRODUCTS,
    TOTALS,
) = range(12)
_RANDOM_MOVES = 0.3  # the share of an exploring seat's moves
_RANDOM_OPENINGS = 0.5  # the share of games, where `Lesson.opening` allows any
_SWAP_RATE, _GUESS_RATE = 0.5, 0.15  # the shares of positions that teach beliefs
_pointer = MemoryAt(1, False)


@kernel
def play_batch(
    address: int,
    net: n.Network,
    opponent: Opponent,
    tape: g.Tape,
    lesson: g.Lesson,
    scales: Scales,
    totals: n.Floats,
    first_seat: int,
    work: int,
) -> int:
    """Play whole games until the network has done this much work in all.

    Against an opponent, the network begins in `first_seat` and moves on with each game.
    """
    m = _pointer(address)
    while net.counts[n.WORK] < work:
        g.clear_tape(net, tape)
        n.start_game(m, net)
        theirs = take_seats(m, opponent, (first_seat + int(totals[GAMES])) % m[c.PLAYERS])
        explores = uniform(m) < lesson.exploration
        explorer = random_below(m, c.MOVE_RNG, m[c.PLAYERS]) if explores else -1
        opening = int(uniform(m) * lesson.opening) if uniform(m) < _RANDOM_OPENINGS else 0
        while m[c.WAITING] and m[c.MOVES_MADE] < LONGEST_GAME:
            if theirs:
                follow_game(m, net, opponent)
            seat = lowest_bit(m[c.WAITING])
            count, move = n.list_moves(m, net, seat), 0
            if m[c.MOVES_MADE] < opening:
                move = random_below(m, c.MOVE_RNG, count)
            elif count > 1 and theirs >> seat & 1:
                move = choose_reply(m, net, opponent, seat, count)
            elif count > 1:
                move = _choose(m, net, tape, lesson, totals, count, seat == explorer)
            n.make_move(m, net, seat, move)
        score_ending(m, scales, tape.returns)
        g.learn_from_tape(m, net, tape, lesson)
        _count_ending(m, scales, totals)
        totals[OPPONENTS] += popcount(theirs)
    return 0


@inlined
def _choose(
    m: Memory,
    net: n.Network,
    tape: g.Tape,
    lesson: g.Lesson,
    totals: n.Floats,
    count: int,
    explores: bool,
) -> int:
    """A seat that explores shows the others how to answer people who play unlike them."""
    seat = lowest_bit(m[c.WAITING])
    if g.is_full(net, tape):
        g.tape_position(m, net, tape, seat)
        for other in range(m[c.PLAYERS]):
            for head in range(2):
                tape.returns[other, head] = net.values[other, head]
        g.learn_from_tape(m, net, tape, lesson)
    at = g.tape_position(m, net, tape, seat)
    if not net.tables.is_open and uniform(m) < _SWAP_RATE:
        learn_from_swaps(m, net, tape, seat, lesson.belief_weight)
    if net.tables.has_guess and uniform(m) < _GUESS_RATE:
        learn_from_guess(m, net, tape, seat, lesson.belief_weight / _GUESS_RATE)
    n.weigh_moves(m, net, seat, count, at)
    at_random = explores and uniform(m) < _RANDOM_MOVES
    move = random_below(m, c.MOVE_RNG, count) if at_random else n.draw_move(m, net, count)
    totals[ENTROPY] += g.tape_choice(net, tape, count, -1 if at_random else move, lesson.barrier)
    totals[CHOICES] += 1
    totals[MOST_ENTROPY] += log(float(count))
    return move


@inlined
def _count_ending(m: Memory, scales: Scales, totals: n.Floats) -> None:
    totals[GAMES] += 1
    totals[CONTESTED] += m[c.OVER] != 0 and 0 < popcount(m[c.WINNERS]) < m[c.PLAYERS]
    for seat in range(m[c.PLAYERS]):
        result, margin = raw_result(m, scales, seat), raw_margin(m, scales, seat)
        totals[RESULTS] += result
        totals[RESULT_SQUARES] += result * result
        totals[MARGINS] += margin
        totals[MARGIN_SQUARES] += margin * margin
        totals[PRODUCTS] += result * margin
