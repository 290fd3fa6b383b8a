"""The benchmark of broken cards: its games, its table of faults and its totals."""

import csv
import importlib
import json
import random
from pathlib import Path
from types import SimpleNamespace

import pytest

import kibitz


@pytest.fixture
def benchmark(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "benchmarks")
    return importlib.import_module("card_faults")


@pytest.fixture
def run(benchmark, monkeypatch, capsys):
    """Runs the benchmark with each playtest replaced by the next of some stated reports."""

    def run(arguments, *reports):
        commands = []

        def playtest(command, **_):
            out = Path(command[command.index("--out") + 1])
            out.mkdir()
            findings = [{"kind": kind, "card": card} for kind, card in reports[len(commands)]]
            (out / "report.json").write_text(
                json.dumps({"findings": [{"kind": "seat"}, *findings]})
            )
            commands.append(" ".join(command))
            return SimpleNamespace(returncode=0)

        monkeypatch.setattr(benchmark, "subprocess", SimpleNamespace(run=playtest))
        benchmark.main(arguments.split())
        return commands, capsys.readouterr().out

    return run


def test_each_fault_moves_an_attribute_of_its_own_card_the_right_way(benchmark):
    assert len({(fault.game, fault.card) for fault in benchmark.FAULTS}) == 24
    for fault in benchmark.FAULTS:
        sheet = csv.DictReader((benchmark.FOLDER / f"{fault.game}.csv").read_text().splitlines())
        [row] = [row for row in sheet if row["Name"] == fault.card]
        written = int(row[fault.attribute.title()])
        assert fault.value > written if fault.kind == benchmark.STRONG else fault.value < written


def test_every_game_plays_to_its_end(benchmark):
    for game, settings in (benchmark.BALANCED | benchmark.NULL).values():
        options = dict(setting.split("=") for setting in settings)
        match = kibitz.new_match(str(benchmark.FOLDER / f"{game}.py"), seed=1, options=options)
        choose = random.Random(1).choice
        while match.to_act and match.moves_made < 80:
            match.play(match.to_act[0], choose(match.legal_moves(match.to_act[0])))
        assert match.result, game


def test_a_fault_counts_as_named_only_with_the_right_kind(run):
    commands, printed = run(
        "planted guilds --games 500 --bots easy",
        [("strong-card", "Minstrel")],
        [("weak-card", "Shrine"), ("strong-card", "Manor")],
        [("strong-card", "Goldsmith")],
        [],
    )
    assert "--games=500 --bots=easy --set Minstrel.points=15 --seed 1" in commands[0]
    assert "Manor.glory=30 | strong-card | 1 | yes | no | Shrine (weak) |" in printed
    assert "| total | weak-card |  | 0 of 2 | 0 of 2 | 1 |" in printed
    assert "| total | both |  | 2 of 4 | 1 of 4 | 2 |" in printed


def test_a_report_that_names_two_sound_cards_is_one_false_alarm(run):
    both = [("strong-card", "Ash"), ("weak-card", "Elm")]
    commands, printed = run("null twins-dealt --seeds 2", [], both)
    assert "--set form=dealt --seed 2" in commands[1]
    assert "| twins-dealt | 1 of 2 (50%) | 1 × Ash (strong), 1 × Elm (weak) |" in printed
