"""Each clause of a data card and of an export's summary is true, whatever the lead left out."""

import pytest

from annotator.domain.document import ImportedLabel
from annotator.services.core.blindness import record_exposure
from annotator.services.labelling.hand_in import hand_in
from annotator.services.review.decisions import decide
from annotator.services.schemes.scheme_editing import draft_of, save_scheme
from annotator.services.study.assignments import assign, create_assignment, list_assignments
from annotator.services.study.handover import withdraw
from annotator.services.study.plan import change_plan, outlook, start
from annotator.services.study.practice_and_pilots import set_purpose
from tests.support.exporters.bundles import Bundle
from tests.support.exporters.studies import export
from tests.support.studies import add_person, bring_in, bring_in_text, give_labels, small_paper


def two_sentences(project, name, **fields):
    return bring_in_text(project, name, [[f"The {name} sings.", f"The {name} sleeps."]], **fields)


def labelling(project, name, paper, labels, blind=True, **fields):
    """Gives the assignment."""
    person = add_person(project, name)
    assign(project, [paper], name, "zones", blind)
    give_labels(project, person, paper, labels, **fields)
    return list_assignments(project, person)[0]


def test_an_annotator_who_is_left_out_still_labelled(study):
    labelling(study, "cy", two_sentences(study, "owls"), ["AIM"])
    bundle = Bundle(
        study, "--scheme", "zones", "--without-annotator", "ana", "--without-annotator", "cy"
    )
    for fact in (
        "Of the 10 sentences of 2 papers, 8 were labelled",
        "No sentence in this release has first-round labels from two annotators.",
        "1 sentence labelled only by excluded annotators and 2 sentences that remained unlabelled",
        "took away 9 labels, including all those of 1 further paper.",
        "still in the project's corpus, K = .65 on 7 sentences.",
    ):
        assert fact in bundle.methods
    for name in ("README.md", "zones/agreement.json", "zones/agreement.html"):
        for untrue in ("Nothing has been labelled", "Nobody had", "Only one person has"):
            assert untrue not in bundle.text(name)
    assert (bundle.zones["gold"]["unlabelled"], bundle.zones["gold"]["only_left_out"]) == (2, 1)


def test_a_scheme_may_lose_all_its_labels_to_a_filter(study):
    bundle = Bundle(study, "--without-annotator", "ana", "--without-annotator", "ben")
    methods = bundle.manifest["schemes"]["citations"]["methods"]
    assert methods.startswith("This release has no labels in the scheme “Citation functions”.")
    assert "took away 3 labels, including all those of 1 further paper." in methods


def test_an_adjudicator_who_is_left_out_was_an_annotator_all_the_same(study, lead):
    assign(study, ["robins"], "lead", "zones", False)
    give_labels(study, lead, "robins", ["AIM"])
    decide(study, lead, "zones", "robins/s4", "AIM")
    assert "lead (also an annotator)" in Bundle(study, "--without-annotator", "lead").methods


def test_the_summary_names_what_each_filter_left_out(study, tmp_path):
    for name in ("owls", "larks"):
        two_sentences(study, name)
    set_purpose(study, ["larks"], "pilot")
    options = ["--paper", "robins", "--paper", "wrens", "--metadata", "venue=Ibis"]
    options += ["--without-annotator", "ana", "--rule", "checked"]
    said = export(study, tmp_path / "a.csv", *options)
    assert said["summary"][:4] == [
        "Exported the final label of 1 sentence in 1 paper.",
        "Left out: 2 unlabelled sentences, 0 unsettled disagreements, "
        "4 with only one person's label remaining, "
        "1 labelled only by annotators who were left out.",
        "Also left out: 1 pilot paper.",
        "Your choices left out 1 paper that you did not pick, 1 paper without the venue “Ibis” "
        "and 6 labels by ana.",
    ]
    assert (said["papers_not_picked"], said["papers_not_matching"]) == (1, 1)
    said = export(study, tmp_path / "a.csv", "--what", "labels", "--include", "pilot")
    assert "Your choices brought in 1 pilot paper." in said["summary"]


def test_a_label_equals_the_suggestion_however_it_was_entered(project, lead, paper):
    cy = labelling(project, "cy", paper, ["AIM", "AIM", "OTHER"], False, shown="AIM").user
    give_labels(project, cy, paper, {"s4": "OWN"}, shown="OWN", how="accepted")
    give_labels(project, cy, paper, {"s5": "OWN"}, shown="OWN", how="bulk")
    give_labels(project, cy, paper, {"s6": "OTHER"}, shown="CONTRAST")
    give_labels(project, cy, paper, {"s7": "OTHER"}, shown="TEXTUAL")
    give_labels(project, cy, paper, {"s8": "OWN"})
    said = (
        "on screen for 7 of the 8 labels given with suggestions switched on, and the label "
        "equalled the suggestion shown "
        "in 4 of these (57%), including 1 accepted in bulk."
    )
    bundle = Bundle(project)
    assert said in bundle.methods
    assert "| cy | 1 | 0 | 8 | 0 | 7 | 4 | 0 |" in bundle.card
    give_labels(project, cy, paper, {"s3": "CONTRAST"}, shown="OTHER")
    draft = draft_of(project, "zones")
    draft.remove("contrast", "other")
    draft.remove("textual", None)
    save_scheme(project, lead, "zones", draft.text, 1, {"contrast": "other", "textual": None})
    assert said in Bundle(project, name="merged").methods


