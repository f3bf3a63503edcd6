"""The recorded facts of a study, from which alone a release's words are made."""

from collections import Counter
from dataclasses import dataclass

from annotator.domain.label import Basis
from annotator.domain.scheme import Scheme
from annotator.exporters.coverage import Coverage
from annotator.exporters.selection import Filtered, Tally


@dataclass
class Contribution:
    """One person's first-round labels. A blind label counts as it stood while they were blind."""

    name: str
    simulated: bool = False
    papers: int = 0
    blind: int = 0
    assisted: int = 0  # given where the model's suggestions could be shown
    other: int = 0  # neither known to be blind nor to be assisted
    accepted: int = 0  # by the key that takes one suggestion
    bulk: int = 0
    imported: int = 0
    revised: int = 0  # blind labels that were changed or cleared afterwards
    shown: int = 0  # assisted labels that were given with a suggestion on screen
    same_as_shown: int = 0  # of those, however they were entered
    queued: int = 0
    taken_back: int = 0  # on papers that were closed before they were handed in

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
    independent: bool  # known to rest on blind labels
    name: str = "K"  # or "alpha", for sets of labels


@dataclass(frozen=True)
class Draw:
    """How the plan's random sample and the papers behind a figure overlap, in papers."""

    used: int  # drawn and given out by the plan, and in the figure
    unused: int  # likewise, but not in the figure
    kept_out: int  # the seed would have drawn them, but the lead had other uses for them


@dataclass(frozen=True)
class Agreement:
    statement: str  # as in "K = .72 (n = 12, N = 548, k = 3)"
    kappa: Kappa
    has_few_papers: bool
    observed: str
    alpha: str
    draw: Draw
    groupings: dict[str, Kappa]
    assisted: Kappa | None
    merged: Kappa | None  # with the labels as the scheme now has them
    after_merge: int  # blind labels that were given when a merged label could no longer be chosen
    labels: dict[str, str]  # each label's kappa, where a unit may have several


@dataclass(frozen=True)
class SchemeFacts:
    scheme: Scheme
    version: int
    guideline_version: int  # 0 when there is none
    guidelines_used: list[int]
    papers: list[str]  # those with any label or gold
    untouched_papers: int  # chosen, but never labelled
    emptied_papers: int  # chosen, but all their labels were cleared or are on changed text
    left_out_papers: int  # chosen, but labelled only by annotators who were left out
    incomplete_papers: int  # handed in with units unlabelled
    later_labels: int  # from second and later rounds
    left_out_labels: int
    people: list[Contribution]
    agreement: Agreement | None
    undefined: str  # why there is no agreement
    everyone: Kappa | None  # of the whole corpus, where the release is something else
    stability: Kappa | None
    merges: list[tuple[str, str | None, int]]  # a label, what it became, and how many labels
    rule: tuple[Basis, ...]
    gold: Tally
    adjudicators: dict[str, bool]  # each with whether they also labelled these papers
    simulated: list[str]  # of its annotators and adjudicators
    practised: int  # people
    files: dict[str, str]  # paths in the release, by role
    data_files: dict[str, str]  # the paths of the gold as JSONL, by split; none that is empty
    columns: tuple[str, ...]  # of those files
    # First-round labels as they now stand, by whose suggestion was on screen.
    suggesters: Counter[str]
    coverage: Coverage | None
    covers_scope: bool  # enough of it has gold for shares to be counted


@dataclass(frozen=True)
class Earlier:
    """A scheme's share of the project's release before this one."""

    name: str
    day: str
    scheme: Scheme
    version: int
    guideline_version: int
    units: int  # with a final label
    papers: int
    merged_since: dict[str, str]  # by a label's id, the present name of the one that it went into


@dataclass(frozen=True)
class ReleaseFacts:
    name: str
    day: str
    product_version: str
    description: str
    licence: str
    languages: list[str]
    with_text: bool
    plan_seed: int | None
    schemes: list[SchemeFacts]
    earlier: dict[str, Earlier | None]  # by scheme
    splits: dict[str, int]  # papers
    split_seed: int
    filtered: Filtered
    excluded_papers: dict[str, str]  # each with the lead's reason
    excluded_sections: Counter[str]  # by reason
    withheld_columns: list[str]  # of the metadata; neither they nor their values may be stated
    paper_languages: Counter[str]  # unless the lead stated them
    paper_licences: Counter[str]  # "" where none is recorded

    @property
    def paper_count(self) -> int:
        """Those with any label or gold, in any scheme."""
        return len({paper for each in self.schemes for paper in each.papers})

    @property
    def people(self) -> list[str]:
        """Everyone whom the release names."""
        names = set(self.filtered.annotators)
        for each in self.schemes:
            names.update(each.adjudicators, (person.name for person in each.people))
        return sorted(names)
