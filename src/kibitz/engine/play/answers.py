"""How the answers to a choice are shown to a person, and the short ways of typing them."""

from collections.abc import Iterator, Sequence

from kibitz.engine.components.boards.cells import Cell
from kibitz.engine.components.cards import Card, Cards
from kibitz.engine.components.seats import Seat
from kibitz.engine.model.items import Item
from kibitz.engine.model.moves import Move
from kibitz.engine.notation.move_list import number_ranges
from kibitz.engine.view.record_spots import owner_of
from kibitz.engine.view.scene import Scene
from kibitz.engine.view.value_text import card_in_play
from kibitz.util.text import squash, whole_number


def are_answers(moves: Sequence[Move]) -> bool:
    """Whether these answer a choice. Passing on a reaction is a move like the game's own."""
    return bool(moves) and all(m.type.is_built_in and m.type.name != "pass" for m in moves)


def answer_text(move: Move) -> str:
    """An answer without its verb, as `coins` is for `choose coins`."""
    if not (move.type.is_built_in and move.values):
        return str(move)
    value = move.values[0]
    return str(value) if isinstance(value, Seat) else move.type.parts[0].spell(value)


def told_text(move: Move) -> str:
    """A move as the story tells it, in which a seat can be replaced by its player's name."""
    if move.type.is_built_in:
        return answer_text(move)
    return "; ".join(map(_with_seats_named, move.clauses))


def _with_seats_named(clause: Move) -> str:
    if not any(isinstance(value, Seat) for value in clause.values):
        return str(clause)
    words = [clause.type.name]
    for part, value in zip(clause.type.parts, clause.values, strict=True):
        is_numbered = isinstance(value, Seat) and not part.seat_names
        words += part.separator, str(value) if is_numbered else part.spell(value)
    return " ".join(filter(None, words))


def answer_label(move: Move, scene: Scene | None) -> str:
    """A card in play is described, with whose it is, since its copies may differ."""
    text, value = answer_text(move), move.values[0] if move.values else None
    if not move.type.is_built_in:
        return text
    text = text[:1].upper() + text[1:]
    if isinstance(value, Item) and (in_play := card_in_play(value.thing)):
        owner = owner_of(value.thing, scene) if scene else None
        text = text if owner is None else f"{owner}'s {text}"
        text += f" ({', '.join(in_play.badges)})" if in_play.badges else ""
    return text


def amount_of(move: Move) -> int | None:
    """The number that an answer chooses, if it is one."""
    value = move.values[0] if move.values else None
    if isinstance(value, Cell):  # such as a space of a route
        return whole_number(value.name)
    return value.thing if isinstance(value, Item) and type(value.thing) is int else None


def amounts_text(moves: Sequence[Move]) -> str:
    """If the answers are numbers, they are listed briefly, as in `0..10, or skip`."""
    amounts = [amount for amount in map(amount_of, moves) if amount is not None]
    others = [answer_text(move) for move in moves if amount_of(move) is None]
    ranges = ", ".join(text for text, _ in number_ranges(sorted(amounts)))
    return ", or ".join([ranges, *others]) if amounts else ""


def offered_cards(moves: Sequence[Move]) -> Iterator[Card]:
    for value in (value for move in moves if move.type.is_built_in for value in move.values):
        yield from value if isinstance(value, Cards) else [value] * isinstance(value, Card)


def typed_answer(text: str, moves: Sequence[Move], names: Sequence[str]) -> str | None:
    """The answer that a number or a player's name stands for.

    A number means itself if numbers are on offer, and otherwise a place in the list.
    """
    if (number := whole_number(text.strip())) is not None:
        if amounts_text(moves):
            return next((str(move) for move in moves if amount_of(move) == number), None)
        return str(moves[number - 1]) if 1 <= number <= len(moves) else None
    players = ((move, value) for move in moves for value in move.values if isinstance(value, Seat))
    return next((str(move) for move, seat in players if squash(names[seat]) == squash(text)), None)
