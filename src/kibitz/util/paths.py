"""Where Kibitz keeps a user's things. Later releases must look in the same places."""

import os
from pathlib import Path

import platformdirs

UNUSED_SECONDS = 30 * 86_400  # after which an entry leaves the cache


def data_folder() -> Path:
    return platformdirs.user_data_path("kibitz", appauthor=False)


def cache_folder() -> Path:
    """The folder for whatever can be made again if it is lost."""
    chosen = os.environ.get("KIBITZ_CACHE_DIR")
    return Path(chosen or platformdirs.user_cache_dir("kibitz", appauthor=False)).absolute()
