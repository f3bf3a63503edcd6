"""What results count, through the command."""

import csv
import json

import numpy as np
import pytest
from openpyxl import load_workbook
from sqlalchemy import func, select

from annotator import api
from annotator.domain.scope import Scope
from annotator.learning.training import train
from annotator.services.labelling.queue import replace_queue, take_units
from annotator.services.learner.training import train_scheme
from annotator.services.results.counted import counted_units
from annotator.services.results.settled_labels import keep_fresh
from annotator.services.review.decisions import decide
from annotator.services.study.assignments import assign
from annotator.services.study.exclusion import exclude_papers
from annotator.services.study.scope import draw_sample, set_scope
from annotator.storage.tables.results import SettledLabels
from tests.support.results import BIRDS, add_paper, add_two_disciplines
from tests.support.studies import SENTENCES, add_person, give_labels, labelled, run


def results(project, *options, scheme="zones"):
    return json.loads(run(project, "results", "--scheme", scheme, "--json", *options).stdout)


def counts(group):
    return {name: each["count"] for name, each in group["labels"].items() if each["count"]}


def test_complete_labels_are_counted_in_all_and_by_group(project, lead):
    add_two_disciplines(project)
    add_paper(project, "taught", BIRDS, training_only=True)
    exclude_papers(project, lead, [add_paper(project, "gone", BIRDS)], "withdrawn")
    found = results(project, "--by", "discipline")
    everything, bats, birds = found["groups"]
    assert found["method"] == "count"
    assert (everything["group"], found["notes"][1:]) == ("all", [])
    assert [everything[key] for key in ("units", "labelled", "papers")] == [48, 48, 6]
    assert (bats["group"], counts(bats)) == ("bats", {"AIM": 3, "OWN": 15, "BACKGROUND": 6})
    words = sum(len(each.split()) + 2 for paragraph in SENTENCES for each in paragraph)
    assert birds["labels"]["OWN"] == {
        "share": 3 / 8,
        "interval": None,
        "count": 9,
        "papers": 3,
        "per_1000_words": pytest.approx(3000 / words),
    }
    assert found["difference"]["labels"]["OWN"]["difference"] == 15 / 24 - 3 / 8
    with api.open_project(project.folder) as opened:
        assert opened.results("zones", by="discipline") == found


@pytest.mark.parametrize(
    ("by", "groups"),
    [
        ("year", {"2011": 8, "2012": 8, "2013": 8, "2019": 24}),
        ("period:5", {"2010–2014": 24, "2015–2019": 24}),
        ("section", {"introduction": 24, "methods": 24}),
    ],
)
def test_other_columns(project, by, groups):
    add_two_disciplines(project)
    found = results(project, "--by", by)["groups"][1:]
    assert [(each["group"], each["units"]) for each in found] == list(groups.items())


def test_results_follow_every_label_decision_and_scope_at_once(project, lead, ann):
    add_paper(project, "robins")
    ben = add_person(project, "ben")
    for person in (ann, ben):
        assign(project, ["robins"], person.name, "zones")
    give_labels(project, ann, "robins", BIRDS)
    assert counts(results(project)["groups"][0])["OWN"] == 3
    give_labels(project, ben, "robins", {"s4": "TEXTUAL", "s6": "OTHER"})
    found = results(project)
    assert found["groups"][0]["labelled"] == 6
    disputed, unfinished = found["notes"]  # all is labelled, so none advises labelling more
    assert "settled: 2 sentences" in disputed and "not handed in" in unfinished
    grouped = results(project, "--grouping", "attribution")["groups"][0]
    assert counts(grouped) == {"own": 3, "other": 3, "background": 1}
    decide(project, lead, "zones", "robins/s4", "AIM")
    set_scope(project, "zones", Scope(sections=("introduction",)))
    found = results(project)
    assert (found["complete"], list(counts(found["groups"][0]).values())) == (True, [1] * 4)


def test_a_citations_rate_is_for_the_words_of_the_sections_in_scope(project, ann):
    add_paper(project, "robins")
    set_scope(project, "citations", Scope(sections=("methods",)))
    assign(project, ["robins"], "ann", "citations")
    give_labels(project, ann, "robins", {"c2": "Neut", "c3": "Neut"}, "citations")
    words = sum(len(each.split()) + 2 for each in SENTENCES[1])
    neutral = results(project, scheme="citations")["groups"][0]["labels"]["Neut"]
    assert neutral["per_1000_words"] == pytest.approx(2000 / words)


def test_the_job_runner_counts_ahead(project):
    add_two_disciplines(project)
    keep_fresh(project)
    with project.database.read() as session:
        assert session.scalar(select(func.count()).select_from(SettledLabels)) == 6


def label_the_sample(project, person, papers, but=()):
    for paper in papers:
        wanted = {key for key in labelled(project, paper).drawn if (paper, key) not in but}
        if wanted:
            assign(project, [paper], person.name, "zones")
            give_labels(project, person, paper, {key: BIRDS[int(key[1:]) - 1] for key in wanted})


