import random
from datetime import UTC, datetime

from annotator.agreement.display.tables import tables
from annotator.agreement.filters import Filters, Selection
from annotator.agreement.report import study_report
from annotator.agreement.study import project_study, table_study
from annotator.agreement.units import units_behind
from annotator.domain.evidence import Evidence
from annotator.domain.label import Gold
from tests.support.agreement.studies import labels, paper, snapshot, table


def varied_study():
    draw = random.Random(3)

    def work(name, **fields):
        letters = "".join(draw.choices("AABC.", k=6))
        at = datetime(2025, 3, draw.randint(1, 3), tzinfo=UTC)
        return labels(name, letters, at=at, guideline=draw.randint(1, 2), **fields)

    papers = [
        paper(
            f"p{number}",
            *(work(name, evidence=Evidence("says")) for name in draw.sample("wxy", 2)),
            work("z", blind=False, shown="A"),
            work("v", blind=False) if number % 2 else (),
            work("x", round=2),
            decisions=(Gold("s1", "D", "adjudicated"),),
            purpose="corpus" if number else "pilot",
        )
        for number in range(6)
    ]
    return project_study(snapshot(*papers))


def test_every_count_of_sentences_opens_that_many():
    study, checked = varied_study(), set()
    for options in ({}, {"grouping": "halves", "filters": Filters(sections=("Methods",))}):
        for each in tables(study_report(study, **options)):
            for row in each.rows:
                for column, cell in zip(each.columns, row, strict=True):
                    if cell.behind is None:
                        continue
                    total = units_behind(study, cell.behind, **options)["total"]
                    counts = each.key in ("confusion", "suggestions", "evidence")
                    if (counts and cell.text.isdigit()) or column in ("Sentences", "Disagreements"):
                        assert (total,) == cell.values, (each.key, row[0].text, column)
                        checked.add(each.key)
    assert checked == {
        *("labels", "confusion", "merges", "pairs", "annotators", "papers", "time", "guidelines"),
        *("evidence", "stability", "assistance", "suggestions", "pilot"),
    }


def test_a_cell_opens_its_sentences_with_everyones_labels():
    study = project_study(snapshot(paper("p", labels("y", "AAAB"), labels("x", "AABB"))))
    (unit,) = units_behind(study, Selection(labels=("B", "A")))["units"]
    assert (unit["id"], unit["section"]) == ("p/s3", "Methods")
    assert unit["text"] == "Sentence 3 of p says so."
    given = [(each["annotator"], each["label"]) for each in unit["labels"]]
    assert given == [("x", "B"), ("y", "A")]


def test_a_pairs_disagreements_are_its_own():
    study = table_study(table(x="AAB", y="ABB", z="CBB"))
    found = units_behind(study, Selection(annotators=("x", "y"), differing=True))
    assert [unit["id"] for unit in found["units"]] == ["i1"]


def test_labels_that_were_left_out_open_too():
    study = project_study(snapshot(paper("p", labels("x", "AAB"), labels("y", "AA.C"))))
    assert [unit["id"] for unit in units_behind(study, Selection("alone"))["units"]] == [
        "p/s3",
        "p/s4",
    ]
    assert units_behind(study, Selection("not_blind"))["total"] == 0


def test_long_lists_come_in_pages():
    study = table_study(table(x="A" * 120, y="B" * 120))
    last = units_behind(study, Selection(), page=99)
    assert (last["total"], last["page"], last["pages"], len(last["units"])) == (120, 3, 3, 20)
