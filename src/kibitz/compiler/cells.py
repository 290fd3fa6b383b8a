"""The fixed part of a compiled game's memory, its operations, and its faults.

Memory is one array of 64-bit cells. A list or a pile is its length, its capacity and then its
items. A list field has one more cell at its end; see `runtime.list_fields`. A hand has one bit for
each card in the game, and a card is the number of its first copy's bit.
"""

import math

from kibitz.engine import limits
from kibitz.engine.guards.budget import OUT_OF_STEPS

# Cells outside the state, which a search leaves alone when it restores a position.
FAULT = 0  # site * FAULT_KINDS + the kind of fault
ARENA_TOP = 1  # Local lists live in an arena, which is emptied before each rule runs.
ARENA_END = 2
CHANCE = 3  # the random generator for shuffles and dice
MOVE_RNG = 4  # the random generator for choosing moves
SEED = 5
ENTRY = 6  # the address of the game's machine code
EVENT_LOG = 7  # where the next card event goes, or 0 if none are being logged
EVENT_LOG_END = 8
ESTIMATING = 9  # set while an unfinished game is being scored
DEPTH = 10  # how many recursive calls are open
ASSIGNED = 11  # the latest assignment to a list field in this rule; see `runtime.list_fields`
REMOVALS = 12  # the length of the log of removals, or 0 if none is kept; see `position_marks`
REMOVALS_AT = 13
USED_CHANCE = 14  # whether this rule has rolled a die or shuffled a list
MEMO = 15  # the results of a cached function, kept while it calls itself
UNSEEN_ZONES = 16  # inside `with unseen(...)`, the list of its zones
UNSEEN_BY = 17
FUEL = 18  # what is left of this call's budget
CANCEL = 19  # Another thread sets this to stop play at the next move.
END_SITE = 20  # the site of the latest call of `end`
END_REASON = 21  # the symbol for its reason, or less than 0 if that is put together in play
END_CAP = 22  # what it gave as `cap`
TEAM = 23  # After ALLIES, this is the seat's team, in a game that has teams.
HEAP_START = 24  # Nested values lie in the heap; see `runtime.heap`.
HEAP_NEXT = 25  # where the next value will go, while the heap is being packed
TO_SPARE = 26  # how far it is from the heap to the spare one
HEAP_TOUCHED = 27  # whether this rule may have changed a nested value
PAUSED = 28  # Once a coroutine has put a choice, it is the latest frame to be suspended.
RESULT = 29  # what the latest move or coroutine returned
TOTAL_MOVES = 30
TOTAL_NO_WINNER = 31
TOTAL_SHARES = 32
TOTAL_SCORES = TOTAL_SHARES + limits.PLAYERS
CARD_OF_BIT = TOTAL_SCORES + limits.PLAYERS  # the card of each bit
COPIES = CARD_OF_BIT + limits.CARDS
TEAMMATES = COPIES + limits.CARDS  # each seat's team as bits, if a field is seen by teams

# The state: these cells, then the options, the sealed moves, the box, the fields and the heap.
STATE = TEAMMATES + limits.PLAYERS
PLAYERS = STATE
ASKED = STATE + 1  # seats, as bits
WAITING = STATE + 2
VERBS = STATE + 3  # the moves that are asked for, as bits; none while a rule is running
# THEN says which method follows sealed moves, and is 0 for an open move. If reactions are on offer,
# it is -1 less the seat that has priority.
THEN = STATE + 4
OVER = STATE + 5
WINNERS = STATE + 6
MOVES_MADE = STATE + 7
STATE_SIZE = STATE + 8  # how many cells are in use, which depends on the heap
STACK = STATE + 9  # the innermost coroutine that is waiting, or 0; see `runtime.call_stack`
SCORES = STATE + 10
HEADER_END = SCORES + limits.PLAYERS

ITEMS = 2  # where a list's items begin
INT_LIMIT = 2**62  # Every whole number is closer to zero than this.
NONE = -INT_LIMIT
BY_SCORE = -1  # in WINNERS, until the scores are known
FULL_WIN = math.lcm(*range(1, limits.PLAYERS + 1))  # It splits evenly among any winners.
ARENA_CELLS = 2**21
HEAP_CELLS = 2**15
COMPARED_CELLS = 16  # A search reads this many at once, so it may read past the end of a list.
FIRST_CAPACITY = 16  # of a local list, in cells
FUEL_PER_STEP = 16  # A step of the budget takes this much, and an item of a list takes 1.
FULL_FUEL = FUEL_PER_STEP * limits.STEPS
MAX_DEPTH = 900  # of recursive calls; CPython allows about as many
SYMBOLS = INT_LIMIT  # the first cell value that stands for a string or another constant

