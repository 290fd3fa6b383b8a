"""Kernels that follow which line of the rules is asking, so that each has its own items."""

from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import Memory
from kibitz.compiler.backend.kernels import inlined, kernel
from kibitz.compiler.runtime.call_stack import CALLER
from kibitz.lab.measure.recording import catalogue as t
from kibitz.lab.measure.recording import recorder as r


@kernel
def find_question(m: Memory, rec: r.Recorder) -> None:
    """Call this each time that compiled rules ask for moves."""
    sites, frame, line, is_aside = rec.tables.sites, m[c.STACK], -1, m[c.THEN] < 0
    while frame != 0:
        for site in range(len(sites)):
            if sites[site, t.SITE_NUMBER] == m[frame]:
                line = sites[site, t.SITE_LINE] if frame == m[c.STACK] else line
                is_aside = is_aside or sites[site, t.IS_IN_MOVE] != 0
        frame = m[frame + CALLER]
    note_question(rec, line, is_aside)


@inlined
def note_question(rec: r.Recorder, line: int, is_aside: bool) -> None:
    """An *aside* is a reaction, or a choice that a move has led to. It is nobody's turn."""
    tables, rec.state[r.IS_ASIDE] = rec.tables, int(is_aside)
    for index in range(len(tables.answer_parts)):
        tables.parts[tables.answer_parts[index], t.PART_GROUP] = tables.line_groups[line + 1, index]
