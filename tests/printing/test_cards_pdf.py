"""cards.pdf, read back and measured."""

import re
import shutil
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from PIL import Image

from kibitz.engine.model.card_layout import _LONGEST_SIDE
from print_shop import MM, cut_lines, patches, pixels_of, text_of

RED, GREEN, BLUE, YELLOW = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0)
PAPERS = {"a4": (210, 297), "letter": (215.9, 279.4)}


@pytest.mark.parametrize(
    ("size", "inches", "paper", "on_a_page"),
    [
        ("poker", (2.5, 3.5), "a4", 9),
        ("poker", (2.5, 3.5), "letter", 9),
        ("bridge", (2.25, 3.5), "letter", 9),
        ("mini", (1.75, 2.5), "a4", 18),
        ("tarot", (2.75, 4.75), "a4", 4),
        ("square", (2.5, 2.5), "letter", 12),
    ],
)
def test_every_copy_is_printed_at_its_true_size_within_the_margins(
    shop, size, inches, paper, on_a_page
):
    shop.game('{Card("Goose", cost=1): 19, Card("Fox", cost=2): 2}')
    shop.print(f"--size {size} --paper {paper}")
    first = shop.pages()[0]
    assert [side * MM for side in first.get_size()] == pytest.approx(PAPERS[paper], abs=0.01)
    assert (shop.text().count("Goose"), text_of(first).count("Goose")) == (19, on_a_page)
    across, down = cut_lines(first)
    sides = sorted([np.diff(across).mean(), np.diff(down).mean()])
    assert sides == pytest.approx([side * 25.4 for side in inches], abs=0.02)
    ink = np.asarray(pixels_of(first)).min(axis=2) < 200
    left, top = across[0], down[0]
    assert min(left, top, PAPERS[paper][0] - across[-1], PAPERS[paper][1] - down[-1]) >= 6
    # The cards' border starts at the cut.
    x, y = round(left * 5), round(top * 5)
    assert (ink[y + 15, x + 2], ink[y + 15, x - 2]) == (True, False)


def test_a_bleed_runs_three_millimetres_past_each_cut(shop):
    shop.picture("red.png", RED)
    shop.game(
        '[Card("A")]',
        'card_layout=CardLayout(frame="red.png", boxes=[CardBox("name", 5, 5, 20, 9)])',
    )
    shop.print("--bleed --size square")
    (page,) = shop.pages()
    (card,), (across, down) = patches(pixels_of(page), RED), cut_lines(page)
    assert card == pytest.approx((np.mean(across), np.mean(down), 69.5, 69.5), abs=0.4)
    assert (*np.diff(across), *np.diff(down)) == pytest.approx((63.5, 63.5), abs=0.02)


@pytest.mark.parametrize("pixels_a_mm", [4, 20])
def test_a_bleed_moves_nothing_on_a_frame_or_a_back(shop, pixels_a_mm):
    frame = Image.new("RGB", (60 * pixels_a_mm, 80 * pixels_a_mm), BLUE)
    frame.paste(RED, [length * pixels_a_mm for length in (4, 4, 24, 14)])
    frame.save("frame.png")
    layout = 'size=(60, 80), frame="frame.png", back="frame.png"'
    shop.game(
        '[Card("A")]', f'card_layout=CardLayout({layout}, boxes=[CardBox("name", 5, 50, 20, 9)])'
    )
    shop.print("--bleed --backs long-edge")
    front, back = shop.pages()
    (left, right), (top, _) = cut_lines(front)
    for page, edge in ((front, left), (back, 210 - right)):
        (patch,), (whole,) = (patches(pixels_of(page), colour) for colour in (RED, BLUE))
        assert patch == pytest.approx((edge + 14, top + 9, 20, 10), abs=0.5)
        assert whole == pytest.approx((edge + 30, top + 40, 66, 86), abs=0.5)


