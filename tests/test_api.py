import json

import pytest

from annotator import api
from annotator.services.assignments import assign
from annotator.services.demo import SAMPLES
from tests.studies import add_person, give_labels, run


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
