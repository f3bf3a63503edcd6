"""Telling other processes that long work is still under way."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from sqlalchemy.exc import OperationalError

_BEAT_SECONDS = 3.0


@contextmanager
def heartbeat(beat: Callable[[], object]) -> Iterator[None]:
    stop = threading.Event()

    def run() -> None:
        while not stop.wait(_BEAT_SECONDS):
            with suppress(OperationalError):  # the work itself will meet and report the fault
                beat()

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
