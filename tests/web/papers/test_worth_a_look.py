"""The list of papers and a paper's own page agree on what is worth a look."""

from dataclasses import replace

import pytest

from annotator.domain.document import Document, Reading
from annotator.domain.paper import Citation, Paragraph, Reference, Section, Sentence
from annotator.services.importing.imports import import_readings
from tests.support.studies import bring_in, small_paper


@pytest.mark.parametrize(("uncited", "flagged", "said"), [(2, 0, "Small things"), (6, 1, "Worth")])
def test_a_few_uncited_references_show_only_on_the_papers_page(
    project, client, uncited, flagged, said
):
    sentences = tuple(
        Sentence(f"s{n}", f"Robins sing [{n}].", (Citation(f"c{n}", 12, 15, f"r{n}"),))
        for n in range(1, 9)
    )
    works = tuple(Reference(f"r{n}", f"Work {n}") for n in range(1, 9 + uncited))
    sections = (Section("Song", (Paragraph(sentences),)),)
    bring_in(project, replace(small_paper("robins"), sections=sections, references=works))
    listing, page = client.get("/papers").text, client.get("/papers/paper?key=robins").text
    assert ("1 is worth a look" in listing, "never cited" in listing) == (flagged, flagged)
    assert f"<h2>{said}" in page and f"{uncited} references never cited" in page


def test_the_lead_clears_a_flag_until_another_fault_appears(project, client):
    document = Document(small_paper("robins"), "text", warnings=("Page 2 was not read.",))
    import_readings(project, [Reading("robins", (document,))])

    def flags():
        page = client.get("/papers/paper?key=robins").text
        listed = "key=robins" in client.get("/papers?view=doubtful").text
        assert listed == ("1 is worth a look" in client.get("/papers").text)
        assert listed == ("<h2>Worth a look" in page) == ("Mark as fine" in page)
        assert "Page 2 was not read." in page
        return client.get("/api/v1/papers/robins").json["warnings"]

    def retitle(title):
        edit = {"kind": "describe", "title": title}
        assert client.post("/api/v1/mends", json={"paper": "robins", "edit": edit}).json["id"]

    first = flags()
    assert "Page 2 was not read." in first
    client.post("/papers/fine", data={"paper": "robins"})
    assert flags() == []
    retitle("Robins in winter")
    assert flags() == []
    client.post("/papers/fine", data={"paper": "robins", "again": "yes"})
    assert flags() == first
    client.post("/papers/fine", data={"paper": "robins"})
    retitle("")
    assert flags() == ["No title."]
