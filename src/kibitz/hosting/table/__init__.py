"""One table's state and its own rules. Nothing here does I/O or reads a clock."""
