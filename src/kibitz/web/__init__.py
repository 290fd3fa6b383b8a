"""The table in the browser: a thin server over `tables`, and its client in `static`."""
