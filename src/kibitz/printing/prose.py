"""Turns Markdown into plain data, which `templates/prose.typ` lays out."""

import heapq
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from markdown_it.tree import SyntaxTreeNode

from kibitz.util.markdown import parse_markdown

Block = dict[str, Any]
Run = dict[str, Any]
_FORM_MARK = re.compile(r"(\[ \]|_{3,})")  # a box to tick, or a line to write on
_MARKUP = re.compile(r"[\\`*_\[\]<>&|#]|^[-+=~](?!\d)|(?<=\d)[.)](?=\s|$)")
_WORDS_MEASURED = 5


def blocks_of(markdown: str) -> list[Block]:
    return [_block(node) for node in parse_markdown(markdown).children]


def text_of(block: Block) -> str:
    """The words of a heading or a paragraph. Other blocks have none."""
    return "".join(run["text"] for run in block.get("runs", ()))


def escaped(value: object) -> str:
    """Write a value on one line, so that Markdown shows it as it is."""
    text = _MARKUP.sub(r"\\\g<0>", " ".join(str(value).split()))
    if {"R", "AL"}.isdisjoint(map(unicodedata.bidirectional, text)):
        return text
    # Words that run from right to left would carry off the numbers and names that follow them.
    return f"\N{FIRST STRONG ISOLATE}{text}\N{POP DIRECTIONAL ISOLATE}"


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The cells are Markdown."""
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _block(node: SyntaxTreeNode) -> Block:
    match node.type:
        case "heading":
            return {"kind": "heading", "level": int(node.tag[1]), "runs": list(_runs(node))}
        case "bullet_list" | "ordered_list":
            start = int(node.attrs.get("start", 1)) if node.type == "ordered_list" else None
            items = [[_block(child) for child in item.children] for item in node.children]
            return {"kind": "list", "start": start, "items": items}
        case "blockquote":
            return {"kind": "quote", "blocks": [_block(child) for child in node.children]}
        case "fence" | "code_block":
            return {"kind": "code", "text": node.content.rstrip("\n")}
        case "hr":
            return {"kind": "rule"}
        case "table":
            return _table(node)
    return {"kind": "paragraph", "runs": list(_runs(node))}


def _table(node: SyntaxTreeNode) -> Block:
    """A table that has an empty column is a form, which is ruled and has room to write in.

    `lengths` has each column's longest text, and `room` the share that an empty one gets.
    `words` has each column's longest words, which it must be wide enough for.
    """
    header, *rows = (row.children for part in node.children for row in part.children)
    body = [[list(_runs(cell)) for cell in row] for row in rows]
    lengths = [
        max((sum(len(run["text"]) for run in row[at]) for row in body), default=0)
        for at in range(len(header))
    ]
    titles = ["".join(run["text"] for run in _runs(cell)) for cell in header]
    return {
        "kind": "table",
        "header": [list(_runs(cell)) for cell in header],
        "rows": body,
        "align": [str(one.attrs.get("style", "left")).rpartition(":")[2] for one in header],
        "lengths": lengths,
        "words": [_longest_words(row[at] for row in body) for at in range(len(header))],
        "room": [max(len(one), *(len(word) + 4 for word in one.split(" "))) for one in titles],
        "is_form": bool(body) and 0 in lengths,
    }


def _longest_words(cells: Iterable[list[Run]]) -> list[Run]:
    words = (run | {"text": word} for cell in cells for run in cell for word in run["text"].split())
    return heapq.nlargest(_WORDS_MEASURED, words, key=lambda word: len(word["text"]))


def _runs(node: SyntaxTreeNode, styles: tuple[str, ...] = ()) -> Iterator[Run]:
    for child in node.children:
        if child.type in ("softbreak", "hardbreak"):
            yield {"text": " " if child.type == "softbreak" else "\n", "styles": styles}
        elif child.type == "code_inline":
            yield {"text": child.content, "styles": (*styles, "code")}
        elif child.type == "text":
            for at, part in enumerate(_FORM_MARK.split(child.content)):
                mark = ("tick" if part == "[ ]" else "blank",) if at % 2 else ()
                if part:
                    yield {"text": part, "styles": (*styles, *mark)}
        else:
            yield from _runs(child, (*styles, child.type))
