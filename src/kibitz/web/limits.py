"""Every limit on requests. docs/limits.md lists them for users."""

BODY = 65_536  # bytes
HEAD = 65_536  # bytes in a URL and its headers
SECONDS = 30  # to send a head, to send a body, or to start reading again
SOCKET_MESSAGE = 4_096  # bytes
SOCKETS = 4_000  # open at once, from one address
REQUESTS_A_MINUTE = 60_000  # from one address
TABLES_AN_HOUR = 10_000  # from one address
PRINTS_WAITING = 6  # the one that is being made, and those behind it
PRINTS_KEPT = 24
PRINT_SECONDS = 300  # to make one
PRINT_POLL_SECONDS = 15  # that a request waits for one
