import pickle
from dataclasses import replace

import numpy as np
import pytest

from annotator.domain.evidence import Evidence
from annotator.domain.label import Gold
from annotator.learning.examples import training_papers
from annotator.learning.options import Options
from annotator.learning.training import train
from tests.support.learning.papers import (
    CITATIONS,
    COLOURS,
    ZONES,
    coloured,
    corpus,
    guessed,
    own_scheme,
    said,
    with_gold,
)
from tests.support.studies import small_paper

PAPER = small_paper("wrens")


def gold_of(labelled):
    return [each.label for each in labelled.decisions]


def weights(labelled):
    [sample] = training_papers(COLOURS, [labelled], Options())
    return {(each.row, COLOURS.names[each.label]): each.weight for each in sample.examples}


def test_cues_give_zones_with_reasons_before_any_label():
    model = train(ZONES, ())
    suggestions = model.suggest(PAPER)
    assert model.name == "cues"
    assert [guessed(model, PAPER)[row] for row in (1, 3, 4, 5)] == ["OTHER", "AIM", "BASIS", "OWN"]
    assert "“Here we test”" in suggestions[3].reasons["AIM"]
    assert all(e.guesses[0].confidence >= e.guesses[1].confidence > 0 for e in suggestions)


def test_a_citation_comes_with_its_evidence():
    _, used, supported = train(CITATIONS, ()).suggest(PAPER)
    assert (used.guesses[0].label, supported.guesses[0].label) == ("PUse", "PSup")
    assert supported.evidence["PSup"] == Evidence("in line with", "s8", 8, 20)


def test_a_new_schemes_own_cues_are_used():
    model = train(own_scheme(["LIGHT", "REST"], cues=["lamp"]), ())
    first, second, *_ = model.suggest(PAPER)
    assert second.guesses[0].label == "LIGHT"
    assert second.guesses[0].confidence > first.guesses[0].confidence


@pytest.mark.parametrize("papers", [6, 30])
def test_any_scheme_is_learnt_from_few_labels_or_many(papers):
    model, unseen = train(COLOURS, corpus(papers)), coloured("unseen")
    assert guessed(model, unseen.paper) == gold_of(unseen)
    assert pickle.loads(pickle.dumps(model)).suggest(unseen.paper) == model.suggest(unseen.paper)


@pytest.mark.parametrize("papers", [3, 40])
def test_where_the_words_say_nothing_the_suggestion_follows_the_previous_label(papers):
    model = train(COLOURS, corpus(papers, telling=0, run=8))
    middle = model.suggest(coloured("unseen", telling=0).paper)[5]
    assert {previous: each[0].label for previous, each in middle.after.items()} == {
        name: name for name in COLOURS.names
    }


def test_one_label_does_not_overturn_the_cues():
    model = train(ZONES, [said(small_paper("larks"), ("s1", "ann", "TEXTUAL"))])
    assert model.name == "default"
    assert guessed(model, PAPER) == guessed(train(ZONES, ()), PAPER)


@pytest.mark.parametrize("papers", [1, 20])
def test_one_label_in_use(papers):
    known = [with_gold(each.paper, ["GREEN"] * 24) for each in corpus(papers)]
    assert set(guessed(train(COLOURS, known), PAPER)) == {"GREEN"}


def test_a_label_that_was_never_given_keeps_a_small_chance():
    model = train(own_scheme(["GREY", *COLOURS.names]), corpus(30))
    chances, _ = model.predict(model.batch([coloured("unseen").paper]))
    assert np.allclose(chances.sum(axis=1), 1)
    assert 0 < chances[:, 0].min() <= chances[:, 0].max() < 0.1


def test_partly_labelled_papers_teach():
    known = [replace(each, decisions=each.decisions[::3]) for each in corpus(8)]
    model, unseen = train(COLOURS, known), coloured("unseen")
    assert model.labels_used == 64
    assert guessed(model, unseen.paper) == gold_of(unseen)


def test_gold_outranks_a_choice_which_outranks_bulk():
    labelled = said(
        PAPER, ("s1", "ann", "RED"), ("s2", "ann", "RED"), ("s3", "ann", "RED", {"how": "bulk"})
    )
    given = weights(replace(labelled, decisions=(Gold("s1", "BLUE", "adjudicated"),)))
    assert (0, "RED") not in given
    assert given[0, "BLUE"] > given[1, "RED"] > given[2, "RED"] > 0


def test_annotators_who_disagree_share_one_units_weight():
    votes = [("s1", "ann", "RED"), ("s1", "ben", "RED"), ("s1", "cy", "BLUE")]
    assert weights(said(PAPER, *votes)) == pytest.approx({(0, "RED"): 2 / 3, (0, "BLUE"): 1 / 3})


def test_practice_teaches_nothing_and_the_sample_is_capped():
    assert train(COLOURS, [replace(coloured("one"), purpose="practice")]).name == "cues"
    assert train(COLOURS, corpus(), Options(max_labels=50)).labels_used == 50


def test_evidence_becomes_a_cue_phrase_unless_it_is_struck_out():
    evidence = {"evidence": Evidence("forty minutes")}
    known = [said(small_paper("larks"), ("s7", "ann", "BLUE", evidence), ("s1", "ann", "RED"))]
    model = train(COLOURS, known)
    assert model.cue_phrases == (("BLUE", "forty minutes", 1),)
    unseen = small_paper("other", [["A walk takes Forty Minutes."]])
    assert model.suggest(unseen)[0].reasons["BLUE"].startswith("“Forty Minutes”")
    struck = train(COLOURS, known, Options(struck=frozenset({("BLUE", "forty minutes")})))
    assert struck.cue_phrases == ()
    assert "Forty" not in str(struck.suggest(unseen))


def test_a_paper_with_nothing_to_label_has_no_suggestions():
    assert train(CITATIONS, ()).suggest(coloured("one").paper) == ()


def test_cues_that_fit_the_labels_hand_over_later_than_cues_that_do_not():
    papers = [small_paper(name) for name in ("larks", "tits", "rooks", "jays")]
    fitting = guessed(train(ZONES, ()), PAPER)

    def trust(labels):
        return train(ZONES, [with_gold(each, labels) for each in papers]).classifier.trust

    assert trust(fitting) < trust(fitting[::-1]) / 1.5


def test_a_procedure_after_a_citation_is_still_the_authors_own():
    methods = ["Varga (2016) describes a buffer.", "The pellet was dissolved and incubated."]
    paper = small_paper("cells", [["Cells divide."], methods])
    assert guessed(train(ZONES, ()), paper)[-1] == "OWN"
