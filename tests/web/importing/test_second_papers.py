"""A table that would make a second paper says so, and names the row."""

from io import BytesIO

import pytest

from annotator.services.core.papers import list_papers
from annotator.worker.runner import run_waiting_jobs
from tests.support.importers.files import write
from tests.support.studies import labelled, run

SHEET = (
    "document,text\n"
    "robins,Songbirds sing most around dawn.\n"
    "robins,Varga (2016) recorded blackbirds under street lamps.\n"
)
SLIPPED = SHEET.replace("lamps.", "lamps")
END = "…blackbirds under street lamps"
ROW = f"Row 3 has “{END}” where the paper has “{END}.”"


def preview(project, client, *sheets):
    files = [(BytesIO(text.encode()), f"{number}.csv") for number, text in enumerate(sheets)]
    reply = client.post("/imports", data={"files": files})
    run_waiting_jobs(project)
    return client.get(reply.location).text


def test_the_preview_names_the_row_that_differs_from_a_stored_paper(project, paper, client):
    page = preview(project, client, SLIPPED)
    assert "they make a second paper" in page
    assert ROW in page
    assert [row.key for row in list_papers(project)] == ["robins"]


def test_the_preview_compares_the_sheets_of_one_upload(project, client):
    assert ROW in preview(project, client, SHEET, SLIPPED)


def test_the_preview_is_silent_about_a_sheet_that_fits(project, paper, client):
    assert "second paper" not in preview(project, client, SHEET, SHEET)


@pytest.mark.parametrize("first", ["Songbirds sing most around dawn.", "Nothing like it."])
def test_the_command_names_the_row(project, paper, tmp_path, first):
    sheet = SLIPPED.replace("Songbirds sing most around dawn.", first)
    said = run(project, "import", write(tmp_path, {"t.csv": sheet}) / "t.csv", "--json").stdout
    assert "second paper" in said
    assert "Row 3 has" in said


def test_a_sheet_gives_references_to_citations_found_in_an_earlier_one(project, tmp_path):
    cited = (
        "document,text,citation,reference,self\n"
        "robins,Varga (2016) recorded blackbirds under street lamps.,Varga (2016),Varga 2016,yes\n"
    )
    run(project, "import", write(tmp_path, {"in/a.csv": SHEET, "in/b.csv": cited}) / "in")
    paper = labelled(project, "robins").paper
    ((citation,), (reference,)) = [unit.citation for unit in paper.citations], paper.references
    assert (citation.reference, citation.is_self, reference.text) == ("r1", True, "Varga 2016")


def test_a_difference_that_cannot_be_seen_is_put_into_words(project, paper, client):
    page = preview(project, client, SHEET.replace(" ", "\xa0"))
    assert "Row 2 has other spaces or line breaks than the paper." in page
