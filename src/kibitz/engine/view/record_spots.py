"""Where the records that a move names are drawn, so that a player can tap the very one."""

from collections.abc import Sequence
from typing import Any

from kibitz.engine.components.seats import Seat
from kibitz.engine.model.items import Item
from kibitz.engine.view.scene import Panel, Row, Scene, records_in

Spot = tuple[int, int]  # which of the scene's rows, counting those on panels, and which card of it


def spots_of(values: Sequence[Any], scene: Scene) -> list[Spot | None]:
    """A spot for each part of a move that is drawn in a row. It is empty if none is."""
    if not any(isinstance(value, Item) for value in values):
        return []
    lying = (
        one for part in scene.parts for one in (part.parts if isinstance(part, Panel) else [part])
    )
    rows = (part for part in lying if isinstance(part, Row))
    drawn: dict[int, Spot] = {}
    for number, row in enumerate(rows):
        for index, record in enumerate(records_in(row)):
            if record is not None:
                drawn.setdefault(id(record), (number, index))
    spots = [drawn.get(id(one.thing)) if isinstance(one, Item) else None for one in values]
    return spots if any(spots) else []


def owner_of(record: object, scene: Scene) -> Seat | None:
    """The seat on whose panel a record is drawn."""
    for panel in (part for part in scene.parts if isinstance(part, Panel)):
        rows = (part for part in panel.parts if isinstance(part, Row))
        if any(one is record for row in rows for one in records_in(row)):
            return Seat(panel.seat)
    return None
