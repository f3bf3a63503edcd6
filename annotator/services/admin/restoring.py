"""Making a project from a backup, on either database. Nothing that exists is overwritten."""

import os
from contextlib import closing
from datetime import datetime
from pathlib import Path

from sqlalchemy import delete, update
from sqlalchemy.exc import DatabaseError

from annotator.domain.errors import UserError
from annotator.exporters.destination import UNFINISHED, scratch_beside
from annotator.services.admin.backup_file import unpack_backup, with_database
from annotator.services.admin.backups import note_copy
from annotator.services.admin.launchers import write_launchers
from annotator.services.admin.project_folder import IGNORED
from annotator.services.core.config import read_config
from annotator.services.core.faults import explain_database_fault
from annotator.services.core.project import DATABASE, Project, server_database
from annotator.storage.copying import copy_rows, is_empty
from annotator.storage.database import Database
from annotator.storage.integrity import file_damage, missing_parts
from annotator.storage.migrate import migrate, stored_format
from annotator.storage.tables.jobs import Job
from annotator.storage.tables.learning import StoredModel, Training

_LONG_AGO = 10**9


def restore(file: Path, folder: Path, url: str = "", *, kept_as: str = "") -> datetime:
    """Restore it, into the empty PostgreSQL database at `url` if any. Gives its date.

    Without one, the database that the environment names is filled, since the project would open
    that; or else SQLite is used. `kept_as` says where the backup is, if `file` will not last.
    """
    folder = folder.resolve()
    if folder.is_file() or set(folder.glob("*")) - set(folder.glob(f"{UNFINISHED}*")):
        raise UserError(f"{folder} is not empty, so it was left as it is. Name a new folder.")
    overriding = os.environ.get("ANNOTATOR_DATABASE_URL", "")
    if url and overriding and url != overriding:
        raise UserError("ANNOTATOR_DATABASE_URL names another database. Unset it first.")
    with scratch_beside(folder / "config.toml" if folder.exists() else folder) as scratch:
        new = scratch / "project"
        (new / "data").mkdir(mode=0o700, parents=True)
        at = datetime.fromisoformat(unpack_backup(file, new))
        (new / ".gitignore").write_text(IGNORED, "utf-8")
        write_launchers(new)
        _name_database(new / "config.toml", url)
        with closing(Database.in_file(new / DATABASE)) as database:
            _verify(file, database)
            project = Project(new, read_config(new), database)
            _prepare(project)
            note_copy(project, kept_as or str(file.resolve()), at)
            if url or overriding:
                _move(database, url or overriding)
        if url or overriding:
            for path in (new / "data").iterdir():
                path.unlink()
        _put_in_place(new, folder)
    return at


def _name_database(config: Path, url: str) -> None:
    config.write_text(with_database(config, url), "utf-8")
    if url:
        config.chmod(0o600)  # the address may hold a password


def _verify(file: Path, database: Database) -> None:
    try:
        with database.read() as session:
            damage = file_damage(session.connection())
            damage += [] if stored_format(session.connection()) else ["It is empty."]
        if not damage:
            migrate(database, back_up=lambda: None)  # the file itself is the backup
            with database.read() as session:
                damage = missing_parts(session.connection())
    except DatabaseError as error:
        damage = [explain_database_fault(error)]
    if damage:
        raise UserError(f"The database in {file} cannot be restored. {damage[0]}")


def _prepare(project: Project) -> None:
    with project.database.engine.connect() as connection:
        connection.exec_driver_sql("PRAGMA journal_mode=WAL")
    with project.database.write() as session:
        # Unpickling runs code, and a backup may come from anyone. The learner makes new models.
        session.execute(delete(StoredModel))
        session.execute(update(Training).values(stamp=""))
        session.execute(delete(Job))  # nor may it bring work that would run unasked
    # Unpacking made the files look new, so one that lags behind the database would undo an edit.
    for path in (project.folder / name for name in ("schemes", "guidelines")):
        for file in path.glob("*"):
            os.utime(file, (_LONG_AGO, _LONG_AGO))


def _move(source: Database, url: str) -> None:
    with closing(server_database(url)) as target:
        if not is_empty(target):
            raise UserError("That database is not empty, so it was left as it is. Name a new one.")
        copy_rows(source, target)


def _put_in_place(new: Path, folder: Path) -> None:
    if not folder.exists():
        new.rename(folder)
        return
    # It may be someone's current folder or a mounted disk. Its settings make it a project.
    for path in sorted(new.iterdir(), key=lambda path: path.name == "config.toml"):
        path.rename(folder / path.name)
