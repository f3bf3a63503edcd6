"""Signs that PDFium passes over, because neither the file nor the computer has their font.

Chinese papers seldom embed their fonts. A sign that is drawn alone then has no width, and PDFium
leaves such objects out of a page's text.
"""

import ctypes

import pypdfium2 as pdfium
import pypdfium2.raw as raw

_NO_WIDTH = 0.01


def reveal_blank_glyphs(page: pdfium.PdfPage) -> bool:
    """Give them an outline, and so a width, in memory only. True if the page has any."""
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    found = False
    for index in range(raw.FPDFPage_CountObjects(page)):
        drawn = raw.FPDFPage_GetObject(page, index)
        if (
            raw.FPDFPageObj_GetBounds(drawn, left, bottom, right, top)
            and right.value - left.value < _NO_WIDTH
            and raw.FPDFTextObj_GetTextRenderMode(drawn) == raw.FPDF_TEXTRENDERMODE_FILL
        ):
            raw.FPDFTextObj_SetTextRenderMode(drawn, raw.FPDF_TEXTRENDERMODE_STROKE)
            raw.FPDFPageObj_Transform(drawn, 1, 0, 0, 1, 0, 0)  # which measures it again
            found = True
    return found
