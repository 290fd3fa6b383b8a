"""Parts of Python's standard library, written in the subset of Python that compiles.

They are translated as the rules are, and their faults are blamed on the line that calls them. Here
a set is a list with no repeats, and a dict is a list of keys beside a list of values.
"""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

COMPILED_AS_WRITTEN = True
_Items = list[Any]
_SUM_IS_COMPENSATED = sys.version_info >= (3, 12)

# Lists


def splice(items: _Items, start: int | None, stop: int | None, new: Iterable[Any]) -> None:
    first = len(items[:start]) if start is not None else 0
    resume = max(first, len(items[:stop]))
    added = list(new)
    items[:] = items[:first] + added + items[resume:]


def insert(items: _Items, index: int, item: Any) -> None:
    items[index:index] = [item]


def reverse(items: _Items) -> None:
    items[:] = items[::-1]


def appendleft(items: _Items, item: Any) -> None:
    items.insert(0, item)


def count(items: Iterable[Any], wanted: Any) -> int:
    return sum(item == wanted for item in items)


def total(items: Iterable[Any], result: Any) -> Any:
    for item in items:
        result = result + item
    return result


def float_total(items: Iterable[Any], result: Any) -> Any:
    lost = 0.0
    for item in items:
        after = result + item
        if _SUM_IS_COMPENSATED and isinstance(result, float) and isinstance(item, float):
            lost += result - after + item if abs(result) >= abs(item) else item - after + result
        result = after
    return result + lost if lost else result


def at_positions(items: _Items, positions: list[int]) -> _Items:
    return [items[index] for index in positions]


def without_positions(items: _Items, positions: list[int]) -> _Items:
    return [item for index, item in enumerate(items) if index not in positions]


# Records, which are told apart even if they are equal


def has_record(records: _Items, wanted: Any) -> bool:
    return any(record is wanted for record in records)


def position_of(records: _Items, wanted: Any) -> int:
    return [record is wanted for record in records].index(True)


def positions_of(records: _Items, wanted: _Items) -> list[int]:
    positions = [position_of(records, one) for one in wanted]
    assert len(distinct(positions)) == len(positions)
    return positions


def distinct_records(records: Iterable[Any]) -> _Items:
    found: _Items = []
    for record in records:
        if not has_record(found, record):
            found.append(record)
    return found


# Sets


def distinct(items: Iterable[Any]) -> _Items:
    found: _Items = []
    update(found, items)
    return found


def add(items: _Items, item: Any) -> None:
    if item not in items:
        items.append(item)


def discard(items: _Items, item: Any) -> None:
    if item in items:
        items.remove(item)


def update(items: _Items, others: Iterable[Any]) -> None:
    for item in others:
        if item not in items:
            items.append(item)


def union(items: _Items, others: _Items) -> _Items:
    return distinct(items + others)


def intersection(items: _Items, others: _Items) -> _Items:
    return [item for item in items if item in others]


def difference(items: _Items, others: _Items) -> _Items:
    return [item for item in items if item not in others]


def symmetric_difference(items: _Items, others: _Items) -> _Items:
    return union(difference(items, others), difference(others, items))


def difference_update(items: _Items, others: _Items) -> None:
    for item in others:
        discard(items, item)


def intersection_update(items: _Items, others: _Items) -> None:
    for item in [item for item in items if item not in others]:
        items.remove(item)


def symmetric_difference_update(items: Any, others: _Items) -> None:
    items ^= set(others)


def issubset(items: _Items, others: _Items) -> bool:
    return all(item in others for item in items)


def issuperset(items: _Items, others: _Items) -> bool:
    return issubset(others, items)


def isdisjoint(items: _Items, others: _Items) -> bool:
    return not intersection(items, others)


# Dicts


def store(keys: _Items, values: _Items, key: Any, value: Any) -> None:
    if key in keys:
        values[keys.index(key)] = value
    else:
        keys.append(key)
        values.append(value)


def get(keys: _Items, values: _Items, key: Any, default: Any = None) -> Any:
    return values[keys.index(key)] if key in keys else default


