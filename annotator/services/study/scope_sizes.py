"""How much a scope and its sample take, read from the stored portions and from no paper's text."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from sqlalchemy import func, select, true
from sqlalchemy.orm import Session

from annotator.domain.errors import UserError
from annotator.domain.paper import unit_id
from annotator.domain.scheme import Scheme
from annotator.domain.scope import PERIOD, Scope, paper_value, sorts_papers, usual_spellings
from annotator.domain.unit_sample import UnitSample, margin
from annotator.domain.wording import counted, nearest
from annotator.services.core.project import Project
from annotator.services.core.schemes import load_scheme
from annotator.services.core.scope import load_sample, load_scope
from annotator.storage.scope import UNITS_IN_SCOPE, UNITS_WANTED, in_scope, is_drawn
from annotator.storage.tables.labels import Assignment, CurrentLabel, Decision
from annotator.storage.tables.papers import IN_CORPUS, PaperRow, UnitRow
from annotator.storage.tables.schemes import SchemeRow


class PaperSize(NamedTuple):
    id: int
    key: str
    title: str
    year: int | None
    metadata: Mapping[str, str]
    units: int  # in scope
    wanted: int
    sentences: int  # of the whole paper


class Stratum(NamedTuple):
    units: int
    drawn: int

    @property
    def margin(self) -> float:
        return margin([self])


@dataclass(frozen=True)
class ScopeSizes:
    """A scheme's scope and sample, with what they take of each corpus paper."""

    scheme: Scheme
    scope: Scope
    sample: UnitSample | None
    corpus: list[PaperSize]

    @cached_property
    def taken(self) -> list[PaperSize]:
        return [paper for paper in self.corpus if paper.units]

    @cached_property
    def missed(self) -> list[PaperSize]:
        return [paper for paper in self.corpus if not paper.units]

    @property
    def units(self) -> int:
        return sum(paper.units for paper in self.taken)

    @property
    def wanted(self) -> int:
        return sum(paper.wanted for paper in self.taken)

    def strata(self, by: str) -> dict[str, Stratum]:
        """By each value of a column. Without one, the scope is a single stratum."""
        units, drawn = Counter[str](), Counter[str]()
        values = (paper_value(by, each.year, each.metadata) if by else "" for each in self.taken)
        for paper, value in zip(self.taken, usual_spellings(values), strict=True):
            units[value] += paper.units
            drawn[value] += paper.wanted
        return {value: Stratum(units[value], drawn[value]) for value in sorted(units)}

    @cached_property
    def columns(self) -> dict[str, Counter[str]]:
        """Those that sort papers into groups, unlike a DOI, with the papers of each value."""
        values: dict[str, list[str]] = defaultdict(list)
        values["year"] = [str(paper.year) for paper in self.corpus if paper.year]
        for paper in self.corpus:
            for column, value in paper.metadata.items():
                if value and column != "year":
                    values[column].append(value)
        counts = {column: Counter(usual_spellings(values[column])) for column in sorted(values)}
        return {column: each for column, each in counts.items() if sorts_papers(column, each)}


def read_sizes(project: Project, scheme: str) -> ScopeSizes:
    query = (
        select(PaperRow.id, PaperRow.key, PaperRow.title, PaperRow.year, PaperRow.facts)
        .add_columns(UNITS_IN_SCOPE, UNITS_WANTED, PaperRow.sentences)
        .join_from(PaperRow, SchemeRow, SchemeRow.name == scheme)
        .where(IN_CORPUS)
    )
    with project.database.read() as session:
        corpus = [PaperSize(*row) for row in session.connection().execute(query)]
        return ScopeSizes(
            load_scheme(session, scheme),
            load_scope(session, scheme),
            load_sample(session, scheme),
            sorted(corpus, key=lambda paper: paper.key),
        )


def count_wanted(project: Project, scheme: str) -> int:
    """How many of the corpus's units are to be labelled."""
    query = select(func.sum(UNITS_WANTED)).join_from(PaperRow, SchemeRow, SchemeRow.name == scheme)
    with project.database.read() as session:
        return session.scalar(query.where(IN_CORPUS)) or 0


def drawn_units(project: Project, scheme: str) -> list[str]:
    """Their ids, by paper and in reading order."""
    query = select(PaperRow.key, UnitRow.position, UnitRow.key).join_from(UnitRow, PaperRow)
    with project.database.read() as session:
        rows = session.execute(query.where(IN_CORPUS, is_drawn(scheme))).all()
    return [unit_id(paper, unit) for paper, _, unit in sorted(rows)]


def hidden_labels(project: Project, scheme: str, paper: str | None = None) -> int:
    """People's labels and gold on units outside the scope: of one paper, or of all."""
    with project.database.read() as session:
        return sum(hidden_by_paper(session, scheme, paper).values())


def hidden_by_paper(session: Session, scheme: str, paper: str | None = None) -> dict[int, int]:
    """The same, by the row ids of the papers that have any."""
    given = (
        select(CurrentLabel.unit_id)
        .join(Assignment)
        .where(Assignment.scheme == scheme, CurrentLabel.label.is_not(None))
    )
    decided = select(Decision.unit_id).where(Decision.scheme == scheme, Decision.current)
    labels = given.union_all(decided).subquery()
    query = (
        select(UnitRow.paper_id, func.count())
        .join_from(labels, UnitRow, UnitRow.id == labels.c.unit_id)
        .join(PaperRow)
        .where(PaperRow.excluded.is_(None), true() if paper is None else PaperRow.key == paper)
        .where(~UnitRow.retired, ~in_scope(scheme))
    )
    return dict(session.execute(query.group_by(UnitRow.paper_id)).all())


def column_named(session: Session, name: str) -> str:
    """The column as the papers spell it, "year", or a period such as "period:5"."""
    length = name.removeprefix(PERIOD)
    if name.startswith(PERIOD) and length.isdecimal() and 0 < len(length.lstrip("0")) < 5:
        return name
    known = {"year"}.union(*session.scalars(select(PaperRow.facts).where(IN_CORPUS)))
    for column in (name, *sorted(known)):
        if column in known and column.casefold() == name.strip().casefold():
            return column
    raise UserError(
        f"No paper has a value for “{name}”, so nothing was changed. {nearest(name, sorted(known))}"
    )


def refuse_size(strata: Mapping[str, int], size: int, by: str) -> None:
    """Raise unless some stratum, given by its number of units, can give `size`."""
    if not strata:
        raise UserError("The scope is empty, so there is nothing to draw. Add papers first.")
    if by and not any(strata):
        raise UserError(f"No paper in the scope has a value for “{by}”, so nothing can be drawn.")
    if (most := max(strata.values())) < size:
        where = "The largest group" if by else "The scope"
        raise UserError(
            f"{where} has only {counted(most, 'unit')}, so it cannot give {size:,}. "
            f"Ask for {most:,} or fewer."
        )
