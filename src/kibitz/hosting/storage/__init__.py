"""The database. `table_store.py` stores moves, through a SQLite or PostgreSQL `Backend`."""
