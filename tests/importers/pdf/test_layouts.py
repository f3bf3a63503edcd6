"""What is printed around and between the sentences stays out of them."""

import pytest
from reportlab.platypus import PageBreak, Spacer, Table

from tests.support.importers.files import cited, headings, shown
from tests.support.importers.pdf.printing import (
    AUTHORS,
    BOLD,
    CENTRED,
    HEIGHT,
    ITALIC,
    RAGGED,
    SANS,
    SURNAMES,
    TITLE,
    Drawn,
    Page,
    body,
    columns,
    flat,
    hanging,
    heading,
    in_sections,
    paper,
    printed,
    prose,
    read,
    running,
    spaced,
    text,
    titled,
)

PARAGRAPHS = prose(24)
ENTRIES = [
    f"{name}, A. B., & Roy, C. ({year}). An account of the moths of the north. Marsh, 4, 11–19."
    for year, name in enumerate(SURNAMES, 2001)
]


def entries(document):
    return [each.text for each in document.paper.references]


def listed(lines=ENTRIES):
    return [each.replace("&", "&amp;") for each in lines]


@pytest.mark.parametrize("count", [1, 2, 3])
def test_sentences_run_on_across_columns_and_pages_past_running_heads(count):
    def margins(canvas, number):
        canvas.setFont("Times-Roman", 10)
        canvas.drawString(45, HEIGHT - 50, "Okafor and others on the moths of the marshes")
        canvas.drawCentredString(297, 45, f"Page {number} of 9")

    assert body(paper(*running(PARAGRAPHS), count=count, on_page=margins)) == flat(PARAGRAPHS)


@pytest.mark.parametrize("edges", [(38,), (572,), (38, 303)], ids=["left", "right", "gutter"])
def test_line_numbers_are_left_out(edges):
    def numbers(canvas, page):
        canvas.setFont(SANS, 5)
        for side, edge in enumerate(edges):
            for line, y in enumerate(range(270 if page == 1 else 80, 780, 12)):
                canvas.drawRightString(edge, HEIGHT - y, str(120 * page + 60 * side + line))

    lines = running(PARAGRAPHS, allowOrphans=1)
    first = heading("1 Introduction", 10, spaceAfter=0)
    count = len(edges)
    data = printed([first, *lines], titled(count), Page(columns(count)), on_page=numbers)
    assert body(read(data)) == flat(PARAGRAPHS)


def test_a_double_spaced_manuscript_with_a_title_page_and_numbered_lines():
    def numbers(canvas, page):
        canvas.setFont("Times-Roman", 12)
        canvas.drawString(72, HEIGHT - 45, "MOTHS FLY LATER")
        canvas.drawRightString(523, HEIGHT - 45, str(page))
        for line in range(29):
            canvas.drawRightString(55, HEIGHT - 82 - 24 * line, str(29 * page + line))

    def line(markup, font="Times-Roman", **style):
        return text(markup, 12, font, **{"leading": 24} | CENTRED | style)

    paragraphs = prose(8)
    paragraphs[1][0] = "Abara and Roy (2001) saw the same thing in the south."
    story = [
        *(line(TITLE, BOLD), line(", ".join(AUTHORS)), line("University of the Fens"), PageBreak()),
        *(line("Abstract", BOLD), line(" ".join(prose(1, 3)[0]), **RAGGED), PageBreak()),
        line(TITLE, BOLD),
        *running(paragraphs[:4], size=12, leading=24, firstLineIndent=36, **RAGGED),
        line("Method", BOLD),
        *running(paragraphs[4:], size=12, leading=24, firstLineIndent=36, **RAGGED),
        *(PageBreak(), line("References", BOLD)),
        *(line(each, leftIndent=36, firstLineIndent=-36, **RAGGED) for each in listed()),
    ]
    document = read(printed(story, Page(columns(1, left=72, right=523)), on_page=numbers))
    assert (document.paper.title, document.paper.authors) == (TITLE, AUTHORS)
    assert in_sections(document, "abstract") == prose(1, 3)[0]
    assert body(document) == flat(paragraphs)
    assert entries(document) == ENTRIES
    assert cited(document) == [("Abara and Roy (2001)", "Abara")]


@pytest.mark.parametrize("label", ["Figure 1.", "Fig. 1 |", f"{spaced('FIGURE')} 1"])
def test_a_sentence_runs_on_past_a_wide_figure_and_its_caption(label):
    caption = "Moths that were counted in each of the twelve marshes. The bars show the range."
    figure = [
        (200, 120, 100, text("Hour of flight", 8, SANS)),
        (45, 220, 505, text(f"<b>{label}</b> {caption}", 9)),
    ]
    document = paper(*running(PARAGRAPHS), later=[Page(columns(2, 260), figure), Page(columns(2))])
    assert body(document) == flat(PARAGRAPHS)
    assert shown(document, "caption") == [f"{label} {caption}"]


