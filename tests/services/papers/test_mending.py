import pytest
from sqlalchemy import update

from annotator.domain.document import ImportedLabel
from annotator.domain.errors import ForbiddenError, NotFoundError, UserError
from annotator.domain.evidence import Evidence
from annotator.services.core.blindness import BlindError, waive
from annotator.services.core.snapshot import open_snapshot
from annotator.services.importing.label_mapping import ImportOptions
from annotator.services.labelling.operations import save_operations
from annotator.services.papers.label_review import list_for_review, move_uncontested, review
from annotator.services.papers.mending import answer_request, list_requests, mend, own_mends
from annotator.services.papers.paper_pages import paper_page
from annotator.services.study.assignments import assign, list_assignments
from annotator.services.study.exclusion import exclude_papers, restore_papers, set_apart
from annotator.storage.integrity import history_mismatches
from annotator.storage.tables.papers import PaperRow
from tests.support.studies import (
    add_person,
    bring_in,
    bring_in_text,
    give_labels,
    labelled,
    operation,
    small_paper,
)

SPLIT = {"kind": "split", "sentence": "s3", "at": 21}  # That survey could not | separate…
JOIN = {"kind": "join", "sentence": "s1"}


@pytest.fixture
def ann(project, paper):
    """She has the paper blind, outside the reliability sample."""
    person = add_person(project, "ann")
    assign(project, [paper], "ann", "zones", True)
    return person


def labels(project, paper):
    return {each.unit: each.label for each in labelled(project, paper).labels}


def kept(project, lead, paper):
    _, changed = list_for_review(project, lead, paper_page(project, paper).row.id)
    return {x.row.key: ([y.label for y in x.labels], [y.id for y in x.successors]) for x in changed}


def move(project, lead, paper, unit, targets):
    return review(project, lead, paper_page(project, paper).row.id, unit, targets)


def log(project, paper):
    return [each.summary for each in reversed(paper_page(project, paper).log)]


def test_labels_on_changed_units_wait_for_review_and_the_others_stay(project, paper, lead, ann):
    give_labels(project, ann, paper, {"s1": "BACKGROUND", "s3": "CONTRAST"})
    given = labelled(project, paper).labels[1]
    reply = mend(project, lead, paper, SPLIT)
    assert reply["successors"] == {"robins/s3": ["robins/s9", "robins/s10"]}
    assert labels(project, paper) == {"s1": "BACKGROUND"}
    assert kept(project, lead, paper) == {"s3": (["CONTRAST"], ["s9", "s10"])}
    assert [(each.labelled, each.total) for each in list_assignments(project)] == [(1, 9)]

    assert move(project, lead, paper, "s3", ["s10"]) == 1
    moved = labelled(project, paper).labels[1]
    assert (moved.unit, moved.label, moved.blind, moved.at) == ("s10", "CONTRAST", True, given.at)
    assert kept(project, lead, paper) == {}
    assert log(project, paper) == ["Split s3", "Moved the labels of s3 to s10"]
    with project.database.read() as session:
        assert history_mismatches(session.connection()) == []


def test_a_label_given_anew_ends_the_review_and_is_never_replaced(project, paper, lead, ann):
    give_labels(project, ann, paper, {"s3": "CONTRAST"})
    mend(project, lead, paper, SPLIT)
    give_labels(project, ann, paper, {"s9": "OTHER"})
    assert move_uncontested(project, lead, paper_page(project, paper).row.id) == 1
    assert labels(project, paper) == {"s9": "OTHER", "s10": "CONTRAST"}
    mend(project, lead, paper, {"kind": "join", "sentence": "s9"})
    give_labels(project, ann, paper, {"s11": "OWN"})
    assert kept(project, lead, paper) == {}


def test_of_two_joined_labels_the_one_not_chosen_still_waits(project, paper, lead, ann):
    give_labels(project, ann, paper, ["BACKGROUND", "OTHER"])
    mend(project, lead, paper, JOIN)
    assert move_uncontested(project, lead, paper_page(project, paper).row.id) == 0
    move(project, lead, paper, "s2", ["s9"])
    assert kept(project, lead, paper) == {"s1": (["BACKGROUND"], ["s9"])}
    assert move_uncontested(project, lead, paper_page(project, paper).row.id) == 0
    with pytest.raises(UserError, match="Nothing was moved"):
        move(project, lead, paper, "s1", ["s9"])
    assert log(project, paper) == ["Joined s1 and s2", "Moved the labels of s2 to s9"]
    move(project, lead, paper, "s1", [])
    assert (kept(project, lead, paper), labels(project, paper)) == ({}, {"s9": "OTHER"})


