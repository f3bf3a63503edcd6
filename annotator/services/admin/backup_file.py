"""A whole project in one file: a zip of its folders, its settings and a SQLite database."""

import json
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import tomlkit

from annotator import __version__
from annotator.domain.errors import UserError
from annotator.services.core.config import read_text
from annotator.services.core.project import DATABASE, Project
from annotator.storage.copying import copy_to_file
from annotator.storage.database import Database
from annotator.storage.integrity import file_damage
from annotator.storage.tables.base import now
from annotator.system.file_names import storable_name

_MANIFEST = "backup.json"
_LAYOUT = 1
FOLDERS = ("schemes", "guidelines", "lexicons", "exports")


def write_backup(project: Project, file: IO[bytes], scratch: Path) -> None:
    """Write the project as a zip, without the secret key and the database's address."""
    at = now()
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        copy = Path(folder, "copy.db")
        copy_to_file(project.database, copy)
        # A damaged copy must never take the place of a good one.
        with closing(Database.in_file(copy)) as database, database.read() as session:
            if damage := file_damage(session.connection()):
                raise UserError(f"The database is damaged, so no backup was made. {damage[0]}")
        with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
            archive.write(copy, DATABASE)
            archive.writestr("config.toml", with_database(project.folder / "config.toml", ""))
            for path in _own_files(project):
                archive.write(path, path.relative_to(project.folder).as_posix())
            manifest = {
                "layout": _LAYOUT,
                "annotator": __version__,
                "at": at.isoformat(),
                "files": archive.namelist(),
            }
            archive.writestr(_MANIFEST, json.dumps(manifest, indent=1))


def _own_files(project: Project) -> Iterator[Path]:
    for name in FOLDERS:
        for path in sorted((project.folder / name).rglob("*")):
            hidden = any(part[0] == "." for part in path.relative_to(project.folder).parts)
            if path.is_file() and not hidden and not _is_backup(path):
                yield path


def _is_backup(path: Path) -> bool:
    """Whether the zip is a backup. One among the exports is left out, or backups would nest."""
    try:
        with ZipFile(path) as archive:
            return _MANIFEST in archive.namelist()
    except BadZipFile:
        return False


def with_database(config: Path, url: str) -> str:
    """The text of a settings file, changed to name this database."""
    try:
        settings = tomlkit.parse(read_text(config))
    except tomlkit.exceptions.ParseError as error:
        raise UserError(f"{config} is not valid TOML: {error}.") from None
    settings.setdefault("database", {})["url"] = url
    return tomlkit.dumps(settings)


def unpack_backup(file: Path, folder: Path) -> str:
    """Every file is checked against its checksum on the way. Gives when the backup was made."""
    with file.open("rb") as stream:
        try:
            with ZipFile(stream) as archive:
                if {"manifest.json", "SHA256SUMS"} <= set(archive.namelist()):
                    raise UserError(
                        f"{file} is a release of a corpus, and not a backup of a project. "
                        "Choose a file from the Backups page: its name begins with “backup”."
                    )
                manifest = json.loads(archive.read(_MANIFEST))
                if manifest["layout"] != _LAYOUT:
                    raise UserError(f"{file} is from a newer Annotator. Upgrade to restore it.")
                names = {DATABASE, "config.toml", *manifest["files"]}
                if (
                    sum(archive.getinfo(n).file_size for n in names)
                    > shutil.disk_usage(folder).free
                ):
                    raise UserError(f"The disk has too little space for what {file} holds.")
                for name in names:
                    _check_name(file, name)
                    member = archive.getinfo(name)
                    member.filename = "/".join(map(storable_name, name.split("/")))
                    archive.extract(member, folder)
                return str(manifest["at"])
        except (BadZipFile, zlib.error, EOFError, KeyError, ValueError, TypeError, RuntimeError):
            raise UserError(
                f"{file} is damaged, or is not a backup that Annotator made. Choose another."
            ) from None


def _check_name(file: Path, name: str) -> None:
    """Refuse a file that no backup holds: above all a secret key, which could sign a model."""
    inside = ".." not in PureWindowsPath(name).parts and PurePosixPath(name).parts[:1]
    if name not in (DATABASE, "config.toml") and inside not in [(each,) for each in FOLDERS]:
        raise UserError(f"{file} holds {name}, which is no part of a backup. Choose another.")
