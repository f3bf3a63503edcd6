"""Unpacking zip, tar and gzip archives within the limits, and never outside their folder."""

import gzip
import io
import lzma
import re
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Generator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import IO

from annotator.domain.errors import UserError
from annotator.domain.template import OWN_FOLDER
from annotator.importers.limits import Limits, megabytes, too_large
from annotator.importers.registry import HEAD_BYTES, suffix_of
from annotator.system.file_names import storable_name

_LEFT_ABOUT = {"__macosx", "thumbs.db", "desktop.ini", OWN_FOLDER}
_SUFFIX = re.compile(r"\.(zip|tar|tgz|tar\.(gz|bz2|xz)|gz)$", re.IGNORECASE)
# What the standard library raises for damaged data or a compression that it lacks.
DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    NotImplementedError,
    UnicodeDecodeError,
)


@dataclass
class Allowance:
    """What one archive, with the archives inside it, has used of the limits."""

    limits: Limits
    members: int = 0
    size: int = 0

    def spend(self, members: int, size: int) -> None:
        self.members += members
        self.size += size
        if self.members > self.limits.archive_members:
            raise UserError(
                f"it holds more than the limit of {self.limits.archive_members:,} files. "
                "Split it into smaller archives."
            )
        if self.size > self.limits.unpacked_bytes:
            raise UserError(
                f"it unpacks to more than the limit of {megabytes(self.limits.unpacked_bytes)}. "
                "Split it into smaller archives."
            )


@dataclass(frozen=True)
class Member:
    name: str
    size: int
    open: Callable[[], IO[bytes] | None]
    refusal: str = ""


_LINK = "it is a link or a device, not a file. Pack the file itself."


def is_archive(path: Path) -> bool:
    if _SUFFIX.search(path.name):
        return True
    # arXiv serves its sources under a bare number.
    if not re.fullmatch(r"(\.\d+(v\d+)?)?", path.suffix):
        return False
    with path.open("rb") as file:
        return file.read(2) == b"\x1f\x8b"


def archive_id(name: str) -> str:
    return _SUFFIX.sub("", name) or name


def is_hidden(name: str) -> bool:
    """What systems, editors and Annotator leave about, which the user did not put there."""
    return name.startswith((".", "~$")) or name.lower() in _LEFT_ABOUT


def natural_order(name: str) -> str:
    """A key by which 9 comes before 10. It is one string, since a folder may have millions."""
    parts = re.split(r"(\d+)", name)
    return "\1".join(part.zfill(20) if part.isdigit() else part for part in parts) + "\0" + name


def unpack(path: Path, folder: Path, allowance: Allowance) -> dict[str, str]:
    """Write the archive's files into `folder`. Returns why each other member was left out."""
    try:
        if (members := members_of(path, allowance)) is None:
            _gunzip(path, folder, allowance)
            return {}
        outcomes = ((each.name, write_member(each, folder, allowance.limits)) for each in members)
        return {name: refusal for name, refusal in outcomes if refusal}
    except DAMAGE as error:
        raise UserError(damaged(error)) from error


def members_of(path: Path, allowance: Allowance) -> Generator[Member, None, None] | None:
    """None for a gzip of one file. A member can be opened until the next is taken."""
    if path.suffix.lower() == ".zip":
        return _zip_members(path, allowance)
    is_tar = ".tar" in path.name.lower() or _holds_tar(path)
    return _tar_members(path, allowance) if is_tar else None


def damaged(error: Exception) -> str:
    return f"the archive is damaged or cut short ({error}). Pack or download it again."


