"""What becomes of a unit's value, one label or a set, when labels are merged, split or removed."""

from collections.abc import Mapping
from dataclasses import dataclass

from annotator.domain.evidence import Evidence
from annotator.domain.scheme import SEPARATOR, Scheme


@dataclass(frozen=True)
class Moves:
    """`replacements` says by id what a label becomes: another label, or None to be cleared."""

    old: Scheme
    new: Scheme
    replacements: Mapping[str, str | None]

    def among(self, stored: str) -> list[str]:
        """The value's labels that are replaced."""
        return [each for each in self.old.ids_in(stored) if each in self.replacements]

    def value(self, stored: str) -> str | None:
        """None when no label is left. One that stands alone gives way to the unit's others."""
        heirs = {self.replacements.get(each, each) for each in self.old.ids_in(stored)}
        ids = sorted(filter(None, heirs))
        alone = {label.id for label in self.new.labels if label.exclusive}
        return SEPARATOR.join([each for each in ids if each not in alone] or ids[:1]) or None

    def to_choose_again(self, stored: str) -> list[str]:
        """The names of the value's cleared labels that somebody must replace.

        A unit that keeps other labels needs nobody, unless there are new labels to choose from.
        """
        cleared = [each for each in self.among(stored) if not self.replacements[each]]
        if self.value(stored) and self.new.by_id.keys() <= self.old.by_id.keys():
            cleared = [each for each in cleared if each in self.new.by_id]
        return [self.old.by_id[each].name for each in cleared]

    def evidence(self, evidence: Evidence, value: str | None) -> Evidence | None:
        """Stored evidence for the new `value`. A passage goes where its label goes."""
        if value is None:  # it is kept for the label that comes next
            return evidence.relabelled(lambda _: None)
        return Evidence.of(
            each.relabelled(lambda label: self.replacements.get(label, label))
            for each in evidence.passages
            if not each.label
            or self.replacements.get(each.label, each.label) in self.old.ids_in(value)
        )


def forbids_more_sets(old: Scheme, new: Scheme) -> bool:
    """Whether a set that the old version allows may be one that the new does not."""
    before, after = ({x.id for x in each.labels if x.exclusive} for each in (old, new))
    return old.multiple and not (new.multiple and after <= before)
