"""Temporary folders that are cleared away even if their process is killed."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

_PREFIX = "annotator-"


@contextmanager
def scratch_folder(parent: Path | None = None, prefix: str = _PREFIX) -> Iterator[Path]:
    """An empty private folder, by default among the system's temporary files."""
    remove_abandoned(parent, prefix)
    with (
        tempfile.TemporaryDirectory(prefix=prefix, dir=parent) as outer,
        FileLock(Path(outer, ".lock"), thread_local=False),
    ):
        Path(outer, ".locked").touch()  # until now, a free lock did not mean a dead owner
        with tempfile.TemporaryDirectory(prefix="", dir=outer) as inner:
            yield Path(inner)
        Path(outer, ".locked").unlink()


def remove_abandoned(parent: Path | None = None, prefix: str = _PREFIX) -> None:
    """Remove the folders of killed processes. One that lives still holds its lock."""
    for folder in (parent or Path(tempfile.gettempdir())).glob(f"{prefix}*"):
        with suppress(OSError):  # it is in use, or another user's
            if (folder / ".locked").exists():
                with FileLock(folder / ".lock", blocking=False):
                    pass
                shutil.rmtree(folder)
