"""Routes by which our own client keeps its seats. They are no promise.

Safari clears what a script has stored after a week, but keeps a cookie that the server set. The
cookie only finds a browser's tokens again: nothing at a table is ever done on the strength of it.
"""

import re
from contextlib import suppress
from typing import Annotated, Any

from fastapi import APIRouter, Path, Request, Response
from pydantic import Field

from kibitz.engine.limits import PLAYERS
from kibitz.hosting import limits
from kibitz.hosting.errors import WrongToken
from kibitz.hosting.host import Host
from kibitz.hosting.storage.held_seats import HeldSeats
from kibitz.hosting.table.state import Table
from kibitz.hosting.util.tokens import TABLE_ID, hash_token, new_token
from kibitz.web.requests import Body, TheHost, Token

router = APIRouter(prefix="/client", include_in_schema=False)
_COOKIE, _PATH = "kibitz", "/client/seats"
_COOKIE_SECONDS = 400 * 86_400  # This is the most that browsers allow. Every visit renews it.


class HeldSeatBody(Body):
    at: Annotated[float, Field(ge=0, allow_inf_nan=False)]  # Browsers count in milliseconds.


class TokensBody(Body):
    tokens: Annotated[list[str], Field(max_length=limits.SUMMARIES)]


@router.get("/seats")
async def recall_seats(host: TheHost, request: Request, response: Response) -> list[dict[str, Any]]:
    response.set_cookie(
        _COOKIE,
        _secret(request) or new_token(),
        _COOKIE_SECONDS,
        path=_PATH,
        secure=request.url.scheme == "https",
        httponly=True,
        samesite="strict",
    )
    held = _held_seats(host, request)
    return [seat._asdict() | {"at": seat.at * 1000} for seat in await held.latest()] if held else []


@router.put("/seats/{table_id}")
async def keep_seat(
    host: TheHost, request: Request, table_id: str, token: Token, body: HeldSeatBody
) -> None:
    if held := _held_seats(host, request):
        seat = await host.with_table(table_id, lambda table: table.seat_of(hash_token(token)))
        await held.keep(table_id, seat, token, body.at / 1000)


@router.delete("/seats/{table_id}/{seat}")
async def forget_seat(
    host: TheHost, request: Request, table_id: str, seat: Annotated[int, Path(ge=0, le=PLAYERS)]
) -> None:
    if (held := _held_seats(host, request)) and TABLE_ID.fullmatch(table_id):
        await held.forget(table_id, seat)


@router.post("/tables/{table_id}/claims")
async def find_seats(host: TheHost, table_id: str, body: TokensBody) -> list[dict[str, Any]]:
    """Returns the seats that any of these tokens open. A rematch keeps the last game's tokens."""

    def find(table: Table) -> list[dict[str, Any]]:
        found = []
        for token in dict.fromkeys(body.tokens):
            with suppress(WrongToken):
                seat = table.seat_of(hash_token(token))
                found.append({"id": table_id, "seat": seat, "token": token})
        return found

    return await host.with_table(table_id, find)


def _secret(request: Request) -> str | None:
    given = request.cookies.get(_COOKIE, "")
    return given if re.fullmatch("[0-9a-f]{48}", given) else None


def _held_seats(host: Host, request: Request) -> HeldSeats | None:
    secret = _secret(request)
    return HeldSeats(host.store.backend, secret) if secret else None
