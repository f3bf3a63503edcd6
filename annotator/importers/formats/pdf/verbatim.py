"""A PDF's passages in reading order, before any is given a role."""

import re

from annotator.importers.formats.pdf.lines import LOWER, RAISE
from annotator.importers.formats.pdf.pages import read_pages
from annotator.importers.formats.pdf.passages import find_passages
from annotator.importers.formats.pdf.spelling import Speller, restore_ligatures
from annotator.importers.source import Source

_NOTE_MARK = re.compile(rf"(?<=.) ?{RAISE}[\d*∗†‡§]+{LOWER}")


def passages(source: Source) -> list[list[str]]:
    """Twice, running heads included: with what may be the marks of notes, and without."""
    pages = read_pages(source.data, source.limits.pages).pages
    lines = [line for page in pages for line in page]
    restore_ligatures(lines)
    found, _ = find_passages(pages)
    speller = Speller([line for passage in found for line in passage.lines])
    marked = [speller.text(passage.lines) for passage in found]
    for line in lines:
        line.marked = _NOTE_MARK.sub("", line.marked)
    return [marked, [speller.text(passage.lines) for passage in found]]
