"""Reading and rewriting the source of a designer's rules."""
