"""A table as one viewer may see it. Nothing else about a game in play leaves the server."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from kibitz.engine.model.moves import clauses_of
from kibitz.hosting.hosted_game import GameView
from kibitz.hosting.review import ReviewFrame
from kibitz.hosting.table.actions import can_undo
from kibitz.hosting.table.state import Table
from kibitz.web.scenes import move_json, scene_json

_RECENT = 100  # lines of the log, and remarks, given when no start is asked for


def view_json(
    table: Table,
    seat: int | None,
    watchers: Iterable[str | None],
    log_from: int | None = None,
    talk_from: int | None = None,
) -> dict[str, Any]:
    """For `json_text`, since its scene is not yet plain data."""
    drawn = outlook_json(table.outlook(seat))
    return table_json(table, seat, watchers, log_from, talk_from) | drawn


def table_json(
    table: Table,
    seat: int | None,
    watchers: Iterable[str | None],
    log_from: int | None,
    talk_from: int | None,
) -> dict[str, Any]:
    heading, status, talk, present = table.heading, table.status, table.heard_by(seat), [*watchers]
    story = table.story(seat)
    log_from, talk_from = _start(log_from, len(story)), _start(talk_from, len(talk))
    rating = None if seat is None else table.ratings.get(seat)
    result, to_act = table.contest.result if status == "finished" else None, table.to_act
    return {
        "id": heading.id,
        "game": heading.game,
        "players": heading.players,
        "options": heading.opening["options"],
        **vars(heading.settings),
        "status": status,
        "trouble": table.trouble,
        "seat": seat,
        "master": heading.master,
        "host": table.host,
        "seats": [_sitter(table, number, present) for number in heading.seats],
        "spectators": present.count(None),
        "decision": table.decision,
        "moves_made": table.contest.moves_made,
        "to_act": to_act,
        "deadline": table.deadline,
        "clock_stopped": table.clock_stopped,
        "deserted": status == "playing" and table.deserted,
        "draft": "" if seat is None else table.sitters[seat].draft,
        "can_undo": seat is not None and can_undo(table, seat),
        "undo": _undo_json(table, seat),
        "log_from": log_from,
        "log": story[log_from:],
        "talk_from": talk_from,
        "talk": [remark._asdict() for remark in talk[talk_from:]],
        "result": result and result.to_json(),
        "rematch": table.rematch,
        "rating": rating and {"stars": rating.stars, "comment": rating.comment},
    }


def outlook_json(outlook: GameView) -> dict[str, Any]:
    scene = outlook.scene
    return {
        "prompt": outlook.prompt,
        "in_secret": outlook.in_secret,
        "legal_moves": [str(move) for move in outlook.moves],
        "moves": [move_json(one, scene) for one in clauses_of(outlook.moves)] if scene else [],
        "writing": outlook.writing,
        "sealed_move": outlook.sealed_move,
        "scene": scene and scene.parts,
    }


def reveals_json(table: Table, seat: int | None) -> list[dict[str, Any]]:
    return [
        {"scene": scene.parts, "told": told, "seconds": seconds * table.settings.pace}
        for scene, told, seconds in ([] if table.trouble else table.contest.reveals(seat))
    ]


def frame_json(frame: ReviewFrame) -> dict[str, Any]:
    return {
        "steps": frame.steps,
        "scene": scene_json(frame.scene),
        "to_act": frame.to_act,
        "log": [{"text": event.text, "to": event.to} for event in frame.events],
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
        "later": len(table.moves) - undo.place - 1 if undo.state == "asked" else undo.later,
        "waiting": list(undo.waiting),
        "declined_by": undo.declined_by,
    }


def _sitter(table: Table, seat: int, present: list[str | None]) -> dict[str, Any] | None:
    sitter = table.sitters.get(seat)
    if sitter is None:
        return None
    return {
        "name": sitter.name,
        "bot": sitter.bot,
        "away": sitter.away,
        "invited": sitter.invited,
        "online": any(map(present.__contains__, sitter.keys.values())),
        "since": sitter.since,
    }


def _start(asked: int | None, length: int) -> int:
    return max(length - _RECENT, 0) if asked is None else min(asked, length)
