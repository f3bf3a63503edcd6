"""Small named values that every server of a project shares."""

from typing import Any

from sqlalchemy.orm import Session

from annotator.storage.tables.jobs import Setting


def get_setting(session: Session, name: str) -> dict[str, Any]:
    """Empty when it was never set."""
    row = session.get(Setting, name)
    return dict(row.value) if row else {}


def put_setting(session: Session, name: str, value: dict[str, Any]) -> None:
    session.merge(Setting(name=name, value=value))
