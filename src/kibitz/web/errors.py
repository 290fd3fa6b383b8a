"""Turns errors into responses, with a status, a `code` for programs and a `detail` for people."""

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from kibitz.engine.errors import IllegalMove
from kibitz.hosting import errors
from kibitz.hosting.errors import Refusal
from kibitz.util.errors import KibitzError
from kibitz.util.text import quoted, sentence


class ForeignOrigin(Refusal):
    code = "foreign-origin"


class RequestTooLarge(Refusal):
    code = "too-large"


class RequestTimeout(Refusal):
    code = "too-slow"


_STATUSES: dict[type[KibitzError], int] = {
    errors.WrongToken: 401,
    errors.NotAllowed: 403,
    ForeignOrigin: 403,
    errors.NoSuchTable: 404,
    RequestTimeout: 408,
    errors.NotNow: 409,
    RequestTooLarge: 413,
    IllegalMove: 422,
    errors.TooMany: 429,
    errors.Unavailable: 503,
    KibitzError: 400,
}
_HEADERS = {
    401: {"WWW-Authenticate": "Bearer"},
    429: {"Retry-After": "1"},
    503: {"Retry-After": "1"},
}
_BAD_REQUEST = "bad-request"


def error_json(error: KibitzError) -> dict[str, str]:
    plain = "illegal-move" if isinstance(error, IllegalMove) else _BAD_REQUEST
    return {"code": error.code if isinstance(error, Refusal) else plain, "detail": str(error)}


def response_for(error: KibitzError) -> JSONResponse:
    status = next(status for cls, status in _STATUSES.items() if isinstance(error, cls))
    return JSONResponse(error_json(error), status, _HEADERS.get(status))


def add_error_handlers(app: FastAPI) -> None:
    @app.exception_handler(KibitzError)
    async def on_kibitz_error(_: Request, error: KibitzError) -> JSONResponse:
        return response_for(error)

    @app.exception_handler(RequestValidationError)
    async def on_invalid_request(_: Request, error: RequestValidationError) -> JSONResponse:
        """Replaces FastAPI's own answer, which is a list and repeats all the input."""
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"][1:4]))
        if first["type"] == "json_invalid" or not where:
            return response_for(KibitzError("The request's body must be a JSON object."))
        return response_for(KibitzError(sentence(f"{quoted(where)}: {first['msg'].lower()}")))

    @app.exception_handler(HTTPException)
    async def on_http_error(_: Request, error: HTTPException) -> JSONResponse:
        body = {"code": _BAD_REQUEST, "detail": sentence(error.detail)}
        return JSONResponse(body, error.status_code, error.headers)
