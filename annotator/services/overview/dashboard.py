"""How the study stands and what waits for the lead, from counts alone. It shows no label."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import false, func, or_, select
from sqlalchemy.orm import Session

from annotator.domain.plan import Plan
from annotator.services.core.project import Project
from annotator.services.learner.training_runs import last_training
from annotator.services.overview.inbox import count_waiting
from annotator.services.overview.periodic_tasks import (
    counts_are_behind,
    disputed_counts,
    kept_for_review,
)
from annotator.services.papers import mending
from annotator.services.schemes.scheme_files import Unloaded, unloaded_files
from annotator.services.study.discussion import shared_papers
from annotator.services.study.gaps import Gap, find_gaps
from annotator.services.study.long_introductions import find_long_introductions
from annotator.services.study.plan import able_people
from annotator.services.study.practice import practice_work
from annotator.services.study.practice_and_pilots import attempts, practice_papers
from annotator.services.study.progress import Progress, Worker, read_progress
from annotator.services.study.rounds import due_times
from annotator.services.study.stored_plan import load_plan, schemes_in_play
from annotator.storage.scope import asks_for_units
from annotator.storage.tables.base import now
from annotator.storage.tables.labels import Assignment
from annotator.storage.tables.papers import IN_CORPUS, PaperRow
from annotator.storage.tables.people import User
from annotator.storage.tables.schemes import SchemeRow

QUIET_AFTER = timedelta(days=7)


@dataclass(frozen=True)
class Needs:
    """What only the lead can do."""

    questions: int
    parked: int
    mends: int
    kept: int
    kept_in: list[int]  # papers
    long_introductions: dict[str, int]  # by scheme
    unfinished: int  # papers
    untrained: list[str]  # schemes whose last training failed
    unloaded: list[Unloaded]
    disputed: dict[str, int]
    recounting: bool  # `disputed` is from before the latest hand-in or decision
    failed_practice: list[User]
    practice_without_gold: int
    pilots_to_discuss: int
    pilot_over: bool
    quiet: list[Worker]
    without_work: list[User]


@dataclass(frozen=True)
class Dashboard:
    plan: Plan
    progress: Progress
    needs: Needs
    unassigned: int  # labels missing from papers that nobody has
    sample: int
    sample_finished: int
    rounds: list[datetime]  # when each second round begins


def read_dashboard(project: Project, lead: User) -> Dashboard:
    unloaded = unloaded_files(project)
    with project.database.read() as session:
        plan, progress, gaps = load_plan(session), read_progress(session), find_gaps(session)
        return Dashboard(
            plan,
            progress,
            _needs(session, lead, plan, progress, gaps, unloaded),
            sum(gap.missing for gap in gaps if gap.unassigned),
            *_sample(session, plan),
            list(due_times(session).values()),
        )


def _needs(
    session: Session,
    lead: User,
    plan: Plan,
    progress: Progress,
    gaps: list[Gap],
    unloaded: list[Unloaded],
) -> Needs:
    pilots = shared_papers(session, select(PaperRow.id).filter_by(purpose="pilot"))
    working = {worker.person.id for worker in progress.workers}
    working.update(*(plan.teams or {}).values())
    failed = _failed_practice(session) if plan.pass_mark else []
    questions, parked = count_waiting(session, lead)
    kept, kept_in = kept_for_review(session)
    return Needs(
        questions=questions,
        parked=parked,
        mends=mending.waiting_count(session),
        kept=kept,
        kept_in=kept_in,
        long_introductions={
            name: len(long)
            for name in schemes_in_play(session, plan)
            if (long := find_long_introductions(session, name))
        },
        unfinished=len({gap.paper_id for gap in gaps if not gap.accepted}),
        untrained=[
            name
            for name in sorted(session.scalars(select(SchemeRow.name)))
            if (training := last_training(session, name)) and training.error
        ],
        unloaded=unloaded,
        disputed=disputed_counts(session, lead),
        recounting=counts_are_behind(session),
        failed_practice=failed,
        practice_without_gold=_practice_without_gold(session),
        pilots_to_discuss=len({one.paper.id for one in pilots if one.ready and not one.opened}),
        pilot_over=bool(plan.started_at and plan.pilot_only and not progress.work.left),
        quiet=[
            worker
            for worker in progress.workers
            if worker.work.left and now() - (worker.active_at or worker.given_at) > QUIET_AFTER
            if worker.person not in failed
        ],
        without_work=[
            person
            for person in (able_people(session) if plan.started_at else [])
            if not person.is_lead and not person.simulated and person.id not in working
        ],
    )


def _failed_practice(session: Session) -> list[User]:
    """Those who have finished all their practice in a scheme, and still may not begin."""
    labelling = select(Assignment.user_id, Assignment.scheme).filter_by(kind="paper").distinct()
    begun = {(*row,) for row in session.execute(labelling.where(Assignment.labelled > 0))}
    work = [each for each in practice_work(session) if (each.user_id, each.scheme) not in begun]
    held = [each for each in attempts(session, work) if each.held]
    trying = {
        (one.assignment.user, one.assignment.scheme) for one in held if not one.score.finished
    }
    waiting = [(one.assignment.user, one.assignment.scheme) for one in held]
    return list(
        dict.fromkeys(person for person, scheme in waiting if (person, scheme) not in trying)
    )


def _practice_without_gold(session: Session) -> int:
    papers = practice_papers(session)
    return len({one.paper.id for one in papers} - {one.paper.id for one in papers if one.ready})


def _sample(session: Session, plan: Plan) -> tuple[int, int]:
    """The papers of the reliability sample, and those that all their people have handed in."""
    asked = (asks_for_units(PaperRow.id, name) for name in schemes_in_play(session, plan))
    sample = select(PaperRow.id).where(IN_CORPUS, PaperRow.in_sample, or_(false(), *asked))
    finished = (
        select(Assignment.paper_id)
        .where(Assignment.paper_id.in_(sample), Assignment.state != "closed")
        .where(asks_for_units(Assignment.paper_id, Assignment.scheme))
        .filter_by(kind="paper", round=1)
        .group_by(Assignment.paper_id)
        .having(func.count().filter(Assignment.state == "open") == 0)
    )
    return len(session.scalars(sample).all()), len(session.scalars(finished).all())
