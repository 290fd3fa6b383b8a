"""Configures the Uvicorn server that runs the application."""

import gc
import sys
from contextlib import suppress

import uvicorn

from kibitz.hosting.host import Host
from kibitz.web import limits
from kibitz.web.addresses import Site
from kibitz.web.app import create_app
from kibitz.web.connections import HttpProtocol, WebSocketProtocol


def new_server(host: Host, site: Site) -> uvicorn.Server:
    allow_many_sockets()
    _tune_garbage_collector()
    config = uvicorn.Config(
        create_app(host, site),
        http=HttpProtocol,
        lifespan="on",
        log_config=None,
        access_log=False,  # A table's id in a log would let its reader in.
        log_level="warning",
        server_header=False,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=3,
        ws=WebSocketProtocol,
        ws_max_size=limits.SOCKET_MESSAGE,
        ws_per_message_deflate=False,  # Others' talk compressed beside a hand could betray it.
    )
    return uvicorn.Server(config)


def _tune_garbage_collector() -> None:
    """Shortens full garbage collections, which stop a busy server for most of a second.

    They skip the libraries' objects, and come every few minutes under load, not every few seconds.
    """
    gc.freeze()
    gc.set_threshold(700, 2, 2_000)


def allow_many_sockets() -> None:
    """A process may start with room for only 256 or 1,024 open files."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        for wanted in (4_096, 10_240, 65_536):  # macOS refuses some values below the hard limit.
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
