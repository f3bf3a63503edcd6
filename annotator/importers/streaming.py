"""Loading one source after another from inputs that are too many to list or unpack first.

It finds what `finding` does, a stretch of each folder and archive at a time.
"""

import hashlib
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path

from annotator.domain.document import Reading
from annotator.domain.errors import UserError
from annotator.importers import archives, companions, finding, registry, shards, stretches
from annotator.importers.column_roles import Choices, check_headings, check_roles, paper_headings
from annotator.importers.columns import PAPER_ROLES
from annotator.importers.finding import Found, Place
from annotator.importers.grid import spelling
from annotator.importers.limits import Limits, too_large
from annotator.importers.reading import load
from annotator.importers.source import Source
from annotator.system.scratch import scratch_folder

_COUNTED = 20_000  # entries, beyond which counting would keep the first paper waiting


@dataclass(frozen=True)
class Loaded:
    """A source that needs no disk, and so can be read on any computer."""

    form: registry.Format
    source: Source
    file_name: str
    is_folder: bool = False

    def digest(self) -> bytes:
        """Of all that its papers depend on, which its place does not."""
        source = self.source
        others = (x for name, data in source.companions.items() for x in (name.encode(), data))
        about = repr(
            (self.form.name, source.id, source.record, *sorted(source.columns.items()))
        ).encode()
        pieces = (hashlib.sha256(each).digest() for each in (about, source.data, *others))
        return hashlib.sha256(b"".join(pieces)).digest()


_Items = Iterator[Loaded | Reading]


def stream(
    paths: Sequence[Path], limits: Limits, columns: Choices | None = None
) -> Generator[Loaded | Reading, None, None]:
    """Each source in a stable order, or a refusal. Each line of an S2ORC shard is a source."""
    check_roles(columns or {}, PAPER_ROLES)
    if columns:
        _check_columns(paths, limits, columns)
    yield from _walked(paths, limits, columns or {})


def _check_columns(paths: Sequence[Path], limits: Limits, columns: Choices) -> None:
    """Refuse a heading that no table has, before any work. It looks only until all are found."""
    headings: dict[str, None] = {}
    is_unread = False
    with closing(_walked(paths, limits, columns)) as sources:
        for each in sources:
            if isinstance(each, Loaded) and each.form.name == "table":
                try:
                    headings |= paper_headings(each.source.name, each.source.data, columns, limits)
                except UserError:
                    return  # it may have the heading, and its own reading will say what is wrong
                if {*map(spelling, columns)} <= {*map(spelling, headings)}:
                    return
            is_unread |= isinstance(each, Reading)
    if headings or not is_unread:  # or else the refusal says more than "no table was found"
        check_headings(columns, headings)


def _walked(
    paths: Sequence[Path], limits: Limits, columns: Choices
) -> Generator[Loaded | Reading, None, None]:
    walk = _Walk(columns=columns)
    with scratch_folder() as scratch:
        yield from walk.entries(finding.absolute(paths), Place("", scratch, limits))
    yield from (refusal for tool, refusal in walk.side_files if tool not in walk.formats)


def rough_count(paths: Sequence[Path]) -> int | None:
    """How many files there are, if that is quickly told and none may hold many papers."""
    inside = (path.rglob("[!.]*") if path.is_dir() else [path] for path in paths)
    entries = list(islice(chain.from_iterable(inside), _COUNTED))
    names = [each.name.lower() for each in entries if not each.is_dir()]
    packed = (x.endswith((".jsonl", ".ndjson")) or archives.archive_id(x) != x for x in names)
    return None if len(entries) == _COUNTED or any(packed) else len(names)


