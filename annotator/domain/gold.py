"""Deciding each unit's final label from what people said."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from annotator.domain.evidence import Evidence
from annotator.domain.label import Basis, Gold, Label
from annotator.domain.snapshot import LabelledPaper

VOTING_ROUND = 1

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
        if label.round == VOTING_ROUND:
            by_unit.setdefault(label.unit, []).append(label)
    return by_unit


def decisions_of(paper: LabelledPaper, rule: Collection[Basis] = DEFAULT_RULE) -> dict[str, Gold]:
    """By unit, the gold that rests on no vote. What was adjudicated overrules what was imported."""
    gold: dict[str, Gold] = {}
    basis: Basis
    for basis in ("imported", "adjudicated"):
        if basis in rule:
            gold |= {each.unit: each for each in paper.decisions if each.basis == basis}
    return gold


def settle(paper: LabelledPaper, rule: Collection[Basis] = DEFAULT_RULE) -> Settlement:
    gold, disputed = decisions_of(paper, rule), []
    for unit, labels in votes(paper).items():
        given = [label.label for label in labels]
        if is_disputed(given, unit in gold, rule):
            disputed.append(unit)
        elif unit not in gold and (agreed := _agreed(given)) and agreed[1] in rule:
            name, basis = agreed
            evidence = _pooled(x.evidence for x in labels if x.label == name and x.evidence)
            gold[unit] = Gold(unit, name, basis, evidence)
    return Settlement(gold, tuple(disputed))


def _pooled(given: Iterable[Evidence]) -> Evidence | None:
    """The first person's, and for any of several labels that it leaves bare, the next one's."""
    kept: list[Evidence] = []
    for evidence in given:
        covered = {each.label for each in kept}
        if None not in covered:
            kept += [each for each in evidence.passages if each.label not in covered]
    return Evidence.of(kept)


def is_disputed(
    given: Sequence[str], decided: bool, rule: Collection[Basis] = DEFAULT_RULE
) -> bool:
    """Whether a unit's votes differ, and neither a decision nor the rule chooses between them."""
    if decided or len(set(given)) < 2:
        return False
    return not ("majority" in rule and _agreed(given))


def _agreed(given: Sequence[str]) -> tuple[str, Basis] | None:
    """The label of more than half of the annotators, so never one side of a tie."""
    name = sorted(given)[len(given) // 2]  # a label of more than half of them stands in the middle
    count = given.count(name)
    if count * 2 <= len(given):
        return None
    return name, "majority" if count < len(given) else "single" if count == 1 else "unanimous"
