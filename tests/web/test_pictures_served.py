"""A table's pictures are served by their hashes, and it plays on without them."""

import io

import pytest
from PIL import Image

from pictures import png, write_pictured_game
from serving import Server


@pytest.mark.multiprocess
def test_a_picture_is_served_and_a_stored_table_outlives_it(tmp_path):
    picture = tmp_path / "coast.png"
    picture.write_bytes(png(60, 40) + b"taken at home")
    with Server(tmp_path, write_pictured_game(tmp_path)) as server:
        table = server.table("coast", 2)

        def pictures():
            return server.http.get(f"/client/games?table={table.id}").json()[0]["pictures"]

        url, *size = pictures()["coast.png"].values()
        sent = server.http.get(url)
        assert tuple(size) == Image.open(io.BytesIO(sent.content)).size == (60, 40)
        assert b"taken at home" not in sent.content
        assert sent.headers["content-type"] == "image/webp"
        assert sent.headers["x-content-type-options"] == "nosniff"
        assert sent.headers["cache-control"] == "private, max-age=31536000, immutable"
        assert server.http.get(f"/client/tables/{table.id}/pictures/coast.py").status_code == 404

        picture.unlink()
        server.kill()
        server.start()
        assert "coast.png" in server.log
        assert (pictures(), server.http.get(url).status_code) == ({}, 404)
        refused = server.http.post("/api/tables", json={"game": "coast"})
        assert "coast.png" in refused.json()["detail"]
        assert table.play_on()["status"] == "finished"
