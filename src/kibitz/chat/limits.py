"""Every limit on chat. docs/limits.md lists them for users."""

COMMANDS_A_MINUTE = 120  # from one person, moves included
ANSWERS_A_MINUTE = 20  # refusals, help and the like, to one person
