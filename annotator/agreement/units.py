"""The sentences or citations behind one number of a report, with everyone's labels."""

from typing import Any

import numpy as np

from annotator.agreement import assistance, slices
from annotator.agreement import coefficients as co
from annotator.agreement.evidence import overlaps
from annotator.agreement.filters import LEFT_OUT, NO_FILTERS, Filters, Selection
from annotator.agreement.sample import find, headline_sample, pilot_sample
from annotator.agreement.stability import repeats
from annotator.agreement.study import NONE, Array, EvidenceWords, Study
from annotator.domain.paging import page_of


def units_behind(
    whole: Study,
    selection: Selection,
    *,
    grouping: str | None = None,
    filters: Filters = NO_FILTERS,
    page: int = 1,
) -> dict[str, Any]:
    """One page of the selected units, in reading order."""
    study = whole.grouped(selection.grouping or grouping)
    rows = _view(study, selection, filters)
    items = _select(study, rows, selection) if selection.compares else np.unique(rows["item"])
    shown = page_of(items.tolist(), max(page, 1))
    rows = rows.compress(np.isin(rows["item"], shown))
    rows = rows.take(np.lexsort((rows["round"], rows["annotator"])))
    return {
        "unit": study.unit,
        "total": shown.total,
        "page": shown.number,
        "pages": shown.last,
        "units": [_unit(study, item, rows.compress(rows["item"] == item)) for item in shown],
    }


def _view(study: Study, selection: Selection, filters: Filters) -> Array:
    """The labels that the selection's part of the report is about."""
    if selection.view == "pilot":
        return pilot_sample(study, filters).rows
    if selection.view == "stability":
        return _repeated(study, selection, filters)
    if selection.view in ("headline", "evidence"):
        return headline_sample(study, filters).rows
    if selection.view in LEFT_OUT:
        dropped = headline_sample(study, filters).dropped.get(selection.view)
        return study.rows[:0] if dropped is None else study.rows.compress(dropped)
    given = assistance.conditions(study, filters)
    if selection.view in ("blind", "assisted"):
        rows = given.blind if selection.view == "blind" else given.assisted
        return _on(rows, co.tally_rows(study, rows).items)
    if selection.view == "mixed":
        items = assistance.mixed_tally(study, given).items
    else:
        items = assistance.suggested(study, given)[selection.view]["item"]
    return _on(np.concatenate((given.blind, given.assisted)), items)


def _repeated(study: Study, selection: Selection, filters: Filters) -> Array:
    found = repeats(study, filters)
    keep = np.ones(len(found.later), bool)
    if selection.annotators:
        people = find("annotator", selection.annotators, study.annotators)
        keep &= np.isin(found.later["annotator"], people)
    if selection.round:
        keep &= found.later["round"] == selection.round
    if selection.differing:
        keep &= found.first["label"] != found.later["label"]
    return np.concatenate((np.unique(found.first[keep]), found.later[keep]))


def _on(rows: Array, items: Array) -> Array:
    return rows.compress(np.isin(rows["item"], items))


def _select(study: Study, rows: Array, selection: Selection) -> Array:
    tally = co.tally_rows(study, rows)
    keep = np.ones(len(tally), bool)
    labels = find("label", selection.labels, study.singles)
    people = find("annotator", selection.annotators, study.annotators)
    theirs = rows.compress(np.isin(rows["annotator"], people)) if people else rows
    for person in people:
        keep &= np.isin(tally.items, theirs["item"][theirs["annotator"] == person])
    counts = co.count_labels(study, theirs)[tally.items]
    for label in labels:
        keep &= study.by_single(counts)[:, [label]].sum(axis=1) >= labels.count(label)
        if selection.differing and study.multiple:  # on this label, not on the others beside it
            keep &= study.by_single(tally.counts)[:, [label]].sum(axis=1) < tally.sizes
    if selection.differing:
        keep &= np.diff((counts if len(people) > 1 else tally.counts).indptr) > 1
    if selection.paper:
        (paper,) = find("paper", (selection.paper,), [paper.id for paper in study.papers])
        keep &= tally.papers == paper
    for name, parts in (
        (selection.period, slices.periods),
        (selection.guideline, slices.guideline_versions),
    ):
        if name:
            keep &= np.isin(np.arange(len(tally)), dict(parts(study, rows, tally)).get(name, []))
    if selection.view == "evidence":
        compared = overlaps(study, rows)
        items = [item for item, label, _ in compared if not labels or label in labels]
        keep &= np.isin(tally.items, items)
    return np.asarray(tally.items[keep])


def _words(passages: tuple[EvidenceWords, ...]) -> str:
    return " … ".join(f"{x.label}: {x.text}" if x.label else x.text for x in passages)


def _unit(study: Study, item: int, rows: Array) -> dict[str, Any]:
    paper, section, gold, start, end = study.items[item].tolist()
    return {
        "id": study.ids[item],
        "paper": None if paper == NONE else study.papers[paper].id,
        "section": "" if section == NONE else " › ".join(study.sections[section]),
        "text": study.texts[item],
        "span": None if start == NONE else [start, end],
        "gold": None if gold == NONE else study.labels[gold],
        "labels": [
            {
                "annotator": study.annotators[row["annotator"]],
                "label": study.labels[row["label"]],
                "round": int(row["round"]),
                "blind": bool(row["blind"]),
                "shown": None if row["shown"] == NONE else study.labels[row["shown"]],
                "evidence": ""
                if row["evidence"] == NONE
                else _words(study.passages[row["evidence"]]),
            }
            for row in rows
        ],
    }
