"""A game's pictures come from its own folder, and are no part of its version."""

import pytest

from kibitz.check.checker import check
from kibitz.engine import limits
from kibitz.engine.loader.pictures import picture_faults, pictures_of
from kibitz.engine.loader.registry import find_game
from pictures import png, write_pictured_game

WHOLE = png(60, 40)


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (None, "can't be read: no such file"),
        (b"", "is not a PNG, a JPEG or a WebP"),
        (b"<svg xmlns='http://www.w3.org/2000/svg'/>", "is not a PNG, a JPEG or a WebP"),
        (WHOLE[:-20], "is damaged"),
        (WHOLE.replace(b"IDAT", b"IDAU"), "is damaged"),
        (WHOLE + bytes(limits.PICTURE_BYTES), "is too large: the most is 8 MB"),
        (png(9000, 1), "is 9,000 by 1 pixels, and the most is 8,192 each way"),
        (png(20, 20), "Mill is at (50, 30), which is off the picture"),
    ],
    ids=["missing", "empty", "svg", "short", "changed", "heavy", "wide", "small"],
)
def test_check_says_why_a_picture_cannot_be_shown(tmp_path, content, fault):
    if content is not None:
        (tmp_path / "coast.png").write_bytes(content)
    (found,) = check(find_game(write_pictured_game(tmp_path))).faults
    assert fault in str(found)
    assert "coast.png" in str(found)


@pytest.mark.parametrize("name", ["../outside.png", "{outside}", "link.png"])
def test_a_picture_from_outside_the_folder_is_refused(tmp_path, name):
    outside, folder = tmp_path / "outside.png", tmp_path / "game"
    outside.write_bytes(WHOLE)
    folder.mkdir()
    (folder / "link.png").symlink_to(outside)
    loaded = find_game(write_pictured_game(folder, name.format(outside=outside)))
    assert "must be in the game's own folder" in next(picture_faults(loaded))
    assert pictures_of(loaded.spec, folder) == {}


def test_a_retouched_picture_is_read_again_and_keeps_the_version(tmp_path):
    (tmp_path / "art").mkdir()
    path, seen = write_pictured_game(tmp_path, "art/coast.png"), []
    for content in (WHOLE, png(600, 400)):
        (tmp_path / "art" / "coast.png").write_bytes(content)
        loaded = find_game(path)
        assert list(picture_faults(loaded)) == []
        assert pictures_of(loaded.spec, tmp_path)["art/coast.png"].content == content
        seen.append(loaded.version)
    assert seen[0] == seen[1]
