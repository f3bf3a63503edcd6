"""The start of a supervised process: low in priority, and never outliving its parent."""

import logging
import os
import signal
import sys
import threading
from importlib import import_module
from pathlib import Path


def main(name: str, folder: str) -> None:
    logging.basicConfig(format="%(asctime)s %(message)s")
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the parent too, which ends us
    if hasattr(os, "nice"):
        os.nice(10)
    # Set before NumPy loads: its threads would take every core from the web server.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    threading.Thread(target=_end_with_parent, daemon=True).start()
    import_module(f"annotator.worker.{name}").run(Path(folder))


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
