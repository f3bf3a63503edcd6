"""The stored versions of schemes and guidelines."""

from collections.abc import Collection, Mapping
from functools import lru_cache

from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from annotator.domain.errors import NotFoundError, UserError
from annotator.domain.relabelling import forbids_more_sets
from annotator.domain.scheme import Scheme, parse_scheme
from annotator.domain.wording import counted, nearest
from annotator.services.core.project import Project
from annotator.storage.predictions import follow_scheme
from annotator.storage.relabelling import stored_sets
from annotator.storage.settings import get_setting, put_setting
from annotator.storage.tables.base import now
from annotator.storage.tables.labels import Assignment, CurrentLabel, Decision
from annotator.storage.tables.schemes import SchemeRow, Version, VersionKind

MERGE_SETTING = "merge"  # holds a merge of labels that is under way
_ASIDE_SETTING = "aside"  # lists the schemes that a lead has put aside

parsed_scheme = lru_cache(maxsize=64)(parse_scheme)


class StrandingError(UserError):
    """A new version lacks a label that is in use, and nobody has said what becomes of it."""


def scheme_row(session: Session, name: str) -> SchemeRow:
    row = session.get(SchemeRow, name)
    if row is None:
        names = sorted(session.scalars(select(SchemeRow.name)))
        raise NotFoundError(f"There is no scheme “{name}”. {nearest(name, names)}")
    return row


def load_scheme(session: Session, name: str, version: int | None = None) -> Scheme:
    """The current version, unless another is asked for."""
    stored = session.get(Version, (name, "scheme", version or scheme_row(session, name).version))
    if stored is None:
        raise NotFoundError(f"The scheme “{name}” has no version {version}.")
    return parsed_scheme(name, stored.text)


def load_schemes(session: Session) -> list[Scheme]:
    """Sentence schemes first, as a paper is best labelled in that order, and those aside last."""
    query = select(SchemeRow.name).order_by(SchemeRow.unit.desc(), SchemeRow.name)
    names = sorted(session.scalars(query).all(), key=schemes_aside(session).__contains__)
    return [load_scheme(session, name) for name in names]


def schemes_in_use(session: Session) -> list[Scheme]:
    """Those that are not aside."""
    aside = schemes_aside(session)
    return [each for each in load_schemes(session) if each.name not in aside]


def mark_aside(session: Session, names: Collection[str], *, aside: bool) -> set[str]:
    """Gives those for which that is a change."""
    before = set(get_setting(session, _ASIDE_SETTING).get("schemes", ()))
    after = before | set(names) if aside else before - set(names)
    if after != before:
        put_setting(session, _ASIDE_SETTING, {"schemes": sorted(after)})
    return after ^ before


def schemes_aside(session: Session) -> set[str]:
    """The names of those that a lead has put aside, unless people have been given them since."""
    names = get_setting(session, _ASIDE_SETTING).get("schemes", ())
    teams = (get_setting(session, "plan").get("teams") if names else None) or {}
    return {name for name in names if not teams.get(name) and not open_assignments(session, name)}


def open_assignments(session: Session, name: str) -> int:
    """Of whole papers. Work from the queue is never handed in."""
    query = select(func.count(Assignment.id)).filter_by(scheme=name, state="open")
    return session.scalar(query.where(Assignment.kind.in_(["paper", "practice"]))) or 0


def used_schemes(session: Session) -> set[str]:
    """The names of the schemes not aside in which somebody has work, or that have labels."""
    worked_on = select(Assignment.id).where(
        Assignment.scheme == SchemeRow.name,
        (Assignment.state != "closed") | (Assignment.labelled > 0),
    )
    decided = select(Decision.id).where(Decision.scheme == SchemeRow.name, Decision.current)
    names = session.scalars(select(SchemeRow.name).where(worked_on.exists() | decided.exists()))
    return set(names) - schemes_aside(session)


def get_scheme(project: Project, name: str) -> Scheme:
    with project.database.read() as session:
        return load_scheme(session, name)


def list_schemes(project: Project) -> list[Scheme]:
    with project.database.read() as session:
        return load_schemes(session)


def names_in_use(project: Project) -> list[str]:
    with project.database.read() as session:
        return [each.name for each in schemes_in_use(session)]


def names_aside(project: Project) -> set[str]:
    with project.database.read() as session:
        return schemes_aside(session)


def get_guideline(project: Project, name: str) -> Version | None:
    with project.database.read() as session:
        return latest_version(session, scheme_row(session, name).name, "guideline")


def guideline_text(session: Session, name: str, number: int) -> str:
    """Empty for version 0, before any was written."""
    stored = session.get(Version, (name, "guideline", number))
    return stored.text if stored else ""


