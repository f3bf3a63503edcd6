import pytest

from annotator.domain.paper import Paper, Paragraph, Section, Sentence
from annotator.domain.section_kinds import sections_named


def outline(text):
    """Headings parted by "|". ">" is a level down, "@" the abstract and "~" one sentence."""
    sections = []
    for number, part in enumerate(text.split("|")):
        count = 1 if "~" in part else 4
        sentences = tuple(Sentence(f"s{number}{each}", "Owls hunt.") for each in range(count))
        kind = "abstract" if "@" in part else "body"
        title = part.strip(">@~")
        sections.append(Section(title, (Paragraph(sentences),), 1 + part.count(">"), kind))
    return Paper("owls", "How owls hunt", sections=tuple(sections))


@pytest.mark.parametrize(
    ("headings", "expected"),
    [
        ("@Abstract|1. INTRODUCTION|>1.1 Our results|2 Owls|3 Conclusion", {1, 2}),
        ("@Abstract||Results|Methods", {1}),
        ("@Abstract|~|Introduction|Results", {2}),
        ("@Abstract|>@Background|Background|Methods", {2}),
        ("Introduction|Background|Methods", {0}),
        ("~|Background|Methods", {1}),
        ("|Background|Methods", {0}),
        ("Summary|Statement of need|Usage", {1}),
        ("How owls hunt|>The present study|Method", {0, 1}),
        ("How owls hunt|>Introduction|>Method", {1}),
        ("|Owls|The Current Research|Study 1|Method", {0, 1, 2}),
        ("|>Owls|>Mice", {0}),
        ("Introduction|>Data|>Results|>Conclusion", {0}),
        ("Motivation|Owls|>Introduction|Mice", {0}),
        ("I. I NTRODUCTION|II. Owls", {0}),
        ("I N T R O D U C T I O N|Owls", {0}),
        ("Chapter 1: Introduction and aims|Owls", {0}),
        ("1 Einführung|2 Eulen", {0}),
        ("1引言|2方法", {0}),
        ("Methods|Results", set()),
        ("Owls|The introduction of mice", set()),
        ("@Abstract|", set()),
    ],
)
def test_the_introduction_is_found_by_heading_or_by_place(headings, expected):
    assert sections_named(outline(headings), "introduction") == expected


@pytest.mark.parametrize(
    ("headings", "name", "expected"),
    [
        ("@Abstract|>@Results|Introduction|Results", "Abstract", {0, 1}),
        ("@Abstract|>@Results|Introduction|Results", "results", {3}),
        ("Introduction|Materials & Methods|>Traps|Results and discussion", "Method", {1, 2}),
        ("Introduction|Methods|>Traps|Results and discussion", "discussion", {3}),
        ("Introduction|Methods|Traps|Results|A method that failed", "methods", {1, 2}),
        ("1 Introduction|2 Methods|3 Traps|4 Results", "methods", {1}),
        ("Introduction|Study 1|>Method|>Results|Study 2|>Method", "methods", {2, 5}),
        ("Introduction|Related Works|Owls", "background", {1}),
        ("Introduction|Owls|Mice|Summary and outlook", "conclusion", {3}),
        ("Owls|3.2 Threats to Validity|>Weather|Validity", "threats to validity", {1, 2}),
        ("Owls|Limitations|Delimitation", "4. limitation", {1}),
        ("|Owls", " ", set()),
    ],
)
def test_a_name_is_a_kind_or_else_words_of_a_heading(headings, name, expected):
    assert sections_named(outline(headings), name) == expected
