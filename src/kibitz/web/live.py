"""Pushing a table to a browser. The socket only listens for a token: moves come by HTTP."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from typing import Any

from fastapi import APIRouter, WebSocket, WebSocketDisconnect
from pydantic import ValidationError

from kibitz.hosting.host import Host
from kibitz.hosting.room import Room
from kibitz.hosting.table.state import Table
from kibitz.hosting.util.tokens import hash_token
from kibitz.util.errors import KibitzError
from kibitz.web.errors import error_json
from kibitz.web.requests import Body, TheHost
from kibitz.web.scenes import json_text
from kibitz.web.views import game_view_json, reveals_json, table_json

router = APIRouter()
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
        self._stamp: object = None
        self._drawn = ""  # the outlook with that stamp, as JSON

    def next_message(self, table: Table) -> str | None:
        """None if nothing changed for this viewer, who must not learn that others whispered."""
        seat = None if self._key is None else table.seat_of(self._key)
        told = self._told if table.undos == self._undos else 0
        drawn, stamp = self._drawn, table.view_key(seat)
        if stamp != self._stamp:
            drawn = json_text(game_view_json(table.view(seat)))
        view = table_json(table, seat, self._room.watchers.values(), told, self._heard)
        moved_on = self._decision not in (None, table.decision) and told == self._told
        reveals = reveals_json(table, seat) if moved_on else []
        self._told = view["log_from"] + len(view["log"])
        self._heard = view["talk_from"] + len(view["talk"])
        self._undos, self._decision, self._stamp = table.undos, table.decision, stamp
        if view == self._settled and drawn == self._drawn:
            return None
        unsaid = {"log": [], "talk": [], "log_from": self._told, "talk_from": self._heard}
        self._settled, self._drawn = view | unsaid, drawn
        around = json_text(view | {"reveals": reveals, "now": table.now})
        return f"{around[:-1]},{drawn[1:]}"  # two objects as one


class _Heart:
    """It wakes a connection that has long been quiet. A timeout on each wait would cost more."""

    def __init__(self, wake: asyncio.Event) -> None:
        self._wake, self._loop = wake, asyncio.get_running_loop()
        self.rest()
        self._timer = self._loop.call_at(self._next, self._beat)

    def rest(self) -> None:
        self.due, self._next = False, self._loop.time() + _HEARTBEAT_SECONDS

    def stop(self) -> None:
        self._timer.cancel()

    def _beat(self) -> None:
        if self._next <= self._loop.time() + 0.01:  # a timer may be a little early
            self.rest()
            self.due = True
            self._wake.set()
        self._timer = self._loop.call_at(self._next, self._beat)


@router.websocket("/api/tables/{table_id}/live")
async def follow_table(host: TheHost, table_id: str, socket: WebSocket) -> None:
    await socket.accept()
    with suppress(WebSocketDisconnect):
        try:
            await _follow(host, table_id, socket, await _hello(socket))
        except KibitzError as error:
            await socket.send_json({"error": error_json(error)})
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
    key = None if hello.token is None else hash_token(hello.token)
    await host.with_table(table_id, lambda table: key and table.seat_of(key))
    room = host.room(table_id)
    feed = Feed(room, key, hello.decision)
    with room.subscribe(key) as changed:
        listening: asyncio.Task[Any] = asyncio.create_task(socket.receive())
        listening.add_done_callback(lambda _: changed.set())
        heart = _Heart(changed)
        try:
            while True:
                await changed.wait()
                changed.clear()
                message = await room.with_cached_table(feed.next_message) or (
                    "{}" if heart.due else None
                )
                if listening.done():
                    break
                if message:
                    await socket.send_text(message)
                    heart.rest()
        finally:
            listening.cancel()
            heart.stop()
    if listening.result()["type"] != "websocket.disconnect":
        raise KibitzError("This socket takes one message. Send moves by POST.")
