"""A methods paragraph for a paper. A sentence appears only where its facts were recorded."""

from collections import Counter
from collections.abc import Iterator, Mapping

from annotator.domain.prediction import LEARNER, LEARNER_WITH
from annotator.domain.wording import counted, listed, percent
from annotator.exporters.release.facts import (
    Agreement,
    Contribution,
    Kappa,
    ReleaseFacts,
    SchemeFacts,
)
from annotator.exporters.release.scope import estimator, scope_and_sample
from annotator.exporters.summary import papers_by_purpose

_MOST_NAMED = 8
_BASES = {
    "adjudicated": "by adjudication",
    "imported": "imported from an existing corpus",
    "unanimous": "by the unanimous choice of two or more annotators",
    "majority": "by majority",
    "single": "from one annotator's label",
}


def methods(release: ReleaseFacts, facts: SchemeFacts) -> str:
    sentences = (
        *scope_and_sample(release, facts),
        *_labelling(release, facts),
        *_circumstances(facts),
        *_agreement(release, facts),
        *_gold(facts),
        *estimator(facts),
        *_exclusions(release, facts),
    )
    return " ".join(sentences)


def _form(number: int, singular: str, plural: str) -> str:
    return singular if number == 1 else plural


def _labelling(release: ReleaseFacts, facts: SchemeFacts) -> Iterator[str]:
    scheme, people, gold = facts.scheme, facts.people, facts.gold
    papers, title = counted(len(facts.papers), "paper"), f"“{scheme.title or scheme.name}”"
    if not facts.papers:
        yield f"This release has no labels in the scheme {title}."
        return
    labelled = gold.units + gold.disputed + gold.unchecked + gold.only_later_round
    labelled += gold.only_left_out
    units = _form(labelled, f"one {scheme.unit}", f"{scheme.unit}s")
    which = f"The {units} of {papers} {_form(labelled, 'was', 'were')}"
    if facts.coverage:
        which = f"In {papers}, {counted(labelled, scheme.unit)} {_form(labelled, 'was', 'were')}"
    elif gold.unlabelled:
        total = counted(labelled + gold.unlabelled, scheme.unit)
        which = f"Of the {total} of {papers}, {counted(labelled, 'was', 'were')}"
    named = f"{len(scheme.labels)}-label scheme {title}"
    if facts.version > 1:
        named = f"scheme {title}, whose last version has {counted(len(scheme.labels), 'label')}"
    yield (
        f"{which} labelled with the {named}, and the corpus was compiled with Annotator "
        f"{release.product_version}."
    )
    if scheme.multiple:
        yield (
            f"A {scheme.unit} could have several labels, so a “label” below is the whole set that "
            "it was given."
        )
    if people:
        noun = "first-round label" if facts.later_labels else "label"
        total = counted(sum(person.labels for person in people), noun)
        shares = f"In this release, {total} came from {counted(len(people), 'annotator')}"
        if len(people) <= _MOST_NAMED:
            yield f"{shares}: {'; '.join(map(_share, people))}."
        else:
            least, most = min(x.labels for x in people), max(x.labels for x in people)
            yield f"{shares}, who gave {least:,} to {most:,} each ({_conditions(*people)})."
    if facts.later_labels:
        later = counted(facts.later_labels, "more label")
        yield f"Later rounds, which only test people's agreement with themselves, gave {later}."
    if facts.simulated:
        names = listed(facts.simulated)
        yield f"The labels of {names} were simulated by a program, not given by people."


