"""The public surface is what `surface.txt` lists: nothing goes, and nothing comes by accident.

Each line is one fact, so a compatible change only adds lines. Run this file to add them.
"""

import contextlib
import dataclasses
import inspect
import io
import json
import re
import sys
import tempfile
from enum import Enum
from pathlib import Path
from types import SimpleNamespace

import pytest
import typer

if __name__ == "__main__":
    sys.path.append(str(Path(__file__).parents[1]))

import kibitz
from kibitz.bots.learn.model import Checkpoint
from kibitz.cli.app import app, run
from kibitz.engine.loader.registry import built_in, built_in_names
from kibitz.engine.model.spelling import spelling
from kibitz.terminal.training import Training
from serving import Server
from support import CARAVAN

LISTING = Path(__file__).with_name("surface.txt")
MADE_BY_KIBITZ = {"Bot", "Game", "Hand", "InPlay", "Match", "Observation", "Pile", "Result", "Suit"}
# These are for Kibitz's own packages. The manual does not show them, so they are not promised.
_OF_BOARDS = {"give", "lines_to_edge", "links_at", "loop", "picture", "shape", "shifts", "steps"}
INTERNAL = {
    **dict.fromkeys(("kibitz.Grid", "kibitz.HexGrid", "kibitz.Map", "kibitz.Route"), _OF_BOARDS),
    "kibitz.CardLayout": {"origin"},
    "kibitz.Cell": {"line_to_edge", "next_to"},
    "kibitz.On": {"nothing"},
    "kibitz.scene.BoardView": {"has"},
    "kibitz.Match": {"config", "state", "read", "submit", "resume", "rewind", "observe_all"},
    "kibitz.Observation": {
        "view",
        "moves",
        "steps",
        "offer_steps",
        "log_length",
        "winning_team",
        "partial_move",
        "board_owners",
    },
}
OPERATORS = re.compile("__(add|and|contains|getitem|iter|le|len|lt|or|reversed|sub)__")
OPEN_ENDED = {"options", "position", "tables", "view"}  # their keys are a game's own, or wording


def signature(name, function):
    """What a caller must give, and then a line for each thing that they may."""
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    bare = [p.replace(annotation=p.empty) for p in parameters]
    yield f"{name}{inspect.Signature([p for p in bare if p.default is p.empty])}"
    for place, p in enumerate(bare, start=1):
        if p.default is not p.empty:
            how = "by keyword" if p.kind is p.KEYWORD_ONLY else f"as argument {place}"
            yield f"{name} takes {p} {how}"


def members(name, cls, instance=None):
    own = [base for base in cls.__mro__ if base.__module__.startswith("kibitz")]
    names = {key for base in own for key in (*vars(base), *inspect.get_annotations(base))}
    names |= {*(vars(instance) if instance else ()), *getattr(cls, "__members__", ())}
    for key in names - INTERNAL.get(name, set()):
        member = inspect.getattr_static(cls, key, None)
        if key.startswith("_"):
            yield from [f"{name}.{key}"] * bool(OPERATORS.fullmatch(key))
        elif inspect.isfunction(member):
            yield from signature(f"{name}.{key}", member)
        else:
            yield f"{name}.{key}" + (f" = {member.value!r}" if isinstance(member, Enum) else "")


def python():
    for module in (kibitz, kibitz.scene):
        for key in module.__all__:
            name, thing = f"{module.__name__}.{key}", getattr(module, key)
            is_class = inspect.isclass(thing)
            makes = dataclasses.is_dataclass(thing) or key in ("Card", "Cards")
            if inspect.isfunction(thing) or (makes and key not in MADE_BY_KIBITZ):
                yield from signature(name, thing)
            else:
                yield name
            if is_class:
                yield from members(name, thing)
    yield from signature("kibitz.Game's class line", kibitz.Game.__init_subclass__)
    match = kibitz.new_match(CARAVAN, seed=1)
    yield from members("kibitz.Match", kibitz.Match, match)
    yield from members("kibitz.Observation", kibitz.Observation, match.observe(0))
    env = kibitz.new_env(CARAVAN)
    yield from members("kibitz.new_env()", type(env), env)


def command(name, definition):
    def spelt(p):
        if p.param_type_name == "argument":
            return (p.metavar or p.name.upper()).strip("[].") + "..." * (p.nargs == -1)
        return "|".join(p.opts) + " VALUE" * (not p.is_flag) + "..." * p.multiple

    yield " ".join([name, *(spelt(p) for p in definition.params if p.required)])
    for p in definition.params:
        if not p.required:
            usual = "" if p.default is None or p.default is False else f", by default {p.default}"
            yield f"{name} takes {spelt(p)}{usual}"
    for key, inner in getattr(definition, "commands", {}).items():
        yield from command(f"{name} {key}", inner)


