"""A game as JSON: what a person needs to set a table, and what the client needs to draw it."""

from collections.abc import Callable, Mapping
from typing import Any

from markdown_it.tree import SyntaxTreeNode

from kibitz.engine.components.cards import STANDARD_DECK, Card
from kibitz.engine.loader.pictures import Picture
from kibitz.engine.loader.registry import LoadedGame
from kibitz.engine.model import types
from kibitz.engine.model.items import ItemType
from kibitz.engine.model.moves import MoveType
from kibitz.engine.model.options import Option
from kibitz.engine.model.spec import GameSpec
from kibitz.engine.model.spelling import spelling, to_json
from kibitz.engine.view.card_design import colour_of
from kibitz.engine.view.card_face import face_of
from kibitz.hosting import desk
from kibitz.hosting.game_store import GameStore
from kibitz.util.markdown import parse_markdown
from kibitz.web.card_designs import compact_json
from kibitz.web.scenes import is_picked_in_pieces

_PART_KINDS = {
    types.CardType: "card",
    types.CardsType: "cards",
    types.SeatType: "seat",
    types.CellType: "cell",
}


def game_json(loaded: LoadedGame) -> dict[str, Any]:
    spec = loaded.spec
    return {
        "name": loaded.name,
        "title": spec.title,
        "summary": spec.summary,
        "players": list(spec.seats),
        "typical": spec.typical,
        "options": [_option(option) for option in spec.options.values()],
    }


def box_json(loaded: LoadedGame) -> dict[str, Any]:
    """All that the client needs to draw a game. Its moves' help is the default "how to play"."""
    spec = loaded.spec
    own = [verb for verb in spec.clauses if not verb.is_built_in]
    moves = [": ".join(filter(None, [v.name.capitalize(), v.about])) for v in own]
    return game_json(loaded) | {
        "goal": spec.goal,
        "how_to_play": spec.how_to_play or moves,
        "cards": {card.name: _face(spec, card) for card in spec.cards},
        "roles": spec.seat_names,
        "verbs": [_verb(verb) for verb in spec.clauses],
    }


def pictures_json(pictures: Mapping[str, Picture], url: Callable[[Picture], str]) -> dict[str, Any]:
    """This goes with `box_json`, wherever the game is drawn."""
    return {
        "pictures": {
            name: {"url": url(picture), "width": picture.width, "height": picture.height}
            for name, picture in pictures.items()
        }
    }


def desk_json(game_store: GameStore) -> dict[str, Any]:
    about = {"name": desk.NAME, "title": desk.TITLE, "summary": desk.SUMMARY, "by_hand": True}
    counts = {"players": list(game_store.seat_counts(desk.NAME)), "typical": desk.TYPICAL}
    return about | counts | {"options": [], "cards": {}, "roles": [], "verbs": []}


def rulebook_json(markdown: str) -> list[Any]:
    """A tree of tags and text, so that the client never has to parse HTML."""
    return _branches(parse_markdown(markdown))


def _option(option: Option) -> dict[str, Any]:
    data = {"name": option.name, "about": option.about, "default": to_json(option.default)}
    match option.type:
        case types.IntType(low, high):
            data["between"] = [low, high]
        case types.ChoiceType(values):
            data["choices"] = [spelling(value) for value in values]
    return data


def _face(spec: GameSpec, card: Card) -> dict[str, Any]:
    if card in STANDARD_DECK:
        return {"rank": card.rank, "suit": card.suit.value}
    rank = getattr(card, "rank", None)
    face = face_of(card, spec.card_styles.of(card))
    drawn = compact_json(spec, card) | {"paint": colour_of(spec, card)}
    return face._asdict() | drawn | ({"rank": rank} if type(rank) is int else {})


def _verb(verb: MoveType) -> dict[str, Any]:
    def kind_of(kind: types.ValueType) -> str:
        if isinstance(kind, ItemType):
            return "option"
        return (
            "number" if isinstance(kind, types.IntType) else _PART_KINDS.get(type(kind), "choice")
        )

    parts = [
        {"name": name.replace("_", " "), "kind": kind_of(kind)}
        | ({"separator": part.separator} if part.separator and not at else {})
        for part in verb.parts
        for at, (name, kind) in enumerate(
            part.scalars if is_picked_in_pieces(part) else [(part.name, part.type)]
        )
    ]
    data = {"name": verb.name, "about": verb.about, "step": verb.step, "parts": parts}
    return data | ({"built_in": True} if verb.is_built_in else {})


def _branches(node: SyntaxTreeNode) -> list[Any]:
    found: list[Any] = []
    for child in node.children:
        if child.type in ("text", "softbreak"):
            found.append(child.content if child.type == "text" else " ")
        elif child.type == "inline" or child.hidden:
            found += _branches(child)
        else:
            tag = "pre" if child.type in ("fence", "code_block") else child.tag
            inside = _branches(child) or [child.content]
            link = {"href": child.attrs["href"]} if child.type == "link" else {}
            found.append({"tag": tag, "children": inside, **link})
    return found
