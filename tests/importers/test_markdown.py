import json

import pytest

from annotator.importers.batch import read_file
from tests.support.corpora import corpus
from tests.support.importers.files import cited, headings, read_one, sentences, shown

BIB = r"""
@string{cl = "Computational Linguistics"}
@article{broken, author = {Unclosed
@article{lee, author = {Lee, Lillian}, title = {On {M}easures}, journal = cl, year = 1999}
@book{lee2, author = "Lillian Lee", title = {Other Measures}, date = {1999-05}}
@misc{mu, author = {M{\"u}ller, A. and van der Berg, B. and others}, year = {2001}}
"""


def test_pandoc_citations_are_set_as_text_and_linked(tmp_path):
    text = "As @mu [p. 3] says, it holds [see @lee, ch. 2; @lee2]. Ask @someone or a@b.org [@gone]."
    document = read_one(tmp_path, {"a.md": text, "refs.bib": BIB})
    assert sentences(document) == [
        "As Müller and van der Berg (2001, p. 3) says, "
        "it holds (see Lee, 1999a, ch. 2; Lee, 1999b).",
        "Ask @someone or a@b.org (gone).",
    ]
    assert [author for _, author in cited(document)] == ["Müller", "Lee", "Lee", None]
    assert "Computational Linguistics" in document.paper.references[1].text
    assert "(gone)" in document.warnings[0]


@pytest.mark.parametrize(
    "files",
    [
        {
            "a.json": json.dumps(
                [{"id": "k", "author": [{"family": "No"}], "issued": {"date-parts": [[2004]]}}]
            )
        },
        {"a.yaml": "references:\n- id: k\n  author:\n  - family: No\n  issued: 2004-01-02\n"},
    ],
)
def test_csl_bibliographies(tmp_path, files):
    assert cited(read_one(tmp_path, {"a.md": "It holds [@k].", **files})) == [("No, 2004", "No")]


def test_front_matter(tmp_path):
    front = "title: Zones: a study\nauthor:\n- name: Ann Lee\n- Kim, Bo\ndate: 3 May 2020\n"
    document = read_one(
        tmp_path, {"a.md": f"---\n{front}abstract: We *do*.\n...\n## Aims\nText.\n"}
    )
    paper = document.paper
    assert (paper.title, paper.authors, paper.year) == (
        "Zones: a study",
        ("Ann Lee", "Bo Kim"),
        2020,
    )
    assert headings(document) == [("Abstract", 1, "abstract"), ("Aims", 1, "body")]


def test_title_byline_and_reference_list_in_the_text(tmp_path):
    text = (
        "# Zones\n\nAnn Lee^1^ and Bo Kim^2^\n\nUniversity of Ely\n\n## Aims\n\nIt holds [2].\n\n"
        "## References\n\n1. Abel AB. On the first thing. Mind. 1999;3:1-9.\n"
        "1. Baker BC. On another. Mind. 2000;4:2-8.\n"
    )
    document = read_one(tmp_path, {"a.md": text})
    assert (document.paper.title, document.paper.authors) == ("Zones", ("Ann Lee", "Bo Kim"))
    assert sentences(document) == ["It holds [2]."]
    assert cited(document) == [("[2]", "Baker")]


def test_only_running_text_is_labelled(tmp_path):
    text = (
        "See @fig:a, [a link](http://x.org) and $\\alpha^2$.[^n] <!-- hidden -->\n\n"
        "![A plot of it](a.png){#fig:a}\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n"
        "```\ncode\n```\n\n$$x = 1$$\n\n[^n]: A note.\n"
    )
    document = read_one(tmp_path, {"a.md": text})
    assert sentences(document) == ["See Figure 1, a link and α²."]
    kinds = ("caption", "table", "example", "formula", "footnote")
    assert [shown(document, kind) for kind in kinds] == [
        ["A plot of it"], ["a | b\n1 | 2"], ["code"], ["x = 1"], ["A note."]
    ]  # fmt: skip


def test_real_papers_resolve_every_key():
    documents = read_file(corpus("papers", "markdown"))
    assert [len(each.paper.authors) for each in documents] == [4, 7]
    assert not [each.warnings for each in documents if each.warnings]


def test_an_entry_that_breaks_off_is_named(tmp_path):
    works = "@book{lee, author={Lee, Lin} year=1999}\n@book{wu, author={Wu, Yan}, journal=jn}"
    (warning,) = read_one(tmp_path, {"a.md": "See @lee and @wu.", "refs.bib": works}).warnings
    assert "only in part: lee." in warning


@pytest.mark.parametrize("name", ["a.md", "a.txt"])
@pytest.mark.parametrize(
    "paragraph",
    [
        "See Smith (2001), Jones and Brown (2002), Lee et al. (2003) and Miller (2004).",
        "Moths fly (Smith, 2001; Jones & Brown, 2002; Lee, 2003).",
        "Moths fly [1], [2], [3].",
    ],
)
def test_a_paragraph_that_is_mostly_citations_is_no_address(tmp_path, name, paragraph):
    text = f"# Moths\n\nAnn Lee\n\n{paragraph}\n\n## References\n\nSmith, J. (2001). Moths. Night."
    assert sentences(read_one(tmp_path, {name: text})) == [paragraph]


@pytest.mark.parametrize("line", ["Preprint (March 2020).", "Night Studies, Leeds, 2001."])
def test_a_dated_line_of_the_title_page_is_no_sentence(tmp_path, line):
    text = f"# Moths\n\nAnn Lee\n\n{line}\n\n## Introduction\n\nThey fly."
    assert sentences(read_one(tmp_path, {"a.md": text})) == ["They fly."]
