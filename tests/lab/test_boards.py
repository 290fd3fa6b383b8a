"""What the lab measures on a board, in games where each space and piece is worth a known score."""

from dataclasses import replace
from types import SimpleNamespace

import pytest
from measuring import AIMLESS, TINY_EFFORT, figures, kinds, report_on, totals_of, variant_of

from kibitz.lab.findings import Report
from kibitz.lab.measure.boards import usage
from kibitz.lab.measure.boards.openings import opening_moves
from kibitz.lab.measure.boards.pieces import owned_pieces, take_off
from kibitz.lab.measure.boards.removals import measure_pieces, survey_pieces
from kibitz.lab.measure.boards.spaces import areas_of
from kibitz.lab.measure.experiment import Experiment
from kibitz.lab.measure.results import Results
from kibitz.lab.measure.statistics import Estimate
from kibitz.lab.report.formatting import format_changes
from kibitz.lab.run.player import RANDOM_PLAYER, Player
from kibitz.lab.run.scheduler import Scheduler
from kibitz.lab.topics import board_worths, boards
from kibitz.web.report.board_map import BoardMap
from kibitz.web.report.page import report_page
from support import EXAMPLES

FOR_POINTS = "players=2, aim='score'"
ANY_BOT = pytest.mark.parametrize(
    ("bot", "games"), [(AIMLESS, 6_000), (RANDOM_PLAYER, 1_200)], ids=["compiled", "matches"]
)
CLAIMING = """
    flags: On[BOARD, Seat | None] = public()
    luck: PerSeat[int] = public()
    def free(self, seat): return self.flags.empty - WALLS
    @move(cell=free)
    def claim(self, seat, cell: Cell):
        self.flags[cell] = seat
        self.luck[seat] += self.roll_die(3)
        if len(self.flags.occupied) == 6:
            self.end("done")
        else:
            self.ask(1 - seat)
    def score(self, seat):
        return self.luck[seat] + sum(PAYS[cell.index] for cell in self.flags.where(seat))
"""


@pytest.fixture
def claiming(game_file):
    def variant(board="Grid(5, 5)", pays="{}", walls=""):
        top = f"BOARD = {board}; WALLS = BOARD.named({walls!r})"
        top += f"; PAYS = [{pays}.get(cell.name, 0) for cell in BOARD]"
        return variant_of(game_file(CLAIMING, top=top, head=FOR_POINTS))

    return variant


def with_lots(variant, bot, games, seed=1):
    experiment = Experiment(variant, seed, bot, block=500, baselines=(6, 6))
    picks = totals_of(replace(experiment, cell_rates=((0, 0.5, 0.5),)), games)
    return Results(totals_of(experiment, 4), None, False, picks=picks)


def watched(variant, games):
    experiment = Experiment(variant, 1, RANDOM_PLAYER, block=games, watches_boards=True)
    return Results(totals_of(experiment, games), None, False)


def names(places):
    return {place.name for place in places}


@pytest.mark.statistical
@ANY_BOT
def test_a_space_is_worth_what_it_pays(claiming, bot, games):
    variant = claiming(pays="{'c3': 8, 'b1': -8}")
    results, board = with_lots(variant, bot, games), variant.spec.constants.boards[0]
    spaces, starts = board_worths.board_worths(results)
    assert (spaces.key, starts.key) == ("spaces-claim", "starts-claim")
    # A player who is not sent there still gets it later, one time in twelve or less.
    for worths, worth in ((spaces, 8 * (1 - 1 / 23)), (starts, 8 * (1 - 2 / 24))):
        for name, sign in (("c3", 1), ("b1", -1)):
            found = worths.cells[board[name]]
            assert abs(found.value - sign * worth) < 3 * found.error + 0.4
    assert {"c3", "b1"} <= names(spaces.standouts)
    assert len(spaces.standouts & set(board)) <= 3
    (line,) = boards.headlines(results)[:1]
    assert "the best space is c3 (+" in line
    assert ", and the worst is b1 (−" in line


