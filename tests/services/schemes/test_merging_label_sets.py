"""Merging, splitting and removing labels where units have several."""

import pytest

from annotator.domain.errors import UserError
from annotator.services.core.blindness import record_exposure
from annotator.services.labelling.desk import paper_for
from annotator.services.labelling.hand_in import hand_in
from annotator.services.labelling.operations import save_operations
from annotator.services.labelling.parked import place_all, waiting
from annotator.services.review.decisions import decide
from annotator.services.schemes import merging
from annotator.services.schemes.scheme_editing import draft_of, open_questions, save_scheme
from annotator.services.schemes.scheme_history import change_made_by
from annotator.services.study.assignments import assign, reopen
from tests.support.full_study import assignment_id
from tests.support.label_sets import MOVES, add_scheme
from tests.support.studies import bring_in_text, give_labels, labelled, operation

PASSAGES = {"text": "could not", "label": "Method", "more": [{"text": "lamps", "label": "Result"}]}
SINGLE = MOVES.replace("multiple = true", "")
ALONE = MOVES.replace('key = "4"', 'key = "4", exclusive = true')


@pytest.fixture
def work(project, ann, paper):
    add_scheme(project)
    assign(project, [paper], "ann", "moves")
    return assignment_id(project, ann, paper, "moves")


@pytest.fixture
def sets(project, lead, ann, paper, work):
    both = {"evidence": PASSAGES, "shown": "Method; Result"}
    give_labels(project, ann, paper, {"s3": "Method; Result"}, "moves", **both)
    give_labels(project, ann, paper, {"s4": "Gap; Result"}, "moves", evidence="lamps")
    hand_in(project, ann, work)
    decide(project, lead, "moves", f"{paper}/s3", "Method; Result")


def change(project, lead, edit, *arguments, to):
    draft = draft_of(project, "moves")
    getattr(draft, edit)("r", *arguments)
    return save_scheme(project, lead, "moves", draft.text, 1, {"r": to})


def passages(label):
    return [(each.label, each.text) for each in label.evidence.passages]


def test_uses_inside_sets_are_counted_and_protected(project, lead, sets):
    draft = draft_of(project, "moves")
    draft.remove("r")
    [use] = open_questions(project, lead, "moves", draft.text)
    assert (use.label.name, use.labels, use.decisions, use.in_sets) == ("Result", 2, 1, 3)
    with pytest.raises(UserError, match="“Result” is in use"):
        save_scheme(project, lead, "moves", draft.text, 1)


def test_a_merge_reaches_sets_suggestions_passages_and_gold(project, lead, paper, sets):
    change(project, lead, "remove", "m", to="m")
    after = labelled(project, paper, "moves")
    assert [(x.label, x.shown) for x in after.labels] == [
        ("Method", "Method"),
        ("Gap; Method", None),
    ]
    assert passages(after.labels[0]) == [("Method", "could not"), ("Method", "lamps")]
    assert [each.label for each in after.decisions] == ["Method"]


@pytest.mark.parametrize("heir", [None, "n"])
def test_a_set_keeps_its_others_and_gains_no_label_that_stands_alone(
    project, lead, ann, paper, sets, heir
):
    change(project, lead, "remove", heir, to=heir)
    late = operation(f"{paper}/s5", "Gap; Result", "moves", scheme_version=1)
    after = labelled(project, paper, "moves")
    assert [(x.label, x.unsure, x.handed_in) for x in after.labels] == [
        ("Method", False, True),
        ("Gap", False, True),
    ]
    assert passages(after.labels[0]) == [("Method", "could not")]
    assert [each.label for each in after.decisions] == ["Method"]
    save_operations(project, ann, [late])
    place_all(project, assignment_id(project, ann, paper, "moves"))
    assert labelled(project, paper, "moves").labels[2].label == "Gap"


def test_a_split_leads_the_annotator_back_to_the_set(project, lead, paper, sets):
    change(project, lead, "split", ["Finding", "Claim"], to=None)
    after = labelled(project, paper, "moves")
    assert [(x.label, x.unsure, x.note, x.handed_in) for x in after.labels] == [
        ("Method", True, "(Was also Result.)", False),
        ("Gap", True, "(Was also Result.)", False),
    ]
    assert [(x.label, x.reason) for x in after.decisions] == [("Method", "(Was also Result.)")]
    assert "keeps its other labels" in change_made_by(project, "moves", "scheme", 2).labels[0]


