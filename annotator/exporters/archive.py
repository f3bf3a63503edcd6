"""Zip files that hold no trace of when or where they were made."""

import shutil
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

_UNIX, _READABLE_FILE = 3, 0o100644 << 16


def add_member(archive: ZipFile, name: str, content: IO[bytes], size: int) -> None:
    member = ZipInfo(name)  # dated 1980
    member.compress_type, member.file_size = ZIP_DEFLATED, size
    member.create_system, member.external_attr = _UNIX, _READABLE_FILE
    with archive.open(member, "w") as packed:
        shutil.copyfileobj(content, packed)


def files_under(folder: Path) -> list[str]:
    return sorted(x.relative_to(folder).as_posix() for x in folder.rglob("*") if not x.is_dir())


def pack(folder: Path, file: IO[bytes]) -> None:
    with ZipFile(file, "w") as archive:
        for name in files_under(folder):
            with (folder / name).open("rb") as content:
                add_member(archive, name, content, (folder / name).stat().st_size)