def setdefault(keys: _Items, values: _Items, key: Any, default: Any = None) -> Any:
    if key not in keys:
        keys.append(key)
        values.append(default)
    return values[keys.index(key)]


def pop(keys: _Items, values: _Items, key: Any, *default: Any) -> Any:
    if default and key not in keys:
        return default[0]
    index = keys.index(key)
    keys.pop(index)
    return values.pop(index)


def popitem(keys: _Items, values: _Items) -> Any:
    return keys.pop(), values.pop()


def merged(table: dict[Any, Any], other: dict[Any, Any]) -> dict[Any, Any]:
    result = table.copy()
    result.update(other)
    return result


def merged_as_dict(table: dict[Any, Any], other: dict[Any, Any]) -> dict[Any, Any]:
    return merged(dict(table), other)


def clear(keys: _Items, values: _Items) -> None:
    keys.clear()
    values.clear()


def same_pairs(keys: _Items, values: _Items, other_keys: _Items, others: _Items) -> bool:
    pairs = zip(keys, values, strict=True)
    same = all(key in other_keys and others[other_keys.index(key)] == value for key, value in pairs)
    return same and len(keys) == len(other_keys)


def same_counts(keys: _Items, values: _Items, other_keys: _Items, others: _Items) -> bool:
    """To a Counter, a count of zero is the same as none."""
    return all(
        get(keys, values, key, 0) == get(other_keys, others, key, 0) for key in keys + other_keys
    )


def copies_of(counts: dict[Any, int]) -> _Items:
    assert all(count >= 0 for count in counts.values())
    return [card for card, count in counts.items() for _ in range(count)]


def elements(keys: _Items, values: _Items) -> Iterator[Any]:
    for key, count in zip(keys, values, strict=True):
        for _ in range(count):
            yield key


def _keep_positive(counts: Counter[Any]) -> None:
    for key in [key for key, count in counts.items() if not count > 0]:
        del counts[key]


def add_counts(counts: Counter[Any], other: Counter[Any]) -> None:
    counts.update(other)
    _keep_positive(counts)


def subtract_counts(counts: Counter[Any], other: Counter[Any]) -> None:
    counts.subtract(other)
    _keep_positive(counts)


def raise_counts(counts: Counter[Any], other: Counter[Any]) -> None:
    for key, count in other.items():
        if count > counts[key]:
            counts[key] = count
    _keep_positive(counts)


def lower_counts(counts: Counter[Any], other: Counter[Any]) -> None:
    for key, count in counts.items():
        counts[key] = min(count, other[key])
    _keep_positive(counts)


def changed_counts(counts: Counter[Any], other: Counter[Any], change: Any) -> Counter[Any]:
    result = Counter(counts)
    change(result, other)
    return result


def signed_counts(counts: Counter[Any], sign: int) -> Counter[Any]:
    return Counter({key: sign * count for key, count in counts.items() if sign * count > 0})


def fewer_counts(counts: Counter[Any], other: Counter[Any], strictly: bool) -> bool:
    within = all(counts[key] <= other[key] for key in [*counts, *other])
    return within and not (strictly and counts == other)


def total_count(keys: _Items, values: _Items) -> Any:
    return sum(values)


def most_common(keys: _Items, values: _Items, first: int | None = None) -> _Items:
    pairs = sorted(zip(keys, values, strict=True), key=lambda pair: pair[1], reverse=True)
    return pairs if first is None else pairs[: max(first, 0)]


# Iterators. Those that read all their items at once return a list, which the caller iterates over.


def iterate(items: Iterable[Any]) -> Iterator[Any]:
    yield from items


def chain(first: Iterable[Any], second: Iterable[Any]) -> Iterator[Any]:
    yield from first
    yield from second


def transpose(rows: list[Iterator[Any]], strict: bool) -> Iterator[Any]:
    while rows:
        column = []
        for row in rows:
            for item in row:
                column.append(item)
                break
            else:
                assert not (strict and (column or any(True for rest in rows for _ in rest)))
                return
        yield tuple(column)


