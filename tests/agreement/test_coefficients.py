import json
import math
import random
from dataclasses import replace
from itertools import combinations

import krippendorff
import numpy as np
import pytest
from hypothesis import assume, given, settings
from scipy.stats import t
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from annotator.agreement.report import table_report
from annotator.domain.errors import UserError
from annotator.domain.rating import Rating, RatingTable
from annotator.importers.ratings import read_ratings
from tests.support.agreement.studies import grids, table
from tests.support.corpora import corpus

COEFFICIENTS = ["observed", "fleiss_kappa", "krippendorff_alpha", "gwet_ac1"]
seeded = settings(derandomize=True, max_examples=30, deadline=None)
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def close(value):
    return None if value is None else pytest.approx(value, abs=1e-9)


def kappa(grid):
    return table_report(table(**grid))["fleiss_kappa"]["value"]


def test_a_table_worked_by_hand():
    # Agreement on 3 of 4. A has 5 of 8 labels, so Fleiss' chance is 34/64; Cohen's is 1/2.
    report = table_report(table(x="AABB", y="AAAB"))
    assert report["observed"]["value"] == 0.75
    assert report["fleiss_kappa"]["value"] == close(7 / 15)
    assert report["krippendorff_alpha"]["value"] == close(8 / 15)
    assert report["gwet_ac1"]["value"] == close(9 / 17)
    assert report["pairs"][0]["cohen_kappa"]["value"] == close(1 / 2)
    assert report["statement"] == "K = .47 (n = 2, N = 4, k = 2)"
    assert report["confusion"]["items"] == [[2, 1], [1, 1]]
    assert report["labels"]["A"]["count"] == 5


def test_uneven_overlap_weighs_items_equally_and_drops_lone_labels():
    # Items AAB, AA and BB: observed (1/3 + 1 + 1)/3 = 7/9; A's prevalence 5/9; chance 41/81.
    report = table_report(table(x="AABC", y="AAB.", z="B..."))
    assert report["fleiss_kappa"]["value"] == close((7 / 9 - 41 / 81) / (1 - 41 / 81))
    assert [(each["kind"], each["labels"]) for each in report["left_out"]] == [("alone", 1)]
    assert report["categories"] == 2


def test_every_published_value_is_matched():
    for name, expected in json.loads(corpus("agreement", "expected.json").read_bytes()).items():
        report = table_report(read_ratings(name, corpus("agreement", name).read_bytes()))
        assert (report["items"], report["papers"]) == (expected["items"], expected.get("papers", 0))
        for key in COEFFICIENTS:
            assert report[key]["value"] == close(expected[key]), (name, key)
        by_label = {
            label: each["fleiss_kappa"]["value"] for label, each in report["labels"].items()
        }
        assert by_label == close(expected["fleiss_kappa_by_label"])
        pairs = {(pair["a"], pair["b"]): pair for pair in report["pairs"]}
        for pair in expected.get("pairs", []):
            ours = pairs[pair["a"], pair["b"]]
            assert ours["items"] == pair["items"]
            assert ours["cohen_kappa"]["value"] == close(pair["cohen_kappa"])
        if interval := expected.get("fleiss_kappa_interval"):
            assert report["fleiss_kappa"]["interval"] == pytest.approx(interval, abs=1e-6)


@seeded
@given(grids(letters="ABCD"))
def test_complete_tables_agree_with_statsmodels(grid):
    assume(len(set("".join(grid.values()))) > 1)
    counts, _ = aggregate_raters(np.array([list(row) for row in grid.values()]).T)
    assert kappa(grid) == close(fleiss_kappa(counts))


@seeded
@given(grids())
def test_each_pair_agrees_with_scikit_learn_on_the_items_that_both_labelled(grid):
    pairs = {(pair["a"], pair["b"]): pair for pair in table_report(table(**grid))["pairs"]}
    for a, b in combinations(grid, 2):
        both = [pair for pair in zip(grid[a], grid[b], strict=True) if "." not in pair]
        if not both:
            assert (a, b) not in pairs
        elif len({label for pair in both for label in pair}) == 1:
            assert "one label" in pairs[a, b]["cohen_kappa"]["reason"]
        else:
            expected = cohen_kappa_score(*zip(*both, strict=True))
            assert pairs[a, b]["cohen_kappa"]["value"] == close(expected)


@seeded
@given(grids())
def test_order_and_names_do_not_matter(grid):
    ratings = list(table(per_paper=3, **grid).ratings)
    before = table_report(RatingTable(tuple(ratings)))
    random.Random(1).shuffle(ratings)
    names = dict(zip("ABCD", ["nan", "10", "é", "9"], strict=True))
    renamed = [
        replace(each, label=names[each.label], annotator=str(9 - int(each.annotator[1])))
        for each in ratings
    ]
    after = table_report(RatingTable(tuple(renamed)))
    json.dumps(after, allow_nan=False)
    for key in COEFFICIENTS:
        assert after[key]["value"] == close(before[key]["value"])
        assert after[key].get("interval") == close(before[key].get("interval"))


@seeded
@given(grids(letters="ABCABC."))
def test_intervals_are_the_jackknife_over_papers(grid):
    whole = table(per_paper=3, **grid)
    report = table_report(whole)
    rest = [
        table_report(RatingTable(tuple(r for r in whole.ratings if r.document != each["paper"])))
        for each in report["by_paper"]
    ]
    assume(len(rest) > 1 and all(each["categories"] == report["categories"] > 1 for each in rest))
    readers = [lambda each, key=key: each[key] for key in COEFFICIENTS]
    label = report["confusion"]["labels"][0]
    for read in [*readers, lambda each: each["labels"][label]["fleiss_kappa"]]:
        values, n = np.array([read(each)["value"] for each in rest]), len(rest)
        margin = t.ppf(0.975, n - 1) * math.sqrt((n - 1) / n * sum((values - values.mean()) ** 2))
        value = read(report)["value"]
        assert read(report)["interval"] == close([value - margin, value + margin])


