"""A sentence stays whole, and stays text, past what only looks like its end."""

import re

import pytest
from reportlab.platypus import FrameBreak, Spacer, Table

from tests.support.importers.files import headings, shown
from tests.support.importers.pdf import printing
from tests.support.importers.pdf.printing import (
    ITALIC,
    Drawn,
    body,
    flat,
    heading,
    paper,
    running,
    text,
)

BEFORE, AFTER = printing.prose(2), printing.prose(3, 1)
FULL = "The moths of all of the twelve marshes were then weighed"  # fills a column of two


def between(*story, **options):
    """The sentences that these give, between paragraphs that must come out unharmed."""
    document = paper(*running(BEFORE), *story, *running(AFTER), **options)
    found, before, after = body(document), flat(BEFORE), flat(AFTER)
    assert (found[: len(before)], found[-len(after) :]) == (before, after)
    return found[len(before) : -len(after)], document


def lines(*rows, left=0):
    return Drawn(12 * len(rows), *((left, 12 * at + 2, row) for at, row in enumerate(rows[::-1])))


@pytest.mark.parametrize("gap", [Spacer(0, 0), FrameBreak()], ids=["under", "next column"])
@pytest.mark.parametrize("number_at", [232, 0], ids=["right", "left"])
def test_a_formula_keeps_its_place_in_its_sentence(gap, number_at):
    formula = Drawn(36, (90, 14, "y = 2x + 3z"), (number_at, 14, "(4)"))
    found, document = between(lines("The mass is"), gap, formula, lines("where x is the hour."))
    assert found == ["The mass is [formula 4] where x is the hour."]
    assert len(shown(document, "formula")) == 1


def test_the_short_lines_that_explain_symbols_are_text():
    rows = ["Where:", "M = the mass,", "H = the hour,", "W = the wind in the first hour."]
    found, _ = between(*(text(each, leftIndent=18, spaceBefore=5) for each in rows))
    assert found == rows


@pytest.mark.parametrize(
    "rows",
    [
        ("We weighed a tray (1", "g) at a time."),
        ("They are in Table", "2. It was late."),
        (f"{FULL}:", "(1) By day, and (2) by night."),
    ],
)
def test_a_line_that_only_looks_like_an_item_goes_on(rows):
    _, document = between(lines(*rows))
    texts = [" ".join(x.text for x in each.sentences) for each in document.paper.paragraphs]
    assert any(" ".join(rows) in each for each in texts)


def test_a_word_such_as_mrna_may_open_a_paragraph():
    second = "mRNA was taken from each of the moths that we had weighed."
    found, _ = between(lines("We took two steps"), text(second, spaceBefore=8))
    assert found == ["We took two steps", second]


def test_a_numbered_heading_close_under_a_full_line():
    title = text("1.1 Traps", font=ITALIC)
    found, document = between(lines(f"{FULL}."), title)
    assert found == [f"{FULL}."]
    assert headings(document)[-1] == ("1.1 Traps", 2, "body")


def test_a_table_of_sentences_in_the_type_of_the_text():
    rows = [
        ["Group", "What was done"],
        ["Young", "They were kept in the dark for a week."],
        ["Older", "They were left out in the light of the lamps."],
    ]
    style = [("FONT", (0, 0), (-1, -1), "Times-Roman", 10), ("TOPPADDING", (0, 0), (-1, -1), -3)]
    caption = text("Table 1: The two groups.", spaceBefore=14, spaceAfter=10)
    found, document = between(caption, Table(rows, style=style, hAlign="LEFT"), Spacer(0, 24))
    assert found == []
    assert shown(document, "table") == ["\n".join(map(" ".join, rows))]


def test_labels_of_tables_at_the_head_of_many_pages_are_no_running_head():
    titles = [f"The counts that {name} made in each of the marshes." for name in printing.SURNAMES]

    def page(number):
        label = text(f"Table {number}", font=printing.BOLD)
        placed = [(45, 70, 505, label), (45, 90, 505, text(titles[number], font=ITALIC))]
        return printing.Page(printing.columns(2, 500), placed)

    paragraphs = printing.prose(24)
    document = paper(*running(paragraphs), later=[page(number) for number in range(1, 9)])
    assert body(document) == flat(paragraphs)
    assert shown(document, "caption")[:2] == [f"Table 1 {titles[1]}", f"Table 2 {titles[2]}"]


def test_a_caption_in_the_type_of_the_text_may_follow_a_word_such_as_of():
    def caption(number):
        words = f"Figure {number}. The moths that were counted in each of the marshes."
        return text(words, spaceBefore=60, spaceAfter=24)

    cut = [lines(f"{FULL[:-7]}by one of"), FrameBreak(), caption(1), lines("us at dawn.")]
    found, document = between(*cut, caption(2), caption(3))
    assert found == [f"{FULL[:-7]}by one of us at dawn."]
    assert len(shown(document, "caption")) == 3


def test_a_footnote_whose_number_stands_on_the_line():
    first = printing.titled(1)
    first.columns = printing.columns(1, 260, 730)
    first.placed.append(
        (45, 750, 505, text("1. The lamps were lit at dusk and put out at dawn.", 8))
    )
    story = [heading("1 Introduction"), text("We used lamps.<super>1</super>"), *running(AFTER)]
    assert body(printing.read(printing.printed(story, first))) == ["We used lamps.", *flat(AFTER)]


@pytest.mark.parametrize(
    ("foot", "head"),
    [
        ("(see also", "<b><i>Bell and Roy, 1997; Costa et al., 1992</i></b>)."),
        ("(see also", "<b>Figure 1—figure supplement 1</b>). It was late by then."),
        ("to give us", "<b>Figure 1</b>. It was late by then."),
    ],
)
def test_a_bold_citation_or_pointer_may_open_a_column(foot, head):
    caption = text("<b>Figure 1.</b> The moths that we counted.", 8, spaceBefore=60, spaceAfter=24)
    opening = f"{FULL[:-7]}{foot}"
    found, document = between(lines(opening), FrameBreak(), caption, text(head, spaceAfter=4))
    assert " ".join(found) == f"{opening} {re.sub('<.*?>', '', head)}"
    assert shown(document, "caption") == ["Figure 1. The moths that we counted."]


@pytest.mark.parametrize("opening", ["We then used probe", "We then used the usual short probe"])
def test_a_line_that_is_stretched_before_a_long_word_keeps_its_words(opening):
    sentence = f"{opening} {'ACGT' * 7} on the wings of each of the moths that we had caught."
    assert between(text(sentence, firstLineIndent=12))[0] == [sentence]


def test_a_heading_in_italics_may_fill_its_line():
    title = text(FULL, font=ITALIC, spaceBefore=12)
    found, document = between(title)
    assert (found, headings(document)[-1][0]) == ([], FULL)


def test_the_text_under_a_heading_in_italics_may_open_in_italics():
    words = "were reared on the leaves of the willows for a week."
    story = [text("Rearing", font=ITALIC, spaceBefore=12), text(f"<i>Noctua</i> larvae {words}")]
    found, document = between(*story)
    assert (found, headings(document)[-1][0]) == ([f"Noctua larvae {words}"], "Rearing")


def test_an_indented_paragraph_may_follow_one_with_no_full_stop():
    first = [f"{FULL} and counted, and the counts are kept at www.example.org/moths"]
    assert between(*running([first]))[0] == first


def test_a_centred_heading_with_a_symbol_is_no_formula():
    title = heading("2 The <font name=Symbol>λ</font> of moths", **printing.CENTRED)
    found, document = between(title, count=1)
    assert (found, headings(document)[-1][0]) == ([], "2 The λ of moths")
