"""Taking the marks that call footnotes out of the running text."""

import re

from annotator.importers.formats.pdf.lines import LOWER, RAISE
from annotator.importers.formats.pdf.roles import Part

# The note's own number may stand on the line: "1. The lamps were lit".
_NOTE = re.compile(rf"{RAISE}([^{LOWER}]+){LOWER}|(\d{{1,3}})\.? (?=[A-Z“‘]|http|www)")
# After a short word or a figure, a raised number is more likely an exponent.
_CALL = re.compile(
    rf"(?:(?<=[^\W\d_]{{3}})|(?<=[.,;:?!”’)\]]))(?<!\d\.) ?{RAISE}([\d*∗†‡§]+){LOWER}"
)
_AFTER_A_FIGURE = re.compile(rf"(?<=\d)(?<!\b10)(?<!\b2){RAISE}(\d+){LOWER}")


def remove_note_marks(parts: list[Part]) -> None:
    """A mark goes if a note on its page has it, unless the paper raises its citations too."""
    notes = {
        (line.page, mark[1] or mark[2])
        for part in parts
        if part.role == "footnote"
        for line in part.passage.lines
        if (mark := _NOTE.match(line.marked))
    }
    lines = [line for part in parts if part.role == "text" for line in part.passage.lines]
    calls = [
        (line, mark)
        for line in lines
        if RAISE in line.marked
        for mark in _CALL.findall(line.marked)
    ]
    answered = [(line, mark) for line, mark in calls if (line.page, mark) in notes]
    for line, mark in answered:
        if len(answered) > len(calls) / 2 or not mark.isdecimal():
            call = next(match for match in _CALL.finditer(line.marked) if match[1] == mark)
            line.marked = line.marked[: call.start()] + line.marked[call.end() :]
    # A note that nothing else calls may be called after a number, which its mark would falsify.
    uncalled = notes - {(line.page, mark) for line, mark in answered}
    for line in lines if uncalled and len(answered) >= len(calls) / 2 else ():
        for call in reversed(list(_AFTER_A_FIGURE.finditer(line.marked))):
            if (line.page, call[1]) in uncalled:
                line.marked = line.marked[: call.start()] + line.marked[call.end() :]
