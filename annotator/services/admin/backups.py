"""Making backups, by hand and by the clock, and knowing which there are."""

import logging
import re
import shutil
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from sqlalchemy import select
from sqlalchemy.exc import DatabaseError

from annotator.domain.errors import NotFoundError, UserError
from annotator.domain.template import is_own_file
from annotator.exporters.destination import scratch_beside, whole_file
from annotator.services.accounts.tokens import digest
from annotator.services.admin.backup_file import write_backup
from annotator.services.core.faults import explain_fault
from annotator.services.core.project import Project
from annotator.storage.settings import get_setting, put_setting
from annotator.storage.tables.base import now
from annotator.storage.tables.jobs import Job
from annotator.storage.tables.papers import PaperRow

_TIME = "%Y%m%d-%H%M%S"
_COPIES = "backup-copies"
_FAILURE = "backup-failure"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Backup:
    """A backup in the backups folder."""

    path: Path
    at: datetime
    size: int
    before_upgrade: bool

    @property
    def name(self) -> str:
        return self.path.name


@dataclass(frozen=True)
class Copy:
    """A backup outside the backups folder: written by the command, or downloaded."""

    where: str
    at: datetime


@dataclass(frozen=True)
class BackupState:
    kept: list[Backup]  # the newest first
    copies: list[Copy]  # likewise
    failure: str | None

    @property
    def last(self) -> Backup | None:
        return self.kept[0] if self.kept else None


def backups_folder(project: Project) -> Path:
    return project.folder / Path(project.config.backups.folder).expanduser()


def backup_state(project: Project) -> BackupState:
    with project.database.read() as session:
        copies, failure = get_setting(session, _COPIES), get_setting(session, _FAILURE)
    listed = [Copy(where, datetime.fromisoformat(at)) for where, at in copies.items()]
    listed.sort(key=lambda copy: copy.at, reverse=True)
    return BackupState(_kept(project), listed, failure.get("cause"))


def _mark(project: Project) -> str:
    """Tells this project's backups from others' in the same folder, a restored copy's included."""
    return digest(f"backups {project.secret_key}")[:6]


def _kept(project: Project) -> list[Backup]:
    pattern, found = rf"backup-(\d{{8}}-\d{{6}})-{_mark(project)}(-upgrade)?\.zip", []
    with suppress(OSError):  # its disk may be unplugged
        for path in sorted(backups_folder(project).iterdir(), reverse=True):
            if match := re.fullmatch(pattern, path.name):
                at = datetime.strptime(match[1], _TIME).replace(tzinfo=UTC)
                with suppress(FileNotFoundError):  # rotated away this moment
                    found.append(Backup(path, at, path.stat().st_size, bool(match[2])))
    return found


def take_away(project: Project, name: str) -> Backup:
    """Find the backup of this name, and record that it was downloaded."""
    for backup in _kept(project):
        if backup.name == name:
            with suppress(DatabaseError):  # a failing database is when a download matters most
                note_copy(project, f"A download of {name}", backup.at)
            return backup
    raise NotFoundError("This backup is no longer kept. Choose a newer one.")


def note_copy(project: Project, where: str, at: datetime) -> None:
    with project.database.write() as session:
        put_setting(session, _COPIES, get_setting(session, _COPIES) | {where: at.isoformat()})


def back_up_to(project: Project, file: Path) -> None:
    """Write a backup to a file. An earlier file of that name stays until the new one is whole."""
    file, at = file.resolve(), now()
    among_data = file.is_relative_to(project.data) and file.suffix != ".zip"
    if among_data or is_own_file(project.folder, file):
        raise UserError(f"{file} belongs to the project itself. Name another file.")
    _write(project, file)
    with suppress(DatabaseError):  # the project's own disk may be full
        note_copy(project, str(file), at)


def _write(project: Project, path: Path) -> None:
    with whole_file(path) as file, scratch_beside(path) as scratch:
        write_backup(project, file, scratch)


def back_up_before_upgrade(project: Project) -> None:
    """Make the backup that precedes an upgrade, which rotation never deletes."""
    try:
        path = _keep(project, "-upgrade")
    except (UserError, OSError, DatabaseError) as error:
        raise UserError(
            "This project needs an upgrade, but the backup that comes first failed, so nothing "
            f"was changed. {explain_fault(error)}"
        ) from None
    log.warning("Upgrading the project. Its earlier state is in %s.", path)


def _keep(project: Project, ending: str = "") -> Path:
    folder = backups_folder(project)
    # Making the parents too would put an unplugged disk's backups on this one, unnoticed.
    if not folder.parent.is_dir():
        raise UserError(
            f"{folder.parent} does not exist. Connect its disk, or change the backups folder in "
            "config.toml."
        )
    folder.mkdir(mode=0o700, exist_ok=True)
    _leave_room_for_labels(project, folder)
    path = folder / f"backup-{now():{_TIME}}-{_mark(project)}{ending}.zip"
    _write(project, path)
    return path


def _leave_room_for_labels(project: Project, folder: Path) -> None:
    """Refuse a backup that would fill the database's disk, and so make saves fail."""
    file = project.database.file
    if file and folder.stat().st_dev == file.stat().st_dev:
        needed = 3 * file.stat().st_size  # a copy, its zip, and as much again to work in
        if shutil.disk_usage(folder).free < needed:
            raise UserError(
                f"It needs {needed / 1e6:,.0f} MB free on the project's disk. Free some space, or "
                "name a backups folder on another disk in config.toml."
            )


def back_up_now(project: Project) -> None:
    """Add one to the folder and drop the oldest. A failure is kept for the dashboard."""
    try:
        _keep(project)
        rotating = [each for each in _kept(project) if not each.before_upgrade]
        # After a clock was set back, those from the future must not push out the one just made.
        rotating.sort(key=lambda each: each.at > now())
        for old in rotating[project.config.backups.keep :]:
            old.path.unlink(missing_ok=True)
    except (UserError, OSError, DatabaseError) as error:
        with suppress(DatabaseError), project.database.write() as session:
            put_setting(session, _FAILURE, {"cause": explain_fault(error)})
        raise UserError(f"The backup failed. {explain_fault(error)}") from None
    with project.database.write() as session:
        put_setting(session, _FAILURE, {})


def run_backup_job(project: Project, job: Job) -> dict[str, Any]:
    back_up_now(project)
    return {}


def is_backup_due(project: Project) -> bool:
    """Whether the project has papers, and no backup within `backups.every_hours`."""
    hours = project.config.backups.every_hours
    with project.database.read() as session:
        if not hours or session.scalar(select(PaperRow.id).limit(1)) is None:
            return False
    # One from the future, made while the clock was wrong, must not hold up the rest.
    ages = [now() - each.at for each in _kept(project)]
    return not any(timedelta(0) <= age < timedelta(hours=hours) for age in ages)


def back_up_if_due(project: Project) -> None:
    if is_backup_due(project):
        back_up_now(project)