@pytest.mark.parametrize(
    ("best", "worst", "said"),
    [
        (
            "The corners",
            "Next to a corner",
            "the corners (+10), and the worst are those next to a corner (−13)",
        ),
        (
            "marsh",
            "The rest of the edge",
            "those in “marsh” (+10), and the worst are those on the rest of the edge (−13)",
        ),
    ],
)
def test_parts_of_a_board_are_told_in_plain_words_to_one_precision(claiming, best, worst, said):
    spec = claiming('Grid(8, 8, regions={"marsh": "d4 d5"})').spec
    areas = {area.name: area for area in areas_of(spec)}
    figures = {areas[best]: Estimate(10.2, 900, 1.5), areas[worst]: Estimate(-13.3, 900, 0.2)}
    worths = board_worths.Worths(
        "", areas[best].board, "claim", False, {}, figures, frozenset(figures)
    )
    results = SimpleNamespace(main=SimpleNamespace(for_points=True))
    assert boards._standouts(results, worths).startswith(
        f"For “claim”, the best spaces are {said}."
    )


def test_a_small_change_is_not_rounded_away_beside_a_rough_one():
    changes = [Estimate(10.24, 900, 1.5), Estimate(-0.31, 900, 0.02)]
    assert format_changes(changes, "number") == ["+10.2", "−0.3"]


@pytest.mark.statistical
def test_where_all_spaces_are_alike_the_intervals_hold_and_none_stands_out(claiming):
    variant, covered, alarms = claiming("Grid(9, 9)"), [], 0
    for seed in range(20):
        found = board_worths.board_worths(with_lots(variant, AIMLESS, 1_500, seed))
        intervals = [one.interval() for worths in found for one in worths.cells.values()]
        covered += [low < 0 < high for low, high in intervals]
        alarms += any(worths.standouts for worths in found)
    assert 0.94 < sum(covered) / len(covered) < 0.99
    assert alarms <= 1


DEALING = """
    homes: PerSeat[Cell | None] = public()
    points: PerSeat[int] = public()
    def setup(self):
        first = self.roll_die(6) - 1
        self.homes[0], self.homes[1] = BOARD[first], BOARD[(first + self.roll_die(5)) % 6]
    @move(n=range(2))
    def work(self, seat, n: int):
        self.points[seat] = self.roll_die(4) + 5 * seat - LOSS * (self.homes[seat] == BOARD["Bog"])
        self.ask(1) if seat == 0 else self.end("done")
    def score(self, seat): return self.points[seat]
"""


