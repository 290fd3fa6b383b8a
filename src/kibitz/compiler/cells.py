"""The fixed part of a compiled game's memory, its operations, and its faults.

Memory is one array of 64-bit cells. A list or a pile is its length, its capacity, then its
items, and a list field ends with a cell for `assigned`. A hand is one bit per card in the game,
and a card is the bit of its first copy.
"""

import math

from kibitz.engine import limits
from kibitz.engine.guards.budget import OVERSPENT

# Cells outside the state, which a search leaves alone when it restores a position.
FAULT = 0  # site * FAULT_KINDS + the kind of fault
ARENA_TOP = 1  # local lists live in an arena, which is emptied before each rule runs
ARENA_END = 2
CHANCE = 3  # the generator for shuffles and dice
MOVE_RNG = 4  # the generator for random moves
SEED = 5
ENTRY = 6  # the address of the game's machine code
EVENT_LOG = 7  # where the next entry goes; 0 while none is kept
EVENT_LOG_END = 8
ESTIMATING = 9  # set while an unfinished game is being scored
DEPTH = 10  # of recursive calls
ASSIGNED = 11  # the latest note of a list that this rule has assigned; see `assigned`
REMOVALS = 12  # the length of the list of removals, or 0 while none is kept; see `marks`
REMOVALS_AT = 13
USED_CHANCE = 14  # whether this rule has rolled a die or drawn lots
MEMO = 15  # the answers that a cached function has given, while it calls itself
UNSEEN_ZONES = 16  # inside `with unseen(...)`, the list of its places
UNSEEN_BY = 17
FUEL = 18  # what is left of this call's budget
CANCEL = 19  # another thread sets it, to stop play at the next move
TOTAL_MOVES = 20
TOTAL_NO_WINNER = 21
TOTAL_SHARES = 22
TOTAL_SCORES = TOTAL_SHARES + limits.PLAYERS
CARD_OF_BIT = TOTAL_SCORES + limits.PLAYERS  # the card of each bit
COPIES = CARD_OF_BIT + limits.CARDS

# The state: these cells, then the options, the sealed moves, the box and the fields.
STATE = COPIES + limits.CARDS
PLAYERS = STATE
ASKED = STATE + 1  # seats, as bits
WAITING = STATE + 2
VERBS = STATE + 3  # as bits; none while a rule is running
THEN = STATE + 4  # which method follows sealed moves; 0 for an open move
OVER = STATE + 5
WINNERS = STATE + 6
MOVES_MADE = STATE + 7
SCORES = STATE + 8
HEADER_END = SCORES + limits.PLAYERS

ITEMS = 2  # where a list's items begin
INT_LIMIT = 2**62  # every whole number is smaller than this, either side of zero
NONE = -INT_LIMIT
BY_SCORE = -1  # in WINNERS, until the scores are known
FULL_WIN = math.lcm(*range(1, limits.PLAYERS + 1))  # splits evenly among any winners
ARENA_CELLS = 2**21
FIRST_CAPACITY = 16  # cells that a local list begins with
FUEL_PER_STEP = 16  # the fuel for a step of the budget; an item of a list takes 1
FULL_FUEL = FUEL_PER_STEP * limits.STEPS
MAX_DEPTH = 900  # recursive calls; CPython allows about as many
SYMBOLS = INT_LIMIT  # the first cell value that stands for a word or another constant

# A generator is laid out as a list with GENERATOR for its length. These cells follow its head.
GENERATOR = -1
CODE, PAUSED_AT, YIELDED = range(ITEMS, ITEMS + 3)
SAVED = YIELDED + limits.CARDS // 64  # its variables, after room for the widest value

# What a game's entry point can be asked to do.
NEW_GAME, LIST_MOVES, SUBMIT, PLAY_OUT, VIEW_KEY, GUESS, ESTIMATE, PLAY_GAMES, GROUNDWORK = range(9)
AT_RANDOM = -1  # in place of a move, for SUBMIT

# Card events, as in the engine. One is a head, and then a card and its position
# for each card.
DEALT, PICKED, MOVED_ALL, SHUFFLED, SHOWN, SHOWN_ABSENT, UNSEEN_BEGAN, UNSEEN_ENDED = range(8)
KIND, SOURCE, TARGET, AUDIENCE, COUNT, EVENT_HEAD = range(6)  # AUDIENCE: a seat, or a move's flags
FACE_UP, BY_POSITION, BY_CHANCE = 1, 2, 4  # the flags
ITS_VIEWERS = NONE + 1  # the audience of a place that is shown to those who can see it anyway
EVENT_LOG_CELLS = REMOVAL_CELLS = 2**20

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
    OVERSPENT,
    "one move moved too many cards",
    "a value is of the wrong kind for this",
    f"a function called itself more than {MAX_DEPTH} deep",
    "checks, ranges and scores can't change the game or tell anything",
    "a dict or a deque changed size during a loop over it; loop over list(...) of it",
    "a dict's keys were replaced during a loop over it; loop over list(...) of it",
    "inside unseen(), cards move only face down among its places, and only `by` is shown any",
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
) = range(len(FAULTS))
FAULT_KINDS = 32
# As bits, the faults that come of the limits of compiled code, where CPython would go on.
LIMIT_FAULTS = sum(
    1 << fault for fault in (TOO_MANY_COPIES, OVERFLOW, ARENA_FULL, TOO_DEEP, KEYS_REPLACED)
)
# As bits, the faults that stop the game even where a fault would make a sealed move lapse.
HALTING_FAULTS = LIMIT_FAULTS | 1 << OUT_OF_FUEL
