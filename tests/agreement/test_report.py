from dataclasses import replace
from datetime import UTC, date, datetime

import pytest

from annotator.agreement import wording
from annotator.agreement.display.digest import digest
from annotator.agreement.display.downloads import table_csv
from annotator.agreement.display.page import report_file
from annotator.agreement.filters import Filters
from annotator.agreement.report import project_report, table_report
from annotator.domain.errors import UserError
from annotator.domain.evidence import Evidence
from annotator.domain.label import Gold
from annotator.domain.rating import Rating, RatingTable
from annotator.domain.wording import decimal, percent
from tests.support.agreement.studies import labels, paper, snapshot, table

BY_HAND = pytest.approx(7 / 15)  # of AABB against AAAB
BLIND = (labels("x", "AABB"), labels("y", "AAAB"))


def report_of(*papers, **options):
    return project_report(snapshot(*papers), **options)


def left_out(report):
    return {each["kind"]: each["labels"] for each in report["left_out"]}


def on(day, month=3):
    return datetime(2025, month, day, 12, tzinfo=UTC)


def test_the_headline_is_blind_first_round_corpus_labels_and_the_rest_is_accounted_for():
    others = (labels("z", "DD", blind=False), labels("x", "CCC", round=2), labels("w", "....A"))
    report = report_of(
        paper("corpus", *BLIND, *others),
        paper("pilot", labels("x", "AB"), labels("y", "AB"), purpose="pilot"),
        paper("practice", *BLIND, purpose="practice"),
        paper("training", labels("x", "A"), purpose="training"),
    )
    assert report["fleiss_kappa"]["value"] == BY_HAND
    assert report["independent"]
    assert report["statement"] == "K = .47 (n = 4, N = 4, k = 2)"
    assert left_out(report) == {
        "practice": 8,
        "training": 1,
        "on_pilot": 4,
        "later_round": 3,
        "not_blind": 2,
        "alone": 1,
    }
    assert report["pilot"]["fleiss_kappa"]["value"] == 1
    assert [(each["kappa"], each["source"]) for each in report["published"]] == [(0.71, "A study")]
    assert report["labels"]["D"]["fleiss_kappa"]["reason"] == "Nobody gave this label."


def test_a_label_changed_after_looking_counts_as_it_stood():
    now = labels("y", "AA.B") + labels("y", "..B.", blind=False)
    report = report_of(paper("p", BLIND[0], now, superseded=labels("y", "..A.")))
    assert report["fleiss_kappa"]["value"] == BY_HAND
    assert left_out(report) == {"revised": 1}
    assert report["assistance"] is None


def test_adjudication_changes_nothing():
    decided = paper("p", *BLIND, decisions=(Gold("s3", "A", "adjudicated"),))
    assert report_of(decided) == report_of(paper("p", *BLIND))


def test_without_blind_overlap_the_figure_is_marked_as_not_independent():
    report = report_of(paper("p", BLIND[0], labels("y", "AAAB", blind=False)))
    assert report["fleiss_kappa"]["value"] == BY_HAND
    assert report["independent"] is report["groupings"]["halves"]["independent"] is False
    assert report["warnings"][0].startswith("Not known to be independent")


def test_a_table_is_independent_only_where_it_says_blind():
    plain = table(x="AABB", y="AAAB", z="CCCC")
    assert not table_report(plain)["independent"]
    assert table_report(plain)["assistance"] is None
    marked = tuple(replace(each, blind=each.annotator != "z") for each in plain.ratings)
    report = table_report(RatingTable(marked, warnings=("NA is a label.",)))
    assert report["independent"]
    assert report["fleiss_kappa"]["value"] == BY_HAND
    assert "NA is a label." in report["warnings"]


def test_work_not_handed_in_counts_and_is_declared():
    report = report_of(paper("p", BLIND[0], labels("y", "AAAB", handed_in=False)))
    assert (report["fleiss_kappa"]["value"], report["used"]["not_handed_in"]) == (BY_HAND, 4)
    assert any("4 labels not yet handed in" in each for each in report["warnings"])


def test_a_lone_annotator_is_pointed_to_stability():
    assert "only stability" in report_of(paper("p", BLIND[0]))["meaning"]


