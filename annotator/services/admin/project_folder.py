"""Making a project folder, and opening one for use."""

import shutil
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from annotator.domain.errors import UserError
from annotator.domain.template import TEMPLATE
from annotator.services.admin.backups import back_up_before_upgrade
from annotator.services.core.project import SECRET_KEY, Project
from annotator.services.schemes.merging import finish_merge
from annotator.services.schemes.scheme_files import load_edited_files
from annotator.storage.migrate import migrate

IGNORED = "/data/\n/exports/*\n!/exports/README.md\n/Annotator for *\n"


def create_project(folder: Path) -> Project:
    """Files already in the folder, such as its papers, are left as they are."""
    if (folder / "config.toml").exists():
        raise UserError(f"{folder} is already a project. Choose another folder.")
    for pattern in ("schemes/*.toml", "guidelines/*.md", "exports/README.md", "config.toml"):
        for file in TEMPLATE.glob(pattern):
            copy = folder / file.relative_to(TEMPLATE)
            copy.parent.mkdir(parents=True, exist_ok=True)
            if not copy.exists():
                shutil.copyfile(file, copy)
    if not (folder / ".gitignore").exists():
        (folder / ".gitignore").write_text(IGNORED, "utf-8")
    return open_project(folder)


def open_project(folder: Path, *, lenient: bool = False) -> Project:
    """A faulty scheme file is an error. If `lenient`, its last good version stays in use."""
    project = Project.at(folder)
    with ExitStack() as on_failure:
        on_failure.callback(project.close)
        refuse_lost_database(project)
        project.data.mkdir(mode=0o700, exist_ok=True)
        if (file := project.database.file) and not file.exists():
            file.touch()
        migrate(project.database, back_up=partial(back_up_before_upgrade, project))
        _ = project.secret_key  # from now on its file shows that there has been a database
        finish_merge(project)
        problems = load_edited_files(project)
        if problems and not lenient:
            raise UserError("\n".join(problems))
        on_failure.pop_all()
    return project


def refuse_lost_database(project: Project) -> None:
    """Refuse a used project whose database file is missing or empty.

    Starting again with an empty one would hide the loss until the backups had rotated away.
    """
    file, key = project.database.file, project.data / SECRET_KEY
    if file and key.exists() and not (file.exists() and file.stat().st_size):
        raise UserError(
            f"{file} is missing or empty, though this project has been used. Restore a backup, or "
            f"name its PostgreSQL database. To start again with nothing, delete {key}."
        )
