"""What is on a card's face and back, with and without a layout."""

import dataclasses
import json

import pytest

from kibitz import STANDARD_DECK, Card, KibitzError, new_match
from kibitz.engine.loader.registry import built_in, find_game
from kibitz.engine.loader.settings import with_settings
from kibitz.engine.model.card_layout import CARD_SIZES
from kibitz.engine.view.card_design import POKER, back_of, colour_of, design_of, size_of
from kibitz.engine.view.card_face import face_of, glossary
from kibitz.engine.view.card_text import plain_words, runs_of
from kibitz.engine.view.design_elements import INK, Image, Shape, Text
from kibitz.engine.view.standard_faces import SUIT_PATHS
from kibitz.util.icons import icon_names, icon_path

BODY = """
omens: Pile = hidden()

@move
def stop(self, seat: Seat):
    self.end("stopped")
"""
IMP = 'Card("Imp", mana=1, cost=9, atk=0, faction="Ash", script="s1", text="Gain 1 {gold}.")'
CROWDED = "type='a', cost=2, art='a.png', fly=True, text='Word. ' * 90, " + ", ".join(
    f"n{n}={n}" for n in range(1, 12)
)


@pytest.fixture
def game(game_file):
    """The layout is on line 3 of the file."""

    def load(cards, layout="[]"):
        top = f"A, B = {cards}, Card('Omen')\nLAYOUT = {layout}"
        head = "players=2, cards=[A, B], card_layout=LAYOUT"
        return find_game(game_file(BODY, top=top, head=head))

    return load


def words(design):
    texts = (one for one in design.elements if isinstance(one, Text))
    return ["".join(run.text for run in text.runs).replace("\xa0", " ") for text in texts]


def face(loaded, name):
    card = loaded.spec.cards[name]
    return design_of(loaded.spec, card, size_of(loaded.spec, card))


def test_the_default_design_has_a_place_for_each_attribute(game):
    loaded = game("Card('Imp', type='demon', cost=0, power=3, luck=0, art='i.png', text='Bite.')")
    design = face(loaded, "Imp")
    assert words(design) == ["0", "Imp", "Demon", "Bite.", "3", "Power"]
    assert design.pictures == ["i.png"]
    assert json.loads(json.dumps(dataclasses.asdict(design)))["size"] == [63.5, 88.9]
    assert hash(design) == hash(face(loaded, "Imp"))
    assert str(face_of(loaded.spec.cards["Imp"])) == "demon, cost 0, power 3. Bite."


@pytest.mark.parametrize("size", [*CARD_SIZES.values(), (88, 63), (25, 25), (25, 190), (190, 25)])
@pytest.mark.parametrize("attributes", ["", "power=1", "text='Hi.'", CROWDED])
def test_everything_lies_on_the_card(game, size, attributes):
    spec = game(f"Card('Imp', {attributes})").spec
    for card in (spec.cards["Imp"], STANDARD_DECK["KH"], STANDARD_DECK["10C"]):
        for element in design_of(spec, card, size).elements + back_of(spec, card, size).elements:
            x, y, width, height = element.box
            assert 0 <= x < x + width <= size[0]
            assert 0 <= y < y + height <= size[1]


def test_a_standard_card_has_its_number_of_pips_and_two_indices():
    spec = built_in("one-mans-trash").spec
    for card in (card for card in STANDARD_DECK if card.rank <= 10):
        design = design_of(spec, card, POKER)
        pips = [one for one in design.elements if isinstance(one, Shape)]
        assert {pip.path for pip in pips} == {SUIT_PATHS[card.suit]}
        assert len({pip.box for pip in pips}) == card.rank + 2
        assert words(design) == [card.name[:-1]] * 2


@pytest.mark.parametrize(
    "text",
    [
        "<b>x</b> &amp;",
        "#let x = $y$",
        "_a_ *b* `c` [d](e)",
        "2*3*4",
        "2**3**4",
        "** a **",
        "{nope} {x} {2} {} {{coin}} {Coin}",
        "**open",
        "***",
        "a\\nb",
    ],
)
def test_what_only_resembles_markup_stays_text(text):
    (run,) = runs_of(text, {})
    assert (run.text, run.bold, run.icon) == (text, False, None)


