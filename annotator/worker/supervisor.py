"""Keeping the learner and the job runner alive, each in a process of its own."""

import logging
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

LEARNER = "learner"
RUNNER = "runner"

_CHECK_SECONDS = 1.0

log = logging.getLogger(__name__)


@contextmanager
def supervised(folder: Path, names: Sequence[str]) -> Iterator[threading.Thread]:
    """Run these modules of the package, and start any again that ends, until the block is left."""
    stop = threading.Event()
    thread = threading.Thread(target=_supervise, args=(folder, names, stop), daemon=True)
    thread.start()
    try:
        yield thread
    finally:
        stop.set()
        thread.join()


def _supervise(folder: Path, names: Sequence[str], stop: threading.Event) -> None:
    children = {name: _start(folder, name) for name in names}
    while not stop.wait(_CHECK_SECONDS):
        for name, child in children.items():
            if child.poll() is not None:
                log.warning(
                    "The %s ended with status %s. Starting it again.", name, child.returncode
                )
                child.communicate()
                children[name] = _start(folder, name)
    for child in children.values():
        child.terminate()
        child.communicate()


def _start(folder: Path, name: str) -> subprocess.Popen[bytes]:
    # The child ends when this pipe closes, which also happens when we are killed outright.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "annotator.worker.child", name, str(folder)],
        stdin=subprocess.PIPE,
        creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
    )
