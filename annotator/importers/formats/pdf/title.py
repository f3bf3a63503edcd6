"""A paper's title, with all its lines and its subtitle, and without its translation."""

import re
import unicodedata
from collections.abc import Iterable

from annotator.domain.language import CHINESE
from annotator.importers.formats.pdf.credits import find_authors, is_address
from annotator.importers.formats.pdf.headings import is_named_heading
from annotator.importers.formats.pdf.lines import RAISE, Line, same_size
from annotator.importers.formats.pdf.passages import Body, TextBlock, is_paragraph
from annotator.importers.formats.pdf.spelling import Speller
from annotator.importers.formats.pdf.wording import IMPRINT, length_in_words, opens_keywords

_NOT_A_TITLE = re.compile(
    r"(?i)(?:the )?(?:\w+ ){0,2}(?:journal|proceedings|transactions) (?:of|on)\b|arxiv:|www\.|http"
    r"|(?:original |research |review |regular )+(?:article|paper|research)$|contents lists"
)
_NOTE_MARKS = re.compile(r"[^\w+−-]+|[a-z]\)|1")
_CODE = re.compile(r"\S*\d{3}\S*")  # the paper's number at a conference
_VERSION = re.compile(r" ?\[v(?:ersion )?\d+;[^\]]*\]$")
_UNFINISHED = re.compile(r"(?i)(?:[:,–—-]|\b(?:of|and|the|for|in|on|with|from|to|by))$")
_WORD = re.compile(rf"{CHINESE.pattern}{{2}}|[^\W\d_]{{3,}}")
_INITIAL = re.compile(r"\b[^\W\d_]\.")


def _letters(text: str) -> str:
    return re.sub(r"\W+", "", unicodedata.normalize("NFKD", text)).lower()


def _text(passages: Iterable[TextBlock]) -> str:
    return " ".join(passage.text for passage in passages)


def repeats(passage: TextBlock, title: list[TextBlock]) -> bool:
    """Manuscripts give their title again above the text, and so do papers behind a cover sheet."""
    return len(passage.lines) <= 4 and _letters(passage.text) == _letters(_text(title))


def find_title(opening: list[TextBlock], body: Body, stated: str) -> list[TextBlock]:
    """The one that the file's properties name, or else the largest phrase on the first page."""
    groups: list[list[TextBlock]] = []
    for passage in opening:
        if passage.page > opening[0].page + 1:
            break
        if groups and _goes_on(groups[-1], passage, body, stated):
            groups[-1].append(passage)
        else:
            groups.append([passage])

    def merit(group: list[TextBlock]) -> tuple[bool, bool, bool, float, bool]:
        text, first = _text(group), group[0]
        named = len(stated) > 15 and _letters(text).startswith(_letters(stated)[:60])
        following = opening[opening.index(group[-1]) + 1 :][:2]
        if following and not _is_set_with(following[0], group[-1]):
            del following[1:]
        long = length_in_words(text) > 2 or (
            (first.size > 1.3 * body.size or first.font.bold) and bool(find_authors(following))
        )
        masthead = bool(_NOT_A_TITLE.match(text) or _CODE.fullmatch(text))
        masthead = masthead or any("homepage" in p.text for p in following)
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
        and not IMPRINT.match(group[0].text)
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
        if any(is_paragraph(p) and same_size(p.size, body.size) for p in above):
            return []
    return best


def _is_set_with(passage: TextBlock, above: TextBlock) -> bool:
    """As a subtitle is with a title of one word, but a title is not with the journal's name."""
    drop = passage.lines[0].y - above.lines[-1].y
    return passage.font == above.font and passage.size < above.size and 0 < drop < 2.5 * above.size


