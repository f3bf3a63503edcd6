"""Filling in a column of metadata on the page."""

from annotator.services.core.paper_metadata import project_metadata
from annotator.services.papers.metadata_upload import apply_table
from tests.support.plans import add_papers


def send(client, column, was, value):
    cells = {"paper": ["p0", "p1"], "was": was, "value": value}
    return client.post("/metadata/cells", query_string={"column": column}, data=cells)


def stored(project, column):
    return [row.get(column) for row in project_metadata(project).rows]


def test_only_changed_cells_are_saved_and_an_emptied_one_clears(project, client):
    add_papers(project, 2)
    assert 'aria-label="Genre of p0"' in client.get("/metadata?column=Genre").text
    send(client, "genre", ["", ""], ["<Review>", " Letter; short "])
    assert stored(project, "genre") == ["<Review>", "Letter; short"]
    send(client, "genre", ["", "Letter; short"], ["", ""])
    assert stored(project, "genre") == ["<Review>", ""]


def test_a_near_spelling_is_saved_and_pointed_out(project, client):
    add_papers(project, 2)
    page = client.get(send(client, "field", ["", ""], ["Psychology", "Psycology"]).location)
    assert stored(project, "field") == ["Psychology", "Psycology"]
    for each in (page, client.get("/results?by=field"), client.get("/results/moves?by=field")):
        assert "“Psychology” and “Psycology” are spelt nearly alike" in each.text


def test_an_upload_names_the_values_that_it_replaced(project, client):
    add_papers(project, 2)
    send(client, "land", ["", ""], ["UK", ""])
    said = apply_table(project, "t.csv", b"document,land\np0,us\np1,US\n")["warnings"]
    assert said == ["It replaced the land of 1 paper: p0 (was “UK”, now “us”)."]
    assert '<option value="US">' in client.get("/metadata?column=land").text


def test_a_refused_cell_saves_nothing_and_keeps_what_was_typed(project, client):
    add_papers(project, 2)
    before = stored(project, "year")
    reply = send(client, "year", ["", ""], ["1987", "soon"])
    assert (reply.status_code, stored(project, "year")) == (400, before)
    assert all(text in reply.text for text in ('value="1987"', "row 2 has “soon”"))
    assert send(client, "document", ["", ""], ["a", "b"]).status_code == 400
