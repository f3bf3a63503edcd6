"""Choosing cited works for a scheme's scope, by words of their references or by DOI."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.domain.errors import NotFoundError
from annotator.domain.on_progress import OnProgress, no_progress
from annotator.domain.paper import Reference
from annotator.domain.reference_list import doi_in
from annotator.domain.scope import ChosenWork, Scope
from annotator.exploring.words import Numbers, among
from annotator.exploring.works import is_work, printing
from annotator.services.core.project import Project
from annotator.services.core.scope import load_scope
from annotator.services.exploring import packing
from annotator.services.exploring.refresh import refresh_works
from annotator.services.exploring.work_entries import (
    NO_SUCH_WORK,
    Works,
    at,
    entries_with,
    lone_doi,
    printings,
    references_at,
    work_at,
)
from annotator.services.study.scope_changes import choose_scope
from annotator.storage.tables.exploring import Outline
from annotator.storage.tables.papers import IN_STUDY, PaperRow

MOST_FOUND = 20


def find_works(
    project: Project, words_or_doi: str, most: int = MOST_FOUND
) -> list[tuple[ChosenWork, int, int]]:
    """The most cited works with these words, each with its citing papers and its citations.

    The counts are those that a scope would take: of all papers in the study, with self-citations.
    A DOI gives its work even if no paper cites it yet.
    """
    refresh_works(project)
    with project.database.read() as session:
        counts = cited_works(session, words_or_doi, most)
        works = Works(session).chosen(list(counts))
    if not works and (doi := lone_doi(words_or_doi)):
        entry = printing("", Reference("doi", doi, doi=doi))
        return [(ChosenWork(name=doi, entries=(entry,)), 0, 0)]
    return [(work, *counts[address]) for address, work in works.items()]


def cited_works(session: Session, words_or_doi: str, most: int) -> dict[int, tuple[int, int]]:
    """As `find_works`, by the works' addresses."""
    entries = entries_with(session, words_or_doi).tolist()
    if doi := lone_doi(words_or_doi):  # and not one that only begins like it
        found = references_at(session, entries).items()
        entries = [address for address, each in found if _has_doi(each, doi)]
    wanted = np.unique(Works(session).of(entries))
    counts = dict.fromkeys(wanted.tolist() if doi else (), (0, 0)) | _counts(session, wanted)
    return dict(sorted(counts.items(), key=lambda each: each[1], reverse=True)[:most])


def _has_doi(entry: Reference, doi: str) -> bool:
    return doi_in(entry.doi or entry.text).casefold() == doi.casefold()


def _counts(session: Session, works: Numbers) -> dict[int, tuple[int, int]]:
    """How many papers cite each of these works, and how often, if any does."""
    query = select(Outline.citations, Outline.works).join(PaperRow).where(IN_STUDY)
    citations, paper, cited = packing.unpack_citations(session.execute(query).all())
    chosen = (citations["entry"] > 0) & among(cited, works)
    pairs = np.stack([cited[chosen], paper[chosen]])
    found, times = np.unique(pairs[0], return_counts=True)
    _, papers = np.unique(np.unique(pairs, axis=1)[0], return_counts=True)
    return dict(zip(found.tolist(), zip(papers.tolist(), times.tolist(), strict=True), strict=True))


@dataclass(frozen=True)
class Labelling:
    """What a scope takes, or would take, of a work."""

    papers: int
    citations: int
    in_scope: bool
    chosen: list[str]  # the names of the works that it takes now


def labelling_of(project: Project, scheme: str, entry: tuple[int, int]) -> Labelling:
    address = packing.address(*entry)
    with project.database.read() as session:
        counts = _counts(session, np.array([address])).get(address, (0, 0))
        entries = printings(session, at([address])).values()
        scope = load_scope(session, scheme)
        return Labelling(*counts, _holds(scope, entries), [each.name for each in scope.works])


def _holds(scope: Scope, entries: Iterable[Reference]) -> bool:
    return any(is_work(work)(entry) for entry in entries for work in scope.works)


def add_to_scope(
    project: Project, scheme: str, entry: tuple[int, int], on_progress: OnProgress = no_progress
) -> tuple[ChosenWork, list[str]]:
    """Have the scheme take the citations of an entry's work, beside those of any chosen before.

    Gives the work, and what the lead should know of the consequences.
    """
    with project.database.read() as session:
        address, scope = work_at(session, *entry) or 0, load_scope(session, scheme)
        if (work := Works(session).chosen([address]).get(address)) is None:
            raise NotFoundError(NO_SUCH_WORK)
    if _holds(scope, work.entries):
        return work, []
    wider = scope.model_copy(update={"works": (*scope.works, work)})
    return work, choose_scope(project, scheme, wider, on_progress)
