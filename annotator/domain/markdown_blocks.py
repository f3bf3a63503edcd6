"""Markdown as it is read: its paragraphs, headings, list items and table rows, as styled words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

# Markup in the text stays text, and the content policy would block a picture from elsewhere.
MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")

_STYLES = {
    "strong": "strong",
    "heading": "strong",
    "th": "strong",
    "em": "em",
    "blockquote": "em",
    "code_inline": "code",
    "code_block": "code",
    "fence": "code",
}
BLOCK_TYPES = ("paragraph", "heading", "tr", "code_block", "fence")


@dataclass(frozen=True)
class Word:
    text: str  # with the space after it
    style: tuple[str, ...] = ()  # HTML tags, of "strong", "em" and "code"


@dataclass(frozen=True)
class Block:
    words: tuple[Word, ...]
    is_heading: bool

    @property
    def text(self) -> str:
        return "".join(each.text for each in self.words)


def markdown_blocks(text: str) -> list[Block]:
    blocks = [x for x in SyntaxTreeNode(MARKDOWN.parse(text)).walk() if x.type in BLOCK_TYPES]
    return [Block((*_marker(each), *_words(each)), each.type == "heading") for each in blocks]


def _marker(block: SyntaxTreeNode) -> list[Word]:
    """The bullet or number before the first block of a list item."""
    item = block.parent
    if item is None or item.type != "list_item" or item.children[0] is not block:
        return []
    return [Word(f"{item.info}. " if item.info else "• ")]


def _words(block: SyntaxTreeNode) -> Iterator[Word]:
    """Line breaks are spaces, so that wrapping lines anew changes no word."""
    for style, alike in groupby(_stretches(block), key=lambda each: each.style):
        text = "".join(each.text for each in alike)
        yield from (Word(each, style) for each in re.findall(r"\S+\s*|\s+", text))


def _stretches(block: SyntaxTreeNode) -> Iterator[Word]:
    for node in block.walk():
        if node.type in ("th", "td") and node.previous_sibling:
            yield Word(" · ")
        elif node.type in ("softbreak", "hardbreak"):
            yield Word(" ", _style(node))
        elif node.type in ("text", "code_inline", "code_block", "fence"):
            yield Word(node.content, _style(node))


def _style(node: SyntaxTreeNode | None) -> tuple[str, ...]:
    tags = set()
    while node is not None:
        tags.add(_STYLES.get(node.type, ""))
        node = node.parent
    return tuple(sorted(tags - {""}))
