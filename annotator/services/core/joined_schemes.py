"""Which schemes are joined, so that their questions are asked in one pass."""

from collections.abc import Collection

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.storage.settings import get_setting, put_setting
from annotator.storage.tables.schemes import SchemeRow

_SETTING = "joined"

Group = tuple[str, ...]  # schemes' names, in the order in which they are asked


def joined_groups(session: Session) -> list[Group]:
    """A scheme that has gone, or whose unit has changed, is no longer joined."""
    stored: list[list[str]] = get_setting(session, _SETTING).get("groups", [])
    if not stored:
        return []
    units = dict(session.execute(select(SchemeRow.name, SchemeRow.unit)).all())
    present = [[name for name in group if name in units] for group in stored]
    alike = [tuple(x for x in group if units[x] == units[group[0]]) for group in present]
    return [group for group in alike if len(group) > 1]


def group_of(session: Session, scheme: str) -> Group:
    """The scheme with those that are joined to it, if any."""
    return next((group for group in joined_groups(session) if scheme in group), (scheme,))


def leave_groups(session: Session, names: Collection[str]) -> None:
    groups = joined_groups(session)
    store_groups(session, [tuple(x for x in group if x not in names) for group in groups])


def store_groups(session: Session, groups: list[Group]) -> None:
    put_setting(session, _SETTING, {"groups": [list(group) for group in groups if len(group) > 1]})
    session.flush()
