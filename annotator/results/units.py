"""What results are made from: every unit in scope with its settled label, as arrays."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from annotator.domain.paper import UnitKind
from annotator.domain.unit_sample import UnitSample
from annotator.exploring.label_codes import LabelCodes

Numbers = NDArray[np.intp]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

# In the place of a label's index. Withheld labels are on a paper where the viewer is blind.
UNLABELLED, DISPUTED, WITHHELD = -1, -2, -3


@dataclass(frozen=True, slots=True)
class CountedPaper:
    id: int  # of its row
    key: str
    title: str = ""
    year: int | None = None
    metadata: Mapping[str, str] = field(default_factory=dict)
    family: str = ""  # shared by likely duplicates


@dataclass(frozen=True)
class Sections:
    """The counted papers' sections that are in scope, also those without a unit."""

    paper: Numbers  # index into `Units.papers`
    kind: Sequence[str]  # such as "introduction"
    words: Numbers


@dataclass(frozen=True)
class Units:
    """One paper's units after another's, in reading order. Every paper has at least one."""

    kind: UnitKind
    names: tuple[str, ...]  # of the labels, or of a grouping's groups
    papers: Sequence[CountedPaper]
    sections: Sections
    section: Numbers  # index into `sections`
    position: Numbers  # index into `Paper.units(kind)`, so a jump is a gap in the scope
    label: Numbers  # a code of `values`, or one of the negative codes above
    drawn: Flags
    queued: Flags  # its label rests on the queue's work alone
    sample: UnitSample | None = None
    # (units, labels), from models that saw no label of the unit's paper. Only with a sample.
    chances: Floats | None = None
    multiple: bool = False  # a unit may have several labels, each with a chance of its own
    sets: tuple[tuple[int, ...], ...] = ()  # those that units have, as indices into `names`
    works: tuple[str, ...] = ()  # the cited works to which the scope is narrowed
    titles: Mapping[str, str] = field(default_factory=dict)  # what the names stand for
    are_steps: bool = False  # the scheme groups these labels into moves
    unfinished: int = 0  # papers with labels that are not handed in
    long_introductions: tuple[str, ...] = ()  # ids of papers, until the lead has checked them

    @cached_property
    def values(self) -> LabelCodes:
        """A single label's code is its index into `names`."""
        return LabelCodes(self.names, self.sets)

    @cached_property
    def paper(self) -> Numbers:
        """Each unit's index into `papers`."""
        return self.sections.paper[self.section]

    def by_paper(self) -> Iterator[tuple[CountedPaper, slice]]:
        """Each paper, with its part of the arrays."""
        ends = np.searchsorted(self.paper, np.arange(len(self.papers) + 1)).tolist()
        return zip(self.papers, map(slice, ends, ends[1:]), strict=True)
