"""A real Dask scheduler and workers, on loopback, in a folder that has no copy of the game."""

import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import distributed
import pytest

from kibitz.lab.run.scheduler import Scheduler
from kibitz.lab.simulation import Simulation
from serving import eventually
from support import MARKET


@pytest.fixture
def own_cache():
    """Whether the workers start with an empty cache, as they would on another machine."""
    return False


@pytest.fixture
def cluster(tmp_path, own_cache):
    folder, started = tmp_path / "elsewhere", []
    folder.mkdir()
    env = os.environ | ({"KIBITZ_CACHE_DIR": str(folder / "cache")} if own_cache else {})

    def start(program, *arguments):
        command = [sys.executable, "-m", f"distributed.cli.dask_{program}", *arguments]
        command += ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        started.append(subprocess.Popen(command, cwd=folder, env=env, stderr=subprocess.DEVNULL))

    start("scheduler", "--port", "0", "--scheduler-file", "at.json")
    for _ in range(2):
        start("worker", "--scheduler-file", "at.json", "--nthreads", "3", "--no-nanny")
    try:
        note = folder / "at.json"
        eventually(lambda: note.exists() and note.read_text().endswith("}"))
        yield json.loads(note.read_text())["address"], started[1:]
    finally:
        for process in started:
            process.kill()
            process.wait()


def test_a_cluster_gives_the_local_result_even_if_a_worker_dies(kibitz_, cluster):
    address, workers = cluster
    with distributed.Client(address) as client:
        client.wait_for_workers(2)
    shutil.copy(MARKET, "market.py")
    line = "playtest market.py --games 30 --bots search:4"
    kibitz_(f"{line} --out here --jobs 1")
    assert kibitz_(f"{line} --out there --cluster {address}").code == 0
    assert Path("here/report.json").read_text() == Path("there/report.json").read_text()

    plan = Simulation.create("market.py", 2, {}, ["search:4"], 3)
    with Scheduler(cluster=address) as scheduler:
        for total in plan.run(400, scheduler):
            if total.games > 20:
                workers[0].kill()
    assert workers[0].poll() is not None
    assert total == plan.tally(range(400))


def test_a_user_s_bot_gives_one_result_on_workers_with_several_threads(kibitz_, cluster):
    shutil.copy(MARKET, "market.py")
    Path("dice.py").write_text(
        "import random, time\n"
        "class Dice:\n"
        "    def choose(self, seen):\n"
        "        time.sleep(0.0001)\n"
        "        return random.choice(seen.legal_moves)\n"
    )
    line = "simulate market.py --bots dice.py,random --games 60 --seed 1 --json"
    here, there = kibitz_(f"{line} --jobs 1"), kibitz_(f"{line} --cluster {cluster[0]}")
    assert json.loads(there.out) == json.loads(here.out)


def test_a_scheduler_that_is_not_there_is_an_error(kibitz_, monkeypatch):
    monkeypatch.setattr("kibitz.lab.run.pools._CONNECT_SECONDS", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        outcome = kibitz_(f"simulate {MARKET} --cluster {address}")
    assert (outcome.code, "There is no Dask scheduler at" in outcome.err) == (2, True)


@pytest.mark.parametrize("own_cache", [True])
def test_bots_that_learn_give_one_result_on_any_workers(kibitz_, cluster, monkeypatch):
    """The cluster's workers were started with an effort of 0, and must learn for themselves."""
    monkeypatch.setenv("KIBITZ_EFFORT", "0.01")
    shutil.copy(MARKET, "market.py")
    places = ["--jobs 1", "--jobs 2", f"--cluster {cluster[0]}"]
    line = "simulate market.py --set days=4 --bots easy,medium --games 40 --seed 1 --json"
    totals = [json.loads(kibitz_(f"{line} {place}").out) for place in places]
    assert all(totals[0]["effort"])
    assert totals == [totals[0]] * 3

    for number, place in enumerate(places):
        assert (
            kibitz_(f"playtest market.py --set days=4 --games 30 --out {number} {place}").code == 0
        )
    reports = [json.loads(Path(str(number), "report.json").read_text()) for number in range(3)]
    assert reports[0]["studies"][0]["bots"].startswith("learnt:")
    assert reports == [reports[0]] * 3
    assert len({Path(str(number), "games.csv").read_text() for number in range(3)}) == 1


def test_a_changed_card_reaches_the_workers(kibitz_, cluster):
    line = "simulate bailout --bots search:1 --games 4 --seed 1 --set max_rounds=5 --json"
    changed = f"{line} --set Oriental-Avenue.price=990 --set Baltic-Avenue.price=990"
    here, there = kibitz_(f"{changed} --jobs 1"), kibitz_(f"{changed} --cluster {cluster[0]}")
    assert json.loads(there.out) == json.loads(here.out)
    assert json.loads(there.out)["mean_score"] != json.loads(kibitz_(line).out)["mean_score"]
