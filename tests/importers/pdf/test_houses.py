import re
from functools import cache

import pytest
from reportlab.platypus import Spacer

from tests.support.importers.files import cited
from tests.support.importers.pdf.houses import HOUSES
from tests.support.importers.pdf.printing import (
    ABSTRACT,
    AUTHORS,
    SURNAMES,
    TITLE,
    flat,
    hanging,
    in_sections,
    printed,
    prose,
    read,
    running,
    text,
)

WORKS = [{"n": n, "name": name, "year": 2000 + n} for n, name in enumerate(SURNAMES, 1)]

pytestmark = pytest.mark.parametrize("name", HOUSES)


def paragraphs_of(house):
    paragraphs = prose(30)
    for paragraph, work in zip(paragraphs[::2], WORKS, strict=False):
        paragraph[1] = f"{paragraph[1][:-1]}{house.cite.format(**work)}."
    return paragraphs


@cache
def pdf_of(name):
    house = HOUSES[name]
    first, second, listed = (house.heading(it) if it else Spacer(0, 14) for it in house.headings)
    body = running(paragraphs_of(house), **house.body)
    entries = hanging([house.entry.format(**work) for work in WORKS], house.entry_size)
    after = [text(*each, spaceBefore=30) for each in house.after]
    story = [first, *body[:15], second, *body[15:], listed, *entries, *after]
    return printed(story, *house.pages, on_page=house.on_page)


@cache
def document_of(name):
    return read(pdf_of(name))


def plain(markup):
    return re.sub("<.*?>|&nbsp;", "", markup).replace("&amp;", "&")


def test_the_front_matter_is_found(name):
    document = document_of(name)
    paper = document.paper
    assert (paper.title, paper.authors, paper.year) == (TITLE, AUTHORS, 2019)
    assert in_sections(document, "abstract") == ABSTRACT


def test_the_body_is_its_sentences_in_order_and_nothing_else(name):
    expected = list(map(plain, flat(paragraphs_of(HOUSES[name]))))
    assert in_sections(document_of(name), "body") == expected


def test_the_headings_are_found(name):
    found = [each.title for each in document_of(name).paper.sections if each.kind == "body"]
    assert found == list(map(plain, HOUSES[name].headings[:2]))


def test_each_reference_is_whole_and_its_citation_is_linked(name):
    document = document_of(name)
    entries = [re.sub(r"^\W?\d+\W ", "", plain(HOUSES[name].entry.format(**it))) for it in WORKS]
    assert [each.text for each in document.paper.references] == entries
    assert [author for _, author in cited(document)] == SURNAMES
