"""The citation index: the works that the corpus cites, how it cites them, and in what words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.domain.errors import NotFoundError
from annotator.domain.paper import Reference
from annotator.domain.scheme import Scheme
from annotator.exploring.citation_map import Link, link
from annotator.exploring.counts import Count
from annotator.exploring.label_codes import LabelCodes
from annotator.exploring.meanings import STANCES, Stance, stances
from annotator.exploring.mentions import Mention
from annotator.exploring.words import PAPER_BITS, Numbers, among
from annotator.exploring.works import ITSELF, short_name
from annotator.services.core.project import Project
from annotator.services.exploring import packing
from annotator.services.exploring.covered_papers import Omissions, Viewer, papers_with_gold
from annotator.services.exploring.hidden_from_lead import record_shown
from annotator.services.exploring.work_entries import (
    NO_SUCH_WORK,
    entries_with,
    references_at,
    work_at,
)
from annotator.storage import id_lists
from annotator.storage.scope import in_scope
from annotator.storage.tables.exploring import Outline, StoredMentions
from annotator.storage.tables.labels import Assignment, CurrentLabel, Decision
from annotator.storage.tables.papers import PaperRow, UnitRow
from annotator.storage.tables.people import User

Order = Literal["papers", "citations", "contrastive", "continuative", "self"]
Name = TypeVar("Name", bound=str)

WORKS_PAGE, PAPERS_PAGE = 40, 25
_CHUNK = 200  # addresses in one query
_LABELLED, _INFERRED, _GUESSED = range(3)  # in the order of a `Count`


@dataclass(frozen=True)
class CitedWork:
    """Self-citations are counted in `self_citations` and nowhere else."""

    entry: tuple[int, int]  # the paper's row id and the number of the entry that describes it
    reference: Reference
    papers: int
    citations: int
    self_citations: int
    functions: dict[str, Count]
    stances: dict[Stance, Count]

    @property
    def name(self) -> str:
        return short_name(self.reference)

    @property
    def in_corpus(self) -> bool:
        return self.reference.id == ITSELF


@dataclass(frozen=True)
class Citations:
    """Every citation with a reference that a person may see, one paper's after another's."""

    scheme: Scheme
    paper: Numbers  # row ids
    position: Numbers  # among the paper's citations that have a reference
    work: Numbers  # addresses
    is_self: NDArray[np.bool_]
    function: NDArray[Any]  # one more than its code in `functions`, or 0 for none
    functions: LabelCodes
    function_source: Numbers  # `_LABELLED` or `_GUESSED`
    stance: NDArray[np.int16]  # its number in `STANCES`, likewise
    stance_source: Numbers  # or `_INFERRED`
    entries: Numbers  # the address of each bibliography entry of these papers
    entry_works: Numbers  # and of its work
    papers: int
    duplicates: int  # papers left out because a likely duplicate is counted
    omissions: Omissions

    def by_function(self, chosen: NDArray[Any]) -> tuple[NDArray[Any], Numbers, Numbers]:
        """For each label of each chosen citation: its number from 1, its source and its paper."""
        at, label = self.functions.apart(self.function[chosen] - 1)
        return label + 1, self.function_source[chosen][at], self.paper[chosen][at]

    @property
    def unlabelled(self) -> int:
        """Those with neither label nor guess."""
        return int((self.stance == 0).sum())


@dataclass(frozen=True)
class Index:
    works: list[CitedWork]  # one page
    matching: int
    total: int
    citations: Citations


@dataclass(frozen=True)
class Citer:
    paper: PaperRow
    link: Link

    @property
    def shows_labels(self) -> bool:
        return any(each.source for each in self.link.mentions)


@dataclass(frozen=True)
class WorkPage:
    work: CitedWork
    paper: PaperRow | None  # if the work is in the corpus
    citers: list[Citer]  # one page
    matching: int
    # These count papers of other authors, whichever tab is open, each under its firmest citation.
    papers_by_stance: dict[Stance, Count]
    papers_by_function: dict[str, Count]
    own_papers: int
    hidden: int  # its citations whose labels lie outside the scope
    citations: Citations


def load_citations(session: Session, lead: Viewer, scheme: Scheme) -> Citations:
    covered = papers_with_gold(session, lead, scheme, Outline.citations, Outline.works)
    rows = _one_of_each_family(covered.papers, scheme)
    citations, outline, cited = packing.unpack_citations(rows)
    entries, works = packing.unpack_works({row.id: row.works for row in rows})
    resolved = citations["entry"] > 0
    paper = np.array([row.id for row in rows], np.int64)[outline[resolved]]
    functions, function = packing.unpack_labels(scheme, (row.labels for row in rows))
    function = function[resolved]
    stance = packing.unpack((row.stances for row in rows), packing.CODE)[resolved]
    return Citations(
        scheme,
        paper,
        position=np.arange(len(paper)) - np.searchsorted(paper, paper),
        work=cited[resolved],
        is_self=citations["self"][resolved],
        function=abs(function),
        functions=functions,
        function_source=np.where(function < 0, _GUESSED, _LABELLED),
        stance=(abs(stance) % packing.INFERRED).astype(np.int16),
        stance_source=np.select(
            [stance < 0, stance > packing.INFERRED], [_GUESSED, _INFERRED], _LABELLED
        ),
        entries=entries,
        entry_works=works,
        papers=len(rows),
        duplicates=len(covered.papers) - len(rows),
        omissions=covered.omissions,
    )


def _one_of_each_family(rows: Sequence[Any], scheme: Scheme) -> list[Any]:
    """Two readings of one paper would cite everything twice, so take the one with most gold."""

    def gold(row: Any) -> int:
        return int((np.frombuffer(row.labels, packing.label_record(scheme))["code"] > 0).sum())

    best: dict[str, Any] = {}
    for row in rows:
        if row.family not in best or gold(row) > gold(best[row.family]):
            best[row.family] = row
    return sorted(best.values(), key=lambda row: row.id)


def citation_index(
    project: Project,
    lead: Viewer,
    scheme: Scheme,
    words: str,
    order: Order,
    page: int = 1,
    page_size: int = WORKS_PAGE,
) -> Index:
    """A page of the cited works. Its counts show no paper's label, so no exposure is recorded."""
    with project.database.read() as session:
        citations = load_citations(session, lead, scheme)
        ranked = rank_works(citations, order)
        found = ranked[among(ranked, _works_with(session, citations, words))] if words else ranked
        shown = found[(page - 1) * page_size : page * page_size]
        return Index(list(describe(session, citations, shown)), len(found), len(ranked), citations)


