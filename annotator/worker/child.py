"""The start of a supervised process: low in priority, and never outliving its parent."""

import os
import signal
import sys
import threading
from importlib import import_module
from pathlib import Path
from typing import BinaryIO

from annotator.domain.errors import UserError
from annotator.system.standard_input import take_standard_input
from annotator.worker.log import start_log


def main(name: str, folder: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the parent too, which ends us
    if hasattr(os, "nice"):
        os.nice(10)
    # Set before NumPy loads: its threads would take every core from the web server.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    threading.Thread(target=_end_with_parent, args=(take_standard_input(),), daemon=True).start()
    start_log()
    try:
        import_module(f"annotator.worker.{name}").run(Path(folder))
    except UserError as error:
        sys.exit(str(error))


def _end_with_parent(pipe: BinaryIO) -> None:
    pipe.read(1)
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
