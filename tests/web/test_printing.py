"""The lobby's printable files."""

import asyncio

import pypdfium2
import pytest

from kibitz.engine.loader.registry import built_in, find_game
from kibitz.hosting.errors import TooMany
from kibitz.util.errors import KibitzError
from kibitz.web import limits
from kibitz.web.print_queue import PrintQueue, _key
from serving import Server, eventually

pytestmark = pytest.mark.multiprocess

GAME = '''\
from kibitz import *
class Mine(Game, players=2, cards=Cards([Card({name!r}), Card("Dog")])):
    """Rules."""
    def start(self): self.ask(self.seats[0])
    @move
    def stop(self, seat: Seat): self.end()
    def score(self, seat): return 0
'''


def answer_to(server, game, **body):
    def probe():
        response = server.http.post(f"/client/games/{game}/prints", json=body)
        return [response] if response.is_error or response.json()["files"] else None

    return eventually(probe)[0]


def cards_of(server, response):
    (file,) = (file for file in response.json()["files"] if file["name"] == "cards.pdf")
    return pypdfium2.PdfDocument(server.http.get(file["url"]).content)


def test_files_are_made_once_and_again_when_the_game_is_edited(tmp_path):
    game = tmp_path / "mine.py"
    game.write_text(GAME.format(name="Cat"))
    with Server(tmp_path, game) as server:
        offered = {
            one["name"]: one.get("printable") for one in server.http.get("/client/games").json()
        }
        assert (offered["mine.py"], offered["un-desk"]) == (True, None)
        first = answer_to(server, "mine.py", paper="letter", backs="long-edge")
        cards = cards_of(server, first)
        assert (len(cards), cards[0].get_size()) == (2, pytest.approx((612, 792)))
        assert "Cat" in cards[0].get_textpage().get_text_range()
        url = first.json()["files"][0]["url"]
        made = server.http.get(url).headers["etag"]
        assert (
            answer_to(server, "mine.py", paper="letter", backs="long-edge").json() == first.json()
        )
        assert server.http.get(url).headers["etag"] == made
        assert server.http.get(url.rpartition("/")[0] + "/.kibitz-print").status_code == 404
        assert answer_to(server, "mine.py", paper="a3").status_code == 400

        game.write_text(GAME.format(name="Cat \u732b"), "utf-8")
        eventually(lambda: "\u732b" in server.http.get("/client/games").text)
        refused = answer_to(server, "mine.py", paper="letter", backs="long-edge")
        assert refused.status_code == 400
        assert "The card Cat \u732b has \u732b (U+732B)" in refused.json()["detail"]


def test_a_print_is_not_kept_once_a_cards_art_changes(tmp_path):
    (tmp_path / "mine.py").write_text(
        GAME.format(name="Cat").replace('"Dog"', '"Dog", art="d.png"')
    )
    (tmp_path / "d.png").write_bytes(b"first")
    game = find_game(tmp_path / "mine.py")
    first = _key(game, [])
    assert _key(game, []) == first
    (tmp_path / "d.png").write_bytes(b"retouched")
    assert _key(game, []) != first


def test_a_server_without_the_extra_offers_no_printing(tmp_path):
    with Server(tmp_path, first="import sys; sys.modules['typst'] = None") as server:
        assert not any(one.get("printable") for one in server.http.get("/client/games").json())
        assert "kibitz[print]" in answer_to(server, "bailout").json()["detail"]


def test_only_so_many_prints_wait_and_one_that_takes_too_long_is_stopped(monkeypatch):
    monkeypatch.setattr(limits, "PRINTS_WAITING", 1)
    monkeypatch.setattr(limits, "PRINT_POLL_SECONDS", 0)
    queue, game = PrintQueue(), built_in("bailout")

    async def crowd():
        assert await queue.ask(game, ["--paper=a4"]) is None
        assert await queue.ask(game, ["--paper=a4"]) is None
        with pytest.raises(TooMany):
            await queue.ask(game, ["--paper=letter"])
        queue.close()
        assert not queue._folder.exists()

    async def hurry():
        hurried = PrintQueue()
        with pytest.raises(KibitzError, match="takes too long"):
            await hurried.ask(game, [])
        hurried.close()

    asyncio.run(crowd())
    monkeypatch.setattr(limits, "PRINT_SECONDS", 0)
    monkeypatch.setattr(limits, "PRINT_POLL_SECONDS", 90)
    asyncio.run(hurry())
