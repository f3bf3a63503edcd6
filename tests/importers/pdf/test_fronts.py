"""Titles, authors, years and abstracts on title pages of many traditions."""

import pytest
from reportlab.platypus import PageBreak

from annotator.domain.findings import paper_concerns
from tests.support.importers.pdf.printing import (
    ABSTRACT,
    AUTHORS,
    BOLD,
    ITALIC,
    RAGGED,
    TITLE,
    Page,
    body,
    columns,
    flat,
    heading,
    in_sections,
    printed,
    prose,
    read,
    running,
    text,
)

PARAGRAPHS = prose(8)
NAMES = ", ".join(AUTHORS)
GERMAN = (
    "Wir haben neun Jahre lang die Falter in zwölf Mooren gezählt und dabei notiert, wann sie "
    "flogen. In warmen Jahren flogen sie später, und es wurden weniger von ihnen gefressen. "
    "Am größten war der Wandel in den kleinsten Mooren, die auch zuerst trocken fallen. "
    "Wir schließen daraus, dass sich an der Stunde ablesen lässt, wie es um ein Moor steht."
)
ENGLISH = [heading("Abstract"), text(" ".join(ABSTRACT), 9)]


def line(words, size, font=BOLD, **style):
    return text(words, size, font, **RAGGED | {"spaceAfter": 10} | style)


def under(*front, abstracts=ENGLISH, **options):
    story = [*front, *abstracts, heading("1 Introduction"), *running(PARAGRAPHS)]
    return read(printed(story, Page(columns(1)), **options))


def test_a_widely_spaced_title_keeps_its_last_word():
    long = "Moths of the northern marshes and of the southern fens fly later in a warm<br/>year"
    paper = under(line(long, 14, leading=33), line(NAMES, 11)).paper
    assert (paper.title, paper.authors) == (long.replace("<br/>", " "), AUTHORS)


@pytest.mark.parametrize("subtitle", ["Warm Years", "The hour of flight in twelve marshes"])
def test_a_subtitle_belongs_to_the_title_even_in_the_authors_type(subtitle):
    paper = under(line("Moths", 18), line(subtitle, 12), line(NAMES, 12)).paper
    assert (paper.title, paper.authors) == (f"Moths: {subtitle}", AUTHORS)


@pytest.mark.parametrize("size", [13, 17])
def test_a_translated_title_is_neither_title_nor_author(size):
    translated = "Wann die Falter in den Mooren fliegen, zeigt die<br/>Nordische Falterzählung"
    front = [line(TITLE, 17), line(translated, size, ITALIC), line(NAMES, 10)]
    paper = under(*front).paper
    assert (paper.title, paper.authors) == (TITLE, AUTHORS)


def test_the_authors_may_stand_over_the_title():
    paper = under(line("Ngozi Okafor und Yan Wu", 11), line(TITLE, 17)).paper
    assert (paper.title, paper.authors) == (TITLE, ("Ngozi Okafor", "Yan Wu"))


def test_a_journals_name_over_the_title_is_no_author():
    paper = under(line("Northern Wetland Review", 11), line(TITLE, 17)).paper
    assert paper.authors == ()
    assert "No authors. Use “Edit title and authors”." in paper_concerns(paper, "pdf")


@pytest.mark.parametrize("order", [1, -1])
def test_of_two_abstracts_the_one_in_the_papers_language_is_kept(order):
    both = [[heading("Abstract"), text(" ".join(ABSTRACT))], [heading("Kurzfassung"), text(GERMAN)]]
    first, second = both[::order]
    document = under(line(TITLE, 17), line(NAMES, 11), abstracts=[*first, *second])
    assert in_sections(document, "abstract") == ABSTRACT
    assert (body(document), document.warnings) == (flat(PARAGRAPHS), ())


@pytest.mark.parametrize("stamp", ["Submitted on 8 Jun 2021", "Date deposited: 3 May 2021"])
def test_a_repositorys_cover_gives_no_year_of_its_own_and_no_text(stamp):
    about = "This archive keeps the papers of its members, and lends them to all who ask. " * 4
    cover = [line(TITLE, 17), line(NAMES, 12), line("Marsh Notes 4, 2006.", 10), line(stamp, 10)]
    document = under(*cover, text(about), PageBreak(), line(TITLE, 15), line(NAMES, 11))
    assert (document.paper.year, document.paper.authors) == (2006, AUTHORS)
    assert [unit.text for unit in document.paper.sentences] == ABSTRACT + flat(PARAGRAPHS)


def test_the_day_of_a_download_on_every_page_is_not_the_year():
    def stamp(canvas, number):
        canvas.setFont("Helvetica", 7)
        canvas.drawString(100, 25, "This content downloaded from a library on Tue, 5 Mar 2024")

    story = [line(TITLE, 17), line(NAMES, 11), line("Marsh Notes 4 (1998)", 8), *ENGLISH]
    story += [heading("1 Introduction"), *running(prose(30))]
    assert read(printed(story, Page(columns(1)), on_page=stamp)).paper.year == 1998
