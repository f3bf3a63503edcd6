"""Passages joined into paragraphs across columns, pages and whatever is printed between them."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, replace

from annotator.domain.language import listed
from annotator.importers.draft import FORMULA, Block, Heading
from annotator.importers.formats.pdf.headings import heading_levels, style_of
from annotator.importers.formats.pdf.lines import RAISE, Line
from annotator.importers.formats.pdf.passages import TextBlock, has_room, opens_item, right_edge
from annotator.importers.formats.pdf.roles import Part, Role
from annotator.importers.formats.pdf.spelling import Speller
from annotator.importers.formats.pdf.wording import (
    APPENDIX,
    BULLET,
    CAPTION,
    EQUATION_NUMBER,
    EXAMPLE_NUMBER,
    IMPRINT,
    LIST_ITEM,
    SECTION_NUMBER,
    names_opening,
)
from annotator.importers.headings import heading_kind


@dataclass(frozen=True, slots=True)
class _Group:
    role: Role
    passages: list[TextBlock]

    @property
    def lines(self) -> list[Line]:
        return [line for passage in self.passages for line in passage.lines]

    @property
    def is_code(self) -> bool:
        return self.role == "example" and self.passages[0].font.code


def flow(
    parts: list[Part], speller: Speller, late: Container[TextBlock] = ()
) -> list[Heading | Block]:
    """What interrupts a paragraph on the page comes after it. `late` follows the references."""
    groups = _groups(parts)
    titled = [group for group in groups if group.role in ("heading", "run-in")]
    headings = _headings(titled, speller, late)
    content: list[Heading | Block] = []
    for group in groups:
        if group.role == "heading" or group.role == "run-in":
            content.append(next(headings))
        elif group.role == "table" or group.role == "formula" or group.is_code:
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


def _headings(
    groups: list[_Group], speller: Speller, late: Container[TextBlock]
) -> Iterator[Heading]:
    """Back matter takes in its subsections, and an appendix after the references all the rest."""
    titles = [speller.text(group.lines).strip("■ ").rstrip(".:—") for group in groups]
    styles = [style_of(each.passages[0]) if each.role == "heading" else None for each in groups]
    levels = heading_levels(list(zip(titles, styles, strict=True)))
    back_level, appended = None, False
    for group, title, level in zip(groups, titles, levels, strict=True):
        kind = heading_kind(title)
        # No list was found under the one, and the other heads a box, after which the text goes on.
        apart = group is groups[0] or group.passages[0] in late
        at_end = group is groups[-1] and title.lower() not in listed("sections", "closing")
        if kind == "references" or (kind == "abstract" and not (apart or at_end)):
            kind = "body"
        appended = appended or (group.passages[0] in late and bool(APPENDIX.match(title)))
        inside = back_level is not None and level > back_level and not names_opening(title)
        if not inside:
            back_level = level if kind == "back" else None
        if kind != "body" and not SECTION_NUMBER.match(title):
            level = 1
        yield Heading(title, level, "back" if inside or appended else kind)


def _groups(parts: list[Part]) -> list[_Group]:
    groups: list[_Group] = []
    paragraph: _Group | None = None
    formula: _Group | None = None  # the first since the latest text; or a piece of code
    for part in parts:
        role, passage = part.role, part.passage
        if role == "text" and paragraph and formula and _holds(paragraph, formula, passage):
            paragraph.passages.extend([_placeholder(formula), passage])
        elif (
            role == "text"
            and paragraph
            and not (formula and _ends_in_code(paragraph, formula) and passage.text[0] != "(")
            and _carries_on(paragraph.passages[-1], passage, groups[-1].role)
        ):
            paragraph.passages.append(passage)
        elif groups and role == groups[-1].role and _extends(groups[-1], passage):
            groups[-1].passages.append(passage)
        else:
            groups.append(_Group(role, [passage]))
            if role in ("text", "heading", "run-in"):
                paragraph = groups[-1] if role == "text" else None
        if role == "text":
            formula = None
        elif role == "formula" or groups[-1].is_code:
            formula = formula or groups[-1]
    return groups


def _holds(paragraph: _Group, formula: _Group, below: TextBlock) -> bool:
    """Whether a sentence goes on under a displayed formula, as with "where x is the hour"."""
    if not below.opens_in_mid_sentence or LIST_ITEM.match(below.text):
        return False
    above = paragraph.passages[-1]
    last, first = above.lines[-1], below.lines[0]
    if _is_close_over(last, formula.lines[0]):
        return last.text[-1] != "-"
    # At the head of a column, it may as well be the lettering of a figure.
    announced = above.is_closed or last.text[-1] == ":" or has_room(last, first, above.column[1])
    return announced and _is_close_over(formula.lines[-1], first)


def _ends_in_code(paragraph: _Group, display: _Group) -> bool:
    """Code at the head of a column is a figure, which a sentence may pass."""
    return display.is_code and _is_close_over(paragraph.lines[-1], display.lines[0])


def _is_close_over(above: Line, line: Line) -> bool:
    return above.page == line.page and 0 < line.y - above.y < 4 * max(above.size, line.size)


def _placeholder(formula: _Group) -> TextBlock:
    """What stands for it in its sentence, as in the other formats."""
    ends = (line.text.rpartition(" ")[2] for line in formula.lines)
    numbers = list(filter(EQUATION_NUMBER.match, ends))
    text = f"[formula {numbers[0][1:-1]}]" if len(numbers) == 1 else FORMULA
    text = "[code]" if formula.is_code else text
    first = formula.passages[0]
    return replace(first, lines=[replace(first.lines[0], text=text, marked=text)])


def _carries_on(above: TextBlock, below: TextBlock, between: Role) -> bool:
    last, first = above.lines[-1], below.lines[0]
    full = not has_room(last, first, right_edge(above.box, above.column))
    if BULLET.match(first.text) and (first.text[0] not in "–-*" or not full):
        return False
    in_list = above.box is below.box and LIST_ITEM.match(above.text)
    ended = above.is_closed or last.text[-1] in ":;" or not full
    if opens_item(first, last) and (ended or in_list):
        return False
    if not above.is_closed:
        return (
            (full and last.text[-1] != ":")
            or not first.text[0].isalpha()
            or below.opens_in_mid_sentence
            or (full and below.indent < 0.5 and between != "formula")
        )
    turned = first.page != last.page or first.y < last.y
    indented = first.left > min(line.left for line in below.lines) + 0.5 * first.size or (
        len(below.lines) == 1 and below.indent > 0.5
    )
    return (
        full
        and not indented
        and (turned or below.opens_in_mid_sentence or last.text.endswith(" al."))
    )


def _extends(group: _Group, passage: TextBlock) -> bool:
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
            last.box is passage.box or not (last.is_closed or IMPRINT.match(passage.text))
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
