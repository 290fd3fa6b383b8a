"""Scripted players for the five games, to measure the search bots against.

Each game has a plain one, such as a sensible beginner would be, and the best that we could write.
They see only their observation.
"""

import copy
import functools
import random
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

from kibitz import STANDARD_DECK, Card, Observation
from kibitz.engine.model.game import spec_of
from kibitz.games.bailout.board import COMPANIES
from kibitz.games.christmas_shop_assistant.rules import PRECEDENCE, STOCK
from kibitz.games.one_mans_trash.rules import BOX_SETS

Script = Callable[[Observation, Any, random.Random], str]


def best_by(moves: Iterable[str], worth: Callable[[str], float], rng: random.Random) -> str:
    return max(moves, key=lambda move: (worth(move), rng.random()))


def cards_in(move: str) -> list[Card]:
    return [STANDARD_DECK[name] for name in move.split()[1:]]


# One Man's Trash

SETS = [frozenset(box_set) for box_set in BOX_SETS]
SETS_WITH = {card: [s for s in SETS if card in s] for card in STANDARD_DECK}
PROMISE = [0.0, 0.05, 1.0, 9.0, 200.0]


def fit(card: Card, hand: set[Card]) -> float:
    """Return what a card adds to a hand."""
    held = (len(box_set & hand - {card}) for box_set in SETS_WITH[card])
    return sum(PROMISE[count + 1] - PROMISE[count] for count in held)


def trash_plain(seen: Observation, game: Any, rng: random.Random) -> str:
    """Buy, and throw away whatever fits least."""
    mine = {*game.hands[seen.seat], *game.parcels[seen.seat]}
    if seen.legal_moves[0].split()[0] in ("give", "discard"):
        return best_by(seen.legal_moves, lambda move: -fit(cards_in(move)[0], mine), rng)
    return "buy" if "buy" in seen.legal_moves else "hunt"


def trash_best(seen: Observation, game: Any, rng: random.Random) -> str:
    """Weigh the Bin against the Store, and give nobody what they are seen to be collecting."""
    hand, moves = set(game.hands[seen.seat]), seen.legal_moves
    known = [set(filter(None, cards)) for cards in game.hands]
    if moves[0].startswith("discard"):
        return trash_plain(seen, game, rng)
    if moves[0].startswith("give"):
        parcel, theirs = list(game.parcels[seen.seat]), known[game.receiver]
        keep = sorted(parcel, key=lambda card: fit(card, hand | set(parcel)))[-game.gifts_each :]
        spare = [move for move in moves if cards_in(move)[0] not in keep]
        return best_by(spare, lambda move: -fit(cards_in(move)[0], theirs), rng)
    binned, count = list(game.bin), seen.players
    unseen = sorted(set(STANDARD_DECK).difference(binned, *known))
    fits = {card: fit(card, hand) for card in STANDARD_DECK}
    samples = [rng.sample(unseen, min(count, len(unseen))) for _ in range(30)]
    worth = {
        "buy": sum(fits[cards[0]] for cards in samples) / 30,
        "spree": sum(max(map(fits.__getitem__, cards)) for cards in samples) / 30 - 4,
        "hunt": max(map(fits.__getitem__, binned[-count:]), default=0) - 4,
        "dive": sum(
            sorted(fit(c, hand | set(binned[-2 * count :])) for c in binned[-2 * count :])[-2:]
        )
        - 10,
    }
    return best_by(moves, worth.__getitem__, rng)


# Bailout!


def bailout_gains(game: Any, move: str) -> list[int]:
    """Return each seat's score after a move."""
    game = copy.deepcopy(game)
    if move.startswith("bailout"):
        game.place_chips(COMPANIES[move.partition(" ")[2]])
    elif move != "pass":
        effect = game.tax_effect if "taxes" in move else game.welfare_effect
        for company in COMPANIES:
            sign = 1 if move in ("cut taxes", "fund welfare") else -1
            game.chips[company.space] += sign * effect(company)
    return [game.score(seat) for seat in game.seats]


