"""The questions that a playtest asks. Each module turns a study into one section of the report."""

from kibitz.lab.sheets import Section
from kibitz.lab.study import Study
from kibitz.lab.topics import choices, drama, fairness, happenings, length, moves, shortcuts, skill

# The chance of a false alarm that each may run. Together they make 5%.
_TOPICS = {
    fairness: 0.03,
    length: 0.003,
    skill: 0.004,
    choices: 0,
    drama: 0.004,
    moves: 0.004,
    shortcuts: 0.004,
    happenings: 0.001,
}


def sections(study: Study, studies: int = 1) -> list[Section]:
    """`studies` are read together, and so share the chance of a false alarm."""
    return [topic.section(study, alpha / studies) for topic, alpha in _TOPICS.items()]
