"""Buttons, menus and the box for typing.

Each says all that it means in its id, as `COMMAND:TICKET:TEXT`, so it outlasts a restart.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import discord
from discord import ui

from kibitz.chat.service import MoveChoice, Reply
from kibitz.hosting.limits import WRITING

_FIELD, _LABEL, MENU, _MENUS = 100, 80, 25, 4  # Discord's own limits
OPEN_BOX = "type"  # in place of a command
_MOST_BUTTONS = 10  # more moves than this go in menus
_STAGE_BUTTONS = {
    "": {},
    "gathering": {"join": "Join", "bot": "Add a bot", "start": "Start", "leave": "Leave"},
    "playing": {"hand": "My move", "status": "Status", "rules": "Rules"},
}


def meaning(data: Any) -> tuple[str, str | None, str]:
    """The command, ticket and text of a control that was used."""
    command, ticket, text = [*data["custom_id"].split(":", 2), "", ""][:3]
    for row in data.get("components", []):  # only a box has these
        (box,) = row.get("components") or [row["component"]]
        text = box["value"]
    return command, ticket or None, data.get("values", [text])[0]


def typing_box(ticket: str | None) -> ui.Modal:
    box = ui.Modal(title="Your move", custom_id=f"move:{ticket or ''}")
    box.add_item(
        ui.TextInput(
            label="A move, orders, or a command",
            style=discord.TextStyle.long,
            max_length=WRITING,
            custom_id="text",
        )
    )
    box.stop()  # so that discord.py keeps no copy
    return box


def controls(reply: Reply) -> ui.View:
    view = ui.View(timeout=None)

    def button(
        label: str, custom_id: str, style: discord.ButtonStyle = discord.ButtonStyle.secondary
    ) -> None:
        view.add_item(ui.Button(label=label[:_LABEL], custom_id=custom_id, style=style))

    start = f"move:{reply.ticket}:"
    options = [option for option in reply.options if len(start + option.text) <= _FIELD]
    if len(options) <= _MOST_BUTTONS:
        for option in options:
            button(option.label, start + option.text, discord.ButtonStyle.primary)
    else:
        for first in range(0, min(len(options), MENU * _MENUS), MENU):
            view.add_item(_menu(f"{start}{first}", options[first : first + MENU]))
    if reply.ticket is not None:
        button("Type it", f"{OPEN_BOX}:{reply.ticket}")
    if reply.can_take_back:
        button("Take it back", "takeback")
    for command, label in _STAGE_BUTTONS[reply.stage].items():
        button(label, command)
    view.stop()  # so that discord.py keeps no copy: `on_interaction` answers for it
    return view


def _menu(custom_id: str, options: Sequence[MoveChoice]) -> ui.Select[ui.View]:
    choices = [
        discord.SelectOption(
            label=option.label, value=option.text, description=option.note[:_FIELD] or None
        )
        for option in options
    ]
    return ui.Select(
        custom_id=custom_id,
        placeholder=f"{options[0].label} … {options[-1].label}"[:_FIELD],
        options=choices,
    )
