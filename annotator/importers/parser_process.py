"""A child process that parses files, so that a crash or a hang costs only one of them."""

import faulthandler
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any, TypeVar, cast

from annotator.domain.document import Reading
from annotator.domain.errors import UserError
from annotator.domain.reference_list import NotAPaperError
from annotator.importers.finding import Found
from annotator.importers.limits import Limits
from annotator.importers.reading import load
from annotator.importers.registry import Format
from annotator.importers.source import OffsetsError, Source
from annotator.system.child_process import BROKEN, answer_requests, ask, end_child, start_child

CRASHED = "the parser crashed on it"
_REMEDY = "Check that it opens elsewhere, or import the paper in another format."

_Task = Callable[[Format, Source, Found], Any]
_Result = TypeVar("_Result")


class ParserProcess:
    """Starts on first use, and again after a crash. One thread reads with it at a time.

    Each new child first runs `prepare`, with no time limit. It answers with what is wrong, or "".
    """

    def __init__(self, prepare: Callable[[], str] | None = None) -> None:
        self._prepare = prepare
        self._child: subprocess.Popen[bytes] | None = None
        self._closed = False
        self._lock = threading.Lock()

    def run(
        self,
        task: Callable[[Format, Source, Found], _Result],
        found: Found,
        limits: Limits,
        loaded: tuple[Format, Source] | None = None,
    ) -> _Result | Reading:
        """The task's result, or a reading with the error. What is `loaded` needs no disk."""
        with self._lock:
            if self._closed:
                return Reading(found.name, error="the import was stopped. Start it again.")
            is_new = self._child is None
            if self._child is None:
                self._child = start_child(serve)
            child = self._child
        if is_new and self._prepare:
            self._make_ready(child, self._prepare)
        started = time.monotonic()
        try:
            return cast(
                "_Result | Reading", ask(child, partial(_answer, task, found, limits, loaded))
            )
        except BROKEN:
            self._stop()
            if time.monotonic() - started >= limits.seconds:
                cause = f"reading it took longer than the limit of {limits.seconds:g} seconds"
            else:
                cause = CRASHED
            return Reading(found.name, error=f"{cause}. {_REMEDY}")

    def _make_ready(self, child: subprocess.Popen[bytes], prepare: Callable[[], str]) -> None:
        try:
            fault = ask(child, prepare)
        except BROKEN:
            fault = "A process ended as it started. Check that there is memory to spare."
        if fault:
            self._stop()
            raise UserError(fault)

    def close(self) -> None:
        self._closed = True
        self._stop()

    def _stop(self) -> None:
        with self._lock:
            child, self._child = self._child, None
        if child:
            end_child(child)


def serve() -> None:
    """The child's whole life."""
    _load_nltk_alone()
    answer_requests()


def _load_nltk_alone() -> None:
    """NLTK loads these two if it can, for parts that no reader uses. That takes two seconds."""
    optional = ("scipy", "sklearn")
    sys.modules.update(dict.fromkeys(optional, cast("Any", None)))
    import_module("nltk")
    for name in optional:
        del sys.modules[name]


def _answer(task: _Task, found: Found, limits: Limits, loaded: tuple[Format, Source] | None) -> Any:
    try:
        form, source = loaded or load(found, limits)
        form.reader()  # loading libraries is not the file's time
        # This watchdog needs no interpreter lock, so it also ends a loop inside C code.
        faulthandler.dump_traceback_later(limits.seconds, exit=True)
        return task(form, source, found)
    except NotAPaperError as error:
        return Reading(found.name, error=str(error), listed=error.listed)
    except UserError as error:
        return Reading(found.name, error=str(error), asks_offsets=isinstance(error, OffsetsError))
    except Exception as error:  # the process's boundary
        cause = f"{type(error).__name__}: {str(error)[:200]}"
        return Reading(found.name, error=f"the parser failed on it ({cause}). {_REMEDY}")
    finally:
        faulthandler.cancel_dump_traceback_later()