def test_a_table_in_the_type_of_the_text_is_shown_in_rows():
    rows = [["Marsh", "Moths", "Bats"], ["North fen", "112", "9"], ["Old mere", "87", "14"]]
    table = Table(rows, 75, style=[("FONT", (0, 0), (-1, -1), "Times-Roman", 10)])
    caption = text("Table 1: The counts in two of the marshes.", spaceBefore=14, spaceAfter=6)
    before, after = running(PARAGRAPHS[:2]), running(PARAGRAPHS[2:])
    document = paper(*before, caption, table, Spacer(0, 14), *after)
    assert body(document) == flat(PARAGRAPHS)
    assert shown(document, "table") == ["\n".join(map(" | ".join, rows))]


def test_footnotes_and_their_marks_leave_the_text():
    first = titled(1)
    notes = ["The lamps were lit at dusk and put out at dawn.", "It was the one that we had."]
    first.columns = columns(1, 260, 730)
    first.placed.append(
        (45, 750, 505, text(f"<super>1</super>{notes[0]}<br/><super>2</super>{notes[1]}", 8))
    )
    noted = text(
        "We used lamps.<super>1</super> We ran version 3.1<super>2</super> on 4 m<super>2</super>."
    )
    story = [heading("1 Introduction"), noted, *running(PARAGRAPHS)]
    document = read(printed(story, first, Page(columns(1))))
    assert body(document) == ["We used lamps.", "We ran version 3.1 on 4 m².", *flat(PARAGRAPHS)]
    assert shown(document, "footnote") == [f"¹{notes[0]}", f"²{notes[1]}"]


def test_an_equation_number_is_no_label_for_the_next_column():
    formula = Drawn(36, (90, 14, "y = 2x + 3z"), (232, 14, "(1)"))
    document = paper(*running(PARAGRAPHS[:2]), formula, *running(PARAGRAPHS[2:]))
    assert body(document) == flat(PARAGRAPHS)
    assert shown(document, "formula") == ["y = 2x + 3z (1)"]


def test_a_line_that_overruns_its_column_takes_nothing_from_the_next():
    long = "The probe that we used was " + "ACGT" * 5 + "."
    paragraphs = [*PARAGRAPHS[:2], [long], *PARAGRAPHS[2:]]
    overrun = Drawn(12, (0, 2, long))
    story = [*running(PARAGRAPHS[:2]), overrun, *running(PARAGRAPHS[2:])]
    first = heading("1 Introduction", 10, spaceAfter=0)
    assert body(read(printed([first, *story], titled(2), Page(columns(2))))) == flat(paragraphs)


def test_the_steps_of_an_algorithm_are_neither_sentences_nor_headings():
    steps = [
        "<b>Input:</b> the list of marshes",
        "1: <b>while</b> m <b>do</b>",
        "2: <b>end while</b>",
    ]
    caption = text("<b>Algorithm 1</b> Counting the moths", spaceBefore=14, spaceAfter=4)
    before, after = running(PARAGRAPHS[:2]), running(PARAGRAPHS[2:])
    document = paper(*before, caption, *map(text, steps), Spacer(0, 20), *after)
    assert body(document) == flat(PARAGRAPHS)
    assert [title for title, _, _ in headings(document)] == ["Abstract", "1 Introduction"]


def test_a_numbered_list_in_italics_is_text():
    questions = ["1. When do the moths fly?", "2. Which of them are taken by the bats?"]
    items = [text(each, font=ITALIC, leftIndent=12) for each in questions]
    story = [*running(PARAGRAPHS[:2]), Spacer(0, 12), *items, Spacer(0, 12)]
    document = paper(*story, *running(PARAGRAPHS[2:]))
    assert body(document) == [*flat(PARAGRAPHS[:2]), *questions, *flat(PARAGRAPHS[2:])]


def test_headings_get_their_levels_and_kinds():
    story = [
        *(*running(PARAGRAPHS[:2]), heading("2 Methods"), heading("2.1 Traps", 10, ITALIC)),
        *(
            *running(PARAGRAPHS[2:4]),
            text("<b>Lamps.</b> " + " ".join(PARAGRAPHS[4]), spaceBefore=8),
        ),
        *(heading("Acknowledgements"), *running(PARAGRAPHS[5:6])),
    ]
    assert headings(paper(*story))[1:] == [
        ("1 Introduction", 1, "body"),
        ("2 Methods", 1, "body"),
        ("2.1 Traps", 2, "body"),
        ("Lamps", 3, "body"),
        ("Acknowledgements", 1, "back"),
    ]


