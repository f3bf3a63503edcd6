"""Opening a PDF and reading the lines of its pages, or saying why that cannot be done."""

from collections import Counter
from contextlib import closing
from dataclasses import dataclass

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from annotator.domain.errors import UserError
from annotator.importers.formats.pdf.lines import Line, find_lines
from annotator.importers.formats.pdf.margins import without_line_numbers
from annotator.importers.formats.pdf.symbols import Faces, mend_symbols
from annotator.importers.formats.pdf.words import RECOGNISED, Word, read_words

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
        sheets, scanned, damaged = _read_sheets(document, data)
        title = document.get_metadata_value("Title")
    if len(damaged) == count:
        raise UserError("none of its pages can be read. Download or export it again.")
    # A scan from an archive may come with one cover page of real text.
    if not sheets or len(scanned) >= max(count - 1, count / 2 + 0.5):
        raise UserError(f"it is a scan or has no text, only pictures of its pages. {_OCR}")
    problems = {
        "Pages that are only a picture, so that any text on them is missing": scanned,
        "Pages that are damaged and were left out": damaged,
    }
    warnings = [
        f"{what}: {', '.join(map(str, where))}." for what, where in problems.items() if where
    ]
    words = [word for _, sheet in sheets for word in sheet]
    _check_legible(words)
    recognised = [word for word in words if word.font is RECOGNISED]
    if len(recognised) > len(words) / 2:
        _level_sizes(recognised)
        warnings.append("The text comes from text recognition (OCR). Check it against the pages.")
    unnumbered = without_line_numbers([sheet for _, sheet in sheets])
    pages = [
        find_lines(sheet, page)
        for (page, _), sheet in zip(sheets, unnumbered, strict=True)
        if sheet
    ]
    return Printed(pages, title, tuple(warnings))


def _read_sheets(
    document: pdfium.PdfDocument, data: bytes
) -> tuple[list[tuple[int, list[Word]]], list[int], list[int]]:
    """The words of each page with its index, and the numbers of the scanned and damaged pages."""
    sheets: list[tuple[int, list[Word]]] = []
    scanned, damaged = [], []
    faces: Faces = {}
    for index in range(len(document)):
        try:
            with closing(document[index]) as page:
                directions = read_words(page, faces)
                if sum(map(len, directions)) < _FEWEST_WORDS and _is_picture(page):
                    scanned.append(index + 1)
        except pdfium.PdfiumError:
            damaged.append(index + 1)
        else:
            sheets += [(index, words) for words in directions]
    mend_symbols(faces.values(), data)
    sheets = [(index, [word for word in words if word.text]) for index, words in sheets]
    return sheets, scanned, damaged


def _level_sizes(words: list[Word]) -> None:
    """Text recognition guesses each line's size, and is often a point or two out."""
    usual = Counter(word.size for word in words).most_common(1)[0][0]
    for word in words:
        if 0.8 < word.size / usual < 1.25:
            word.size = usual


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


def _check_legible(words: list[Word]) -> None:
    """Fonts that do not say which letters they draw give a text of arbitrary symbols."""
    sample = "".join(word.text for word in words[::7] if not word.text[0].isdigit()).replace(
        ".", ""
    )
    if len(sample) > 200 and sum(map(str.isalpha, sample)) < 0.35 * len(sample):
        raise UserError(
            f"its fonts do not say which letters they show, so its text is garbled. {_OCR}"
        )
