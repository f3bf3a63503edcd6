"""Undoing a mend."""

from dataclasses import replace

import pytest
from sqlalchemy import update

from annotator.domain.errors import ForbiddenError, UserError
from annotator.domain.evidence import Evidence
from annotator.domain.paper import Paragraph
from annotator.domain.sentence_limits import LONGEST_SENTENCE
from annotator.services.papers.label_review import move_uncontested
from annotator.services.papers.mending import answer_request, list_requests, mend, own_mends
from annotator.services.papers.paper_pages import paper_page
from annotator.services.review.decisions import decide
from annotator.services.study.assignments import assign, list_assignments
from annotator.storage.integrity import history_mismatches
from annotator.storage.tables.papers import PaperRow
from tests.services.papers.test_mending import JOIN, SPLIT, kept, labels, log, move
from tests.support.plans import ZONES
from tests.support.studies import add_person, bring_in, give_labels, labelled, small_paper


@pytest.fixture
def paper(project):
    """The small paper, with a caption and a paragraph break after s2."""
    whole = small_paper("robins")
    first, second = whole.sections
    sentences = first.paragraphs[0].sentences
    caption = Paragraph(kind="caption", text="Figure 1.")
    first = replace(first, paragraphs=(Paragraph(sentences[:2]), caption, Paragraph(sentences[2:])))
    return bring_in(project, replace(whole, sections=(first, second)))


@pytest.fixture
def ann(project, paper):
    person = add_person(project, "ann")
    for scheme in ("zones", "citations"):
        assign(project, [paper], "ann", scheme, True)
    give_labels(project, person, paper, ZONES)
    give_labels(project, person, paper, {"c1": "Weak"}, "citations", evidence="light from noise")
    return person


def undo(project, user, made):
    return mend(project, user, "robins", {"kind": "undo", "mend": made["id"]})


def state(project):
    zones, citations = (labelled(project, "robins", each) for each in ("zones", "citations"))
    progress = [(each.labelled, each.total) for each in list_assignments(project)]
    return zones.paper, zones.labels, zones.decisions, citations.labels, progress


@pytest.mark.parametrize(
    "edit",
    [
        SPLIT,
        JOIN,
        {"kind": "join", "sentence": "s2"},
        {"kind": "correct", "sentence": "s2", "text": "Vargas (2016) recorded them."},
        {"kind": "correct", "sentence": "s3", "text": "The evidence has gone from here."},
        {"kind": "remove_sentence", "sentence": "s1"},
        {"kind": "remove_sentence", "sentence": "s3"},
        {"kind": "remove_sentence", "sentence": "s2"},
        {"kind": "remove_sentence", "sentence": "s8"},
        {"kind": "add_citation", "sentence": "s1", "start": 0, "end": 9, "reference": "r2"},
        {"kind": "relink", "citation": "c1", "reference": "r2"},
        {"kind": "remove_citation", "citation": "c1"},
    ],
)
def test_an_undo_brings_back_the_text_its_ids_and_its_labels(project, paper, lead, ann, edit):
    decide(project, lead, "zones", "robins/s2", "OTHER")
    before = state(project)
    made = mend(project, lead, paper, edit)
    assert state(project) != before
    undo(project, lead, made)
    assert (state(project), kept(project, lead, paper)) == (before, {})
    assert log(project, paper) == [made["summary"], f"Undid “{made['summary']}”"]
    with pytest.raises(UserError, match="undone already"):
        undo(project, lead, made)
    with project.database.read() as session:
        assert history_mismatches(session.connection()) == []


def test_a_section_that_was_emptied_fills_again_in_reverse_order_only(project, paper, lead, ann):
    before = state(project)
    removals = [{"kind": "remove_sentence", "sentence": f"s{n}"} for n in (6, 7, 5, 8)]
    made = [mend(project, lead, paper, each) for each in removals]
    with pytest.raises(UserError, match="later change first"):
        undo(project, lead, made[0])
    for each in reversed(made):
        assert paper_page(project, paper).undoable == {each["id"]}
        undo(project, lead, each)
    assert state(project) == before


def test_a_removal_beside_a_split_is_undone_before_it(project, paper, lead, ann):
    split = mend(project, lead, paper, SPLIT)
    removal = mend(project, lead, paper, {"kind": "remove_sentence", "sentence": "s4"})
    for each in (removal, split):
        assert paper_page(project, paper).undoable == {each["id"]}
        undo(project, lead, each)


def test_a_proposal_is_undone_in_the_order_in_which_it_was_applied(project, paper, lead, ann):
    asked = mend(project, ann, paper, {"kind": "remove_citation", "citation": "c1"})
    mend(project, ann, paper, {"kind": "add_citation", "sentence": "s2", "start": 22, "end": 32})
    answer_request(project, lead, asked["id"], approve=True)
    assert paper_page(project, paper).undoable == {asked["id"]}


