"""A paper with everyone's labels side by side, for the lead to settle or the group to discuss."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.domain.errors import ForbiddenError, NotFoundError
from annotator.domain.gold import settle, votes
from annotator.domain.label import Label
from annotator.domain.paper import unit_id
from annotator.domain.paper_json import evidence_json, page_json
from annotator.domain.scheme import Scheme
from annotator.domain.snapshot import LabelledPaper
from annotator.services.core.blindness import record_exposure
from annotator.services.core.papers import reachable_paper
from annotator.services.core.project import Project
from annotator.services.core.schemes import load_scheme
from annotator.services.core.snapshot import labelled_paper
from annotator.services.review.disputes import Case, Focus, find_cases
from annotator.services.study.discussion import may_discuss
from annotator.services.study.practice import practice_gold
from annotator.storage.papers import unit_ids
from annotator.storage.tables.labels import Assignment
from annotator.storage.tables.papers import PaperRow
from annotator.storage.tables.people import User


def compare(
    project: Project,
    user: User,
    scheme_name: str,
    key: str,
    focus: Focus,
    only: Collection[str] | None = None,
) -> tuple[PaperRow, dict[str, Any]]:
    """The paper, its scheme, and what was said of each unit, or of the local ids in `only`.

    Units that nobody is asked about, and that have no label, are left out.
    """
    with project.database.read() as session:
        row, scheme = reachable_paper(session, user, key), load_scheme(session, scheme_name)
        if row.excluded is not None:
            raise NotFoundError("This paper is excluded. Its labels are kept.")
        if not (user.is_lead or may_discuss(session, user, row.id, scheme.name)):
            raise ForbiddenError("The lead has not opened this paper for discussion.")
    record_exposure(project, user, [row.id], "others' labels")
    with project.database.read() as session:
        labelled = _without_practice(session, scheme, row)
        cases = find_cases(session, scheme, row.id)[row.id]
        unanswered = _without_answers(session, scheme, row) if focus == Focus() else set()
    gold, said = settle(labelled).gold, votes(labelled)
    blind = {(each.unit, each.annotator): each for each in labelled.superseded if each.round == 1}

    def unit_json(unit: str) -> dict[str, Any]:
        case, final = cases[unit] if user.is_lead else Case(cases[unit].labels), gold.get(unit)
        return {
            "labels": [
                _label_json(row.key, each, blind.get((unit, each.annotator)))
                for each in said.get(unit, [])
            ],
            "gold": final
            and {
                "label": final.label,
                "basis": final.basis,
                "reason": final.reason,
                "evidence": evidence_json(final.evidence, row.key),
            },
            "guess": case.guess
            and {"label": case.guess.label, "confidence": case.guess.confidence},
            "changed": case.changed,
            "wanted": unit in unanswered or focus.wants(case),
        }

    units = [each.id for each in labelled.units(scheme.unit) if not only or each.id in only]
    if labelled.drawn is not None and not only:  # the queue gives labels outside a sample
        units = [unit for unit in units if unit in labelled.drawn or unit in said or unit in gold]
    return row, {
        "paper": page_json(labelled.paper),
        "scheme": scheme.model_dump(mode="json"),
        "units": {unit_id(row.key, unit): unit_json(unit) for unit in units},
    }


def _without_answers(session: Session, scheme: Scheme, row: PaperRow) -> set[str]:
    """The units of a practice paper for which the lead has yet to write or confirm the answer."""
    if row.purpose != "practice":
        return set()
    answers = practice_gold(session, row.id, scheme.name)
    return {key for key, row_id in unit_ids(session, row.id).items() if row_id not in answers}


def _without_practice(session: Session, scheme: Scheme, row: PaperRow) -> LabelledPaper:
    """The paper with its labels, less the answers that were given in practice."""
    labelled = labelled_paper(session, scheme, row)
    practising = select(Assignment).filter_by(paper_id=row.id, scheme=scheme.name, kind="practice")
    names = {each.user.name for each in session.scalars(practising)}
    kept = tuple(each for each in labelled.labels if each.annotator not in names)
    return replace(labelled, labels=kept)


def _label_json(key: str, label: Label, when_blind: Label | None) -> dict[str, Any]:
    return {
        "annotator": label.annotator,
        "label": label.label,
        "evidence": evidence_json(label.evidence, key),
        "note": label.note,
        "unsure": label.unsure,
        "how": label.how,
        "handed_in": label.handed_in,
        "when_blind": when_blind.label if when_blind and when_blind.label != label.label else None,
    }
