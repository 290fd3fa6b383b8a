"""The compiled twin of the referee: asks, seals, applies and scores, for any game."""

from collections.abc import Callable
from typing import NamedTuple

from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import (
    Memory,
    clear_lowest,
    copy_cells,
    ensure,
    lowest_bit,
    mix64,
    popcount,
    wrapping_add,
)
from kibitz.compiler.backend.kernels import inlined, kernel
from kibitz.compiler.runtime.cards import random_below
from kibitz.compiler.runtime.list_fields import commit_assigned_lists
from kibitz.engine import limits


class Hooks(NamedTuple):
    """What is generated for each game."""

    begin: Callable[[Memory], object]
    offer: Callable[[Memory, int, int], int]  # writes a seat's candidate moves; gives their end
    draw: Callable[[Memory, int, int], bool]
    allows: Callable[[Memory, int, int], bool]
    apply: Callable[[Memory, int, int], object]
    groundwork: Callable[[Memory, int, int, int], object]
    resume: Callable[[Memory, int], object]
    score: Callable[[Memory, int], int]
    estimate: Callable[[Memory, int], int]
    guess: Callable[[Memory, int], object]
    view_key: Callable[[Memory, int], int]


class DriverConfig(NamedTuple):
    """Where things are in a game's memory. A move is a row: its verb, then its parts."""

    row: int  # cells in a move
    sealed: int
    blank: int  # a copy of the state before set-up; the state ends here
    moves: int
    arena: int
    last_resorts: int  # verbs, as bits
    keeps_notes: bool  # whether any rule assigns a list or marks a card
    spends: bool  # whether any rule takes fuel


