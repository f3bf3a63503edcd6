"""Stored counts of each paper's cases, so that no page has to read all of a project's labels."""

from collections.abc import Callable, Mapping, Sequence

from sqlalchemy import delete, func, insert, select
from sqlalchemy.orm import Session

from annotator.services.core.project import Project
from annotator.services.core.schemes import scheme_row
from annotator.services.core.scope import portion_digests
from annotator.storage.id_lists import among
from annotator.storage.tables.case_counts import CaseCounts
from annotator.storage.tables.labels import Assignment, Decision
from annotator.storage.tables.papers import PaperRow

Counts = Mapping[str, int]

_PAPERS_AT_ONCE = 50


def current_counts(
    project: Project, scheme: str, count: Callable[[Session, Sequence[int]], Mapping[int, Counts]]
) -> dict[int, Counts]:
    """By paper row id. Papers that have changed are counted again by `count`, and stored."""
    stored = select(CaseCounts.paper_id, CaseCounts.stamp, CaseCounts.counts)
    with project.database.read() as session:
        stamps = label_stamps(session, scheme)
        rows = session.connection().execute(stored.filter_by(scheme=scheme)).all()
    found: dict[int, Counts] = {
        paper: counts for paper, stamp, counts in rows if stamps.get(paper) == stamp
    }
    stale = sorted(stamps.keys() - found.keys())
    for start in range(0, len(stale), _PAPERS_AT_ONCE):
        papers = stale[start : start + _PAPERS_AT_ONCE]
        # A paper that changed since its stamp was read is only counted once more next time.
        with project.database.read() as session:
            found |= count(session, papers)
        fresh = [
            {"scheme": scheme, "paper_id": paper, "stamp": stamps[paper], "counts": found[paper]}
            for paper in papers
        ]
        with project.database.write() as session:
            old = delete(CaseCounts).where(among(CaseCounts.paper_id, papers))
            session.connection().execute(old.filter_by(scheme=scheme))
            session.connection().execute(insert(CaseCounts), fresh)
    return found


def label_stamps(session: Session, scheme: str) -> dict[int, str]:
    """For each paper with labels or decisions, a text that changes whenever its cases may."""
    labelling = (
        select(Assignment.paper_id, func.sum(Assignment.changes))
        .where(Assignment.scheme == scheme, Assignment.kind != "practice")
        .where((Assignment.changes > 0) | (Assignment.labelled > 0))
        .group_by(Assignment.paper_id)
    )
    deciding = (
        select(Decision.paper_id, func.count(), func.max(Decision.id))
        .filter_by(scheme=scheme, current=True)
        .group_by(Decision.paper_id)
    )
    run, version = session.connection().execute, scheme_row(session, scheme).version
    changes = dict(run(labelling).all())
    decisions = {paper: (count, newest) for paper, count, newest in run(deciding)}
    part = portion_digests(session, scheme)
    return {
        paper: f"{version} {revision} {changes.get(paper)} {decisions.get(paper)} {part.get(paper)}"
        for paper, revision in run(select(PaperRow.id, PaperRow.revision)).all()
        if paper in changes or paper in decisions
    }
