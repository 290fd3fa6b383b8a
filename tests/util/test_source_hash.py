"""The hash of Kibitz's source, taken over a small package that stands in for it."""

import os
import time

import pytest

from kibitz.util import source_hash as module

FILES = {
    "__init__.py": "",
    "limits.py": "USED = 1\nUNUSED = 2\n",
    "parts/__init__.py": "from kibitz.parts.helpers import double\n",
    "parts/helpers.py": "from math import floor\ndef double(x): return floor(2 * x)\nprint(3)\n",
    "parts/late.py": "LATE = 4\n",
    "other.py": "OTHER = 5\n",
    "main.py": """\
from kibitz import limits as bounds
from kibitz.other import OTHER
from kibitz.parts import double

TABLE = {}
TABLE |= {"a": 6}

def entry(x):
    from kibitz.parts.late import LATE
    return double(x) + bounds.USED + TABLE["a"] + LATE

def unrelated():
    return OTHER + 7
""",
}


@pytest.fixture
def hashed(tmp_path, monkeypatch):
    """Gives the hash of `root` after replacing `old` with `new`, as a new process would."""
    monkeypatch.setattr(module, "_PACKAGE", tmp_path / "kibitz")
    monkeypatch.setenv("KIBITZ_CACHE_DIR", str(tmp_path / "cache"))

    def hashed(old="\0", new="", root="kibitz.main.entry", written_at=0):
        assert old == "\0" or any(old in text for text in FILES.values())
        for name, text in FILES.items():
            file = tmp_path / "kibitz" / name
            file.parent.mkdir(exist_ok=True)
            file.write_text(text.replace(old, new))
            os.utime(file, (written_at, written_at))
        return module.source_hash.__wrapped__(root)

    return hashed


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("def entry(x):", '# Why.\n\n\ndef entry(\n    x,\n):\n    """What."""'),
        ("USED = 1", '"""A docstring."""\nUSED = (0x1)  # a comment'),
        ('"a"', "'a'"),
        ("UNUSED = 2", "UNUSED = 0"),
        ("OTHER = 5", "OTHER = 0"),
        ("OTHER + 7", "OTHER"),
    ],
)
def test_an_edit_that_cannot_matter_keeps_the_hash(hashed, old, new):
    assert hashed() == hashed(old, new)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("double(x) +", "double(x) -"),
        ("USED = 1\nUN", "USED = True\nUN"),
        ("2 * x", "3 * x"),
        ("import floor", "import ceil as floor"),
        ("helpers import double", "late import LATE as double"),
        ("print(3)", "print(0)"),
        ("LATE = 4", "LATE = 0"),
        ('"a": 6', '"a": 0'),
    ],
)
def test_an_edit_to_anything_that_is_reached_changes_the_hash(hashed, old, new):
    assert hashed() != hashed(old, new)


@pytest.mark.parametrize("root", ["kibitz", "kibitz.main"])
def test_a_package_or_a_module_covers_all_of_its_definitions(hashed, root):
    assert hashed(root=root) != hashed("OTHER = 5", "OTHER = 0", root=root)


def test_only_a_changed_file_is_parsed_again(hashed, monkeypatch):
    hashed()
    texts, parse = [], module.parsed
    monkeypatch.setattr(module, "parsed", lambda text: texts.append(text) or parse(text))
    hashed()
    hashed("LATE = 4", "LATE = 0")
    assert texts == [b"LATE = 0\n"]


def test_damaged_summaries_are_made_again(hashed, tmp_path):
    before = hashed()
    (stored,) = (tmp_path / "cache").rglob("*.json")
    stored.write_bytes(stored.read_bytes()[:50])
    assert hashed() == before


def test_a_process_whose_files_were_edited_under_it_shares_no_hash(hashed):
    assert hashed(written_at=time.time()) != hashed()
