"""A child process's tasks, which repeat in threads until the project has been quiet a while."""

import logging
import math
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field

from sqlalchemy.exc import OperationalError

from annotator.domain.errors import UserError
from annotator.services.core.faults import explain_fault

QUIET_SECONDS = 60.0
_SHORTEST_REST = 0.1
_LATE_SECONDS = 0.5

log = logging.getLogger(__name__)


@dataclass
class Lane:
    task: Callable[[], object]
    seconds: float  # between two runs
    urgent: bool = False  # a change to the project cuts the wait short
    late: bool = False  # its first run leaves the start of the process to the others
    woken: threading.Event = field(default_factory=threading.Event)
    working: threading.Lock = field(default_factory=threading.Lock)
    began: float = -math.inf  # when its last run did

    def repeat(self) -> None:
        time.sleep(self.late * _LATE_SECONDS)
        while True:
            self.woken.clear()
            try:
                with self.working:
                    self.began = time.monotonic()
                    self.task()
            except (OperationalError, OSError, UserError) as error:
                log.warning(explain_fault(error))
                time.sleep(5)
            time.sleep(_SHORTEST_REST)
            self.woken.wait(self.seconds)


def run_until_quiet(lanes: Sequence[Lane], changed: threading.Event, quiet_seconds: float) -> bool:
    """Every lane runs after the last change, however busy the computer is.

    Says whether all went well. No lane runs again afterwards, so end the process.
    """
    threads = [threading.Thread(target=lane.repeat, daemon=True) for lane in lanes]
    last_change = time.monotonic()
    for thread in threads:
        thread.start()
    while all(thread.is_alive() for thread in threads):
        if changed.wait(1):
            changed.clear()
            last_change = time.monotonic()
            for lane in (each for each in lanes if each.urgent):
                lane.woken.set()
        elif time.monotonic() - last_change > quiet_seconds:
            behind = [lane for lane in lanes if lane.began < last_change]
            for lane in behind:
                lane.woken.set()
            if not behind and _hold_all(lanes):
                return True
    return False


def _hold_all(lanes: Sequence[Lane]) -> bool:
    """Stop the lanes for good, unless one is at work."""
    with ExitStack() as held:
        for lane in lanes:
            if not lane.working.acquire(timeout=_SHORTEST_REST):
                return False
            held.callback(lane.working.release)
        held.pop_all()
    return True
