"""Finding the captions of figures and tables, with all the passages that each runs to."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import pairwise

from annotator.importers.formats.pdf.columns import Box
from annotator.importers.formats.pdf.lines import same_size
from annotator.importers.formats.pdf.passages import Body, TextBlock
from annotator.importers.formats.pdf.wording import CAPTION, LIST_ITEM, TABLE_CAPTION

_LISTING = re.compile(r"(?i)(?:algorithm|listing) ")
_PUNCTUATION = re.compile("[.,;:?!，。]")
_STEP = re.compile(r"\d{1,2}:? |(?:Inputs?|Outputs?|Require|Ensure|Data|Result) ?:")
_BEFORE_A_MENTION = frozenset({"in", "see", "and", "of", "from", "to", "also", "(see"})


def find_captions(passages: list[TextBlock], body: Body) -> dict[TextBlock, list[TextBlock]]:
    """Each caption's first passage, with the rest of it."""
    labels = {
        p: match for p in passages if not p.text[0].islower() and (match := CAPTION.match(p.text))
    }
    mentions = _Mentions(labels, body)
    captions = {}
    text = None
    for index, passage in enumerate(passages):
        if passage in labels and not mentions.include(passage, text):
            captions[passage] = _rest(passages, index, body)
        elif same_size(passage.size, body.size) and passage.is_prose:
            text = passage
    return captions


class _Mentions:
    """A column may begin in mid-sentence: "... as shown in | Figure 2. Next we ..."."""

    def __init__(self, labels: Mapping[TextBlock, re.Match[str]], body: Body) -> None:
        self._labels = labels
        self._stops = Counter(label["stop"] for label in labels.values())
        self._names = Counter(map(_name, labels.values()))
        self._in_size = {each for each in labels if same_size(each.size, body.size)}
        self._in_type = {each for each in self._in_size if each.lines[0].words[0].font == body.font}

    def include(self, passage: TextBlock, text: TextBlock | None) -> bool:
        """`text` is the latest running text."""
        label, half = self._labels[passage], len(self._labels) / 2
        twice = self._names[_name(label)] > 1
        at_edge = passage.indent < 0.5
        if passage not in self._in_size or ":" in (label["stop"] or ""):
            return False
        if twice and at_edge and len(self._in_size) <= half and text and not text.is_closed:
            return True  # its caption is elsewhere, in smaller type, so it may even be bold
        usual = self._stops[label["stop"]] == max(self._stops.values())
        needed = usual and not twice and len(self._in_type) > max(2, half)
        if needed or passage not in self._in_type:
            return False
        if text and text.text.rpartition(" ")[2] in _BEFORE_A_MENTION:
            return at_edge
        return not usual and len(passage.box.lines) > 3


def _name(label: re.Match[str]) -> str:
    return re.sub(r"\W", "", label[0]).lower()


def heads_table(caption: TextBlock) -> bool:
    return bool(TABLE_CAPTION.match(caption.text))


def table_pages(captions: Iterable[TextBlock]) -> set[int]:
    """Those that a long table may run over."""
    return {caption.page + later for caption in filter(heads_table, captions) for later in range(4)}


def find_worded_tables(
    passages: list[TextBlock], captions: Mapping[TextBlock, list[TextBlock]]
) -> set[TextBlock]:
    """Tables whose cells hold sentences, and so look like text but for their aligned gaps."""
    cells = set()
    taken = {*captions}.union(*captions.values())
    for caption in filter(heads_table, captions):
        whole = [caption, *captions[caption]]
        beside = [p for p in passages if p.page == caption.page and p not in taken]
        for box in dict.fromkeys(passage.box for passage in beside):
            apart = max(box.top - whole[-1].lines[-1].y, caption.box.top - box.bottom)
            level = box.left < caption.box.right and caption.box.left < box.right
            if level and apart < 2.5 * caption.size and _has_cells(box):
                cells |= {passage for passage in beside if passage.box is box}
    # On the pages of a long table, several lines with no punctuation at all are a list of words.
    pages = table_pages(captions)
    lists = (p for p in passages if p.page in pages and len(p.lines) > 3 and p not in taken)
    return cells | {p for p in lists if p.is_prose and not _PUNCTUATION.search(p.text)}


