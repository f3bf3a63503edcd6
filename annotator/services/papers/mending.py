"""Mending a paper: at once for a lead, and for an annotator unless the lead has to approve."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, assert_never

from pydantic import TypeAdapter
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from annotator.domain import edits
from annotator.domain.errors import ForbiddenError, NotFoundError, UserError
from annotator.domain.paging import Page
from annotator.domain.paper import Paper, Reference, unit_id
from annotator.domain.revision import Revision
from annotator.importers.citations.references import parse_references
from annotator.importers.citations.self_citation import own_references
from annotator.revising import mending
from annotator.revising.undoing import Reversal, reversal_across, reversal_of, undoable, undone
from annotator.services.core.papers import reachable_paper
from annotator.services.core.project import Project
from annotator.services.papers import headings
from annotator.services.papers.fingerprints import add_fingerprints
from annotator.services.papers.label_review import kept_count
from annotator.services.papers.pasted_references import add_references
from annotator.services.papers.revisions import new_ids, store_revision
from annotator.services.papers.scope_changes import scope_changes, scoped_units
from annotator.storage.paging import read_page
from annotator.storage.papers import load_paper
from annotator.storage.tables.base import now
from annotator.storage.tables.labels import Assignment
from annotator.storage.tables.mending import Mend
from annotator.storage.tables.papers import PaperRow
from annotator.storage.tables.people import User

_MADE_BY_ANNOTATORS = (edits.Split, edits.Join, edits.AddCitation)
_OPEN_TO_ANNOTATORS = (*_MADE_BY_ANNOTATORS, edits.Relink, edits.RemoveCitation, edits.Report)
_FINDING_CITATIONS = (edits.MakeText, edits.AddReferences)
_ACROSS_SECTIONS = (*_FINDING_CITATIONS, edits.MakeHeading, edits.StartSection, edits.SetLevel)
_A_PAGE = 10  # requests
_REVERSAL = TypeAdapter(Reversal)
_WAITING = Mend.status.in_(["proposed", "reported"])


@dataclass(frozen=True)
class Request:
    mend: Mend
    obstacle: str  # why a proposal can no longer be applied, if it cannot
    sentence: str  # in which the citation that it is about stands
    undone: bool  # it is a message about a change that has been undone since


def needs_approval(row: PaperRow) -> bool:
    """Where people are compared with one another or with an answer key, units must stay put."""
    return row.in_sample or row.purpose in ("pilot", "practice")


def mend(
    project: Project,
    user: User,
    paper: str | int,
    given: Any,
    note: str = "",
    base: int | None = None,
) -> dict[str, Any]:
    """Apply, propose or report. `given` is an edit as JSON, and the reply is the API's.

    With `base`, the paper must still have that revision.
    """
    edit, note = edits.parse_edit(given), edits.checked_note(note)
    if isinstance(edit, edits.Report) and not note:
        raise UserError("Say what is wrong, so that the lead can mend it.")
    ready: dict[int, Revision] = {}  # by the revision of the paper that it was made from
    if isinstance(edit, _FINDING_CITATIONS) and user.is_lead:  # too slow to hold up saves for
        with project.database.read() as session:
            row = _at_revision(reachable_paper(session, user, paper), base)
            ready[row.revision] = _revised(session, row, edit)
    with project.database.write() as session:
        row = _at_revision(reachable_paper(session, user, paper), base)
        # An undo needs the rights that its mend needed.
        subject = _to_undo(session, row, edit) if isinstance(edit, edits.Undo) else None
        judged = edits.parse_edit(subject.edit) if subject else edit
        if subject and subject.user_id != user.id and not user.is_lead:
            raise ForbiddenError("Only the lead can undo what somebody else changed.")
        _check_allowed(session, user, row, judged)
        old = load_paper(session, row.id)
        revision = ready.get(row.revision) or _revised(session, row, edit)
        entry = Mend(
            paper_id=row.id,
            user_id=user.id,
            edit=edit.model_dump(mode="json"),
            unit=edits.unit_of(judged),
            note=note,
        )
        scoped = scoped_units(session, row.id) if user.is_lead else {}
        free = user.is_lead or (isinstance(judged, _MADE_BY_ANNOTATORS) and not needs_approval(row))
        if isinstance(edit, edits.Report) or not free:
            entry = _request(session, entry, revision, isinstance(edit, edits.Report))
            revision = Revision(old, revision.summary)
        else:
            _apply(session, row, revision, entry)
            if note and not user.is_lead:
                _pass_on_note(session, entry, revision)
        reply = _reply(row, entry, old, revision)
        if user.is_lead:
            reply["to_review"] = kept_count(session, row.id)
            if changes := scope_changes(session, row, scoped, revision.successors):
                reply["scope_changes"] = changes
        return reply


def _at_revision(row: PaperRow, base: int | None) -> PaperRow:
    if base not in (None, row.revision):
        raise UserError(
            "The paper was changed after this page was loaded, so this was not saved. "
            "Reload the page to see how it stands."
        )
    return row


def _check_allowed(session: Session, user: User, row: PaperRow, edit: edits.Edit) -> None:
    if user.is_lead:
        return
    if not isinstance(edit, _OPEN_TO_ANNOTATORS):
        raise ForbiddenError("Only the lead can make this change. Report it to them instead.")
    working = select(Assignment.id).filter_by(user_id=user.id, paper_id=row.id, state="open")
    if row.excluded is not None or session.scalars(working).first() is None:
        raise ForbiddenError("You can mend a paper only while you are labelling it.")


def _to_undo(session: Session, row: PaperRow, edit: edits.Undo) -> Mend:
    entry = session.get(Mend, edit.mend)
    if entry is None or entry.paper_id != row.id or entry.reversal is None:
        raise UserError("That change has been undone already, or is not one that can be undone.")
    if entry.id not in undoable_mends(session, row.id):
        raise UserError("That place has been changed again since. Undo the later change first.")
    return entry


def undoable_mends(session: Session, paper_id: int) -> set[int]:
    """The ids of those that can be undone as the paper stands."""
    query = select(Mend.id, Mend.reversal).filter_by(paper_id=paper_id)
    # By time, since a proposal has its id long before it is applied.
    newest_first = query.where(Mend.reversal.is_not(None)).order_by(Mend.at.desc(), Mend.id.desc())
    stored = session.execute(newest_first)
    reversals = {key: _REVERSAL.validate_python(each) for key, each in stored}
    return undoable(load_paper(session, paper_id), reversals) if reversals else set()


def _revised(session: Session, row: PaperRow, edit: edits.Edit) -> Revision:
    paper, new_id = load_paper(session, row.id), new_ids(session, row.id)
    match edit:
        case edits.Split():
            return mending.split(paper, edit, new_id)
        case edits.Join():
            return mending.join(paper, edit, new_id)
        case edits.Correct():
            return mending.correct(paper, edit, new_id)
        case edits.RemoveSentence():
            return mending.remove_sentence(paper, edit)
        case edits.AddCitation():
            return mending.add_citation(paper, edit, new_id, own_references, _parsed)
        case edits.Relink():
            return mending.relink(paper, edit, new_id, own_references, _parsed)
        case edits.RemoveCitation():
            return mending.remove_citation(paper, edit)
        case edits.SetLanguage():
            return mending.set_language(paper, edit.language)
        case edits.Describe():
            return mending.describe(paper, edit, own_references)
        case edits.ExcludeSection():
            if not edit.reason:
                raise UserError("Give a reason for excluding the section. It goes into the log.")
            return mending.set_exclusion(paper, edit.section, edit.reason)
        case edits.IncludeSection():
            return mending.set_exclusion(paper, edit.section, "")
        case edits.MakeHeading():
            return headings.make_heading(paper, edit, new_id)
        case edits.StartSection():
            return headings.start_section(paper, edit)
        case edits.MakeText():
            return headings.make_text(paper, edit, new_id)
        case edits.SetLevel():
            return headings.set_level(paper, edit)
        case edits.AddReferences():
            return add_references(paper, edit, new_id)
        case edits.Report():
            words = mending.find_unit(paper, edit.unit).sentence.text
            return Revision(paper, f"Reported {edit.unit}", before=(words,))
        case edits.Undo():
            entry = _to_undo(session, row, edit)
            reversal = _REVERSAL.validate_python(entry.reversal)
            return Revision(
                undone(paper, reversal),
                f"Undid “{entry.summary}”",
                reversal.successors,
                tuple(entry.after),
                tuple(entry.before),
            )
    assert_never(edit)


def _parsed(entry: Reference) -> Reference:
    return parse_references([entry])[0]


def _apply(session: Session, row: PaperRow, revision: Revision, entry: Mend) -> None:
    edit = edits.parse_edit(entry.edit)
    if isinstance(edit, edits.Undo):
        _to_undo(session, row, edit).reversal = None
    elif entry.unit or isinstance(edit, _ACROSS_SECTIONS):
        reverse = reversal_across if isinstance(edit, _ACROSS_SECTIONS) else reversal_of
        if reversal := reverse(load_paper(session, row.id), revision):
            entry.reversal = _REVERSAL.dump_python(reversal, mode="json", exclude_defaults=True)
    store_revision(session, row, revision, entry)
    add_fingerprints(session, row.id, revision.paper)


def _pass_on_note(session: Session, made: Mend, revision: Revision) -> None:
    """A mend that applied at once waits for nobody, so its message goes to the lead as a report."""
    [unit, *_] = revision.successors.get(made.unit or "") or [made.unit]
    report = Mend(
        paper_id=made.paper_id, user_id=made.user_id, edit=made.edit, unit=unit, note=made.note
    )
    _request(session, report, replace(revision, summary=f"A message with “{made.summary}”"), True)


def _request(session: Session, entry: Mend, revision: Revision, is_report: bool) -> Mend:
    """The same request again, as after a lost reply, is the first one."""
    same = select(Mend).filter_by(paper_id=entry.paper_id, user_id=entry.user_id, note=entry.note)
    for earlier in session.scalars(same.where(_WAITING)):
        if earlier.edit == entry.edit:
            return earlier
    entry.status, entry.summary = "reported" if is_report else "proposed", revision.summary
    entry.before, entry.after = list(revision.before), list(revision.after)
    session.add(entry)
    session.flush()
    return entry


def _reply(row: PaperRow, entry: Mend, old: Paper, revision: Revision) -> dict[str, Any]:
    def public(keys: Sequence[str]) -> list[str]:
        return [unit_id(row.key, key) for key in keys]

    return {
        "id": entry.id,
        "status": entry.status,
        "summary": entry.summary,
        "revision": row.revision,
        "can_undo": entry.reversal is not None,
        "successors": {unit_id(row.key, k): public(new) for k, new in revision.successors.items()},
        "created": public([x for x in revision.paper.units_by_id if x not in old.units_by_id]),
    }


def own_mends(project: Project, user: User, key: str) -> dict[str, Any]:
    """What became of this person's mends and reports on a paper."""
    with project.database.read() as session:
        row = reachable_paper(session, user, key)
        query = select(Mend).filter_by(paper_id=row.id, user_id=user.id).order_by(Mend.id)
        own = session.scalars(query).all()
        can_undo = undoable_mends(session, row.id) if any(x.reversal for x in own) else set()
        mends = [
            {name: getattr(each, name) for name in ("id", "status", "summary", "note", "answer")}
            | {
                "unit": each.unit and unit_id(row.key, each.unit),
                "text": " ".join(each.before or each.after),
                "can_undo": each.id in can_undo,
            }
            for each in own
        ]
    return {"needs_approval": needs_approval(row) and not user.is_lead, "mends": mends}


