"""Running text that does not become sentences is never lost in silence."""

import pytest
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.platypus import PageBreak

from annotator.domain.errors import UserError
from tests.support.importers.pdf.printing import (
    Drawn,
    Page,
    body,
    columns,
    flat,
    paper,
    printed,
    prose,
    read,
    running,
    text,
)

PARAGRAPHS = prose(24)


def test_a_page_that_was_not_read_as_text_is_named():
    small = running(PARAGRAPHS[12:18], size=7)
    document = paper(*running(PARAGRAPHS[:12]), PageBreak(), *small, count=1)
    assert body(document) == flat(PARAGRAPHS[:12])
    (warning,) = document.warnings
    assert "did not become sentences, most of it on page 3. Compare it with" in warning


def test_notes_under_the_text_are_no_loss():
    notes = running(PARAGRAPHS[3:6], size=7, spaceBefore=14)
    assert paper(*running(PARAGRAPHS[:3]), *notes, count=1).warnings == ()


def test_formulas_that_are_pictures_leave_their_place_and_the_words_around_them():
    def holed(number, gap):
        start, end = f"At site {number} we took the rate to be", ", and then we counted the moths."
        width = stringWidth(start, "Times-Roman", 10)
        return Drawn(12, (0, 2, start), (width + gap, 2, end))

    story = []
    for number, gap in enumerate([8, 11, 14, 17, 20, 23, 90]):
        story += [*running(PARAGRAPHS[number : number + 1], firstLineIndent=0), holed(number, gap)]
    document = paper(*story, *running(PARAGRAPHS[7:8]), count=1)
    wanted = "At site {} we took the rate to be [formula], and then we counted the moths."
    assert [each for each in body(document) if "rate" in each] == list(map(wanted.format, range(7)))
    (warning,) = document.warnings
    assert warning.startswith("About 7 formulas on pages 1, 2 are pictures with no text")


def test_a_file_with_only_a_page_number_is_refused():
    with pytest.raises(UserError, match="no text but its page numbers"):
        read(printed([text("1")], Page(columns(1))))
