"""Every limit on hosted tables. docs/limits.md lists them for users."""

TABLES = 1_000_000  # in one database
ENTRIES = 200_000  # in one table's journal
WATCHERS = 200  # live connections to one table
REMARK = 500  # characters
REMARKS = 5_000  # at one table
REMARKS_A_MINUTE = 60  # from one seat
HINTS_A_MINUTE = 120  # for one seat
COMMENT = 2_000  # characters
REQUEST_ID = 200  # characters
CLOCK = 2_592_000  # seconds: thirty days
PACE = 10  # seconds
SIMULATIONS = 100_000  # in a table's search:N
SUMMARIES = 100  # tables in one request
BROWSERS = 20  # for which one seat is remembered

# These limits apply at the desk.
WRITING = 4_000  # characters in an order, a bulletin or a report
ORDERS = 20  # from one player in one turn
COUNTERS = 20  # for one player
DICE = 100  # in one roll
SIDES = 1_000_000
