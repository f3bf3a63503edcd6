from dataclasses import replace

import pytest

from annotator.domain.paper import Citation, Paragraph, Reference, Section, Sentence
from annotator.domain.revision import fresh_ids
from annotator.revising.paper_versions import replacement
from tests.support.studies import small_paper

LAMPS = "Varga (2016) recorded blackbirds under street lamps."
NOISE = "That survey could not separate the light of the town from its noise."
DAWN = "Songbirds sing most in the hour around dawn."


def change(old, new):
    old, new = (small_paper("p", [each]) if isinstance(each, list) else each for each in (old, new))
    return replacement(old, new, fresh_ids(old.units_by_id), "")


def test_units_that_read_the_same_keep_their_ids_wherever_they_stand():
    made = change([LAMPS, NOISE, NOISE], [DAWN, NOISE, LAMPS, NOISE])
    assert list(made.revision.paper.units_by_id) == ["s4", "s2", "s1", "s3", "c1"]
    assert made.revision.successors == made.moves == {}


def test_labels_move_past_hyphens_ligatures_and_a_stray_word():
    old = [LAMPS.replace("blackbirds", "black- birds"), NOISE.replace("the town", "Page the town")]
    made = change([*old, "The ﬁrst bird."], [LAMPS, NOISE, "The first bird."])
    assert made.moves == {"s1": "s4", "s2": "s5", "s3": "s6"}
    assert made.revision.paper.units_by_id["c1"].sentence.id == "s4"


def test_a_sentence_cut_otherwise_has_successors_and_one_that_is_gone_has_none():
    made = change([f"{DAWN} {LAMPS}", "Downloaded from the library."], [DAWN, LAMPS])
    assert made.moves == {}
    assert made.revision.successors == {"s1": ("s3", "s4"), "s2": ()}


def numbered(words, *references):
    text = f"Several surveys recorded blackbirds under street lamps {words}."
    span = text.index(words), len(text) - 1
    citations = tuple(Citation(f"c{n}", *span, f"r{n}") for n in range(1, len(references) + 1))
    return replace(
        small_paper("p"),
        sections=(Section("", (Paragraph((Sentence("s1", text, citations),)),)),),
        references=tuple(Reference(f"r{n}", each) for n, each in enumerate(references, 1)),
    )


def test_citations_follow_their_works_and_not_their_numbers():
    varga, okafor = "Varga E. Lamps and blackbirds. 2016", "Okafor N. A song detector. 2019"
    made = change(numbered("[1,2]", varga, okafor), numbered("[7, 8]", okafor, f"{varga}; 3:1-9"))
    assert made.moves == {"s1": "s2", "c1": "c4", "c2": "c3"}
    other = change(numbered("[1]", varga), numbered("[1]", okafor))
    assert (other.moves, other.revision.successors) == ({}, {"c1": ("c2",)})


def test_the_id_the_metadata_and_exclusions_stay():
    stored = replace(small_paper("robins"), metadata={"field": "biology"})
    one, two = stored.sections
    stored = replace(stored, sections=(one, replace(two, title="2. METHOD", excluded="Dull")))
    better = replace(small_paper("robins"), id="other", metadata={"field": "x", "doi": "10.1/a"})
    paper = change(stored, better).revision.paper
    assert (paper.id, paper.metadata) == ("robins", {"field": "biology", "doi": "10.1/a"})
    assert [each.excluded for each in paper.sections] == ["", "Dull"]


@pytest.mark.parametrize(("stored", "kept"), [("nl", "nl"), ("en", "de"), ("", "de")])
def test_only_a_corrected_language_stays(stored, kept):
    old, better = (replace(small_paper("robins"), stored_language=x) for x in (stored, "de"))
    assert change(old, better).revision.paper.language == kept
