"""Uploads, the list of papers, a paper's page and better versions, without a browser."""

import json
import re
from io import BytesIO

import pytest

from annotator.domain.evidence import Evidence
from annotator.domain.paging import PAGE_SIZE
from annotator.services.core.papers import list_papers
from annotator.services.papers.paper_pages import paper_page
from annotator.services.study.assignments import assign
from annotator.worker.runner import run_waiting_jobs
from tests.support.studies import (
    SENTENCES,
    add_person,
    bring_in_text,
    give_labels,
    labelled,
    page_words,
)

TABLE = "Paper;Sentence;Category;Venue\np;We aim high.;Point;ACL\np;We did it.;own;ACL\n"
SCIXML = '<PAPER><BODY><DIV><P><S ID="S-0" AZ="AIM">We aim .</S></P></DIV></BODY></PAPER>'
# The small paper with one sentence respelt, one split and a new one.
BETTER = "# On robins\n\n## Introduction\n\n{}\n\n## Method\n\n{}".format(
    *(" ".join(each) for each in SENTENCES)
)
BETTER = (
    BETTER.replace("{name}", "robins")
    .replace("Songbirds sing", "Birds are loud. Song-birds sing")
    .replace("one recorder in each", "one recorder. It hung high up in each")
)


def files(given):
    return [(BytesIO(text.encode()), name) for name, text in given.items()]


@pytest.fixture
def post(project, client):
    """Sends a form, does the work that it starts, and gives the page that the person then sees."""

    def send(address, **form):
        reply = client.post(address, data=form, headers={"Referer": address})
        assert reply.status_code == 303, reply.text
        run_waiting_jobs(project)
        return client.get(reply.location, follow_redirects=True)

    return send


def words(reply):
    return " ".join(re.sub(r"<[^>]+>", " ", reply.text).split())


def test_a_table_is_shown_and_its_labels_mapped_before_anything_is_stored(project, client, post):
    preview = post("/imports", files=files({"t.csv": TABLE, "a.txt": "A paper."}))
    address = preview.request.path
    column = "//tr[th='Category']"
    understood = page_words(preview, f"{column}//option[@selected] | {column}//div")
    assert understood == "The label, or several with semicolons between Point own"
    assert "Point not in the scheme 1" in words(preview)
    assert "1 other file will come in too" in words(preview)
    assert "waits for your answers" in words(client.get("/papers"))
    assert "Say first what “Point” should become" in words(post(address, go="", labels="gold"))
    assert list_papers(project) == []

    done = post(address, go="", labels="gold", spelling=["Point", "own"], meaning=["AIM", "?"])
    assert "2 papers came in. 2 labels were added." in words(done)
    assert [each.label for each in labelled(project, "p").decisions] == ["AIM", "OWN"]
    assert "waits for your answers" not in words(client.get("/papers"))
    assert "dealt with already" in words(post(address, go=""))


def test_a_discarded_upload_stores_nothing(project, client, post):
    address = post("/imports", files=files({"t.csv": TABLE})).request.path
    post(address, discard="")
    assert "nothing of it was stored" in words(client.get(address))
    assert list_papers(project) == []


def test_doccano_s_offsets_are_asked_for_only_when_words_do_not_settle_them(project, post):
    record = {"id": 1, "text": "🐦🐦 ab a b c d.", "label": [[8, 9, "PUse"]], "Comments": []}
    asking = post("/imports", files=files({"ann.jsonl": json.dumps(record)}))
    assert "either “b” or “a”" in words(asking)
    preview = post(asking.request.path, go="", offsets="utf16")
    assert "1 citation and 1 label" in words(preview)
    post(asking.request.path, go="", offsets="utf16", annotator="ann", person="Ann Lee")
    found = labelled(project, list_papers(project)[0].key, "citations")
    assert [(found.paper.units_by_id[x.unit].text, x.annotator) for x in found.labels] == [
        ("a", "Ann Lee")
    ]


def test_labels_with_no_owner_can_be_added_without_another_upload(project, post):
    first = post("/imports", files=files({"x.az-scixml": SCIXML}))
    assert "1 label names no annotator" in words(first)
    second = post(first.request.path, go="", labels="person", owner="Ann", blind="on")
    assert "1 label was added" in words(second)
    assert [(x.annotator, x.blind) for x in labelled(project, "x").labels] == [("Ann", True)]


def test_batches_make_one_import_that_starts_with_the_last(project, client, post):
    first = client.post("/imports", data={"files": files({"f/a.txt": "One."}), "more": ""})
    run_waiting_jobs(project)
    assert list_papers(project) == []
    upload, last = first.headers["Upload"], {"f/a.txt": "Two.", "../../b.txt": "Three."}
    assert "3 papers came in" in words(post("/imports", files=files(last), upload=upload))
    assert sorted(row.key for row in list_papers(project)) == ["a", "a-2", "b"]
    late = client.post("/imports", data={"files": files({"c.txt": "Four."}), "upload": upload})
    assert "has ended" in late.text


