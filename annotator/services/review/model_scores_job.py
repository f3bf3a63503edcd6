"""Scoring a named model against the final labels of the corpus, in the job runner."""

from collections import Counter
from dataclasses import asdict
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.domain.gold import settle, votes
from annotator.domain.prediction import is_learner_with
from annotator.domain.snapshot import LabelledPaper
from annotator.learning.codes import code_of
from annotator.learning.scores import Outcome, score
from annotator.results.model_scores import ModelScores
from annotator.services.core.named_models import model_named, read_predictions
from annotator.services.core.project import Project
from annotator.services.core.schemes import load_scheme, refuse_while_merging
from annotator.services.core.snapshot import WITH_LABELS, labelled_paper
from annotator.services.review.agreement import question_of
from annotator.storage.tables.jobs import Job
from annotator.storage.tables.labels import Assignment, Decision
from annotator.storage.tables.named_models import NamedModel
from annotator.storage.tables.papers import IN_CORPUS, PaperRow, UnitRow
from annotator.storage.tables.people import User


def run_scores_job(project: Project, job: Job) -> dict[str, Any]:
    asked = question_of(job).labels
    outcomes, unswayed = list[Outcome](), list[Outcome]()
    predicted, bases, swayed = Counter[str](), Counter[str](), Counter[str]()
    counts = dict.fromkeys(("papers", "missing", "disputed", "withheld"), 0)
    with project.database.read() as session:
        refuse_while_merging(session, asked.scheme or "")
        scheme = load_scheme(session, asked.scheme or "")
        model = model_named(session, scheme.name, job.arguments["model"])
        labelled = PaperRow.id.in_(select(WITH_LABELS.c.paper_id).filter_by(scheme=scheme.name))
        for row in session.scalars(select(PaperRow).where(IN_CORPUS, labelled)).all():
            if row.key in asked.withheld:
                counts["withheld"] += 1
                continue
            paper = labelled_paper(session, scheme, row)
            final, sways = settle(paper), _sways(session, model, row, paper)
            said = {x.unit: x.label for x in read_predictions(session, scheme, row.id, model.id)}
            counts["papers"] += bool(said.keys() & final.gold.keys())
            counts["missing"] += len(final.gold.keys() - said.keys())
            counts["disputed"] += len(said.keys() & final.disputed)
            for unit in said.keys() & final.gold.keys():
                given, guessed = (code_of(scheme, x) for x in (final.gold[unit].label, said[unit]))
                assert given is not None and guessed is not None  # both were read by this scheme
                outcomes.append(Outcome(given, guessed))
                predicted.update(scheme.split(said[unit]))
                bases[final.gold[unit].basis] += 1
                if unit in sways:
                    swayed[sways[unit]] += 1
                else:
                    unswayed.append(outcomes[-1])
    scores = ModelScores(
        model.name,
        scheme.unit,
        scheme.multiple,
        figures=score(scheme, outcomes),
        unswayed=score(scheme, unswayed),
        predicted=dict(predicted),
        bases=dict(bases),
        swayed=dict(swayed),
        **counts,
    )
    return asdict(scores)


def _sways(
    session: Session, model: NamedModel, row: PaperRow, paper: LabelledPaper
) -> dict[str, str]:
    """By unit, the most direct of `SWAYS` by which the model may have reached its final label."""
    settled = (
        select(UnitRow.key)
        .join_from(Decision, UnitRow)
        .where(Decision.paper_id == row.id, Decision.scheme == model.scheme)
        .where(Decision.current, Decision.basis == "adjudicated")
    )
    # A model that came in as an annotator stood on the Adjudication page before it had its name.
    former = select(Assignment.id).filter_by(paper_id=row.id, scheme=model.scheme)
    former = former.join(User, User.id == Assignment.user_id).where(User.role == "model")
    since = (Decision.at >= model.created_at) | former.exists()
    sways = dict.fromkeys(session.scalars(settled.where(since)), "settled")
    for unit, labels in votes(paper).items():
        if any(each.shown_by == model.name for each in labels):
            sways[unit] = "shown"
        elif any(is_learner_with(each.suggester, model.name) for each in labels):
            sways[unit] = "learner"
    return sways
