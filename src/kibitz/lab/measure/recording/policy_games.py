"""The kernel that plays whole games by learnt policies, with no search, and records them."""

from typing import NamedTuple

from kibitz.bots.learn import network as n
from kibitz.bots.learn.features.facts import gather_facts
from kibitz.bots.learn.features.history import clear_history, read_facts
from kibitz.bots.learn.features.peeking import load_standings
from kibitz.bots.learn.portable_math import exp, uniform
from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import (
    Memory,
    MemoryAt,
    lowest_bit,
    mix64,
    popcount,
    run_game,
    wrapping_add,
)
from kibitz.compiler.backend.kernels import inlined, kernel
from kibitz.compiler.machine import Cells
from kibitz.compiler.runtime.game import random_below
from kibitz.lab.measure.recording import recorder as r
from kibitz.lab.measure.recording.decisions import draw_lot, note_choice, note_offers
from kibitz.lab.measure.recording.draws import note_cards
from kibitz.lab.measure.recording.filters import KIND, NO_FILTER, apply_filter, note_filter
from kibitz.lab.measure.recording.games import begin_game, end_game
from kibitz.lab.measure.recording.questions import find_question
from kibitz.lab.measure.recording.rounds import ends_round, note_sealed_choice
from kibitz.lab.measure.recording.rows import row_of

_STEP_WORK, _GAME_WORK, _RECORDED_MOVE_WORK, _ITEM_WORK = 350, 1_500, 25, 40
_pointer = MemoryAt(1, False)


class Policy(NamedTuple):
    net: n.Network
    sharpness: float  # the factor on its logits; with 0, it moves at random
    sealed_sharpness: float


class Table(NamedTuple):
    """Who plays. If the two policies have one network, its history is kept once."""

    subject: Policy
    others: Policy
    shares_network: bool
    subjects: Cells  # for each game, the seats that have the subject's policy, as bits
    rule: Cells  # the filter on the moves of the one seat that is the subject
    draws_lots: bool
    seed: int
    max_moves: int
    opening: int
    start: Cells  # the state from which each game goes on; if it is empty, each is set up afresh
    moves: Cells  # the seat and the row of each move of the latest game


@kernel
def play_games(address: int, rec: r.Recorder, table: Table) -> int:
    """The work that it took is added to the subject's network."""
    m = _pointer(address)
    for game in range(len(rec.numbers)):
        number, net = rec.numbers[game], table.subject.net
        m[c.CHANCE] = mix64(wrapping_add(table.seed, 2 * number))
        bot_seed, movers = mix64(wrapping_add(table.seed, 2 * number + 1)), 0
        m[c.EVENT_LOG] = rec.tables.event_log
        if len(table.start) == 0:
            run_game(m, c.NEW_GAME, 0, 0)
        for cell in range(len(table.start)):
            m[c.STATE + cell] = table.start[cell]
        begin_game(m, rec, game)
        clear_history(m, net.tables, net.history)
        clear_history(m, net.tables, table.others.net.history)
        while m[c.WAITING] and m[c.MOVES_MADE] < table.max_moves:
            _catch_up(m, rec, table, movers)
            movers = waiting = m[c.WAITING]
            while waiting and m[c.MOVES_MADE] < table.max_moves:
                seat = lowest_bit(waiting)
                m[c.MOVE_RNG] = mix64(wrapping_add(bot_seed, m[c.MOVES_MADE]))
                _take_turn(m, rec, table, seat)
                waiting ^= 1 << seat
        if rec.is_detailed:
            note_cards(m, rec, movers)
        _note_ending(m, rec, net)
        net.counts[n.WORK] += _GAME_WORK + m[c.STATE_SIZE] + _ITEM_WORK * len(rec.examples)
    return 0


@inlined
def _catch_up(m: Memory, rec: r.Recorder, table: Table, movers: int) -> None:
    """Record what the last moves did, and add it to each network's history."""
    ours, theirs = table.subject.net, table.others.net
    if rec.is_detailed:
        note_cards(m, rec, movers)
    if table.subject.sharpness > 0 or table.others.sharpness > 0:
        end = gather_facts(m, ours.tables, ours.history, movers)
        rows = read_facts(m, ours.tables, ours.weights, ours.history, end)
        if not table.shares_network:
            rows += read_facts(m, ours.tables, theirs.weights, theirs.history, end)
        ours.counts[n.WORK] += n.ROW_WORK * rows
    if len(rec.tables.sites):
        find_question(m, rec)
    if rec.is_detailed and ends_round(m, rec):
        _note_standings(m, rec, ours)
    m[c.EVENT_LOG] = rec.tables.event_log


