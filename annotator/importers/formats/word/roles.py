"""Telling a Word document's title, headings and captions from its text, with or without styles."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from annotator.domain.paper import ParagraphKind
from annotator.importers.byline import names_in
from annotator.importers.formats.word.paragraphs import WordParagraph
from annotator.importers.headings import heading_kind, is_usual_heading

Role = (
    ParagraphKind | Literal["title", "heading", "author", "date", "abstract", "reference", "none"]
)

_BY_STYLE: dict[str, Role] = {
    r"(article|paper)?title": "title",
    r"authors?(names?)?": "author",
    r"date": "date",
    r"abstract(text|body)?": "abstract",
    r"\w*caption|(figure|table)legend": "caption",
    r"(endnote)?bibliography|references?(item)?": "reference",
    r"toc\w*|subtitle|affiliations?|address|keywords?|header|footer|abstracttitle": "none",
    r"sourcecode|htmlpreformatted": "example",
}
_CAPTION = re.compile(r"(Supplementary )?(Fig(ure|\.)?|Table) ?S?\d+[a-zA-Z]?\s*([.:|–—]|$|[A-Z])")
_NUMBER = re.compile(r"(\d{1,2}(?:\.\d{1,2})*)\.?\s+(?=[^\W\d])")


@dataclass(frozen=True, slots=True)
class Part:
    paragraph: WordParagraph
    role: Role
    level: int = 1


def parts_of(paragraphs: Sequence[WordParagraph]) -> list[Part]:
    sizes: Counter[int] = Counter()
    for each in paragraphs:
        sizes.update(each.sizes)
    usual_size = max(sizes, key=sizes.__getitem__, default=20)
    parts = [_by_style(each) for each in paragraphs]
    styled = sum(each.role == "heading" for each in parts) > 2
    if parts and all(each.role != "title" for each in parts):
        _find_title(parts, usual_size)
    depth, begun = 0, False
    for place, part in enumerate(parts):
        if part.role == "heading":
            depth, begun = part.level, True
        elif part.role == "text" and (level := _level(part.paragraph, usual_size, begun)):
            named = is_usual_heading(part.paragraph.text)
            parts[place] = Part(
                part.paragraph, "heading", depth + 1 if styled and not named else level
            )
            begun = True
        elif part.role == "text":
            begun |= len(part.paragraph.text) > 400 and not names_in(part.paragraph.text)
    return parts


def _by_style(paragraph: WordParagraph) -> Part:
    if paragraph.is_table:
        return Part(paragraph, "table")
    if heading_kind(paragraph.text) == "references":
        return Part(paragraph, "heading")
    if paragraph.in_bibliography:
        return Part(paragraph, "reference")
    name = re.sub(r"[^a-z\d]", "", paragraph.styles[0])
    if role := next((role for form, role in _BY_STYLE.items() if re.fullmatch(form, name)), None):
        return Part(paragraph, "heading" if heading_kind(paragraph.text) == "abstract" else role)
    numbered = re.search(r"heading ?([1-9])", " ".join(paragraph.styles))
    level = int(numbered[1]) if numbered else paragraph.outline_level
    if _CAPTION.match(paragraph.text):
        return Part(paragraph, "caption")
    if level and len(paragraph.text) < 250:
        return Part(paragraph, "heading", level)
    return Part(paragraph, "formula" if paragraph.is_all("formula") else "text")


def _find_title(parts: list[Part], usual_size: int) -> None:
    """The largest of the first few lines, or the first if none is larger."""
    opening = []
    for part in parts[:5]:
        text = part.paragraph.text
        if part.role != "text" or len(text) > 300 or is_usual_heading(text) or _NUMBER.match(text):
            break
        if not text.lower().startswith("running "):
            opening.append(part)
    if opening:
        best = max(opening, key=lambda x: (_size(x.paragraph), x.paragraph.is_all("bold")))
        if _size(best.paragraph) > usual_size or not best.paragraph.text.endswith("."):
            parts[parts.index(best)] = Part(best.paragraph, "title")


def _size(paragraph: WordParagraph) -> int:
    return max(paragraph.sizes, key=paragraph.sizes.__getitem__, default=0)


def _level(paragraph: WordParagraph, usual_size: int, begun: bool) -> int:
    """0 unless it is set apart like a heading. On the title page, names are set apart too."""
    text = paragraph.text
    if len(text) > 120 or paragraph.cited or text.endswith((",", ";")):
        return 0
    number = _NUMBER.match(text)
    strong = paragraph.is_all("bold") or _size(paragraph) > usual_size + 1
    if number and (strong or paragraph.is_all("italic") or (begun and _is_label(text))):
        return number[1].count(".") + 1
    if is_usual_heading(text) and (strong or not text.endswith(".")):
        return 1
    if not begun or (text.endswith(".") and len(text.split()) > 6):
        return 0
    if strong or (text.isupper() and paragraph.letters["all"] > 5):
        return 1 if text.isupper() or paragraph.centred or _size(paragraph) > usual_size + 3 else 2
    return 3 if paragraph.is_all("italic") and _is_label(text) else 0


def _is_label(text: str) -> bool:
    return (
        len(text.split()) <= 9 and not text.endswith((".", ":")) and not re.search(r"\d{4}", text)
    )
