"""Pushes a table's views to a browser over a WebSocket. Moves come by HTTP, not by the socket."""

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
_HEARTBEAT_SECONDS = 20  # A browser can't see pings, but must notice a dead connection.


class Hello(Body):
    token: str | None = None
    decision: int | None = None  # This is the last one that was seen before a connection was lost.


class Feed:
    """Makes one connection's messages. Each has only the lines that were not sent before."""

    def __init__(self, room: Room, key: str | None, decision: int | None) -> None:
        self._room, self._key = room, key
        self._story_sent = self._talk_sent = self._undos = 0
        self._decision = decision
        self._unchanged: dict[str, Any] = {}  # This is the next view if nothing changes.
        self._view_key: object = None
        self._game_json = ""  # This is the game view that has that key.

    def next_message(self, table: Table) -> str | None:
        """Returns None if nothing changed for this viewer, who must not learn of private talk."""
        seat = None if self._key is None else table.seat_of(self._key)
        log_from = self._story_sent if table.undos == self._undos else 0
        game_json, view_key = self._game_json, table.view_key(seat)
        if view_key != self._view_key:
            game_json = json_text(game_view_json(table.view(seat)))
        watchers, learning = self._room.watchers.values(), self._room.learning
        view = table_json(table, seat, watchers, log_from, self._talk_sent, learning)
        moved_on = self._decision not in (None, table.decision) and log_from == self._story_sent
        reveals = reveals_json(table, seat) if moved_on else []
        self._story_sent = view["log_from"] + len(view["log"])
        self._talk_sent = view["talk_from"] + len(view["talk"])
        self._undos, self._decision, self._view_key = table.undos, table.decision, view_key
        if view == self._unchanged and game_json == self._game_json:
            return None
        no_new_lines = {
            "log": [],
            "talk": [],
            "log_from": self._story_sent,
            "talk_from": self._talk_sent,
        }
        self._unchanged, self._game_json = view | no_new_lines, game_json
        outer = json_text(view | {"reveals": reveals, "now": table.now})
        return f"{outer[:-1]},{game_json[1:]}"  # This joins two JSON objects into one.


class _Heartbeat:
    """Wakes a connection that has long been quiet. A timeout on each wait would cost more."""

    def __init__(self, wake: asyncio.Event) -> None:
        self._wake, self._loop = wake, asyncio.get_running_loop()
        self.reset()
        self._timer = self._loop.call_at(self._next, self._on_timer)

    def reset(self) -> None:
        self.due, self._next = False, self._loop.time() + _HEARTBEAT_SECONDS

    def stop(self) -> None:
        self._timer.cancel()

    def _on_timer(self) -> None:
        if self._next <= self._loop.time() + 0.01:  # A timer may fire a little early.
            self.reset()
            self.due = True
            self._wake.set()
        self._timer = self._loop.call_at(self._next, self._on_timer)


@router.websocket("/api/tables/{table_id}/live")
async def follow_table(host: TheHost, table_id: str, socket: WebSocket) -> None:
    await socket.accept()
    with suppress(WebSocketDisconnect):
        try:
            hello = await _hello(socket)
            # In a task of its own, each update does not have to resume all of the middleware.
            await asyncio.create_task(_follow(host, table_id, socket, hello))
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
        heartbeat = _Heartbeat(changed)
        try:
            while True:
                await changed.wait()
                changed.clear()
                message = await room.with_cached_table(feed.next_message)
                if listening.done():
                    break
                if message or heartbeat.due:
                    await socket.send_text(message or "{}")
                    heartbeat.reset()
        finally:
            listening.cancel()
            heartbeat.stop()
    if listening.result()["type"] != "websocket.disconnect":
        raise KibitzError("This socket takes one message. Send moves by POST.")
