"""Pushing a table to a browser. The socket only listens for a token: moves come by HTTP."""

from __future__ import annotations

import asyncio
import json
from contextlib import suppress
from typing import Any

from fastapi import APIRouter, WebSocket, WebSocketDisconnect
from pydantic import ValidationError

from kibitz.engine.errors import KibitzError
from kibitz.tables.host import Host
from kibitz.tables.keys import key_of
from kibitz.tables.room import Room
from kibitz.tables.table import Table
from kibitz.web.refusals import described
from kibitz.web.requests import Body, TheHost
from kibitz.web.views import reveals_json, view_json

router = APIRouter(prefix="/api")
_HELLO_SECONDS = 10
_HEARTBEAT_SECONDS = 20  # a browser can't see pings, and needs some way to notice a dead line


class Hello(Body):
    token: str | None = None


class Feed:
    """One connection's views. Each has only the lines that the one before it lacked."""

    def __init__(self, room: Room, key: str | None) -> None:
        self._room, self._key = room, key
        self._told = self._heard = self._undos = 0
        self._decision: int | None = None

    def next_message(self, table: Table) -> str:
        seat = None if self._key is None else table.seat_of(self._key)
        told = self._told if table.undos == self._undos else 0
        view = view_json(table, seat, self._room.watchers.values(), told, self._heard)
        moved_on = self._decision not in (None, table.decision)
        view |= {"reveals": reveals_json(table, seat) if moved_on else [], "now": table.now}
        self._told, self._heard = view["log_from"] + len(view["log"]), len(table.talk)
        self._undos, self._decision = table.undos, table.decision
        return json.dumps(view, separators=(",", ":"))


@router.websocket("/tables/{table_id}/live")
async def follow_table(host: TheHost, table_id: str, socket: WebSocket) -> None:
    await socket.accept()
    with suppress(WebSocketDisconnect):
        try:
            await _follow(host, table_id, socket, await _key_from(socket))
        except KibitzError as error:
            await socket.send_json({"error": described(error)})
            await socket.close(1008)


async def _key_from(socket: WebSocket) -> str | None:
    """The token comes in the first message, and not in the URL, which proxies log."""
    try:
        message = await asyncio.wait_for(socket.receive(), _HELLO_SECONDS)
        if message["type"] == "websocket.disconnect":
            raise WebSocketDisconnect
        token = Hello.model_validate_json(message.get("text") or message.get("bytes") or "").token
    except (TimeoutError, ValidationError):
        raise KibitzError('Begin with {"token": TOKEN}, or with {} to watch.') from None
    return None if token is None else key_of(token)


async def _follow(host: Host, table_id: str, socket: WebSocket, key: str | None) -> None:
    await host.visit(table_id, lambda table: key and table.seat_of(key))
    room = host.room(table_id)
    feed = Feed(room, key)
    with room.watching(key) as changed:
        listening: asyncio.Task[Any] = asyncio.create_task(socket.receive())
        listening.add_done_callback(lambda _: changed.set())
        try:
            while True:
                with suppress(TimeoutError):
                    await asyncio.wait_for(changed.wait(), _HEARTBEAT_SECONDS)
                news = changed.is_set()
                changed.clear()
                message = await room.visit(feed.next_message) if news else "{}"
                if listening.done():
                    break
                await socket.send_text(message)
        finally:
            listening.cancel()
    if listening.result()["type"] != "websocket.disconnect":
        raise KibitzError("This socket takes one message. Send moves by POST.")
