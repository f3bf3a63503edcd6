"""Bringing in a version of a scheme together with the merges and clearings that it needs.

Labels move a few papers at a time, so that saves do not wait, while the old version stays in use.
The last write brings in the new version. The merge's progress is stored with each write, so any
process can finish one that was killed. Until then `refuse_while_merging` stops reports and exports.
"""

import secrets
import time
from collections import Counter
from collections.abc import Collection
from datetime import timedelta

from pydantic import AwareDatetime, BaseModel, Field
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from annotator.authoring.guideline_edits import guideline_following
from annotator.domain.relabelling import Moves, forbids_more_sets
from annotator.domain.scheme import Scheme
from annotator.services.core.project import Project
from annotator.services.core.schemes import (
    MERGE_SETTING,
    add_version,
    is_used,
    latest_version,
    load_scheme,
    parsed_scheme,
    scheme_row,
)
from annotator.services.schemes.scheme_files import write_file
from annotator.services.study.assignments import is_latest_round
from annotator.storage.clock import time_since
from annotator.storage.history import recount
from annotator.storage.relabelling import last_event, papers_using, redecide, relabel
from annotator.storage.settings import get_setting, put_setting
from annotator.storage.tables.base import now
from annotator.storage.tables.labels import Assignment
from annotator.storage.tables.papers import PaperRow
from annotator.storage.tables.schemes import VersionKind
from annotator.storage.tables.study import Relabelling

LABELS_PER_WRITE = 5000  # that are looked at, moved or not
_PAPERS_PER_WRITE = 50
_REST_SECONDS = 0.01  # a thread's lock keeps no order, so waiting saves need a gap
_ABANDONED = timedelta(seconds=3)


class PendingMerge(BaseModel):
    """A merge under way, as it is stored."""

    scheme: str
    text: str  # of the version to come
    user_id: int
    replacements: dict[str, str | None]
    id: str = Field(default_factory=secrets.token_hex)
    at: AwareDatetime = Field(default_factory=now)  # of its last write
    last_paper: int = 0  # papers up to this id are done, as of `last_event`
    last_event: int = 0
    labels: Counter[str] = Counter()
    decisions: Counter[str] = Counter()
    stranded: set[int] = set()  # assignments that lost labels and could not be opened again
    written: dict[VersionKind, str] = {}  # the new texts, once it is finished


def carry_on(project: Project, merge: PendingMerge) -> list[str]:
    """Finish a merge that `advance` has begun, and give what the lead should know."""
    while not merge.written:
        time.sleep(_REST_SECONDS)
        with project.database.write() as session:
            stored = _stored(session)
            if stored is None or stored.id != merge.id:  # another process finished it
                return []
            merge = advance(session, stored)
    stranded = (
        f"Of the papers that lost labels, {len(merge.stranded):,} could not be given back, "
        "because they were imported, were closed, or have had a second round."
    )
    notes = [stranded] if merge.stranded else []
    for kind, text in merge.written.items():
        notes += write_file(project, merge.scheme, kind, text)
    return notes


def finish_merge(project: Project) -> None:
    """Wait for a merge that is under way, and take it over if its process has died."""
    while True:
        with project.database.read() as session:
            merge = _stored(session)
        if merge is None:
            return
        if time_since(merge.at) > _ABANDONED:
            carry_on(project, merge)
        else:
            time.sleep(0.1)


def _stored(session: Session) -> PendingMerge | None:
    stored = get_setting(session, MERGE_SETTING)
    return PendingMerge.model_validate(stored) if stored else None


