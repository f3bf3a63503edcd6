"""Files that cannot be read are refused with the cause, and partial ones are warned of."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.lib.utils import ImageReader
from reportlab.platypus import PageBreak, Spacer

from annotator.domain.errors import UserError
from annotator.importers.limits import Limits
from tests.support.importers.files import sentences
from tests.support.importers.pdf.printing import (
    HEIGHT,
    WIDTH,
    Page,
    columns,
    flat,
    printed,
    prose,
    read,
    running,
)

PARAGRAPHS = prose(4)


def one_page(*more, **options):
    return printed([*running(PARAGRAPHS), *more], Page(columns(1)), **options)


def picture(canvas, _number):
    canvas.drawImage(ImageReader(Image.new("L", (8, 8), 250)), 0, 0, WIDTH, HEIGHT)


def test_a_scan_is_refused_with_the_remedy():
    scan = printed([Spacer(0, 1), PageBreak(), Spacer(0, 1)], Page(columns(1)), on_page=picture)
    with pytest.raises(UserError, match=r"it is a scan.*text recognition"):
        read(scan)


def test_a_scanned_page_among_others_is_named():
    data = one_page(
        *(PageBreak(), Spacer(0, 1), PageBreak(), *running(prose(4, 1))),
        on_page=lambda canvas, number: number == 2 and picture(canvas, number),
    )
    (warning,) = read(data).warnings
    assert warning.endswith("any text on them is missing: 2.")


def test_a_recognised_scan_is_read_with_a_warning():
    def hidden_text(canvas, number):
        picture(canvas, number)
        lines = canvas.beginText(45, 760)
        lines.setFont("Times-Roman", 10)
        lines.setTextRenderMode(3)
        lines.textLines(flat(PARAGRAPHS))
        canvas.drawText(lines)

    document = read(printed([Spacer(0, 1)], Page(columns(1)), on_page=hidden_text))
    assert sentences(document) == flat(PARAGRAPHS)
    assert "text recognition" in document.warnings[0]


def test_a_locked_file_is_refused_with_the_remedy():
    with pytest.raises(UserError, match=r"locked with a password.*without the password"):
        read(one_page(encrypt="secret"))


def test_a_file_that_opens_without_a_password_is_read():
    data = one_page(encrypt=StandardEncryption("", "owner", canModify=0))
    assert sentences(read(data)) == flat(PARAGRAPHS)


def test_too_many_pages_are_refused():
    with pytest.raises(UserError, match="it has 2 pages, and the limit is 1"):
        read(one_page(PageBreak(), Spacer(0, 1)), limits=Limits(pages=1))


@pytest.mark.parametrize("data", [b"", b"<html>Please log in</html>", b"%PDF-1.7\n1 0 obj"])
def test_what_is_no_whole_pdf_is_refused(data):
    with pytest.raises(UserError, match="not a PDF, or is damaged"):
        read(data)


WORDS = ["References", "Abstract", "1", "[1]", "Fig. 1.", "(2)", "-", "•", "Lee, A. (2003).", "´"]
WORDS += ["Table 1", "Algorithm 1", "1 Introduction", "the moths were seen in all of the marshes."]
SCRAPS = st.tuples(
    st.integers(0, 12), st.integers(0, 20), st.sampled_from([5, 10, 24]), st.sampled_from(WORDS)
)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(SCRAPS, min_size=1, max_size=40))
def test_words_strewn_over_a_page_give_a_paper_or_a_refusal(scraps):
    def strew(canvas, _number):
        for column, row, size, words in scraps:
            canvas.setFont("Times-Roman", size)
            canvas.drawString(45 + 20 * column, 700 - 6 * row, words)

    try:
        document = read(printed([Spacer(0, 1)], Page(columns(1)), on_page=strew))
    except UserError as refusal:
        assert "text recognition" in str(refusal)
    else:
        assert all(each == each.strip() != "" for each in sentences(document))
