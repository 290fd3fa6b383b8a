"""The memory in which kernels record a block of games, and what each column means."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kibitz.bots.learn.network import Floats
from kibitz.compiler.machine import Cells
from kibitz.engine import limits
from kibitz.lab.measure.experiment import Experiment
from kibitz.lab.measure.recording.catalogue import Tables, catalogue_of

LEADER_SAMPLES = (0.1, 0.25, 0.4, 0.5, 0.6, 0.75, 0.9)  # how far through a game the leader is noted
SAMPLES, QUARTER, HALF_WAY = len(LEADER_SAMPLES), LEADER_SAMPLES.index(0.25), 3
BRANCHING_BANDS = {1: "1", 2: "2", 4: "3 or 4", 9: "5 to 9", 19: "10 to 19", 49: "20 to 49"}
BRANCHING_BANDS[limits.CHOICES] = "50+"
NOBODY, NEVER = -1, 2**62
MOST_PAIRED = 80  # A group with more items than this has too many pairs to count.

# The columns of `games`. The leader at each sample follows LEADERS, and the number of decisions in
# each band of widths follows BANDS.
(
    MOVES,
    PASSES,  # those of the moves that only declined to react
    ROUNDS,
    IS_OVER,
    WINNERS,  # as bits
    END_SITE,
    END_REASON,
    END_CAP,
    HAS_RIVALS,  # whether one seat was seen to be ahead of another
    BEGAN_TOGETHER,
    HAS_SCORES,  # whether the standings came from the rules, and not from a forecast
    STANDINGS,  # the number of rounds that ended with standings
    LEAD_CHANGES,
    LAST_BEHIND,  # the last of those rounds after which the sole winner did not lead
    CAME_BACK,  # whether that winner was behind at half way
    MOVES_OFFERED,  # at all the decisions that had a choice
    SUBJECT_CHOICES,
    SETTLED,  # the subject's choices at which its strategy left only one move
    AGREED,  # the settled choices at which the bot picked that same move
    OVERRULED,  # the choices at which the strategy forbade the bot's own move
    PROBED,
    MATTERED,
    LEADERS,
) = range(23)
BANDS = LEADERS + SAMPLES
GAME_COLUMNS = BANDS + len(BRANCHING_BANDS)

SCORE, ALLIES, TEAM, TURN_ORDER = range(4)  # the columns of `seats`; allies are bits

# The columns of `kinds`. A kind of move is a clause, or the higher half of a clause's amounts.
LEGAL, OFFERED, CHOSEN, EXPECTED, USERS = range(5)  # EXPECTED is by even choice; USERS are bits.

# The measures of an item. Each is the six running sums of a pair (y, x) from each game.
(
    TAKEN,  # the times that it was chosen or dealt, and the times that it was offered
    EVEN,  # the times that even choice within its group would have chosen it, and the same offers
    WHEN,  # the shares of the game that had passed at each of those times, and their number
    OPENED,  # the seats that chose it before any other in its group, and the seats that chose any
    EFFECT,  # its luck times the lucky seat's result, and its luck times the copies that it got
    LUCK,  # the copies that came by lot less those expected, and the sum of the squares of that
    WINS,  # the results of the seats that ended with this role, and their number
    MEASURES,
) = range(8)
N, X, Y, XX, YY, XY = range(6)
# The columns of `tallies`, for the game in hand.
OFFERS, TAKINGS, EVEN_SHARES, MOMENTS, OPENINGS = range(5)
# The columns of `group_counts`. For a role, they count seats, and those that kept theirs.
OCCASIONS, CHOICES, FROM_OWN_CARDS, GIVEN_UP = range(4)
# The columns of `pairs`: sums of z, which is the product of two items' luck, with other things.
ZZ, Z_RESULT, Z_RESULT_SQUARES, Z_FIRST, Z_SECOND = range(5)
WON, LOST = range(2)  # the columns of `examples`

# The columns of the log of cell lots. The cells on offer are bits, from LOT_OFFERED on.
LOT_CLAUSE, LOT_SEAT, LOT_IS_FIRST, LOT_CELL, LOT_OFFERED = range(5)
LOT_WORD, MOST_CELL_LOTS = 32, 48  # the bits in each of those columns; the lots in one game

# The cells of `state`.
GAME, ASKED, HAD_TURN, TURNS, CLAUSES, OPTIONS, SHUFFLES, SEATS_ORDERED, IS_ASIDE = range(9)


class Piles(NamedTuple):
    """A copy of each pile that nobody sees, and who owns which cards."""

    cards: Cells
    shuffles: Cells  # for each card, the shuffle that put it there, or 0 if its place is no secret
    sizes: Cells
    turned_up: Cells  # by zone, the group of the cards that are turned up into it, or -1
    owned: Cells  # by seat and card
    declined: Cells  # for each seat, an item of its own that it passed over at its last decision


class CellLots(NamedTuple):
    """The moves whose cell was picked by lot."""

    offsets: Cells  # by clause, where its last cell lies among its parts, or -1
    first_rates: Floats  # by clause
    rates: Floats
    last_games: Cells  # by seat, the latest game in which it chose a cell
    counts: Cells  # by game
    log: Cells  # It has MOST_CELL_LOTS rows for each game, or none if there are no such lots.


class Recorder(NamedTuple):
    tables: Tables
    # What the experiment asks for.
    numbers: Cells  # of the games
    sides: Cells  # for each seat, those that always win with it, as bits
    baselines: Floats  # each seat's usual result
    pick_rates: Floats  # by group, the share of the choices that are made by lot
    for_points: bool
    is_detailed: bool  # If not, only the ending of each game is recorded.
    # A row for each game.
    games: Cells
    seats: Cells  # a row for each seat of each game
    kinds: Floats  # a row for each kind of move in each game
    progress: Floats  # the table's mean standing after the first round, and at each sample
    # Totals of all the games.
    items: Floats  # a row for each measure of each item
    examples: Cells  # by item, the first game in which a seat that got it won, and lost
    group_counts: Floats
    rivals: Floats  # by item, how much it was in the same lots as each other item of its group
    pairs: Floats  # a row for each item and each earlier item of its group
    cell_lots: CellLots
    # The game in hand.
    state: Cells
    standings: Floats
    tallies: Floats
    luck: Floats  # by seat and item
    lots_won: Floats
    gained: Cells  # by seat and item, whether it chose it or was dealt it
    offered_in: Cells  # by item, the last turn in which it was offered and not taken
    has_opened: Cells  # by seat and group
    first_roles: Cells
    results: Floats
    piles: Piles
    # The decision in hand.
    options: Cells  # the items that are on offer
    is_offered: Cells  # by item
    option_counts: Cells  # by group
    allowed: Cells  # the moves that a filter has left
    merits: Cells
    samples: Floats
    bands: Cells


def new_recorder(experiment: Experiment, numbers: Sequence[int], *, is_detailed: bool) -> Recorder:
    catalogue, variant = catalogue_of(experiment.variant), experiment.variant
    players, games, tables = variant.players, len(numbers), catalogue.tables
    groups, zones = len(catalogue.groups), len(tables.zones)
    items, rounds = catalogue.item_count, (experiment.max_moves + 1) * is_detailed
    widest = max((len(group.values) for group in catalogue.groups), default=0) * is_detailed
    paired = max(
        (len(g.values) for g in catalogue.groups if len(g.values) <= MOST_PAIRED), default=0
    )
    pick_rates = np.zeros(groups)
    for group, rate in experiment.pick_rates:
        pick_rates[group] = rate
    return Recorder(
        tables=tables._replace(parts=tables.parts.copy()),  # `note_question` changes them.
        numbers=np.array(numbers, np.int64),
        sides=np.array(experiment.sides or [0] * players, np.int64),
        baselines=np.array(experiment.baselines or [0] * players, np.float64),
        pick_rates=pick_rates,
        for_points=variant.spec.aim == "score",
        is_detailed=is_detailed,
        games=_cells(games, GAME_COLUMNS),
        seats=_cells(games * players, 4),
        kinds=np.zeros((games * 2 * len(tables.clauses) * is_detailed, 5)),
        progress=np.zeros((games * is_detailed, 1 + SAMPLES)),
        items=np.zeros((items * MEASURES * is_detailed, 6)),
        examples=np.full((items * is_detailed, 2), NEVER, np.int64),
        group_counts=np.zeros((groups, 4)),
        rivals=np.zeros((items, widest)),
        pairs=np.zeros((items * paired * is_detailed, 5)),
        cell_lots=_cell_lots(experiment, games * is_detailed),
        state=_cells(9),
        standings=np.zeros((rounds, players)),
        tallies=np.zeros((items, 5)),
        luck=np.zeros((players, items)),
        lots_won=np.zeros((players, items)),
        gained=_cells(players, items),
        offered_in=_cells(items),
        has_opened=_cells(players, groups),
        first_roles=_cells(players, len(tables.roles)),
        results=np.zeros(players),
        piles=Piles(
            cards=_cells(zones, 2 * len(catalogue.layout.deck)),
            shuffles=_cells(zones, 2 * len(catalogue.layout.deck)),
            sizes=_cells(zones),
            turned_up=_cells(zones),
            owned=_cells(players, len(catalogue.cards)),
            declined=_cells(players),
        ),
        options=_cells(items),
        is_offered=_cells(items),
        option_counts=_cells(groups),
        allowed=_cells(limits.CHOICES),
        merits=_cells(limits.CHOICES),
        samples=np.array(LEADER_SAMPLES),
        bands=np.array(list(BRANCHING_BANDS), np.int64),
    )


def _cell_lots(experiment: Experiment, games: int) -> CellLots:
    variant = experiment.variant
    offsets = [max(each, default=-1) for each in catalogue_of(variant).cell_offsets]
    first_rates, rates = np.zeros(len(offsets)), np.zeros(len(offsets))
    for clause, first_rate, rate in experiment.cell_rates:
        first_rates[clause], rates[clause] = first_rate, rate
    words = len(variant.spec.constants.cells) // LOT_WORD + 1
    return CellLots(
        offsets=np.array(offsets, np.int64),
        first_rates=first_rates,
        rates=rates,
        last_games=np.full(variant.players, -1, np.int64),
        counts=_cells(games),
        log=_cells(games * MOST_CELL_LOTS * bool(experiment.cell_rates), LOT_OFFERED + words),
    )


def _cells(*shape: int) -> Cells:
    return np.zeros(shape, np.int64)
