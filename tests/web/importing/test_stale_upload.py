"""A tab that shows an upload's earlier answers cannot overwrite the later ones."""

import re
from io import BytesIO

from annotator.services.core.papers import list_papers
from annotator.worker.runner import run_waiting_jobs


def test_a_stale_form_is_refused_and_a_fresh_one_imports(project, client):
    table = BytesIO(b"text,annotator,label\nWe aim high.,7,AIM\n")
    address = client.post("/imports", data={"files": (table, "t.csv")}).location
    run_waiting_jobs(project)

    def base():
        return re.search(r'name="base" value="(\w+)"', client.get(address).text)[1]

    def send(**form):
        client.post(address, data=form, headers={"Referer": address})
        run_waiting_jobs(project)
        return client.get(address).text

    stale = base()
    send(base=stale, annotator="7", person="Ann")
    assert "changed in another tab" in send(base=stale, go="")
    assert list_papers(project) == []
    assert "1 label was added" in send(base=base(), go="", annotator="7", person="Ann")
