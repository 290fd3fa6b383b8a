"""Typesets what is read at the table: the rulebook, the player aid, and a game's own sheets."""

import inspect
import re
from collections.abc import Iterable
from typing import Any

from kibitz.engine.model.spelling import spelling
from kibitz.engine.view.card_face import face_of, glossary
from kibitz.printing.inventory import components, opening_layout
from kibitz.printing.own_sheets import Layout, Sheet
from kibitz.printing.prose import Block, blocks_of, escaped, markdown_table, text_of
from kibitz.printing.settings import PrintJob
from kibitz.printing.typesetter import PrintError, Typesetter
from kibitz.util.text import counted, sentence

_CREDIT = re.compile(r"(designed by|a game by|designers?:|design:|by (?-i:[A-Z]\w+ [A-Z]))", re.I)
_SIZES = (13, 12, 11.5, 11, 10.5, 10, 9.5, 9, 8.5, 8, 7.5, 7)  # in points
_USUAL_SIZE = 11
_GRIDS = {None: (1, 1), 1: (1, 1), 2: (1, 2), 4: (2, 2), 6: (2, 3), 8: (2, 4)}
_MOST_CARDS_ON_AID = 30


class _TooLong(PrintError):
    pass


def rulebook_pdf(job: PrintJob, typesetter: Typesetter, own: Sheet | None) -> bytes:
    spec = job.game.spec
    blocks = blocks_of(own.markdown if own else _written_rules(job))
    if blocks and blocks[0].get("level") == 1:
        del blocks[0]
    credit = [block for block in blocks if _is_credit(block)][:1]
    in_title = [*credit, *blocks_of(spec.summary)]
    blocks = [block for block in blocks if block not in in_title]
    first = next((at for at, block in enumerate(blocks) if "level" in block), len(blocks))
    opening, body = blocks[:first], blocks[first:]
    headings = {text_of(block).lower() for block in body if "level" in block}
    front = [
        "" if own else _goal(job),
        _changes(job, "Changes in this copy", is_applied=own is not None),
    ]
    if "components" not in headings:
        front.append(_section("Components", _bullets(components(job))))
    back = []
    if not own and job.game.file:  # Docstrings say little, so the rest is worked out.
        if not headings & {"set-up", "setup", "set up"}:
            front.append(_section("When play begins", _bullets(opening_layout(job))))
        if opening or spec.how_to_play:
            front.append("## How to play")
        body = [*opening, *blocks_of(_bullets(map(escaped, spec.how_to_play))), *body]
        opening, back = [], [_moves(job), _cards(job)]
    data = {
        **page_data(job, own.where if own else "The rulebook"),
        "summary": spec.summary,
        "players": f"{spec.player_counts} player{'s' * (spec.seats[-1] > 1)}",
        "credit": credit,
        "blocks": [*opening, *_parsed(front), *body, *_parsed([*back, _options(job)])],
    }
    return typesetter.pdf("rules.typ", data)


def aid_pdf(job: PrintJob, typesetter: Typesetter, own: Sheet | None) -> bytes:
    """The aid is one page. One that Kibitz writes leaves out the least needed parts until it is."""
    if own:
        layout = own.layout.model_copy(update={"per_page": own.layout.per_page or 1})
        return sheet_pdf(job, typesetter, Sheet(own.where, own.markdown, layout))
    spec = job.game.spec
    rules = _bullets(map(escaped, spec.how_to_play)) or _without_credit(job.game.module)
    rules = re.sub(r"^#+ ", "### ", rules, flags=re.MULTILINE)
    few_cards = len(glossary(spec.cards, spec.card_styles)) <= _MOST_CARDS_ON_AID
    head = [f"# {escaped(spec.title)}", _goal(job) or escaped(spec.summary)]
    how, moves, changes = _section("How to play", rules), _moves(job), _changes(job, "Changes")
    layout = Layout(per_page=1)
    for parts in ([changes, how, moves, _cards(job) * few_cards], [changes, how, moves], [moves]):
        try:
            sheet = Sheet("The player aid", "\n\n".join([*head, *parts]), layout)
            return sheet_pdf(job, typesetter, sheet)
        except _TooLong:
            continue
    names = ", ".join(escaped(verb.name) for verb in spec.clauses if not verb.is_built_in)
    sheet = Sheet("The player aid", "\n\n".join([*head, _section("Moves", names)]), layout)
    return sheet_pdf(job, typesetter, sheet)


