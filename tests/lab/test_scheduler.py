"""A long run saves its progress, and goes on from there after an interruption."""

from contextlib import suppress
from dataclasses import dataclass, field

import pytest

from kibitz import KibitzError
from kibitz.lab.run import scheduler as scheduling
from kibitz.lab.run.scheduler import Scheduler


@dataclass
class Squares:
    played: list = field(default_factory=list, repr=False)
    compiled = True

    def __call__(self, numbers):
        self.played += numbers
        return [number**2 for number in numbers]


@pytest.fixture(autouse=True)
def runs(tmp_path, monkeypatch):
    monkeypatch.setenv("KIBITZ_CACHE_DIR", str(tmp_path))
    return tmp_path / "runs"


def run(task, games, stop_after=None):
    found = []
    with suppress(KeyboardInterrupt), Scheduler(1) as scheduler:
        for batch in scheduler.results(task, games):
            found += batch
            if stop_after and len(found) >= stop_after:
                raise KeyboardInterrupt
    return found


@pytest.mark.parametrize("torn", [b"", b"[999,[1,2", b"\x00\x00\n"])
def test_an_interrupted_run_goes_on_from_where_it_stopped(runs, torn):
    done = len(run(Squares(), 1000, stop_after=50))
    with next(runs.glob("*.jsonl")).open("ab") as checkpoint:
        checkpoint.write(torn)
    done = len(run(Squares(), 1000, stop_after=done + 1))
    rest = Squares()
    assert run(rest, 1000) == [number**2 for number in range(1000)]
    assert rest.played == list(range(done, 1000))
    assert list(runs.iterdir()) == []


@pytest.mark.parametrize("damage", [lambda line: line.replace(b"]]", b"9]]"), lambda line: b""])
def test_a_run_goes_on_from_before_a_damaged_or_missing_line(runs, damage):
    run(Squares(), 1000, stop_after=50)
    checkpoint = next(runs.glob("*.jsonl"))
    first, second, *others = checkpoint.read_bytes().splitlines(keepends=True)
    checkpoint.write_bytes(b"".join([first, damage(second), *others]))
    rest = Squares()
    assert run(rest, 1000) == [number**2 for number in range(1000)]
    assert rest.played == list(range(1, 1000))


def test_another_request_or_another_version_starts_afresh(monkeypatch):
    run(Squares(), 1000, stop_after=50)
    run(longer := Squares(), 1001)
    monkeypatch.setattr("kibitz.lab.run.checkpoint.code_version", lambda: "edited")
    run(edited := Squares(), 1000)
    assert longer.played[0] == edited.played[0] == 0


def test_a_run_needs_no_cache(runs):
    runs.write_text("in the way")
    assert run(Squares(), 4) == [0, 1, 4, 9]


def test_a_worker_with_other_code_is_refused():
    with pytest.raises(KibitzError, match="another version of Kibitz"):
        scheduling._run_batch(Squares(), range(1), "other")
