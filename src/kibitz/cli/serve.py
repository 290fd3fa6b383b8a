"""`kibitz serve`."""

import os
import sys
import threading
import webbrowser
from contextlib import suppress
from typing import Annotated

import typer

from kibitz.cli.arguments import Database, OwnGames, parse_number
from kibitz.cli.server_support import configure_logging, parse_origin
from kibitz.terminal.style import printable
from kibitz.util.errors import KibitzError

_URL_HELP = "The address that friends use, if a proxy or a tunnel stands in front."


def serve(
    games: OwnGames = None,
    host: Annotated[
        str, typer.Option(metavar="H", help="0.0.0.0 lets in the rest of your network.")
    ] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(parser=parse_number, metavar="P", help="0 picks one.")
    ] = 8642,
    database: Database = None,
    url: Annotated[str | None, typer.Option("--url", metavar="URL", help=_URL_HELP)] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Open no browser.")] = False,
) -> None:
    """Open the table in the browser. This is what `kibitz` alone does."""
    from kibitz.hosting.host import Host
    from kibitz.hosting.storage.database import display_url  # These are slow to import.
    from kibitz.web.addresses import listen
    from kibitz.web.server import new_server

    if not 0 <= port <= 65_535:
        raise KibitzError("--port must be from 0 to 65535.")
    listener, site = listen(host, port, url and parse_origin(url))
    with listener:
        tables = Host(database, games or ())
        friends = site.shared or "start with --host 0.0.0.0 to let in others on your network"
        lines = [
            f"Kibitz is at {site.local}",
            f"  Friends: {friends}",
            f"  Tables:  {display_url(tables.store.backend.engine.url)}",
            "Ctrl-C stops it. Games in play go on when you start it again.",
        ]
        print(printable("\n".join(lines)), flush=True)
        configure_logging()
        if not no_browser and _has_desktop():
            threading.Thread(target=webbrowser.open, args=[site.local], daemon=True).start()
        with suppress(KeyboardInterrupt):
            new_server(tables, site).run([listener])


def _has_desktop() -> bool:
    """Without one, `webbrowser` would start a text browser in our own terminal."""
    named = any(map(os.environ.get, ("BROWSER", "DISPLAY", "WAYLAND_DISPLAY")))
    return named or sys.platform in ("darwin", "win32")
