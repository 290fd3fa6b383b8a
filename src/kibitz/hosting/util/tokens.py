"""Makes tables' ids and seats' tokens. Only a token's hash, called its key, is stored as is."""

import hashlib
import re
import secrets

_LETTERS = "abcdefghijkmnpqrstuvwxyz"  # There is no l or o, since a link may be read aloud.
TABLE_ID = re.compile(r"[a-z]{16}")


def new_table_id() -> str:
    """An id has 73 random bits, so a table can be found only by those who were given its link."""
    return "".join(secrets.choice(_LETTERS) for _ in range(16))


def new_token() -> str:
    return secrets.token_hex(24)


def hash_token(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
