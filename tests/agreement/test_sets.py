"""Agreement where an item may have several labels, and whose published figures a report shows."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from nltk.metrics import masi_distance
from nltk.metrics.agreement import AnnotationTask
from scipy.stats import t

from annotator.agreement import masi
from annotator.agreement.display.page import report_file
from annotator.agreement.display.tables import tables
from annotator.agreement.filters import Selection
from annotator.agreement.report import project_report, table_report
from annotator.agreement.study import project_study
from annotator.agreement.units import units_behind
from annotator.domain.errors import UserError
from annotator.domain.evidence import Evidence
from annotator.domain.snapshot import Snapshot
from annotator.domain.template import shipped_scheme
from annotator.importers.ratings import read_ratings
from tests.support.agreement.studies import SCHEME, labels, paper, table

SETS = SCHEME.model_copy(update={"multiple": True, "published": ()})
X, Y = ["A; B", "A", "C", "C; D", "B", "D"], ["A", "A", "C; D", "C; D", "A; C", "D"]


@st.composite
def grids(draw):
    cell = st.sets(st.sampled_from("ABCD")).map(lambda each: "; ".join(sorted(each)) or ".")
    items = draw(st.integers(4, 12))
    rows = draw(st.lists(st.lists(cell, min_size=items, max_size=items), min_size=2, max_size=4))
    return {f"r{number}": row for number, row in enumerate(rows)}


def of_sets(per_paper=None, **annotators):
    return replace(table(per_paper, **annotators), multiple=True)


def by_nltk(ratings):
    data = [(x.annotator, x.item, frozenset(x.label.split("; "))) for x in ratings]
    return AnnotationTask(data, distance=masi_distance).alpha()


def study(*more):
    return Snapshot(SETS, [paper("p", labels("x", X), labels("y", Y), *more)])


@pytest.mark.skipif(
    masi_distance({1}, {1, 2}) != pytest.approx(2 / 3), reason="This NLTK rounds MASI's thirds"
)
@settings(max_examples=60, derandomize=True, deadline=None)
@given(grids(), st.sampled_from([None, 2, 3]))
def test_alpha_and_its_interval_are_those_of_nltk(grid, per_paper):
    ratings = of_sets(per_paper, **grid).ratings
    alpha = table_report(of_sets(per_paper, **grid))["krippendorff_alpha"]
    compared = [x for x in ratings if sum(y.item == x.item for y in ratings) > 1]
    assert (alpha["value"] is None) == (len({x.label for x in compared}) < 2)
    assume(alpha["value"] is not None)
    assert alpha["value"] == pytest.approx(by_nltk(ratings))
    if alpha["interval"]:
        clusters = {x.document or x.item for x in compared}
        without = [by_nltk(x for x in compared if (x.document or x.item) != c) for c in clusters]
        margin = t.ppf(0.975, len(clusters) - 1) * np.sqrt((len(clusters) - 1) * np.var(without))
        ends = [alpha["value"] - margin, alpha["value"] + margin]
        assert alpha["interval"] == pytest.approx(ends, abs=1e-6)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(grids())
def test_a_labels_kappa_is_that_of_present_against_absent(grid):
    for name, entry in table_report(of_sets(2, **grid))["labels"].items():
        binary = {
            who: [x if x == "." else str(name in x) for x in row] for who, row in grid.items()
        }
        expected = table_report(table(2, **binary))["fleiss_kappa"]
        for key in ("value", "interval"):
            assert entry["fleiss_kappa"].get(key) == pytest.approx(expected.get(key), abs=1e-6)


def test_many_sets_give_the_same_alpha_block_by_block(monkeypatch):
    whole = table_report(of_sets(2, x=X, y=Y))["krippendorff_alpha"]
    monkeypatch.setattr(masi, "_CELLS_AT_ONCE", 15)
    parts = table_report(of_sets(2, x=X, y=Y))["krippendorff_alpha"]
    assert [parts["value"], *parts["interval"]] == pytest.approx(
        [whole["value"], *whole["interval"]]
    )


def test_the_headline_is_alpha_and_what_needs_one_label_is_left_out():
    report = project_report(study(labels("x", Y, round=2)))
    assert round(by_nltk(of_sets(x=X, y=Y).ratings), 2) == 0.51
    assert report["statement"] == "Alpha = .51 (MASI distance; n = 4, N = 6, k = 2)"
    assert list(report["labels"]) == list("ABCD")
    assert report["by_annotator"]["x"]["use"]["B"]["share"] == pytest.approx(2 / 6)
    assert report["stability"]["krippendorff_alpha"] == report["krippendorff_alpha"]
    assert not {"confusion", "merges"} & {each.key for each in tables(report)}
    page = report_file(report, "Sets")
    assert "AC1" not in page
    assert "Teufel" not in page


def test_a_grouping_makes_sets_of_groups():
    x, y = ["e", "e", "l", "l", "e", "l"], ["e", "e", "l", "l", "e; l", "l"]
    expected = table_report(of_sets(x=x, y=y))["krippendorff_alpha"]["value"]
    grouped = project_report(study(), grouping="halves")
    assert list(grouped["labels"]) == ["early", "late"]
    for report in (grouped, project_report(study())["groupings"]["halves"]):
        assert report["krippendorff_alpha"]["value"] == pytest.approx(expected)


def test_a_labels_disagreements_are_those_about_that_label():
    found = units_behind(project_study(study()), Selection(labels=("A",), differing=True))
    assert [each["id"] for each in found["units"]] == ["p/s5"]


def test_evidence_is_compared_label_by_label_over_all_passages():
    one, two = Evidence("says so", "s1", 16, 23, "A"), Evidence("Sentence 2", "s2", 0, 10, "A")
    ours = labels("x", ["A; B"], evidence=Evidence.of([one, two, Evidence("of p", label="B")]))
    theirs = labels("y", ["A; B; C"], evidence=Evidence.of([two, replace(one, label="B")]))
    found = project_report(Snapshot(SETS, [paper("p", ours, theirs)]))["evidence"]["labels"]
    assert {name: each["mean_overlap"] for name, each in found.items()} == {"A": 2 / 3, "B": 0}


@pytest.mark.parametrize(
    "text",
    [
        "item,annotator,label\n1,x,A; B\n1,y,A\n2,x,B\n2,y,b;a;\n3,x,C\n3,y,C\n",
        "item,annotator,label\n1,x,A\n1,y,A\n1,x,B\n2,x,B\n2,y,B\n2,y,A\n3,x,C\n3,y,C\n",
        "text,annotator,label\nOne,x,A\nOne,x,B\nOne,y,A\nOne,x,B\nOne,y,A;B\nTwo,x,C\nTwo,y,C\n",
        'item;x;y\n1;"B; A";A\n2;B;"A;B"\n3;C;C\n',
    ],
)
def test_a_table_gives_sets_in_cells_or_in_rows(text):
    found = read_ratings("t.csv", text.encode(), multiple=True).ratings
    expected = {"1x": "A; B", "1y": "A", "2x": "B", "2y": "A; B", "3x": "C", "3y": "C"}
    assert {each.item + each.annotator: each.label for each in found} == expected


def test_sets_that_were_not_announced_are_pointed_out():
    head = b"item,annotator,label\n"
    assert "--multiple" in read_ratings("t.csv", head + b"1,x,A; B\n").warnings[0]
    with pytest.raises(UserError, match=r"rows 2 and 3.*--multiple"):
        read_ratings("t.csv", head + b"1,x,A\n1,x,B\n")
    with pytest.raises(UserError, match="the same label twice"):
        read_ratings("t.csv", head + b"1,x,A\n1,x,A; B\n", multiple=True)


def test_published_figures_stay_with_their_own_labels():
    def shown(**changes):
        report = project_report(Snapshot(shipped_scheme("zones").model_copy(update=changes), []))
        parts = [report, *report["groupings"].values()]
        return [each["kappa"] for part in parts for each in part["published"]]

    zones = shipped_scheme("zones")
    assert shown() == shown(name="mine") == [0.71, 0.78]
    assert shown(labels=zones.labels[1:]) == shown(multiple=True) == shown(published=()) == []
    assert shown(groupings={"attribution": {"all": zones.names}}) == [0.71]
    for names, figures in ((zones.names, [0.71]), ([*zones.names, "X"], []), (["AIM", "OWN"], [])):
        report = table_report(table(x=names, y=names))
        assert [each["kappa"] for each in report["published"]] == figures
