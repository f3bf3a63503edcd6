"""Which passages are headings, and at what level."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from annotator.domain.language import CHINESE, HAN
from annotator.importers.formats.pdf.lines import RAISE, Line, make_line, same_size
from annotator.importers.formats.pdf.passages import Body, TextBlock
from annotator.importers.formats.pdf.wording import (
    BULLET,
    CAPTION,
    CITING_END,
    CONTENTS,
    IMPRINT,
    LEADS_TO_PAGE,
    LIST_ITEM,
    SECTION_NUMBER,
    STATEMENT,
    names_references,
    names_usual_part,
    opens_keywords,
)
from annotator.importers.formats.pdf.words import Font

_THREE_LETTERS = re.compile(rf"[^\W\d_]{{3}}|[{HAN}] ?[{HAN}]")
_MAIN_PART = re.compile(r"(?i)introduction|discussion|(materials and )?methods")
_CHINESE_STOP = re.compile("[。；]|[，：]$")
_BRACKETED_ITEM = re.compile(r"\d\) ")
_DEEPEST_LEVEL = 4


class Style(NamedTuple):
    """What the headings of one level have in common."""

    size: float
    font: Font
    capitals: bool
    centred: bool


def style_of(passage: TextBlock) -> Style:
    line, (left, right) = passage.lines[0], passage.column
    centred = passage.indent > 2.5 and abs(line.left - left - (right - line.right)) < 2 * line.size
    return Style(
        passage.size,
        line.words[-1].font if line.font.maths else passage.font,
        passage.text.isupper(),
        centred,
    )


def is_named_heading(passage: TextBlock) -> bool:
    text = passage.text
    named = names_usual_part(text) or names_references(text)
    return bool(named) and not text[0].islower() and not passage.tabular


def looks_like_heading(passage: TextBlock, body: Body) -> bool:
    """By its own look; whether text follows it is for the caller to see."""
    text = passage.text
    numbered = SECTION_NUMBER.match(text)
    prominent = numbered and passage.font.bold and passage.size > 1.07 * body.size
    worded = _THREE_LETTERS.search(text) or (prominent and text.count(" ") > 2)
    if len(passage.lines) > 4 or len(text) > 220 or not worded:
        return False
    if is_named_heading(passage):
        return True
    if LEADS_TO_PAGE.search(text):
        return False
    if passage.tabular and not (numbered and passage.lines[0].gaps == 1):
        return False
    if passage.is_formula or text[-1] in ",;" or "=" in text or passage.size < 0.7 * body.size:
        return False
    if any(pattern.match(text) for pattern in (CAPTION, IMPRINT, STATEMENT)):
        return False
    if opens_keywords(text) or CONTENTS.fullmatch(text) or _CHINESE_STOP.search(text):
        return False
    if _in_list(passage) or CITING_END.search(text):
        return False
    if passage.font.code or passage.lines[0].marked[0] in f"{RAISE}*∗†‡":
        return False
    style = style_of(passage)
    if passage.size > 1.07 * body.size:
        return passage.indent < 4 or style.centred or bool(prominent)
    if (passage.indent > 4 and not style.centred) or BULLET.match(text.lstrip("■")):
        return False
    plain = sum(len(w.text) for line in passage.lines for w in line.words if w.font == body.font)
    if plain < 0.25 * len(text):
        emphatic = (
            style.font.bold or style.capitals or (numbered and passage.size > 0.92 * body.size)
        )
        return not text.split()[0].islower() and (
            text[-1] not in ".:" or (bool(emphatic) and len(text) < 90)
        )
    if text[-1] in ".:" or len(passage.lines) > 2:
        return False
    stands_alone = len(passage.lines) == len(passage.box.lines) and len(text) < 130
    if not (numbered and "." in (numbered["arabic"] or "")):
        return style.capitals
    opening = text[numbered.end()]  # Chinese headings have no space around them
    return style.capitals or (opening.isupper() and stands_alone) or bool(CHINESE.match(opening))


def in_sequence(candidates: list[TextBlock]) -> set[TextBlock]:
    """Those numbered between two others in their type, as 4 is between 3 and 5."""
    kinds: dict[tuple[object, ...], list[tuple[int, TextBlock]]] = defaultdict(list)
    for passage in candidates:
        if (number := SECTION_NUMBER.match(passage.text)) and number["arabic"]:
            parent, _, last = number["arabic"].rpartition(".")
            kinds[parent, *style_of(passage)[:3]].append((int(last), passage))
    return {
        passage
        for kind in kinds.values()
        for (before, first), (own, passage), (after, last) in zip(
            kind, kind[1:], kind[2:], strict=False
        )
        if before + 1 == own == after - 1 and first.page != last.page
    }


def _in_list(passage: TextBlock) -> bool:
    """Numbered headings have text between them; the items of a list follow one another."""
    if passage.font.bold or not LIST_ITEM.match(passage.text):
        return False
    if _BRACKETED_ITEM.match(passage.text) and not passage.font.italic:
        return True
    first, lines = passage.lines[0], passage.box.lines
    items = [line for line in lines if LIST_ITEM.match(line.text) and line.font == first.font]
    return len(items) > 1 and 3 * len(items) > len(lines)


def split_run_in(passage: TextBlock, body: Body) -> tuple[list[Line], TextBlock] | None:
    """A heading set at the start of its paragraph's first line, and the paragraph without it."""
    lines = passage.lines
    first = next((word for word in lines[0].words if _THREE_LETTERS.search(word.text)), None)
    if first is None or first.font in (body.font, passage.font if len(lines) > 3 else None):
        return None
    number = SECTION_NUMBER.match(passage.text)
    if first is not lines[0].words[0] and not number and len(lines[0].words[0].text) > 2:
        return None
    for index, line in enumerate(lines[:3]):
        skip = line.words.index(first) if index == 0 else 0
        if index == 0 and skip and not number and line.words[0].font != first.font:
            return None
        head = line.words[:skip] + list(
            takewhile(
                lambda word: (
                    word.font == first.font
                    or (word.font.bold and first.font.bold)
                    or (not any(map(str.isalnum, word.text)) and word.text not in "(“‘[")
                ),
                line.words[skip:],
            )
        )
        rest = line.words[len(head) :]
        if rest:
            break
    else:
        return None
    title = lines[:index] + ([make_line(head, line.page)] if head else [])
    text = " ".join(part.text for part in title)
    spaced = not head or rest[0].left - head[-1].right > 0.7 * line.size
    phrase = rest[0].text[0].isupper() and " " in text and not CAPTION.match(text)
    punctuated = text[-1] in ".:—?" and not text.endswith("et al.")
    opens_sentence = not rest[0].text[0].islower() and rest[0].text[0] not in ",;)"
    if not (opens_sentence and (punctuated or ((spaced or phrase) and first.font.bold))):
        return None
    if first.font.maths or STATEMENT.match(text) or text[0].islower() or len(text) < 4:
        return None
    remainder = make_line(rest, line.page)
    return title, replace(passage, lines=[remainder, *lines[index + 1 :]])


