"""The backend's use of Numba, and its intrinsics against their Python versions."""

import ast
import importlib.metadata
import inspect
import random
import tomllib
from pathlib import Path

import numpy as np
import pytest
from packaging.requirements import Requirement

import kibitz
from kibitz.compiler import cells
from kibitz.compiler.backend import cache, interpreter, intrinsics, llvm_intrinsics, numba_internals
from kibitz.compiler.backend.intrinsics import KernelFault

# Each may use `a` and `b`, which are any cells, `n` below 64, and two sets of cards, `x` and `y`.
EXPRESSIONS = [
    "wrapping_add(a, b)",
    "as_int(a < b) + assume_int32(a)",
    "as_bits(as_float(a >> 2 & 0xFFFFFFFFFFFFFFF) * 2)",
    "mix64(a)",
    "lcg_next(a)",
    "hash_combine(a, b)",
    "scale_below(a, n + 1)",
    "popcount(a) + 100 * lowest_bit(a | 1 << 62) + 10000 * popcount(clear_lowest(a))",
    "nth_bit(a | 15, n % 4) + 100 * nth_bit(bits_or(x, bit_range(m, 60, 9)), n % 9)",
    "popcount(bits_and(x, y)) + 1000 * popcount(bits_minus(x, bit_range(m, n, 2 * n)))",
    "bits_equal(x, y) + 2 * any_bit(bits_and(x, y)) + 4 * has_copies(m) + 8 * words_in(m)",
    "card_of_bit(m, n)",
    "checked_multiply(m, a >> n, b >> 63 - n, 5)",
    "list_index(m, 20, n - 32, 6)",
    "matching_cells(m, SPARE, b) + matching_cells(m, n, SPARE - n) + eagerly(a < b)",
    "assume_range(m[SPARE + 9], 0, 63)",
    "a // 8 ^ a % 8 ^ b // 11 ^ b % 11 << 8 ^ a // 1",
]
SPARE = cells.STATE
SOURCE = """\
from kibitz.compiler.backend.intrinsics import *
from kibitz.compiler.backend.kernels import kernel
SPARE, pointer = {spare}, MemoryAt(2, True)
@kernel
def entry(case, address, a, b):
    m, n = pointer(address), a >> 7 & 63
    m[SPARE], m[SPARE + 1], m[SPARE + 2], m[SPARE + 8] = a, b, b, 20
    copy_cells(m, SPARE + 1, SPARE, 3)
    write_spare(m, SPARE + 9, n)
    x, y = load_bits(m, SPARE + 1), load_bits(m, SPARE + 2)
    store_bits(m, SPARE + 4, clear_lowest(x))
{cases}
    return 0
"""


def test_each_intrinsic_gives_the_same_in_python_and_in_llvm(tmp_path):
    cases = "\n".join(f"    if case == {n}: return {code}" for n, code in enumerate(EXPRESSIONS))
    source = SOURCE.format(spare=SPARE, cases=cases)
    compiled = cache.load("Test", cache.KernelModule(source, [intrinsics.__name__], [0] * 4))
    interpreted = interpreter.load(source, tmp_path / "kernels.py")

    def outcome(entry, case, a, b):
        memory = np.arange(SPARE + 16)[::-1].copy()
        try:
            result = entry.call(case, memory.ctypes.data, a, b)
        except KernelFault:
            result = "fault"
        return result, memory.tolist()

    picker = random.Random(1)
    numbers = [0, 1, -1, 2**63 - 1, -(2**63), *(picker.getrandbits(64) - 2**63 for _ in range(12))]
    for case, code in enumerate(EXPRESSIONS):
        for a in numbers:
            for b in numbers:
                assert outcome(compiled, case, a, b) == outcome(interpreted, case, a, b), code


def test_each_intrinsic_has_llvm_that_takes_as_many_arguments():
    def arities(module):
        functions = inspect.getmembers(module, inspect.isfunction)
        return {
            name: function.__code__.co_argcount
            for name, function in functions
            if function.__module__ == module.__name__
            if name not in ("to_int64", "memory_at", "unrolled") and not name.startswith("_")
        }

    assert arities(intrinsics) == arities(llvm_intrinsics)


def test_the_installed_numba_has_every_private_part_and_a_missing_one_is_named(monkeypatch):
    assert numba_internals.missing_part() is None
    monkeypatch.delattr(numba_internals.compiler.CompileResult, "_reduce")
    assert numba_internals.missing_part() == "_reduce"


def test_only_one_module_names_numbas_core():
    users = set()
    for file in Path(kibitz.__file__).parent.rglob("*.py"):
        text = file.read_text(encoding="utf-8")
        for node in ast.walk(ast.parse(text)) if "numba" in text else ():
            is_reference = isinstance(node, ast.Import | ast.ImportFrom | ast.Attribute)
            if is_reference and "numba.core" in ast.unparse(node).replace(" import ", "."):
                users.add(file.name)
    assert users == {"numba_internals.py"}


@pytest.mark.parametrize("package", ["numba", "llvmlite"])
def test_only_the_tested_minor_version_can_be_installed(package):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    (allowed,) = (
        r.specifier for r in map(Requirement, project["dependencies"]) if r.name == package
    )
    major, minor, _ = map(int, importlib.metadata.version(package).split("."))
    assert [f"{major}.{minor + step}.0" in allowed for step in (-1, 0, 1)] == [False, True, False]
