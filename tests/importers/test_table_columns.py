"""What a table's columns are taken for, unasked and as the user says."""

import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from annotator import api
from annotator.domain.errors import UserError
from annotator.importers.batch import read_file
from annotator.importers.columns import PAPERS
from annotator.importers.formats.lists.reader import read_list
from annotator.importers.formats.table.reader import read
from annotator.importers.grid import read_grid
from annotator.importers.metadata_table import read_facts
from annotator.importers.predictions import read_predicted_rows
from annotator.importers.ratings import read_ratings
from annotator.importers.source import Source

WIDE = "document,text,Ann,Bob\np1,We propose a parser.,AIM,AIM\np1,It runs fast.,OWN,BASIS\n"
BOTH = {("s1", "Ann", "AIM"), ("s1", "Bob", "AIM"), ("s2", "Ann", "OWN"), ("s2", "Bob", "BASIS")}
TURNED = "{},u1,u2,u3,u4\nann,A,A,B,C\nbo,A,B,B,C\ncy,A,A,B,\n"


def papers(data, name="t.csv", columns=None):
    data = data.encode() if isinstance(data, str) else data
    return read(Source(name, "t", data, columns=columns or {}))


def labels(data, **columns):
    return {(x.unit, x.annotator, x.label) for d in papers(data, columns=columns) for x in d.labels}


def ratings(text, **columns):
    return read_ratings("t.csv", text.encode(), columns=columns)


def triples(table):
    return {(each.item, each.annotator, each.label) for each in table.ratings}


def workbook(rows, *merged):
    book, saved = Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    book.save(saved)
    return saved.getvalue()


def test_a_column_for_each_annotator_brings_their_labels():
    assert labels(WIDE) == BOTH
    assert papers(WIDE)[0].paper.metadata == {}


def test_a_heading_with_the_word_label_holds_the_labels():
    assert labels("text,AZ label\nSo.,AIM\n") == {("s1", None, "AIM")}
    assert labels("text,predicted label\nSo.,AIM\n") == set()


@pytest.mark.parametrize(
    "others",
    [
        ("page,line", "1,1", "1,2"),
        ("hedged,passive", "yes,no", "no,no"),
        ("field,citing", "Law,Law", "Law,Law"),
    ],
)
def test_counts_flags_and_facts_about_papers_are_no_annotators(others):
    assert labels("document,text,{}\np,So.,{}\np,No.,{}\n".format(*others)) == set()


def test_any_heading_can_be_given_any_role():
    text = WIDE.replace("document,text", "Aufsatz,Satz")
    assert labels(text, aufsatz="document", Satz="text") == BOTH
    assert labels(WIDE, Bob="unused") == {each for each in BOTH if each[1] == "Ann"}
    assert labels(WIDE, Bob="label") == {("s1", None, "AIM"), ("s2", None, "BASIS")}
    assert labels("text,code\nSo.,AIM\n", code="annotator-labels") == {("s1", "code", "AIM")}


@pytest.mark.parametrize("corner", ["Aufsatz", ""])
def test_a_label_spelt_like_a_heading_does_not_make_its_row_the_header(corner):
    text = f"{corner},Satz,Ann,Bob\np,So.,AIM,BASIS\np,It is so.,TEXT,BASIS\n"
    assert [*read_grid("t.csv", text.encode(), PAPERS).columns][1:] == ["Satz", "Ann", "Bob"]


def test_each_row_of_a_wide_table_is_a_unit_though_its_words_repeat():
    found = labels("text,Ann,Bob\nSo.,AIM,\nSo.,OWN,OWN\nSo.,OWN,AIM\n")
    assert sorted(found) == [
        ("s1", "Ann", "AIM"),
        ("s2", "Ann", "OWN"),
        ("s2", "Bob", "OWN"),
        ("s3", "Ann", "OWN"),
        ("s3", "Bob", "AIM"),
    ]


def test_a_forms_answers_have_a_row_for_each_annotator():
    form = "Timestamp,Name,We propose a parser.,It runs fast.\n9:00,Ann,AIM,OWN\n9:05,Bob,AIM,BASIS"
    assert labels(form, Name="annotator") == BOTH