def heading_levels(headings: list[tuple[str, Style | None]]) -> list[int]:
    """By their numbers where they have them, else by prominence. Run-in headings have no style."""
    numbered = _numbered_levels([title for title, _ in headings])
    # "1." in smaller type than "3.1" counts the items of a list.
    pairs = list(zip((style for _, style in headings), numbered, strict=True))
    second = min((style.size for style, own in pairs if style and own == 2), default=0)
    numbered = [
        None if style and own == 1 and style.size < 0.85 * second else own for style, own in pairs
    ]
    known: dict[Style, int] = {}
    # Where each study has a "Discussion" of its own, that is no main part.
    times = Counter(title.casefold() for title, _ in headings)
    once = {title for title, style in headings if style and times[title.casefold()] == 1}
    main = [x for title, x in headings if x and title in once and _MAIN_PART.fullmatch(title)]
    largest = max((style.size for style in main), default=0)
    for (title, style), own in zip(headings, numbered, strict=True):
        is_main = title in once and _MAIN_PART.fullmatch(title)
        if style and (own or (is_main and style.size > 0.85 * largest)):
            known.setdefault(style, own or 1)
    if any(style not in known for style in main):  # set by hand, so names say more than type
        numbered = [1 if x in once and names_usual_part(x) else None for x, _ in headings]
    styles = sorted(
        dict.fromkeys(style for _, style in headings if style), key=_prominence, reverse=True
    )
    lowest_top = max(
        (rank for rank, style in enumerate(styles) if known.get(style) == 1), default=0
    )
    for rank, style in enumerate(styles):
        above = styles[rank - 1]
        known.setdefault(
            style, 1 if rank <= lowest_top else known[above] + (not _alike(above, style))
        )
    levels: list[int] = []
    parent, ranks = 0, list[tuple[int, int]]()  # of the open headings: by type, and as given
    for (_, style), own in zip(headings, numbered, strict=True):
        if style:
            rank = own or known[style]
            ranks = [each for each in ranks if each[0] < rank]
            parent = own or min(rank, ranks[-1][1] + 1 if ranks else 1, _DEEPEST_LEVEL)
            ranks.append((rank, parent))
        levels.append(parent if style else own or parent + 1)
    return levels


def _numbered_levels(titles: list[str]) -> list[int | None]:
    """Sections count 1, 1.1, 1.1.1 or I, A, 1. In any other paper, numbers mark a list."""
    numbers = [SECTION_NUMBER.match(title) for title in titles]
    if (
        sum(bool(_MAIN_PART.fullmatch(title)) for title in titles) > 1
        or sum(map(bool, numbers)) < len(titles) / 5
    ):
        return [None] * len(titles)
    roman = any(number and number["roman"] for number in numbers)

    def level(number: re.Match[str]) -> int | None:
        if number["arabic"]:
            depth = number["arabic"].count(".") + 1
            return 3 if roman and depth == 1 else depth
        return 1 if number["roman"] else 2 if roman or number[0][0] == "(" else None

    return [level(number) if number else None for number in numbers]


def _prominence(style: Style) -> tuple[float, bool, bool, bool, bool]:
    return (
        round(style.size * 2),
        style.capitals,
        style.centred,
        style.font.bold,
        not style.font.italic,
    )


def _alike(one: Style, other: Style) -> bool:
    return same_size(one.size, other.size) and _prominence(one)[1:] == _prominence(other)[1:]
