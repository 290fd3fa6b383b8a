"""Remake the pictures in docs/pictures: `.venv/bin/python scripts/screenshots.py`.

It needs Chromium on the PATH. Deals are secret, so the cards differ from run to run.
"""

import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import httpx
from playwright.sync_api import Browser, Page, sync_playwright

PICTURES = Path(__file__).parents[1] / "docs" / "pictures"
EXAMPLES = Path(__file__).parents[1] / "examples"
BOARD_GAMES = {"marches.py": 3, "lost_isle.py": 3, "reversi.py": 2}  # with their numbers of players


def sit_down(http: httpx.Client, game: str, moves: int, verb: str) -> str:
    """Play some moves against bots, up to one that offers this verb. Give its link."""
    while True:
        bots = ["search:100"] * (BOARD_GAMES.get(game, 4) - 1)
        new = {"game": game, "bots": [None, *bots], "pace": 0}
        table = http.post("/api/tables", json=new).json()["id"]
        token = http.post(f"/api/tables/{table}/seats", json={"name": "Ann"}).json()["token"]
        headers, made = {"Authorization": f"Bearer {token}"}, 0
        while not (view := http.get(f"/api/tables/{table}", headers=headers).json())["result"]:
            if not (legal := view["legal_moves"]):
                time.sleep(0.05)
            elif made >= moves and any(move.startswith(verb) for move in legal):
                return f"/t/{table}#seat={token}"
            else:
                made += 1
                move = {"move": random.choice(legal), "request_id": made}
                http.post(f"/api/tables/{table}/moves", headers=headers, json=move)


def shoot(browser: Browser, link: str, name: str, pose: Callable[[Page], None], dark: bool) -> None:
    phone = name != "desktop"
    page = browser.new_page(
        viewport={"width": 390, "height": 720} if phone else {"width": 1360, "height": 820},
        device_scale_factor=1.5 if phone else 1,
        has_touch=phone,
        color_scheme="dark" if dark else "light",
        reduced_motion="reduce",
    )
    page.goto(link)
    page.wait_for_selector(".action-bar.mine")
    pose(page)
    page.screenshot(path=PICTURES / f"{name}.png")


def main() -> None:
    shots: list[tuple[str, str, int, str, Callable[[Page], None]]] = [
        (
            "desktop",
            "bailout",
            7,
            "bailout",
            lambda p: p.locator(".space.mine.playable").last.hover(),
        ),
        (
            "phone-1",
            "one-mans-trash",
            6,
            "hunt",
            lambda p: p.locator(".move", has_text="Hunt").tap(),
        ),
        (
            "phone-2",
            "christmas-shop-assistant",
            3,
            "play",
            lambda p: p.locator(".slot.playable").first.tap(),
        ),
        (
            "phone-3",
            "bidwar-blackjack",
            5,
            "bet",
            lambda p: p.get_by_role("slider").tap(),
        ),
        ("board-1", "marches.py", 9, "attack", lambda _: None),
        ("board-2", "lost_isle.py", 4, "play", lambda p: p.locator(".slot.playable").first.tap()),
        ("board-3", "reversi.py", 10, "place", lambda _: None),
    ]
    PICTURES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        flags = ["--no-browser", "--port", "0", "--database", f"{folder}/tables.db"]
        files = [str(EXAMPLES / name) for name in BOARD_GAMES]
        command = [sys.executable, "-m", "kibitz", "serve", *files, *flags]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                url = server.stdout.readline().split()[-1]
                chromium = shutil.which(os.environ.get("CHROMIUM", "chromium"))
                browser = playwright.chromium.launch(executable_path=chromium)
                with httpx.Client(base_url=url, timeout=60, trust_env=False) as http:
                    for name, game, moves, verb, pose in shots:
                        link = url + sit_down(http, game, moves, verb)
                        shoot(browser, link, name, pose, dark=name in ("phone-2", "board-3"))
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
