"""Who wrote a paper, and when and under which DOI it appeared."""

import re
import unicodedata
from collections import Counter
from itertools import pairwise

from annotator.domain.language import CHINESE, ENGLISH, HAN, known_languages, listed, pattern
from annotator.importers.byline import fits_a_name
from annotator.importers.formats.pdf.characters import UNNAMED
from annotator.importers.formats.pdf.lines import LOWER, RAISE, Line, same_size
from annotator.importers.formats.pdf.passages import TextBlock
from annotator.importers.formats.pdf.wording import DEPOSIT, IMPRINT, YEAR

_MARK = re.compile(
    rf"{RAISE}[^{LOWER}]*{LOWER}|\([^)]*\)|<[^>]*>|[\d*∗⋆?†‡§¶✉#]+|{UNNAMED.pattern}"
)
_AND = [word for word in listed("citations", "and") if word.isalpha()]
_SEPARATOR = re.compile(
    rf"[,;·•|&/，、；]| [−–—-] |\b(?:and|AND|[Bb]y)\b|(?<= ){pattern(_AND)}(?= \S+ \S)"
)
_OTHER_LANGUAGES = known_languages().keys() - {ENGLISH}
_ORGANISATIONS = pattern(listed("citations", "organisations", *_OTHER_LANGUAGES))
_FOREIGN_ADDRESS = re.compile(rf"(?i)(?:\b|(?<=[{HAN}])){_ORGANISATIONS}\b")
_CHINESE_NAME = re.compile(f"[{HAN}]{{2,4}}|[{HAN}] [{HAN}]")
_INSTITUTION = re.compile(r"(?i)universi|institut|departm|college|laborato|faculty|academy|@")
_NOT_A_NAME = re.compile(
    rf"{_INSTITUTION.pattern}|school|\blabs?\b|cent(?:er|re)\b|hospital"
    r"|research|scien|journal|review|report|congress|dipartim|\b(?:inc|ltd|usa|uk|member|fellow|ieee|author"
    r"|abstract|article|access|street|avenue|blvd|note|ph\.?d|of|for|the|in|new york|united)\b|:"
)
_GRADE = re.compile(r"(?:(?:Graduate|Student|Senior|Life) )*(?:Member|Fellow)\b|IEEE")
_DOI = re.compile(r"\b10\.\d{4,9}/[^\s,;\"]+[^\s,;\".)\]]")
_NO_DATE = re.compile(
    _DOI.pattern + r"|ISSN\D{0,12}\d{4}[-– ]?\d{3}[\dX]|(?i:arxiv)\D{0,12}\d{4}\.\d{4,5}"
)
_DEPOSITED = re.compile(
    rf"(?i)(?:{DEPOSIT.pattern.removeprefix('(?i)')})(?:(?!©|publi|accept).){{0,200}}\b20\d\d\b"
)
_SUBMITTED = re.compile(r"(?i)\bsubmitted on\b.{0,25}?\b((?:19|20)\d\d)\b")
_DATED = (
    re.compile(r"(?i)\b(?:published|posted|available online)\b[^;]{0,30}?\b((?:19|20)\d\d)\b"),
    re.compile(r"(?i)(?:©|copyright|\(c\))[^\d]{0,25}((?:19|20)\d\d)\b"),
    re.compile(r"(?i)\b(?:accepted|dated?|version)\b[^;]{0,25}?\b((?:19|20)\d\d)\b"),
)


def find_authors(byline: list[TextBlock]) -> tuple[str, ...]:
    """The names in the first passage that has some, and in others of the same type."""
    authors: list[str] = []
    model = None
    for passage in byline:
        if authors and IMPRINT.match(passage.text):
            break
        for lines in _name_groups(passage):
            first = lines[0]
            if model and not (
                same_size(first.words[0].size, model.words[0].size)
                and first.words[0].font == model.words[0].font
                and first.page == model.page
            ):
                continue
            names = _names(lines)
            if names:
                model = model or first
                authors += names
    # Names in a second script are the same people again.
    return tuple(x for x in dict.fromkeys(authors) if _script(x) == _script(authors[0]))


def _script(name: str) -> str:
    return unicodedata.name(next(filter(str.isalpha, name), " "), "").partition(" ")[0]


def is_address(text: str) -> bool:
    return bool(_INSTITUTION.search(text) or _FOREIGN_ADDRESS.search(text))


