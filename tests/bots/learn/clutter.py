"""A game with every shape of board, and every kind of thing that can lie on one."""

from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from kibitz import (
    STANDARD_DECK,
    Cell,
    Cells,
    Game,
    Grid,
    Hand,
    HexGrid,
    Map,
    On,
    PerSeat,
    Pile,
    Route,
    Seat,
    hidden,
    move,
    private,
    public,
)

YARD = Grid(5, 4, holes="c2", regions={"shed": "a1 b1"})
HIVE = HexGrid(radius=1)
LANE = Route(3, loop=True)
TOWNS = Map({"Ash": "Birch, Cedar", "Birch": "Cedar, Damson"})


class Kind(Enum):
    CART = "cart"
    BARROW = "barrow"


@dataclass
class Piece:
    kind: Kind
    owner: Seat
    load: int = 0


class Flag(NamedTuple):
    owner: Seat
    height: int


@dataclass
class Scout:
    owner: Seat
    at: Cell


class Clutter(Game, players=4, cards=STANDARD_DECK):
    pieces: On[YARD, Piece | None] = public()
    stacks: On[YARD, list[Seat]] = public()
    mines: PerSeat[On[YARD, bool]] = private()
    gold: On[YARD, int] = hidden()
    swept: Cells = public()
    trodden: PerSeat[Cells] = public()
    tiles: On[HIVE, Pile] = hidden()
    shown: On[HIVE, Hand] = public()
    loads: On[HIVE, list[Piece]] = public()
    kinds: On[LANE, Kind | None] = public()
    pawns: PerSeat[Cell | None] = public()
    runners: PerSeat[list[Cell]] = public()
    flags: On[TOWNS, Flag | None] = public()
    votes: PerSeat[On[TOWNS, int]] = public()
    roads: On[TOWNS.links, Seat | None] = public()
    scouts: list[Scout] = public()
    deck: Pile = hidden()
    turns: int = public()

    def setup(self):
        self.deck.fill(STANDARD_DECK)
        self.deck.shuffle()
        for cell in HIVE:
            self.deck.deal(self.tiles[cell], 2)
        self.guess(0)

    def guess(self, seat: Seat):
        for cell in YARD:
            self.gold[cell] = self.roll_die(3)
            for other in self.seats:
                if other != seat:
                    self.mines[other][cell] = self.roll_die(4) == 1

    def done(self, seat):
        self.turns += 1
        self.end("time") if self.turns == 28 else self.ask(self.left_of(seat))

    def score(self, seat: Seat):
        return len(self.trodden[seat]) + len(self.roads.where(seat))

    @move(cell=YARD.cells, announced=True)
    def place(self, seat: Seat, kind: Kind, cell: Cell):
        self.pieces[cell] = Piece(kind, seat, self.turns % 3)
        self.stacks[cell].append(seat)
        self.mines[seat][cell] = self.roll_die(2) == 1
        self.swept |= cell.neighbours
        self.trodden[seat] |= cell
        self.pawns[seat] = cell
        self.done(seat)

    @move(cell=HIVE.cells)
    def dig(self, seat: Seat, cell: Cell):
        self.loads[cell].append(Piece(Kind.CART, seat))
        if self.tiles[cell] and self.turns % 2:
            self.tiles[cell].deal(self.shown[cell])
        else:
            self.tiles[cell].show(to=seat)
        self.done(seat)

    @move(cell=LANE.cells)
    def run(self, seat: Seat, kind: Kind, cell: Cell):
        self.kinds[cell] = kind
        self.runners[seat].append(cell)
        self.done(seat)

    def beside(self, seat: Seat, source: Cell) -> Cells:
        return source.neighbours

    @move(source=TOWNS.cells, target=beside)
    def march(self, seat: Seat, source: Cell, target: Cell):
        self.flags[target] = Flag(seat, self.turns)
        self.votes[seat][source] += 1
        self.scouts.append(Scout(seat, target))
        self.done(seat)

    @move(link=TOWNS.links.cells)
    def pave(self, seat: Seat, link: Cell):
        self.roads[link] = seat
        self.done(seat)