@pytest.mark.parametrize("edge", ["long-edge", "short-edge"])
@pytest.mark.parametrize("flags", ["--paper letter", "--bleed", "--size mini"])
def test_each_back_lies_behind_its_own_face_the_same_way_up(shop, edge, flags):
    """Each side has a patch of its card's colour near its top, and the last page is not full."""
    for name, colour in {"r": RED, "g": GREEN, "b": BLUE}.items():
        side = Image.new("RGB", (250, 350), "white")
        side.paste(colour, (75, 70, 175, 140))
        side.save(shop.folder / f"{name}.png")
    boxes = '[CardBox("name", 5, 60, 20, 9)]'
    layout = f'CardLayout(DECK[n], frame=n + ".png", back=n + ".png", boxes={boxes})'
    shop.game(
        '{Card("r"): 1, Card("g"): 17, Card("b"): 2}', f'card_layout=[{layout} for n in "rgb"]'
    )
    shop.print(f"--backs {edge} {flags}")
    pages = [pixels_of(page) for page in shop.pages()]
    flip = Image.FLIP_LEFT_RIGHT if edge == "long-edge" else Image.FLIP_TOP_BOTTOM
    for colour, copies in ((RED, 1), (GREEN, 17), (BLUE, 2)):
        seen = 0
        for front, back in zip(pages[::2], pages[1::2], strict=True):
            faces, behind = patches(front, colour), patches(back.transpose(flip), colour)
            assert len(faces) == len(behind)
            for face in faces:
                assert min(np.abs(np.subtract(face, other)).max() for other in behind) < 0.5
            seen += len(faces)
        assert seen == copies


def test_cards_of_different_sizes_go_on_different_pages(shop):
    shop.game('[Card("Big"), Card("Wee")]', 'card_layout=CardLayout(DECK["Wee"], size=(40, 40))')
    shop.print()
    assert [np.diff(cut_lines(page)[0])[0] for page in shop.pages()] == pytest.approx([63.5, 40])


def test_the_largest_card_that_a_layout_allows_fits_on_a_page(shop):
    shop.game('[Card("Big")]', f"card_layout=CardLayout(size=({_LONGEST_SIDE},) * 2)")
    shop.print("--bleed")
    assert np.diff(cut_lines(shop.pages()[0])).ravel() == pytest.approx([_LONGEST_SIDE] * 2)


def test_low_ink_keeps_the_words_and_uses_far_less(shop):
    shop.game('{Card("Goose", cost=3, kind="bird", text="Honk twice."): 9}')
    shop.print()
    shop.print("--low-ink", out="pale")
    full, pale = (255 - np.asarray(pixels_of(shop.pages(out)[0])).mean() for out in ("out", "pale"))
    assert pale < full / 4
    assert shop.text("pale") == shop.text()


def test_low_ink_keeps_a_fill_only_where_it_hides_art(shop):
    shop.picture("art.png", RED)
    boxes = (
        'CardBox("art", 0, 0, 60, 40), CardBox("name", 5, 5, 30, 20, fill="#0000ff"), '
        'CardBox("text", 5, 50, 30, 20, fill="#00ff00")'
    )
    shop.game('[Card("A", art="art.png", text="B")]', f"card_layout=CardLayout(boxes=[{boxes}])")
    shop.print("--low-ink")
    page = pixels_of(shop.pages()[0])
    assert [len(patches(page, colour)) for colour in (RED, BLUE, GREEN)] == [1, 1, 0]


def test_text_that_resembles_typst_is_printed_as_it_is(shop):
    text = '#read("mine.py") $x$ @a <b> // "c" -- ~ ] #{1+1}'
    shop.game(f'[Card("#panic()", text={text!r})]')
    shop.print()
    assert text in shop.text()
    assert "#panic()" in shop.text()


def test_long_text_shrinks_and_stays_on_its_card(shop):
    shop.game('[Card("Saga", text="Once upon a time. " * 45 + "Fin")]')
    shop.print()
    (page,) = shop.pages()
    assert shop.text().count("Once upon a time.") == 45
    (left, right), (top, bottom), text = *cut_lines(page), page.get_textpage()
    height = page.get_height()
    inside = [(left + 3) / MM, height - (bottom - 3) / MM, (right - 3) / MM, height - top / MM]
    assert "".join(text.get_text_bounded(*inside).split()).count("Onceuponatime.") == 45


def test_one_error_names_every_card_that_cannot_be_printed(shop):
    shop.picture("whole.jpg", RED)
    (shop.folder / "cut.jpg").write_bytes((shop.folder / "whole.jpg").read_bytes()[:900])
    shop.game(
        '[Card("Fine", art="whole.jpg"), Card("Wordy", text="so very long " * 900), '
        'Card("Wide", text="m" * 300), Card("Foreign", text="\\u732b"), '
        'Card("Lost", art="none.png"), Card("Torn", art="cut.jpg")]'
    )
    faults = dict(re.findall(r"The card (\w+) (.*)", shop.refusal()))
    assert list(faults) == ["Wordy", "Wide", "Foreign", "Lost", "Torn"]
    assert "does not fit" in faults["Wordy"]
    assert "does not fit" in faults["Wide"]
    assert "U+732B" in faults["Foreign"]
    assert "none.png" in faults["Lost"]
    assert "damaged" in faults["Torn"]
    assert not (shop.folder / "out").exists()


