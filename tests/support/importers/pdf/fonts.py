"""Invented PDFs whose fonts misname their symbols."""

import io

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from pypdf import PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, StreamObject, read_object

# Left, bottom, right and top of a glyph's ink, and its advance, in thousandths of an em.
SIGN, WIDE_SIGN, DIGIT = (90, 30, 740, 620, 833), (90, 30, 900, 620, 1000), (40, 0, 460, 690, 500)
DESCENDING = (40, -210, 520, 450, 560)


def _program(name, glyphs):
    builder = FontBuilder(1000, isTTF=False)
    builder.setupGlyphOrder([".notdef", *(glyph for glyph, _ in glyphs.values())])
    outlines = {".notdef": T2CharStringPen(0, None).getCharString()}
    for glyph, (left, bottom, right, top, advance) in glyphs.values():
        pen = T2CharStringPen(advance, None)
        pen.moveTo((left, bottom))
        for corner in ((right, bottom), (right, top), (left, top)):
            pen.lineTo(corner)
        pen.closePath()
        outlines[glyph] = pen.getCharString()
    builder.setupCFF(name, {}, outlines, {})
    return builder.font["CFF "].compile(builder.font)


def _object(writer, source):
    return read_object(io.BytesIO(source.encode() + b" "), writer)


def pdf_with(lines, name="Signs", glyphs=None):
    """`glyphs` gives each character of the second font a name and a shape.

    In a line, {x} is set in that font, and ^…^ and _…_ are raised and lowered. ~1~2~ is a half.
    """
    glyphs = glyphs or {"1": ("one", DIGIT)}
    writer = PdfWriter()
    page = writer.add_blank_page(595, 842)
    program = StreamObject()
    program.set_data(_program(name, glyphs))
    program.update(_object(writer, "<</Subtype/Type1C>>"))
    widths = (glyphs[chr(code)][1][4] if chr(code) in glyphs else 0 for code in range(128))
    differences = " ".join(f"{ord(code)}/{glyph}" for code, (glyph, _) in glyphs.items())
    resources = f"""<</Resources<</Font<</T<</Type/Font/Subtype/Type1/BaseFont/Times-Roman>>
        /S<</Type/Font/Subtype/Type1/BaseFont/ABCDEF+{name}/FirstChar 0/LastChar 127
        /Widths[{" ".join(map(str, widths))}]/Encoding<</Differences[{differences}]>>
        /FontDescriptor<</Type/FontDescriptor/FontName/ABCDEF+{name}/Flags 32/Ascent 700
        /Descent -200/FontFile3 {writer._add_object(program).idnum} 0 R>> >> >> >> >>"""
    page.update(DictionaryObject(_object(writer, resources)))
    content = ContentStream(None, writer)
    drawn = (f"BT 60 {780 - 12 * row} Td {_drawn(line)} ET" for row, line in enumerate(lines))
    content.set_data("\n".join(drawn).encode("latin-1"))
    page.replace_contents(content)
    file = io.BytesIO()
    writer.write(file)
    return file.getvalue()


def _drawn(line):
    steps, font, rise, words = [], "T", 0, ""
    for each in f"{line}}}":
        if each not in "{}^_~":
            words += each
            continue
        if words:
            steps.append(f"/{font} {7 if rise else 10} Tf {rise} Ts <{words.encode().hex()}> Tj")
        words = ""
        if each in "{}":
            font = "S" if each == "{" else "T"
        elif each == "~":
            steps += ["[500] TJ"] * (rise == 4)
            rise = {0: 4, 4: -3.5, -3.5: 0}[rise]
        else:
            rise = 0 if rise else 4 if each == "^" else -2
    return " ".join(steps)
