"""Reading the bibliography entries of all papers, and the works that they were matched into."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np
from sqlalchemy import BigInteger, ColumnElement, and_, cast, false, or_, select
from sqlalchemy.orm import Session

from annotator.domain.paper import Reference
from annotator.domain.reference_list import doi_in
from annotator.domain.scope import ChosenWork
from annotator.exploring.words import PAPER_BITS, Numbers, among, parse_terms, words_of
from annotator.exploring.works import ITSELF, entry_key, is_work, printing, short_name
from annotator.services.exploring import packing
from annotator.storage import id_lists
from annotator.storage.tables.exploring import BibliographyEntry, Outline
from annotator.storage.tables.papers import PaperRow

ADDRESS = (
    cast(BibliographyEntry.paper_id, BigInteger) * (1 << PAPER_BITS) + BibliographyEntry.number
)
NO_SUCH_WORK = "The index has no such work. Look for it there again."
_MOST_SIGNS = 200  # in one query, since SQLite limits the depth of a condition


def has_words(words: Sequence[str]) -> ColumnElement[bool]:
    return BibliographyEntry.words.contains(" " + " ".join(words))


def entries_with(session: Session, words: str) -> Numbers:
    """The addresses of the entries that have words that begin with these, or this DOI."""
    query = select(ADDRESS)
    if doi := lone_doi(words):
        query = query.where(has_words(words_of(doi)))
    else:
        query = query.where(*(has_words(term.words) for term in parse_terms(words)))
    return np.array(session.connection().scalars(query).all(), np.int64)


def lone_doi(words: str) -> str:
    """The DOI, if the words are one and nothing else."""
    return doi_in(words) if len(words.lower().replace("doi:", "").split()) == 1 else ""


def at(addresses: Collection[int]) -> ColumnElement[bool]:
    papers = {packing.split_address(each)[0] for each in addresses}
    return id_lists.among(BibliographyEntry.paper_id, papers) & id_lists.among(ADDRESS, addresses)


def references_at(session: Session, addresses: Collection[int]) -> dict[int, Reference]:
    rows = session.execute(select(ADDRESS, BibliographyEntry.reference).where(at(addresses)))
    return {address: packing.REFERENCE.validate_json(json) for address, json in rows}


def printings(session: Session, *conditions: ColumnElement[bool]) -> dict[int, Reference]:
    """These entries by address, in the form that corrections and scopes keep."""
    rows = session.execute(
        select(ADDRESS, PaperRow.key, BibliographyEntry.reference)
        .join_from(BibliographyEntry, PaperRow)
        .where(*conditions)
        .order_by(BibliographyEntry.paper_id, BibliographyEntry.number)
    )
    return {place: printing(key, packing.REFERENCE.validate_json(x)) for place, key, x in rows}


def work_at(session: Session, paper_id: int, number: int) -> int | None:
    """The address of the work that a bibliography entry is."""
    packed = session.scalar(select(Outline.works).filter_by(paper_id=paper_id)) or b""
    works = packing.unpack([packed], packing.ADDRESS)
    return int(works[number]) if number < len(works) else None


def distinct(entries: Iterable[Reference]) -> tuple[Reference, ...]:
    firsts: dict[object, Reference] = {}
    for each in entries:
        firsts.setdefault(entry_key(each), each)
    return tuple(firsts.values())


class Works:
    """The work of every entry of every paper. A work has the address of its best entry."""

    def __init__(self, session: Session) -> None:
        rows = session.execute(select(Outline.paper_id, Outline.works).order_by(Outline.paper_id))
        self._session = session
        self._entries, self._works = packing.unpack_works(dict(rows.all()))

    def of(self, entries: Iterable[int]) -> Numbers:
        found: Numbers = self._works[among(self._entries, np.fromiter(entries, np.int64))]
        return found

    def entries(self, works: Iterable[int]) -> dict[int, Reference]:
        """Of these works, by address, with those that describe them first."""
        wanted = np.fromiter(works, np.int64)
        found = printings(self._session, at(self._entries[among(self._works, wanted)].tolist()))
        return {each: found[each] for each in wanted.tolist() if each in found} | found

    def near(self, entries: Iterable[Reference]) -> dict[int, Reference]:
        """All that have the first author and year, the DOI or the opening words of one of these."""
        signs: set[tuple[str, ...]] = set()
        for each in entries:
            words = words_of(each.text)
            author = words_of("".join(each.authors[:1]))[-1:]
            # A paper of the project is also cited with other years than its own.
            year = each.year[:4] if each.id != ITSELF and each.year[:4] in each.text else ""
            is_named = set(author) & set(words[:-1])
            signs.add((f"{author[0]} ", year) if is_named else (" ".join(words[:6]),))
            signs.add((" ".join(words_of(each.doi)),))
        conditions = [and_(*(has_words([x]) for x in sign)) for sign in signs if any(sign)]
        found: dict[int, Reference] = {}
        for start in range(0, len(conditions), _MOST_SIGNS):
            some = conditions[start : start + _MOST_SIGNS]
            found |= printings(self._session, or_(false(), *some))
        return found

    def chosen(self, works: Sequence[int]) -> dict[int, ChosenWork]:
        """Each work as a scope holds it. One whose entries have just been changed is left out."""
        entries = {work: found for work in works if (found := self.entries([work]))}
        near = self.near(each for found in entries.values() for each in found.values())
        return {
            work: chosen_work(short_name(next(iter(found.values()))), found.values(), near.values())
            for work, found in entries.items()
        }


def chosen_work(name: str, entries: Iterable[Reference], near: Iterable[Reference]) -> ChosenWork:
    """It knows those of the `near` entries to be other works that would else be taken for it."""
    work = ChosenWork(name=name, entries=distinct(entries))
    own, takes = set(map(entry_key, work.entries)), is_work(work)
    apart = [each for each in distinct(near) if entry_key(each) not in own and takes(each)]
    return work.model_copy(update={"apart": tuple(apart)})
