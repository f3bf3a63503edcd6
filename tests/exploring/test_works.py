import pytest

from annotator.domain.paper import Paper, Reference
from annotator.exploring.works import itself, match_works, short_name

TITLE = "Street lamps advance the dawn song of blackbirds"


def entry(title=TITLE, authors=("Varga",), year="2016", doi="", rest=""):
    return Reference(
        "r1", f"{' '.join(authors)} {year}. {title}. {rest}", authors, year, title, doi
    )


ONE_WORK = {
    "case and punctuation": (entry(), entry(TITLE.upper().replace("DAWN ", "DAWN-"))),
    "a letter after the year": (entry(), entry(year="2016b")),
    "a slip of spelling": (entry(), entry(TITLE.replace("advance", "advnace"))),
    "an umlaut written out": (entry(authors=("Müller",)), entry(authors=("Mueller",))),
    "a dropped subtitle": (entry(), entry(f"{TITLE}: a field experiment")),
    "a title that runs into its journal": (entry(), entry(f"``{TITLE}'', Bird Study, 12")),
    "a title that was not found": (entry(), entry("", rest=TITLE)),
    "a DOI alone": (entry(doi="10.1000/abc"), entry("", (), "", "https://doi.org/10.1000/ABC.")),
    "a DOI with another year": (entry(doi="10.1000/abc"), entry(year="2017", doi="10.1000/abc")),
    "a hyphenated DOI": (entry(doi="10.1000/birds.1"), entry(doi="10.1000/bi-rds.1")),
    "a DOI cut short": (entry(doi="10.1000/birds.123"), entry(doi="10.1000/birds")),
    "volume and page": (entry("", rest="Ibis 12, 345"), entry("", rest="Ibis 12(3), 345-350")),
}
TWO_WORKS = {
    "another year": (entry(), entry(year="2017")),
    "another author": (entry(), entry(authors=("Okafor",))),
    "another word": (entry(), entry(TITLE.replace("blackbirds", "robins"))),
    "a sequel": (entry(), entry(f"{TITLE}. Part II")),
    "two parts": (entry(f"{TITLE} I"), entry(f"{TITLE} II")),
    "two DOIs": (entry(doi="10.1000/abc"), entry(doi="10.1000/abd")),
    "two DOIs cut to the journal's part": (
        entry(doi="10.1000/birds"),
        entry("A detector of song in noise", ("Okafor",), doi="10.1000/birds"),
    ),
    "a chapter and its book": (entry(), entry("Recording birds in cities today", rest=TITLE)),
    "another page": (entry("", rest="Ibis 12, 345"), entry("", rest="Ibis 12, 871")),
    "a journal taken for the title": (
        entry("Bird Study", rest="12, 345"),
        entry("Bird Study", rest="13, 871"),
    ),
    "nothing to go by": (Reference("r1", ""), Reference("r1", "")),
}


@pytest.mark.parametrize("case", [*ONE_WORK, *TWO_WORKS])
def test_entries_are_one_work_or_two_in_either_order(case):
    pair = (ONE_WORK | TWO_WORKS)[case]
    for entries in (pair, pair[::-1]):
        assert len(set(match_works(entries))) == (1 if case in ONE_WORK else 2)


def test_an_entry_without_a_doi_does_not_join_two_dois():
    first, _, last = match_works([entry(doi="10.1000/abc"), entry(), entry(doi="10.1000/xyz")])
    assert first != last


def test_a_paper_of_the_corpus_describes_its_work_though_its_preprint_is_cited():
    paper = Paper("lamps", TITLE, ("Eva Varga", "Okafor, N."), 2017)
    assert match_works([entry(), itself(paper)]) == [1, 1]
    assert short_name(itself(paper)) == "Varga and Okafor 2017"


def test_a_name_keeps_its_particle():
    assert (
        short_name(itself(Paper("a", "On song", ("Jan van der Berg",), 2020)))
        == "van der Berg 2020"
    )
