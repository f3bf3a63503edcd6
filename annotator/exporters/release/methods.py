"""A methods paragraph for a paper. A sentence appears only where its facts were recorded."""

from collections.abc import Iterator, Mapping

from annotator.domain.wording import counted, listed
from annotator.exporters.release.facts import (
    Agreement,
    Contribution,
    Kappa,
    ReleaseFacts,
    SchemeFacts,
)

_MOST_NAMED = 8
_BASES = {
    "adjudicated": "by adjudication",
    "imported": "taken over from an existing gold standard",
    "unanimous": "by the unanimous choice of two or more annotators",
    "majority": "by majority",
    "single": "from one annotator's label",
}


def methods(release: ReleaseFacts, facts: SchemeFacts) -> str:
    sentences = (
        *_labelling(release, facts),
        *_agreement(release, facts),
        *_gold(facts),
        *_exclusions(release, facts),
    )
    return " ".join(sentences)


def _labelling(release: ReleaseFacts, facts: SchemeFacts) -> Iterator[str]:
    scheme, people = facts.scheme, facts.people
    yield (
        f"The {scheme.unit}s of {counted(len(facts.papers), 'paper')} were labelled with the "
        f"{len(scheme.labels)}-label scheme “{scheme.title or scheme.name}”, and the corpus was "
        f"compiled with Annotator {release.product_version}."
    )
    if not people:
        return
    total = sum(person.labels for person in people)
    shares = f"{counted(total, 'label')} came from {counted(len(people), 'annotator')}"
    if len(people) <= _MOST_NAMED:
        yield f"In all, {shares}: {'; '.join(map(_share, people))}."
    else:
        least, most = min(x.labels for x in people), max(x.labels for x in people)
        yield f"In all, {shares}, who gave {least:,} to {most:,} each ({_conditions(*people)})."
    if simulated := [person.name for person in people if person.simulated]:
        yield f"The labels of {listed(simulated)} were simulated by a program, not given by people."
    if any(person.blind for person in people):
        yield "Blind labels were given without sight of a model's suggestions or of others' labels."
    if assisted := sum(person.assisted for person in people):
        accepted, bulk = sum(x.accepted + x.bulk for x in people), sum(x.bulk for x in people)
        yield (
            f"Of the {counted(assisted, 'label')} given with a model's suggestions on offer, "
            f"{accepted:,} accepted the suggestion"
            + f", {bulk:,} of them in bulk" * bool(bulk)
            + "."
        )
    if imported := sum(person.imported for person in people):
        yield (
            f"For the {counted(imported, 'label')} imported from files, these conditions are as "
            "declared on import."
        )
    if len(used := facts.guidelines_used) > 1:
        yield f"The guideline was revised during the work (versions {used[0]} to {used[-1]})."
    if facts.practised:
        yield f"Of the annotators, {facts.practised:,} also did practice papers with known answers."


def _share(person: Contribution) -> str:
    papers = counted(person.papers, "paper")
    return f"{person.name} gave {person.labels:,} in {papers} ({_conditions(person)})"


def _conditions(*people: Contribution) -> str:
    counts = {
        "blind": sum(person.blind for person in people),
        "assisted": sum(person.assisted for person in people),
        "not known to be blind": sum(person.other for person in people),
    }
    given = {name: count for name, count in counts.items() if count}
    if len(given) == 1:
        return next(iter(given))
    return ", ".join(f"{count:,} {name}" for name, count in given.items())


def _kappa(kappa: Kappa, unit: str) -> str:
    return f"K = {kappa.value} on {counted(kappa.items, unit)}"


def _agreement(release: ReleaseFacts, facts: SchemeFacts) -> Iterator[str]:
    unit = facts.scheme.unit
    if agreement := facts.agreement:
        yield from _headline(release, agreement, unit)
    elif facts.people:
        yield f"Agreement between annotators could not be measured. {facts.undefined}"
    else:
        yield "No individual annotator's labels were recorded, so agreement was not measured."
    for old, new, count in facts.merges:
        yield (
            f"The label {old} was merged into {new} during the study."
            if new
            else f"The label {old} was withdrawn, and its {counted(count, 'use')} cleared."
        )
    if agreement:
        if agreement.merged:
            yield f"After merging, K = {agreement.merged.value}."
        if groups := [f"{x.value} for “{name}”" for name, x in agreement.groupings.items()]:
            yield f"With the labels grouped, K was {listed(groups)}."
        if agreement.assisted:
            yield (
                "Labels that were not blind are kept out of these figures; among themselves they "
                f"gave {_kappa(agreement.assisted, unit)}."
            )
    if facts.stability:
        yield (
            "Annotators who labelled papers a second time agreed with themselves at "
            f"{_kappa(facts.stability, unit)}."
        )
        if not facts.repeated_blind:
            yield "It is not known that their first labels were hidden from them."