def bailout_plain(seen: Observation, game: Any, rng: random.Random) -> str:
    """Choose whatever adds most to my own score."""
    return best_by(seen.legal_moves, lambda move: bailout_gains(game, move)[seen.seat or 0], rng)


def bailout_best(seen: Observation, game: Any, rng: random.Random) -> str:
    """Choose whatever adds most to my lead. Leaders count for more, and cost breaks ties."""
    now = [game.score(seat) for seat in game.seats]
    weights = [2 ** (score / 25) * (seat != seen.seat) for seat, score in enumerate(now)]

    def worth(move: str) -> float:
        scores = bailout_gains(game, move)
        rivals = sum(w * score for w, score in zip(weights, scores, strict=True)) / sum(weights)
        cost = game.cost(COMPANIES[move.partition(" ")[2]]) if move.startswith("bailout") else 0
        return float(scores[seen.seat or 0] - rivals - cost / 2000)

    return best_by(seen.legal_moves, worth, rng)


# Bidwar Blackjack

DRAWS = [*range(1, 10), 10, 10, 10, 10]


def count(cards: Iterable[Card | None]) -> tuple[int, bool]:
    values = [min(card.rank, 10) for card in cards if card]
    return sum(values), 1 in values


def points(low: int, ace: bool) -> int:
    return low + 10 if ace and low <= 11 else low


@functools.cache
def finishes(low: int, ace: bool, target: int) -> dict[int, float]:
    """Return the chance of each total for a hand that draws up to a target. 0 means bust."""
    if low > 21 or points(low, ace) >= target:
        return {0 if low > 21 else points(low, ace): 1.0}
    chances: dict[int, float] = {}
    for draw in DRAWS:
        for end, chance in finishes(low + draw, ace or draw == 1, target).items():
            chances[end] = chances.get(end, 0) + chance / 13
    return chances


@functools.cache
def prospects(low: int, ace: bool, to_beat: int, later: tuple[int, ...]) -> tuple[float, float]:
    """Return the pot share for standing and for hitting. `later` has the up cards yet to play."""
    if low > 21:
        return 0.0, 0.0
    mine = points(low, ace)
    stand = 0.0 if mine < to_beat else 0.5 if mine == to_beat else 1.0
    for up in later:
        ends = finishes(up, up == 1, max(mine, 15))
        stand *= sum(p * (end < mine) + p / 2 * (end == mine) for end, p in ends.items())
    hit = sum(max(prospects(low + d, ace or d == 1, to_beat, later)) for d in DRAWS) / 13
    return stand, hit


def blackjack_plain(seen: Observation, game: Any, rng: random.Random) -> str:
    """Bid low, and hit under 17 or while behind."""
    if "stand" not in seen.legal_moves:
        return rng.choice([move for move in seen.legal_moves if move != "fold"][:3])
    mine = points(*count([*game.shown[seen.seat], *game.hole[seen.seat]]))
    return "hit" if mine < max(17, best_so_far(game)) and "hit" in seen.legal_moves else "stand"


def best_so_far(game: Any) -> int:
    done = (points(*count(game.shown[s])) for s in game.unfolded() if s not in game.to_play)
    return max((total for total in done if total <= 21), default=0)


def blackjack_best(seen: Observation, game: Any, rng: random.Random) -> str:
    """Draw by exact odds. Bid the least, fold poor hands from a war, and press strong ones."""
    hand, moves = count([*game.shown[seen.seat], *game.hole[seen.seat]]), seen.legal_moves
    rivals = game.to_play[1:] if "stand" in moves else set(game.unfolded()) - {seen.seat}
    later = tuple(sorted(min(game.shown[seat][0].rank, 10) for seat in rivals))
    if "stand" in moves:
        stand, hit = prospects(*hand, best_so_far(game), later)
        return "hit" if hit > stand and "hit" in moves else "stand"
    share, bets = max(prospects(*hand, 0, later)), [move for move in moves if move != "fold"]
    pot = game.pot + (3 * len(later) if not game.bets[seen.seat] else 2)
    if (share + 0.03) * (pot + 2) < 1:
        return "fold"
    return bets[0] if share > 0.4 or rng.random() < 0.6 else bets[:2][-1]


