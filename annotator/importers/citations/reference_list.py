"""Dividing the text under a "References" heading into entries."""

from collections.abc import Iterable

from annotator.domain.paper import Reference


def split_references(lines: Iterable[str]) -> tuple[Reference, ...]:
    """Entries r1, r2 and so on, from lines or paragraphs."""
    entries = [line.strip() for line in lines if line.strip()]
    return tuple(Reference(f"r{number}", text) for number, text in enumerate(entries, 1))