@seeded
@given(grids())
def test_short_cuts_equal_computing_again(grid):
    def relabelled(change):
        return {name: "".join(map(change, row)) for name, row in grid.items()}

    report = table_report(table(per_paper=4, **grid))
    for name, entry in report["by_annotator"].items():
        others = {other: row for other, row in grid.items() if other != name}
        assert entry["fleiss_kappa_without"]["value"] == close(kappa(others))
    for merge in report["merges"]:
        first, second = merge["labels"]
        merged = {name: row.replace(first, second) for name, row in grid.items()}
        assert merge["fleiss_kappa"]["value"] == close(kappa(merged))
    for label, entry in report["labels"].items():
        rest = relabelled(lambda letter, label=label: letter if letter in (label, ".") else "X")
        assert entry["fleiss_kappa"]["value"] == close(kappa(rest))
    for entry in report["by_paper"]:
        start = 4 * int(entry["paper"][1:])
        part = {name: row[start : start + 4] for name, row in grid.items()}
        assert entry["fleiss_kappa"]["value"] == close(kappa(part))


@seeded
@given(grids(annotators=(2, 2)))
def test_against_a_single_other_is_cohens_kappa(grid):
    report = table_report(table(**grid))
    for entry in report["by_annotator"].values():
        expected = report["pairs"][0]["cohen_kappa"]["value"]
        assert entry["kappa_with_others"]["value"] == close(expected)


def test_use_of_a_label_is_set_beside_the_others_on_the_same_items():
    use = table_report(table(x="AA..", y="ABBB", z="CBBB"))["by_annotator"]["x"]["use"]
    assert use["A"] == {"count": 2, "share": 1, "others_share": 0.25}
    assert use["B"] == {"count": 0, "share": 0, "others_share": 0.5}


def test_alpha_past_the_librarys_size_equals_the_librarys():
    draw = np.random.default_rng(0)
    truth = draw.integers(3, size=60_000)
    data = np.where(draw.random((3, 60_000)) < 0.7, truth, draw.integers(3, size=(3, 60_000)))
    data = np.where(draw.random(data.shape) < 0.1, np.nan, data)
    grid = {
        f"r{n}": [".ABC"[v] for v in np.nan_to_num(row + 1).astype(int)]
        for n, row in enumerate(data)
    }
    alpha = table_report(table(**grid))["krippendorff_alpha"]
    assert alpha["computed_by"] == "sums over papers"
    assert alpha["value"] == close(krippendorff.alpha(data, level_of_measurement="nominal"))
    small = table_report(table(x="AB", y="AB"))["krippendorff_alpha"]
    assert small["computed_by"].startswith("krippendorff ")


@pytest.mark.parametrize(
    ("grid", "reason"),
    [
        ({}, "two people"),
        ({"x": "AB"}, "two people"),
        ({"x": "AB..", "y": "..AB"}, "two people"),
        ({"x": "AAB", "y": "AA."}, "one label"),
    ],
)
def test_undefined_cases_give_their_reason(grid, reason):
    report = table_report(table(**grid))
    for key in COEFFICIENTS[1:]:
        assert report[key]["value"] is None
        assert reason in report[key]["reason"]
    assert report["statement"] == "K is undefined"


def test_one_paper_gives_no_interval_and_few_give_a_warning():
    report = table_report(table(per_paper=9, x="AABB", y="AAAB"))
    assert report["fleiss_kappa"]["interval"] is None
    assert "two or more papers" in report["meaning"]
    assert any("only 1 paper." in warning for warning in report["warnings"])
    ten = table_report(table(per_paper=2, x="AB" * 10, y="AB" * 10))
    assert not any("papers" in warning or "only" in warning for warning in ten["warnings"])


def test_without_papers_items_are_left_out_and_it_says_so():
    report = table_report(table(x="AABBA", y="AAABB"))
    by_item = table_report(table(per_paper=1, x="AABBA", y="AAABB"))
    assert report["fleiss_kappa"]["interval"] == close(by_item["fleiss_kappa"]["interval"])
    assert any("one item at a time" in warning for warning in report["warnings"])


def test_rare_labels_carry_a_warning():
    found = table_report(table(per_paper=5, x="A" * 40 + "B", y="A" * 40 + "B"))["labels"]
    assert "warning" not in found["A"]
    assert "Too few" in found["B"]["warning"]
    assert found["B"]["fleiss_kappa"]["interval"] is None


def test_a_crowd_is_counted_whole_but_listed_in_part():
    crowd = {f"r{number}": "AB" if number % 4 else "BB" for number in range(2100)}
    report = table_report(table(**crowd))
    assert (report["annotators"], len(report["by_annotator"])) == (2100, 2000)
    assert len(report["pairs"]) + report["pairs_not_shown"] == math.comb(2000, 2)
    agreeing = (math.comb(1575, 2) + math.comb(525, 2)) / math.comb(2100, 2)
    assert report["observed"]["value"] == close((agreeing + 1) / 2)


def test_free_text_for_labels_is_refused():
    ratings = tuple(Rating(str(n // 2), str(n % 2), f"remark {n}") for n in range(1001))
    with pytest.raises(UserError, match="1,001 different labels"):
        table_report(RatingTable(ratings))
