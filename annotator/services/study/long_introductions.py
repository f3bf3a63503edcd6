"""Introductions so long that they may run on through results which have no heading."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.services.core.project import Project
from annotator.services.core.scope import load_scope
from annotator.storage.scope import UNITS_IN_SCOPE
from annotator.storage.settings import get_setting, put_setting
from annotator.storage.tables.papers import IN_CORPUS, PaperRow
from annotator.storage.tables.schemes import SchemeRow

_SHARE, _SENTENCES = 0.4, 20  # an introduction with both is worth a look
_CONFIRMED = "long-introductions"


class LongIntroduction(NamedTuple):
    key: str
    title: str
    units: int
    sentences: int  # of the whole paper


def long_introductions(
    project: Project, scheme: str, paper: str | None = None
) -> list[LongIntroduction]:
    """Of all papers, or of the one with this id."""
    with project.database.read() as session:
        return find_long_introductions(session, scheme, paper)


def find_long_introductions(
    session: Session, scheme: str, paper: str | None = None
) -> list[LongIntroduction]:
    """Those that the lead has not confirmed, where the scope is introductions alone."""
    if load_scope(session, scheme).sections != ("introduction",):
        return []
    query = (
        select(PaperRow.key, PaperRow.title, UNITS_IN_SCOPE, PaperRow.sentences)
        .join_from(PaperRow, SchemeRow, (SchemeRow.name == scheme) & (SchemeRow.unit == "sentence"))
        .where(IN_CORPUS, UNITS_IN_SCOPE >= _SENTENCES)
        .where(PaperRow.sentences * _SHARE <= UNITS_IN_SCOPE)
    )
    found = session.execute(query if paper is None else query.where(PaperRow.key == paper))
    long, confirmed = [LongIntroduction(*row) for row in found], get_setting(session, _CONFIRMED)
    return sorted(each for each in long if each.key not in confirmed)


def confirm_introductions(project: Project, papers: Iterable[str]) -> None:
    with project.database.write() as session:
        put_setting(
            session, _CONFIRMED, get_setting(session, _CONFIRMED) | dict.fromkeys(papers, True)
        )
