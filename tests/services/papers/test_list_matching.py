"""Which entry a paper is, and when that is in doubt."""

import pytest

from annotator.domain.reference_list import Entry
from annotator.services.papers.list_matching import Description, match_entries, same_entry

TITLE = "Street lamps and the dawn song of robins"


def about(file=None, **values):
    return Description(Entry(values, (file,) if file else ()))


def matches(entries, *papers):
    found = match_entries(dict(enumerate(entries)), dict(enumerate(papers)))
    return [(each.entry, each.paper, each.doubt or each.how) for each in found]


@pytest.mark.parametrize(
    ("entry", "paper", "outcome"),
    [
        (about(doi="10.1/AB", title=TITLE), about(doi="10.1/ab", title="Misread"), "DOI"),
        (about("C:/x/Lee - 2020.PDF"), about("lee 2020.pdf"), "attachment"),
        (about("12/Full Text.pdf"), about("a.zip/12/Full Text.pdf"), "attachment"),
        (about(title=f"{TITLE.upper()}."), about(title=TITLE.replace("o", "ö")), "title"),
        (about(title=TITLE, year="2020"), about(title=TITLE, year="2022"), "title"),
        (about(title=TITLE, year="2010"), about(title=TITLE, year="2022"), "The years differ."),
        (about(title=TITLE, doi="10.1/a"), about(title=TITLE, doi="10.1/b"), "The DOIs differ."),
        (about("lee.pdf", doi="10.1/a"), about("lee.pdf", doi="10.1/b"), "The DOIs differ."),
        (about(title=TITLE, authors="A Lee"), about(title=TITLE, authors="A Kim"), "The authors"),
        (about(title="Editorial"), about(title="Editorial"), "The title is short."),
        (about(title=f"{TITLE}: part II"), about(title=TITLE), "The titles are only alike."),
        (
            about(title=f"{TITLE} 2", doi="10.1/a.2"),
            about(title=TITLE, doi="10.1/a.1"),
            "The titles",
        ),
        (about("x/main.pdf", title=TITLE), about("main.pdf", title="Owls"), "Other papers' files"),
    ],
)
def test_a_match_is_sure_only_if_nothing_speaks_against_it(entry, paper, outcome):
    [(_, _, said)] = matches([entry], paper)
    assert said.startswith(outcome)


def test_unlike_papers_do_not_match():
    assert (
        matches([about(title=TITLE), about()], about(title="Street trees of robins"), about()) == []
    )


def test_a_doi_and_a_title_that_name_different_entries_are_both_in_doubt():
    found = matches([about(doi="10.1/a"), about(title=TITLE)], about(doi="10.1/a", title=TITLE))
    assert [doubt for *_, doubt in found] == ["Another entry fits this paper too."] * 2


def test_chapters_that_share_their_books_doi_are_told_apart_by_title():
    chapters = [about(doi="10.1/b", title=each) for each in ("Hedges and wrens", TITLE)]
    assert not same_entry(*chapters)
    assert matches(chapters, about(doi="10.1/b", title=TITLE)) == [(1, 0, "DOI")]


def test_two_readings_of_a_paper_both_match():
    papers = about(doi="10.1/a"), about(title=TITLE)
    assert matches([about(doi="10.1/a", title=TITLE)], *papers) == [(0, 0, "DOI"), (0, 1, "title")]
