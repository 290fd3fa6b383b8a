"""The table in the browser: a thin server over `hosting`, and its client in `static`."""
