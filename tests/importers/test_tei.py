import pytest

from annotator.domain.errors import UserError
from annotator.importers.formats import tei
from annotator.importers.source import Source
from tests.support.importers.citations.samples import cited, sentences


def person(given, surname):
    name = f"<forename>{given}</forename><surname>{surname}</surname>"
    return f"<author><persName>{name}</persName></author>"


def entry(key, surname, year):
    return (
        f'<biblStruct xml:id="{key}"><analytic><title>Moths</title>{person("L", surname)}'
        f'</analytic><monogr><title>Night</title><imprint><date when="{year}-03"/></imprint>'
        "</monogr></biblStruct>"
    )


def ref(text, target=""):
    return f'<ref type="bibr" target="{target}">{text}</ref>'


def read(body):
    data = f"""<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc>
    <titleStmt><title>Moths at dusk</title></titleStmt>
    <publicationStmt><date when="2021-05-01"/></publicationStmt>
    <sourceDesc><biblStruct><analytic>{person("Lin", "Lee")}</analytic></biblStruct></sourceDesc>
    </fileDesc><profileDesc><abstract><div><p>We count.</p></div></abstract></profileDesc>
    </teiHeader><text><body>{body}</body><back><div type="references"><listBibl>
    {entry("b0", "Lee", 1999)}{entry("b1", "Wu", 2003)}{entry("b2", "Kim", 2005)}
    </listBibl></div></back></text></TEI>"""
    return tei.read(Source("p.tei.xml", "p", data.encode()))[0].paper


def test_front_matter_sections_and_references():
    paper = read(
        '<div><head n="2.1">Traps</head><p><s>One.</s><s>Two.</s></p><formula>x = 1</formula></div>'
        "<figure><head>Figure 1</head><figDesc>A trap.</figDesc></figure>"
    )
    assert (paper.title, paper.authors, paper.year) == ("Moths at dusk", ("Lin Lee",), 2021)
    assert [(each.title, each.level) for each in paper.sections] == [("Abstract", 1), ("Traps", 2)]
    assert sentences(paper) == ["We count.", "One.", "Two."]
    assert [each.text for each in paper.paragraphs if each.text] == ["x = 1", "Figure 1 A trap."]
    assert paper.references[0].text == "L Lee. 1999. Moths. Night."


def test_grobid_s_marks_are_tidied_linked_completed_and_weeded():
    paper = read(
        f"<div><p>Known {ref('(Lee, 1999;', '#b0')}{ref('Wu, 2003)')} on {ref('CoNLL-2003')}."
        f"{ref('1', '#b0')} Kim (2005) agrees.</p></div>"
    )
    assert cited(paper) == [("Lee, 1999", "r1"), ("Wu, 2003", "r2"), ("Kim (2005)", "r3")]
    assert sentences(paper)[1] == "Known (Lee, 1999; Wu, 2003) on CoNLL-2003.¹"


def test_a_numbered_range_is_filled():
    paper = read(f"<div><p>Known {ref('[1]', '#b0')}{ref('[2]', '#b1')} and [1-3].</p></div>")
    assert [reference for _, reference in cited(paper)] == ["r1", "r2", "r1", "r2", "r3"]


def test_a_header_alone_is_refused():
    with pytest.raises(UserError, match="full-text"):
        tei.read(Source("p.tei.xml", "p", b"<TEI><teiHeader/></TEI>"))


def test_raised_numbers_that_grobid_missed_are_found():
    paper = read(f"<p>Moths {ref('1', '#b0')} fly with bats 2,3 , as in table 2 . We saw 3.</p>")
    assert cited(paper) == [("1", "r1"), ("2", "r2"), ("3", "r3")]
