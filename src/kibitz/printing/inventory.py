"""The list of a game's components, and how they lie when play begins, as Markdown."""

import re
from collections import Counter
from collections.abc import Iterator

from kibitz.engine.components.cards import STANDARD_DECK, Card
from kibitz.engine.components.dice import Die
from kibitz.engine.model.fields import Field, Visibility
from kibitz.engine.model.spec import GameSpec
from kibitz.engine.model.types import SeatType, types_in
from kibitz.engine.play.state import State
from kibitz.engine.view.board_view import BoardView
from kibitz.engine.view.default_board import board_fields
from kibitz.engine.view.value_text import in_words
from kibitz.printing.own_sheets import seat_names
from kibitz.printing.prose import escaped
from kibitz.printing.settings import PrintJob
from kibitz.printing.survey import Ground, Piece, Survey, cards_in, survey_of, zones_in
from kibitz.util.text import counted, listed

_MOST_NAMED = 24  # A deck with more kinds of card is only counted.
_CELLS = {"square": "squares", "hex": "hexes", "route": "spaces", "map": "places"}
# A field with one of these names is called after the board, and not after what lies on it.
_NOT_PIECES = re.compile(
    r"(board|grid|map|cell|square|hexe?|space|place|link|owner|holder)s?|control|owned"
)
_SPARES = "*The numbers are the most that random games used at once. People may need the spares.*"


def components(job: PrintJob) -> list[str]:
    survey = survey_of(job)
    kinds = (_boards, _tiles, _decks, _pieces, _dice, _tallies)
    lines = [line for kind in kinds for line in kind(job, survey)]
    printed: list[tuple[Piece | Ground, int]] = [*survey.pieces.items(), *survey.grounds.items()]
    lines += [_SPARES] * any(count > survey.needed[thing] for thing, count in printed)
    return [*lines, f"*{survey.warning}*"] if survey.warning else lines


def opening_layout(job: PrintJob) -> list[str]:
    """A line for each pile or number that is the same at the start of every game."""
    survey, spec, lines = survey_of(job), job.game.spec, []
    drawn = [one for one in board_fields(spec) if not one.has_cards]
    varying = listed(f"**{escaped(one.label)}**" for one in drawn if _varies(one, survey.starts))
    if any(view.tokens for view in survey.printed_boards):
        shown = "what is laid out in every game" if varying else "where things start"
        lines.append(f"The board shows {shown}.")
    if varying:
        lines.append(f"Chance then changes the {varying} before the first move: see the rules.")
    for declared in spec.fields.values():
        is_rolled = declared.name in survey.numbers and _varies(declared, survey.starts)
        states = survey.setups if is_rolled else survey.starts
        values = [vars(state.game)[declared.name] for state in states]
        parts = [part for value in values for part in (value if declared.per_seat else [value])]
        whose = "Each player's" if declared.per_seat else "The"
        if declared.has_cards:
            sizes = {sum(map(len, zones_in(part))) for part in parts}
            if len(sizes) == 1 and (size := sizes.pop()):
                cards = cards_in(survey.starts[0], declared)
                what = counted(size, "tile" if cards[0] in survey.tiles else "card")
                place = " on the board" * (declared in board_fields(spec))
                lines.append(
                    f"{whose} **{escaped(declared.label)}**: {what}{place}, {_facing(declared)}."
                )
        elif declared.name in survey.numbers and len(set(parts)) == 1 and parts[0]:
            then = ", which chance changes before the first move" * is_rolled
            lines.append(f"{whose} **{escaped(declared.label)}**: {parts[0]:,}{then}.")
    return lines


def _varies(declared: Field, states: list[State]) -> bool:
    return len({repr(vars(state.game)[declared.name]) for state in states}) > 1


def named_copies(job: PrintJob, thing: Piece | Ground) -> str:
    """How many are needed and how many more are printed, as in `pawns ×4 (+4 spare)`."""
    survey = survey_of(job)
    if isinstance(thing, Ground):
        name, count = thing.name, survey.grounds[thing]
    else:
        name, count = _piece_name(job.game.spec, thing), survey.pieces[thing]
    if not (needed := survey.needed[thing]):
        return f"{name} ×{count} (spare)"
    return f"{name} ×{needed}" + f" (+{count - needed} spare)" * (count > needed)


def _piece_name(spec: GameSpec, piece: Piece) -> str:
    """A piece that has only an owner is named after its field, if that can be only one."""
    if piece.value:
        return f"{piece.kind} counter worth {piece.value:,}".lstrip()
    if piece.kind:
        return piece.kind
    labels = [one.label for one in board_fields(spec) if _holds_owners(spec, one, piece.is_road)]
    if len(labels) == 1 and not _NOT_PIECES.fullmatch(labels[0]):
        return labels[0]
    return "road" if piece.is_road else "piece"


