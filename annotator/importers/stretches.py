"""Unpacking an archive of any size a stretch at a time, so that it needs little disk."""

import sys
from collections import deque
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import takewhile
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import NamedTuple

from annotator.domain.errors import UserError
from annotator.importers import archives
from annotator.importers.limits import MEGABYTE, Limits, too_large
from annotator.importers.registry import JSON

FILES, BYTES = 1_000, 1_000 * MEGABYTE  # after either, a stretch ends at the next paper's start
_RECENT = 200  # members, among which a paper is taken to have started


class Stretch(NamedTuple):
    folder: Path
    refused: dict[str, str]  # why each other member was left out
    is_all: bool  # of the archive


def stretches(path: Path, limits: Limits, scratch: Path) -> Iterator[Stretch]:
    """Each is removed when the next is taken. Damage is raised after all that came before it."""
    endless = replace(limits, archive_members=sys.maxsize, unpacked_bytes=sys.maxsize)
    try:
        members = archives.members_of(path, archives.Allowance(endless))
    except archives.DAMAGE as error:
        raise UserError(archives.damaged(error)) from error
    if members is None:
        with TemporaryDirectory(dir=scratch) as folder:
            archives.unpack(path, Path(folder), archives.Allowance(limits))
            yield Stretch(Path(folder), {}, True)
        return
    with closing(members):
        unpacking, is_first = _Unpacking(members, limits), True
        while unpacking.next:
            with TemporaryDirectory(dir=scratch) as folder:
                refused = unpacking.fill(Path(folder))
                is_all = is_first and not (unpacking.next or unpacking.damage)
                yield Stretch(Path(folder), refused, is_all)
            is_first = False
    if unpacking.damage:
        raise UserError(unpacking.damage)


class _Unpacking:
    def __init__(self, members: Iterator[archives.Member], limits: Limits) -> None:
        self._members, self._limits, self.damage = members, limits, ""
        self._depths = deque[int](maxlen=_RECENT)  # at which each member parts from the one before
        self.next = self._take()

    def fill(self, folder: Path) -> dict[str, str]:
        refused, files, size = {}, 0, 0
        while member := self.next:
            if refusal := self._write(member, folder):
                refused[member.name] = refusal
            files, size, self.next = files + 1, size + member.size, self._take()
            self._depths.append(_shared_depth(member.name, self.next.name if self.next else ""))
            # One paper's files part from each other further down than two papers do.
            if (files >= FILES or size >= BYTES) and self._depths[-1] == min(self._depths):
                break
        return refused

    def _take(self) -> archives.Member | None:
        try:
            return next(self._members, None)
        except archives.DAMAGE as error:
            self.damage = archives.damaged(error)
            return None

    def _write(self, member: archives.Member, folder: Path) -> str:
        limits = self._limits
        if member.size > limits.unpacked_bytes:
            return too_large(limits.unpacked_bytes)
        if member.name.lower().endswith(JSON):
            limits = replace(limits, file_bytes=limits.unpacked_bytes)
        return archives.write_member(member, folder, limits)


def _shared_depth(first: str, second: str) -> int:
    """Files whose names differ only in the suffix, as a.md and a.bib do, count as a folder."""
    one, other = (PureWindowsPath(name.rpartition(".")[0] or name) for name in (first, second))
    pairs = zip(one.parts, other.parts, strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
