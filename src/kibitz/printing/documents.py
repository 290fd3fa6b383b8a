"""The PDFs of a game other than its cards."""

from kibitz.engine.components.cards import Card
from kibitz.printing.settings import PrintJob
from kibitz.printing.typesetter import Typesetter
from kibitz.util.markdown import parse_markdown


def documents(job: PrintJob, typesetter: Typesetter) -> dict[str, bytes]:
    """Return each PDF by its file's name."""
    return {"rules.pdf": _rulebook(job, typesetter)}


def tile_cards(job: PrintJob) -> frozenset[Card]:
    """Return the cards that `documents` prints as tiles, which cards.pdf therefore leaves out."""
    return frozenset()


def _rulebook(job: PrintJob, typesetter: Typesetter) -> bytes:
    blocks = []
    for node in parse_markdown(job.game.rulebook).walk():
        if node.type == "inline" and node.parent:
            level = int(node.parent.tag[1]) if node.parent.type == "heading" else 0
            text = "".join(leaf.content or " " for leaf in node.walk() if not leaf.children)
            blocks.append({"level": level, "text": text})
    data = {
        "where": "The rulebook",
        "title": job.game.spec.title,
        "paper": job.settings.paper.size,
        "blocks": blocks,
    }
    return typesetter.pdf("rules.typ", data)
