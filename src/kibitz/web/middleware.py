"""Checks every request's origin, rate and size, and adds security headers to its response."""

import asyncio
import functools
from collections import Counter

from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kibitz.hosting.errors import Refusal, TooMany
from kibitz.hosting.util.rate_limit import RateLimit
from kibitz.web import limits
from kibitz.web.addresses import Site
from kibitz.web.errors import ForeignOrigin, RequestTimeout, RequestTooLarge, response_for

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY.encode()),
    (b"cross-origin-opener-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"referrer-policy", b"same-origin"),
    (b"x-content-type-options", b"nosniff"),
]
LONG_HEAD = f"A request's URL and headers have at most {limits.HEAD:,} bytes."
_UNKNOWN_NAME = "This server does not go by that name. Its owner can set one with --url."
_TOO_LARGE = f"A request's body has at most {limits.BODY:,} bytes."


def address_of(scope: Scope) -> str:
    return str((scope.get("client") or [""])[0])


class RequestGuard:
    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app, self._site = app, site
        self._answers_to = functools.lru_cache(maxsize=16)(site.answers_to)
        self._requests = RateLimit(limits.REQUESTS_A_MINUTE, 60, "requests a minute")
        self._sockets: Counter[str] = Counter()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            await self._handle_request(scope, receive, send)
        elif scope["type"] == "websocket":
            await self._handle_socket(scope, receive, send)
        else:
            await self._app(scope, receive, send)

    async def _handle_request(self, scope: Scope, receive: Receive, send: Send) -> None:
        caching = b"no-cache" if scope["path"].startswith("/static/") else b"no-store"

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = headers = [*message["headers"], *_HEADERS]
                if b"cache-control" not in dict(headers):
                    headers.append((b"cache-control", caching))
            await send(message)

        try:
            self._check(scope)
            body = await _read_body(receive)
        except ClientDisconnect:
            return
        except Refusal as refusal:
            await response_for(refusal)(scope, receive, send_guarded)
            return

        unread = [{"type": "http.request", "body": body}]

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        # Every body is JSON, whatever `curl -d` calls it. The origin check stops foreign forms.
        others = [header for header in scope["headers"] if header[0] != b"content-type"]
        scope["headers"] = [*others, (b"content-type", b"application/json")]
        await self._app(scope, receive_again, send_guarded)

    async def _handle_socket(self, scope: Scope, receive: Receive, send: Send) -> None:
        address = address_of(scope)
        self._sockets[address] += 1
        try:
            self._check(scope)
            if self._sockets[address] > limits.SOCKETS:
                raise TooMany(f"One address may keep {limits.SOCKETS:,} connections open.")
        except Refusal as refusal:
            await response_for(refusal)(scope, receive, send)
        else:
            await self._app(scope, receive, send)
        finally:
            self._sockets[address] -= 1
            if not self._sockets[address]:
                del self._sockets[address]

    def _check(self, scope: Scope) -> None:
        size, host, origins, length = len(scope["path"]) + len(scope["query_string"]), "", [], 0
        for name, value in scope["headers"]:
            size += len(name) + len(value)
            if name == b"host":
                host = host or value.decode("latin-1")
            elif name == b"origin":
                origins.append(value.decode("latin-1"))
            elif name == b"content-length":
                length = int(value)
        if size > limits.HEAD:
            raise RequestTooLarge(LONG_HEAD)
        host = host or "localhost"
        if not self._answers_to(host):
            raise ForeignOrigin(_UNKNOWN_NAME)
        if not all(self._site.trusts(origin, host) for origin in origins):
            raise ForeignOrigin("Pages from other sites may not use this server.")
        self._requests.spend(address_of(scope))
        if length > limits.BODY:
            raise RequestTooLarge(_TOO_LARGE)


async def _read_body(receive: Receive) -> bytes:
    body = bytearray()
    try:
        async with asyncio.timeout(limits.SECONDS):
            while (message := await receive())["type"] == "http.request":
                body += message.get("body", b"")
                if len(body) > limits.BODY:
                    raise RequestTooLarge(_TOO_LARGE)
                if not message.get("more_body"):
                    return bytes(body)
    except TimeoutError:
        raise RequestTimeout(f"A request must arrive within {limits.SECONDS} seconds.") from None
    raise ClientDisconnect
