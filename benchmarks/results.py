"""How often estimates' intervals hold the true share, how wide they are, and the page's speed.

python -m benchmarks.results [--quick] [coverage] [small] [retrained] [introductions] [page]

In `coverage` the model learnt from the labels of the corpus's other papers, in five folds. In
`retrained` it learns anew from each sample's 200 labels and no others, as in a new study.
In `small` there is no model, and the labels are drawn at random.
"""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
from sqlalchemy import func, insert, select

from annotator.domain.gold import settle
from annotator.domain.paper import Paper, id_number
from annotator.domain.section_kinds import section_kinds
from annotator.domain.unit_sample import UnitSample
from annotator.learning.folds import assign_folds
from annotator.learning.training import train
from annotator.results.frequencies import Frequencies, Frequency
from annotator.results.guesses import pack_guesses, unpack_chances
from annotator.results.units import UNLABELLED, CountedPaper, Sections, Units
from annotator.services.core.people import user_named
from annotator.services.core.project import Project
from annotator.services.core.schemes import mark_changed
from annotator.services.exploring.hidden_from_lead import include_reserved
from annotator.services.results.settled_labels import refresh
from annotator.storage.tables.labels import CurrentLabel, Decision
from annotator.storage.tables.papers import UnitRow
from annotator.web.app import create_app
from benchmarks import introductions, learning_corpora
from benchmarks.harness import run_parts, show, timed
from benchmarks.large_project import SENTENCES, large_project
from tests.support.studies import log_in

SIZE, FOLDS, COMMON = 200, 5, 0.05
LEAST_COVERAGE, WIDEST, WIDEST_IF_USELESS, MOST_MS = 0.92, 0.7, 1.05, 1000
STRATIFIED = UnitSample(seed=0, size=SIZE, by="stratum", thresholds={})


