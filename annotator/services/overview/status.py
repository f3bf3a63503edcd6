"""A project's progress in a few counts."""

from typing import Any

from sqlalchemy import distinct, func, select
from sqlalchemy.orm import Session

from annotator.services.core.project import Project
from annotator.services.core.schemes import load_schemes
from annotator.services.core.scope import paper_sizes
from annotator.storage.scope import asks_for_units, in_scope
from annotator.storage.tables.labels import Assignment, Decision
from annotator.storage.tables.learning import Training
from annotator.storage.tables.papers import PaperRow, UnitRow


def project_status(project: Project) -> dict[str, Any]:
    with project.database.read() as session:
        papers = session.scalars(
            select(PaperRow).filter_by(excluded=None).order_by(PaperRow.id)
        ).all()
        return {
            "papers": len(papers),
            "sentences": sum(paper.sentences for paper in papers),
            "citations": sum(paper.citations for paper in papers),
            "schemes": {
                scheme.name: _scheme_status(session, scheme.name, [paper.id for paper in papers])
                for scheme in load_schemes(session)
            },
            "paper_ids": [paper.key for paper in papers],
        }


def _scheme_status(session: Session, name: str, papers: list[int]) -> dict[str, int]:
    whole = (Assignment.kind == "paper") & (Assignment.state != "closed")
    whole &= asks_for_units(Assignment.paper_id, name)
    labels, assignments, handed_in = session.execute(
        select(
            func.coalesce(func.sum(Assignment.labelled), 0),
            func.count().filter(whole),
            func.count().filter(whole, Assignment.state == "handed_in"),
        )
        .join_from(Assignment, PaperRow)
        .where(Assignment.scheme == name, PaperRow.excluded.is_(None))
    ).one()
    gold = (
        select(func.count(distinct(Decision.unit_id)))
        .join_from(Decision, UnitRow)
        .join(PaperRow, PaperRow.id == Decision.paper_id)
        .where(Decision.scheme == name, Decision.current, in_scope(name))
        .where(PaperRow.excluded.is_(None))
    )
    trained = select(Training.labels).filter_by(scheme=name, error=None).where(Training.model != "")
    return {
        "units": sum(paper_sizes(session, name, papers, wanted=False).values()),
        "labels": labels,
        "gold": session.scalars(gold).one(),
        "assignments": assignments,
        "handed_in": handed_in,
        "trained_on": session.scalars(trained.order_by(Training.id.desc())).first() or 0,
    }
