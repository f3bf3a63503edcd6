"""What a scheme's scope and sample take of the corpus, as exports and releases state it."""

from dataclasses import dataclass

from annotator.domain.scope import Scope


@dataclass(frozen=True)
class Stratum:
    name: str  # as it may be published
    units: int
    drawn: int

    @property
    def weight(self) -> float | None:
        """How many units of the scope each drawn one stands for."""
        return self.units / self.drawn if self.drawn else None


@dataclass(frozen=True)
class Drawn:
    seed: int
    by: str | None  # empty without strata, and None where their column is not published
    strata: dict[str, Stratum]  # by the column's value
    of_paper: dict[str, str]  # that value, by the id of each paper in scope

    @property
    def size(self) -> int:
        return sum(each.drawn for each in self.strata.values())


@dataclass(frozen=True)
class Coverage:
    """Of a scheme that has a scope or a sample. The first four numbers are the whole corpus's."""

    scope: Scope
    units: int  # in scope
    papers: int  # that have any of those
    papers_without: int
    corrected: int  # papers for which the lead overruled the scope
    hidden_labels: int  # outside the scope, in the papers of this export
    sample: Drawn | None
