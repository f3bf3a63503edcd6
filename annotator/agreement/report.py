"""The agreement report of a project or a table, as values that JSON can hold."""

from collections import Counter
from typing import Any

import numpy as np

from annotator.agreement import annotators, labels, slices, wording
from annotator.agreement import coefficients as co
from annotator.agreement.assistance import assistance
from annotator.agreement.coefficients import Tally
from annotator.agreement.evidence import evidence_overlap
from annotator.agreement.filters import NO_FILTERS, Filters
from annotator.agreement.published import published
from annotator.agreement.sample import Sample, headline_sample, left_out, pilot_sample
from annotator.agreement.stability import stability
from annotator.agreement.study import NONE, Study, project_study, table_study
from annotator.domain.rating import RatingTable
from annotator.domain.scope import usual_spellings
from annotator.domain.snapshot import Snapshot
from annotator.domain.wording import counted

FEW_PAPERS = 10
MOST_CHOICES = 100

Report = dict[str, Any]

LONE_ANNOTATOR = (
    "Only one person has labelled, so only stability can be measured: "
    "their agreement with themselves in a second round."
)
_WITHHELD = (
    "The papers that you are still labelling blind are left out, and the rest have nothing to "
    "compare yet."
)


def project_report(
    snapshot: Snapshot, *, grouping: str | None = None, filters: Filters = NO_FILTERS
) -> Report:
    return study_report(project_study(snapshot), grouping=grouping, filters=filters)


def table_report(table: RatingTable, *, filters: Filters = NO_FILTERS) -> Report:
    return study_report(table_study(table), filters=filters)


def study_report(
    whole: Study, *, grouping: str | None = None, filters: Filters = NO_FILTERS
) -> Report:
    """docs/statistics.md describes every key."""
    study = whole.grouped(grouping)
    sample = headline_sample(study, filters)
    rows = sample.rows
    tally = co.tally_rows(study, rows)
    listed = annotators.busiest(study, rows)
    pairs, overlapping = annotators.pairs(study, listed)
    report = _headline(study, sample, tally) | {
        "krippendorff_alpha": co.krippendorff_alpha(tally),
        "gwet_ac1": co.gwet_ac1(tally),
        "scheme": study.scheme.name if study.scheme else None,
        "unit": study.unit,
        "grouping": grouping,
        "filters": filters.describe(),
        "unfiltered": study_report(whole) if grouping or filters.describe() else None,
        "published": published(study, grouping),
        "used": _used(sample, tally),
        "left_out": left_out(study, sample),
        "interval_method": _interval_method(tally),
        "pairs": pairs,
        "pairs_not_shown": overlapping - len(pairs),
        "labels": labels.by_label(study, tally),
        "confusion": None if study.multiple else labels.confusion(study, tally),
        "merges": [] if study.multiple else labels.merges(study, tally),
        "by_annotator": annotators.by_annotator(study, listed, tally),
        "by_paper": slices.by_paper(study, tally),
        "by_period": slices.summarise_parts("period", slices.periods(study, rows, tally), tally),
        "by_guideline": slices.summarise_parts(
            "guideline", slices.guideline_versions(study, rows, tally), tally
        ),
        "groupings": _groupings(whole, filters),
        "evidence": evidence_overlap(study, rows),
        "stability": stability(study, filters),
        "assistance": assistance(study, filters),
        "pilot": _pilot(study, filters),
        "choices": _choices(study),
    }
    return report | {"warnings": _warnings(study, report)}


def headline(study: Study) -> Report:
    """The overall figure alone, which names no label, paper or person."""
    return _headline(study, headline_sample(study, NO_FILTERS))


def _headline(study: Study, sample: Sample, tally: Tally | None = None) -> Report:
    tally = co.tally_rows(study, sample.rows) if tally is None else tally
    summary = co.summarise(tally)
    people = int(np.count_nonzero(np.bincount(sample.rows["annotator"])))
    in_use = int(np.count_nonzero(study.by_single(tally.counts).sum(axis=0)))
    categories = len(study.singles) if study.scheme else in_use
    return {
        "statement": "The details are hidden"
        if study.withholds and not len(tally)
        else wording.statement(summary, categories, people),
        "meaning": _meaning(study, sample, summary),
        "independent": sample.independent,
        "categories": categories,
        "annotators": people,
    } | summary


