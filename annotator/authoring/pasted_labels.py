"""Reading labels that were typed as a list or pasted from a spreadsheet."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, zip_longest

from annotator.domain.errors import UserError
from annotator.domain.wording import listed

MOST_LABELS = 500

_HEADINGS = {
    "code": "code|abbreviation|abbrev|short name|tag|id",
    "name": "name|label|label name|category|class|function|step|sub ?category|sub ?move",
    "title": "(plain|full|long|longer|display) name|title",
    "description": "description|definition|meaning|explanation|when it applies|gloss",
    "group": "group|grouping|move|parent|family|top level",
    "example": r"example( sentence| text)?s?( \d+)?",
}
_BULLET = re.compile(r"^(?:[-*•◦▪]|\d{1,3}[.)])\s+")
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)  # around text copied from a chat
_RULE = re.compile(r":?-{3,}:?")  # under the header of a table in Markdown
_LONGEST_NAME = 5  # words, on average; a column of longer cells holds sentences

Row = list[str]


@dataclass(frozen=True)
class PastedLabel:
    name: str
    title: str = ""
    description: str = ""
    group: str = ""
    examples: tuple[str, ...] = ()


@dataclass(frozen=True)
class Pasted:
    labels: list[PastedLabel]
    reading: str = ""  # how a table's columns were understood, for the lead to check


def read_labels(text: str) -> Pasted:
    """A row a label, or names with commas between them. Without a header, columns are guessed."""
    text = unicodedata.normalize("NFC", re.sub("[\ufeff\u200b\x00]", "", text))
    rows = _rows(_FENCE.sub("", re.sub(r"\r\n?", "\n", text)))
    if len(rows) > MOST_LABELS:
        raise UserError(f"That is {len(rows):,} rows. Paste at most {MOST_LABELS} labels.")
    if not rows:
        return Pasted([])
    start, kinds = _header(rows)
    header = rows[start - 1] if start else []
    if not start:
        rows = _without_title(rows)
        kinds = _guessed(rows)
    labels = _labels(rows[start:], kinds)
    if len(kinds) == 1:
        return Pasted(labels)
    read = listed([kind for kind in kinds if kind])
    left = [
        f"“{heading}”" if heading else f"column {number}"
        for number, (kind, heading) in enumerate(zip_longest(kinds, header), 1)
        if not kind
    ]
    reading = f"The columns were read as {read}." + (f" Left out: {listed(left)}." if left else "")
    return Pasted(labels, reading)


def _rows(text: str) -> list[Row]:
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    tabbed = sum("\t" in line for line in lines)
    if tabbed > 1 or (tabbed and not _headed(text)):
        rows = _squared(_parsed(text, "\t"))
        if (
            len(rows) == 1
            and not any(_are_sentences([x]) for x in rows[0])
            and not all(map(_kind, rows[0]))
        ):
            rows = [[cell] for cell in rows[0]]  # names, side by side
    elif lines and all(line.startswith("|") for line in lines):
        rows = [row for row in _parsed(text, "|") if not any(map(_RULE.fullmatch, row))]
    else:
        rows = _typed(text, lines)
    return _squared(rows)


def _squared(rows: Sequence[Row]) -> list[Row]:
    """All of one length, without empty rows and columns."""
    columns = [column for column in zip_longest(*rows, fillvalue="") if any(column)]
    return [list(row) for row in zip(*columns, strict=True) if any(row)]


def _typed(text: str, lines: Sequence[str]) -> list[Row]:
    """Without tabs it is a table if it has a header, or sentences beside its names."""
    commas, semicolons = (_parsed(text, each) for each in ",;")
    if len(lines) > 1 and (rows := _headed(text)):
        return rows
    described = [re.split(r":\s+|\s+[-–—=]\s+", _BULLET.sub("", x), maxsplit=1) for x in lines]
    for rows in (described, semicolons, commas) if len(lines) > 1 else ():
        table = [row for row in rows if any(row)]
        if all(len(row) > 1 for row in table) and not _are_sentences([row[0] for row in table]):
            others = zip_longest(*(row[1:] for row in table), fillvalue="")
            if rows is described or any(map(_are_sentences, others)):
                return table
    names = commas if "," in text or len(lines) > 1 else semicolons
    if len(lines) > 1 and sum(len(row) > 1 for row in names) * 2 < len(lines):
        return [[line.removesuffix(",").strip('"')] for line in lines]  # a comma within a name
    return [[cell] for row in names for cell in row]


def _headed(text: str) -> list[Row]:
    """The rows of a table with a header, and commas or semicolons. Empty for any other text."""
    for rows in (_squared(_parsed(text, each)) for each in ",;"):
        if (start := _header(rows)[0]) and sum(map(bool, rows[start - 1])) > 1:
            return rows
    return []


def _parsed(text: str, separator: str) -> list[Row]:
    """Spreadsheets put a cell in quotes if it has several lines, and leave other quotes be."""
    try:
        lines = io.StringIO(text)
        rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        rows = [line.split(separator) for line in text.split("\n")]
    return [[cell.strip() for cell in row] for row in rows]


def _kind(heading: str) -> str:
    words = " ".join(re.findall(r"[^\W_]+", re.sub(r"\(.*?\)", "", heading).casefold()))
    spellings = (words, words.removesuffix("s"), re.sub("ies$", "y", words))
    found = (k for k, names in _HEADINGS.items() if any(re.fullmatch(names, x) for x in spellings))
    return next(found, "")


def _header(rows: Sequence[Row]) -> tuple[int, list[str]]:
    """How many rows stand above the labels, and each column's kind. It is 0 with no header."""
    for number, row in enumerate(rows[:5], 1):
        kinds = [_kind(cell) for cell in row]
        named = row[0].casefold().removesuffix("s") in ("name", "label", "code")
        if len(set(kinds) - {""}) > 1 or (number == 1 and named and not _are_sentences(row[1:])):
            above = max((sum(map(bool, each)) for each in rows[: number - 1]), default=0)
            if above < sum(map(bool, row)):  # a title is shorter, and a label is not
                return number, _settled(kinds)
    return 0, []