@inlined
def _note_standings(m: Memory, rec: r.Recorder, net: n.Network) -> None:
    """With neither an estimate nor a running score, the network's values say who leads."""
    game, has_scores = rec.state[r.GAME], net.tables.has_standings
    m[c.EVENT_LOG] = 0
    if has_scores:
        load_standings(m, net.tables)
        net.counts[n.WORK] += _STEP_WORK * m[c.PLAYERS] // 8
    else:
        net.counts[n.INPUTS] = 0
        n.read_position(m, net, lowest_bit(m[c.WAITING]), 0)
        n.evaluate_position(m, net, lowest_bit(m[c.WAITING]), 0)
    for seat in range(m[c.PLAYERS]):
        standing = float(m[c.SCORES + seat]) if has_scores else net.values[seat, n.RESULT]
        rec.standings[rec.games[game, r.STANDINGS], seat] = standing
    rec.games[game, r.STANDINGS] += 1
    rec.games[game, r.HAS_SCORES] = has_scores


@kernel
def _take_turn(m: Memory, rec: r.Recorder, table: Table, seat: int) -> None:
    game, counts = rec.state[r.GAME], table.subject.net.counts
    count, move = n.list_moves(m, table.subject.net, seat), 0
    if rec.is_detailed:
        note_offers(m, rec, count)
        note_sealed_choice(m, rec, count)
        counts[n.WORK] += _RECORDED_MOVE_WORK * (count + 4)
    if count > 1 and table.subjects[game] >> seat & 1:
        move = _choose(m, rec, table, table.subject, seat, count)
    elif count > 1:
        move = _choose(m, rec, table, table.others, seat, count)
    if rec.is_detailed:
        note_choice(m, rec, seat, count, move)
    table.moves[m[c.MOVES_MADE], 0] = seat
    for cell in range(rec.tables.move_width):
        table.moves[m[c.MOVES_MADE], 1 + cell] = m[row_of(rec.tables, move) + cell]
    run_game(m, c.SUBMIT, seat, move)
    counts[n.WORK] += _STEP_WORK * rec.tables.words


@kernel
def _choose(m: Memory, rec: r.Recorder, table: Table, policy: Policy, seat: int, count: int) -> int:
    """The subject makes its usual move wherever it may, so that paired games share their luck."""
    net = policy.net
    sharpness = policy.sealed_sharpness if popcount(m[c.ASKED]) > 1 else policy.sharpness
    if m[c.MOVES_MADE] < table.opening:  # This is `openings.is_by_lot`.
        bot_seed = mix64(wrapping_add(table.seed, 2 * rec.numbers[rec.state[r.GAME]] + 1))
        sharpness = 0.0 if bot_seed >> m[c.MOVES_MADE] & 1 else sharpness
    if sharpness > 0:
        net.counts[n.INPUTS] = 0
        n.read_position(m, net, seat, 0)
        net.layers[n.POLICY] = net.layers[n.POLICY] * sharpness
        n.weigh_moves(m, net, seat, count, 0)
        move = n.draw_move(m, net, count)
    else:
        move = random_below(m, c.MOVE_RNG, count)
    allowed = draw_lot(m, rec, seat, count, move, m[c.MOVE_RNG]) if table.draws_lots else 0
    if table.rule[KIND] != NO_FILTER and seat == rec.numbers[rec.state[r.GAME]] % m[c.PLAYERS]:
        allowed = apply_filter(m, rec, table.rule, count, move)
        allowed *= note_filter(rec, allowed, move)
    if allowed and sharpness > 0:
        return _draw_allowed(m, rec, net, allowed)
    return int(rec.allowed[random_below(m, c.MOVE_RNG, allowed)]) if allowed else move


@inlined
def _draw_allowed(m: Memory, rec: r.Recorder, net: n.Network, allowed: int) -> int:
    highest, total = -1e300, 0.0
    for index in range(allowed):
        highest = max(highest, net.logits[rec.allowed[index]])
    for index in range(allowed):
        net.chances[index] = exp(net.logits[rec.allowed[index]] - highest)
        total += net.chances[index]
    remaining, index = uniform(m) * total - net.chances[0], 0
    while remaining >= 0 and index < allowed - 1:
        index += 1
        remaining -= net.chances[index]
    return int(rec.allowed[index])


@inlined
def _note_ending(m: Memory, rec: r.Recorder, net: n.Network) -> None:
    game, players = rec.state[r.GAME], m[c.PLAYERS]
    rec.games[game, r.END_SITE], rec.games[game, r.END_CAP] = m[c.END_SITE], m[c.END_CAP]
    rec.games[game, r.END_REASON] = m[c.END_REASON]
    for seat in range(players):
        rec.seats[game * players + seat, r.ALLIES] = run_game(m, c.ALLIES, seat, 0)
        rec.seats[game * players + seat, r.TEAM] = m[c.TEAM]
    end_game(m, rec)
    if net.tables.has_estimate:
        load_standings(m, net.tables)
    for seat in range(players):
        scores = rec.seats[game * players, r.SCORE], rec.seats[game * players + seat, r.SCORE]
        is_ahead = scores[0] != scores[1] or m[c.SCORES] != m[c.SCORES + seat]
        rec.games[game, r.HAS_RIVALS] |= is_ahead
