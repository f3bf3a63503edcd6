"""A scheme's results, as the page, the command and the Python API all give them."""

from dataclasses import dataclass, replace
from typing import Any

from annotator.domain.errors import NotFoundError, UserError
from annotator.domain.wording import nearest
from annotator.results import move_tables, wording
from annotator.results.chart import draw_shares
from annotator.results.frequencies import Frequencies
from annotator.results.groups import PAPER
from annotator.results.move_analysis import MoveAnalysis
from annotator.results.table import TABLE_FORMATS, table_file
from annotator.results.tables import Pair, all_tables, results_json, share_table, usual_pair
from annotator.results.wording import Caveat
from annotator.services.core.project import Project
from annotator.services.exploring.hidden_from_lead import record_shown
from annotator.services.results.counted import Counted
from annotator.services.results.moves import analyse_moves
from annotator.storage.tables.people import User

SUFFIXES = (*TABLE_FORMATS, "svg")
MOST_DRAWN = 200  # groups


@dataclass(frozen=True)
class Report:
    counted: Counted
    found: Frequencies
    pair: Pair | None  # the two groups that are compared
    moves: MoveAnalysis | None = None

    @property
    def answer(self) -> str:
        return wording.answer(self.found, self.pair)

    @property
    def basis(self) -> str:
        model = wording.model_part(self.found, self.counted.is_blind)
        return f"{wording.basis(self.found)} {model}".strip()

    @property
    def caveats(self) -> list[Caveat]:
        return wording.caveats(self.found)

    def as_json(self) -> dict[str, Any]:
        answer = results_json(self.found, self.pair, [each.text for each in self.caveats])
        return answer | ({"moves": move_tables.moves_json(self.moves)} if self.moves else {})

    def file(self, suffix: str) -> bytes:
        """All its tables, or its chart."""
        if suffix != "svg":
            tables = all_tables(self.found, self.pair)
            if self.found.groups.names:
                tables.append(share_table(self.found))
            if self.moves and suffix != "csv":
                tables += move_tables.whole_tables(self.moves)
            if self.moves and self.moves.papers and suffix == "xlsx":
                tables.append(move_tables.paper_table(self.moves))
            return table_file(tables, suffix)
        groups = self.pair or range(len(self.found.groups.names))
        if len(groups) > MOST_DRAWN:
            raise UserError(
                f"A chart holds at most {MOST_DRAWN} groups, and there are {len(groups):,}. "
                "Take a table, or choose a column with fewer values."
            )
        return draw_shares(self.found, groups, self.counted.colours).encode()


def make_report(counted: Counted, by: str = "", compared: tuple[str, str] | None = None) -> Report:
    """Two groups are compared unasked. Of more, `compared` may name two."""
    found = Frequencies(counted.units, by)
    return Report(counted, found, _pair(found, *compared) if compared else usual_pair(found))


def with_moves(project: Project, report: Report) -> Report:
    """For whoever has the folder: it holds each paper's moves, and records no exposure."""
    if report.counted.scheme.unit != "sentence":
        return report
    return replace(report, moves=analyse_moves(project, report.counted, report.found.groups.column))


def record_papers_shown(project: Project, lead: User, report: Report) -> None:
    """Results by paper show each paper's own labels, so a lead who may yet label it is asked."""
    units = report.found.units
    if report.found.groups.column == PAPER:
        shown = {units.papers[index].id for index in set(units.paper[report.found.used].tolist())}
        record_shown(project, lead, shown, "results by paper")


def _pair(found: Frequencies, first: str, second: str) -> Pair:
    if not found.groups.column or first == second:
        raise UserError("A comparison needs a column to divide by, and two of its values.")
    names = found.groups.names
    return index_of(first, names, "group"), index_of(second, names, "group")


def index_of(name: str, names: tuple[str, ...], what: str) -> int:
    if name not in names:
        raise NotFoundError(f"There is no {what} “{name}”. {nearest(name, list(names))}")
    return names.index(name)
