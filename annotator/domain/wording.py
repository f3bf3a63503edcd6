"""Counts and lists in words."""

from collections.abc import Sequence


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(phrases: Sequence[str]) -> str:
    """As in “a, b and c”."""
    return " and ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]]))
