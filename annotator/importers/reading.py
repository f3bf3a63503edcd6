"""Reading one source that has been found, in this process."""

import io
import zipfile
from contextlib import suppress
from dataclasses import replace

from annotator.domain.document import Document, Original, Reading
from annotator.domain.errors import UserError
from annotator.domain.reference_list import NotAPaperError, OwnTable
from annotator.domain.sentence_limits import check_sentence
from annotator.domain.text import decode_with_warnings
from annotator.importers import companions, registry
from annotator.importers.column_roles import read_paper_table
from annotator.importers.finding import Found, unopened
from annotator.importers.limits import Limits, too_large
from annotator.importers.metadata_table import has_a_row_a_paper
from annotator.importers.source import Source

_OF_UNITS = {"item", "label", "annotator", "citation", "start", "evidence"}
# Formats that do not state their encoding. A table's own reader warns of it.
_DECODED = {"text", "markdown", "latex", "s2orc", "label-studio", "doccano", "potato"}


def load(found: Found, limits: Limits) -> tuple[registry.Format, Source]:
    try:
        form = registry.identify(found.path.name, companions.head(found.path))
        size = found.path.stat().st_size
        limit = min(limits.text_bytes if form.holds == "text" else size, limits.file_bytes)
        if size > limit:
            raise UserError(too_large(limit))
        if (
            size + sum(each.stat().st_size for each in found.companions.values())
            > limits.file_bytes
        ):
            raise UserError(f"with the files that it uses, {too_large(limits.file_bytes)}")
        others = {name: path.read_bytes() for name, path in found.companions.items()}
        data = found.path.read_bytes()
        source = Source(found.name, found.id, data, others, limits, found.offsets)
        return form, replace(source, columns=found.columns)
    except OSError as error:
        raise UserError(unopened(error)) from error


def read_documents(form: registry.Format, source: Source) -> list[Document]:
    """What the format's reader gives, unless a sentence is past the limits.

    A table that has no sentences may be metadata, which raises `NotAPaperError`.
    """
    try:
        documents = form.reader()(source)
    except UserError as error:
        if form.name == "table":
            _refuse_metadata(source, str(error))
        raise
    for document in documents:
        for unit in document.paper.sentences:
            row = document.rows.get(unit.id)
            check_sentence(unit.sentence, f"in row {row}, the sentence" if row else "the sentence")
    if documents and form.name in _DECODED and (warnings := _encoding_warnings(source)):
        documents[0] = replace(documents[0], warnings=(*warnings, *documents[0].warnings))
    return documents


def _encoding_warnings(source: Source) -> list[str]:
    files = {f"“{name}”": data for name, data in source.companions.items()}
    warnings: list[str] = []
    for subject, data in {"The file": source.data, **files}.items():
        if not data.isascii():
            with suppress(UserError):  # one that is no text was of no use to the reader either
                warnings += decode_with_warnings(data, subject)[1]
    return warnings


def _refuse_metadata(source: Source, cause: str) -> None:
    from annotator.importers.formats.lists.reader import read_list  # slow to load

    table = read_paper_table(source.name, source.data, source.columns, source.limits)
    columns = table.grid.columns.keys()
    if table.chosen or "text" in columns:
        return
    if listed := read_list(source.name, source.data):
        raise NotAPaperError(listed)
    if not columns & _OF_UNITS and has_a_row_a_paper(source.name, source.data):
        raise NotAPaperError(OwnTable(source.data), cause)


def parse(form: registry.Format, source: Source, file_name: str) -> list[Document]:
    documents = read_documents(form, source)
    if source.record:  # it has no file of its own, and many have no text
        return documents
    if not any(each.paper.sentences for each in documents):
        raise UserError("no sentences were found in it. Check that it holds the paper's text.")
    if form.holds == "rows" or len(documents) > 1:
        return documents
    return [replace(documents[0], original=_original(source, file_name))]


def read_source(form: registry.Format, source: Source, found: Found) -> Reading:
    return Reading(found.name, tuple(parse(form, source, found.path.name)))


def _original(source: Source, file_name: str) -> Original:
    if not source.companions:
        return Original(source.id + registry.suffix_of(file_name), source.data)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in {file_name: source.data, **source.companions}.items():
            # A bare ZipInfo has a fixed date, so the same files give the same bytes.
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return Original(f"{source.id}.zip", packed.getvalue())
