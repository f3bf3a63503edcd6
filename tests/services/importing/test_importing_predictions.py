"""A named model's predictions, from a table."""

import csv
import json

import pytest
from openpyxl import load_workbook

from annotator.domain.evidence import Evidence
from annotator.domain.scope import Scope
from annotator.services.core.named_models import ensure_model
from annotator.services.core.people import list_people
from annotator.services.core.schemes import names_aside
from annotator.services.learner.named_models import list_models
from annotator.services.papers import mending
from annotator.services.schemes.putting_aside import put_aside
from annotator.services.study.scope import set_scope
from tests.support.label_sets import add_scheme
from tests.support.named_models import predicted, predictions
from tests.support.studies import bring_in_text, labelled, run


@pytest.fixture
def bring(project, paper, tmp_path):
    def table(text, *options, scheme="zones", model="gpt", status=0, name="table.csv"):
        (tmp_path / name).write_text(text, "utf-8")
        words = ["--scheme", scheme, "--model", model, "--json", *options]
        return json.loads(run(project, "import", tmp_path / name, *words, status=status).stdout)

    return table


def test_items_and_labels_are_enough_and_make_no_person_and_no_label(project, paper, bring):
    report = bring("item,label\nrobins/s1,background\nrobins/s2,\nrobins/s4,AIM\n")
    assert (report["predictions"], report["labels"], report["notes"]) == (2, 0, [])
    assert predicted(project, paper) == {"s1": "BACKGROUND", "s4": "AIM"}
    assert (list_people(project), labelled(project, paper).labels) == ([], ())

    bring("item,label\nrobins/s1,OWN\n", model="GPT")
    assert predicted(project, paper) == {"s1": "OWN", "s4": "AIM"}
    assert [(x.row.name, x.units, x.papers) for x in list_models(project, "zones")] == [
        ("gpt", 2, 1)
    ]


def test_they_bring_back_a_scheme_that_was_put_aside(project, bring):
    put_aside(project, ["zones"])
    bring("item,label\nrobins/s1,Maybe\n", status=1)
    assert names_aside(project) == {"zones"}
    [note] = bring("item,label\nrobins/s1,AIM\n")["notes"]
    assert "back in use" in note and not names_aside(project)


def test_confidence_and_evidence_as_people_write_them(project, paper, bring):
    report = bring(
        "Run of Monday\n\nItem;Prediction;Probability;Evidence\n"
        "robins/s1;OWN;0,85;\nrobins/s2;OWN;40 %;\nrobins/s3;CONTRAST;1e-2;Could NOT\n"
        "ROBINS/S4;AIM;NA;never said\nrobins/s5;OWN;0;\n"
    )
    found = predictions(project, paper)
    assert [each.confidence for each in found] == [0.85, 0.4, 0.01, None, 0]
    assert found[2].evidence == Evidence("could not", "s3", 12, 21)
    assert found[3].evidence == Evidence("never said")
    assert "evidence of 1 prediction is not in the paper" in report["notes"][0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("item,label\nrobins/s1,OWN\nrobins/s2,Maybe", "labels: “Maybe” (1). See row 3."),
        ("item,label\nrobins/s1,OWN\nrobins/s1,AIM", "rows 2 and 3 are about one sentence"),
        ("item,label\nrobins/s1,OWN; AIM", "takes one label a sentence, but row 2"),
        ("item,label,confidence\nrobins/s1,OWN,85", "row 2 has “85” under confidence"),
        ("item,label,score\nrobins/s1,OWN,-0.2", "row 2 has “-0.2” under score"),
        ("item,label,pred\nrobins/s1,OWN,AIM", "both “label” and “pred” hold labels"),
        (
            "item,label,model\nrobins/s1,OWN,a\nrobins/s1,OWN,b",
            "several annotators or models (a, b)",
        ),
        ("item,label\nowls/s1,OWN\nrobins/c1,OWN", "no row names a sentence of this project"),
        ("item,text,label\nrobins/s1,Another project's.,OWN", "no row names a sentence"),
        ("text,label\nSongbirds sing most around dawn.,OWN", "no “item” column"),
        ("item,verdict\nrobins/s1,OWN", "no “label” column"),
        ("item,label\nrobins/s1,", "no row with a label"),
    ],
)
def test_a_table_that_cannot_be_trusted_stores_nothing(project, bring, text, cause):
    [failure] = bring(text, status=1)["failures"]
    assert cause in failure["cause"]
    assert list_models(project, "zones") == []


def test_options_and_names_that_do_not_fit_are_refused(project, paper, tmp_path):
    (file := tmp_path / "table.csv").write_text("item,label\nrobins/s1,OWN\n", "utf-8")
    with project.database.write() as session:
        ensure_model(session, "zones", "asked", "language")
    for words, cause in [
        (["--model", "gpt"], "--scheme"),
        (["--model", "gpt", "--scheme", "zones", "--gold"], "neither final nor a person's"),
        (["--model", "Default", "--scheme", "zones"], "Annotator's own models"),
        (["--model", "learner with x", "--scheme", "zones"], "Annotator's own models"),
        (["--model", " ", "--scheme", "zones"], "A name needs"),
        (["--model", "asked", "--scheme", "zones"], "is a language model"),
        (["--model", "gpt", "--scheme", "zones", tmp_path], "cannot be read"),
    ]:
        assert cause in run(project, "import", file, *words, status=1).output


