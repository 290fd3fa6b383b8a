"""A table as one viewer may see it. Nothing else about a game in play leaves the server."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import Any

from kibitz.engine.moves import clauses_of
from kibitz.tables.playing import can_undo
from kibitz.tables.review import Frame
from kibitz.tables.seating import replaceable_from
from kibitz.tables.table import Table
from kibitz.web.scenes import move_json, scene_json

RECENT = 100  # lines of the log, and remarks, given when no start is asked for


def view_json(
    table: Table,
    seat: int | None,
    watchers: Iterable[str | None],
    log_from: int | None = None,
    talk_from: int | None = None,
) -> dict[str, Any]:
    heading, outlook, present = table.heading, table.outlook(seat), Counter(watchers)
    scene, finished = outlook.scene, table.status == "finished"
    talk = table.heard_by(seat)
    log_from, talk_from = _start(log_from, len(outlook.story)), _start(talk_from, len(talk))
    rating = None if seat is None else table.ratings.get(seat)
    result = table.contest.result if finished else None
    return {
        "id": heading.id,
        "game": heading.game,
        "players": heading.players,
        "options": heading.opening["options"],
        **vars(heading.settings),
        "status": table.status,
        "trouble": table.trouble,
        "seat": seat,
        "master": heading.master,
        "host": table.host,
        "seats": [_sitter(table, number, present) for number in heading.seats],
        "spectators": present[None],
        "decision": table.decision,
        "moves_made": table.contest.moves_made,
        "to_act": table.to_act,
        "deadline": table.deadline,
        "prompt": outlook.prompt,
        "in_secret": outlook.in_secret,
        "legal_moves": [str(move) for move in outlook.moves],
        "moves": [move_json(one, scene) for one in clauses_of(outlook.moves)] if scene else [],
        "writing": outlook.writing,
        "sealed_move": outlook.sealed_move,
        "can_undo": seat is not None and can_undo(table, seat),
        "scene": scene and scene_json(scene),
        "log_from": log_from,
        "log": outlook.story[log_from:],
        "talk_from": talk_from,
        "talk": [remark._asdict() for remark in talk[talk_from:]],
        "result": result and result.to_json(),
        "rematch": table.rematch,
        "rating": rating and {"stars": rating.stars, "comment": rating.comment},
    }


def reveals_json(table: Table, seat: int | None) -> list[dict[str, Any]]:
    return [
        {"scene": scene_json(scene), "told": told, "seconds": seconds * table.settings.pace}
        for scene, told, seconds in ([] if table.trouble else table.contest.reveals(seat))
    ]


def frame_json(frame: Frame) -> dict[str, Any]:
    return {
        "steps": frame.steps,
        "scene": scene_json(frame.scene),
        "to_act": frame.to_act,
        "log": [{"text": event.text, "to": event.to} for event in frame.events],
    }


def _sitter(table: Table, seat: int, present: Counter[str | None]) -> dict[str, Any] | None:
    sitter = table.sitters.get(seat)
    if sitter is None:
        return None
    return {
        "name": sitter.name,
        "bot": sitter.bot,
        "away": sitter.away,
        "invited": sitter.invited,
        "online": any(key in present for key in sitter.keys.values()),
        "replaceable_from": replaceable_from(table, seat),
    }


def _start(asked: int | None, length: int) -> int:
    return max(length - RECENT, 0) if asked is None else min(asked, length)
