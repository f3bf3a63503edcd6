"""Program code is shown line by line, and is no part of a sentence."""

import string

import pypdfium2
import pytest
from reportlab.platypus import FrameBreak, Spacer

from annotator.importers.formats.pdf.words import read_words
from tests.importers.pdf.test_interruptions import FULL, between, lines
from tests.support.importers.files import headings, shown
from tests.support.importers.pdf.printing import (
    Drawn,
    body,
    flat,
    heading,
    paper,
    prose,
    running,
    text,
)

ABC = string.ascii_lowercase
ROWS = ["> moths <- read(marsh)", "> fit <- lm(hour ~ year)", "Residual error is 0.4 on 9 d.f."]


def code(rows=ROWS):
    strings = ((0, 12 * at + 6, row) for at, row in enumerate(rows[::-1]))
    return Drawn(12 * len(rows) + 8, *strings, font=("Courier", 10))


def test_code_between_paragraphs_is_shown_in_its_lines():
    found, document = between(code())
    assert (found, shown(document, "example")) == ([], ["\n".join(ROWS)])


def test_code_keeps_its_place_in_a_sentence():
    found, _ = between(lines("We then call"), code(), lines("where the hour is in minutes."))
    assert found == ["We then call [code] where the hour is in minutes."]


def test_a_sentence_may_end_in_code():
    found, _ = between(lines(FULL), code(), Spacer(0, 6), text("Bats were left out of the model."))
    assert found == [FULL, "Bats were left out of the model."]


def test_a_name_in_typewriter_type_may_end_a_sentence_in_the_next_column():
    opening = f"{FULL[:-7]}given to"
    found, document = between(lines(opening), FrameBreak(), text("weigh().", font="Courier"))
    assert (found, shown(document, "example")) == ([f"{opening} weigh()."], [])


def test_a_paper_that_is_typewritten_throughout_is_text():
    paragraphs = prose(12)
    assert body(paper(*running(paragraphs, font="Courier"), count=1)) == flat(paragraphs)


def test_a_numbered_section_may_open_with_code():
    title = heading("2 A comparison of speed")
    found, document = between(title, code())
    assert (found, headings(document)[-1][0]) == ([], "2 A comparison of speed")


def in_bitmap_font(words, width):
    """A page in a Type 3 font, which has no name. `width(letter)` is in thousandths of an em."""
    glyphs = [f"<<>> stream\n{width(x)} 0 0 0 250 500 d1 0 0 250 500 re f\nendstream" for x in ABC]
    font = (
        "/Type /Font /Subtype /Type3 /FontBBox [0 0 900 700] /FontMatrix [.001 0 0 .001 0 0]"
        f" /FirstChar 97 /LastChar 122 /Widths [{' '.join(str(width(x)) for x in ABC)}]"
        f" /Encoding << /Differences [97 /{' /'.join(ABC)}] >>"
        f" /CharProcs << {' '.join(f'/{x} {at} 0 R' for at, x in enumerate(ABC, 5))} >>"
    )
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Count 1 /Kids [3 0 R] >>",
        "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 4 0 R"
        f" /Resources << /Font << /F << {font} >> >> >> >>",
        f"<<>> stream\nBT /F 10 Tf 45 700 Td [({') -600 ('.join(words)})] TJ ET\nendstream",
        *glyphs,
    ]
    numbered = "".join(f"{at} 0 obj {each} endobj\n" for at, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{numbered}trailer << /Root 1 0 R >>".encode()


@pytest.mark.parametrize(("narrow", "is_code"), [(525, True), (300, False)])
def test_a_font_with_no_name_is_code_if_its_letters_are_equally_wide(narrow, is_code):
    said = ["moths", "fly", "later"]
    data = in_bitmap_font(said, lambda letter: narrow if letter in "fijlrt" else 525)
    with pypdfium2.PdfDocument(data) as document:
        (words,) = read_words(document[0], {})
    assert [(word.text, word.font.code) for word in words] == [(each, is_code) for each in said]


def test_a_number_in_code_is_not_the_papers_year():
    _, document = between(code(["> first <- day(1973, 3, 10)", *ROWS]))
    assert document.paper.year is None
