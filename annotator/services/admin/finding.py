"""Which project someone means who opens a folder, and where a new one goes."""

from contextlib import closing
from pathlib import Path

from annotator.domain.errors import UserError
from annotator.domain.template import OWN_FOLDER
from annotator.services.core.people import has_lead
from annotator.services.core.project import DATABASE, SECRET_KEY, Project

_LEFT_BY_SYSTEMS = {".DS_Store", "desktop.ini", "Thumbs.db", "lost+found"}


def project_for(folder: Path, *, look_above: bool = False) -> Path:
    """The project that is this folder or lies directly in it, or else the place for a new one.

    A new project takes an empty folder, and in any other gets a folder of its own.
    """
    folder, home = folder.resolve(), Path.home().resolve()
    for each in [folder, *(folder.parents if look_above else ())]:
        if is_project(each):
            return each
    if is_project(folder / OWN_FOLDER):
        return folder / OWN_FOLDER
    inner = [each.parent for each in sorted(folder.glob("[!.]*/config.toml"))]
    inner = list(filter(is_project, inner))
    if len(inner) > 1:
        raise UserError(
            f"{folder} holds several projects: {', '.join(each.name for each in inner)}. Name "
            f'one, or a new folder: annotator open "{inner[0]}"'
        )
    if inner:
        return inner[0]
    if is_source(folder):  # the next release will take its place
        folder = home
    place = folder if folder != home and _is_empty(folder) else folder / OWN_FOLDER
    if not (is_project(place) or _is_empty(place)):
        raise UserError(f"{place} is no project, and is not empty. Name a new folder to open.")
    return place


def is_project(folder: Path) -> bool:
    """Other programs have a config.toml too. Annotator's source counts once a study is in it."""
    if not (folder / "config.toml").is_file():
        return False
    if not is_source(folder):
        return any((folder / each).exists() for each in ("schemes", DATABASE))
    if not (folder / "data" / SECRET_KEY).exists():
        return False
    with closing(Project.at(folder)) as project, project.database.read() as session:
        return has_lead(session)


def is_source(folder: Path) -> bool:
    return (folder / "pyproject.toml").is_file() and (folder / "annotator/cli/main.py").is_file()


def _is_empty(folder: Path) -> bool:
    return not folder.exists() or {each.name for each in folder.iterdir()} <= _LEFT_BY_SYSTEMS
