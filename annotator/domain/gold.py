"""Deciding each unit's final label from what people said."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from annotator.domain.label import Basis, Gold, Label
from annotator.domain.snapshot import LabelledPaper

DEFAULT_RULE: tuple[Basis, ...] = ("adjudicated", "imported", "unanimous", "single")

GOLD_RULES: dict[str, tuple[Basis, ...]] = {
    "default": DEFAULT_RULE,
    "majority": ("adjudicated", "imported", "unanimous", "majority", "single"),
    "checked": ("adjudicated", "imported", "unanimous"),
}


@dataclass(frozen=True)
class Settlement:
    """A paper's gold by unit, and the units on which people differ and nothing decides."""

    gold: dict[str, Gold]
    disputed: tuple[str, ...]


def votes(paper: LabelledPaper) -> dict[str, list[Label]]:
    """Each unit's first-round labels. Later rounds measure stability and have no vote."""
    by_unit: dict[str, list[Label]] = {}
    for label in paper.labels:
        if label.round == 1:
            by_unit.setdefault(label.unit, []).append(label)
    return by_unit


def settle(paper: LabelledPaper, rule: Collection[Basis] = DEFAULT_RULE) -> Settlement:
    gold: dict[str, Gold] = {}
    for basis in ("imported", "adjudicated"):
        if basis in rule:
            gold |= {each.unit: each for each in paper.decisions if each.basis == basis}
    disputed = []
    for unit, labels in votes(paper).items():
        if unit in gold:
            continue
        agreed = _agreed(unit, labels)
        if agreed and agreed.basis in rule:
            gold[unit] = agreed
        elif len({label.label for label in labels}) > 1:
            disputed.append(unit)
    return Settlement(gold, tuple(disputed))


def _agreed(unit: str, labels: Sequence[Label]) -> Gold | None:
    """The label of more than half of the annotators, so never one side of a tie."""
    given = sorted([label.label for label in labels])
    name = given[len(given) // 2]  # a label of more than half of them stands in the middle
    count = given.count(name)
    if count * 2 <= len(labels):
        return None
    basis: Basis = "majority" if count < len(labels) else "single" if count == 1 else "unanimous"
    evidence = next(
        (each.evidence for each in labels if each.label == name and each.evidence), None
    )
    return Gold(unit, name, basis, evidence)
