"""The recorded facts of a study, from which alone a release's words are made."""

from collections import Counter
from dataclasses import dataclass, field

from annotator.domain.label import Basis
from annotator.domain.scheme import Scheme
from annotator.exporters.selection import Tally


@dataclass
class Contribution:
    """One person's first-round labels. A blind label counts as it stood while they were blind."""

    name: str
    simulated: bool = False
    papers: int = 0
    blind: int = 0
    assisted: int = 0  # given where the model's suggestions were on offer
    other: int = 0  # neither known to be blind nor to be assisted
    accepted: int = 0  # a suggestion, taken singly
    bulk: int = 0
    imported: int = 0
    revised: int = 0  # blind labels that were changed or cleared afterwards

    @property
    def labels(self) -> int:
        return self.blind + self.assisted + self.other


@dataclass(frozen=True)
class Kappa:
    """A figure that is defined, in words."""

    value: str  # as in ".72"
    interval: str  # as in ".66 to .80", or empty
    items: int
    papers: int


@dataclass(frozen=True)
class Agreement:
    statement: str  # as in "K = .72 (n = 12, N = 548, k = 3)"
    kappa: Kappa
    independent: bool
    has_few_papers: bool
    observed: str
    alpha: str
    sampled_papers: int  # of its papers, those that the plan drew at random
    groupings: dict[str, Kappa]
    assisted: Kappa | None
    merged: Kappa | None  # with the labels as the scheme now has them
    everyone: Kappa | None  # with the annotators and papers that the lead left out


@dataclass(frozen=True)
class SchemeFacts:
    scheme: Scheme
    version: int
    guideline_version: int  # 0 when there is none
    guidelines_used: list[int]
    papers: list[str]  # those with any label or gold
    untouched_papers: int
    people: list[Contribution]
    agreement: Agreement | None
    undefined: str  # why there is no agreement
    stability: Kappa | None
    repeated_blind: bool
    merges: list[tuple[str, str | None, int]]  # a label, what it became, and how many labels
    rule: tuple[Basis, ...]
    gold: Tally
    adjudicators: list[str]
    practised: int  # people
    files: dict[str, str]  # paths in the release, by role


@dataclass(frozen=True)
class ReleaseFacts:
    name: str
    day: str
    product_version: str
    description: str
    licence: str
    with_text: bool
    plan_seed: int | None
    schemes: list[SchemeFacts]
    splits: dict[str, int]  # papers
    split_seed: int
    without_annotators: tuple[str, ...]
    excluded_papers: dict[str, str]  # each with the lead's reason
    excluded_sections: Counter[str]  # by reason
    set_aside: Counter[str]  # papers, by purpose
    not_chosen: int  # papers of the corpus that the lead's choice left out
    chosen_by: dict[str, str]  # the metadata that the papers had to have
    paper_licences: Counter[str] = field(default_factory=Counter)  # "" where none is recorded

    @property
    def people(self) -> list[str]:
        """Everyone whom the release names."""
        names = set(self.without_annotators)
        for each in self.schemes:
            names.update(each.adjudicators, (person.name for person in each.people))
        return sorted(names)