def _goes_on(title: list[TextBlock], passage: TextBlock, body: Body, stated: str) -> bool:
    """Whether the passage is a further line of it."""
    last, line = title[-1].lines[-1], passage.lines[0]
    drop = (line.y - last.y) / last.size
    if last.page != line.page or not 0 < drop < 3.2:
        return False
    if len(stated) > 15 and _letters(stated) == _letters(_text([*title, passage])):
        return not find_authors([passage]) or same_size(last.size, passage.size)
    alike = same_size(last.size, passage.size)
    large = passage.size > 1.15 * body.size
    stands_out = alike and (large or title[-1].font == passage.font != body.font)
    if stands_out and drop < 2.1:
        return True
    # A line in another font, such as a formula or small capitals, may differ a little in size.
    large = large and last.size > 1.15 * body.size
    nearly = large and 0.85 < passage.size / last.size < 1.18
    close = drop < 1.45 and passage.font.bold == title[-1].font.bold
    if nearly and close and not (find_authors([passage]) or _NOT_A_TITLE.match(_text(title))):
        return True
    # In a manuscript, the title is as widely spaced as the text.
    broken = line.text[0].islower() or _UNFINISHED.search(last.text)
    if broken and (stands_out or nearly or (large and last.text[-1] == ":")):
        return not IMPRINT.match(passage.text) and not find_authors([passage])
    spaced = drop < 1.15 * body.leading and title[-1].font == passage.font
    room = passage.column[1] - passage.column[0] - last.width
    full = room < 1.3 * (line.words[0].right - line.left) + line.size
    return stands_out and spaced and full and not find_authors([passage])


def vocabulary(passages: Iterable[TextBlock]) -> set[str]:
    """The words of the paragraphs among them."""
    text = _text(p for p in passages if len(p.lines) > 2 and is_paragraph(p))
    return set(_WORD.findall(text.lower().replace("- ", "")))


def is_phrase(passage: TextBlock, words: set[str]) -> bool:
    """Made of the words of the paper, as its subtitle is and its authors' names are not."""
    if _INITIAL.search(passage.text) or any(RAISE in line.marked for line in passage.lines):
        return False
    own = _WORD.findall(passage.text.lower().replace("- ", ""))
    return bool(own) and sum(word in words for word in own) >= 0.7 * len(own)


def without_translation(lines: list[Line], words: set[str]) -> list[Line]:
    """One in the title's own type starts on a new line, and shares no words with the text."""

    def known(part: list[Line]) -> list[bool]:
        return [word in words for line in part for word in _WORD.findall(line.text.lower())]

    for index, line in enumerate(lines[1:], 1):
        head, tail = known(lines[:index]), known(lines[index:])
        fresh = not (line.text[0].islower() or _UNFINISHED.search(lines[index - 1].text))
        as_long = len(tail) >= max(4, 0.6 * len(head))
        if fresh and as_long and sum(tail) < 0.3 * len(tail) and sum(head) > 0.6 * len(head):
            return lines[:index]
    return lines


def find_subtitle(
    title: list[TextBlock], above_authors: list[TextBlock], body: Body, words: set[str]
) -> list[Line]:
    """`words` are those of the body, which a translation of the title does not share."""
    lines: list[Line] = []
    for passage in above_authors:
        last = lines[-1] if lines else title[-1].lines[-1]
        stands_out = passage.size > 1.07 * body.size or (
            passage.size > 0.95 * body.size and passage.font != body.font
        )
        if not (
            stands_out
            and passage.page == last.page
            and 0 < passage.lines[0].y - last.y < 3 * last.size
            and (not lines or same_size(passage.size, last.size))
            and is_phrase(passage, words)
            and not (IMPRINT.match(passage.text) or opens_keywords(passage.text))
            and not (_NOT_A_TITLE.match(passage.text) or is_address(passage.text))
        ):
            break
        lines += passage.lines
    return lines


def spell_title(title: list[Line], subtitle: list[Line], stated: str, speller: Speller) -> str:
    """Without the marks of its footnotes, or a badge such as OPEN that is printed beside it."""
    main, second = (_unmarked(lines, speller) for lines in (title, subtitle))
    stated = " ".join(stated.split())
    badge = main.removesuffix(stated)
    if len(stated) > 0.7 * len(main) and badge.isupper() and not stated.isupper():
        main = stated if badge != main else main
    if not second:
        return main
    joined = main[-1:] in ".:?!–—-" or second[0] in "–—-(" or _UNFINISHED.search(main)
    return f"{main}{'' if joined else ':'} {second}"


def _unmarked(lines: list[Line], speller: Speller) -> str:
    text, raised = speller.join(lines)
    if raised and _NOTE_MARKS.fullmatch(text, raised[-1][0]):
        text = text[: raised[-1][0]]
    return _VERSION.sub("", text).rstrip("*∗⋆†‡, ")
