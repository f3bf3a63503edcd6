"""Saying what a table's columns are, on the upload's preview and for an agreement table."""

from io import BytesIO

import pytest
from lxml import html

from annotator.services.core.papers import list_papers
from annotator.worker.runner import run_waiting_jobs
from tests.support.studies import page_words


@pytest.fixture
def send(project, client):
    def sent(address, **data):
        reply = client.post(address, data=data)
        assert reply.status_code == 303, reply.text
        run_waiting_jobs(project)
        return client.get(reply.location)

    return sent


def fields(page, **roles):
    """The page's fields about columns, as a browser sends them after these choices."""
    tree, found = html.fromstring(page.text), {"column": [], "was": [], "role": []}
    for heading, role in roles.items():
        tree.xpath("//select[@aria-label=$x]", x=f"The column {heading} is")[0].value = role
    for each in tree.xpath("//*[@form][@name]"):
        found[each.name].append(each.value)
    return found


def test_a_changed_column_is_shown_again_before_anything_is_stored(project, send):
    table = b"paper,text,AZ,My notes\np,So it goes.,AIM,dull\np,It runs.,OWN,fine\n"
    page = send("/imports", files=(BytesIO(table), "t.csv"))
    assert "This table brings no labels" in page.text
    address = page.request.path
    page = send(address, go="", **fields(page, **{"AZ": "label", "My notes": "title"}))
    assert "and 2 labels" in page_words(page) and not list_papers(project)
    assert "“My notes” seems to hold notes, and as “title” it would be published" in page.text
    page = send(address, **fields(page, **{"My notes": "unused"}))
    page = send(address, go="", labels="gold", **fields(page))
    assert "1 paper came in. 2 labels were added." in page_words(page)
    assert list_papers(project)[0].title == ""


def test_an_agreement_table_that_is_misread_waits_for_the_leads_word(send, client):
    page = send("/agreement/tables", table=(BytesIO(b"item,<x>,y\n1,A,C\n2,B,D\n"), "t.csv"))
    assert "no two of its columns share a label" in page.text and "<x>" not in page.text
    assert client.get(f"{page.request.path}/report.html").status_code == 404
    both = dict.fromkeys(("<x>", "y"), "annotator-labels")
    page = send(f"{page.request.path}/columns", **fields(page, **both))
    assert "The annotators share no label" in page.text and "K = " not in page.text
    page = send(f"{page.request.path}/columns", **fields(page))
    assert "(n = 4, N = 2, k = 2)" in page_words(page)
    assert "(n = 4, N = 2, k = 2)" in page_words(
        client.get(f"{page.request.path}/again", follow_redirects=True)
    )


@pytest.mark.parametrize("address", ["/imports", "/agreement/tables"])
def test_a_page_names_no_flag_of_a_command(send, address):
    upload = {name: (BytesIO(b"a,b\n1,2\n"), "t.csv") for name in ("files", "table")}
    words = page_words(send(address, **upload))
    assert "Say wh" in words and "--" not in words
