"""What one seat is shown in private: its view of the table, and what it can do."""

from __future__ import annotations

from collections.abc import Sequence

from kibitz.chat import table_text
from kibitz.chat.service import MoveChoice, Reply
from kibitz.engine.components.cards import Card, Cards
from kibitz.engine.components.seats import SEATS
from kibitz.engine.model.moves import Move
from kibitz.engine.notation.partial_move import PartialMove
from kibitz.engine.view.scene import Scene, cards_in
from kibitz.hosting.desk.commands import USAGE
from kibitz.hosting.durations import said_duration
from kibitz.hosting.hosted_game import GameView
from kibitz.hosting.table.state import Table
from kibitz.util.text import listed


def draft_of(table: Table, seat: int) -> PartialMove | None:
    """The move that a seat is putting together, if it owes one."""
    if seat not in table.to_act or (begin := table.outlook(seat).draft) is None:
        return None
    draft = begin()
    if chosen := table.sitters[seat].draft:
        draft.take(chosen)
    return draft


def ticket(table: Table) -> str:
    return f"{table.heading.id[:6]}{table.decision}"


def sheet(
    table: Table, seat: int, draft: PartialMove | None, *, whole: bool = False, teach: bool = False
) -> Reply:
    outlook, begun = table.outlook(seat), bool(draft and draft.given)
    lines = [] if begun and not whole else [*table_text.described(outlook.scene, seat, whole=whole)]
    if outlook.scene and (whole or not begun):
        lines += table_text.faces(_cards_to_explain(outlook.scene, outlook.moves, seat, whole))
    lines += _question(table, seat, outlook, draft, whole)
    if seat == table.heading.master and outlook.writing and (whole or teach):
        lines.append(f"Commands: {USAGE}.")
    return Reply(
        aside=table_text.named(table, lines),
        options=_options(table, outlook, draft) if draft else [],
        ticket=ticket(table) if outlook.moves or outlook.writing else None,
        can_take_back=begun or outlook.sealed_move is not None,
    )


def waiting_for(table: Table, seats: Sequence[int] = ()) -> str:
    names = listed(SEATS[seat] for seat in seats or table.to_act)
    return f"Waiting for {names}{_time_left(table)}."


def _cards_to_explain(scene: Scene, moves: Sequence[Move], seat: int, whole: bool) -> list[Card]:
    """Unless all is asked for, only those that a move could name."""
    values = (value for move in moves for value in move.values)
    named = {card for v in values for card in (v if isinstance(v, Cards) else [v])}
    return [card for card in cards_in(scene, seat) if whole or card in named]


def _question(
    table: Table, seat: int, outlook: GameView, draft: PartialMove | None, whole: bool
) -> list[str]:
    if table.status != "playing":
        return [table.trouble or "The game is over."]
    if seat == table.heading.master:
        return [outlook.prompt or waiting_for(table)]
    if outlook.sealed_move:
        return [f"Sealed: {outlook.sealed_move}", waiting_for(table)]
    if seat not in table.to_act:
        return [waiting_for(table)]
    if draft is None:
        return [f"Your move{_time_left(table)}. {outlook.prompt}"]
    options = table_text.choices(draft.options, whole=whole)
    if draft.given:
        return [f"So far: {listed(draft.given)}. Now your {draft.step}: {options}"]
    lines = [f"Your move{_time_left(table)}. {outlook.prompt}".strip()]
    if not draft.step:
        return [*lines, f"Moves: {options}"]
    example = outlook.moves[0]
    return [
        *lines,
        f"First your {draft.step}: {options}",
        f"Or send it all at once, as in: {example}",
    ]


def _options(table: Table, outlook: GameView, draft: PartialMove) -> list[MoveChoice]:
    labels = [str(clause) for clause in draft.options]
    notes = table_text.named(
        table, (outlook.scene.notes[text] if outlook.scene else "" for text in labels)
    )
    start = "".join(f"{clause}; " for clause in draft.given)
    return [MoveChoice(text, note, start + text) for text, note in zip(labels, notes, strict=True)]


def _time_left(table: Table) -> str:
    if table.clock_stopped:
        return " (the clock is stopped)"
    deadline = table.deadline
    return "" if deadline is None else f" ({said_duration(deadline - table.now)} left)"
