"""Results in words: the answer, what it rests on, and what limits it."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from annotator.domain.near_spellings import spelling_doubt
from annotator.domain.scope import PERIOD
from annotator.domain.wording import any_of, counted, first_few, listed, percent
from annotator.results.estimator import FEWEST_FOR_SLOPE
from annotator.results.frequencies import Frequencies, Frequency, Group
from annotator.results.groups import NO_VALUE, PAPER, SECTION, Groups
from annotator.results.units import DISPUTED, UNLABELLED, WITHHELD, CountedPaper, Numbers, Units

FEW_PAPERS = 10
_MOST_COMPARED = 50  # groups; with more, the extremes are mostly chance
_FEWEST_COMPARED = 10  # labelled units of a group that the answer names


@dataclass(frozen=True)
class Caveat:
    key: str  # tells a page which link mends it
    text: str


def points(difference: float) -> str:
    """In percentage points, with its sign."""
    rounded = round(100 * difference, 1)
    return f"{rounded:+.1f}".replace("-", "−") if rounded else "0.0"


def answer(found: Frequencies, pair: tuple[int, int] | None = None) -> str:
    whole, kind = found.group(), found.units.kind
    if not whole.units:
        return f"There are no {kind}s to count."
    if not whole.labelled:
        return f"None of the {counted(whole.units, kind)} has a final label to count yet."
    return (pair and _compared(found, pair)) or _spread(found) or _commonest(found)


def basis(found: Frequencies) -> str:
    """How the figures were made."""
    several = (
        f" A {found.units.kind} may have several labels. A label's share is that of the "
        f"{found.units.kind}s that have it, so the shares may add up to more than 100%."
    )
    return _method(found) + several * found.units.multiple


def caveats(found: Frequencies) -> list[Caveat]:
    """All that limits the figures, for the page, the command and every file."""
    return [*frequency_caveats(found), *label_caveats(found.units), *group_caveats(found.groups)]


def file_note(found: Frequencies, labels: Collection[str] | None = None) -> str:
    """What travels with every file. It explains these labels, or all."""
    limits = (each.text for each in caveats(found))
    return " ".join([basis(found), *limits, label_key(found.units, labels)]).strip()


def interval_note(found: Frequencies) -> str:
    """For whatever shows shares' intervals."""
    if found.method == "estimate":
        return (
            "An interval is where the true share probably lies (Wilson's, at the effective sample "
            f"size, widened to whole {found.units.kind}s)."
        )
    return found.speaks_for_scope * (
        "An interval is where the share probably lies in all such papers (by the jackknife, which "
        "leaves out one paper at a time)."
    )


def pair_note(found: Frequencies, pair: Iterable[int]) -> str:
    """What a comparison rests on."""
    sizes = [
        f"{each.name} ({counted(each.labelled, f'labelled {found.units.kind}')} in "
        f"{counted(each.labelled_papers, 'paper')})"
        for each in map(found.group, pair)
    ]
    return f"This compares {listed(sizes)}."


def label_key(units: Units, labels: Collection[str] | None = None) -> str:
    """What the names of these labels, or of all, stand for."""
    names = [name for name in units.titles if labels is None or name in labels]
    return " ".join(f"{name}: {units.titles[name].rstrip('.')}." for name in names)


def cited(units: Units) -> str:
    """The works to which the scope is narrowed, as words that follow “citations”."""
    link = "of" if units.kind == "citation" else "citing"
    return f" {link} {any_of(units.works, 3)}" if units.works else ""


def _method(found: Frequencies) -> str:
    whole, kind = found.group(), found.units.kind
    papers = counted(int(found.covered_papers.sum()), "paper")
    scope = f"{counted(whole.covered, kind)}{cited(found.units)} in {papers}"
    if found.method == "estimate":
        by = _strata_name(found.units)
        return (
            f"{'Estimated' if found.sample_complete else 'Provisionally estimated'} for {scope}, "
            f"from a random sample of {whole.labelled:,}"
            + f", drawn separately for each {by}" * bool(by)
            + ", and the model's guesses" * found.guided
            + "."
        )
    if not found.speaks_for_scope:
        return (
            f"Counted from the {whole.labelled:,} that have a final label, of {scope}. "
            "They are no random sample, so their shares say nothing certain of the rest."
        )
    return f"Counted from {'all' if found.complete else f'{whole.labelled:,} of'} {scope}."


def _strata_name(units: Units) -> str:
    by = units.sample.by if units.sample else ""
    return "period" if by.startswith(PERIOD) else by


