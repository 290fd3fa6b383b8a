"""Every amount in Nuke Nations, under a name by which it can be tuned."""

from kibitz import Options, option

MOST_TURNS = 20


class NukeOptions(Options):
    turns: int = option(8, "How many turns the world must survive.", between=(1, MOST_TURNS))
    starting_power: int = option(10, "Each nation's Power at the start.", between=(0, 100))
    build_power: int = option(2, "Power for building.", between=(0, 20))
    trade_power: int = option(2, "Power for a trade that is not returned.", between=(0, 20))
    mutual_trade_power: int = option(4, "Power for a trade that is returned.", between=(0, 20))
    clean_power: int = option(1, "Power for cleaning.", between=(0, 20))
    clean_fallout: int = option(2, "Fallout that cleaning removes.", between=(0, 20))
    inspect_power: int = option(4, "Power for catching a nation with too many.", between=(0, 20))
    allowed_missiles: int = option(3, "Missiles that pass an inspection.", between=(0, 12))
    sanction_power: int = option(3, "Power lost to a sanction.", between=(0, 20))
    largest_strike: int = option(3, "The most Missiles in a strike.", between=(1, 6))
    largest_retaliation: int = option(3, "The most Missiles back at a striker.", between=(0, 6))
    shield_stops: int = option(2, "Missiles that a Shield stops, of each strike.", between=(1, 6))
    hit_damage: int = option(3, "Power that a hit takes from its victim.", between=(0, 20))
    hit_power: int = option(3, "Power that a hit gives its shooter.", between=(0, 20))
    hit_fallout: int = option(1, "Fallout from each hit.", between=(0, 10))
    bank_reserve: int = option(2, "Reserve for banking.", between=(0, 20))
    spy_reserve: int = option(3, "Reserve for spying on a nation that banks.", between=(0, 20))
    arm_missiles: int = option(2, "Missiles for arming.", between=(1, 6))
    most_missiles: int = option(6, "The most Missiles that a nation can hold.", between=(1, 12))
    fallout_per_nation: int = option(4, "The Fallout limit, for each nation.", between=(2, 50))
    fallout_margin: int = option(1, "What is taken off that limit in all.", between=(0, 3))