def test_bold_and_icons_are_drawn_or_put_into_words():
    text, icons = "**Pay 2{coin}**,\nor {hp}{hp}.", {"hp": "icons/hp.png"}
    runs = runs_of(text, icons)
    assert [run.text for run in runs if run.bold] == ["Pay 2", "coin"]
    drawn = [run.icon.picture or run.icon.path for run in runs if run.icon]
    assert drawn == [icon_path("coins"), "icons/hp.png", "icons/hp.png"]
    assert plain_words(text, icons) == "Pay 2 coin,\nor hp hp."


def test_every_packaged_icon_is_a_path():
    assert all(icon_path(name).startswith("M") for name in icon_names())
    assert icon_path("minus") == "M5 12h14"


@pytest.mark.parametrize("art", [3, "sculpture", "https://example.org/a.png"])
def test_art_that_is_no_file_is_an_ordinary_attribute(game, art):
    loaded = game(f"Card('Imp', art={art!r})")
    assert face(loaded, "Imp").pictures == []
    assert str(art) in str(face_of(loaded.spec.cards["Imp"]))


def test_a_layout_moves_and_hides_attributes_in_drawings_and_in_words(game):
    layout = """[CardLayout(icons={"gold": "coins"}, badges="faction"), CardLayout(
        A, cost="mana", type="faction", badges={"atk": "{sword}"}, hidden="script", size="mini")]"""
    loaded = game(IMP, layout)
    spec, design = loaded.spec, face(loaded, "Imp")
    assert words(design) == ["1", "Imp", "I", "Ash", "Gain 1 gold.", "0", "sword", "9", "Cost"]
    assert (design.size, face(loaded, "Omen").size) == (CARD_SIZES["mini"], POKER)
    printed = "Ash, mana 1, sword 0, cost 9. Gain 1 gold."
    assert list(glossary(spec.cards, spec.card_styles).values()) == [printed]
    assert printed in loaded.rulebook


def test_a_card_has_its_own_colour_or_its_groups(game):
    spec = game("Card('Imp', tint='#102030')").spec
    assert colour_of(spec, spec.cards["Imp"]) == "#102030"
    spec = game("Card('Imp', side='teal')", "CardLayout(colour='side')").spec
    assert colour_of(spec, spec.cards["Imp"]) == "#008080"


def test_a_template_shows_only_its_boxes(game):
    boxes = """[CardBox("name", 0, 0, 60, 10, colour="white"), CardBox("art", 0, 10, 60, 30),
        CardBox("atk", 0, 40, 20, 10, label="Attack "), CardBox("text", 0, 50, 60, 30)]"""
    card = "Card('Imp', art='i.png', atk=0, cost=5, text='')"
    design = face(game(card, f"CardLayout(frame='f.png', boxes={boxes})"), "Imp")
    assert (words(design), design.pictures) == (["Imp", "Attack 0"], ["f.png", "i.png"])
    plain = design.in_low_ink()
    assert (plain.pictures, plain.elements[0].colour) == (["i.png"], INK)


def test_each_deck_has_its_back_and_an_unknown_card_has_the_general_one(game):
    spec = game(IMP, "CardLayout(B, back='omen.png', piles='omens')").spec
    assert words(back_of(spec, spec.cards["Imp"], POKER)) == ["Mine"]
    (picture,) = back_of(spec, spec.cards["Omen"], POKER).elements
    assert isinstance(picture, Image)
    styles = spec.card_styles
    assert (styles.by_pile["omens"].back, styles.elsewhere.back) == ("omen.png", None)