def test_what_is_left_out_is_said(project, lead, paper, bring):
    mending.mend(project, lead, paper, {"kind": "join", "sentence": "s7"})
    report = bring(
        "item,annotator,label\nrobins/s1,gpt,Goal\nrobins/s1,ann,OWN\nrobins/s2,GPT,??\n"
        "robins/s7,gpt,OWN\nowls/s1,gpt,OWN\n",
        *("--map", "Goal=AIM", "--map", "??="),
    )
    assert predicted(project, paper) == {"s1": "AIM"}
    others, unwanted, unmatched = report["notes"]
    assert "1 row by others" in others and "as you asked: 1 row" in unwanted
    assert "2 rows for which no sentence was found: robins/s7, owls/s1" in unmatched


def test_units_are_found_by_their_words(project, bring):
    twice = "Varga (2016) and Okafor (2019) saw owls."
    bring_in_text(project, "owls", [[twice, "It was dark.", twice]])
    bring(f"id,document,text,label\n1,owls.pdf,{twice},OWN\n2,owls,{twice.upper()},AIM\n")
    assert predicted(project, "owls") == {"s1": "OWN", "s3": "AIM"}
    rows = [f"owls,{twice},Okafor (2019),{label}" for label in ("PUse", "Weak")]
    bring("\n".join(["document,text,citation,label", *rows]), scheme="citations")
    assert predicted(project, "owls", "citations") == {"c2": "PUse", "c4": "Weak"}


def test_an_id_outranks_a_spoilt_text_but_not_another_units(project, paper, bring):
    spoilt = "robins/s2,varga ( 2016 ) recorded blackbirds under streÃ«t lamps .,OTHER"
    bring(f"item,text,label\n{spoilt}\nrobins/s3,Songbirds sing most around dawn.,OWN")
    assert predicted(project, paper) == {"s1": "OWN", "s2": "OTHER"}


def test_sets_stand_in_a_cell_a_list_or_a_row_each(project, paper, bring):
    add_scheme(project)
    rows = [
        {"item": "robins/s1", "label": "goal; gap"},
        {"item": "robins/s2", "label": ["Result", "Method"], "confidence": 0.5},
        {"item": "robins/s3", "label": "Aim", "confidence": 0.9, "evidence": "That survey"},
        {"item": "robins/s3", "label": "Gap", "confidence": 0.7, "evidence": "could not"},
    ]
    bring("\n".join(map(json.dumps, rows)), scheme="moves", name="table.jsonl")
    first, second, third = predictions(project, paper, "moves")
    assert (first.label, second.label, third.label) == ("Gap; Aim", "Method; Result", "Gap; Aim")
    assert (third.confidence, third.evidence.for_label("Gap").text) == (0.7, "could not")
    [failure] = bring("item,label\nrobins/s1,None; Aim", scheme="moves", status=1)["failures"]
    assert "None cannot stand beside" in failure["cause"]


def test_the_table_of_units_comes_back_filled_in(project, tmp_path):
    bring_in_text(project, "owls", [["=We saw Varga (2016).", "Okafor (2019) too."], ["Later."]])
    set_scope(project, "zones", Scope(sections=("Introduction",)))
    run(project, "model", "units", "--scheme", "zones", "-o", table := tmp_path / "units.csv")
    with table.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    with table.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(row | {"label": "OWN"} for row in rows)
    said = run(project, "import", table, "--scheme", "zones", "--model", "gpt").output
    assert said == "Stored 2 predictions of gpt.\n"

    run(project, "model", "units", "--scheme", "citations", "-o", book := tmp_path / "units.xlsx")
    sheet = load_workbook(book).active
    for row in (2, 3):
        sheet.cell(row, [cell.value for cell in sheet[1]].index("label") + 1, "PUse")
    sheet.parent.save(book)
    run(project, "import", book, "--scheme", "citations", "--model", "gpt")
    assert predicted(project, "owls", "citations") == {"c1": "PUse", "c2": "PUse"}


def test_a_citation_is_found_after_its_sentence_was_split(project, lead, bring):
    text = "Varga (2016) saw owls, and then a long and very dark night fell over all the hills."
    owls = bring_in_text(project, "owls", [[text]])
    mending.mend(project, lead, owls, {"kind": "split", "sentence": "s1", "at": text.index("and")})
    table = f'item,text,label\nowls/c1,"{text}",Weak\n'
    assert bring(table, scheme="citations")["predictions"] == 1


def test_a_pdf_is_named_as_one(bring):
    [failure] = bring("%PDF-1.7\n", name="paper.pdf", status=1)["failures"]
    assert "it is a PDF" in failure["cause"]
