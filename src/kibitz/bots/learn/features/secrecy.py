"""Which secrets a game has, and where those that lie in the heap begin."""

from collections.abc import Iterator

from kibitz.compiler import cells as c
from kibitz.compiler.frontend.findings import Site
from kibitz.compiler.frontend.heap_image import parts_of
from kibitz.compiler.machine import Machine
from kibitz.engine.components.chance import FastRandom
from kibitz.engine.model.types import CollectionType, ListType, NestedType, ValueType, without_none
from kibitz.engine.play import referee
from kibitz.engine.play.state import State

_TRIAL_GAMES, _TRIAL_MOVES = 30, 600


def coroutines_keep_secrets(machine: Machine) -> bool:
    """They keep none only if random games wait at every `await`, and never with a secret."""
    spec, players = machine.layout.spec, int(machine.memory[c.PLAYERS])
    unreached, moves, picker = set(machine.frames), 0, FastRandom(0)
    try:
        for seed in range(_TRIAL_GAMES * bool(unreached)):
            state = State(spec, players, machine.options, FastRandom(seed))
            referee.set_up(state)
            referee.start(state)
            while state.to_act and moves < _TRIAL_MOVES:
                if state.stack.has_secrets():
                    return True
                unreached -= {Site(frame.coroutine, frame.site) for frame in state.stack.frames}
                legal, moves = referee.legal_moves(state, state.to_act[0]), moves + 1
                referee.submit(state, state.to_act[0], legal[picker.below(len(legal))])
    except Exception:  # Real play will meet this fault in the rules, and explain it.
        return True
    return bool(unreached)


def nested_secrets(machine: Machine) -> Iterator[tuple[int, int]]:
    """The cell of each secret nested value, and the seats that see it."""
    layout = machine.layout
    for field in (one for one in layout.spec.secret_values if one.is_nested):
        first, viewers = layout.fields[field.name], machine.sightlines[field.name]
        for seat in range(machine.memory[c.PLAYERS] if field.per_seat else 1):
            yield first + (c.ITEMS + seat) * field.per_seat, viewers[seat]


def first_pointers(machine: Machine) -> list[int]:
    """The cells within those values, as they are before set-up, that hold addresses."""
    layout, m = machine.layout, machine.memory

    def within(cell: int, declared: ValueType) -> Iterator[int]:
        typ = without_none(declared)
        if not isinstance(typ, NestedType) or m[cell] == c.NONE:
            return
        yield cell
        is_list, at = isinstance(typ, CollectionType), int(m[cell]) + c.ITEMS
        for part in [typ.item] * m[m[cell]] if is_list else parts_of(layout, typ):  # type: ignore[attr-defined]
            yield from within(at, part)
            at += layout.width(part)

    machine.reset()
    found = set[int]()
    for field in (one for one in layout.spec.secret_values if one.is_nested):
        first, typ = layout.fields[field.name], layout.field_types[field.name]
        if isinstance(typ, ListType):
            for seat in range(m[c.PLAYERS]):
                found.update(within(first + c.ITEMS + seat, typ.item))
        else:
            found.update(within(first, typ))
    return sorted(cell for cell in found if cell >= layout.heap)
