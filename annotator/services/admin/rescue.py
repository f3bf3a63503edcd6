"""A last backup of a project whose database was moved or replaced while it was being served."""

import shutil
from contextlib import closing, suppress
from pathlib import Path

import tomlkit

from annotator.domain.errors import UserError
from annotator.exporters.destination import scratch_beside, whole_file
from annotator.services.admin.backup_file import write_backup
from annotator.services.core.project import DATABASE, Project
from annotator.services.core.schemes import latest_version, load_schemes
from annotator.services.schemes.scheme_files import file_of
from annotator.storage.database import Database
from annotator.storage.tables.base import now
from annotator.storage.tables.schemes import VERSION_KINDS


def rescue(project: Project) -> Path:
    """Back up the database from the files that this process still holds open.

    The latest labels may be nowhere else. The backup goes beside the project's old folder, or else
    into the user's home folder.
    """
    name = f"{project.folder.name}-rescued-{now():%Y%m%d-%H%M%S}.zip"
    if project.folder.parent.is_dir():
        with suppress(OSError, UserError):  # a full disk may be why the project was moved
            return _rescue_to(project, project.folder.parent / name)
    return _rescue_to(project, Path.home() / name)


def _rescue_to(project: Project, path: Path) -> Path:
    opened = project.database.sqlite
    assert opened
    with whole_file(path) as file, scratch_beside(path) as folder:
        (folder / "data").mkdir()
        opened.salvage(folder / DATABASE)
        with suppress(OSError):  # they are not in the database, and may have gone with the folder
            shutil.copytree(project.folder / "lexicons", folder / "lexicons")
        with closing(Project(folder, project.config, Database.in_file(folder / DATABASE))) as copy:
            _write_files(copy)
            write_backup(copy, file, folder)
    path.chmod(0o600)
    opened.empty_log()
    return path


def _write_files(project: Project) -> None:
    settings = tomlkit.dumps(project.config.model_dump(mode="json"))
    (project.folder / "config.toml").write_text(settings, "utf-8")
    with project.database.read() as session:
        for scheme in load_schemes(session):
            for kind in VERSION_KINDS:
                if version := latest_version(session, scheme.name, kind):
                    file = file_of(project, scheme.name, kind)
                    file.parent.mkdir(exist_ok=True)
                    file.write_text(version.text, "utf-8")
