"""Replacing a paper by a better version: a job reads it, the lead sees the effect, and confirms."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from io import BytesIO
from typing import IO, Any

from pydantic import TypeAdapter
from sqlalchemy.orm import Session

from annotator.domain.document import Document
from annotator.domain.errors import UserError
from annotator.domain.matching import checksum_hash
from annotator.domain.paper import Paper, Unit
from annotator.domain.revision import whole
from annotator.importers.batch import read_paths
from annotator.revising.paper_versions import Replacement, replacement
from annotator.services.core import jobs
from annotator.services.core.papers import paper_named
from annotator.services.core.project import Project
from annotator.services.importing.imported_papers import document_checksum
from annotator.services.importing.uploads import uploaded_paths
from annotator.services.papers.fingerprints import add_fingerprints, add_hashes
from annotator.services.papers.label_review import label_counts
from annotator.services.papers.originals import current_original, original_parts, replace_original
from annotator.services.papers.paper_facts import has_typed_byline
from annotator.services.papers.reference_lists import is_listed
from annotator.services.papers.revisions import new_ids, store_revision
from annotator.services.study.dealing import follow
from annotator.services.study.exclusion import exclude
from annotator.storage.papers import load_paper
from annotator.storage.tables.jobs import Job
from annotator.storage.tables.mending import Mend
from annotator.storage.tables.papers import PaperRow
from annotator.storage.tables.people import User

_ORIGINAL = "/original"  # no uploaded file's name begins with a slash


@dataclass(frozen=True)
class PaperVersion:
    """The uploaded version of a paper, as the job read it."""

    paper: Paper
    format: str
    warnings: list[str]
    checksum: str
    name: str
    has_original: bool


_VERSION = TypeAdapter(PaperVersion)


@dataclass(frozen=True)
class Stranded:
    """A labelled unit that has no counterpart."""

    unit: Unit
    labels: int
    successors: list[Unit]


@dataclass(frozen=True)
class ReplacementEffect:
    row: PaperRow
    version: PaperVersion
    change: Replacement
    recognised: int  # of the stored paper's sentences
    carried: int  # labels that stay or move
    stranded: list[Stranded]
    twin: PaperRow | None  # the paper of the project that the version comes from
    twin_labels: int


def submit_files(
    project: Project, lead: User, key: str, files: Iterable[tuple[str, IO[bytes]]]
) -> Job:
    with project.database.read() as session:
        paper_named(session, key)
    return jobs.submit(project, lead, "version", {"paper": key}, files)


def submit_twin(project: Project, lead: User, key: str, twin: str) -> Job:
    """Queue the replacement of a paper by `twin`, another paper of the project."""
    with project.database.read() as session:
        if paper_named(session, key).id == paper_named(session, twin).id:
            raise UserError("A paper cannot replace itself.")
    return jobs.submit(project, lead, "version", {"paper": key, "twin": twin})


def run_version_job(project: Project, job: Job) -> dict[str, Any]:
    if twin := job.arguments.get("twin"):
        with project.database.read() as session:
            row = paper_named(session, twin)
            file = current_original(session, row.id)
            paper = load_paper(session, row.id)
        data = b"".join(original_parts(project, file)) if file else None
        name = file.name if file else twin
        version = PaperVersion(paper, row.format, row.warnings, row.checksum, name, bool(file))
    else:
        name, read = _only_document(project, job)
        name, data = (read.original.name, read.original.data) if read.original else (name, None)
        checksum = document_checksum(read)
        version = PaperVersion(
            read.paper, read.format, [*read.warnings], checksum, name, bool(data)
        )
    jobs.drop_files(project, job)
    jobs.attach(project, job, _ORIGINAL, BytesIO(data or b""))
    return dict(_VERSION.dump_python(version, mode="json", exclude_defaults=True))


def _only_document(project: Project, job: Job) -> tuple[str, Document]:
    found: list[tuple[str, Document]] = []
    with uploaded_paths(project, job) as paths:
        for reading in read_paths(paths):
            if reading.error:
                raise UserError(f"{reading.name}: {reading.error} The paper is as it was.")
            found += [(reading.name, document) for document in reading.documents]
            if len(found) > 1:
                break
    if len(found) != 1:
        raise UserError("Give one paper, with any files that it uses. The paper is as it was.")
    return found[0]


def outlook(project: Project, job: Job) -> ReplacementEffect | None:
    """What the replacement would do, in counts and with no label. None once it has been made."""
    if not jobs.file_names(project, job):
        return None
    version = _VERSION.validate_python(job.result)
    with project.database.read() as session:
        row = paper_named(session, job.arguments["paper"])
        old, new_id = load_paper(session, row.id), new_ids(session, row.id)
        better = _with_typed_byline(session, row, version.paper)
        counts = label_counts(session, row.id)
        twin = paper_named(session, job.arguments["twin"]) if "twin" in job.arguments else None
        twin_labels = label_counts(session, twin.id).total() if twin else 0
    change = replacement(old, better, new_id, f"Replaced the paper by {version.name}")
    new, gone = whole(change.revision.paper), change.revision.successors
    lost = [x for x in whole(old).units_by_id.values() if x.id in gone and x.id not in change.moves]
    stranded = [
        Stranded(unit, counts[unit.id], [new.units_by_id[key] for key in gone[unit.id]])
        for unit in lost
        if counts[unit.id]
    ]
    return ReplacementEffect(
        row,
        version,
        change,
        recognised=sum(x.id not in gone or x.id in change.moves for x in old.sentences),
        carried=sum(counts[key] for key in whole(old).units_by_id)
        - sum(x.labels for x in stranded),
        stranded=stranded,
        twin=twin,
        twin_labels=twin_labels,
    )


def _with_typed_byline(session: Session, row: PaperRow, better: Paper) -> Paper:
    """A title and authors that the lead has typed, or that a list gave, outrank any file's."""
    if has_typed_byline(session, row.id) or is_listed(session, row.id):
        return replace(better, title=row.title, authors=tuple(row.authors), year=row.year)
    return better


def confirm(project: Project, lead: User, job: Job, revision: int) -> PaperRow:
    """Replace the paper, unless it has changed since the `revision` that the lead was shown."""
    seen = outlook(project, job) if job.state == "done" else None
    if seen is None:
        raise UserError("This version is no longer waiting. Look at the paper, and add it again.")
    version, data = seen.version, jobs.read_file(project, job, _ORIGINAL)
    with project.database.write() as session:
        row = session.get_one(PaperRow, seen.row.id)
        if not row.revision == seen.row.revision == revision:
            raise UserError("The paper has changed meanwhile. Look at the effect again.")
        entry = Mend(paper_id=row.id, user_id=lead.id)
        row.format, row.warnings = version.format, version.warnings
        row.findings = {}  # what the lead accepted was another file's reading
        store_revision(session, row, seen.change.revision, entry, seen.change.moves)
        add_fingerprints(session, row.id, version.paper)
        add_hashes(session, row.id, {checksum_hash(version.checksum)})
        if version.has_original:
            replace_original(session, row.id, entry.id, version.name, data)
        if seen.twin and (twin := session.get_one(PaperRow, seen.twin.id)).excluded is None:
            exclude(session, lead, twin, f"It became the better version of {row.key}")
        follow(session)
    jobs.drop_files(project, job)
    return row
