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
    decision: int | None = None  # the last that was seen, before a connection was lost


class Feed:
    """One connection's views. Each has only the lines that the one before it lacked."""

    def __init__(self, room: Room, key: str | None, decision: int | None) -> None:
        self._room, self._key = room, key
        self._told = self._heard = self._undos = 0
        self._decision = decision
        self._settled: dict[str, Any] = {}  # the next view, if nothing changes

    def next_message(self, table: Table) -> str | None:
        """None if nothing changed for this viewer, who must not learn that others whispered."""
        seat = None if self._key is None else table.seat_of(self._key)
        told = self._told if table.undos == self._undos else 0
        view = view_json(table, seat, self._room.watchers.values(), told, self._heard)
        moved_on = self._decision not in (None, table.decision) and told == self._told
        reveals = reveals_json(table, seat) if moved_on else []
        self._told = view["log_from"] + len(view["log"])
        self._heard = view["talk_from"] + len(view["talk"])
        self._undos, self._decision = table.undos, table.decision
        if view == self._settled:
            return None
        self._settled = view | {
            "log": [],
            "talk": [],
            "log_from": self._told,
            "talk_from": self._heard,
        }
        return json.dumps(view | {"reveals": reveals, "now": table.now}, separators=(",", ":"))


@router.websocket("/tables/{table_id}/live")
async def follow_table(host: TheHost, table_id: str, socket: WebSocket) -> None:
    await socket.accept()
    with suppress(WebSocketDisconnect):
        try:
            await _follow(host, table_id, socket, await _hello(socket))
        except KibitzError as error:
            await socket.send_json({"error": described(error)})
            await socket.close(1008)


async def _hello(socket: WebSocket) -> Hello:
    """The token comes in the first message, and not in the URL, which proxies log."""
    try:
        message = await asyncio.wait_for(socket.receive(), _HELLO_SECONDS)
        if message["type"] == "websocket.disconnect":
            raise WebSocketDisconnect
        return Hello.model_validate_json(message.get("text") or message.get("bytes") or "")
    except (TimeoutError, ValidationError):
        raise KibitzError('Begin with {"token": TOKEN}, or with {} to watch.') from None


async def _follow(host: Host, table_id: str, socket: WebSocket, hello: Hello) -> None:
    key = None if hello.token is None else key_of(hello.token)
    await host.visit(table_id, lambda table: key and table.seat_of(key))
    room = host.room(table_id)
    feed, loop = Feed(room, key, hello.decision), asyncio.get_running_loop()
    beat = loop.time() + _HEARTBEAT_SECONDS
    with room.watching(key) as changed:
        listening: asyncio.Task[Any] = asyncio.create_task(socket.receive())
        listening.add_done_callback(lambda _: changed.set())
        try:
            while True:
                with suppress(TimeoutError):
                    async with asyncio.timeout_at(beat):
                        await changed.wait()
                message = None if changed.is_set() else "{}"
                changed.clear()
                message = message or await room.look(feed.next_message)
                if listening.done():
                    break
                if message:
                    await socket.send_text(message)
                    beat = loop.time() + _HEARTBEAT_SECONDS
        finally:
            listening.cancel()
    if listening.result()["type"] != "websocket.disconnect":
        raise KibitzError("This socket takes one message. Send moves by POST.")
