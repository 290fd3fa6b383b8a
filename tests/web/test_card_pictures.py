"""The pictures on cards are checked, reduced and sent in batches."""

import base64
import io

import pytest
from PIL import Image

from card_art import write_gallery
from kibitz import KibitzError
from kibitz.engine import limits
from kibitz.engine.loader import pictures
from kibitz.engine.loader.registry import find_game
from kibitz.hosting.game_store import GameStore
from kibitz.hosting.table.journal import Settings
from kibitz.web.card_designs import picture_batch, report_designs_json, table_designs_json


def opened(url):
    return Image.open(io.BytesIO(base64.b64decode(url.removeprefix("data:image/webp;base64,"))))


@pytest.mark.parametrize(
    ("spoil", "why"),
    [
        (lambda file: file.unlink(), "can't be read"),
        (lambda file: file.write_bytes(file.read_bytes()[:-20]), "is damaged"),
        (lambda file: file.write_text("<svg><script/></svg>"), "is not a PNG, a JPEG or a WebP"),
        (lambda file: Image.new("1", (9000, 1)).save(file), "is 9,000 by 1 pixels"),
    ],
)
def test_a_bad_picture_names_its_card_and_stops_a_new_table(tmp_path, spoil, why):
    path = write_gallery(tmp_path)
    store = GameStore([path])
    spoil(tmp_path / "art" / "1.png")
    (fault,) = pictures.picture_faults(find_game(path))
    assert fault.startswith(f"Imp 1: The picture 'art/1.png' {why}")
    with pytest.raises(KibitzError, match="Imp 1: The picture"):
        store.new_game("gallery", 2, None, Settings())
    assert list(picture_batch(find_game(path).spec, tmp_path, 0)) == ["art/0.png", "art/2.png"]


@pytest.mark.parametrize(("art", "why"), [("../out.png", "own folder"), ("todo", "can't be read")])
def test_art_must_be_a_file_in_the_folder(tmp_path, art, why):
    path = write_gallery(tmp_path / "game")
    Image.new("RGB", (4, 4)).save(tmp_path / "out.png")
    sheet = path.with_name("deck.csv")
    sheet.write_text(sheet.read_text().replace("art/0.png", art))
    (fault,) = pictures.picture_faults(find_game(path))
    assert why in fault


def test_too_many_pictures_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "PICTURES", 2)
    faults = pictures.picture_faults(find_game(write_gallery(tmp_path)))
    assert list(faults) == ["The game has 3 pictures, and the most is 2."]


def test_a_retouched_picture_changes_its_batch_and_not_the_version(tmp_path):
    path = write_gallery(tmp_path, cards=30)
    loaded = find_game(path)
    before = table_designs_json(loaded.spec, tmp_path, "/p")["picture_batches"]
    Image.new("RGB", (2000, 1000), "red").save(tmp_path / "art" / "29.png")
    after = table_designs_json(loaded.spec, tmp_path, "/p")["picture_batches"]
    assert [old == new for old, new in zip(before, after, strict=True)] == [True, False]
    assert find_game(path).version == loaded.version
    assert opened(picture_batch(loaded.spec, tmp_path, 1)["art/29.png"]).size == (800, 400)
    assert [picture_batch(loaded.spec, tmp_path, number) for number in (-1, 2)] == [None, None]
    in_report = report_designs_json(loaded.spec, tmp_path)["card_pictures"]
    assert (len(in_report), opened(in_report["art/29.png"]).size) == (30, (280, 140))


def test_pictures_are_not_read_again_for_later_requests(tmp_path, monkeypatch):
    spec = find_game(write_gallery(tmp_path)).spec
    first = picture_batch(spec, tmp_path, 0)
    monkeypatch.setattr(pictures, "_content", lambda *_: pytest.fail("it was read again"))
    assert picture_batch(spec, tmp_path, 0) == first


def test_a_photograph_is_turned_upright_and_loses_its_metadata(tmp_path):
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x013B: "The artist's name"})
    Image.new("RGB", (60, 40)).save(tmp_path / "photo.jpg", exif=exif)
    picture = pictures.read_picture(tmp_path, "photo.jpg")
    copy = Image.open(io.BytesIO(picture.reduced(30)))
    assert (picture.width, picture.height, copy.size, dict(copy.getexif())) == (
        40,
        60,
        (20, 30),
        {},
    )
