"""What is drawn from a finished report: the summary at its top, and its sheet of cards."""
