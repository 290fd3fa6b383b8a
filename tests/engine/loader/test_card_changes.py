"""Settings such as `Golden Goose.cost=7`, which change a card without touching the game's files."""

import json
import pickle

import pytest

import kibitz
from kibitz import STANDARD_DECK, KibitzError, Suit
from kibitz.cli.arguments import parse_settings
from kibitz.engine.loader.registry import find_game
from kibitz.engine.loader.settings import with_settings
from kibitz.lab.measure.events import declared_events
from kibitz.lab.run.variant import Variant
from kibitz.web.games import box_json

SHEET = "Name,Count,Cost,Rare,Text\nGolden Goose,2,3,no,Lays.\nDr. E=mc2,1,4,yes,\nRat,1,0,no,\n"
BODY = """
    deck: Pile = public()
    def setup(self):
        self.deck.fill(CARDS)
    @move
    def stop(self, seat):
        self.say(f"It cost {TOTAL}.")
        self.end("the bill")
    def score(self, seat):
        return TOTAL if seat else sum(card.cost for card in self.deck)
"""
TOTAL = "; TOTAL = sum(card.cost for card in CARDS)"
IN_CODE = (
    'GOOSE = Card("Golden Goose", cost=3, suit=Suit.CLUBS, odds=0.5, rents=(1, 2), effect=len); '
    'CARDS = Cards([GOOSE, GOOSE, Card("Egg", cost=GOOSE.cost + 1, odds=None)])'
)


@pytest.fixture
def from_sheet(game_file, tmp_path):
    (tmp_path / "deck.csv").write_text(SHEET)
    top = 'CARDS = read_cards("deck.csv"); RAT = CARDS["Rat"]' + TOTAL
    return game_file(BODY, top=top, head="players=2, cards=CARDS")


@pytest.fixture
def in_code(game_file):
    return game_file(BODY, top=IN_CODE + TOTAL, head="players=2, cards=CARDS", name="coded.py")


def finished(game, options=None):
    match = kibitz.new_match(game, options=options)
    match.play(0, "stop")
    return match


def changed(game, *settings):
    return with_settings(find_game(game), parse_settings(settings))[0]


def test_the_rules_and_their_tables_see_the_change(from_sheet, in_code):
    assert finished(from_sheet, {"Golden Goose.cost": 7}).result.scores == (18, 18)
    assert finished(in_code, {"Golden Goose.cost": 7}).result.scores == (22, 22)
    assert finished(from_sheet).result.scores == finished(in_code).result.scores == (10, 10)


def test_a_derived_value_can_be_held_where_it_was(in_code):
    assert finished(in_code, {"Golden Goose.cost": 7, "Egg.cost": 4}).result.scores == (18, 18)


@pytest.mark.parametrize(
    ("setting", "change"),
    [
        (" golden-GOOSE . Cost = 1,000", ("Golden Goose", "cost", 1000)),
        ("Dr. E=mc2.cost=-1", ("Dr. E=mc2", "cost", -1)),
        ("dr e mc2.rare=no", ("Dr. E=mc2", "rare", False)),
        ("Dr. E=mc2.text=Draw 2. X=3.", ("Dr. E=mc2", "text", "Draw 2. X=3.")),
        ("Golden Goose.text=", ("Golden Goose", "text", "")),
        ("Golden Goose.copies=5", ("Golden Goose", "count", 5)),
    ],
)
def test_how_a_change_is_typed(from_sheet, setting, change):
    (found,) = changed(from_sheet, setting).card_changes
    assert found == change
    assert changed(from_sheet, str(found)).card_changes == (change,)


def test_each_kind_of_value_survives_a_record(in_code):
    settings = ["Golden Goose.suit=Hearts", "Golden Goose.rents=100,200", "Egg.odds=0.25"]
    record = json.loads(json.dumps(finished(in_code, parse_settings(settings)).record()))
    cards = kibitz.replay(record, in_code).config.spec.cards
    assert cards["Golden Goose"].suit is Suit.HEARTS
    assert (cards["Golden Goose"].rents, cards["Egg"].odds) == ((100, 200), 0.25)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("Golden Gose.cost=1", "no card 'Golden Gose'. Did you mean Golden Goose?"),
        ("Zebra.cost=1", "It has Golden Goose and Egg."),
        ("Golden Goose.cots=1", "no attribute 'cots'. Did you mean cost?"),
        ("Egg.rents=1", "no attribute 'rents'. It has cost and odds."),
        ("Golden Goose=1", "Say what to change, as in 'Golden Goose.cost'"),
        ("Golden Goose.name=Duck", "The name of Golden Goose can't be changed"),
        ("Golden Goose.cost=dear", "Golden Goose.cost must be a whole number, not 'dear'"),
        ("Golden Goose.cost=2.5", "must be a whole number, not '2.5'"),
        ("Golden Goose.cost=99999999999999", "must be from -"),
        ("Golden Goose.suit=cups", "must be clubs, diamonds, hearts or spades"),
        ("Golden Goose.odds=nan", "must be a number"),
        ("Golden Goose.rents=1,x", "must be a list of whole numbers"),
        ("Golden Goose.effect=max", "can be changed only in the game's files"),
        ("Golden Goose.count=3", "copies of Golden Goose is set by the game's code"),
    ],
)
def test_a_bad_change_is_explained(in_code, setting, message):
    with pytest.raises(KibitzError) as caught:
        changed(in_code, setting)
    assert message in str(caught.value)


