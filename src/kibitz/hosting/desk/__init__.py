"""The UN desk: a table at which a person is the game master, and the rules are in their head."""

NAME = KIND = "un-desk"
TITLE = "The UN desk"
SUMMARY = "For rules that exist only in someone's head. A person is the game master."
TYPICAL = 4  # players
