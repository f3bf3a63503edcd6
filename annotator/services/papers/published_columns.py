"""Which columns of the papers' metadata go into exports and releases, and to annotators."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.domain.errors import UserError
from annotator.domain.wording import counted, listed, nearest
from annotator.exporters.private_columns import Private, looks_private
from annotator.services.core.paper_metadata import present_metadata
from annotator.services.core.project import Project
from annotator.storage.database import Database
from annotator.storage.settings import get_setting, put_setting
from annotator.storage.tables.papers import PaperRow

_CHOICES = "published-columns"  # true or false by column, for those that do not follow the default


@dataclass(frozen=True)
class Column:
    name: str
    papers: int
    example: str
    looks_like: Private | None
    published: bool


def columns_of(session: Session, metadata: Iterable[Mapping[str, str]]) -> list[Column]:
    """`metadata` is every paper's, so that a column is judged alike in every export."""
    chosen, values = get_setting(session, _CHOICES), defaultdict[str, list[str]](list)
    for facts in metadata:
        for name, value in facts.items():
            values[name].append(value)
    columns = []
    for name, given in sorted(values.items()):
        private = looks_private(name, set(given))
        columns.append(Column(name, len(given), given[0], private, chosen.get(name, not private)))
    return columns


def list_columns(project: Project) -> list[Column]:
    with project.database.read() as session:
        return columns_of(session, present_metadata(session).values())


def published_part(project: Project, metadata: Mapping[str, str]) -> dict[str, str]:
    """One paper's metadata without the columns that are withheld."""
    if not metadata:
        return {}
    present = select(PaperRow.id, PaperRow.revision).filter_by(excluded=None).order_by(PaperRow.id)
    with project.database.read() as session:
        stamp = (*session.execute(present), *get_setting(session, _CHOICES).items())
    published = _published_names(project.database, stamp)
    return {name: value for name, value in metadata.items() if name in published}


@lru_cache(maxsize=1)
def _published_names(database: Database, _stamp: tuple[object, ...]) -> set[str]:
    """Kept until a paper or a choice changes, since judging the columns reads every paper."""
    with database.read() as session:
        columns = columns_of(session, present_metadata(session).values())
    return {column.name for column in columns if column.published}


def choose_columns(project: Project, publish: Iterable[str], withhold: Iterable[str]) -> None:
    """Other columns stay as they are, so a form that is out of date undoes nobody's choice."""
    known = [column.name for column in list_columns(project)]
    published, withheld = ({_named(name, known) for name in each} for each in (publish, withhold))
    if both := published & withheld:
        raise UserError(f"“{min(both)}” cannot be both published and withheld. Choose one.")
    choices = dict.fromkeys(published, True) | dict.fromkeys(withheld, False)
    with project.database.write() as session:
        put_setting(session, _CHOICES, get_setting(session, _CHOICES) | choices)


def _named(name: str, known: Sequence[str]) -> str:
    for spelling in (name, name.strip().lower()):
        if spelling in known:
            return spelling
    raise UserError(f"The papers' metadata has no column “{name}”. {nearest(name, list(known))}")


def privacy_warnings(columns: Iterable[Column]) -> list[str]:
    return [
        f"The metadata column “{each.name}” is published, and seems to hold {each.looks_like}."
        for each in columns
        if each.published and each.looks_like
    ]


def withheld_notice(columns: Iterable[Column]) -> list[str]:
    """One sentence, or none."""
    if not (names := [f"“{each.name}”" for each in columns if not each.published]):
        return []
    count = counted(len(names), "metadata column is", "metadata columns are")
    return [f"{count} not published: {listed(names)}."]