def _holds_owners(spec: GameSpec, declared: Field, on_links: bool) -> bool:
    if not declared.on_types:
        # It holds cells, and has pieces of no kind only if no other field does.
        return not on_links and len(board_fields(spec)) == 1
    return any(
        (on.board.shape == "links") == on_links
        and (declared.per_seat or any(isinstance(one, SeatType) for one in types_in(on.item)))
        for on in declared.on_types
    )


def _facing(declared: Field) -> str:
    seen = {Visibility.PUBLIC: "face up", Visibility.HIDDEN: "face down"}
    secret = {Visibility.TEAM: "seen by their team", Visibility.OTHERS: "seen only by the others"}
    return (seen | secret).get(declared.visibility, "kept secret")


def _boards(_: PrintJob, survey: Survey) -> Iterator[str]:
    def size(view: BoardView) -> str:
        return f"{len(view.board):,} {_CELLS[view.board.shape]}"

    for words, count in Counter(size(one) for one in survey.printed_boards).items():
        yield f"**{counted(count, 'board')}** of {words}"


def _tiles(job: PrintJob, survey: Survey) -> Iterator[str]:
    if tiles := Counter(card for card in job.game.spec.cards if card in survey.tiles):
        yield f"**{counted(tiles.total(), 'tile')}**{_contents(tiles)}"
    if grounds := survey.grounds:
        kinds = ", ".join(escaped(named_copies(job, one)) for one in grounds)
        yield f"**{counted(sum(grounds.values()), 'terrain tile')}**: {kinds}"


def _decks(job: PrintJob, survey: Survey) -> Iterator[str]:
    """Cards that ever start in the same field are one deck, named after its largest field.

    A shared field, such as the pile that hands are dealt from, names it before any seat's does.
    """
    spec = job.game.spec
    decks: list[tuple[set[Card], Counter[str]]] = []
    for declared in (one for one in spec.fields.values() if one.has_cards):
        if dealt := [card for state in survey.starts for card in cards_in(state, declared)]:
            members, names = set(dealt), Counter({declared.label: len(dealt)})
            for other in [deck for deck in decks if deck[0] & members]:
                decks.remove(other)
                members, names = members | other[0], names + other[1]
            decks.append((members, names))
    shared = {one.label for one in spec.fields.values() if not one.per_seat}
    name_of = {
        card: max((label in shared, count, label) for label, count in names.items())[-1]
        for members, names in decks
        for card in members
    }
    by_name: dict[str, Counter[Card]] = {}
    for card in (card for card in spec.cards if card not in survey.tiles):
        by_name.setdefault(name_of.get(card, ""), Counter())[card] += 1
    for name, cards in by_name.items():
        purpose = (f" for the {escaped(name)}" if name else " set aside") * (len(by_name) > 1)
        yield f"**{counted(cards.total(), 'card')}**{purpose}{_contents(cards)}"


def _contents(cards: Counter[Card]) -> str:
    if set(cards) == set(STANDARD_DECK) and len(set(cards.values())) == 1:
        return f": {counted(cards.total() // len(cards), 'standard deck')}"
    if len(cards) > _MOST_NAMED:
        return f", of {len(cards):,} kinds"
    names = (escaped(card.name) + f" ×{count}" * (count > 1) for card, count in cards.items())
    return f": {', '.join(names)}"


def _pieces(job: PrintJob, survey: Survey) -> Iterator[str]:
    def owned_by(owner: int | None) -> str:
        own = sorted((piece[1:], piece) for piece in survey.pieces if piece.owner == owner)
        return ", ".join(escaped(named_copies(job, one)) for _, one in own)

    sets = [owned_by(seat) for seat in range(job.players)]
    if len(set(sets)) == 1 and sets[0]:
        yield f"**Tokens for each player**: {sets[0]}"
    else:
        named = zip(seat_names(job), sets, strict=True)
        yield from (f"**Tokens for {escaped(name)}**: {own}" for name, own in named if own)
    if shared := owned_by(None):
        yield f"**Shared tokens**: {shared}"


def _dice(_: PrintJob, survey: Survey) -> Iterator[str]:
    for die, count in survey.dice.items():
        dice = f"**{count} {'die' if count == 1 else 'dice'}**"
        if isinstance(die, Die):
            yield f"{dice} with the faces {escaped(listed(map(in_words, die.faces)))}"
        else:
            yield f"{dice} with {counted(die, 'side')}"


def _tallies(job: PrintJob, survey: Survey) -> Iterator[str]:
    def described(declared: Field) -> str:
        seen = survey.numbers[declared.name]
        return f"{escaped(declared.label)} ({seen[0]:,} to {seen[-1]:,})".replace("-", "−")

    changing = [
        job.game.spec.fields[name] for name, seen in survey.numbers.items() if len(seen) > 1
    ]
    own = listed(described(one) for one in changing if one.per_seat)
    shared = listed(described(one) for one in changing if not one.per_seat)
    if counts := "; and ".join(
        filter(None, [own and f"each player's {own}", shared and f"the {shared}"])
    ):
        yield f"**Counters, or pencil and paper**, for {counts}, as seen in random play"
    elif job.game.spec.defines("score"):
        yield "**Pencil and paper**, for the scores"
