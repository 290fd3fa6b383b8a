"""Turns a table into JSON for one viewer. Nothing else about a game in play leaves the server."""

from collections.abc import Container, Iterable
from typing import Any

from kibitz.engine.model.moves import clauses_of
from kibitz.hosting.game.hosted_game import GameView
from kibitz.hosting.game.review import ReviewFrame
from kibitz.hosting.table.actions import can_undo
from kibitz.hosting.table.state import Table
from kibitz.web.scenes import moves_json, parts_json, scene_json, steps_json

_RECENT_LINES = 100  # This many lines of the log, and of talk, are sent when no start is asked for.


def view_json(
    table: Table,
    seat: int | None,
    watchers: Iterable[str | None],
    log_from: int | None = None,
    talk_from: int | None = None,
    learning: Container[int] = (),
) -> dict[str, Any]:
    """Pass the result to `json_text`, since its scene is not yet plain data."""
    game_view = game_view_json(table.view(seat))
    return table_json(table, seat, watchers, log_from, talk_from, learning) | game_view


def table_json(
    table: Table,
    seat: int | None,
    watchers: Iterable[str | None],
    log_from: int | None,
    talk_from: int | None,
    learning: Container[int],
) -> dict[str, Any]:
    header, status, talk, present = table.header, table.status, table.talk_for(seat), [*watchers]
    story = table.story(seat)
    log_from, talk_from = _start(log_from, len(story)), _start(talk_from, len(talk))
    rating = None if seat is None else table.ratings.get(seat)
    result, to_act = table.game.result if status == "finished" else None, table.to_act
    if seat is not None and seat not in to_act and table.is_asked(seat):
        to_act = tuple(sorted((*to_act, seat)))
    return {
        "id": header.id,
        "game": header.game,
        "players": header.players,
        "options": header.config["options"],
        **vars(header.settings),
        "status": status,
        "trouble": table.halt_reason,
        "seat": seat,
        "master": header.master,
        "host": table.host,
        "seats": [_occupant_json(table, number, present) for number in header.seats],
        "learning": [number for number in header.seats if number in learning],
        "spectators": present.count(None),
        "decision": table.decision,
        "moves_made": table.game.moves_made,
        "to_act": to_act,
        "window": _window_json(table),
        "deadline": table.deadline,
        "clock_stopped": table.clock_stopped,
        "deserted": status == "playing" and table.deserted,
        "draft": "" if seat is None else table.occupants[seat].draft,
        "can_undo": seat is not None and can_undo(table, seat),
        "undo": _undo_json(table, seat),
        "log_from": log_from,
        "log": story[log_from:],
        "talk_from": talk_from,
        "talk": [message._asdict() for message in talk[talk_from:]],
        "result": result and result.to_json(),
        "rematch": table.rematch,
        "rating": rating and {"stars": rating.stars, "comment": rating.comment},
    }


def game_view_json(view: GameView) -> dict[str, Any]:
    scene, clauses = view.scene, clauses_of(view.moves)
    texts = {move: str(move) for move in view.moves}
    return {
        "prompt": view.prompt,
        "in_secret": view.in_secret,
        "legal_moves": [*texts.values(), *map(str, view.steps.offered)],
        "moves": moves_json(clauses, scene, texts, view.board_owners) if scene else [],
        "steps": steps_json(view.steps, scene) if scene and view.steps.verbs else None,
        "writing": view.writing,
        "sealed_move": view.sealed_move,
        "scene": scene and parts_json(scene, [*clauses, *view.steps.offered]),
        "asking": scene.asking.name if scene and scene.asking else None,
        "winning_team": view.winning_team,
    }


def reveals_json(table: Table, seat: int | None) -> list[dict[str, Any]]:
    return [
        {"scene": parts_json(scene), "told": length, "seconds": seconds * table.settings.pace}
        for scene, length, seconds in ([] if table.halt_reason else table.game.reveals(seat))
    ]


def frame_json(frame: ReviewFrame) -> dict[str, Any]:
    return {
        "steps": frame.steps,
        "scene": scene_json(frame.scene),
        "to_act": frame.to_act,
        "log": [{"text": event.text, "to": event.to} for event in frame.events],
        "winning_team": frame.winning_team,
    }


def _window_json(table: Table) -> dict[str, Any] | None:
    """It is the same for every viewer."""
    window = table.window
    if window is None:
        return None
    is_running = window.seconds and not (table.downtime.ongoing or table.deserted)
    return {
        "kind": "reaction" if window.offer.is_reaction else "choice",
        "seats": window.offer.candidates,
        "waiting": window.awaited,
        "seconds": window.seconds,
        "closes": table.closing_time(window) if is_running else None,
    }


def _undo_json(table: Table, seat: int | None) -> dict[str, Any] | None:
    undo = table.undo.latest
    if undo is None:
        return None
    return {
        "number": undo.number,
        "state": undo.state,
        "seat": undo.seat,
        "move": undo.move if seat == undo.seat else None,
        "line": undo.line,
        "later": len(table.moves) - undo.index - 1 if undo.state == "asked" else undo.later_moves,
        "waiting": list(undo.waiting),
        "declined_by": undo.declined_by,
    }


def _occupant_json(table: Table, seat: int, present: list[str | None]) -> dict[str, Any] | None:
    occupant = table.occupants.get(seat)
    if occupant is None:
        return None
    return {
        "name": occupant.name,
        "bot": occupant.bot,
        "away": occupant.away,
        "invited": occupant.invited,
        "online": any(map(present.__contains__, occupant.keys.values())),
        "since": occupant.since,
    }


def _start(asked: int | None, length: int) -> int:
    return max(length - _RECENT_LINES, 0) if asked is None else min(asked, length)