def _circumstances(facts: SchemeFacts) -> Iterator[str]:
    people, unit = facts.people, facts.scheme.unit
    if any(person.blind for person in people):
        yield "Blind labels were given without sight of a model's suggestions or of others' labels."
    yield from _suggestions(people)
    yield from _suggesters(facts.suggesters)
    if imported := sum(person.imported for person in people):
        yield (
            f"For the {counted(imported, 'label')} imported from files, whether they were blind "
            "is as declared on import."
        )
    if revised := sum(person.revised for person in people):
        yield (
            f"{counted(revised, 'blind label was', 'blind labels were')} changed or cleared after "
            "blindness had ended, and a person's last label counts towards the final one."
        )
    if queued := sum(person.queued for person in people):
        labels = counted(queued, "label was", "labels were")
        units = _form(queued, f"a single {unit}", f"single {unit}s")
        yield f"{labels} given to {units} that the model picked (active learning)."
    if taken_back := sum(person.taken_back for person in people):
        yield (
            f"Work that was taken from its annotator before it was handed in gave "
            f"{counted(taken_back, 'label')}."
        )
    if facts.incomplete_papers:
        papers = counted(facts.incomplete_papers, "paper")
        asked = " that was asked for" * bool(facts.coverage)
        yield f"In {papers}, work that was handed in does not cover every {unit}{asked}."
    if len(used := facts.guidelines_used) > 1:
        yield f"Labels were given under versions {used[0]} to {used[-1]} of the guideline."
    if facts.practised:
        who = _form(len(people), "The annotator", f"Of the annotators, {facts.practised:,}")
        yield f"{who} also did practice with known answers."


def _suggestions(people: list[Contribution]) -> Iterator[str]:
    if not (assisted := sum(person.assisted for person in people)):
        return
    labels = f"{counted(assisted, 'label')} given with suggestions switched on"
    if not (shown := sum(person.shown for person in people)):
        yield f"No suggestion is recorded as having been on screen for the {labels}."
        return
    same, bulk = sum(x.same_as_shown for x in people), sum(x.bulk for x in people)
    some = f"{shown:,} of " * (shown < assisted)
    cases = _form(shown, f"{same} of 1", f"{same:,} of these")
    yield (
        f"A model's suggestion was on screen for {some}the {labels}, and the label equalled the "
        f"suggestion shown in {cases} ({percent(same / shown)})"
        + f", including {bulk:,} accepted in bulk" * bool(bulk)
        + "."
    )


def _suggesters(counts: Counter[str]) -> Iterator[str]:
    if counts.keys() <= {LEARNER}:
        return

    def whose(name: str) -> str:
        if name.startswith(LEARNER_WITH):
            models = name.removeprefix(LEARNER_WITH)
            return f"Annotator's own model, which had the predictions of {models},"
        return "Annotator's own model alone" if name == LEARNER else f"the model “{name}”"

    shares = [f"from {whose(name)} for {counted(n, 'label')}" for name, n in counts.most_common()]
    yield f"The suggestion on screen came {listed(shares)}."
    yield "A suggestion became a label only where an annotator took it."


def _share(person: Contribution) -> str:
    papers = counted(person.papers, "paper")
    return f"{person.name} gave {person.labels:,} in {papers} ({_conditions(person)})"


def _conditions(*people: Contribution) -> str:
    counts = {
        "blind": sum(person.blind for person in people),
        "with suggestions": sum(person.assisted for person in people),
        "not known to be blind": sum(person.other for person in people),
    }
    given = {name: count for name, count in counts.items() if count}
    if len(given) == 1:
        return next(iter(given))
    return ", ".join(f"{count:,} {name}" for name, count in given.items())


def _kappa(kappa: Kappa, unit: str) -> str:
    return f"{kappa.name} = {kappa.value} on {counted(kappa.items, unit)}"