def combinations(items: _Items, r: int) -> _Items:
    return _combinations(items, r, 1)


def combinations_with_replacement(items: _Items, r: int) -> _Items:
    return _combinations(items, r, 0)


def _combinations(items: _Items, r: int, gap: int) -> _Items:
    """Each rising choice of r positions that are at least `gap` apart."""
    assert r >= 0
    found: _Items = []
    places = [gap * index for index in range(r)]
    while not places or places[-1] < len(items):
        found.append(tuple(items[place] for place in places))
        moving = r - 1
        while moving >= 0 and places[moving] + gap * (r - 1 - moving) == len(items) - 1:
            moving -= 1
        if moving < 0:
            break
        places[moving] += 1
        for index in range(moving + 1, r):
            places[index] = places[index - 1] + gap
    return found


def permutations(items: _Items, r: int | None = None) -> _Items:
    orders: list[list[int]] = [[]]
    for _ in range(len(items) if r is None else r):
        orders = [[*order, at] for order in orders for at in range(len(items)) if at not in order]
    return [tuple(items[place] for place in order) for order in orders]


def repeated_product(items: _Items, repeat: int) -> _Items:
    found: list[_Items] = [[]]
    for _ in range(repeat):
        found = [[*start, item] for start in found for item in items]
    return [tuple(one) for one in found]


def pairwise(items: Iterator[Any]) -> Iterator[Any]:
    for before in items:
        for item in items:
            yield before, item
            before = item
        return


def accumulate(items: Iterator[Any]) -> Iterator[Any]:
    for so_far in items:
        yield so_far
        for item in items:
            so_far = so_far + item
            yield so_far
        return


def groupby(items: Iterator[Any], key: Any = None) -> Iterator[Any]:
    """The groups share the items, so each one ends when the next is asked for."""
    ahead: _Items = []  # a label and an item that have been read but not yet yielded
    labels: _Items = []
    groups = [0]
    while True:
        groups[0] += 1
        while not ahead or (labels and labels[0] == ahead[0][0]):
            if not _read_ahead(items, key, ahead):
                return
        labels[:] = [ahead[0][0]]
        yield labels[0], _group(items, key, ahead, labels[0], groups, groups[0])


def _group(
    items: Iterator[Any], key: Any, ahead: _Items, label: Any, groups: list[int], number: int
) -> Iterator[Any]:
    while groups[0] == number and (ahead or _read_ahead(items, key, ahead)):
        if ahead[0][0] != label:
            return
        yield ahead.pop()[1]


def _read_ahead(items: Iterator[Any], key: Any, ahead: _Items) -> bool:
    for item in items:
        ahead[:] = [(item if key is None else key(item), item)]
        return True
    return False


def reduce(function: Any, items: Iterable[Any], *start: Any) -> Any:
    pending = iter(items)
    result = start[0] if start else next(pending)
    for item in pending:
        result = function(result, item)
    return result


def from_iterable(groups: Iterator[Any]) -> Iterator[Any]:
    for group in groups:
        yield from group


# math


def prod(items: _Items, start: Any = 1) -> Any:
    for item in items:
        start = start * item
    return start


def gcd(a: int, b: int) -> int:
    while b:
        a, b = b, a % b
    return abs(a)


def isqrt(n: int) -> int:
    root = min(int(n**0.5), 2**31 - 1)  # A float's square root may be one out, either way.
    root -= root * root > n
    return root + (n - root * root > 2 * root)


def comb(n: int, k: int) -> int:
    assert n >= 0
    assert k >= 0
    ways = 1
    for chosen in range(min(k, n - k)):
        shared = gcd(ways, chosen + 1)  # Dividing it out first keeps each step below the result.
        ways = ways // shared * ((n - chosen) // ((chosen + 1) // shared))
    return ways if k <= n else 0


def factorial(n: int) -> int:
    assert n >= 0
    result: int = prod(list(range(1, n + 1)))
    return result


def as_offered(offered: Any, card: Any) -> Any:
    """The compiled version of `MovePart.as_offered`."""
    for one in offered:
        if one == card:
            card = one
    return card
