"""Following a paper's notes in order, so that "Ibid." and short titles lead to their works."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from annotator.domain.language import HAN, citing
from annotator.domain.paper import Reference
from annotator.importers.citations.names import CAPITAL, NAME, PARTICLE
from annotator.importers.draft import Call
from annotator.importers.notes.entries import Entry, full_entries
from annotator.importers.notes.wording import (
    CITED_BEFORE,
    NOTE_NUMBER,
    PAGE_WORD,
    PAGES,
    QUOTE,
    SAME_AUTHOR,
    SAME_WORK,
    SEE,
    YEAR,
    quoted_at,
    without_quotations,
    words_in,
)

_MOST_COMPARED = 50  # of one author's works, the latest
_BACK = (
    rf"(?:\(?{CITED_BEFORE}[, ]{{0,2}}\(?(?:above,? )?|\((?:as |see |wie )?(?:above,? )?|above,? )"
)
_POINTER = re.compile(rf"{_BACK}{NOTE_NUMBER}|\(?{CITED_BEFORE}")
_START = re.compile(
    rf"(?P<same>{SAME_WORK})|(?P<author>{SAME_AUTHOR})|(?P<pointer>{_POINTER.pattern})"
    rf"|(?<![\w’'-])(?P<name>{NAME})|[{QUOTE}]_"
)
_COAUTHORS = re.compile(
    rf"(?:(?:, (?:{PARTICLE} )*{NAME}){{0,4}}(?:,? {citing('and')} |/)(?:{CAPITAL}\. ){{0,2}}"
    rf"(?:{PARTICLE} )*{NAME}(?=[,:/]| \(| \d)){{0,3}}(?: {CAPITAL}\.){{0,2}}"
    rf"(?:,? {citing('others')})?"
    rf"(?: \((?i:{citing('editors')}|eds?)\))?"
)
_GAP = re.compile(r"[,:：]? ?")
_YEAR_NEXT = re.compile(rf"\(?({YEAR}[a-z]?)")
_PAGES_NEXT = re.compile(
    rf",? ?(?:{PAGE_WORD} ?{PAGES}|\d{{1,4}}\b(?:[–-]\d+)?(?=[.,;)]|$| ?f| [A-Z]))"
)
_SHORT_TITLE = re.compile(rf"(?:(?!{CITED_BEFORE})[^,;.()]){{1,120}}")
_CLAUSE_START = re.compile(
    rf"(?:^|[;(]|[^\W\d_]{{3}}\.|[\d)’”]\.|{SEE},?) ?(?:{CAPITAL}\. ){{0,2}}$"
)
_CHINESE = re.compile(rf"《(?P<title>[^《》]{{1,100}})》|(?i:{citing('same_work')})(?<=[{HAN}])")


class Works:
    """The works known so far: those of any reference list, and of the earlier notes."""

    def __init__(self, listed: Sequence[Reference]) -> None:
        self.added: list[Reference] = []
        self._by_id: dict[str, Reference] = {}
        self._by_word: dict[str, list[Reference]] = defaultdict(list)  # surname or title's word
        self._by_note: dict[str, list[str]] = {}
        self._last = ""
        for each in listed:
            self._know(each)

    def cited_by(self, call: Call) -> list[str]:
        """The ids of the note's works, each once. "" is a work that could not be traced."""
        cited = []
        for key in [x for x in call.works if x in self._by_id] or self._read(call.note):
            cited.append(key)
            self._last = key
        self._by_note[call.label] = list(dict.fromkeys(cited))
        return self._by_note[call.label]

    def _read(self, note: str) -> Iterator[str]:
        done = 0
        for entry in full_entries(note):
            yield from self._short_forms(note[done : entry.start])
            yield self._described(entry)
            done = entry.end
        yield from self._short_forms(note[done:])

    def _know(self, work: Reference) -> None:
        self._by_id[work.id] = work
        for word in {*words_in(" ".join(work.authors[:1]))[-1:], *words_in(work.title)[:2]}:
            self._by_word[word].append(work)

    def _add(self, work: Reference) -> str:
        self.added.append(replace(work, id=f"note work {len(self.added) + 1}"))
        self._know(self.added[-1])
        return self.added[-1].id

    def _described(self, entry: Entry) -> str:
        work = entry.work
        if entry.same_author and self._last:
            work = replace(work, authors=self._by_id[self._last].authors)
        known = self._by(work.authors[0]) if work.authors else self._titled(work.title)
        title = set(words_in(work.title))
        for each in known:
            other = set(words_in(each.title or each.text))
            if each.year[:4] in (work.year, "") and (title <= other or other <= title):
                return each.id
        return self._add(work)

    def _by(self, surname: str) -> list[Reference]:
        """The latest first. A work with no author, such as a case, goes by its first word."""
        key = "".join(words_in(surname)[-1:])
        return [
            each
            for each in reversed(self._by_word.get(key, [])[-_MOST_COMPARED:])
            if key in (words_in(each.authors[0])[-1:] if each.authors else words_in(each.title)[:1])
        ]

    def _titled(self, title: str) -> list[Reference]:
        known = self._by_word.get("".join(words_in(title)[:1]), [])
        return _with_title(known[: -_MOST_COMPARED - 1 : -1], title)

    def _short_forms(self, text: str) -> Iterator[str]:
        for each in _CHINESE.finditer(text):
            if not each["title"]:
                yield self._last
            elif known := self._titled(each["title"]):
                yield known[0].id
        plain, done = without_quotations(text), 0
        for start in _START.finditer(plain):
            if start.start() >= done and (found := self._short_form(text, plain, start)):
                key, done = found
                yield key

    def _short_form(self, text: str, plain: str, start: re.Match[str]) -> tuple[str, int] | None:
        """The work that is cited from there on, if one is, and where its words end."""
        opens = bool(_CLAUSE_START.search(plain[max(0, start.start() - 30) : start.start()]))
        if start["same"]:
            return self._last, start.end()
        if start["pointer"]:
            return self._pointed_to(plain, start, opens)
        if start["author"]:
            if not (opens or start[0].istitle()):
                return None  # "the girl dies."
            last = self._by_id.get(self._last)
            known = self._by(last.authors[0]) if last and last.authors else []
            return self._among([*filter(None, [last]), *known], text, plain, start.end(), True) or (
                self._last,
                start.end(),
            )
        if start["name"] and (known := self._by(start["name"])):
            end = _COAUTHORS.match(plain, start.end()).end()  # type: ignore[union-attr]
            for at in (start.end(), end):
                if found := self._among(known, text, plain, at, opens):
                    return found
        return self._unknown(text, plain, start) if opens and not re.match(SEE, start[0]) else None

    def _among(
        self, known: list[Reference], text: str, plain: str, at: int, opens: bool
    ) -> tuple[str, int] | None:
        """Which of an author's works is meant by what follows the name. None if it is prose."""
        gap = _GAP.match(plain, at)
        assert gap
        title, end = _short_title(text, plain, gap.end())
        pointer = _POINTER.match(plain, _after_gap(plain, end))
        titled = _with_title(known, title) or (known if pointer and title.istitle() else [])
        if gap[0].strip() and titled:  # in "Pask, Bo, op. cit." a name has the title's place
            return self._in_note(titled, pointer), pointer.end() if pointer else end
        if pointer := _POINTER.match(plain, gap.end()):
            return self._in_note(known, pointer), pointer.end()
        if year := _YEAR_NEXT.match(plain, gap.end()):
            dated = [each for each in known if each.year == year[1]]
            return (dated[0].id, year.end()) if dated else None
        pages = _PAGES_NEXT.match(plain, at)
        return (known[0].id, pages.end()) if known and pages and opens else None

    def _in_note(self, known: list[Reference], pointer: re.Match[str] | None) -> str:
        there = self._by_note.get(pointer["note"], []) if pointer and pointer["note"] else []
        ids = [each.id for each in known]
        return next((key for key in ids if key in there), ids[0] if ids else "")

    def _pointed_to(self, plain: str, start: re.Match[str], opens: bool) -> tuple[str, int] | None:
        """With no known name before it. "See supra note 3" may mean the note and not its work."""
        there = self._by_note.get(start["note"] or "", [])
        pages = _PAGES_NEXT.match(plain, start.end() + plain.startswith(")", start.end()))
        if start["note"] and len(there) == 1 and (pages or not opens):
            return there[0], start.end()
        if not start["note"] and pages:
            return self._last if opens else "", start.end()
        return ("", start.end()) if pages else None

    def _unknown(self, text: str, plain: str, start: re.Match[str]) -> tuple[str, int] | None:
        """A short title with no author, or a work that no earlier note gave on its own."""
        title, end = _short_title(text, plain, start.start())
        pointer = _POINTER.match(plain, _after_gap(plain, end))
        if (pointer or _PAGES_NEXT.match(plain, end)) and (titled := self._titled(title)):
            return self._in_note(titled, pointer), pointer.end() if pointer else end
        names = _COAUTHORS.match(plain, start.end())
        if not (start["name"] and names and plain.startswith(", ", names.end())):
            return None
        title, end = _short_title(text, plain, names.end() + 2)
        pages = re.compile(rf", {PAGE_WORD} ?{PAGES}").match(plain, end)
        if not (pages and title[:1].isupper()):
            return None
        work = Reference("", text[start.start() : pages.end()], (start["name"],), "", title)
        return self._add(work), pages.end()


def _after_gap(plain: str, at: int) -> int:
    gap = _GAP.match(plain, at)
    return gap.end() if gap else at


def _short_title(text: str, plain: str, at: int) -> tuple[str, int]:
    if quoted := quoted_at(text, at):
        return quoted, re.compile("._*.").match(plain, at).end()  # type: ignore[union-attr]
    words = _SHORT_TITLE.match(plain, at)
    return (text[at : words.end()].strip(), words.end()) if words else ("", at)


def _with_title(known: Sequence[Reference], short: str) -> list[Reference]:
    """Those that have all of a short title's words, and first those that have them in a row."""
    words = words_in(short)
    if not any(map(str.isalpha, words)) or short[0].islower():
        return []
    whole = {each.id: words_in(each.title or each.text) for each in known}
    having = [each for each in known if {*words} <= {*whole[each.id]}]
    return sorted(having, key=lambda each: " ".join(words) not in " ".join(whole[each.id]))
