"""What the server offers while a game's file is being edited."""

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
def game_store(game_file, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "STEPS", 10**12)
    monkeypatch.setattr(limits, "CALL_SECONDS", 999)
    (tmp_path / "hold").touch()
    game_store = GameStore([game_file(BODY)])
    yield game_store
    game_store.close()


def test_the_last_version_is_offered_until_a_slow_edit_has_loaded(game_store, game_file, tmp_path):
    old = game_store.find("mine")
    game_file(BODY, top=HELD)
    assert game_store.find("mine") is game_store.find("mine") is old
    (tmp_path / "hold").unlink()
    eventually(lambda: not game_store.loading)
    assert game_store.find("mine").version != old.version


def test_closing_the_store_stops_an_edit_that_is_loading(game_store, game_file):
    game_file(BODY, top=HELD)
    game_store.find("mine")
    assert game_store.loading
    game_store.close()
    eventually(lambda: not game_store.loading)


def test_replaced_versions_are_freed_though_collections_are_rare(game_store, game_file):
    first = weakref.ref(game_store.find("mine").spec.cls)
    gc.disable()
    try:
        for edit in range(2):
            game_file(BODY, top=f"EDIT = {edit}")
            game_store.find("mine")
            eventually(lambda: not game_store.loading)
        assert first() is None
    finally:
        gc.enable()
