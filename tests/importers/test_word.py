import base64
import json
from xml.sax.saxutils import escape

import pytest

from annotator.domain.errors import UserError
from annotator.importers.batch import read_file
from annotator.importers.formats.word.reader import read
from annotator.importers.limits import Limits
from annotator.importers.source import Source
from tests.support.corpora import corpus
from tests.support.importers.files import cited, headings, sentences, shown, zipped

SPACE = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
BOLD, RAISED = "<w:b/>", '<w:vertAlign w:val="superscript"/>'
STYLES = '<w:style w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style>'
ITEM = {"title": "Measures", "author": [{"family": "Lee"}], "issued": {"date-parts": [["1999"]]}}
CSL = json.dumps({"citationItems": [{"itemData": ITEM}]})
ENDNOTE = (
    "<EndNote><Cite><record><contributors><authors><author>Lee, A.</author></authors>"
    "</contributors><titles><title>Measures</title></titles>"
    "<dates><year>1999</year></dates></record></Cite></EndNote>"
)


def run(text, look=""):
    return f"<w:r><w:rPr>{look}</w:rPr><w:t>{escape(text)}</w:t></w:r>"


def p(*runs, settings=""):
    inside = "".join(each if each.startswith("<") else run(each) for each in runs)
    return f"<w:p><w:pPr>{settings}</w:pPr>{inside}</w:p>"


def field(code, inside, data=""):
    def sign(kind, held=""):
        return f'<w:r><w:fldChar w:fldCharType="{kind}">{held}</w:fldChar></w:r>'

    begin = sign("begin", f"<w:fldData>{data}</w:fldData>")
    code = f"<w:r><w:instrText>{escape(code)}</w:instrText></w:r>"
    return begin + code + sign("separate") + inside + sign("end")


def packed(text):
    return base64.b64encode(text.encode()).decode()


def docx(*paragraphs, notes=""):
    parts = {
        "document": f"<w:body>{''.join(paragraphs)}</w:body>",
        "styles": STYLES,
        "footnotes": notes,
    }
    return zipped({f"word/{k}.xml": f"<w:{k} {SPACE}>{v}</w:{k}>" for k, v in parts.items()})


def paper(*paragraphs, notes=""):
    return read(Source("a.docx", "a", docx(*paragraphs, notes=notes)))[0]


def test_tracked_changes_are_accepted():
    changes = f"<w:del>{run('never ')}</w:del><w:ins>{run('always ')}</w:ins>"
    document = paper(p("We ", changes, settings="<w:rPr><w:del/></w:rPr>"), p("agree."))
    assert sentences(document) == ["We always agree."]
    assert "tracked changes" in document.warnings[0]


def test_a_manuscript_with_no_styles():
    document = paper(
        p(run("Zones in papers", BOLD)),
        p(run("Ann Lee", BOLD), run("a", RAISED), run(" and Bo Kim", BOLD)),
        p("Department of English, Ely"),
        p(run("Abstract", BOLD)),
        p("We look."),
        p("1. Introduction"),
        p("It is known.", run("1,", RAISED), run("2", RAISED), " It is 4 m", run("2", RAISED), "."),
        p(run("1.1 Our data", BOLD)),
        p("Table 1 shows them."),
        p("Table 1. The data."),
        p("References"),
        p("1. Abel AB. On the first thing. Mind. 1999;3:1-9."),
        p("2. Baker BC. On another. Mind. 2000;4:2-8."),
    )
    assert (document.paper.title, document.paper.authors) == (
        "Zones in papers",
        ("Ann Lee", "Bo Kim"),
    )
    assert [each[1:] for each in headings(document)] == [(1, "abstract"), (1, "body"), (2, "body")]
    assert sentences(document) == [
        "We look.",
        "It is known.1,2",
        "It is 4 m².",
        "Table 1 shows them.",
    ]
    assert [author for _, author in cited(document)] == ["Abel", "Baker"]
    assert shown(document, "caption") == ["Table 1. The data."]


def test_heading_styles_in_any_language_and_footnotes():
    note = '<w:r><w:footnoteReference w:id="2"/></w:r>'
    document = paper(
        p("Ziele", settings='<w:pStyle w:val="berschrift1"/>'),
        p(field("TOC \\o", run("Ziele 1"))),
        p("It holds.", note),
        p("Daten", settings='<w:pStyle w:val="berschrift1"/>'),
        notes=f'<w:footnote w:id="2">{p("Mostly.")}</w:footnote>',
    )
    assert sentences(document) == ["It holds."] and shown(document, "footnote") == ["Mostly."]
    assert headings(document) == [("Ziele", 1, "body"), ("Daten", 1, "body")]


@pytest.mark.parametrize(
    "citation",
    [
        field(f"ADDIN ZOTERO_ITEM CSL_CITATION {CSL}", run("[7]")),
        field(f"ADDIN EN.CITE {ENDNOTE}", run("[7]")),
        field("ADDIN EN.CITE", run("[7]"), packed(ENDNOTE)),
        f'<w:sdt><w:sdtPr><w:tag w:val="MENDELEY_CITATION_v3_{packed(CSL)}"/></w:sdtPr>'
        f"<w:sdtContent>{run('[7]')}</w:sdtContent></w:sdt>",
    ],
    ids=["zotero", "endnote", "endnote data", "mendeley"],
)
@pytest.mark.parametrize(
    "listed", [(), ("References", "Kim B. Other. 2000.", "Lee A. Measures. 1999.")]
)
def test_a_reference_managers_field_links_its_citation(citation, listed):
    document = paper(p("It holds ", citation, "."), *map(p, listed))
    assert sentences(document) == ["It holds [7]."]
    assert cited(document) == [("[7]", "Lee")]
    assert len(document.paper.references) == (2 if listed else 1)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\xd0\xcf\x11\xe0", "password"),
        (zipped({"a": "b"}), "not a Word"),
        (docx(p("x" * 9999)), "limit"),
    ],
    ids=["locked", "other zip", "huge"],
)
def test_a_bad_file_is_refused_with_its_cause(data, cause):
    with pytest.raises(UserError, match=cause):
        read(Source("a.docx", "a", data, limits=Limits(file_bytes=5000)))


def test_a_real_manuscript_keeps_its_insertions():
    (document,) = read_file(corpus("papers", "docx", "czapanskiy-bcg-trackchanges.docx"))
    assert len(document.paper.authors) == 5 and len(document.paper.references) == 49
    assert "Limitations and considerations for future applications" in dict(
        x[:2] for x in headings(document)
    )


def test_the_symbol_font_is_read_as_a_sign_or_as_text():
    sign = '<w:r><w:sym w:font="Symbol" w:char="F03C"/></w:r>'
    assert sentences(paper(p("We set \uf061 ", sign, " 1."))) == ["We set α < 1."]
