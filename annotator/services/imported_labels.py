"""Labels that come in a file: finding their scheme and owner, and storing those that are new."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.domain.document import ImportedLabel
from annotator.domain.errors import UserError
from annotator.domain.evidence import locate
from annotator.domain.paper import Paper, UnitKind, unit_kind
from annotator.domain.scheme import Category, Scheme
from annotator.services.assignments import create_assignment, find_assignment
from annotator.services.people import check_name, create_user, find_user
from annotator.storage.history import Change, append
from annotator.storage.papers import unit_ids
from annotator.storage.tables.labels import CurrentLabel, Decision
from annotator.storage.tables.papers import PaperRow


@dataclass(frozen=True)
class ImportOptions:
    scheme: str | None = None
    gold: bool = False
    owner: str | None = None
    blind: bool = False
    training_only: bool = False
    mapping: Mapping[str, str] = field(default_factory=dict)  # the file's label to the scheme's

    def owns(self, label: ImportedLabel) -> bool:
        return bool(label.annotator or self.owner or self.gold)

    def category(self, scheme: Scheme, spelling: str) -> Category | None:
        for old, new in self.mapping.items():
            if old.casefold() == spelling.strip().casefold():
                return scheme.find(new)
        return scheme.find(spelling)


def choose_schemes(
    labels: Sequence[ImportedLabel], schemes: Sequence[Scheme], options: ImportOptions
) -> dict[UnitKind, Scheme]:
    """The scheme for each kind of unit in a file, checked before any of the file is stored."""
    counts: dict[UnitKind, Counter[str]] = defaultdict(Counter)
    for label in filter(options.owns, labels):
        counts[unit_kind(label.unit)][label.label] += 1
    for name in {label.annotator for label in labels if label.annotator}:
        check_name(name)
    chosen = {}
    for kind, spellings in counts.items():
        fitting = [
            each for each in schemes if each.unit == kind and options.scheme in (None, each.name)
        ]
        if fitting:
            chosen[kind] = _best_scheme(fitting, spellings, options)
    if counts and not chosen:
        which = f"“{options.scheme}” does not label" if options.scheme else "no scheme labels"
        raise UserError(
            f"its labels are on {next(iter(counts))}s, which {which}. Name another scheme."
        )
    return chosen


def _best_scheme(schemes: Sequence[Scheme], counts: Counter[str], options: ImportOptions) -> Scheme:
    unknown = {
        scheme.name: [spelling for spelling in counts if not options.category(scheme, spelling)]
        for scheme in schemes
    }
    complete = [scheme for scheme in schemes if not unknown[scheme.name]]
    if len(complete) == 1:
        return complete[0]
    if complete:
        names = " and ".join(f"“{scheme.name}”" for scheme in complete)
        raise UserError(f"its labels fit {names}. Say which scheme they belong to (--scheme).")
    best = min(schemes, key=lambda scheme: len(unknown[scheme.name]))
    listed = ", ".join(f"“{each}” ({counts[each]:,})" for each in unknown[best.name][:20])
    raise UserError(
        f"the scheme “{best.name}” lacks these labels: {listed}. Nothing from the file was stored. "
        f"Map each (--map OLD=NEW) to one of {', '.join(best.names)}, or add it to the scheme."
    )


def store_labels(
    session: Session,
    row: PaperRow,
    paper: Paper,
    labels: Sequence[ImportedLabel],
    scheme: Scheme,
    options: ImportOptions,
) -> Counter[str]:
    """Add what is new, and never overwrite. Counts `gold`, `labels`, `same`, `differing`."""
    by_owner: dict[tuple[str | None, int], list[ImportedLabel]] = defaultdict(list)
    for label in labels:
        owner = label.annotator or options.owner
        by_owner[owner, label.round if owner else 1].append(label)
    ids, counts = unit_ids(session, row.id), Counter[str]()
    for (owner, round), owned in by_owner.items():
        changes = {ids[label.unit]: _change(paper, label, scheme, options) for label in owned}
        if owner is None:
            counts += _store_gold(session, row, scheme, changes)
        else:
            counts += _store_owned(session, row, scheme, changes, owner, round)
    return counts


def _change(paper: Paper, label: ImportedLabel, scheme: Scheme, options: ImportOptions) -> Change:
    category = options.category(scheme, label.label)
    assert category, "choose_schemes has checked every label"
    evidence = label.evidence and locate(paper, label.unit, label.evidence)
    blind = options.blind if label.blind is None else label.blind
    return Change(category.id, blind, evidence, label.note, how=label.how)


def _new_ones(
    changes: dict[int, Change], stored: Mapping[int, str | None]
) -> tuple[dict[int, Change], Counter[str]]:
    counts = Counter(
        "same" if stored[unit] == change.label else "differing"
        for unit, change in changes.items()
        if unit in stored
    )
    return {unit: change for unit, change in changes.items() if unit not in stored}, counts


def _store_gold(
    session: Session, row: PaperRow, scheme: Scheme, changes: dict[int, Change]
) -> Counter[str]:
    where = {"paper_id": row.id, "scheme": scheme.name, "basis": "imported", "current": True}
    stored = session.execute(select(Decision.unit_id, Decision.label).filter_by(**where))
    new, counts = _new_ones(changes, dict(stored.all()))
    session.add_all(
        Decision(
            unit_id=unit,
            label=each.label,
            evidence=each.evidence and asdict(each.evidence),
            **where,
        )
        for unit, each in new.items()
    )
    return counts + Counter(gold=len(new))


def _store_owned(
    session: Session,
    row: PaperRow,
    scheme: Scheme,
    changes: dict[int, Change],
    owner: str,
    round: int,
) -> Counter[str]:
    user = find_user(session, owner) or create_user(session, owner)
    assignment = find_assignment(session, user.id, row.id, scheme.name, round)
    if assignment is None:
        blind = all(change.blind for change in changes.values())
        assignment = create_assignment(
            session, user.id, row.id, scheme.name, blind=blind, kind="imported", round=round
        )
        assignment.state = "handed_in"
        session.flush()
    stored = session.execute(
        select(CurrentLabel.unit_id, CurrentLabel.label).filter_by(assignment_id=assignment.id)
    )
    new, counts = _new_ones(changes, dict(stored.all()))
    append(session, assignment.id, scheme.name, new)
    return counts + Counter(labels=len(new))
