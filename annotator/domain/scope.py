"""A scheme's scope: which units of which papers are labelled."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from pydantic import BaseModel, ConfigDict, Field

from annotator.domain.paper import Paper, Reference, Unit, UnitKind
from annotator.domain.referents import referents
from annotator.domain.section_kinds import sections_named

PERIOD = "period:"  # before a number of years, as the name of a column
_FEW_VALUES = 12  # so few values are worth offering even if no two papers share one
_LONGEST_VALUE = 100


class ChosenWork(BaseModel):
    """A cited work, known by the ways in which reference lists print it."""

    model_config = ConfigDict(frozen=True)

    name: str
    entries: tuple[Reference, ...]
    apart: tuple[Reference, ...] = ()  # entries that look like it, and are another work


class Correction(BaseModel):
    """What the lead said of one paper. Each part that is not None overrules the scope's."""

    model_config = ConfigDict(frozen=True)

    taken: bool | None = None  # whatever its metadata
    sections: tuple[str, ...] | None = None  # as `section_names` has them
    references: tuple[str, ...] | None = None  # the ids of those that are the chosen works


class Scope(BaseModel):
    """A unit must meet each part that is not empty, by any one of that part's values."""

    model_config = ConfigDict(frozen=True)

    sections: tuple[str, ...] = ()  # kinds of section, or words of headings
    works: tuple[ChosenWork, ...] = ()
    formal_only: bool = False
    metadata: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    corrections: dict[str, Correction] = Field(default_factory=dict)  # by paper id

    @property
    def takes_all(self) -> bool:
        return self == Scope()

    def takes_paper(self, key: str, year: int | None, metadata: Mapping[str, str]) -> bool:
        if (taken := self.corrections.get(key, Correction()).taken) is not None:
            return taken
        return all(
            comparable(paper_value(column, year, metadata)) in map(comparable, values)
            for column, values in self.metadata.items()
        )

    def sections_of(self, paper: Paper) -> set[int]:
        """The indices of the sections that it takes."""
        if (names := self.corrections.get(paper.id, Correction()).sections) is not None:
            return {index for index, name in enumerate(section_names(paper)) if name in names}
        if not self.sections:
            return set(range(len(paper.sections)))
        return {index for name in self.sections for index in sections_named(paper, name)}

    def units_of(self, paper: Paper, kind: UnitKind, cited: Collection[str]) -> list[Unit]:
        """The units that it takes of a paper that it takes.

        `cited` are the ids of the paper's references that match a chosen work. A sentence is taken
        for the citations in it.
        """
        sections = self.sections_of(paper)
        units = [unit for unit in paper.units(kind) if unit.section in sections]
        if not self.works and not self.formal_only:
            return units
        corrected = self.corrections.get(paper.id, Correction()).references
        references = cited if corrected is None else corrected
        meant = referents(paper)
        return [
            unit
            for unit in units
            if any(
                (not self.works or meant.get(each.id) in references)
                and (not self.formal_only or each.kind == "formal")
                for each in ((unit.citation,) if unit.citation else unit.sentence.citations)
            )
        ]


def section_names(paper: Paper) -> list[str]:
    """The headings, with a number after each that repeats an earlier one."""
    names: list[str] = []
    seen: dict[str, int] = {}
    for section in paper.sections:
        count = seen[section.title] = seen.get(section.title, 0) + 1
        names.append(section.title if count == 1 else f"{section.title} ({count})")
    return names


def paper_value(column: str, year: int | None, metadata: Mapping[str, str]) -> str:
    """A paper's value in a metadata column, in "year", or in "period:5". Empty if it has none."""
    if column == "year":
        return str(year or "")
    length = column.removeprefix(PERIOD)
    if column.startswith(PERIOD) and length.isdecimal() and int(length):
        first = (year or 0) // int(length) * int(length)
        return f"{first}–{first + int(length) - 1}" if year else ""
    return metadata.get(column, "")


def comparable(value: str) -> str:
    """A metadata value without what tells none apart: letter case, and how a link is spelt."""
    folded = value.casefold()
    protocol, _, rest = folded.partition("://")
    return f"https://{rest.rstrip('/')}" if rest and protocol in ("http", "https") else folded


def usual_spellings(values: Iterable[str]) -> list[str]:
    """Values that compare alike are one, spelt as most of them spell it.

    Of spellings that are as common, one with capitals wins: “US”, not “us”.
    """
    given = [each.strip() for each in values]
    counts = Counter(given)
    ranked = sorted(counts, key=lambda value: (-counts[value], value.islower()))
    spellings = {comparable(value): value for value in reversed(ranked)}
    return [spellings[comparable(value)] for value in given]


def sorts_papers(column: str, papers: Counter[str]) -> bool:
    """Whether a column's values, each with its number of papers, make groups, unlike a DOI."""
    few = len(papers) <= max(_FEW_VALUES, papers.total() * 0.9)
    short = sum(map(len, papers)) <= _LONGEST_VALUE * len(papers)
    return bool(papers) and few and short and column != "doi"
