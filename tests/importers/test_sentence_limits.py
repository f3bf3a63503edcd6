"""No format lets in a sentence that is past the limits."""

import json

import pytest

from annotator.domain.errors import UserError
from annotator.domain.sentence_limits import LONGEST_SENTENCE, MOST_CITATIONS
from annotator.importers.batch import describe_tables, read_file
from tests.support.importers.files import write

FILES = {
    "a.txt": "{}",
    "a.md": "# Title\n\n{}",
    "a.tex": "\\documentclass{article}\\begin{document}\n{}\n\\end{document}",
    "jats.xml": "<article><body><p>{}</p></body></article>",
    "tei.xml": "<TEI><text><body><div><p>{}</p></div></body></text></TEI>",
    "a.scixml": "<PAPER><BODY><P><S>{}</S></P></BODY></PAPER>",
    "ours.xml": '<PAPER GENERATOR="Annotator"><BODY><P><S ID="s1">{}</S></P></BODY></PAPER>',
    "s2orc.json": json.dumps({"body_text": [{"text": "{}"}]}),
    "a.csv": "text\n{}",
}


def read(tmp_path, name, text):
    return read_file(write(tmp_path, {name: FILES[name].replace("{}", text)}) / name)


@pytest.mark.parametrize("name", FILES)
def test_an_endless_sentence_is_refused(tmp_path, name):
    with pytest.raises(UserError, match=r"“Robins sing .*…” has more than 50,000 characters"):
        read(tmp_path, name, "Robins sing " * (LONGEST_SENTENCE // 10))


def test_a_vast_one_is_refused_and_a_vast_paragraph_of_sentences_is_not(tmp_path):
    with pytest.raises(UserError, match="more than 50,000 characters"):
        read(tmp_path, "a.txt", "as Lee et al. say " * 10_000)
    sentence = "Robins " + "sing " * 200 + "at night. "
    assert len(read(tmp_path, "a.txt", sentence * 120)[0].paper.sentences) == 120


@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
def test_the_limit_on_citations_is_exact(tmp_path, name):
    def citing(number):
        return read(tmp_path, name, "We follow " + "Lee (1999) and " * number + "others.")

    assert len(citing(MOST_CITATIONS)[0].paper.citations) == MOST_CITATIONS
    with pytest.raises(UserError, match="more than 500 citations"):
        citing(MOST_CITATIONS + 1)


def test_the_preview_of_a_table_names_the_row(tmp_path):
    rows = "".join(f"c{number},We follow Lee.,Lee\n" for number in range(MOST_CITATIONS + 9))
    write(tmp_path, {"a.csv": f"item,text,citation\n{rows}"})
    ((_, table),) = describe_tables([tmp_path / "a.csv"])
    assert table.error.startswith("in row 502, the sentence “We follow Lee.")


def test_xml_that_the_parser_finds_too_long_is_not_called_malformed(tmp_path):
    with pytest.raises(UserError, match="over 10 MB of text in one element"):
        read(tmp_path, "jats.xml", "Robins sing " * 900_000)
