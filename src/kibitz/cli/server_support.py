"""What the commands that host tables share."""

import logging
from contextlib import suppress
from urllib.parse import urlsplit

from kibitz.util.errors import KibitzError


def parse_origin(url: str) -> str:
    """Return the URL as a browser would spell its origin."""
    url = url.strip().rstrip("/").lower()
    scheme, _, rest = url.partition("://")
    with suppress(ValueError):
        if scheme in ("http", "https") and urlsplit(url).hostname and not set(rest) & set("/?#@ "):
            return url.removesuffix(":443" if scheme == "https" else ":80")
    raise KibitzError("--url is an address with no path, such as https://games.example.org.")


def configure_logging() -> None:
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S")