def test_a_designers_font_supplies_the_glyphs_that_ours_lack(shop):
    shop.game('[Card("Kana", text="\\u306e")]')
    assert "U+306E" in shop.refusal()
    (shop.folder / "fonts").mkdir()
    shutil.copy(Path(matplotlib.get_data_path(), "fonts/ttf/STIXGeneral.ttf"), "fonts")
    shop.print()
    assert "\u306e" in shop.text()
    assert b"STIXGeneral" in shop.files()["cards.pdf"]
    (shop.folder / "fonts/bad.ttf").write_text("not a font")
    assert "'fonts/bad.ttf' is damaged" in shop.refusal()


@pytest.mark.parametrize("kind", ["turned", "clear", "deep", "cmyk", "palette"])
def test_art_is_shown_as_a_viewer_shows_it(shop, kind):
    name, colour = "art.png", RED
    if kind == "turned":  # The left half is red, and the file says that the left is the top.
        art, name, exif = Image.new("RGB", (900, 900), BLUE), "art.jpg", Image.Exif()
        art.paste(RED, (0, 0, 450, 900))
        exif[0x0112] = 6
        art.save(name, exif=exif)
    elif kind == "clear":
        art = Image.new("RGBA", (900, 900), (*RED, 0))
        art.paste((*RED, 255), (0, 0, 900, 450))
        art.save(name)
    elif kind == "deep":
        greys, colour = np.full((900, 900), 65535, np.uint16), (128, 128, 128)
        greys[:450] = 32768
        Image.fromarray(greys).save(name)
    else:
        art, name = Image.new("RGB", (900, 900), BLUE), "art.jpg" if kind == "cmyk" else name
        art.paste(RED, (0, 0, 900, 450))
        art.convert("CMYK" if kind == "cmyk" else "P").save(name)
    shop.game(
        f'[Card("A", art="{name}")]',
        'card_layout=CardLayout(boxes=[CardBox("art", 10, 10, 40, 40)])',
    )
    shop.print()
    (page,) = shop.pages()
    (left, _), (top, _) = cut_lines(page)
    (patch,) = patches(pixels_of(page), colour)
    assert patch == pytest.approx((left + 30, top + 20, 40, 20), abs=0.5)


def test_transparent_art_is_flattened_on_a_plain_card_and_on_a_frame(shop):
    art = Image.new("RGBA", (400, 400), (*RED, 0))
    art.paste((*RED, 255), (0, 0, 400, 200))
    art.save("art.png")
    frame = Image.new("RGB", (635, 889), BLUE)
    frame.paste(GREEN, (400, 400, 600, 600))  # Its corner lies behind the clear half of the art.
    frame.save("frame.png")
    shop.game('[Card("A", art="art.png")]')
    shop.print()
    assert b"/SMask" not in shop.files()["cards.pdf"]
    assert len(patches(pixels_of(shop.pages()[0]), RED)) == 1
    layout = 'CardLayout(frame="frame.png", boxes=[CardBox("art", 10, 10, 40, 40)])'
    shop.game('[Card("A", art="art.png")]', f"card_layout={layout}")
    shop.print()
    page = pixels_of(shop.pages()[0])
    (left, _), (top, _) = cut_lines(shop.pages()[0])
    assert patches(page, RED) == [pytest.approx((left + 30, top + 20, 40, 20), abs=0.5)]
    assert patches(page, GREEN) == [pytest.approx((left + 50, top + 50, 20, 20), abs=0.5)]
    assert b"/SMask" not in shop.files()["cards.pdf"]


def test_the_same_game_gives_the_same_bytes(shop):
    shop.picture("art.jpg", YELLOW)
    shop.game('[Card("Goose", art="art.jpg", text="Honk.")]')
    shop.print()
    shop.print(out="again")
    assert shop.files() == shop.files("again")


def test_the_command_says_if_the_rules_failed_while_pieces_were_counted(shop):
    shop.game('[Card("Goose")]')
    assert "failed" not in shop.print()
    game = shop.folder / "mine.py"
    game.write_text(game.read_text().replace('"stopped"', "1 // 0"))
    assert "The rules failed in a random game" in shop.print()
