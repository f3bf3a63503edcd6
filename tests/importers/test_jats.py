import pytest

from annotator.domain.errors import UserError
from annotator.importers.formats import jats
from annotator.importers.source import Source
from tests.support.corpora import corpus
from tests.support.importers.citations.samples import cited, sentences

FRONT = """<front><article-meta><article-id pub-id-type="doi">10.1234/moth</article-id>
<title-group><article-title>Moths <italic>at</italic> dusk</article-title></title-group>
<contrib-group><contrib contrib-type="author"><name><surname>Wu</surname>
<given-names>Yan</given-names></name></contrib><contrib contrib-type="editor"><name>
<surname>Kim</surname></name></contrib></contrib-group><pub-date><year>2021</year></pub-date>
<abstract abstract-type="toc"><p>A blurb.</p></abstract><abstract><p>We count.</p></abstract>
</article-meta></front>"""
REFERENCES = """<ref id="a"><element-citation><person-group><name><surname>Lee</surname>
<given-names>L</given-names></name><name><surname>Wu</surname><given-names>Y</given-names></name>
</person-group><year>1999</year><article-title>Moths</article-title><source>Night</source>
<volume>4</volume><fpage>1</fpage><lpage>9</lpage></element-citation></ref>
<ref id="b"><mixed-citation>Okafor, N. (2003). Bats at dawn.</mixed-citation></ref>
<ref id="c"><mixed-citation id="c1">Park, J. (2005). Owls at noon.</mixed-citation></ref>"""


def read(body, back=""):
    data = (
        f"<article>{FRONT}<body>{body}</body><back>{back}<ref-list>{REFERENCES}</ref-list></back>"
        "<sub-article><body><p>A review.</p></body></sub-article></article>"
    )
    (document,) = jats.read(Source("moths.xml", "moths", data.encode()))
    return document.paper


def x(rid, text=""):
    return f'<xref ref-type="bibr" rid="{rid}">{text}</xref>'


def test_front_matter_sections_and_references():
    paper = read(
        "<p>Opening.</p><sec><title>Methods</title><sec><title>Traps</title><p>Lit.</p></sec></sec>",
        "<ack><p>We thank Okafor.</p></ack>",
    )
    assert (paper.title, paper.authors, paper.year) == ("Moths at dusk", ("Yan Wu",), 2021)
    assert paper.metadata == {"doi": "10.1234/moth"}
    assert [(each.title, each.level, each.kind) for each in paper.sections] == [
        ("Abstract", 1, "abstract"),
        ("", 1, "body"),
        ("Methods", 1, "body"),
        ("Traps", 2, "body"),
        ("Acknowledgements", 1, "back"),
    ]
    assert sentences(paper) == ["We count.", "Opening.", "Lit.", "We thank Okafor."]
    assert paper.citations == ()
    assert paper.references[0].text == "Lee L, Wu Y. 1999. Moths. Night, 4, 1–9"
    assert [each.authors for each in paper.references] == [("Lee", "Wu"), ("Okafor",), ("Park",)]


@pytest.mark.parametrize(
    ("markup", "words"),
    [
        (f"[{x('a', 1)}&ndash;{x('c', 3)}]", "[1–3]"),
        (f"{x('a', '[1]')}-{x('c', '[3]')}", "[1]-[3]"),
        (f"<sup>{x('a', 1)}</sup><sup>−</sup><sup>{x('c1', 3)}</sup>", "1−3"),
        (x("a b c", "<sup>1–3</sup>"), "1–3"),
        (f"({x('a', 1)}{x('b')}–{x('c', 3)})", "(1–3)"),
        (f"({x('a', 1)}{x('b', '⇓')}–{x('c', 3)})", "(1⇓–3)"),
        (f"[{x('a', 1)}–{x('b')}{x('c', 3)}]", "[1–3]"),
        (f"{x('a')}–{x('c')}", "[1]–[3]"),
        (f"[{x('a')}–{x('c')}]", "[1–3]"),
        (f"[\n  {x('a', 1)}–\n  {x('c', 3)}\n  ]", "[1– 3]"),
    ],
)
def test_a_range_in_any_markup_cites_every_reference_in_it(markup, words):
    paper = read(f"<p>It is known {markup}. We agree.</p>")
    assert cited(paper) == [(words, "r1"), (words, "r2"), (words, "r3")]
    assert [unit.citation.is_self for unit in paper.citations] == [True, False, False]
    assert sentences(paper)[-1] == "We agree."


