"""Comparing a scheme's models with its annotators, in the job runner."""

from collections.abc import Collection, Iterator
from dataclasses import asdict
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.agreement.models import compare_models
from annotator.agreement.study import project_study
from annotator.domain.paper import unit_id
from annotator.domain.scheme import Scheme
from annotator.domain.snapshot import Snapshot
from annotator.results.model_comparison import OWN_MODEL, Comparison
from annotator.services.core.named_models import named_models, read_predictions
from annotator.services.core.project import Project
from annotator.services.core.schemes import load_scheme, refuse_while_merging
from annotator.services.core.snapshot import labelled_paper
from annotator.services.labelling.suggestions import load_suggestions
from annotator.services.learner.training_runs import last_quality, partial_sources
from annotator.services.review.agreement import question_of
from annotator.services.review.model_comparison import blind_labelled, is_behind
from annotator.storage.tables.jobs import Job
from annotator.storage.tables.learning import StoredSuggestions
from annotator.storage.tables.papers import PaperRow


def run_comparison_job(project: Project, job: Job) -> dict[str, Any]:
    labels = question_of(job).labels
    with project.database.read() as session:
        refuse_while_merging(session, labels.scheme or "")
        scheme = load_scheme(session, labels.scheme or "")
        behind = is_behind(project, session, scheme.name)
        # Most papers may have one annotator. They are read only if no unit has two.
        comparison = _compare(session, scheme, labels.withheld, behind, people=2)
        if not comparison.found["paired"]:
            comparison = _compare(session, scheme, labels.withheld, behind, people=1)
    return asdict(comparison)


def _compare(
    session: Session, scheme: Scheme, withheld: Collection[str], behind: bool, people: int
) -> Comparison:
    query = select(PaperRow).where(PaperRow.id.in_(blind_labelled(scheme.name, people)))
    every = session.scalars(query.order_by(PaperRow.id)).all()
    papers = [row for row in every if row.key not in withheld]
    own, fault = _own_guesses(session, scheme, papers)
    models = {OWN_MODEL: own}
    models.update((each.name, {}) for each in named_models(session, scheme.name))
    for row in papers:
        for each in read_predictions(session, scheme, row.id):
            models[each.model][unit_id(row.key, each.unit)] = each.label
    study = project_study(Snapshot(scheme, (labelled_paper(session, scheme, x) for x in papers)))
    found = compare_models(study, models)
    quality = last_quality(session, scheme.name) or {}
    leans_on = [each["name"] or "the encoder" for each in partial_sources(quality)]
    teachers = [x["name"] for x in quality.get("sources", []) if x["name"] and x["weight"]]
    hidden = len(every) - len(papers)
    return Comparison(
        found, scheme.unit, scheme.multiple, hidden, fault, behind, leans_on, teachers
    )


def _own_guesses(
    session: Session, scheme: Scheme, papers: list[PaperRow]
) -> tuple[dict[str, str], str]:
    """The best guesses by unit, or none and the reason."""
    guesses = dict(guess for row in papers for guess in _unseen_guesses(session, scheme, row))
    if not guesses:
        return {}, "the learner has not run on these papers yet"
    found = {name: scheme.find(name) for name in set(guesses.values())}  # a former name is an alias
    names = {name: label.name for name, label in found.items() if label}
    if len(names) < len(found):
        # Passing over only those guesses would leave out the units of one label for every model.
        return {}, "it has not been trained since the scheme's labels changed"
    return {unit: names[name] for unit, name in guesses.items()}, ""


def _unseen_guesses(session: Session, scheme: Scheme, paper: PaperRow) -> Iterator[tuple[str, str]]:
    """From the newest model that saw no label of the paper or of its likely duplicates."""
    stored = select(StoredSuggestions).filter_by(paper_id=paper.id, scheme=scheme.name)
    unseen = [each for each in session.scalars(stored) if not each.saw]
    if newest := max(unseen, key=lambda each: each.training_id, default=None):
        for each in load_suggestions(newest):
            yield unit_id(paper.key, each.unit), each.guesses[0].label
