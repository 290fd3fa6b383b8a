"""A served game's file is edited."""

import gc
import weakref

import pytest

from kibitz.engine import limits
from kibitz.hosting.game_store import GameStore
from serving import eventually

BODY = "@move\ndef stop(self, seat): self.end('', winners=[])"
# It goes on loading until the test removes a file, so nothing here depends on speed.
HELD = "from pathlib import Path\nwhile Path(__file__).with_name('hold').exists(): pass"


@pytest.fixture
def shelf(game_file, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "STEPS", 10**12)
    monkeypatch.setattr(limits, "CALL_SECONDS", 999)
    (tmp_path / "hold").touch()
    shelf = GameStore([game_file(BODY)])
    yield shelf
    shelf.close()


def test_the_last_version_is_offered_until_a_slow_edit_has_loaded(shelf, game_file, tmp_path):
    old = shelf.find("mine")
    game_file(BODY, top=HELD)
    assert shelf.find("mine") is shelf.find("mine") is old
    (tmp_path / "hold").unlink()
    eventually(lambda: not shelf.loading)
    assert shelf.find("mine").version != old.version


def test_closing_the_shelf_stops_an_edit_that_is_loading(shelf, game_file):
    game_file(BODY, top=HELD)
    shelf.find("mine")
    assert shelf.loading
    shelf.close()
    eventually(lambda: not shelf.loading)


def test_replaced_versions_are_freed_though_collections_are_rare(shelf, game_file):
    first = weakref.ref(shelf.find("mine").spec.cls)
    gc.disable()
    try:
        for edit in range(2):
            game_file(BODY, top=f"EDIT = {edit}")
            shelf.find("mine")
            eventually(lambda: not shelf.loading)
        assert first() is None
    finally:
        gc.enable()