def test_a_sample_gives_an_estimate_that_no_label_of_the_queue_enters(project, ann):
    papers = [add_paper(project, f"robins{number}") for number in range(6)]
    with project.database.write() as session:
        replace_queue(session, "zones", [(paper, f"s{x}") for paper in papers for x in (1, 2)])
    ben = add_person(project, "ben")
    early = [(work.paper.key, unit) for work, unit in take_units(project, ben, "zones")]
    for paper, unit in early:
        give_labels(project, ben, paper, {unit: "TEXTUAL"})
    assert results(project)["groups"][0]["labels"]["TEXTUAL"]["interval"] is None

    draw_sample(project, "zones", 24, seed=1)
    drawn = {(paper, key) for paper in papers for key in labelled(project, paper).drawn}
    last, both = max(drawn.difference(early)), drawn.intersection(early)
    assert 0 < len(both) < len(early)
    label_the_sample(project, ann, papers, but={last, *early})
    found = results(project)
    assert (found["method"], found["provisional"]) == ("estimate", True)
    assert found["groups"][0]["labelled"] == 23 - len(both)
    assert "TEXTUAL" not in counts(found["groups"][0])

    label_the_sample(project, ann, papers, but=drawn - {last})
    found = results(project)
    assert (found["provisional"], found["groups"][0]["labelled"]) == (False, 24)
    assert found["groups"][0]["labels"]["TEXTUAL"]["share"] == pytest.approx(len(both) / 24)


@pytest.mark.parametrize("size", [1, 4])
def test_every_guess_comes_from_a_model_that_left_a_labelled_paper_out(project, ann, size):
    papers = [add_paper(project, f"robins{number}") for number in range(5)]
    draw_sample(project, "zones", size, seed=1)
    label_the_sample(project, ann, papers)
    assert counted_units(project, None, "zones").units.chances is None
    assert train_scheme(project, "zones").error is None
    counted = counted_units(project, None, "zones")
    known = {each.paper.id: each for x in papers if (each := labelled(project, x)).labels}
    assert 0 < len(known) < 5
    folds = {out: train(counted.scheme, [known[x] for x in known if x != out]) for out in known}

    def is_from(model, paper, part):
        best = [each[0].confidence for each in model.guess_many([labelled(project, paper).paper])]
        return np.allclose(counted.units.chances[part].max(axis=1), best, atol=1e-3)

    for paper, part in counted.units.by_paper():
        allowed = [folds[paper.key]] if paper.key in known else folds.values()
        assert any(is_from(model, paper.key, part) for model in allowed)
    assert not is_from(train(counted.scheme, list(known.values())), paper.key, part)


def test_files_go_by_their_suffix_and_keep_text_as_text(project, tmp_path):
    add_two_disciplines(project, bats="=1+1 & <b>")
    for suffix in ("csv", "XLSX", "tex", "svg"):
        run(
            project,
            "results",
            "--scheme",
            "zones",
            "--by",
            "discipline",
            "-o",
            tmp_path / f"r.{suffix}",
        )
    rows = list(csv.DictReader((tmp_path / "r.csv").read_text("utf-8-sig").splitlines()))
    own = next(x for x in rows if (x["Discipline"], x["Label"]) == ("'=1+1 & <b>", "OWN"))
    assert (own["Sentences"], float(own["Share"])) == ("15", 15 / 24)
    book = load_workbook(tmp_path / "r.XLSX")
    assert book.sheetnames[:2] == ["Groups", "Difference"]
    assert (book["Groups"]["A9"].value, book["Groups"]["A9"].data_type) == ("=1+1 & <b>", "s")
    assert (book["Groups"]["D2"].value, book["Groups"]["D2"].number_format) == (1 / 8, "0.0%")
    *_, everything, note = book["Shares"].values
    assert (everything[:5], note[0][:16]) == (("all", 6, 48, 48, 12.5), "Counted from all")
    assert r"=1+1 \&" in (tmp_path / "r.tex").read_text()
    assert "=1+1 &amp; &lt;b&gt;" in (tmp_path / "r.svg").read_text()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--by", "disipline"], "Did you mean “discipline”?"),
        (["--by", "period:0"], "has the column “period:0”"),
        (["--grouping", "none"], "has no grouping"),
        (["-o", "r.pdf"], "End it in one of .xlsx"),
        (["--compare", "a", "b"], "needs a column"),
        (["--by", "year", "--compare", "2011", "1900"], "no group “1900”"),
    ],
)
def test_mistakes_are_explained(project, options, message):
    add_two_disciplines(project)
    assert message in run(project, "results", "--scheme", "zones", *options, status=1).stderr


def test_an_empty_project_has_an_answer_and_files(project, tmp_path):
    assert results(project, "--by", "section")["groups"][0]["units"] == 0
    for name in ("r.svg", "r.xlsx"):
        reply = run(project, "results", "--scheme", "zones", "-o", tmp_path / name)
        assert "no sentences to count" in reply.stdout


def test_unfinished_work_outside_the_scope_is_not_said_to_count(project, ann, paper):
    assign(project, [paper], "ann", "zones")
    give_labels(project, ann, paper, {"s8": "OWN"})
    set_scope(project, "zones", Scope(sections=("introduction",)))
    found = results(project)
    assert found["groups"][0]["labelled"] == 0
    assert not [note for note in found["notes"] if "not handed in" in note]
