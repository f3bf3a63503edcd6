"""Reading files, folders and archives of papers."""

import queue
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from annotator.domain.document import Document, Reading
from annotator.domain.errors import UserError
from annotator.importers import registry
from annotator.importers.column_roles import Choices, check_headings, check_roles, paper_headings
from annotator.importers.columns import PAPER_ROLES
from annotator.importers.finding import Found, find, format_of
from annotator.importers.limits import Limits
from annotator.importers.parser_process import ParserProcess
from annotator.importers.preview import TableDescription, describe_table
from annotator.importers.reading import load, parse, read_source
from annotator.importers.source import Offsets, Source
from annotator.system.scratch import scratch_folder

_DEFAULTS = Limits()
_Result = TypeVar("_Result")


def read_paths(
    paths: Sequence[Path],
    limits: Limits = _DEFAULTS,
    *,
    processes: int = 1,
    on_total: Callable[[int], None] | None = None,
    offsets: Offsets | None = None,
    columns: Choices | None = None,
) -> Iterator[Reading]:
    """One reading for each source, in a stable order, parsed in child processes.

    A bad file gives a reading with an `error` and never raises. `on_total` is told how many
    readings will come. `columns` gives roles to tables' headings: one that no table has raises
    `UserError` before any reading.
    """
    return map_paths(read_source, paths, limits, processes, on_total, offsets, columns)


def map_paths(
    task: Callable[[registry.Format, Source, Found], _Result],
    paths: Sequence[Path],
    limits: Limits = _DEFAULTS,
    processes: int = 1,
    on_total: Callable[[int], None] | None = None,
    offsets: Offsets | None = None,
    columns: Choices | None = None,
) -> Iterator[_Result | Reading]:
    """Like `read_paths`, with `task` run on each source in the child, so it must be picklable."""
    with ExitStack() as stack:
        scratch = stack.enter_context(scratch_folder())
        sources = _with_columns(find(paths, limits, scratch), columns, limits)
        if on_total:
            on_total(len(sources))
        threads = stack.enter_context(ThreadPoolExecutor(processes))
        idle: queue.LifoQueue[ParserProcess] = queue.LifoQueue()
        for _ in range(processes):
            parser = ParserProcess()
            stack.callback(parser.close)
            idle.put(parser)

        def read(source: Found | Reading) -> _Result | Reading:
            if isinstance(source, Reading):
                return source
            parser = idle.get()
            try:
                return parser.run(task, replace(source, offsets=offsets), limits)
            finally:
                idle.put(parser)

        # A short run ahead keeps the children busy and memory flat.
        ahead: deque[Future[_Result | Reading]] = deque()
        for source in sources:
            ahead.append(threads.submit(read, source))
            if len(ahead) > 2 * processes:
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()


def describe_tables(
    paths: Sequence[Path], *, offsets: Offsets | None = None, columns: Choices | None = None
) -> Iterator[tuple[str, TableDescription | None]]:
    """Each source's name and, for a table or another tool's export, how it would be understood."""
    with scratch_folder() as scratch, closing(ParserProcess()) as parser:
        for found in find(paths, _DEFAULTS, scratch):
            if isinstance(found, Found) and _holds_rows(found.path):
                said = replace(found, offsets=offsets, columns=columns or {})
                yield found.name, _description(parser.run(_describe, said, _DEFAULTS))
            else:
                yield found.name, None


def _describe(form: registry.Format, source: Source, _found: Found) -> TableDescription:
    return describe_table(form, source)


def _description(answer: TableDescription | Reading) -> TableDescription | None:
    """None for a reference list."""
    if not isinstance(answer, Reading):
        return answer
    return None if answer.listed else TableDescription(error=answer.error)


def _holds_rows(path: Path) -> bool:
    form = format_of(path)
    return form is not None and form.holds == "rows"


def _with_columns(
    sources: Sequence[Found | Reading], columns: Choices | None, limits: Limits
) -> Sequence[Found | Reading]:
    if not columns:
        return sources
    check_roles(columns, PAPER_ROLES)
    headings: dict[str, None] = {}
    try:
        for found in sources:
            if isinstance(found, Found) and _holds_rows(found.path):
                form, source = load(found, limits)
                if form.name == "table":
                    headings |= paper_headings(source.name, source.data, columns, limits)
    except UserError:
        pass  # that table may have the heading, and its own reading will say what is wrong
    else:
        check_headings(columns, headings)
    return [replace(x, columns=columns) if isinstance(x, Found) else x for x in sources]


def read_file(path: Path | str, columns: Choices | None = None) -> list[Document]:
    """The papers of a file, folder or archive, read in this process with no time limit.

    Raises `UserError`, naming the file, at the first that cannot be read.
    """
    documents = []
    with scratch_folder() as scratch:
        for found in _with_columns(find([Path(path)], _DEFAULTS, scratch), columns, _DEFAULTS):
            if isinstance(found, Reading):
                raise UserError(f"{found.name}: {found.error}")
            try:
                documents += parse(*load(found, _DEFAULTS), found.path.name)
            except UserError as error:
                raise UserError(f"{found.name}: {error}") from error
    return documents