@pytest.mark.parametrize(
    ("filters", "items", "used"),
    [
        (Filters(annotators=("x", "z")), 6, 12),
        (Filters(papers=("two",)), 4, 8),
        (Filters(sections=("2 methods",)), 6, 16),
        (Filters(sections=("Data",)), 2, 6),
        (Filters(since=date(2025, 3, 2)), 6, 12),
        (Filters(until=date(2025, 3, 2)), 6, 12),
        (Filters(metadata={"venue": "acl"}), 4, 8),
        (Filters(metadata={"venue": "none such"}), 0, 0),
        (Filters(with_pilot=True), 14, 34),
    ],
)
def test_a_filtered_figure_carries_the_unfiltered_one(filters, items, used):
    dated = [labels(name, "AABBCC", at=on(day)) for day, name in enumerate("xyz", 1)]
    papers = [
        paper("one", *dated),
        paper("two", *BLIND, metadata={"venue": "ACL"}),
        paper("pilot", *BLIND, purpose="pilot"),
    ]
    report = report_of(*papers, filters=filters)
    assert (report["items"], report["used"]["labels"]) == (items, used)
    assert used + sum(left_out(report).values()) == 34
    assert report["unfiltered"] == report_of(*papers)
    assert (report["meaning"] == "No sentence has two labels that pass the filters.") == (not items)


def test_there_is_a_choice_of_whatever_can_be_filtered_by():
    given = paper("p", labels("y", "A.A"), labels("x", "A"), metadata={"venue": "ACL"})
    assert report_of(given)["choices"] == {
        "annotators": ["x", "y"],
        "papers": {"p": ""},
        "sections": ["Introduction", "Methods"],
        "metadata": {"venue": ["ACL"]},
        "dated": False,
    }


def test_values_that_differ_in_letter_case_are_one_choice():
    spelt = ("law", "Law", "Law")
    papers = [paper(f"p{n}", *BLIND, metadata={"field": each}) for n, each in enumerate(spelt)]
    assert report_of(*papers)["choices"]["metadata"] == {"field": ["Law"]}
    assert report_of(*papers, filters=Filters(metadata={"field": "Law"}))["papers"] == 3


def test_a_filter_never_brings_assisted_labels_in():
    given = paper("p", *BLIND, labels("z", "AABB", blind=False))
    assert report_of(given, filters=Filters(annotators=("x", "z")))["items"] == 0


def test_misspelt_names_are_refused():
    with pytest.raises(UserError, match="Did you mean “smith2020”"):
        report_of(paper("smith2020", *BLIND), filters=Filters(papers=("smith202",)))
    with pytest.raises(UserError, match="Did you mean “halves”"):
        report_of(grouping="halfs")


def test_a_grouping_merges_labels_and_keeps_the_plain_figure():
    given = paper("p", labels("x", "ABCD"), labels("y", "BABC"))
    report = report_of(given, grouping="halves")
    assert report["fleiss_kappa"]["value"] == BY_HAND
    assert list(report["labels"]) == ["early", "late"]
    assert report["unfiltered"]["observed"]["value"] == 0
    assert report["unfiltered"]["groupings"]["halves"]["fleiss_kappa"]["value"] == BY_HAND


def test_agreement_over_time_and_by_guideline_version():
    def work(name, first, second):
        return paper(name, labels("x", first[0], **first[1]), labels("y", second[0], **second[1]))

    early, late = {"at": on(3), "guideline": 1}, {"at": on(16, 4), "guideline": 2}
    report = report_of(
        work("p", ("AABB", early), ("AAAB", early)),
        work("q", ("AB", early), ("AB", late)),
        work("r", ("CD", late), ("DC", late)),
    )
    periods = [(each["period"], each["observed"]["value"]) for each in report["by_period"]]
    assert periods == [("week of 2025-03-03", 0.75), ("week of 2025-04-14", 0.5)]
    versions = {each["guideline"]: each["fleiss_kappa"]["value"] for each in report["by_guideline"]}
    assert versions == {"1": BY_HAND, "2": -1, "mixed": 1}


