"""Saying in words what an export holds and what it left out."""

from collections.abc import Iterator, Mapping

from annotator.domain.paper import UnitKind
from annotator.domain.wording import counted, listed
from annotator.exporters.corpus import What
from annotator.exporters.coverage import Coverage
from annotator.exporters.selection import Filtered, Tally

_SET_ASIDE = {
    "pilot": "pilot paper",
    "practice": "practice paper",
    "training": "training-only paper",
    "excluded": "excluded paper",
}


def summary(
    tally: Tally,
    what: What,
    unit: UnitKind,
    filtered: Filtered,
    with_text: bool,
    coverage: Coverage | None = None,
) -> list[str]:
    """The first sentence is what went in."""
    sentences = [_held(tally, what, unit), f"Left out: {', '.join(_units(tally, what, unit))}."]
    if coverage:
        sentences += _covered(tally, unit, coverage)
    if filtered.set_aside:
        sentences.append(f"Also left out: {', '.join(papers_by_purpose(filtered.set_aside))}.")
    if choices := list(_choices(tally, filtered)):
        sentences.append(f"Your choices left out {listed(choices)}.")
    if filtered.included:
        sentences.append(f"Your choices brought in {listed(papers_by_purpose(filtered.included))}.")
    if tally.not_handed_in:
        sentences.append(
            f"It counts {counted(tally.not_handed_in, 'label')} not yet handed in, "
            "so it may still change."
        )
    if tally.unplaced_evidence and not with_text:
        sentences.append(
            f"The evidence of {counted(tally.unplaced_evidence, 'label')} has no position in its "
            "paper, so it cannot be rebuilt."
        )
    return sentences


def papers_by_purpose(counts: Mapping[str, int]) -> list[str]:
    return [counted(counts[key], noun) for key, noun in _SET_ASIDE.items() if key in counts]


def gold_held(tally: Tally, unit: UnitKind) -> str:
    """Labels that nobody else has checked are counted apart."""
    where = f"{counted(tally.units, unit)} in {counted(tally.papers, 'paper')}"
    labels = "label" if tally.units == 1 else "labels"
    if not (single := tally.bases["single"]):
        return f"the final {labels} of {where}"
    some = f"{single:,} of them " if tally.units > single else "each " * (single > 1)
    return f"the final {labels} of {where}, {some}from one annotator alone"


def _held(tally: Tally, what: What, unit: UnitKind) -> str:
    if what == "gold":
        return f"Exported {gold_held(tally, unit)}."
    where = f"{counted(tally.units, unit)} in {counted(tally.papers, 'paper')}"
    return f"Exported {counted(tally.rows, 'label')} on {where}."


def _units(tally: Tally, what: What, unit: UnitKind) -> Iterator[str]:
    yield counted(tally.unlabelled, f"unlabelled {unit}")
    if what == "gold":
        yield counted(tally.disputed, "unsettled disagreement")
    if tally.unchecked:
        remaining = " remaining" * bool(tally.left_out_labels)
        yield f"{tally.unchecked:,} with only one person's label{remaining}"
    if tally.only_later_round:
        yield f"{tally.only_later_round:,} labelled only in a later round"
    if tally.only_left_out:
        yield f"{tally.only_left_out:,} labelled only by annotators who were left out"


def _covered(tally: Tally, unit: UnitKind, coverage: Coverage) -> Iterator[str]:
    if not coverage.scope.takes_all:
        yield (
            f"It follows the scheme's scope of {counted(coverage.units, unit)} in "
            f"{counted(coverage.papers, 'paper')}, which hides "
            f"{counted(coverage.hidden_labels, 'label')}."
        )
    if coverage.sample:
        outside = tally.units - tally.drawn
        yield (
            f"It has {tally.drawn:,} of the sample's {counted(coverage.sample.size, unit)}"
            + f", and {outside:,} outside the sample" * bool(outside)
            + f". A {unit} that was not drawn does not count as unlabelled."
        )


def _choices(tally: Tally, filtered: Filtered) -> Iterator[str]:
    if filtered.not_picked:
        yield f"{counted(filtered.not_picked, 'paper')} that you did not pick"
    if filtered.not_matching:
        facts = " or ".join(f"the {key} “{value}”" for key, value in filtered.metadata.items())
        yield f"{counted(filtered.not_matching, 'paper')} without {facts}"
    if filtered.annotators:
        yield f"{counted(tally.left_out_labels, 'label')} by {listed(filtered.annotators)}"
