"""Changing a scope or a sample, at once or as a job, and saying what came of it."""

from typing import Any

from sqlalchemy import func, select

from annotator.domain.on_progress import OnProgress, no_progress
from annotator.domain.scope import PERIOD, Scope
from annotator.domain.unit_sample import margin
from annotator.domain.wording import counted
from annotator.services.core import jobs
from annotator.services.core.project import Project
from annotator.services.core.scope import load_scope
from annotator.services.study.assignments import REOPENED_BY_SCOPE
from annotator.services.study.scope import draw_sample, drop_sample, set_scope
from annotator.services.study.scope_sizes import ScopeSizes, hidden_labels, read_sizes
from annotator.storage.tables.jobs import Job
from annotator.storage.tables.labels import Assignment


def run_scope_job(project: Project, job: Job) -> dict[str, Any]:
    return {"message": make_change(project, job.arguments, jobs.progress_of(project, job))}


def make_change(
    project: Project, asked: dict[str, Any], on_progress: OnProgress = no_progress
) -> str:
    """`asked` has `scheme`, and either `scope` or `sample`. A sample of None drops it."""
    scheme = asked["scheme"]
    if "scope" in asked:
        notes = choose_scope(project, scheme, Scope.model_validate(asked["scope"]), on_progress)
        return " ".join(["The scope is saved.", *notes])
    if asked["sample"] is None:
        drop_sample(project, scheme, on_progress)
        said = "The sample is dropped, so the whole scope is to be labelled. Its labels stay."
    else:
        draw_sample(project, scheme, **asked["sample"], on_progress=on_progress)
        said = "The sample is drawn."
    return f"{said} {reopened_note(project, scheme)}".strip()


def choose_scope(
    project: Project,
    scheme: str,
    rules: Scope,
    on_progress: OnProgress = no_progress,
    *,
    keep_corrections: bool = True,
) -> list[str]:
    """Replace the scope's rules, and give what the lead should know of the consequences."""
    before = read_sizes(project, scheme)
    kept = before.scope.corrections if keep_corrections else {}
    set_scope(project, scheme, rules.model_copy(update={"corrections": kept}), on_progress)
    with project.database.read() as session:
        ended = len(before.scope.corrections) - len(load_scope(session, scheme).corrections)
    notes = [hidden_note(hidden_labels(project, scheme)), reopened_note(project, scheme)]
    if ended > 0:
        notes.append(f"Your corrections of {counted(ended, 'paper')} no longer apply.")
    if before.sample and (drawn := read_sizes(project, scheme).wanted) != before.wanted:
        notes.append(f"The sample follows it, and now has {counted(drawn, before.scheme.unit)}.")
    return list(filter(None, notes))


def reopened_note(project: Project, scheme: str) -> str:
    papers = select(func.count(Assignment.paper_id.distinct())).filter_by(scheme=scheme)
    with project.database.read() as session:
        if not (count := session.scalar(papers.where(REOPENED_BY_SCOPE))):
            return ""
    reopened = counted(count, "handed-in paper is", "handed-in papers are")
    return f"{reopened} open again, with more to label."


def hidden_note(labels: int) -> str:
    if not labels:
        return ""
    return (
        f"It hides {counted(labels, 'label')}. None is deleted: widen the scope, and "
        f"{'it is' if labels == 1 else 'they are'} back."
    )


def scope_sentence(sizes: ScopeSizes) -> str:
    if not sizes.corpus:
        return "The corpus has no papers yet."
    units, papers = counted(sizes.units, sizes.scheme.unit), counted(len(sizes.corpus), "paper")
    if sizes.scope.takes_all:
        return f"The scope takes everything: {units} in {papers}."
    some = f"{len(sizes.taken):,} of " if sizes.missed else "all " if sizes.corpus[1:] else ""
    return f"The scope takes {units} in {some}{papers}."


def sample_sentence(sizes: ScopeSizes) -> str:
    if (sample := sizes.sample) is None:
        return "No sample is drawn, so the whole scope is to be labelled."
    group = "period" if sample.by.startswith(PERIOD) else sample.by
    within = f" from each {group}" if group else ""
    strata = sizes.strata(sample.by).values()
    points = 100 * margin(strata)
    whole = sum(each.drawn == each.units for each in strata) if sample.by else 0
    small = f"{counted(whole, 'group is', 'groups are')} taken whole. " if whole else ""
    return (
        f"The sample has {sizes.wanted:,} of the scope's {counted(sizes.units, sizes.scheme.unit)}"
        f", drawn at random{within} with the seed {sample.seed}. {small}"
        f"Its 95% margin of error is at most ±{points:.1f} percentage points."
    )