def test_stability_sets_each_person_against_their_own_first_round():
    report = report_of(
        paper(
            "p",
            labels("x", "AABB", at=on(1)),
            labels("x", "AAABC", round=2, at=on(12, 4)),
            labels("y", "CD"),
            labels("y", "CD", round=2),
        )
    )
    x, y = report["stability"]["annotators"]
    assert (x["annotator"], x["fleiss_kappa"]["value"], x["days_apart"]) == ("x", BY_HAND, 42)
    assert (y["fleiss_kappa"]["value"], y["days_apart"]) == (1, None)
    assert report["stability"]["observed"]["value"] == pytest.approx(5 / 6)
    assert report["observed"]["value"] == 0


def test_a_tables_later_rounds_count_only_for_stability():
    again = tuple(Rating(f"i{n}", "x", label, round=2) for n, label in enumerate("AAAB"))
    report = table_report(RatingTable(table(x="AABB", y="AABB").ratings + again))
    assert report["fleiss_kappa"]["value"] == 1
    assert report["stability"]["fleiss_kappa"]["value"] == BY_HAND
    assert not report["stability"]["independent"]


def test_blind_and_assisted_work_are_compared():
    assisted = tuple(
        replace(label, shown=shown)
        for label, shown in zip(
            labels("z", "AAABCC", blind=False, seconds=2), "AAADCC", strict=True
        )
    )
    gold = (Gold("s5", "D", "adjudicated"),)
    given = paper("p", labels("x", "AABB", seconds=5), assisted, decisions=gold)
    found = report_of(given)["assistance"]
    assert found["mixed"]["fleiss_kappa"]["value"] == BY_HAND
    assert found["assisted"]["fleiss_kappa"]["value"] is None
    assert [found["seconds"][key]["median"] for key in ("blind", "assisted")] == [5, 2]
    on_page = digest(report_of(given)).folds["The effect of suggestions"]
    said = [f"{x.title} {x.answer} {x.help} {[row[0].text for row in x.rows]}" for x in on_page]
    assert "5.0 seconds blind and 2.0 seconds with suggestions" in said[1]
    assert not any(word in each.lower() for each in said for word in ("assisted", "gold"))
    assert "One blind, one with suggestions" in report_file(report_of(given), "t")
    as_csv = [table_csv(each, report_of(given)).decode() for each in on_page]
    assert "\nBlind with assisted," in as_csv[0] and "\nAssisted," in as_csv[1]
    # Wrong on s3 and s4 by the blind label and on s5 by gold; s4's was corrected; s6 is unknown.
    assert found["suggestions"] == {
        "shown": 6,
        "accepted": 5,
        "checked": 5,
        "wrong": 3,
        "wrong_accepted": 2,
        "wrong_accepted_share": {"value": pytest.approx(2 / 3)},
    }


def test_blind_against_assisted_ignores_pairs_of_one_kind():
    given = paper("p", labels("x", "AB"), labels("y", "AB"), labels("z", "BA", blind=False))
    assert report_of(given)["assistance"]["mixed"]["observed"]["value"] == 0


@pytest.mark.parametrize(
    ("theirs", "overlap"),
    [
        (Evidence("says so", "s1", 16, 23), 1),
        (Evidence("p says", "s1", 14, 20), 0.5),
        (Evidence("says so", "s2", 16, 23), 0),
        (Evidence("Says  so!"), 1),
    ],
)
def test_evidence_is_compared_where_labels_agree(theirs, overlap):
    ours = labels("x", "AA", evidence=Evidence("says so", "s1", 16, 23))
    found = report_of(paper("p", ours, labels("y", "AB", evidence=theirs)))["evidence"]
    assert (found["pairs"], found["labels"]["A"]["mean_overlap"]) == (1, overlap)


def test_words_never_contradict_the_printed_figure():
    assert [decimal(each) for each in (-0.001, -0.25, 0.796, 1)] == [
        ".00",
        "−.25",
        ".80",
        "1.00",
    ]
    assert [wording.reading(each) for each in (0.796, 0.69, 0.66)] == [
        "reliable",
        "marginal",
        "low",
    ]
    assert [percent(each) for each in (0, 0.001, 0.999, 1)] == ["0%", "<1%", ">99%", "100%"]
