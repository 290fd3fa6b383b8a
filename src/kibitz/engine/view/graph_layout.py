"""Lays out a map that gives no positions.

Stress majorisation, from several starts, puts places as far apart as they are in links. The best
drawings are then repaired one place at a time, to undo crossings and to keep places clear of links.
The work is bounded by counts and the randomness is seeded, so a map always comes out the same.
"""

import math
import random
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]

# Lengths are in links, and costs are in units of stress.
_ROOM = 0.75  # between two places
_CLEARANCE = 0.35  # between a place and a link that passes it
_CROSSING_COST = 12.0
_CROWDING_COST = 8.0
_ROUNDS = 80  # of majorisation
_MOST_STARTS = 16
_MOST_REPAIRS = 8
_SWEEPS = 10
_TRIES = 64  # spots that are tried each time that a place is moved
_WORK = 12_000_000  # about how many pairs of things each stage may compare
_MOST_STRETCH = 1.5
_TINY = 1e-9


def lay_out(count: int, links: Sequence[tuple[int, int]]) -> list[tuple[float, float]]:
    """A point for each place. The nearest two are 1 apart, and the whole is close to square."""
    if count == 1:
        return [(0.0, 0.0)]
    graph = _Graph(count, links)
    drawings = sorted(graph.majorised(), key=graph.cost)
    best = drawings[0]
    framed = islice(graph.framed(), _MOST_REPAIRS)
    for start in (*drawings[:2], *framed):
        best = min(best, graph.repaired(start), key=graph.cost)
        if not graph.crossings(best) or graph.work_left <= 0:
            break
    return [(round(x, 3), round(y, 3)) for x, y in _squared_up(_spread_out(best)).tolist()]