class Population:
    """A corpus's labelled units, whose true shares are known."""

    def __init__(self, corpus: learning_corpora.Corpus, stratum: Callable[[Paper], str]) -> None:
        self.name, self.scheme, self.papers = corpus.name, corpus.scheme, corpus.papers
        gold = [
            (index, unit, self.scheme.names.index(each.label))
            for index, labelled in enumerate(self.papers)
            for unit, each in settle(labelled).gold.items()
        ]
        self.keys = [unit for _, unit, _ in gold]
        paper, label = (np.array([each[part] for each in gold]) for part in (0, 2))
        counted = [
            CountedPaper(index, each.paper.id, metadata={"stratum": stratum(each.paper)})
            for index, each in enumerate(self.papers)
        ]
        every, none = np.arange(len(counted)), np.zeros(len(gold), bool)
        sections = Sections(every, [""] * len(every), every * 0)
        position = np.array([id_number(key) for key in self.keys])
        self.units = Units(
            self.scheme.unit,
            self.scheme.names,
            counted,
            sections,
            paper,
            position,
            label,
            none,
            none,
        )
        self.strata = np.array([each.metadata["stratum"] for each in counted])[paper]

    def draw(self, chance: np.random.Generator, stratified: bool) -> np.ndarray:
        """Strata get equal parts, whatever their sizes, as they do in the product."""
        strata = self.strata if stratified else np.zeros(len(self.strata))
        parts = [np.flatnonzero(strata == each) for each in np.unique(strata)]
        return np.concatenate([chance.choice(x, SIZE // len(parts), replace=False) for x in parts])

    def chances(self, known: np.ndarray) -> np.ndarray:
        """As the learner stores them after training on these units' labels."""
        keys: dict[int, set[str]] = {}
        for index in known:
            keys.setdefault(int(self.units.paper[index]), set()).add(self.keys[index])
        folds = assign_folds((self.papers[index].group for index in keys), FOLDS)
        fold_of = [folds.get(each.group, index % FOLDS) for index, each in enumerate(self.papers)]
        guesses = []
        for fold in range(FOLDS):
            seen = [self.papers[x].only(keys[x]) for x in keys if fold_of[x] != fold]
            scored = {x: each for x, each in enumerate(self.papers) if fold_of[x] == fold}
            best = iter(train(self.scheme, seen).guess_many(list(scored.values())))
            guesses += [
                (index, unit.id, next(best))
                for index, each in scored.items()
                for unit in each.paper.units(self.scheme.unit)
            ]
        packed = pack_guesses(self.scheme, guesses)
        return unpack_chances(packed, self.scheme, self.units.paper, self.units.position)

    def intervals(self, drawn: np.ndarray, chances: np.ndarray | None, stratified: bool, by: str):
        """With only the drawn units' labels known."""
        flags = np.isin(np.arange(len(self.keys)), drawn)
        units = replace(
            self.units,
            label=np.where(flags, self.units.label, UNLABELLED),
            drawn=flags,
            sample=STRATIFIED if stratified else None,
            chances=chances,
        )
        return [each.interval for each in _figures(Frequencies(units, by))]


def _figures(found: Frequencies) -> list[Frequency]:
    """Each group's labels, or those of all papers if there are no groups."""
    groups = range(len(found.groups.names)) or [None]
    return [each for index in groups for each in found.group(index).labels.values()]


def _first_section(paper: Paper) -> str:
    kinds = section_kinds(paper)[0]
    return next((x for x in ("introduction", "methods", "discussion") if x in kinds), "other")


@cache
def scicite() -> Population:
    return Population(learning_corpora.scicite(), _first_section)


def populations() -> Iterator[Population]:
    yield scicite()
    yield Population(learning_corpora.az(), lambda paper: str((paper.year or 0) >= 1995))


def measure(
    what: str,
    population: Population,
    chances_for: Callable[[np.ndarray], np.ndarray],
    samples: int,
    stratified: bool = False,
    widest: float | None = None,
    by: str = "",
) -> None:
    chance, helped, alone = np.random.default_rng(0), [], []
    for _ in range(samples):
        drawn = population.draw(chance, stratified)
        helped.append(population.intervals(drawn, chances_for(drawn), stratified, by))
        alone.append(population.intervals(drawn, None, stratified, by))
    truth = np.array([each.share for each in _figures(Frequencies(population.units, by))])
    common = truth >= COMMON
    ends, plain = np.array(helped)[:, common], np.array(alone)[:, common]
    truth = truth[common]
    covered = ((ends[..., 0] <= truth) & (truth <= ends[..., 1])).mean(axis=0)
    widths = np.diff(ends).mean(axis=0) / np.diff(plain).mean(axis=0)
    name = f"{population.name}, {what}"
    show(
        f"{name}: coverage in {samples:,}",
        f"{covered.min():.1%} to {covered.max():.1%}",
        f"{LEAST_COVERAGE:.0%}",
        covered.min() >= LEAST_COVERAGE,
    )
    figure = f"{widths.min():.2f} to {widths.max():.2f}"
    show(f"{name}: width", figure, str(widest or ""), widths.max() <= (widest or 0))


def coverage(quick: bool) -> None:
    samples = 100 if quick else 1000
    for each in populations():
        chances = each.chances(np.arange(len(each.keys)))
        useless = np.random.default_rng(1).permutation(chances)
        widest = WIDEST if each is scicite() else None
        for stratified, design in ((False, "simple"), (True, "stratified")):
            measure(design, each, lambda _, x=chances: x, samples, stratified, widest)
            what = f"{design}, useless model"
            measure(what, each, lambda _, x=useless: x, samples, stratified, WIDEST_IF_USELESS)
        measure("simple, within groups", each, lambda _, x=chances: x, samples, by="stratum")


def small(quick: bool) -> None:
    """Each stratum is its size, its sample's, and its labels' chances. Groups cut across strata."""
    usual, unlike = [0.7, 0.25, 0.05], [0.2, 0.3, 0.5]
    for what, strata, groups in (
        ("9 of 10", [(10, 9, usual)], 1),
        ("20 of 200", [(200, 20, usual)], 1),
        ("20 of 24 and 20 of 200", [(24, 20, unlike), (200, 20, usual)], 1),
        ("10 of 10 and 10 of 100, in 8 groups", [(10, 10, unlike), (100, 10, usual)], 8),
    ):
        chance, studies = np.random.default_rng(0), range(100 if quick else 1000)
        covered = np.mean([x for _ in studies for x in _covered(chance, strata, groups)], axis=0)
        figure, met = f"{covered.min():.1%} to {covered.max():.1%}", covered.min() >= LEAST_COVERAGE
        show(f"{what}: coverage", figure, f"{LEAST_COVERAGE:.0%}", met)


def _covered(chance: np.random.Generator, strata: list, groups: int) -> Iterator[np.ndarray]:
    """For each group that is estimated, which labels' intervals hold the true share."""
    label = np.concatenate([chance.choice(3, size, p=p) for size, _, p in strata])
    drawn = np.concatenate([np.arange(size) < taken for size, taken, _ in strata])
    stratum = [str(number) for number, each in enumerate(strata) for _ in range(each[0])]
    every, group = np.arange(len(label)), chance.integers(0, groups, len(label))
    papers = [CountedPaper(x, str(x), "", 1 + group[x], {"stratum": stratum[x]}) for x in every]
    sections, known = Sections(every, stratum, every), np.where(drawn, label, UNLABELLED)
    arrays = every, every, known, drawn, every < 0
    found = Frequencies(Units("sentence", (*"ABC",), papers, sections, *arrays, STRATIFIED), "year")
    for index in range(len(found.groups.names)):
        if 0 < (each := found.group(index)).labelled < each.units:
            truth = np.bincount(label[found.members(index)], minlength=3) / each.units
            low, high = np.array([x.interval for x in each.labels.values()]).T
            yield (low - 1e-9 <= truth) & (truth <= high + 1e-9)


def retrained(quick: bool) -> None:
    measure("trained on the sample alone", scicite(), scicite().chances, 10 if quick else 60)


def page(quick: bool) -> None:
    papers = 100 if quick else 1000
    with TemporaryDirectory() as folder, closing(large_project(Path(folder), papers)) as project:
        size = f"{papers:,} papers and {2 * papers * SENTENCES:,} labels"
        took = timed(refresh, project, "zones")
        show(f"Counting {size}, once", f"{took / 1000:.1f} s")
        with project.database.read() as session:
            lead = user_named(session, "lead")
        include_reserved(project, lead)
        client = log_in(create_app(project), "lead")

        def report(address: str, expected: str = "") -> None:
            def fetch() -> None:
                reply = client.get(address)
                assert (reply.status_code, expected in reply.text) == (200, True)

            took = median(timed(fetch) for _ in range(5))
            show(address, f"{took:.0f} ms", f"{MOST_MS} ms", took <= MOST_MS)

        for address in ("/results", "/results?by=section", "/results?by=document"):
            report(address)
        _adjudicate(project)
        for address in ("/results/moves", "/results/moves?by=section"):
            report(address, "Download the strips")


def _adjudicate(project: Project) -> None:
    """Settle every dispute, since moves need whole papers."""
    first, last = func.min(CurrentLabel.label), func.max(CurrentLabel.label)
    disputed = select(UnitRow.paper_id, UnitRow.id.label("unit_id"), first.label("label"))
    disputed = disputed.join_from(UnitRow, CurrentLabel).group_by(UnitRow.id).having(first != last)
    with project.database.write() as session:
        rows = [dict(row) for row in session.execute(disputed).mappings()]
        session.execute(insert(Decision).values(scheme="zones", basis="adjudicated"), rows)
        mark_changed(session)
        lead = user_named(session, "lead")
    include_reserved(project, lead)
    refresh(project, "zones")


PARTS = {
    "coverage": coverage,
    "small": small,
    "retrained": retrained,
    "introductions": introductions.report,
    "page": page,
}

if __name__ == "__main__":
    run_parts(__doc__, "fewer samples and papers", PARTS)
