"""Uvicorn's connections, with an end to what it would wait for, or hold, without limit."""

from __future__ import annotations

import asyncio

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

from kibitz.web import limits
from kibitz.web.middleware import LONG_HEAD


class _Impatient(asyncio.Protocol):
    """It drops a client that has stopped reading. Closing would wait for it to read the rest."""

    transport: asyncio.Transport
    _fuse: asyncio.TimerHandle | None = None

    def pause_writing(self) -> None:
        super().pause_writing()
        self._light_fuse()

    def resume_writing(self) -> None:
        super().resume_writing()
        self._snuff_fuse()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._snuff_fuse()

    def _light_fuse(self) -> None:
        if not self._fuse:
            self._fuse = asyncio.get_running_loop().call_later(limits.SECONDS, self.transport.abort)

    def _snuff_fuse(self) -> None:
        if self._fuse:
            self._fuse.cancel()
            self._fuse = None


class WebSocketProtocol(_Impatient, WebSocketsSansIOProtocol):
    pass


class HttpProtocol(_Impatient, HttpToolsProtocol):
    """It also limits a request's head, of which the guard sees nothing until it is whole."""

    _head: int | None = 0  # bytes so far; None when no head is on its way

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._light_fuse()

    def data_received(self, data: bytes) -> None:
        if self._head is not None:
            self._head += len(data)
        super().data_received(data)
        if self._head is not None and not self.transport.is_closing():
            self._light_fuse()
            if self._head > limits.HEAD:
                self.send_400_response(LONG_HEAD)

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._head = self._head or 0

    def on_headers_complete(self) -> None:
        self._head = None
        self._snuff_fuse()
        super().on_headers_complete()
