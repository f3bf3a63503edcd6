"""Work too slow for a request: queued as rows, done by the job runner, read back by pages."""

import time
from collections.abc import Collection, Iterable, Iterator
from datetime import timedelta
from pathlib import Path
from typing import IO, Any

from sqlalchemy import delete, func, select, update
from sqlalchemy.orm import Session

from annotator.domain.errors import NotFoundError
from annotator.domain.on_progress import OnProgress
from annotator.services.core.project import Project
from annotator.storage.chunked_files import PART_BYTES, read_parts
from annotator.storage.clock import is_recent
from annotator.storage.tables.base import now
from annotator.storage.tables.jobs import Job, JobFilePart
from annotator.storage.tables.people import User

# Jobs that have a result, or will have one without anybody's doing more.
STARTED = Job.state.in_(["waiting", "running", "done"])

# An upload that has been read, and keeps its files until the lead says what to do with them.
AWAITS_LEAD = (
    Job.kind.in_(["import", "version"])
    & (Job.state == "done")
    & Job.id.in_(select(JobFilePart.job_id).correlate(None))
)

_KEPT = timedelta(days=7)
SILENCE = timedelta(seconds=20)  # after this, a running job's process is taken to be dead
_ATTEMPTS = 2
_RECENT = 50
_GONE = "This result is no longer kept. Ask for it again."


def submit(
    project: Project,
    user: User | None,
    kind: str,
    arguments: dict[str, Any],
    files: Iterable[tuple[str, IO[bytes]]] = (),
) -> Job:
    """Queue a job with its uploads, whose names must differ."""
    job = begin(project, user, kind, arguments)
    for name, stream in files:
        attach(project, job, name, stream)
    return start(project, job)


def begin(project: Project, user: User | None, kind: str, arguments: dict[str, Any]) -> Job:
    """Create a job that takes files. It does not run until it is started."""
    with project.database.write() as session:
        at_work = func.coalesce(Job.alive_at, Job.created_at)  # a job may run for days
        session.execute(delete(Job).where(Job.created_at < now() - _KEPT, at_work < now() - _KEPT))
        job = Job(kind=kind, arguments=arguments, user_id=user and user.id, state="uploading")
        session.add(job)
    return job


def start(project: Project, job: Job) -> Job:
    """Queue a job that was begun, or one that has ended once more."""
    with project.database.write() as session:
        job = session.get_one(Job, job.id)
        if job.finished or job.state == "uploading":
            job.state, job.error, job.result = "waiting", None, None
            job.attempts, job.done, job.total = 0, 0, None
    return job


def submit_once(project: Project, kind: str, arguments: dict[str, Any]) -> Job:
    """Reuse a recent job with these arguments. Put the snapshot's stamp among them."""
    recent = select(Job.id, Job.arguments).where(Job.kind == kind, STARTED)
    with project.database.read() as session:
        for job_id, given in session.execute(recent.order_by(Job.id.desc()).limit(_RECENT)).all():
            if given == arguments:
                return session.get_one(Job, job_id)
    return submit(project, None, kind, arguments)


def get_job(project: Project, job_id: int, kind: str | None = None) -> Job:
    with project.database.read() as session:
        job = session.get(Job, job_id)
    if job is None or kind not in (None, job.kind):
        raise NotFoundError(_GONE)
    return job


def attach(project: Project, job: Job, name: str, stream: IO[bytes]) -> None:
    """Store a file with the job, one short transaction a part, so that saves get their turn."""
    data = stream.read(PART_BYTES)
    while True:
        with project.database.write() as session:
            session.add(JobFilePart(job_id=job.id, name=name, data=data))
        if not (data := stream.read(PART_BYTES)):
            return


def attach_download(project: Project, job: Job, path: Path) -> None:
    drop_files(project, job)  # an interrupted attempt may have left a part
    with path.open("rb") as file:
        attach(project, job, path.name, file)


def file_names(project: Project, job: Job) -> list[str]:
    query = select(JobFilePart.name).filter_by(job_id=job.id).order_by(JobFilePart.id)
    with project.database.read() as session:
        return list(dict.fromkeys(session.scalars(query)))


def file_parts(project: Project, job: Job, name: str) -> Iterator[bytes]:
    return read_parts(project.database, JobFilePart, job_id=job.id, name=name)


def read_file(project: Project, job: Job, name: str) -> bytes:
    return b"".join(file_parts(project, job, name))


def save_file(project: Project, job: Job, name: str, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        file.writelines(file_parts(project, job, name))


def drop_files(project: Project, job: Job) -> None:
    with project.database.write() as session:
        session.execute(delete(JobFilePart).filter_by(job_id=job.id))


def forget_finished(session: Session) -> None:
    """Empty finished jobs. Their rows stay, so an old address never leads to a new result."""
    finished = Job.state.in_(["done", "failed"]) & ~AWAITS_LEAD
    theirs = JobFilePart.job_id.in_(select(Job.id).where(finished))
    session.execute(delete(JobFilePart).where(theirs))
    emptied: dict[str, Any] = {"kind": "forgotten", "arguments": {}, "result": None, "error": _GONE}
    session.execute(update(Job).where(finished).values(state="failed", **emptied))


def progress_of(project: Project, job: Job) -> OnProgress:
    """A function that records how much is done of how much, at most twice a second."""
    last = 0.0

    def report(done: int, total: int | None) -> None:
        nonlocal last
        if time.monotonic() - last > 0.5:
            last = time.monotonic()
            record(project, job, done=done, total=total)

    return report


def record(project: Project, job: Job, **values: Any) -> None:
    """Store these values on the job, and note that its process is alive."""
    with project.database.write() as session:
        session.execute(update(Job).filter_by(id=job.id).values(alive_at=now(), **values))


def claim(project: Project, kinds: Collection[str]) -> Job | None:
    """Take the oldest job that waits, or whose process died."""
    with project.database.read() as session:
        if _next(session, kinds) is None:
            return None
    with project.database.write() as session:
        job = _next(session, kinds)
        if job and job.attempts >= _ATTEMPTS:
            job.state, job.error = "failed", "This was interrupted twice, so it was given up."
            return None
        if job:
            job.state, job.alive_at, job.attempts = "running", now(), job.attempts + 1
        return job


def _next(session: Session, kinds: Collection[str]) -> Job | None:
    abandoned = (Job.state == "running") & ~is_recent(Job.alive_at, SILENCE)
    query = select(Job).where(Job.kind.in_(kinds), (Job.state == "waiting") | abandoned)
    return session.scalars(query.order_by(Job.id).limit(1)).first()
