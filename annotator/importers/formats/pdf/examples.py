"""Finding linguists' numbered examples, which stand in the text but are not its sentences."""

import re

from annotator.importers.formats.pdf.passages import TextBlock
from annotator.importers.formats.pdf.wording import EXAMPLE_NUMBER

# A lettered part, a mark of ungrammaticality, or the translation under a gloss.
_LETTERED = re.compile(r"\(\d+\) (?:a\. |[*?#])")
_TRANSLATION = re.compile(r"‘.*’")


def find_examples(passages: list[TextBlock]) -> set[TextBlock]:
    """Only a paper with some unmistakable example has any: elsewhere "(1)" opens a list's item.

    Examples are numbered through the paper, so a number that starts again opens a list too.
    """
    displays = []
    latest = 0
    for index, passage in enumerate(passages):
        number = EXAMPLE_NUMBER.match(passage.text)
        if number and int(number[1]) > latest and _is_display(passage, passages[index - 1]):
            latest = int(number[1])
            displays.append([passage, *_under(passage, passages[index + 1 : index + 80])])
    if not any(map(_is_unmistakable, displays)):
        return set()
    return {passage for display in displays for passage in display}


def _is_display(passage: TextBlock, before: TextBlock) -> bool:
    """As opposed to a formula's number, or a paragraph that opens with "(2) shows"."""
    hangs = all(line.left > passage.lines[0].left + passage.size for line in passage.lines[1:])
    return hangs and passage.indent < 4 and not (passage.is_formula or before.is_formula)


def _under(first: TextBlock, following: list[TextBlock]) -> list[TextBlock]:
    parts, top, bottom = [], first.lines[0].y - first.size, first.lines[-1].y
    for passage in following:
        set_in = min(line.left for line in passage.lines) > first.lines[0].left + first.size
        near = passage.page == first.page and top < passage.lines[0].y < bottom + 2.2 * first.size
        if not (set_in and near):
            break
        parts.append(passage)
        bottom = max(bottom, passage.lines[-1].y)
    return parts


def _is_unmistakable(display: list[TextBlock]) -> bool:
    lines = [line for passage in display for line in passage.lines]
    glossed = len(lines) > 2 and any(_TRANSLATION.match(line.text) for line in lines)
    return glossed or bool(_LETTERED.match(" ".join(line.text for line in lines[:2])))
