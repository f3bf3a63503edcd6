"""An invented PDF of three pages, stored as an import stores it."""

import io
from dataclasses import replace
from functools import cache

import pypdfium2 as pdfium
from reportlab.platypus import PageBreak

from annotator.domain.document import Original, Reading
from annotator.services.core.papers import list_papers
from annotator.services.importing.imports import import_readings
from tests.support.importers.pdf import printing

LAST = "Bats were counted by Bell (2011), and they left before the frost."


@cache
def moths_pdf():
    """Its second page is turned and cropped, and `LAST` stands alone on the third."""
    first, second = printing.prose(2), printing.prose(2, seed=1)
    story = [printing.heading("1 Introduction"), *printing.running(first), PageBreak()]
    story += [*printing.running(second), PageBreak(), printing.text(LAST)]
    data = printing.printed(story, printing.titled(2), printing.Page(printing.columns(2)))
    document, file = pdfium.PdfDocument(data), io.BytesIO()
    document[1].set_rotation(90)
    document[1].set_cropbox(30, 300, 500, 800)
    document.save(file)
    document.close()
    return file.getvalue()


def bring_in_pdf(project, key="moths", with_pages=True, **fields):
    """Gives its row. Without pages, it is stored as release 1 stored it."""
    document = printing.read(moths_pdf())
    paper = replace(document.paper, id=key, **fields)
    if not with_pages:
        paper = replace(paper, sections=tuple(map(_without_pages, paper.sections)))
    document = replace(document, paper=paper, original=Original(f"{key}.pdf", moths_pdf()))
    assert import_readings(project, [Reading(key, (document,))]).failures == []
    return list_papers(project)[-1]


def _without_pages(section):
    paragraphs = (
        replace(each, sentences=tuple(replace(x, page=None) for x in each.sentences))
        for each in section.paragraphs
    )
    return replace(section, paragraphs=tuple(paragraphs))
