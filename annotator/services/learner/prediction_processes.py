"""The child processes that label papers, here or on a cluster's worker. They need no project."""

import faulthandler
import gc
import pickle
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from annotator.domain.document import Reading
from annotator.domain.errors import UserError
from annotator.domain.paper import Citation, Paper, Paragraph, Section, Sentence
from annotator.domain.paper_json import with_warnings
from annotator.domain.scheme import Scheme
from annotator.domain.suggestion import Guess
from annotator.exporters.predicted import Guessed
from annotator.importers.finding import Found
from annotator.importers.parser_process import CRASHED, ParserProcess
from annotator.importers.reading import parse
from annotator.importers.registry import Format
from annotator.importers.source import Source
from annotator.importers.streaming import Loaded

if TYPE_CHECKING:
    from annotator.learning.training import Model

_Tag = TypeVar("_Tag")
_Result = TypeVar("_Result")
Pack = Callable[[tuple[Scheme, ...], Iterator[Guessed]], _Result]

_IDLE_SECONDS = 60
_SENTENCES_A_LIMIT = 200  # labelling so many may take as long as reading a file may
_MOST_WAITING = 5_000  # results, behind a slow one
_SAMPLE = Sentence("s1", "We follow Lee (1999).", (Citation("c1", 10, 20),))

_models: list["Model"] = []  # of this process, if it is a child


class Labellers:
    """As many children as threads ask at once. One that is left idle ends."""

    def __init__(self, pickled_models: bytes) -> None:
        self._prepare = partial(_load_models, pickled_models)
        self._lock, self._is_closed = threading.Lock(), False
        self._all: set[ParserProcess] = set()
        self._idle: dict[ParserProcess, threading.Timer] = {}

    def label(self, pack: Pack[_Result], loaded: Loaded) -> _Result | Reading:
        """What `pack` makes, in the child, of the source's papers; or why there are none.

        Raises `UserError` if the models do not work here, which is no fault of the paper's.
        """
        source, child = loaded.source, self._take()
        found = Found(source.name, source.id, Path(loaded.file_name))
        run = partial(child.run, partial(_label, pack), found, source.limits, (loaded.form, source))
        try:
            result = run()
            # The child may have been killed from outside, as when its computer shuts down.
            crashed = isinstance(result, Reading) and str(result.error).startswith(CRASHED)
            return run() if crashed else result
        finally:
            self._give_back(child)

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            for timer in self._idle.values():
                timer.cancel()
            for child in self._all:
                child.close()

    def _take(self) -> ParserProcess:
        with self._lock:
            if self._is_closed:
                raise UserError("The run was stopped.")
            if self._idle:
                child, timer = self._idle.popitem()
                timer.cancel()
            else:
                self._all.add(child := ParserProcess(self._prepare))
            return child

    def _give_back(self, child: ParserProcess) -> None:
        with self._lock:
            if self._is_closed:  # its answer may only say so, and must not pass for the paper's
                raise UserError("The run was stopped.")
            self._idle[child] = timer = threading.Timer(_IDLE_SECONDS, self._retire, [child])
            timer.daemon = True
            timer.start()

    def _retire(self, child: ParserProcess) -> None:
        with self._lock:
            if self._idle.pop(child, None):
                self._all.remove(child)
                child.close()


def finished(result: _Result) -> Future[_Result]:
    future = Future[_Result]()
    future.set_result(result)
    return future


def in_order(
    jobs: Iterable[tuple[_Tag, Future[_Result]]], width: Callable[[], int]
) -> Iterator[tuple[_Tag, Future[_Result]]]:
    """Each job once it has ended. Taking one from `jobs` starts it, so only `width` run at once.

    Later ones go on while one is slow.
    """
    queue = deque[tuple[_Tag, Future[_Result]]]()
    running = set[Future[_Result]]()
    for job in jobs:
        queue.append(job)
        running.add(job[1])
        while queue:
            if queue[0][1].done():
                running.discard(queue[0][1])
                yield queue.popleft()
            elif len(running) >= width() or len(queue) >= _MOST_WAITING:
                running = wait(running, return_when=FIRST_COMPLETED).not_done
            else:
                break
    while queue:
        wait([queue[0][1]])
        yield queue.popleft()


def _load_models(pickled: bytes) -> str:
    """Runs in a new child. A first guess loads all that the models need."""
    try:
        from threadpoolctl import threadpool_limits

        _models[:] = pickle.loads(pickled)
        _guesses(_models, Paper("sample", sections=(Section("", (Paragraph((_SAMPLE,)),)),)))
        threadpool_limits(1)  # every core has a process of its own
    except Exception as error:  # the process's boundary
        return f"The models could not be loaded: {error}"
    gc.freeze()  # what is loaded stays, and need not be searched for garbage again
    return ""


def _guesses(models: Sequence["Model"], paper: Paper) -> dict[str, Guess]:
    from annotator.learning.features import extract  # a cluster's worker itself stays light
    from annotator.learning.guessing import best_guesses

    try:
        return best_guesses(models, paper)
    finally:
        extract.cache_clear()  # no paper comes twice, and memory is to stay flat


def _label(pack: Pack[_Result], form: Format, source: Source, found: Found) -> _Result:
    """Runs in a child. Each paper gets the time limit anew, and a long one more."""

    def guessed() -> Iterator[Guessed]:
        for paper in map(with_warnings, parse(form, source, found.path.name)):
            limit = source.limits.seconds * max(1, len(paper.sentences) / _SENTENCES_A_LIMIT)
            faulthandler.dump_traceback_later(limit, exit=True)
            yield paper, _guesses(_models, paper)

    return pack(tuple(model.scheme for model in _models), guessed())
