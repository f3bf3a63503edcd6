"""One paper's map and summary, made from its labels as they stand now."""

from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.domain.paging import Page
from annotator.domain.scheme import Scheme
from annotator.exploring.citation_map import CitationMap, Link, citation_map
from annotator.exploring.meanings import choose, usable
from annotator.exploring.mentions import find_mentions
from annotator.exploring.summary import Summary, summarise
from annotator.exploring.verdicts import Verdict, Verdicts
from annotator.services.core.blindness import BlindError, blind_papers
from annotator.services.core.papers import paper_named, reachable_paper, with_words
from annotator.services.core.project import Project
from annotator.services.core.schemes import load_schemes
from annotator.services.exploring import index
from annotator.services.exploring.covered_papers import Omissions, Viewer
from annotator.services.exploring.hidden_from_lead import record_shown
from annotator.services.exploring.paper_labels import own_verdicts, shared_verdicts
from annotator.services.exploring.work_entries import work_at
from annotator.services.study.assignments import find_assignment
from annotator.storage.paging import read_page
from annotator.storage.papers import load_paper
from annotator.storage.tables.labels import Assignment
from annotator.storage.tables.papers import PaperRow
from annotator.storage.tables.people import User


@dataclass(frozen=True)
class PaperMap:
    row: PaperRow
    scheme: Scheme
    zones: Scheme | None
    citations: CitationMap
    entries: dict[str, int]  # each reference's number in the bibliography
    omissions: Omissions | None  # among the papers that might cite it; None for an annotator
    assignment_id: int | None


@dataclass(frozen=True)
class PaperSummary:
    row: PaperRow
    scheme: Scheme
    summary: Summary
    assignment_id: int | None


def explorable_papers(project: Project, user: User, words: str, page: int) -> Page[PaperRow]:
    """Every paper for a lead, and their own for an annotator."""
    query = select(PaperRow).filter_by(excluded=None).order_by(PaperRow.id)
    if not user.is_lead:
        query = query.where(PaperRow.id.in_(select(Assignment.paper_id).filter_by(user_id=user.id)))
    with project.database.read() as session:
        return read_page(session, query.where(with_words(session, words)), page)


def paper_map(project: Project, user: Viewer, key: str, scheme_name: str | None = None) -> PaperMap:
    """Only a lead's map has the papers that cite this one, since those are others' work."""
    with project.database.read() as session:
        row, schemes = _paper(session, user, key), load_schemes(session)
        scheme = choose(schemes, "citation", scheme_name)
        zones = next(iter(usable(schemes, "sentence")), None)
        paper = load_paper(session, row.id)
        mentions = find_mentions(
            paper,
            _verdicts(session, user, scheme, row),
            _verdicts(session, user, zones, row) if zones else None,
        )
        sees_all = user is None or user.is_lead
        citers, omissions = _citers(session, user, scheme, row) if sees_all else ([], None)
        assignment_id = _assignment_id(session, user, row, scheme)
    seen = {each.paper.id for each in citers if each.shows_labels}
    if _any_but_own(verdict for each in mentions for verdict in (each.basis, each.function)):
        seen.add(row.id)
    record_shown(project, user, seen, "a citation map")
    cited_by: list[Link] = [each.link for each in citers]
    entries = {each.id: number for number, each in enumerate(paper.references, 1)}
    drawn = citation_map(paper, mentions, cited_by)
    return PaperMap(row, scheme, zones, drawn, entries, omissions, assignment_id)


def paper_summary(
    project: Project,
    user: Viewer,
    key: str,
    scheme_name: str | None,
    length: int,
    *,
    background: bool,
) -> PaperSummary:
    with project.database.read() as session:
        row = _paper(session, user, key)
        scheme = choose(load_schemes(session), "sentence", scheme_name)
        paper, zones = load_paper(session, row.id), _verdicts(session, user, scheme, row)
        assignment_id = _assignment_id(session, user, row, scheme)
    if _any_but_own(zones.by_unit.values()):
        record_shown(project, user, [row.id], "a summary")
    summary = summarise(paper, zones, length, background=background)
    return PaperSummary(row, scheme, summary, assignment_id)


def _paper(session: Session, user: Viewer, key: str) -> PaperRow:
    """The paper's row, refused to whoever is labelling it blind."""
    row = reachable_paper(session, user, key) if user else paper_named(session, key)
    if user and row.id in blind_papers(session, user.id):
        raise BlindError([row])
    return row


def _any_but_own(verdicts: Iterable[Verdict | None]) -> bool:
    return any(each and each.source != "own" for each in verdicts)


def _verdicts(session: Session, user: Viewer, scheme: Scheme, row: PaperRow) -> Verdicts:
    if user is None or user.is_lead:
        return shared_verdicts(session, scheme, row)
    return own_verdicts(session, scheme, row, user)


def _assignment_id(session: Session, user: Viewer, row: PaperRow, scheme: Scheme) -> int | None:
    """Where an annotator reads the paper: in this scheme if they have it there."""
    if user is None or user.is_lead:
        return None
    if assignment := find_assignment(session, user.id, row.id, scheme.name):
        return assignment.id
    theirs = select(Assignment.id).filter_by(user_id=user.id, paper_id=row.id)
    return session.scalars(theirs.order_by(Assignment.round.desc(), Assignment.id)).first()


def _citers(
    session: Session, lead: Viewer, scheme: Scheme, row: PaperRow
) -> tuple[list[index.Citer], Omissions]:
    citations = index.load_citations(session, lead, scheme)
    chosen = citations.work == (work_at(session, row.id, 0) or 0)
    itself = set(session.scalars(select(PaperRow.id).filter_by(family=row.family)))
    papers = [each for each in index.strongest_first(citations, chosen) if each not in itself]
    return index.citers(session, citations, chosen, papers), citations.omissions
