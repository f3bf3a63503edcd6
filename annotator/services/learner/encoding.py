"""Encoding a project's papers: open ones first, then labelled ones, then the rest."""

import logging
import shutil
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from filelock import FileLock
from sqlalchemy import select

from annotator.domain.errors import UserError
from annotator.domain.on_progress import OnProgress, no_progress
from annotator.learning.encoder import Encoder, file_name, load_network, open_encoder
from annotator.learning.oversized import without_oversized
from annotator.services.core.faults import explain_fault
from annotator.services.core.project import Project
from annotator.services.core.schemes import used_schemes
from annotator.services.core.snapshot import WITH_LABELS
from annotator.services.learner.encoder_state import (
    TO_ENCODE,
    EncoderState,
    encoder_state,
    encoding_stamp,
    encodings_folder,
    is_encoding_due,
    located,
    origin_stamp,
    papers_stamp,
    store_state,
    wanted_encoder,
)
from annotator.services.learner.open_papers import open_papers
from annotator.storage.papers import load_paper
from annotator.storage.tables.base import now
from annotator.storage.tables.papers import PaperRow

_LOOK_SECONDS = 3.0  # between two looks for newly opened papers
_MOST_FAILURES = 3  # in a row, after which the fault is not a paper's

log = logging.getLogger(__name__)


@dataclass
class _Run:
    project: Project
    state: EncoderState
    files: dict[int, str] = field(default_factory=dict)  # by paper, for those that it has been to
    failures: int = 0  # in a row

    def record(self, **values: Any) -> None:
        self.state = replace(self.state, **values)
        if self.is_wanted():
            store_state(self.project, self.state)

    def is_wanted(self) -> bool:
        return wanted_encoder(self.project) == self.state.name

    def note(self, fault: Exception) -> None:
        if not isinstance(fault, UserError):
            log.exception("Encoding failed.")
        self.record(error=explain_fault(fault), failed_at=now().isoformat())


def encode_papers(
    project: Project, on_progress: OnProgress = no_progress, retry: bool = False
) -> str:
    """Do what is due, after any other process that is at it. Gives the reason if it has failed."""
    if is_encoding_due(project, retry):
        project.database.check_in_place()
        encodings_folder(project).mkdir(parents=True, exist_ok=True)
        with FileLock(encodings_folder(project) / "lock"):
            if is_encoding_due(project, retry):
                _catch_up(project, on_progress)
    with project.database.read() as session:
        return encoder_state(session).error


def working_encoder(project: Project) -> Encoder | None:
    """One that encodes whatever it is given. If it cannot be loaded, a warning says why."""
    if not (name := wanted_encoder(project)):
        return None
    try:
        return open_encoder(located(project, name), encodings_folder(project))
    except UserError as error:
        log.warning("%s The model goes on without it.", error)
        return None


def _catch_up(project: Project, on_progress: OnProgress) -> None:
    name = wanted_encoder(project)
    with project.database.read() as session:
        state, papers = encoder_state(session), papers_stamp(session)
        ids = session.scalars(select(PaperRow.id).where(TO_ENCODE).order_by(PaperRow.id)).all()
    run = _Run(project, state if state.name == name else EncoderState(name))
    if not name:
        run.record()
        return
    try:
        run.record(error="", finished="", total=len(ids))
        _encode(run, _encoder(run), ids, on_progress)
    except Exception as fault:  # whatever went wrong, the lead is told and the learner goes on
        run.note(fault)
        run.record(rounds=run.state.rounds + bool(run.files))
    run.record(finished=encoding_stamp(project, papers, run.state))


def _encoder(run: _Run) -> Encoder:
    """It is loaded now only if it is new or has changed, and else for the first paper that is."""
    project, name = run.project, run.state.name
    origin, folder = origin_stamp(project, name), encodings_folder(project)
    if not run.state.version or origin != run.state.origin:
        run.record(version="", done=0)
        load_network.cache_clear()
        run.record(version=open_encoder(located(project, name)).version, origin=origin)
    (folder / run.state.version).mkdir(exist_ok=True)
    return Encoder(located(project, name), run.state.version, folder / run.state.version)


def _encode(run: _Run, encoder: Encoder, ids: Sequence[int], on_progress: OnProgress) -> None:
    """The learner is told of new vectors at the end of each kind of paper."""
    is_fresh = False
    while papers := _most_wanted(run, ids):
        began = time.monotonic()
        for paper in papers:
            is_fresh |= _encode_paper(run, encoder, paper)
            on_progress(len(run.files), len(ids))
            if time.monotonic() - began > _LOOK_SECONDS:
                break
        if not run.is_wanted():
            return
        if is_fresh:
            is_fresh = papers[-1] not in run.files
            run.record(done=len(run.files), rounds=run.state.rounds + (not is_fresh))
    kept = _tidy(encoder, set(run.files.values()))
    done = sum(name in kept for name in run.files.values())
    # Another process, or a run that was killed, may have made files of which nobody was told.
    run.record(done=done, rounds=run.state.rounds + (done != run.state.done))


def _most_wanted(run: _Run, ids: Sequence[int]) -> list[int]:
    left = dict.fromkeys(each for each in ids if each not in run.files)
    with run.project.database.read() as session:
        opened = [e.paper_id for name in used_schemes(session) for e in open_papers(session, name)]
        for papers in (opened, session.scalars(select(WITH_LABELS.c.paper_id)).all()):
            if wanted := [each for each in dict.fromkeys(papers) if each in left]:
                return wanted
    return list(left)


def _encode_paper(run: _Run, encoder: Encoder, paper_id: int) -> bool:
    """Whether it needed that, and it worked."""
    with run.project.database.read() as session:
        paper = without_oversized(load_paper(session, paper_id))
    run.files[paper_id] = file_name(paper)
    if encoder.folder and (encoder.folder / run.files[paper_id]).exists():
        return False
    if load_network(encoder.name).version != encoder.version:
        run.record(version="")  # the hub's copy was downloaded anew, and has changed
        raise UserError("The encoder has changed, so every paper will be encoded again.")
    try:
        encoder.vectors(paper, "sentence")
    except UserError as fault:
        run.failures += 1
        if run.failures == _MOST_FAILURES:
            raise
        run.note(fault)
        return False
    run.failures = 0
    return True


def _tidy(encoder: Encoder, wanted: set[str]) -> set[str]:
    """Remove the vectors of other encoders and of text that is gone. Gives the files that stay."""
    assert encoder.folder
    for other in encoder.folder.parent.iterdir():
        if other.is_dir() and other != encoder.folder:
            shutil.rmtree(other, ignore_errors=True)
    found = {file.name for file in encoder.folder.iterdir()}
    for name in found - wanted:
        with suppress(OSError):  # another process has it open
            (encoder.folder / name).unlink()
    return found & wanted
