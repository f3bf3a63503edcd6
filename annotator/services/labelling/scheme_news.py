"""Whether a scheme or its guideline has changed since a person last looked."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from annotator.services.core.project import Project
from annotator.services.core.schemes import scheme_row
from annotator.storage.tables.labels import Assignment, Event
from annotator.storage.tables.people import User
from annotator.storage.tables.schemes import VERSION_KINDS, Version
from annotator.storage.tables.study import SeenVersions


def versions_read(session: Session, user: User, name: str) -> tuple[int, int]:
    """The versions last read, or else those of the person's first label, or else today's."""
    if seen := session.get(SeenVersions, (user.id, name)):
        return seen.version, seen.guideline_version
    row = scheme_row(session, name)
    theirs = select(Assignment.id).filter_by(user_id=user.id, scheme=name)
    theirs = theirs.where(Assignment.kind != "imported")
    first = session.scalar(select(func.min(Event.id)).where(Event.assignment_id.in_(theirs)))
    began = session.scalar(select(Event.at).filter_by(id=first))
    if began is None:
        return row.version, row.guideline_version
    then = select(func.max(Version.number)).where(
        Version.scheme == name, Version.created_at <= began
    )
    scheme, guideline = (
        session.scalar(then.where(Version.kind == kind)) or 1 for kind in VERSION_KINDS
    )
    return scheme, min(guideline, row.guideline_version)


def unread(session: Session, user: User, name: str) -> bool:
    """Whether anyone else has changed the scheme or its guideline since."""
    others = select(Version.number).where(
        Version.scheme == name, Version.user_id.is_distinct_from(user.id)
    )
    if session.scalars(others.where(Version.number > 1)).first() is None:
        return False
    return any(
        session.scalars(others.where(Version.kind == kind, Version.number > number)).first()
        for kind, number in zip(VERSION_KINDS, versions_read(session, user, name), strict=True)
    )


def mark_read(project: Project, user: User, name: str, version: int, guideline: int) -> None:
    """Record the versions that the person's page showed, so that a later change is still news."""
    with project.database.write() as session:
        row = scheme_row(session, name)
        session.merge(
            SeenVersions(
                user_id=user.id,
                scheme=row.name,
                version=min(max(version, 1), row.version),
                guideline_version=min(max(guideline, 0), row.guideline_version),
            )
        )