def sheet_pdf(job: PrintJob, typesetter: Typesetter, sheet: Sheet) -> bytes:
    """Each top heading starts a page. It and what follows, up to another, span the columns."""
    layout = sheet.layout
    parts: list[dict[str, list[Block]]] = []
    for block in blocks_of(sheet.markdown):
        if block.get("level") == 1 or not parts:
            parts.append({"head": [], "body": []})
        head, body = parts[-1].values()
        (
            head
            if block.get("level") == 1 or (head and not body and "level" not in block)
            else body
        ).append(block)
    turn = -1 if layout.landscape else 1
    data = {
        **page_data(job, sheet.where),
        "paper": job.settings.paper.size[::turn],
        "grid": _GRIDS[layout.per_page][::turn],
        "columns": layout.columns,
        "parts": parts,
    }

    def fits(size: float) -> bool:
        trial = data | {"size": size, "trial": True}
        return bool(typesetter.query("sheet.typ", trial, "pages")[0] <= max(len(parts), 1))

    is_form = any(one.get("is_form") for part in parts for one in (*part["head"], *part["body"]))
    sizes = (size for size in _SIZES if size <= _USUAL_SIZE or not is_form)
    size = next(filter(fits, sizes), None) if layout.per_page else _USUAL_SIZE
    if size is None:
        room = "one page" if layout.per_page == 1 else f"1/{layout.per_page} of a page"
        raise _TooLong(f"{sheet.where} does not fit on {room}, even at {_SIZES[-1]} points.")
    return typesetter.pdf("sheet.typ", data | {"size": size, "trial": False})


def page_data(job: PrintJob, where: str) -> dict[str, Any]:
    """What every template that imports `prose.typ` needs."""
    title = job.game.spec.title
    return {
        "where": where,
        "title": title,
        "footer": f"{title} · printed for {counted(job.players, 'player')}",
        "paper": job.settings.paper.size,
        "low_ink": job.settings.low_ink,
    }


def _written_rules(job: PrintJob) -> str:
    if not job.game.file:
        return (job.game.original or job.game).rulebook
    return f"{_docstring(job.game.spec.cls)}\n\n{_docstring(job.game.module)}"


def _docstring(thing: object) -> str:
    return inspect.cleandoc(thing.__doc__ or "")


def _without_credit(thing: object) -> str:
    paragraphs = _docstring(thing).split("\n\n")
    credit = [one for one in paragraphs if _CREDIT.match(one)][:1]
    return "\n\n".join(one for one in paragraphs if one not in credit)


def _is_credit(block: Block) -> bool:
    return block["kind"] == "paragraph" and bool(_CREDIT.match(text_of(block)))


def _parsed(sections: Iterable[str]) -> list[Block]:
    return blocks_of("\n\n".join(sections))


def _section(heading: str, markdown: str) -> str:
    return f"## {heading}\n\n{markdown}" if markdown else ""


def _bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def _goal(job: PrintJob) -> str:
    spec = job.game.spec
    together = " You all win or lose together." * spec.cooperative
    return f"> **Goal:** {escaped(spec.goal)}{together}" if spec.goal else ""


def _moves(job: PrintJob) -> str:
    rows = []
    for verb in (one for one in job.game.spec.clauses if not one.is_built_in):
        parts = ", ".join(part.name.replace("_", " ") for part in verb.parts)
        about = _docstring(verb.method) + " Only if you have no other move." * verb.last_resort
        step = f"*{escaped(verb.step.capitalize())}:* " if verb.step else ""
        name = f"**{escaped(verb.name.capitalize())}**" + f" *{escaped(parts)}*" * bool(parts)
        rows.append([name, step + (escaped(about) or "See the rules.")])
    return _section("Moves", markdown_table(["Move", "What it does"], rows)) if rows else ""


def _cards(job: PrintJob) -> str:
    cards, styles = job.game.spec.cards, job.game.spec.card_styles
    rows = []
    for card in glossary(cards, styles):
        says = " ".join(map(escaped, face_of(card, styles.of(card)).sentences))
        rows.append([f"**{escaped(card.name)}**", str(cards.count(card)), says])
    return (
        _section("Cards", markdown_table(["Name", "Copies", "What it says"], rows)) if rows else ""
    )


def _changes(job: PrintJob, heading: str, *, is_applied: bool = False) -> str:
    """A rulebook of the game's own has the options filled in. Docstrings can't follow them."""
    lines = [escaped(sentence(change)) for change in job.game.card_changes]
    for name, option in job.game.spec.options.items():
        if (value := getattr(job.options, name)) != option.default:
            now, usual = (escaped(spelling(one)) for one in (value, option.default))
            change = f"**{escaped(_label(name))}: {now}**, in place of {usual}"
            lines.append(f"{change}. {escaped(option.about)}")
    note = "" if is_applied else "Where the rules say otherwise, follow these.\n\n"
    return _section(heading, note + _bullets(lines)) if lines else ""


def _options(job: PrintJob) -> str:
    rows = []
    for name, option in job.game.spec.options.items():
        value, usual = getattr(job.options, name), escaped(spelling(option.default))
        shown = usual if value == option.default else f"**{escaped(spelling(value))}**"
        rows.append([escaped(_label(name)), shown, usual, escaped(option.about or option.values)])
    header = ["Option", "This copy", "Usually", "Meaning"]
    return _section("Options", markdown_table(header, rows)) if rows else ""


def _label(name: str) -> str:
    return name.replace("_", " ").capitalize()
