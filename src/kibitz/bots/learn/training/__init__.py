"""Learning a model by self-play, and keeping it in the cache."""
