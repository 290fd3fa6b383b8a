"""The errors with which a table refuses a request. Each has a stable `code` for programs."""

from kibitz.util.errors import KibitzError


class Refusal(KibitzError):
    code = "refused"


class NoSuchTable(Refusal):
    code = "no-such-table"


class WrongToken(Refusal):
    code = "wrong-token"


class NotAllowed(Refusal):
    """This person may not do that at this table."""

    code = "not-allowed"


class NotNow(Refusal):
    """The table is in the wrong state for it."""

    code = "not-now"


class Stale(NotNow):
    """The request answers a decision that has passed."""

    code = "stale"


class TooMany(Refusal):
    code = "too-many"


class Unavailable(Refusal):
    """The database failed. The same request is safe to send again."""

    code = "unavailable"

    def __init__(self, why: str = "The server can't reach its database just now. Try again."):
        super().__init__(why)
