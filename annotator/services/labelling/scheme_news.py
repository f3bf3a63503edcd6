"""What has changed in a scheme and its guideline since a person last looked."""

from dataclasses import dataclass

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from annotator.authoring.scheme_changes import GuidelineChange, guideline_changes, scheme_changes
from annotator.services.core.project import Project
from annotator.services.core.schemes import load_scheme, scheme_row
from annotator.storage.tables.labels import Assignment, Event
from annotator.storage.tables.people import User
from annotator.storage.tables.schemes import VERSION_KINDS, Version, VersionKind
from annotator.storage.tables.study import Relabelling, SeenVersions


@dataclass(frozen=True)
class Changes:
    """From one pair of versions to another: the scheme's, then the guideline's."""

    since: tuple[int, int]
    until: tuple[int, int]
    labels: list[str]
    guideline: list[GuidelineChange]


def _known(session: Session, user: User, name: str) -> tuple[int, int]:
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
        for kind, number in zip(VERSION_KINDS, _known(session, user, name), strict=True)
    )


def news(project: Project, user: User, name: str) -> Changes:
    with project.database.read() as session:
        row = scheme_row(session, name)
        until = (row.version, row.guideline_version)
        return _changes(session, name, _known(session, user, name), until)


def change_made_by(project: Project, name: str, kind: VersionKind, number: int) -> Changes:
    """What one version changed in the one before it."""
    with project.database.read() as session:
        row = scheme_row(session, name)
        if kind == "scheme":
            return _changes(session, name, (max(number - 1, 1), 0), (number, 0))
        return _changes(session, name, (row.version, max(number - 1, 1)), (row.version, number))


def _changes(
    session: Session, name: str, since: tuple[int, int], until: tuple[int, int]
) -> Changes:
    replacements = select(Relabelling).filter_by(scheme=name).order_by(Relabelling.version)
    replacements = replacements.where(
        Relabelling.version > since[0], Relabelling.version <= until[0]
    )
    old, new = (session.get(Version, (name, "guideline", each[1])) for each in (since, until))
    return Changes(
        since,
        until,
        scheme_changes(
            load_scheme(session, name, since[0]),
            load_scheme(session, name, until[0]),
            {each.label: each.became for each in session.scalars(replacements)},
        ),
        guideline_changes(old.text if old else "", new.text if new else ""),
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


def list_versions(project: Project, name: str) -> list[tuple[Version, str | None]]:
    """Newest first, each with its author's name, or None for an edited file."""
    query = select(Version, User.name).outerjoin(User, User.id == Version.user_id)
    with project.database.read() as session:
        query = query.where(Version.scheme == scheme_row(session, name).name)
        rows = session.execute(query.order_by(Version.created_at.desc(), Version.number.desc()))
        return [(version, author) for version, author in rows]
