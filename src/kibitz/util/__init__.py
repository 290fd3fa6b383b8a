"""Text, files and paths. Nothing here knows about games."""

import time

IMPORTED_AT = time.time()  # a source file that is newer than this may not be the code that runs