def make_driver(
    hooks: Hooks, places: DriverConfig, pointer: Callable[[int], Memory]
) -> Callable[..., int]:
    """A game's one entry point: `run(operation, address of its memory, a, b)`."""
    begin, offer, draw, allows, apply, groundwork, resume, score, estimate, guess, view_key = hooks
    row, sealed, blank, moves, arena, last_resorts, keeps_notes, spends = places

    @inlined
    def afresh(m: Memory) -> None:
        """For a new call of the rules."""
        m[c.ARENA_TOP] = arena
        if spends:
            m[c.FUEL] = c.FULL_FUEL

    @inlined
    def before_rule(m: Memory) -> None:
        afresh(m)
        m[c.USED_CHANCE] = 0
        if keeps_notes:
            m[c.ASSIGNED] = m[c.REMOVALS] = 0

    @inlined
    def after_rule(m: Memory) -> None:
        if keeps_notes and m[c.ASSIGNED] != 0:
            commit_assigned_lists(m)

    @inlined
    def candidates(m: Memory, seat: int, attempt: int) -> int:
        ensure(m, attempt < 2, c.NO_LEGAL_MOVE)
        afresh(m)
        return offer(m, seat, m[c.VERBS] & (last_resorts if attempt else ~last_resorts))

    @kernel
    def list_moves(m: Memory, seat: int) -> int:
        kept, attempt = 0, 0
        while not kept:
            for move in range(moves, candidates(m, seat, attempt), row):
                m[c.ARENA_TOP] = arena
                if allows(m, seat, move):
                    copy_cells(m, moves + kept * row, move, row)
                    kept += 1
            attempt += 1
        return kept

    @inlined
    def pick_move(m: Memory, seat: int) -> None:
        """Put a uniformly random legal move in the first row."""
        afresh(m)
        if not draw(m, seat, m[c.VERBS] & ~last_resorts):
            index = random_below(m, c.MOVE_RNG, list_moves(m, seat))
            copy_cells(m, moves, moves + index * row, row)

    @kernel
    def finish(m: Memory) -> None:
        best, leaders = c.NONE, 0
        for seat in range(m[c.PLAYERS]):
            afresh(m)
            m[c.SCORES + seat] = points = score(m, seat)
            if points >= best:
                best, leaders = points, (leaders if points == best else 0) | 1 << seat
        if m[c.WINNERS] == c.BY_SCORE:
            m[c.WINNERS] = leaders

    @kernel
    def settle(m: Memory) -> None:
        """Go on until someone owes a move or the game is over."""
        for _ in range(limits.MOVES):
            if m[c.OVER]:
                finish(m)
                return
            ensure(m, m[c.VERBS] != 0, c.NOBODY_ASKED)
            if m[c.WAITING]:
                return
            ensure(m, m[c.CANCEL] == 0, c.ENDLESS)
            m[c.VERBS] = 0
            before_rule(m)
            resume(m, m[c.THEN])
            after_rule(m)
        ensure(m, False, c.ENDLESS)

    @inlined
    def submit(m: Memory, seat: int, index: int) -> None:
        m[c.MOVES_MADE] += 1
        ensure(m, m[c.MOVES_MADE] | m[c.CANCEL] <= limits.MOVES, c.ENDLESS)
        copy_cells(m, sealed + seat * row, moves + index * row, row)
        m[c.WAITING] &= ~(1 << seat)
        if m[c.WAITING]:
            return
        asked, verbs, then = m[c.ASKED], m[c.VERBS], m[c.THEN]
        m[c.VERBS] = 0
        while asked:
            before_rule(m)
            apply(m, lowest_bit(asked), sealed + lowest_bit(asked) * row)
            after_rule(m)
            asked = clear_lowest(asked)
        if then:
            ensure(m, m[c.VERBS] | m[c.OVER] == 0, c.ASKED_TWICE)
            m[c.VERBS] = verbs  # a sealed question that nobody owes: settle runs its `then`
        if not m[c.WAITING]:
            settle(m)

    @kernel
    def new_game(m: Memory) -> None:
        copy_cells(m, c.STATE, blank, blank - c.STATE)
        before_rule(m)
        begin(m)
        after_rule(m)
        settle(m)

    @kernel
    def play(m: Memory, seat: int, index: int, most: int) -> int:
        """Make up to `most` moves: the given one if there is one, and then random ones."""
        while most and m[c.WAITING]:
            if index == c.AT_RANDOM:
                seat = lowest_bit(m[c.WAITING])
                pick_move(m, seat)
                index = 0
            submit(m, seat, index)
            index, most = c.AT_RANDOM, most - 1
        return seat

    @kernel
    def play_games(m: Memory, first: int, count: int) -> None:
        for game in range(first, first + count):
            m[c.CHANCE] = mix64(wrapping_add(m[c.SEED], 2 * game))
            m[c.MOVE_RNG] = mix64(wrapping_add(m[c.SEED], 2 * game + 1))
            new_game(m)
            play(m, 0, c.AT_RANDOM, -1)
            winners = m[c.WINNERS]
            share = c.FULL_WIN // max(popcount(winners), 1)
            m[c.TOTAL_MOVES] += m[c.MOVES_MADE]
            m[c.TOTAL_NO_WINNER] += winners == 0
            for seat in range(m[c.PLAYERS]):
                m[c.TOTAL_SHARES + seat] += share * (winners >> seat & 1)
                m[c.TOTAL_SCORES + seat] += m[c.SCORES + seat]

    @kernel
    def run(operation: int, address: int, a: int, b: int) -> int:
        m = pointer(address)
        m[c.DEPTH] = m[c.MEMO] = m[c.UNSEEN_ZONES] = 0  # a fault may have left them set
        m[c.FUEL] = c.FULL_FUEL
        if operation == c.LIST_MOVES:
            return list_moves(m, a)
        if operation == c.VIEW_KEY:
            return view_key(m, a)
        if operation == c.SUBMIT:
            return play(m, a, b, 1)
        if operation == c.PLAY_OUT:
            play(m, 0, c.AT_RANDOM, a)
        elif operation == c.ESTIMATE:
            m[c.ESTIMATING] = 1
            for seat in range(m[c.PLAYERS]):
                afresh(m)
                estimate(m, seat)
            m[c.ESTIMATING] = 0
        elif operation == c.GUESS:
            before_rule(m)
            guess(m, a)
            after_rule(m)
        elif operation == c.GROUNDWORK:
            groundwork(m, a % limits.PLAYERS, a // limits.PLAYERS, b)
        elif operation == c.NEW_GAME:
            new_game(m)
        else:
            play_games(m, a, b)
        return 0

    return run
