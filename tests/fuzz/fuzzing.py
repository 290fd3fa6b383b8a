"""What the fuzz tests share: their settings, strategies for odd input, and checks of a refusal.

They are seeded and quick. KIBITZ_FUZZ=100 tries a hundred times as many cases, new ones each run.
"""

import copy
import os
import unicodedata
from contextlib import contextmanager

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from kibitz import KibitzError

EFFORT = int(os.environ.get("KIBITZ_FUZZ") or 1)
LONGEST_REFUSAL = 500  # characters

ODD_TEXTS = [
    *["", " ", "\0", "\ud800", "\r\n", "\x1b[2J", "\u202e", "\ufeff", "\u200d", "e\u0301"],
    *["\ufdfa" * 40, "ß", "İ", "²", "½", "\u0663", "\U0001d7d7", "♥", "\U0001f680", "%s", "{0}"],
    *["-", "-0", "0", "1", "2", "1,000", "1e9", "nan", "9" * 30, "9" * 5000, "x" * 5000],
    *["...", "../x", "x.py", "Player 1", "Player 99", ":", ";", "=", '"', "\\"],
]
ODD_NUMBERS = [-1, 0, 1, 2, 17, 2**31, 2**63, -(2**63), 10**400]

texts = st.sampled_from(ODD_TEXTS) | st.text(st.characters(), max_size=12)
scalars = st.one_of(
    st.none(), st.booleans(), st.sampled_from(ODD_NUMBERS), st.integers(-3, 12), st.floats(), texts
)
json_values = st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=5,
)


def cases(count):
    return settings(
        max_examples=count * EFFORT,
        derandomize=EFFORT == 1,
        suppress_health_check=list(HealthCheck),
    )


def phrases(vocabulary, most=5):
    """A strategy for text that mixes words from the vocabulary with odd words."""
    known = st.sampled_from(sorted(vocabulary))
    gaps = st.sampled_from([" ", " ", " ", "", "; ", ", "])
    pieces = st.tuples(st.one_of(known, known, known, texts), gaps).map("".join)
    return st.lists(pieces, max_size=most).map("".join)


@st.composite
def mutated(draw, original):
    """JSON data with one to three of its values replaced, removed, doubled or swapped."""
    root = [copy.deepcopy(original)]
    for _ in range(draw(st.integers(1, 3))):
        parent, key = root, 0
        while isinstance(child := parent[key], list | dict) and child:
            if parent is not root and draw(st.integers(0, 3)) == 3:
                break
            parent, key = child, draw(st.sampled_from(_keys(child)))
        match draw(st.sampled_from(["replace", "replace", "remove", "double", "borrow"])):
            case "remove" if parent is not root:
                del parent[key]
            case "double" if parent is not root and isinstance(parent, list):
                parent.insert(key, copy.deepcopy(parent[key]))
            case "borrow":
                parent[key] = copy.deepcopy(parent[draw(st.sampled_from(_keys(parent)))])
            case _:
                parent[key] = draw(scalars | json_values)
    return root[0]


def _keys(container):
    return list(container) if isinstance(container, dict) else range(len(container))


@st.composite
def damaged(draw, original):
    """Bytes with a few stretches cut out or overwritten."""
    content = original
    for _ in range(draw(st.integers(1, 3))):
        at, cut = draw(st.integers(0, len(content))), draw(st.sampled_from([0, 1, 9, 10**6]))
        marks = st.sampled_from([b'"', b",", b";", b"\n", b"\0", b"\xff\xfe", b"[" * 2000, b"9"])
        content = content[:at] + draw(marks | st.binary(max_size=4)) + content[at + cut :]
    return content


def assert_plain(message):
    """Checks that a message is short, and has no control characters or lone surrogates."""
    assert 0 < len(message) <= LONGEST_REFUSAL, message[:1000]
    assert not {"Cc", "Cs"} & set(map(unicodedata.category, message)), ascii(message)


@contextmanager
def done_or_refused(kind=KibitzError):
    """Lets the block finish or raise `kind` with a plain message. Yields a list of that error."""
    refusals = []
    try:
        yield refusals
    except kind as error:
        refusals.append(error)
        assert_plain(str(error))
