"""Powers, indices, fractions and roots, in each format that is not PDF."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.exploring.words import words_of
from annotator.importers.batch import read_file
from annotator.importers.formats.word import equations
from annotator.importers.mathml import linear
from annotator.importers.tex.typesetter import plain
from annotator.importers.xml import parse_xml
from annotator.learning.tokens import tokenise

HALF = "<mfrac><mn>1</mn><mn>2</mn></mfrac>"
JATS = "<article><body><sec><title>Results</title><p>{}</p></sec></body>{}</article>"
TEI = "<TEI><teiHeader/><text><body><div><p>{}</p></div></body></text></TEI>"
RIGHT = "We grew 10⁶ cells in CO₂ and Ca²⁺ on the 2nd day."


def paper_of(tmp_path, name, text):
    (tmp_path / name).write_text(text, "utf-8")
    return read_file(tmp_path / name)[0].paper


def written(up, down):
    return f"We grew 10{up % 6} cells in CO{down % 2} and Ca{up % '2+'} on the 2{up % 'nd'} day."


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.xml", JATS.format(written("<sup>%s</sup>", "<sub>%s</sub>"), "")),
        ("a.xml", TEI.format(written('<hi rend="sup">%s</hi>', '<hi rend="subscript">%s</hi>'))),
        ("a.xml", f"<PAPER><BODY><S>{written('<SP>%s</SP>', '<SB>%s</SB>')}</S></BODY></PAPER>"),
        ("a.md", "# Cells\n\n## Results\n\n" + written("^%s^", "~%s~")),
        ("a.md", "# Cells\n\n## Results\n\n" + written("<sup>%s</sup>", "<sub>%s</sub>")),
        (
            "a.tex",
            r"\documentclass{article}\begin{document}\section{Results}"
            + written(r"\textsuperscript{%s}", r"\textsubscript{%s}")
            + r"\end{document}",
        ),
    ],
)
def test_figures_stay_off_the_line(tmp_path, name, text):
    assert [each.text for each in paper_of(tmp_path, name, text).sentences] == [RIGHT]


def test_raised_citations_are_found_beside_powers(tmp_path):
    entries = "".join(
        f"<ref><mixed-citation>Lee A. Moths {n}. 1999.</mixed-citation></ref>" for n in "ab"
    )
    words = (
        "It takes 2<sup>n+1</sup> steps.<sup>1</sup> It did in 2010<sup>2</sup>, on "
        f"2<inline-formula><math>{HALF}</math></inline-formula> m<sup>2</sup>."
    )
    text = JATS.format(words, f"<back><ref-list>{entries}</ref-list></back>")
    paper = paper_of(tmp_path, "a.xml", text)
    assert [each.text for each in paper.sentences] == [
        "It takes 2^(n+1) steps.1",
        "It did in 2010², on 2 1/2 m².",
    ]
    assert [(x.text, x.citation.reference) for x in paper.citations] == [("1", "r1"), ("²", "r2")]


@pytest.mark.parametrize(
    ("source", "right"),
    [
        (HALF, "1/2"),
        (f"<mn>2</mn>{HALF}<mi>x</mi>", "2 1/2 x"),
        (f"<msup>{HALF}<mn>2</mn></msup>", "(1/2)²"),
        ("<mfrac><mn>1</mn><mrow><mn>2</mn><mi>π</mi></mrow></mfrac>", "1/(2π)"),
        ("<mfenced><mn>3</mn><mn>4</mn></mfenced>", "(3, 4)"),
        ("<msqrt><mn>25</mn></msqrt>", "√25"),
        ("<mroot><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow><mn>3</mn></mroot>", "∛(a+1)"),
        ("<msubsup><mi>x</mi><mi>i</mi><mn>2</mn></msubsup>", "x_i²"),
        ("<mmultiscripts><mi>C</mi><mprescripts/><none/><mn>14</mn></mmultiscripts>", "¹⁴C"),
    ],
)
def test_mathml(source, right):
    assert linear(parse_xml(f"<math>{source}</math>".encode())) == right


_TAGS = "mfrac msqrt mroot mfenced mover msub msup msubsup mmultiscripts mtable mtr mrow"


@given(
    st.recursive(
        st.sampled_from(["<mn>7</mn>", "<mprescripts/>", "<mi/>"]),
        lambda inner: st.builds(
            lambda tag, parts: f"<{tag}>{''.join(parts)}</{tag}>",
            st.sampled_from(_TAGS.split()),
            st.lists(inner, max_size=4),
        ),
        max_leaves=8,
    )
)
def test_mathml_with_the_wrong_arguments_invents_no_figure(source):
    assert set("".join(words_of(linear(parse_xml(source.encode()))))) <= {"7"}


@pytest.mark.parametrize(
    ("source", "right"),
    [
        ("<f><num><t>a+b</t></num><den><t>2</t></den></f>", "(a+b)/2"),
        ("<sSup><e><t>10</t></e><sup><t>-6</t></sup></sSup>", "10⁻⁶"),
        ("<rad><deg><t>3</t></deg><e><t>27</t></e></rad>", "∛27"),
        ('<d><dPr><sepChr val=","/></dPr><e><t>3</t></e><e><t>4</t></e></d>', "(3, 4)"),
    ],
)
def test_words_equations(source, right):
    assert equations.linear(parse_xml(f"<oMath>{source}</oMath>".encode())) == right


@pytest.mark.parametrize(
    ("source", "right"),
    [(r"2\frac12", "2 1/2"), (r"\sqrt{a+b}", "√(a+b)"), (r"\sqrt[3]{27}", "∛27")],
)
def test_tex(source, right):
    assert plain(f"${source}$") == right


def test_search_and_the_learner_know_a_word_at_any_height():
    flat = "We grew 106 cells in CO2 and Ca2+ on the 2nd day."
    assert words_of(RIGHT) == words_of(flat)
    assert tokenise(RIGHT) == tokenise(flat)
