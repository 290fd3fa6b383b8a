"""What one seat is shown in private: its view of the table, and the moves that it can make."""

from collections.abc import Iterator
from functools import partial

from kibitz.chat.boards import BoardStyle, boards_in
from kibitz.chat.narrowing import narrowed
from kibitz.chat.service import MoveChoice, Reply
from kibitz.chat.table_text import name_seats, time_left, waiting_for
from kibitz.engine.components.cards import Cards
from kibitz.engine.model.steps import Step
from kibitz.engine.notation.move_list import summarise_moves, summarise_warnings
from kibitz.engine.notation.partial_move import PartialMove
from kibitz.engine.notation.step_list import steps_by_type, summarise_steps
from kibitz.engine.play.answers import amounts_text, answer_label, are_answers, offered_cards
from kibitz.engine.view.card_face import glossary
from kibitz.engine.view.scene import cards_in
from kibitz.engine.view.scene_text import SceneText, asking_text
from kibitz.hosting.desk.commands import USAGE
from kibitz.hosting.game.hosted_game import GameView
from kibitz.hosting.table.state import Table
from kibitz.hosting.util.durations import format_duration
from kibitz.util.text import listed

_LONGEST_CHOICE = 70
_MOST_NUMBERED = 12
MORE_TIME = "wait"
_FULL_LIST = 6_000  # `hand` lists each type of move in up to about this many characters.


def partial_move(table: Table, seat: int) -> PartialMove | None:
    """The move that a seat is putting together, if it owes one."""
    if not table.is_asked(seat) or (begin := table.view(seat).draft) is None:
        return None
    move = begin()
    if (chosen := table.occupants[seat].draft) and not move.steps.begun:
        move.take(chosen)
    return move


def decision_id(table: Table) -> str:
    return f"{table.header.id[:6]}{table.decision}"


def seat_view(
    table: Table,
    seat: int,
    boards: BoardStyle,
    *,
    full: bool = False,
    first: bool = False,
    group: slice | None = None,
) -> Reply:
    """With `full`, nothing is left out. A desk's `first` view lists its game master's commands.

    `group` is the part of a long list of moves that the seat has picked.
    """
    view, move = table.view(seat), partial_move(table, seat)
    begun = bool(move and (move.given or move.steps.begun))
    lines: list[str] = []
    if view.scene and (full or not begun):
        lines += [*boards.lines(view.scene, table.header.id, full=full), *_scene(view, seat, full)]
    if view.scene and view.scene.asking:
        is_reaction = bool(table.window and table.window.offer.is_reaction)
        lines.append(asking_text(view.scene.asking, view.card_styles, is_reaction=is_reaction))
    lines += _prompt(table, seat, view, move, full)
    if move and view.scene:
        lines += summarise_warnings(move.options, view.scene.warnings)
    if seat == table.header.master and view.writing and (full or first):
        lines.append(f"Commands: {USAGE}.")
    choices = _choices(table, seat, view, move) if move else []
    if move and view.scene and boards_in(view.scene):
        choices = narrowed(choices, move.options, group)
    return Reply(
        private=name_seats(table, lines),
        choices=choices,
        decision_id=decision_id(table) if view.has_moves or view.writing else None,
        can_take_back=begun or view.sealed_move is not None,
    )


def _scene(view: GameView, seat: int, full: bool) -> Iterator[str]:
    """Unless `full` is set, a card is explained only if a legal move names it."""
    if not view.scene:
        return
    yield from SceneText(view.scene, () if full else view.story, spread=full).lines(seat, full=full)
    values = (value for move in view.moves for value in move.values)
    named = {card for v in values for card in (v if isinstance(v, Cards) else [v])}
    named.update(card for step in view.steps.offered for card in step.picked)
    cards = [*cards_in(view.scene, seat), *offered_cards(view.moves)]
    if faces := glossary((card for card in cards if full or card in named), view.card_styles):
        texts = (f"{card} ({face.removesuffix('.')})" for card, face in faces.items())
        yield f"Cards: {', '.join(texts)}."


def _prompt(
    table: Table, seat: int, view: GameView, move: PartialMove | None, full: bool
) -> list[str]:
    if table.status != "playing":
        return [table.halt_reason or "The game is over."]
    if seat == table.header.master:
        return [view.prompt or waiting_for(table)]
    if view.sealed_move:
        return [f"Sealed: {view.sealed_move}", waiting_for(table)]
    if not table.is_asked(seat):
        return [waiting_for(table)]
    prompt = f"Your move{time_left(table)}. {view.prompt}".strip()
    if (window := table.window) and seat not in window.awaited:
        left = format_duration(max(table.closing_time(window) - table.now, 1))
        can = "react" if window.offer.is_reaction else "choose"
        more = f"For more time, which everyone will see, say {MORE_TIME}."
        prompt = " ".join(filter(None, [f"You can {can} ({left} left).", view.prompt, more]))
    if move is None:
        return [prompt]
    if are_answers(move.options) and not move.steps.verbs:
        if amounts := amounts_text(move.options):
            return [prompt, f"Answer with a number: {amounts}"]
        if len(move.options) <= _MOST_NUMBERED:
            numbered = enumerate((answer_label(one, view.scene) for one in move.options), start=1)
            return [prompt, f"Answers: {' | '.join(f'{n}) {label}' for n, label in numbered)}"]
    if move.steps.verbs:
        listed_too = [f"Moves: {summarise_moves(move.options, see='hand')}"] * bool(move.options)
        return [prompt] * (not move.steps.begun) + listed_too + summarise_steps(move.steps)
    summarise = partial(summarise_moves, move.options)
    options = summarise(see="link", limit=_FULL_LIST) if full else summarise(see="hand")
    if move.given:
        return [f"So far: {listed(move.given)}. Now your {move.step}: {options}"]
    if not move.step:
        return [prompt, f"Moves: {options}"]
    example = f"Or send it all at once, as in: {view.moves[0]}"
    return [prompt, f"First your {move.step}: {options}", example]


def _choices(table: Table, seat: int, view: GameView, move: PartialMove) -> list[MoveChoice]:
    texts = [str(clause) for clause in move.options]
    labels = name_seats(table, (answer_label(one, view.scene) for one in move.options))
    labels = labels if are_answers(move.options) else texts
    notes = name_seats(table, (view.scene.notes[text] if view.scene else "" for text in texts))
    start = "".join(f"{clause}; " for clause in move.given)
    choices = list(map(MoveChoice, labels, notes, (start + text for text in texts)))
    for begun, offered in steps_by_type(move.steps):
        verb = "" if move.steps.begun else f"{begun.type.name} "
        choices += [
            MoveChoice(verb + step.added_to(begun), "", _as_choice(step, begun)) for step in offered
        ]
    if seat not in table.to_act:
        choices.append(MoveChoice("More time", "Everyone will see that you asked.", MORE_TIME))
    return choices


def _as_choice(step: Step, begun: Step) -> str:
    """A button's text must be short, so a long step gives only what it adds."""
    return str(step) if len(str(step)) <= _LONGEST_CHOICE else step.added_to(begun)
