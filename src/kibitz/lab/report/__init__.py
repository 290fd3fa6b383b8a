"""The parts of a playtest report, and the files that hold it. `web/report` draws the page."""
