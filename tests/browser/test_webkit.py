"""A whole game in WebKit, which is Safari's engine, driven through WebKitGTK's WebDriver."""

import os
import re
import shutil
import signal
import socket
import subprocess
from contextlib import suppress

import httpx
import pytest

import kibitz
from serving import eventually
from support import skip_for_lack_of

ELEMENT = "element-6066-11e4-a52e-4f735466cecf"  # WebDriver's key for a reference to an element

# The first control with this name that a tap would reach now, after scrolling to it.
FIND_CONTROL = """
    const name = new RegExp(arguments[0]);
    return [...document.querySelectorAll("button, a")].find((control) => {
        const label = control.getAttribute("aria-label") ?? control.innerText.trim();
        if (!name.test(label)) return false;
        if (control.matches(":disabled, [aria-disabled=true], [aria-busy=true] *")) return false;
        control.scrollIntoView({ block: "nearest" });
        const { x, y, width, height } = control.getBoundingClientRect();
        return control.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    });
"""
RECORD_ERRORS = """
    window.errors = [];
    addEventListener("error", ({ message }) => errors.push(message));
    addEventListener("unhandledrejection", ({ reason }) => errors.push(String(reason)));
"""


class WebKit:
    """The few WebDriver commands that this test needs."""

    def __init__(self, http):
        self.http = http
        session = http.post("/session", json={"capabilities": {}}).raise_for_status()
        self.path = f"/session/{session.json()['value']['sessionId']}"

    def send(self, command, **body):
        answer = self.http.post(f"{self.path}/{command}", json=body)
        assert answer.is_success, answer.text
        return answer.json()["value"]

    def run(self, script, *args):
        return self.send("execute/sync", script=script, args=args)

    def text(self):
        return self.run("return document.body.innerText")

    def press_if_there(self, name):
        """The page may redraw between finding a control and pressing it, so a press may miss."""
        control = self.run(FIND_CONTROL, name)
        click = control and f"{self.path}/element/{control[ELEMENT]}/click"
        return bool(control) and self.http.post(click, json={}).is_success

    def press(self, name):
        eventually(lambda: self.press_if_there(name))

    def fill(self, name, text):
        find = "return document.getElementsByName(arguments[0])[0]"
        box = eventually(lambda: self.run(find, name))[ELEMENT]
        self.send(f"element/{box}/clear")
        self.send(f"element/{box}/value", text=text)


@pytest.fixture
def webkit(tmp_path):
    if not (shutil.which("WebKitWebDriver") and shutil.which("xvfb-run")):
        skip_for_lack_of("Debian's webkit2gtk-driver, xvfb and xauth")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = ["xvfb-run", "--auto-servernum", "WebKitWebDriver", f"--port={port}"]
    environment = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}
    environment |= {"HOME": str(tmp_path), "TMPDIR": str(tmp_path)}
    driver = subprocess.Popen(command, env=environment, start_new_session=True)
    http = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=90, trust_env=False)

    def listening():
        assert driver.poll() is None, "the driver has stopped"
        with suppress(httpx.ConnectError):
            return http.get("/status")

    try:
        eventually(listening)
        yield WebKit(http)
    finally:
        http.close()
        os.killpg(driver.pid, signal.SIGTERM)  # the driver, its browser and its display
        driver.wait()


def test_a_game_is_played_from_an_invitation_to_its_replay(server, webkit):
    bots = [None, "random", "random"]
    table = server.table("bidwar-blackjack", 3, people=0, bots=bots, pace=0, options={"hands": 4})
    webkit.send("url", url=f"{server.url}/t/{table.id}")
    webkit.run(RECORD_ERRORS)
    webkit.fill("name", "Ann")
    webkit.press("^Take a seat")

    def play_on():
        any(map(webkit.press_if_there, ["^Confirm", "^Stand", "^Bet", "^Fold"]))
        return table.view()["status"] == "finished"

    eventually(play_on)
    eventually(lambda: "Game over" in webkit.text())
    record = table.record()
    assert kibitz.replay(record).result
    assert any(made["seat"] == 0 for made in record["moves"])

    webkit.fill("text", "Good game.")
    webkit.press("^Send$")
    eventually(lambda: [said["text"] for said in table.view()["talk"]] == ["Good game."])
    assert webkit.run("return errors") == []

    webkit.press("^Replay")
    webkit.press("^End$")
    eventually(lambda: re.search(r"Step ([1-9]\d*) of \1\b", webkit.text()))
    # If the theme's variables did not resolve, the page would have no colour.
    background = "return getComputedStyle(document.body).backgroundColor"
    assert webkit.run(background) == "rgb(245, 241, 232)"
