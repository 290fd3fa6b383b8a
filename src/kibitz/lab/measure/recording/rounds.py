"""Kernels that count a game's rounds, and follow who leads."""

from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import Memory, lowest_bit, popcount
from kibitz.compiler.backend.kernels import inlined, kernel
from kibitz.lab.measure.recording import recorder as r

MIN_STANDINGS = 3  # A game with fewer has no lead to follow.


@kernel
def ends_round(m: Memory, rec: r.Recorder) -> bool:
    """Call this each time that seats are asked. If it is true, give the standings that follow.

    A round ends when the turn comes back to someone who has had one.
    """
    game, state, asked = rec.state[r.GAME], rec.state, m[c.ASKED]
    if state[r.IS_ASIDE]:
        return False
    is_new_turn = asked != state[r.ASKED] or popcount(asked) > 1 or m[c.PLAYERS] == 1
    is_over = asked & state[r.HAD_TURN] != 0 and is_new_turn
    rec.games[game, r.ROUNDS] += is_over
    state[r.TURNS] += is_new_turn
    state[r.ASKED], state[r.HAD_TURN] = asked, asked if is_over else asked | state[r.HAD_TURN]
    row = game * m[c.PLAYERS] + lowest_bit(asked)
    if popcount(asked) == 1 and rec.seats[row, r.TURN_ORDER] < 0:
        rec.seats[row, r.TURN_ORDER] = state[r.SEATS_ORDERED]
        state[r.SEATS_ORDERED] += 1
    return bool(is_over)


@inlined
def note_sealed_choice(m: Memory, rec: r.Recorder, count: int) -> None:
    """Seats that choose together before anyone has moved alone have no opening order."""
    if popcount(m[c.ASKED]) > 1 and count > 1 and rec.state[r.SEATS_ORDERED] == 0:
        rec.games[rec.state[r.GAME], r.BEGAN_TOGETHER] = 1


@kernel
def follow_lead(m: Memory, rec: r.Recorder) -> None:
    """Sum up the standings of a game that is over."""
    game, players = rec.state[r.GAME], m[c.PLAYERS]
    rounds, winners = rec.games[game, r.STANDINGS], rec.games[game, r.WINNERS]
    winner = lowest_bit(winners) if popcount(winners) == 1 else r.NOBODY
    for row in range(game * players, (game + 1) * players):
        if rec.seats[row, r.TURN_ORDER] < 0 < rec.state[r.SEATS_ORDERED]:
            rec.seats[row, r.TURN_ORDER] = rec.state[r.SEATS_ORDERED]
            rec.state[r.SEATS_ORDERED] += 1
    if rounds < MIN_STANDINGS:
        return
    last = r.NOBODY
    for index in range(rounds + 1):
        leader = _leader(rec, index) if index < rounds else winner
        if leader != r.NOBODY:
            rec.games[game, r.LEAD_CHANGES] += last != r.NOBODY and leader != last
            last = leader
        if leader != winner:
            rec.games[game, r.LAST_BEHIND] = index + 1
    rec.progress[game, 0] = _mean(rec, 0)
    for sample in range(r.SAMPLES):
        index = min(max(int(rec.samples[sample] * (rounds + 1) + 0.5), 1), rounds) - 1
        rec.games[game, r.LEADERS + sample] = _leader(rec, index)
        rec.progress[game, 1 + sample] = _mean(rec, index)
        for seat in range(players if sample == r.HALF_WAY and winner != r.NOBODY else 0):
            rec.games[game, r.CAME_BACK] |= (
                rec.standings[index, seat] > rec.standings[index, winner]
            )


@inlined
def _leader(rec: r.Recorder, index: int) -> int:
    leader, best = 0, rec.standings[index, 0]
    for seat in range(1, len(rec.results)):
        standing = rec.standings[index, seat]
        if standing >= best:
            leader, best = seat if standing > best else r.NOBODY, standing
    return leader


@inlined
def _mean(rec: r.Recorder, index: int) -> float:
    total = 0.0
    for seat in range(len(rec.results)):
        total += rec.standings[index, seat]
    return total / len(rec.results)