def _agreement(release: ReleaseFacts, facts: SchemeFacts) -> Iterator[str]:
    unit = facts.scheme.unit
    if agreement := facts.agreement:
        yield from _headline(agreement, unit, facts.scheme.multiple)
        if agreement.kappa.independent:
            yield from _sampling(release, agreement, narrowed=bool(facts.coverage))
    elif facts.people:
        yield f"Agreement between annotators could not be measured. {facts.undefined}"
    else:
        yield "This release has no annotator's first-round labels, so agreement was not measured."
    if agreement and agreement.labels:
        each = [f"{value} for {name}" for name, value in agreement.labels.items()]
        yield f"With each label taken as present or absent, Fleiss' kappa was {listed(each)}."
    for old, new, count in facts.merges:
        yield (
            f"The label {old} was merged into {new} during the study."
            if new
            else f"The label {old} was withdrawn, and its {counted(count, 'use')} in the "
            "project cleared."
        )
    if agreement:
        if agreement.merged:
            yield f"After merging, {agreement.merged.name} = {agreement.merged.value}."
        if agreement.merged and agreement.after_merge:
            yield (
                f"Of the blind labels, {agreement.after_merge:,} came after a merge, when the "
                "merged label could no longer be chosen. Only the figure after merging compares "
                "them fairly with earlier ones."
            )
        if groups := [f"{x.value} for “{name}”" for name, x in agreement.groupings.items()]:
            yield f"With the labels grouped, {agreement.kappa.name} was {listed(groups)}."
        if agreement.assisted:
            yield (
                "Labels that were not blind are kept out of these figures; among themselves they "
                f"gave {_kappa(agreement.assisted, unit)}."
            )
    if facts.stability:
        yield (
            f"Where {counted(facts.stability.papers, 'paper was', 'papers were')} labelled a "
            "second time, whoever did so agreed with themselves at "
            f"{_kappa(facts.stability, unit)}."
        )
        if not facts.stability.independent:
            yield "It is not known that their first labels were hidden from them."


def _headline(agreement: Agreement, unit: str, multiple: bool) -> Iterator[str]:
    kappa = agreement.kappa
    which = "blind " * kappa.independent + ("sets of labels" if multiple else "labels")
    name, figure = "Fleiss' kappa", agreement.statement
    others = (
        f"observed agreement was {agreement.observed} and Krippendorff's alpha {agreement.alpha}"
    )
    if multiple:
        name = "Krippendorff's alpha with the MASI distance"
        figure = f"{kappa.value} (n = {figure.partition('n = ')[2]}"
        others = f"observed agreement on the whole set was {agreement.observed}"
    if agreement.merged:
        name += (
            ", for the labels as they were given,"
            if agreement.after_merge
            else " before any merging"
        )
    interval = f", with a 95% interval of {kappa.interval}" if kappa.interval else ""
    method = " (leave-one-paper-out jackknife)" if kappa.interval else ""
    yield (
        f"On the {counted(kappa.items, unit)} in {counted(kappa.papers, 'paper')} that "
        f"{_form(kappa.items, 'has', 'have')} two or "
        f"more {which} in this release, {name} was "
        f"{figure}{interval}{method}; {others}."
    )
    if not kappa.interval:
        yield "The papers were too few or too alike for an interval."
    elif agreement.has_few_papers:
        yield "With so few papers, the interval tends to be too narrow."
    if not kappa.independent:
        yield (
            f"No {unit} in this release has two blind labels, so this figure is not known to be "
            "independent and may overstate reliability."
        )


def _sampling(release: ReleaseFacts, agreement: Agreement, narrowed: bool) -> Iterator[str]:
    draw, papers = agreement.draw, agreement.kappa.papers
    those = _form(papers, "that paper", "those papers")
    if release.filtered.not_picked or release.filtered.included:
        if draw.unused or draw.used < papers:
            picked = _form(release.paper_count, "paper was", "papers were")
            verb = _form(papers, "is", "are")
            yield f"The release's {picked} picked by hand, so {those} {verb} no random sample."
        return
    if not draw.used:
        return
    drawn = those.capitalize() if draw.used == papers else f"Of those papers, {draw.used:,}"
    first = "imported that had anything to label" if narrowed else "imported"
    yield (
        f"{drawn} had been drawn at random for this purpose (seed {release.plan_seed}). The first "
        f"paper {first} was left out of the draw, as Annotator keeps it for a first try with "
        "suggestions."
    )
    if draw.unused:
        yield f"The figure lacks {counted(draw.unused, 'other paper')} of that sample."
    if draw.kept_out:
        yield (
            f"The sample is not the seed's alone: we had excluded, set aside or given out with "
            f"suggestions {counted(draw.kept_out, 'paper')} that it would have drawn."
        )


