"""The Moves tab: its numbers, what they open, its downloads, and what it keeps from a lead."""

import csv
import json
from io import BytesIO, StringIO

import pytest
from lxml import etree, html
from openpyxl import load_workbook

from annotator import api
from annotator.domain.scope import Scope
from annotator.services.exploring.hidden_from_lead import include_reserved
from annotator.services.results.moves import get_thresholds
from annotator.services.schemes.ready_made import copy_ready_made
from annotator.services.study.assignments import assign
from annotator.services.study.scope import draw_sample, set_scope
from tests.support.studies import bring_in_text, log_in, page_words, run, submit

PAGE = "/results/moves?scheme=zones"
NAMES = {"B": "BACKGROUND", "C": "CONTRAST", "A": "AIM", "O": "OWN"}
PAPERS = {"a": ("law", "BBCA"), "b": ("law", "BCAA"), "c": ("<art> & R_D", "BAB")}


@pytest.fixture
def client(app, project, lead, tmp_path):
    """The introductions have these labels, and each paper's methods are one OWN."""
    rows = ["document,field,section,text,label"]
    for paper, (field, letters) in PAPERS.items():
        for n, letter in enumerate(letters + "O"):
            section = "Methods" if letter == "O" else "Introduction"
            rows.append(f"{paper},{field},{section},Sentence {n} of {paper}.,{NAMES[letter]}")
    (tmp_path / "papers.csv").write_text("\n".join(rows))
    run(project, "import", tmp_path / "papers.csv", "--scheme", "zones", "--gold")
    set_scope(project, "zones", Scope(sections=("introduction",)))
    return log_in(app, lead.name)


def cells(reply, table, row):
    path = f"//*[@aria-labelledby='{table}']//tr[th[normalize-space()='{row}']]/td"
    return html.fromstring(reply.data).xpath(path)


def strips(reply):
    return html.fromstring(reply.data).xpath("//figure[contains(@class, 'strips')]//a/title/text()")


def test_each_number_opens_its_papers_or_sentences(client, project, lead):
    include_reserved(project, lead)
    page = client.get(PAGE)
    assert (
        "In 3 papers, AIM and BACKGROUND are obligatory; CONTRAST is conventional; "
        "TEXTUAL, OWN, BASIS and OTHER are absent. The commonest structure is "
        "BACKGROUND → CONTRAST → AIM, in 2 papers."
    ) in page_words(page)
    _, papers, _, _, times, _ = cells(page, "moves", "CONTRAST")
    assert strips(client.get(papers[0].get("href"))) == [
        "a: 3 moves in 4 sentences",
        "b: 3 moves in 4 sentences",
    ]
    assert "CONTRAST: 2 times" in page_words(client.get(times[0].get("href")))
    to_aim, _, to_contrast, to_end = cells(page, "transitions", "BACKGROUND")
    assert [x.text_content() for x in (to_aim, to_contrast, to_end)] == [
        "1 (25%)",
        "2 (50%)",
        "1 (25%)",
    ]
    words = page_words(client.get(to_contrast[0].get("href")))
    assert "BACKGROUND Sentence 0 of a. Sentence 1 of a. CONTRAST Sentence 2 of a." in words
    links = html.fromstring(page.data).xpath("//main//a[contains(@href, '/moves')]/@href")
    assert {client.get(link).status_code for link in set(links)} == {200}


def test_by_a_column_and_under_a_grouping(client):
    assert "too few papers to compare by field" in page_words(client.get(PAGE + "&by=field"))
    page = client.get(PAGE + "&by=field&group=law")
    assert "In 2 papers (law), AIM, BACKGROUND and CONTRAST are obligatory" in page_words(page)
    table = client.get("/results/moves/download?scheme=zones&by=field&table=moves&format=csv")
    rows = csv.DictReader(StringIO(table.data.decode("utf-8-sig")))
    assert {x["Group"]: (x["Status"], x["Papers"]) for x in rows if x["Label"] == "CONTRAST"} == {
        "all": ("conventional", "2"),
        "<art> & R_D": ("absent", "0"),
        "law": ("obligatory", "2"),
    }
    grouped = page_words(client.get(PAGE + "&grouping=attribution"))
    assert "commonest structure is background → other → own" in grouped


