"""What to tell of a table's columns before its papers are stored."""

from collections.abc import Sequence

from annotator.domain.document import Document
from annotator.importers.column_roles import Table, unshared_labels
from annotator.importers.columns import METADATA, PERSON_LABELS
from annotator.importers.normalise import nfc

_FEWEST_LABELS = 4  # with fewer, annotators may well share none


def column_notes(table: Table, documents: Sequence[Document]) -> tuple[str, ...]:
    """For a command, whose user sees no table of the columns."""
    notes, unused = [], [x for x in _not_kept(table, None, documents) if x in table.filled]
    if not any(each.labels for each in documents):
        if unused := [x for x in unused if table.grid.columns[x].strip() and x.lower() != "id"]:
            notes.append(
                f"It brings no labels. Not used: {table.named(unused)}. If one holds labels, give "
                f"--column HEADING=label, or HEADING={PERSON_LABELS} for each annotator's own."
            )
    elif table.is_guessed(PERSON_LABELS):
        others = f" Not used: {table.named(unused)}." * bool(unused)
        notes.append(
            f"Read as annotators' labels: {table.named(table.having(PERSON_LABELS))}.{others} "
            "If that is wrong, say what each column is with --column."
        )
    elif table.is_guessed("label"):
        notes.append(f"The labels were read from {table.named(table.having('label'))}.")
    return (*notes, *column_doubts(table, documents))


def column_doubts(table: Table, documents: Sequence[Document]) -> list[str]:
    """For a command and for the preview."""
    given = [(x.annotator, x.label) for each in documents for x in each.labels if x.annotator]
    doubts = [unshared_labels(given)] if len(given) >= _FEWEST_LABELS else []
    if documents and (lost := _not_kept(table, METADATA, documents)):
        doubts.append(f"Not kept, since it is empty or varies within a paper: {table.named(lost)}.")
    return list(filter(None, doubts))


def _not_kept(table: Table, role: str | None, documents: Sequence[Document]) -> list[str]:
    facts = {key for each in documents for key in each.paper.metadata}
    return [each for each in table.having(role) if nfc(table.heading(each).lower()) not in facts]
