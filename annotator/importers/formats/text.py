"""Reading plain text: a title, headings, paragraphs that may be hard-wrapped, and references."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from annotator.domain.document import Document
from annotator.domain.errors import UserError
from annotator.domain.language import CHINESE, HAN, breaks_unspaced, word_count
from annotator.domain.paper import SectionKind
from annotator.domain.text import decode
from annotator.importers.assemble import assemble
from annotator.importers.byline import names_in
from annotator.importers.citations.names import CAPITAL
from annotator.importers.citations.reference_list import split_references
from annotator.importers.citations.references import LABEL, year_in
from annotator.importers.draft import Block, Draft, Heading
from annotator.importers.headings import (
    caption_words,
    heading_kind,
    heading_level,
    is_usual_heading,
    label_heading,
    run_in_label,
)
from annotator.importers.lexicon import CONTINUERS, OPENERS, Vocabulary
from annotator.importers.normalise import clean
from annotator.importers.prose import reads_as_prose
from annotator.importers.source import Source

_NUMBERED = re.compile(
    r"(?:(\d{1,2}(?:\.\d{1,2})*)\.?|[IVX]{1,4}\.|[A-H](\.\d+)+\.?) (?=[^\W\d_a-zа-я])"
    rf"|[一二三四五六七八九十]{{1,3}}、|\d(?:\.\d{{1,2}})+(?=[{HAN}])"
)
_RULE = re.compile(r"[=_*~-]{3,}")
_ITEM = re.compile(r"[•*·▪–-] |\(?\d{1,2}[.)] [A-Z]")
_CAPTION = re.compile(
    rf"(?={CAPITAL}|[{HAN}])(?:{caption_words('figure')}|{caption_words('table')}) ?S?\d+[a-z]?"
    rf"(?:(?: ?[.:|—–]| -) ?(?:{CAPITAL}|\()|[ ：][{HAN}][^。，]*$)"
)
_FULL_STOP = re.compile(r"""[.!?:。！？：]["”’“»«')\]）]*(?:\d[\d,–-]*|\[[\d, –-]+\])?$""")
_BY = re.compile(r"^(?i:authors?): ?")
_LONGEST_HEADING = 12  # words, or twice as many Chinese characters
_SHORTEST_CHINESE_LINE = 20


@dataclass(frozen=True, slots=True)
class _Line:
    raw: str
    text: str
    opens: bool  # nothing, a blank line or a rule stands above it
    closes: bool  # likewise below
    underlined: bool


def read(source: Source) -> list[Document]:
    text = decode(source.data)
    if "\0" in text:
        raise UserError("it is not plain text. Import the paper in its original format.")
    lines = _lines(text)
    if not lines:
        raise UserError("it has no text. Check that the paper was saved into it.")
    width = _wrapping_width(lines)
    title, authors, start = _front(lines, width)
    end = _end_of_title_page(lines, start) if title else start
    if authors and not lines[start].opens:  # each author heads an address
        authors += tuple(
            name
            for line, below in pairwise(lines[start:end])
            if line.opens and not below.opens
            for name in _people(line.text)
        )
    content, listed = _content(lines[end:], width, Vocabulary(line.text for line in lines))
    addresses = Block(" ".join(line.text for line in lines[start:end]), "footnote")
    years = (year_in(line.text) for line in lines[start:end] if len(line.text.split()) <= 4)
    year = next(filter(None, years), None)
    draft = Draft(title, authors, year, (addresses, *content), split_references(listed))
    paper = assemble(source.id, draft)
    if not paper.sentences:
        raise UserError("it has no running text. Check that the whole paper was saved into it.")
    return [Document(paper, "text")]


def _lines(text: str) -> list[_Line]:
    raws = ["", *text.splitlines(), ""]
    texts = [clean(raw) for raw in raws]
    ruled = [bool(_RULE.fullmatch(each)) for each in texts]
    empty = [not each or rule for each, rule in zip(texts, ruled, strict=True)]
    return [
        _Line(raws[i], texts[i], empty[i - 1], empty[i + 1], ruled[i + 1])
        for i in range(1, len(raws) - 1)
        if not empty[i]
    ]


