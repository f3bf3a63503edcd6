"""The front of a paper: its title, authors, year, DOI and abstract, and where its body starts."""

import re
from dataclasses import dataclass, replace
from itertools import dropwhile

from annotator.importers.formats.pdf.credits import find_authors
from annotator.importers.formats.pdf.headings import is_named_heading, looks_like_heading
from annotator.importers.formats.pdf.lines import RAISE, Line, make_line, same_size
from annotator.importers.formats.pdf.passages import Body, TextBlock
from annotator.importers.formats.pdf.wording import (
    ABSTRACT,
    CAPTION,
    IMPRINT,
    KEYWORDS,
    OPENING_HEADING,
    SECTION_NUMBER,
)

_FRONT_PAGES = 4
_LONGEST_ABSTRACT = 3000
_FIRST_NUMBER = re.compile(r"(?:1\.?|I\.) [^\W\d]")
_NOT_A_TITLE = re.compile(
    r"(?i)(?:the )?(?:\w+ ){0,2}(?:journal|proceedings|transactions) (?:of|on)\b|arxiv:|www\.|http"
    r"|(?:original |research |review |regular )+(?:article|paper|research)$|contents lists"
)


@dataclass(frozen=True, slots=True)
class Front:
    title: list[Line]
    byline: list[TextBlock]  # what stands between the title and the abstract or body
    abstract: list[TextBlock]
    body: list[TextBlock]


def split_front(passages: list[TextBlock], body: Body, stated_title: str) -> Front:
    opening = [passage for passage in passages if passage.page < passages[0].page + _FRONT_PAGES]
    title = _title(opening, body, stated_title)
    after = opening.index(title[-1]) + 1 if title else 0
    start = _body_start(opening, after, body)
    abstract = _labelled_abstract(opening, after, body) or _bare_abstract(
        opening, after, start, body
    )
    byline_end = start
    if abstract:
        byline_end = opening.index(abstract[0])
        start = _body_start(opening, opening.index(abstract[-1]) + 1, body)
    lines = [line for passage in title for line in passage.lines]
    byline = opening[after:byline_end]
    if title and not find_authors(byline):  # the authors may have a column left of the title
        before = opening[: opening.index(title[0])]
        left = [p for p in before if p.box.right < title[0].box.left]
        under = [p for p in left if p.font.bold and p.box.top > title[0].box.bottom]
        byline = [p for p in left if p.size > body.size or p in under]
    beside = _beside_byline(byline, opening[byline_end:]) if title else []
    if beside:
        byline = sorted(byline + beside, key=lambda p: (p.page, round(p.box.top / 4), p.box.left))
    rest = [p for p in passages[start:] if p not in beside and not _repeats(p, title)]
    return Front(lines, byline, abstract, rest)


def _beside_byline(byline: list[TextBlock], later: list[TextBlock]) -> list[TextBlock]:
    """Authors set in a grid share the text's gutter, so some are read with its second column."""
    rows = [passage.lines[0] for passage in byline if find_authors([passage])]
    return [
        passage
        for passage in later
        if not passage.is_prose
        and any(
            row.page == passage.page
            and row.right < passage.box.left
            and abs(row.y - passage.lines[0].y) < 2
            and row.words[0].font == passage.lines[0].words[0].font
            for row in rows[:40]
        )
    ]


def _letters(text: str) -> str:
    return re.sub(r"\W+", "", text).lower()


def _repeats(passage: TextBlock, title: list[TextBlock]) -> bool:
    """Manuscripts give their title again above the text."""
    if not title or passage.page > title[0].page + _FRONT_PAGES or len(passage.lines) > 4:
        return False
    return _letters(passage.text) == _letters("".join(part.text for part in title))


