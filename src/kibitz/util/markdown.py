"""Parses a rulebook's Markdown. HTML and images are treated as plain text."""

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")


def parse_markdown(text: str) -> SyntaxTreeNode:
    return SyntaxTreeNode(_PARSER.parse(text))
