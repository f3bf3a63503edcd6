"""Runs of a language model, as jobs: offered, confirmed, followed and stopped.

In the browser one job first works out the offer, and keeps its list of units as a file. Confirming
turns that same job into the run, so a confirmation can start nothing but what was shown, and only
once. A command's run is a job too, so that the page shows it, but no job runner takes it over.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.domain.errors import NotFoundError, UserError
from annotator.domain.on_progress import OnProgress, no_progress
from annotator.domain.wording import counted
from annotator.services.core import jobs
from annotator.services.core.faults import explain_fault
from annotator.services.core.heartbeat import heartbeat
from annotator.services.core.language_model import LanguageModel
from annotator.services.core.named_models import ensure_model
from annotator.services.core.project import Project
from annotator.services.core.scope import load_sample
from annotator.services.learner.language_asking import Asking, forget_unanswered
from annotator.services.learner.language_models import (
    added_models,
    find_language_model,
    forget_language_model,
    language_models,
)
from annotator.services.learner.language_offers import (
    Listed,
    Offer,
    Wish,
    asked_model,
    asked_setting,
    make_offer,
)
from annotator.storage.clock import time_since
from annotator.storage.settings import put_setting
from annotator.storage.tables.base import now
from annotator.storage.tables.jobs import Job
from annotator.storage.tables.named_models import PredictionRow
from annotator.storage.tables.papers import UnitRow
from annotator.storage.tables.people import User

OFFER, RUN, COMMAND = "language-offer", "language", "language-command"
_UNITS = "units.json"
_LISTED = TypeAdapter(Listed)
_FAULTS = {
    "form": "was missing, or not in the form asked for",
    "label": "named labels that the scheme does not allow",
    "evidence": "lacked the evidence that its label needs",
    "lost": "never arrived",
    "unknown": "could not be used",
}


@dataclass(frozen=True)
class Run:
    job: Job
    offer: Offer

    @property
    def is_going(self) -> bool:
        if self.job.kind == COMMAND and time_since(self.job.alive_at or now()) > jobs.SILENCE:
            return False
        return not self.job.finished

    @property
    def is_stopping(self) -> bool:
        return "stop" in self.job.arguments

    @property
    def is_whole(self) -> bool:
        return self.job.state == "done" and not (self.job.result or {}).get("left", 1)

    @property
    def outcome(self) -> list[str]:
        """In sentences. They name no label, so they end nobody's blindness."""
        if not (result := self.job.result):
            return ["It did not finish. The answers that it had got are kept."]
        name, unit = self.offer.name, self.offer.unit
        said = [f"{name} labelled {result['answered']:,} of {counted(self.offer.units, unit)}."]
        # A restart forgets why earlier answers were of no use.
        faults = Counter[str](result.get("faults", {}))
        faults["unknown"] = result["unanswered"] - faults.total()
        for cause, count in (+faults).most_common():
            said.append(f"For {counted(count, unit)} the answer {_FAULTS[cause]}.")
        for key, sentence in (
            ("misquoted", "For {} it quoted words that are not in the paragraph."),
            ("left", "It has yet to be asked about {}."),
        ):
            said += [sentence.format(counted(result[key], unit))] if result[key] else []
        if result["problem"] and not self.job.error:
            said.append(f"The last request that failed: {result['problem']}")
        return said


@dataclass(frozen=True)
class Choices:
    """What the page about other models shows of language models."""

    models: dict[str, LanguageModel]
    added: set[str]  # the names of those that were added there
    runs: list[Run]  # all that are going, and each model's last
    has_sample: bool


def language_choices(project: Project, scheme: str) -> Choices:
    with project.database.read() as session:
        runs = [each for each in _runs(session) if each.offer.scheme == scheme]
        last = {each.offer.name: each.job.id for each in runs}.values()
        return Choices(
            language_models(project, session),
            set(added_models(session)),
            [each for each in runs if each.is_going or each.job.id in last],
            load_sample(session, scheme) is not None,
        )


def _runs(session: Session) -> list[Run]:
    query = select(Job).where(Job.kind.in_([RUN, COMMAND])).order_by(Job.id)
    return [as_run(job) for job in session.scalars(query)]


def as_run(job: Job) -> Run:
    return Run(job, Offer.model_validate(job.arguments["offer"]))


def get_language_job(project: Project, job_id: int) -> Job:
    job = jobs.get_job(project, job_id)
    if job.kind not in (OFFER, RUN, COMMAND):
        raise NotFoundError("This is no longer kept. Ask for it again.")
    return job


def ask_for_offer(project: Project, lead: User, wish: Wish) -> Job:
    return jobs.submit(project, lead, OFFER, wish.model_dump())


def run_offer_job(project: Project, job: Job) -> dict[str, Any]:
    offer, listed = make_offer(project, Wish(**job.arguments), jobs.progress_of(project, job))
    jobs.drop_files(project, job)  # an interrupted attempt may have left a part
    jobs.attach(project, job, _UNITS, BytesIO(_LISTED.dump_json(listed)))
    return offer.model_dump(mode="json")


def _listed(project: Project, job: Job) -> Listed:
    return _LISTED.validate_json(jobs.read_file(project, job, _UNITS))


