"""`kibitz new` and `kibitz check`."""

from pathlib import Path

import pytest

from kibitz.engine.loader.registry import find_game


@pytest.mark.parametrize(
    ("name", "file", "title"),
    [
        ("high-tide", "high-tide.py", "High Tide"),
        ("pig.py", "pig.py", "Pig"),
        ("7wonders", "7wonders.py", "7wonders"),
        ("game", "game.py", "Game"),
        ("none", "none.py", "None"),
        ("l'été_2", "l'été_2.py", "L'été 2"),
    ],
)
@pytest.mark.parametrize("kind", ["", "--from board"])
def test_new_writes_a_game_of_that_name(kibitz_, name, file, title, kind):
    assert kibitz_(f"new {name} {kind}").code == 0
    assert bool(find_game(Path(file)).spec.constants.boards) == bool(kind)
    assert find_game(Path(file)).spec.title == title
    assert len(Path(file).read_text(encoding="utf-8").splitlines()) < 70


def test_new_says_how_to_print_the_game(kibitz_):
    _, out, _ = kibitz_("new mine")
    assert "kibitz print mine.py --out paper  make PDFs" in out


@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("mine", "mine.py already exists"),
        ('a"b', "letters"),
        ("...", "letters"),
        ("x" * 41, "40"),
        ("random", "would hide Python's module"),
        ("no/mine", "Can't write"),
    ],
)
def test_new_replaces_nothing_and_refuses_a_bad_name(kibitz_, name, why):
    Path("mine.py").write_text("precious")
    code, _, err = kibitz_(f"new {name}")
    assert (code, why in err) == (2, True)
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("mine.py", "precious")]


@pytest.mark.parametrize(
    ("old", "new", "heading", "shown"),
    [
        ("for a new card.", "for {self.deck.top}.", "A leaked secret", "Deck"),
        ("card.rank * 2", "card.rank * 2 + card.suit", "A crash", "then tried: play"),
        ("deal(hand, TURNS)", "deal(hand, 99)", "A crash (2 players, at the start)", "can't deal"),
        ("deal(hand, TURNS)", "deal(hand, 1)", "A seat with no move", "Hand empty"),
    ],
)
def test_a_fault_has_a_record_that_opens(kibitz_, old, new, heading, shown):
    kibitz_("new mine")
    Path("mine.py").write_text(Path("mine.py").read_text().replace(old, new))
    code, out, _ = kibitz_("check mine.py --out faults")
    assert (code, heading in out) == (1, True)
    fault, command = (line.strip() for line in out.splitlines()[-2:])
    code, out, err = kibitz_(command.removeprefix("To see it: kibitz "))
    assert (code, err) == (0, "")
    assert shown in out
    assert fault.partition(":")[0] in " ".join(out.split())


@pytest.mark.exhaustive
def test_the_board_game_that_new_writes_is_sound(kibitz_):
    kibitz_("new grid --from board")
    code, out, _ = kibitz_("check grid.py")
    assert (code, "note" in out, out.splitlines()[-1]) == (0, False, "Grid is sound.")


def test_a_file_that_does_not_load_is_given_by_its_line(kibitz_):
    Path("mine.py").write_text("from kibitz import Gmae\n")
    assert kibitz_("check mine.py") == (
        2,
        "",
        "mine.py, line 1: kibitz has no `Gmae`. Did you mean Game?\n",
    )
