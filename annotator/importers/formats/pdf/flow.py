"""Passages joined into paragraphs across columns, pages and whatever is printed between them."""

from dataclasses import dataclass

from annotator.importers.draft import Block, Heading
from annotator.importers.formats.pdf.headings import heading_levels, style_of
from annotator.importers.formats.pdf.lines import RAISE, Line
from annotator.importers.formats.pdf.passages import Passage, has_room, right_edge
from annotator.importers.formats.pdf.roles import Part, Role
from annotator.importers.formats.pdf.spelling import Speller
from annotator.importers.formats.pdf.wording import (
    BULLET,
    CAPTION,
    EXAMPLE_NUMBER,
    LIST_ITEM,
    SECTION_NUMBER,
)
from annotator.importers.headings import heading_kind


@dataclass(frozen=True, slots=True)
class _Group:
    role: Role
    passages: list[Passage]

    @property
    def lines(self) -> list[Line]:
        return [line for passage in self.passages for line in passage.lines]


def flow(parts: list[Part], speller: Speller) -> list[Heading | Block]:
    """What interrupts a paragraph on the page comes after it."""
    groups = _groups(parts)
    headings = [
        (
            speller.text(group.lines).strip("■ ").rstrip(".:—"),
            style_of(group.passages[0]) if group.role == "heading" else None,
        )
        for group in groups
        if group.role in ("heading", "run-in")
    ]
    titles = iter(zip(headings, heading_levels(headings), strict=True))
    content: list[Heading | Block] = []
    for group in groups:
        if group.role == "heading" or group.role == "run-in":
            (title, _), level = next(titles)
            back = heading_kind(title) == "back"
            top = back and not SECTION_NUMBER.match(title)
            content.append(Heading(title, 1 if top else level, "back" if back else "body"))
        elif group.role == "table" or group.role == "formula":
            content.append(Block(_rows(group, speller), group.role))
        elif group.role == "example" and EXAMPLE_NUMBER.match(group.passages[0].text):
            content.append(Block(_rows(group, speller), "example"))
        else:
            text, raised = speller.join(group.lines)
            bullet = BULLET.match(text)
            cut = bullet.end() if bullet and raised[:1] != ((0, 1),) else 0
            spans = tuple((start - cut, end - cut) for start, end in raised if start >= cut)
            content.append(Block(text[cut:], group.role, raised=spans))
    return content


def _groups(parts: list[Part]) -> list[_Group]:
    groups: list[_Group] = []
    paragraph: _Group | None = None
    for part in parts:
        role, passage = part.role, part.passage
        if (
            role == "text"
            and paragraph
            and _carries_on(paragraph.passages[-1], passage, groups[-1].role)
        ):
            paragraph.passages.append(passage)
        elif groups and role == groups[-1].role and _extends(groups[-1], passage):
            groups[-1].passages.append(passage)
        else:
            groups.append(_Group(role, [passage]))
            if role in ("text", "heading", "run-in"):
                paragraph = groups[-1] if role == "text" else None
    return groups


def _carries_on(above: Passage, below: Passage, between: Role) -> bool:
    last, first = above.lines[-1], below.lines[0]
    full = not has_room(last, first, right_edge(above.box, above.column))
    if BULLET.match(first.text) and (first.text[0] not in "–-*" or not full):
        return False
    in_list = above.box is below.box and LIST_ITEM.match(above.text)
    ended = above.is_closed or last.text[-1] in ":;" or not full
    if LIST_ITEM.match(first.text) and (ended or in_list):
        return False
    if not above.is_closed:
        return (
            (full and last.text[-1] != ":")
            or not first.text[0].isupper()
            or (full and below.indent < 0.5 and between != "formula")
        )
    turned = first.page != last.page or first.y < last.y
    indented = first.left > min(line.left for line in below.lines) + 0.5 * first.size or (
        len(below.lines) == 1 and below.indent > 0.5
    )
    return (
        full and not indented and (turned or first.text[0].islower() or last.text.endswith(" al."))
    )


def _extends(group: _Group, passage: Passage) -> bool:
    last = group.passages[-1]
    if last.page != passage.page:
        return False
    if group.role == "heading":  # broken by hand
        numbered = SECTION_NUMBER.match(last.text) and not SECTION_NUMBER.match(passage.text)
        alike = last.box is passage.box and last.font == passage.font
        return bool(numbered) and alike and last.text.isupper() == passage.text.isupper()
    if group.role == "caption":
        return not CAPTION.match(passage.text)
    if group.role == "footnote":
        return passage.lines[0].marked[0] != RAISE and (
            last.box is passage.box or not last.is_closed
        )
    return group.role in ("table", "formula", "example")


def _rows(group: _Group, speller: Speller) -> str:
    """Cells read across, since the order of a page's columns would read a table downwards."""
    rows: list[list[Line]] = []
    for line in sorted(group.lines, key=lambda line: line.y):
        if not rows or line.y - rows[-1][0].y > 0.5 * line.size:
            rows.append([])
        rows[-1].append(line)
    between = " | " if group.role == "table" else " "
    return "\n".join(
        between.join(speller.text([cell]) for cell in sorted(row, key=lambda line: line.left))
        for row in rows
    )
