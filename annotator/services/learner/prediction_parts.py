"""Dividing a stream of sources into parts, and telling which are still to be made.

A source's place in the stream alone decides its part, so any part can be made again by itself.

The first part has five sources, and each has five more than the last, up to 1,000.
"""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from annotator.domain.document import Reading
from annotator.domain.errors import UserError
from annotator.domain.on_progress import OnProgress
from annotator.exporters.paper_ids import PaperIds
from annotator.exporters.predicted_parts import PaperRows, PartFolder, Record
from annotator.importers.streaming import Loaded
from annotator.services.learner.prediction_run import Outcome

_STEP, _LARGEST = 5, 1_000  # sources


def part_size(number: int) -> int:
    """Parts grow, so that the first come at once and millions of papers still make few files."""
    return min(_STEP * (number + 1), _LARGEST)


class Ticket(NamedTuple):
    """What is remembered of a source while it is labelled."""

    part: int
    name: str
    digest: bytes


class Parts:
    def __init__(
        self,
        folder: PartFolder,
        version: str,
        ids: PaperIds,
        outcome: Outcome,
        on_progress: OnProgress,
        on_failure: Callable[[Reading], None],
    ) -> None:
        self._folder, self._version, self._ids, self._outcome = folder, version, ids, outcome
        self._on_progress, self._on_failure = on_progress, on_failure
        self._metadata: set[str] = set()
        self._made: dict[int, str] = {}  # by an earlier run, each with the hash of its sources
        self._tickets: list[Ticket] = []  # of the part that is being filled
        self._papers: list[PaperRows] = []
        self._record = Record(version)
        for number in folder.numbers():
            self._take_over(number, folder.record(number))

    @property
    def has_gaps(self) -> bool:
        return len(self._made) <= max(self._made, default=-1)

    def check(self, sources: Iterator[Loaded | Reading]) -> None:
        """Where there are gaps, it must be known before one is filled that the inputs fit."""
        for number in range(max(self._made, default=-1) + 1):
            self._compare(number, islice(sources, part_size(number)))

    def pending(
        self, sources: Iterator[Loaded | Reading]
    ) -> Iterator[tuple[Ticket, Loaded | Reading]]:
        for number in count():
            stretch, is_empty = islice(sources, part_size(number)), True
            if number in self._made:
                self._compare(number, stretch)
                self._count_earlier(self._folder.record(number))
                continue
            for each in stretch:
                name = each.name if isinstance(each, Reading) else each.source.name
                yield Ticket(number, name, _digest(each)), each
                is_empty = False
            if is_empty:
                return

    def add(self, ticket: Ticket, result: list[PaperRows] | Reading) -> None:
        """In the order of `pending`."""
        self._tickets.append(ticket)
        if isinstance(result, Reading):
            self._record.failures.append((result.name, str(result.error)))
            self._outcome.failures += 1
            self._on_failure(result)
        else:
            for tally in (self._record, self._outcome):
                tally.labelled += bool(result)
                tally.textless += not result
            self._papers += result
        self._tell_progress()
        if len(self._tickets) == part_size(ticket.part):
            self._write()

    def finish(self) -> None:
        # Nothing is kept of a few inputs that all failed, so that a mistyped path can be mended.
        if self._tickets and (self._outcome.labelled or self._tickets[0].part):
            self._write()
        if self._folder.numbers():
            self._folder.finish(tuple(sorted(self._metadata)))

    def _write(self) -> None:
        record = self._record
        self._metadata.update(*(each.metadata for each in self._papers))
        record.metadata = tuple(sorted(self._metadata))
        record.inputs = _hash(each.digest for each in self._tickets)
        record.papers = [self._ids.take(each.id) for each in self._papers]
        self._folder.write(self._tickets[0].part, record, self._papers)
        self._tickets, self._papers, self._record = [], [], Record(self._version)

    def _take_over(self, number: int, record: Record) -> None:
        if record.model != self._version:
            raise UserError(
                f"{self._folder.path} holds predictions of another model: of other schemes, or "
                "from before the last training. They cannot be mixed. Name a new folder."
            )
        self._made[number] = record.inputs
        self._metadata.update(record.metadata)
        for paper in record.papers:
            self._ids.take(paper)

    def _compare(self, number: int, sources: Iterable[Loaded | Reading]) -> None:
        inputs = _hash(map(_digest, sources))
        if self._made.get(number, inputs) != inputs:
            raise UserError(
                f"{self._folder.part(number)} was made from other inputs: files have been added, "
                "removed or changed. They cannot be mixed. Give the same inputs in the same order, "
                "or name a new folder."
            )

    def _count_earlier(self, record: Record) -> None:
        self._outcome.labelled += record.labelled
        self._outcome.resumed += record.labelled
        self._outcome.textless += record.textless
        self._outcome.failures += len(record.failures)
        for name, cause in record.failures:
            self._on_failure(Reading(name, error=cause))
        self._tell_progress()

    def _tell_progress(self) -> None:
        outcome = self._outcome
        self._on_progress(outcome.labelled + outcome.failures + outcome.textless, None)


@contextmanager
def open_parts(
    path: Path,
    version: str,
    outcome: Outcome,
    on_progress: OnProgress,
    on_failure: Callable[[Reading], None],
) -> Iterator[Parts]:
    if path.exists() and not path.is_dir():
        raise UserError(f"{path} is a file. Name a folder for the parts.")
    path.mkdir(parents=True, exist_ok=True)
    folder = PartFolder(path, tuple(model.scheme for model in outcome.models))
    folder.numbers()  # somebody else's folder gets no lock file
    try:
        lock = FileLock(path / ".lock").acquire(blocking=False)
    except Timeout:
        raise UserError(f"Another run is writing to {path}. Wait for that to end.") from None
    with lock, closing(PaperIds()) as ids:
        yield Parts(folder, version, ids, outcome, on_progress, on_failure)


def _digest(source: Loaded | Reading) -> bytes:
    return source.digest() if isinstance(source, Loaded) else b"unread"


def _hash(digests: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(digests)).hexdigest()
