"""The manual's examples run, and its limits and names are the product's."""

import doctest
import re
import textwrap
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

import kibitz
from kibitz.bots.background import limits as learning_limits
from kibitz.chat import limits as chat_limits
from kibitz.compiler import cells
from kibitz.engine import limits
from kibitz.hosting import limits as table_limits
from kibitz.web import limits as web_limits
from support import assert_paths_agree, finished

ROOT = Path(__file__).parents[1]
GUIDE = [
    f"docs/{name}.md"
    for name in ("writing-games", "state", "moves", "turns", "cards", "secrets", "options", "bots")
] + ["docs/effects.md", "docs/teams.md", "docs/boards.md", "docs/card-faces.md"]


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def nodes(markdown, kind):
    tree = SyntaxTreeNode(MarkdownIt().enable("table").parse(markdown))
    return [node for node in tree.walk() if node.type == kind]


def cells_of(page):
    return [cell.children[0].content for cell in nodes(read(page), "td")]


def examples(page, language="python"):
    return [node.content for node in nodes(read(page), "fence") if node.info == language]


def guide_games():
    """Each example with a whole game file. A short one joins the class of the game before it."""
    for page in GUIDE:
        game = None
        for number, example in enumerate(examples(page), start=1):
            if "(Game, " in example:
                source = game = example
            else:
                source = game + "\n" + textwrap.indent(example, "    ")
            name = f"{Path(page).stem}-{number}"
            marks = [pytest.mark.exhaustive] * (source.count(": Cards") > 1)  # Big moves are slow.
            yield pytest.param(example, source, id=name, marks=marks)


@pytest.mark.parametrize(
    "code",
    examples("README.md") + examples("docs/python.md") + examples("docs/pettingzoo.md"),
    ids=lambda _: "",
)
def test_an_example_runs(code):
    names = {}
    exec(code, names)
    assert (names.get("match") or names["env"].match).moves_made


def test_the_example_game_plays_and_compiles(tmp_path):
    path = tmp_path / "highest.py"
    path.write_text(examples("docs/writing-games.md")[0])
    assert sum(assert_paths_agree(path, 3, {}, seed=1).result.scores) == 5


@pytest.mark.parametrize(("example", "source"), list(guide_games()))
def test_an_example_game_ends_and_makes_every_move_shown(example, source, tmp_path):
    path = tmp_path / "example.py"
    path.write_text(source, encoding="utf-8")
    records = [finished(kibitz.new_match(path, seed=seed), seed).record() for seed in range(3)]
    moves = [entry["move"] for record in records for entry in record["moves"]]
    made = {clause for move in moves for clause in move.split("; ")}
    assert all(record["result"] for record in records)
    for method in re.findall(r"@move.*\n *def (\w+)", example):
        verb = method.replace("_", " ").strip()
        assert any(clause.startswith(verb) for clause in made), verb


@pytest.mark.parametrize("page", ["cards.md", "boards.md"])
def test_the_answers_shown_are_right(page):
    session = "\n".join(examples(f"docs/{page}", "pycon"))
    test = doctest.DocTestParser().get_doctest(session, dict(vars(kibitz)), page, None, 0)
    failed, attempted = doctest.DocTestRunner().run(test)
    assert attempted
    assert not failed


def test_every_limit_is_stated():
    stated = [cell for cell in cells_of("docs/limits.md") if cell.replace(",", "").isdecimal()]
    modules = map(vars, (limits, table_limits, web_limits, chat_limits, learning_limits))
    values = [v for names in modules for name, v in names.items() if name.isupper()]
    values.append(cells.MAX_DEPTH)
    assert sorted(stated) == sorted(f"{value:,}" for value in values)


def test_every_public_name_is_in_the_manual():
    manual = "".join(map(read, ["docs/python.md", *GUIDE]))
    code = " ".join(re.findall(r"```.*?```|`[^`]+`", manual, re.DOTALL))
    names = set(kibitz.__all__)
    assert names - set(re.findall(r"\w+", code)) == set()


def test_every_public_route_is_in_the_manual(server):
    paths = server.http.get("/openapi.json").json()["paths"]
    served = {f"{method.upper()} {path}" for path, methods in paths.items() for method in methods}
    stated = [c.strip("`") for c in cells_of("docs/http.md") if re.fullmatch(r"`[A-Z]+ /\S+`", c)]
    assert {route.replace("{id}", "{table_id}") for route in stated} == served


def test_every_link_between_pages_leads_somewhere():
    root = Path(__file__).parents[1]
    pages = [*root.glob("*.md"), *root.glob("docs/*.md"), *root.glob("src/**/*.md")]
    broken = []
    for page in pages:
        text = page.read_text(encoding="utf-8")
        links = [node.attrs["href"] for node in nodes(text, "link")]
        links += [node.attrs["src"] for node in nodes(text, "image")]
        for link in (link for link in links if "://" not in link):
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {link}")
    assert len(pages) > 20
    assert broken == []


def anchors(page):
    headings = [h.children[0].content for h in nodes(page.read_text(encoding="utf-8"), "heading")]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
