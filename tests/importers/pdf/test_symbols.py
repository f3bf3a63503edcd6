"""Symbols that fonts misname, and figures that stand off the line."""

import pytest

from annotator.importers.formats.pdf import reader
from annotator.importers.formats.pdf.glyph_names import GlyphNames, meaning
from annotator.importers.literal import literally
from annotator.importers.source import Source
from tests.support.importers.pdf.fonts import DESCENDING, DIGIT, SIGN, WIDE_SIGN, pdf_with

PLAIN = "The moths were counted at dusk in all twelve of the marshes, and again at dawn."


def read(words, name="Signs", glyphs=None, times=1):
    """The words as they come out of a sentence, and the warnings about symbols."""
    lines = [PLAIN] * 4 + [
        f"We saw that {words} held in all of the marshes that we visited."
    ] * times
    (document,) = reader.read(Source("a.pdf", "a", pdf_with([*lines, PLAIN], name, glyphs)))
    text = next(x.text for x in document.paper.sentences if x.text.startswith("We saw"))
    return text[12:].partition(" held")[0], [x for x in document.warnings if "symbols" in x]


@pytest.mark.parametrize(
    ("words", "name", "glyphs", "right"),
    [
        ("p {,} .001", "Signs", {",": ("H11021", SIGN)}, "p < .001"),
        ("Ca^2{1}^", "Signs", {"1": ("H11001", SIGN)}, "Ca²⁺"),
        (
            "n {\t} 5 {\x03}m",
            "Signs",
            {"\t": ("H11005", SIGN), "\x03": ("H9262", SIGN)},
            "n = 5 μm",
        ),
        ("t = {\x01}2", "AdvP4C4E74", {"\x01": ("C0", SIGN)}, "t = −2"),
        ("a {6}= b", "CMSY10", {"6": ("negationslash", SIGN)}, "a ≠ b"),
        ("5 {l}m", "AdvPSMP13", {"l": ("l", DESCENDING)}, "5 μm"),
        ("Ca^2{1}^", "AdvP1234", {"1": ("one", SIGN)}, "Ca²⁺"),
        ("p {,} .001", "Signs", {",": ("comma", WIDE_SIGN)}, "p \ufffd .001"),
        ("5 {m}g", "Signs", {"m": ("m", DESCENDING)}, "5 \ufffdg"),
        ("t = {\x01}2", "Signs", {"\x01": ("C0", SIGN)}, "t = \ufffd2"),
        ("site {1}", "Figures", {"1": ("one", DIGIT)}, "site 1"),
    ],
)
def test_a_symbol_is_mended_or_marked(words, name, glyphs, right):
    assert read(words, name, glyphs) == (right, [])


def test_a_warning_comes_only_for_several_sentences_that_could_not_be_mended():
    assert read("p {,} .001", glyphs={",": ("H11021", SIGN)}, times=3)[1] == []
    (warning,) = read("p {,} .001", glyphs={",": ("comma", WIDE_SIGN)}, times=3)[1]
    assert "in 3 sentences, first in “We saw that p \ufffd .001" in warning


def test_figures_stay_off_the_line():
    words = "10^6^ ml of CO_2_ in 2~1~2~ h"
    assert read(words)[0] == "10⁶ ml of CO₂ in 2 1/2 h"


def test_a_literal_reading_mends_nothing():
    with literally():
        assert read("Ca^2{1}^ in CO_2_", glyphs={"1": ("H11001", SIGN)})[0] == "Ca21 in CO2"


@pytest.mark.parametrize(
    ("name", "text"),
    [("summationdisplay", "∑"), ("parenleftBigg", "("), ("f_i", "fi"), ("g7", None)],
)
def test_what_a_name_means(name, text):
    assert meaning(name, "") == text


def test_a_file_that_only_pdfium_can_open_has_no_names():
    assert GlyphNames(b"%PDF-1.4 and no more").of("Signs", 0) == {}