def _uncovered(found: Frequencies) -> str:
    """The papers of which an estimate says nothing, if there are any."""
    if found.covered_papers.all():
        return ""
    values = any_of([name or "not known" for name in found.unsampled_strata], 5)
    return f"papers whose {_strata_name(found.units)} is {values}"


def model_part(found: Frequencies, is_blind: bool = False) -> str:
    """What the model did for an estimate, or could do."""
    whole = found.group()
    if is_blind and found.method == "estimate" and whole.labelled >= 2 * FEWEST_FOR_SLOPE:
        return "The model's guesses are left out until you hand in your papers."
    if not whole.saved:
        return ""
    return (
        f"The guesses are worth about {counted(whole.saved, 'label')}: the sample alone would need "
        f"{whole.labelled + whole.saved:,} for intervals as narrow."
    )


def label_caveats(units: Units) -> Iterator[Caveat]:
    """What holds for any result: labels that are withheld or wait, and papers to check."""
    if withheld := len(np.unique(units.paper[units.label == WITHHELD])):
        text = f"the labels on {counted(withheld, 'paper')} that you are still labelling blind"
        yield Caveat("blind", f"This leaves out {text}.")
    if disputed := int(np.count_nonzero(units.label == DISPUTED)):
        text = f"{counted(disputed, units.kind)} on which annotators disagree"
        yield Caveat("disputed", f"Not counted until settled: {text}.")
    if unfinished := units.unfinished:
        text = f"labels on {counted(unfinished, 'paper')} that someone has not handed in"
        yield Caveat("unfinished", f"This counts {text}. They may still change.")
    if long := units.long_introductions:
        text = counted(len(long), "introduction looks", "introductions look")
        yield Caveat(
            "long", f"{text} too long, and may take in later sections ({first_few(long, 3)})."
        )
    if twins := [paper.key for paper in duplicates(units)]:
        yield Caveat(
            "duplicates",
            f"This counts {counted(len(twins), 'likely duplicate')} of other papers "
            f"({first_few(twins, 3)}). Exclude any copy, so that it counts once.",
        )


def group_caveats(groups: Groups) -> Iterator[Caveat]:
    if groups.column not in (PAPER, SECTION) and (doubt := spelling_doubt(groups.names)):
        yield Caveat("spelling", doubt)


def duplicates(units: Units) -> list[CountedPaper]:
    """All but the first counted paper of each family."""
    seen: Counter[str] = Counter()
    twins = []
    for paper in units.papers:
        seen[paper.family] += 1
        if paper.family and seen[paper.family] > 1:
            twins.append(paper)
    return twins


def frequency_caveats(found: Frequencies) -> Iterator[Caveat]:
    units, whole = found.units, found.group()
    if found.method == "estimate":
        yield from _sample_caveats(found)
    elif whole.labelled and not found.speaks_for_scope and not (units.label == UNLABELLED).any():
        return  # all is labelled, and `label_caveats` says what the rest waits for
    elif whole.labelled and not found.speaks_for_scope:
        remedy = "label the sample" if units.drawn.any() else "label a random sample"
        yield Caveat(
            "unlabelled" if units.drawn.any() else "no-sample",
            f"Only {whole.labelled:,} of {counted(whole.units, units.kind)} can be counted. They "
            "cannot show how common a label is in the whole scope, since they were not drawn at "
            f"random. Label the rest, or {remedy}.",
        )
    elif 0 < whole.labelled_papers < FEW_PAPERS:
        text = "an interval needs two" if whole.labelled_papers == 1 else "intervals are rough"
        yield Caveat("few", f"With only {counted(whole.labelled_papers, 'paper')}, {text}.")
    elif small := found.groups_of_few_papers(FEW_PAPERS):
        yield Caveat(
            "few",
            f"Fewer than {FEW_PAPERS} papers stand behind {first_few(small, 5)}, so shares and "
            "differences there may be chance, and their intervals are rough.",
        )


def remedy_for(labels: Numbers) -> str:
    """The key of a caveat about those of these units that have no final label."""
    only_disputed = (labels == DISPUTED).any() and not (labels == UNLABELLED).any()
    return "disputed" if only_disputed else "unlabelled"


