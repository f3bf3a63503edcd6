"""What the user says about a file's labels, and which scheme and labels they then stand for."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from annotator.domain.document import ImportedLabel
from annotator.domain.errors import UserError
from annotator.domain.paper import UnitKind, unit_kind
from annotator.domain.scheme import SEPARATOR, Category, Scheme, spelt_apart
from annotator.domain.wording import first_few, listed, nearest
from annotator.exporters.private_columns import looks_private
from annotator.importers.column_roles import check_roles
from annotator.importers.columns import PAPER_ROLES
from annotator.importers.grid import spelling as spelling_of
from annotator.importers.source import Offsets
from annotator.services.core.people import check_name

_MOST_NAMED, _MOST_ROWS = 20, 5
_ALWAYS_PUBLISHED = {"document", "title", "authors", "section", "before", "after", "evidence"}
_ALWAYS_PUBLISHED |= {"text", "reference", "reference_text"}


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
    columns: Mapping[str, str] = field(default_factory=dict)  # a role for a heading, in any table

    @property
    def expects_labels(self) -> bool:
        return bool(self.gold or self.owner or self.blind or self.mapping or self.people)

    @cached_property
    def _folded(self) -> dict[str, str]:
        return {_folded(old): new for old, new in self.mapping.items()}

    @cached_property
    def _people(self) -> dict[str, str]:
        return {old.strip().casefold(): new for old, new in self.people.items()}

    def owns(self, label: ImportedLabel) -> bool:
        return bool(label.annotator or self.owner or self.gold)

    def leaves_out(self, spelling: str) -> bool:
        if (mapped := self._mapped(spelling)) is not None:
            return mapped == ""
        return all(self._mapped(each) == "" for each in spelt_apart(spelling) or [spelling])

    def category(self, scheme: Scheme, spelling: str) -> Category | None:
        """The label or set that a spelling stands for, if a unit can have it."""
        found = [self._label(scheme, each) for each in self.wanted(scheme, spelling)]
        if not found or not all(found):
            return None
        value = scheme.together(filter(None, found))
        is_too_many = not scheme.multiple or any(each.exclusive for each in value.parts)
        return None if len(value.parts) > 1 and is_too_many else value

    def parts(self, scheme: Scheme, spelling: str) -> list[str]:
        """The labels of `A; B`, unless the whole is mapped or is itself the name of a label."""
        is_one = self._mapped(spelling) is not None or (
            not scheme.multiple and scheme.find(spelling)
        )
        return [spelling] if is_one else spelt_apart(spelling) or [spelling]

    def wanted(self, scheme: Scheme, spelling: str) -> list[str]:
        return [each for each in self.parts(scheme, spelling) if not self.leaves_out(each)]

    def lacks(self, scheme: Scheme, part: str) -> bool:
        return not self.leaves_out(part) and not self._label(scheme, part)

    def _label(self, scheme: Scheme, part: str) -> Category | None:
        """A mapping to another scheme's label is ignored."""
        return scheme.find(self._mapped(part) or "") or scheme.find(part)

    def _mapped(self, spelling: str) -> str | None:
        return self._folded.get(_folded(spelling))

    def person(self, label: ImportedLabel) -> str | None:
        """The name of the person who gets this label. With None it is gold, or is left out."""
        if label.annotator:
            return self._people.get(label.annotator.casefold(), label.annotator)
        return self.owner


def _folded(spelling: str) -> str:
    return SEPARATOR.join(spelt_apart(spelling)).casefold()


@dataclass(frozen=True)
class Fit:
    """How the labels on one kind of unit suit a scheme."""

    scheme: Scheme
    counts: Counter[str]  # by the spelling of each single label, and of those in `too_many`
    unknown: list[str]
    too_many: list[str]  # spellings such as `A; B`, whose labels a unit cannot have together
    total: int  # a unit's several labels count as one

    @property
    def why_too_many(self) -> str:
        scheme = self.scheme
        if not scheme.multiple:
            return f"“{scheme.name}” takes one label a {scheme.unit}"
        alone = [label.name for label in scheme.labels if label.exclusive]
        return f"in “{scheme.name}”, {listed(alone)} cannot stand beside another label"