def test_a_replaced_label_does_not_return_when_a_successor_changes(project, paper, lead, ann):
    ben = add_person(project, "ben")
    assign(project, [paper], "ben", "zones", True)
    give_labels(project, ann, paper, {"s3": "CONTRAST"})
    give_labels(project, ben, paper, {"s3": "BASIS"})
    mend(project, lead, paper, SPLIT)
    give_labels(project, ann, paper, {"s9": "OTHER", "s10": "OWN"})
    mend(project, lead, paper, {"kind": "split", "sentence": "s9", "at": 11})
    assert kept(project, lead, paper) == {
        "s3": (["BASIS"], ["s11", "s12", "s10"]),
        "s9": (["OTHER"], ["s11", "s12"]),
    }
    assert move_uncontested(project, lead, paper_page(project, paper).row.id) == 5
    hers = {x.unit: x.label for x in labelled(project, paper).labels if x.annotator == "ann"}
    assert hers == {"s11": "OTHER", "s12": "OTHER", "s10": "OWN"}


@pytest.mark.parametrize(
    "edit",
    [
        {"kind": "exclude_section", "section": 0, "reason": "Not prose"},
        {"kind": "remove_sentence", "sentence": "s9"},
    ],
)
def test_a_replaced_label_does_not_return_when_its_successors_leave(
    project, paper, lead, ann, edit
):
    give_labels(project, ann, paper, {"s3": "CONTRAST"})
    mend(project, lead, paper, {"kind": "correct", "sentence": "s3", "text": "It could not."})
    give_labels(project, ann, paper, {"s9": "OTHER"})
    mend(project, lead, paper, edit)
    assert "s3" not in kept(project, lead, paper)


def test_a_label_moves_into_an_excluded_section_and_counts_once_it_is_back(
    project, paper, lead, ann
):
    give_labels(project, ann, paper, {"s3": "CONTRAST"})
    mend(project, lead, paper, SPLIT)
    mend(project, lead, paper, {"kind": "exclude_section", "section": 0, "reason": "Not prose"})
    move(project, lead, paper, "s3", ["s9"])
    assert [each.labelled for each in list_assignments(project)] == [0]
    mend(project, lead, paper, {"kind": "include_section", "section": 0})
    assert labels(project, paper) == {"s9": "CONTRAST"}


def test_gold_is_kept_through_several_changes(project, lead):
    gold = [ImportedLabel("s3", "CONTRAST", evidence=Evidence("could not"))]
    paper = bring_in(project, small_paper("robins"), gold, ImportOptions(gold=True))
    mend(project, lead, paper, SPLIT)
    mend(project, lead, paper, {"kind": "correct", "sentence": "s9", "text": "It could not"})
    assert kept(project, lead, paper) == {"s3": (["CONTRAST"], ["s11", "s10"])}
    move(project, lead, paper, "s3", ["s11"])
    (decision,) = labelled(project, paper).decisions
    assert (decision.unit, decision.evidence) == ("s11", Evidence("could not", "s11", 3, 12))


def test_evidence_in_a_changed_sentence_follows_its_words(project, paper, lead, ann):
    assign(project, [paper], "ann", "citations", True)
    give_labels(project, ann, paper, {"c1": "Weak"}, "citations", evidence="light from noise")
    mend(project, lead, paper, SPLIT)
    (label,) = labelled(project, paper, "citations").labels
    assert label.evidence == Evidence("light from noise", "s10", 9, 25)


def test_a_blind_lead_confirms_before_reviewing_and_blind_labels_move_too(project, paper, lead):
    assign(project, [paper], "lead", "zones", True)
    give_labels(project, lead, paper, {"s3": "CONTRAST", "s5": "BASIS"})
    mend(project, lead, paper, {"kind": "remove_sentence", "sentence": "s5"})
    with pytest.raises(BlindError):
        kept(project, lead, paper)
    waive(project, lead, [paper_page(project, paper).row.id])
    give_labels(project, lead, paper, {"s3": "OTHER"})
    mend(project, lead, paper, SPLIT)
    move(project, lead, paper, "s3", ["s9"])
    now = labelled(project, paper)
    assert [(x.unit, x.label, x.blind) for x in now.labels + now.superseded] == [
        ("s9", "OTHER", False),
        ("s9", "CONTRAST", True),
    ]


