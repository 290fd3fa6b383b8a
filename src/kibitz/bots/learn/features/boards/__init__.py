"""The features of a board: what lies on each cell, and the patterns that those things make."""
