"""A FastAPI route class with little overhead, for the requests that make up play."""

import json
from typing import Any

from fastapi import HTTPException, Request
from fastapi.dependencies.utils import request_body_to_args, request_params_to_args
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from starlette.types import Receive, Scope, Send


class LightRoute(APIRoute):
    """FastAPI documents and validates this route as usual, but skips its dependency solver.

    The endpoint must be async and return a Response. Its path parameters must be strings, and each
    dependency must be an async function of the request alone.
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.app = self._respond

    async def _respond(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, declared = Request(scope, receive), self.dependant
        body = await _read_json(request) if declared.body_params else None
        given = {d.name: await d.call(request) for d in declared.dependencies if d.name and d.call}
        errors: list[Any] = []
        if scope["query_string"]:  # Otherwise the endpoint's own defaults apply.
            values, errors = request_params_to_args(declared.query_params, request.query_params)
            given |= values
        if declared.body_params and not errors:
            values, errors = await request_body_to_args(declared.body_params, body, False)
            given |= values
        if errors:
            raise RequestValidationError(errors)
        response = await self.endpoint(**given, **request.path_params)
        await response(scope, receive, send)


async def _read_json(request: Request) -> Any:
    """Raises the same errors as FastAPI does for other routes."""
    try:
        return json.loads(await request.body() or "null")
    except json.JSONDecodeError:
        raise RequestValidationError([{"type": "json_invalid", "loc": ("body",)}]) from None
    except (ValueError, RecursionError):
        raise HTTPException(400, "There was an error parsing the body") from None
