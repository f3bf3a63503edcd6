import random
from dataclasses import replace

import pytest

from annotator.domain import edits
from annotator.domain.errors import UserError
from annotator.domain.evidence import Evidence, text_from
from annotator.domain.findings import finding_counts, findings, in_words
from annotator.domain.paper import Citation, Paragraph, Section, Sentence
from annotator.domain.revision import fresh_ids, moved_evidence
from annotator.revising import mending
from annotator.web.citation_runs import citation_runs
from tests.support.studies import small_paper

PAPER = small_paper("robins")


def ids():
    return fresh_ids(PAPER.units_by_id)


def nobody(_authors, _references):
    return ()


def split(paper, sentence, before, new_id=None):
    at = paper.units_by_id[sentence].text.index(before)
    return mending.split(paper, edits.Split(sentence=sentence, at=at), new_id or ids())


def correct(text, sentence="s2"):
    return mending.correct(PAPER, edits.Correct(sentence=sentence, text=text), ids())


def cited(paper):
    return {unit.id: (unit.sentence.id, unit.text) for unit in paper.citations}


def test_a_split_makes_two_new_sentences_and_keeps_the_citation():
    revision = split(PAPER, "s5", "of Okafor")
    assert revision.after == ("We use the detector", "of Okafor (2019).")
    assert revision.successors == {"s5": ("s9", "s10")}
    assert cited(revision.paper)["c2"] == ("s10", "Okafor (2019)")


@pytest.mark.parametrize(("at", "cause"), [(0, "between two"), (999, "between two"), (5, "inside")])
def test_a_split_needs_a_place_between_words_and_outside_citations(at, cause):
    with pytest.raises(UserError, match=cause):
        mending.split(PAPER, edits.Split(sentence="s2", at=at), ids())


def test_a_join_crosses_a_paragraph_break_and_a_caption_but_no_heading():
    first, second, third = (Sentence(f"s{n}", text) for n, text in enumerate("ABC", 1))
    caption = Paragraph(kind="caption", text="Figure 1")
    section = Section("", (Paragraph((first,)), caption, Paragraph((second, third))))
    paper = replace(PAPER, sections=(section,))
    joined = mending.join(paper, edits.Join(sentence="s1"), ids()).paper
    assert joined.paragraphs == (Paragraph((Sentence("s9", "A B"), third)), caption)
    with pytest.raises(UserError, match="last sentence"):
        mending.join(PAPER, edits.Join(sentence="s4"), ids())


def test_a_correction_keeps_renews_or_drops_a_citation_as_its_words_fare():
    moved = correct("As 🐦 know, Varga (2016) recorded blackbirds.")
    assert cited(moved.paper)["c1"] == ("s9", "Varga (2016)")
    respelt = correct("Várga (2016) recorded blackbirds under street lamps.")
    assert respelt.successors["c1"] == ("c4",)
    assert cited(respelt.paper)["c4"] == ("s9", "Várga (2016)")
    assert correct("People recorded blackbirds under street lamps.").successors["c1"] == ()


def test_a_citation_gets_a_new_id_only_with_other_words_or_another_reference():
    def relinked(**fields):
        return mending.relink(PAPER, edits.Relink(citation="c1", **fields), ids(), nobody, None)

    assert relinked(reference="r1", is_self=True).successors == {}
    assert relinked(reference="r2").successors == {"c1": ("c4",)}
    assert cited(relinked(reference="r1", start=0, end=6).paper)["c4"] == ("s2", "Varga")
    with pytest.raises(UserError, match="no reference “r9”"):
        relinked(reference="r9")


def test_a_section_takes_those_under_it_out_and_back():
    one, two = PAPER.sections
    paper = replace(PAPER, sections=(one, replace(two, level=2), Section("End")))
    out = mending.set_exclusion(paper, 0, "Not prose").paper
    assert [each.excluded for each in out.sections] == ["Not prose", "Not prose", ""]
    assert mending.set_exclusion(out, 0, "").paper == paper


