"""The short cuts that make plain lists quick give the results and the faults that CPython does."""

import textwrap
from pathlib import Path

import pytest

import kibitz
from kibitz.compiler import cells as c
from kibitz.compiler.frontend.program import Program
from kibitz.compiler.machine import Machine
from kibitz.engine.errors import RulesError
from kibitz.engine.loader.registry import find_game
from support import assert_paths_agree, cases_game, play_both_ways, sampled_machines

TOP = """
LINES = [(0, 1, 2), (3, 4, 5), (0, 4, 99), (-1, -2, -3)]
RAYS = [[[1, 2], []], [[0], [2, 3, 4, 5, 6, 7, 8]]]
NEAR = {0: [1, 3], 4: [-9, 8], 8: []}
SPOTS = {(q, r): 10 * q + r for q in range(-2, 3) for r in range(3) if q != r}
EDGE = set(range(-5, 300, 7))
def even(n): return n == 0 or any(odd(k) for k in range(n - 1, n))
def odd(n): return n > 0 and any(even(k) for k in range(n - 1, n))
def total(n): return sum(sorted(range(n)))
def grow(items, n):
    for k in range(n, n + 2): items.append(k)
"""
FIELDS = """
board: list[int] = public([1, 1, 0, 2, 0, 2, 0, 0, 3])
shrinks: list[int] = public([4, 5, 6])
grows: list[int] = public([7], size=5)
rows: list[list[int]] = public([[1, 2], [3]])
kept: set[int] = public()
count: int = public(between=(0, 3))
out: list[int] = public(size=200)
def at(self, i): return self.board[i]
def bump(self): self.count += 1
"""
AGREED = {
    "a guard keeps a fault away": """
        for i in range(-12, 12):
            self.out.append(0 <= i < 9 and self.board[i] > 0 or -10 < i < 0 and self.at(i) > 1)
            self.out.append(i == 0 or 12 // i > 2 and i * 2**60 > 0 if i < 4 else 2)
    """,
    "a block that is not wanted changes nothing": """
        found, total, row = [], 0, None
        for i in range(40):
            if i < 9 and self.board[i] == 0: self.bump() if i < 7 else None
            if i < 9 and self.board[i] == 2: self.board[i] = i
            if i % 2: found.append(i)
            if i == 3: row = self.rows[0]
            if row is not None: total += row[1]
            if i < 5:
                if i > 2: total += self.shrinks[i - 3]
            if i % 9 == 8: total += found.pop()
        self.out = [*found, total]
    """,
    "a name that a skipped test would have bound": """
        for i in range(12):
            if i < 2 and (row := self.rows[i]) and row[0]: self.count += row[-1] - 1
    """,
    "a short search stops at its answer": """
        self.out = [all(self.board[i] == 1 for i in line) for line in LINES]
        self.out.append(any(self.board[i] == 0 for i in LINES[self.count + 2]))
        self.out.append(any(self.at(i) > 1 for ray in RAYS[self.count + 1] for i in ray if i != 3))
        self.out.append(any(self.bump() or self.count == 2 for _ in range(6)))
    """,
    "comprehensions of any length": """
        for n in (0, 16, 17, 128, 129, 400):
            made = [i for i in range(n) if i % 50]
            made.append(-1)
            self.out += [len(made), sum(made)]
        few, pairs = [i for i in range(100) if i > 97], [(i, -i) for i in range(200) if i % 3]
        after = [5] * 30
        few.extend(range(40))
        self.out += [*few, *after, len(pairs), pairs[-1][1]]
    """,
    "repeated lists": """
        rows = [[0]] * 2
        rows[0].append(1)
        self.out = [*[1, 2] * 3, *[3] * -1, *[] * 2**60, *(4,) * self.board[8], *rows[1]]
    """,
    "a search ignores what lies past the end": """
        items = list(range(40))
        while items:
            gone = items.pop()
            self.out += [gone in items, items.index(gone - 1) if items else -1]
    """,
    "lengths that change": """
        self.shrinks.pop()
        self.grows.append(8)
        self.rows[1].append(4)
        self.out = [*self.shrinks, self.shrinks[-1], *self.grows, len(self.rows[1]), *self.board]
    """,
    "a set of numbers": """
        seen = {3, 3, -1, 1023, 1024}
        def look(): self.out.append(sum(n + 5 for n in range(-3, 1030) if n in seen))
        for n in range(0, 2000, 37): seen.add(n)
        look(); seen.discard(3); look(); seen.add(4); seen.remove(37); seen.add(5); look()
        seen.update([6, 7]); look(); seen |= {8}; look(); seen -= {6}; seen.pop(); look()
        seen.add(True); look(); seen ^= {7, 9}; look(); seen &= set(range(99)); look()
        self.kept = set(seen)
        self.out += [*seen, 9 in seen | {2}, 9 in self.kept]
        seen.clear(); look()
    """,
    "a set of pairs": """
        seen = set()
        for a in (-9, -8, 0, 23, 24):
            for b in (-9, -8, 1, 23, 24, 1): seen.add((a, b))
        seen.discard((0, 1))
        self.out = [a * b for a in range(-10, 26) for b in range(-10, 26) if (a, b) in seen]
        self.out.append(len(seen))
    """,
    "constants by number and by pair": """
        self.out = [n for n in range(-80, 400) if n in EDGE]
        for q in range(-4, 4):
            for r in range(-1, 4):
                self.out += [SPOTS.get((q, r), 99), SPOTS[q, r] if (q, r) in SPOTS else 98]
        self.out += [self.board[i] for n in (0, 4, 8) for i in NEAR[n]]
    """,
    "a short table of steps": """
        self.out = [a * 10 + b for a in (-2, 0, 1, 2, 0) for b in reversed([1, -1, 2])]
        self.out += [*reversed((2, -2, 1)), *(-1, 3)]
    """,
    "an unrolled loop goes on, stops and returns": """
        def first_with(n):
            for number, (a, b, c) in enumerate(LINES):
                if n in (a, b, c): return number
            return -1
        for line in reversed(LINES):
            if line[0] == 0 and line[1] == 4: continue
            self.out += [self.at(i) for i in line]
            if line[0] == 3: break
        else: self.out.append(77)
        self.out += [first_with(n) for n in (0, 5, 99, -3, 7)]
    """,
    "an unrolled loop reads other tables, and its rows outlast it": """
        kept = []
        for rays in RAYS:
            for ray in rays:
                kept.append(ray)
                self.out += [sum(NEAR[self.count + 4]), len(ray), *RAYS[len(kept) % 2][0]]
        self.out += [i for ray in kept for i in ray]
        self.out += [a * b for a, _, _ in LINES for b, _, _ in LINES]
        lazy = (sum(line) for line in LINES)
        self.out += [next(lazy), next(lazy), *lazy]
    """,
    "a set that is written out": """
        n = self.board[3]
        self.out = [*{n, 2, n + 1, -n}, len({(n, 1), (2, 1), (1, n)}), len({n, None, 2})]
    """,
    "functions that call each other from loops": """
        self.out = [even(n) * n + odd(n) * (n > 3) for n in range(7)]
    """,
    "lists are freed only if nothing keeps them": """
        kept = []
        for n in range(40):
            grow(kept, n)
            self.out.append(total(n) + len([0] * 20))
        self.out += kept
    """,
    "division by a constant rounds down": """
        for n in range(-12, 13, 5): self.out += [n // 8, n % 8, n // 11, n % 11, n // -3, n % -3]
    """,
}
FAULTY = {
    "self.count = self.board[0] == 1 and self.board[self.board[8] * 3] > 0": "index",
    "if self.board[0]: self.count = self.board[8] + 1": "range declared",
    "self.count = all(self.board[i] < 2 for i in LINES[self.count + 2])": "index",
    "if self.board[0]: self.count = self.at(-10)": "index",
    "self.count = any(self.board[c] > 5 for _, _, c in LINES)": "index",
    "self.count = SPOTS[self.count, self.count]": "not there",
    "self.count = SPOTS[self.count, 3]": "not there",
    "self.count = self.grows[1]": "index",
}
BENCHMARKS = sorted((Path(__file__).parents[2] / "benchmarks" / "plain_lists").glob("*.py"))


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain_lists")
    return cases_game(folder, [*AGREED.values(), *FAULTY], fields=FIELDS, top=TOP)


