"""What the user says about a file's labels, and which scheme and labels they then stand for."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from annotator.domain.document import ImportedLabel
from annotator.domain.errors import UserError
from annotator.domain.paper import UnitKind, unit_kind
from annotator.domain.scheme import Category, Scheme
from annotator.domain.toml_file import nearest
from annotator.domain.wording import first_few
from annotator.importers.source import Offsets
from annotator.services.core.people import check_name

_MOST_NAMED = 20


@dataclass(frozen=True)
class ImportOptions:
    scheme: str | None = None
    gold: bool = False
    owner: str | None = None
    blind: bool = False
    training_only: bool = False
    # The file's label to the scheme's, or to "" to leave it out.
    mapping: Mapping[str, str] = field(default_factory=dict)
    people: Mapping[str, str] = field(default_factory=dict)  # the file's annotator to a person
    offsets: Offsets | None = None

    @cached_property
    def _folded(self) -> dict[str, str]:
        return {old.strip().casefold(): new for old, new in self.mapping.items()}

    @cached_property
    def _people(self) -> dict[str, str]:
        return {old.strip().casefold(): new for old, new in self.people.items()}

    def owns(self, label: ImportedLabel) -> bool:
        return bool(label.annotator or self.owner or self.gold)

    def leaves_out(self, spelling: str) -> bool:
        return self._folded.get(spelling.strip().casefold()) == ""

    def category(self, scheme: Scheme, spelling: str) -> Category | None:
        """The label that a spelling stands for. A mapping to another scheme's label is ignored."""
        mapped = self._folded.get(spelling.strip().casefold(), "")
        return scheme.find(mapped) or scheme.find(spelling)

    def person(self, label: ImportedLabel) -> str | None:
        """The name of the person who gets this label. With None it is gold, or is left out."""
        if label.annotator:
            return self._people.get(label.annotator.casefold(), label.annotator)
        return self.owner


@dataclass(frozen=True)
class Fit:
    """How the labels on one kind of unit suit a scheme."""

    scheme: Scheme
    counts: Mapping[str, int]  # by spelling
    unknown: list[str]


def check_options(options: ImportOptions, schemes: Sequence[Scheme]) -> None:
    if options.gold and options.owner:
        raise UserError("Labels are either gold or one person's. Choose one of the two.")
    for name in [*options.people.values(), *([] if options.owner is None else [options.owner])]:
        check_name(name)
    chosen = [each for each in schemes if options.scheme in (None, each.name)]
    if options.scheme and not chosen:
        hint = nearest(options.scheme, [each.name for each in schemes])
        raise UserError(f"There is no scheme “{options.scheme}”. {hint}")
    for old, new in options.mapping.items():
        if new and not any(scheme.find(new) for scheme in schemes):
            hint = nearest(new, [name for scheme in chosen for name in scheme.names])
            raise UserError(f"“{old}” cannot be read as “{new}”, which is in no scheme. {hint}")


def fits(
    kind: UnitKind, counts: Mapping[str, int], schemes: Sequence[Scheme], options: ImportOptions
) -> list[Fit]:
    """One for each scheme that could take these labels, the best first."""
    wanted = [spelling for spelling in counts if not options.leaves_out(spelling)]
    found = (
        Fit(scheme, counts, [each for each in wanted if not options.category(scheme, each)])
        for scheme in schemes
        if scheme.unit == kind and options.scheme in (None, scheme.name)
    )
    return sorted(found, key=lambda fit: len(fit.unknown))


def choose_schemes(
    labels: Sequence[ImportedLabel], schemes: Sequence[Scheme], options: ImportOptions
) -> dict[UnitKind, Scheme]:
    """The scheme for each kind of unit in a file, checked before any of the file is stored."""
    counts: dict[UnitKind, Counter[str]] = defaultdict(Counter)
    for label in labels:
        if options.owns(label) and not options.leaves_out(label.label):
            counts[unit_kind(label.unit)][label.label] += 1
    for name in filter(None, set(map(options.person, labels))):
        check_name(name)
    candidates = {kind: fits(kind, each, schemes, options) for kind, each in counts.items()}
    if counts and not any(candidates.values()):
        which = f"“{options.scheme}” does not label" if options.scheme else "no scheme labels"
        raise UserError(
            f"its labels are on {next(iter(counts))}s, which {which}. Name another scheme."
        )
    if problems := [problem for each in candidates.values() if (problem := _problem(each))]:
        raise UserError(f"{'. And '.join(problems)}. Nothing from the file was stored.")
    return {kind: found[0].scheme for kind, found in candidates.items() if found}


def _problem(candidates: Sequence[Fit]) -> str:
    complete = [fit.scheme for fit in candidates if not fit.unknown]
    if len(complete) == 1 or not candidates:
        return ""
    if complete:
        names = " and ".join(f"“{scheme.name}”" for scheme in complete)
        return f"its labels fit {names}. Say which scheme they belong to (--scheme)"
    best = candidates[0]
    unknown = sorted(best.unknown, key=lambda each: -best.counts[each])
    named = [f"“{each}” ({best.counts[each]:,})" for each in unknown]
    return (
        f"the scheme “{best.scheme.name}” lacks these labels: {first_few(named, _MOST_NAMED)}. "
        f"Map each (--map OLD=NEW) to one of {', '.join(best.scheme.names)}, "
        "leave it out (--map OLD=), or add it to the scheme"
    )
