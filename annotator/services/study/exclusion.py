"""Taking papers out of the study and putting them back. Nothing is ever deleted."""

from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.domain.edits import checked_note
from annotator.domain.errors import UserError
from annotator.services.core.papers import paper_named
from annotator.services.core.project import Project
from annotator.services.core.schemes import mark_changed
from annotator.services.study.dealing import follow, write_and_deal
from annotator.storage.tables.mending import Mend
from annotator.storage.tables.papers import PaperRow
from annotator.storage.tables.people import User


def exclude_papers(project: Project, lead: User, keys: Sequence[str], reason: str) -> int:
    """Take papers out of every count and list. Gives how many were not out already."""
    if not (reason := checked_note(reason)):
        raise UserError("Give a reason for the exclusion. It goes into the log and into releases.")

    def change(session: Session) -> int:
        rows = [row for row in _named(session, keys) if row.excluded is None]
        for row in rows:
            exclude(session, lead, row, reason)
        follow(session)
        return len(rows)

    return write_and_deal(project, change)


def exclude(session: Session, lead: User, row: PaperRow, reason: str) -> None:
    row.excluded = reason
    _log(session, lead, row, f"Excluded the paper: {reason}")


def restore_papers(project: Project, lead: User, keys: Sequence[str]) -> int:
    """Bring excluded papers back, with their labels, gold and assignments."""

    def change(session: Session) -> int:
        rows = [row for row in _named(session, keys) if row.excluded is not None]
        for row in rows:
            row.excluded = None
            _log(session, lead, row, "Restored the paper")
        follow(session)
        return len(rows)

    return write_and_deal(project, change)


def set_apart(project: Project, lead: User, key: str) -> None:
    """Mark a paper as no duplicate, so that it stops sharing its fold and its blindness."""

    def change(session: Session) -> None:
        row = paper_named(session, key)
        family = select(PaperRow).filter_by(family=row.family).order_by(PaperRow.id)
        others = [each for each in session.scalars(family) if each is not row]
        if not others:
            raise UserError("This paper is not marked as a duplicate.")
        for other in others:
            other.family = others[0].key
        row.family = row.key
        _log(session, lead, row, f"Said that it is no duplicate of {others[0].key}")
        follow(session)

    write_and_deal(project, change)


def _named(session: Session, keys: Sequence[str]) -> list[PaperRow]:
    if not keys:
        raise UserError("Tick the papers first.")
    return [paper_named(session, key) for key in dict.fromkeys(keys)]


def _log(session: Session, lead: User, row: PaperRow, summary: str) -> None:
    session.add(Mend(paper_id=row.id, user_id=lead.id, summary=summary))
    mark_changed(session)
