"""Searching the corpus by words, label, section and annotator, and counting where labels fall."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Row, select
from sqlalchemy.orm import Session

from annotator.domain.errors import ForbiddenError
from annotator.domain.paper import Unit
from annotator.domain.scheme import Scheme
from annotator.exploring import words
from annotator.exploring.counts import Count
from annotator.exploring.label_codes import LabelCodes
from annotator.exploring.words import Numbers, Piece, Term
from annotator.services.core.people import find_user, user_named
from annotator.services.core.project import Project
from annotator.services.exploring import packing
from annotator.services.exploring.covered_papers import (
    CoveredPapers,
    Omissions,
    Viewer,
    papers_labelled_by,
    papers_with_gold,
)
from annotator.services.exploring.hidden_from_lead import record_shown
from annotator.storage.papers import load_paper
from annotator.storage.tables.exploring import Concordance, Outline
from annotator.storage.tables.papers import PaperRow
from annotator.storage.tables.people import User

Source = Literal["gold", "model"]

PAGE = 20
TENTHS = 10


@dataclass(frozen=True)
class Query:
    words: str = ""
    label: str = ""
    section: str = ""  # how the words of a heading begin
    annotator: str = ""  # whose labels, in the place of gold and the model's
    source: Source | None = None
    tenth: int | None = None  # of a paper's sentences, from 1
    page: int = 1
    page_size: int = PAGE


@dataclass(frozen=True)
class Hit:
    paper: PaperRow
    unit: Unit
    section: str
    pieces: list[Piece]
    label: str | None
    is_guess: bool
    assignment_id: int | None


@dataclass(frozen=True)
class Spread:
    """A label's count in each tenth of the papers."""

    label: str
    given: list[int]
    guessed: list[int]

    @property
    def count(self) -> Count:
        return Count(sum(self.given), guessed=sum(self.guessed))


@dataclass(frozen=True)
class Results:
    hits: list[Hit]  # one page
    total: int
    count: Count  # the rest of the total has neither label nor guess
    papers: int
    searched: int  # papers
    spreads: list[Spread]  # these stay whole when one label or tenth is chosen
    person: User | None
    omissions: Omissions
    scheme: Scheme


@dataclass(frozen=True)
class _Units:
    """Every unit in the covered papers, one paper's after another's."""

    paper: Numbers  # the index of its row in the covered papers
    position: Numbers  # among its paper's units
    sentence: Numbers  # its sentence's position in the paper
    code: NDArray[Any]  # from 1, and negative for a guess
    values: LabelCodes


def search(project: Project, user: Viewer, scheme: Scheme, query: Query) -> Results:
    """A lead searches every paper, and an annotator their own labels."""
    terms = words.parse_terms(query.words)
    with project.database.read() as session:
        person = _person(session, user, query.annotator)
        covered = _covered(session, user, person, scheme, query)
        units = _units(covered.papers, scheme)
        found = _in_text(session, covered.papers, units, terms, query.section)
        if person or query.source:
            found &= units.code < 0 if query.source == "model" else units.code > 0
        lengths = np.array([row.sentences for row in covered.papers], np.int64)
        tenth = units.sentence * TENTHS // lengths[units.paper]
        spreads = _spreads(units.values, units.code[found], tenth[found])
        if query.label:
            wanted = [scheme.names.index(x.name) for x in scheme.require(query.label).parts]
            found &= units.values.having(abs(units.code) - 1, wanted)
        if query.tenth:
            found &= tenth == query.tenth - 1
        page = np.flatnonzero(found)[(query.page - 1) * query.page_size :][: query.page_size]
        hits = [_hit(session, scheme, covered, units, index, terms) for index in page]
    if user and (person is None or person.id != user.id):
        record_shown(project, user, {hit.paper.id for hit in hits if hit.label}, "search results")
    codes = units.code[found]
    return Results(
        hits,
        total=len(codes),
        count=Count(int((codes > 0).sum()), guessed=int((codes < 0).sum())),
        papers=int(np.count_nonzero(np.bincount(units.paper[found]))),
        searched=len(covered.papers),
        spreads=spreads,
        person=person,
        omissions=covered.omissions,
        scheme=scheme,
    )


