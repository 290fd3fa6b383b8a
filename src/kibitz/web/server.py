"""Running the application."""

import uvicorn

from kibitz.tables.host import Host
from kibitz.web import limits
from kibitz.web.addresses import Site
from kibitz.web.app import create_app


def new_server(host: Host, site: Site) -> uvicorn.Server:
    config = uvicorn.Config(
        create_app(host, site),
        lifespan="on",
        log_config=None,
        access_log=False,  # a table's id in a log would let its reader in
        log_level="warning",
        server_header=False,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=3,
        ws="websockets-sansio",
        ws_max_size=limits.SOCKET_MESSAGE,
        ws_per_message_deflate=False,  # others' talk compressed beside a hand could betray it
    )
    return uvicorn.Server(config)
