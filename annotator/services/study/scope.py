"""Setting a scheme's scope and drawing its sample. Labels are hidden by them, and never deleted."""

from collections.abc import Collection

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.domain.errors import UserError
from annotator.domain.on_progress import OnProgress, no_progress
from annotator.domain.scope import Scope
from annotator.domain.unit_sample import UnitSample
from annotator.services.core.project import Project
from annotator.services.core.schemes import mark_changed, scheme_row
from annotator.services.core.scope import (
    PortionKeys,
    load_sample,
    load_scope,
    portion_keys,
    sample_setting,
    scope_setting,
    store_portions,
    work_out_portion,
)
from annotator.services.study.assignments import reopen_grown
from annotator.services.study.drawing import drawn, fitted, is_begun
from annotator.services.study.plan import redeal
from annotator.services.study.scope_corrections import Edit, carried_over, corrected
from annotator.services.study.scope_sizes import column_named
from annotator.services.study.stored_plan import load_plan, seeded
from annotator.storage.scope import in_scope
from annotator.storage.settings import put_setting
from annotator.storage.tables.papers import ARRIVED, IN_CORPUS, PaperRow, UnitRow

Choice = tuple[Scope, UnitSample | None]


def _stored(session: Session, scheme: str) -> Choice:
    return load_scope(session, scheme), load_sample(session, scheme)


def set_scope(
    project: Project, scheme: str, scope: Scope, on_progress: OnProgress = no_progress
) -> None:
    """A sample stays, and is fitted to the new scope."""
    with project.database.read() as session:
        before = _stored(session, scheme)
        scope, sample = carried_over(session, before[0], scope), before[1]
        if sample and scope != before[0]:
            corpus = session.scalars(select(PaperRow.id).where(IN_CORPUS)).all()
            portions = _portions(session, scheme, corpus, (scope, None), on_progress)
            sample = fitted(session, scheme, sample, portions)
    _apply(project, scheme, before, (scope, sample), on_progress)


def correct_paper(project: Project, scheme: str, paper: str, edit: Edit) -> None:
    with project.database.read() as session:
        before = _stored(session, scheme)
        scope = corrected(session, before[0], paper, edit)
    _apply(project, scheme, before, (scope, before[1]), no_progress)


def draw_sample(
    project: Project,
    scheme: str,
    size: int,
    by: str | None = None,
    seed: int | None = None,
    on_progress: OnProgress = no_progress,
) -> UnitSample:
    """Draw `size` units of the scope, or of each value of `by`. Those already drawn stay.

    Another seed or column draws afresh, which is allowed until someone has labelled a drawn unit.
    """
    if size < 1:
        raise UserError("A sample needs a size of 1 or more.")
    if seed is not None and not 0 <= seed < 10**9:
        raise UserError("The seed must be a whole number of up to nine digits.")
    with project.database.read() as session:
        scope, old = _stored(session, scheme)
        by = (old.by if old else "") if by is None else by and column_named(session, by)
        if seed is None:
            seed = old.seed if old else seeded(session, load_plan(session)).seed or 0
        kept = old if old and (old.by, old.seed) == (by, seed) else None
        if old and not kept and is_begun(session, scheme):
            raise UserError(
                "Labelling of the sample has begun, so it can only grow. Drop it to draw another."
            )
        sample = drawn(session, scheme, size, by, seed, kept)
    _apply(project, scheme, (scope, old), (scope, sample), on_progress)
    return sample


def drop_sample(project: Project, scheme: str, on_progress: OnProgress = no_progress) -> None:
    """Ask for the whole scope again."""
    with project.database.read() as session:
        before = _stored(session, scheme)
    _apply(project, scheme, before, (before[0], None), on_progress)


def _apply(
    project: Project, scheme: str, before: Choice, after: Choice, on_progress: OnProgress
) -> None:
    """Read the papers with the write lock free, and then store the change in one write."""
    with project.database.read() as session:
        states = _paper_states(session)
        papers = _affected(session, states, before, after)
        portions = _portions(session, scheme, papers, after, on_progress)
        stored = {paper: portion_keys(session, scheme, paper) for paper in papers}
    with project.database.write() as session:
        if _stored(session, scheme) != before:
            raise UserError("Someone changed the scope meanwhile, so nothing was saved. Try again.")
        late = [x for x, state in _paper_states(session).items() if states.get(x) != state]
        changed = {paper: keys for paper, keys in portions.items() if keys != stored[paper]}
        changed |= _portions(session, scheme, late, after, no_progress)
        scope, sample = after
        put_setting(session, scope_setting(scheme), scope.model_dump(mode="json"))
        put_setting(session, sample_setting(scheme), sample.model_dump() if sample else {})
        with reopen_grown(session, scheme):
            store_portions(session, scheme, changed)
        if not scope.takes_all and session.scalar(select(PaperRow.id).where(IN_CORPUS).limit(1)):
            _refuse_empty(session, scheme)
        mark_changed(session, scheme)
    redeal(project)


def _paper_states(session: Session) -> dict[int, tuple[int, str]]:
    rows = session.execute(select(PaperRow.id, PaperRow.revision, PaperRow.purpose).where(ARRIVED))
    return {paper: (revision, purpose) for paper, revision, purpose in rows}


def _affected(
    session: Session, papers: Collection[int], before: Choice, after: Choice
) -> list[int]:
    """All papers, unless only corrections differ."""
    (old, old_sample), (new, sample) = before, after
    if sample != old_sample or old.model_copy(update={"corrections": new.corrections}) != new:
        return list(papers)
    keys = old.corrections.keys() | new.corrections.keys()
    differing = [key for key in keys if old.corrections.get(key) != new.corrections.get(key)]
    return list(session.scalars(select(PaperRow.id).where(ARRIVED, PaperRow.key.in_(differing))))


def _portions(
    session: Session, scheme: str, papers: Collection[int], choice: Choice, on_progress: OnProgress
) -> dict[int, PortionKeys]:
    kind, found = scheme_row(session, scheme).unit, {}
    for done, paper in enumerate(papers):
        on_progress(done, len(papers))
        found[paper] = work_out_portion(session, session.get_one(PaperRow, paper), kind, *choice)
    return found


def _refuse_empty(session: Session, scheme: str) -> None:
    kind = scheme_row(session, scheme).unit
    units = select(UnitRow.id).join(PaperRow).where(IN_CORPUS, UnitRow.kind == kind)
    if session.scalar(units.where(in_scope(scheme)).limit(1)) is None:
        raise UserError(
            f"That scope takes no {kind} of any paper, so nothing was changed. "
            "Choose other sections, works or papers."
        )
