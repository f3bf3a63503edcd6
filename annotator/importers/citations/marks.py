"""Tidying the citations that a file marks, so that all formats give the same spans."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from annotator.domain.paper import Reference
from annotator.importers.citations.author_year import Dated
from annotator.importers.citations.numbered import DASH, MEMBER, numbering, numbers_of
from annotator.importers.draft import Block, Mark

_NUMERIC = re.compile(r"(?:\d{1,3}(?!\d)[a-z]?|[^\w]|and)*+")
_JOINS_NUMBERS = re.compile(rf"[\])]? ?(?:[,;]|{DASH})? ?[\[(]?")
_RANGE_GOES_ON = re.compile(rf" ?{DASH} ?\d{{1,3}}(?=[\]),])")
_PAIRS = {"(": ")", "[": "]"}


def marked_numbering(blocks: Sequence[Block], references: Sequence[Reference]) -> dict[int, str]:
    """Which reference each number means, by the file's marks, its labels, or the list's order."""
    shown = {
        int(number[1]): mark.references[0]
        for block in blocks
        for mark in block.marks
        if len(mark.references) == 1
        and mark.references[0]
        and (number := re.fullmatch(r"\W*(\d{1,3})[\]),; ]*", block.text[mark.start : mark.end]))
    }
    if labelled := numbering(references):
        return shown | labelled
    in_order = {number: each.id for number, each in enumerate(references, 1)}
    agreeing = sum(in_order.get(number) == reference for number, reference in shown.items())
    if agreeing >= 0.9 * len(shown):
        return in_order | shown
    # Entries were lost or merged, so the order holds only between two marks that confirm it.
    position = {reference: number for number, reference in in_order.items()}
    known = sorted(shown)
    for low, high in pairwise(known):
        if position[shown[high]] - position[shown[low]] == high - low:
            shown |= {n: in_order[position[shown[low]] + n - low] for n in range(low, high)}
    return shown


def tidy(block: Block, dated: Sequence[Dated], numbers: Mapping[int, str]) -> list[Mark]:
    """The block's marks with whole spans and full ranges. `dated` is what its text shows."""
    text = block.text
    tidied: list[Mark] = []
    numeric: list[Mark] = []
    ends = [each.span[1] for each in dated]
    for mark in block.marks:
        near = dated[bisect_left(ends, mark.start - 3) : bisect_right(ends, mark.end) + 12]
        covered = _covered(text, mark, near) if mark.kind == "formal" else []
        if mark.exact or mark.kind == "name":
            link = (covered[0].reference,) if covered else ()
            tidied.append(replace(mark, references=mark.references or link))
        elif covered:
            tidied += _paired(mark, covered)
        elif _NUMERIC.fullmatch(text, mark.start, mark.end):
            numeric.append(mark)
        elif not mark.guessed or (
            mark.references and re.search(r"\d", text[mark.start : mark.end])
        ):
            tidied.append(_trimmed(text, mark))
    for run in _runs(text, numeric):
        tidied += _members(text, run, numbers)
    return [mark for mark in _without_repeats(tidied) if mark.start < mark.end]


def _covered(text: str, mark: Mark, near: Sequence[Dated]) -> list[Dated]:
    """The author-year citations that a mark stands for, though it may cover only a part."""
    if not any(map(str.isalnum, text[mark.start : mark.end])):  # a glyph after the year
        return [each for each in near if 0 <= mark.start - each.date[1] <= 2][-1:]
    if on_date := [each for each in near if each.date[0] < mark.end and mark.start < each.date[1]]:
        return on_date
    on_names = [each for each in near if each.span[0] < mark.end and mark.start < each.span[1]]
    return [each for each in on_names if each.reference in mark.references] or on_names[:1]


def _paired(mark: Mark, covered: list[Dated]) -> Iterator[Mark]:
    """Share a mark's references out among the citations that it covers."""
    linked = {each.reference for each in covered}
    spare = [each for each in mark.references if not each or each not in linked]
    open_ = [
        each for each in covered if not each.reference or each.reference not in mark.references
    ]
    in_order = len(spare) == len(open_)
    for each in covered:
        reference = each.reference
        if in_order and each in open_:
            given = spare.pop(0)
            reference = reference or given if mark.guessed else given
        yield replace(mark, start=each.span[0], end=each.span[1], references=(reference,))
    if spare and not mark.guessed:
        yield replace(mark, start=covered[0].span[0], end=covered[-1].span[1], references=(*spare,))


