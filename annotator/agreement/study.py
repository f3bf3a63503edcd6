"""A project's or a table's labels as numbered columns, which the statistics work on."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from annotator.domain.errors import UserError
from annotator.domain.evidence import Evidence
from annotator.domain.paper import Paper, unit_id
from annotator.domain.rating import RatingTable
from annotator.domain.scheme import Scheme, spelt_apart, spelt_together
from annotator.domain.snapshot import LabelledPaper, Snapshot

MOST_LABELS = 1000
NONE = -1  # in any numbered column: not known, or not there

Array = NDArray[Any]

# One row a label. `item`, `annotator`, `label`, `shown` and `evidence` index the study's lists.
ROW = np.dtype(
    [
        ("item", "i4"),
        ("annotator", "i4"),
        ("label", "i4"),
        ("round", "i4"),
        ("blind", "?"),
        ("superseded", "?"),
        ("handed_in", "?"),
        ("day", "i4"),  # as `date.toordinal`
        ("guideline", "i4"),
        ("seconds", "f4"),
        ("shown", "i4"),
        ("evidence", "i4"),
    ]
)
# One row an item. `gold` is a decision, never a vote; `start` and `end` are a citation's span.
ITEM = np.dtype([(name, "i4") for name in ("paper", "section", "gold", "start", "end")])

_NUMBERING = re.compile(r"^(?:\d+(?:\.\d+)*\.?|[IVX]+\.)\s+")
_Key = TypeVar("_Key")


class EvidenceWords(NamedTuple):
    """A passage of evidence, with its offset from the start of the paper if it was found there."""

    text: str
    start: int | None
    label: str | None = None  # which of the unit's several labels it is for; None for all


@dataclass(frozen=True)
class Source:
    """What the report needs of a paper."""

    id: str
    title: str = ""
    metadata: Mapping[str, str] = field(default_factory=dict)
    pilot: bool = False


@dataclass(frozen=True)
class Study:
    rows: Array
    items: Array
    ids: list[str]
    texts: list[str]
    annotators: list[str]  # in alphabetical order
    labels: list[str]  # the single ones, and then any sets of them that occur
    papers: list[Source]
    sections: list[tuple[str, ...]] = field(default_factory=list)  # headings, outermost first
    passages: list[tuple[EvidenceWords, ...]] = field(default_factory=list)
    scheme: Scheme | None = None  # None for a table
    set_aside: Mapping[str, int] = field(default_factory=dict)  # labels, by their paper's purpose
    withholds: bool = False  # labels that might be compared were left out, as its reader is blind
    blindness_known: bool = True
    warnings: tuple[str, ...] = ()
    # Where an item may have several labels: for each of `labels`, the single ones that it holds.
    sets: list[tuple[int, ...]] | None = None

    @property
    def unit(self) -> str:
        return self.scheme.unit if self.scheme else "item"

    @property
    def multiple(self) -> bool:
        return self.sets is not None

    @cached_property
    def singles(self) -> list[str]:
        """The labels to choose from."""
        if self.sets is None:
            return self.labels
        return self.labels[: sum(len(each) == 1 for each in self.sets)]

    @cached_property
    def members(self) -> csr_array | None:
        """`sets` as a matrix: labels × single labels."""
        if self.sets is None:
            return None
        held = np.array([label for each in self.sets for label in each], int)
        starts = np.cumsum([0, *map(len, self.sets)])
        shape = len(self.sets), len(self.singles)
        return csr_array((np.ones(len(held), int), held, starts), shape=shape)

    def by_single(self, counts: Any) -> Any:
        """A matrix with a column for each of `labels`, with a set counted under each of its own."""
        return counts if self.members is None else counts @ self.members

    def grouped(self, grouping: str | None) -> "Study":
        """The same study with every label replaced by its group."""
        if grouping is None:
            return self
        if self.scheme is None:
            raise UserError("A table has no groupings: they belong to a project's schemes.")
        groups = self.scheme.grouping(grouping)
        numbers = _Numbers[str](self.scheme.groupings[grouping])
        if self.sets is not None:
            names = [groups.get(name, name) for name in self.singles]
            passages = [
                tuple(x._replace(label=x.label and groups.get(x.label, x.label)) for x in each)
                for each in self.passages
            ]
            held = [[names[label] for label in each] for each in self.sets]
            return replace(self, passages=passages).as_sets(numbers, held)
        return self._recoded([numbers[groups.get(name, name)] for name in self.labels], numbers)

    def as_sets(self, singles: Iterable[str], held: Iterable[Iterable[str]]) -> "Study":
        """The same study with each of `labels` replaced by the set of the names in `held`."""
        numbers = _Numbers[str](singles)
        given = [tuple(sorted({numbers[name] for name in each})) for each in held]
        names = list(numbers)
        sets = _Numbers[tuple[int, ...]]((number,) for number in numbers.values())
        recode = [sets[each] for each in given]
        labels = [spelt_together(names[label] for label in each) for each in sets]
        return replace(self._recoded(recode, labels), sets=list(sets))

    def _recoded(self, numbers: list[int], labels: Iterable[str]) -> "Study":
        # NONE indexes the last entry, and so stays NONE.
        recode = np.array([*numbers, NONE])
        rows, items = self.rows.copy(), self.items.copy()
        rows["label"], rows["shown"] = recode[rows["label"]], recode[rows["shown"]]
        items["gold"] = recode[items["gold"]]
        return replace(self, rows=rows, items=items, labels=list(labels))


class _Numbers(dict[_Key, int]):
    """Numbers each key when it is first asked for."""

    def __init__(self, keys: Iterable[_Key] = ()) -> None:
        super().__init__((key, number) for number, key in enumerate(keys))

    def __missing__(self, key: _Key) -> int:
        self[key] = len(self)
        return self[key]


def heading(title: str) -> str:
    """A heading without its number, so that “2. Methods” and “METHODS” are one."""
    return _NUMBERING.sub("", " ".join(title.split())).capitalize()


def table_study(table: RatingTable) -> Study:
    labels = _Numbers[str](sorted({rating.label for rating in table.ratings}))
    held = [spelt_apart(name) if table.multiple else [name] for name in labels]
    singles = sorted({name for each in held for name in each})
    if len(singles) > MOST_LABELS:
        raise UserError(
            f"The table has {len(singles):,} different labels, and the limit is {MOST_LABELS:,}. "
            "Check that the label column holds categories, and not text or measurements."
        )
    annotators = _Numbers[str](sorted({rating.annotator for rating in table.ratings}))
    ids, papers = _Numbers[str](), _Numbers[str]()
    rows = np.full(len(table.ratings), NONE, ROW)
    rows["item"] = [ids[rating.item] for rating in table.ratings]
    rows["annotator"] = [annotators[rating.annotator] for rating in table.ratings]
    rows["label"] = [labels[rating.label] for rating in table.ratings]
    rows["round"] = [rating.round for rating in table.ratings]
    rows["blind"] = [bool(rating.blind) for rating in table.ratings]
    rows["superseded"], rows["handed_in"] = False, True
    documents = {rating.item: rating.document for rating in table.ratings if rating.document}
    texts = {rating.item: rating.text for rating in table.ratings if rating.text}
    items = np.full(len(ids), NONE, ITEM)
    items["paper"] = [papers[documents[item]] if item in documents else NONE for item in ids]
    study = Study(
        rows,
        items,
        ids=list(ids),
        texts=[texts.get(item, "") for item in ids],
        annotators=list(annotators),
        labels=list(labels),
        papers=[Source(paper) for paper in papers],
        blindness_known=any(rating.blind is not None for rating in table.ratings),
        warnings=table.warnings,
    )
    return study.as_sets(singles, held) if table.multiple else study


def project_study(snapshot: Snapshot, withheld: Collection[str] = ()) -> Study:
    """Reads the snapshot once, keeping only the labelled units of papers that are not withheld."""
    collector = _Collector(snapshot.scheme)
    set_aside: Counter[str] = Counter()
    people: set[str] = set()
    for labelled in snapshot.papers:
        if labelled.paper.id in withheld:
            people.update(label.annotator for label in labelled.labels)
        elif labelled.purpose in ("practice", "training"):
            set_aside[labelled.purpose] += len(labelled.labels)
        elif labelled.labels or labelled.superseded:
            collector.add(labelled)
    study, scheme = collector.study(set_aside), snapshot.scheme
    if scheme.multiple:
        study = study.as_sets(scheme.names, map(scheme.split, study.labels))
    return replace(study, withholds=bool(people) and len(people.union(study.annotators)) > 1)


class _Collector:
    def __init__(self, scheme: Scheme) -> None:
        self.scheme = scheme
        self.labels = _Numbers[str](scheme.names)
        self.annotators = _Numbers[str]()
        self.sections = _Numbers[tuple[str, ...]]()
        self.rows = [np.empty(0, ROW)]
        self.items = [np.empty(0, ITEM)]
        self.ids: list[str] = []
        self.texts: list[str] = []
        self.papers: list[Source] = []
        self.passages: list[tuple[EvidenceWords, ...]] = []

    def add(self, labelled: LabelledPaper) -> None:
        paper = labelled.paper
        numbers = self._add_items(labelled)
        lengths = (len(unit.sentence.text) + 1 for unit in paper.sentences)
        ids = (unit.id for unit in paper.sentences)
        starts = dict(zip(ids, accumulate(lengths, initial=0), strict=False))
        rows = [
            (
                numbers[label.unit],
                self.annotators[label.annotator],
                self.labels[label.label],
                label.round,
                label.blind or superseded,
                superseded,
                label.handed_in,
                label.at.toordinal() if label.at else NONE,
                NONE if label.guideline is None else label.guideline,
                NONE if label.seconds is None else label.seconds,
                NONE if label.shown is None else self.labels[label.shown],
                self._add_evidence(label.evidence, starts) if label.evidence else NONE,
            )
            for superseded, labels in ((False, labelled.labels), (True, labelled.superseded))
            for label in labels
            if label.unit in numbers
        ]
        self.rows.append(np.array(rows, ROW))
        metadata = ({"year": str(paper.year)} if paper.year else {}) | dict(paper.metadata)
        self.papers.append(Source(paper.id, paper.title, metadata, labelled.purpose == "pilot"))

    def _add_items(self, labelled: LabelledPaper) -> dict[str, int]:
        """Number the paper's labelled units in reading order."""
        paper = labelled.paper
        wanted = {label.unit for label in labelled.labels + labelled.superseded}
        units = [unit for unit in paper.units(self.scheme.unit) if unit.id in wanted]
        sections = [self.sections[path] for path in _heading_paths(paper)]
        decisions = sorted(labelled.decisions, key=lambda gold: gold.basis == "adjudicated")
        gold = {decision.unit: self.labels[decision.label] for decision in decisions}
        items = [
            (
                len(self.papers),
                sections[unit.section],
                gold.get(unit.id, NONE),
                unit.citation.start if unit.citation else NONE,
                unit.citation.end if unit.citation else NONE,
            )
            for unit in units
        ]
        numbers = {unit.id: number for number, unit in enumerate(units, len(self.ids))}
        self.items.append(np.array(items, ITEM))
        self.ids += [unit_id(paper.id, unit.id) for unit in units]
        self.texts += [unit.sentence.text for unit in units]
        return numbers

    def _add_evidence(self, evidence: Evidence, starts: Mapping[str, int]) -> int:
        def words(passage: Evidence) -> EvidenceWords:
            start = None
            if passage.sentence and passage.sentence in starts and passage.start is not None:
                start = starts[passage.sentence] + passage.start
            return EvidenceWords(passage.text, start, passage.label)

        self.passages.append(tuple(map(words, evidence.passages)))
        return len(self.passages) - 1

    def study(self, set_aside: Mapping[str, int]) -> Study:
        rows = np.concatenate(self.rows)
        alphabetical = _Numbers[str](sorted(self.annotators))
        recode = np.array([alphabetical[name] for name in self.annotators], int)
        rows["annotator"] = recode[rows["annotator"]]
        return Study(
            rows,
            np.concatenate(self.items),
            ids=self.ids,
            texts=self.texts,
            annotators=list(alphabetical),
            labels=list(self.labels),
            papers=self.papers,
            sections=list(self.sections),
            passages=self.passages,
            scheme=self.scheme,
            set_aside=set_aside,
        )


def _heading_paths(paper: Paper) -> list[tuple[str, ...]]:
    """For each section, its own heading and those that it stands under."""
    paths = []
    above: dict[int, str] = {}
    for section in paper.sections:
        above = {level: title for level, title in above.items() if level < section.level}
        above[section.level] = heading(section.title)
        paths.append(tuple(title for title in above.values() if title))
    return paths
