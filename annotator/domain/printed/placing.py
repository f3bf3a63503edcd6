"""A paper's sentences and citations as stretches of the letters on its pages."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from annotator.domain.paper import Paper, Sentence
from annotator.domain.printed.alignment import Run, align
from annotator.domain.printed.letters import letters

_BRIDGED = 30  # letters within a line that were read otherwise than they are printed
_LEAST_SHARE = 0.5  # of a unit's letters; with fewer found, the place is a guess


class Stretch(NamedTuple):
    """Letters of one page, which is counted from 1."""

    page: int
    start: int
    end: int
    signs: tuple[int, int]  # how many other characters, such as brackets, stand before and after


class Placing:
    """`pages` are each page's `lines_of_letters`."""

    def __init__(self, paper: Paper, pages: Sequence[str]) -> None:
        self._paper = paper
        lines = [line for page in pages for line in page.split("\n")]
        self._line_starts = {0, *accumulate(map(len, lines))}
        self._page_starts = [0, *accumulate(len(page) - page.count("\n") for page in pages)]
        # Excluded sections too, so that what they repeat is not taken for another sentence.
        sentences = [each for paragraph in paper.paragraphs for each in paragraph.sentences]
        texts = [letters(each.text) for each in sentences]
        starts = accumulate(map(len, texts), initial=0)
        self._spans = {
            each.id: (start, start + len(text))
            for each, text, start in zip(sentences, texts, starts, strict=False)
        }
        self._runs = align("".join(texts), "".join(lines), self._line_starts)
        self._run_ends = [run.end for run in self._runs]

    def stretches(self) -> dict[str, list[Stretch]]:
        """By the id of each sentence and citation that was found, outside excluded sections."""
        found = {}
        for unit in self._paper.sentences + self._paper.citations:
            before = unit.sentence.text[: unit.citation.start] if unit.citation else ""
            start = self._spans[unit.sentence.id][0] + len(letters(before))
            if runs := self._within(start, start + len(letters(unit.text))):
                found[unit.id] = list(self._by_page(runs, unit.text))
        return found

    def first_pages(self) -> dict[str, int]:
        """The page on which each sentence begins. One that was not found is with its neighbour."""
        starts = {key: self._within(*span)[:1] for key, span in self._spans.items()}
        page = next((self._page(runs[0].at) for runs in starts.values() if runs), None)
        if page is None:
            return {}
        return {
            key: (page := self._page(runs[0].at) if runs else page) for key, runs in starts.items()
        }

    def _page(self, at: int) -> int:
        return bisect_right(self._page_starts, at)

    def _within(self, start: int, end: int) -> list[Run]:
        runs, index = [], bisect_right(self._run_ends, start)
        while start < end and index < len(self._runs) and self._runs[index].start < end:
            runs.append(self._runs[index].cut(start, end))
            index += 1
        return runs if sum(run.size for run in runs) >= _LEAST_SHARE * (end - start) else []

    def _by_page(self, runs: Sequence[Run], text: str) -> Iterator[Stretch]:
        spans = [[runs[0].at, runs[0].until]]
        for run in runs[1:]:
            skipped = range(spans[-1][1], run.at + 1)
            if 0 < len(skipped) <= _BRIDGED and self._line_starts.isdisjoint(skipped):
                spans[-1][1] = run.until
            else:
                spans.append([run.at, run.until])
        for start, end in spans:
            for page in range(self._page(start), self._page(end - 1) + 1):
                first, last = self._page_starts[page - 1 : page + 1]
                opens, closes = max(start, first) == runs[0].at, min(end, last) == runs[-1].until
                signs = (_signs(text) if opens else 0, _signs(text[::-1]) if closes else 1)
                if first < last:
                    yield Stretch(page, max(start, first) - first, min(end, last) - first, signs)


def _signs(text: str) -> int:
    return next((at for at, each in enumerate(text) if letters(each)), 0)


def lacks_pages(paper: Paper) -> bool:
    return any(each.page is None for part in paper.paragraphs for each in part.sentences)


def with_pages(paper: Paper, pages: Sequence[str]) -> Paper:
    """Each sentence with its page. `pages` are each page's `lines_of_letters`."""
    found = Placing(paper, pages).first_pages()

    def paged(sentences: Sequence[Sentence]) -> tuple[Sentence, ...]:
        return tuple(replace(each, page=each.page or found.get(each.id)) for each in sentences)

    sections = (
        replace(x, paragraphs=tuple(replace(y, sentences=paged(y.sentences)) for y in x.paragraphs))
        for x in paper.sections
    )
    return replace(paper, sections=tuple(sections))