def rank_works(citations: Citations, order: Order = "papers") -> Numbers:
    """The cited works' addresses, with the highest count of this `order` first."""
    works, index = np.unique(citations.work, return_inverse=True)
    others = ~citations.is_self

    def count(which: NDArray[np.bool_]) -> NDArray[np.intp]:
        return np.bincount(index[which], minlength=len(works))

    pairs = np.sort(index[others] << PAPER_BITS | citations.paper[others])
    citers = pairs[np.diff(pairs, prepend=-1) != 0] >> PAPER_BITS
    keys = {
        "self": count(citations.is_self),
        "citations": count(others),
        "papers": np.bincount(citers, minlength=len(works)),
    }
    if order not in keys:
        keys[order] = count(others & (citations.stance == STANCES.index(order) + 1))
    ranked: Numbers = works[np.lexsort([-each for each in (*keys.values(), keys[order])])]
    return ranked


def _works_with(session: Session, citations: Citations, words: str) -> Numbers:
    """The works for which some paper's reference has words that begin with these."""
    return citations.entry_works[among(citations.entries, entries_with(session, words))]


def describe(session: Session, citations: Citations, works: Numbers) -> Iterator[CitedWork]:
    chosen = np.flatnonzero(among(citations.work, works))
    chosen = chosen[np.argsort(citations.work[chosen], kind="stable")]
    starts, ends = np.searchsorted(citations.work[chosen], [works, works + 1])
    for first in range(0, len(works), _CHUNK):
        entries = references_at(session, works[first : first + _CHUNK].tolist())
        for number in range(first, min(first + _CHUNK, len(works))):
            # An entry is missing for a moment after its paper's references were changed.
            if reference := entries.get(int(works[number])):
                own = chosen[starts[number] : ends[number]]
                yield _work(citations, int(works[number]), reference, own)


def _work(
    citations: Citations, work: int, reference: Reference, own: NDArray[np.intp]
) -> CitedWork:
    others = own[~citations.is_self[own]]
    return CitedWork(
        packing.split_address(work),
        reference,
        papers=len(set(citations.paper[others].tolist())),
        citations=len(others),
        self_citations=len(own) - len(others),
        functions=_counts(citations.scheme.names, *citations.by_function(others)[:2]),
        stances=_counts(STANCES, citations.stance[others], citations.stance_source[others]),
    )


def _counts(
    names: Sequence[Name], numbers: NDArray[np.int16], sources: Numbers
) -> dict[Name, Count]:
    table = np.zeros((len(names) + 1, _GUESSED + 1), np.int64)
    np.add.at(table, (numbers, sources), 1)
    return {name: Count(*row) for name, row in zip(names, table[1:].tolist(), strict=True)}


