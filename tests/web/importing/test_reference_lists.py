"""Reference lists in a project: uploading them, waiting entries, doubts and typed values."""

import json
from io import BytesIO

import pytest

from annotator.domain.scope import Scope
from annotator.services.core.scope import paper_sizes
from annotator.services.papers.mending import mend
from annotator.services.study.scope import set_scope
from annotator.worker.runner import run_waiting_jobs
from tests.support.importers.files import write, zipped
from tests.support.importers.lists import HEDGES, LAMPS, LISTS, RIS, ZOTERO
from tests.support.studies import bring_in_text, page_words, run, submit


def give(project, name, text):
    (project.folder / name).write_text(text, "utf-8")
    return run(project, "metadata", project.folder / name, "--json")


def known(project, *options):
    return json.loads(run(project, "metadata", "--json", *options).stdout)


def paper(project, key, title, **fields):
    fields = {"title": title, "authors": (), "year": None} | fields
    return bring_in_text(project, key, **fields)


def send(project, client, address, field, name, data):
    reply = client.post(address, data={field: (BytesIO(data), name)})
    run_waiting_jobs(project)
    return client.get(reply.location, follow_redirects=True)


def test_a_zotero_export_comes_in_whole_with_no_question(project, client):
    export = {
        "Birds/Birds.csv": ZOTERO.replace("Full Text.pdf", "Full Text.txt"),
        "Birds/files/11/Full Text.txt": "Owls\n\nOwls are in no list.",
        "Birds/files/12/Full Text.txt": "Page 1 of 9\n\nRobins sing early.",
    }
    said = page_words(send(project, client, "/imports", "files", "Birds.zip", zipped(export)))
    assert "2 papers came in." in said
    assert "the list's title is quite another: Full Text-2." in said
    assert "names 2 papers: 1 with text here, and 1 with no text yet" in said
    assert [(x["document"], x["venue"]) for x in known(project)] == [
        ("Full Text", ""),
        ("Full Text-2", "Ibis"),
    ]
    assert "1 has no text yet" in page_words(client.get("/papers"))
    assert HEDGES in page_words(client.get("/lists"))


def test_entries_wait_for_their_papers_and_the_scope_follows(project, client):
    paper(project, "owls", "Owls", metadata={"venue": "Ibis"})
    set_scope(project, "zones", Scope(metadata={"venue": ("Ibis",)}))
    reply = send(project, client, "/metadata", "table", "library.ris", RIS.encode())
    assert "0 have text here and 2 have none yet" in page_words(reply)
    paper(project, "lamps", LAMPS.upper())
    lamps = known(project)[0]
    assert (lamps["title"], lamps["year"], lamps["doi"]) == (LAMPS, 2021, "10.1000/lamp_1")
    assert [each["title"] for each in known(project, "--missing")] == [HEDGES]
    with project.database.read() as session:
        assert list(paper_sizes(session, "zones").values()) == [8, 8]
    submit(client, client.get("/lists"), "Forget")
    assert (known(project, "--missing"), known(project)[0]) == ([], lamps)


def test_all_lists_of_the_same_papers_are_one_and_publish_nothing_private(project, tmp_path):
    paper(project, "lamps", "Misread", metadata={"doi": "10.1000/LAMP_1"})
    for name, text in LISTS.items():
        assert json.loads(give(project, name, text).stdout)["unmatched"] == [HEDGES]
    assert len(known(project, "--missing")) == 1
    (project.folder / "gold.csv").write_text(
        "document,text,label\nlamps,Songbirds sing most around dawn.,AIM\n"
    )
    run(project, "import", project.folder / "gold.csv", "--gold")
    run(project, "export", "--scheme", "zones", "-o", tmp_path / "out.csv")
    exported = (tmp_path / "out.csv").read_text("utf-8")
    assert ("song; light" in exported, "SECRET" in exported) == (True, False)


def test_what_the_lead_typed_stays_and_what_a_list_gave_is_updated(project):
    paper(project, "lamps", LAMPS, metadata={"language": "la"})
    give(project, "own.csv", f"document,title,venue,language\nlamps,{LAMPS},Auk,-\n")
    said = give(project, "library.ris", RIS)
    assert "the venue of lamps, the language of lamps" in said.stderr
    give(project, "library.ris", RIS.replace("KW  - light\n", ""))
    [lamps] = known(project)
    assert (lamps["venue"], lamps.get("language"), lamps["keywords"]) == ("Auk", None, "song")


@pytest.mark.parametrize(("button", "venue"), [("Same paper", "Ibis"), ("Not the same", "")])
def test_a_doubtful_match_waits_for_the_lead_whose_word_stands(project, client, button, venue):
    paper(project, "lamps", f"{LAMPS} in winter")
    assert "only a doubtful match, which was not used: lamps" in give(project, "a.ris", RIS).stderr
    assert known(project)[0]["venue"] == ""
    assert "The titles are only alike." in page_words(client.get("/lists"))
    submit(client, client.get("/lists"), button)
    assert "doubtful match" not in give(project, "a.ris", RIS).stderr
    assert known(project)[0]["venue"] == venue
    assert len(known(project, "--missing")) == (1 if venue else 2)


def test_a_match_made_by_hand_is_undone_without_a_trace(project, client):
    paper(project, "lamps", "Page 1 of 9", year=1999)
    give(project, "a.ris", RIS)
    before = known(project)
    refused = submit(client, client.get("/lists"), "Match", paper="nobody")
    assert "No paper has the id “nobody”" in client.get(refused.location).text
    submit(client, client.get("/lists"), "Match", paper="lamps")
    assert known(project)[0]["title"] == LAMPS
    submit(client, client.get("/lists?show=matched"), "Not the same")
    assert known(project) == before


def test_the_leads_own_table_comes_in_with_the_papers_that_it_describes(project, client):
    files = {"a.csv": "Document;Discipline\nowls.txt;Zoology\n", "owls.txt": "Owls\n\nOwls sing."}
    said = page_words(send(project, client, "/imports", "files", "all.zip", zipped(files)))
    assert "The table names 1 paper, and changed 1." in said
    for rows in ("owls,Owls sing.", "owls,one\nowls,two", "wrens,Zoology"):
        (project.folder / "b.csv").write_text(f"document,words\n{rows}\n")
        assert (
            "no “text” column" in run(project, "import", project.folder / "b.csv", status=1).stderr
        )
    assert [(each["discipline"], "words" in each) for each in known(project)] == [
        ("Zoology", False)
    ]


def test_a_mended_title_stays(project, lead):
    paper(project, "lamps", "Misread", metadata={"doi": "10.1000/lamp_1"})
    mend(project, lead, "lamps", {"kind": "describe", "title": "Lamps"})
    assert "the title of lamps" in give(project, "a.ris", RIS).stderr
    assert [(each["title"], each["year"]) for each in known(project)] == [("Lamps", 2021)]


def test_predict_labels_no_list(project, tmp_path):
    folder = write(tmp_path / "in", {**LISTS, "owls.txt": "Owls\n\nOwls sing."})
    result = run(project, "predict", folder, "--json", status=1)
    assert [each["id"] for each in json.loads(result.stdout)] == ["owls"]
    assert result.stderr.count("it is a reference list") == len(LISTS)
