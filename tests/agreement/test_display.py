import csv
import io
from dataclasses import replace

import lxml.html
import pytest
from hypothesis import given, settings

from annotator.agreement.display.downloads import table_csv, table_latex
from annotator.agreement.display.page import report_file
from annotator.agreement.display.tables import tables
from annotator.agreement.filters import Filters
from annotator.agreement.report import table_report
from annotator.domain.rating import RatingTable
from tests.support.agreement.studies import grids, table

AWKWARD = {"A": "=SUM(A1)", "B": r"[x] 50% \input{a} & <script>b_c</script>"}


def named(report, key):
    return next(each for each in tables(report) if each.key == key)


def rows_of(report, key):
    text = table_csv(named(report, key), report).decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text)))


@pytest.fixture
def awkward():
    ratings = table(x="AABB", y="AAAB").ratings
    return table_report(RatingTable(tuple(replace(r, label=AWKWARD[r.label]) for r in ratings)))


def test_csv_has_exact_numbers_and_no_formulas(awkward):
    first = rows_of(awkward, "labels")[0]
    assert first["Label"] == "'=SUM(A1)"
    assert float(first["K"]) == pytest.approx(7 / 15)
    assert float(first["95% from"]) < 7 / 15 < float(first["95% to"])
    assert first["Caveats"] == "Not known to be independent."
    assert "'=SUM(A1)" in rows_of(awkward, "confusion")[0]


def test_latex_keeps_labels_as_text(awkward):
    latex = table_latex(named(awkward, "labels"), awkward)
    assert r"{}[x] 50\% {\textbackslash}input\{a\} \& " in latex
    assert r"b\_c" in latex
    assert r"\caption{Each label. Not known to be independent.}" in latex


def test_the_html_file_keeps_labels_as_text_and_needs_nothing_else(awkward):
    page = lxml.html.fromstring(report_file(awkward, "<i>mine</i>"))
    assert AWKWARD["B"] in page.text_content()
    assert page.findtext(".//h1") == "<i>mine</i>"
    assert not page.xpath("//script | //link | //@src | //@href[not(starts-with(., '#'))]")
    assert page.xpath("//svg//circle")
    assert "K = .47 (n = 2, N = 4, k = 2)" in page.get_element_by_id("statement").text_content()


def test_a_filtered_table_carries_the_unfiltered_figure():
    report = table_report(table(x="AABB", y="AAAB", z="AABB"), filters=Filters(("x", "z")))
    kappa = rows_of(report, "coefficients")[1]
    assert float(kappa["Value"]) == 1
    assert float(kappa["Unfiltered"]) == pytest.approx(23 / 35)
    assert "annotators: x, z. Unfiltered: K = .66" in kappa["Caveats"]


@settings(derandomize=True, max_examples=40, deadline=None)
@given(grids(letters="AAB..", annotators=(1, 3)))
def test_any_report_can_be_drawn(grid):
    report = table_report(table(per_paper=4, **grid))
    assert "nan" not in lxml.html.fromstring(report_file(report, "t")).body.text_content().split()
    for each in tables(report):
        assert all(None not in [*row, *row.values()] for row in rows_of(report, each.key))
        assert table_latex(each, report).count(r"\\") == len(each.rows) + 1
