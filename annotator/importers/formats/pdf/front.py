"""The front of a paper: its title, byline and abstract, and where its body starts."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import dropwhile, takewhile

from annotator.importers.formats.pdf.credits import find_authors
from annotator.importers.formats.pdf.headings import is_named_heading, looks_like_heading
from annotator.importers.formats.pdf.lines import RAISE, Line, make_line, same_size
from annotator.importers.formats.pdf.passages import Body, TextBlock, is_paragraph
from annotator.importers.formats.pdf.title import (
    find_subtitle,
    find_title,
    is_phrase,
    repeats,
    vocabulary,
    without_translation,
)
from annotator.importers.formats.pdf.wording import (
    DEPOSIT,
    IMPRINT,
    LEADS_TO_PAGE,
    SECTION_NUMBER,
    abstract_label,
    names_opening,
    opens_keywords,
)

_FRONT_PAGES = 4
_LONGEST_ABSTRACT = 3000
_SAMPLE = 120  # passages, which show the words that a paper uses
_FIRST_NUMBER = re.compile(r"(?:§? ?1\.?|I\.) [^\W\d]")


@dataclass(frozen=True, slots=True)
class Front:
    title: list[Line]
    subtitle: list[Line]
    byline: list[TextBlock]  # what stands between the title and the abstract or body
    abstract: list[TextBlock]
    body: list[TextBlock]
    unread: list[TextBlock]  # in the type of the text, but before the body and in no abstract


def split_front(passages: list[TextBlock], body: Body, stated_title: str) -> Front:
    passages = _without_contents(passages)
    pages = sorted({passage.page for passage in passages})[:_FRONT_PAGES]
    opening = list(takewhile(lambda passage: passage.page in pages, passages))
    title = find_title(opening, body, stated_title)
    again = [p for p in opening if title and p not in title and repeats(p, title)]
    under_title = opening.index(title[-1]) + 1 if title else 0
    after = max(under_title, _past_cover(opening, again))
    start = _body_start(opening, after, body)
    abstracts = _labelled_abstracts(opening, after, body) or [
        _bare_abstract(opening, after, start, body)
    ]
    byline_end = start
    if abstracts[0]:
        byline_end = opening.index(abstracts[0][0])
        start = _body_start(opening, opening.index(abstracts[-1][-1]) + 1, body)
    early = passages[start : start + min(_SAMPLE, (len(passages) - start) // 2 + 1)]
    words = vocabulary(early)
    # Of an abstract and its translations, the one in the paper's language.
    abstract = max(abstracts, key=lambda each: len(vocabulary(each) & words))
    phrases, byline = _from_authors(opening[under_title:byline_end], words | vocabulary(opening))
    words |= vocabulary(abstract)
    subtitle = find_subtitle(title, phrases, body, words) if title else []
    if title and not find_authors(byline):  # the authors may have a column left of the title
        before = opening[: opening.index(title[0])]
        left = [p for p in before if p.box.right < title[0].box.left]
        under = [p for p in left if p.font.bold and p.box.top > title[0].box.bottom]
        byline = [p for p in left if p.size > body.size or p in under] or _above(
            title, before, words
        )
    beside = _beside_byline(byline, opening[byline_end:]) if title else []
    if beside:
        byline = sorted(byline + beside, key=lambda p: (p.page, round(p.box.top / 4), p.box.left))
    rest = [p for p in passages[start:] if p not in beside and p not in again]
    lines = without_translation([line for passage in title for line in passage.lines], words)
    taken = {passage for each in abstracts for passage in each}
    unread = [p for p in opening[after:start] if p not in taken and p.font == body.font]
    return Front(lines, subtitle, byline, abstract, rest, unread)


def _without_contents(passages: list[TextBlock]) -> list[TextBlock]:
    """Less the pages that are given over to a table of contents."""
    lines = [line for passage in passages for line in passage.lines]
    leading = Counter(
        x.page for x in lines if x.text[-1].isdigit() and LEADS_TO_PAGE.search(x.text)
    )
    if not leading:
        return passages
    sizes = Counter(line.page for line in lines)
    worded = {p.page for p in passages if len(p.lines) > 2 and p.is_closed and p.is_prose}
    pages = {page for page, count in leading.items() if count > max(3, 0.4 * sizes[page])}
    pages -= {passages[0].page, *worded}
    return [passage for passage in passages if passage.page not in pages]


def _past_cover(opening: list[TextBlock], again: list[TextBlock]) -> int:
    """Where the paper begins, behind a sheet that a repository has put before it. Else 0."""
    cover = [passage for passage in opening if passage.page == opening[0].page]
    if not again or again[0] in cover or not any(DEPOSIT.search(p.text) for p in cover):
        return 0
    return 0 if any(abstract_label(p.text) for p in cover) else opening.index(again[0]) + 1


def _from_authors(
    byline: list[TextBlock], words: set[str]
) -> tuple[list[TextBlock], list[TextBlock]]:
    """What stands above the authors, and the rest. A subtitle may have the look of a name."""
    for index, passage in enumerate(byline[:6]):
        names = find_authors([passage])
        ends_phrase = len(names) == 1 and index and _runs_on(byline[index - 1], passage)
        if names and not is_phrase(passage, words):
            if ends_phrase and find_authors(byline[index + 1 : index + 2]):
                continue
            return byline[:index], byline[index:]
    return [], byline


def _runs_on(above: TextBlock, passage: TextBlock) -> bool:
    """As the last line of a translated title does, under a long one in the same type."""
    last, line = above.lines[-1], passage.lines[0]
    alike = (last.size, last.font) == (line.size, line.font)
    return alike and len(last.words) > 5 and 0 < line.y - last.y < 1.7 * line.size


def _above(title: list[TextBlock], before: list[TextBlock], words: set[str]) -> list[TextBlock]:
    """Many journals of the humanities, and Russian ones, put the authors over the title."""
    near = [p for p in before[-6:] if 0 < title[0].box.top - p.box.bottom < 8 * title[0].size]
    named = [p for p in near if p.page == title[0].page and find_authors([p])]
    named = [p for p in named if p.size < title[0].size and not is_phrase(p, words)]
    return [p for p in named if (p.size, p.font) == (named[-1].size, named[-1].font)]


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
        if _is_body_paragraph(passage, body):
            while index > after and _heads(opening[index - 1], opening[index], body):
                index -= 1
            return index
    return after


def _is_body_paragraph(passage: TextBlock, body: Body) -> bool:
    in_type = same_size(passage.size, body.size) and passage.font == body.font
    return in_type and is_paragraph(passage)


def _is_introduction(passage: TextBlock) -> bool:
    return bool(names_opening(passage.text)) and not passage.tabular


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


def _labelled_abstracts(opening: list[TextBlock], after: int, body: Body) -> list[list[TextBlock]]:
    """The first, and the translations that follow it before the body starts."""
    abstracts: list[list[TextBlock]] = []
    index = after
    while index < len(opening) and not _is_introduction(passage := opening[index]):
        if _is_first_section(passage, opening[index + 1 : index + 3], body):
            break
        label = abstract_label(passage.text)
        if label and (not abstracts or _is_translation(passage)):
            if not (alone := label == passage.text):
                opening[index] = _without_label(passage, label)
            following = _past_margin(passage, opening[index + 1 :]) if alone else opening[index:]
            if not (abstract := _abstract_from(following, body)):
                break
            abstracts.append(abstract)
            index = opening.index(abstract[-1])
        elif abstracts and len(passage.lines) > 4 and _is_body_paragraph(passage, body):
            break
        index += 1
    return abstracts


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
    first = next((passage for passage in passages[:12] if is_paragraph(passage)), None)
    if first is None:
        return []
    abstract: list[TextBlock] = []
    start = passages.index(first)
    structured = start > 0 and looks_like_heading(passages[start - 1], body)
    structured = structured and passages[start - 1].size < 1.15 * first.size
    for passage in passages[start - structured :]:
        last = abstract[-1] if abstract else passage
        ends = opens_keywords(passage.text) or (abstract and _is_translation(passage))
        if ends and passage.size > 0.85 * first.size:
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
            elif last.is_closed or names_opening(passage.text):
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


def _is_translation(passage: TextBlock) -> bool:
    """Whether it opens another abstract. A "Summary" may be a part of the same one."""
    label = abstract_label(passage.text)
    return bool(label) and "summary" not in label.lower()


def _bare_abstract(opening: list[TextBlock], after: int, start: int, body: Body) -> list[TextBlock]:
    """With no label, an abstract is the most prominent long paragraph before the body."""
    candidates = [
        passage
        for passage in opening[after:start]
        if is_paragraph(passage) and len(passage.text) > 250 and passage.size > 0.75 * body.size
    ]
    if candidates:
        best = max(candidates, key=lambda passage: round(passage.size))
        return _abstract_from(opening[opening.index(best) : start], body)
    # In the body's own type, it is what precedes the introduction, or is wider than the text.
    abstract: list[TextBlock] = []
    for passage in opening[start:]:
        if names_opening(passage.text):
            return abstract if any(map(is_paragraph, abstract)) else []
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
