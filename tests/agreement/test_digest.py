import lxml.html
import pytest
from markupsafe import Markup

from annotator.agreement import wording
from annotator.agreement.display.digest import digest, screen_tables
from annotator.agreement.display.page import report_body, report_file
from annotator.agreement.report import table_report
from annotator.results.model_comparison import Comparison
from tests.support.agreement.studies import table


@pytest.fixture
def small():
    """Two papers, one of them agreed on and one not."""
    return table_report(table(per_paper=6, x="AABBCCAABBCC", y="AABBCCBBAACA"))


def page_of(report, opened=""):
    body = report_body(
        report,
        link=lambda selection: "+".join(selection.labels),
        download=lambda key, kind: key,
        paged=lambda key, rows: (rows, Markup()),
        is_open=lambda key: key == opened,
    )
    return lxml.html.fromstring(body)


def test_too_few_papers_is_said_once_and_the_downloads_keep_the_interval(small):
    page = page_of(small).text_content()
    assert page.count("too few papers for an interval") == 1
    assert "−1.00" not in page
    assert "95%" not in page
    assert not any("95% interval" in each.columns for each in screen_tables(small))
    assert "−1.00 to 1.00" in report_file(small, "t")
    assert small["fleiss_kappa"]["interval"][0] < -1


def test_papers_that_are_alike_give_no_interval_in_words():
    report = table_report(table(per_paper=6, x="AABBCC" * 2, y="AABBCA" * 2))
    figure = report["fleiss_kappa"]
    assert figure["interval"] == pytest.approx([figure["value"]] * 2)
    assert wording.interval(figure) == ""
    page = page_of(report).text_content()
    assert "There is no interval, as leaving out any paper" in page
    assert wording.span(*figure["interval"]) not in page


def test_the_page_opens_with_the_weak_labels_and_the_costliest_confusion(small):
    page = page_of(small)
    assert page.xpath("//section[not(ancestor::details)]/@id") == ["weak", "costliest"]
    assert page.xpath("//*[@id='weak']//a/@href") == ["A", "B"]  # C has K = .80
    assert page.xpath("//*[@id='costliest']//a/@href") == ["A+B"]
    assert not page.xpath("//details[@open]")
    assert page_of(small, "papers").xpath("//details[@open]/section/@id") == ["papers"]


def test_what_repeats_the_headline_is_only_in_files():
    report = table_report(table(per_paper=4, x="AABB", y="AAAB"))
    shown = {each.key for inside in digest(report).folds.values() for each in inside}
    assert {each.key for each in screen_tables(report)} - shown == {"annotators", "papers"}
    assert 'id="annotators"' in report_file(report, "t")
    assert page_of(report).xpath("//a[@aria-label='Each paper as CSV']/@href") == ["papers"]


def test_one_label_may_have_too_wide_an_interval_beside_a_headline_that_has_one():
    agreed = "AABB" * 12 + "CAAB"
    report = table_report(table(per_paper=4, x=agreed + "CAAB", y=agreed + "AAAB"))
    labels = next(each for each in screen_tables(report) if each.key == "labels")
    place = labels.columns.index("95% interval")
    assert [row[0].text for row in labels.rows if row[place].text == "too wide"] == ["C"]


@pytest.mark.parametrize(
    ("ends", "printed"),
    [([-3, 4], ""), ([0, 0.8], ""), ([0.01, 1.2], ".01 to 1.00"), ([-0.2, 0.6], "−.20 to .60")],
)
def test_an_interval_from_guessing_to_reliable_is_not_printed(ends, printed):
    assert wording.interval({"value": 0.4, "interval": ends}) == printed


def test_the_comparison_of_models_prints_no_empty_interval():
    entry = {"name": "mine", "units": 34, "papers": 2, "missing": 0, "together": True}
    entry |= {"model": {"value": 0.5}, "people": {"value": 0.6}}
    entry |= {"difference": {"value": -0.1, "interval": [-2.6, 2.4]}}
    comparison = Comparison({"models": [entry], "paired": True, "units": 34}, "sentence", False)
    assert comparison.answer.endswith("its interval is too wide to tell.")
    assert [cell.text for cell in comparison.table().rows[0][-2:]] == [
        "too wide",
        "Too early to tell",
    ]
