"""A playtest replaces only what a playtest wrote, and all of it or none."""

from pathlib import Path

import pytest

from kibitz import KibitzError
from kibitz.lab.report.files import write_all


def report(word, *examples):
    return dict.fromkeys(["report.html", "report.json", "games.csv", *examples], word)


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and path.name[0] != ".")
    return {path.relative_to(folder).as_posix(): path.read_text() for path in paths}


def test_an_earlier_report_is_replaced_whole_and_other_files_stay(tmp_path):
    write_all(tmp_path, report("old", "examples/one.json", "examples/two.json"))
    mine = {"examples/2-players-game-at-the-club.json": "mine", "examples/two.json": "edited"}
    for name, text in mine.items():
        (tmp_path / name).write_text(text)
    write_all(tmp_path, report("new", "examples/three.json"))
    assert files_in(tmp_path) == report("new", "examples/three.json") | mine


@pytest.mark.parametrize("name", ["games.csv", "report.html", "examples/one.json"])
@pytest.mark.parametrize("after_a_playtest", [False, True])
def test_a_file_of_the_user_s_is_never_replaced(tmp_path, name, after_a_playtest):
    if after_a_playtest:
        write_all(tmp_path, report("old", "examples/one.json"))
    (tmp_path / "examples").mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    before = files_in(tmp_path)
    with pytest.raises(KibitzError, match=f"already has {name}, .* another folder with --out"):
        write_all(tmp_path, report("new", "examples/one.json"))
    assert files_in(tmp_path) == before


@pytest.mark.parametrize("failing", range(1, 16))
def test_a_failure_at_any_rename_leaves_the_earlier_report(tmp_path, monkeypatch, failing):
    write_all(tmp_path, old := report("old", "examples/one.json"))
    replace, calls = Path.replace, iter(range(1, 99))

    def flaky(path, target):
        if next(calls) == failing:
            raise OSError(28, "No space left on device")
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", flaky)
    with pytest.raises(KibitzError, match="no space left"):
        write_all(tmp_path, report("new", "examples/two.json"))
    assert files_in(tmp_path) == old
    write_all(tmp_path, report("new"))
    assert files_in(tmp_path) == report("new")
