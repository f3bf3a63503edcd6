import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.domain.paper import Reference
from annotator.domain.scripts import flat
from annotator.importers.assemble import assemble
from annotator.importers.draft import Block, Draft, Heading, Mark
from annotator.importers.normalise import clean
from tests.support.importers.citations.samples import NUMBERED, cited, paper_of, sentences

DATED = ["Lee, L. (1999). Moths.", "Lee, L. (2001). Bats.", "Wu, Y., & Kim, S. (2003). Owls."]


def marked(text, *marks, references=DATED, **flags):
    """Each mark is its words, then the references that the file gives for them."""
    spans, position = [], 0
    for words, *targets in marks:
        start = text.index(words, position)
        position = start + len(words)
        spans.append(Mark(start, position, tuple(targets), **flags))
    return cited(paper_of(Block(text, marks=tuple(spans)), references, marks_citations=True))


def test_units_and_references_are_numbered_in_reading_order():
    draft = Draft(
        content=(
            Block("First. Second [b].", marks=(Mark(14, 17, ("b",)),)),
            Heading("Methods", 2),
            Block("A  caption.", "caption"),
            Block("Third [a].", marks=(Mark(6, 9, ("a",)),)),
        ),
        references=(Reference("a", "One."), Reference("b", "Two.")),
    )
    paper = assemble("p", draft)
    assert [unit.id for unit in paper.sentences] == ["s1", "s2", "s3"]
    assert [(u.id, u.citation.reference) for u in paper.citations] == [("c1", "r2"), ("c2", "r1")]
    assert [(each.title, each.level) for each in paper.sections] == [("", 1), ("Methods", 2)]
    assert paper.sections[1].paragraphs[0].text == "A caption."


def test_marks_stay_on_their_words_through_normalising():
    text = " Cafe\u0301\n\t so\xadciety\x00 (see  Ge\u0301za) ."
    assert marked(text, ("Ge\u0301za", "r1")) == [("Géza", "r1")]


@pytest.mark.parametrize(
    ("text", "marks", "expected"),
    [
        ("By Lee (1999).", [("1999", "r1")], [("Lee (1999)", "r1")]),
        ("By Lee (1999).", [("Lee", "r1"), ("1999", "r1")], [("Lee (1999)", "r1")]),
        ("So (Lee, 1999 ▶).", [("▶", "r1")], [("Lee, 1999", "r1")]),
        ("So (Lee, 1999).", [("(Lee, 1999)", "r2")], [("Lee, 1999", "r2")]),
        ("So (Lee, 1999).", [("(Lee, 1999)", "missing")], [("Lee, 1999", None)]),
        (
            "So (Lee, 1999, 2001; Wu & Kim, 2003).",
            [("(Lee, 1999, 2001; Wu & Kim, 2003)", "r3", "r1", "r2")],
            [("Lee, 1999", "r1"), ("2001", "r2"), ("Wu & Kim, 2003", "r3")],
        ),
        ("So (the manual; more).", [("(the manual;", "r1")], [("the manual", "r1")]),
        ("So (Lee, 1999; Lee, 2001).", [("Lee, 1999", "r1")], [("Lee, 1999", "r1")]),
    ],
)
def test_rough_author_year_marks_are_tidied(text, marks, expected):
    assert marked(text, *marks) == expected


@pytest.mark.parametrize(
    "marks",
    [
        [("3", "r3"), ("5", "r5")],
        [("[3–5]", "r3")],
        [("3–5", "r3", "r5")],
        [("3–5", "r3", "r4", "r5")],
        [("3", "r3")],
        [("[3", "r3"), ("–", "r4"), ("5]", "r5")],
    ],
)
def test_a_range_is_filled_however_it_is_marked(marks):
    expected = [("[3–5]", "r3"), ("[3–5]", "r4"), ("[3–5]", "r5")]
    assert marked("Known [3–5].", *marks, references=NUMBERED) == expected


def test_a_program_s_wrong_link_gives_way_to_the_text():
    assert marked("So (Lee, 1999).", ("Lee, 1999", "r2"), guessed=True) == [("Lee, 1999", "r1")]
    assert marked("So (Figure 6).", ("Figure 6",), guessed=True) == []


def test_names_are_found_where_the_file_marks_only_formal_citations():
    block = Block("Wu and Kim count [1].", marks=(Mark(17, 20, ("r1",)),))
    assert cited(paper_of(block, DATED, marks_citations=True), "name") == [("Wu and Kim", "r3")]


PIECES = ["Lee", "Wu & Kim", " et al.", " ", " ", "\n", ". ", ".", "(", ")", "[", "]", "1999", "3"]
PIECES += [
    "–",
    ", ",
    "; ",
    "The",
    "e\u0301",
    "\xad",
    "²",
    "'s",
    "a",
    "?",
    "。",
    "\x00",
    "\u2003",
    "٣",
]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=30), st.data())
def test_no_text_is_lost_and_every_citation_lies_in_its_sentence(pieces, data):
    text = "".join(pieces)
    span = st.lists(st.integers(0, len(text)), min_size=2, max_size=2).map(sorted).map(tuple)
    targets = st.sampled_from([(), ("r1",), ("r1", "r3"), ("missing",)])
    marks = [Mark(*each, data.draw(targets)) for each in data.draw(st.lists(span, max_size=3))]
    block = Block(text, marks=tuple(marks), raised=tuple(data.draw(st.lists(span, max_size=2))))
    paper = paper_of(block, data.draw(st.sampled_from([DATED, NUMBERED[:4], [text], []])))
    unset = str.maketrans("−–", "--", " ^()" if block.raised else " ")
    assert flat("".join(sentences(paper))).translate(unset) == flat(clean(text)).translate(unset)
    for sentence in sentences(paper):
        assert sentence and sentence == sentence.strip()
        assert unicodedata.is_normalized("NFC", sentence)
    for unit in paper.citations:
        assert 0 <= unit.citation.start < unit.citation.end <= len(unit.sentence.text)
        assert unit.citation.reference in (None, *paper.references_by_id)


@pytest.mark.parametrize(("doi", "kept"), [("10.1000/m1", True), ("N/A", False)])
def test_a_placeholder_is_no_doi(doi, kept):
    assert ("doi" in paper_of("Text.", metadata={"doi": doi}).metadata) == kept
