"""Finding mistakes by reading the rules, so that a line need not run to be caught."""
