"""A PDF that hangs or is damaged costs only its own page."""

import io
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from reportlab.pdfgen.canvas import Canvas

from annotator.importers.printed.printer import Pdf, Printer, UnprintableError


def endless():
    """Its second page draws a line a million million times."""
    file = io.BytesIO()
    canvas = Canvas(file)
    canvas.drawString(50, 700, "Owls")
    canvas.showPage()
    for depth in range(12):
        canvas.beginForm(f"f{depth}")
        for _ in range(10):
            canvas.doForm(f"f{depth - 1}") if depth else canvas.line(0, 0, 500, 700)
        canvas.endForm()
    canvas.doForm("f11")
    canvas.save()
    return file.getvalue()


def test_the_printer_outlives_a_hang_a_kill_and_a_damaged_file():
    pdf = Pdf("endless", endless)
    with closing(Printer(seconds=1)) as printer:
        with pytest.raises(UnprintableError):
            printer.run(pdf, 2, "picture", 800)
        with pytest.raises(UnprintableError):
            printer.run(pdf, 2, "picture", 800)
        assert printer._child is None, "the page that hung was tried again"
        with pytest.raises(UnprintableError):
            printer.run(Pdf("damaged", lambda: b"%PDF-1.4 and no more"), 0, "page_sizes")
        printer._child.kill()
        printer._child.wait()
        with ThreadPoolExecutor(4) as threads:
            answers = threads.map(lambda _: printer.run(pdf, 1, "page_letters"), range(8))
            assert set(answers) == {"owls"}