# Christmas Shop Assistant


def strength(game: Any, cards: list[Card]) -> float:
    worth = 0.0
    for suit in PRECEDENCE[game.shopper.suit][:2]:
        ranks = [card.rank for card in cards if card.suit == suit]
        worth = 100 * worth + 10 * len(ranks) + max(ranks, default=0)
    return worth


def shop_plain(seen: Observation, game: Any, rng: random.Random) -> str:
    """Always make the strongest play."""
    plays = [move for move in seen.legal_moves if move != "pass"] or ["pass"]
    return best_by(plays, lambda move: strength(game, cards_in(move)), rng)


def shop_best(seen: Observation, game: Any, rng: random.Random) -> str:
    """Weigh each play's chance against the low cards that it spends."""
    unseen = Counter(STOCK if seen.players < 6 else STOCK + STOCK)
    unseen.subtract([*game.hands[seen.seat], *game.discards])
    pool = [card for card in STOCK for _ in range(unseen[card])]
    rivals = []
    for _ in range(24):
        hand = type(STOCK)(rng.sample(pool, min(7, len(pool))))
        plays = hand.subsets(total=game.shopper.rank)
        rivals.append(max((strength(game, list(play)) for play in plays), default=-1))

    def worth(move: str) -> float:
        cards = cards_in(move)
        beaten = sum(rival < strength(game, cards) for rival in rivals) / len(rivals)
        spent = sum(5.5 - card.rank for card in cards) * (game.round < game.options.rounds)
        return float(bool(cards) * beaten ** (seen.players - 1) - 0.012 * spent)

    return best_by(seen.legal_moves, worth, rng)


# Nuke Nations


def nuke_plain(seen: Observation, game: Any, rng: random.Random) -> str:
    """Build and bank."""
    return "build; bank"


def nuke_best(seen: Observation, game: Any, rng: random.Random) -> str:
    """Return trade, keep a deterrent, and strike the leader when the world has room for it."""
    me, left = seen.seat or 0, game.options.turns - game.turn
    names, others = spec_of(type(game)).seat_names, game.others(me)
    leader = max(others, key=lambda seat: (game.power[seat] + game.launched[seat], rng.random()))
    partners = [seat for seat in others if game.ordered(seat, "trade", me)]
    fired = min(game.missiles[me], 3)
    safe = game.fallout + 3 * fired < game.fallout_limit
    if fired >= 2 and safe and (left == 0 or rng.random() < 0.3):
        order = f"strike {names[rng.choice([leader, *partners])]} {fired}"
    else:
        order, fired = f"trade {names[rng.choice(partners or others)]}", 0
    return f"{order}; {'arm' if left and game.missiles[me] - fired < 2 else 'bank'}"


SCRIPTS: dict[str, dict[str, Script]] = {
    "bailout": {"plain": bailout_plain, "best": bailout_best},
    "bidwar-blackjack": {"plain": blackjack_plain, "best": blackjack_best},
    "christmas-shop-assistant": {"plain": shop_plain, "best": shop_best},
    "nuke-nations": {"plain": nuke_plain, "best": nuke_best},
    "one-mans-trash": {"plain": trash_plain, "best": trash_best},
}


class Scripted:
    def __init__(self, script: Script, seed: int) -> None:
        self._script, self._rng = script, random.Random(seed)

    def choose(self, seen: Observation) -> str:
        if len(seen.legal_moves) == 1:
            return seen.legal_moves[0]
        return self._script(seen, seen.view.game, self._rng)
