"""The list of papers and a paper's own page agree on what is worth a look."""

from dataclasses import replace

import pytest

from annotator.domain.paper import Citation, Paragraph, Reference, Section, Sentence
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
