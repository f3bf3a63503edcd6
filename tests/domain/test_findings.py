"""What is worth a look, and what is a trifle."""

from dataclasses import replace

import pytest

from annotator.domain.findings import Sizes, findings, worth_a_look
from annotator.domain.paper import Citation, Paper, Paragraph, Reference, Section, Sentence

TEXT = Paragraph(
    (Sentence("s1", "A health survey was made [1].", (Citation("c1", 25, 28, "r1"),)),)
)
PAPER = Paper("p", "Moths", ("Yan Wu",), 2020, (Section("", (TEXT,)),), (Reference("r1", "Wu"),))

REMEDY = "On the paper's page, click a citation and choose its reference."


@pytest.mark.parametrize(
    ("counts", "sizes", "said"),
    [
        ({"uncited": 4, "unresolved": 2, "long": 2}, (200, 30, 12), []),
        ({"uncited": 9, "unresolved": 5, "long": 4}, (400, 120, 60), []),
        ({"uncited": 16, "long": 1}, (200, 60, 60), ["16 references never cited."]),
        ({"unresolved": 7}, (200, 100, 60), [f"7 citations with no reference. {REMEDY}"]),
        ({"unresolved": 1}, (5, 1, 1), [f"1 citation with no reference. {REMEDY}"]),
        ({"long": 5}, (200, 60, 60), ["5 very long sentences."]),
        ({"no_references": 0}, (200, 60, 0), ["No reference list."]),
    ],
)
def test_only_a_large_share_is_worth_a_look(counts, sizes, said):
    assert worth_a_look(counts, Sizes(*sizes)) == said


@pytest.mark.parametrize(
    ("change", "kinds"),
    [
        ({}, []),
        ({"title": "mRNA in moths"}, []),
        ({"title": "Moths in the face of"}, ["odd_title"]),
        ({"title": "later in warm years"}, ["odd_title"]),
        ({"title": "Marsh Notes, Vol. 4"}, ["odd_title"]),
        ({"authors": ()}, ["no_authors"]),
        ({"authors": ("Health Survey",)}, ["odd_authors"]),
    ],
)
def test_a_pdfs_title_and_authors_are_doubted_but_no_other_formats(change, kinds):
    paper = replace(PAPER, **change)
    assert (list(findings(paper, "pdf")), findings(paper, "jats")) == (kinds, {})


@pytest.mark.parametrize(
    ("titles", "kinds"),
    [
        ("1 Moths|2 Bats|2.1 Dusk|2.2 Dawn|3 Owls|24 hours later", []),
        ("1 Moths|2 Bats|4 Owls", ["skipped_heading"]),
        ("I. Moths|III. Owls", ["skipped_heading"]),
        ("1 Moths|1.1 Dusk|1.3 Dawn", ["skipped_heading"]),
        ("1 Moths|1. MOTHS|2 Bats", ["odd_heading"]),
        ("W H AT IS IT A N D WHY", ["odd_heading"]),
        ("HOW IT IS TO BE DONE", []),
    ],
)
def test_headings_are_doubted(titles, kinds):
    sections = (*PAPER.sections, *map(Section, titles.split("|")))
    assert list(findings(replace(PAPER, sections=sections), "pdf")) == kinds
