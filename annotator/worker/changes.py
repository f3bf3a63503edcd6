"""Waiting for a project to change, at next to no cost while it does not."""

from contextlib import suppress

from annotator.services.core.project import Project

_EDITED_FOLDERS = ("schemes", "guidelines", "lexicons")


class ChangeWatcher:
    """Notices this process's writes at once, and looks for others' writes and for edited files."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._state: object = None

    def wait(self, seconds: float) -> bool:
        """Whether anything has changed since the last call. The first call says yes at once."""
        committed = self._project.database.committed
        own = self._state is not None and committed.wait(seconds)
        committed.clear()
        before, self._state = self._state, (self._project.database.version(), self._file_times())
        return own or before != self._state

    def _file_times(self) -> dict[str, float]:
        times = {}
        for name in _EDITED_FOLDERS:
            with suppress(OSError):  # the folder is optional, and a file may go this moment
                for file in (self._project.folder / name).iterdir():
                    times[str(file)] = file.stat().st_mtime
        with suppress(OSError):  # for `learner.encoder`
            times["config.toml"] = (self._project.folder / "config.toml").stat().st_mtime
        return times