def _person(session: Session, user: Viewer, name: str) -> User | None:
    if user is None or user.is_lead:
        return user_named(session, name, advice="") if name else None
    person = find_user(session, name) if name else user
    if person is None or person.id != user.id:
        raise ForbiddenError("You can search only your own labels.")
    return user


def _covered(
    session: Session, user: Viewer, person: User | None, scheme: Scheme, query: Query
) -> CoveredPapers:
    columns: list[Any] = [Outline.citations] if scheme.unit == "citation" else []
    columns += [Outline.sections] if query.section else []
    if person:
        return papers_labelled_by(session, user, person.id, scheme, *columns)
    return papers_with_gold(session, user, scheme, *columns)


def _units(papers: Sequence[Row[*tuple[Any, ...]]], scheme: Scheme) -> _Units:
    counts = [len(row.labels) // packing.label_record(scheme).itemsize for row in papers]
    values, code = packing.unpack_labels(scheme, (row.labels for row in papers))
    sentence = position = np.arange(len(code)) - packing.spread(packing.offsets(counts), counts)
    if scheme.unit == "citation":
        citations = packing.unpack((row.citations for row in papers), packing.CITATION)
        sentence = citations["sentence"].astype(np.int64)
    return _Units(packing.spread(range(len(papers)), counts), position, sentence, code, values)


def _in_text(
    session: Session,
    papers: Sequence[Row[*tuple[Any, ...]]],
    units: _Units,
    terms: Sequence[Term],
    section: str,
) -> NDArray[np.bool_]:
    """Whether each unit's sentence has the terms and is in such a section."""
    found = np.ones(len(units.code), bool)
    if terms:
        ids = np.array([row.id for row in papers], np.int64)
        addresses = ids[units.paper] << words.PAPER_BITS | units.sentence
        blocks = _blocks(session, terms)
        for term in terms:
            found &= words.among(addresses, words.sentences_with(term, blocks))
    if section:
        starts = [f" {word}" for word in words.words_of(section)]
        fits = cache(lambda headings: all(start in headings for start in starts))
        sections = [each for row in papers for each in row.sections]
        inside = packing.spread(
            [fits(each[0]) for each in sections], [each[1] for each in sections]
        )
        first = packing.offsets([row.sentences for row in papers])
        found &= inside[first[units.paper] + units.sentence] > 0
    return found


def _blocks(session: Session, terms: Sequence[Term]) -> dict[int, list[tuple[int, str]]]:
    initials = {words.initial(word) for term in terms for word in term.words}
    blocks = defaultdict(list)
    # Naming the papers lets the key find each block, where otherwise all would be read.
    for initial, paper, block in session.connection().execute(
        select(Concordance.initial, Concordance.paper_id, Concordance.block).where(
            Concordance.paper_id.in_(select(PaperRow.id)), Concordance.initial.in_(initials)
        )
    ):
        blocks[initial].append((paper, block))
    return blocks


def _spreads(values: LabelCodes, codes: NDArray[Any], tenths: Numbers) -> list[Spread]:
    """A unit with several labels counts under each."""
    labels, (unit, label) = len(values.names), values.apart(abs(codes) - 1)
    cells = ((label + 1) * np.sign(codes[unit]) + labels) * TENTHS + tenths[unit]
    table = np.bincount(cells, minlength=(2 * labels + 1) * TENTHS).reshape(-1, TENTHS).tolist()
    return [
        Spread(name, table[labels + code], table[labels - code])
        for code, name in enumerate(values.names, 1)
    ]


def _hit(
    session: Session,
    scheme: Scheme,
    covered: CoveredPapers,
    units: _Units,
    index: int,
    terms: Sequence[Term],
) -> Hit:
    row, code = covered.papers[units.paper[index]], int(units.code[index])
    paper = load_paper(session, row.id)
    unit = paper.units(scheme.unit)[units.position[index]]
    span = (unit.citation.start, unit.citation.end) if unit.citation else (0, 0)
    return Hit(
        session.get_one(PaperRow, row.id),
        unit,
        paper.sections[unit.section].title,
        words.marked(unit.sentence.text, terms, span),
        units.values.name(abs(code) - 1) if code else None,
        is_guess=code < 0,
        assignment_id=getattr(row, "assignment_id", None),
    )
