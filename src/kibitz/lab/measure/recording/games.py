"""Kernels that begin the record of a game, and that add it to the totals when it is over."""

from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import Memory, lowest_bit, popcount
from kibitz.compiler.backend.kernels import inlined, kernel
from kibitz.lab.measure.recording import catalogue as t
from kibitz.lab.measure.recording import recorder as r
from kibitz.lab.measure.recording.rounds import follow_lead
from kibitz.lab.measure.recording.rows import item_at


@kernel
def begin_game(m: Memory, rec: r.Recorder, game: int) -> None:
    """Call this once the game is set up, and before its card events are read."""
    state, piles = rec.state, rec.piles
    state[r.GAME], rec.games[game, r.ROUNDS] = game, 1
    state[r.ASKED] = state[r.HAD_TURN] = state[r.SEATS_ORDERED] = 0
    if not rec.is_detailed:
        return
    for zone in range(len(piles.sizes)):
        piles.sizes[zone], piles.turned_up[zone] = 0, -1
    for seat in range(m[c.PLAYERS]):
        rec.seats[game * m[c.PLAYERS] + seat, r.TURN_ORDER] = piles.declined[seat] = -1
        for card in range(piles.owned.shape[1]):
            piles.owned[seat, card] = 0
        for group in range(len(rec.tables.groups)):
            rec.has_opened[seat, group] = 0
        for role in range(len(rec.tables.roles)):
            rec.first_roles[seat, role] = _role_of(m, rec.tables, role, seat)


@kernel
def end_game(m: Memory, rec: r.Recorder) -> None:
    """Each seat's allies must be in its row already. Nobody wins a game that is cut short."""
    game, players, is_over = rec.state[r.GAME], m[c.PLAYERS], m[c.OVER] != 0
    winners = m[c.WINNERS] if is_over else 0
    rec.games[game, r.MOVES], rec.games[game, r.WINNERS] = m[c.MOVES_MADE], winners
    rec.games[game, r.IS_OVER] = is_over
    for seat in range(players):
        row = game * players + seat
        rec.seats[row, r.SCORE] = m[c.SCORES + seat] if is_over else 0
        rec.seats[row, r.ALLIES] |= rec.sides[seat]
        share = (winners >> seat & 1) * popcount(rec.seats[row, r.ALLIES])
        won = share / max(popcount(winners), 1)
        rec.results[seat] = float(rec.seats[row, r.SCORE]) if rec.for_points else won
    if rec.is_detailed:
        follow_lead(m, rec)
        _add_roles(m, rec)
        for group in range(len(rec.tables.groups)):
            _add_group(m, rec, group)


@inlined
def _role_of(m: Memory, tables: t.Tables, role: int, seat: int) -> int:
    """Return the seat's item, or -1 unless it has exactly one."""
    address = tables.roles[role, t.ROLE_ADDRESS] + seat * tables.roles[role, t.ROLE_STRIDE]
    typ, group = tables.roles[role, t.ROLE_TYPE], tables.roles[role, t.ROLE_GROUP]
    if typ == t.PILE:
        return item_at(m, tables, group, address + c.ITEMS) if m[address] == 1 else -1
    if typ != t.CARD_SET:
        return item_at(m, tables, group, address)
    held, card = 0, 0
    for word in range(tables.words):
        if m[address + word]:
            held += popcount(m[address + word])
            card = tables.card_numbers[64 * word + lowest_bit(m[address + word])]
    return int(tables.groups[group, t.FIRST]) + card if held == 1 else -1


@inlined
def _add_roles(m: Memory, rec: r.Recorder) -> None:
    players = m[c.PLAYERS]
    for role in range(len(rec.tables.roles)):
        group = rec.tables.roles[role, t.ROLE_GROUP]
        for seat in range(players):
            item = _role_of(m, rec.tables, role, seat)
            rec.group_counts[group, r.OCCASIONS] += 1
            if item >= 0 and item == rec.first_roles[seat, role]:
                rec.group_counts[group, r.CHOICES] += 1
                rec.gained[seat, item] = 1
                rec.tallies[item, r.TAKINGS] += 1


