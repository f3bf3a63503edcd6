"""Keeping releases: each is stored once, and can then only be copied or withdrawn."""

import hashlib
import re
import tempfile
from collections.abc import Iterator
from datetime import timedelta
from io import BufferedRandom
from pathlib import Path
from typing import IO
from zipfile import ZipFile

from sqlalchemy import delete, select
from sqlalchemy.orm import Session, undefer

from annotator.domain.errors import NotFoundError, UserError
from annotator.domain.wording import nearest
from annotator.exporters.destination import whole_file, whole_folder
from annotator.services.core.batched_writes import throttled_write
from annotator.services.core.people import tidy_name
from annotator.services.core.project import Project
from annotator.storage.chunked_files import PART_BYTES, read_parts
from annotator.storage.settings import get_setting, put_setting
from annotator.storage.tables.base import now
from annotator.storage.tables.releases import Release, ReleasePart
from annotator.system.file_names import safe_name

LAST_REQUEST = "last_release"  # a setting: what the next release is likely to repeat

_NAME = re.compile(r"\w([\w .+-]{0,58}\w)?")
_WHOLE = select(Release).where(Release.folded_name.is_not(None)).order_by(Release.id.desc())


def check_new_name(session: Session, name: str) -> str:
    name = tidy_name(name)
    if not _NAME.fullmatch(name):
        raise UserError(
            "A release needs a name of up to 60 letters, digits, dots, dashes and spaces, "
            "such as corpus-1.0."
        )
    if session.scalar(select(Release.id).filter_by(folded_name=name.casefold())):
        raise UserError(
            f"There is or was a release called “{name}”, and a release never changes. "
            "Choose another name."
        )
    return name


def store_release(project: Project, release: Release, file: BufferedRandom) -> Release:
    """Store the zip in short writes, so that saves need not wait. It counts once it is whole."""
    release.sha256, release.size = hashlib.file_digest(file, "sha256").hexdigest(), file.tell()
    abandoned = Release.folded_name.is_(None) & (Release.created_at < now() - timedelta(days=1))
    with project.database.write() as session:
        session.execute(delete(Release).where(abandoned))
        session.add(release)
    file.seek(0)
    while data := file.read(PART_BYTES):
        with throttled_write(project) as session:
            session.add(ReleasePart(release_id=release.id, data=data))
    with project.database.write() as session:
        folded = check_new_name(session, release.name).casefold()
        session.get_one(Release, release.id).folded_name = folded
    return release


def list_releases(project: Project) -> list[Release]:
    """Newest first, the withdrawn too."""
    with project.database.read() as session:
        return list(session.scalars(_WHOLE))


def get_release(project: Project, name: str) -> Release:
    query = _WHOLE.filter_by(folded_name=tidy_name(name).casefold()).options(undefer(Release.card))
    with project.database.read() as session:
        release = session.scalars(query).first()
    if release is None:
        hint = nearest(name, [each.name for each in list_releases(project)])
        raise NotFoundError(f"There is no release “{name}”. {hint}")
    if release.withdrawn_at:
        raise NotFoundError(f"The release “{release.name}” was withdrawn, and its files are gone.")
    return release


def releases_naming(project: Project, name: str) -> list[str]:
    """The releases that hold this person's name."""
    folded = tidy_name(name).casefold()
    return [x.name for x in list_releases(project) if folded in map(str.casefold, x.people)]


def withdraw(project: Project, name: str) -> None:
    """Deletes its files for good. Its name stays taken."""
    release_id = get_release(project, name).id
    with project.database.write() as session:
        release = session.get_one(Release, release_id)
        release.withdrawn_at, release.card, release.people = now(), "", []
        session.execute(delete(ReleasePart).filter_by(release_id=release_id))
        if get_setting(session, LAST_REQUEST).get("name") == release.name:
            put_setting(session, LAST_REQUEST, {})


def file_name(release: Release) -> str:
    return f"{safe_name(release.name)}.zip"


def zip_parts(project: Project, release: Release) -> Iterator[bytes]:
    return read_parts(project.database, ReleasePart, release_id=release.id)


def copy_release(project: Project, release: Release, path: Path | None = None) -> Path:
    """To a zip, or to a folder if `path` does not end in .zip. The default is in exports/."""
    path = path or project.folder / "exports" / file_name(release)
    if path.suffix.lower() == ".zip":
        with whole_file(path) as file:
            write_checked(project, release, file)
        return path
    with whole_folder(path) as folder, tempfile.TemporaryFile() as file:
        write_checked(project, release, file)
        with ZipFile(file) as archive:
            archive.extractall(folder)
    return path


def write_checked(project: Project, release: Release, file: IO[bytes]) -> None:
    digest = hashlib.sha256()
    for data in zip_parts(project, release):
        digest.update(data)
        file.write(data)
    if digest.hexdigest() != release.sha256:
        raise UserError(f"The release “{release.name}” is damaged. Take it from a backup.")
