from dataclasses import replace

from annotator.domain.matching import same_units
from annotator.domain.paper import Citation, Paper, Paragraph, Reference, Section, Sentence

TEXT = "See Lee (1999) and Kim (2001)."
LEE, KIM = (4, 14), (19, 29)


def paper(*sentences, references=()):
    return Paper("p", sections=(Section("", (Paragraph(sentences),)),), references=references)


def test_a_repeated_sentence_is_matched_by_its_citation_s_span():
    stored = paper(
        Sentence("s4", TEXT, (Citation("c1", *LEE),)), Sentence("s9", TEXT, (Citation("c2", *KIM),))
    )
    incoming = paper(Sentence("s1", TEXT, (Citation("c1", *KIM),)))
    assert same_units(incoming, stored) == {"s1": "s9", "c1": "c2"}


def test_a_citation_s_id_outranks_a_sentence_id_that_the_reader_made_up():
    stored = paper(*(Sentence(f"s{n}", TEXT, (Citation(f"c{n}", *LEE),)) for n in (1, 2)))
    incoming = paper(Sentence("s1", TEXT, (Citation("c2", *LEE),)))
    assert same_units(incoming, stored) == {"s1": "s2", "c2": "c2"}


def test_repeats_that_nothing_tells_apart_are_matched_in_order():
    stored = paper(Sentence("s5", TEXT), Sentence("s6", "Other."), Sentence("s7", TEXT))
    incoming = paper(Sentence("s1", TEXT), Sentence("s2", TEXT), Sentence("s3", TEXT))
    assert same_units(incoming, stored) == {"s1": "s5", "s2": "s7"}


def test_citations_on_one_span_are_told_apart_by_their_references():
    entries = (Reference("r1", "Lee 1999"), Reference("r2", "Kim 2001"))
    both = (Citation("c1", *LEE, "r1"), Citation("c2", *LEE, "r2"))
    stored = paper(Sentence("s1", TEXT, both), references=entries)
    incoming = paper(Sentence("s1", TEXT, both[:1]), references=(replace(entries[1], id="r1"),))
    assert same_units(incoming, stored)["c1"] == "c2"
