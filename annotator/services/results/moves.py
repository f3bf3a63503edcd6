"""A sentence scheme's moves: the lead's thresholds, the papers' strips and the passages behind."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import groupby

import numpy as np

from annotator.domain.errors import UserError
from annotator.domain.paging import Page, page_of
from annotator.domain.paper import Unit
from annotator.results.move_analysis import MoveAnalysis, Thresholds
from annotator.results.move_charts import Look, Strip
from annotator.results.moves import GAP, Moves, Steps
from annotator.results.units import CountedPaper, Numbers
from annotator.services.core.project import Project
from annotator.services.core.schemes import load_scheme
from annotator.services.exploring.hidden_from_lead import record_shown, reserved_papers
from annotator.services.results.counted import Counted
from annotator.storage.papers import load_paper
from annotator.storage.settings import get_setting, put_setting
from annotator.storage.tables.people import User

_PASSAGES_A_PAGE, _STRIPS_A_PAGE, _MOVES_A_PAGE = 20, 20, 2_500
_SHOWN_OF_A_MOVE = 6  # sentences


@dataclass(frozen=True)
class QuotedMove:
    label: str | None  # None for a gap
    first: list[Unit]
    skipped: int  # sentences between `first` and `last`
    last: list[Unit]


@dataclass(frozen=True)
class Passage:
    paper: CountedPaper
    section: str
    moves: list[QuotedMove]


def analyse_moves(project: Project, counted: Counted, by: str = "") -> MoveAnalysis:
    if counted.scheme.unit != "sentence":
        raise UserError(f"“{counted.scheme.name}” labels citations, and only sentences make moves.")
    return MoveAnalysis(counted.units, by, get_thresholds(project, counted.scheme.name))


def get_thresholds(project: Project, scheme: str) -> Thresholds:
    with project.database.read() as session:
        return Thresholds(**get_setting(session, _setting(scheme)))


def set_thresholds(project: Project, scheme: str, thresholds: Thresholds) -> None:
    with project.database.write() as session:
        put_setting(session, _setting(load_scheme(session, scheme).name), asdict(thresholds))


def looks_of(counted: Counted) -> list[Look]:
    tags = {} if counted.grouping else {each.name: each.tag for each in counted.scheme.labels}
    names = zip(counted.units.names, counted.colours, strict=True)
    return [Look(name, tags.get(name) or name, colour) for name, colour in names]


def strips_of(
    project: Project,
    lead: User,
    analysis: MoveAnalysis,
    group: int | None,
    having: Steps = (),
    page: int | None = None,
) -> tuple[Page[Strip], int]:
    """One page of strips, or all, and how many papers are kept from this lead.

    It records what the lead is shown.
    """
    moves, papers = analysis.moves(group), analysis.units.papers
    wanted = set((moves.paper[moves.find(having)] if having else moves.papers).tolist())
    hidden = wanted & _reserved(project, lead, papers)
    of_paper = analysis.paper_groups()
    parts = [each for each in moves.by_paper() if each[0] in wanted and each[0] not in hidden]
    parts.sort(key=lambda each: of_paper.get(each[0], 0))
    size = len(parts) or 1
    if page is not None:
        fitting = _MOVES_A_PAGE * len(moves.papers) // max(len(moves.step), 1)
        size = min(max(fitting, 1), _STRIPS_A_PAGE)
    shown = page_of(parts, page or 1, size)
    record_shown(project, lead, {papers[paper].id for paper, _ in shown}, "results")

    def strip(each: tuple[int, slice]) -> Strip:
        paper, part = each
        name = analysis.group_name(of_paper[paper]) if paper in of_paper else ""
        starts = moves.starts(part) if analysis.units.multiple else ()
        return Strip(papers[paper].key, name, moves.runs(part), starts)

    return shown.map(strip), len(hidden)


def passages_with(
    project: Project, lead: User, moves: Moves, steps: Steps, page: int
) -> tuple[Page[Passage], int]:
    """A page of the places that have these steps, and how many papers are kept from this lead."""
    starts = moves.find(steps)
    hidden = np.isin(moves.paper[starts], list(_reserved(project, lead, moves.units.papers)))
    size = max(_PASSAGES_A_PAGE // max(len(steps) // 2, 1), 1)
    shown = _passages(project, lead, moves, starts[~hidden], len(steps), page, size)
    return shown, len(np.unique(moves.paper[starts[hidden]]))


def paper_moves(project: Project, lead: User, moves: Moves, key: str, page: int) -> Page[Passage]:
    """A page of one paper's moves and gaps."""
    indices = [index for index, paper in enumerate(moves.units.papers) if paper.key == key]
    starts = np.flatnonzero(np.isin(moves.paper, indices) & (moves.step >= GAP))
    return _passages(project, lead, moves, starts, 1, page, 3 * _PASSAGES_A_PAGE)


def _passages(
    project: Project, lead: User, moves: Moves, starts: Numbers, steps: int, page: int, size: int
) -> Page[Passage]:
    units = moves.units

    def read(start: int, stop: int) -> list[Passage]:
        found, chosen = [], starts[start:stop].tolist()
        with project.database.read() as session:
            for index, places in groupby(chosen, lambda at: int(moves.paper[at])):
                paper = load_paper(session, units.papers[index].id)
                for at in places:
                    quoted = [
                        _quoted(moves, step, paper.sentences)
                        for step in range(at, at + steps)
                        if moves.step[step] >= GAP
                    ]
                    opening = paper.sentences[units.position[moves.members[moves.first[at]]]]
                    section = paper.sections[opening.section].title
                    found.append(Passage(units.papers[index], section, quoted))
        return found

    shown = Page(read, len(starts), page, size)
    record_shown(project, lead, {each.paper.id for each in shown}, "results")
    return shown


def _quoted(moves: Moves, at: int, sentences: Sequence[Unit]) -> QuotedMove:
    """Of a long move, only the start and the end."""
    first, step = moves.first[at], int(moves.step[at])
    positions = moves.units.position[moves.members[first : first + moves.length[at]]]
    quoted = [sentences[position] for position in positions.tolist()]
    label = None if step == GAP else moves.units.names[step]
    if len(quoted) <= _SHOWN_OF_A_MOVE:
        return QuotedMove(label, quoted, 0, [])
    return QuotedMove(label, quoted[:2], len(quoted) - 4, quoted[-2:])


def _reserved(project: Project, lead: User, papers: Sequence[CountedPaper]) -> set[int]:
    """The indices of those that this lead may yet be given to label blind."""
    with project.database.read() as session:
        ids = reserved_papers(session, lead)
    return {index for index, paper in enumerate(papers) if paper.id in ids}


def _setting(scheme: str) -> str:
    return f"move-thresholds-{scheme}"
