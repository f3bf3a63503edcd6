"""Numbers for what units have, so that arrays can hold it: the labels, then the sets that occur.

A stored array cannot number sets, since each paper is packed by itself. It holds a bit for each
label, and the sets get their numbers when the papers are read together.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotator.domain.scheme import Scheme, spelt_together

Codes = NDArray[np.intp]


@dataclass(frozen=True)
class LabelCodes:
    """A label's code is its index in `names`, and the sets' codes follow."""

    names: tuple[str, ...]
    sets: tuple[tuple[int, ...], ...] = ()

    @cached_property
    def parts(self) -> list[tuple[int, ...]]:
        """Each code's labels."""
        return [*((code,) for code in range(len(self.names))), *self.sets]

    @cached_property
    def has(self) -> NDArray[np.bool_]:
        """(codes, labels)"""
        table = np.zeros((len(self.parts), len(self.names)), bool)
        for code, parts in enumerate(self.parts):
            table[code, list(parts)] = True
        return table

    def name(self, code: int) -> str:
        return spelt_together(self.names[each] for each in self.parts[code])

    def having(self, codes: NDArray[Any], labels: Sequence[int]) -> NDArray[np.bool_]:
        """Whether each code has all of these labels. A negative code has none."""
        return np.isin(codes, np.flatnonzero(self.has[:, labels].all(axis=1)))

    def apart(self, codes: NDArray[Any]) -> tuple[Codes, Codes]:
        """For each label of each code that is not negative: the code's place, and the label."""
        where = np.flatnonzero(codes >= 0)
        if not self.sets:
            return where, codes[where].astype(np.intp)
        rows, labels = np.nonzero(self.has[codes[where]])
        return where[rows], labels

    def grouped(
        self, groups: tuple[str, ...], group_of: Sequence[int]
    ) -> tuple["LabelCodes", Codes]:
        """The codes of the labels' groups, and which of them each of these codes becomes."""
        return _numbered(groups, (sorted({group_of[x] for x in parts}) for parts in self.parts))


def bits_field(scheme: Scheme) -> list[tuple[str, str]]:
    """What a stored record needs beside one label's code. Nothing, where a unit has only one."""
    return [("bits", f"S{(len(scheme.labels) + 7) // 8}")] * scheme.multiple


def bits_of(scheme: Scheme, value: str | None) -> tuple[bytes, ...]:
    """For `bits_field`."""
    if not scheme.multiple:
        return ()
    own = scheme.split(value) if value else ()
    return (np.packbits([name in own for name in scheme.names]).tobytes(),)


def read_bits(scheme: Scheme, bits: NDArray[np.bytes_]) -> tuple[LabelCodes, Codes]:
    """The codes of stored records. One without a label gets -1."""
    distinct, index = np.unique(bits, return_inverse=True)
    sets = (np.flatnonzero(np.unpackbits(np.frombuffer(x, np.uint8))) for x in distinct.tolist())
    found, codes = _numbered(scheme.names, (each.tolist() for each in sets))
    return found, codes[index]


def _numbered(names: tuple[str, ...], values: Iterable[Sequence[int]]) -> tuple[LabelCodes, Codes]:
    numbers: dict[tuple[int, ...], int] = {(): -1} | {(code,): code for code in range(len(names))}
    codes = [numbers.setdefault(tuple(each), len(numbers) - 1) for each in values]
    return LabelCodes(names, tuple(numbers)[len(names) + 1 :]), np.array(codes, np.intp)
