"""The start of a supervised process: low in priority, and never outliving its parent."""

import os
import signal
import sys
import threading
from importlib import import_module
from pathlib import Path

from annotator.domain.errors import UserError
from annotator.worker.log import start_log


def main(name: str, folder: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the parent too, which ends us
    if hasattr(os, "nice"):
        os.nice(10)
    # Set before NumPy loads: its threads would take every core from the web server.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    threading.Thread(target=_end_with_parent, args=(_take_input(),), daemon=True).start()
    start_log()
    try:
        import_module(f"annotator.worker.{name}").run(Path(folder))
    except UserError as error:
        sys.exit(str(error))


def _take_input() -> int:
    """On Windows, a read that waits on standard input can hang the loading of a library."""
    pipe = os.dup(0)
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    return pipe


def _end_with_parent(pipe: int) -> None:
    os.read(pipe, 1)
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