def check_options(options: ImportOptions, schemes: Sequence[Scheme]) -> None:
    check_roles(options.columns, PAPER_ROLES)
    if options.gold and options.owner:
        raise UserError("Labels are either final or one person's. Choose one of the two.")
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


def privacy_doubts(options: ImportOptions, headings: Iterable[str]) -> list[str]:
    """Only metadata can be withheld, so a private column would be published in any other role."""
    present = set(map(spelling_of, headings))
    return [
        f"The column “{heading}” seems to hold {private}, and as “{role}” it would be published. "
        "As metadata it would be withheld."
        for heading, role in options.columns.items()
        if role in _ALWAYS_PUBLISHED and spelling_of(heading) in present
        if (private := looks_private(heading, ()))
    ]


def fits(
    kind: UnitKind, counts: Mapping[str, int], schemes: Sequence[Scheme], options: ImportOptions
) -> list[Fit]:
    """One for each scheme that could take these labels, the best first."""
    found = (
        _fit(scheme, counts, options)
        for scheme in schemes
        if scheme.unit == kind and options.scheme in (None, scheme.name)
    )
    return sorted(found, key=lambda fit: (len(fit.unknown), len(fit.too_many)))


def _fit(scheme: Scheme, given: Mapping[str, int], options: ImportOptions) -> Fit:
    counts, too_many = Counter[str](), []
    for spelling, count in given.items():
        parts = options.parts(scheme, spelling)
        counts.update(dict.fromkeys(parts, count))
        is_known = not any(options.lacks(scheme, each) for each in parts)
        if is_known and not options.leaves_out(spelling) and not options.category(scheme, spelling):
            too_many.append(spelling)
            counts[spelling] = count
    unknown = [each for each in counts if each not in too_many and options.lacks(scheme, each)]
    return Fit(scheme, counts, unknown, too_many, sum(given.values()))


def where(rows: Sequence[int]) -> str:
    """As in “rows 2 and 3”."""
    return f"row{'s' * (len(rows) > 1)} {listed(list(map(str, rows)))}"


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
    if problems := [problem for each in candidates.values() if (problem := _problem(each, labels))]:
        raise UserError(f"{'. And '.join(problems)}. Nothing from the file was stored.")
    return {kind: found[0].scheme for kind, found in candidates.items() if found}


def _problem(candidates: Sequence[Fit], labels: Sequence[ImportedLabel]) -> str:
    complete = [fit.scheme for fit in candidates if not fit.unknown and not fit.too_many]
    if len(complete) == 1 or not candidates:
        return ""
    if complete:
        names = " and ".join(f"“{scheme.name}”" for scheme in complete)
        return f"its labels fit {names}. Say which scheme they belong to (--scheme)"
    best = candidates[0]
    if not best.unknown:
        return _too_many(best, labels)
    unknown = sorted(best.unknown, key=lambda each: -best.counts[each])
    named = [f"“{each}” ({best.counts[each]:,})" for each in unknown]
    return (
        f"the scheme “{best.scheme.name}” lacks these labels: {first_few(named, _MOST_NAMED)}. "
        f"Turn each (--map OLD=NEW) into one of {', '.join(best.scheme.names)}, "
        "leave it out (--map OLD=), or add it to the scheme"
    )


def _too_many(fit: Fit, labels: Sequence[ImportedLabel]) -> str:
    refused = set(fit.too_many)
    named = [
        f"“{each.label}”" + (f" in {where(each.rows)}" if each.rows else f" on {each.unit}")
        for each in labels
        if each.label in refused and unit_kind(each.unit) == fit.scheme.unit
    ]
    allow = "Let the scheme take several labels, or keep" if not fit.scheme.multiple else "Keep"
    return (
        f"{fit.why_too_many}, but it has {first_few(named, _MOST_ROWS)}. {allow} one of them "
        f'(--map "{fit.too_many[0]}=LABEL"). If such rows do not belong together, tell them apart '
        "by a column “item”, “annotator” or “round”"
    )