def _settled(kinds: list[str]) -> list[str]:
    """Of a code and a name, the code is the label. A table of moves alone has no groups."""
    naming = sorted(
        (i for i, x in enumerate(kinds) if x in ("code", "name")), key=kinds.__getitem__
    )
    if not naming:
        spare = (kinds.index(x) for x in ("", "group", "title") if x in kinds)
        naming = [next(spare, 0)]
    settled = ["" if place in naming else kind for place, kind in enumerate(kinds)]
    settled[naming[0]] = "name"
    if naming[1:] and "title" not in settled:
        settled[naming[1]] = "title"
    return [x if x == "example" or x not in settled[:i] else "" for i, x in enumerate(settled)]


def _without_title(rows: list[Row]) -> list[Row]:
    """A lone long cell above full rows is the sheet's title."""
    first, *rest = rows
    is_title = len(first) > 1 and not any(first[1:]) and len(first[0].split()) > 2
    return rest if is_title and rest and all(any(row[1:]) for row in rest) else rows


def _guessed(rows: Sequence[Row]) -> list[str]:
    """Short cells that recur are groups. Sentences are descriptions, and after that examples."""
    columns = list(zip(*rows, strict=True))
    kinds: list[str] = []
    for column in columns:
        filled = [cell for cell in column if cell]
        recurs = len(set(filled)) < len(column) and bool(column[0])
        if not filled:
            kind = ""
        elif "name" not in kinds:
            following = columns[len(kinds) + 1 :]
            has_names = following and all(following[0]) and not _are_sentences(following[0])
            counts = all(cell.rstrip(".)") == str(n) for n, cell in enumerate(column, 1))
            kind = "name" if not has_names else "group" if recurs else "" if counts else "name"
        elif len(set(filled)) < len(filled) and "group" not in kinds:
            kind = "group"
        elif _are_sentences(filled):
            kind = "example" if "description" in kinds else "description"
        else:
            order = ["title", "description", "group", "example"]
            passed = max(
                (order.index(x) for x in kinds[kinds.index("name") :] if x in order), default=-1
            )
            kind = next((x for x in order[passed + 1 :] if x not in kinds), "example")
        kinds.append(kind)
    return kinds


def _are_sentences(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if cell]
    ended = sum(cell.rstrip("\"”'’").endswith((".", "?", "!")) for cell in filled)
    words = sum(len(cell.split()) for cell in filled)
    return ended * 2 > len(filled) or words > _LONGEST_NAME * len(filled)


def _own_or_above(above: str, own: str) -> str:
    return own or above


def _labels(rows: Sequence[Row], kinds: Sequence[str]) -> list[PastedLabel]:
    cells = [dict(zip(kinds, (" ".join(x.split()) for x in row), strict=True)) for row in rows]
    groups = [each.get("group", "") for each in cells]
    if max(Counter(filter(None, groups)).values(), default=0) == 1:  # merged cells, pasted once
        groups = list(accumulate(groups, _own_or_above))
    labels: dict[str, PastedLabel] = {}
    for row, values, group in zip(rows, cells, groups, strict=True):
        name = _BULLET.sub("", values["name"])
        quoted = (cell for kind, cell in zip(kinds, row, strict=True) if kind == "example")
        examples = [" ".join(x.split()) for cell in quoted for x in cell.split("\n") if x.strip()]
        title, description = values.get("title", ""), values.get("description", "")
        if not name and (title or description or examples):
            raise UserError(
                f"The row with “{(title or description or examples[0])[:40]}” has no name."
            )
        if name.casefold() in labels:
            raise UserError(f"Two labels have the name “{name}”. Give each a name of its own.")
        if name:
            labels[name.casefold()] = PastedLabel(name, title, description, group, tuple(examples))
    return list(labels.values())
