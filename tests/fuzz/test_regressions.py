"""Faults that fuzzing found, each with the input that showed it."""

import pytest

import kibitz
from kibitz.engine.components.cards import attributes_of


def deck(folder, content):
    (folder / "cards.csv").write_bytes(content)
    return kibitz.read_cards(folder / "cards.csv")


@pytest.mark.parametrize(
    ("content", "attributes"),
    [
        (b"Name,Self\nImp,3\n", {"self_": 3}),
        (b"Name,Cost\nImp,1.50E+03\n", {"cost": 1500}),
        (b"Name,Cost" + b"," * 16_000 + b"\nImp,3\n" + b",\n" * 20_000, {"cost": 3}),
    ],
    ids=range(3),
)
def test_an_odd_sheet_is_read(tmp_path, content, attributes):
    (card,) = deck(tmp_path, content)
    assert (card.name, attributes_of(card)) == ("Imp", attributes)


@pytest.mark.parametrize(
    "content",
    [
        b"Name,Text\nImp\0,Bites\x1b\0\0\n",
        "Name,Text\nImp,\ud800!\n".encode("utf-16", "surrogatepass"),
    ],
    ids=range(2),
)
def test_a_sheet_that_is_not_sound_text_is_refused(tmp_path, content):
    with pytest.raises(kibitz.KibitzError, match="UTF-8"):
        deck(tmp_path, content)


def test_a_fraction_in_scientific_format_is_not_rounded(tmp_path):
    with pytest.raises(kibitz.KibitzError, match="not a whole number"):
        deck(tmp_path, b"Name,Cost\nImp,1.25E+01\n")


def test_a_long_heading_is_cut_short_in_a_refusal(tmp_path):
    with pytest.raises(kibitz.KibitzError, match=r"B \(x{57}\.\.\.\): .* x{57}\.\.\.=str"):
        deck(tmp_path, b"Name," + b"x" * 5000 + b"\nImp,1\nOgre,lots\n")


def test_a_path_in_a_refusal_cannot_command_the_terminal():
    with pytest.raises(kibitz.KibitzError, match=r"game file \\x1b\[2J\.py"):
        kibitz.new_match("\x1b[2J.py")


def test_a_refusal_can_quote_a_value_that_repr_cannot():
    with pytest.raises(kibitz.KibitzError, match=r"not \[so large a number\]"):
        kibitz.new_match("bailout", seed=[10**5000])