def test_authors_in_a_grid_over_two_columns():
    first = Page(columns(2, 170), [(45, 70, 505, text(TITLE, 17, BOLD, **CENTRED))])
    for name, left in zip(AUTHORS[:2], (45, 306), strict=True):
        first.placed.append((left, 110, 243, text(name, 12, **CENTRED)))
        first.placed.append((left, 126, 243, text("University of the Fens", 9, **CENTRED)))
    story = [heading("Abstract"), *running(prose(1, 3)), heading("1 Introduction")]
    document = read(printed([*story, *running(PARAGRAPHS)], first, Page(columns(2))))
    assert document.paper.authors == AUTHORS[:2]
    assert body(document) == flat(PARAGRAPHS)


def test_a_figures_number_at_the_start_of_a_line_opens_no_list():
    lines = ["The hour at which each kind of moth flew is shown in Fig.", "4. It was late."]
    drawn = Drawn(24, (12, 14, lines[0]), (0, 2, lines[1]))
    found = body(paper(*running(PARAGRAPHS[:2]), drawn, *running(PARAGRAPHS[2:])))
    assert found == [*flat(PARAGRAPHS[:2]), f"{lines[0]} 4.", "It was late.", *flat(PARAGRAPHS[2:])]


def test_sections_beside_a_picture_come_after_the_text_under_it():
    left, right = columns(2, bottom=700)
    later = [Page([(left[0], 600, left[2], 700), right]), Page(columns(2))]
    story = [part for each in running(PARAGRAPHS) for part in (heading("More counts"), each)]
    assert body(paper(*running(prose(1, 3)), *story, later=later)) == flat(prose(1, 3) + PARAGRAPHS)


def test_linguists_examples_are_shown_but_a_list_that_starts_again_is_text():
    rows = [(10, "(1) a. John saw the moth."), (26, "b. *John the moth saw.")]
    rows += [(10, "(2) Every farmer who owns a donkey beats it.")]
    examples = Drawn(50, *((x, 34 - 13 * row, words) for row, (x, words) in enumerate(rows)))
    item = "(1) Speakers put the verb second when they are tired."
    story = [*running(PARAGRAPHS[:1]), examples, *running(PARAGRAPHS[1:2])]
    document = paper(*story, Drawn(24, (10, 8, item)), *running(PARAGRAPHS[2:]))
    assert body(document) == [*flat(PARAGRAPHS[:2]), item, *flat(PARAGRAPHS[2:])]
    assert shown(document, "example") == ["\n".join(words for _, words in rows)]


def test_a_quotation_in_smaller_type_is_text_with_its_citation():
    quoted = "No moth has ever been seen to fly at noon in any of the marshes (Bell & Roy, 2002)."
    quotation = text(*listed([quoted]), 9, leftIndent=20, spaceBefore=6, spaceAfter=6)
    story = [*running(PARAGRAPHS[:2]), quotation, *running(PARAGRAPHS[2:4])]
    document = paper(*story, heading("References"), *hanging(listed()))
    assert body(document) == [*flat(PARAGRAPHS[:2]), quoted, *flat(PARAGRAPHS[2:4])]
    assert cited(document) == [("Bell & Roy, 2002", "Bell")]


def test_authors_a_line_each_with_addresses_in_smaller_type():
    first = titled(1)
    names = ("Yan Wu", "Karel van der Berg", "Ngozi Okafor")
    lines = "<br/>".join(f"{name}, <font size=9>University of Ely</font>" for name in names)
    first.placed[1] = (45, 100, 505, text(lines, 11, **RAGGED))
    story = [heading("1 Introduction"), *running(PARAGRAPHS[:4])]
    assert read(printed(story, first)).paper.authors == names


def test_authors_a_line_each_with_nothing_between():
    first = titled(1)
    first.placed[1] = (45, 100, 505, text("<br/>".join(AUTHORS), 11, BOLD, **RAGGED))
    story = [heading("1 Introduction"), *running(PARAGRAPHS[:4])]
    assert read(printed(story, first)).paper.authors == AUTHORS


