import json

import pytest
from sqlalchemy import select

from annotator import api
from annotator.services.admin.demo import SAMPLES
from annotator.services.study.assignments import assign
from annotator.storage.tables.learning import StoredModel
from tests.support.studies import add_person, give_labels, run


@pytest.fixture
def opened(project, paper):
    for name, third in (("ana", "CONTRAST"), ("ben", "OTHER")):
        person = add_person(project, name)
        assign(project, [paper], name, "zones", blind=True)
        give_labels(project, person, paper, ["BACKGROUND", "OTHER", third])
    with api.open_project(str(project.folder)) as opened:
        yield opened


def test_it_gives_what_the_commands_give(project, opened, tmp_path):
    for what, rows, count in (
        ("gold", opened.gold("zones"), 2),
        ("labels", opened.labels("zones"), 6),
    ):
        file = tmp_path / f"{what}.jsonl"
        run(project, "export", "--scheme", "zones", "--what", what, "-o", file)
        assert rows == list(map(json.loads, file.read_text("utf-8").splitlines()))
        assert len(rows) == count
    report = json.loads(run(project, "agreement", "--scheme", "zones", "--json").stdout)
    assert opened.agreement("zones")["fleiss_kappa"] == report["fleiss_kappa"]


def test_it_predicts_each_unit_of_each_paper(opened):
    papers = [opened.paper(*opened.paper_ids()), api.read_paper(SAMPLES / "song-in-traffic.md")]
    predictions = list(opened.predict(iter(papers)))
    units = [f"{each.id}/{unit.id}" for each in papers for unit in each.sentences + each.citations]
    assert [each.item for each in predictions] == units
    assert all(each.label in opened.schemes()[each.scheme] for each in predictions)


def test_predicting_learns_from_the_labels_and_stores_nothing(project, opened):
    file = SAMPLES / "song-in-traffic.md"
    before = list(opened.predict(api.read_paper(file), "zones"))
    run(project, "predict", file, "--json")
    with project.database.read() as session:
        assert session.scalars(select(StoredModel)).all() == []
    assert run(project, "train", "--scheme", "zones").stdout.endswith("Labels used: 3.\n")
    assert list(opened.predict(api.read_paper(file), "zones")) == before


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda project: project.gold("zone"), "zones"),
        (lambda project: project.gold("zones", rule="most"), "no gold rule"),
        (lambda project: project.agreement("zones", grouping="none"), "attribution"),
        (lambda project: project.paper("robin"), "robins"),
        (lambda project: project.predict([], "zone"), "zones"),
        (lambda project: list(project.predict("paper.pdf")), "read_paper"),
        (lambda _: api.read_paper("missing.pdf"), "missing.pdf"),
        (lambda _: api.table_agreement("missing.csv"), "missing.csv"),
        (lambda _: api.open_project(SAMPLES), "project"),
    ],
)
def test_a_mistake_is_named(opened, call, message):
    with pytest.raises(api.UserError, match=message):
        call(opened)