def _meaning(study: Study, sample: Sample, summary: Report) -> str:
    if study.withholds and not len(sample.rows):
        return _WITHHELD
    if len(study.annotators) == 1:
        return LONE_ANNOTATOR
    if not len(sample.rows) and sample.dropped["filtered"].any():
        return f"No {study.unit} has two labels that pass the filters."
    name, cluster = "alpha" if study.multiple else "K", "paper" if summary["papers"] else "item"
    return wording.meaning(wording.main_figure(summary), name, cluster)


def _pilot(study: Study, filters: Filters) -> Report | None:
    if not any(paper.pilot for paper in study.papers):
        return None
    return _headline(study, pilot_sample(study, filters))


def _groupings(study: Study, filters: Filters) -> dict[str, Report]:
    result = {}
    for name in study.scheme.groupings if study.scheme else ():
        grouped = study.grouped(name)
        figure = _headline(grouped, headline_sample(grouped, filters))
        result[name] = figure | {"published": published(study, name)}
    return result


def _used(sample: Sample, tally: Tally) -> dict[str, Any]:
    sizes = tally.sizes if len(tally) else np.zeros(1)
    return {
        "labels": len(sample.rows),
        "not_handed_in": int(np.count_nonzero(~sample.rows["handed_in"])),
        "as_they_stood": int(np.count_nonzero(sample.rows["superseded"])),
        "differing_items": int(np.count_nonzero(tally.agreement < 1)),
        "labels_an_item": [int(sizes.min()), int(sizes.max())],
    }


def _interval_method(tally: Tally) -> dict[str, Any]:
    return {
        "level": 0.95,
        "leaves_out": "papers" if tally.paper_count else "items",
        "items_without_paper": int(np.count_nonzero(tally.papers == NONE)),
    }


def _choices(study: Study) -> dict[str, Any]:
    """What there is to filter by. Of headings and metadata, the commonest."""
    places = np.unique(study.items["paper"].astype(np.int64) << 32 | study.items["section"])
    found = (study.sections[place & 0xFFFFFFFF] for place in places[places >= 0].tolist())
    sections = Counter(title for path in found for title in path)
    metadata: dict[str, list[str]] = {}
    for paper in study.papers:
        for key, value in paper.metadata.items():
            metadata.setdefault(key, []).append(value)
    return {
        "annotators": study.annotators,
        "papers": dict(sorted((paper.id, paper.title) for paper in study.papers)),
        "sections": [title for title, _ in sections.most_common(MOST_CHOICES)],
        "metadata": {
            key: sorted(x for x, _ in Counter(usual_spellings(values)).most_common(MOST_CHOICES))
            for key, values in sorted(metadata.items())
        },
        "dated": bool((study.rows["day"] != NONE).any()),
    }


def _warnings(study: Study, report: Report) -> list[str]:
    warnings = list(study.warnings)
    if not report["items"]:
        return warnings
    if not report["independent"]:
        cause = (
            f"no {study.unit} has two blind labels, so this figure uses all first-round labels"
            if study.blindness_known
            else "the table has no “blind” column to say how its labels were given"
        )
        warnings.append(
            f"Not known to be independent: {cause}. "
            "People who see the same suggestions, or each other's labels, agree for that reason."
        )
    if unfinished := report["used"]["not_handed_in"]:
        warnings.append(
            f"Includes {counted(unfinished, 'label')} not yet handed in, "
            "so the figure may still change."
        )
    papers, loose = report["papers"], report["interval_method"]["items_without_paper"]
    if not papers:
        warnings.append(
            "No papers are named, so intervals leave out one item at a time. If the items come "
            "from a few texts, that makes them too narrow: add a “document” column."
        )
    elif loose:
        warnings.append(
            f"For the intervals, {counted(loose, 'item')} with no document each counted as a paper."
        )
    if 0 < papers < FEW_PAPERS:
        rough = f" With fewer than {FEW_PAPERS}, intervals are rough and tend to be too narrow."
        warnings.append(
            f"The figure rests on only {counted(papers, 'paper')}."
            + (rough if wording.interval(wording.main_figure(report)) else "")
        )
    if len(report["by_annotator"]) < report["annotators"]:
        warnings.append(
            f"Every label counts in the figures, but only the {annotators.MOST_ANNOTATORS:,} "
            "busiest annotators are listed singly and in pairs."
        )
    return warnings
