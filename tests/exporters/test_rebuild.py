"""An export without text, and putting the text back."""

import json

import pytest

from annotator.domain.paper import Paper, Paragraph, Section, Sentence
from annotator.exporters.rebuilding import Rebuilding
from annotator.exporters.rows import checksum
from annotator.services.study.assignments import assign
from tests.support.corpora import corpus
from tests.support.exporters.studies import export, exported, read_rows
from tests.support.studies import add_person, give_labels, run, small_paper

TEXT = """# Lamps wake robins early

## Introduction

Varga (2016) recorded blackbirds under the street lamps of Pécs.
That survey could not separate light from noise. Here we test whether lamps alone wake robins.

## References

Varga, E. 2016. Lamps and blackbirds. Ibis.
"""


@pytest.fixture
def copy(project, tmp_path):
    file = tmp_path / "papers" / "robins.md"
    file.parent.mkdir()
    file.write_text(TEXT, "utf-8")
    (tmp_path / "facts.csv").write_text("document,abstract\nrobins,Lamps wake them.\n", "utf-8")
    run(project, "import", file)
    ana = add_person(project, "ana")
    for scheme in ("zones", "citations"):
        assign(project, ["robins"], "ana", scheme, True)
    give_labels(project, ana, "robins", ["OTHER", "CONTRAST", "AIM"])
    give_labels(project, ana, "robins", {"c1": "Weak"}, "citations", evidence="could not separate")
    return file


def rebuilt(project, tmp_path, status=0, scheme="zones", suffix="jsonl"):
    bare, out = tmp_path / f"bare.{suffix}", tmp_path / "whole.jsonl"
    export(project, bare, "--no-text", scheme=scheme)
    return run(project, "rebuild", bare, tmp_path / "papers", "-o", out, status=status), out


@pytest.mark.parametrize("scheme", ["zones", "citations"])
def test_no_word_of_the_paper_is_in_it(project, copy, tmp_path, scheme):
    run(project, "metadata", tmp_path / "facts.csv")
    rows = exported(project, "--no-text", "--what", "labels", scheme=scheme)
    held = json.dumps(rows).lower()
    assert rows
    for word in ("lamps", "varga", "introduction", "separate", "blackbirds"):
        assert word not in held


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "xlsx"])
@pytest.mark.parametrize("scheme", ["zones", "citations"])
def test_the_same_copy_gives_the_full_export_byte_for_byte(project, copy, tmp_path, scheme, suffix):
    export(project, tmp_path / "full.jsonl", scheme=scheme)
    _, out = rebuilt(project, tmp_path, scheme=scheme, suffix=suffix)
    assert out.read_bytes() == (tmp_path / "full.jsonl").read_bytes()


def test_a_copy_may_have_another_name_and_numbering(project, copy, tmp_path):
    copy.unlink()
    copy.with_name("download.md").write_text(TEXT.replace("Varga (", "A preface. Varga ("), "utf-8")
    for scheme in ("zones", "citations"):
        _, out = rebuilt(project, tmp_path, scheme=scheme)
        assert read_rows(out) == exported(project, scheme=scheme)


def test_what_does_not_match_is_named_and_never_guessed(project, copy, tmp_path):
    copy.write_text(TEXT.replace("could not", "did not"), "utf-8")
    result, out = rebuilt(project, tmp_path, status=1)
    assert "do not match your copy: robins/s2." in result.stderr
    assert [row["item"] for row in read_rows(out)] == ["robins/s1", "robins/s3"]
    result, out = rebuilt(project, tmp_path, status=1, scheme="citations")
    assert "without their evidence, which is not in your copy: robins/c1." in result.stderr
    assert read_rows(out)[0]["evidence"] == ""


def test_a_missing_or_unreadable_copy_is_named(project, copy, tmp_path):
    copy.rename(copy.with_suffix(".pdf"))
    result, out = rebuilt(project, tmp_path, status=1)
    assert "papers/robins.pdf: " in result.stderr
    assert "robins: no copy was found, so 3 rows stayed out." in result.stderr
    assert not out.exists()


def test_sentences_that_the_project_split_or_joined_are_found():
    texts = ["Lamps shine", "at night. Robins sing."]
    rows = [
        {"item": f"p/s{n}", "document": "p", "length": len(text), "checksum": checksum(text)}
        for n, text in enumerate(texts, 7)
    ]
    rebuilding = Rebuilding(list(rows[0]), rows)
    rebuilding.take(small_paper("p", [["Before."], ["Lamps shine at night.", "Robins sing."]]))
    assert [(x["section"], x["text"]) for x in rebuilding.table().rows] == [
        ("Method", text) for text in texts
    ]


def test_an_export_with_text_is_refused(project, copy, tmp_path):
    export(project, tmp_path / "full.csv")
    words = ("rebuild", tmp_path / "full.csv", copy, "-o", tmp_path / "out.csv")
    assert "has its text already" in run(project, *words, status=1).stderr


def test_real_papers_are_rebuilt(project, tmp_path):
    files = sorted(corpus("az").glob("9*"))[:4]
    run(project, "import", *files, "--gold")
    export(project, tmp_path / "bare.csv", "--no-text")
    run(project, "rebuild", tmp_path / "bare.csv", *files, "-o", tmp_path / "whole.jsonl")
    assert read_rows(tmp_path / "whole.jsonl") == exported(project)


@pytest.mark.parametrize("gap", ["", " "])
def test_chinese_sentences_are_found_however_they_were_joined(gap):
    parts = (Sentence("s1", "灯光吸引飞蛾。"), Sentence("s2", "蝙蝠随之而来。"))
    text = gap.join(each.text for each in parts)
    row = {"document": "e", "item": "e/s3", "length": len(text), "checksum": checksum(text)}
    Rebuilding(list(row), [row]).take(Paper("e", sections=(Section("引言", (Paragraph(parts),)),)))
    assert (row["text"], row["section"]) == (text, "引言")
