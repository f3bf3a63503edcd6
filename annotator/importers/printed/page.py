"""What PDFium says of one page. Only a child process may call this: see `printer`."""

import ctypes
import io
import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from itertools import repeat
from statistics import median

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from annotator.domain.printed.letters import letters_before, lines_of_letters
from annotator.domain.printed.placing import Stretch

Box = tuple[float, float, float, float]  # left, bottom, right and top, in the page's own space
Mark = tuple[float, ...]  # left, top, width and height, as shares of the page as it is shown

_HALVES = re.compile("[\ud800-\udbff][\udc00-\udfff]")
_TALLEST = 3  # times its width; a longer page is drawn with fewer dots
_GRID = 10_000
_WIDEST_SPACE = 3  # times the line's height


def page_sizes(document: pdfium.PdfDocument) -> list[tuple[float, float]]:
    """As they are shown. A damaged page has the size of A4."""
    sizes = []
    for index in range(len(document)):
        try:
            sizes.append(document.get_page_size(index))
        except pdfium.PdfiumError:
            sizes.append((595, 842))
    return sizes


def page_letters(page: pdfium.PdfPage) -> str:
    with closing(page.get_textpage()) as text:
        # PDFium puts this code in the place of a hyphen and the line break after it.
        return lines_of_letters(_characters(text).replace("\x02", "\n"))


def picture(page: pdfium.PdfPage, width: int) -> bytes:
    """As JPEG, which is written several times as fast as PNG or WebP."""
    across, down = page.get_size()
    bitmap = page.render(min(width / across, _TALLEST * width / down), rev_byteorder=True)
    with closing(bitmap):
        file = io.BytesIO()
        bitmap.to_pil().save(file, "JPEG", quality=80)
    return file.getvalue()


def marks(page: pdfium.PdfPage, units: Mapping[str, Sequence[Stretch]]) -> dict[str, list[Mark]]:
    """For each unit a rectangle a line."""
    with closing(page.get_textpage()) as text:
        characters = _characters(text)
        before = letters_before(characters)
        return {
            key: [
                mark
                for stretch in stretches
                for box in _lines(text, _printed(characters, before, stretch))
                if (mark := _as_shown(page, box))
            ]
            for key, stretches in units.items()
        }


def _characters(text: pdfium.PdfTextPage) -> str:
    """One for each of PDFium's indices, which its own call for the text does not promise."""
    codes = map(raw.FPDFText_GetUnicode, repeat(text.raw), range(text.count_chars()))
    return _HALVES.sub(
        lambda pair: pair[0].encode("utf-16", "surrogatepass").decode("utf-16") + " ",
        "".join([chr(min(code, 0x10FFFF)) for code in codes]),
    )


def _printed(characters: str, before: Sequence[int], stretch: Stretch) -> list[int]:
    """The indices of a stretch's characters and of the signs at its ends, without white space."""
    start, end = bisect_right(before, stretch.start) - 1, bisect_left(before, stretch.end)

    def is_sign(index: int) -> bool:
        inside = 0 <= index < len(characters)
        return inside and before[index] == before[index + 1] and characters[index] not in "\r\n"

    for _ in range(stretch.signs[0]):
        start -= is_sign(start - 1)
    for _ in range(stretch.signs[1]):
        end += is_sign(end)
    return [at for at in range(start, min(end, len(characters))) if not characters[at].isspace()]


def _lines(text: pdfium.PdfTextPage, indices: Sequence[int]) -> Iterator[Box]:
    """PDFium's own rectangles end at each change of font, and hug the ink."""
    if not indices:
        return
    matrix, box = raw.FS_MATRIX(), raw.FS_RECTF()
    raw.FPDFText_GetMatrix(text.raw, indices[0], matrix)
    is_sideways = abs(matrix.b) > abs(matrix.a)

    def along(each: Box) -> Box:
        """Swaps the axes of a line that runs up or down the page, and swaps them back."""
        return (each[1], each[0], each[3], each[2]) if is_sideways else each

    line: list[Box] = []
    for index in indices:
        raw.FPDFText_GetLooseCharBox(text.raw, index, box)
        this = along((box.left, box.bottom, box.right, box.top))
        if line and not _continues(line[-1], this):
            yield along(_around(line))
            line = []
        line.append(this)
    yield along(_around(line))


def _continues(last: Box, this: Box) -> bool:
    heights = last[3] - last[1], this[3] - this[1]
    shared = min(last[3], this[3]) - max(last[1], this[1])
    gap = max(this[0] - last[2], last[0] - this[2])
    return shared >= 0.3 * min(heights) and gap <= _WIDEST_SPACE * max(heights)


def _around(line: Sequence[Box]) -> Box:
    """As high as most of its characters, so that a large symbol does not cover other lines."""
    lefts, bottoms, rights, tops = zip(*line, strict=True)
    return min(lefts), median(bottoms), max(rights), median(tops)


def _as_shown(page: pdfium.PdfPage, box: Box) -> Mark | None:
    """After the page is turned and cropped. None if that leaves nothing of it."""
    if not all(map(math.isfinite, box)):
        return None
    x, y, corners = ctypes.c_int(), ctypes.c_int(), []
    for corner in (box[:2], box[2:]):
        raw.FPDF_PageToDevice(page.raw, 0, 0, _GRID, _GRID, 0, *corner, x, y)
        corners.append([min(max(each.value, 0), _GRID) for each in (x, y)])
    (left, right), (top, bottom) = map(sorted, zip(*corners, strict=True))
    if left == right or top == bottom:
        return None
    return tuple(each / _GRID for each in (left, top, right - left, bottom - top))