def test_authors_in_a_margin_below_the_title():
    placed = [
        (220, 70, 330, text(TITLE, 15, BOLD, **RAGGED)),
        (45, 70, 130, text("Marsh Studies<br/>ISSN 0000-0001", 8, SANS, **RAGGED)),
        (45, 150, 130, text(", ".join(AUTHORS), 10, BOLD, **RAGGED)),
        (45, 190, 130, text("Department of Biology, University of the Fens, Ely. " * 2, 8, SANS)),
        (220, 150, 330, text(" ".join(prose(1, 3)[0]))),
    ]
    story = [heading("1 Introduction"), *running(PARAGRAPHS[:8])]
    assert read(printed(story, Page(columns(2, 300), placed))).paper.authors == AUTHORS


def test_appendices_and_the_subsections_of_back_matter_are_back_matter():
    def section(title, *style):
        return heading(title, *style), *running(prose(1, len(title)))

    story = [
        *(*running(PARAGRAPHS[:2]), *section("A Closer Look")),
        *(*section("Supporting information"), *section("The raw counts", 10, ITALIC)),
        *(heading("References"), *hanging(listed())),
        *(*section("Online methods"), *section("A Proofs"), *section("B More counts")),
    ]
    kinds = [kind for _, _, kind in headings(paper(*story))]
    assert kinds == ["abstract", "body", "body", "back", "back", "body", "back", "back"]


@pytest.mark.parametrize("title", ["Affiliation:", "Supporting Information Available"])
def test_what_follows_the_text_under_a_usual_name_is_back_matter(title):
    document = paper(*running(PARAGRAPHS[:2]), heading(title), *running(PARAGRAPHS[2:3]))
    assert body(document) == flat(PARAGRAPHS[:2])


def test_a_running_foot_may_stand_higher_on_the_first_page():
    def foot(canvas, number):
        canvas.setFont("Times-Roman", 10)
        words = f"Marsh Society, Fifth Meeting on Moths, 2017, page {number}"
        canvas.drawString(45, 46 if number == 1 else 25, words)

    paragraphs = prose(40)
    assert body(paper(*running(paragraphs), count=1, on_page=foot)) == flat(paragraphs)


@pytest.mark.parametrize("name", ["ISSN 2073-4859", "arXiv:2012.06416", "arxiv.org/abs/2012.06416"])
def test_an_identifier_is_no_year(name):
    def imprint(canvas, number):
        canvas.setFont(SANS, 7)
        canvas.drawString(45, HEIGHT - 40, f"Marsh Studies 4, 2011. {name}")

    document = paper(*running(PARAGRAPHS[:2]), on_page=imprint)
    assert document.paper.year == 2011


@pytest.mark.parametrize(
    "byline",
    [" – ".join(AUTHORS), ", ".join(f"{name} &lt;moths@example.org&gt;" for name in AUTHORS)],
    ids=["dashes", "addresses"],
)
def test_authors_with_dashes_or_addresses_between_them(byline):
    first = titled(1)
    first.placed[1] = (45, 110, 505, text(byline, 11, **CENTRED))
    story = [heading("1 Introduction"), *running(PARAGRAPHS[:4])]
    assert read(printed(story, first)).paper.authors == AUTHORS


def test_the_first_section_may_have_any_name_and_open_with_a_short_line():
    opening = "The hour at which a moth flies is given by"
    formula = Drawn(36, (200, 14, "y = 2x + 3z"))
    story = [heading("1 Hours of flight"), text(opening), formula, text("where x is the year.")]
    document = read(printed([*story, *running(PARAGRAPHS[:4])], titled(1)))
    assert headings(document)[1] == ("1 Hours of flight", 1, "body")
    assert body(document) == [f"{opening} [formula] where x is the year.", *flat(PARAGRAPHS[:4])]


def test_a_table_of_contents_is_left_out():
    rows = [f"1.{at} What {name} found {'. ' * 70}{at + 2}" for at, name in enumerate(SURNAMES, 1)]
    contents = text("<br/>".join(rows), spaceBefore=12, spaceAfter=12, **RAGGED)
    document = paper(*running(PARAGRAPHS[:2]), contents, *running(PARAGRAPHS[2:4]), count=1)
    assert body(document) == flat(PARAGRAPHS[:4])


def test_the_name_of_an_axis_is_no_heading():
    ticks = [(152 + 50 * at, 40, str(10 * at)) for at in range(5)]
    figure = Drawn(120, *ticks, (222, 16, "Hours of flight"), font=(SANS, 10))
    document = paper(*running(PARAGRAPHS[:2]), figure, *running(PARAGRAPHS[2:4]), count=1)
    assert [title for title, _, _ in headings(document)] == ["Abstract", "1 Introduction"]
