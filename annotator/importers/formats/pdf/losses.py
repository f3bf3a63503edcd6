"""Telling the lead what of the pages' running text is missing from the paper as it was read."""

from collections import Counter
from collections.abc import Sequence

from annotator.domain.wording import counted, first_few
from annotator.importers.draft import FORMULA
from annotator.importers.formats.pdf.captions import table_pages
from annotator.importers.formats.pdf.passages import Body, TextBlock, is_plain
from annotator.importers.formats.pdf.references import Entry
from annotator.importers.formats.pdf.roles import Part
from annotator.importers.formats.pdf.wording import EXAMPLE_NUMBER

_MOST_LOST = 0.07  # of the running text
_LONGEST_ENTRY = 25  # lines
_MOST_NAMED = 8
_REMEDY = "Compare it with the original, and if that matters, replace it by another version."


def loss_warnings(
    passages: Sequence[TextBlock],
    parts: Sequence[Part],
    entries: Sequence[Entry],
    body: Body,
) -> list[str]:
    roles = {line: part.role for part in parts for line in part.passage.lines}
    listed = {line for entry in entries for line in entry.lines[:_LONGEST_ENTRY]}
    pages_of_text = {part.passage.page for part in parts if part.role in ("text", "caption")}
    pages_of_tables = table_pages(part.passage for part in parts if part.role == "caption")
    lost: Counter[int] = Counter()
    read = 0
    for passage in passages:
        # Small type beside the text is notes. With no text on its page, it may be the text itself.
        aside = passage.size < 0.95 * body.size and passage.page in pages_of_text
        role = roles.get(passage.lines[-1])
        display = (
            role == "caption"
            or (role == "table" and passage.page in pages_of_tables)
            or (role == "example" and EXAMPLE_NUMBER.match(passage.text))
        )
        running = len(passage.lines) > 2 and not (aside or display or passage.font.code)
        for line in passage.lines:
            if role == "text":
                read += len(line.text)
            elif running and line not in listed and is_plain(line):
                lost[line.page + 1] += len(line.text)
    warnings = []
    share = lost.total() / ((read + lost.total()) or 1)
    if share > _MOST_LOST:
        worst = sorted(page for page, _ in lost.most_common(_MOST_NAMED))
        warnings.append(
            f"About {share:.0%} of the running text did not become sentences, most of it on "
            f"{_pages(worst)}. {_REMEDY}"
        )
    holes = [line.page + 1 for line in roles for word in line.words if word.text == FORMULA]
    if holes:
        warnings.append(
            f"About {counted(len(holes), 'formula')} on {_pages(sorted(set(holes)))} are pictures "
            f"with no text, and stand as {FORMULA}. {_REMEDY}"
        )
    return warnings


def _pages(numbers: Sequence[int]) -> str:
    return f"page{'s' * (len(numbers) > 1)} {first_few(list(map(str, numbers)), _MOST_NAMED)}"
