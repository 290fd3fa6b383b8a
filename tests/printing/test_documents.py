"""Every PDF other than cards.pdf, read back."""

import re
from pathlib import Path

import pypdfium2 as pdfium
import pytest
from PIL import Image

import kibitz
from kibitz.engine.loader.pictures import folder_of
from kibitz.engine.loader.registry import built_in_names, find_game
from kibitz.printing import looks
from kibitz.printing.documents import documents, tile_cards
from kibitz.printing.own_sheets import own_sheets
from kibitz.printing.printer import print_to
from kibitz.printing.settings import Backs, Format, Paper, PrintJob, PrintSettings
from kibitz.printing.survey import Piece, survey_of
from kibitz.printing.typesetter import open_typesetter
from kibitz.util.errors import KibitzError
from print_shop import patches, pixels_of

ROOT = Path(__file__).parents[2]
MM = 25.4 / 72
GAME = '''"""Designed by A. Tester.

Take turns. Beware of #panic("x") and $1 <b>.
"""
from typing import Literal, NamedTuple
from kibitz import *

BOARD = {board}
BONUS = "*7* | up"

class Man(NamedTuple):
    owner: Seat
    kind: Literal["man", "king"]

class Rules(Options):
    highest_bid: int = option(5, "The most that may be bid.", between=(1, 9))

class Harbour(Game, players=2, goal="Land three men."):
    """Go ashore."""

    options: Rules
    men: On[BOARD, Man | None] = public()

    def free(self, seat):
        return list(self.men.empty)[:2]

    @move(cell=free)
    def land(self, seat: Seat, cell: Cell):
        """Put a man on a quay."""
        self.men[cell] = Man(seat, "man")
        self.roll_die(8), self.roll_die(8)
        if len(self.men.occupied) == 6:
            self.end("the tide", winners=[seat])
        else:
            self.ask(self.left_of(seat))
'''


def harbour(folder, board="Grid(3, 3)", **sheets):
    (folder / "harbour_sheets").mkdir()
    for name, text in sheets.items():
        (folder / "harbour_sheets" / f"{name}.md").write_text(text, encoding="utf-8")
    (folder / "harbour.py").write_text(GAME.format(board=board), encoding="utf-8")
    return folder / "harbour.py"


def job_for(game, players=None, options=None, **settings):
    loaded = find_game(game)
    table = loaded.spec.checked_players(players), loaded.spec.checked_options(options)
    return PrintJob(loaded, *table, folder_of(loaded), PrintSettings(**settings))


def printed(*arguments, **keywords):
    job = job_for(*arguments, **keywords)
    with open_typesetter(job.folder) as typesetter:
        files = documents(job, typesetter)
    return {name.removesuffix(".pdf"): pdfium.PdfDocument(pdf) for name, pdf in files.items()}


def text_of(pages):
    return " ".join(" ".join(page.get_textpage().get_text_bounded() for page in pages).split())


def spots(page, word):
    """The middle of each place where a word is, in millimetres from the bottom left corner."""
    text, found = page.get_textpage(), []
    search = text.search(word, match_case=True, match_whole_word=True)
    while match := search.get_next():
        first, last = (text.get_charbox(at, loose=True) for at in (match[0], sum(match) - 1))
        found.append(((first[0] + last[2]) / 2 * MM, (first[1] + last[3]) / 2 * MM))
    return found


def test_docstrings_make_a_whole_rulebook_and_stay_text(tmp_path):
    files = printed(harbour(tmp_path), options={"highest_bid": 7}, paper=Paper.LETTER)
    assert set(files) == {"rules", "aid", "board", "tokens"}
    assert [side * MM for side in files["rules"][0].get_size()] == pytest.approx([215.9, 279.4])
    rules = text_of(files["rules"])
    assert rules.startswith("Harbour Go ashore. 2 players Designed by A. Tester. Goal: Land three")
    for words in ("1 board of 9 squares", "king ×2 (spare), man ×3", "2 dice with 8 sides"):
        assert words in rules
    assert "Designed by" not in text_of(files["aid"])
    for name in ("rules", "aid"):
        assert '#panic("x") and $1 <b>.' in text_of(files[name])
        assert "Put a man on a quay." in text_of(files[name])
        assert "Highest bid: 7, in place of 5" in text_of(files[name])