def _title(opening: list[TextBlock], body: Body, stated: str) -> list[TextBlock]:
    """The one that the file's properties name, or else the largest phrase on the first page."""
    groups: list[list[TextBlock]] = []
    for passage in opening:
        if passage.page > opening[0].page + 1:
            break
        last = groups[-1][-1] if groups else None
        if (
            last
            and last.page == passage.page
            and same_size(last.size, passage.size)
            and (passage.size > 1.15 * body.size or last.font == passage.font != body.font)
            and 0 < passage.lines[0].y - last.lines[-1].y < 2.1 * passage.size
        ):
            groups[-1].append(passage)
        else:
            groups.append([passage])

    def merit(group: list[TextBlock]) -> tuple[bool, bool, bool, float, bool]:
        text, first = " ".join(passage.text for passage in group), group[0]
        named = len(stated) > 15 and _letters(text).startswith(_letters(stated)[:60])
        following = opening[opening.index(group[-1]) + 1 :][:1]
        long = len(text.split()) > 2 or (
            (first.size > 1.3 * body.size or first.font.bold) and bool(find_authors(following))
        )
        masthead = _NOT_A_TITLE.match(text) or any("homepage" in p.text for p in following)
        phrase = long and len(text) < 400 and not masthead
        size = max(first.size, body.size)
        return (
            named and first.size >= body.size,
            first.page == opening[0].page,
            phrase,
            size,
            first.font.bold,
        )

    candidates = [
        group
        for group in groups
        if len(_letters(group[0].text)) > 3
        and not is_named_heading(group[0])
        and group[0].size > 0.95 * body.size
        and not (
            same_size(group[0].size, body.size)
            and (group[0].text[-1] == "." or len(group[0].lines) > 3)
        )
    ]
    best = max(candidates, key=merit, default=[])
    if best and best[0].size < 1.1 * body.size:
        # Type that does not stand out is a title only above the text.
        above = opening[: opening.index(best[0])]
        if any(_is_paragraph(p) and same_size(p.size, body.size) for p in above):
            return []
    return best


def _is_paragraph(passage: TextBlock) -> bool:
    # With keywords beside it, an abstract looks like a table's cell, but for its long lines.
    prose = passage.is_prose or (passage.is_wordy and len(passage.lines[0].words) > 10)
    sentences = prose and (len(passage.lines) > 2 or passage.is_closed)
    return (
        sentences
        and not IMPRINT.match(passage.text)
        and not KEYWORDS.match(passage.text)
        and not CAPTION.match(passage.text)
    )


def _body_start(opening: list[TextBlock], after: int, body: Body) -> int:
    """The first section, or else the first paragraph in the body's type with its headings."""
    for index in range(after, len(opening)):
        passage = opening[index]
        if (
            _is_introduction(passage)
            and passage.size > 0.85 * body.size
            and any(p.is_prose for p in opening[index + 1 : index + 4])
        ):
            return index
        if _is_first_section(passage, opening[index + 1 : index + 3], body):
            return index
        if (
            _is_paragraph(passage)
            and same_size(passage.size, body.size)
            and passage.font == body.font
        ):
            while index > after and _heads(opening[index - 1], opening[index], body):
                index -= 1
            return index
    return after


def _is_introduction(passage: TextBlock) -> bool:
    return bool(OPENING_HEADING.fullmatch(passage.text)) and not passage.tabular


def _is_first_section(passage: TextBlock, following: list[TextBlock], body: Body) -> bool:
    """Whatever its name, and however short the paragraph under it."""
    return (
        bool(_FIRST_NUMBER.match(passage.text))
        and (passage.font.bold or passage.size > 1.1 * body.size)
        and not passage.tabular
        and looks_like_heading(passage, body)
        and any(p.is_prose and p.font == body.font for p in following)
    )


def _heads(heading: TextBlock, passage: TextBlock, body: Body) -> bool:
    near = 0 < passage.lines[0].y - heading.lines[-1].y < 3.5 * passage.size
    return (
        near
        and looks_like_heading(heading, body)
        and heading.text.count(",") < 2
        and RAISE not in heading.lines[0].marked
    )


