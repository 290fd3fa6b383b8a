"""Each topic turns a playtest's results into a section of the report, and judges its findings."""
