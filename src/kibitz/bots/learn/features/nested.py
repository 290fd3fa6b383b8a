"""Kernels that read a nested value by its shape, and find the feature of each thing in it.

A shape is a tree of nodes that follows a type. Whatever says which thing a value belongs to, such
as a dict's key, a list's index, or a record's seat and card, is hashed into that value's *label*.
A value has rows of its own for each label that came up in the survey.
"""

from kibitz.bots.learn.features import tables as t
from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import (
    Memory,
    clear_lowest,
    hash_combine,
    lowest_bit,
    mix64,
)
from kibitz.compiler.backend.kernels import inlined, kernel
from kibitz.compiler.machine import Cells
from kibitz.compiler.runtime.arena import first_item
from kibitz.engine import limits

# The columns of `shapes`. A node whose CODER is -1 is no feature. ROW is an offset in a block.
KIND, FIRST_CHILD, END_CHILD, OFFSET, WIDTH, IS_LABEL, CODER, ROW = range(8)
PLAIN, SEAT, CARD, RECORD, CARDS, LIST, BAG, DICT = range(8)  # Only a LIST's order matters.
# The columns of what a walk finds. VALUE is an address until it is read, and then a cell or a size.
NODE, VALUE, LABEL, OWNER, COLUMNS = range(5)
MOST_FOUND = 1_024  # in one value


@kernel
def walk(
    m: Memory, shapes: Cells, root: int, address: int, viewer: int, found: Cells, most: int
) -> int:
    """List up to `most` of the things in the value at an address, outermost first."""
    end, index = _add(found, 0, most, root, address, 0, 0), 0
    while index < end:
        node, at, label = found[index, NODE], found[index, VALUE], found[index, LABEL]
        kind, child, owner = shapes[node, KIND], shapes[node, FIRST_CHILD], found[index, OWNER]
        value, before = m[at], end
        if kind == CARDS and value != c.NONE:
            for word in range(shapes[node, WIDTH]):
                bits = m[at + word]
                while bits:
                    card = c.CARD_OF_BIT + 64 * word + lowest_bit(bits)
                    end, bits = (
                        _add(found, end, most, child, card, label, owner),
                        clear_lowest(bits),
                    )
            value = end - before
        elif kind == RECORD and value != c.NONE:
            for part in range(child, shapes[node, END_CHILD]):
                cell = value + shapes[part, OFFSET]
                end = _add(found, end, most, part, cell, label, owner)
                if shapes[part, IS_LABEL]:
                    label = _labelled(m, shapes, part, cell, viewer, label)
                    owner = _owner(m, shapes, part, cell, viewer, owner)
            value = 0
        elif kind == DICT and value != c.NONE:
            keys, values = first_item(m, m[value + c.ITEMS]), first_item(m, m[value + c.ITEMS + 1])
            value = m[m[value + c.ITEMS]]
            for item in range(min(value, most)):
                key, held = keys + item * shapes[child, WIDTH], item * shapes[child + 1, WIDTH]
                if shapes[child, IS_LABEL]:
                    end = _add(found, end, most, child, key, label, owner)
                own = _labelled(m, shapes, child, key, viewer, label)
                whose = _owner(m, shapes, child, key, viewer, owner)
                end = _add(found, end, most, child + 1, values + held, own, whose)
        elif kind >= LIST and value != c.NONE:
            first, value = first_item(m, value), m[value]
            for item in range(min(value, most)):
                own = hash_combine(label + 1, item) if kind == LIST else label
                end = _add(found, end, most, child, first + item * shapes[child, WIDTH], own, owner)
        found[index, VALUE], index = value, index + 1
    return end


@inlined
def _add(found: Cells, end: int, most: int, node: int, at: int, label: int, owner: int) -> int:
    if end == most:
        return end
    found[end, NODE], found[end, VALUE], found[end, LABEL], found[end, OWNER] = (
        node,
        at,
        label,
        owner,
    )
    return end + 1


@kernel
def _labelled(m: Memory, shapes: Cells, node: int, address: int, viewer: int, label: int) -> int:
    """Add a single value to a label, or those that lie directly in a tuple or a record."""
    first, end, start = node, node + 1, address - shapes[node, OFFSET]
    if shapes[node, KIND] == RECORD and m[address] != c.NONE:
        first, end, start = shapes[node, FIRST_CHILD], shapes[node, END_CHILD], m[address]
    for part in range(first, end):
        kind, cell = shapes[part, KIND], m[start + shapes[part, OFFSET]]
        if kind == SEAT and cell != c.NONE:
            cell = t.relative(m, viewer, cell)
        if kind == CARD and cell != c.NONE:
            cell &= limits.CARDS - 1
        if kind <= CARD:
            label = hash_combine(label >> 2 ^ 1, cell)
    return label


@inlined
def _owner(m: Memory, shapes: Cells, node: int, address: int, viewer: int, owner: int) -> int:
    is_seat = shapes[node, KIND] == SEAT and m[address] != c.NONE
    return 1 + t.relative(m, viewer, m[address]) if is_seat else owner


@inlined
def label_key(node: int, label: int) -> int:
    """It is never 0, which marks a free place in `labels`."""
    return mix64(hash_combine(label, node)) | 1


@kernel
def list_nested_rows(
    m: Memory,
    tables: t.FeatureTables,
    root: int,
    address: int,
    viewer: int,
    block: int,
    found: Cells,
    most: int,
    rows: Cells,
    end: int,
) -> int:
    """Add up to `most` rows of a nested value to a list that ends at `end`. Return its new end."""
    shapes, labels = tables.shapes, tables.labels
    for index in range(walk(m, shapes, root, address, viewer, found, most)):
        node = found[index, NODE]
        coder, row = shapes[node, CODER], shapes[node, ROW]
        if coder < 0:
            continue
        bucket = t.bucket_of(m, tables, coder, found[index, VALUE], viewer)
        if bucket == tables.coders[coder, t.USUAL]:
            continue
        if found[index, LABEL] != 0:
            key = label_key(node, found[index, LABEL])
            place = key >> 1 & len(labels) - 1
            while labels[place, 0] != 0 and labels[place, 0] != key:
                place = place + 1 & len(labels) - 1
            row = labels[place, 1] if labels[place, 0] == key else row
        rows[end], end = block + row + bucket, end + 1
    return end


@kernel
def look_up(m: Memory, shapes: Cells, node: int, table: int, key: int) -> int:
    """Return the address of what a dict holds at a key, or of a set's item, or else 0.

    `key` is the address of a single value, or of the first item of a tuple.
    """
    if table == c.NONE:
        return 0
    child, is_dict = shapes[node, FIRST_CHILD], shapes[node, KIND] == DICT
    keys = m[table + c.ITEMS] if is_dict else table
    first, width = first_item(m, keys), shapes[child, END_CHILD] - shapes[child, FIRST_CHILD]
    mask = limits.CARDS - 1 if shapes[child, KIND] == CARD else -1
    for item in range(m[keys]):
        same, cells = 0, m[first + item] + c.ITEMS if width else first + item
        while same < max(width, 1) and (m[cells + same] ^ m[key + same]) & mask == 0:
            same += 1
        if same == max(width, 1):
            values = first_item(m, m[table + c.ITEMS + 1]) if is_dict else first
            return int(values + item * shapes[child + int(is_dict), WIDTH])
    return 0