def test_an_undo_leaves_later_mends_nearby_and_frees_no_id(project, paper, lead, ann):
    made = mend(project, lead, paper, SPLIT)
    mend(project, lead, paper, {"kind": "correct", "sentence": "s4", "text": "We test it."})
    assert undo(project, lead, made)["successors"]["robins/s10"] == ["robins/s3"]
    assert [each.id for each in paper_page(project, paper).paper.sentences[2:4]] == ["s3", "s11"]
    assert mend(project, lead, paper, SPLIT)["created"] == ["robins/s12", "robins/s13"]
    [label] = labelled(project, paper, "citations").labels
    assert label.evidence == Evidence("light from noise", "s13", 9, 25)


def test_a_label_given_meanwhile_waits_and_can_replace_the_one_that_came_back(
    project, paper, lead, ann
):
    made = mend(project, lead, paper, SPLIT)
    give_labels(project, ann, paper, {"s9": ZONES[2], "s10": "TEXTUAL"})
    undo(project, lead, made)
    assert move_uncontested(project, lead, paper_page(project, paper).row.id) == 0
    assert labels(project, paper)["s3"] == ZONES[2]
    assert kept(project, lead, paper) == {"s10": (["TEXTUAL"], ["s3"])}
    move(project, lead, paper, "s10", ["s3"])
    assert labels(project, paper)["s3"] == "TEXTUAL"
    assert kept(project, lead, paper) == {"s9": ([ZONES[2]], ["s3"])}  # it agrees no more


def test_a_label_that_was_moved_does_not_wait_beside_its_original(project, paper, lead, ann):
    before = state(project)
    made = mend(project, lead, paper, JOIN)
    move(project, lead, paper, "s2", ["s9"])
    move(project, lead, paper, "s1", [])
    undo(project, lead, made)
    assert (state(project), kept(project, lead, paper)) == (before, {})


def test_an_annotator_undoes_only_her_own(project, paper, lead, ann):
    hers, leads = mend(project, ann, paper, SPLIT), mend(project, lead, paper, JOIN)
    assert [each["can_undo"] for each in own_mends(project, ann, paper)["mends"]] == [True]
    with pytest.raises(ForbiddenError, match="Only the lead"):
        undo(project, ann, leads)
    assert undo(project, ann, hers)["status"] == "applied"
    assert not any(each["can_undo"] for each in own_mends(project, ann, paper)["mends"])


def test_in_the_sample_an_undo_waits_for_the_lead(project, paper, lead, ann):
    made = mend(project, ann, paper, SPLIT)
    with project.database.write() as session:
        session.execute(update(PaperRow).values(in_sample=True))
    asked = undo(project, ann, made)
    assert (asked["status"], "s3" in labels(project, paper)) == ("proposed", False)
    answer_request(project, lead, asked["id"], approve=True)
    assert labels(project, paper)["s3"] == ZONES[2]


def test_a_message_with_a_mend_reaches_the_lead(project, paper, ann, client):
    mend(project, ann, paper, SPLIT, "Is this right?")
    [request] = list_requests(project)
    assert (request.mend.note, request.mend.unit) == ("Is this right?", "s9")
    assert "writes about a change" in client.get("/mending").text


def test_the_lead_is_told_that_a_mend_with_a_message_was_undone(project, paper, ann, client):
    def told():
        pages = (client.get(url).text for url in ("/mending", f"/papers/paper?key={paper}"))
        return [page.count("This change was undone") for page in pages]

    made = mend(project, ann, paper, SPLIT, "Is this right?")
    assert told() == [0, 0]
    mend(project, ann, paper, {"kind": "undo", "mend": made["id"]})
    assert told() == [1, 2]  # the paper's page has the request and the log
    assert f'#{SPLIT["sentence"].split("/")[-1]}"' in client.get("/mending").text
    mend(project, ann, paper, SPLIT, "Is this right?")
    assert told() == [0, 1]


def test_requests_are_listed_a_page_at_a_time(project, paper, ann, client):
    for number in range(11):
        mend(project, ann, paper, {"kind": "report", "unit": "s1"}, f"Fault {number}.")
    first, second = (client.get(f"/mending?page={page}").text for page in (1, 2))
    assert ("11 requests wait" in first, "page=2" in first) == (True, True)
    assert [page.count("“Fault ") for page in (first, second)] == [10, 1]


def test_a_stale_page_does_not_overwrite_the_title(project, paper, client):
    def describe(title):
        edit = {"kind": "describe", "title": title}
        return client.post("/api/v1/mends", json={"paper": paper, "edit": edit, "revision": seen})

    seen = paper_page(project, paper).row.revision
    assert [describe(title).status_code for title in ("First", "Second")] == [200, 400]
    assert paper_page(project, paper).row.title == "First"


def test_a_join_past_the_limit_for_a_sentence_is_refused(project, lead):
    key = bring_in(project, small_paper("long", [["a" * (LONGEST_SENTENCE - 1), "And more."]]))
    with pytest.raises(UserError, match="limit for one sentence"):
        mend(project, lead, key, JOIN)
