"""Saying in words what an export holds and what it left out."""

from collections.abc import Mapping

from annotator.domain.paper import UnitKind
from annotator.domain.wording import counted
from annotator.exporters.corpus import What
from annotator.exporters.selection import Tally

_SET_ASIDE = {
    "pilot": "pilot paper",
    "practice": "practice paper",
    "training": "training-only paper",
    "excluded": "excluded paper",
}


def summary(
    tally: Tally, what: What, unit: UnitKind, set_aside: Mapping[str, int], with_text: bool
) -> list[str]:
    """The first sentence is what went in."""
    held = (
        f"the gold labels of {counted(tally.units, unit)}"
        if what == "gold"
        else f"{counted(tally.rows, 'label')} on {counted(tally.units, unit)}"
    )
    left_out = [counted(tally.unlabelled, f"unlabelled {unit}")]
    if what == "gold":
        left_out.append(f"{tally.disputed:,} disputed")
    if tally.unchecked:
        left_out.append(f"{tally.unchecked:,} with only one person's label")
    sentences = [
        f"Exported {held} in {counted(tally.papers, 'paper')}.",
        f"Left out: {', '.join(left_out)}.",
    ]
    if set_aside:
        papers = (counted(set_aside[x], noun) for x, noun in _SET_ASIDE.items() if x in set_aside)
        sentences.append(f"Also left out: {', '.join(papers)}.")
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
