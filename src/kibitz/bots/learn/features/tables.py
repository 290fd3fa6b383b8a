"""The tables that describe one game's features to the kernels, which serve every game.

A feature is a row of the network's weights. A block is a run of rows, such as one for each card
that a hand could hold. Seats are always counted from the viewer, so one network plays them all.
"""

from typing import NamedTuple

from kibitz.bots.learn.features.board_tables import BoardTables
from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import Memory
from kibitz.compiler.backend.kernels import inlined
from kibitz.compiler.machine import Cells
from kibitz.engine import limits

# A slot says how to read some of the state. DETAIL is a length, a depth, a seat, a zone or a clue.
KIND, ADDRESS, BLOCK, CODER, DETAIL = range(5)
(
    VALUE,
    ITEMS,
    LAST_ITEM,
    LEAD,
    HAND,
    HAND_SIZE,
    PILE,
    PILE_CARD,
    REMEMBERED,
    BITS,
    SEATS,
    CLOCK,
    CONSTANT,
    PAIRS,
    UNSEEN,
    CLUE,
    NESTED,
    SITES,
    CELLS,
    SURROUNDINGS,
) = range(20)
# Each viewer has three runs of slots: what it sees, the rest of the state, and again the secrets
# that `guess` fills in, with rows that say how likely each value is.
VISIBLE, HIDDEN, GUESSED = range(3)

# A coder turns a cell into one of SIZE buckets. Bucket 0 is None, and the USUAL one is no feature.
# ZERO is the bucket of a number's ORIGIN. For a choice, ORIGIN is where its cells are listed.
TYPE, SIZE, ORIGIN, ZERO, USUAL = range(5)
NUMBER, SEAT, CARD, CHOICE, CARD_SET, CELL = range(6)

# The columns of `zones`. FIRST_CLUE is -1 unless the zone is a pile that faces outwards.
ZONE_ADDRESS, ORDERED, VIEWERS, FIRST_CLUE = range(4)
BELIEF, LEFT, ENTERED = range(3)  # the columns of `zone_blocks`, which are -1 if there is no block
TRACKED_ADDRESS, TRACKED_CODER, TRACKED_BLOCK, TRACKED_OWNER = range(4)
FIRST, END, VERB_ROW, COMBINATIONS, FIRST_DETAIL, END_DETAIL = range(6)  # the columns of `verbs`
CLAUSE, OFFSET = range(2)  # the columns of `verb_clauses`
FIRST_PART, END_PART, CLAUSE_ROW, WIDTH, KNOWN_TO = range(5)  # the columns of `clauses`
NOBODY, ALL, MOVER = range(3)  # whose history a clause enters
# The columns of `details`. If a part is an index, OPTIONS is where its frame keeps the list. If it
# is looked up, TABLE is the cell of a dict or a set, and each seat's is SEAT_STRIDE from the last.
AT, OPTIONS, OPTION_WIDTH, TABLE, SEAT_STRIDE, TABLE_SHAPE, SHAPE, DETAIL_BLOCK = range(8)
ASK_THE_RULES = -1  # in OPTIONS, for a part that is a dataclass
DETAIL_ROWS, MOST_SITES = 24, 8  # how much of an option, and of the stack, is read
PART_OFFSET, PART_CODER, PART_BLOCK = range(3)
MOST_RELATED, MOST_PAIRS = 3, 12  # Higher counts share a row with these.
COMBINATION_ROWS = 512  # Whole moves of several parts are hashed into this many rows.
SET_SIZES = limits.SUBSET_CARDS + 1
_EXACT = 32  # Smaller numbers have a bucket each, and larger ones half as many in each doubling.