def test_numbers_that_the_file_runs_together_are_kept_apart():
    paper = read(f"<p>It is known<sup>{x('a', 1)}{x('b', 2)}</sup>.</p>")
    assert (sentences(paper)[-1], cited(paper)) == ("It is known1,2.", [("1", "r1"), ("2", "r2")])


def test_a_mark_on_the_year_or_on_nothing_takes_in_the_names():
    paper = read(f"<p>Lee and Wu ({x('a', 1999)}) count (Okafor, 2003{x('b')}).</p>")
    assert cited(paper) == [("Lee and Wu (1999)", "r1"), ("Okafor, 2003", "r2")]


def test_citations_are_found_in_a_file_that_marks_none():
    assert cited(read("<p>Okafor (2003) counts.</p>")) == [("Okafor (2003)", "r2")]


def test_figures_tables_and_formulas_cut_no_sentence():
    paper = read(
        "<p>Moths <fig><label>Figure 1</label><caption><p>A trap.</p></caption></fig>fly as"
        "<disp-formula><label>(2)</label><tex-math>v = at</tex-math></disp-formula>where t is time."
        "<table-wrap><table><tr><td>a</td><td>1</td></tr><tr><td>b</td></tr></table></table-wrap>"
        " We list:<list><list-item><p>One.</p></list-item></list></p>"
    )
    assert sentences(paper)[1:] == ["Moths fly as [formula 2] where t is time.", "We list:", "One."]
    shown = [(each.kind, each.text) for each in paper.paragraphs if each.text]
    assert shown == [
        ("caption", "Figure 1 A trap."),
        ("formula", "(2) v = at"),
        ("table", "a | 1\nb"),
    ]


def test_markup_as_deep_as_xml_allows_is_read():
    assert sentences(read("<sec>" * 250 + "<p>Deep.</p>" + "</sec>" * 250))[-1] == "Deep."
    lists = "<p><list><list-item>" * 83 + "<p>Deep.</p>" + "</list-item></list></p>" * 83
    assert sentences(read(lists))[-1] == "Deep."


def test_a_set_of_articles_gives_a_paper_each():
    article = f"<article>{FRONT}</article>"
    documents = jats.read(Source("set.xml", "set", f"<set>{article * 2}</set>".encode()))
    assert [each.paper.id for each in documents] == ["set-1", "set-2"]
    assert "no body" in documents[0].warnings[0]


def test_an_article_without_text_is_refused():
    with pytest.raises(UserError, match="full-text"):
        jats.read(Source("a.xml", "a", b"<article><front/></article>"))


def test_every_real_article_has_its_citations_linked():
    for path in corpus("papers", "jats").iterdir():
        (document,) = jats.read(Source(path.name, path.stem, path.read_bytes()))
        formal = cited(document.paper)
        assert document.paper.title and document.paper.authors and document.paper.year
        assert len(formal) > 20 and all(reference for _, reference in formal)


def test_an_empty_citation_leaves_its_paragraph_its_powers_and_notes():
    notes = [
        f'<fn id="n{n}"><p>Ada Orlen, Bread {word} (Leeds: Pask, 198{n}), {n}.</p></fn>'
        for n, word in enumerate(("Rises", "Falls", "Burns", "Keeps"), 1)
    ]
    calls = [f'It holds.<xref ref-type="fn" rid="n{n}">{n}</xref>' for n in range(1, 5)]
    counted = f"<p>Lamps {x('a')} drew 10<sup>6</sup>{x('b')} moths.</p>"
    assert sentences(read(counted))[-1] == "Lamps [1] drew 10⁶[2] moths."
    paper = read(
        f"<p>Lamps {x('a')} burn. {' '.join(calls)}</p>", f"<fn-group>{''.join(notes)}</fn-group>"
    )
    assert [each.text for each in paper.citations] == ["[1]", "¹", "²", "³", "⁴"]