def test_a_changed_card_from_a_sheet_is_drawn_as_it_now_is(game_file, tmp_path):
    (tmp_path / "deck.csv").write_text("Name,Mana,Art\nImp,2,imp.png\nOgre,4,\n")
    head = "players=2, cards=DECK, card_layout=CardLayout(DECK, cost='mana')"
    path = game_file(BODY, top="DECK = read_cards('deck.csv')", head=head)
    changed, _ = with_settings(find_game(path), {"Imp.mana": 7})
    design = face(changed, "Imp")
    assert (words(design), design.pictures) == (["7", "Imp"], ["imp.png"])


@pytest.mark.parametrize(
    ("layout", "message"),
    [
        ("CardLayout(cost='manna')", "has the attribute 'manna'. Did you mean mana?"),
        ("CardLayout(cost='mana', hidden='mana')", "'mana' is in both `cost` and `hidden`"),
        ("CardLayout(size='huge')", "`size` is 'poker', 'bridge'"),
        ("CardLayout(size=(2.5, 3.5))", "from 25 to 190 mm, not (2.5, 3.5)"),
        ("CardLayout(back='navy')", "`back` is a picture's file, or a colour and a word"),
        ("CardLayout(back=('nvay', 'A'))", "`back` is a picture's file, or a colour and a word"),
        ("CardLayout(back='a.png', piles='omen')", "not 'omen'. Did you mean omens?"),
        ("CardLayout(piles='omens')", "says where its `back` is shown"),
        ("CardLayout(icons={'a': 'swrod'})", "Did you mean sword?"),
        ("CardLayout(icons={'{a}': 'sword'})", "one word with no braces"),
        ("CardLayout(type=3)", "`type` is a name or a list of names, not 3"),
        ("CardLayout(Card('Stray'))", "for none of the game's `cards`"),
        ("CardLayout('Imp')", "cards are made with Card"),
        ("CardLayout(frame='f.png')", "a `frame` needs `boxes`"),
        ("CardLayout(boxes=[CardBox('name', 50, 0, 30, 9)])", "runs off the card"),
        ("CardLayout(boxes=[CardBox('name', 5, 88.9, 20, 1)])", "runs off the card"),
        ("CardLayout(boxes=[CardBox('name', 0, 0, 0, 9)])", "`width` is 1 or more millimetres"),
        ("CardLayout(boxes=[CardBox('name', 0, 0, 9, 9, colour='x')])", "`colour` is a colour"),
    ],
)
def test_a_mistake_in_a_layout_is_reported_at_its_line(game, layout, message):
    with pytest.raises(KibitzError) as raised:
        game(IMP, layout)
    assert str(raised.value).startswith("mine.py, line 3: ")
    assert message in str(raised.value)


def test_a_game_with_a_layout_plays_without_its_pictures(game):
    match = new_match(game("Card('Imp', art='gone.png')", "CardLayout(back='b.png')").file)
    assert match.observe(0).legal_moves == ["stop"]
    assert face_of(Card("Imp", art="gone.png")).traits == []


@pytest.mark.parametrize("name", ["flavour", "flavor", "card_text", "short_description"])
def test_a_column_of_prose_is_text_however_short_it_is(game, name):
    loaded = game(f"Card('Imp', text='Bite.', {name}='Ouch!')")
    assert words(face(loaded, "Imp"))[-1] == "Bite.\nOuch!"


def test_a_trait_that_ends_a_sentence_gets_no_second_stop():
    assert str(face_of(Card("Imp", bonus="Draw.", text="Bite."))) == "bonus Draw. Bite."


def test_a_card_with_only_a_serial_name_gives_its_room_to_its_text(game):
    design = face(game("Card('Card 7', text='A goose.')"), "Card 7")
    assert words(design) == ["Card 7", "A goose."]
    text = [one for one in design.elements if isinstance(one, Text)][-1]
    assert text.box.height > 0.7 * design.size.height


@pytest.mark.parametrize(("repeats", "height"), [(1, 24), (8, 52), (30, 72)])
def test_a_long_name_alone_gets_a_taller_plate(game, repeats, height):
    name = " ".join(["Why did the hen go?"] * repeats)
    (text,) = (one for one in face(game(f"Card({name!r})"), name).elements if type(one) is Text)
    assert text.box.height == pytest.approx(height, abs=1)