def test_the_list_is_searched_and_paged(project, client):
    for number in range(PAGE_SIZE + 1):
        bring_in_text(project, f"p{number}", [[f"Sentence {number}."]])
    assert f"p{PAGE_SIZE} ·" not in words(client.get("/papers"))
    assert f"p{PAGE_SIZE} ·" in words(client.get("/papers?page=2"))
    assert re.findall(r"(p\d+) ·", words(client.get("/papers?q=author+P37"))) == ["p37"]


def test_any_id_has_a_page_on_which_the_paper_s_markup_is_text(project, client):
    bring_in_text(project, "https://doi.org/../<b>?#", [["Use <script>x</script> {name}."]])
    link = re.search(r'href="(/papers/paper[^"]+)"', client.get("/papers").text)[1]
    page = client.get(link).text
    assert "Use &lt;script&gt;x" in page
    assert "<b>" not in page


def test_the_original_goes_only_to_those_who_have_the_paper(project, paper, client_of):
    address = f"/papers/{list_papers(project)[0].id}/original"
    add_person(project, "ann")
    ann = client_of("ann")
    assert ann.get(address).status_code == 404
    assign(project, [paper], "ann", "zones")
    reply = ann.get(address)
    assert reply.data.startswith(b"Paper(id='robins'")
    assert reply.headers["Content-Security-Policy"] == "sandbox"
    assert reply.headers["Content-Disposition"] == "attachment; filename=robins.txt"


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ([], "Send JSON"),
        ({"paper": "robins", "edit": {"kind": "burn"}}, "burn"),
        ({"paper": "robins", "edit": {"kind": "split", "sentence": "s1"}}, "at: Field required"),
        ({"paper": "robins", "edit": {"kind": "join", "sentence": "c1"}}, "no sentence “c1”"),
        ({"paper": "robins", "edit": {"kind": "correct", "sentence": "s1", "text": "\0"}}, "text"),
        ({"paper": "robins", "edit": {"kind": "report", "unit": "s1"}}, "Say what is wrong"),
    ],
)
def test_a_bad_edit_is_explained_and_changes_nothing(project, paper, client, body, cause):
    reply = client.post("/api/v1/mends", json=body)
    assert (reply.status_code, cause in reply.json["error"]) == (400, True)
    assert paper_page(project, paper).log == []


def test_a_better_version_shows_what_will_not_move_and_then_moves_the_rest(
    project, paper, client, post
):
    ann = add_person(project, "ann")
    assign(project, [paper], "ann", "zones", True)
    give_labels(project, ann, paper, {"s1": "BACKGROUND"}, evidence="around dawn")
    give_labels(project, ann, paper, {"s3": "CONTRAST", "s6": "OWN"})
    better = BETTER.replace("It hung", "Every such box was hung by us on a stout branch")
    effect = post("/paper-versions", paper=paper, files=files({"better.md": better}))
    assert "2 labels would move to better.md. 1 would not" in words(effect)
    assert "We placed one recorder in each territory" in words(effect)
    assert "OWN" not in words(effect)
    assert paper_page(project, paper).row.format == "text"

    assert "has changed meanwhile" in words(post(effect.request.path, revision=0))
    page = post(effect.request.path, revision=1)
    assert "1 label to review" in words(page)
    assert [(x.unit, x.label, x.evidence) for x in labelled(project, paper).labels] == [
        ("s10", "BACKGROUND", Evidence("around dawn", "s10", 21, 32)),
        ("s3", "CONTRAST", None),
    ]
    links = re.findall(r'href="(/papers/(?:\d+/original|earlier/\d+))"', page.text)
    now, before = (client.get(link).text for link in links)
    assert (now, before[:17]) == (better, "Paper(id='robins'")
    assert "1 paper was already there" in words(post("/imports", files=files({"b.md": better})))


def test_a_duplicate_can_become_the_better_version(project, paper, post):
    copy = files({"b.md": BETTER.replace(". It hung high up", "")})
    assert "Likely a duplicate of robins" in words(post("/imports", files=copy))
    effect = post("/paper-versions", paper=paper, twin="b")
    assert "b will be excluded" in words(effect)
    post(effect.request.path, revision=1)
    assert [(row.key, row.format, bool(row.excluded)) for row in list_papers(project)] == [
        ("robins", "markdown", False),
        ("b", "markdown", True),
    ]


@pytest.mark.parametrize(
    ("given", "cause"),
    [({"a.xml": "<article>"}, "a.xml: "), ({"a.txt": "One.", "b.txt": "Two."}, "Give one paper")],
)
def test_a_bad_version_leaves_the_paper_as_it_was(project, paper, post, given, cause):
    page = words(post("/paper-versions", paper=paper, files=files(given)))
    assert cause in page
    assert "The paper is as it was" in page