# A generator is laid out as a list with GENERATOR for its length. These cells follow its head.
GENERATOR = -1
# Its variables come after the value that it yielded, which may be as wide as a set of cards.
CODE, PAUSED_AT, YIELDED = range(ITEMS, ITEMS + 3)
RANGE_CELLS = 3  # In a game of few cards, a range is the widest value.

# What a game's entry point can be asked to do.
NEW_GAME, LIST_MOVES, SUBMIT, PLAY_OUT, VIEW_KEY, GUESS, ESTIMATE, PLAY_GAMES, GROUNDWORK = range(9)
ALLIES = 9  # It returns the seats on a seat's team as bits, with that seat's own.
FIND_RECORD = 10  # It returns the address of the dataclass that a part of a move names, or 0.
AT_RANDOM = -1  # in place of a move, for SUBMIT

# Card events, as in the engine. An event is a head, and then two cells for each of its cards: the
# card and its position.
DEALT, PICKED, MOVED_ALL, SHUFFLED, SHOWN, SHOWN_ABSENT = range(6)
# This one has the cards that were named, and then those of the pile that match. In the place of a
# target is how many were named, and in the place of an audience the size of the pile.
SHOWN_WHICH = 6
TUCKED = 7  # It has no cards. In the place of a target is how many went from the top to the bottom.
UNSEEN_BEGAN, UNSEEN_ENDED = 8, 9
KIND, SOURCE, TARGET, AUDIENCE, COUNT, EVENT_HEAD = range(6)  # AUDIENCE is a seat, or flags.
FACE_UP, BY_POSITION, BY_CHANCE = 1, 2, 4  # the flags of a move of cards
ITS_VIEWERS = NONE + 1  # the audience when a zone is shown to those who can see it anyway
EVENT_LOG_CELLS = REMOVAL_CELLS = 2**20
FACT_CELLS = 2 * EVENT_LOG_CELLS

FAULTS = [
    "an index is out of range",
    "a value is outside the range declared for it",
    "a list is full",
    "a list's length can't change",
    "there are too few cards to take",
    "a card to be moved is not there",
    "a set has more copies of a card than the game does",
    "a value was used while it is None",
    "a variable was used before it had a value",
    "something looked for is not there",
    "a number was divided by zero",
    "a number is too large, or too small a fraction, for compiled rules",
    "one move made too many lists",
    "ask(), ask_sealed() or end() was called twice in one move",
    "a move did not finish with ask(), ask_sealed() or end()",
    "a seat was asked to move and has no legal move",
    f"there are more than {limits.CHOICES:,} moves to choose from",
    f"the game did not end in {limits.MOVES:,} moves",
    "the rules raised an error",
    OUT_OF_STEPS,
    "one move moved too many cards",
    "a value is of the wrong kind for this",
    f"a function called itself more than {MAX_DEPTH} deep",
    "checks, ranges and scores can't change the game or tell anything",
    "a dict or a deque changed size during a loop over it; loop over list(...) of it",
    "a dict's keys were replaced during a loop over it; loop over list(...) of it",
    "inside unseen(), cards move only face down among its places, and only `by` is shown any",
    "the fields hold more dicts, sets, tuples and dataclasses than compiled rules have room for",
]
(
    BAD_INDEX,
    BAD_VALUE,
    LIST_FULL,
    FIXED_LENGTH,
    TOO_FEW_CARDS,
    CARD_MISSING,
    TOO_MANY_COPIES,
    IS_NONE,
    UNBOUND,
    NOT_FOUND,
    ZERO_DIVISION,
    OVERFLOW,
    ARENA_FULL,
    ASKED_TWICE,
    NOBODY_ASKED,
    NO_LEGAL_MOVE,
    TOO_MANY_MOVES,
    ENDLESS,
    RAISED,
    OUT_OF_FUEL,
    EVENT_LOG_FULL,
    WRONG_TYPE,
    TOO_DEEP,
    READ_ONLY,
    RESIZED,
    KEYS_REPLACED,
    BREAKS_UNSEEN,
    HEAP_FULL,
) = range(len(FAULTS))
FAULT_KINDS = 32
# These faults, as bits, come from the limits of compiled code. CPython would go on.
LIMIT_FAULTS = sum(
    1 << fault
    for fault in (TOO_MANY_COPIES, OVERFLOW, ARENA_FULL, TOO_DEEP, KEYS_REPLACED, HEAP_FULL)
)
# These faults, as bits, stop the game where any other would only make a sealed move lapse.
HALTING_FAULTS = LIMIT_FAULTS | 1 << OUT_OF_FUEL