def waiting_count(session: Session) -> int:
    """Proposals and reports that the lead has not answered."""
    return session.scalar(select(func.count()).select_from(Mend).where(_WAITING)) or 0


def waiting_requests(session: Session, paper_id: int) -> list[Request]:
    query = select(Mend).filter_by(paper_id=paper_id).where(_WAITING).order_by(Mend.id)
    return [_described(session, each) for each in session.scalars(query).all()]


def _described(session: Session, entry: Mend) -> Request:
    is_undone = entry.id in undone_mends(session, entry.paper_id)
    return Request(entry, _obstacle(session, entry), _context(session, entry), is_undone)


def undone_mends(session: Session, paper_id: int) -> set[int]:
    """The ids of the changes that were undone, and of the messages that were sent with them."""
    entries = session.scalars(select(Mend).filter_by(paper_id=paper_id).order_by(Mend.id)).all()
    applied = [each for each in entries if each.status == "applied" and each.edit]
    gone = {x.edit["mend"] for x in applied if x.edit and x.edit["kind"] == "undo"}
    for message in (each for each in entries if each.status in ("reported", "closed")):
        sent = (message.user_id, message.edit, message.note)
        made = [each.id for each in applied if (each.user_id, each.edit, each.note) == sent]
        if made and made[-1] in gone:  # one message stands for the same change made again
            gone.add(message.id)
    return gone


