"""The records of an `InPlay`, which are kept in step with its pile.

The cell after the pile points to a list of them. That list is replaced and never changed, so a
loop over it is not disturbed when cards come and go.
"""

from kibitz.compiler.frontend import prelude
from kibitz.compiler.frontend import types as t
from kibitz.compiler.frontend.emit.access import read_item
from kibitz.compiler.frontend.emit.cursors import visit
from kibitz.compiler.frontend.emit.emitter import Emitter
from kibitz.compiler.frontend.emit.invocation import call
from kibitz.compiler.frontend.emit.lookup_tables import is_among, materialise
from kibitz.compiler.frontend.emit.loops import ListBuilder
from kibitz.compiler.frontend.library.records import new_dataclass
from kibitz.compiler.frontend.types import Value
from kibitz.engine.model.types import InPlayType


def pile_of(zone: Value) -> Value:
    if isinstance(zone.type, t.DestinationType):
        return Value(zone.code, t.ZONE)
    return Value(zone.code, t.PILE) if isinstance(zone.type, InPlayType) else zone


def take_records(f: Emitter, zone: Value, positions: Value) -> Value:
    """Remove the records of cards that have left, and give them."""
    records = materialise(f, zone)
    _set_records(f, zone, call(f, prelude.without_positions, records, positions))
    return call(f, prelude.at_positions, records, positions)


def admit(f: Emitter, zone: Value, arriving: Value | None = None) -> None:
    """Give each card that has entered a zone its record: the one it came with, or a new one."""
    if isinstance(zone.type, t.DestinationType):
        addresses = f.layout.addresses(zone.type.in_play)
        with f.block(f"if {is_among(f, Value(zone.code, t.INT), addresses)}"):
            admit(f, Value(zone.code, zone.type.in_play), arriving)
    if not isinstance(typ := zone.type, InPlayType):
        return
    records = ListBuilder(f)
    visit(f, zone, records.add)
    if arriving and getattr(arriving.type, "item", None) == typ.record:
        visit(f, arriving, records.add)
    else:
        index = f.new_name()
        with f.block(f"for {index} in range(m[{records.code}], m[{zone.code}])"):
            card = read_item(f, pile_of(zone), index, mark="0")
            records.add(new_dataclass(f, typ.record.cls, [], {typ.card_name: card}))
    _set_records(f, zone, records.finish())


def _set_records(f: Emitter, zone: Value, records: Value) -> None:
    f.emit(f"m[{zone.code} + {f.layout.size(t.PILE)}] = {records.code}")
