"""How much one import may ask of the machine. Each is well above what real papers need."""

from dataclasses import dataclass

MEGABYTE = 1_000_000


@dataclass(frozen=True, slots=True)
class Limits:
    file_bytes: int = 200 * MEGABYTE  # one file, or one paper with its companions
    text_bytes: int = 25 * MEGABYTE  # one paper in a format that is all text, such as XML
    pages: int = 1_000  # of one PDF
    archive_members: int = 50_000  # in one archive, with the archives inside it
    unpacked_bytes: int = 4_000 * MEGABYTE  # likewise
    nesting: int = 3  # archives inside archives
    seconds: float = 120  # to parse one file


def megabytes(size: int) -> str:
    return f"{size / MEGABYTE:,.6g} MB"


def too_large(limit: int) -> str:
    return f"it is larger than the limit of {megabytes(limit)}. Split it or save a smaller copy."