def _sample_caveats(found: Frequencies) -> Iterator[Caveat]:
    units = found.units
    if not found.sample_complete:
        drawn = int(units.drawn.sum())
        early = int((units.drawn & units.queued & (units.label >= 0)).sum())
        yield Caveat(
            remedy_for(units.label[units.drawn]),
            f"The estimate is provisional: it rests on {found.group().labelled:,} of the "
            f"{drawn:,} drawn {units.kind}s, and those labelled first may be untypical."
            + f" It leaves out {early:,} labelled in the queue, until the rest are done."
            * bool(early),
        )
    if papers := _uncovered(found):
        whole = found.group()
        yield Caveat(
            "uncovered",
            f"This says nothing of {whole.units - whole.covered:,} of the "
            f"{counted(whole.units, units.kind)} in scope: those of {papers}, where no drawn "
            f"{units.kind} can be counted.",
        )
    if outside := int(np.count_nonzero(~units.drawn & (units.label >= 0))):
        yield Caveat(
            "outside",
            f"This leaves out {counted(outside, f'labelled {units.kind}')} outside the sample, "
            "since an estimate needs a random draw.",
        )


def _commonest(found: Frequencies) -> str:
    whole, kind = found.group(), found.units.kind
    ranked = sorted(whole.labels.items(), key=lambda each: -(each[1].share or 0))
    (name, first), *others = [each for each in ranked[:3] if each[1].share]
    of = f"the {counted(whole.labelled, f'labelled {kind}')}"
    if found.speaks_for_scope:
        of = counted(whole.covered if found.method == "estimate" else whole.labelled, kind)
    then = listed([f"{label} ({percent(each.share or 0)})" for label, each in others])
    opening = f"Leaving out {papers}, the" if (papers := _uncovered(found)) else "The"
    return (
        f"{opening} commonest label is {name}, with "
        f"{'an estimated ' * (found.method == 'estimate')}"
        f"{percent(first.share or 0)} of {of}{cited(found.units)}{_around(first)}."
        + f" Next come{'s' * (len(others) == 1)} {then}."
        * bool(others)
    )


def _around(frequency: Frequency) -> str:
    ends = frequency.interval
    return f" (95% interval {percent(ends[0])} to {percent(ends[1])})" if ends else ""


def _compared(found: Frequencies, pair: tuple[int, int]) -> str:
    first, second = (found.group(index) for index in pair)
    if empty := [each.name for each in (first, second) if not each.labelled]:
        lack = f"no {found.units.kind} of {listed(empty)} can be counted yet"
        return f"{first.name} and {second.name} cannot be compared: {lack}."
    known = {name: each for name, each in found.differences(*pair).items() if each.value}
    if not known:
        return ""
    name, widest = max(known.items(), key=lambda each: abs(each[1].value or 0))
    shares = (percent(group.labels[name].share or 0) for group in (first, second))
    text = (
        f"{_opening(found)}{first.name} and {second.name} differ most in {name}: "
        f"{' against '.join(shares)}"
    )
    if widest.interval is None or widest.interval[0] == widest.interval[1]:
        return f"{text}."
    low, high = widest.interval
    text += f" (95% interval of the difference {points(low)} to {points(high)} points)."
    return text + " That may be chance." * (low <= 0 <= high)


def _spread(found: Frequencies) -> str:
    indices = range(len(found.groups.names))
    every = [found.group(index) for index in indices] if len(indices) <= _MOST_COMPARED else []
    every = [each for each in every if each.labelled and each.name != NO_VALUE]
    groups = [x for x in every if x.labelled >= _FEWEST_COMPARED and x.labelled_papers > 1]
    if len(groups) < 2:
        return ""

    def share(group: Group, name: str) -> float:
        return group.labels[name].share or 0

    name = max(found.units.names, key=lambda x: np.ptp([share(each, x) for each in groups]))
    low, *_, high = sorted(groups, key=lambda each: (share(each, name), each.name))
    if share(low, name) == share(high, name):
        return ""
    below, above = low.labels[name].interval, high.labels[name].interval
    small = [each.name for each in every if each not in groups]
    return (
        f"{_opening(found)}{name} varies most by {found.groups.heading}: from "
        f"{percent(share(low, name))} in {low.name} to {percent(share(high, name))} in {high.name}."
        + " That may be chance." * bool(below and above and above[0] <= below[1])
        + f" Too small to compare: {first_few(small, 5)}." * bool(small)
    )


def _opening(found: Frequencies) -> str:
    if found.method == "estimate":
        papers = _uncovered(found)
        return "By the estimate, " + f"which leaves out {papers}, " * bool(papers)
    return "" if found.speaks_for_scope else f"Among the labelled {found.units.kind}s, "
