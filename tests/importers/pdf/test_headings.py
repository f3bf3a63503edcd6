"""Headings are neither lost nor invented, and captions stay out of the text."""

from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.platypus import PageBreak, Spacer

from annotator.importers.formats.pdf.headings import Style, heading_levels
from annotator.importers.formats.pdf.words import RECOGNISED
from tests.support.importers.files import shown
from tests.support.importers.pdf.printing import (
    BOLD,
    CENTRED,
    ITALIC,
    Drawn,
    body,
    flat,
    heading,
    paper,
    prose,
    running,
    text,
)

PARAGRAPHS = prose(24)


def titles(document):
    return [each.title for each in document.paper.sections if each.kind == "body"]


def test_a_running_head_that_changes_with_the_section_is_no_heading():
    def head(canvas, number):
        canvas.setFont("Times-Roman", 10)
        words = ["1. TRAPS", "2. LAMPS", "3. OWLS", "4. BATS", "5. WIND", "6. RAIN"][number - 1]
        canvas.drawString(45, 795, words if number > 1 else "")
        canvas.drawString(540, 795, str(number))

    story = [part for each in PARAGRAPHS[:5] for part in (*running([each]), PageBreak())]
    document = paper(*story, count=1, on_page=head)
    assert (titles(document), body(document)) == (["1 Introduction"], flat(PARAGRAPHS[:5]))


def test_a_heading_at_the_foot_of_a_page_is_known_by_its_number():
    def section(title, at, *between):
        plain = heading(title, 10, "Times-Roman", keepWithNext=False, **CENTRED)
        return [plain, *between, *running(PARAGRAPHS[at : at + 2])]

    note = [Spacer(0, 60), text("<super>1</super> Lent by the county.", 8), PageBreak()]
    story = [*section("2. TRAPS", 2), *section("3. LAMPS", 4, *note), *section("4. OWLS", 6)]
    document = paper(*running(PARAGRAPHS[:2]), *story, count=1)
    assert titles(document) == ["1 Introduction", "2. TRAPS", "3. LAMPS", "4. OWLS"]


def test_a_numbered_note_in_a_font_of_its_own_is_no_heading():
    note = [Spacer(0, 40), text("2 See the notes of the warden, page 727.", 8, "Helvetica")]
    story = [*running(PARAGRAPHS[:3]), *note, PageBreak(), *running(PARAGRAPHS[3:6])]
    document = paper(*story, count=1)
    assert titles(document) == ["1 Introduction"]
    assert shown(document, "footnote") == ["2 See the notes of the warden, page 727."]


def test_spaced_capitals_make_whole_words():
    pieces, x = [], 0
    for piece in ["STA", "N", "DARDS|", "IN|", "W", "ILDLI", "FE"]:
        pieces.append((x, 8, piece.strip("|") + " " * (piece[-1] != "|")))
        x += stringWidth(piece.strip("|"), BOLD, 12) + (5.4 if piece[-1] == "|" else 1.6)
    spaced = Drawn(30, *pieces, font=(BOLD, 12))
    document = paper(*running(PARAGRAPHS[:2]), spaced, *running(PARAGRAPHS[2:4]))
    assert titles(document) == ["1 Introduction", "STANDARDS IN WILDLIFE"]


def test_a_manuscripts_blank_lines_part_no_heading_or_caption_from_its_text():
    def wide(paragraphs):
        return running(paragraphs, leading=22, spaceAfter=11)

    legend = "The traps of the first year, with the lamps that stood beside them."
    figure = [Spacer(0, 90), text("Fig. 1", 10, ITALIC, leading=32, **CENTRED)]
    figure.append(text(legend, leading=22, spaceAfter=40, **CENTRED))
    title = heading("Warm years", 10, ITALIC, spaceBefore=30, spaceAfter=50)
    story = [*wide(PARAGRAPHS[:2]), title, *wide(PARAGRAPHS[2:5]), PageBreak(), *figure]
    document = paper(*story, *wide(PARAGRAPHS[5:8]), count=1)
    assert titles(document) == ["1 Introduction", "Warm years"]
    assert shown(document, "caption") == [f"Fig. 1 {legend}"]
    assert body(document) == flat(PARAGRAPHS[:8])


def test_the_parts_that_each_study_has_stand_under_it():
    centred, flush = (Style(10, RECOGNISED, False, each) for each in (True, False))
    parts = [("Method", flush), ("Discussion", flush)]
    opening = [("Moths", flush), ("Lamps", flush)]
    headings = [*opening, ("Study 1", centred), *parts, ("Study 2", centred), *parts]
    assert heading_levels(headings) == [1, 1, 1, 2, 2, 1, 2, 2]


def test_main_parts_in_uneven_type_are_known_by_their_names():
    sizes = {"Introduction": 13, "Methods": 13, "Traps": 10, "Results": 11, "Catches": 10}
    headings = [(x, Style(size, RECOGNISED, False, False)) for x, size in sizes.items()]
    assert heading_levels([*headings, ("Discussion", headings[2][1])]) == [1, 1, 2, 1, 2, 1]