def confirm(project: Project, lead: User, job_id: int) -> None:
    """Queue the run that this job offers. A second confirmation does nothing."""
    job = get_language_job(project, job_id)
    if (job.kind, job.state) != (OFFER, "done"):
        return
    listed = _listed(project, job)
    with project.database.write() as session:
        job = session.get_one(Job, job_id)
        if job.kind == OFFER:
            job.arguments = _accept(project, session, Offer.model_validate(job.result), listed)
            job.kind, job.state, job.user_id, job.result = RUN, "waiting", lead.id, None
            job.attempts, job.done, job.total = 0, 0, job.arguments["offer"]["units"]


def _accept(project: Project, session: Session, offer: Offer, listed: Listed) -> dict[str, Any]:
    """Gives the run's arguments."""
    if not offer.units:
        raise UserError(offer.summary)
    _present_settings(project, session, offer)
    asked_model(session, offer.scheme, offer.name)
    model_id = ensure_model(session, offer.scheme, offer.name, "language").id
    if offer.again:
        own = (offer.scheme, offer.name)
        if any(x.is_going and (x.offer.scheme, x.offer.name) == own for x in _runs(session)):
            raise UserError(
                f"{offer.name} is being asked now, and answers may be on their way. Ask again "
                "once that run has ended."
            )
        unanswered = select(PredictionRow.paper_id).filter_by(model_id=model_id, label=None)
        for paper_id in listed.keys() & set(session.scalars(unanswered.distinct())):
            forget_unanswered(session, model_id, paper_id, listed[paper_id][1])
    put_setting(session, asked_setting(offer), {"model": offer.settings.model})
    return {"offer": offer.model_dump(mode="json", exclude={"example"}), "model": model_id}


def _present_settings(project: Project, session: Session, offer: Offer) -> LanguageModel:
    """A run takes its address and its key's variable from the settings, never from a stored row."""
    _, settings = find_language_model(project, session, offer.name)
    if settings.destination != offer.settings.destination:
        raise UserError(
            f"The address, model or key of “{offer.name}” has changed since this was shown. "
            "Nothing was sent there. Look at what would be sent, and confirm again."
        )
    return settings


def run_language_job(project: Project, job: Job) -> dict[str, Any]:
    return _ask(project, job, _listed(project, job))


def run_here(
    project: Project,
    offer: Offer,
    listed: Listed,
    on_progress: OnProgress,
    interrupted: Callable[[], bool],
) -> Run:
    """Run an offer that was confirmed, in this process. The job has its result and any error."""
    with project.database.write() as session:
        arguments = _accept(project, session, offer, listed)
        job = Job(kind=COMMAND, arguments=arguments, state="running", alive_at=now())
        session.add(job)
    try:
        with heartbeat(partial(jobs.record, project, job)):
            _ask(project, job, listed, on_progress, interrupted)
        jobs.record(project, job, state="done")
    except BaseException as error:
        said = explain_fault(error) if isinstance(error, Exception) else "It was interrupted."
        jobs.record(project, job, state="failed", error=said)
        if not isinstance(error, UserError):
            raise
    return as_run(jobs.get_job(project, job.id))


def _ask(
    project: Project,
    job: Job,
    listed: Listed,
    on_progress: OnProgress = no_progress,
    interrupted: Callable[[], bool] = bool,
) -> dict[str, Any]:
    offer, model_id = as_run(job).offer, job.arguments["model"]
    with project.database.read() as session:
        offer.settings = _present_settings(project, session, offer)

    def told_to_stop() -> bool:
        return interrupted() or "stop" in jobs.get_job(project, job.id).arguments

    asking = Asking(project, offer, listed, model_id, told_to_stop)
    before, recorded = offer.units - _count(project, model_id, listed)["left"], None

    def report() -> None:
        nonlocal recorded
        done = before + asking.asked
        on_progress(done, offer.units)
        if done != recorded:
            # A run that gets on outlasts any number of restarts.
            renewed = {"attempts": 1} if asking.asked else {}
            jobs.record(project, job, done=done, total=offer.units, **renewed)
            recorded = done

    try:
        asking.run(job.id, report)
    finally:
        noted = {"misquoted": asking.misquoted, "problem": asking.problem, "faults": asking.faults}
        result = _count(project, model_id, listed) | noted
        jobs.record(project, job, result=result)
    return result


def _count(project: Project, model_id: int, listed: Listed) -> dict[str, int]:
    wanted = {paper: set(keys) for paper, (_, keys) in listed.items()}
    query = select(UnitRow.paper_id, UnitRow.key, PredictionRow.label).join(PredictionRow)
    with project.database.read() as session:
        rows = session.execute(query.where(PredictionRow.model_id == model_id))
        asked = [label is not None for paper, key, label in rows if key in wanted.get(paper, ())]
    return {
        "answered": sum(asked),
        "unanswered": len(asked) - sum(asked),
        "left": sum(map(len, wanted.values())) - len(asked),
    }


def stop_run(project: Project, job_id: int) -> None:
    with project.database.write() as session:
        for run in _runs(session):
            if run.job.id == job_id:
                _stop(run.job)


def _stop(job: Job) -> None:
    if not job.finished:
        job.arguments = job.arguments | {"stop": True}
    if job.state == "waiting":
        job.state = "done"


def remove_language_model(project: Project, name: str) -> None:
    """Forget an address that was added on the page, and send nothing more to it."""
    with project.database.write() as session:
        forget_language_model(session, name)
        for run in _runs(session):
            if run.offer.name == name:
                _stop(run.job)
