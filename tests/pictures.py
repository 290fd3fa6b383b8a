"""Small pictures, made for the tests."""

import struct
import zlib


def png(width, height, grey=128):
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    pixels = zlib.compress((b"\0" + bytes([grey]) * width) * height)
    chunks = chunk(b"IHDR", header), chunk(b"IDAT", pixels), chunk(b"IEND", b"")
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunks)


def write_pictured_game(folder, picture="coast.png"):
    """Its map needs a picture of at least 50 by 30 pixels."""
    path = folder / "coast.py"
    path.write_text(f"""
from kibitz import *

PLACES = {{"Quay": (10, 10), "Mill": (50, 30)}}
COAST = Map({{"Quay": "Mill"}}, positions=PLACES, picture={picture!r})


class Coast(Game, players=2):
    pawns: PerSeat[Cell] = public(COAST["Quay"])

    @move(to=[COAST["Mill"]])
    def walk(self, seat: Seat, to: Cell):
        self.pawns[seat] = to
        self.end("a walk", winners=[seat])
""")
    return path
