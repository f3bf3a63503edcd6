"""What the charts share. They need no style sheet, so they are the same in a page and in a file."""

from collections.abc import Callable, Mapping, Sequence
from math import ceil

from lxml import etree

from annotator.exploring.svg import Element, add, new_drawing
from annotator.exploring.typesetting import shorten, width, wrap

# The address of what is behind a bar. A chart for a file has none.
Address = Callable[[Mapping[str, str]], str]

WIDTH, INK = 800, "currentColor"
TEXT, SMALL = 13, 11  # sizes of type
LONGEST_NAME = 190


def new_chart(title: str) -> Element:
    drawing = new_drawing(fill=INK, font_family="Arial, Helvetica, sans-serif", font_size=TEXT)
    add(drawing, "title", title)
    return drawing


def finished(drawing: Element, height: int, note: str = "", across: int = WIDTH) -> str:
    """The note goes underneath."""
    for start, end in wrap(note, SMALL, WIDTH - 16):
        height += 15
        add(drawing, "text", note[start:end], x=8, y=height - 4, font_size=SMALL)
    size = {"viewBox": f"0 0 {across} {height}", "width": str(across), "height": str(height)}
    drawing.attrib.update(size)
    return etree.tostring(drawing, encoding="unicode")


def room_for(names: Sequence[str]) -> int:
    return ceil(min(max(width(name, TEXT, bold=True) for name in names), LONGEST_NAME)) + 16


def add_name(parent: Element, name: str, right: int, y: float, **look: object) -> None:
    text = shorten(name, TEXT, LONGEST_NAME, bold=True)
    add(parent, "text", text, x=right - 10, y=y + 4, text_anchor="end", **look)