def _paper_counts(
    names: Sequence[Name], numbers: NDArray[np.int16], sources: Numbers, papers: Numbers
) -> dict[Name, Count]:
    """As `_counts`, with only the firmest of each paper's citations of one name."""
    order = np.argsort(sources, kind="stable")
    _, firsts = np.unique((papers * (len(names) + 1) + numbers)[order], return_index=True)
    return _counts(names, numbers[order[firsts]], sources[order[firsts]])


def stored_mentions(session: Session, scheme: Scheme, paper_id: int) -> list[Mention]:
    query = select(StoredMentions.json).filter_by(paper_id=paper_id, scheme=scheme.name)
    return packing.MENTIONS.validate_json(session.scalars(query).one())


def citers(
    session: Session, citations: Citations, chosen: NDArray[np.bool_], papers: Sequence[int]
) -> list[Citer]:
    """These papers, each with its chosen citations as one link."""
    rows = {
        row.id: row
        for row in session.scalars(select(PaperRow).where(id_lists.among(PaperRow.id, papers)))
    }
    entries, found = references_at(session, [packing.address(each, 0) for each in papers]), []
    for paper_id in papers:
        row, entry = rows[paper_id], entries[packing.address(paper_id, 0)]
        mentions = stored_mentions(session, citations.scheme, paper_id)
        own = [
            mentions[each] for each in citations.position[chosen & (citations.paper == paper_id)]
        ]
        found.append(Citer(row, link(row.key, entry, own)))
    return found


def work_page(
    project: Project,
    lead: User,
    scheme: Scheme,
    entry: tuple[int, int],
    *,
    stance: str = "",
    label: str = "",
    own: bool = False,
    page: int = 1,
) -> WorkPage:
    """Who cites a work, critics first. With `own`, its authors, who are otherwise left out."""
    with project.database.read() as session:
        citations, address = load_citations(session, lead, scheme), work_at(session, *entry)
        found = list(describe(session, citations, np.array([address or 0])))
        if not found:
            raise NotFoundError(NO_SUCH_WORK)
        [work] = found
        citing = citations.work == address
        chosen = citing & (citations.is_self == own)
        if stance in STANCES:
            chosen &= citations.stance == STANCES.index(stance) + 1
        if label in scheme.names:
            chosen &= citations.functions.having(
                citations.function - 1, [scheme.names.index(label)]
            )
        papers = strongest_first(citations, chosen)
        shown = citers(
            session, citations, chosen, papers[(page - 1) * PAPERS_PAGE : page * PAPERS_PAGE]
        )
        paper = session.get(PaperRow, work.entry[0]) if work.in_corpus else None
        hidden = _hidden_labels(session, citations, citing)
    seen = {each.paper.id for each in shown if each.shows_labels}
    record_shown(project, lead, seen, "the citation index")
    others = citing & ~citations.is_self
    by_stance = citations.stance[others], citations.stance_source[others]
    return WorkPage(
        work,
        paper,
        shown,
        len(papers),
        _paper_counts(STANCES, *by_stance, citations.paper[others]),
        _paper_counts(scheme.names, *citations.by_function(others)),
        len(np.unique(citations.paper[citing & citations.is_self])),
        hidden,
        citations,
    )


def _hidden_labels(session: Session, citations: Citations, chosen: NDArray[np.bool_]) -> int:
    """How many of the chosen citations have a label that the scope hides."""
    if not citations.omissions.scoped:
        return 0
    name, papers = citations.scheme.name, np.unique(citations.paper[chosen]).tolist()
    given = select(CurrentLabel.unit_id).join(Assignment).where(Assignment.scheme == name)
    decided = select(Decision.unit_id).filter_by(scheme=name, current=True)
    labelled = given.where(CurrentLabel.label.is_not(None)).union(decided)
    query = select(UnitRow.paper_id, UnitRow.key).where(id_lists.among(UnitRow.paper_id, papers))
    rows = session.execute(query.where(UnitRow.id.in_(labelled), ~in_scope(name)))
    units = {(row.paper_id, row.key) for row in rows}
    found = citers(session, citations, chosen, sorted({paper for paper, _ in units}))
    return sum((x.paper.id, each.citation) in units for x in found for each in x.link.mentions)


def strongest_first(citations: Citations, chosen: NDArray[np.bool_]) -> list[int]:
    """The row ids of the papers with the chosen citations, by stance and then by function, with
    people's labels first and guesses last."""
    stance, order = citations.stance[chosen], list(stances(citations.scheme))
    ranks = [order.index(x) if x in order else len(order) for x in citations.scheme.names]
    weakness = [min(ranks[each] for each in parts) for parts in citations.functions.parts]
    function = np.array([len(order), *weakness])[citations.function[chosen]]
    rank = np.where(stance == 0, len(STANCES) + 1, stance)
    papers = citations.paper[chosen][np.lexsort([function, citations.stance_source[chosen], rank])]
    return list(dict.fromkeys(papers.tolist()))
