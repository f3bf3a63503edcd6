"""Each scheme's stored scope and sample, and keeping the papers' portions in step with them."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from sqlalchemy import delete, insert, select, true
from sqlalchemy.orm import Session

from annotator.domain.paper import Paper, UnitKind
from annotator.domain.scope import Scope
from annotator.domain.unit_sample import UnitSample, lots
from annotator.exploring.works import references_to
from annotator.storage.history import recount_done
from annotator.storage.id_lists import among
from annotator.storage.papers import load_paper
from annotator.storage.scope import UNITS_IN_SCOPE, UNITS_WANTED
from annotator.storage.settings import get_setting
from annotator.storage.tables.mending import Retirement
from annotator.storage.tables.papers import PaperRow, UnitRow
from annotator.storage.tables.schemes import SchemeRow
from annotator.storage.tables.scope import Portion, PortionUnit


@dataclass(frozen=True)
class PortionKeys:
    """The keys of the units that a scheme takes of a paper."""

    scope: frozenset[str] | None = None  # None for all
    drawn: frozenset[str] | None = None  # None where the paper is not sampled

    @property
    def wanted(self) -> frozenset[str] | None:
        return self.scope if self.drawn is None else self.drawn

    @property
    def digest(self) -> str:
        keys = [each if each is None else sorted(each) for each in (self.scope, self.drawn)]
        return hashlib.blake2b(repr(keys).encode(), digest_size=8).hexdigest()


def scope_setting(scheme: str) -> str:
    return f"scope-{scheme}"


def sample_setting(scheme: str) -> str:
    return f"sample-{scheme}"


def load_scope(session: Session, scheme: str) -> Scope:
    return Scope.model_validate(get_setting(session, scope_setting(scheme)))


def load_sample(session: Session, scheme: str) -> UnitSample | None:
    stored = get_setting(session, sample_setting(scheme))
    return UnitSample.model_validate(stored) if stored else None


def is_narrowed(session: Session, scheme: str) -> bool:
    """Whether the scheme has a scope or a sample."""
    return not load_scope(session, scheme).takes_all or load_sample(session, scheme) is not None


def narrowed_schemes(session: Session) -> dict[str, UnitKind]:
    """The unit of each scheme that has a scope or a sample, by name."""
    units = session.execute(select(SchemeRow.name, SchemeRow.unit)).all()
    return {name: kind for name, kind in units if is_narrowed(session, name)}


def portion_keys(session: Session, scheme: str, paper_id: int) -> PortionKeys:
    connection = session.connection()
    own = select(Portion.whole, Portion.sampled).filter_by(paper_id=paper_id, scheme=scheme)
    if (portion := connection.execute(own).first()) is None:
        return PortionKeys()
    listed = connection.execute(
        select(UnitRow.key, PortionUnit.wanted)
        .join_from(PortionUnit, UnitRow)
        .where(PortionUnit.paper_id == paper_id, PortionUnit.scheme == scheme)
    ).all()
    return PortionKeys(
        None if portion.whole else frozenset(key for key, _ in listed),
        frozenset(key for key, wanted in listed if wanted) if portion.sampled else None,
    )


def paper_sizes(
    session: Session, scheme: str, papers: Collection[int] | None = None, *, wanted: bool = True
) -> dict[int, int]:
    """By paper, how many of its units are wanted, or else in scope."""
    query = (
        select(PaperRow.id, UNITS_WANTED if wanted else UNITS_IN_SCOPE)
        .join_from(PaperRow, SchemeRow, SchemeRow.name == scheme)
        .where(true() if papers is None else among(PaperRow.id, papers))
        .order_by(PaperRow.id)
    )
    return dict(session.execute(query).all())


def work_out_portion(
    session: Session, row: PaperRow, kind: UnitKind, scope: Scope, sample: UnitSample | None
) -> PortionKeys:
    """Metadata and the sample choose among corpus papers alone: the lead picked the others."""
    if scope.takes_all and sample is None:
        return PortionKeys()
    paper, in_corpus = load_paper(session, row.id), row.purpose == "corpus"
    keys = []
    if not in_corpus or scope.takes_paper(paper.id, paper.year, paper.metadata):
        keys = [unit.id for unit in scope.units_of(paper, kind, cited_references(scope, paper))]
    inside = None if len(keys) == len(paper.units(kind)) else frozenset(keys)
    if sample is None or not in_corpus:
        return PortionKeys(inside)
    threshold = sample.threshold(sample.stratum(paper.year, paper.metadata))
    drawn = lots(sample.seed, row.key, keys, direct_successors(session, [row.id])[row.id])
    return PortionKeys(inside, frozenset(key for key, lot in drawn.items() if lot <= threshold))


def cited_references(scope: Scope, paper: Paper) -> set[str]:
    return {key for work in scope.works for key in references_to(work, paper)}


def direct_successors(
    session: Session, papers: Collection[int] | None = None
) -> dict[int, dict[str, list[str]]]:
    """By paper and retired unit."""
    query = select(UnitRow.paper_id, UnitRow.key, Retirement.successors).join(Retirement)
    found: dict[int, dict[str, list[str]]] = defaultdict(dict)
    for paper, key, successors in session.execute(
        query if papers is None else query.where(among(UnitRow.paper_id, papers))
    ):
        found[paper][key] = successors
    return found


def rescope(session: Session, paper_id: int) -> None:
    """Call this when a paper has arrived, or its text, metadata or purpose has changed."""
    session.flush()
    row = session.get_one(PaperRow, paper_id, populate_existing=True)
    for name, kind in narrowed_schemes(session).items():
        scope, sample = load_scope(session, name), load_sample(session, name)
        portion = work_out_portion(session, row, kind, scope, sample)
        store_portions(session, name, {paper_id: portion})


def store_portions(session: Session, scheme: str, portions: Mapping[int, PortionKeys]) -> None:
    """Replace these papers' portions, and recount the progress of their assignments."""
    connection, kind = session.connection(), session.get_one(SchemeRow, scheme).unit
    for table in (PortionUnit, Portion):
        connection.execute(
            delete(table).where(table.scheme == scheme, among(table.paper_id, portions))
        )
    parts = {paper: keys for paper, keys in portions.items() if keys != PortionKeys()}
    every = PaperRow.sentences if kind == "sentence" else PaperRow.citations
    sizes = dict(session.execute(select(PaperRow.id, every).where(among(PaperRow.id, parts))).all())
    counts = [
        {
            "paper_id": paper,
            "in_scope": sizes[paper] if keys.scope is None else len(keys.scope),
            "wanted": len(keys.wanted or ()),
            "whole": keys.scope is None,
            "sampled": keys.drawn is not None,
            "digest": keys.digest,
        }
        for paper, keys in parts.items()
    ]
    listed = {paper: keys.scope or keys.drawn for paper, keys in parts.items()}
    units = select(UnitRow.paper_id, UnitRow.key, UnitRow.id).where(
        UnitRow.kind == kind, among(UnitRow.paper_id, [x for x in listed if listed[x]])
    )
    rows = [
        {"unit_id": unit, "paper_id": paper, "wanted": key in (parts[paper].wanted or ())}
        for paper, key, unit in connection.execute(units)
        if key in (listed[paper] or ())
    ]
    for table, values in ((Portion, counts), (PortionUnit, rows)):
        if values:
            connection.execute(insert(table).values(scheme=scheme), values)
    recount_done(session, scheme, portions)


def portion_digests(session: Session, scheme: str) -> dict[int, str]:
    """By paper, a text that changes with its portion. A paper that is taken whole has none."""
    digests = select(Portion.paper_id, Portion.digest).filter_by(scheme=scheme)
    return dict(session.connection().execute(digests).all())
