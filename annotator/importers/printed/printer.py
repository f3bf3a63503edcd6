"""Asking PDFium about a stored PDF, from any thread.

PDFium is not thread-safe, and a bad file can crash or hang it, so it runs in one child process that
takes a page at a time. The child starts when it is needed, and ends after a while without work.
"""

import atexit
import faulthandler
import subprocess
import threading
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Any

from cachetools import LRUCache, TTLCache

from annotator.domain.errors import UserError
from annotator.system.child_process import BROKEN, answer_requests, ask, end_child, start_child

_IDLE_SECONDS = 300
_RETRY_SECONDS = 600
_UNKNOWN, _FAILED = "unknown", "failed"

# The child's open files. Each keeps its fonts loaded, which is much of a page's cost.
_documents: LRUCache[str, Any] = LRUCache(6)


class UnprintableError(UserError):
    def __init__(self) -> None:
        super().__init__("This page of the PDF cannot be drawn. Open the original file instead.")


@dataclass(frozen=True)
class Pdf:
    key: str  # differs from that of any other file
    load: Callable[[], bytes]


class Printer:
    def __init__(self, seconds: float = 10) -> None:
        """`seconds` is the time that one page may take."""
        self._seconds = seconds
        self._child: subprocess.Popen[bytes] | None = None
        self._idle: threading.Timer | None = None
        self._lock = threading.RLock()
        self._failed: TTLCache[tuple[str, int], bool] = TTLCache(1000, _RETRY_SECONDS)

    def run(self, pdf: Pdf, number: int, task: str, *arguments: object) -> Any:
        """What the function `task` of `page` gives for a page, from 1, or for the file, as 0."""
        request = partial(_answer, pdf.key, number, task, arguments, self._seconds)
        with self._lock:
            if (pdf.key, number) in self._failed:  # else each look would hold everyone up
                raise UnprintableError
            if self._child and self._child.poll() is not None:
                self.close()
            outcome, answer = self._ask(partial(request, None))
            if outcome == _UNKNOWN:
                outcome, answer = self._ask(partial(request, pdf.load()))
            if outcome == _FAILED:
                self._failed[pdf.key, number] = True
                raise UnprintableError
            return answer

    def close(self) -> None:
        with self._lock:
            if self._idle:
                self._idle.cancel()
            if self._child:
                end_child(self._child)
            self._child = None

    def _ask(self, request: Callable[[], tuple[str, Any]]) -> tuple[str, Any]:
        if self._idle:
            self._idle.cancel()
        self._child = self._child or start_child(answer_requests)
        try:
            outcome, answer = ask(self._child, request)
        except BROKEN:
            self.close()
            return _FAILED, None
        self._idle = threading.Timer(_IDLE_SECONDS, self.close)
        self._idle.daemon = True
        self._idle.start()
        return outcome, answer


PRINTER = Printer()
atexit.register(PRINTER.close)


def _answer(
    key: str,
    number: int,
    task: str,
    arguments: tuple[object, ...],
    seconds: float,
    data: bytes | None,
) -> tuple[str, Any]:
    """Runs in the child, which alone loads PDFium."""
    import pypdfium2 as pdfium

    from annotator.importers.printed import page

    if data is None and key not in _documents:
        return _UNKNOWN, None
    # This watchdog needs no interpreter lock, so it also ends a loop inside C code.
    faulthandler.dump_traceback_later(seconds, exit=True)
    try:
        if data is not None:
            _documents[key] = pdfium.PdfDocument(data)
        if not number:
            return "", getattr(page, task)(_documents[key], *arguments)
        with closing(_documents[key][number - 1]) as opened:
            return "", getattr(page, task)(opened, *arguments)
    except pdfium.PdfiumError:
        return _FAILED, None
    finally:
        faulthandler.cancel_dump_traceback_later()
