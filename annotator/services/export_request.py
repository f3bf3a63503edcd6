"""What a lead asks of an export, and the papers and people that this picks out."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from sqlalchemy import select, union
from sqlalchemy.orm import Session

from annotator.domain.errors import UserError
from annotator.domain.snapshot import Purpose
from annotator.exporters.splits import assign_splits, parse_shares
from annotator.services.paper_metadata import stored_metadata
from annotator.services.papers import paper_named
from annotator.services.people import user_named
from annotator.storage.tables.labels import Assignment, Decision
from annotator.storage.tables.papers import ARRIVED, PaperRow


@dataclass(frozen=True)
class ExportRequest:
    scheme: str
    what: Literal["gold", "labels"] = "gold"
    format: str = "jsonl"
    rule: str = "default"
    grouping: str | None = None
    papers: tuple[str, ...] = ()  # all when empty
    metadata: Mapping[str, str] = field(default_factory=dict)
    include: tuple[Purpose, ...] = ()  # beside the corpus proper
    without_annotators: tuple[str, ...] = ()
    split: str = ""  # such as "80/10/10"
    seed: int = 0
    with_text: bool = True


@dataclass(frozen=True)
class Scope:
    labelled: list[PaperRow]  # by id, so that the order in which they came in leaves no trace
    untouched: list[PaperRow]  # nobody has labelled them in this scheme
    set_aside: Counter[str]  # papers, by purpose or as "excluded"
    metadata: dict[int, Mapping[str, str]]  # of the labelled papers, by row id
    splits: dict[str, str]  # by family
    without_annotators: tuple[str, ...]  # as their names are stored


def scope_of(session: Session, request: ExportRequest) -> Scope:
    rows, set_aside = _wanted(session, request)
    if request.metadata:
        rows = _with_metadata(session, rows, request.metadata)
    touched = _touched(session, request.scheme)
    labelled = [row for row in rows if row.id in touched]
    families = [row.family for row in labelled]
    return Scope(
        labelled,
        [row for row in rows if row.id not in touched],
        set_aside,
        {row.id: stored_metadata(session, row.id) for row in labelled},
        assign_splits(families, parse_shares(request.split), request.seed) if request.split else {},
        tuple(
            sorted(
                {user_named(session, name, advice="").name for name in request.without_annotators}
            )
        ),
    )


def _wanted(session: Session, request: ExportRequest) -> tuple[list[PaperRow], Counter[str]]:
    """A paper that is named comes whatever its purpose, but an excluded one never does."""
    named = {key: paper_named(session, key) for key in request.papers}
    for key, row in named.items():
        if row.excluded is not None:
            raise UserError(f"The paper “{key}” is excluded ({row.excluded}). Restore it first.")
    rows, set_aside = [], Counter[str]()
    for row in sorted(session.scalars(select(PaperRow).where(ARRIVED)), key=lambda each: each.key):
        if named and row.key not in named:
            continue
        if row.excluded is not None:
            set_aside["excluded"] += 1
        elif named or row.purpose in ("corpus", *request.include):
            rows.append(row)
        else:
            set_aside[row.purpose] += 1
    return rows, set_aside


def _with_metadata(
    session: Session, rows: list[PaperRow], wanted: Mapping[str, str]
) -> list[PaperRow]:
    facts = {
        row.id: {"year": str(row.year or ""), **stored_metadata(session, row.id)} for row in rows
    }
    for key, value in wanted.items():
        rows = [x for x in rows if facts[x.id].get(key.lower(), "").casefold() == value.casefold()]
        if not rows:
            raise UserError(f"None of these papers has the {key} “{value}”. Check the spelling.")
    return rows


def _touched(session: Session, scheme: str) -> set[int]:
    """Counting work that was cleared again, since its blind labels may still stand."""
    worked_on = select(Assignment.paper_id).where(
        Assignment.scheme == scheme,
        (Assignment.labelled > 0) | Assignment.last_unit_id.is_not(None),
    )
    decided = select(Decision.paper_id).filter_by(scheme=scheme, current=True)
    return set(session.scalars(union(worked_on, decided)))
