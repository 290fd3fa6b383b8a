"""Builds buttons, menus, and the box for typing a move.

A control's id holds its whole meaning, as `COMMAND:DECISION:TEXT`, so it works after a restart.
"""

from collections.abc import Sequence
from typing import Any

import discord
from discord import ui

from kibitz.chat.service import MoveChoice, Reply
from kibitz.hosting.limits import WRITING

_FIELD_LENGTH, _LABEL_LENGTH, MENU_SIZE, _MOST_MENUS = 100, 80, 25, 4  # Discord sets these limits.
OPEN_BOX = "type"  # This takes the place of a command in an id.
_MOST_BUTTONS = 10  # More moves than this go in menus.
_STAGE_BUTTONS = {
    "": {},
    "gathering": {"join": "Join", "bot": "Add a bot", "start": "Start", "leave": "Leave"},
    "playing": {"hand": "My move", "status": "Status", "rules": "Rules"},
}


def read_control(data: Any) -> tuple[str, str | None, str]:
    """Returns the command, decision id and text of a control that was used."""
    command, decision_id, text = [*data["custom_id"].split(":", 2), "", ""][:3]
    for row in data.get("components", []):  # Only a box has components.
        (box,) = row.get("components") or [row["component"]]
        text = box["value"]
    return command, decision_id or None, data.get("values", [text])[0]


def typing_box(decision_id: str | None) -> ui.Modal:
    box = ui.Modal(title="Your move", custom_id=f"move:{decision_id or ''}")
    box.add_item(
        ui.TextInput(
            label="A move, orders, or a command",
            style=discord.TextStyle.long,
            max_length=WRITING,
            custom_id="text",
        )
    )
    box.stop()  # This stops discord.py from keeping a copy.
    return box


def build_view(reply: Reply) -> ui.View:
    view = ui.View(timeout=None)

    def button(label: str, custom_id: str, *, primary: bool = False) -> None:
        style = discord.ButtonStyle.primary if primary else discord.ButtonStyle.secondary
        view.add_item(ui.Button(label=label[:_LABEL_LENGTH], custom_id=custom_id, style=style))

    start = f"move:{reply.decision_id}:"
    choices = [choice for choice in reply.choices if len(start + choice.text) <= _FIELD_LENGTH]
    if len(choices) <= _MOST_BUTTONS:
        for choice in choices:
            button(choice.label, start + choice.text, primary=True)
    else:
        for first in range(0, min(len(choices), MENU_SIZE * _MOST_MENUS), MENU_SIZE):
            view.add_item(_menu(f"{start}{first}", choices[first : first + MENU_SIZE]))
    if reply.decision_id is not None:
        button("Type it", f"{OPEN_BOX}:{reply.decision_id}")
    if reply.can_take_back:
        button("Take it back", "takeback")
    for command, label in _STAGE_BUTTONS[reply.stage].items():
        button(label, command)
    view.stop()  # This stops discord.py from keeping a copy. `on_interaction` handles the clicks.
    return view


def _menu(custom_id: str, choices: Sequence[MoveChoice]) -> ui.Select[ui.View]:
    placeholder = f"{choices[0].label} … {choices[-1].label}"[:_FIELD_LENGTH]
    menu: ui.Select[ui.View] = ui.Select(custom_id=custom_id, placeholder=placeholder)
    for label, note, text in choices:
        menu.add_option(
            label=label[:_FIELD_LENGTH], value=text, description=note[:_FIELD_LENGTH] or None
        )
    return menu