def advance(session: Session, merge: PendingMerge) -> PendingMerge:
    """Move the next papers' labels. After the last paper, bring in the new version."""
    old = load_scheme(session, merge.scheme)
    moves = Moves(old, parsed_scheme(old.name, merge.text), merge.replacements)
    if not _can_go_in_steps(moves):
        _move(session, merge, moves, None)
        return _bring_in(session, old, merge)
    papers = _next_papers(session, merge)
    # People go on saving the old labels, also in papers that are done.
    saved = papers_using(session, moves, merge.last_event) if merge.last_paper else ()
    _move(session, merge, moves, {*papers, *saved})
    if not papers or papers[-1] == session.scalar(select(func.max(PaperRow.id))):
        merge.decisions.update(redecide(session, moves, None))
        return _bring_in(session, old, merge)
    merge.last_paper, merge.last_event, merge.at = papers[-1], last_event(session), now()
    put_setting(session, MERGE_SETTING, merge.model_dump(mode="json"))
    return merge


def _move(
    session: Session, merge: PendingMerge, moves: Moves, papers: Collection[int] | None
) -> None:
    if moves.replacements:
        moved, losers = relabel(session, moves, papers)
        merge.labels.update(moved)
        merge.decisions.update(redecide(session, moves, papers))
        merge.stranded |= _give_back(session, losers)


def _can_go_in_steps(moves: Moves) -> bool:
    """Whether each heir is a label of the old version that does not itself move.

    Nor may a set that is saved between two steps keep the new version from coming in.
    """
    staying = moves.old.by_id.keys() - moves.replacements.keys()
    heirs = set(moves.replacements.values())
    return bool(heirs) and heirs <= {None, *staying} and not forbids_more_sets(moves.old, moves.new)


def _next_papers(session: Session, merge: PendingMerge) -> list[int]:
    size = select(func.coalesce(func.sum(Assignment.labelled), 0)).where(
        Assignment.paper_id == PaperRow.id, Assignment.scheme == merge.scheme
    )
    query = select(PaperRow.id, size.scalar_subquery()).where(PaperRow.id > merge.last_paper)
    papers, total = list[int](), 0
    for paper, labels in session.execute(query.order_by(PaperRow.id).limit(_PAPERS_PER_WRITE)):
        total += labels
        if papers and total > LABELS_PER_WRITE:
            break
        papers.append(paper)
    return papers


def _give_back(session: Session, losers: Collection[int]) -> set[int]:
    """Open these assignments again, and give those that could not be."""
    assignments, stranded = [session.get_one(Assignment, each) for each in losers], set()
    for paper_id in {each.paper_id for each in assignments}:
        recount(session, paper_id)
    for assignment in assignments:
        able = assignment.kind == "paper" and is_latest_round(session, assignment)
        if assignment.state == "handed_in" and able and not assignment.user.removed_at:
            assignment.state, assignment.handed_in_at = "open", None
        if assignment.state != "open" and assignment.kind != "practice":
            stranded.add(assignment.id)
    return stranded


def _bring_in(session: Session, old: Scheme, merge: PendingMerge) -> PendingMerge:
    """Store the new version, and the guideline if it follows."""
    new = parsed_scheme(old.name, merge.text)
    # Nobody was asked about a label that goes unused, but it may have been given since.
    late = {
        label.id: heir.id if (heir := new.find(label.name)) else None
        for label in old.labels
        if label.id not in (*new.by_id, *merge.replacements) and is_used(session, old, [label.id])
    }
    _move(session, merge, Moves(old, new, late), None)
    merge.replacements |= late
    put_setting(session, MERGE_SETTING, {})
    add_version(session, old.name, "scheme", merge.text, merge.user_id, merge.replacements)
    session.add_all(
        Relabelling(
            scheme=old.name,
            version=scheme_row(session, old.name).version,
            label=label,
            became=merge.replacements[label],
            labels=merge.labels[label],
            decisions=merge.decisions[label],
        )
        for label in merge.labels + merge.decisions
    )
    merge.written = {"scheme": merge.text}
    if guideline := latest_version(session, old.name, "guideline"):
        followed = guideline_following(guideline.text, old, new)
        if followed != guideline.text:
            add_version(session, old.name, "guideline", followed, merge.user_id)
            merge.written["guideline"] = followed
    return merge
