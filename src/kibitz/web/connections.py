"""Uvicorn's protocol classes, with limits on how long they wait and how much they buffer."""

import asyncio

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

from kibitz.web import limits
from kibitz.web.middleware import LONG_HEAD


class _TimeoutMixin(asyncio.Protocol):
    """Aborts a client that has stopped reading. Closing would wait for it to read the rest."""

    loop: asyncio.AbstractEventLoop
    transport: asyncio.Transport
    _timer: asyncio.TimerHandle | None = None

    def pause_writing(self) -> None:
        super().pause_writing()
        self._start_timer()

    def resume_writing(self) -> None:
        super().resume_writing()
        self._cancel_timer()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._cancel_timer()

    def _start_timer(self) -> None:
        if not self._timer:
            self._timer = self.loop.call_later(limits.SECONDS, self.transport.abort)

    def _cancel_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None


class WebSocketProtocol(_TimeoutMixin, WebSocketsSansIOProtocol):
    pass


class HttpProtocol(_TimeoutMixin, HttpToolsProtocol):
    """Also limits a request's head, which the middleware does not see until it is whole."""

    _head_bytes: int | None = 0  # It is None when no head is on its way.

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._start_timer()

    def data_received(self, data: bytes) -> None:
        if self._head_bytes is not None:
            self._head_bytes += len(data)
        super().data_received(data)
        if self._head_bytes is not None and not self.transport.is_closing():
            self._start_timer()
            if self._head_bytes > limits.HEAD:
                self.send_400_response(LONG_HEAD)

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._head_bytes = self._head_bytes or 0

    def on_headers_complete(self) -> None:
        self._head_bytes = None
        self._cancel_timer()
        super().on_headers_complete()
