"""The compiled version of the referee, which asks for moves, applies them and scores any game."""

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
from kibitz.compiler.runtime.game import left_of, random_below
from kibitz.compiler.runtime.heap import restore_state
from kibitz.compiler.runtime.list_fields import commit_assigned_lists
from kibitz.engine import limits


class Hooks(NamedTuple):
    """The kernels that are generated for each game."""

    set_up: Callable[[Memory], object]
    list_candidates: Callable[[Memory, int, int], int]
    draw_move: Callable[[Memory, int, int], bool]
    is_legal: Callable[[Memory, int, int], bool]
    apply: Callable[[Memory, int, int], object]
    lapse_check: Callable[[Memory, int, int, int], object]
    resume: Callable[[Memory, int], object]
    score: Callable[[Memory, int], int]
    estimate: Callable[[Memory, int], int]
    guess: Callable[[Memory, int], object]
    view_key: Callable[[Memory, int], int]
    allies: Callable[[Memory, int], int]
    tidy_heap: Callable[[Memory], object]
    carry_on: Callable[[Memory], object]
    find_record: Callable[[Memory, int, int, int], int]


class DriverConfig(NamedTuple):
    """The addresses in a game's memory, and what the driver can skip for this game."""

    move_width: int  # A move is a row of cells: its verb, and then its parts.
    sealed: int
    initial_state: int  # a copy of the state before set-up, which follows the state itself
    moves: int
    arena: int
    last_resorts: int  # verbs, as bits
    tracks_changes: bool  # whether any rule assigns a list, marks a card or uses `unseen`
    uses_fuel: bool  # whether any rule takes fuel
    has_teams: bool  # whether any seats may be allies
    has_heap: bool
    has_coroutines: bool
    passing: int  # the verb that declines to react, or -1 if the game has no reactions
    asks_several: bool  # whether moves may be sealed, or several seats asked at once