def latest_version(session: Session, name: str, kind: VersionKind) -> Version | None:
    query = select(Version).filter_by(scheme=name, kind=kind).order_by(Version.number.desc())
    return session.scalars(query.limit(1)).first()


def add_version(
    session: Session,
    name: str,
    kind: VersionKind,
    text: str,
    user_id: int | None = None,
    replacements: Mapping[str, str | None] | None = None,
) -> None:
    """Make `text` current. Refuses a scheme that lacks a label in use.

    A merge has moved people's labels already, and gives its `replacements` instead.
    """
    if kind == "guideline":
        row = scheme_row(session, name)
        number = row.guideline_version = row.guideline_version + 1
    else:
        scheme = parsed_scheme(name, text)
        refuse_while_merging(session, name)
        if session.get(SchemeRow, name) is None:
            session.add(SchemeRow(name=name, unit=scheme.unit))
        else:
            old = load_scheme(session, name)
            refuse_stranding(session, scheme, () if replacements is None else old.by_id)
            follow_scheme(session, old, scheme, replacements or {})
        session.flush()
        row = scheme_row(session, name)
        row.unit = scheme.unit
        number = row.version = row.version + 1
        mark_changed(session, name)
    session.add(Version(scheme=name, kind=kind, number=number, text=text, user_id=user_id))


def is_used(session: Session, scheme: Scheme, ids: Collection[str]) -> bool:
    """Whether a current label or decision has one of these ids, alone or in a set."""
    given = select(CurrentLabel.label).join(Assignment).where(Assignment.scheme == scheme.name)
    decided = select(Decision.label).where(Decision.scheme == scheme.name, Decision.current)
    if scheme.multiple:
        values = filter(None, session.scalars(given.union(decided)).all())
        return any(each in ids for value in values for each in scheme.ids_in(value))
    queries = (given.where(CurrentLabel.label.in_(ids)), decided.where(Decision.label.in_(ids)))
    return any(session.scalar(query.limit(1)) for query in queries)


def merging_scheme(session: Session) -> str | None:
    """The name of the scheme whose labels are half way through a merge, if any."""
    name: str | None = get_setting(session, MERGE_SETTING).get("scheme")
    return name


def refuse_while_merging(session: Session, name: str | None = None) -> None:
    """Raise if that scheme, or with no name any scheme, is half way through a merge."""
    if (merging := merging_scheme(session)) and name in (None, merging):
        raise UserError(
            f"Labels of “{merging}” are being merged or cleared. Try again in a few seconds."
        )


def refuse_stranding(session: Session, scheme: Scheme, replaced: Collection[str] = ()) -> None:
    """Raise if stored labels would have no place in this new version of a scheme."""
    if session.get(SchemeRow, scheme.name) is None:
        return
    before, file = load_scheme(session, scheme.name), f"schemes/{scheme.name}.toml"
    assigned = select(Assignment.id).filter_by(scheme=scheme.name).limit(1)
    if before.unit != scheme.unit and (
        session.scalar(assigned) or is_used(session, before, list(before.by_id))
    ):
        raise UserError(f"{file}: its unit cannot change once it is in use. Make a new scheme.")
    for label in before.labels:
        if label.id not in (*scheme.by_id, *replaced) and is_used(session, before, [label.id]):
            raise StrandingError(
                f"{file}: “{label.name}” is in use but no longer there. To rename it, keep "
                f'id = "{label.id}". Otherwise say on the Schemes page what becomes of its labels.'
            )
    if forbids_more_sets(before, scheme):
        _refuse_forbidden_sets(session, before, scheme, file)


def _refuse_forbidden_sets(session: Session, before: Scheme, scheme: Scheme, file: str) -> None:
    sets = stored_sets(session, scheme.name)

    def times(count: int) -> str:
        return f"{counted(count, 'time')}, counting final labels, and blind ones revised later"

    if sets and not scheme.multiple:
        raise UserError(
            f"{file}: a {scheme.unit} was given several labels {times(sets.total())}. So the "
            "scheme must go on allowing several. Change those first, or make a new scheme."
        )
    for label in (each for each in scheme.labels if each.exclusive):
        if count := sum(n for value, n in sets.items() if label.id in before.ids_in(value)):
            raise UserError(
                f"{file}: “{label.name}” was given beside another label {times(count)}. So it "
                "cannot stand alone. Change those first."
            )


def mark_changed(session: Session, name: str | None = None) -> None:
    """Say that a scheme's snapshot, or every scheme's, changed other than by a label event."""
    change = update(SchemeRow).values(revision=SchemeRow.revision + 1, revised_at=now())
    session.execute(change.where(SchemeRow.name == name) if name else change)
