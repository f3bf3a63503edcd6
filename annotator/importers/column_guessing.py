"""Telling from a table's headings and values which columns hold labels, where no name says so."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise

from annotator.domain.scheme import spelt_apart
from annotator.domain.text import folded_words
from annotator.importers.grid import as_whole_number

Cells = Mapping[str, Sequence[str]]  # each column's cells from top to bottom, by its heading

LOOKS_MISSING = {"na", "n/a", "#n/a", "none", "null", "nan", "-", "?"}
_DERIVED = {"gold", "majority", "consensus", "adjudicated", "final", "agreement", "agree"}
_ABOUT_A_LABEL = re.compile(
    r"\b(conf|confiden\w+|(un)?certain\w*|(un)?sure|difficulty|comments?|notes?|remarks?|reasons?"
    r"|evidence|time(?! \d)|timestamp|date|seconds|duration)\b"
)
_NUMBERS = re.compile(r"\b(no|nr|num|number|n|id|idx|index|line|page|row|position|order|para)$")
_RATER = r"(annotator|coder|rater|judge|observer|worker|reader|expert|participant)s?"
_A_RATER = re.compile(rf"{_RATER} ?\w{{0,3}}|(r|ann) ?\d+")
_AN_ITEM = re.compile(r"(item|unit|sentence|sent|citation|case|question|[usiq]) ?\d+")
_NO_LABEL = re.compile(r"[-+\d.,:/ %]*|true|false|yes|no|y|n")
_LONGEST_LABEL = 60


def label_key(label: str) -> str:
    """Alike for labels that differ in case, in width, by a closing stop, or as 1 and 1.0 do."""
    return re.sub(r"^(-?\d+)[.,]0$", r"\1", plain_label(label).casefold())


def plain_label(label: str) -> str:
    return unicodedata.normalize("NFKC", label).rstrip(".,;:。 ") or label


def names_a_label(heading: str) -> bool:
    """As “AZ label” does."""
    words = _words(heading)
    return bool(re.search(r"\blabels?\b", words)) and not (
        _ABOUT_A_LABEL.search(words) or names_predictions(heading)
    )


def names_predictions(heading: str) -> bool:
    return bool(re.search(r"\b(pred|predict\w+|model)\b", _words(heading)))


def names_a_rater(heading: str) -> bool:
    return bool(_A_RATER.fullmatch(_words(heading)))


def is_a_sentence(heading: str) -> bool:
    return len(heading.split()) > 3 or heading.endswith((".", "。"))


def naming_column(cells: Cells) -> str | None:
    """The column that names the items of a table with a column for each annotator."""
    if len(cells) < 3:
        return None
    values = _values(cells)
    first, rows = next(iter(cells)), len(next(iter(cells.values())))
    elsewhere = set[str]().union(*(own for heading, own in values.items() if heading != first))
    are_labels = values[first] <= elsewhere and not any(map(str.isdigit, values[first]))
    if len({*cells[first]} - {""}) == rows and not are_labels:
        return first
    return next((each for each in _apart(values) if 2 * len(values[each]) > rows), None)


def annotator_groups(cells: Cells) -> list[list[str]]:
    """Groups of columns that use the same labels, the likeliest to be annotators first."""
    cells = {
        heading: column
        for heading, column in cells.items()
        if heading.lower() not in _DERIVED and not _ABOUT_A_LABEL.search(_words(heading))
    }
    numbering = _numbering(cells)
    values = _values({heading: cells[heading] for heading in cells if heading not in numbering})
    apart = set(_apart(values))
    if len(values) - len(apart) > 1:
        values = {heading: own for heading, own in values.items() if heading not in apart}
    groups: list[tuple[set[str], set[str]]] = []  # headings, and their labels
    for heading, own in values.items():
        headings, labels = {heading}, own - LOOKS_MISSING or set(own)
        for other in [each for each in groups if not each[1].isdisjoint(labels)]:
            groups.remove(other)
            headings, labels = headings | other[0], labels | other[1]
        groups.append((headings, labels))
    places = {heading: place for place, heading in enumerate(cells)}
    found = [sorted(each, key=places.__getitem__) for each, _ in groups if len(each) > 1]
    return sorted(found, key=lambda each: (-len(each), places[each[0]]))


def could_be_a_schemes(group: Cells, papers: Sequence[str]) -> bool:
    """Whether columns beside sentences hold labels, and not counts, flags or facts about papers."""
    if all(names_a_rater(each) or names_a_label(each) for each in group):
        return True
    labels = set[str]().union(*_values(group).values()) - LOOKS_MISSING
    if all(_NO_LABEL.fullmatch(each) or len(each) > _LONGEST_LABEL for each in labels):
        return False
    if (count := len(set(papers))) == len(papers):  # no paper has a second row to differ in
        return all(each.isalpha() for each in group)
    return any(len(set(zip(papers, each, strict=True))) > count for each in group.values())


def has_raters_in_rows(corner: str, names: Sequence[str], headings: Collection[str]) -> bool:
    """`names` are the first column's cells, `corner` is its heading, and `headings` the others."""
    if len(headings) < 2 or len(names) < 2 or len(set(names)) < len(names):
        return False
    if all(map(names_a_rater, headings)) or all(_AN_ITEM.fullmatch(_words(x)) for x in names):
        return False
    if re.match(rf"{_RATER}\b", _words(corner)) or all(map(names_a_rater, names)):
        return True
    are_people = all(len(each.split()) < 4 and not re.search(r"\d", each) for each in names)
    if all(_AN_ITEM.fullmatch(_words(each)) for each in headings):
        return are_people or len(headings) > len(names)
    are_items = all(re.search(r"\d", each) or is_a_sentence(each) for each in headings)
    return are_people and are_items and len(headings) > len(names)


