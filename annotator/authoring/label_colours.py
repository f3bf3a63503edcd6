"""Colours for new labels: a hue for each group, and shades of it that can be told apart."""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import product
from math import atan2, degrees, dist, hypot

# Okabe and Ito's colours, which survive colour blindness, and a purple. Unlike hues come first.
PALETTE = ("#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#7a68c9", "#d55e00", "#d9c520", "#0072b2")

_GAP = 0.08  # the least distance between two colours in Oklab, where 0.02 is just noticeable
_FAMILY = 25  # degrees of hue on either side of a group's first colour
_GREY = 0.04  # a chroma below this has no hue to speak of


def more_colours(taken: Sequence[tuple[str, str]], groups: Sequence[str]) -> list[str]:
    """A colour for each new label, given its group or "". `taken` are (colour, group)."""
    used = [colour.lower() for colour, _ in taken]
    firsts = {group: colour.lower() for colour, group in reversed(taken) if group}
    chosen = {}
    for place, group in enumerate(groups):  # every group gets its hue before any gets shades
        if group and group not in firsts:
            chosen[place] = firsts[group] = _fresh(used)
            used.append(chosen[place])
    for place, group in enumerate(groups):
        if place not in chosen:
            shade = _shade(firsts[group], list(firsts.values()), used) if group else None
            chosen[place] = shade or _fresh(used)
            used.append(chosen[place])
    return [chosen[place] for place in range(len(groups))]


def _fresh(used: Sequence[str]) -> str:
    free = (each for each in PALETTE if _gap(each, used) >= _GAP)
    return next(free, None) or max(_candidates(), key=lambda each: _gap(each, used))


def _shade(first: str, firsts: Sequence[str], used: Sequence[str]) -> str | None:
    """The most distinct colour of a group's hue, or when that is full the nearest free one."""
    if _chroma(first) < _GREY:
        return None
    rivals = [each for each in firsts if each != first and _chroma(each) >= _GREY]
    by_hue = sorted(_candidates(), key=lambda each: _turn(each, first))
    family = [
        each
        for each in by_hue
        if _turn(each, first) <= min([_FAMILY, *(_turn(each, rival) / 2 for rival in rivals)])
    ]
    best = sorted(family, key=lambda each: -_gap(each, used))[:1]
    return next((each for each in (*best, *by_hue) if _gap(each, used) >= _GAP), None)


@cache
def _candidates() -> list[str]:
    """Neither too pale for a tint nor too dark for a dark page, and neither grey nor garish."""
    grid = (f"#{r:02x}{g:02x}{b:02x}" for r, g, b in product(range(0, 256, 17), repeat=3))
    return [x for x in grid if 0.45 <= _oklab(x)[0] <= 0.86 and 0.07 <= _chroma(x) <= 0.2]


def _gap(colour: str, others: Sequence[str]) -> float:
    point = _oklab(colour)
    return min((dist(point, _oklab(each)) for each in others), default=1.0)


def _chroma(colour: str) -> float:
    return hypot(*_oklab(colour)[1:])


def _turn(one: str, other: str) -> float:
    """Degrees between two hues."""
    first, second = (degrees(atan2(b, a)) for _, a, b in map(_oklab, (one, other)))
    return abs((first - second + 180) % 360 - 180)


@lru_cache(maxsize=8192)
def _oklab(colour: str) -> tuple[float, float, float]:
    """Lightness, green to red, and blue to yellow, by Ottosson's (2020) formula."""
    channels = (each / 255 for each in bytes.fromhex(colour[1:]))
    r, g, b = (x / 12.92 if x <= 0.04045 else ((x + 0.055) / 1.055) ** 2.4 for x in channels)
    long = (0.4122214708 * r + 0.5363325363 * g + 0.0514459929 * b) ** (1 / 3)
    medium = (0.2119034982 * r + 0.6806995451 * g + 0.1073969566 * b) ** (1 / 3)
    short = (0.0883024619 * r + 0.2817188376 * g + 0.6299787005 * b) ** (1 / 3)
    return (
        0.2104542553 * long + 0.7936177850 * medium - 0.0040720468 * short,
        1.9779984951 * long - 2.4285922050 * medium + 0.4505937099 * short,
        0.0259040371 * long + 0.7827717662 * medium - 0.8086757660 * short,
    )