def _labelled_abstract(opening: list[TextBlock], after: int, body: Body) -> list[TextBlock]:
    for index in range(after, len(opening)):
        passage = opening[index]
        label = ABSTRACT.match(passage.text)
        if _is_introduction(passage):
            break
        if not label or passage.text[0].islower():
            continue
        if label.end() == len(passage.text):
            return _abstract_from(_past_margin(passage, opening[index + 1 :]), body)
        if not passage.text[label.end()].islower():
            opening[index] = _without_label(passage, label[0])
            return _abstract_from(opening[index:], body)
    return []


def _past_margin(label: TextBlock, following: list[TextBlock]) -> list[TextBlock]:
    """Notes in the left margin may be read between a label and what stands under it."""
    return list(
        dropwhile(lambda p: p.page == label.page and p.box.right < label.box.left, following)
    )


def _without_label(passage: TextBlock, label: str) -> TextBlock:
    first, *rest = passage.lines
    words, length = list(first.words), len(label.replace(" ", ""))
    while words and length > 0:
        word = words.pop(0)
        if len(word.text) > length:
            words.insert(0, replace(word, text=word.text[length:]))
        length -= len(word.text)
    return replace(passage, lines=[make_line(words, first.page), *rest] if words else rest)


def _abstract_from(passages: list[TextBlock], body: Body) -> list[TextBlock]:
    """The paragraphs in one type from here on, with the headings of a structured abstract."""
    first = next((passage for passage in passages[:12] if _is_paragraph(passage)), None)
    if first is None:
        return []
    abstract: list[TextBlock] = []
    start = passages.index(first)
    structured = start > 0 and looks_like_heading(passages[start - 1], body)
    structured = structured and passages[start - 1].size < 1.15 * first.size
    for passage in passages[start - structured :]:
        last = abstract[-1] if abstract else passage
        if KEYWORDS.match(passage.text) and passage.size > 0.85 * first.size:
            break
        if (
            looks_like_heading(passage, body)
            and not (
                passage.font == first.font
                and same_size(passage.size, first.size)
                and passage.is_closed
            )
            and not (passage.box is last.box and not last.is_closed and passage is not last)
        ):
            model = abstract[0] if abstract else passage
            again = any(other.text == passage.text for other in abstract)
            if (
                structured
                and not again
                and (passage.size, passage.font) == (model.size, model.font)
                and not SECTION_NUMBER.match(passage.text)
            ):
                abstract.append(passage)
            elif last.is_closed or OPENING_HEADING.fullmatch(passage.text):
                break
        elif same_size(passage.size, first.size) and not IMPRINT.match(passage.text):
            far = (
                passage.page != last.page
                or not 0 < passage.lines[0].y - last.lines[-1].y < 3.2 * passage.size
            )
            changed = passage.font != first.font and passage.is_prose and len(passage.lines) > 2
            if last.is_closed and passage is not first and ((far and not structured) or changed):
                break
            abstract.append(passage)
    return abstract


def _bare_abstract(opening: list[TextBlock], after: int, start: int, body: Body) -> list[TextBlock]:
    """With no label, an abstract is the most prominent long paragraph before the body."""
    candidates = [
        passage
        for passage in opening[after:start]
        if _is_paragraph(passage) and len(passage.text) > 250 and passage.size > 0.75 * body.size
    ]
    if candidates:
        best = max(candidates, key=lambda passage: round(passage.size))
        return _abstract_from(opening[opening.index(best) : start], body)
    # In the body's own type, it is what precedes the introduction, or is wider than the text.
    abstract: list[TextBlock] = []
    for passage in opening[start:]:
        if OPENING_HEADING.fullmatch(passage.text):
            return abstract
        if (
            same_size(passage.size, body.size)
            and passage.is_prose
            and not IMPRINT.match(passage.text)
        ):
            width = passage.column[1] - passage.column[0]
            if (
                abstract
                and abstract[-1].is_closed
                and passage.page == abstract[0].page
                and abstract[0].box.right - abstract[0].box.left > 1.25 * width
            ):
                return abstract
            abstract.append(passage)
        if (
            is_named_heading(passage)
            or sum(len(part.text) for part in abstract) > _LONGEST_ABSTRACT
        ):
            break
    return []
