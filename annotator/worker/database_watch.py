"""Running a server's children for as long as its database stays in place."""

import logging
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from sqlalchemy.exc import OperationalError

from annotator.services.admin.rescue import rescue
from annotator.services.core.faults import explain_fault
from annotator.services.core.project import Project
from annotator.worker.supervisor import supervised

_CHECK_SECONDS = 0.25

log = logging.getLogger(__name__)


@contextmanager
def watched(project: Project, children: Sequence[str]) -> Iterator[None]:
    stop = threading.Event()
    thread = threading.Thread(target=_watch, args=(project, children, stop), daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def _watch(project: Project, children: Sequence[str], stop: threading.Event) -> None:
    try:
        # A child that was started again would open whatever lies at the old path.
        with supervised(project, children):
            while not stop.wait(_CHECK_SECONDS):
                project.database.check_in_place()
        project.database.check_in_place()
    except OperationalError as error:
        log.error("%s: %s", project.folder, explain_fault(error))
        _rescue(project)


def _rescue(project: Project) -> None:
    try:
        path = rescue(project)
    except Exception as error:  # the thread's boundary
        log.error(
            "No last backup could be made (%s). Run `annotator doctor` before you serve the "
            "project again, and restore a backup if it finds damage.",
            error,
        )
    else:
        log.error(
            "Everything that was saved until then is in the backup %s. If the project lacks the "
            "latest labels, or is damaged, use `annotator restore` on that file.",
            path,
        )