def _trimmed(text: str, mark: Mark) -> Mark:
    """Without the brackets and punctuation that belong to the group around it."""
    words = text[mark.start : mark.end]
    inner = words.strip(" ,;")
    for opener, closer in _PAIRS.items():
        if inner.count(opener) > inner.count(closer):
            inner = inner.removeprefix(opener)
        elif inner.count(closer) > inner.count(opener):
            inner = inner.removesuffix(closer)
    if re.fullmatch(r"\([^()]+\)", inner):
        inner = inner[1:-1]
    inner = inner.strip() or words
    start = mark.start + words.index(inner)
    return replace(mark, start=start, end=start + len(inner))


def _runs(text: str, marks: list[Mark]) -> list[list[Mark]]:
    runs: list[list[Mark]] = []
    for mark in marks:
        if runs and _JOINS_NUMBERS.fullmatch(text, min(runs[-1][-1].end, mark.start), mark.start):
            runs[-1].append(mark)
        else:
            runs.append([mark])
    return runs


def _members(text: str, run: list[Mark], numbers: Mapping[int, str]) -> list[Mark]:
    """One mark for each number or range of a run such as "1, 3–6", however the file cut it up."""
    start, end = run[0].start, max(mark.end for mark in run)
    if more := _RANGE_GOES_ON.match(text, end):
        end = more.end()
    members = list(MEMBER.finditer(text, start, end))
    if not members:
        return [_on_last_word(text, mark) for mark in run if not mark.guessed]
    given: list[list[str]] = [[] for _ in members]
    starts, ends = [each.start() for each in members], [each.end() for each in members]
    for mark in run:
        first = min(bisect_right(ends, mark.start), len(members) - 1)
        reach = range(first, max(first + 1, bisect_left(starts, mark.end)))
        slots = [(i, numbers.get(number)) for i in reach for number in numbers_of(members[i])]
        by_reference = {reference: i for i, reference in slots}
        for place, reference in enumerate(mark.references):
            fallback = slots[place][0] if len(slots) == len(mark.references) else first
            given[by_reference.get(reference, fallback)].append(reference)
    return [
        Mark(*_with_brackets(text, *member.span()), _filled(numbers_of(member), own, numbers))
        for member, own in zip(members, given, strict=True)
    ]


def _filled(cited: range, given: list[str], numbers: Mapping[int, str]) -> tuple[str, ...]:
    """The references of one number or range, where the file names only some of them."""
    if len(given) >= len(cited):
        return tuple(given)
    expected = [numbers.get(number, "") for number in cited]
    if set(given) - {""} <= set(expected):
        return tuple(expected)
    return (*given, *[""] * (len(cited) - len(given)))


def _with_brackets(text: str, start: int, end: int) -> tuple[int, int]:
    """A number or range that has its brackets to itself takes them in."""
    before, after = text[max(0, start - 2) : start].rstrip(), text[end : end + 2].lstrip()
    if before and after and _PAIRS.get(before[-1]) == after[0]:
        return text.rindex(before[-1], 0, start), text.index(after[0], end) + 1
    return start, end


def _on_last_word(text: str, mark: Mark) -> Mark:
    """A mark with no text still needs a span that people can see."""
    if mark.start < mark.end:
        return mark
    end = len(text[: mark.end].rstrip()) if text[mark.end - 1 : mark.end] == " " else mark.end
    return replace(mark, start=text.rfind(" ", 0, end) + 1, end=end)


def _without_repeats(marks: list[Mark]) -> Iterator[Mark]:
    """Some files mark the names and the year of one citation separately."""
    seen = set()
    for mark in marks:
        key = (mark.start, mark.end, mark.references)
        if mark.exact or key not in seen or not any(mark.references):
            yield mark
        seen.add(key)
