import pytest

from annotator.domain.errors import UserError
from annotator.importers.formats import scixml
from annotator.importers.source import Source
from tests.support.corpora import corpus
from tests.support.importers.citations.samples import cited, sentences

PAPER = """<?xml version='1.0' encoding='ISO-8859-1'?>
<!DOCTYPE PAPER SYSTEM "paper-structure.dtd">
<PAPER><METADATA><APPEARED><YEAR>1995</YEAR></APPEARED></METADATA><TITLE> Moths </TITLE>
<AUTHORLIST><AUTHOR>Anna Müller</AUTHOR></AUTHORLIST>
<ABSTRACT><A-S AZ='AIM'> We count . We also weigh . </A-S></ABSTRACT>
<BODY><DIV DEPTH='1'><HEADER> Method </HEADER><P>
<S AZ='BAS'> We follow <REF CFunc='PBas' SELF='YES'>Müller 1990</REF> in <EQN/> </S>
<EXAMPLE><EX-S> Moths fly . </EX-S></EXAMPLE>
<S> and <REFAUTHOR CFunc='CoRes-'>Lee</REFAUTHOR> 's <REF>van Noord 1991 </REF> . </S><S AZ='OWN'/>
</P></DIV></BODY><REFERENCELIST>
<REFERENCE>Anna <SURNAME>Müller</SURNAME>. <DATE>1990</DATE>. Moths.</REFERENCE>
<REFERENCE>Lin <SURNAME>Lee</SURNAME>. <DATE>1992</DATE>. Bats.</REFERENCE>
<REFERENCE>Gus van <SURNAME>Noord</SURNAME>. <DATE>1991</DATE>. Owls.</REFERENCE>
</REFERENCELIST></PAPER>"""


def read(data):
    (document,) = scixml.read(Source("p.cfc-scixml", "p", data))
    return document


def test_each_s_is_exactly_one_sentence():
    paper = read(PAPER.encode("latin-1")).paper
    assert (paper.title, paper.authors, paper.year) == ("Moths", ("Anna Müller",), 1995)
    assert sentences(paper) == [
        "We count . We also weigh .",
        "We follow Müller 1990 in EQN",
        "and Lee 's van Noord 1991 .",
        "…",
    ]
    assert [each.text for each in paper.paragraphs if each.kind == "example"] == ["Moths fly ."]


def test_citations_and_names_are_linked():
    paper = read(PAPER.encode("latin-1")).paper
    assert cited(paper) == [("Müller 1990", "r1"), ("van Noord 1991", "r3")]
    assert cited(paper, "name") == [("Lee", "r2")]
    assert [unit.citation.is_self for unit in paper.citations] == [True, False, False]


def test_zones_and_functions_become_labels():
    labels = {each.unit: each.label for each in read(PAPER.encode("latin-1")).labels}
    assert labels == {"s1": "AIM", "s2": "BAS", "s4": "OWN", "c1": "PBas", "c2": "CoRes-"}


def test_a_paper_without_sentences_is_refused():
    with pytest.raises(UserError, match="no S or A-S"):
        read(b"<PAPER><BODY><P>Loose text.</P></BODY></PAPER>")


def test_the_zoning_corpus_has_all_its_labels():
    assert sum(len(read(path.read_bytes()).labels) for path in corpus("az").iterdir()) == 9525
