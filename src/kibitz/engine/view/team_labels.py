"""How teams are named on the table and in a result."""

from collections.abc import Sequence
from dataclasses import replace

from kibitz.engine.model.teams import EVERYONE
from kibitz.engine.view.scene import Panel, Scene

ALL_WON = EVERYONE.capitalize()


def with_teams(scene: Scene, teams: Sequence[str | None]) -> Scene:
    """Label each seat's panel with its team. If any is known, every seat gets a panel."""
    labels = dict(enumerate(map(team_label, teams)))
    parts = [
        replace(part, team=labels.get(part.seat, "")) if isinstance(part, Panel) else part
        for part in scene.parts
    ]
    if any(teams):
        seated = {part.seat for part in parts if isinstance(part, Panel)}
        parts += [Panel(seat, [], team=labels[seat]) for seat in labels if seat not in seated]
    return replace(scene, parts=parts)


def winning_team(teams: Sequence[str | None], winners: Sequence[int]) -> str:
    """What to call the winners. It is empty unless they are known to be one team."""
    names = {teams[seat] for seat in winners}
    if len(names) != 1 or len(teams) == 1:
        return ""
    return ALL_WON if names == {EVERYONE} and len(winners) == len(teams) else team_label(*names)


def team_label(name: str | None) -> str:
    if not name:
        return ""
    return name[0].upper() + name[1:] if "team" in name.casefold().split() else f"Team {name}"