def test_what_is_set_aside_or_is_an_annotators_own_does_not_become_metadata():
    text = "text,Satz,venue,verdict,comments,Ann,Ann doubts,Bob\n"
    text += "x,So.,ACL,dull,hm,AIM,few,AIM\nx,No.,ACL,dull,hm,OWN,few,OWN\n"
    (document,) = papers(text, columns={"Satz": "text", "verdict": "unused"})
    assert document.paper.metadata == {"venue": "ACL"}
    assert [each.note for each in document.labels] == [""] * 4


def test_a_column_kept_as_metadata_keeps_the_heading_that_shows_it_is_private():
    (document,) = papers("text,Comments\nSo.,dull\n", columns={"Comments": "metadata"})
    assert document.paper.metadata == {"comments": "dull"}


def test_one_role_for_two_columns_is_refused():
    with pytest.raises(UserError, match="only one column can be “label”, not “Ann”, “Bob”"):
        labels(WIDE, Ann="label", Bob="label")


def test_python_takes_the_same_choice_and_names_a_slip(tmp_path):
    file = tmp_path / "t.csv"
    file.write_text("Satz,a,b\nSo.,X,Y\nNo.,X,Y\n")
    assert len(api.read_paper(file, columns={"Satz": "text"}).sentences) == 2
    both = dict.fromkeys("ab", "annotator-labels")
    assert "share no label" in " ".join(api.table_agreement(file, columns=both)["warnings"])
    for call in (api.read_papers, api.table_agreement):
        with pytest.raises(UserError, match=r"no column “Stz”\. The columns are Satz, a, b"):
            call(file, columns={"Stz": "text"})
        with pytest.raises(UserError, match="“Satz” cannot be read as “words”"):
            call(file, columns={"Satz": "words"})


def test_a_models_column_can_be_chosen():
    rows, _ = read_predicted_rows("t.csv", b"item,label,gpt\np/s1,AIM,OWN\n", {"gpt": "label"})
    assert [each.label for each in rows] == ["OWN"]


@pytest.mark.parametrize("corner", ["coder", "", "Judges", "name"])
def test_raters_may_stand_in_rows(corner):
    found = triples(ratings(TURNED.format(corner)))
    assert len(found) == 11 and {("u2", "bo", "B"), ("u4", "ann", "C")} < found


def test_a_table_that_may_be_turned_either_way_is_doubted():
    text = ",a,b,c,d\nann,A,A,B,C\nbo,A,B,B,C\n"
    assert "If each row is an annotator, say that “column 1”" in ratings(text).doubt
    turned = ratings(text, **{"column 1": "annotator"})
    assert turned.doubt is None and ("b", "bo", "B") in triples(turned)


def test_many_numbered_raters_stay_in_columns():
    table = ratings(",rater1,rater2,rater3\napple,A,A,B\npear,B,B,B\n")
    assert ("apple", "rater3", "B") in triples(table)


@pytest.mark.parametrize(
    ("headings", "first", "second"),
    [
        (("Ann confidence", "Bob confidence"), "121321", "123321"),
        (("mood a", "mood b"), "xyxyxx", "xyyyxx"),
        (("Satz", "Absatz"), "123456", "112233"),
        (("page", "line no"), "331213", "312231"),
    ],
)
def test_other_columns_are_named_and_not_taken_for_annotators(headings, first, second):
    rows = zip("abcdef", "213132", first, "213133", second, strict=True)
    table = ratings("\n".join(["item,Ann,{},Bob,{}".format(*headings), *map(",".join, rows)]))
    assert {each.annotator for each in table.ratings} == {"Ann", "Bob"}
    assert [each.split("“")[1].split("”")[0] for each in table.warnings] == list(headings)


def test_a_models_column_is_compared_but_not_imported_as_a_person():
    text = "text,time 1,time 2,prediction\nSo.,AIM,AIM,AIM\nNo.,OWN,AIM,OWN\n"
    assert {each.annotator for each in ratings(text).ratings} == {"time 1", "time 2", "prediction"}
    assert {each[1] for each in labels(text)} == {"time 1", "time 2"}


def test_numeric_labels_in_order_are_still_labels():
    rows = zip("abcdef", "112233", "112333", "121233", strict=True)
    assert len(ratings("\n".join(["item,x,y,z", *map(",".join, rows)])).ratings) == 18


