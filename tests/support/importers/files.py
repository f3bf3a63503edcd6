"""Writing small files to read, and looking at what came of them."""

import io
import zipfile

from annotator.importers.batch import read_file


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def read_one(folder, files):
    """The one document of the first of these files."""
    (document,) = read_file(write(folder, files) / next(iter(files)))
    return document


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def sentences(document):
    return [unit.text for unit in document.paper.sentences]


def headings(document):
    return [(each.title, each.level, each.kind) for each in document.paper.sections]


def shown(document, kind):
    return [each.text for each in document.paper.paragraphs if each.kind == kind]


def cited(document):
    """Each formal citation's words, and the first author of its reference."""
    references = document.paper.references_by_id
    return [
        (unit.text, unit.citation.reference and references[unit.citation.reference].authors[0])
        for unit in document.paper.citations
        if unit.citation.kind == "formal"
    ]
