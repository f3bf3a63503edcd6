"""Searching a person's own labels, to see how they labelled some words before."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session, aliased

from annotator.domain.evidence import as_typed
from annotator.services.core.blindness import blind_papers
from annotator.services.core.project import Project
from annotator.services.core.schemes import load_scheme
from annotator.storage.history import evidence_from
from annotator.storage.papers import load_paper
from annotator.storage.scope import in_scope
from annotator.storage.tables.labels import Assignment, CurrentLabel, Event
from annotator.storage.tables.papers import PaperRow, UnitRow
from annotator.storage.tables.people import User

SHOWN = 40


def search_own_labels(project: Project, user: User, scheme_name: str, words: str) -> dict[str, Any]:
    """Every match counted by label, and the newest in full. Notes and evidence are searched too."""
    wanted = as_typed(words).strip("\"' ")
    with project.database.read() as session:
        scheme = load_scheme(session, scheme_name)
        # Matched in Python, because SQLite folds the case of ASCII letters only.
        found = [
            each | {"label": scheme.by_id[each["label"]].name}
            for each in (_own_labels(session, user, scheme.name, scheme.unit) if wanted else ())
            if any(wanted in as_typed(each[field]) for field in ("text", "evidence", "note"))
        ]
    counts = Counter(name for each in found for name in scheme.split(each["label"]))
    return {"total": len(found), "counts": counts.most_common(), "labels": found[:SHOWN]}


def _own_labels(session: Session, user: User, scheme: str, kind: str) -> Iterator[dict[str, Any]]:
    later, twin = aliased(Assignment), aliased(PaperRow)
    # A second round tests a person against their first, which they must not be reminded of.
    repeated = (
        select(later.id)
        .join(twin, twin.id == later.paper_id)
        .where(later.user_id == user.id, later.scheme == scheme, twin.family == PaperRow.family)
        .where((later.round > Assignment.round) | (later.paper_id != Assignment.paper_id))
        .where(later.id > Assignment.id)
    )
    rows = session.execute(
        select(Assignment.id, PaperRow.id, PaperRow.title, PaperRow.key)
        .add_columns(UnitRow.key, UnitRow.text, Event.label, Event.evidence, Event.note)
        .select_from(CurrentLabel)
        .join(Event, Event.id == CurrentLabel.event_id)
        .join(Assignment, Assignment.id == CurrentLabel.assignment_id)
        .join(UnitRow, UnitRow.id == CurrentLabel.unit_id)
        .join(PaperRow, PaperRow.id == Assignment.paper_id)
        .where(Assignment.user_id == user.id, Assignment.scheme == scheme)
        .where(CurrentLabel.label.is_not(None), in_scope(scheme), PaperRow.excluded.is_(None))
        .where(~(PaperRow.id.in_(blind_papers(session, user.id)) & repeated.exists()))
        .order_by(Event.id.desc())
    ).all()
    papers = {
        each: load_paper(session, each) for each in {row[1] for row in rows if kind == "citation"}
    }
    for assignment, paper, title, key, unit, text, label, evidence, note in rows:
        yield {
            "assignment": assignment,
            "paper": title or key,
            "unit": unit,
            "text": papers[paper].units_by_id[unit].sentence.text if papers else text,
            "citation": text if papers else None,
            "label": label,
            "evidence": given.words if (given := evidence_from(evidence)) else "",
            "note": note,
        }
