"""Which papers make a stream, and how they are handed in and taken back."""

import pytest
from sqlalchemy import update

from annotator.domain.errors import UserError
from annotator.domain.scope import Scope
from annotator.services.core.blindness import record_exposure
from annotator.services.labelling.desk import paper_for
from annotator.services.labelling.desk_page import OutOfScopeError, desk_paper, open_desk
from annotator.services.labelling.hand_in import REVOCABLE_FOR, finish, hand_in, hand_in_stream
from annotator.services.labelling.operations import save_operations
from annotator.services.labelling.own_search import search_own_labels
from annotator.services.labelling.queue import take_units
from annotator.services.labelling.stream import MANY, SHORT, stream_state
from annotator.services.overview.home import own_work
from annotator.services.study.assignments import reopen
from annotator.services.study.scope import draw_sample, set_scope
from annotator.storage.tables.base import now
from annotator.storage.tables.labels import Assignment
from annotator.storage.tables.papers import PaperRow
from tests.support.browser.desk import give
from tests.support.studies import bring_in_text, operation

TEXT = [["Varga (2016) counted {name}."], ["Okafor (2019) ringed {name}."]]


def given(project, count, scheme="zones", text=TEXT, name="bird"):
    keys = [bring_in_text(project, f"{name}{n}", text) for n in range(count)]
    return [give(project, "ann", key, scheme) for key in keys]


def save(project, user, unit, label, scheme="zones", **fields):
    sent = operation(unit, label, scheme, **{"hand_in": True} | fields)
    return save_operations(project, user, [sent])[0]["status"]


def row(project, number):
    with project.database.read() as session:
        return session.get_one(Assignment, number)


@pytest.fixture
def finished(project, ann):
    [number] = given(project, 1)
    for unit in ("s1", "s2"):
        save(project, ann, f"bird0/{unit}", "OWN")
    assert row(project, number).state == "handed_in"
    return number


def test_many_short_papers_make_a_stream_and_a_long_one_stays_apart(project, ann):
    [long] = given(project, 1, text=[[f"Owl {n} hoots." for n in range(SHORT + 1)]], name="owl")
    short = given(project, MANY - 1)
    assert open_desk(project, ann, short[0])[1]["stream"] is None
    short += given(project, 1, name="wren")
    following = open_desk(project, ann, short[2])[1]["stream"]["next"]
    assert [each["id"] for each in following] == short[3:] + short[:2]
    assert open_desk(project, ann, long)[1]["stream"] is None
    work = own_work(project, ann)
    assert [each.id for each in work.open] == [long]
    assert [(each.next.id, each.progress.total) for each in work.streams] == [(short[2], 2 * MANY)]


@pytest.mark.parametrize("last", [{"unsure": True}, {"hand_in": False}, {"base": 5}])
def test_a_paper_stays_open_while_something_is_left(project, ann, last):
    [number] = given(project, 1)
    save(project, ann, "bird0/s1", "OWN")
    save(project, ann, "bird0/s2", "OWN", **last)
    assert row(project, number).state == "open"


def test_one_request_can_finish_a_paper_and_take_it_back(project, ann):
    [number] = given(project, 1)
    labels = [("s1", "OWN"), ("s2", "OWN"), ("s2", None)]
    sent = [operation(f"bird0/{unit}", label, hand_in=True) for unit, label in labels]
    assert {each["status"] for each in save_operations(project, ann, sent)} == {"saved"}
    assert (row(project, number).state, row(project, number).done) == ("open", 1)


def test_a_refused_label_takes_nothing_back(project, ann, finished):
    assert save(project, ann, "bird0/s1", "No such label") == "refused"
    assert row(project, finished).state == "handed_in"


def test_nothing_is_taken_back_after_a_look_at_others_labels(project, ann, finished):
    record_exposure(project, ann, [row(project, finished).paper_id], "others' labels")
    assert save(project, ann, "bird0/s1", "AIM") == "parked"
    assert row(project, finished).state == "handed_in"


def test_nothing_is_taken_back_after_a_day(project, ann, finished):
    with project.database.write() as session:
        session.execute(update(Assignment).values(handed_in_at=now() - 2 * REVOCABLE_FOR))
    assert save(project, ann, "bird0/s1", "AIM") == "parked"


def test_a_hand_in_by_hand_is_final(project, ann, finished):
    reopen(project, finished)
    hand_in(project, ann, finished)
    assert save(project, ann, "bird0/s1", "AIM") == "parked"


def test_a_reopened_paper_is_handed_in_when_it_is_passed(project, ann, finished):
    reopen(project, finished)
    finish(project, ann, finished)
    assert row(project, finished).state == "handed_in"


def test_the_rest_is_handed_in_only_if_opened_and_with_its_evidence(project, ann):
    first, second, *_ = given(project, MANY, "citations")
    save(project, ann, "bird0/c1", "Neut", "citations")
    save(project, ann, "bird1/c1", "Weak", "citations")
    with pytest.raises(UserError, match="1 label lacks evidence in “On bird1”"):
        hand_in_stream(project, ann, "citations")
    assert row(project, first).state == "open"
    save(project, ann, "bird1/c1", "Weak", "citations", evidence="counted")
    assert hand_in_stream(project, ann, "citations") == 2
    assert stream_state(project, ann, "citations", second)["open"] == MANY - 2


def test_a_hidden_label_is_kept_unseen_and_stops_no_hand_in(project, ann):
    [number] = given(project, 1, "citations")
    set_scope(project, "citations", Scope(sections=("Method",)))
    assert save(project, ann, "bird0/c1", "Weak", "citations") == "saved"
    read = paper_for(project, ann, "bird0", "citations")
    assert [(x["wanted"], x["label"]) for x in read["citations"]] == [(False, None), (True, None)]
    assert search_own_labels(project, ann, "citations", "Varga")["total"] == 0
    assert hand_in(project, ann, number).state == "handed_in"
    set_scope(project, "citations", Scope())
    assert paper_for(project, ann, "bird0", "citations")["citations"][0]["label"] == "Weak"


def test_a_paper_that_the_scope_has_emptied_leads_to_my_work(project, ann, client_of):
    [number] = given(project, 1, text=TEXT[:1])
    bring_in_text(project, "wrens", TEXT)
    set_scope(project, "zones", Scope(sections=("Method",)))
    with pytest.raises(OutOfScopeError):
        desk_paper(project, ann, number)
    page = client_of("ann").get(f"/desk/{number}", follow_redirects=True)
    assert "Your labels are kept" in page.text


def test_the_queues_page_cannot_label_a_drawn_unit(project, ann):
    key = bring_in_text(project, "owls", [[f"Owl {n} hoots." for n in range(6)]])
    number = give(project, "ann", key, blind=False)
    draw_sample(project, "zones", 2)
    with project.database.write() as session:
        session.execute(update(PaperRow).values(in_sample=False))
    drawn, others = (desk_paper(project, ann, number, queue)[1]["units"] for queue in (False, True))
    assert (len(drawn), len({*drawn, *others}), len(others)) == (2, 6, 4)


def test_the_next_batch_joins_only_one_that_has_been_begun(project, ann):
    key = bring_in_text(project, "owls", [[f"Owl {n} hoots." for n in range(40)]])
    give(project, "ann", key, blind=False)
    [(_, first), *_] = take_units(project, ann, "zones")
    assert len(take_units(project, ann, "zones", more=True)) == 10
    save(project, ann, f"owls/{first}", "OWN", hand_in=False)
    assert [len(take_units(project, ann, "zones", more=True)) for _ in range(2)] == [19, 19]
