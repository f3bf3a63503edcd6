"""Putting a backup in the place of a new project, which nobody has begun to use."""

import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path
from typing import IO, NamedTuple

import tomlkit
from sqlalchemy import func, select

from annotator.domain.errors import UserError
from annotator.domain.wording import counted
from annotator.services.accounts.logins import setup_link
from annotator.services.admin.backup_file import FOLDERS
from annotator.services.admin.finding import is_source
from annotator.services.admin.restoring import restore
from annotator.services.core.config import read_config, read_text
from annotator.services.core.people import IS_PERSON
from annotator.services.core.project import DATABASE, Project
from annotator.storage.tables.labels import CurrentLabel
from annotator.storage.tables.papers import ARRIVED, PaperRow
from annotator.storage.tables.people import User

SETTINGS_LEFT_OUT = "config.from-backup.toml"
# The others name this computer's addresses, folders and keys, which no page may set.
_STUDY_SETTINGS = ("project", "learner")


class Unpacked(NamedTuple):
    folder: Path
    setup: str | None  # a setup link's secret, if it has no lead
    summary: str  # its date and what it holds, in a sentence


def may_restore(project: Project) -> bool:
    with project.database.read() as session:
        used = any(session.scalars(select(table.id)).first() for table in (PaperRow, User))
    return project.database.is_sqlite and not used and not is_source(project.folder)


def unpack_beside(project: Project, name: str, upload: IO[bytes]) -> Unpacked:
    """Verify a backup, and make a project of it inside this one's `data`."""
    if not may_restore(project):
        raise UserError(
            "This project is not new, or is on PostgreSQL. "
            "Use `annotator restore`, with a new folder."
        )
    work = Path(tempfile.mkdtemp(prefix="restoring-", dir=project.data))
    file, folder = work / "upload" / Path(name).name, work / "project"
    try:
        file.parent.mkdir()
        with file.open("wb") as stream:
            shutil.copyfileobj(upload, stream)
        at = restore(file, folder, kept_as=f"the uploaded file {file.name}")
        with closing(Project.at(folder)) as restored:
            summary = f"The backup of {at:%Y-%m-%d, %H:%M} UTC is restored: {_contents(restored)}."
            return Unpacked(folder, setup_link(restored), summary)
    except BaseException as error:
        shutil.rmtree(work)
        if isinstance(error, UserError):
            raise UserError(str(error).replace(str(file), file.name)) from None
        raise


def _contents(project: Project) -> str:
    counts = (
        select(func.count(PaperRow.id)).where(ARRIVED),
        select(func.count(User.id)).where(IS_PERSON).filter_by(removed_at=None),
        select(func.count(CurrentLabel.label)),
    )
    with project.database.read() as session:
        papers, people, labels = (session.scalars(each).one() for each in counts)
    return (
        f"{counted(papers, 'paper')}, {counted(people, 'person', 'people')} "
        f"and {counted(labels, 'label')}"
    )


def take_over(folder: Path, restored: Path) -> None:
    """Nothing may have the project open. The files that give way are kept in its `data`."""
    aside = Path(tempfile.mkdtemp(prefix="before-restoring-", dir=folder / "data"))
    for name in FOLDERS:
        if (folder / name).exists():
            shutil.move(folder / name, aside / name)
        if (restored / name).exists():
            shutil.move(restored / name, folder / name)
    shutil.copy(folder / "config.toml", aside)
    _take_settings(folder, restored)
    # Last and in one transaction, so that after a kill the project is still a new one.
    with (
        closing(sqlite3.connect(restored / DATABASE)) as source,
        closing(sqlite3.connect(folder / DATABASE)) as target,
    ):
        source.backup(target)
    shutil.rmtree(restored.parent)


def _take_settings(folder: Path, restored: Path) -> None:
    ours, theirs = (tomlkit.parse(read_text(each / "config.toml")) for each in (folder, restored))
    ours.update({name: theirs[name] for name in _STUDY_SETTINGS if name in theirs})
    (folder / "config.toml").write_text(tomlkit.dumps(ours), "utf-8")
    if read_config(folder) != read_config(restored):
        shutil.copy(restored / "config.toml", folder / SETTINGS_LEFT_OUT)