def test_the_copies_in_a_sheet_can_change(from_sheet):
    assert finished(from_sheet, {"Golden Goose.count": 5}).result.scores == (19, 19)
    gone = finished(from_sheet, {"Golden Goose.count": 0, "Golden Goose.cost": 9})
    assert kibitz.replay(gone.record(), from_sheet).result.scores == (4, 4)
    with pytest.raises(KibitzError, match=r"With Rat.count=0, the game does not load. mine.py, l"):
        changed(from_sheet, "Rat.count=0")


def test_a_record_and_a_pickle_keep_the_change(from_sheet):
    match = finished(from_sheet, {"golden goose.cost": "7"})
    record = json.loads(json.dumps(match.record()))
    assert record["options"] == {"Golden Goose.cost": 7}
    assert record["rules"] == find_game(from_sheet).version
    assert kibitz.replay(record, from_sheet).record() == record
    copy = pickle.loads(pickle.dumps(match))
    assert (copy.record(), copy.config.loaded.file) == (record, str(from_sheet))


def test_faces_and_the_rulebook_show_the_change(from_sheet):
    loaded = changed(from_sheet, "Golden Goose.cost=7")
    assert "**Golden Goose** ×2: cost 7" in loaded.rulebook
    assert "cost 7" in json.dumps(box_json(loaded))
    assert "cost 7" not in find_game(from_sheet).rulebook


@pytest.mark.parametrize("deck", ["STANDARD_DECK", "kibitz.STANDARD_DECK"])
def test_the_standard_deck_is_changed_for_one_game_only(game_file, deck):
    top = f"import kibitz.scene; CARDS = {deck}; TOTAL = sum(card.rank for card in CARDS)"
    game = game_file(BODY.replace(".cost", ".rank"), top=top, head="players=2, cards=CARDS")
    match = finished(game, {"Q♠.rank": 20})
    assert match.result.scores == (372, 372)
    assert [card.name for card in match.config.spec.cards] == [c.name for c in STANDARD_DECK]
    assert "rank 20" in match.config.loaded.rulebook
    assert kibitz.STANDARD_DECK["QS"].rank == 12
    assert finished(game).result.scores == (364, 364)


def test_a_built_in_game_is_changed_in_a_copy():
    loaded, usual = changed("bailout", "Boardwalk.price=1"), find_game("bailout")
    assert (loaded.name, loaded.file, loaded.version) == ("bailout", None, usual.version)
    assert loaded.module.board.COMPANY_AT[39] is loaded.spec.cards["Boardwalk"]
    assert (loaded.spec.cards["Boardwalk"].price, usual.spec.cards["Boardwalk"].price) == (1, 400)
    assert "Boardwalk.price=1" in loaded.rulebook
    assert declared_events(loaded.spec) == declared_events(usual.spec)


@pytest.mark.parametrize(
    "top",
    [
        "from kibitz.games.bailout import Bailout as Base",
        "from kibitz.games.bailout.rules import Bailout as Base",
        "from kibitz.games import bailout; Base = bailout.Bailout",
        "import kibitz.games.bailout; Base = kibitz.games.bailout.Bailout",
    ],
)
def test_a_variant_of_a_built_in_game_can_change_its_cards(tmp_path, top):
    (game := tmp_path / "variant.py").write_text(f"{top}\nclass Mine(Base):\n    pass\n")
    assert changed(game, "Boardwalk.price=1").spec.cards["Boardwalk"].price == 1
    assert find_game("bailout").spec.cards["Boardwalk"].price == 400


def test_cards_from_an_installed_module_are_left_alone(game_file, tmp_path, monkeypatch):
    (folder := tmp_path / "installed").mkdir()
    (folder / "shared_geese.py").write_text(f"from kibitz import *\n{IN_CODE}{TOTAL}\n")
    monkeypatch.syspath_prepend(folder)
    game = game_file(BODY, top="from shared_geese import *", head="players=2, cards=CARDS")
    with pytest.raises(KibitzError, match="the game's own files do not give it to Card"):
        changed(game, "Golden Goose.cost=7")
    assert finished(game).result.scores == (10, 10)


def test_a_variant_holds_its_changes(from_sheet):
    usual = Variant.create(find_game(from_sheet), None, {"Golden Goose.cost": 3})
    dear = usual.with_options({"Rat.rare": "on"}).with_options({"golden goose.cost": "7"})
    assert usual.card_changes == ()
    assert dear.card_changes == (("Golden Goose", "cost", 7), ("Rat", "rare", True))
    assert dear.settings == ["Golden Goose.cost=7", "Rat.rare=on"]
    assert (dear.options, dear.loaded.name) == ((), "mine.py")
    assert len({usual, dear, pickle.loads(pickle.dumps(dear))}) == 2
    assert repr(dear) != repr(dear.with_options({"Golden Goose.cost": 8}))
    assert dear.with_options({"Golden Goose.cost": 3, "Rat.rare": False}) == usual
    assert dear.new_match(1).config.spec.cards["Golden Goose"].cost == 7
