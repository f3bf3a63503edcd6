"""Writing a file or a folder so that it appears whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from annotator.domain.errors import UserError
from annotator.exporters.archive import files_under, pack
from annotator.system.scratch import scratch_folder

UNFINISHED = ".unfinished-"


@contextmanager
def scratch_beside(path: Path) -> Iterator[Path]:
    """A hidden folder on the same disk, from which one rename puts the result in place."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        try:
            scratch = stack.enter_context(scratch_folder(path.parent, UNFINISHED))
        except OSError as error:
            raise UserError(
                f"{path} cannot be written: {error.strerror}. Choose another place."
            ) from error
        yield scratch


@contextmanager
def whole_file(path: Path) -> Iterator[IO[bytes]]:
    if path.exists() and not path.is_file():  # a rename would put a file in a device's place
        raise UserError(f"{path} is not a file. Name a file to write.")
    path = path.resolve()
    with scratch_beside(path) as scratch:
        with (scratch / "file").open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        (scratch / "file").replace(path)


@contextmanager
def whole_folder(path: Path) -> Iterator[Path]:
    """Gives a folder to fill. It becomes `path`: a zip if that ends in .zip, else a folder."""
    is_zip = path.suffix.lower() == ".zip"
    if path.exists() and not path.is_dir() and not is_zip:
        raise UserError(f"{path} is a file. Name a folder, or a file that ends in .zip.")
    path = path.resolve()
    with scratch_beside(path) as scratch:
        new = scratch / "new"
        new.mkdir()
        yield new
        if is_zip:
            with whole_file(path) as file:
                pack(new, file)
            return
        if path.exists():
            _refuse_losing_files(path, new)
            path.rename(scratch / "old")
        new.rename(path)


def _refuse_losing_files(old: Path, new: Path) -> None:
    if old == Path.cwd():
        raise UserError(f"{old} is the current folder, so it cannot be replaced. Name a new one.")
    if others := sorted(set(files_under(old)) - set(files_under(new))):
        raise UserError(
            f"{old} holds files that are no part of this export, such as {others[0]}, so it was "
            "left as it is. Name a new or empty folder."
        )
