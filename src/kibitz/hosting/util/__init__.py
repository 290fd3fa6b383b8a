"""Small helpers that know nothing about tables: typed text, durations, tokens and rate limits."""
