"""What a release says of a scheme's scope, its sample, and how shares are worked out."""

from collections.abc import Container, Iterator
from dataclasses import asdict

from annotator.domain.scope import PERIOD, Scope
from annotator.domain.section_kinds import kind_named
from annotator.domain.wording import counted, listed
from annotator.exporters.coverage import Coverage, Drawn
from annotator.exporters.release.facts import ReleaseFacts, SchemeFacts

_MOST_STRATA_NAMED = 8


def scope_and_sample(release: ReleaseFacts, facts: SchemeFacts) -> Iterator[str]:
    if not (coverage := facts.coverage):
        return
    unit = facts.scheme.unit
    if not coverage.scope.takes_all:
        yield from _scope(coverage, unit, release.withheld_columns)
    if sample := coverage.sample:
        yield from _sample(coverage, sample, unit)


def estimator(facts: SchemeFacts) -> Iterator[str]:
    if not (coverage := facts.coverage):
        return
    if facts.covers_scope:
        yield (
            "The labels' shares are counted, not estimated, and their 95% intervals come from a "
            "leave-one-paper-out jackknife."
        )
    elif sample := coverage.sample:
        yield (
            "The labels' shares are estimated from the sample by the survey regression estimator "
            "(prediction-powered inference), which corrects the sample's shares by a model's "
            "out-of-fold probabilities, and without a useful model leaves them as they are."
        )
        strata = ", summed over the strata with their weights" * (len(sample.strata) > 1)
        yield (
            "Their 95% intervals are Wilson's at the effective sample size, from the residuals' "
            f"variance with the finite-population correction{strata}."
        )
        if outside := facts.gold.units - facts.gold.drawn:
            units = counted(outside, f"labelled {facts.scheme.unit}")
            yield f"No estimate uses the {units} outside the sample."


def for_manifest(release: ReleaseFacts, facts: SchemeFacts) -> dict[str, object]:
    """Nothing where the scheme takes everything."""
    if not (coverage := facts.coverage):
        return {}
    sample = coverage.sample
    return {
        "scope": {
            "limits": list(_limits(coverage.scope, facts.scheme.unit, release.withheld_columns)),
            "units": coverage.units,
            "papers": coverage.papers,
            "corrected_papers": coverage.corrected,
            "hidden_labels": coverage.hidden_labels,
        },
        "sample": sample
        and {
            "size": sample.size,
            "seed": sample.seed,
            "by": sample.by or None,
            "strata": [asdict(each) | {"weight": each.weight} for each in sample.strata.values()],
        },
    }


def _scope(coverage: Coverage, unit: str, withheld: Container[str]) -> Iterator[str]:
    limits = ", ".join(_limits(coverage.scope, unit, withheld))
    size = f"{counted(coverage.units, unit)} in {counted(coverage.papers, 'paper')}"
    yield f"The scope was the {unit}s {limits}: {size}." if limits else f"The scope was {size}."
    if coverage.corrected:
        yield f"We corrected the scope of {counted(coverage.corrected, 'paper')} individually."
    if coverage.papers_without:
        yield f"The scope takes nothing of {counted(coverage.papers_without, 'other paper')}."
    if coverage.hidden_labels:
        labels = counted(coverage.hidden_labels, "label")
        yield f"The release leaves out {labels} outside the scope."


def _limits(scope: Scope, unit: str, withheld: Container[str]) -> Iterator[str]:
    """Phrases that can follow “the sentences” or “the citations”."""
    works = " or ".join(work.name for work in scope.works)
    if unit == "citation":
        yield from [f"of {works}"] * bool(works)
        yield from ["that are formal rather than bare names"] * scope.formal_only
    elif works or scope.formal_only:
        yield f"with a {'formal ' * scope.formal_only}citation" + f" of {works}" * bool(works)
    if scope.sections:
        yield "in " + " or ".join(map(_section, scope.sections))
    if scope.metadata:
        facets = [
            "certain values of unpublished metadata"
            if column in withheld
            else f"the {_column(column)} " + " or ".join(f"“{value}”" for value in values)
            for column, values in scope.metadata.items()
        ]
        yield f"in papers with {listed(list(dict.fromkeys(facets)))}"


def _section(name: str) -> str:
    kind = kind_named(name)
    return f"the {kind}" if kind else f"sections with “{name}” in their heading"


def _column(column: str) -> str:
    return f"{column.removeprefix(PERIOD)}-year period" if column.startswith(PERIOD) else column


def _sample(coverage: Coverage, sample: Drawn, unit: str) -> Iterator[str]:
    whose = "corpus's" if coverage.scope.takes_all else "scope's"
    drawn = f"{sample.size:,} of the {whose} {counted(coverage.units, unit)}"
    if sample.by == "":
        yield f"We drew a simple random sample of {drawn} (seed {sample.seed})."
        return
    column = _column(sample.by) if sample.by else "a column of unpublished metadata"
    strata = counted(len(sample.strata), "stratum", "strata")
    if len(sample.strata) <= _MOST_STRATA_NAMED:
        sizes = (f"{x.name}: {x.drawn:,} of {x.units:,}" for x in sample.strata.values())
        strata += f" ({'; '.join(sizes)})"
    yield f"We drew a random sample of {drawn} (seed {sample.seed}), by {column} in {strata}."