@pytest.mark.statistical
@pytest.mark.parametrize(("loss", "verdict"), [(3, "flaw"), (0, "sound")])
@ANY_BOT
def test_a_dealt_start_is_set_against_the_same_seats_other_games(
    game_file, loss, verdict, bot, games
):
    top = f"BOARD = Route(['Bog', *'ABCDE'], loop=True); LOSS = {loss}"
    variant = variant_of(game_file(DEALING, top=top, head=FOR_POINTS))
    main = totals_of(Experiment(variant, 1, bot, block=400, starts_every=games // 1_200), games)
    bog = variant.spec.constants.boards[0]["Bog"]
    assert main.boards.dealt_starts[bog].value == pytest.approx(-loss, abs=0.2)
    (finding,) = boards.section(Results(main, None, False), 0.005).findings
    assert (finding.kind, finding.verdict) == ("start-advantage", verdict)
    if loss:
        assert "a player who begins on Bog scores" in finding.text
        assert main.example(finding.example_tags[0])


PIECES_TOP = """
from dataclasses import dataclass
BOARD = Grid(4, 2)
Kind = Literal["ox", "hen"]
YIELDS = {"ox": 5, "hen": 1}
class Piece(NamedTuple):
    owner: Seat
    kind: Kind
@dataclass
class Unit:
    kind: Kind
    at: Cell
"""
# Each way of keeping pieces: its fields, how one is put out, and the kinds that a seat has.
HERDS = {
    "records": (
        "herd: On[BOARD, Piece | None] = public()",
        "self.herd[cell] = Piece(seat, kind)",
        "[one.kind for one in self.herd if one is not None and one.owner == seat]",
    ),
    "two fields": (
        "owners: On[BOARD, Seat | None] = public(); beasts: On[BOARD, Kind | None] = public()",
        "self.owners[cell] = seat; self.beasts[cell] = kind",
        "[self.beasts[cell] for cell in self.owners.where(seat)]",
    ),
    "secret boards": (
        "herd: PerSeat[On[BOARD, Kind | None]] = private()",
        "self.herd[seat][cell] = kind",
        "[one for one in self.herd[seat] if one is not None]",
    ),
    "stacks": (
        "herd: On[BOARD, list[Piece]] = public()",
        "self.herd[BOARD[0]].append(Piece(seat, kind))",
        "[one.kind for one in self.herd[BOARD[0]] if one.owner == seat]",
    ),
    "lists": (
        "herd: PerSeat[list[Unit]] = public()",
        "self.herd[seat].append(Unit(kind, cell))",
        "[one.kind for one in self.herd[seat]]",
    ),
}


@pytest.fixture
def herding(game_file):
    def variant(way, more=""):
        fields, put, held = HERDS[way]
        body = f"""
            {fields}
            turns: int = public()
            def put(self, seat: Seat, kind: Kind, cell: Cell): {put}
            def held(self, seat): return {held}
            def setup(self):
                for seat in self.seats:
                    self.put(seat, "ox", BOARD[4 * seat])
                    self.put(seat, "hen", BOARD[4 * seat + 1])
                    self.put(seat, "hen", BOARD[4 * seat + 2])
            @move(n=range(2))
            def wait(self, seat, n: int):
                {more}
                self.turns += 1
                self.ask(1 - seat) if self.turns < 4 else self.end("done")
            def score(self, seat): return sum(YIELDS[kind] for kind in self.held(seat))
        """
        return variant_of(game_file(body, top=PIECES_TOP, head=FOR_POINTS))

    return variant


def piece_worths(variant, bot):
    with Scheduler(1) as scheduler:
        return measure_pieces(Experiment(variant, 1, bot), 0.2, 1e-3, 4, scheduler, "")


@pytest.mark.parametrize("way", HERDS)
def test_pieces_are_found_and_taken_off_however_they_are_kept(herding, way):
    state = herding(way).new_match(1).state
    pieces = owned_pieces(state)
    assert [(one.owner, one.kind) for one in pieces] == [
        (seat, kind) for seat in (0, 1) for kind in ("ox", "hen", "hen")
    ]
    take_off(state, pieces[3])
    assert [state.game.score(seat) for seat in state.game.seats] == [7, 2]
    assert [one.kind for one in owned_pieces(state)] == ["ox", *["hen"] * 4]


@pytest.mark.statistical
@pytest.mark.parametrize("way", HERDS)
@pytest.mark.parametrize("bot", [AIMLESS, RANDOM_PLAYER], ids=["compiled", "matches"])
def test_a_piece_is_worth_what_it_yields(herding, way, bot):
    worths = piece_worths(herding(way), bot)
    assert {kind: worths.worth(kind).value for kind in ("ox", "hen")} == {"ox": 5, "hen": 1}


@pytest.mark.statistical
def test_the_report_says_what_each_piece_adds(herding):
    pieces = piece_worths(herding("records"), AIMLESS)
    results = SimpleNamespace(pieces=pieces, main=SimpleNamespace(for_points=True))
    (said,) = boards._pieces(results)
    assert said.startswith("What one piece adds to its owner's score: “ox” 5.00 (")
    assert ") and “hen” 1.00 (" in said


@pytest.mark.statistical
@pytest.mark.parametrize("bot", [AIMLESS, RANDOM_PLAYER], ids=["compiled", "matches"])
def test_a_piece_that_the_rules_need_has_no_worth(herding, bot):
    worths = piece_worths(herding("records", 'self.held(seat).index("ox")'), bot)
    assert worths.breaks_rules("ox")
    assert (worths.worth("ox"), worths.worth("hen").value) == (None, 1)


@pytest.mark.statistical
def test_a_piece_can_be_taken_off_while_an_effect_waits(game_file):
    body = """
        herd: On[BOARD, Piece | None] = public()
        points: PerSeat[int] = public()
        async def start(self):
            for seat in self.seats:
                self.herd[BOARD[seat]] = Piece(seat, "ox")
                self.herd[BOARD[seat + 2]] = Piece(seat, "hen")
            for turn in range(4):
                await self.choose(self.seats[turn % 2], ["left", "right"], "Which way?")
            for piece in self.herd[self.herd.occupied]:
                self.points[piece.owner] += YIELDS[piece.kind]
            self.end("done")
        def score(self, seat): return self.points[seat]
    """
    worths = piece_worths(variant_of(game_file(body, top=PIECES_TOP, head=FOR_POINTS)), AIMLESS)
    assert {kind: worths.worth(kind).value for kind in ("ox", "hen")} == {"ox": 5, "hen": 1}


@pytest.mark.statistical
@ANY_BOT
def test_a_face_down_tile_is_set_against_all_the_others(game_file, bot, games):
    top = 'BOARD = Grid(4, 3); GOLD = Card("Gold", points=6)'
    top += '; TILES = Cards([GOLD, *(Card(f"Sand {n}", points=0) for n in range(11))])'
    body = """
        deck: Pile = hidden()
        down: On[BOARD, Pile] = hidden()
        up: On[BOARD, Pile] = public()
        points: PerSeat[int] = public()
        def setup(self):
            self.deck.fill(TILES)
            self.deck.shuffle()
            for cell in BOARD:
                self.deck.deal(self.down[cell])
        def unseen(self, seat): return self.down.occupied
        @move(cell=unseen)
        def dig(self, seat, cell: Cell):
            self.down[cell].deal(self.up[cell])
            self.points[seat] += self.up[cell].top.points
            self.ask(1) if seat == 0 else self.end("done")
        def score(self, seat): return self.points[seat]
    """
    variant = variant_of(game_file(body, top=top, head=f"{FOR_POINTS}, cards=TILES"))
    main = totals_of(Experiment(variant, 1, bot, block=500, baselines=(0.5, 0.5)), games)
    worths = {row.name: row.worth.value for row in Results(main, None, False).cards}
    assert worths.pop("Gold") == pytest.approx(6, abs=0.5)
    assert max(map(abs, worths.values())) < 0.6


def test_a_piece_whose_loss_ends_the_game_is_not_taken_off(herding):
    loss = "if n: self.herd[BOARD[4 * seat]] = None; return self.end('lost')"
    survey = survey_pieces(herding("records", loss))
    assert (survey.kinds, survey.vital) == (("hen",), ("ox",))


@pytest.mark.parametrize("way", ["records", "stacks", "lists"])
def test_a_piece_counts_where_it_is_put_however_it_is_kept(herding, way):
    variant = herding(way, 'if self.turns == 1: self.put(seat, "ox", BOARD["d2"])')
    totals = watched(variant, 1).main.boards
    used = [
        cell.name for cell in variant.spec.constants.cells if totals.use(usage.PLAYED, cell).value
    ]
    assert used == ["a1" if way == "stacks" else "d2"]


def test_only_a_game_with_no_luck_has_its_opening_varied():
    names = "hex", "marches", "lost_isle"
    assert [opening_moves(variant_of(EXAMPLES / f"{name}.py")) for name in names] == [4, 0, 0]


@pytest.mark.statistical
@pytest.mark.parametrize("simulations", [0, 1], ids=["compiled", "matches"])
def test_the_openings_random_moves_are_made_but_not_mapped(game_file, simulations):
    body = """
        flags: On[BOARD, Seat | None] = public()
        @move(cell=BOARD.cells)
        def claim(self, seat, cell: Cell):
            self.flags[cell] = seat
            self.end("done")
        def score(self, seat): return int(self.flags[BOARD["a1"]] == seat)
    """
    variant = variant_of(game_file(body, top="BOARD = Grid(3, 3)", head=FOR_POINTS))
    bot = Player("keen", simulations, 10 * TINY_EFFORT)
    experiment = Experiment(variant, 1, bot, block=400, replay_every=1, watches_boards=True)
    totals, cells = totals_of(replace(experiment, opening=1), 400), variant.spec.constants.cells
    assert totals.mean(("score", 0)) == pytest.approx(0.5 + 0.5 / 9, abs=0.1)
    first, *others = (totals.boards.use(usage.PLAYED, cell).value for cell in cells)
    assert first == pytest.approx(0.5, abs=0.1)
    assert sum(others) < 0.05


def test_a_pawn_counts_where_it_lands_and_crops_that_grow_do_not(game_file):
    body = """
        pawns: PerSeat[Cell] = public()
        crops: On[BOARD, int] = public()
        @move
        def walk(self, seat):
            self.pawns[seat] = BOARD[self.pawns[seat].index + 2]
            for cell in BOARD:
                self.crops[cell] += 1
            self.end("home") if self.pawns[1].index == 4 else self.ask(1 - seat)
    """
    variant = variant_of(game_file(body, top="BOARD = Route(6)", head="players=2"))
    results = watched(variant, 20)
    counts = [results.main.boards.use(usage.PLAYED, c).value for c in variant.spec.constants.cells]
    assert counts == [0, 0, 2, 0, 2, 0]
    (line,) = boards.section(results, 0.005).lines
    assert line == "In 20 games, the bots' play never came to 3 spaces: 2, 4 and 6."


@pytest.mark.parametrize(("grows", "idle_lines"), [(False, 1), (True, 0)])
def test_the_idle_links_of_a_growing_board_are_not_listed(game_file, grows, idle_lines):
    body = """
        roads: On[BOARD.links, Seat | None] = public()
        @move
        def build(self, seat):
            self.roads[BOARD.links[0]] = seat
            self.end("a road")
    """
    top = f"BOARD = Grid(2, 2, grows={grows})"
    results = watched(variant_of(game_file(body, top=top, head="players=2")), 100)
    lines = boards.section(results, 0.005).lines
    assert sum("never came to 3 links" in line for line in lines) == idle_lines


@pytest.mark.parametrize(
    "board",
    [
        "Grid(4, 3, holes='b2')",
        "HexGrid(radius=2)",
        "Route(9, loop=True)",
        "Map({'A': 'B, C, D', 'E': 'F, G, A'})",
        "Grid(3, 3).links",
    ],
)
def test_every_shape_of_board_is_drawn_within_its_box(claiming, board):
    (table,) = boards.section(watched(claiming(board), 3), 0.005).tables
    drawing = BoardMap(table)
    left, top, width, height = map(float, drawing.view_box.split())
    spots = [shape.figure for shape in drawing.shapes]
    assert len({(one.x, one.y) for one in spots}) == len(table.board)
    assert all(left < x < left + width and top < y < top + height for _, x, y in spots)
    assert {shape.shade for shape in drawing.shapes} <= {one.shade for one in drawing.key}
    assert sum(one.value for one in table.figures.values()) == pytest.approx(6)


@pytest.mark.statistical
def test_a_playtest_maps_the_board_and_takes_no_cell_for_a_named_choice(claiming):
    board = "Map({'<b>Keep': 'Mill, Ford, Moat, Inn', 'Inn': 'Well, Farm, Barn, Pit, Lane'})"
    report: Report = report_on(claiming(board, "{'<b>Keep': 9}", "Moat"), 300, "search:32")
    tables = report.to_json()["studies"][0]["tables"]
    assert "cards" not in tables
    assert figures(report, "board-use", "Times a game")["Moat"] == 0
    assert "<b>Keep" in tables["spaces-claim"]["standouts"]
    assert not {"strong-card", "weak-card", "dead-move"} & set(kinds(report))
    page = report_page(report, {}, None)
    assert "play never came to 1 place: Moat." in page
    assert "<b>Keep" not in page
