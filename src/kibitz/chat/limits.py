"""The limits on one person's use of the bot. docs/limits.md lists them for users."""

COMMANDS_A_MINUTE = 120  # Moves count as commands.
ANSWERS_A_MINUTE = 20  # Errors, help and the like count as answers.
