"""Working out the blocks for what has happened, and for beliefs about unseen cards."""

from kibitz.bots.learn.features import tables as t
from kibitz.bots.learn.features.blocks import as_table, plain_rows
from kibitz.bots.learn.features.places import Places
from kibitz.compiler.machine import Cells
from kibitz.engine.model.fields import Visibility
from kibitz.engine.model.types import ZoneType

_HISTORY_SCALE = 0.4


def zone_blocks(places: Places, viewer: int) -> list[list[int]]:
    rows, traits = [[-1, -1, -1] for _ in places.machine.zones], places.coders.card_traits
    for place in places.every:
        if isinstance(place.type, ZoneType) and place.field.visibility is not Visibility.PUBLIC:
            row = rows[places.zone_numbers[place.address]]
            if not place.is_visible_to(viewer):
                row[t.BELIEF] = places.block("belief", place, viewer, traits)
            if place.seat is not None:
                row[t.LEFT] = places.block("left", place, viewer, traits, _HISTORY_SCALE)
                row[t.ENTERED] = places.block("entered", place, viewer, traits, _HISTORY_SCALE)
    return rows


def tracked_table(places: Places) -> Cells:
    """A change has a block for each seat that it could be put down to, and one for nobody."""
    rows = []
    for name in places.spec.tracked_fields:
        for place in places.by_field[name]:
            coder = places.value_coder(place)
            blocks = [
                places.blocks.add(
                    ("change", name, seat), coder.traits, ("change", name), _HISTORY_SCALE
                )
                for seat in range(places.players + 1)
            ]
            owner = -1 if place.seat is None else place.seat
            rows.append([place.address, coder.number, blocks[0], owner])
    return as_table(rows, 4)


def announced_block(places: Places, clause_rows: int) -> int:
    rows = clause_rows * any(one.announced or one.is_built_in for one in places.spec.clauses)
    first = places.blocks.rows
    for seat in range(places.players):
        places.blocks.add(("announced", seat), plain_rows(rows), "announced", _HISTORY_SCALE)
    return first


def mover_block(places: Places) -> int:
    return places.blocks.add("mover", plain_rows(places.players), scale=_HISTORY_SCALE)
