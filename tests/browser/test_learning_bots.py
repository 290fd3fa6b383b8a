"""What a player sees while the bots learn, and once they have."""

import pytest
from courses import use_empty_cache
from playwright.sync_api import expect

from serving import Server, eventually


@pytest.fixture
def learning_server(tmp_path, monkeypatch):
    for _ in use_empty_cache(tmp_path, monkeypatch):
        with Server(tmp_path) as server:
            yield server
    assert "can't learn" not in server.log


def test_the_lobby_says_when_a_bot_has_learnt_and_a_hint_compares_moves(learning_server, person):
    table = learning_server.table("one-mans-trash", 3, people=1, bots=[None, None, "strong"])
    ann = person(learning_server, phone=True)
    ann.page.goto(f"/t/{table.id}#seat={table.tokens[0]}")
    expect(ann.page.get_by_text("strong, still learning this game")).to_be_visible()
    eventually(lambda: not table.view()["learning"], 300)
    expect(ann.page.get_by_text("still learning")).to_have_count(0)
    table.join("Bo")
    ann.wait_to_move()
    ann.press("Hint")
    tray = ann.page.locator(".tray")
    expect(tray).to_contain_text("Your chance of winning")
    moves = tray.locator(".rated")
    expect(moves).to_have_count(len(table.view(0)["legal_moves"]))
    expect(moves.first).to_have_attribute("aria-pressed", "true")
    assert any("Your chance of winning" in line for line in ann.heard())
    expect(ann.action_bar.locator(".confirm.playable")).to_be_visible()
    ann.check_page()
    other = moves.last.locator("span").first.inner_text()
    ann.touch(moves.last)
    expect(moves.last).to_have_attribute("aria-pressed", "true")
    ann.press("Close")
    expect(tray).to_have_count(0)
    expect(ann.page.locator("#preview b")).to_have_text(other)
