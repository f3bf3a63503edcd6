"""The lead's decisions on final labels. They never touch anyone's own label."""

from collections.abc import Collection
from dataclasses import replace

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from annotator.domain.errors import NotFoundError, UserError
from annotator.domain.evidence import Evidence, locate
from annotator.domain.gold import settle
from annotator.domain.paper import split_unit_id
from annotator.domain.scheme import Category, Scheme
from annotator.services.core.blindness import blind_papers, record_exposure
from annotator.services.core.papers import reachable_paper
from annotator.services.core.project import Project
from annotator.services.core.schemes import load_scheme, mark_changed
from annotator.services.core.snapshot import labelled_paper
from annotator.services.schemes.scheme_editing import add_example
from annotator.services.study.practice import record_scores
from annotator.storage.history import evidence_from, stored_evidence
from annotator.storage.papers import load_paper
from annotator.storage.scope import in_scope
from annotator.storage.tables.labels import Assignment, CurrentLabel, Decision, Event
from annotator.storage.tables.papers import UnitRow
from annotator.storage.tables.people import User


def decide(
    project: Project,
    lead: User,
    scheme_name: str,
    unit: str,
    label: str | None,
    *,
    reason: str = "",
    evidence: Evidence | None = None,
    known: Collection[tuple[str | None, str]] | None = None,
) -> None:
    """Make `label` the unit's gold, or with None take the decision back.

    A label without evidence in the decision takes that of an annotator who gave it.
    `known` holds the decisions that the lead's page has had, each a label (or None) and a reason.
    Any other is not overwritten.
    """
    paper_key, key = split_unit_id(unit)
    with project.database.read() as session:
        paper_id = reachable_paper(session, lead, paper_key).id
    record_exposure(project, lead, [paper_id], "adjudication")
    with project.database.write() as session:
        scheme = load_scheme(session, scheme_name)
        unit_id = _unit_id(session, scheme, paper_id, key)
        record_scores(session, paper_id, scheme.name)
        where = {"unit_id": unit_id, "scheme": scheme.name, "basis": "adjudicated"}
        if known is not None:
            stored = session.scalar(select(Decision).filter_by(**where, current=True))
            _refuse_if_unknown(scheme, stored, [*known, (label, reason)])
        session.execute(update(Decision).filter_by(**where).values(current=False))
        mark_changed(session, scheme.name)
        if label is None:
            return
        chosen = scheme.require(label)
        if evidence := scheme.with_ids(evidence, chosen):
            evidence = locate(load_paper(session, paper_id), key, evidence)
        evidence = _with_annotators_evidence(session, scheme, unit_id, chosen, evidence)
        session.add(
            Decision(
                paper_id=paper_id,
                label=chosen.id,
                evidence=stored_evidence(evidence),
                reason=reason.strip(),
                user_id=lead.id,
                **where,
            )
        )


def _refuse_if_unknown(
    scheme: Scheme, stored: Decision | None, known: Collection[tuple[str | None, str]]
) -> None:
    if stored is None:
        return
    name = scheme.by_id[stored.label].name
    if (name, stored.reason) not in [(label, reason.strip()) for label, reason in known]:
        raise UserError(f"It was settled as {name} on another page. Reload this one to see that.")


def make_example(project: Project, lead: User, scheme_name: str, unit: str) -> int:
    """Quote a unit's gold in the guideline, with its reason. Gives the guideline's new version."""
    paper_key, key = split_unit_id(unit)
    with project.database.read() as session:
        row, scheme = reachable_paper(session, lead, paper_key), load_scheme(session, scheme_name)
        people = session.scalars(select(User).filter_by(removed_at=None)).all()
        blind = [each.name for each in people if row.id in blind_papers(session, each.id)]
        labelled = labelled_paper(session, scheme, row)
    if blind:
        raise UserError(
            f"An example would give the answer to those still blind here: {', '.join(blind)}. "
            "Add it once they have handed this paper in."
        )
    gold = settle(labelled).gold.get(key)
    if gold is None:
        raise UserError(f"Settle this {scheme.unit} first.")
    found = labelled.paper.units_by_id[key]
    reason = gold.reason
    if found.citation and len(found.sentence.citations) > 1:
        reason = f"This is about {found.text}. {reason}".strip()
    if len(scheme.split(gold.label)) > 1:
        reason = f"Its labels are {gold.label}. {reason}".strip()
    return add_example(project, lead, scheme.name, gold.label, found.sentence.text, reason)


def _unit_id(session: Session, scheme: Scheme, paper_id: int, key: str) -> int:
    unit = select(UnitRow.id).filter_by(paper_id=paper_id, key=key, kind=scheme.unit)
    unit_id = session.scalar(unit.where(in_scope(scheme.name)))
    if unit_id is None:
        raise NotFoundError(
            f"This {scheme.unit} is no longer in the paper or its scope. Nothing was settled."
        )
    return unit_id


def _with_annotators_evidence(
    session: Session, scheme: Scheme, unit_id: int, chosen: Category, own: Evidence | None
) -> Evidence | None:
    """Each label that has none of its own takes that of the first annotator who has some for it."""
    query = (
        select(CurrentLabel.label, Event.evidence)
        .join_from(CurrentLabel, Event)
        .join(Assignment, Assignment.id == CurrentLabel.assignment_id)
        .where(CurrentLabel.unit_id == unit_id, CurrentLabel.label.is_not(None))
        .where(Assignment.scheme == scheme.name, Assignment.round == 1, Event.evidence.is_not(None))
        .where(Assignment.kind != "practice")
        .order_by(Event.id)
    )
    given = [
        (scheme.by_id[label].parts, evidence)
        for label, stored in session.execute(query)
        if label and (evidence := evidence_from(stored))
    ]
    kept = [own] if own else []
    for label in chosen.parts:
        theirs = (evidence.for_label(label.id) for parts, evidence in given if label in parts)
        if not (own and own.for_label(label.id)) and (found := next(filter(None, theirs), None)):
            meant = label.id if scheme.multiple else None
            kept += [replace(each, label=meant) for each in found.passages]
    return Evidence.of(kept)
