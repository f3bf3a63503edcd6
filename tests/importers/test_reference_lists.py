"""Reading reference lists, and never taking one for a paper."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.domain.errors import UserError
from annotator.importers.batch import read_file
from annotator.importers.finding import find
from annotator.importers.formats.lists import reader
from annotator.importers.limits import Limits
from tests.support.importers.files import write
from tests.support.importers.lists import BIBTEX, HEDGES, LAMPS, LISTS, RIS

FIRST = {
    "title": LAMPS,
    "authors": "Ada Müller; Bo van Dijk",
    "year": "2021",
    "doi": "10.1000/lamp_1",
    "venue": "Ibis",
    "type": "article",
    "language": "en",
    "keywords": "song; light",
}
SECOND = {
    "title": HEDGES,
    "authors": "Cy Kim",
    "year": "2019",
    "venue": "Bird Days",
    "type": "conference paper",
}
LATEX = (
    r"\documentclass{article}\begin{document}Owls sing \cite{k}.\bibliography{refs}\end{document}"
)


def read(name, text, encoding="utf-8"):
    return reader.read_list(name, text.encode(encoding))


@pytest.mark.parametrize("name", LISTS)
@pytest.mark.parametrize(("encoding", "end"), [("utf-8", "\n"), ("utf-16", "\r\n")])
def test_every_format_gives_the_same_columns(name, encoding, end):
    listed = read(name, LISTS[name].replace("\n", end), encoding)
    first, second = (dict(each.values) for each in listed.entries)
    for private in ("notes", "file attachments"):
        first.pop(private, None)
    assert (first, second, listed.warnings) == (FIRST, SECOND, ())


@pytest.mark.parametrize("name", ["library.ris", "library.bib", "zotero.csv"])
def test_attachments_are_paths(name):
    assert read(name, LISTS[name]).entries[0].files[0].endswith("/12/Full Text.pdf")


@pytest.mark.parametrize("name", LISTS)
@pytest.mark.parametrize("suffix", ["", ".txt"])
def test_a_list_is_no_paper_under_any_name(tmp_path, name, suffix):
    with pytest.raises(UserError, match="it is a reference list, which has no paper's text"):
        read_file(write(tmp_path, {name + suffix: LISTS[name]}) / (name + suffix))


@pytest.mark.parametrize(
    "text",
    [
        "PMID- 123\nTI  - Owls sing.\n",
        "%0 Journal Article\n%T Owls sing.\n",
        "PT\tAU\tTI\nJ\tKim, C\tOwls sing.\n",
        "Scopus\nEXPORT DATE: 1 May 2024\n\nKim C.\nOwls sing.\n",
    ],
)
def test_a_list_that_is_not_read_is_refused_as_one(tmp_path, text):
    with pytest.raises(UserError, match="a reference list in a format that is not read"):
        read_file(write(tmp_path, {"a.txt": text}) / "a.txt")


def test_papers_that_speak_of_lists_stay_papers(tmp_path):
    files = {
        "a.txt": "On formats\n\n" + "Lists have a title, a year and a DOI.\n\n" * 8 + RIS,
        "b.csv": "title,year,doi,text\nOwls,2020,10.1/a,Owls sing.\n",
    }
    assert len(read_file(write(tmp_path, files))) == 2


def test_damage_is_named_and_the_rest_is_kept():
    cut = read("a.ris", RIS.replace("ER  -\n", "").replace("TI  - ", "TI - "))
    assert [each.values["title"] for each in cut.entries] == [LAMPS, HEDGES]
    assert "cut off" in cut.warnings[0]
    broken = read("a.bib", BIBTEX.replace("language = {en},", "language = {en}") + "@misc{x,}")
    assert len(broken.entries) == 2
    assert ["only in part" in broken.warnings[0], "1 entry" in broken.warnings[1]] == [True] * 2


def test_a_list_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(reader, "MOST_ENTRIES", 1)
    for name, text in LISTS.items():
        with pytest.raises(UserError, match="limit of 1 papers"):
            read(name, text)


@pytest.mark.parametrize(
    ("files", "sources"),
    [
        ({"main.tex": LATEX, "refs.bib": BIBTEX, "more.bib": BIBTEX, "x/y.bib": BIBTEX}, ["in"]),
        ({"owls.tex": LATEX, "refs.bib": BIBTEX, "a.ris": RIS}, ["in/a.ris", "in/owls.tex"]),
        ({"a.md": "Owls sing [@k].", "refs.bib": "@book{k, title={Owls}}"}, ["in/a.md"]),
        ({"a.md": "Ask ada@example.org.", "refs.bib": BIBTEX}, ["in/a.md", "in/refs.bib"]),
    ],
)
def test_a_papers_own_bibliography_is_no_list(tmp_path, files, sources):
    found = find([write(tmp_path / "in", files)], Limits(), tmp_path)
    assert [each.name for each in found] == sources


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.sampled_from(list(LISTS)), st.integers(0, 900), st.integers(0, 60), st.text(max_size=5))
def test_a_damaged_list_is_read_or_refused(name, start, length, inserted):
    text = LISTS[name][:start] + inserted + LISTS[name][start + length :]
    with suppress(UserError):
        listed = read(name, text)
        assert listed is None or all(all(each.values.values()) for each in listed.entries)
