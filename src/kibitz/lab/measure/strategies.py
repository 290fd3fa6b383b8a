"""Simple strategies and bans, which narrow a bot's moves. The report calls a strategy a habit."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from kibitz.engine.components.cards import Card, Cards
from kibitz.engine.model.moves import Move, MoveType
from kibitz.engine.model.spec import GameSpec
from kibitz.engine.model.types import CardsType, CardType, IntType
from kibitz.lab.run.bot_game import Turn

_FAVOURITE_SHARE = 0.3  # A move is tried as a strategy if it has this share of its verb's uses.
_MIN_AMOUNTS = 4  # With fewer amounts to choose from, none counts as high.


@dataclass(frozen=True)
class Strategy:
    """Where the strategy does not apply, or leaves several moves, the bot searches as usual."""

    kind: Literal["never", "never high", "always", "lowest", "highest", "exactly", "greedy"]
    verb: str = ""
    move: str = ""  # the text of the move, for the kind `exactly`

    def __str__(self) -> str:
        """Return words that can follow "a player who"."""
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
        """The kind of move that it forbids. This is empty unless the strategy is a ban."""
        return {"never": self.verb, "never high": high_half_label(self.verb)}.get(self.kind, "")

    def allowed_moves(self, turn: Turn) -> list[int]:
        """The list is empty where the strategy does not apply."""
        moves = range(len(turn.move_types))
        if self.kind == "greedy":
            return _argmax(
                dict(zip(moves, turn.search_problem(1).one_ply_scores(moves), strict=True))
            )
        if self.kind == "never high":
            banned = high_moves(turn, self.verb)[0]
            return [move for move in moves if move not in banned]
        matches = {
            verb: any(c.name == self.verb for c in verb.clauses) for verb in set(turn.move_types)
        }
        kept = [move for move in moves if matches[turn.move_types[move]] != (self.kind == "never")]
        if self.kind in ("never", "always"):
            return kept
        clauses = {
            m: next(c for c in turn.move(m).clauses if c.type.name == self.verb) for m in kept
        }
        if self.kind == "exactly":
            return [move for move, clause in clauses.items() if str(clause) == self.move]
        sign = 1 if self.kind == "highest" else -1
        return _argmax({move: sign * _size(clause) for move, clause in clauses.items()})


def move_bans(spec: GameSpec) -> Iterator[Strategy]:
    """Yield a ban for each kind of move. The higher half of an amount is a kind of its own."""
    for verb in spec.clauses:
        if not verb.last_resort:
            yield Strategy("never", verb.name)
            if takes_amount(verb):
                yield Strategy("never high", verb.name)


def high_half_label(verb: str) -> str:
    return f"{verb} (the higher half)"


def takes_amount(verb: MoveType) -> bool:
    return not verb.step and len(verb.parts) == 1 and isinstance(verb.parts[0].type, IntType)


def high_moves(turn: Turn, verb: str) -> tuple[list[int], int]:
    """Return the moves in the higher half of a verb's amounts, and how many amounts it offers."""
    moves = [move for move, offered in enumerate(turn.move_types) if offered.name == verb]
    if len(moves) < _MIN_AMOUNTS:
        return [], len(moves)
    moves.sort(key=lambda move: _size(turn.move(move)))
    return moves[(len(moves) + 1) // 2 :], len(moves)


def candidate_strategies(
    spec: GameSpec, avoidable: set[str], move_counts: Mapping[str, Mapping[str, int]]
) -> Iterator[Strategy]:
    """`avoidable` names the verbs that have been legal at the same time as another verb."""
    for verb in spec.clauses:
        uses = move_counts.get(verb.name, {})
        if verb.name in avoidable:
            yield Strategy("always", verb.name)
        if _has_size(verb, spec) and (uses or verb.name in avoidable):
            yield from (Strategy("lowest", verb.name), Strategy("highest", verb.name))
        favourite = max(uses, key=uses.__getitem__, default="")
        if verb.parts and uses and uses[favourite] >= _FAVOURITE_SHARE * sum(uses.values()):
            yield Strategy("exactly", verb.name, favourite)


def _argmax(values: Mapping[int, Any]) -> list[int]:
    highest = max(values.values(), default=None)
    return [move for move, value in values.items() if value == highest]


def _has_size(verb: MoveType, spec: GameSpec) -> bool:
    ranked = all(isinstance(getattr(card, "rank", None), int) for card in spec.cards)
    types = (IntType, CardsType, CardType) if ranked else (IntType, CardsType)
    return any(isinstance(part.type, types) for part in verb.parts)


def _size(clause: Move) -> int:
    """Add up its amounts, the ranks of its single cards, and the number of cards in its sets."""

    def size(value: Any) -> int:
        if isinstance(value, Cards):
            return len(value)
        number = getattr(value, "rank", 0) if isinstance(value, Card) else value
        return number if type(number) is int else 0

    return sum(map(size, clause.values))
