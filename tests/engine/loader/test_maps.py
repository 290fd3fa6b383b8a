"""Maps from spreadsheets, as people save them."""

import pickle

import pytest

import kibitz
from kibitz import Map, read_map
from kibitz.engine.analysis.source import LOADER
from kibitz.engine.loader.registry import find_game
from support import assert_paths_agree
from workbooks import xlsx

LINKED = {"Harbour": "Mill, Old Quay", "Mill": "Harbour", "Old Quay": "Harbour"}


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8", **keywords):
        (tmp_path / "map.csv").write_bytes(text.encode(encoding))
        return read_map(tmp_path / "map.csv", **keywords)

    return read


def test_the_one_column_that_lists_places_has_the_neighbours(read):
    board = read('My map\nTown,Roads to,Price\nMill,"Inn, Fort",1\nInn,Fort,2\nFort,,3')
    assert (str(board["Fort"].neighbours), board["Inn"].price) == ("Mill, Inn", 2)


def neighbours(board):
    return {cell.name: str(cell.neighbours) for cell in board}


@pytest.mark.parametrize(
    "text",
    [
        'Place,Neighbours\nHarbour,"Mill, Old Quay"\nMill,Harbour\nOld Quay,Harbour',
        "Place,Neighbours\nHarbour,Mill,Old Quay\nMill,\nOld Quay",
        "Territory;Adjacent to\r\nHarbour;mill, OLD  QUAY.\r\n;\r\nMill;-\r\nOld Quay;none\r\n",
        'Links,v2\n\nName,Links\nHarbour,"Mill\nOld Quay"\nName,Links\nMill\nOld Quay',
        "Isle\tNeighbors\nHarbour\tMill and Old Quay\nMill\nOld Quay",
        "Exit 1,Room,Exit 2\nMill,Harbour,Old Quay\n,Mill,\n,Old Quay,",
        "From,To\nHarbour,Mill\nOld Quay,harbour\nMill,Harbour",
        "My map\nCity 1,City 2\nHarbour,Mill\nHarbour,Old Quay",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_map_is_the_same_however_it_is_saved(read, text, encoding):
    assert neighbours(read(text, encoding)) == LINKED


def test_names_that_are_numbers_or_have_commas_are_kept_apart(read):
    board = read('Space,Links\n1,"2,12"\n2,1 12\n12,"Rome, NY, Rome"\n"Rome, NY",\nRome,')
    assert str(board["12"].neighbours) == "1, 2, Rome, NY, Rome"
    assert len(board["12"].neighbours) == 4


def test_other_columns_give_regions_positions_and_attributes(read):
    board = read(
        "Place;Borders;Region;X;Y;Gold Mined;Port;Distance\n"
        "Harbour;Mill;Coast;1,5;-2;3;yes;7\nMill;;coast;4;5;;;8\nMoor;Mill;;6;7;1;no;9"
    )
    harbour, mill, moor = board
    assert board.regions == {"Coast": board.named("Harbour Mill")}
    assert board.positions == {harbour: (1.5, -2), mill: (4, 5), moor: (6, 7)}
    assert (harbour.gold_mined, mill.gold_mined, harbour.port, moor.distance_) == (3, 0, True, 9)


def test_headings_and_types_can_be_given(read):
    text = "Code,Isle,Ferries,Sea,Lat,Lon\n7,Skye,Mull,West,57,-6\n8,Mull,,West,56,-5"
    board = read(text, name="Isle", neighbours="Ferries", region="Sea", code=str)
    assert (board["Skye"].code, board["Mull"].region) == ("7", "West")
    assert board.positions[board["Skye"]] == (-6, -57)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (
            "Place,Links\nHarbour,Mil\nMill,",
            "row 2, column B (Links): 'Mil' has no row. Did you me",
        ),
        ("Place,Links\nMill,Mill", "row 2, column B (Links): Mill is linked to itself."),
        ("Place,Links\nA,B\nB,\na,B", "row 4, column A (Place): row 2 is A too"),
        ("Place,Links\nA,B\nB,\nDrawn by me", "row 4, column A (Place): nothing is linked to 'Dr"),
        ("Place,Links,Gold\nA,B,C,1\nB,,1\nC,,1", "row 2, column D: '1' is under no heading"),
        ("Place,Links,X\nA,B,1\nB,,2", "a position needs two columns"),
        ("Place,Links,X,Y\nA,B,1,2\nB,,,3", "row 3, column C (X): it is blank"),
        ('Place,Links,X,Y\nA,B,"1,090",2\nB,,1,3', "could be 1090 or 1.090"),
        ("Place,Links,Gold\nA,B,1\nB,,2\nC,A,two", "give read_map() gold=str"),
        ("Place,Gold\nA,1", "has no column of neighbours. Row 1 has 'Place' and 'Gold'."),
        ("Place,Gold\n1,2\n2,1", "has no column of neighbours."),
        ("Mill,Inn\nInn,Fort\nFort,Inn", "needs a row of headings: Place and Neighbours, or From"),
        ("Town,Road,Rail\nX,Y,Y\nY,X,X", "the neighbours could be under 'Road' or 'Rail'."),
        ("Town,Road\nMill,Inn\nInn,Mill\nFort,Mil", "'Mil' has no row. Did you mean Mill?"),
        ("From,To\nHarbour,Mill\nQuay,Harbor", "row 3, column B (To): 'Harbor' has no other link."),
        ('From,To\nA,"B, C"\nB,C', "'B, C' is a list; give each link a row."),
        ("From,To,Length\nA,B,1\nB,A,2", "row 3, column C (Length): row 2 has this link too"),
        ("From,To\nA,B\nC,", "row 3, column B (To): it is blank"),
    ],
)
def test_a_mistake_is_named_with_its_row(read, text, why):
    with pytest.raises(kibitz.KibitzError) as error:
        read(text)
    assert why in str(error.value)