def list_requests(project: Project, page: int = 1) -> Page[Request]:
    query = select(Mend).where(_WAITING).order_by(Mend.paper_id, Mend.id)
    with project.database.read() as session:
        return read_page(session, query, page, _A_PAGE).map(lambda x: _described(session, x))


def _context(session: Session, entry: Mend) -> str:
    unit = load_paper(session, entry.paper_id).units_by_id.get(entry.unit or "")
    return unit.sentence.text if unit and unit.sentence.text not in entry.before else ""


def _obstacle(session: Session, entry: Mend) -> str:
    if entry.status != "proposed":
        return ""
    try:
        revision = _revised(session, entry.paper, edits.parse_edit(entry.edit))
        if list(revision.before) == entry.before:  # a join's second sentence may have changed
            return ""
    except UserError:
        pass
    return "That place has been changed since, so this can no longer be applied."


def answer_request(
    project: Project, lead: User, mend_id: int, approve: bool, answer: str = ""
) -> Mend:
    """Approve or decline a proposal, or close a report."""
    with project.database.write() as session:
        entry = session.get(Mend, mend_id)
        if entry is None:
            raise NotFoundError("There is no such request.")
        if entry.status not in ("proposed", "reported"):
            raise UserError("This request has been answered already.")
        entry.answer, entry.decided_by, entry.at = edits.checked_note(answer), lead.id, now()
        if entry.status == "proposed" and approve:
            if obstacle := _obstacle(session, entry):
                raise UserError(obstacle)
            revision = _revised(session, entry.paper, edits.parse_edit(entry.edit))
            _apply(session, entry.paper, revision, entry)
        else:
            entry.status = "declined" if entry.status == "proposed" else "closed"
    return entry
