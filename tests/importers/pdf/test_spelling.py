"""Words come out as their authors wrote them."""

import pytest
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from annotator.importers.formats.pdf.characters import mend_characters
from annotator.importers.formats.pdf.lines import make_line
from annotator.importers.formats.pdf.spelling import Speller, restore_ligatures
from annotator.importers.formats.pdf.words import RECOGNISED, Word
from annotator.importers.literal import literally
from tests.support.importers.files import sentences
from tests.support.importers.pdf.printing import (
    HEIGHT,
    Page,
    columns,
    printed,
    prose,
    read,
    running,
)

BROKEN = {
    ("annota-", "tion"): "annotation",
    ("experi-", "ment"): "experiment",
    ("measure-", "ment"): "measurement",
    ("popula-", "tion"): "population",
    ("tempera-", "ture"): "temperature",
    ("observa-", "tion"): "observation",
    ("lepidop-", "terology"): "lepidopterology",
    ("marsh-", "level"): "marsh-level",
    ("well-", "known"): "well-known",
    ("nuclease-", "free"): "nuclease-free",
    ("co-", "occurring"): "co-occurring",
    ("goodness-", "of-fit"): "goodness-of-fit",
    ("micro-", "habitats"): "microhabitats",
    ("TGGCAT-", "TGCTGACC"): "TGGCATTGCTGACC",
    ("TGGCATTG", "CTGACCGT"): "TGGCATTGCTGACCGT",
    ("LC-", "MS"): "LC-MS",
    ("pre-", "and post-flight"): "pre- and post-flight",
    ("doi:10.1000/sci-", "ence.12"): "doi:10.1000/science.12",
    ("doi:10.1000/marsh.", "aac74"): "doi:10.1000/marsh.aac74",
    ("https://x.example/a-", "b"): "https://x.example/a-b",
}


def read_with(draw):
    """The sentences that `draw` puts under a page of prose."""
    paragraphs = prose(3)
    data = printed(running(paragraphs), Page(columns(1)), on_page=lambda canvas, _: draw(canvas))
    return sentences(read(data))[sum(map(len, paragraphs)) :]


def test_a_hyphen_at_the_end_of_a_line_stays_only_where_it_is_the_authors():
    def draw(canvas):
        canvas.setFont("Times-Roman", 10)
        for index, (head, tail) in enumerate(BROKEN):
            y = HEIGHT - 330 - 24 * index
            canvas.drawString(45, y, f"We wrote down all that we could find out about the {head}")
            canvas.drawString(45, y - 12, f"{tail} in the book.")

    found = [each.split("about the ")[1].removesuffix(" in the book.") for each in read_with(draw)]
    assert found == list(BROKEN.values())


def test_ligatures_are_spelt_out():
    pdfmetrics.registerFont(TTFont("Vera", "Vera.ttf"))

    def draw(canvas):
        canvas.setFont("Times-Roman", 10)
        canvas.drawString(45, HEIGHT - 330, "We were there on the night of the")
        canvas.setFont("Vera", 10)
        canvas.drawString(183, HEIGHT - 330, "ﬁrst ﬂight.")

    assert read_with(draw) == ["We were there on the night of the first flight."]


def test_an_unnamed_ligature_is_known_before_a_broken_word_is_judged():
    rows = ["a\ue001er the so\ue001-", "ware was o\ue001en le\ue001 to run"]
    lines = [make_line([Word(row, 0, 99, 0, 10, RECOGNISED, False)], 0) for row in rows]
    restore_ligatures(lines)
    assert Speller(lines).text(lines) == "after the software was often left to run"


@pytest.mark.parametrize("accent_first", [True, False])
def test_an_accent_drawn_apart_joins_its_letter(accent_first):
    def draw(canvas):
        canvas.setFont("Times-Roman", 10)
        before = "We were told of the marsh by Gonz"
        x = 45 + canvas.stringWidth(before)
        canvas.drawString(45, HEIGHT - 330, before)
        for left, words in [(x + 0.5, "´"), (x, "alez in May.")][:: 1 if accent_first else -1]:
            canvas.drawString(left, HEIGHT - 330, words)

    assert read_with(draw) == ["We were told of the marsh by González in May."]


@pytest.mark.parametrize(
    ("drawn", "font", "meant"),
    [("X", "CMEX10", "∑"), ("\uf061", "SymbolMT", "α"), ("¼", "AdvP4C4E74", "="), ("∆", "", "Δ")],
)
def test_symbols_that_fonts_misname(drawn, font, meant):
    assert mend_characters(drawn, font) == meant


@pytest.mark.parametrize(
    ("head", "tail", "whole"),
    [
        ("Stadt-", "kirche", "Stadtkirche"),
        ("plat-", "ten", "platten"),
        ("Tausch-", "und Geldwesen", "Tausch- und Geldwesen"),
        ("politisch-", "soziale", "politisch-soziale"),
        ("US-", "amerikanische", "US-amerikanische"),
        ("Weber-", "Forschung", "Weber-Forschung"),
    ],
)
def test_german_closes_its_compounds_except_in_a_literal_reading(head, tail, whole):
    above = "Während des Mittelalters wuchsen überall zwischen Flüssen und Gebirgen die"
    below = "sowie zahlreiche Märkte, über deren Ursprünge wir wenig wissen."
    rows = [f"{above} {head}", f"{tail} {below}"]
    lines = [make_line([Word(row, 0, 99, 0, 10, RECOGNISED, False)], 0) for row in rows]
    assert Speller(lines).text(lines) == f"{above} {whole} {below}"
    with literally():
        assert Speller(lines).text(lines) == f"{above} {head}{tail} {below}"
