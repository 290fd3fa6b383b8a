"""Sets each card's worth against that of its peers, and says how far out of line is a flaw.

Peers are the cards that players get in the same way. The *par* of a card is the worth of a typical
peer: one of the same cost if cards are bought, or of the same rank if they are playing cards.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np
from scipy import stats

from kibitz.bots.learn.network import Floats
from kibitz.engine.components.cards import STANDARD_DECK
from kibitz.lab.measure.cards import CardRow
from kibitz.lab.measure.statistics import Estimate

Basis = Literal["", "cost", "rank"]

_FEWEST_PEERS, _FEWEST_COSTS = 3, 3
# A flaw is so many times the peers' scatter. A weak card can be little worse than a blank one.
_HIGH, _LOW, _PLAYING_CARD = 2.5, 2.2, 5.0
_HIGH_IF_SEIZED, _LOW_IF_SHUNNED = 1.5, 0.75  # The bots' own choices are evidence too.
_LOW_IF_APART, _APART = 1.7, 0.75  # for the worst card, if it is so far below the next worst
_LEAST = 0.04  # Nor is a flaw less than this, in units of `Results.scale`.
# These compare how often bots take a card with how often even choice would.
_SHUNNED, _WANTED, _KEEN, _SEIZED = 0.1, 0.75, 1.2, 4.0
_BARGAIN = 1.5  # A dear card must give this many times as much for its cost as a good cheap one.
_BLANK_QUANTILE = 0.15  # A card that does nothing is taken to be worth about this one of its peers.
_PLAYING_CARDS = frozenset(card.name for card in STANDARD_DECK)


class CardStanding(NamedTuple):
    row: CardRow
    par: float
    basis: Basis
    excess: Estimate  # its worth, less its par
    too_high: float  # An excess beyond one of these is a flaw. It is infinite if none would be.
    too_low: float


def card_standings(rows: Sequence[CardRow], scale: float) -> list[CardStanding]:
    """`scale` is the unit in which a change of result is judged."""
    measured = [row for row in rows if row.worth]
    groups = dict.fromkeys(row.group for row in measured)
    peers = ([row for row in measured if row.group == group] for group in groups)
    return [one for group in peers if group[_FEWEST_PEERS - 1 :] for one in _judged(group, scale)]


def _judged(peers: list[CardRow], scale: float) -> Iterator[CardStanding]:
    estimates = [row.worth for row in peers if row.worth]
    worths = np.array([estimate.value for estimate in estimates])
    basis, pars = _pars(peers, worths)
    noise, excesses = float(np.median([estimate.error for estimate in estimates])), worths - pars
    scatter = _less_noise(float(stats.median_abs_deviation(excesses, scale="normal")), noise)
    for index, (row, worth) in enumerate(zip(peers, estimates, strict=True)):
        keenness, par = 1 if row.keenness is None else row.keenness, float(pars[index])
        high = scatter * (_HIGH_IF_SEIZED if keenness >= _SEIZED else _HIGH)
        low = scatter * (_LOW_IF_SHUNNED if keenness < _SHUNNED else _LOW)
        if basis == "rank":
            high = low = scatter * _PLAYING_CARD
        elif index == excesses.argmin():
            low = min(low, _apart_from(np.delete(excesses, index), scatter, noise, _LEAST * scale))
        if basis == "cost":
            high = max(high, _worth_of_a_bargain(row, peers, worths) - par)
        too_high = max(high, _LEAST * scale) if _may_be_strong(row) else math.inf
        too_low = -max(low, _LEAST * scale) if _may_be_weak(row, basis) else -math.inf
        excess = replace(worth, value=worth.value - par)
        yield CardStanding(row, par, basis, excess, too_high, too_low)


def _apart_from(others: Floats, scatter: float, noise: float, least: float) -> float:
    """Return how far below par the worst card must be, to stand apart from all the others.

    Among a few cards, one or two odd ones widen even a robust scatter. So they are left out here.
    """
    usual = others[abs(others) <= _HIGH * math.hypot(scatter, noise)]
    scatter = min(scatter, _less_noise(math.sqrt((usual**2).sum() / max(len(usual) - 1, 1)), noise))
    return max(_LOW_IF_APART * scatter, max(_APART * scatter, least) - float(others.min()))


def _less_noise(scatter: float, noise: float) -> float:
    return math.sqrt(max(scatter**2 - noise**2, 0))


def _pars(peers: list[CardRow], worths: Floats) -> tuple[Basis, Floats]:
    """A cost that is paid when a dealt card is played is in its worth already."""
    costs = [row.cost for row in peers if row.cost is not None]
    if peers[0].way == "taken" and len(costs) == len(peers) and len(set(costs)) >= _FEWEST_COSTS:
        line = max(stats.theilslopes(worths, costs).slope, 0) * np.array(costs)
        return "cost", line + np.median(worths - line)
    if all(row.card and row.name in _PLAYING_CARDS and hasattr(row.card, "rank") for row in peers):
        ranks = np.array([row.card.rank for row in peers if row.card])
        return "rank", np.array([np.median(worths[ranks == rank]) for rank in ranks])
    return "", np.full(len(peers), np.median(worths))


def _worth_of_a_bargain(row: CardRow, peers: list[CardRow], worths: Floats) -> float:
    """The dearest cards are meant to be the best. So they are set against the second best buy."""
    costs, cost = np.array([peer.cost for peer in peers], np.float64), row.cost or 0
    blank, is_cheaper = np.quantile(worths, _BLANK_QUANTILE), (costs > 0) & (costs < cost)
    if cost <= np.median(costs) or is_cheaper.sum() < 2:
        return -math.inf
    returns = np.sort((worths[is_cheaper] - blank) / costs[is_cheaper])
    return float(blank + _BARGAIN * returns[-2] * cost)


def _may_be_strong(row: CardRow) -> bool:
    """A choice that is always there, and is not much used, is only good at the right moment."""
    is_always_there = not row.card or row.way == "played"
    return not is_always_there or (row.keenness or 0) >= _KEEN


def _may_be_weak(row: CardRow, basis: Basis) -> bool:
    """A card that bots want is only bad at the wrong moment.

    A free card is meant to be poor, and one that is turned up may be meant as a hazard.
    """
    if row.way == "turned up" or (basis == "cost" and (row.cost or 0) <= 0):
        return False
    is_always_there = not row.card or row.way == "played"
    return row.keenness is None or row.keenness < (_SHUNNED if is_always_there else _WANTED)
