"""A game's files are run, hashed and kept together."""

import pickle
import shutil

import pytest

import kibitz
from kibitz.engine.loader.bundle import Bundle
from kibitz.engine.loader.registry import find_game, load_portable
from kibitz.engine.play.config import MatchConfig
from kibitz.engine.play.match import Match

BODY = """
    @move
    def stop(self, seat):
        self.end("done")
    def score(self, seat):
        return helpers.BONUS + DECK["Imp"].power
"""


@pytest.fixture
def path(game_file, tmp_path):
    (tmp_path / "helpers.py").write_text("BONUS = 10\n")
    (tmp_path / "decks").mkdir()
    (tmp_path / "decks" / "cards.csv").write_text("Name,Power\nImp,1\n")
    top = "import helpers; DECK = read_cards('decks/cards.csv')"
    return game_file(BODY, top=top, head="players=1, cards=DECK")


def played(loaded):
    match = Match(MatchConfig.checked(loaded, 1, 1, None))
    match.play(0, "stop")
    return match


def test_the_bundle_plays_without_the_files(path, tmp_path):
    loaded = find_game(path)
    assert [name for name, _ in loaded.bundle.files] == [
        "mine.py",
        "helpers.py",
        "decks/cards.csv",
    ]
    shutil.rmtree(tmp_path)
    copy = load_portable(pickle.loads(pickle.dumps(loaded.portable)))
    assert (copy.version, played(copy).result.scores) == (loaded.version, (11,))


@pytest.mark.parametrize(
    ("file", "text", "score"),
    [("helpers.py", "BONUS = 20\n", 21), ("decks/cards.csv", "Name,Power\nImp,2\n", 12)],
)
def test_an_edit_to_any_file_makes_other_rules(path, file, text, score):
    record = played(find_game(path)).record()
    (path.parent / file).write_text(text)
    assert played(find_game(path)).result.scores == (score,)
    with pytest.raises(kibitz.KibitzError, match="made under different rules"):
        kibitz.replay(record, path)


def test_a_new_name_a_mark_or_other_line_ends_are_the_same_rules(path):
    version, other = find_game(path).version, path.with_name("other.py")
    other.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert find_game(other).version == version


def test_two_games_keep_their_own_modules_of_one_name(path, tmp_path_factory):
    elsewhere = shutil.copytree(path.parent, tmp_path_factory.mktemp("other") / "game")
    (elsewhere / "helpers.py").write_text("BONUS = 50\n")
    games = find_game(path), find_game(elsewhere / "mine.py")
    assert [played(loaded).result.scores for loaded in games] == [(11,), (51,)]


def test_a_fault_in_a_module_is_given_by_its_own_line(path):
    (path.parent / "helpers.py").write_text("\nBONUS = ten\n")
    with pytest.raises(kibitz.KibitzError, match=r"^helpers\.py, line 2: nothing is named `ten`"):
        find_game(path)


def test_a_missing_deck_is_blamed_on_the_line_that_reads_it(path):
    (path.parent / "decks" / "cards.csv").unlink()
    with pytest.raises(kibitz.KibitzError, match=r"^mine\.py, line 2: .*cards\.csv: no such file"):
        find_game(path)


def test_a_stored_game_reads_no_file_from_the_disk(path, monkeypatch):
    monkeypatch.chdir(path.parent)
    with pytest.raises(kibitz.KibitzError, match="is not among the game's files"):
        load_portable(Bundle(find_game(path).bundle.files[:2]))


def test_a_game_has_only_so_many_files(game_file, tmp_path):
    for number in range(50):
        (tmp_path / f"m{number}.py").touch()
    with pytest.raises(kibitz.KibitzError, match="at most 50 files"):
        find_game(game_file("pass", top="; ".join(f"import m{n}" for n in range(50))))
