"""Reading a designer's sheet of cards: from a file to rows of text, and from those to values."""