@pytest.mark.parametrize("seed", range(20))
def test_splits_and_joins_lose_no_words_citations_or_evidence(seed):
    chance, paper, new_id = random.Random(seed), PAPER, ids()
    evidence, seen = Evidence("lamps. That survey", "s2", 46, 64), set(PAPER.units_by_id)
    for _ in range(25):
        unit = chance.choice(paper.sentences)
        spaces = [at for at, character in enumerate(unit.text) if character == " "]
        try:
            if spaces and chance.random() < 0.6:
                edit = edits.Split(sentence=unit.id, at=chance.choice(spaces))
                revision = mending.split(paper, edit, new_id)
            else:
                revision = mending.join(paper, edits.Join(sentence=unit.id), new_id)
        except UserError:
            continue
        made = revision.paper.units_by_id.keys() - paper.units_by_id.keys()
        assert made.isdisjoint(seen)
        seen |= made
        evidence = moved_evidence(evidence, paper, revision.paper, revision.successors)
        paper = revision.paper
    assert " ".join(x.text for x in paper.sentences) == " ".join(x.text for x in PAPER.sentences)
    assert [(x.id, x.text) for x in paper.citations] == [(x.id, x.text) for x in PAPER.citations]
    assert text_from(paper, evidence.sentence)[evidence.start : evidence.end] == evidence.text


def test_evidence_follows_the_right_one_of_two_equal_words_or_loses_its_place():
    paper = small_paper("p", [["Birds sing and birds fly and birds nest."]])
    revision = split(paper, "s1", "and birds nest")
    moved = moved_evidence(
        Evidence("birds", "s1", 29, 34), paper, revision.paper, revision.successors
    )
    assert moved == Evidence("birds", "s10", 4, 9)
    gone = correct("Varga (2016) recorded thrushes.")
    words = Evidence("blackbirds", "s2", 22, 32)
    assert moved_evidence(words, PAPER, gone.paper, gone.successors) == Evidence("blackbirds")


def test_what_looks_wrong_is_found_and_put_in_words():
    odd = Sentence("s1", "word " * 101, (Citation("c1", 0, 4), Citation("c2", 5, 9, "r1")))
    paper = replace(PAPER, sections=(Section("", (Paragraph((odd,)),)),))
    assert findings(PAPER, "pdf") == {}
    assert findings(paper, "pdf") == {"unresolved": ["c1"], "uncited": ["r2"], "long": ["s1"]}
    bare = replace(PAPER, references=())
    assert in_words(finding_counts(bare, "pdf")) == ["no reference list"]
    assert findings(bare, "table") == {}


def test_runs_cover_a_sentence_whose_citations_overlap():
    citations = (Citation("c1", 2, 6), Citation("c2", 2, 6), Citation("c3", 4, 8))
    runs = citation_runs(Sentence("s1", "0123456789", citations))
    assert [(text, len(each)) for text, each in runs] == [
        ("01", 0),
        ("23", 2),
        ("45", 3),
        ("67", 1),
        ("89", 0),
    ]


def test_chinese_sentences_join_with_no_space_and_keep_citations_and_evidence():
    second = Sentence("s2", "蝙蝠[1]随之而来。", (Citation("c1", 2, 5),))
    section = Section("引言", (Paragraph((Sentence("s1", "灯光吸引飞蛾。"), second)),))
    paper = replace(PAPER, sections=(section,))
    revision = mending.join(paper, edits.Join(sentence="s1"), ids())
    assert revision.after == ("灯光吸引飞蛾。蝙蝠[1]随之而来。",)
    assert cited(revision.paper) == {"c1": ("s9", "[1]")}
    across = Evidence("飞蛾。 蝙蝠", "s1", 4, 10)
    moved = moved_evidence(across, paper, revision.paper, revision.successors)
    assert moved == Evidence("飞蛾。蝙蝠", "s9", 4, 9)