def test_annotators_who_share_no_label_are_not_reported_unasked():
    with pytest.raises(UserError, match="no two of its columns share a label"):
        ratings("item,zone 1,mood\n1,AIM,x\n2,OWN,y\n")
    assert "share no label" in ratings("item,coder,label\n1,a,AIM\n1,b,1\n").doubt


@pytest.mark.parametrize("slip", ["AIM.", "\uff21\uff29\uff2d"])
def test_a_stop_or_full_width_makes_no_second_label(slip):
    table = ratings(f"item,a,b\n1,{slip},AIM\n2,{slip},{slip}\n")
    assert {each.label for each in table.ratings} == {"AIM"}
    assert table.warnings == (f"The label “{slip}” was read as “AIM”.",)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.tuples(*[st.sampled_from(["AIM", "OWN", ""])] * 3), min_size=1, max_size=5))
def test_the_three_shapes_give_the_same_ratings(rows):
    rows, names = [("AIM",) * 3, *rows], ("ann", "bo", "cy")
    grid = [("", *names), *((f"s{n}", *row) for n, row in enumerate(rows))]
    wanted = {(row[0], x, y) for row in grid[1:] for x, y in zip(names, row[1:], strict=True) if y}
    long = [("item", "annotator", "label"), *sorted(wanted)]
    for shape in (grid, zip(*grid, strict=True), long):
        assert triples(ratings("\n".join(map(",".join, shape)))) == wanted


def test_a_merged_cell_holds_for_all_its_rows():
    rows = [["Our zones"], ["document", "text"], ["p", "So."], [None, "No."], ["q", "Oh."]]
    found = papers(workbook(rows, "A1:B1", "A3:A4", "A5:A9"), "t.xlsx")
    assert [(each.paper.id, len(each.paper.sentences)) for each in found] == [("p", 2), ("q", 1)]


def test_a_header_may_be_merged_over_two_rows():
    rows = [["item", "Annotators"], [None, "Ann", "Bob"], ["s1", "A", "A"], ["s2", None, "B"]]
    table = read_ratings("t.xlsx", workbook(rows, "A1:A2", "B1:C1", "B3:B4"))
    assert triples(table) == {("s1", "Ann", "A"), ("s1", "Bob", "A")} | {
        ("s2", "Ann", "A"),
        ("s2", "Bob", "B"),
    }


@pytest.mark.parametrize(
    ("text", "values", "warned"),
    [
        ('"","document","doi","area","n"\n"1","p",NA,"NA",NA\n', {"area": "NA"}, True),
        ("document,year,area\np,NA,NA\n", {}, False),
        ("document,area\np,NA\n", {"area": "NA"}, True),
    ],
)
def test_rs_bare_na_is_no_value(text, values, warned):
    (facts,), warnings = read_facts("t.csv", text.encode())
    assert (facts.values, bool(warnings)) == (values, warned)


def test_rs_bare_na_is_no_label():
    assert len(ratings('"item","a","b"\n"1","X","X"\n"2",NA,"X"\n').ratings) == 3


STRAY = "Müller says so here.".encode() + b" It costs 5 \x80."
LATEX = b"\\documentclass{article}\\begin{document}\\input{one}\\end{document}"


@pytest.mark.parametrize(
    "files",
    [
        {"t.csv": b"text\n" + STRAY},
        {"t.jsonl": b'{"text": "' + STRAY + b'"}'},
        {"t.txt": b"A title\n\n" + STRAY},
        {"t.md": b"# A title\n\n" + STRAY},
        {"main.tex": LATEX, "one.tex": STRAY},
    ],
)
def test_a_paper_that_is_not_utf8_says_what_it_was_read_as(tmp_path, files):
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    (document,) = read_file(tmp_path)
    assert sum("not UTF-8, and was read as Windows-1252" in x for x in document.warnings) == 1


def test_so_do_lists_metadata_and_ratings():
    for warnings in (
        read_list("t.ris", b"TY  - JOUR\nTI  - " + STRAY + b"\nER  - \n").warnings,
        read_facts("t.csv", b"document,title\np," + STRAY)[1],
        read_ratings("t.csv", b"text,a,b\n" + STRAY + b",X,X").warnings,
    ):
        assert "not UTF-8" in warnings[0]
