"""Kernels that read what one seat sees on each cell, and which cells form groups."""

from kibitz.bots.learn.features import board_tables as b
from kibitz.bots.learn.features import nested
from kibitz.bots.learn.features import tables as t
from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import Memory, lowest_bit, mix64, popcount
from kibitz.compiler.backend.kernels import inlined, kernel
from kibitz.compiler.machine import Cells
from kibitz.compiler.runtime.arena import first_item

_LOOKS, _UNOWNED_SYMBOLS = 4_093, 59  # primes that fit LOOK_BITS and SYMBOL_BITS
_CODE_MASK, _RAY_MASK = 2**20 - 1, 2 ** (b.SYMBOL_BITS * b.RAY_LENGTH) - 1


@kernel
def read_boards(
    m: Memory,
    tables: t.FeatureTables,
    remembered: Cells,
    found: Cells,
    reading: b.Reading,
    viewer: int,
) -> int:
    """Give each cell its symbol, look, rays and total, and each layer's code. Return the work."""
    boards, cells, rays, work = tables.boards, reading.cells, reading.rays, 0
    layers, count = boards.layers, boards.size
    for cell in range(count):
        cells[b.SYMBOL, cell] = cells[b.LOOK, cell] = cells[b.TOTAL, cell] = 0
    for layer in range(boards.layer_runs[viewer, 0], boards.layer_runs[viewer, 1]):
        first, end = layers[layer, b.FIRST], layers[layer, b.END]
        if layers[layer, b.SOURCE] >= b.PAWN:
            _read_pawns(m, tables, found, cells, layer, viewer)
        else:
            _read_values(m, tables, remembered, cells, layer, viewer)
        _add_layer(m, tables, cells, layer, viewer)
        work += 2 * (end - first)
    # Pieces that no Seat marks may still belong to the players, so each viewer has its own symbols.
    shift = 0 if boards.has_owners else 17 * viewer
    for cell in range(count):
        look, symbol = cells[b.LOOK, cell], cells[b.SYMBOL, cell]
        unowned = b.UNOWNED + (look + shift) % _UNOWNED_SYMBOLS if look else b.EMPTY
        cells[b.SYMBOL, cell], cells[b.LOOK, cell] = symbol if symbol else unowned, look % _LOOKS
        rays[cell * b.RAYS_A_CELL + b.MOST_WAYS] = look % _LOOKS
    # A policy that sees a large board's edge learns to play along it, and learns nothing else.
    outside = b.EMPTY if count > b.SMALL_BOARD else b.OFF_BOARD
    cells[b.SYMBOL, count], cells[b.LOOK, count] = outside, _LOOKS
    for way in range(b.MOST_WAYS):
        rays[count * b.RAYS_A_CELL + way] = outside
    steps = boards.steps
    for step in range(len(steps)):
        rest = rays[steps[step, b.FROM_RAY]] << b.SYMBOL_BITS & _RAY_MASK
        rays[steps[step, b.RAY]] = rest | cells[b.SYMBOL, steps[step, b.FROM_CELL]]
    if boards.has_groups:
        _find_groups(boards, cells)
        work += 12 * count
    return work + 2 * count + len(steps)


@inlined
def _read_values(
    m: Memory, tables: t.FeatureTables, remembered: Cells, cells: Cells, layer: int, viewer: int
) -> None:
    layers = tables.boards.layers
    source, address = layers[layer, b.SOURCE], layers[layer, b.ADDRESS]
    first, end, stride = layers[layer, b.FIRST], layers[layer, b.END], layers[layer, b.STRIDE]
    if source == b.VALUE:
        for cell in range(first, end):
            cells[b.RAW, cell] = m[address + (cell - first) * stride]
    elif source == b.BIT:
        is_there = int(m[address] != c.NONE)
        for cell in range(first, end):
            cells[b.RAW, cell] = m[address + (cell >> 6)] >> (cell & 63) & is_there
    else:
        for cell in range(first, end):
            at = address + (cell - first) * stride
            if source == b.TOP or source == b.HEIGHT:
                cells[b.RAW, cell] = _of_stack(m, source, at, layers[layer, b.IN_HEAP])
            else:
                zone = layers[layer, b.DETAIL] + (cell - first) * layers[layer, b.ZONE_STRIDE]
                memory = t.remembered_word(tables, viewer, zone)
                cells[b.RAW, cell] = _of_cards(m, tables, remembered, source, at, memory)
    offset = layers[layer, b.OFFSET]
    if offset:
        for cell in range(first, end):
            record = cells[b.RAW, cell]
            cells[b.RAW, cell] = c.NONE if record == c.NONE else m[record + offset]


@inlined
def _of_stack(m: Memory, source: int, at: int, in_heap: int) -> int:
    stack = m[at] if in_heap else at
    if stack == c.NONE or m[stack] == 0:
        return c.NONE
    items = first_item(m, stack) if in_heap else stack + c.ITEMS
    return int(m[stack] if source == b.HEIGHT else m[items + m[stack] - 1])


