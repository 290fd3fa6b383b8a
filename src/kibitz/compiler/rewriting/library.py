"""Parts of Python's own library, written in the Python that compiles.

They are rewritten as a designer's functions are, and their faults go to the line that calls them.
Here a set is a list with no repeats, and a dict is a list of keys beside a list of values.
"""

import sys
from collections.abc import Iterable, Sequence
from typing import Any

_Items = list[Any]
_SUM_MAKES_UP_FOR_ROUNDING = sys.version_info >= (3, 12)

# Lists


def splice(items: _Items, start: int | None, stop: int | None, new: Iterable[Any]) -> None:
    head = items[:start] if start is not None else []
    resume = max(len(head), len(items[:stop]))
    items[:] = head + list(new) + items[resume:]


def insert(items: _Items, index: int, item: Any) -> None:
    items[index:index] = [item]


def reverse(items: _Items) -> None:
    items[:] = items[::-1]


def popleft(items: _Items) -> Any:
    return items.pop(0)


def appendleft(items: _Items, item: Any) -> None:
    items.insert(0, item)


def count(items: Iterable[Any], wanted: Any) -> int:
    return sum(item == wanted for item in items)


def total(items: _Items, result: Any) -> Any:
    for item in items:
        result = result + item
    return result


def float_total(items: _Items, result: Any) -> Any:
    lost = 0.0
    for item in items:
        after = result + item
        if _SUM_MAKES_UP_FOR_ROUNDING and isinstance(result, float) and isinstance(item, float):
            lost += result - after + item if abs(result) >= abs(item) else item - after + result
        result = after
    return result + lost if lost else result


def transposed(rows: Sequence[Sequence[Any]]) -> _Items:
    width = min((len(row) for row in rows), default=0)
    return [tuple(row[column] for row in rows) for column in range(width)]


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


def clear(keys: _Items, values: _Items) -> None:
    keys.clear()
    values.clear()


def same_pairs(keys: _Items, values: _Items, other_keys: _Items, others: _Items) -> bool:
    pairs = zip(keys, values, strict=True)
    same = all(key in other_keys and others[other_keys.index(key)] == value for key, value in pairs)
    return same and len(keys) == len(other_keys)


def counted(keys: _Items, values: _Items) -> Any:
    return sum(values)


def most_common(keys: _Items, values: _Items, first: int | None = None) -> _Items:
    return sorted(zip(keys, values, strict=True), key=lambda pair: pair[1], reverse=True)[:first]


# itertools and functools. What would be an iterator is a list.


def combinations(items: _Items, r: int) -> _Items:
    return _picks(items, r, 1)


def combinations_with_replacement(items: _Items, r: int) -> _Items:
    return _picks(items, r, 0)


def _picks(items: _Items, r: int, gap: int) -> _Items:
    """Each rising choice of r places, at least `gap` apart."""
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


def pairwise(items: _Items) -> _Items:
    return [(items[index - 1], items[index]) for index in range(1, len(items))]


def accumulate(items: _Items) -> _Items:
    totals = items[:1]
    for item in items[1:]:
        totals.append(totals[-1] + item)
    return totals


def groupby(items: _Items, key: Any = None) -> _Items:
    groups: _Items = []
    for item in items:
        label = item if key is None else key(item)
        if not groups or groups[-1][0] != label:
            groups.append((label, []))
        groups[-1][1].append(item)
    return groups


def reduce(function: Any, items: Iterable[Any], *start: Any) -> Any:
    pending = list(items)
    result = start[0] if start else pending.pop(0)
    for item in pending:
        result = function(result, item)
    return result


def from_iterable(groups: _Items) -> _Items:
    return [item for group in groups for item in group]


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
    root = int(n**0.5)
    return root - (root * root > n)


def comb(n: int, k: int) -> int:
    assert n >= 0
    assert k >= 0
    ways = 1
    for chosen in range(k):
        ways = ways * (n - chosen) // (chosen + 1)
    return ways


def factorial(n: int) -> int:
    assert n >= 0
    result: int = prod(list(range(1, n + 1)))
    return result
