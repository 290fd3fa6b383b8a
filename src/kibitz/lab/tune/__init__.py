"""`kibitz tune`: searches for the options that best meet the goals of a designer."""