@inlined
def _of_cards(
    m: Memory, tables: t.FeatureTables, remembered: Cells, source: int, hand: int, memory: int
) -> int:
    """The size of a hand, or the first card that is in it or is remembered to be."""
    size, card = 0, c.NONE
    for word in range(tables.words - 1, -1, -1):
        bits = remembered[memory + word] if source == b.REMEMBERED else m[hand + word]
        if bits:
            size, card = size + popcount(bits), 64 * word + lowest_bit(bits)
    return size if source == b.HAND_SIZE else card


@inlined
def _read_pawns(
    m: Memory, tables: t.FeatureTables, found: Cells, cells: Cells, layer: int, viewer: int
) -> None:
    """Count the values that name each cell. In a nested value, read the owner of the last."""
    boards, layers = tables.boards, tables.boards.layers
    source, address = layers[layer, b.SOURCE], layers[layer, b.ADDRESS]
    is_seat = layers[layer, b.KIND] == b.SEAT
    for cell in range(boards.size):
        cells[b.RAW, cell] = c.NONE if is_seat else 0
    if source == b.PAWN:
        cells[b.RAW, b.cell_number(boards, m[address])] = 1
    elif source == b.PAWNS:
        for item in range(address + c.ITEMS, address + c.ITEMS + m[address]):
            cells[b.RAW, b.cell_number(boards, m[item])] += 1
    else:
        root = layers[layer, b.DETAIL]
        for thing in range(nested.walk(m, tables.shapes, root, address, viewer, found, len(found))):
            cell, owner = (
                b.cell_number(boards, found[thing, nested.VALUE]),
                found[thing, nested.OWNER],
            )
            if not is_seat:
                cells[b.RAW, cell] += 1
            elif owner:
                cells[b.RAW, cell] = (viewer + owner - 1) % m[c.PLAYERS]


@inlined
def _add_layer(m: Memory, tables: t.FeatureTables, cells: Cells, layer: int, viewer: int) -> None:
    """A code is 0 where there is nothing, and is small, so that one layer's never collide."""
    layers = tables.boards.layers
    first, end, kind = layers[layer, b.FIRST], layers[layer, b.END], layers[layer, b.KIND]
    number, role, owner = layers[layer, b.NUMBER], layers[layer, b.ROLE], layers[layer, b.OWNER]
    factor = mix64(number) & _CODE_MASK | 1
    row = b.CODES + min(number, b.MOST_LAYERS - 1)
    for cell in range(first, end):
        value = cells[b.RAW, cell]
        side = b.MINE if (value if kind == b.SEAT else owner) == viewer else b.THEIRS
        if kind == b.SEAT:
            code = 0 if value == c.NONE else 1 + t.relative(m, viewer, value)
        elif value == c.NONE:
            code = 0
        elif kind == b.AMOUNT:
            code = b.level(value)
            cells[b.TOTAL, cell] += value if role & b.COUNTS else 0
        elif kind == b.CARD:
            code = 1 + t.card_number(tables, value)
        else:
            code = 1 + (value & _CODE_MASK)
        cells[row, cell] = code
        cells[b.LOOK, cell] += code * factor
        cells[b.SYMBOL, cell] |= side if code != 0 and role & b.OWNS != 0 else 0


@kernel
def _find_groups(boards: b.BoardTables, cells: Cells) -> None:
    """Number each run of neighbours that have one symbol by its first cell, and describe it there.

    A group's liberties are the empty cells beside it.
    """
    for cell in range(boards.size):
        cells[b.GROUP, cell] = cells[b.SEEN_FROM, cell] = -1
    for start in range(boards.size):
        symbol = cells[b.SYMBOL, start]
        if symbol == b.EMPTY or cells[b.GROUP, start] >= 0:
            continue
        cells[b.GROUP, start] = cells[b.RAW, 0] = start
        size, done, edges, liberties = 1, 0, 0, 0
        while done < size:
            cell, done = cells[b.RAW, done], done + 1
            edges |= boards.cells[cell, b.EDGES]
            first = boards.cells[cell, b.FIRST_NEIGHBOUR]
            for entry in range(first, boards.cells[cell, b.END_NEIGHBOUR]):
                other = boards.beside[entry, b.CELL]
                is_new = int(cells[b.SEEN_FROM, other] != start) & int(other != start)
                cells[b.SEEN_FROM, other], cells[b.RAW, size] = start, other
                liberties += is_new & int(cells[b.SYMBOL, other] == b.EMPTY)
                size += is_new & int(cells[b.SYMBOL, other] == symbol)
            cells[b.GROUP, cell] = start
        cells[b.GROUP_SIZE, start], cells[b.GROUP_EDGES, start] = size, edges
        cells[b.LIBERTIES, start] = liberties
