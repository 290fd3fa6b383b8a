"""Kernels that find the patterns of a position, and those round each cell that a move names."""

from kibitz.bots.learn.features import board_tables as b
from kibitz.bots.learn.features import tables as t
from kibitz.compiler.backend.intrinsics import Memory, hash_combine, lowest_bit, popcount
from kibitz.compiler.backend.kernels import inlined, kernel
from kibitz.compiler.machine import Cells

# The kinds of pattern round a cell. Those from _SHORT_LINE on have a salt for each direction.
_PLACE, _PLACE_AND_COUNTS, _COUNTS, _RING, _LINE, _PAIR, _TOTALS, _BESIDE = range(8)
_OWN_GROUPS, _OTHER_GROUPS, _LIBERTIES, _GROUP_EDGES, _GROUP_LIBERTIES, _RUNS = range(8, 14)
_SHORT_LINE, _WEDGE, _LAYER, _LAYER_AROUND = range(16, 48, 8)
_KINDS, _VIEWERS = 64, 16
_ONE, _TWO, _FOUR = (2 ** (count * b.SYMBOL_BITS) - 1 for count in (1, 2, 4))  # of a ray's cells
_LOW_BITS = (_FOUR // _ONE << b.SYMBOL_BITS | 1) * (2**32 + 1)  # of each symbol in two rays
_MOST_PAIRS = 8
_FEW = 4  # More liberties than this are all alike.
_FAR = 7  # as are longer steps


@kernel
def list_position_spots(boards: b.BoardTables, reading: b.Reading, viewer: int) -> None:
    """On a large board, slight patterns are left out: they are so many that they drown the rest."""
    windows, cells, rays, spots = boards.windows, reading.cells, reading.rays, reading.spots
    end = reading.counts[b.FIRST_WINDOW] = reading.counts[b.USED]
    for window in range(len(windows)):
        mask, own = windows[window, b.MASK], windows[window, b.OWN_SALT]
        key = (rays[windows[window, b.ONE]] & mask) << 32 | rays[windows[window, b.OTHER]] & mask
        salt = windows[window, b.SALT] + viewer * windows[window, b.BY_VIEWER]
        spots[end] = boards.position_spots + b.hashed(salt, key, boards.spots)
        bits = key | key >> 1 | key >> 2
        end += int(popcount((bits | bits >> 3) & _LOW_BITS) >= windows[window, b.FEWEST])
        if own:
            key &= _FOUR << 32 | _FOUR
            spots[end] = boards.position_spots + b.hashed(own + viewer, key, boards.spots)
            end += int(key != 0)
    for cell in range(boards.size if boards.has_groups else 0):
        is_slight = cells[b.GROUP_SIZE, cell] < 3 and cells[b.LIBERTIES, cell] > 1
        if cells[b.GROUP, cell] == cell and not (is_slight and boards.size > b.SMALL_BOARD):
            key = b.level(cells[b.GROUP_SIZE, cell]) << b.SYMBOL_BITS | cells[b.SYMBOL, cell]
            edges = (key << 4 | cells[b.GROUP_EDGES, cell]) * _VIEWERS + viewer
            liberties = key << 4 | min(cells[b.LIBERTIES, cell], _FEW)
            spots[end] = boards.position_spots + b.hashed(_GROUP_EDGES, edges, boards.spots)
            spots[end + 1] = boards.position_spots + b.hashed(
                _GROUP_LIBERTIES, liberties, boards.spots
            )
            end += 2
    reading.counts[b.USED] = reading.counts[b.END_WINDOW] = end


@kernel
def list_cell_rows(
    m: Memory,
    tables: t.FeatureTables,
    cells: Cells,
    seat: int,
    verb: int,
    move: int,
    first_pattern: int,
    rows: Cells,
    end: int,
) -> int:
    """Add the rows of what lies on a move's cells, and of how each relates to the one before.

    The patterns round a part's cell are listed as one row, numbered from `first_pattern`.
    """
    boards, previous, whole, block, parts = tables.boards, -1, verb, -1, 0
    for index in range(tables.verbs[verb, t.FIRST], tables.verbs[verb, t.END]):
        clause, offset = tables.verb_clauses[index, t.CLAUSE], tables.verb_clauses[index, t.OFFSET]
        for part in range(tables.clauses[clause, t.FIRST_PART], tables.clauses[clause, t.END_PART]):
            value, parts = m[move + offset + tables.parts[part, t.PART_OFFSET]], parts + 1
            cell = b.cell_number(boards, value)
            if boards.parts[part, b.HASHED] < 0 or cell == boards.size:
                coder = tables.parts[part, t.PART_CODER]
                if tables.coders[coder, t.TYPE] != t.CARD_SET:
                    whole = hash_combine(whole, t.bucket_of(m, tables, coder, value, seat))
                continue
            block, look = boards.parts[part, b.HASHED], cells[b.LOOK, cell]
            rows[end] = first_pattern + boards.parts[part, b.PATTERNED] * boards.size + cell
            rows[end + 1], end = block + b.hashed(0, look, b.HASHED_ROWS), end + 2
            if previous >= 0:
                step = _relation(boards, cells, previous, cell) * _VIEWERS + seat
                rows[end], end = block + b.HASHED_ROWS + b.hashed(1, step, b.HASHED_ROWS), end + 1
            previous, whole = cell, hash_combine(whole, look)
    if block >= 0 and parts > 1:
        rows[end], end = block + 2 * b.HASHED_ROWS + b.hashed(2, whole, b.HASHED_ROWS), end + 1
    return end


@inlined
def _relation(boards: b.BoardTables, cells: Cells, source: int, target: int) -> int:
    """The step from one to the other, what lies on their link, and which has the larger total."""
    table, link = boards.cells, 0
    across = min(max(table[target, b.ACROSS] - table[source, b.ACROSS], -_FAR), _FAR) + _FAR
    up = min(max(table[target, b.UP] - table[source, b.UP], -_FAR), _FAR) + _FAR
    if table[source, b.IS_RICH] or table[source, b.WAYS] == 0:
        for entry in range(table[source, b.FIRST_NEIGHBOUR], table[source, b.END_NEIGHBOUR]):
            if boards.beside[entry, b.CELL] == target:
                link = 1 + cells[b.LOOK, boards.beside[entry, b.LINK]]
    lead = min(max(cells[b.TOTAL, source] - cells[b.TOTAL, target], -_FAR), _FAR) + _FAR
    return int(link << 12 | lead << 8 | across << 4 | up)


@kernel
def list_cell_spots(
    boards: b.BoardTables, reading: b.Reading, part: int, cell: int, viewer: int
) -> int:
    """List the patterns round a part's cell, after the part and their end. Return where."""
    cells, table, start = reading.cells, boards.cells, reading.counts[b.USED]
    shared = (part + 1) * _KINDS * (_VIEWERS + 1)  # These salts are the same for every viewer.
    own, look, counts = shared + (viewer + 1) * _KINDS, cells[b.LOOK, cell], 0
    for way in range(table[cell, b.WAYS]):  # On squares, the diagonals are counted apart.
        symbol = reading.rays[cell * b.RAYS_A_CELL + way] >> b.SYMBOL_BITS & _ONE
        is_diagonal = way & table[cell, b.WAYS] >> 3
        counts += 1 << 3 * min(symbol, b.UNOWNED) + 18 * is_diagonal
    if table[cell, b.WAYS] == 0:
        for entry in range(table[cell, b.FIRST_NEIGHBOUR], table[cell, b.END_NEIGHBOUR]):
            counts += 1 << 6 * min(cells[b.SYMBOL, boards.beside[entry, b.CELL]], b.OFF_BOARD)
    end = _add(boards, reading, start + 2, shared + _COUNTS, counts << b.LOOK_BITS | look)
    if boards.size <= b.SMALL_BOARD:
        end = _add(boards, reading, end, own + _PLACE, cell << b.LOOK_BITS | look)
        end = _add(boards, reading, end, shared + _PLACE_AND_COUNTS, counts << 12 | cell)
    if table[cell, b.WAYS]:
        end = _add_lines(boards, reading, end, cell, shared, own)
    if table[cell, b.IS_RICH]:
        end = _add_summaries(boards, reading, end, cell, shared)
    if boards.has_groups:
        end = _add_groups(boards, reading, end, cell, shared, own)
    reading.spots[start], reading.spots[start + 1], reading.counts[b.USED] = part, end, end
    return int(start)


@inlined
def _add(boards: b.BoardTables, reading: b.Reading, end: int, salt: int, key: int) -> int:
    reading.spots[end] = boards.move_spots + b.hashed(salt, key, boards.spots)
    return end + 1


@inlined
def _add_lines(
    boards: b.BoardTables, reading: b.Reading, end: int, cell: int, shared: int, own: int
) -> int:
    """A long line is the same along any axis and either way round. The rest have a direction."""
    cells, rays, ways, ring = reading.cells, reading.rays, boards.cells[cell, b.WAYS], 0
    first, centre = cell * b.RAYS_A_CELL, cells[b.SYMBOL, cell]
    for axis in range(ways >> 1):
        one = rays[first + axis] >> b.SYMBOL_BITS
        other = rays[first + axis + (ways >> 1)] >> b.SYMBOL_BITS
        ring = ring << 12 | (one & _ONE) << 6 | other & _ONE
        line = (min(one, other) << 24 | max(one, other)) << 6 | centre
        end = _add(boards, reading, end, shared + _LINE, line)
        one_run, other_run = _run(one), _run(other)
        runs = (min(one_run, other_run) << 16 | max(one_run, other_run)) << 6 | centre
        end = _add(boards, reading, end, shared + _RUNS, runs)
        if boards.size > b.SMALL_BOARD:  # There, the most general pattern counts three times.
            end = _add(boards, reading, end, shared + _RUNS, runs)
            end = _add(boards, reading, end, shared + _RUNS, runs)
        short = (one & _TWO) << 12 | other & _TWO
        end = _add(boards, reading, end, own + _SHORT_LINE + axis, short)
        way, beyond = 2 * axis, 2 * axis + 2 if 2 * axis + 2 < ways else 0
        wedge = (rays[first + way] & _TWO) << 12 | rays[first + beyond] & _TWO
        wedge = wedge << 12 | rays[first + way + 1] >> b.SYMBOL_BITS & _TWO
        wedge = wedge << 6 | cells[b.SYMBOL, boards.near[cell, way]]
        wedge = wedge << 6 | cells[b.SYMBOL, boards.near[cell, way + 1]]
        end = _add(boards, reading, end, own + _WEDGE + axis, wedge)
    return _add(boards, reading, end, own + _RING, ring)


@inlined
def _run(line: int) -> int:
    """Of four symbols: the first, how many times it comes in a row, and what comes after that."""
    first = line & _ONE
    length = lowest_bit(line ^ first * (_FOUR // _ONE) | _FOUR + 1) // b.SYMBOL_BITS
    length = 1 if first == b.EMPTY else length
    return int(length << 12 | first << 6 | line >> b.SYMBOL_BITS * length & _ONE)


@inlined
def _add_summaries(
    boards: b.BoardTables, reading: b.Reading, end: int, cell: int, shared: int
) -> int:
    """These are for a board on which a symbol does not say everything, and for a map."""
    cells, table, look = reading.cells, boards.cells, reading.cells[b.LOOK, cell]
    first, last = table[cell, b.FIRST_NEIGHBOUR], table[cell, b.END_NEIGHBOUR]
    ours, theirs, beside = 0, 0, 0
    for entry in range(first, last):
        other = boards.beside[entry, b.CELL]
        is_mine = cells[b.SYMBOL, other] == b.MINE
        ours += cells[b.TOTAL, other] if is_mine else 0
        theirs += 0 if is_mine else cells[b.TOTAL, other]
        if entry < first + _MOST_PAIRS:
            pair = look << b.LOOK_BITS | cells[b.LOOK, other]
            end = _add(boards, reading, end, shared + _PAIR, pair)
    total = b.level(cells[b.TOTAL, cell]) << 12
    end = _add(boards, reading, end, shared + _TOTALS, (total | b.level(theirs)) << 1)
    end = _add(boards, reading, end, shared + _TOTALS, (total | b.level(ours)) << 1 | 1)
    for entry in range(last, table[cell, b.END_BESIDE]):
        other = boards.beside[entry, b.CELL]
        beside += 1 << 6 * min(cells[b.SYMBOL, other], b.OFF_BOARD)
        if entry < last + _MOST_PAIRS:
            pair = look << b.LOOK_BITS | cells[b.LOOK, other]
            end = _add(boards, reading, end, shared + _BESIDE, pair << 1)
    end = _add(boards, reading, end, shared + _BESIDE, beside << 1 | 1)
    for layer in range(b.MOST_LAYERS):
        if table[cell, b.LAYERS] >> layer & 1:
            codes = 0
            for entry in range(first, last):
                codes += 1 << 4 * (cells[b.CODES + layer, boards.beside[entry, b.CELL]] % 13)
            end = _add(boards, reading, end, shared + _LAYER + layer, cells[b.CODES + layer, cell])
            end = _add(boards, reading, end, shared + _LAYER_AROUND + layer, codes)
    return end


@inlined
def _add_groups(
    boards: b.BoardTables, reading: b.Reading, end: int, cell: int, shared: int, own: int
) -> int:
    """For the seat's groups beside the cell, and for the rest: what they join, and their liberties.

    Each has the last group that was met, whether there were two, their edges and the fewest
    liberties. On a large board, edges count only where two groups would be joined.
    """
    cells, sides, edges = reading.cells, reading.sides, boards.cells[cell, b.EDGES]
    for side in range(0, 8, 4):
        sides[side], sides[side + 1], sides[side + 2], sides[side + 3] = -1, 0, edges, _FEW + 1
    for entry in range(boards.cells[cell, b.FIRST_NEIGHBOUR], boards.cells[cell, b.END_NEIGHBOUR]):
        other = boards.beside[entry, b.CELL]
        group = cells[b.GROUP, other]
        if group >= 0:
            side = 0 if cells[b.SYMBOL, other] == b.MINE else 4
            sides[side + 1] |= int(sides[side] >= 0) & int(sides[side] != group)
            sides[side], sides[side + 2] = group, sides[side + 2] | cells[b.GROUP_EDGES, group]
            sides[side + 3] = min(sides[side + 3], min(cells[b.LIBERTIES, group], _FEW))
    is_small = int(boards.size <= b.SMALL_BOARD)
    ours = (edges * is_small << 4 | sides[2] * (is_small | sides[1])) << 1 | sides[1]
    theirs = (edges * is_small << 4 | sides[6] * (is_small | sides[5])) << 1 | sides[5]
    end = _add(boards, reading, end, own + _OWN_GROUPS, ours)
    end = _add(boards, reading, end, own + _OTHER_GROUPS, theirs)
    return _add(boards, reading, end, shared + _LIBERTIES, sides[3] << 4 | sides[7])


@inlined
def list_pawn_rows(
    m: Memory,
    tables: t.FeatureTables,
    cells: Cells,
    address: int,
    block: int,
    rows: Cells,
    end: int,
) -> int:
    """Add the rows of what lies under a pawn, and one step from it in each direction."""
    boards = tables.boards
    cell = b.cell_number(boards, m[address])
    if cell == boards.size:
        return end
    rows[end], end = block + b.hashed(0, cells[b.LOOK, cell], b.HASHED_ROWS), end + 1
    for way in range(boards.cells[cell, b.WAYS]):
        look = cells[b.LOOK, boards.near[cell, b.MOST_WAYS + way]]
        rows[end], end = block + b.hashed(1 + way, look, b.HASHED_ROWS), end + 1
    return end