class _Graph:
    def __init__(self, count: int, links: Sequence[tuple[int, int]]) -> None:
        self.count, self.work_left = count, _WORK
        self.links: Ints = np.array(links, dtype=np.intp).reshape(-1, 2)
        self.neighbours: list[list[int]] = [[] for _ in range(count)]
        for one, other in links:
            self.neighbours[one].append(other)
            self.neighbours[other].append(one)
        # With a limit on how far apart places want to be, a long chain curls up.
        self.wanted = self._distances(1.25 * math.sqrt(count))
        self.weights = (1 - np.eye(count)) / np.maximum(self.wanted, 1) ** 2
        self._random = random.Random(0)

    def _distances(self, limit: float) -> Floats:
        table = np.full((self.count, self.count), limit)
        joined = _with_islands_joined(self.neighbours)
        for start in range(self.count):
            for steps, ring in enumerate(islice(_rings(joined, start), math.ceil(limit))):
                table[start, ring] = steps
        return table

    def _noise(self, *shape: int) -> Floats:
        """Numbers from -1 to 1."""
        drawn = np.frombuffer(self._random.randbytes(2 * math.prod(shape)), dtype="<i2")
        return drawn.reshape(shape).astype(np.float64) / 2**15

    def majorised(self) -> list[Floats]:
        starts = min(max(_WORK // (_ROUNDS * self.count**2), 1), _MOST_STARTS)
        points = self._noise(starts, self.count, 2)
        points[0] = points[0] / 10 + self._by_landmarks()
        solver = np.linalg.inv(np.diag(self.weights.sum(1)) - self.weights + 1 / self.count)
        pulls = self.weights * self.wanted
        for _ in range(_ROUNDS):
            shares = pulls / _gaps(points, points)
            points = solver @ (shares.sum(-1)[..., None] * points - shares @ points)
        return list(points)

    def _by_landmarks(self) -> Floats:
        """A first guess that is seldom folded: each axis runs between two far places."""
        table = self.wanted
        west = table[0].argmax()
        east = table[west].argmax()
        north = np.minimum(table[west], table[east]).argmax()
        south = np.minimum.reduce([table[west], table[east], table[north]]).argmax()
        return np.column_stack([table[west] - table[east], table[north] - table[south]])

    def framed(self) -> Iterator[Floats]:
        """Tutte's drawings: a cycle lies round the edge, and each other place amid its neighbours.

        If the cycle can be the rim of a well-connected map, then no links cross.
        """
        springs = np.diag([len(others) + 1e-3 for others in self.neighbours])
        springs[self.links[:, 0], self.links[:, 1]] = -1
        springs[self.links[:, 1], self.links[:, 0]] = -1
        drawings = []
        for cycle in self._cycles()[: _WORK // (10 * (len(self.links) + self.count) ** 2)]:
            system, pinned = springs.copy(), np.zeros((self.count, 2))
            system[cycle] = np.eye(self.count)[cycle]
            angles = np.linspace(0, 2 * math.pi, len(cycle), endpoint=False)
            pinned[cycle] = np.stack([np.cos(angles), np.sin(angles)], axis=1)
            points = np.linalg.solve(system, pinned) + self._noise(self.count, 2) / 1000
            drawings.append(points * 0.7 * math.sqrt(self.count))
        yield from sorted(drawings, key=self.crossings)

    def _cycles(self) -> list[list[int]]:
        """The shortest cycle through each two links that meet, with the longest first."""
        found: dict[frozenset[int], list[int]] = {}
        corners = (
            (middle, a, b)
            for middle, others in enumerate(self.neighbours)
            for a in others
            for b in others
            if a < b
        )
        for middle, start, end in islice(corners, 300):
            barred = set(self.neighbours[middle]) - {end}
            ways, queue = {middle: [], start: [middle, start]}, [start]
            for one in queue:
                for other in self.neighbours[one]:
                    if other not in ways and other not in barred:
                        ways[other] = [*ways[one], other]
                        queue.append(other)
            if end in ways:
                found.setdefault(frozenset(ways[end]), ways[end])
        return sorted(found.values(), key=len, reverse=True)

    def crossings(self, points: Floats) -> int:
        starts, ends = points[self.links[:, 0]], points[self.links[:, 1]]
        if len(self.links) ** 2 > _WORK:
            return 0  # There are too many to count, or to do anything about.
        return int(_cross(starts[:, None], ends[:, None], starts, ends).sum()) // 2

    def cost(self, points: Floats) -> float:
        gaps = _gaps(points, points)
        stress = (self.weights * (gaps - self.wanted) ** 2).sum() / 2
        crowding = _short_of(_ROOM, gaps[np.triu_indices(self.count, 1)]).sum()
        if len(self.links) * self.count < _WORK:
            starts, ends = points[self.links[:, 0]], points[self.links[:, 1]]
            grazes = _short_of(_CLEARANCE, _to_segment(points[:, None], starts, ends))
            crowding += grazes.sum() - 2 * len(self.links)  # Each link touches its own ends.
        total = stress + _CROWDING_COST * crowding + _CROSSING_COST * self.crossings(points)
        return round(float(total), 6)

    def repaired(self, start: Floats) -> Floats:
        """Move each place in turn to the cheapest of some spots, both near it and far away."""
        points = start.copy()
        reach = np.geomspace(0.05, math.sqrt(self.count), _TRIES)[:, None]
        for sweep in range(_SWEEPS):
            for place in range(self.count):
                own = self.neighbours[place]
                if sweep > 1 and self._costs(points, place, points[[place]])[1][0] < 0.05:
                    continue
                self.work_left -= _TRIES * (len(own) + 1) * (len(self.links) + self.count)
                if self.work_left <= 0:
                    return points
                spots = points[place] + self._noise(_TRIES, 2) * reach
                if own:
                    spots[1::3] += points[own].mean(0) - points[place]
                spots[0] = points[place]
                stress, faults = self._costs(points, place, spots)
                points[place] = spots[np.round(stress + faults, 6).argmin()]
        return points

    def _costs(self, points: Floats, place: int, spots: Floats) -> tuple[Floats, Floats]:
        """The stress of a place at each spot, and the cost of its crossings and crowding there."""
        others = np.arange(self.count) != place
        far = self.links[(self.links != place).all(1)]
        starts, ends = points[far[:, 0]], points[far[:, 1]]
        gaps = _gaps(spots, points)
        stress = (self.weights[place] * (gaps - self.wanted[place]) ** 2).sum(1)
        crowding = _short_of(_ROOM, gaps[:, others]).sum(1)
        crowding += _short_of(_CLEARANCE, _to_segment(spots[:, None], starts, ends)).sum(1)
        here, there = spots[:, None, None], points[self.neighbours[place]][:, None]
        grazes = _short_of(_CLEARANCE, _to_segment(points[others], here, there))
        crowding += grazes.sum((1, 2)) - len(there)
        crossings = _cross(here, there, starts, ends).sum((1, 2))
        return stress, _CROWDING_COST * crowding + _CROSSING_COST * crossings


def _rings(neighbours: Sequence[Sequence[int]], start: int) -> Iterator[list[int]]:
    """The places that are no links away, then one, then two."""
    front, seen = {start}, {start}
    while front:
        yield sorted(front)
        front = {other for one in front for other in neighbours[one]} - seen
        seen |= front


def _with_islands_joined(neighbours: Sequence[Sequence[int]]) -> list[list[int]]:
    """Each island is tied to the far side of all that came before it, so that it lies close by."""
    joined = list(map(list, neighbours))
    while True:
        rings = list(_rings(joined, 0))
        rest = set(range(len(joined))).difference(*rings)
        if not rest:
            return joined
        *_, shore = _rings(joined, min(rest))
        joined[rings[-1][0]].append(shore[0])
        joined[shore[0]].append(rings[-1][0])


def _spread_out(points: Floats) -> Floats:
    """Push apart any places that still nearly touch, as they may in a map too big to repair."""
    for _ in range(min(_WORK // len(points) ** 2, _ROUNDS)):
        gaps = _gaps(points, points) + np.eye(len(points)) * _ROOM
        pushes = np.maximum(_ROOM / 2 - gaps, 0) / gaps / 2
        points = points + pushes.sum(1)[:, None] * points - pushes @ points
    return points


def _gaps(some: Floats, others: Floats) -> Floats:
    dx, dy = (some[..., :, None, axis] - others[..., None, :, axis] for axis in (0, 1))
    gaps: Floats = np.sqrt(dx * dx + dy * dy) + _TINY
    return gaps


def _short_of(wanted: float, gaps: Floats) -> Floats:
    return np.maximum(1 - gaps / wanted, 0) ** 2


def _side(start: Floats, end: Floats, point: Floats) -> Floats:
    x, y = start[..., 0], start[..., 1]
    return (end[..., 0] - x) * (point[..., 1] - y) - (end[..., 1] - y) * (point[..., 0] - x)


def _cross(a: Floats, b: Floats, c: Floats, d: Floats) -> NDArray[np.bool_]:
    """Whether the segment from a to b crosses the one from c to d. A shared end does not count."""
    return (_side(a, b, c) * _side(a, b, d) < 0) & (_side(c, d, a) * _side(c, d, b) < 0)


def _to_segment(point: Floats, start: Floats, end: Floats) -> Floats:
    dx, dy = end[..., 0] - start[..., 0], end[..., 1] - start[..., 1]
    x, y = point[..., 0] - start[..., 0], point[..., 1] - start[..., 1]
    along = np.clip((x * dx + y * dy) / (dx * dx + dy * dy + _TINY), 0, 1)
    gaps: Floats = np.sqrt((x - along * dx) ** 2 + (y - along * dy) ** 2)
    return gaps


def _squared_up(points: Floats) -> Floats:
    """Turn it to take the least room, with the first place toward the top left, and stretch it."""
    angles = np.radians(np.arange(0, 90, 3))
    turns = (np.array([[np.cos(a), np.sin(a)], [-np.sin(a), np.cos(a)]]) for a in angles)
    turned = (points @ turn for turn in turns)
    points = min(turned, key=lambda one: round(float(np.prod(np.ptp(one, axis=0) + 1)), 6))
    points = points * np.where(points[0] > points.mean(0), -1, 1)
    size = np.ptp(points, axis=0) + _TINY
    points = (points - points.min(0)) * np.minimum(size.max() / size, _MOST_STRETCH)
    nearest = _gaps(points, points)[np.triu_indices(len(points), 1)].min()
    scaled: Floats = points * (1.002 / nearest)  # Rounding must not bring two places nearer than 1.
    return scaled