@pytest.mark.parametrize("name", AGREED)
def test_compiled_rules_agree_with_cpython(cases, name):
    position = play_both_ways(cases, f"go {list(AGREED).index(name)}").position()
    assert position["out"] or position["count"]


@pytest.mark.parametrize("code", FAULTY)
def test_a_fault_in_a_block_that_is_wanted_has_its_line(cases, code):
    spec, number = find_game(cases).spec, len(AGREED) + list(FAULTY).index(code)
    with pytest.raises(RulesError):
        kibitz.new_match(cases).play(0, f"go {number}")
    machine = Machine(spec, 2, spec.checked_options({}))
    machine.run(c.NEW_GAME)
    with pytest.raises(RulesError, match=FAULTY[code]):
        machine.submit(0, [0, number])
    _, line = machine.line_of(int(machine.memory[c.FAULT]))
    blamed = cases.read_text().splitlines()[line - 1].strip()
    assert blamed == code if "self.at" not in code else blamed.startswith("def at")


@pytest.mark.parametrize("game", BENCHMARKS, ids=lambda path: path.stem)
def test_the_benchmarks_play_the_same_both_ways(game):
    assert_paths_agree(game, 2, {}, seed=1)


def test_bots_see_the_true_length_of_a_list_that_a_stated_position_has_shortened(game_file):
    body = """
        prizes: list[int] = public([1, 2, 3, 9])
        def offered(self, seat): return self.prizes
        @move(prize=offered)
        def take(self, seat, prize: int): self.end("", winners=[seat])
    """
    match = kibitz.new_match(game_file(body), position={"prizes": [5, 6]})
    (machine,) = sampled_machines(match.observe(0), 1)
    assert machine.legal(0)[:, 1].tolist() == [5, 6]


def test_an_edit_to_the_numbers_in_a_flat_table_needs_no_new_compile(game_file):
    body = textwrap.dedent("""
        x: int = public()
        @move(n=range(3))
        def buy(self, seat, n: int):
            self.x += COSTS[n] + sum(cost for cost in COSTS if cost > n)
            self.ask(seat)
    """)
    one, other = (
        Program(find_game(game_file(body, top=f"COSTS = {costs}", name=f"{name}.py")).spec).source
        for name, costs in (("cheap", [1, 2, 3]), ("dear", [5, 70, 9]))
    )
    assert one == other


def test_an_edit_to_an_unrolled_table_is_followed(game_file):
    body = """
        x: int = public()
        @move
        def add(self, seat):
            self.x = sum(a * b for a, b in PAIRS)
            self.ask(seat)
    """
    for name, pairs, total in ("one", [(1, 2), (3, 4)], 14), ("other", [(1, 3), (2, 4)], 11):
        game = game_file(body, top=f"PAIRS = {pairs}", name=f"{name}.py")
        assert "unrolled(2, " in Program(find_game(game).spec).source
        assert play_both_ways(game, "add").position()["x"] == total