def test_no_suggestion_is_claimed_where_none_was_shown(project, paper):
    cy = labelling(project, "cy", paper, ["AIM"], False).user
    record_exposure(project, cy, [1], "suggestions")
    assert "No suggestion is recorded as having been on screen" in Bundle(project).methods


@pytest.fixture
def birds(project):
    """Six papers, half of which are to be drawn, and the two people who label them."""
    for name in ("owl", "wren", "lark", "jay", "rook", "tern"):
        two_sentences(project, name, metadata={"venue": f"{name} news"})
    change_plan(project, seed=1, sample_share=0.5)
    return [add_person(project, name) for name in ("ana", "ben")]


def label_the_sample(project, people):
    start(project)
    sample = [paper.key for paper in outlook(project).sample]
    for person in people:
        for paper in sample:
            give_labels(project, person, paper, ["AIM", "OWN"])
    return sample


def test_a_part_of_the_sample_is_not_passed_off_as_the_sample(project, birds):
    first, *_ = label_the_sample(project, birds)
    whole = Bundle(project)
    assert "Those papers had been drawn at random" in whole.methods
    assert whole.zones["random_sample"] == {"used": 3, "unused": 0, "kept_out": 0}
    picked = Bundle(project, "--paper", first, name="picked").methods
    assert "at random" not in picked
    assert "We picked the release's paper by hand, leaving out 5 further papers." in picked
    matching = Bundle(project, "--metadata", f"venue={first} news", name="matching").methods
    assert "The figure lacks 2 other papers of that sample." in matching


def test_papers_given_out_by_hand_were_not_drawn_though_the_plan_adopts_them(project, birds):
    for person in birds:
        assign(project, ["wren", "lark", "jay"], person.name, "zones", True)
    assign(project, ["rook", "tern"], "ana", "zones", False)
    assert label_the_sample(project, birds) == ["wren", "lark", "jay"]
    assert "at random" not in Bundle(project).methods


def test_a_sample_that_the_lead_changed_is_said_to_be(project, birds):
    start(project)
    assign(project, [outlook(project).sample[0].key], "ana", "zones", False)
    label_the_sample(project, birds)
    assert "with suggestions 1 paper that it would have drawn." in Bundle(project).methods


def test_a_pilot_that_is_named_is_said_to_count(study):
    set_purpose(study, ["wrens"], "pilot")
    assert "None of the figures counts the 1 pilot paper." in Bundle(study).methods
    methods = Bundle(study, "--paper", "robins", "--paper", "wrens", name="both").methods
    assert "We added 1 pilot paper, whose labels count here like any others." in methods
    assert "None of the figures" not in methods


def test_unfinished_work_is_called_so(project, paper):
    early = labelling(project, "ana", paper, ["AIM", "OWN", "OWN"])
    hand_in(project, early.user, early.id)
    withdraw(project, labelling(project, "ben", paper, ["AIM", "OWN"]).id)
    cleared = labelling(project, "cy", two_sentences(project, "owls"), ["AIM"])
    give_labels(project, cleared.user, "owls", [None])
    methods = Bundle(project).methods
    for fact in (
        "Of the 8 sentences of 1 paper, 3 were labelled",
        "In 1 paper, work that was handed in does not cover every sentence.",
        "before it was handed in gave 2 labels.",
        "No label was left in 1 other paper where work had begun.",
    ):
        assert fact in methods
    assert "Nobody had" not in methods


def test_labels_from_the_queue_are_called_so(project, ann, paper):
    with project.database.write() as session:
        create_assignment(session, ann.id, 1, "zones", blind=False, kind="queue")
    give_labels(project, ann, paper, {"s3": "OWN"})
    methods = Bundle(project).methods
    assert "Of the 8 sentences of 1 paper, 1 was labelled" in methods
    assert "1 label was given to a single sentence that the model picked" in methods
    assert "handed in" not in methods


def test_labels_imported_into_assigned_work_are_known_as_imported(project, paper):
    labelling(project, "ana", paper, ["AIM"], False)
    later = [ImportedLabel("s2", "OWN", "ana"), ImportedLabel("s3", "OWN", "ana", round=2)]
    bring_in(project, small_paper(paper), later)
    methods = Bundle(project).methods
    for fact in (
        "ana gave 2 in 1 paper (1 with suggestions, 1 not known to be blind)",
        "For the 1 label imported from files",
        "which only test people's agreement with themselves, gave 1 more label.",
        "1 sentence labelled only in a later round and 5 sentences that remained unlabelled",
    ):
        assert fact in methods


def test_one_of_anything_is_spoken_of_in_the_singular(project):
    labelling(project, "ana", bring_in_text(project, "owl", [["The owl sings."]]), ["AIM"])
    card = Bundle(project, "--scheme", "zones").text("README.md")
    for phrase in (
        "A corpus of one labelled scientific paper",
        "the final label of 1 sentence in 1 paper",
        "The one sentence of 1 paper was labelled",
        "The corpus has a final label for 1 sentence: from one annotator's label.",
        "text from the paper, which stays under its own licence",
    ):
        assert phrase in card
