"""Counts, lists, figures and hints in words."""

import difflib
import re
from collections.abc import Sequence

_COMMAND = re.compile(r' \((?:--[a-z]|`annotator )(?:"[^"]*"|[^()"])*\)')


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(phrases: Sequence[str]) -> str:
    """As in “a, b and c”."""
    return " and ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]]))


def first_few(names: Sequence[str], most: int) -> str:
    """As in “a, b and 12 more”."""
    more = len(names) - most
    return ", ".join(names[:most]) + (f" and {more:,} more" if more > 0 else "")


def any_of(names: Sequence[str], most: int) -> str:
    """As in “a, b or c”, and “a, b or 12 more”."""
    more = len(names) - most
    shown = [*names[:most], *[f"{more:,} more"] * (more > 0)]
    return " or ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def without_commands(message: str) -> str:
    """For a page. A message that commands share gives its flag or command in brackets."""
    return _COMMAND.sub("", message)


def decimal(value: float) -> str:
    """Two places and no leading zero, as the papers print kappa."""
    text = f"{abs(value):.2f}".removeprefix("0")
    return f"−{text}" if round(value, 2) < 0 else text


def percent(value: float) -> str:
    """A whole percentage, which says 0% and 100% only when they are exact."""
    if 0 < value <= 0.005:
        return "<1%"
    return ">99%" if 0.995 <= value < 1 else f"{value + 1e-9:.0%}"  # a half rounds up


def nearest(word: str, choices: list[str]) -> str:
    """A sentence that offers the closest choice, or all of them when none is close."""
    by_folded = {choice.casefold(): choice for choice in choices}
    if close := difflib.get_close_matches(word.casefold(), by_folded, n=1):
        return f"Did you mean “{by_folded[close[0]]}”?"
    return f"Choose from: {first_few(choices, 40)}." if choices else "There are none yet."