def test_an_excluded_section_comes_back_with_its_labels(project, paper, lead, ann):
    give_labels(project, ann, paper, {"s1": "BACKGROUND", "s5": "BASIS"})
    with pytest.raises(UserError, match="reason"):
        mend(project, lead, paper, {"kind": "exclude_section", "section": 1, "reason": " "})
    mend(project, lead, paper, {"kind": "exclude_section", "section": 1, "reason": "Not prose"})
    assert labels(project, paper) == {"s1": "BACKGROUND"}
    assert mend(project, lead, paper, SPLIT)["created"] == ["robins/s9", "robins/s10"]
    mend(project, lead, paper, {"kind": "include_section", "section": 1})
    assert labels(project, paper) == {"s1": "BACKGROUND", "s5": "BASIS"}


def test_self_citations_follow_the_authors_and_a_typed_reference(project, paper, lead):
    mend(project, lead, paper, {"kind": "describe", "title": "Lamps", "authors": ["Eva Varga", ""]})
    entry = "Lee, A. and Varga, E. 2020. Dawn songs. Birds 3, 1-9."
    span = {"sentence": "s1", "start": 0, "end": 10}
    mend(project, lead, paper, {"kind": "add_citation", **span, "entry": entry})
    page = paper_page(project, paper)
    assert (page.row.title, page.row.authors, page.row.references) == ("Lamps", ["Eva Varga"], 3)
    own = [(each.id, each.text) for each in page.paper.citations if each.citation.is_self]
    assert own == [("c4", "Songbirds"), ("c1", "Varga (2016)"), ("c3", "Varga (2016)")]


def test_an_annotator_mends_boundaries_but_only_proposes_or_reports_the_rest(project, paper, ann):
    assert mend(project, ann, paper, SPLIT)["status"] == "applied"
    removal = {"kind": "remove_citation", "citation": "robins/c1"}
    assert mend(project, ann, paper, removal)["status"] == "proposed"
    assert (
        mend(project, ann, paper, {"kind": "report", "unit": "s1"}, "Odd")["status"] == "reported"
    )
    assert paper_page(project, paper).row.citations == 3
    with pytest.raises(ForbiddenError, match="Only the lead"):
        mend(project, ann, paper, {"kind": "correct", "sentence": "s1", "text": "Mine."})
    with pytest.raises(NotFoundError):
        mend(project, add_person(project, "ben"), paper, JOIN)


def test_in_the_reliability_sample_the_lead_approves_each_change(project, paper, lead, ann):
    with project.database.write() as session:
        session.execute(update(PaperRow).values(in_sample=True))
    first, again = (mend(project, ann, paper, SPLIT, "Two clauses") for _ in range(2))
    rival = mend(project, ann, paper, {"kind": "join", "sentence": "s2"})
    assert (first["status"], again["id"]) == ("proposed", first["id"])
    assert paper_page(project, paper).row.sentences == 8

    answer_request(project, lead, first["id"], approve=True)
    assert paper_page(project, paper).row.sentences == 9
    assert "changed since" in list_requests(project)[0].obstacle
    with pytest.raises(UserError, match="changed since"):
        answer_request(project, lead, rival["id"], approve=True)
    answer_request(project, lead, rival["id"], approve=False, answer="Too late")
    own = own_mends(project, ann, paper)
    assert own["needs_approval"]
    assert [(x["status"], x["answer"]) for x in own["mends"]] == [
        ("applied", ""),
        ("declined", "Too late"),
    ]


def test_excluding_a_paper_can_be_undone_with_nothing_lost(project, paper, lead, ann):
    give_labels(project, ann, paper, ["BACKGROUND"])
    with pytest.raises(UserError, match="reason"):
        exclude_papers(project, lead, [paper], "")
    exclude_papers(project, lead, [paper], "Retracted")
    with open_snapshot(project, "zones") as snapshot:
        assert list(snapshot.papers) == list_assignments(project) == []
    assert save_operations(project, ann, [operation("robins/s2", "OWN")])[0]["status"] == "parked"

    assert restore_papers(project, lead, [paper]) == 1
    assert labels(project, paper) == {"s1": "BACKGROUND"}
    assert [each.user.name for each in list_assignments(project)] == ["ann"]
    assert log(project, paper) == ["Excluded the paper: Retracted", "Restored the paper"]


def test_a_paper_can_be_set_apart_from_its_likely_duplicates(project, lead):
    keys = [
        bring_in_text(project, name, title="Street lamps and the dawn chorus") for name in "abc"
    ]
    assert paper_page(project, "a").duplicates == ["b", "c"]
    set_apart(project, lead, "a")
    assert [paper_page(project, key).duplicates for key in keys] == [[], ["c"], ["b"]]
