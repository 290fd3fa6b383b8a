"""A way past FastAPI's routing, which costs more than a move does, for what play is made of.

Only a well-formed request is answered here. Any other goes on to FastAPI, to be told its fault.
"""

from __future__ import annotations

import re
from collections.abc import Awaitable

from pydantic import ValidationError
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocket

from kibitz.hosting.host import Host
from kibitz.util.errors import KibitzError
from kibitz.web.api import NewMove, make_move, view_table
from kibitz.web.errors import response_for
from kibitz.web.live import follow_table
from kibitz.web.requests import bearer
from kibitz.web.scenes import json_text

_PATH = re.compile(r"/api/tables/([^/]+)(/moves|/live|)")


class Shortcuts:
    def __init__(self, app: ASGIApp, host: Host) -> None:
        self._app, self._host = app, host

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = _PATH.fullmatch(scope.get("path", ""))
        if path and scope["type"] == "websocket" and path[2] == "/live":
            await follow_table(self._host, path[1], WebSocket(scope, receive, send))
        elif path and scope["type"] == "http" and (answer := self._answer(scope, *path.groups())):
            try:
                response = await answer
            except KibitzError as error:
                response = response_for(error)
            await response(scope, receive, send)
        else:
            await self._app(scope, receive, send)

    def _answer(self, scope: Scope, table_id: str, rest: str) -> Awaitable[Response] | None:
        given = next((value for name, value in scope["headers"] if name == b"authorization"), b"")
        token = bearer(given.decode("latin-1"))
        if not token or scope["query_string"]:
            return None
        match scope["method"], rest:
            case "GET", "":
                return view_table(self._host, table_id, token)
            case "POST", "/moves":
                try:
                    return self._move(table_id, token, NewMove.model_validate_json(scope["body"]))
                except ValidationError:
                    return None
        return None

    async def _move(self, table_id: str, token: str, new: NewMove) -> Response:
        answer = await make_move(self._host, table_id, token, new)
        return Response(json_text(answer), media_type="application/json")
