"""The questions that a playtest asks. Each module turns a study into one section of the report."""

from kibitz.lab.measure.plan import Results
from kibitz.lab.report.model import Section
from kibitz.lab.topics import (
    choices,
    coverage,
    dead_moves,
    dominant_strategy,
    fairness,
    length,
    runaway_leader,
    skill,
)

# The chance of a false alarm that each may run. Together they make 5%.
_TOPICS = {
    fairness: 0.03,
    length: 0.003,
    skill: 0.004,
    choices: 0,
    runaway_leader: 0.004,
    dead_moves: 0.004,
    dominant_strategy: 0.004,
    coverage: 0.001,
}


def sections(study: Results, studies: int = 1) -> list[Section]:
    """`studies` are read together, and so share the chance of a false alarm."""
    return [topic.section(study, alpha / studies) for topic, alpha in _TOPICS.items()]
