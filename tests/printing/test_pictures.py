"""`--format png` and `--format tts`."""

import csv
import json
import unicodedata
from collections import Counter
from pathlib import Path

import pytest
from PIL import Image

HOST = "https://example.com/cards/"


@pytest.mark.parametrize(
    ("flags", "pixels"),
    [
        ("", (750, 1050)),
        ("--bleed", (825, 1125)),
        ("--size bridge", (675, 1050)),
        ("--size mini --bleed", (600, 825)),
        ("--size tarot --bleed", (900, 1500)),
        ("--size square", (750, 750)),
    ],
)
def test_pictures_are_at_the_shops_sizes_and_filled_to_the_edge(shop, flags, pixels):
    shop.game('[Card("Goose", colour="#336699")]')
    shop.print(f"--format png {flags}")
    for name in ("back.png", "card-goose.png"):
        picture = Image.open(f"out/{name}")
        assert (picture.size, round(picture.info["dpi"][0])) == (pixels, 300)
    corners = (0, 0), (pixels[0] - 1, pixels[1] - 1)
    assert {picture.getpixel(corner) for corner in corners} == {(0x33, 0x66, 0x99, 255)}


def test_file_names_are_safe_and_distinct_whatever_the_cards_are_called(shop):
    names = [
        "../up",
        "CON",
        "a/b",
        "c:d?",
        "=1+1",
        "x " * 30 + "y",
        "x " * 30 + "z",
        "\u0416uk",
    ]
    shop.game(f"{{Card(name): 2 for name in {names!r}}}")
    shop.print("--format png --backs none")
    with Path("out/pictures.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["name"] for row in rows] == [name.replace("=", "'=") for name in names]
    faces = [row["face"] for row in rows]
    assert faces[:2] == ["card-up.png", "card-con.png"]
    assert set(shop.files()) == {*faces, "pictures.csv", ".kibitz-print"}
    assert len({unicodedata.normalize("NFD", face.upper()) for face in faces}) == len(names)
    assert {(row["copies"], row["back"]) for row in rows} == {("2", "")}


def saved_objects(shop):
    (path,) = (shop.folder / "out").glob("*.json")
    return json.loads(path.read_text())["ObjectStates"]


def colour_in(sheet, slot):
    """Cuts a card from its sheet as Tabletop Simulator does, and reads the colour of its border."""
    picture = Image.open(sheet["FaceURL"].replace(HOST, "out/"))
    assert picture.mode == "RGB"
    assert max(picture.size) <= 4096
    (width, spare), (height, more) = map(
        divmod, picture.size, (sheet["NumWidth"], sheet["NumHeight"])
    )
    assert (spare, more, width / height) == (0, 0, pytest.approx(5 / 7, abs=0.003))
    row, column = divmod(slot, sheet["NumWidth"])
    return picture.getpixel((column * width + 3, row * height + 3))


def test_every_card_in_a_saved_object_leads_to_its_own_face_and_back(shop):
    shop.game(
        '{Card(str(n), colour=f"#00{n:02x}00"): 1 + (n == 5) * 2 for n in range(72)}',
        'card_layout=[CardLayout(back=("#aa0000", "Main")), '
        'CardLayout(DECK["71"], back=("#0000aa", "Odd"))]',
    )
    shop.print(f"--format tts --hosted-at {HOST}")
    deck, lone = saved_objects(shop)
    cards = deck["ContainedObjects"]
    assert (deck["Name"], lone["Name"], "DeckIDs" in lone) == ("DeckCustom", "Card", False)
    assert deck["Transform"]["posX"] != lone["Transform"]["posX"]
    assert deck["DeckIDs"] == [card["CardID"] for card in cards]
    assert Counter(card["Nickname"] for card in cards) == Counter(map(str, [*range(71), 5, 5]))
    sheets = deck["CustomDeck"] | lone["CustomDeck"]
    shapes = {key: (sheet["NumWidth"], sheet["NumHeight"]) for key, sheet in sheets.items()}
    assert shapes == {"1": (10, 7), "2": (3, 2), "3": (2, 2)}
    for card in [*cards[:2], *cards[10:14], *cards[-4:], lone]:
        number, slot = divmod(card["CardID"], 100)
        sheet, back = sheets[str(number)], (0, 0, 0xAA) if card is lone else (0xAA, 0, 0)
        assert card["CustomDeck"] == {str(number): sheet}
        assert colour_in(sheet, slot) == (0, int(card["Nickname"]), 0)
        assert Image.open(sheet["BackURL"].replace(HOST, "out/")).getpixel((3, 3)) == back
    for sheet, back in zip(sheets.values(), [(0xAA, 0, 0)] * 2 + [(0, 0, 0xAA)], strict=True):
        assert colour_in(sheet, sheet["NumWidth"] * sheet["NumHeight"] - 1) == back


def test_a_changed_sheet_gets_a_new_address_and_the_old_one_goes(shop):
    def face_url(cards):
        shop.game(cards)
        shop.print("--format tts")
        return saved_objects(shop)[0]["CustomDeck"]["1"]["FaceURL"]

    old, new = face_url('[Card("[b]Goose")]'), face_url('[Card("[b]Goose", cost=1)]')
    assert old != new == next((shop.folder / "out").glob("sheet-*")).as_uri()
    assert len(list((shop.folder / "out").glob("*.png"))) == 2
    assert saved_objects(shop)[0]["Nickname"] == "(b)Goose"


def test_a_game_without_cards_has_no_pictures(shop):
    shop.game("[]")
    assert "has no cards" in shop.refusal("--format png")
    assert "cards.pdf" not in shop.print()
