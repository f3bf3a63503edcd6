"""Choosing cited works for a scheme's scope, by words of their references or by DOI."""

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.domain.errors import NotFoundError
from annotator.domain.paper import Reference
from annotator.domain.reference_list import doi_in
from annotator.domain.scope import ChosenWork
from annotator.exploring.words import Numbers, among
from annotator.exploring.works import entry_key, printing
from annotator.services.core.project import Project
from annotator.services.core.scope import load_scope
from annotator.services.exploring import packing
from annotator.services.exploring.hidden_from_lead import IN_STUDY
from annotator.services.exploring.refresh import refresh_works
from annotator.services.exploring.work_entries import (
    Works,
    entries_with,
    lone_doi,
    references_at,
    work_at,
)
from annotator.services.study.scope import set_scope
from annotator.storage.tables.exploring import Outline
from annotator.storage.tables.papers import PaperRow

MOST_FOUND = 20


def find_works(
    project: Project, words_or_doi: str, most: int = MOST_FOUND
) -> list[tuple[ChosenWork, int, int]]:
    """The most cited works with these words, each with its citing papers and its citations.

    The counts are those that a scope would take: of all papers in the study, with self-citations.
    A DOI gives its work even if no paper cites it yet.
    """
    refresh_works(project)
    doi = lone_doi(words_or_doi)
    with project.database.read() as session:
        works, entries = Works(session), entries_with(session, words_or_doi).tolist()
        if doi:  # and not one that only begins like it
            found = references_at(session, entries).items()
            entries = [address for address, each in found if _has_doi(each, doi)]
        wanted = np.unique(works.of(entries))
        counts = dict.fromkeys(wanted.tolist() if doi else (), (0, 0)) | _counts(session, wanted)
        ranked = sorted(counts, key=lambda each: counts[each], reverse=True)[:most]
        chosen = [(work, *counts[address]) for address, work in works.chosen(ranked).items()]
    if doi and not chosen:
        entry = printing("", Reference("doi", doi, doi=doi))
        return [(ChosenWork(name=doi, entries=(entry,)), 0, 0)]
    return chosen


def _has_doi(entry: Reference, doi: str) -> bool:
    return doi_in(entry.doi or entry.text).casefold() == doi.casefold()


def _counts(session: Session, works: Numbers) -> dict[int, tuple[int, int]]:
    """How many papers cite each of these works, and how often, if any does."""
    query = select(Outline.citations, Outline.works).join(PaperRow).where(IN_STUDY)
    rows = session.execute(query).all()
    citations = packing.unpack((row.citations for row in rows), packing.CITATION)
    counts = [len(row.citations) // packing.CITATION.itemsize for row in rows]
    lengths = [len(row.works) // packing.ADDRESS.itemsize for row in rows]
    places = packing.spread(packing.offsets(lengths), counts) + citations["entry"]
    cited = packing.unpack((row.works for row in rows), packing.ADDRESS)[places]
    chosen = (citations["entry"] > 0) & among(cited, works)
    pairs = np.stack([cited[chosen], packing.spread(range(len(rows)), counts)[chosen]])
    found, times = np.unique(pairs[0], return_counts=True)
    _, papers = np.unique(np.unique(pairs, axis=1)[0], return_counts=True)
    return dict(zip(found.tolist(), zip(papers.tolist(), times.tolist(), strict=True), strict=True))


def work_of(session: Session, entry: tuple[int, int]) -> ChosenWork:
    """The work of a paper's bibliography entry."""
    address = work_at(session, *entry) or 0
    if (work := Works(session).chosen([address]).get(address)) is None:
        raise NotFoundError("The index has no such work. Look for it there again.")
    return work


def add_to_scope(project: Project, scheme: str, entry: tuple[int, int]) -> ChosenWork:
    """Have the scheme take the citations of an entry's work, beside those of any chosen before."""
    with project.database.read() as session:
        work, scope = work_of(session, entry), load_scope(session, scheme)
    keys = set(map(entry_key, work.entries))
    if not any(keys.intersection(map(entry_key, each.entries)) for each in scope.works):
        set_scope(project, scheme, scope.model_copy(update={"works": (*scope.works, work)}))
    return work
