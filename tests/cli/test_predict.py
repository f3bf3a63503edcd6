import json
from zipfile import ZipFile

import pytest
from lxml import html

from annotator.domain.errors import UserError
from annotator.exporters.corpus import Corpus
from annotator.exporters.predicted import predicted_part
from annotator.exporters.registry import FORMATS, write_corpus
from annotator.importers.limits import Limits
from annotator.learning.guessing import best_guesses
from annotator.services.core.papers import list_papers
from annotator.services.core.schemes import get_scheme
from annotator.services.learner.prediction import chosen_models, chosen_schemes
from annotator.services.learner.prediction_run import predicting
from tests.support.exporters.studies import labelled_study, read_rows
from tests.support.studies import run, small_paper

TEXT = """# On {0}

## Introduction

In this paper we propose a way to count {0}. We use the detector of Okafor (2019).

## References

Okafor, N. 2019. A song detector.
"""


@pytest.fixture
def folder(tmp_path):
    papers = tmp_path / "papers"
    papers.mkdir()
    for name in ("owls", "tits", "wrens"):
        (papers / f"{name}.md").write_text(TEXT.format(name), "utf-8")
    return papers


def test_papers_and_tables_are_labelled_past_a_bad_file(project, folder):
    (folder / "bad.pdf").write_bytes(b"not a PDF")
    table = "document,text,citation,label\nowls,We follow Lee (1999).,Lee (1999),no such label\n"
    (folder / "z.csv").write_text(table, "utf-8")
    result = run(project, "predict", folder, "--json", "--jobs", 2, status=1)
    papers = json.loads(result.stdout)
    assert [each["id"] for each in papers] == ["owls", "tits", "wrens", "owls-2"]
    assert (papers[0]["sentences"][0]["label"], papers[0]["citations"][0]["label"]) == (
        "AIM",
        "PUse",
    )
    assert papers[3]["citations"][0]["label"] in get_scheme(project, "citations").names
    assert all(0 < x["confidence"] <= 1 for p in papers for x in p["sentences"] + p["citations"])
    assert "papers/bad.pdf: " in result.stderr
    assert "no model is trained" in result.stderr
    assert list_papers(project) == []
    assert list((project.data / "predicting").iterdir()) == []


def test_an_interrupted_run_does_only_what_is_left_or_changed(project, lead, folder, tmp_path):
    def stop_after_two(done, total):
        if done == 2:
            raise KeyboardInterrupt

    labelled_study(project, lead)
    with (
        pytest.raises(KeyboardInterrupt),
        predicting(project, [folder], (), 1, stop_after_two, print, Limits(), {}),
    ):
        pass
    (folder / "tits.md").write_text(TEXT.format("blue tits"), "utf-8")
    result = run(project, "predict", folder, "-o", tmp_path / "out.jsonl", "--jobs", 1)
    assert "Labelled 3 files, 1 of them before an interruption." in result.stderr
    assert "zones: trained on" in result.stderr
    rows = read_rows(tmp_path / "out.jsonl")
    assert [row["title"] for row in rows[::3]] == ["On owls", "On blue tits", "On wrens"]
    assert {row["basis"] for row in rows} == {"predicted"}


@pytest.fixture
def predicted(project):
    models = chosen_models(project)
    paper = small_paper("p", [["In this paper we propose <b>x</b>.", "We use Okafor (2019)."]])
    return Corpus(
        tuple(x.scheme for x in models),
        "predicted",
        [predicted_part(paper, best_guesses(models, paper))],
    )


@pytest.mark.parametrize("form", ["jsonl", "csv", "xlsx", "parquet", "scixml"])
def test_predictions_never_come_back_as_labels(project, predicted, tmp_path, form):
    path = tmp_path / FORMATS[form].file_name("out")
    write_corpus(predicted, FORMATS[form], path)
    report = json.loads(run(project, "import", path, "--gold", "--json").stdout)
    assert (report["new_papers"], report["gold"]) == (1, 0)
    assert "3 labels are a model's predictions" in json.dumps(report)


def test_a_page_shows_each_label_and_says_that_it_is_predicted(predicted, tmp_path):
    write_corpus(predicted, FORMATS["html"], tmp_path / "pages.zip")
    page = html.fromstring(ZipFile(tmp_path / "pages.zip").read("p.html"))
    assert page.get_element_by_id("s1").text_content() == "AIMIn this paper we propose <b>x</b>."
    assert page.xpath("//*[cite]//span[starts-with(@class, 'tag citation')]/text()") == ["PUse"]
    assert "Predicted by a model." in page.text_content()


def test_of_two_schemes_for_sentences_one_is_chosen(project):
    run(project, "scheme", "new", "hedges", "--unit", "sentence", "--labels", "sure,hedged")
    assert [each.name for each in chosen_schemes(project)] == ["zones", "citations"]
    assert [each.name for each in chosen_schemes(project, ["hedges"])] == ["hedges"]
    with pytest.raises(UserError, match="label the same sentences"):
        chosen_schemes(project, ["hedges", "zones"])