def make_driver(
    hooks: Hooks, config: DriverConfig, pointer: Callable[[int], Memory]
) -> Callable[..., int]:
    """Make a game's one entry point, `run(operation, address of its memory, a, b)`."""
    (
        set_up,
        list_candidates,
        draw_move,
        is_legal,
        apply,
        lapse_check,
        resume,
        score,
        estimate,
        guess,
        view_key,
        allies,
        tidy_heap,
        carry_on,
        find_record,
    ) = hooks
    move_width, sealed, initial_state, moves, arena, last_resorts = config[:6]
    tracks_changes, uses_fuel, has_teams, has_heap, has_coroutines, passing, asks_several = config[
        6:
    ]

    @inlined
    def reset_call(m: Memory) -> None:
        """Empty the arena and refill the fuel, for a new call of the rules."""
        m[c.ARENA_TOP] = arena
        if uses_fuel:
            m[c.FUEL] = c.FULL_FUEL

    @inlined
    def before_rule(m: Memory) -> None:
        reset_call(m)
        m[c.USED_CHANCE] = 0
        if has_coroutines:
            m[c.PAUSED] = 0
        if tracks_changes:
            m[c.ASSIGNED] = m[c.REMOVALS] = 0

    @inlined
    def after_rule(m: Memory) -> None:
        if has_heap and m[c.HEAP_TOUCHED] != 0:
            tidy_heap(m)
        if tracks_changes and m[c.ASSIGNED] != 0:
            commit_assigned_lists(m)

    @inlined
    def finish_rule(m: Memory) -> None:
        """Go on with any coroutines that were waiting for this rule."""
        if has_coroutines and m[c.STACK] != 0:
            carry_on(m)
        after_rule(m)

    @kernel
    def first_reaction(m: Memory) -> int:
        """The seat whose move is made, as a bit. Any other reaction becomes a pass."""
        found = 0
        for steps in range(m[c.PLAYERS]):
            seat = left_of(m, steps - 1 - m[c.THEN])
            if m[c.ASKED] >> seat & 1 != 0 and m[sealed + seat * move_width] != passing:
                if found:
                    m[sealed + seat * move_width] = passing
                found = found or 1 << seat
        return found or 1 << lowest_bit(m[c.ASKED])

    @inlined
    def candidates(m: Memory, seat: int, attempt: int) -> int:
        ensure(m, attempt < 2, c.NO_LEGAL_MOVE)
        reset_call(m)
        return list_candidates(m, seat, m[c.VERBS] & (last_resorts if attempt else ~last_resorts))

    @kernel
    def list_moves(m: Memory, seat: int) -> int:
        kept, attempt = 0, 0
        while not kept:
            for move in range(moves, candidates(m, seat, attempt), move_width):
                m[c.ARENA_TOP] = arena
                if is_legal(m, seat, move):
                    copy_row(m, moves + kept * move_width, move)
                    kept += 1
            attempt += 1
        return kept

    @inlined
    def pick_move(m: Memory, seat: int) -> None:
        """Put a uniformly random legal move in the first row."""
        reset_call(m)
        if not draw_move(m, seat, m[c.VERBS] & ~last_resorts):
            index = random_below(m, c.MOVE_RNG, list_moves(m, seat))
            copy_row(m, moves, moves + index * move_width)

    @kernel
    def team_of(m: Memory, seat: int) -> int:
        reset_call(m)
        return allies(m, seat)

    @kernel
    def with_allies(m: Memory, seats: int) -> int:
        teams = 0
        while seats & ~teams:
            teams |= team_of(m, lowest_bit(seats & ~teams))
        return teams

    @kernel
    def leading_teams(m: Memory) -> int:
        """The seats of the teams with the highest mean score."""
        rest, leaders, best_total, best_size = (1 << m[c.PLAYERS]) - 1, 0, 0, 0
        while rest:
            team, total = team_of(m, lowest_bit(rest)), 0
            for seat in range(m[c.PLAYERS]):
                total += m[c.SCORES + seat] * (team >> seat & 1)
            ahead = total * best_size - best_total * popcount(team)
            if ahead >= 0:
                leaders = (leaders if ahead == 0 else 0) | team
                best_total, best_size = total, popcount(team)
            rest &= ~team
        return leaders

    @kernel
    def score_game(m: Memory) -> None:
        if has_teams and m[c.WINNERS] != c.BY_SCORE:
            m[c.WINNERS] = with_allies(m, m[c.WINNERS])
        best, leaders = c.NONE, 0
        for seat in range(m[c.PLAYERS]):
            reset_call(m)
            m[c.SCORES + seat] = points = score(m, seat)
            if points >= best:
                best, leaders = points, (leaders if points == best else 0) | 1 << seat
        if m[c.WINNERS] == c.BY_SCORE:
            m[c.WINNERS] = leading_teams(m) if has_teams else leaders

    @kernel
    def run_to_decision(m: Memory) -> None:
        """Go on until someone owes a move or the game is over."""
        for _ in range(limits.MOVES):
            if m[c.OVER]:
                score_game(m)
                return
            ensure(m, m[c.VERBS] != 0, c.NOBODY_ASKED)
            if m[c.WAITING]:
                return
            ensure(m, m[c.CANCEL] == 0, c.ENDLESS)
            m[c.VERBS] = 0
            before_rule(m)
            resume(m, m[c.THEN])
            finish_rule(m)
        ensure(m, False, c.ENDLESS)

    @inlined
    def copy_row(m: Memory, target: int, source: int) -> None:
        """A row has just been written cell by cell, and a wider read would have to wait for it."""
        for cell in range(move_width):
            m[target + cell] = m[source + cell]

    @inlined
    def submit(m: Memory, seat: int) -> None:
        """Make the move that is in the seat's sealed row."""
        m[c.MOVES_MADE] += 1
        ensure(m, m[c.MOVES_MADE] | m[c.CANCEL] <= limits.MOVES, c.ENDLESS)
        if asks_several:
            submit_one_of_several(m, seat)
            return
        m[c.WAITING] = m[c.VERBS] = 0
        before_rule(m)
        apply(m, seat, sealed + seat * move_width)
        after_rule(m)
        if not m[c.WAITING]:
            run_to_decision(m)

    @inlined
    def submit_one_of_several(m: Memory, seat: int) -> None:
        if passing >= 0 and m[sealed + seat * move_width] == passing:
            m[c.TOTAL_MOVES] -= 1  # A pass adds nothing to the length of a game.
        m[c.WAITING] &= ~(1 << seat)
        if m[c.WAITING]:
            return
        if passing >= 0 and m[c.THEN] < 0:
            m[c.ASKED], m[c.THEN] = first_reaction(m), 0
        asked, verbs, then = m[c.ASKED], m[c.VERBS], m[c.THEN]
        m[c.VERBS] = 0
        while asked:
            before_rule(m)
            apply(m, lowest_bit(asked), sealed + lowest_bit(asked) * move_width)
            if has_coroutines and then == 0 and m[c.STACK] != 0:
                carry_on(m)
            after_rule(m)
            asked = clear_lowest(asked)
        if then:
            ensure(m, m[c.VERBS] | m[c.OVER] == 0, c.ASKED_TWICE)
            m[c.VERBS] = verbs  # Nobody owes a move, so `run_to_decision` will run `then`.
        if not m[c.WAITING]:
            run_to_decision(m)

    @kernel
    def new_game(m: Memory) -> None:
        if has_heap:
            restore_state(m, initial_state)
        else:
            copy_cells(m, c.STATE, initial_state, initial_state - c.STATE)
        before_rule(m)
        set_up(m)
        finish_rule(m)
        run_to_decision(m)

    @kernel
    def play(m: Memory, seat: int, index: int, max_moves: int) -> int:
        """Make up to `max_moves` moves: the given one if there is one, and then random ones."""
        while max_moves and m[c.WAITING]:
            if index == c.AT_RANDOM:
                seat = lowest_bit(m[c.WAITING])
                pick_move(m, seat)
                copy_row(m, sealed + seat * move_width, moves)
            else:
                copy_row(m, sealed + seat * move_width, moves + index * move_width)
            submit(m, seat)
            index, max_moves = c.AT_RANDOM, max_moves - 1
        return seat

    @kernel
    def play_games(m: Memory, first: int, count: int) -> None:
        for game in range(first, first + count):
            m[c.CHANCE] = mix64(wrapping_add(m[c.SEED], 2 * game))
            m[c.MOVE_RNG] = mix64(wrapping_add(m[c.SEED], 2 * game + 1))
            new_game(m)
            play(m, 0, c.AT_RANDOM, -1)
            winners = m[c.WINNERS]
            share = c.FULL_WIN // popcount(winners) if clear_lowest(winners) else c.FULL_WIN
            m[c.TOTAL_MOVES] += m[c.MOVES_MADE]
            m[c.TOTAL_NO_WINNER] += winners == 0
            for seat in range(m[c.PLAYERS]):
                m[c.TOTAL_SHARES + seat] += share * (winners >> seat & 1)
                m[c.TOTAL_SCORES + seat] += m[c.SCORES + seat]

    @kernel
    def run(operation: int, address: int, a: int, b: int) -> int:
        m = pointer(address)
        m[c.DEPTH] = m[c.MEMO] = m[c.UNSEEN_ZONES] = 0  # A fault may have left them set.
        m[c.FUEL] = c.FULL_FUEL
        if operation == c.LIST_MOVES:
            return list_moves(m, a)
        if operation == c.VIEW_KEY:
            return view_key(m, a)
        if operation == c.ALLIES:
            return team_of(m, a)
        if operation == c.FIND_RECORD:
            reset_call(m)
            return find_record(m, a % limits.PLAYERS, b, a // limits.PLAYERS)
        if operation == c.SUBMIT:
            return play(m, a, b, 1)
        if operation == c.PLAY_OUT:
            play(m, 0, c.AT_RANDOM, a)
        elif operation == c.ESTIMATE:
            m[c.ESTIMATING] = 1
            for seat in range(m[c.PLAYERS]):
                reset_call(m)
                estimate(m, seat)
            m[c.ESTIMATING] = 0
        elif operation == c.GUESS:
            before_rule(m)
            guess(m, a)
            after_rule(m)
        elif operation == c.GROUNDWORK:
            lapse_check(m, a % limits.PLAYERS, a // limits.PLAYERS, b)
        elif operation == c.NEW_GAME:
            new_game(m)
        else:
            play_games(m, a, b)
        return 0

    return run
