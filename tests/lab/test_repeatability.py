"""With bots that learn, a seed gives the same files however the run is shared out or cut up."""

import gc
import tracemalloc
from pathlib import Path

import pytest
from measuring import AIMLESS, TINY_EFFORT, totals_of, variant_of

from kibitz.cli.app import run
from kibitz.lab.measure.experiment import Experiment, Treatment
from kibitz.lab.measure.running import Blocks
from kibitz.lab.measure.strategies import Strategy
from kibitz.lab.measure.totals import Totals
from support import ALLOTMENT, MARKET

pytestmark = pytest.mark.statistical


@pytest.fixture
def playtest(tmp_path, monkeypatch):
    monkeypatch.setenv("KIBITZ_EFFORT", str(TINY_EFFORT))
    monkeypatch.setattr("kibitz.lab.measure.sizing._MAX_BLOCK", 16)

    def files(name, *flags):
        folder = tmp_path / name
        run(["playtest", ALLOTMENT, "--games", "150", "--out", str(folder), *flags])
        paths = (path for path in folder.rglob("*.*") if path.name[0] != ".")
        return {path.relative_to(folder): path.read_bytes() for path in paths}

    return files


def test_the_files_are_the_same_for_any_jobs(playtest):
    one = playtest("one", "--jobs", "1")
    assert one == playtest("three", "--jobs", "3")
    assert one[Path("games.csv")] != playtest("other", "--seed", "2")[Path("games.csv")]


def test_the_files_are_the_same_after_an_interruption(playtest, monkeypatch):
    flags = "--jobs", "1", "--seed", "3"
    played, play, add = [], Blocks._play, Totals.add
    monkeypatch.setattr(Blocks, "_play", lambda *given: played.append(1) or play(*given))
    whole, blocks = playtest("whole", *flags), len(played)

    def interrupt_the_main_games(totals, *block):
        if totals.games > 40 and len(totals.treatments) > 3 and totals.experiment.has_control:
            raise KeyboardInterrupt
        return add(totals, *block)

    with monkeypatch.context() as patch:
        patch.setattr(Totals, "add", interrupt_the_main_games)
        assert not playtest("resumed", *flags)
    played.clear()
    assert playtest("resumed", *flags) == whole
    assert 0 < len(played) < blocks


def test_memory_does_not_grow_with_compiled_games(monkeypatch):
    monkeypatch.setattr("kibitz.lab.run.scheduler._BATCH_SECONDS", 0)
    ban = Treatment(AIMLESS, AIMLESS, Strategy("never", "apples"))
    experiment = Experiment(variant_of(MARKET), 1, AIMLESS, (ban,), block=200, replay_every=200)

    def peak(games):
        gc.collect()
        tracemalloc.start()
        assert totals_of(experiment, games).games == games
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    peak(200)
    assert peak(12_000) < 1.2 * peak(2_000)
