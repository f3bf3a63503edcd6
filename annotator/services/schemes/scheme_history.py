"""A scheme's and its guideline's versions, and what changed between two of them."""

from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.authoring.scheme_changes import GuidelineChange, guideline_changes, scheme_changes
from annotator.services.core.project import Project
from annotator.services.core.schemes import guideline_text, load_scheme, scheme_row
from annotator.services.labelling.scheme_news import versions_read
from annotator.storage.tables.people import User
from annotator.storage.tables.schemes import Version, VersionKind
from annotator.storage.tables.study import Relabelling


@dataclass(frozen=True)
class Changes:
    """From one pair of versions to another: the scheme's, then the guideline's."""

    since: tuple[int, int]
    until: tuple[int, int]
    labels: list[str]
    guideline: list[GuidelineChange]


def news(project: Project, user: User, name: str) -> Changes:
    with project.database.read() as session:
        row = scheme_row(session, name)
        until = (row.version, row.guideline_version)
        return _changes(session, name, versions_read(session, user, name), until)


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
    old, new = (guideline_text(session, name, each[1]) for each in (since, until))
    return Changes(
        since,
        until,
        scheme_changes(
            load_scheme(session, name, since[0]),
            load_scheme(session, name, until[0]),
            {each.label: each.became for each in session.scalars(replacements)},
        ),
        guideline_changes(old, new),
    )


def list_versions(project: Project, name: str) -> list[tuple[Version, str | None]]:
    """Newest first, each with its author's name, or None for an edited file."""
    query = select(Version, User.name).outerjoin(User, User.id == Version.user_id)
    with project.database.read() as session:
        query = query.where(Version.scheme == scheme_row(session, name).name)
        rows = session.execute(query.order_by(Version.created_at.desc(), Version.number.desc()))
        return [(version, author) for version, author in rows]