@kernel
def _add_group(m: Memory, rec: r.Recorder, group: int) -> None:
    """Add each item's tallies to its totals, and clear them for the next game."""
    first, end = rec.tables.groups[group, t.FIRST], rec.tables.groups[group, t.END]
    tallies, openers, has_lots = rec.tallies, 0, False
    for seat in range(m[c.PLAYERS]):
        openers += rec.has_opened[seat, group]
    for item in range(first, end):
        offers, takings = tallies[item, r.OFFERS], tallies[item, r.TAKINGS]
        moments = tallies[item, r.MOMENTS] / max(m[c.MOVES_MADE], 1)
        _add(rec, item, r.TAKEN, takings, offers)
        _add(rec, item, r.EVEN, tallies[item, r.EVEN_SHARES], offers)
        _add(rec, item, r.WHEN, moments, takings)
        _add(rec, item, r.OPENED, tallies[item, r.OPENINGS], float(openers))
        for column in range(5):
            tallies[item, column] = 0
        has_lots |= _add_results(m, rec, item)
    if has_lots:
        if end - first <= r.MOST_PAIRED:
            _add_pairs(m, rec, first, end)
        for seat in range(m[c.PLAYERS]):
            for item in range(first, end):
                rec.luck[seat, item] = rec.lots_won[seat, item] = 0


@inlined
def _add_results(m: Memory, rec: r.Recorder, item: int) -> bool:
    """Set what each seat had of an item against how it fared. Return whether it was in a lot."""
    effect, copies, luck, squares, results, holders = 0.0, 0.0, 0.0, 0.0, 0.0, 0.0
    for seat in range(m[c.PLAYERS]):
        own, surplus = rec.luck[seat, item], rec.results[seat] - rec.baselines[seat]
        effect, copies = effect + own * surplus, copies + own * rec.lots_won[seat, item]
        luck, squares = luck + own, squares + own * own
        if rec.gained[seat, item]:
            results, holders = results + rec.results[seat], holders + 1
            outcome, number = r.WON if surplus > 0 else r.LOST, rec.numbers[rec.state[r.GAME]]
            rec.examples[item, outcome] = min(rec.examples[item, outcome], number)
            rec.gained[seat, item] = 0
    _add(rec, item, r.EFFECT, effect, copies)
    _add(rec, item, r.LUCK, luck, squares)
    _add(rec, item, r.WINS, results, holders)
    return squares > 0


@inlined
def _add_pairs(m: Memory, rec: r.Recorder, first: int, end: int) -> None:
    pairs, width = rec.pairs, len(rec.pairs) // len(rec.tallies)
    for item in range(first, end):
        for other in range(first, item):
            row, together = item * width + other - first, 0.0
            for seat in range(m[c.PLAYERS]):
                z = rec.luck[seat, item] * rec.luck[seat, other]
                if z != 0:
                    together += z * (rec.results[seat] - rec.baselines[seat])
                    pairs[row, r.ZZ] += z * z
                    pairs[row, r.Z_FIRST] += z * rec.luck[seat, item]
                    pairs[row, r.Z_SECOND] += z * rec.luck[seat, other]
            pairs[row, r.Z_RESULT] += together
            pairs[row, r.Z_RESULT_SQUARES] += together * together


@inlined
def _add(rec: r.Recorder, item: int, measure: int, y: float, x: float) -> None:
    """A game in which both are zero says nothing of the item, and is not counted."""
    if x != 0 or y != 0:
        sums, row = rec.items, item * r.MEASURES + measure
        sums[row, r.N] += 1
        sums[row, r.X] += x
        sums[row, r.Y] += y
        sums[row, r.XX] += x * x
        sums[row, r.YY] += y * y
        sums[row, r.XY] += x * y