def variables():
    texts = (file.read_bytes() for file in Path(kibitz.__file__).parent.rglob("*.py"))
    names = {name.decode() for text in texts for name in re.findall(rb'"(KIBITZ_\w+)"', text)}
    return names - {"KIBITZ_INTERPRET_KERNELS"}  # That one is for debugging Kibitz itself.


def routes(server):
    served = server.http.get("/openapi.json").json()
    for path, methods in served["paths"].items():
        for method, route in methods.items():
            name = f"{method.upper()} {path}".replace("{table_id}", "{id}")
            query = [p for p in route.get("parameters", ()) if p["in"] == "query"]
            model = re.search(r'schemas/(\w+)"', json.dumps(route.get("requestBody")))
            body = served["components"]["schemas"][model[1]] if model else {}
            needed = [*body.get("required", ()), *(f"?{p['name']}" for p in query if p["required"])]
            yield f"{name} needs {', '.join(sorted(needed))}" if needed else name
            for key in (*body.get("properties", ()), *(f"?{p['name']}" for p in query)):
                yield from [f"{name} takes {key}"] * (key not in needed)


def games():
    for name in built_in_names():
        rules = built_in(name).spec
        yield f"{name} is version {rules.version}, by default for {rules.typical}"
        yield from (f"{name} is for {count}" for count in rules.seats)
        yield from (f"{name} has the move {verb.usage}" for verb in rules.clauses)
        yield from (f"{name} has the field {key}" for key in rules.fields)
        for key, option in rules.options.items():
            usual = spelling(option.default)
            yield f"{name} has the option {key}: {option.values}, by default {usual}"


def keys(name, data):
    if isinstance(data, list):
        yield from (line for item in data for line in keys(f"{name}[]", item))
    for key, value in data.items() if isinstance(data, dict) else ():
        yield f"{name}.{key}"
        yield from () if key in OPEN_ENDED else keys(f"{name}.{key}", value)


def outputs(folder):
    """A head start is a flaw that any bot shows, so that no list of findings is empty."""

    def printed(name, *flags):
        usual = [str(CARAVAN), "--players", "2", "--jobs", "1", "--games", "24", "--seed", "1"]
        usual += ["--set", "days=1", "--set", "head_start=99", "--bots", "search:2"]
        with contextlib.redirect_stdout(io.StringIO()) as out:
            assert run([name, *usual, *flags]) == 0
        return out.getvalue()

    for name, *flags in (
        ["simulate"],
        ["compare", "--try", "head_start=0"],
        ["tune", "--vary", "head_start=0,99", "--trials", "4"],
    ):
        yield from keys(f"{name} --json ", json.loads(printed(name, *flags, "--json")))
    printed("playtest", "--out", str(folder))
    yield from (f"playtest writes {path.name}" for path in folder.glob("[!.]*"))
    yield from keys("report.json ", json.loads((folder / "report.json").read_bytes()))
    for sheet in ("games.csv", "cards.csv"):
        columns = (folder / sheet).read_text(encoding="utf-8-sig").partition("\n")[0].split(",")
        yield from (f"{sheet} has {column}" for column in columns)
    match = kibitz.new_match(CARAVAN, seed=1)
    model = SimpleNamespace(games=2, curve=[Checkpoint(1, 0, 0, 0), Checkpoint(2, 0, 0, 0)])
    training = Training(match.config.loaded, 2, match.config.options, 1, model, False)
    yield from keys("train --json ", training.to_json())  # A real course would take too long.
    yield from keys("Observation.to_json() ", match.observe(0).to_json())


def surface(server, folder):
    sections = {
        "python": python(),
        "command": command("kibitz", typer.main.get_command(app)),
        "variable": variables(),
        "route": routes(server),
        "game": games(),
        "output": outputs(folder),
    }
    return {f"{section}: {line}" for section, lines in sections.items() for line in lines}


def listed():
    return set(LISTING.read_text(encoding="utf-8").splitlines())


def test_the_surface_is_as_listed(server, tmp_path):
    now, promised = surface(server, tmp_path), listed()
    if gone := promised - now:
        pytest.fail("These were promised, and are gone or changed:\n" + "\n".join(sorted(gone)))
    if new := now - promised:
        how = "If these are meant to be public for ever, run tests/promises/test_surface.py:\n"
        pytest.fail(how + "\n".join(sorted(new)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, Server(Path(scratch)) as running:
        now, promised = surface(running, Path(scratch, "report")), listed()
    print("\n".join(f"added {line}" for line in sorted(now - promised)) or "Nothing is new.")
    LISTING.write_bytes("".join(f"{line}\n" for line in sorted(now | promised)).encode())
