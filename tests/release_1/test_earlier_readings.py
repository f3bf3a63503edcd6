"""Papers that release 1 read otherwise than we do.

Release 1 imported the invented files in `papers/`, with OWN on every sentence, and exported
`zones.csv` and `zones-no-text.csv`. Never make those again.
"""

import csv
from dataclasses import replace
from pathlib import Path

import pytest

from annotator.domain.matching import same_units, same_words
from annotator.exporters.rows import checksum
from annotator.exporters.splicing import following, spliced
from annotator.importers.batch import read_file
from annotator.services.importing.new_papers import NewPaper
from annotator.storage.papers import load_paper
from annotator.storage.tables.papers import PaperRow
from tests.support.exporters.studies import exported, read_rows
from tests.support.studies import run, small_paper

HERE = Path(__file__).parent
PAPERS = HERE / "papers"


def said(rows):
    return [(row["item"], row["text"], row["label"]) for row in rows]


@pytest.fixture
def earlier():
    with (HERE / "zones.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_its_export_without_text_is_rebuilt(project, tmp_path, earlier):
    today = {unit.text for each in read_file(PAPERS) for unit in each.paper.sentences}
    changed = {row["document"] for row in earlier if row["text"] not in today}
    assert changed == {each.stem for each in PAPERS.iterdir()}
    run(project, "rebuild", HERE / "zones-no-text.csv", PAPERS, "-o", tmp_path / "whole.jsonl")
    assert said(read_rows(tmp_path / "whole.jsonl")) == said(earlier)


def test_its_papers_keep_their_text_and_take_their_files_and_labels_again(project, earlier):
    for document in read_file(PAPERS):
        key = document.paper.id
        paper = small_paper(key, [[row["text"] for row in earlier if row["document"] == key]])
        with project.database.read() as session:
            stored = NewPaper(session, replace(document, paper=paper), training_only=False)
        stored.store(project, [])

    def papers():
        with project.database.read() as session:
            return [load_paper(session, row.id) for row in session.query(PaperRow)]

    texts = [[unit.text for unit in paper.sentences] for paper in papers()]
    run(project, "import", PAPERS)
    run(project, "import", HERE / "zones.csv", "--gold")
    assert [[unit.text for unit in paper.sentences] for paper in papers()] == texts
    assert sorted(said(exported(project))) == sorted(said(earlier))


def test_a_sentence_is_the_same_with_its_figures_on_the_line():
    old = small_paper("p", [["It was 10−3 in CO2.", "So it was."]])
    new = small_paper("p", [["It was 10⁻³ in CO₂.", "So it was."]])
    assert same_units(old, new) == {"s1": "s1", "s2": "s2"}
    assert same_words(old, small_paper("p", [["It was 10⁻³ in CO₂. So it was."]]))
    assert not same_words(old, small_paper("p", [["It was 10⁻⁴ in CO₂. So it was."]]))


def test_a_sentence_is_found_across_what_interrupts_it():
    pieces = ["Bats hunt. Moths fly la-", "Figure 1. A moth.", "7", "ter in warm years. So."]
    text = "Moths fly later in warm years."
    assert dict(spliced(pieces, {len(text)}, {checksum(text)})) == {checksum(text): text}
    pieces[3:] = ["ter in", "A running head", "warm years. So."]
    assert following(pieces, "Bats hunt.", len(text), checksum(text)) == text
    assert following(pieces, "Bats hunt.", len(text), checksum(text.upper())) is None
