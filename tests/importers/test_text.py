import textwrap

import pytest

from annotator.domain.errors import UserError
from annotator.importers.formats import text
from annotator.importers.source import Source
from tests.support.importers.citations.samples import cited, sentences

PARTS = [
    "Counting Moths at Dusk",
    "Anna Müller and Yan Wu",
    "Abstract",
    "We count the moths that come to a lamp in a garden during the first hour after sunset.",
    "1 Introduction",
    "Moths come to lamps in large numbers, as every gardener knows (Lee, 1999). Why they do so is "
    "still unclear, although Müller (2003) offers a good account of it. We count them all in turn.",
    "Counting is simple, and it needs nothing but a lamp, a white sheet and some patience.",
    "1.1 Lamps and sheets",
    "Each lamp stood on a pole that was two metres tall, with a white sheet hung behind it.",
    "References",
    "Lee, L. (1999). Moths and the lamps that they come to in gardens. Night Biology, 4, 11–19.",
    "Müller, A. (2003). Why moths fly to the light, and why they stay there. Dusk, 2, 1–9.",
]


def wrapped(indent=""):
    return [textwrap.fill(p, 60, initial_indent=indent * (len(p) > 60)) for p in PARTS]


LAYOUTS = {
    "spaced": "\n\n".join(PARTS).encode(),
    "a line each": "\n".join(PARTS).encode(),
    "wrapped": "\n\n".join(wrapped()).encode(),
    "wrapped tight": "\n".join(wrapped()).encode(),
    "wrapped and indented": "\n".join(wrapped("   ")).encode(),
    "Windows": "\r\n\r\n".join(PARTS).encode("cp1252"),
    "UTF-16": "\n\n".join(PARTS).encode("utf-16"),
    "marked UTF-8": ("\n\n" + "  \n\n".join(PARTS)).encode("utf-8-sig"),
}


def read(data):
    return text.read(Source("p.txt", "p", data))[0].paper


@pytest.mark.parametrize("data", LAYOUTS.values(), ids=LAYOUTS)
def test_each_layout_gives_the_same_paper(data):
    paper = read(data)
    assert (paper.title, paper.authors) == (PARTS[0], ("Anna Müller", "Yan Wu"))
    assert [(s.title, s.level, s.kind, len(s.paragraphs)) for s in paper.sections] == [
        ("Abstract", 1, "abstract", 1),
        ("1 Introduction", 1, "body", 2),
        ("1.1 Lamps and sheets", 2, "body", 1),
    ]
    assert " ".join(sentences(paper)) == " ".join(PARTS[i] for i in (3, 5, 6, 8))
    assert [each.text for each in paper.references] == PARTS[-2:]
    assert cited(paper) == [("Lee, 1999", "r1"), ("Müller (2003)", "r2")]


def test_addresses_and_the_date_are_not_sentences():
    paper = read("\n\n".join([*PARTS[:2], "University of Lagos", "May 2021", *PARTS[2:]]).encode())
    assert (paper.year, sentences(paper)[0]) == (2021, PARTS[3])
    assert paper.paragraphs[0].text == "University of Lagos May 2021"


def test_text_with_no_title_loses_no_sentence():
    paper = read(b"Moths fly at dusk. We count them.\n\nBats eat them.")
    assert (paper.title, len(paper.sentences)) == ("", 3)


def test_a_word_broken_at_a_line_s_end_is_mended_and_a_compound_is_kept():
    paper = read(
        b"The well-lit sheet drew many crea-\ntures, and it stayed a very well-\nlit place."
    )
    assert sentences(paper) == [
        "The well-lit sheet drew many creatures, and it stayed a very well-lit place."
    ]


def test_captions_are_shown_and_an_appendix_follows_the_references():
    more = ["Appendix A", "Figure 1. A lamp.", "The lamp was new."]
    paper = read("\n\n".join(PARTS + more).encode())
    assert len(paper.references) == 2
    assert paper.sections[-1].kind == "back"
    assert [each.kind for each in paper.sections[-1].paragraphs] == ["caption", "text"]


@pytest.mark.parametrize("data", [b" \n", b"PK\x03\x04\x00\x00\x00"])
def test_what_is_not_text_is_refused(data):
    with pytest.raises(UserError, match="text"):
        read(data)


@pytest.mark.parametrize(
    "byline",
    [
        "Anna Müller[†]\nUniversity of Ely\n\nYan Wu\nMoth Group\n\nSu Kim\nsu@x.example",
        "Anna Müller Yan Wu Su Kim\n\nMoths and Bats Group",
    ],
)
def test_authors_over_their_addresses_or_side_by_side(byline):
    paper = read("\n\n".join([PARTS[0], byline, *PARTS[2:]]).encode())
    assert paper.authors == ("Anna Müller", "Yan Wu", "Su Kim")