def test_a_row_with_a_dash_says_that_a_name_is_meant(read):
    assert len(read("From,To\nHarbour,Mill\nQuay,Harbor\nHarbor,-\nHarbour,-\nJail,-")) == 5


@pytest.mark.parametrize(
    ("links", "meant"),
    [
        ({"Harbour": ["Mill"], "Quay": ["Harbor"]}, "Harbour"),
        ({"Mill": "Quay, Fort", "Quay": "Mill, Fort", "Fort": "Mall, Quay"}, "Mill"),
        ({"Old Harbour": ["Quay"], "Fort": ["Old Habrour"]}, "Old Harbour"),
    ],
)
def test_a_misspelt_neighbour_in_code_is_not_a_new_place(links, meant):
    with pytest.raises(kibitz.KibitzError, match=rf"named nowhere else\. Did you mean {meant}\?"):
        Map(links)


@pytest.mark.parametrize(
    "links",
    [
        {"Britain": ["Ireland"], "Norway": ["Iceland", "Britain"]},
        {"Iran": ["Oman"], "Syria": ["Iraq"], "Mali": ["Niger"], "Benin": ["Nigeria"]},
        {"Area 11": ["Dock A"], "Plain": ["Area 1", "Dock B"], "Hill": ["Plains"]},
        {"Harbour": ["Mill"], "Quay": ["Harbor"], "Harbor": []},
    ],
)
def test_places_may_have_names_that_are_close(links):
    names = {name for place, others in links.items() for name in (place, *others)}
    assert {cell.name for cell in Map(links)} == names


@pytest.fixture
def railway(game_file, tmp_path):
    sheet = "Lines\nFrom,To,Length,Paint\nIreland,Mill,4,red\nMill,Iceland,2,blue"
    (tmp_path / "lines.csv").write_text(sheet)
    body = """
        miles: int = public()
        @move(line=BOARD.links)
        def build(self, seat: Seat, line: Cell):
            self.miles += line.length + (line.paint == "red")
            self.ask(seat) if self.miles < 9 else self.end("built", winners=[])
    """
    return game_file(body, top='BOARD = read_map("lines.csv")', head="players=1")


def test_a_sheet_of_links_gives_them_attributes_and_goes_with_the_game(railway):
    match = kibitz.new_match(railway)
    match.play(0, "build Mill Ireland")
    (sheet,) = vars(find_game(railway).module)[LOADER].sheets
    assert sheet.headline == "lines.csv: 3 places and 2 links."
    assert sheet.details[1:] == [
        "Attributes of links: Length (number), Paint (text).",
        "Left out: row 1 (a title).",
    ]
    assert sheet.notes == ["lines.csv, row 4: Iceland and Ireland are taken as different places."]
    saved = pickle.dumps(match)
    railway.with_name("lines.csv").unlink()
    assert pickle.loads(saved).position() == {"miles": 5}


@pytest.mark.exhaustive
def test_the_attributes_of_links_compile(railway):
    assert_paths_agree(railway, 1, {}, 0)


def test_the_map_is_found_among_a_workbooks_sheets(tmp_path):
    places = [["Place", "Neighbours", "X", "Y"], [1, 2, 0.5, 1], [2, "1, 3", 2, 1], [3, "", 4, 1]]
    (tmp_path / "game.xlsx").write_bytes(xlsx({"Cards": [["Name"], ["Imp"]], "Board": places}))
    board = read_map(tmp_path / "game.xlsx")
    assert neighbours(board) == {"1": "2", "2": "1, 3", "3": "2"}
    assert board.positions[board["1"]] == (0.5, 1)
