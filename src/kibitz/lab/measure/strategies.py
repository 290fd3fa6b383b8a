"""Simple strategies and bans, which narrow a bot's moves. The report calls a strategy a habit."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from kibitz.engine.model.items import ItemType
from kibitz.engine.model.moves import MoveType
from kibitz.engine.model.spec import GameSpec
from kibitz.engine.model.types import CardsType, CardType, IntType

Kind = Literal[
    "never",
    "never high",
    "never take",
    "always",
    "lowest",
    "highest",
    "exactly",
    "prefer",
    "greedy",
]


@dataclass(frozen=True)
class Strategy:
    """Where the strategy does not apply, or leaves several moves, the bot chooses as usual."""

    kind: Kind
    verb: str = ""
    move: str = ""  # the text of the move, for the kinds `exactly`, `never take` and `prefer`
    detail: tuple[int, ...] = ()  # the cells of that move's parts, or else its item

    def __str__(self) -> str:
        """Return words that can follow "a player who"."""
        return {
            "never": f"never chooses “{self.verb}”",
            "never high": f"never chooses a high “{self.verb}”",
            "never take": f"never chooses “{self.move}”",
            "always": f"always chooses “{self.verb}”",
            "lowest": f"always chooses the lowest “{self.verb}”",
            "highest": f"always chooses the highest “{self.verb}”",
            "exactly": f"always chooses “{self.move}”",
            "prefer": f"chooses “{self.move}” at the first two chances",
            "greedy": "always takes what looks best at once",
        }[self.kind]

    @property
    def banned(self) -> str:
        """The kind of move that it forbids. This is empty unless it bans a whole kind."""
        kinds = {"never": self.verb, "never high": f"{self.verb} (the higher half)"}
        return kinds.get(self.kind, "")


def own_clauses(spec: GameSpec) -> list[MoveType]:
    """The designer's. A built-in move such as `yes` means something else wherever it is asked."""
    return [clause for clause in spec.clauses if not clause.is_built_in]


def move_bans(spec: GameSpec) -> Iterator[Strategy]:
    """Yield a ban for each kind of move. The higher half of an amount is a kind of its own."""
    for verb in own_clauses(spec):
        if not verb.last_resort:
            yield Strategy("never", verb.name)
            if takes_amount(verb):
                yield Strategy("never high", verb.name)


def kind_number(spec: GameSpec, ban: Strategy) -> int:
    """Each clause has two kinds of move: itself, and the higher half of its amounts."""
    return 2 * clause_number(spec, ban.verb) + (ban.kind == "never high")


def clause_number(spec: GameSpec, verb: str) -> int:
    return next(clause.number for clause in spec.clauses if clause.name == verb)


def takes_amount(verb: MoveType) -> bool:
    is_number = len(verb.parts) == 1 and isinstance(verb.parts[0].type, IntType)
    return is_number and not (verb.step or takes_item(verb))


def takes_item(verb: MoveType) -> bool:
    """An item is known by its place in a list, which says nothing from one decision to the next."""
    return any(isinstance(part.type, ItemType) for part in verb.parts)


def has_size(verb: MoveType, spec: GameSpec) -> bool:
    """Whether its moves can be put in order: by an amount, a rank, or a number of cards."""
    ranked = all(isinstance(getattr(card, "rank", None), int) for card in spec.cards)
    types = (IntType, CardsType, CardType) if ranked else (IntType, CardsType)
    return not takes_item(verb) and any(isinstance(part.type, types) for part in verb.parts)
