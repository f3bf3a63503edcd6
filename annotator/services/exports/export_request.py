"""What a lead asks of an export, and the papers and people that this picks out."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from sqlalchemy import select, union
from sqlalchemy.orm import Session

from annotator.domain.errors import UserError
from annotator.domain.gold import GOLD_RULES
from annotator.domain.scope import comparable
from annotator.domain.snapshot import Purpose
from annotator.domain.wording import nearest
from annotator.exporters.context import parse_context
from annotator.exporters.corpus import metadata_keys
from annotator.exporters.coverage import Coverage
from annotator.exporters.registry import CORPUS_FORMATS, TABLE_FORMATS, format_named
from annotator.exporters.selection import Filtered
from annotator.exporters.splits import assign_splits, parse_shares
from annotator.services.core.paper_metadata import present_metadata
from annotator.services.core.papers import paper_named
from annotator.services.core.people import IS_PERSON, user_named
from annotator.services.core.scope import paper_sizes
from annotator.services.exports.export_coverage import coverage_of
from annotator.services.papers.published_columns import Column, columns_of
from annotator.storage.tables.labels import Assignment, CurrentLabel, Decision
from annotator.storage.tables.papers import ARRIVED, PaperRow
from annotator.storage.tables.people import User
from annotator.storage.tables.scope import Portion, PortionUnit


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
    context: str = ""  # "paragraph", or the number of sentences on each side
    beside: tuple[str, ...] = ()  # other schemes
    weights: bool = False  # the sample's

    def check(self) -> None:
        """Refuses what no project could give."""
        if self.what not in ("gold", "labels"):
            raise UserError(f"There is no export of “{self.what}”. Choose gold or labels.")
        if self.rule not in GOLD_RULES:
            hint = nearest(self.rule, list(GOLD_RULES))
            raise UserError(f"There is no gold rule “{self.rule}”. {hint}")
        form = format_named(self.format, CORPUS_FORMATS)
        form.check_installed()
        form.check_text(self.with_text)
        if self.split:
            parse_shares(self.split)
        if self.weights and not form.is_table:
            raise UserError(f"Only a table has weights. Choose one of {', '.join(TABLE_FORMATS)}.")
        if self.context:
            parse_context(self.context)
            if not self.with_text:
                raise UserError("An export without text can have no context. Choose either.")
            if not form.is_table:
                raise UserError(
                    f"The format {form.name} holds each paper whole, so it needs no context. "
                    f"Ask for none, or choose one of {', '.join(TABLE_FORMATS)}."
                )


@dataclass(frozen=True)
class Chosen:
    labelled: list[PaperRow]  # by id, so that the order in which they came in leaves no trace
    untouched: list[PaperRow]  # nobody has labelled them in this scheme's scope
    filtered: Filtered
    columns: list[Column]  # of the project's metadata, published or not
    metadata: dict[int, Mapping[str, str]]  # what is published of the labelled papers', by row id
    splits: dict[str, str]  # by family
    sizes: dict[int, int]  # by row id, how many units the scope and the sample ask for
    coverage: Coverage | None

    @property
    def withheld(self) -> list[str]:
        return [column.name for column in self.columns if not column.published]


def choose_papers(session: Session, request: ExportRequest) -> Chosen:
    every = sorted(session.scalars(select(PaperRow).where(ARRIVED)), key=lambda row: row.key)
    picked = _picked(session, request, every)
    metadata = present_metadata(session)
    columns = columns_of(session, metadata.values())
    published = {column.name for column in columns if column.published}
    rows = _with_metadata(picked, metadata, request.metadata)
    may_be_stated = published.intersection(metadata_keys(metadata.values(), request.with_text))
    touched = _touched(session, request.scheme)
    labelled = [row for row in rows if row.id in touched]
    families = [row.family for row in labelled]
    everyone, chosen = _by_purpose(every), _by_purpose(rows)
    picked_corpus = _by_purpose(picked)["corpus"]
    names = {user_named(session, name, advice="").name for name in request.without_annotators}
    return Chosen(
        labelled,
        [row for row in rows if row.id not in touched],
        Filtered(
            annotators=tuple(sorted(names)),
            not_picked=everyone.pop("corpus", 0) - picked_corpus,
            metadata=request.metadata,
            not_matching=picked_corpus - chosen.pop("corpus", 0),
            set_aside=everyone - chosen,
            included=chosen,
        ),
        columns,
        {x.id: {k: v for k, v in metadata[x.id].items() if k in published} for x in labelled},
        assign_splits(families, parse_shares(request.split), request.seed) if request.split else {},
        paper_sizes(session, request.scheme),
        coverage_of(session, request.scheme, [row.id for row in rows], may_be_stated),
    )


def _by_purpose(rows: list[PaperRow]) -> Counter[str]:
    return Counter(row.purpose if row.excluded is None else "excluded" for row in rows)


def _picked(session: Session, request: ExportRequest, every: list[PaperRow]) -> list[PaperRow]:
    """The papers that are named, whatever their purpose, or else all of the wanted purposes.

    An excluded paper is never picked.
    """
    named = {key: paper_named(session, key) for key in request.papers}
    for key, row in named.items():
        if row.excluded is not None:
            raise UserError(f"The paper “{key}” is excluded ({row.excluded}). Restore it first.")
    if named:
        return [row for row in every if row.key in named]
    return [x for x in every if x.excluded is None and x.purpose in ("corpus", *request.include)]


def _with_metadata(
    rows: list[PaperRow], metadata: Mapping[int, Mapping[str, str]], wanted: Mapping[str, str]
) -> list[PaperRow]:
    facts = {row.id: {"year": str(row.year or ""), **metadata[row.id]} for row in rows}
    for key, value in wanted.items():
        rows = [
            x for x in rows if comparable(facts[x.id].get(key.lower(), "")) == comparable(value)
        ]
        if not rows:
            raise UserError(f"None of these papers has the {key} “{value}”. Check the spelling.")
    return rows


def _touched(session: Session, scheme: str) -> set[int]:
    """The ids of papers with work or gold. Cleared work counts: its blind labels may stand."""
    worked_on = select(Assignment.paper_id).where(
        Assignment.scheme == scheme,
        (Assignment.labelled > 0) | (Assignment.changes > 0),
        Assignment.user_id.in_(select(User.id).where(IS_PERSON)),
    )
    decided = select(Decision.paper_id).filter_by(scheme=scheme, current=True)
    touched = set(session.scalars(union(worked_on, decided)))
    cut = set(session.scalars(select(Portion.paper_id).filter_by(scheme=scheme, whole=False)))
    if not cut:
        return touched
    inside = select(PortionUnit.paper_id).filter_by(scheme=scheme)
    labelled = (
        inside.join(CurrentLabel, CurrentLabel.unit_id == PortionUnit.unit_id)
        .join(Assignment, Assignment.id == CurrentLabel.assignment_id)
        .where(Assignment.scheme == scheme)
    )
    settled = inside.join(Decision, Decision.unit_id == PortionUnit.unit_id).where(
        Decision.scheme == scheme, Decision.current
    )
    return touched - cut.difference(session.scalars(union(labelled, settled)))
