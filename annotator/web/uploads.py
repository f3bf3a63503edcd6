"""The files of a form, under names that are safe to write to any disk."""

import re
from typing import IO

from flask import request

from annotator.domain.errors import UserError
from annotator.system.file_names import storable_name

_UNSAFE = re.compile(r'[\x00-\x1f<>:"|?*]')
_LONGEST_PART = 200  # bytes; file systems allow 255


def uploaded_files(field: str) -> list[tuple[str, IO[bytes]]]:
    """A dropped folder's files keep their paths inside it. Names never repeat."""
    files: dict[str, tuple[str, IO[bytes]]] = {}
    for number, upload in enumerate(request.files.getlist(field)):
        parts = [_UNSAFE.sub("_", part) for part in re.split(r"[/\\]", upload.filename or "")]
        name = "/".join(storable_name(_shortened(part)) for part in parts if part.strip(". "))
        if name.casefold() in files:
            name = f"{number}/{name}"
        if name:
            files[name.casefold()] = name, upload.stream
    if not files:
        raise UserError("Choose at least one file first.")
    return list(files.values())


def _shortened(part: str) -> str:
    return part.encode(errors="replace")[-_LONGEST_PART:].decode(errors="ignore")