def open_office_file(data: bytes, limits: Limits, kind: str) -> zipfile.ZipFile:
    """Word and Excel files are zips, whose XML may unpack to far more than their size."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except DAMAGE as error:
        raise UserError(
            f"it is damaged, locked with a password, or not saved by {kind}. "
            f"Open it and save it again as {kind}, without a password."
        ) from error
    parts = [each for each in archive.infolist() if each.filename.endswith((".xml", ".rels"))]
    if sum(each.file_size for each in parts) > limits.file_bytes:
        raise UserError(f"unpacked, {too_large(limits.file_bytes)}")
    return archive


def _zip_members(path: Path, allowance: Allowance) -> Generator[Member, None, None]:
    with zipfile.ZipFile(path) as archive:
        members = archive.infolist()
        # zipfile never gives more than a member's declared size, so the sum can be trusted.
        allowance.spend(len(members), sum(each.file_size for each in members))
        for each in sorted(members, key=_as_in_a_folder):
            refusal = _LINK if stat.S_ISLNK(each.external_attr >> 16) else ""
            if each.flag_bits & 1:
                refusal = "it is locked with a password. Pack it again without one."
            if not each.filename.endswith(("/", "\\")):
                yield Member(_zip_name(each), each.file_size, partial(archive.open, each), refusal)


def _as_in_a_folder(member: zipfile.ZipInfo) -> str:
    return "\0".join(map(natural_order, _zip_name(member).split("/")))


def _zip_name(member: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 names without saying so, and zipfile then reads them as cp437."""
    try:
        return member.filename.encode("cp437").decode("utf-8")
    except UnicodeError:
        return member.filename


def _holds_tar(path: Path) -> bool:
    with gzip.open(path) as file:
        return file.read(262)[257:] == b"ustar"


def _tar_members(path: Path, allowance: Allowance) -> Generator[Member, None, None]:
    with tarfile.open(path, encoding="utf-8", errors="replace") as archive:
        for each in iter(archive.next, None):
            archive.members.clear()  # type: ignore[attr-defined]  # it would keep every one
            allowance.spend(1, each.size)
            if not each.isdir():
                refusal = "" if each.isfile() else _LINK
                yield Member(each.name, each.size, partial(archive.extractfile, each), refusal)


def _gunzip(path: Path, folder: Path, allowance: Allowance) -> None:
    name, size = archive_id(path.name), 0
    with gzip.open(path) as packed:
        chunk = packed.read(HEAD_BYTES)
        if not suffix_of(name) and not _SUFFIX.search(name):
            # arXiv packs a paper that is a single file with no suffix of its own.
            # Semantic Scholar's shards have none either.
            is_json = re.match(rb'(?:\xef\xbb\xbf)?\s*\{\s*"', chunk)
            name += ".pdf" if chunk.startswith(b"%PDF") else ".jsonl" if is_json else ".tex"
        with (folder / storable_name(name)).open("xb") as file:
            while chunk:
                size += file.write(chunk)
                allowance.spend(0, len(chunk))
                if size > allowance.limits.file_bytes:
                    raise UserError(f"unpacked, {too_large(allowance.limits.file_bytes)}")
                chunk = packed.read(HEAD_BYTES)


def write_member(member: Member, folder: Path, limits: Limits) -> str:
    # Windows' rules know both separators, and drive letters too.
    path = PureWindowsPath(member.name)
    target = folder.joinpath(*map(storable_name, path.parts))
    if path.anchor or ".." in path.parts or not target.is_relative_to(folder):
        return "its path leads outside the archive. Pack it again with a plain path."
    if any(map(is_hidden, path.parts)):
        return ""
    if member.refusal:
        return member.refusal
    if member.size > limits.file_bytes and not _SUFFIX.search(member.name):
        return too_large(limits.file_bytes)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        file = target.open("xb")
    except (OSError, RecursionError):
        return "its name is used twice in the archive or is not a possible one. Rename it."
    try:
        with file, member.open() or io.BytesIO() as packed:
            while chunk := packed.read(HEAD_BYTES):
                file.write(chunk)
    except DAMAGE as error:
        target.unlink()
        return f"it could not be unpacked ({error}). Pack or download the archive again."
    return ""
