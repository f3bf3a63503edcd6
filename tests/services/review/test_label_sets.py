"""Adjudication, practice and reported agreement in a scheme with several labels on a unit."""

import json
from io import BytesIO
from zipfile import ZipFile

import pytest

from annotator import api
from annotator.domain.errors import UserError
from annotator.domain.evidence import Evidence
from annotator.domain.gold import settle
from annotator.services.core.schemes import get_guideline, get_scheme
from annotator.services.review.decisions import decide, make_example
from annotator.services.review.disputes import Focus, overview
from annotator.services.study import practice_and_pilots
from annotator.services.study.assignments import assign
from annotator.services.study.practice import feedback
from annotator.worker.runner import run_waiting_jobs
from tests.support.label_sets import add_scheme
from tests.support.plans import work_of
from tests.support.review_sets import label_twice
from tests.support.studies import give_labels, labelled, run


@pytest.fixture
def people(project, paper):
    return label_twice(project, paper, blind=False)


def passages(project, unit):
    evidence = settle(labelled(project, "robins", "moves")).gold[unit].evidence
    return [(each.label, each.text) for each in evidence.passages]


def test_cases_are_counted_by_the_labels_in_dispute(project, lead, people, client):
    scheme = get_scheme(project, "moves")
    found = overview(project, lead, scheme, Focus(pair=("Result",)))
    assert (found.counts["open"], found.papers[0].wanted) == (3, 2)
    assert found.pairs == {("Aim",): 1, ("Method",): 1, ("None",): 1, ("Result",): 2}
    assert "Result: 2 sentences" in client.get("/adjudication?scheme=moves&pair=Result").text
    decide(project, lead, "moves", "robins/s5", "Result; Method")
    assert overview(project, lead, scheme, Focus()).counts == {"open": 2, "decided": 1}


def test_each_label_of_the_gold_finds_its_own_evidence(project, lead, people):
    assert passages(project, "s4") == [("Aim", "lamps"), ("Method", "we")]
    decide(project, lead, "moves", "robins/s3", "Gap; Aim; Result", evidence=None)
    assert passages(project, "s3") == [("Gap", "could not"), ("Gap", "noise"), ("Aim", "separate")]
    decide(project, lead, "moves", "robins/s3", "Gap; Aim", evidence=Evidence("light", label="Gap"))
    assert passages(project, "s3") == [("Gap", "light"), ("Aim", "separate")]
    with pytest.raises(UserError, match="None stands alone"):
        decide(project, lead, "moves", "robins/s3", "Gap; None")
    assert passages(project, "s3")[0] == ("Gap", "light")


def test_an_example_stands_under_each_of_its_labels(project, lead, people):
    make_example(project, lead, "moves", "robins/s4")
    text = get_guideline(project, "moves").text
    assert "### Aim; Method" not in text
    assert text.count("Its labels are Aim") == 2


def test_practice_names_what_was_missed_and_what_was_extra(project, lead, ann, paper, client_of):
    add_scheme(project)
    practice_and_pilots.set_purpose(project, [paper], "practice")
    words = Evidence.of([Evidence("could not", label="Gap"), Evidence("light", label="Aim")])
    decide(project, lead, "moves", "robins/s3", "Gap; Aim", evidence=words)
    decide(project, lead, "moves", "robins/s4", "Aim; Method")
    practice_and_pilots.give_out(project, paper, "moves")
    assign(project, [paper], "ann", "moves")
    give_labels(project, ann, paper, {"s3": "Result; Gap", "s4": "Method; Aim"}, "moves")
    work = work_of(project, ann)[0].id
    found = feedback(project, ann, work)
    assert (found["score"]["right"], found["score"]["total"]) == (1, 2)
    wrong = found["units"]["robins/s3"]
    assert (wrong["first"], wrong["missed"], wrong["extra"]) == (
        "Gap; Result",
        ("Aim",),
        ("Result",),
    )
    assert wrong["evidence"] == "Gap: could not … Aim: light"
    assert "Given wrongly" in client_of("ann").get(f"/practice/{work}").text


def test_a_release_states_alpha_and_its_table_gives_it_again(project, people, client, tmp_path):
    run(project, "release", "new", "v1", "--scheme", "moves")
    with ZipFile(project.folder / "exports" / "v1.zip") as release:
        release.extractall(tmp_path / "v1")
    card, table = (
        (tmp_path / "v1/README.md").read_text("utf-8"),
        tmp_path / "v1/moves/labels-all.csv",
    )
    for words in ("alpha with the MASI distance", "1.00 for Gap", 'labels-all.csv" --multiple'):
        assert words in card
    own = json.loads(run(project, "agreement", "--scheme", "moves", "--json").stdout)
    again = json.loads(run(project, "agreement", "--table", table, "--multiple", "--json").stdout)
    assert again == api.table_agreement(table, multiple=True)
    assert again["krippendorff_alpha"]["value"] == pytest.approx(own["krippendorff_alpha"]["value"])
    form = {"table": (BytesIO(table.read_bytes()), "t.csv"), "multiple": "on"}
    address = client.post("/agreement/tables", data=form).location
    run_waiting_jobs(project)
    assert own["statement"] in client.get(address).text
