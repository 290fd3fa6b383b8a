"""Moves are made on a board by finger, mouse and keyboard."""

import re

import pytest
from playwright.sync_api import expect

from pictures import png, write_pictured_game
from serving import Server
from support import EXAMPLES, FIXTURES

SIEGE = """
from kibitz import *

FIELD = Grid(19, 19, regions={"forest": "b2 c2"})


class Siege(Game, players=2):
    towers: On[FIELD, Seat | None] = public({FIELD.named("a1 j10"): 0, FIELD["s19"]: 1})
    roads: PerSeat[int] = public()

    def start(self):
        self.ask(self.seats[0], self.step, self.pave)

    def mine(self, seat):
        return self.towers.where(seat)

    def near(self, seat, source):
        return source.neighbours

    def free(self, seat):
        return self.towers.empty

    @move(source=mine, target=near)
    def step(self, seat: Seat, source: Cell, target: Cell):
        self.towers.move(source, target)
        self.start()

    @move(tower=mine, length=range(1, 3))
    def pave(self, seat: Seat, tower: Cell, length: int):
        self.roads[seat] += length
        self.ask(seat, self.volley)

    @move(source=mine, first=free, second=free)
    def volley(self, seat: Seat, source: Cell, first: Cell, second: Cell):
        self.end("a volley", winners=[seat])
"""

