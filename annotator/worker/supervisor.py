"""Starting the learner, the encoder and the job runner whenever there is work for them.

Each is a process of its own, which ends once the project has been quiet for a while.
"""

import logging
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from sqlalchemy.exc import OperationalError

from annotator.services.admin.backups import is_backup_due
from annotator.services.core.project import Project
from annotator.services.learner.encoder_state import is_encoding_due
from annotator.services.learner.training_due import due_schemes
from annotator.services.study.rounds import is_round_due
from annotator.worker.changes import ChangeWatcher
from annotator.worker.lanes import QUIET_SECONDS

ENCODER = "encoder"
LEARNER = "learner"
RUNNER = "runner"

# The work that falls due by the clock, with no change to announce it.
_IS_DUE: dict[str, Callable[[Project], object]] = {
    ENCODER: is_encoding_due,
    LEARNER: due_schemes,
    RUNNER: lambda project: is_backup_due(project) or is_round_due(project),
}
_LOOK_SECONDS = 2.0  # for other processes' changes, and for a child that has ended
_CLOCK_SECONDS = 60.0
_REST_SECONDS = 0.1  # so that a stream of saves wakes the children ten times a second at most
_LONGEST_PAUSE = 60.0

log = logging.getLogger(__name__)


@contextmanager
def supervised(
    project: Project, names: Sequence[str], quiet_seconds: float = QUIET_SECONDS
) -> Iterator[None]:
    """Run these modules of the package as they are needed, until the block is left."""
    stop, children = threading.Event(), [_Child(project, name, quiet_seconds) for name in names]
    thread = threading.Thread(target=_supervise, args=(project, children, stop), daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        project.database.committed.set()  # ends the thread's wait
        thread.join()
        for child in children:
            child.stop()


def _supervise(project: Project, children: Sequence["_Child"], stop: threading.Event) -> None:
    changes, clock_read = ChangeWatcher(project), time.monotonic()
    while True:
        try:
            changed = changes.wait(_LOOK_SECONDS)
            if stop.is_set():
                return
            if by_clock := time.monotonic() - clock_read > _CLOCK_SECONDS:
                clock_read = time.monotonic()
            for child in children:
                # Few changes concern the encoder, whose process is large.
                at_once = changed and child.name != ENCODER
                if at_once or ((changed or by_clock) and _IS_DUE[child.name](project)):
                    child.wake()
                child.keep_running()
        except (OperationalError, OSError):  # requests meet the same fault, and report it
            stop.wait(_LOOK_SECONDS)
        if stop.wait(_REST_SECONDS):
            return


class _Child:
    def __init__(self, project: Project, name: str, quiet_seconds: float) -> None:
        self.name, self._quiet_seconds = name, quiet_seconds
        self._arguments = [name, str(project.folder), str(quiet_seconds)]
        self._process: subprocess.Popen[bytes] | None = None
        self._wanted = self._may_have_missed = False
        self._woken_at = self._started_at = self._not_before = self._pause = 0.0

    def wake(self) -> None:
        now = time.monotonic()
        # After so long a quiet, a child that is still there may be on its way out.
        self._may_have_missed |= now - self._woken_at >= self._quiet_seconds
        self._wanted, self._woken_at = True, now
        if self._process and self._process.stdin:
            with suppress(OSError):  # it has ended, and is about to be started again
                self._process.stdin.write(b".")

    def keep_running(self) -> None:
        if self._process and (status := self._process.poll()) is not None:
            self.stop()
            self._note_end(status)
        if self._wanted and not self._process and time.monotonic() >= self._not_before:
            self._started_at, self._may_have_missed = time.monotonic(), False
            # The child ends when this pipe closes, which also happens when we are killed outright.
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "annotator.worker.child", *self._arguments],
                stdin=subprocess.PIPE,
                bufsize=0,
                creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
            )

    def _note_end(self, status: int) -> None:
        now = time.monotonic()
        if status == 0:  # it may have been ending just as it was woken
            self._wanted = self._may_have_missed or now - self._woken_at < self._quiet_seconds
            return
        log.warning("The %s ended with status %s. Starting it again.", self.name, status)
        # The pause doubles while a child keeps ending at once, so a lasting fault floods no log.
        lasted = now - self._started_at > _LONGEST_PAUSE
        self._not_before = now + (0.0 if lasted else self._pause)
        self._pause = 1.0 if lasted else min(2 * self._pause or 1.0, _LONGEST_PAUSE)

    def stop(self) -> None:
        if self._process:
            with self._process:
                self._process.terminate()
        self._process = None
