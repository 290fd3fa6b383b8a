"""The dependencies that routes take, and the base class of their request bodies."""

from typing import Annotated

from fastapi import Depends, Request
from pydantic import BaseModel, ConfigDict
from starlette.requests import HTTPConnection

from kibitz.hosting.errors import WrongToken
from kibitz.hosting.host import Host


class Body(BaseModel):
    """A mistyped key is refused, and not quietly ignored."""

    model_config = ConfigDict(strict=True, extra="forbid")


async def _host(connection: HTTPConnection) -> Host:
    host: Host = connection.app.state.host
    return host


async def _any_token(request: Request) -> str | None:
    authorization = request.headers.get("authorization")
    if authorization is None:
        return None
    match authorization.split():
        case [scheme, token] if scheme.lower() == "bearer":
            return token
    raise WrongToken("Send a seat's token as `Authorization: Bearer TOKEN`.")


async def _token(request: Request) -> str:
    token = await _any_token(request)
    if token is None:
        raise WrongToken("That takes a seat. Send its token as `Authorization: Bearer TOKEN`.")
    return token


TheHost = Annotated[Host, Depends(_host)]
AnyToken = Annotated[str | None, Depends(_any_token)]
Token = Annotated[str, Depends(_token)]