def _gold(facts: SchemeFacts) -> Iterator[str]:
    gold, unit = facts.gold, facts.scheme.unit
    ways = [f"{gold.bases[basis]:,} {_BASES[basis]}" for basis in facts.rule if gold.bases[basis]]
    if ways:
        only = _form(gold.units, "", "each ") + _BASES[gold.bases.most_common()[0][0]]
        how = listed(ways) if len(ways) > 1 else only
        yield f"The corpus has a final label for {counted(gold.units, unit)}: {how}."
    if facts.adjudicators:
        judges = [x + " (also an annotator)" * also for x, also in facts.adjudicators.items()]
        yield f"Adjudication was by {listed(judges)}."
    without = {
        "on which annotators still differed": gold.disputed,
        "with only one annotator's label in this release": gold.unchecked,
        "labelled only in a later round": gold.only_later_round,
        "labelled only by excluded annotators": gold.only_left_out,
        "that remained unlabelled": gold.unlabelled,
    }
    if phrases := [f"{counted(count, unit)} {why}" for why, count in without.items() if count]:
        these = _form(len(facts.papers), "this paper", "these papers")
        yield f"In {these} there is no final label for {listed(phrases)}."
    if facts.untouched_papers:
        others = counted(facts.untouched_papers, "other paper")
        yield f"Nobody had labelled the {unit}s of {others}."
    if facts.emptied_papers:
        others = counted(facts.emptied_papers, "other paper")
        yield f"No label was left in {others} where work had begun."
    if gold.not_handed_in:
        yield f"The counts include {counted(gold.not_handed_in, 'label')} not yet handed in."


def _exclusions(release: ReleaseFacts, facts: SchemeFacts) -> Iterator[str]:
    filtered, released = release.filtered, _form(release.paper_count, "paper", "papers")
    if filtered.annotators:
        yield f"The labels of {listed(filtered.annotators)} were excluded."
    if papers := release.excluded_papers:
        some = _reasons(papers) if len(papers) <= _MOST_NAMED else "the data card lists them"
        yield f"We excluded {counted(len(papers), 'paper')} ({some})."
    if facts.left_out_labels:
        alone = f", including all those of {counted(facts.left_out_papers, 'further paper')}"
        if facts.left_out_labels == 1:
            alone = ", the only one of 1 further paper"
        labels = counted(facts.left_out_labels, "label")
        yield f"Excluding annotators took away {labels}{alone * bool(facts.left_out_papers)}."
    if filtered.not_picked:
        further = counted(filtered.not_picked, "further paper")
        yield f"We picked the release's {released} by hand, leaving out {further}."
    if filtered.not_matching:
        further = counted(filtered.not_matching, "further paper")
        facets = [
            "a certain value of unpublished metadata"
            if key.lower() in release.withheld_columns
            else f"the {key} “{value}”"
            for key, value in filtered.metadata.items()
        ]
        kept = _form(release.paper_count, "the one", "those")
        yield f"The release leaves out {further}, keeping {kept} with {listed(facets)}."
    if not (filtered.annotators or papers or filtered.not_chosen):
        within = " in the scope" * bool(facts.coverage and facts.coverage.papers_without)
        yield f"No annotator or paper{within} was excluded."
    if sections := release.excluded_sections.total():
        parts = counted(sections, "section")
        yield f"We excluded {parts} of the released {released} from labelling."
    if filtered.included:
        added = listed(papers_by_purpose(filtered.included))
        yield f"We added {added}, whose labels count here like any others."
    if everyone := facts.everyone:
        doubt = ", which is not known to be independent" * (not everyone.independent)
        yield (
            "With every annotator and every paper still in the project's corpus, "
            f"{_kappa(everyone, facts.scheme.unit)}{doubt}."
        )
    aside = {purpose: n for purpose, n in filtered.set_aside.items() if purpose != "excluded"}
    if aside:
        other = "other " * bool(filtered.included)
        yield f"None of the figures counts the {other}{listed(papers_by_purpose(aside))}."


def _reasons(papers: Mapping[str, str]) -> str:
    return "; ".join(f"{key}: {reason}" if reason else key for key, reason in papers.items())
