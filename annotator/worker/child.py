"""The start of a supervised process: low in priority, and never outliving its parent."""

import os
import signal
import sys
import threading
from importlib import import_module
from pathlib import Path
from typing import BinaryIO

from annotator.domain.errors import UserError
from annotator.services.core.project import Project
from annotator.system.standard_input import take_standard_input
from annotator.worker.lanes import run_until_quiet
from annotator.worker.log import start_log


def main(name: str, folder: str, quiet_seconds: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the parent too, which ends us
    if hasattr(os, "nice"):
        os.nice(10)
    # Set before NumPy loads: its threads would take every core from the web server.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    changed = threading.Event()
    threading.Thread(target=_listen, args=(take_standard_input(), changed), daemon=True).start()
    start_log()
    try:
        lanes = import_module(f"annotator.worker.{name}").lanes(Project.at(Path(folder)))
    except UserError as error:
        sys.exit(str(error))
    # Python's own shutdown can abort while threads wait, and nothing is left to write.
    os._exit(0 if run_until_quiet(lanes, changed, float(quiet_seconds)) else 1)


def _listen(pipe: BinaryIO, changed: threading.Event) -> None:
    """The parent sends a byte when the project changes, and the pipe closes when it dies."""
    while pipe.read(1):
        changed.set()
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
