"""Every limit on learning in the background. docs/limits.md lists them for users."""

COURSES = 64  # in memory, whether they are learnt or waiting
COURSES_AN_HOUR = 30  # that are begun
IDLE_SECONDS = 120  # A course that no table has wanted for this long is not begun.
CACHE_BYTES = 500_000_000  # of models