@dataclass
class _Walk:
    # Another tool's settings are passed over if its export comes too, however much later.
    side_files: list[tuple[str, Reading]] = field(default_factory=list)
    formats: set[str] = field(default_factory=set)
    columns: Choices = field(default_factory=dict)

    def entries(
        self, paths: Sequence[Path], place: Place, groups: Mapping[Path, Found | None] | None = None
    ) -> _Items:
        groups = finding.group(paths) if groups is None else groups
        for path in paths:
            try:
                yield from self._entry(path, place, groups)
            except UserError as error:
                yield Reading(place.name(path), error=str(error))
            except OSError as error:
                yield Reading(place.name(path), error=finding.unopened(error))

    def _entry(self, path: Path, place: Place, groups: Mapping[Path, Found | None]) -> _Items:
        if path not in groups and path.is_dir():
            inside = replace(place, prefix=f"{place.name(path)}/")
            found = self._folder(path, inside, finding.readable(path.name))
            return found if place.above else self._never_empty(found)
        if path not in groups and path.is_file() and archives.is_archive(path):
            if form := shards.shard_format(path, place.limits.text_bytes):
                shard = Found(place.name(path), finding.archive_paper(path), path)
                return _records(form, shard, place.limits)
            return self._never_empty(self._archive(path, place))
        return self._loaded(list(finding.search([path], place, groups)), place.limits)

    def _folder(self, folder: Path, place: Place, paper: str | None) -> _Items:
        """`paper` is the id that it gives if it is one LaTeX paper, or None if it cannot be."""
        names, inside = finding.names_in(folder), place.in_folder(folder)
        for start in range(0, len(names), stretches.FILES):
            paths = [folder / name for name in names[start : start + stretches.FILES]]
            papers = companions.latex_papers([path for path in paths if path.is_file()])
            if paper and len(papers) == 1 and len(paths) == len(names):
                yield from self._loaded(finding.search_folder(folder, place, paper), place.limits)
            else:
                kept, groups = finding.arrange(paths, papers)
                yield from self.entries(kept, inside, groups)

    def _archive(self, path: Path, place: Place) -> _Items:
        inside, name, paper = place.in_archive(path), place.name(path), finding.archive_paper(path)
        for folder, refused, is_all in stretches.stretches(path, place.limits, place.scratch):
            found = self._folder(folder, inside, paper if is_all else None)
            first = list(islice(found, 2))
            match first:
                case [Loaded(is_folder=True) as only] if is_all:
                    source = replace(only.source, name=name, id=paper)
                    first = [replace(only, source=source, is_folder=False)]
            yield from chain(first, found)
            yield from (Reading(f"{name}/{each}", error=why) for each, why in refused.items())

    def _never_empty(self, items: _Items) -> _Items:
        held = len(self.side_files)
        if first := next(items, None):
            yield first
            yield from items
        elif len(self.side_files) == held:
            raise UserError(finding.NO_FILES)

    def _loaded(self, sources: Sequence[Found | Reading], limits: Limits) -> _Items:
        for found in sources:
            if isinstance(found, Reading):
                yield found
            elif form := shards.shard_format(found.path, limits.text_bytes):
                yield from _records(form, found, limits)
            else:
                yield from self._file(found, limits)

    def _file(self, found: Found, limits: Limits) -> _Items:
        try:
            form, source = load(found, limits)
        except UserError as error:
            refusal = Reading(found.name, error=str(error))
            if tool := companions.tool_of(found.path):
                self.side_files.append((tool, refusal))
            else:
                yield refusal
        else:
            self.formats.add(form.name)
            if form.name == "table":
                source = replace(source, columns=self.columns)
            yield Loaded(form, source, finding.readable(found.path.name), found.is_folder)


def _records(form: registry.Format, shard: Found, limits: Limits) -> _Items:
    try:
        for number, line in enumerate(shards.lines_of(shard.path, limits.text_bytes), 1):
            name = f"{shard.name}, record {number}"
            if len(line) > limits.text_bytes:
                yield Reading(name, error=too_large(limits.text_bytes))
            else:
                source = Source(name, shard.id, line, limits=limits, record=number)
                yield Loaded(form, source, finding.readable(shard.path.name))
    except archives.DAMAGE as error:
        yield Reading(shard.name, error=archives.damaged(error))