def test_a_scheme_of_steps_has_a_tab_for_them_and_one_for_their_moves(client, project, tmp_path):
    copy_ready_made(project, "introduction-moves", "introduction-moves")
    rows = [f"d,Sentence {n}.,{x}" for n, x in enumerate(["Centrality", "Review", "Gap"])]
    (tmp_path / "steps.csv").write_text("\n".join(["document,text,label", *rows]))
    run(project, "import", tmp_path / "steps.csv", "--scheme", "introduction-moves", "--gold")
    first = html.fromstring(client.get("/results?scheme=introduction-moves").data)
    moves, steps = map(client.get, first.xpath("//nav[@aria-label='Results']/a/@href")[1:])
    assert "Establishing a territory and Establishing a niche are present" in page_words(moves)
    assert "Centrality, Review and Gap are present; 8 steps are absent" in page_words(steps)
    for link in html.fromstring(moves.data).xpath("//a[@download and contains(., 'CSV')]/@href"):
        assert "a territory: Centrality, Generalisation, Review." in client.get(link).text


def test_downloads_keep_text_as_text(client, project, lead):
    include_reserved(project, lead)

    def download(table, suffix):
        query = {"scheme": "zones", "by": "field", "table": table, "format": suffix}
        return client.get("/results/moves/download", query_string=query).data

    for chart in ("moves", "strips"):
        assert "<art> & R_D" in etree.fromstring(download(chart, "svg")).xpath("//text()")
    assert rb"\& R\_D" in download("structures", "tex")
    rows = list(load_workbook(BytesIO(download("transitions", "xlsx"))).active.values)
    assert ("law", "CONTRAST", "AIM", 2, 1, 2) in [row[:6] for row in rows]


def test_thresholds_are_kept_unless_they_are_impossible(client, project):
    submit(client, client.get(PAGE), "Save thresholds", obligatory="66", conventional="50")
    assert "AIM, BACKGROUND and CONTRAST are obligatory" in page_words(client.get(PAGE))
    submit(client, client.get(PAGE), "Save thresholds", obligatory="40")
    assert get_thresholds(project, "zones").obligatory == 66


def test_a_lead_sees_no_strip_of_a_paper_that_they_may_label_blind(client, project, lead):
    page = client.get(PAGE)
    assert (strips(page), "leaves out 3 papers that you may yet" in page_words(page)) == ([], True)
    assert "Sentence" not in page_words(client.get("/results/moves/sentences?scheme=zones&steps=0"))
    assert b"Sentence 0" not in client.get("/results/moves/paper?scheme=zones&paper=a").data
    assign(project, ["c"], lead.name, "zones", True)
    include_reserved(project, lead)
    page = client.get(PAGE)
    assert "In 2 papers" in page_words(page)
    assert [each[0] for each in strips(page)] == ["a", "b"]


def test_a_sample_says_why_it_has_no_moves(client, project):
    bring_in_text(project, "unlabelled")
    set_scope(project, "zones", Scope())
    draw_sample(project, "zones", 5)
    assert "Moves cannot be shown from a sample" in page_words(client.get(PAGE))
    assert client.get("/results/moves/download?scheme=zones").status_code == 400


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("?scheme=citations", 400),
        ("?by=field&group=none", 404),
        ("/sentences?steps=99", 404),
        ("/papers?steps=x", 404),
        ("/paper?paper=none", 404),
        ("/download?table=none", 404),
        ("/download?format=pdf", 400),
    ],
)
def test_a_mistaken_address_is_refused(client, path, status):
    assert client.get("/results/moves" + path).status_code == status


def test_the_command_and_python_give_the_same_moves(client, project, tmp_path):
    submit(client, client.get(PAGE), "Save thresholds", conventional="70")
    said = run(project, "results", "--scheme", "zones", "--by", "field", "--json").stdout
    with api.open_project(project.folder) as opened:
        moves = opened.results("zones", by="field")["moves"]
        assert "moves" not in opened.results("citations")
    assert json.loads(said)["moves"] == moves
    assert moves["papers"]["a"] == [["BACKGROUND", 2], ["CONTRAST", 1], ["AIM", 1]]
    statuses = [each["labels"]["CONTRAST"]["status"] for each in moves["groups"]]
    assert statuses == ["optional", "absent", "obligatory"]
    run(project, "results", "--scheme", "zones", "-o", tmp_path / "r.xlsx")
    book = load_workbook(tmp_path / "r.xlsx")
    assert book.sheetnames[-5:] == ["Moves", "Transitions", "Sequences", "Structures", "Papers"]
    assert book["Papers"]["C4"].value == "BACKGROUND → AIM → BACKGROUND"