def test_an_aid_is_one_page_however_long_the_rules_are(tmp_path):
    game = harbour(tmp_path)
    game.write_text(game.read_text().replace("Take turns.", "Take turns.\n\n" * 300))
    files = printed(game)
    assert len(files["aid"]) == 1 < len(files["rules"])
    assert "Put a man on a quay." in text_of(files["aid"])


def test_a_game_whose_rules_fail_is_printed_with_a_warning(tmp_path):
    game = harbour(tmp_path)
    game.write_text(game.read_text().replace("winners=[seat]", "winners=[1 // 0]"))
    files = printed(game)
    assert all("The rules failed" in text_of(files[name]) for name in ("rules", "tokens"))


def test_a_large_board_is_split_over_pages_that_overlap(tmp_path):
    board = printed(harbour(tmp_path, "Grid(19, 19)"))["board"]
    assert len(board) == 4
    assert "page 4 of 4. Print at actual size: a cell is 19 mm across" in text_of([board[3]])
    left, right = board[0], board[1]
    assert spots(left, "e")[0][0] - spots(left, "d")[0][0] == pytest.approx(19, abs=0.1)
    # The middle column is on both pages. Each is drawn 5 mm past it, so they share 10 mm.
    window = (19 * 19 + 12 + 10) / 2
    assert spots(left, "j")[0][0] == pytest.approx((210 + window) / 2 - 5, abs=0.1)
    assert spots(right, "j")[0][0] == pytest.approx((210 - window) / 2 + 5, abs=0.1)


def test_a_map_has_its_places_attributes_and_regions(tmp_path):
    places = '{"Quay": "Mill, Inn, Fort", "Fort": "Ness, Ford"}'
    extras = 'regions={"Coast": "Quay, Ness"}, attributes={"toll": {"Mill": 2}}'
    board = printed(harbour(tmp_path, f"Map({places}, {extras})"))["board"]
    assert {"Quay", "Mill", "Inn", "Fort", "Ness", "Ford", "Coast"} <= set(text_of(board).split())
    assert "Mill toll 2" in text_of(board)


def test_a_board_is_also_a_picture(tmp_path):
    assert print_to(tmp_path / "out", job_for(harbour(tmp_path)), Format.PNG).files == ["board.png"]
    with Image.open(tmp_path / "out" / "board.png") as picture:
        assert picture.width == pytest.approx((3 * 32 + 12) / 25.4 * 300, abs=1)


def test_tiles_fit_the_cells_and_have_backs_behind_them():
    game = ROOT / "examples" / "lost_isle.py"
    names = {card.name for card in tile_cards(job_for(game))}
    assert names == {"Camp", "Temple", "Jungle", "Beach", "Ruins", "Swamp", "Volcano"}
    files = printed(game, backs=Backs.LONG_EDGE)
    assert text_of(files["tiles"]).count("Jungle") == 14
    cell = spots(files["board"][0], "b4")[0][0] - spots(files["board"][0], "a4")[0][0]
    front, back = files["tiles"][0], files["tiles"][1]
    rows = sorted({round(y, 1) for _, y in spots(front, "Jungle")})
    assert rows[1] - rows[0] == pytest.approx(cell + 2, abs=0.2)  # They lie on their sides.
    middles = [x for x, _ in spots(back, "Lost Isle")]
    for x, _ in spots(front, "Jungle"):
        assert min(abs(210 - x - middle) for middle in middles) < 0.5


def test_there_are_enough_pieces_to_win_with():
    survey = survey_of(job_for(ROOT / "examples" / "marches.py"))
    assert all(8 <= survey.pieces[Piece(seat)] <= 12 for seat in range(3))
    assert survey.pieces[Piece(None, "armies", 1)] >= 12
    assert survey.dice == {6: 5}


def test_custom_dice_are_nets_or_stickers():
    files = printed(ROOT / "tests" / "fixtures" / "harvest.py")
    assert set(files) == {"rules", "aid", "dice"}
    # A die of three faces has each twice on its cube, and the heading has one more.
    assert text_of(files["dice"]).count("crows") == 3
    assert "a die with 4 sides" in text_of(files["dice"])


