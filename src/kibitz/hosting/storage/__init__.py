"""The database: its schema, its two back ends, and what is read and written."""