def _name_groups(passage: TextBlock) -> list[list[Line]]:
    """The passage's lines down to the first address."""
    lines: list[Line] = []
    for line in passage.lines:
        if (line.font != passage.lines[0].font and "IEEE" not in line.text) or (
            lines and _NOT_A_NAME.search(_GRADE.sub("", line.text)) and not _names([line])
        ):
            break
        lines.append(line)
    if passage.lines[0].marked.startswith(RAISE):
        return []
    if (
        _NOT_A_NAME.search(lines[0].text) and "IEEE" not in passage.text
    ):  # a name and address a line
        if RAISE not in passage.lines[-1].marked and _is_broken_phrase(passage):
            return []
        return [[line] for line in passage.lines]
    return [lines]


def _is_broken_phrase(passage: TextBlock) -> bool:
    """The end of a translated title, on a line of its own, may look like a name."""
    first = passage.lines[0]
    longest = len(passage.lines) > 1 and first.width > 0.8 * (passage.box.right - passage.box.left)
    return longest and len(first.words) > 4 and not (_names([first]) or is_address(passage.text))


def _chinese_names(lines: list[Line]) -> list[str]:
    """A name of two signs may be spread to the width of three."""
    parts = _SEPARATOR.split(_MARK.sub(",", ",".join(line.marked for line in lines)))
    pieces = " , ".join(parts).split()
    if not all(piece == "," or (CHINESE.match(piece) and len(piece) < 5) for piece in pieces):
        return []
    names = [name.replace(" ", "") for name in _CHINESE_NAME.findall(" ".join(pieces))]
    return [] if any(map(is_address, names)) else names


def _names(lines: list[Line]) -> list[str]:
    if CHINESE.match(lines[0].text):
        return _chinese_names(lines)
    text, in_list = "", False
    for line in lines:
        marked = line.marked
        for before, after in pairwise(line.words):
            if after.left - before.right > 0.9 * line.size:
                marked = marked.replace(
                    f"{before.text} {after.text}", f"{before.text}, {after.text}"
                )
        in_list = in_list or bool(_SEPARATOR.search(_MARK.sub("", line.marked)))
        text += marked if text.endswith("-") else f" {marked}" if in_list else f", {marked}"
    text = _GRADE.sub(",", _MARK.sub(",", text))
    parts = [" ".join(part.split()) for part in _SEPARATOR.split(text)]
    parts = [part for part in parts if len(part) > 2]
    if not parts or not _is_name(parts[0]):
        return []
    names = []
    for part in parts:
        if parts[0].isupper() and len(lines) == 1 and not part.isupper() and "Mc" not in part:
            break  # names in capitals, and then an address
        if _is_name(part):
            names.append(part.title() if part.isupper() else part)
        elif _NOT_A_NAME.search(part) and not re.search(r"(?i)ph\.?d", part):
            break
    return names


def _is_name(text: str) -> bool:
    words = text.split()
    fits = 2 <= len(words) <= 5 and all(map(fits_a_name, words)) and not words[-1].islower()
    return fits and not (_NOT_A_NAME.search(text) or _FOREIGN_ADDRESS.search(text))


def find_doi(imprint: list[Line]) -> str:
    """The DOI that the first pages print most often outside the running text."""
    found = Counter(doi for line in imprint for doi in _DOI.findall(line.text))
    return max(found, key=lambda doi: (found[doi], "zenodo" not in doi), default="")


def find_year(imprint: list[Line], running_heads: list[Line]) -> int | None:
    """Never that of a deposit or download, and that of the submission only for want of another."""
    text = " ".join(_undeposited(line.text) for line in imprint)
    heads = Counter(
        year
        for line in running_heads
        for year in YEAR.findall(_NO_DATE.sub("", _undeposited(line.text)))
    )
    if heads and heads.most_common(1)[0][1] > 1:
        return int(heads.most_common(1)[0][0])
    for dated in _DATED:
        if match := dated.search(text):
            return int(match[1])
    years = YEAR.findall(_NO_DATE.sub("", text))
    submitted = (_SUBMITTED.search(line.text) for line in imprint)
    years = years or [match[1] for match in submitted if match]
    return int(max(years)) if years else None


def _undeposited(text: str) -> str:
    return _DEPOSITED.sub(" ", text)