def find_column_heads(passages: list[TextBlock], headings: Iterable[TextBlock]) -> set[TextBlock]:
    """What looks like a heading, but stands in a row of cells, or repeats one on a later page."""

    def place(passage: TextBlock) -> tuple[object, ...]:
        return passage.page, round(passage.lines[0].y), passage.size, passage.font

    cells = [p for p in passages if p.tabular and p.text[0].isalpha() and len(p.text) > 3]
    rows = set(map(place, cells))
    heads = {(p.text, p.font, round(p.box.left)) for p in cells if p.text.count(" ") > 1}
    return {
        p
        for p in headings
        if not p.tabular and (place(p) in rows or (p.text, p.font, round(p.box.left)) in heads)
    }


def _has_cells(box: Box) -> bool:
    """Whether a wide gap ends at one x in several lines, and no line runs across it."""
    edges = Counter(
        round(after.left)
        for line in box.lines
        if not LIST_ITEM.match(line.text)
        for before, after in pairwise(line.words)
        if after.left - before.right > 0.9 * line.size
    )
    words = [word for line in box.lines for word in line.words]
    return any(
        rows > 1 and sum(word.left < x - 3 < word.right for word in words) < rows / 2
        for x, rows in edges.items()
    )


def find_listings(passages: list[TextBlock], captions: Iterable[TextBlock]) -> set[TextBlock]:
    """The steps under an algorithm's caption, which are often in the type of the running text."""
    steps = set()
    for caption in filter(lambda each: _LISTING.match(each.text), captions):
        start = passages.index(caption) + 1
        top = bottom = caption.lines[-1].y
        for passage in passages[start : start + 80]:
            under = passage.page == caption.page and (
                top < passage.lines[0].y < bottom + 2.4 * passage.size
            )
            resumes = passage.is_prose or _is_numbered_title(passage)
            if not under or (resumes and not _STEP.match(passage.text)):
                break
            steps.add(passage)
            bottom = max(bottom, passage.lines[-1].y)
    return steps


def _is_numbered_title(passage: TextBlock) -> bool:
    return bool(re.match(r"\d\.[\d.]* [A-Z]", passage.text)) and passage.font.bold


def _rest(passages: list[TextBlock], index: int, body: Body) -> list[TextBlock]:
    first = last = passages[index]
    rest = []
    for passage in passages[index + 1 : index + 80]:
        if passage.page != first.page:
            if passage is passages[index + 1] and _is_overleaf(passage, first):
                rest.append(passage)
            break
        if CAPTION.match(passage.text) or passage.tabular:
            continue
        if _is_below(passage, last, body) or _is_beside(passage, first, last, body):
            rest.append(passage)
            last = passage
    return rest


def _is_overleaf(passage: TextBlock, label: TextBlock) -> bool:
    """A centred label may end a page, with its centred words at the head of the next."""
    return bool(CAPTION.fullmatch(label.text)) and all(
        line.left > passage.column[0] + 2
        and abs(line.left + line.right - label.box.left - label.box.right) < line.size
        for line in passage.lines
    )


def _is_below(passage: TextBlock, last: TextBlock, body: Body) -> bool:
    drop = (passage.lines[0].y - last.lines[-1].y) / passage.size
    label = CAPTION.fullmatch(last.text)
    reach = max(2.6, 1.6 * body.leading) if label else 2.6
    if (
        not 0 < drop < reach
        or passage.box.left > last.box.right
        or passage.box.right < last.box.left
    ):
        return False
    if label:
        return True
    if not same_size(passage.size, last.size):
        return False
    if same_size(passage.size, body.size) and passage.font == body.font:
        return passage.box is last.box and (not last.is_closed or len(last.box.lines) < 8)
    runs_on = not last.is_closed and passage.opens_in_mid_sentence and passage.is_closed
    return passage.box is last.box or ((passage.is_prose or runs_on) and drop < 2)


def _is_beside(passage: TextBlock, first: TextBlock, last: TextBlock, body: Body) -> bool:
    """Under a wide figure, a caption may be set in two columns."""
    return (
        abs(passage.lines[0].y - first.lines[0].y) < passage.size
        and passage.box.left > last.box.right
        and same_size(passage.size, last.size)
        and not same_size(passage.size, body.size)
        and len(passage.text) > 30
    )
