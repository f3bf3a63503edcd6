"""Opening a PDF and reading the lines of its pages, or saying why that cannot be done."""

from contextlib import closing
from dataclasses import dataclass

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from annotator.domain.errors import UserError
from annotator.importers.formats.pdf.lines import Line, find_lines
from annotator.importers.formats.pdf.margins import without_line_numbers
from annotator.importers.formats.pdf.words import read_words

_OCR = "Run it through text recognition (OCR), for example with OCRmyPDF, and import the result."
_FEWEST_WORDS = 60  # on a page of text; a library's stamp on a scanned page has fewer


@dataclass(frozen=True, slots=True)
class Printed:
    pages: list[list[Line]]  # a page with text in two directions is here twice
    title: str  # from the file's properties, where it is often missing or wrong
    warnings: tuple[str, ...]


def read_pages(data: bytes, most_pages: int) -> Printed:
    with closing(_open(data)) as document:
        count = len(document)
        if count > most_pages:
            raise UserError(
                f"it has {count:,} pages, and the limit is {most_pages:,}. "
                "Split it into its papers, and import those."
            )
        pages: list[list[Line]] = []
        scanned, damaged = [], []
        for index in range(count):
            try:
                with closing(document[index]) as page:
                    directions = read_words(page)
                    if sum(map(len, directions)) < _FEWEST_WORDS and _is_picture(page):
                        scanned.append(index + 1)
            except pdfium.PdfiumError:
                damaged.append(index + 1)
                continue
            found = (find_lines(without_line_numbers(words), index) for words in directions)
            pages += filter(None, found)
        title = document.get_metadata_value("Title")
    if len(damaged) == count:
        raise UserError("none of its pages can be read. Download or export it again.")
    if not pages or (len(scanned) >= count - 1 and len(scanned) > count / 2):
        raise UserError(f"it is a scan or has no text, only pictures of its pages. {_OCR}")
    _check_legible(pages)
    warnings = [
        f"{problem}: {', '.join(map(str, numbers))}."
        for problem, numbers in (
            ("Pages that are only a picture, so that any text on them is missing", scanned),
            ("Pages that are damaged and were left out", damaged),
        )
        if numbers
    ]
    return Printed(pages, title, tuple(warnings))


def _open(data: bytes) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise UserError(
                "it is locked with a password. Open it in a PDF viewer, save or print a copy "
                "without the password, and import that."
            ) from error
        raise UserError(
            "it is not a PDF, or is damaged or incomplete. Download or export it again."
        ) from error


def _is_picture(page: pdfium.PdfPage) -> bool:
    width, height = page.get_size()
    bounds = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    area: float = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return bool(area > 0.7 * width * height)


def _check_legible(pages: list[list[Line]]) -> None:
    """Fonts that do not say which letters they draw give a text of arbitrary symbols."""
    sample = "".join(line.text for lines in pages for line in lines[::5]).replace(" ", "")
    if len(sample) > 200 and sum(map(str.isalpha, sample)) < 0.35 * len(sample):
        raise UserError(
            f"its fonts do not say which letters they show, so its text is garbled. {_OCR}"
        )