def item_columns(cells: Cells) -> list[str]:
    """The columns that hold labels, in a table with a row for each annotator."""
    values = _values(cells)
    apart = set(_apart(values))

    def is_an_item(heading: str) -> bool:
        if is_a_sentence(heading) or _AN_ITEM.fullmatch(_words(heading)):
            return True
        is_aside = heading in apart and len(values[heading]) > 1 and not re.search(r"\d", heading)
        return not is_aside and not _ABOUT_A_LABEL.search(_words(heading))

    return list(filter(is_an_item, cells))


def _words(heading: str) -> str:
    return " ".join(folded_words(heading))


def _values(cells: Cells) -> dict[str, set[str]]:
    return {
        heading: {label_key(label) for cell in set(column) for label in spelt_apart(cell)}
        for heading, column in cells.items()
    }


def _apart(values: Mapping[str, set[str]]) -> list[str]:
    """Annotators use the same labels, whereas ids and remarks are a column's own."""
    spread = Counter(value for each in values.values() for value in each)
    return [key for key, own in values.items() if 4 * sum(spread[x] > 1 for x in own) < len(own)]


def _numbering(cells: Cells) -> set[str]:
    """Columns that count rows, lines or pages. One that follows another's labels does not."""
    counting = {heading for heading, column in cells.items() if _counts(heading, column)}

    def is_numbering(heading: str) -> bool:
        own = cells[heading]
        # Where annotators are left without them, columns that count alike bear each other out.
        others = cells.keys() - (counting if len(cells) - len(counting) > 1 else {heading})
        return not any(2 * sum(map(str.__eq__, own, cells[x])) > len(own) for x in others)

    return set(filter(is_numbering, counting))


def _counts(heading: str, column: Sequence[str]) -> bool:
    numbers = []
    for cell in filter(None, column):
        if (number := as_whole_number(cell)) is None:
            return False
        numbers.append(number)
    if heading == "#" or _NUMBERS.search(_words(heading)):
        return True
    if len(set(numbers)) < 3 or len(numbers) < 5:
        return False
    steps = list(pairwise(numbers))
    starts_again = all(
        after == before + 1 or after <= min(before - 1, 1) for before, after in steps
    )
    return starts_again or all(before <= after for before, after in steps)
