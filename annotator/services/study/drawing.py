"""Where a sample ends in each stratum's order of lots."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from sqlalchemy import Row, Select, select
from sqlalchemy.orm import Session

from annotator.domain.errors import UserError
from annotator.domain.scope import paper_value, usual_spellings
from annotator.domain.unit_sample import UnitSample, lots
from annotator.services.core.schemes import scheme_row
from annotator.services.core.scope import PortionKeys, direct_successors
from annotator.services.study.scope_sizes import refuse_size
from annotator.storage.scope import in_scope, is_drawn
from annotator.storage.tables.labels import Assignment, CurrentLabel
from annotator.storage.tables.papers import IN_CORPUS, PaperRow, UnitRow

Place = tuple[int, str]  # a paper's row id, and a unit's key


def drawn(
    session: Session, scheme: str, size: int, by: str, seed: int, old: UnitSample | None
) -> UnitSample:
    """A sample of the stored scope, which holds all of `old`."""
    units = session.connection().execute(_units(session, scheme).where(in_scope(scheme)))
    strata = _strata_lots(session, units, by, seed)
    refuse_size({name: len(each) for name, each in strata.items()}, size, by)
    new = {name: _threshold(each.values(), size) for name, each in strata.items()}
    if old and size < old.size and all(lot <= old.threshold(name) for name, lot in new.items()):
        raise UserError(
            f"The sample already has {old.size:,}{' from each group' if by else ''}, and can only "
            "grow. Drop it to draw a smaller one."
        )
    thresholds = {name: max(lot, old.threshold(name) if old else 0) for name, lot in new.items()}
    return UnitSample(seed=seed, size=size, by=by, thresholds=thresholds)


def fitted(
    session: Session, scheme: str, old: UnitSample, portions: Mapping[int, PortionKeys]
) -> UnitSample:
    """The sample of the same size from another scope, given as each corpus paper's portion.

    A stratum in which that would leave out a labelled unit stays as densely sampled as it was.
    """
    units = [
        (paper, key)
        for paper, key in session.connection().execute(_units(session, scheme))
        if (taken := portions[paper].scope) is None or key in taken
    ]
    labelled, thresholds = {(*row,) for row in session.execute(_labelled(scheme))}, {}
    for name, each in _strata_lots(session, units, old.by, old.seed).items():
        lot = _threshold(each.values(), old.size)
        loses_work = any(each[place] > lot for place in labelled & each.keys())
        thresholds[name] = max(lot, old.threshold(name)) if loses_work else lot
    return old.model_copy(update={"thresholds": thresholds or old.thresholds})


def is_begun(session: Session, scheme: str) -> bool:
    own = _labelled(scheme).where(Assignment.kind != "imported")
    return session.scalar(own.limit(1)) is not None


def _labelled(scheme: str) -> Select[int, str]:
    return (
        select(UnitRow.paper_id, UnitRow.key)
        .join(CurrentLabel, CurrentLabel.unit_id == UnitRow.id)
        .join(Assignment, Assignment.id == CurrentLabel.assignment_id)
        .where(Assignment.scheme == scheme, is_drawn(scheme))
    )


def _units(session: Session, scheme: str) -> Select[int, str]:
    units = select(UnitRow.paper_id, UnitRow.key).join(PaperRow)
    return units.where(
        IN_CORPUS, UnitRow.kind == scheme_row(session, scheme).unit, ~UnitRow.retired
    )


def _strata_lots(
    session: Session, units: Iterable[Place | Row[int, str]], by: str, seed: int
) -> dict[str, dict[Place, float]]:
    keys, found = defaultdict(list), defaultdict[str, dict[Place, float]](dict)
    for paper, key in units:
        keys[paper].append(key)
    successors = direct_successors(session)
    papers = select(PaperRow.id, PaperRow.key, PaperRow.year, PaperRow.facts).where(IN_CORPUS)
    taken = [row for row in session.execute(papers) if row.id in keys]
    strata = usual_spellings(paper_value(by, row.year, row.facts) if by else "" for row in taken)
    for (paper, name, *_), stratum in zip(taken, strata, strict=True):
        own = lots(seed, name, keys[paper], successors[paper])
        found[stratum] |= {(paper, key): lot for key, lot in own.items()}
    return dict(sorted(found.items()))


def _threshold(stratum: Iterable[float], size: int) -> float:
    """A stratum that has too few gives all of them, and any that come later."""
    ordered = sorted(stratum)
    return ordered[size - 1] if size <= len(ordered) else 1.0
