"""Measurements of the table, on a phone and on a desktop, with names that are long and alike."""

import random
from pathlib import Path

import pytest
from playwright.sync_api import expect

from serving import Server, eventually
from support import FIXTURES, HEARTS

MEASURES = Path(__file__).with_name("layout.js")
CURIOS = Path(__file__).with_name("curios.py")
PHONE, DESKTOP = (390, 720), (1280, 760)
NARROW, SIDEWAYS = (320, 568), (844, 390)
NAMES = [
    "Alexandria Montgomery-Featherstonehaugh",
    "Alexandria Montague-Featherstonehaugh",
    "Christopher Wolfeschlegelsteinhausen",
    "Christophe Wolfeschlegelsteinhausen",
    "Maximiliana Oyelaran the first",
    "Maximiliana Oyelaran the second",
    "W" * 40,
    "M" * 40,
    "Wilhelmina van der Westhuizen",
    "Bo",
]
GAMES = {
    "bailout": ((2, 8), {"max_rounds": 2}),
    "bidwar-blackjack": ((2, 8), {"hands": 2, "splitting": True, "insurance": True}),
    "christmas-shop-assistant": ((2, 10), {"rounds": 2}),
    "nuke-nations": ((2, 8), {"turns": 2}),
    "one-mans-trash": ((3, 6), {"max_turns": 2}),
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """A server whose tables all have one seed, so that each run measures the same deals."""
    games = [FIXTURES / "allotment.py", FIXTURES / "towpath.py", CURIOS, HEARTS]
    seeded = "import secrets; secrets.randbits = lambda bits: 1"
    with Server(tmp_path_factory.mktemp("layout"), *games, first=seeded) as running:
        yield running


def sit_down(server, person, game, players, options=None):
    """A table of people, and the first of them at a touch screen that holds each reveal."""
    table = server.table(game, players, people=0, options=options or {})
    for name in NAMES[:players]:
        table.join(name)
    ann = person(phone=True)
    ann.context.add_init_script("localStorage.preferences = '{\"hold\": true}'")
    ann.context.add_init_script(path=MEASURES)
    return table, ann.sit(table, 0)


def resize(ann, size):
    ann.page.set_viewport_size({"width": size[0], "height": size[1]})
    ann.page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")


def measure(ann, moment):
    for size in (DESKTOP, PHONE):
        resize(ann, size)
        faults = ann.page.evaluate("layoutFaults()")
        if ann.page.locator(".action-bar.mine").count():
            faults += ann.page.evaluate("tapFaults(true)")
        assert not faults, f"{moment} at {size}: " + "; ".join(faults[:6])


def catch_up(table, ann):
    """Wait until the page shows the table as it is. Measure any reveal on the way."""

    def is_current():
        if ann.button("Go on").is_visible():
            measure(ann, "a reveal")
            ann.press("Go on")
            return False
        return ann.page.locator(".story li").count() == told and shows.is_visible()

    view = table.view(0, log_from=0)
    told, shows = (
        len(view["log"]),
        ann.page.locator(".over" if view["result"] else ".action-bar.mine"),
    )
    eventually(is_current, 30)


def some_move(picker, legal):
    """Each kind of move is as likely as the next, but nobody leaves the table emptier by choice."""
    moves = [move for move in legal if move not in ("fold", "pass")] or legal
    kind = picker.choice(sorted({move.split()[0] for move in moves}))
    return picker.choice([move for move in moves if move.split()[0] == kind])


@pytest.mark.parametrize(
    ("game", "players"), [(game, n) for game, (counts, _) in GAMES.items() for n in counts]
)
def test_nothing_is_clipped_overlapping_or_moved_by_a_tap(server, person, game, players):
    table, ann = sit_down(server, person, game, players, GAMES[game][1])
    picker, measured = random.Random(1), set()
    while to_act := table.view()["to_act"]:
        view = table.view(to_act[0])
        kinds = frozenset(move.split()[0] for move in view["legal_moves"])
        if to_act[0] == 0 and (kinds not in measured or game == "nuke-nations"):
            measured.add(kinds)
            catch_up(table, ann)
            measure(ann, view["prompt"])
            assert table.view(0)["legal_moves"] == view["legal_moves"], "a first tap made a move"
        move = some_move(picker, view["legal_moves"])
        if game == "nuke-nations":  # Everyone has Missiles to fire, and the first nation spies.
            move = move.partition(";")[0] + ("; arm" if to_act[0] else "; spy Brisk")
        table.move(to_act[0], move).raise_for_status()
    catch_up(table, ann)
    measure(ann, "the end")
    assert measured


@pytest.mark.parametrize(("game", "players"), [("hearts", 4), ("allotment", 2), ("towpath", 4)])
def test_a_designer_s_game_fits_too(server, person, game, players):
    table, ann = sit_down(server, person, game, players)
    table.play_on(6)
    while 0 not in table.view()["to_act"]:
        table.play_on(1)
    catch_up(table, ann)
    measure(ann, game)


def test_cards_with_long_names_stay_whole_and_in_their_panels(server, person):
    table, ann = sit_down(server, person, "curios", 7)
    catch_up(table, ann)
    measure(ann, "curios")
    for cabinet in (".panel.mine .minor", ".panels .panel:first-child .minor"):
        expect(ann.page.locator(f"{cabinet} .counted .count")).to_have_text(["×3"] * 3)
    tags = ann.page.locator(".panel.mine .minor [data-tag]")
    assert tags.evaluate_all("tags => tags.map(tag => tag.dataset.tag)") == [
        "Melancholy",
        "Barometer",
        "Teapot",
    ]


def test_the_labels_of_a_busy_map_cover_no_nation_and_no_other_label(server, person):
    table, ann = sit_down(server, person, "nuke-nations", 8)
    for seat, target in enumerate([3, 6, 5, 2, 0, 6, 2, 3]):
        nation = ["Aurel", "Brisk", "Corvo", "Dunmar", "Elva", "Fenn", "Galt"][target]
        table.move(seat, f"inspect {nation}; arm").raise_for_status()
    catch_up(table, ann)
    expect(ann.page.locator("text.arrow")).to_have_count(8)
    measure(ann, "eight inspections")


def test_a_lone_rival_s_name_has_the_width_of_the_board(server, person):
    table = server.table("bailout", 2, people=0)
    for name in ("Alexandria Montgomery", "Alexandria Montague"):
        table.join(name)
    ann = person(phone=True).sit(table, 0)
    resize(ann, PHONE)
    expect(ann.page.locator(".panel .person")).to_have_text(["You", "Alexandria Montague"])
    expect(ann.page.locator(".panel [data-short]")).to_have_count(0)


def test_names_are_shortened_to_whole_words_and_are_always_told_apart(server, person):
    _, ann = sit_down(server, person, "bailout", 2)

    def shorten(names, room):
        return ann.page.evaluate(
            """async ([names, room]) => {
                const { abbreviate } = await import("/static/js/pieces/abbreviate.js");
                return names.map(name => abbreviate(name, names, text => [...text].length <= room));
            }""",
            [names, room],
        )

    alike = ["Christopher Robinson", "Christopher Robertson", "Alexander the Great"]
    assert shorten(alike, 21) == alike
    assert shorten(alike, 12) == ["C. Robinson", "C. Robertson", "Alexander"]
    assert shorten(alike, 9) == ["Robinson", "Robertson", "Alexander"]
    assert shorten(alike, 6) == ["Robin…", "Rober…", "Great"]
    assert shorten(["Maximiliana", "Maximilian"], 8) == ["Maxi…ana", "Maxi…ian"]
    names = [*NAMES, *alike, "🎲" * 30, *(f"{'a' * 15}{middle}{'z' * 15}" for middle in "bc")]
    owners = {}
    for room in range(5, 41):
        for name, short in zip(names, shorten(names, room), strict=True):
            assert len(short) <= room
            assert short.count("…") <= 1
            assert owners.setdefault(short, name) == name


def test_on_the_smallest_screens_the_table_scrolls_to_whoever_is_named(server, person):
    table, ann = sit_down(server, person, "christmas-shop-assistant", 10)
    for size in (SIDEWAYS, NARROW):
        resize(ann, size)
        assert ann.page.evaluate("tapFaults(false)") == []
        expect(ann.button("Pass")).to_be_in_viewport(ratio=1)
    ann.page.set_viewport_size({"width": 320, "height": 480})
    player = max(seat for seat in range(1, 10) if len(table.view(seat)["legal_moves"]) > 1)
    for seat in range(10):
        table.move(seat, table.view(seat)["legal_moves"][0] if seat == player else "pass")
    expect(ann.prompt).to_have_text(f"{NAMES[player]} won the shopper.")
    expect(ann.page.locator(".panel.named")).to_contain_text(NAMES[player])
    expect(ann.page.locator(".panel.named")).to_be_in_viewport(ratio=0.99)
    expect(ann.page.locator("[data-more-above], [data-more-below]")).to_have_count(1)


def test_the_measures_notice_a_layout_that_is_broken(server, person):
    _, ann = sit_down(server, person, "bidwar-blackjack", 2)
    ann.wait_to_move()
    breaks = {
        "off the screen": ".own-pane .panel { translate: 300px }",
        "overlaps": ".panel .figure + .figure { position: absolute; inset: 0 }",
        "is cut": ".move { overflow: hidden; flex: 0 0 20px }",
        "moves the table": ".description { height: 200px }",
    }
    for fault, rule in breaks.items():
        ann.page.evaluate(
            "rule => document.styleSheets[0].insertRule(rule)", rule.replace(" }", " !important }")
        )
        assert fault in " ".join(ann.page.evaluate("[...layoutFaults(), ...tapFaults(false)]"))
        ann.page.evaluate("document.styleSheets[0].deleteRule(0)")
