import json
from types import SimpleNamespace

import pytest

from tests.support.importers.files import write
from tests.support.studies import run

PAPER = "Moths\n\nIntroduction\n\nWe follow Lee (1999).\n\nReferences\n\nLee, L. 1999. Measures.\n"


@pytest.fixture
def inspect(tmp_path):
    """Runs in a folder that is no project."""
    write(tmp_path, {"papers/smith2020.txt": PAPER, "papers/cut.pdf": "%PDF-1.7"})
    nowhere = SimpleNamespace(folder=tmp_path)
    return lambda name, *flags, **status: run(nowhere, "inspect", tmp_path / name, *flags, **status)


def test_the_json_gives_each_citation_with_its_sentence_and_reference(inspect):
    paper = json.loads(inspect("papers/smith2020.txt", "--json").stdout)
    (sentence,), (citation,) = paper["sentences"], paper["citations"]
    assert (sentence["id"], sentence["section"]) == ("smith2020/s1", "Introduction")
    assert sentence["text"][citation["start"] : citation["end"]] == citation["text"] == "Lee (1999)"
    assert (citation["sentence"], citation["reference"]) == ("smith2020/s1", "r1")


def test_a_bad_file_is_named_and_the_others_are_shown(inspect):
    result = inspect("papers", status=1)
    assert "Lee (1999) -> r1 (formal)" in result.stdout
    assert "cut.pdf: it is not a PDF" in result.stderr


def test_a_bad_file_alone_prints_no_json(inspect):
    assert inspect("papers/cut.pdf", "--json", status=1).stdout == ""
