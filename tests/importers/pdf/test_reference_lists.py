"""A reference list is read whole, wherever it begins and whatever interrupts it."""

from reportlab.platypus import FrameBreak, PageBreak, Spacer, Table

from tests.importers.pdf.test_layouts import ENTRIES, entries, listed
from tests.support.importers.files import shown
from tests.support.importers.pdf.printing import (
    BOLD,
    CENTRED,
    RAGGED,
    SANS,
    SURNAMES,
    Drawn,
    body,
    columns,
    flat,
    hanging,
    heading,
    paper,
    printed,
    prose,
    read,
    running,
    text,
    titled,
)

PARAGRAPHS = prose(24)


def test_a_list_that_begins_at_the_foot_of_a_column_goes_on_in_the_next():
    first, *rest = hanging(listed())
    story = [*running(PARAGRAPHS[:3]), Spacer(0, 60), heading("References"), first, FrameBreak()]
    document = paper(*story, *rest)
    assert body(document) == flat(PARAGRAPHS[:3])
    assert entries(document) == ENTRIES


def test_a_list_may_start_afresh_under_columns_that_end_level():
    page = titled(2)
    page.columns = [*columns(2, 260, 500), *columns(2, 540, 690)]
    story = [heading("1 Introduction"), *running(PARAGRAPHS[:3]), FrameBreak()]
    document = read(printed([*story, heading("References"), *hanging(listed())], page))
    assert body(document) == flat(PARAGRAPHS[:3])
    assert entries(document) == ENTRIES


def test_a_column_may_open_with_the_proceedings_of_an_entry():
    entry = "Mora, A. (2013). Bats at dusk. In Proceedings of the Marsh Meeting, 2013."
    head, tail = entry.split(" In ")
    story = [*running(PARAGRAPHS[:2]), heading("References"), *hanging([*listed(), f"{head} In"])]
    more = "Zofia Nowak and Ann Lee. 2014. Owls of the marshes, and what they eat at night."
    document = paper(*story, FrameBreak(), text(tail, 8, leftIndent=14), *hanging([more]))
    assert entries(document) == [*ENTRIES, entry, more]


def test_a_year_alone_on_the_last_line_is_no_page_number():
    story = [*running(PARAGRAPHS[:2]), heading("References")]
    for name in SURNAMES[:4]:
        story += [*hanging([f"A. {name}. The moths of the {name} marshes. Marsh, 4,<br/>2003."])]
        story += [PageBreak()]
    assert [each.year for each in paper(*story).paper.references] == ["2003"] * 4


def test_a_centred_heading_leaves_the_columns_under_it_in_order():
    page = titled(2)
    page.columns = [*columns(2, 260, 500), *columns(2, 560, 680)]
    page.placed.append((45, 535, 505, text("REFERENCES", **CENTRED)))
    short = "Aas, A. (2000). Moths."
    story = [heading("1 Introduction"), *running(PARAGRAPHS[:3]), FrameBreak()]
    document = read(printed([*story, *hanging([short, *listed()], spaceAfter=8, leading=8)], page))
    assert entries(document) == [short, *ENTRIES]


def test_a_list_in_the_type_of_the_text_goes_on_in_a_short_column():
    first, *rest = hanging(listed(ENTRIES[:5]), 10)
    story = [*running(PARAGRAPHS[:3]), Spacer(0, 60), heading("References"), first, FrameBreak()]
    document = paper(*story, *rest)
    assert (body(document), entries(document)) == (flat(PARAGRAPHS[:3]), ENTRIES[:5])


def test_a_list_goes_on_past_a_page_of_tables():
    table = [
        text("The counts in the marshes", font=BOLD, spaceAfter=10),
        Table([[name, "12", "14"] for name in SURNAMES], hAlign="LEFT"),
        text("Table 1: The moths that we counted.", spaceBefore=10),
    ]
    found = hanging(listed(), 10, spaceAfter=8)
    story = [*running(PARAGRAPHS[:3]), heading("References"), *found[:6], PageBreak(), *table]
    document = paper(*story, PageBreak(), *found[6:], count=1)
    assert entries(document) == ENTRIES
    assert shown(document, "caption") == ["Table 1: The moths that we counted."]


def test_most_of_an_entry_may_be_an_address_in_smaller_type():
    address = "https://www.example.org/the/moths/of/the/northern/marshes/counts.html"
    last = f"Zorn, A. (2014). Moths. <font name=Courier size=8>{address}</font>"
    found = hanging([*listed(), last], 10, spaceAfter=8, **RAGGED)
    document = paper(*running(PARAGRAPHS[:3]), heading("References"), *found, count=1)
    assert entries(document) == [*ENTRIES, f"Zorn, A. (2014). Moths. {address}"]


def test_a_figure_may_follow_a_list_of_two():
    ticks = Drawn(300, *((30, 12 * at, str(5 * at)) for at in range(22)), font=(SANS, 7))
    story = [*running(PARAGRAPHS[:3]), heading("References"), *hanging(listed(ENTRIES[:2]), 10)]
    assert entries(paper(*story, PageBreak(), ticks, count=1)) == ENTRIES[:2]


def test_a_list_with_no_heading_is_found_under_a_note_on_the_authors():
    works = [f"A. {name} and D. Yarrow, Phys. Notes 10, 100 (2011)." for name in SURNAMES[:8]]
    lines = [f"[{number}] {work}" for number, work in enumerate(works, 1)]
    note = "<super>*</super> Corresponding author: okafor@example.org"
    document = paper(*running(PARAGRAPHS[:3]), Spacer(0, 30), *hanging([note, *lines]))
    assert entries(document) == works


def test_a_list_of_undated_pages_is_found_under_a_heading_in_two_languages():
    works = [f"Marsh notes of {name}. URL: https://example.org/{name}" for name in SURNAMES[:5]]
    lines = [f"{number}. {work}" for number, work in enumerate(works, 1)]
    document = paper(*running(PARAGRAPHS[:3]), heading("Literatur / References"), *hanging(lines))
    assert (entries(document), body(document)) == (works, flat(PARAGRAPHS[:3]))
