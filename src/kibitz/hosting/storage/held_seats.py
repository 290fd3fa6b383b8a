"""Keeps a copy of the seats that each browser holds, in case the browser clears its own.

A browser is known by the hash of a secret that only it keeps. Its tokens are encrypted with that
secret, so the database alone opens no seat.
"""

import hashlib
import secrets
import time
from typing import NamedTuple

import sqlalchemy as sa

from kibitz.hosting import limits
from kibitz.hosting.storage.backend import Backend
from kibitz.hosting.storage.schema import held_seats
from kibitz.hosting.util.tokens import hash_token

_NONCE_BYTES = 16  # bytes


class HeldSeat(NamedTuple):
    id: str  # This is the table's id.
    seat: int
    token: str
    at: float


class HeldSeats:
    def __init__(self, backend: Backend, secret: str) -> None:
        self._backend, self._secret = backend, secret.encode()
        self._browser = hash_token(f"browser {secret}")

    async def latest(self) -> list[HeldSeat]:
        query = held_seats.select().where(held_seats.c.browser == self._browser)
        query = query.order_by(held_seats.c.at.desc()).limit(limits.SUMMARIES)
        rows = await self._backend.read(lambda connection: connection.execute(query).all())
        return [HeldSeat(r.table_id, r.seat, self._decrypt(r.sealed_token), r.at) for r in rows]

    async def keep(self, table_id: str, seat: int, token: str, at: float) -> None:
        row = {"browser": self._browser, "table_id": table_id, "seat": seat}
        row |= {"at": min(at, time.time()), "sealed_token": self._encrypt(token)}
        c, here = held_seats.c, _at_seat(table_id, seat)
        others = sa.select(c.browser).where(here).order_by(c.at.desc()).limit(limits.BROWSERS - 1)

        def write(connection: sa.Connection) -> None:
            connection.execute(held_seats.delete().where(here, c.browser == self._browser))
            connection.execute(held_seats.delete().where(here, c.browser.not_in(others)))
            connection.execute(held_seats.insert(), row)

        await self._backend.write(write)

    async def forget(self, table_id: str, seat: int) -> None:
        own = _at_seat(table_id, seat) & (held_seats.c.browser == self._browser)
        await self._backend.write(lambda c: c.execute(held_seats.delete().where(own)))

    def _encrypt(self, token: str) -> str:
        nonce = secrets.token_bytes(_NONCE_BYTES)
        return (nonce + self._apply_cipher(token.encode(), nonce)).hex()

    def _decrypt(self, encrypted: str) -> str:
        data = bytes.fromhex(encrypted)
        return self._apply_cipher(data[_NONCE_BYTES:], data[:_NONCE_BYTES]).decode()

    def _apply_cipher(self, data: bytes, nonce: bytes) -> bytes:
        """Uses SHAKE-256 as a stream cipher. Applying it twice gives the data back."""
        stream = hashlib.shake_256(nonce + self._secret).digest(len(data))
        return bytes(a ^ b for a, b in zip(data, stream, strict=True))


def _at_seat(table_id: str, seat: int) -> sa.ColumnElement[bool]:
    return (held_seats.c.table_id == table_id) & (held_seats.c.seat == seat)