def _wrapping_width(lines: list[_Line]) -> int | None:
    """The width at which lines were broken; None if each line is a paragraph."""
    broken = sorted(
        len(line.text)
        for line, following in pairwise(lines)
        if not line.closes
        and (following.text[0].islower() or _breaks_chinese(line, following))
        and not _FULL_STOP.search(line.text[-40:])
    )
    return broken[len(broken) * 3 // 4] if 12 * len(broken) >= len(lines) else None


def _breaks_chinese(line: _Line, following: _Line) -> bool:
    """Chinese has no small letters to show that a sentence goes on, but headings are short."""
    return breaks_unspaced(line.text, following.text) and len(line.text) >= _SHORTEST_CHINESE_LINE


def _front(lines: list[_Line], width: int | None) -> tuple[str, tuple[str, ...], int]:
    """The title, the authors, and how many lines they take."""
    end = 1
    if width:
        while end < min(3, len(lines)) and not lines[end].opens and _runs_on(lines, end, width):
            end += 1
    title = re.sub(r"^(?i:title): ?|^# ", "", " ".join(line.text for line in lines[:end]))
    prose = title.endswith((".", "。")) or len(title.split()) > 35 or end == len(lines)
    cut = end < len(lines) and not lines[end].opens and lines[end].text[0].islower()
    if prose or cut or is_usual_heading(lines[0].text) or run_in_label(title, "abstract"):
        return "", (), 0
    authors: list[str] = []
    while end < len(lines) - 1 and (people := _people(lines[end].text)):
        authors += people
        end += 1
        if lines[end].opens:
            break
    return title, tuple(authors), end


def _end_of_title_page(lines: list[_Line], start: int) -> int:
    """Addresses and dates stand between the authors and the first known heading."""
    for index, line in enumerate(lines[start : start + 30], start):
        if is_usual_heading(line.text) or run_in_label(line.text, "abstract"):
            return index
        if reads_as_prose(line.text) and "@" not in line.text:
            break
    return start


def _runs_on(lines: list[_Line], index: int, width: int) -> bool:
    """Whether a line was broken because the next one's first word did not fit."""
    room = width - len(lines[index - 1].text)
    word = 1 if CHINESE.match(lines[index].text) else len(lines[index].text.split()[0])
    return room <= word + width // 8


def _people(line: str) -> tuple[str, ...]:
    names = () if is_usual_heading(line) or _NUMBERED.match(line) else names_in(_BY.sub("", line))
    return () if any(name.split()[0].lower() in OPENERS for name in names) else names


def _is_heading(lines: list[_Line], index: int, width: int | None) -> bool:
    line = lines[index]
    words = line.text.split()
    length = (len(words) + word_count(line.text)) // 2
    if length > _LONGEST_HEADING or line.text[0].islower() or _CAPTION.match(line.text):
        return False
    if run_in_label(line.text, "keywords") or run_in_label(line.text, "abstract"):
        return False
    after_stop = index == 0 or bool(_FULL_STOP.search(lines[index - 1].text[-40:]))
    apart = line.opens or after_stop or not width
    if is_usual_heading(line.text):
        return not line.text.endswith(".") or (apart and len(words) <= 3)
    following = lines[index + 1].text if index + 1 < len(lines) else "end"
    unfinished = line.text[-1] in ".,;:!，；、" or words[-1] in CONTINUERS or following[0].islower()
    if line.underlined or line.text.startswith("#"):
        return True
    if unfinished or _FULL_STOP.search(line.text.rstrip("?")) or "=" in line.text:
        return False
    if _NUMBERED.match(line.text):
        short = not width or line.closes or not _runs_on(lines, index + 1, width)
        return short and (apart or len(lines[index - 1].text) < 60)
    is_chinese = CHINESE.match(line.text) and "，" not in line.text
    if not (line.text[0].isupper() or is_chinese) or sum(map(str.isalpha, line.text)) < max(
        3, len(line.text) / 2
    ):
        return False
    if line.opens and line.closes:
        return True
    return apart and line.text[-1] != "?" and len(line.text) < (0.7 * width if width else 80)


def _content(
    lines: list[_Line], width: int | None, vocabulary: Vocabulary
) -> tuple[tuple[Heading | Block, ...], list[str]]:
    """The headings and paragraphs, and the lines of the reference list."""
    parts: list[tuple[str, list[_Line]]] = [("", [])]
    in_list = False
    for index, line in enumerate(lines):
        heading = _is_heading(lines, index, width)
        if in_list and heading and not is_usual_heading(line.text):
            entry = LABEL.match(line.text) or re.search(r"[,\d]", line.text)
            heading = line.opens and line.closes and not entry
        if heading:
            parts.append((line.text.strip("#: "), []))
            in_list = heading_kind(parts[-1][0]) == "references"
        else:
            parts[-1][1].append(line)

    content: list[Heading | Block] = []
    listed: list[str] = []
    kind: SectionKind = "body"
    for title, own in parts:
        own_kind = heading_kind(title)
        if own_kind == "references":
            listed += (row for line in own for row in ([""] * line.opens + [line.raw]))
            continue
        number = _NUMBERED.match(title)
        level = heading_level(number.group()) if number else 1
        if level == 1:
            kind = "back" if listed and own_kind == "body" else own_kind
        content.append(Heading(title, level, kind))
        content += _blocks(_paragraphs(own, width, vocabulary))
    return tuple(content), listed


def _blocks(paragraphs: Iterator[str]) -> Iterator[Heading | Block]:
    for text in paragraphs:
        if label := run_in_label(text, "abstract"):
            yield Heading(label_heading(text[:label]), kind="abstract")
            yield Block(text[label:])
            yield Heading("")
        elif run_in_label(text, "keywords"):
            yield Block(text, "footnote")  # shown, and not labelled
        else:
            yield Block(text, "caption" if _CAPTION.match(text) else "text")


def _paragraphs(lines: list[_Line], width: int | None, vocabulary: Vocabulary) -> Iterator[str]:
    spaced = any(line.opens for line in lines[1:])  # then blank lines are what ends a paragraph
    pieces: list[str] = []
    for index, line in enumerate(lines):
        if pieces and _opens_paragraph(lines, index, width, spaced):
            yield "".join(pieces)
            pieces = []
        elif pieces and (stem := re.search(r"([^\W\d_]+)-$", pieces[-1][-40:])):
            rest = re.split(r"\W", line.text, maxsplit=1)[0]
            compound = not rest.islower() or vocabulary.is_ordinary(f"{stem[1]}-{rest}")
            two_words = vocabulary.is_ordinary(stem[1]) and len(stem[1]) > 3
            if vocabulary.is_ordinary(stem[1] + rest) or not (compound or two_words):
                pieces[-1] = pieces[-1][:-1]
        elif pieces and not breaks_unspaced(pieces[-1], line.text):
            pieces.append(" ")
        pieces.append(line.text)
    if pieces:
        yield "".join(pieces)


def _opens_paragraph(lines: list[_Line], index: int, width: int | None, spaced: bool) -> bool:
    above, line = lines[index - 1], lines[index]
    stopped = bool(_FULL_STOP.search(above.text[-40:]))
    if not stopped and line.text[0].islower():
        return False  # also across a page break or double spacing
    if line.opens or not width or (_ITEM.match(line.text) and (stopped or _ITEM.match(above.text))):
        return True
    indented = len(line.raw) - len(line.raw.lstrip()) > len(above.raw) - len(above.raw.lstrip())
    return stopped and (indented or not (spaced or _runs_on(lines, index, width)))
