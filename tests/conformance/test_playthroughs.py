"""Each game has a record and its story on file, so that a change of rules shows as a diff.

Run this file to rewrite the stories. Delete a record first to have a new game played.
"""

import json
from pathlib import Path

import pytest

import kibitz
from kibitz.engine.loader.registry import built_in_names
from kibitz.engine.play.record import record_text

FOLDER = Path(__file__).parents[1] / "playthroughs"
OPTIONS = {
    "bailout": {"bank": 8000},
    "bidwar-blackjack": {"splitting": True, "insurance": True, "hands": 6},
}


def story(record):
    """Every move with its alternatives, what was said of it, and the position at the end."""
    match = kibitz.replay(record | {"moves": [], "result": None})
    lines, told = [f"{record['game']} {record['options']}", "", *table(match), ""], 0
    for move in [None, *record["moves"]]:
        if move:
            count = len(match.legal_moves(move["seat"]))
            lines.append(f"Player {move['seat'] + 1}: {move['move']}  (of {count})")
            match.play(**move)
        log = match.record()["log"]
        for event in log[told:]:
            to = "" if event["to"] is None else f"(to Player {event['to'] + 1}) "
            lines.append(f"    {to}{event['text']}")
        told = len(log)
    return "\n".join([*lines, "", *table(match), "", str(match.result), ""])


def table(match):
    return [
        f"{key}: {json.dumps(value)}".replace('"', "") for key, value in match.position().items()
    ]


@pytest.mark.parametrize("game", built_in_names())
def test_the_record_on_file_replays_to_the_story_on_file(game):
    record = json.loads((FOLDER / f"{game}.json").read_text())
    assert kibitz.replay(record).result.to_json() == record["result"]
    assert story(record) == (FOLDER / f"{game}.txt").read_text()


def rewrite(game):
    file = FOLDER / f"{game}.json"
    if not file.exists():
        match, bot = kibitz.new_match(game, 3, 5, OPTIONS.get(game)), kibitz.new_bot("medium", 1)
        while match.to_act:
            match.play(match.to_act[0], bot.choose(match.observe(match.to_act[0])))
        file.write_text(record_text(match.record()))
    file.with_suffix(".txt").write_text(story(json.loads(file.read_text())))


if __name__ == "__main__":
    for name in built_in_names():
        rewrite(name)
