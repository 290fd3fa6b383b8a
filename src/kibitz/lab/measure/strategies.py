"""Simple ways to play, and restrictions on a bot: each narrows the moves that it will make."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from kibitz.engine.components.cards import Card, Cards
from kibitz.engine.model.moves import Move, MoveType
from kibitz.engine.model.spec import GameSpec
from kibitz.engine.model.types import CardsType, CardType, IntType
from kibitz.lab.playing import Turn

_FAVOURITE = 0.3  # of a verb's uses, for one way of using it to be tried as a habit
_FEWEST_AMOUNTS = 4  # on offer, for some to count as high


@dataclass(frozen=True)
class Strategy:
    """Where it does not apply, or leaves several moves, the bot searches as usual."""

    kind: Literal["never", "never high", "always", "lowest", "highest", "exactly", "greedy"]
    verb: str = ""
    move: str = ""  # for `exactly`

    def __str__(self) -> str:
        """It follows "a player who"."""
        return {
            "never": f"never chooses “{self.verb}”",
            "never high": f"never chooses a high “{self.verb}”",
            "always": f"always chooses “{self.verb}”",
            "lowest": f"always chooses the lowest “{self.verb}”",
            "highest": f"always chooses the highest “{self.verb}”",
            "exactly": f"always chooses “{self.move}”",
            "greedy": "always takes what looks best at once",
        }[self.kind]

    @property
    def banned(self) -> str:
        """The kind of move that it forbids, if that is all it does."""
        return {"never": self.verb, "never high": high_half_label(self.verb)}.get(self.kind, "")

    def allowed(self, turn: Turn) -> list[int]:
        """Empty where the habit has nothing to say."""
        moves = range(len(turn.verbs))
        if self.kind == "greedy":
            return _with_most(dict(zip(moves, turn.choice(1).glance(moves), strict=True)))
        if self.kind == "never high":
            banned = high_moves(turn, self.verb)[0]
            return [move for move in moves if move not in banned]
        having = {verb: any(c.name == self.verb for c in verb.clauses) for verb in set(turn.verbs)}
        kept = [move for move in moves if having[turn.verbs[move]] != (self.kind == "never")]
        if self.kind in ("never", "always"):
            return kept
        clauses = {
            m: next(c for c in turn.move(m).clauses if c.verb.name == self.verb) for m in kept
        }
        if self.kind == "exactly":
            return [move for move, clause in clauses.items() if str(clause) == self.move]
        sign = 1 if self.kind == "highest" else -1
        return _with_most({move: sign * _size(clause) for move, clause in clauses.items()})


def move_bans(rules: GameSpec) -> list[Strategy]:
    """One for each kind of move. The higher half of an amount is a kind of its own."""
    verbs = [verb for verb in rules.clauses if not verb.last_resort]
    return [
        Strategy(kind, verb.name)
        for verb in verbs
        for kind in ("never", "never high")
        if kind == "never" or takes_amount(verb)
    ]


def high_half_label(verb: str) -> str:
    return f"{verb} (the higher half)"


def takes_amount(verb: MoveType) -> bool:
    return not verb.step and len(verb.parts) == 1 and isinstance(verb.parts[0].kind, IntType)


def high_moves(turn: Turn, verb: str) -> tuple[list[int], int]:
    """The higher half of the amounts that a verb offers, and how many it offers."""
    moves = [move for move, offered in enumerate(turn.verbs) if offered.name == verb]
    if len(moves) < _FEWEST_AMOUNTS:
        return [], len(moves)
    moves.sort(key=lambda move: _size(turn.move(move)))
    return moves[(len(moves) + 1) // 2 :], len(moves)


def candidate_strategies(
    rules: GameSpec, rivalled: set[str], chosen: Mapping[str, Mapping[str, int]], *, ranked: bool
) -> Iterator[Strategy]:
    """`rivalled` verbs have been open beside others, and `chosen` counts each verb's moves."""
    for verb in rules.clauses:
        uses = chosen.get(verb.name, {})
        if verb.name in rivalled:
            yield Strategy("always", verb.name)
        if _has_size(verb, rules) and (uses or verb.name in rivalled):
            yield from (Strategy("lowest", verb.name), Strategy("highest", verb.name))
        favourite = max(uses, key=uses.__getitem__, default="")
        if verb.parts and uses and uses[favourite] >= _FAVOURITE * sum(uses.values()):
            yield Strategy("exactly", verb.name, favourite)
    if ranked:
        yield Strategy("greedy")


def _with_most(values: Mapping[int, Any]) -> list[int]:
    most = max(values.values(), default=None)
    return [move for move, value in values.items() if value == most]


def _has_size(verb: MoveType, rules: GameSpec) -> bool:
    ranked = all(isinstance(getattr(card, "rank", None), int) for card in rules.cards)
    kinds = (IntType, CardsType, CardType) if ranked else (IntType, CardsType)
    return any(isinstance(part.kind, kinds) for part in verb.parts)


def _size(clause: Move) -> int:
    """Its amounts, the ranks of its single cards, and the number of cards in its sets."""

    def size(value: Any) -> int:
        if isinstance(value, Cards):
            return len(value)
        number = getattr(value, "rank", 0) if isinstance(value, Card) else value
        return number if type(number) is int else 0

    return sum(map(size, clause.values))
