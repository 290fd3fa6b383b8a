"""Version marks, printing only what changed, and sharing a folder with the user's own files."""

import json
import re
import sys
from pathlib import Path

import pytest

from print_shop import text_of

BEFORE = """{
    Card("Same", text="Stays."): 2, Card("Worded", text="Old."): 2, Card("Drawn", art="art.png"): 1,
    Card("More", cost=1): 1, Card("Fewer", cost=1): 3, Card("Gone", cost=1): 2,
}"""
AFTER = """{
    Card("Fresh", cost=1): 1, Card("Same", text="Stays."): 2, Card("Worded", text="New."): 2,
    Card("Drawn", art="art.png"): 1, Card("More", cost=1): 4, Card("Fewer", cost=1): 2,
}"""


def test_only_the_changes_are_printed_again(shop):
    shop.picture("art.png", "red")
    shop.game(BEFORE)
    shop.print()
    shop.picture("art.png", "blue")
    shop.game(AFTER)
    assert shop.print("--changed-since out", out="next").splitlines()[:4] == [
        "New: Fresh.",
        "Changed, so replace every copy: Worded and Drawn.",
        "Extra copies: More ×3.",
        "Removed: Fewer ×1 and Gone ×2.",
    ]
    names = re.findall("Fresh|Same|Worded|Drawn|More|Fewer|Gone", shop.text("next"))
    assert names == ["Fresh", "Worded", "Worded", "Drawn", "More", "More", "More"]
    assert "No card needs printing" in shop.print("--changed-since next", out="last")
    assert "cards.pdf" not in shop.files("last")


def test_a_mark_depends_on_the_cards_own_face_and_not_on_how_it_is_printed(shop):
    def mark(cards, flags=""):
        shop.game(cards)
        shop.print(flags)
        return re.findall(r"\b[0-9a-f]{4}\b", text_of(shop.pages()[0]))[-1]

    first = mark('[Card("Goose", cost=1)]')
    assert mark('[Card("Fox"), Card("Goose", cost=1)]', "--low-ink --size tarot") == first
    assert mark('[Card("Goose", cost=2)]') != first
    assert mark('[Card("Goose", cost=1)]', "--set Goose.cost=2") != first
    assert mark('[Card("Goose", colour="#ff0000")]') != mark('[Card("Goose", colour="#00ff00")]')


def test_a_new_back_is_a_change_only_if_backs_are_printed(shop):
    shop.game('[Card("Goose")]')
    shop.print()
    shop.game('[Card("Goose")]', 'card_layout=CardLayout(back=("navy", "Birds"))')
    assert "No card" in shop.print("--changed-since out", out="fronts")
    assert "Changed" in shop.print("--changed-since out --backs long-edge", out="both")


def test_stale_pictures_go_and_everything_else_stays(shop):
    shop.game('[Card("Goose"), Card("Fox"), Card("Hen")]')
    shop.print()
    shop.print("--format png")
    Path("out/card-mine.png").write_text("mine")
    Path("out/card-hen.png").write_text("retouched")
    shop.game('[Card("Goose")]')
    shop.print("--format png")
    assert {"cards.pdf", "card-goose.png", "card-mine.png", "card-hen.png"} <= set(shop.files())
    assert "card-fox.png" not in shop.files()


@pytest.mark.parametrize("printed_before", [False, True])
def test_a_file_that_the_user_wrote_or_edited_is_never_replaced(shop, printed_before):
    shop.game('[Card("Goose")]')
    if printed_before:
        shop.print()
    Path("out").mkdir(exist_ok=True)
    Path("out/rules.pdf").write_text("mine")
    before = shop.files()
    shop.game('[Card("Fox")]')
    assert "rules.pdf" in shop.refusal()
    assert shop.files() == before


def test_a_failure_half_way_leaves_the_earlier_print(shop, monkeypatch):
    shop.game('[Card("Goose")]')
    shop.print()
    before, replace = shop.files(), Path.replace

    def locked(source, target):
        if Path(target) == Path("out/rules.pdf") and source.parent.name != ".old":
            raise PermissionError(13, "The file is in use")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", locked)
    shop.game('[Card("Fox")]')
    assert "the file is in use" in shop.refusal()
    assert shop.files() == before


def test_a_record_cannot_lead_outside_its_folder(shop):
    shop.game('[Card("Goose")]')
    shop.print()
    record = json.loads(Path("out/.kibitz-print").read_text())
    files = record["prints"]["pdf"]["files"]
    files["../kept.pdf"] = files["cards.pdf"]
    Path("kept.pdf").write_bytes(Path("out/cards.pdf").read_bytes())
    Path("out/.kibitz-print").write_text(json.dumps(record))
    assert "is damaged" in shop.refusal()
    assert Path("kept.pdf").exists()
    Path("out/.kibitz-print").write_text('{"kibitz_print": 2}')
    assert "a later version of Kibitz" in shop.refusal()


@pytest.mark.parametrize(
    ("flags", "out", "message"),
    [
        ("--changed-since nowhere", "out", "nowhere has no record of a print"),
        ("--format tts --bleed", "out", "--bleed goes only with --format pdf or png."),
        ("--format tts --hosted-at example.com", "out", "the address of a folder"),
        ("--players 7", "out", "is for 2 players"),
        ("", "mine.py", "Can't write in the folder mine.py"),
    ],
)
def test_bad_flags_are_refused(shop, flags, out, message):
    shop.game('[Card("Goose")]')
    assert message in shop.refusal(flags, out)


def test_without_the_extra_the_command_says_how_to_get_it(shop, monkeypatch):
    monkeypatch.setitem(sys.modules, "typst", None)
    assert "This needs the extra kibitz[print]" in shop.refusal()
