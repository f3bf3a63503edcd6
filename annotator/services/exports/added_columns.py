"""What a table can carry beside each label: other schemes' gold, weights and context."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from sqlalchemy.orm import Session

from annotator.domain.gold import GOLD_RULES, settle
from annotator.domain.paper import Unit
from annotator.domain.scheme import Scheme
from annotator.domain.snapshot import LabelledPaper
from annotator.domain.wording import listed
from annotator.exporters.context import parse_context, surroundings
from annotator.exporters.corpus import Entry, Value
from annotator.exporters.coverage import Drawn
from annotator.exporters.selection import without_annotators
from annotator.services.core.snapshot import labelled_paper
from annotator.services.exports.export_request import Chosen, ExportRequest
from annotator.storage.tables.papers import PaperRow
from annotator.system.file_names import free_name

Cells = Callable[[Unit], tuple[Value, ...]]


@dataclass(frozen=True)
class Addition:
    """Some columns. `of_paper` prepares one paper, and its result gives a unit's cells."""

    columns: tuple[str, ...]
    of_paper: Callable[[PaperRow, LabelledPaper], Cells]

    def added_to(
        self, entries: tuple[Entry, ...], row: PaperRow, labelled: LabelledPaper
    ) -> tuple[Entry, ...]:
        cells = self.of_paper(row, labelled)
        return tuple(
            x._replace(details={**x.details, **dict(zip(self.columns, cells(x.unit), strict=True))})
            for x in entries
        )


def context_columns(context: str) -> Addition:
    reach = parse_context(context)

    def of_paper(row: PaperRow, labelled: LabelledPaper) -> Cells:
        around = surroundings(labelled.paper, reach)
        return lambda unit: around[unit.sentence.id]

    return Addition(("before", "after"), of_paper)


def weight_columns(sample: Drawn) -> Addition:
    """A unit outside the sample has empty cells."""

    def of_paper(row: PaperRow, labelled: LabelledPaper) -> Cells:
        if not (drawn := labelled.drawn):
            return lambda unit: (None, "")
        stratum = sample.strata[sample.of_paper[row.key]]
        return lambda unit: (stratum.weight, stratum.name) if unit.id in drawn else (None, "")

    return Addition(("weight", "stratum"), of_paper)


def _column_names(schemes: tuple[Scheme, ...]) -> Iterator[str]:
    """As in `label_zones`, spelt so that any program takes it for a name."""
    taken: set[str] = set()
    for scheme in schemes:
        name = free_name(re.sub(r"\W+", "_", f"label_{scheme.name}").lower(), taken)
        yield name.replace("-", "_")


def scheme_columns(
    session: Session, request: ExportRequest, chosen: Chosen, schemes: tuple[Scheme, ...]
) -> Addition:
    """A citation gets its sentence's label, and a sentence those of its citations."""

    def gold_of(scheme: Scheme, row: PaperRow) -> dict[str, str]:
        kept = without_annotators(labelled_paper(session, scheme, row), chosen.filtered.annotators)
        return {key: x.label for key, x in settle(kept, GOLD_RULES[request.rule]).gold.items()}

    def of_paper(row: PaperRow, labelled: LabelledPaper) -> Cells:
        golds = [(scheme, gold_of(scheme, row)) for scheme in schemes]
        return lambda unit: tuple(
            (" | " if scheme.multiple else "; ").join(
                gold[key] for key in _counterparts(unit, scheme) if key in gold
            )
            for scheme, gold in golds
        )

    return Addition(tuple(_column_names(schemes)), of_paper)


def beside_notice(scheme: Scheme, others: tuple[Scheme, ...]) -> str:
    columns = []
    for name, other in zip(_column_names(others), others, strict=True):
        whose = {("citation", "sentence"): "sentence's ", ("sentence", "citation"): "citations' "}
        final = f"its {whose.get((scheme.unit, other.unit), '')}final label in “{other.name}”"
        columns.append(f"{final} under {name}")
    return f"Each {scheme.unit} has {listed(columns)}. A cell is empty where there is none."


def _counterparts(unit: Unit, scheme: Scheme) -> list[str]:
    if scheme.unit == "sentence":
        return [unit.sentence.id]
    return [unit.id] if unit.citation else [each.id for each in unit.sentence.citations]
