"""What a nation can work out about the others. Bots imagine their worlds from this alone.

Each turn the bulletin bounds the Missiles that a nation held, and may show its Shield. A world is
a run of secret orders for each nation that fits those, from the last spy report on it onward.
"""

from kibitz import Seat

from .orders import Orders

BANK, ARM, SHIELD, SPY = ORDERS = range(4)
UNKNOWN = -1


def file_bulletin(game: Orders, seat: Seat) -> None:
    """Keep what the bulletin implies. Only `banked`, which is the seat's own, reads a secret."""
    strikers, counted = game.strikers(seat), game.counted[seat]
    spent = (game.aimed[seat] if game.strikes(seat) else 0) + game.answer[seat] * len(strikers)
    fewest, most = spent, game.options.most_missiles
    if counted is not None:
        fewest = most = counted
        spent += max(counted - game.options.allowed_missiles, 0)
    elif strikers and game.answer[seat] < game.options.largest_retaliation:
        most = spent + len(strikers) - 1  # With more, it would have sent each one more.
    game.fewest[seat].append(fewest)
    game.most[seat].append(most)
    game.spent[seat].append(spent)
    stopped = any(game.hits[striker] < game.aimed[striker] for striker in strikers)
    game.shielded[seat].append(stopped if strikers else None)
    game.banked[seat].append(game.secret[seat] == "bank")


def file_report(game: Orders, spy: Seat, nation: Seat) -> None:
    game.report_turn[spy][nation] = len(game.spent[spy]) + 1
    game.report_missiles[spy][nation] = game.missiles[nation]
    game.report_shield[spy][nation] = game.shield[nation]
    game.report_reserve[spy][nation] = game.reserve[nation]


def imagine(game: Orders, me: Seat) -> None:
    turns = len(game.spent[me])
    orders = [UNKNOWN] * (turns * game.players)  # These go by turn, and then by nation.
    for turn in range(turns):
        orders[turn * game.players + me] = BANK if game.banked[me][turn] else ARM
    for nation in game.others(me):
        imagine_arsenal(game, me, nation, orders)
    for nation in game.others(me):
        game.reserve[nation] = game.report_reserve[me][nation]
        for turn in range(game.report_turn[me][nation], turns):
            game.reserve[nation] += imagine_takings(game, nation, orders, turn * game.players)


def imagine_arsenal(game: Orders, me: Seat, nation: Seat, orders: list[int]) -> None:
    """An arsenal is one number: twice its Missiles, and one more if its Shield is up."""
    first, turns = game.report_turn[me][nation], len(game.spent[me])
    count = 2 * game.options.most_missiles + 2
    # Work backward to find which arsenals, at the start of each turn, fit all that followed.
    fits = [True] * (count * (turns + 1))
    for turn in reversed(range(first, turns)):
        for arsenal in range(count):
            fits[turn * count + arsenal] = agrees(game, nation, turn, arsenal) and any(
                fits[(turn + 1) * count + after(game, nation, turn, arsenal, order)]
                for order in (BANK, ARM, SHIELD)
            )
    arsenal = 2 * game.report_missiles[me][nation] + game.report_shield[me][nation]
    while not fits[first * count + arsenal]:  # This happens only after a stated position.
        arsenal = (arsenal + 1) % count
    # The longer that a nation goes without firing, the likelier that it has only been banking.
    warlike = sum(any(game.spent[other]) for other in game.others(me))
    peaceful = not any(game.spent[nation]) and game.roll_die(turns + 1) > 2 + 2 * warlike
    for turn in range(first, turns):
        order = likely_order(game, peaceful, arsenal)
        while not fits[(turn + 1) * count + after(game, nation, turn, arsenal, order)]:
            order = game.roll_die(len(ORDERS)) - 1
        orders[turn * game.players + nation] = order
        arsenal = after(game, nation, turn, arsenal, order)
    game.missiles[nation], game.shield[nation] = arsenal // 2, arsenal % 2 == 1


def likely_order(game: Orders, peaceful: bool, arsenal: int) -> int:
    """Any order is possible. A nation that is not peaceful is likely to keep Missiles in stock."""
    if game.roll_die(3) == 1:
        return game.roll_die(len(ORDERS)) - 1
    return BANK if peaceful or arsenal // 2 >= game.options.arm_missiles else ARM


def agrees(game: Orders, nation: Seat, turn: int, arsenal: int) -> bool:
    shown = game.shielded[nation][turn]
    if shown is not None and shown != (arsenal % 2 == 1):
        return False
    return game.fewest[nation][turn] <= arsenal // 2 <= game.most[nation][turn]


def after(game: Orders, nation: Seat, turn: int, arsenal: int, order: int) -> int:
    missiles = arsenal // 2 - game.spent[nation][turn]
    shield = order == SHIELD or (arsenal % 2 == 1 and game.shielded[nation][turn] is None)
    return 2 * (game.armed(missiles) if order == ARM else missiles) + shield


def imagine_takings(game: Orders, nation: Seat, orders: list[int], row: int) -> int:
    """The Reserve that a nation gained in one turn."""
    if orders[row + nation] != SPY:
        return game.options.bank_reserve if orders[row + nation] == BANK else 0
    target = game.left_of(nation, game.roll_die(game.players - 1))
    while orders[row + target] == UNKNOWN:
        target = game.left_of(nation, game.roll_die(game.players - 1))
    return game.options.spy_reserve if orders[row + target] == BANK else 0