def _headline(release: ReleaseFacts, agreement: Agreement, unit: str) -> Iterator[str]:
    kappa, which = agreement.kappa, "blind labels" if agreement.independent else "labels"
    interval = f", with a 95% interval of {kappa.interval}" if kappa.interval else ""
    method = " (leave-one-paper-out jackknife)" if kappa.interval else ""
    yield (
        f"On the {counted(kappa.items, unit)} in {counted(kappa.papers, 'paper')} that had two or "
        f"more {which}, Fleiss' kappa before any merging of labels was {agreement.statement}"
        f"{interval}{method}; observed agreement was {agreement.observed} and Krippendorff's "
        f"alpha {agreement.alpha}."
    )
    if kappa.interval and agreement.has_few_papers:
        yield "With so few papers, the interval tends to be too narrow."
    if not agreement.independent:
        yield (
            f"No {unit} had two blind labels, so this figure is not known to be independent and "
            "may overstate reliability."
        )
    elif agreement.sampled_papers:
        some = f"Of those papers, {agreement.sampled_papers:,}"
        drawn = "Those papers" if agreement.sampled_papers == kappa.papers else some
        yield f"{drawn} had been drawn at random for this purpose (seed {release.plan_seed})."


def _gold(facts: SchemeFacts) -> Iterator[str]:
    gold, unit = facts.gold, facts.scheme.unit
    ways = [f"{gold.bases[basis]:,} {_BASES[basis]}" for basis in facts.rule if gold.bases[basis]]
    if ways:
        how = listed(ways) if len(ways) > 1 else f"each {_BASES[gold.bases.most_common()[0][0]]}"
        yield f"Gold labels were settled for {counted(gold.units, unit)}: {how}."
    if facts.adjudicators:
        names = {person.name for person in facts.people}
        judges = [name + " (also an annotator)" * (name in names) for name in facts.adjudicators]
        yield f"Adjudication was by {listed(judges)}."
    without = {
        "on which annotators still differed": gold.disputed,
        "that only one person had labelled": gold.unchecked,
        "that nobody had labelled": gold.unlabelled,
    }
    if phrases := [f"{counted(count, unit)} {why}" for why, count in without.items() if count]:
        yield f"In these papers there is no gold label for {listed(phrases)}."
    if facts.untouched_papers:
        others = counted(facts.untouched_papers, "other paper")
        yield f"Nobody had labelled the {unit}s of {others}."
    if gold.not_handed_in:
        yield f"The counts include {counted(gold.not_handed_in, 'label')} not yet handed in."


def _exclusions(release: ReleaseFacts, facts: SchemeFacts) -> Iterator[str]:
    said = []
    if release.without_annotators:
        said.append(f"The labels of {listed(release.without_annotators)} were excluded.")
    if papers := release.excluded_papers:
        some = _reasons(papers) if len(papers) <= _MOST_NAMED else "the data card lists them"
        said.append(f"We excluded {counted(len(papers), 'paper')} ({some}).")
    if release.not_chosen:
        facets = [f"the {key} “{value}”" for key, value in release.chosen_by.items()]
        said.append(
            f"The release leaves out {counted(release.not_chosen, 'further paper')}"
            + f", keeping those with {listed(facets)}" * bool(facets)
            + "."
        )
    yield from said or ["No annotator or paper was excluded."]
    if facts.agreement and (everyone := facts.agreement.everyone):
        yield (
            "With every annotator and every paper still in the project's corpus, "
            f"{_kappa(everyone, facts.scheme.unit)}."
        )
    if aside := [counted(n, f"{x} paper") for x, n in sorted(release.set_aside.items())]:
        yield f"None of the figures counts the {listed(aside)}."


def _reasons(papers: Mapping[str, str]) -> str:
    return "; ".join(f"{key}: {reason}" if reason else key for key, reason in papers.items())
