"""Every limit on size. docs/limits.md lists them for users."""

PLAYERS = 16
CARDS = 1_024  # a power of two, since a card's cell is masked with one less
VERBS = 60
NUMBER = 2_000_000_000  # either side of zero, in a field or a score
LIST_DEFAULT = 64
LIST = 10_000
CHOICES = 20_000  # candidate moves at one decision
SUBSETS = 2_048  # of one part, beyond which its cards are chosen one at a time
SEARCHED = 50_000  # candidates, in a search for a legal way to make or finish a big move
SUBSET_CARDS = 16
MOVES = 100_000  # in one match
STEPS = 10_000_000  # loop iterations and calls, in one call of the rules
CALL_SECONDS = 15  # of one call of the rules
CHECKED_MOVES = 20_000  # in a random game, after which `check` calls it endless
MOVE_TEXT = 200
NAME = 40
SEED_BITS = 256
GAME_FILE_BYTES = 1_000_000
GAME_FILES = 50
RECORD_BYTES = 50_000_000
SIMULATIONS = 10_000_000
EFFORT = 1_000  # times the usual amount of learning
GAMES = 1_000_000_000_000
STUDY_GAMES = 100_000_000
TRIALS = 10_000  # sets of options, in tuning
JOBS = 256