def test_a_parked_set_is_placed_without_the_label_that_has_gone(project, lead, ann, paper, work):
    change(project, lead, "remove", to=None)
    sent = operation(f"{paper}/s3", "Method; Result", "moves", evidence=PASSAGES, scheme_version=1)
    assert save_operations(project, ann, [sent])[0]["status"] == "parked"
    place_all(project, work)
    [label] = labelled(project, paper, "moves").labels
    assert (label.label, label.note) == ("Method", "(Was also Result.)")
    assert passages(label) == [("Method", "could not")]


def test_a_set_saved_between_the_steps_of_a_merge_follows(
    project, lead, ann, paper, work, monkeypatch
):
    bring_in_text(project, "owls")
    monkeypatch.setattr(merging, "_PAPERS_PER_WRITE", 1)
    waiting = [{"s3": "Aim; Result"}]
    monkeypatch.setattr(
        merging.time,
        "sleep",
        lambda _: waiting and give_labels(project, ann, paper, waiting.pop(), "moves"),
    )
    change(project, lead, "remove", "m", to="m")
    assert [each.label for each in labelled(project, paper, "moves").labels] == ["Aim; Method"]


@pytest.mark.parametrize(
    ("text", "why"), [(SINGLE, "several labels 3 times"), (ALONE, "beside another label 3 times")]
)
def test_a_rule_that_stored_sets_break_is_refused(project, lead, sets, text, why):
    with pytest.raises(UserError, match=why):
        save_scheme(project, lead, "moves", text, 1)


def test_a_blind_set_that_agreement_still_reads_counts_and_follows(project, lead, ann, paper):
    add_scheme(project)
    assign(project, [paper], "ann", "moves", blind=True)
    give_labels(project, ann, paper, {"s3": "Aim; Result"}, "moves", evidence="lamps")
    work = assignment_id(project, ann, paper, "moves")
    record_exposure(project, ann, [hand_in(project, ann, work).paper_id], "others' labels")
    reopen(project, work)
    give_labels(project, ann, paper, {"s3": "Method"}, "moves")
    with pytest.raises(UserError, match="several labels 1 time"):
        save_scheme(project, lead, "moves", SINGLE, 1)
    change(project, lead, "remove", "m", to="m")
    assert [each.label for each in labelled(project, paper, "moves").superseded] == ["Aim; Method"]


@pytest.mark.parametrize(
    ("text", "news"),
    [(SINGLE, "A sentence now has only one label."), (ALONE, "Result now stands alone.")],
)
def test_sets_in_the_history_do_no_harm_once_they_are_forbidden(
    project, lead, ann, paper, work, client, text, news
):
    for label in ("Method; Result", "Method"):
        give_labels(project, ann, paper, {"s3": label}, "moves", shown="Method; Result")
    save_scheme(project, lead, "moves", text, 1)
    late = operation(f"{paper}/s4", "Method; Result", "moves", scheme_version=1)
    assert save_operations(project, ann, [late])[0]["status"] == "parked"
    assert change_made_by(project, "moves", "scheme", 2).labels == [news]
    assert paper_for(project, ann, paper, "moves")["labels"][f"{paper}/s3"]["label"] == "Method"
    assert [each.label for each in labelled(project, paper, "moves").labels] == ["Method"]
    for address in ("/inbox", f"/papers/paper?key={paper}", f"/adjudication/moves/{paper}"):
        assert client.get(address).status_code == 200


def test_a_set_that_arrives_when_only_one_label_is_allowed_keeps_its_first(
    project, lead, ann, paper, work
):
    save_scheme(project, lead, "moves", SINGLE, 1, {})
    sent = operation(f"{paper}/s3", "Method; Result", "moves", evidence=PASSAGES, scheme_version=1)
    [answer] = save_operations(project, ann, [sent])
    assert answer["reason"] == "The scheme no longer allows Method and Result together."
    with project.database.read() as session:
        assert [each.placed for each in waiting(session, work)] == ["Method"]
    place_all(project, work)
    [label] = labelled(project, paper, "moves").labels
    assert (label.label, label.note, label.unsure) == ("Method", "(Was also Result.)", True)


def test_the_parts_of_a_split_stand_where_the_label_stood_and_are_like_it(project, lead):
    add_scheme(project, text=MOVES.replace('key = "3"', 'key = "3", role = "method"'))
    draft = draft_of(project, "moves")
    draft.split("m", ["M1", "M2"])
    save_scheme(project, lead, "moves", draft.text, 1, {})
    scheme = draft_of(project, "moves").scheme
    assert scheme.names == ("Gap", "Aim", "M1", "M2", "Result", "None")
    assert [each.role for each in scheme.labels[2:4]] == ["method", "method"]
