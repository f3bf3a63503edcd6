"""The papers that a person's search or index covers, and what was left out of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Row, Select, select
from sqlalchemy.orm import Session

from annotator.domain.scheme import Scheme
from annotator.services.core.blindness import blind_papers
from annotator.services.core.schemes import scheme_row
from annotator.services.core.scope import load_scope
from annotator.services.exploring.hidden_from_lead import reserved_papers
from annotator.services.exploring.packing import GOLD_AND_MODEL
from annotator.services.exploring.refresh import is_behind
from annotator.storage.tables.exploring import Layer, Outline
from annotator.storage.tables.labels import Assignment
from annotator.storage.tables.papers import IN_STUDY, PaperRow
from annotator.storage.tables.people import User

# None is whoever has the project's folder, as a command does, and from whom nothing is hidden.
Viewer = User | None


@dataclass(frozen=True)
class Omissions:
    """Counts of papers."""

    blind: int  # this person is still labelling them blind
    reserved: int  # they have labels or guesses, and this lead may yet be given them blind
    waiting: int  # new or changed, and not yet made ready
    behind: bool  # the latest labels are not in yet
    scoped: str | None  # the scheme, if it has a scope outside which labels are left out


@dataclass(frozen=True)
class CoveredPapers:
    """A row a paper, in order: `id`, `family`, `labels`, `stances` and further columns."""

    papers: Sequence[Row[*tuple[Any, ...]]]
    omissions: Omissions


def papers_with_gold(
    session: Session, lead: Viewer, scheme: Scheme, *columns: Any
) -> CoveredPapers:
    """With gold and the model's guesses."""
    blind = blind_papers(session, lead.id) if lead else set()
    counted = set(session.scalars(select(PaperRow.id).where(IN_STUDY)))
    query = _layers(session, scheme, columns).where(Layer.assignment_id == GOLD_AND_MODEL)
    ready = [row for row in session.execute(query) if row.id not in blind]
    reserved = reserved_papers(session, lead) if lead else set()
    papers = [row for row in ready if row.id not in reserved or not _shows_labels(row)]
    omissions = Omissions(
        blind=len(counted & blind),
        reserved=len(ready) - len(papers),
        waiting=len(counted - blind) - len(ready),
        behind=is_behind(session),
        scoped=None if load_scope(session, scheme.name).takes_all else scheme.name,
    )
    return CoveredPapers(papers, omissions)


def _shows_labels(row: Row[*tuple[Any, ...]]) -> bool:
    return any(row.labels) or any(row.stances)


def papers_labelled_by(
    session: Session, viewer: Viewer, person_id: int, scheme: Scheme, *columns: Any
) -> CoveredPapers:
    """With one person's labels of their latest round, and `assignment_id` among the columns.

    On a paper where the viewer is blind, they get only what they are labelling there now.
    """
    blind = blind_papers(session, viewer.id) if viewer else set()
    is_own = viewer is not None and viewer.id == person_id
    assignments = session.execute(
        select(Assignment.paper_id, Assignment.id, Assignment.state, Assignment.labelled)
        .join(PaperRow)
        .where(Assignment.user_id == person_id, Assignment.scheme == scheme.name, IN_STUDY)
        .order_by(Assignment.round)
    )
    latest = {each.paper_id: each for each in assignments}.values()
    begun = [each for each in latest if each.labelled]
    sighted = [
        each for each in begun if each.paper_id not in blind or (is_own and each.state == "open")
    ]
    reserved = reserved_papers(session, viewer) if viewer and not is_own else set()
    shown = {each.id for each in sighted if each.paper_id not in reserved}
    theirs = select(Assignment.id).filter_by(user_id=person_id)
    query = _layers(session, scheme, (Layer.assignment_id, *columns))
    rows = session.execute(query.where(Layer.assignment_id.in_(theirs)))
    papers = [row for row in rows if row.assignment_id in shown]
    omissions = Omissions(
        blind=len(begun) - len(sighted),
        reserved=len(sighted) - len(shown),
        waiting=len(shown) - len(papers),
        behind=is_behind(session),
        scoped=None if load_scope(session, scheme.name).takes_all else scheme.name,
    )
    return CoveredPapers(papers, omissions)


def _layers(session: Session, scheme: Scheme, columns: Sequence[Any]) -> Select[*tuple[Any, ...]]:
    """Only those made from the paper and the scheme as they now stand, whose codes still fit."""
    return (
        select(PaperRow.id, PaperRow.family, PaperRow.sentences)
        .add_columns(Layer.labels, Layer.stances, *columns)
        .join_from(PaperRow, Outline)
        .join(Layer, Layer.paper_id == PaperRow.id)
        .where(IN_STUDY, Outline.revision == PaperRow.revision, Layer.scheme == scheme.name)
        .where(Layer.version == scheme_row(session, scheme.name).version)
        .order_by(PaperRow.id)
    )
