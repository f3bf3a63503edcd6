import io
import json

import pytest
from openpyxl import Workbook

from annotator.domain.errors import UserError
from annotator.domain.rating import Rating
from annotator.importers.ratings import read_ratings
from tests.support.corpora import corpus

LONG = "item,annotator,label\ni1,Zoë,AIM\ni1,bob,OWN\ni2,Zoë,0\ni2,bob,0\ni3,bob,AIM\n"
RATINGS = {tuple(line.split(",")) for line in LONG.splitlines()[1:]}


def triples(text, name="t.csv"):
    table = read_ratings(name, text.encode() if isinstance(text, str) else text)
    return {(each.item, each.annotator, each.label) for each in table.ratings}


@pytest.mark.parametrize(
    "saved",
    [
        LONG.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
        LONG.replace(",", "\t").encode("utf-16"),
        LONG.replace(",", ", ").encode("utf-8-sig"),
        "sep=;\n" + LONG.replace(",", ";"),
        "Our labels, March\n,,\n" + LONG.replace("item,annotator", "Item,Coder") + ",,\n",
        LONG + "item,annotator,label\ni3,Zoë,\n",
        "sentence no,Zoë,bob\ni1,AIM,OWN\ni2,0,0\ni3,,AIM\n",
        "Pilot study\n,Zoë,bob\ni1,AIM,OWN\ni2,0,0.0\ni3,,AIM\n",
        "Zoë,name,bob,checked\nAIM,i1,OWN,yes\n0,i2,0,yes\n,i3,AIM,yes\n",
        ",item,Zoë,bob,gold\n0,i1,AIM,OWN,AIM\n1,i2,0,0,0\n2,i3,,AIM,AIM\n",
    ],
)
def test_a_table_as_people_save_it_gives_the_clean_ones_labels(saved):
    assert triples(saved) == RATINGS


def test_a_workbook_is_read_from_the_sheet_with_the_labels():
    book, saved = Workbook(), io.BytesIO()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Labels")
    for line in LONG.splitlines():
        sheet.append([0.0 if cell == "0" else cell for cell in line.split(",")])
    book.save(saved)
    assert triples(saved.getvalue(), "t.xlsx") == RATINGS


def test_our_own_export_keeps_round_blindness_and_text():
    row = {"item": "p/s1", "document": "p", "text": "=x", "label": "AIM", "annotator": "a"}
    lines = [json.dumps(row | {"round": n, "blind": n == 1, "evidence": None}) for n in (1, 2)]
    assert read_ratings("t.jsonl", "\n".join(lines).encode()).ratings == (
        Rating("p/s1", "a", "AIM", "p", 1, True, "=x"),
        Rating("p/s1", "a", "AIM", "p", 2, False, "=x"),
    )


def test_a_wide_table_needs_no_item_column():
    assert {each[1] for each in triples("a,b,c\nX,X,Y\nY,Y,Y\nX,Y,X\n")} == {"a", "b", "c"}


def test_na_and_none_are_labels_with_a_warning_and_zero_without():
    table = read_ratings("t.csv", b"item,a,b\n1,NA,None\n2,0,0\n")
    assert [each.label for each in table.ratings] == ["NA", "None", "0", "0"]
    assert [warning.split()[0] for warning in table.warnings] == ["“NA”", "“None”"]


def test_letter_case_makes_no_second_label():
    table = read_ratings("t.csv", b"item,a,b\n1,AIM,aim\n2,AIM,OWN\n")
    assert {each.label for each in table.ratings} == {"AIM", "OWN"}
    assert table.warnings == ("The label “aim” was read as “AIM”.",)


def test_a_shipped_schemes_aliases_are_one_label_unless_the_scheme_is_another():
    table = "item,annotator,label\n1,a,BKG\n1,b,Background\n2,a,BKG\n2,b,{}\n"
    zones = read_ratings("t.csv", table.format("Own").encode())
    assert [each.label for each in zones.ratings] == ["BKG", "BKG", "BKG", "Own"]
    assert "The label “Background” was read as “BKG”." in zones.warnings
    other = read_ratings("t.csv", table.format("Gap").encode())
    assert {each.label for each in other.ratings} == {"BKG", "Background", "Gap"}


def test_items_numbered_afresh_in_each_document_are_kept_apart():
    assert {each[0] for each in triples("document,item,a,b\np,1,X,X\nq,1,X,Y\n")} == {"p/1", "q/1"}


def test_tsv_without_quoting_keeps_its_quotation_marks():
    table = read_ratings("t.tsv", b'text\tannotator\tlabel\n"So\ta\tX\nit goes" on\ta\tY\n')
    assert [each.text for each in table.ratings] == ['"So', 'it goes" on']


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Title\n\n" + LONG + "i1,bob,AIM\n", r"rows 5 and 9 \(bob, item i1\)"),
        (LONG + ",bob,AIM\n", "row 7 has a label but no item"),
        (LONG + "i4,bob,A,B\n", "row 7 has more cells"),
        (LONG + 'i4,bob,"AIM\ni5,bob,AIM\n', "row 7 has a quotation mark"),
        ("item,annotator,label,round\n1,a,X,first\n", "row 2 has “first” under round"),
        ("item,label\n1,X\n", "no “annotator” column"),
        ("item,a,A\n1,X,Y\n", "2 columns named"),
        ("item,annotator,label\n", "no labels"),
    ],
)
def test_a_table_that_cannot_be_trusted_names_the_cause(text, cause):
    with pytest.raises(UserError, match=f"^t.csv: .*{cause}"):
        triples(text)


def test_every_row_of_the_public_tables_is_a_rating():
    paths = sorted(corpus("agreement").glob("*.csv"))
    assert paths
    for path in paths:
        data = path.read_bytes()
        assert len(read_ratings(path.name, data).ratings) == len(data.splitlines()) - 1