def test_pieces_and_terrain_look_as_they_do_in_the_browser():
    scripts = Path(kibitz.__file__).parent / "web" / "static" / "js"
    source = "".join(path.read_text(encoding="utf-8") for path in scripts.rglob("*.js"))
    terrain = [*looks.COMMON_TERRAIN.values(), *looks.PLAIN_TERRAIN]
    drawn = [path for path in looks.SHAPES if "." not in path]  # The others are polygons.
    shared = [*drawn, looks.UNOWNED, *looks.COMMON_TERRAIN, *looks.NAMED_COLOURS.values()]
    for words in [*shared, *(part for look in terrain for part in look[:2])]:
        assert f'"{words}"' in source
    assert str(list(looks.HUES)) in source
    assert len({looks.seat_look(["Ann"] * 16, seat)[1:] for seat in range(16)}) == 16


def test_the_manuals_sheet_makes_eight_slips_and_keeps_the_version(tmp_path):
    game = harbour(tmp_path)
    version = find_game(game).version
    manual = (ROOT / "docs" / "printing.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"```markdown\n(\+\+\+.*?)```", manual, re.DOTALL)
    (tmp_path / "harbour_sheets" / "bids.md").write_text(example + "\n{{ BONUS }}")
    slips = printed(game, options={"highest_bid": 7})["bids"]
    assert len(slips) == 1
    assert [text_of(slips).count(one) for one in ("most 7", "Player 2", "*7* | up")] == [8, 8, 8]
    assert find_game(game).version == version


@pytest.mark.parametrize(
    ("name", "text", "fault"),
    [
        ("x", "+++\nlandscape = true\n+++\n%% if players\n{{ nope }}\n%% endif", "line 5: 'nope'"),
        ("x", "a\n{% if %}", "has a mistake on line 2"),
        ("x", "+++\ncopies = 2\n+++\n", "the settings are columns, landscape and per_page"),
        ("x", "+++\nper_page = 5\n+++\n", "1, 2, 4, 6 or 8"),
        ("x", "+++\nper page\n+++\n", "is not TOML"),
        ("x", "\N{CJK UNIFIED IDEOGRAPH-6F22}", "no font has a glyph"),
        ("cards", "Hello", "needs another name"),
        ("aid", "A line.\n\n" * 200, "does not fit on one page"),
    ],
)
def test_a_faulty_sheet_is_named(tmp_path, name, text, fault):
    with pytest.raises(KibitzError, match=f"harbour_sheets/{name}.md.*{fault}"):
        printed(harbour(tmp_path, **{name: text}))


@pytest.mark.parametrize("game", built_in_names())
def test_a_built_in_games_aid_is_one_page_at_its_largest_table(game):
    files = printed(game, find_game(game).spec.seats[-1], paper=Paper.LETTER, low_ink=True)
    assert len(files["aid"]) == 1
    own = {"nuke-nations": {"slips", "ledger"}, "bailout": {"companies"}}.get(game, set())
    assert set(files) == {"rules", "aid", *own}
    assert not re.search(r"%%|\{\{|\*\*|\|", "".join(map(text_of, files.values())))


@pytest.mark.parametrize("game", built_in_names())
def test_every_option_changes_a_built_in_games_paper_rules(game):
    def rules(options):
        return own_sheets(job_for(game, options=options))["rules"].markdown

    usual = rules({})
    for name, option in find_game(game).spec.options.items():
        if isinstance(option.default, bool):
            others = [not option.default]
        elif option.between:
            others = [20 if name == "last_handout" else option.default + 1]
        else:
            others = [value for value in option.type.values if value != option.default]
        for other in others:
            assert rules({name: other}) != usual, name


@pytest.mark.parametrize("game", built_in_names())
def test_a_built_in_games_paper_rules_have_all_of_its_rulings(game):
    paper = (folder_of(find_game(game)) / "sheets" / "rules.md").read_text(encoding="utf-8")
    for mark in ("**Ruling", "**House rule"):
        assert paper.count(mark) >= find_game(game).rulebook.count(mark)


def test_nuke_nations_prints_its_options_and_a_ledger_row_for_each_turn():
    files = printed("nuke-nations", 3, {"hit_damage": 5, "turns": 7})
    assert "costs its victim 5 Power" in text_of(files["rules"])
    assert "If the Fallout reaches 11" in text_of(files["aid"])
    assert text_of(files["ledger"]).count("Corvo") == 7
    assert "Dunmar" not in text_of(files["ledger"])


@pytest.mark.parametrize(
    ("cost", "costs"),
    [("cumulative", "200 · 400 · 600 · 800 · 1,000"), ("flat", "200"), ("rent", "200 · 600 · 1")],
)
def test_bailouts_companies_cost_what_the_options_say(cost, costs):
    sheet = own_sheets(job_for("bailout", options={"cost": cost}))["companies"]
    assert f"| Boardwalk | dark blue | 400 | {costs}" in sheet.markdown


DEALT = """
    supply: Pile = hidden()
    omens: Pile = hidden()
    hand: PerSeat[Hand] = private()
    def setup(self):
        self.supply.fill(DECK)
        self.supply.shuffle()
        self.omens.fill([OMEN])
        for seat in self.seats:
            self.supply.deal(self.hand[seat], 2)
    @move
    def stop(self, seat: Seat):
        self.end("stopped", winners=[seat])
"""


@pytest.fixture
def rules_for(game_file):
    def rules(deck):
        top = f"DECK, OMEN = Cards({deck}), Card('Omen')"
        return printed(game_file(DEALT, top=top, head="players=2, cards=[*DECK, OMEN]"))["rules"]

    return rules


def test_a_deck_is_named_after_its_pile_and_not_after_the_hands(rules_for):
    assert "5 cards for the supply: Imp ×5" in text_of(rules_for("{Card('Imp'): 5}"))


def test_a_tables_columns_have_room_for_their_words(rules_for):
    long_name = "The Most Honourable Grand Chancellor of the Exchequer"
    deck = f"{{Card({long_name!r}, text='Tax. ' * 90): 4, Card('Quartermistress', text='Go.'): 1}}"
    (page,) = rules_for(deck)
    text = page.get_textpage()
    words = text.get_text_range()
    name_ends = text.get_charbox(words.rindex("Quartermistress") + 14)[2]
    assert name_ends < text.get_charbox(words.index("Copies"))[0]


def test_names_that_run_from_right_to_left_keep_their_own_counts(rules_for):
    (page,) = rules_for("{Card('\\u05d0\\u05d1'): 3, Card('\\u05d2\\u05d3'): 7}")
    text = page.get_textpage()
    lefts = {
        text.get_text_range(at, 1): text.get_charbox(at)[0] for at in range(text.count_chars())
    }
    assert lefts["\u05d0"] < lefts["3"] < lefts["\u05d2"] < lefts["7"]


def test_a_tile_has_the_back_of_its_layout(game_file):
    body = """
        land: On[BOARD, Pile] = public()
        def setup(self):
            for cell, card in zip(BOARD, TILES):
                self.land[cell].fill([card])
        @move
        def stop(self, seat: Seat):
            self.end("stopped", winners=[seat])
    """
    top = "BOARD, TILES = Grid(3, 1), [Card('Bog'), Card('Fen'), Card('Tor')]"
    layouts = "CardLayout(TILES[0], back=('navy', 'Wet')), CardLayout(TILES[1], back='red.png')"
    game = Path(game_file(body, top=top, head=f"players=2, cards=TILES, card_layout=[{layouts}]"))
    Image.new("RGB", (90, 90), "red").save(game.with_name("red.png"))
    front, back = printed(game, backs=Backs.LONG_EDGE)["tiles"]
    (bog,), (fen,), (wet,) = spots(front, "Bog"), spots(front, "Fen"), spots(back, "Wet")
    assert wet == pytest.approx((210 - bog[0], bog[1]), abs=1)
    (red,) = patches(pixels_of(back), (255, 0, 0))
    assert (red.x, red.y) == pytest.approx((210 - fen[0], 297 - fen[1]), abs=1)


def test_a_board_that_has_the_games_name_does_not_say_it_twice(game_file):
    body = """
        men: On[MOOR, Seat | None] = public()
        score_marks: On[TRACK, Seat | None] = public()
        @move
        def stop(self, seat: Seat):
            self.end("stopped", winners=[seat])
    """
    game = game_file(body, top="MOOR, TRACK = Grid(2, 2), Route(3)", head="players=2, title='Moor'")
    moor, track = (text_of([page]) for page in printed(game)["board"])
    assert ("Moor ·" in moor, "Moor · Track" in track) == (False, True)
