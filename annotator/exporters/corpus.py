"""What every format writes: papers, each with the labels that were chosen for export."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from annotator.domain.evidence import Evidence
from annotator.domain.export_columns import LABELS, PASSAGES
from annotator.domain.paper import Paper, Unit
from annotator.domain.scheme import Scheme

What = Literal["gold", "labels", "predicted"]
Value = str | int | float | bool | None

# What is said of each label, beside its name and its evidence.
DETAILS: dict[What, tuple[str, ...]] = {
    "gold": ("basis",),
    "labels": ("annotator", "round", "blind", "how", "unsure", "note"),
    "predicted": ("basis", "confidence"),
}

_LONGEST_FACT = 200  # characters


class Entry(NamedTuple):
    unit: Unit
    label: str
    evidence: Evidence | None
    details: Mapping[str, Value]


@dataclass(frozen=True)
class Part:
    """One paper's share of a corpus. Each scheme's entries are in reading order."""

    paper: Paper
    entries: tuple[Entry, ...]
    split: str = ""

    def by_unit(self) -> dict[str, list[Entry]]:
        found: dict[str, list[Entry]] = {}
        for entry in self.entries:
            found.setdefault(entry.unit.id, []).append(entry)
        return found


@dataclass(frozen=True)
class Corpus:
    """`parts` may be a stream, so what a header needs to know stands beside it."""

    schemes: tuple[Scheme, ...]  # at most one for each kind of unit
    what: What
    parts: Iterable[Part]
    metadata: tuple[str, ...] = ()  # every key that any of the papers has
    is_split: bool = False
    with_text: bool = True
    added: tuple[str, ...] = ()  # further columns, whose values are among each entry's details
    has_passages: bool = False  # some evidence is of several
    has_pages: bool = False  # some papers are PDFs

    @property
    def lists(self) -> tuple[str, ...]:
        """The columns of lists that its table has."""
        if any(scheme.multiple for scheme in self.schemes):
            return (LABELS, PASSAGES)
        return (PASSAGES,) * self.has_passages

    def labels_of(self, entry: Entry) -> tuple[str, ...]:
        kind = "citation" if entry.unit.citation else "sentence"
        return next(each for each in self.schemes if each.unit == kind).split(entry.label)

    @property
    def has_citations(self) -> bool:
        return any(scheme.unit == "citation" for scheme in self.schemes)


def metadata_keys(metadata: Iterable[Mapping[str, str]], with_text: bool = True) -> tuple[str, ...]:
    """Without text, a column of abstracts or other long passages must not travel either."""
    keys, passages = set[str](), {"abstract", "abstract note"}
    for facts in metadata:
        keys.update(facts)
        passages.update(key for key, value in facts.items() if len(value) > _LONGEST_FACT)
    return tuple(sorted(keys if with_text else keys - passages))