class FeatureTables(NamedTuple):
    slots: Cells
    runs: Cells  # for each viewer, where each run of slots begins, and where the last ends
    coders: Cells
    choices: Cells
    card_numbers: Cells  # by bit; copies of a card have one number
    zones: Cells
    zone_blocks: Cells  # for each viewer, a row for each zone
    tracked: Cells  # the public values whose changes are history
    secrets: Cells  # runs of cells that `guess` fills: first, end and viewers
    nested_secrets: Cells  # each cell that points to one, and its viewers
    first_pointers: Cells  # the cells of the heap, before set-up, that point within those
    shapes: Cells
    labels: Cells
    sites: Cells  # the number of each place where a coroutine can wait
    answers: Cells  # for no site and then for each, the row of `verbs` that stands for each verb
    details: Cells
    verbs: Cells
    verb_clauses: Cells
    clauses: Cells
    parts: Cells
    related_blocks: Cells  # by part, for a card; or else -1
    relations: Cells
    contexts: Cells  # for each viewer, the kind and the zone of each place to compare a card with
    boards: BoardTables
    faces: int  # how many different cards there are
    clues: int
    relation_count: int
    mutual_relations: int
    outcome_block: int  # or -1, if moves are not tried
    gain_coder: int
    first_clause_row: int
    clause_rows: int
    announced_block: int  # a copy of the clauses' rows for each seat that might announce one
    mover_block: int
    passing: int  # the verb that declines to react, or -1
    most_inputs: int  # of one position
    most_move_rows: int  # of one move
    has_standings: bool  # whether an unfinished game has an estimate or a score
    has_estimate: bool
    has_guess: bool
    is_open: bool  # whether no seat can know anything that another does not
    is_exact: bool  # whether it is a board game with no secrets, chance or sealed moves
    words: int
    move_width: int
    cells: int  # the room for a state
    moves: int  # The rest are addresses in the machine's memory.
    sealed: int
    scratch: int
    event_log: int
    facts: int
    heap: int


@inlined
def relative(m: Memory, viewer: int, seat: int) -> int:
    """How many places a seat is to the viewer's left."""
    return seat - viewer if seat >= viewer else seat - viewer + int(m[c.PLAYERS])


@inlined
def site_of(m: Memory, tables: FeatureTables, frame: int) -> int:
    site = 0
    while site < len(tables.sites) - 1 and tables.sites[site] != m[frame]:
        site += 1
    return site


@inlined
def remembered_word(tables: FeatureTables, seat: int, zone: int) -> int:
    """Where a seat's memory of a zone begins."""
    return (seat * len(tables.zones) + zone) * tables.words


@inlined
def compress(number: int) -> int:
    size, skipped = abs(number), 0
    while size >= _EXACT:
        size, skipped = size >> 1, skipped + _EXACT // 2
    return size + skipped if number >= 0 else -size - skipped


def expand(compressed: int) -> int:
    """The number nearest to zero that compresses to this."""
    doublings = max(abs(compressed) // (_EXACT // 2) - 1, 0)
    size = abs(compressed) - doublings * (_EXACT // 2) << doublings
    return size if compressed >= 0 else -size


@inlined
def card_number(tables: FeatureTables, cell: int) -> int:
    number: int = tables.card_numbers[cell & limits.CARDS - 1]
    return number


@inlined
def bucket_of(m: Memory, tables: FeatureTables, coder: int, cell: int, viewer: int) -> int:
    coders = tables.coders
    kind, size = coders[coder, TYPE], coders[coder, SIZE]
    if cell == c.NONE:
        return 0
    if kind == NUMBER:
        bucket: int = coders[coder, ZERO] + compress(cell - coders[coder, ORIGIN])
        return min(max(bucket, 1), int(size) - 1)
    if kind == SEAT:
        return 1 + relative(m, viewer, cell)
    if kind == CARD:
        return 1 + card_number(tables, cell)
    if kind == CELL:
        return 1 + cell - c.SYMBOLS if cell >= c.SYMBOLS else 0
    for choice in range(size - 1):
        if tables.choices[coders[coder, ORIGIN] + choice] == cell:
            return 1 + choice
    return 0