SALT = """
from kibitz import *

LAND = Map(
    {"Mill": "Quay, Fort", "Quay": "Tarn", "Fort": "Tarn"},
    positions={"Mill": (0, 0), "Quay": (1, 0), "Fort": (0, 1), "Tarn": (1, 1)},
    attributes={"price": {"Mill": 3}},
)
SCORE_TRACK = Route(30)


class Salt(Game, players=4):
    roads: On[LAND.links, Seat | None] = public({"Mill-Quay": 1})
    marker: PerSeat[Cell] = public(SCORE_TRACK[0])

    def unbuilt(self, seat):
        return self.roads.empty

    @move(road=unbuilt)
    def build(self, seat: Seat, road: Cell):
        self.end("a road", winners=[seat])

    @move(source=LAND.named("Quay"), target=LAND.named("Tarn Fort".split()), amount=[1])
    def ship(self, seat: Seat, source: Cell, target: Cell, amount: int):
        self.marker[seat] = SCORE_TRACK[amount]
        self.ask(self.left_of(seat))
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("boards")
    (folder / "siege.py").write_text(SIEGE)
    (folder / "salt.py").write_text(SALT)
    (folder / "coast.png").write_bytes(png(60, 40))
    games = [EXAMPLES / "breakthrough.py", EXAMPLES / "lost_isle.py", FIXTURES / "beacons.py"]
    games += [folder / "salt.py", FIXTURES / "fleets.py", FIXTURES / "banners.py"]
    with Server(folder, *games, folder / "siege.py", write_pictured_game(folder)) as running:
        yield running
    assert "Traceback" not in running.log


def cell(person, name):
    return person.page.locator(f'[data-cell="{name}"]')


def tap(person, *names):
    for name in names:
        person.touch(cell(person, name))


def expect_offered(person, *names):
    offered = person.page.locator(".cell.playable")
    expect(offered).to_have_count(len(names))
    assert sorted(one.get_attribute("data-cell") for one in offered.all()) == sorted(names)


def watch_slides(person):
    person.page.evaluate("""() => {
        const { animate } = Element.prototype;
        window.slid = [];
        Element.prototype.animate = function (frames, timing) {
            if (this.matches(".token")) slid.push([this.dataset.on, frames.translate?.[0]]);
            return animate.call(this, frames, timing);
        };
    }""")


def test_a_piece_is_tapped_and_slides_to_where_it_is_sent(server, person):
    table = server.table("breakthrough", 2)
    ann = person(phone=True, motion=True).sit(table, 0)
    tap(ann, "a7")
    expect_offered(ann, "a6", "b6")
    tap(ann, "d7")
    expect_offered(ann, "c6", "d6", "e6")
    expect(ann.button("Zoom in")).to_be_hidden()
    ann.check_page()
    watch_slides(ann)
    tap(ann, "e6")
    expect(cell(ann, "e6")).to_have_accessible_name("e6. Your piece. Part of the last move.")
    assert ann.page.evaluate("slid") == [["e6", "-100px -100px"]]


def test_a_piece_that_is_a_tile_slides_too(server, person):
    ann = person(motion=True).sit(server.table("banners", 2), 0)
    ann.wait_to_move()
    column = ann.page.locator(".cell.playable").first.get_attribute("data-cell")[0]
    watch_slides(ann)
    tap(ann, f"{column}1", f"{column}2")
    expect(cell(ann, f"{column}2")).to_have_accessible_name(re.compile("Part of the last move"))
    assert ann.page.evaluate("slid") == [[f"{column}2", "0px 100px"]]


def test_where_each_seat_has_a_board_only_the_one_that_is_played_on_offers_cells(server, person):
    table = server.table("fleets", 2)
    ann = person().sit(table, 0)
    mine, theirs = (ann.page.locator(".board").nth(at) for at in (0, 1))
    expect(mine.locator(".cell.playable")).to_have_count(16)
    expect(theirs.locator(".cell.playable")).to_have_count(0)
    table.play_on(6)
    expect(theirs.locator(".cell.playable")).to_have_count(16)
    expect(mine.locator(".cell.playable")).to_have_count(0)
    ann.wait_to_move()
    theirs.locator('[data-cell="b2"]').click()
    expect(theirs.locator('[data-cell="b2"]')).to_have_accessible_name(re.compile("last move"))


def test_the_board_is_played_by_keyboard(server, person):
    table = server.table("breakthrough", 2)
    ann = person(dark=True).sit(table, 0)
    ann.wait_to_move()
    stop, focused = ann.page.locator(".cell[tabindex='0']"), ann.page.locator(":focus")
    expect(stop).to_have_count(1)
    stop.focus()
    for key in ("ArrowRight", "Enter", "Escape", "ArrowRight", "Enter", "ArrowDown"):
        ann.page.keyboard.press(key)
    expect(focused).to_have_accessible_name("c6. Empty. Can be chosen.")
    assert "c7 chosen. Pick a target on the board. b6, c6, d6" in ann.heard()
    ann.page.keyboard.press("PageDown")
    ann.page.keyboard.press("Enter")
    expect(focused).to_have_accessible_name("d6. Your piece. Part of the last move.")


def test_several_kinds_of_move_share_a_cell_and_a_big_one_goes_in_steps(server, person):
    table = server.table("siege", 2)
    ann = person().sit(table, 0)
    tap(ann, "a1")
    expect_offered(ann, "a2", "b1")
    tap(ann, "b1")
    expect_offered(ann, "b1", "j10")
    tap(ann, "j10")
    ann.play("Pave j10 2")
    expect(ann.action_bar).to_contain_text("to volley")
    for name in ("b1", "j10", "c2"):
        tap(ann, name)
        expect(ann.page.locator(f'.chosen[data-cell="{name}"]')).to_be_visible()
    tap(ann, "r18")
    expect(ann.prompt).to_contain_text("You won")
    played = [one["move"] for one in table.record()["moves"]]
    assert played == ["step a1 b1", "pave j10 2", "volley j10 c2 r18"]

    ann.page.goto(f"/t/{table.id}/replay")
    ann.press("Next")
    expect(cell(ann, "b1")).to_have_accessible_name("b1. Ann's piece. Part of the last move.")


def test_a_large_board_is_zoomed_and_dragged_on_a_phone(server, person):
    ann = person(phone=True).sit(server.table("siege", 2), 0)
    tap(ann, "j10")
    whole = cell(ann, "j10").bounding_box()
    ann.wait_to_move()
    ann.press("Zoom in")
    near = cell(ann, "j10").bounding_box()
    assert near["width"] > 1.5 * whole["width"]
    target = cell(ann, "k10").bounding_box()
    x, y = target["x"] + 5, target["y"] + 5
    ann.page.mouse.move(x, y)
    ann.page.mouse.down()
    ann.page.mouse.move(x - 60, y, steps=3)
    ann.page.mouse.up()
    assert cell(ann, "j10").bounding_box()["x"] == pytest.approx(near["x"] - 60, abs=1)
    expect_offered(ann, "j9", "i10", "k10", "j11")  # The drag ended on k10, and did not choose it.
    ann.check_page()

    fingers = ann.context.new_cdp_session(ann.page)
    for kind, gap in [("touchStart", 120), ("touchMove", 60), ("touchMove", 20)]:
        points = [{"x": 180 - gap, "y": y, "id": 0}, {"x": 180 + gap, "y": y, "id": 1}]
        fingers.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    fingers.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(ann.page.locator("[data-zoomed]")).to_have_count(0)
    assert cell(ann, "j10").bounding_box() == pytest.approx(whole, abs=1)


@pytest.mark.parametrize("game", ["lost_isle", "beacons"])
def test_cards_and_choices_take_their_cells_from_the_board(server, person, game):
    table = server.table(game, 2)
    people = [person(phone=True).sit(table, seat) for seat in (0, 1)]
    for _ in range(4):
        view = next(view for view in map(table.view, (0, 1)) if view["legal_moves"])
        mover = people[view["seat"]]
        mover.wait_to_move()
        assert mover.page.locator("button.move").count() <= 2
        mover.move()
        assert table.view(view["seat"])["legal_moves"] != view["legal_moves"]
    mover.check_page()


def test_places_lie_at_their_pixels_of_the_picture(server, person):
    ann = person().sit(server.table("coast", 2), 0)
    picture, mill = (
        ann.page.locator(".board image").bounding_box(),
        cell(ann, "Mill").bounding_box(),
    )
    across = (mill["x"] + mill["width"] / 2 - picture["x"]) / picture["width"]
    down = (mill["y"] + mill["height"] / 2 - picture["y"]) / picture["height"]
    assert (across * 60, down * 40) == pytest.approx((50, 30), abs=0.2)


def test_a_map_with_attributes_takes_the_room_from_a_score_track(server, person):
    ann = person(phone=True).sit(server.table("salt", 4), 0)
    expect(ann.page.locator(".guide")).to_have_text(
        "Pick a link on the board to build. Or pick a place on the board to ship."
    )
    land, track = (one.bounding_box() for one in ann.page.locator(".board-frame").all())
    assert land["height"] > 4 * track["height"]
    expect(ann.page.locator(".compact .board-key")).to_have_count(0)
    expect(ann.page.locator(".names .attributes")).to_have_text("3")
    expect(cell(ann, "Mill")).to_have_accessible_name("Mill. Price 3. Empty. Linked to Quay, Fort.")
    tap(ann, "Quay", "Tarn")
    expect(cell(ann, "2")).to_have_accessible_name("2. Your marker.")
