"""Tying the works in citation fields to the printed reference list and the printed citations."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from annotator.domain.paper import Reference
from annotator.importers.draft import Mark
from annotator.importers.formats.word.paragraphs import Cited


class Linker:
    """`references` is the printed list, followed by cited works that it does not have."""

    def __init__(self, printed: Sequence[Reference], cited: Iterable[Cited]) -> None:
        self.references = list(printed)
        self._ids: dict[Reference, str] = {}
        entries = [_letters(each.text) for each in printed]
        for work in dict.fromkeys(work for each in cited for work in each.works):
            place = _place(work, entries)
            if place is None:
                place = len(self.references)
                self.references.append(replace(work, id=f"field {place}"))
                entries.append(_letters(work.text))
            elif place < len(printed):
                entry = self.references[place]
                year = re.search(rf"\b{work.year}[a-z]\b", entry.text) if work.year else None
                known = replace(work, id=entry.id, text=entry.text, label=entry.label)
                self.references[place] = replace(known, year=year[0] if year else work.year)
            self._ids[work] = self.references[place].id

    def marks(self, text: str, cited: Cited) -> list[Mark]:
        """A mark for each work, on its own words where they can be told from the others'."""
        printed = text[cited.start : cited.end]
        parts = list(re.finditer(r"[^;]+", printed))
        spans: dict[tuple[int, int], list[str]] = {}
        for work in cited.works:
            name = work.authors[0] if work.authors else "\0"
            own = [each for each in parts if name in each[0] and work.year in each[0]]
            start, end = 0, len(printed)
            if own:
                year = re.compile(rf"{work.year}[a-z]?").search(printed, *own[0].span())
                start = printed.index(name, own[0].start())
                end = year.end() if year and year.end() > start + len(name) else own[0].end()
                end += printed.count("(", start, end) > printed.count(")", start, end)
            spans.setdefault((start, end), []).append(self._ids[work])
        at = cited.start
        return [Mark(at + start, at + end, tuple(ids)) for (start, end), ids in spans.items()]


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text.casefold())


def _place(work: Reference, entries: Sequence[str]) -> int | None:
    """The one entry with its DOI, or its title, or (as some styles omit both) author and year."""
    author = _letters(work.authors[0]) if work.authors else ""
    title = _letters(work.title)[:80]
    for signs in ([_letters(work.doi)], [title, author, work.year], [title], [author, work.year]):
        places = [at for at, entry in enumerate(entries) if all(x and x in entry for x in signs)]
        if len(places) == 1 and (signs[0] != author or not _has_other_title(entries[places[0]])):
            return places[0]
    return None


def _has_other_title(entry: str) -> bool:
    """An entry this long has a title, which was not the work's."""
    return len(entry) > 90
