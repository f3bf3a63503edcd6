"""Exports of one project join again in another, whatever their order, formats and rows."""

import tempfile
from dataclasses import replace
from itertools import count
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.domain.document import Reading
from annotator.domain.evidence import Evidence
from annotator.domain.paper import Citation, Paper, Paragraph, Reference, Section, Sentence
from annotator.domain.places import places
from annotator.exporters.corpus import Corpus, Entry, Part
from annotator.exporters.registry import FORMATS, write_corpus, write_table
from annotator.exporters.rows import Table, table_of
from annotator.importers.batch import read_file
from annotator.services.core.papers import list_papers
from annotator.services.core.schemes import get_scheme
from annotator.services.importing.imports import import_readings
from annotator.services.importing.label_mapping import ImportOptions
from annotator.services.papers.mending import mend
from annotator.services.study.assignments import assign
from tests.support.corpora import corpus
from tests.support.exporters.studies import export, exported, new_project
from tests.support.studies import add_person, give_labels, labelled, run

LABELS = {"zones": ["AIM", "OWN", "OTHER", "BASIS"], "citations": ["Weak", "PUse", "Neut", "PSim"]}
KINDS = {"zones": "sentence", "citations": "citation"}
TWICE = "As Varga (2016) says, it is so."


def cited(key, text, *citations):
    """Each citation is an id, its words, its reference, and perhaps a kind and a self flag."""
    spans = [
        Citation(name, text.index(words), text.index(words) + len(words), *rest)
        for name, words, *rest in citations
    ]
    return Sentence(key, text, tuple(spans))


def paragraph(*sentences):
    return Paragraph(sentences)


# It has been mended, so that its ids are out of order.
PAPER = Paper(
    "robins",
    "Robins at night",
    ("Ann Okafor",),
    2021,
    (
        Section("Abstract", (paragraph(cited("s1", "Robins sing at night.")),), kind="abstract"),
        Section("Left out", (paragraph(cited("s2", "Nobody labels this.")),), excluded="Why not"),
        Section(
            "Introduction",
            (
                paragraph(
                    cited("s21", "Okafor hears them.", ("c20", "Okafor", "r2", "name", True)),
                    cited("s22", TWICE, ("c1", "Varga (2016)", "r1")),
                    cited("s4", "Lamps are bright."),
                    cited("s20", "See [2-4].", *((f"c{n}", "[2-4]", f"r{n}") for n in (2, 3, 4))),
                    cited("s6", "Nobody asked Lee (1999).", ("c5", "Lee (1999)", None)),
                ),
                Paragraph((), "caption", "Figure 1. A lamp."),
                paragraph(cited("s7", TWICE, ("c6", "Varga (2016)", "r1"))),
            ),
        ),
        Section("Method", ()),
        Section(
            "Sites",
            (
                paragraph(
                    cited("s23", "We count as Okafor (2019) did.", ("c7", "Okafor (2019)", "r2")),
                    cited("s9", "Kim (2001) is no citation here."),
                ),
                paragraph(cited("s10", "That is all.")),
            ),
            level=2,
        ),
    ),
    (
        Reference("r1", "Varga 2016. Lamps.", ("Varga",), "2016"),
        Reference("r2", "Okafor 2019. Hedges.", ("Okafor",), "2019"),
        Reference("r3", "Ibid."),
        Reference("r4", "Ibid."),
    ),
    {"doi": "10.1/r"},
)
_files = count()


def label_of(unit, scheme):
    return LABELS[scheme][int(unit[1:]) % 4]


def bring(project, folder, scheme, units, form="jsonl", who=None, paper=PAPER, change=None):
    """Write an export that labels `units`, and import it. `change` alters a table first."""
    details = {"basis": "single"}
    if who:
        details = {"annotator": who, "round": 1, "blind": False, "how": "chosen"}
        details |= {"unsure": False, "note": ""}
    entries = [
        Entry(unit, label_of(unit.id, scheme), Evidence("sing", "s1", 7, 11), details)
        for unit in paper.units(KINDS[scheme])
        if unit.id in units
    ]
    parts, schemes = [Part(paper, tuple(entries))], (get_scheme(project, scheme),)
    whole = Corpus(schemes, "labels" if who else "gold", parts, ("doi",))
    path = Path(folder, f"{next(_files)}{FORMATS[form].suffix * (form != 'scixml')}")
    if change and form != "scixml":
        write_table(change(table_of(whole)), FORMATS[form], path)
    else:
        write_corpus(whole, FORMATS[form], path)
    readings = [Reading(path.name, tuple(read_file(path)))]
    return import_readings(project, readings, ImportOptions(gold=not who)).as_json()


def without_order(table):
    """As the first release wrote it."""
    assert table.columns[-1] == "sentence_in_paragraph"
    return Table(table.columns[:-1], [dict(list(row.items())[:-1]) for row in table.rows])


def sorted_by_label(table):
    return Table(table.columns, sorted(table.rows, key=lambda row: row["label"]))


def through_pandas(table):
    return Table(table.columns, [x | {"paragraph": f"{x['paragraph']}.0"} for x in table.rows])


def stored(project):
    assert [row.key for row in list_papers(project)] == ["robins"]
    return labelled(project, "robins").paper


def ids(units):
    return [unit.id for unit in units]


@st.composite
def exports(draw):
    scheme = draw(st.sampled_from(["zones", "citations"]))
    every = ids(PAPER.units(KINDS[scheme]))
    return {
        "scheme": scheme,
        "units": draw(st.just(set(every)) | st.sets(st.sampled_from(every), min_size=1)),
        "form": draw(st.sampled_from(["jsonl", "csv", "xlsx", "jsonl", "csv", "scixml"])),
        "who": draw(st.sampled_from([None, "ann"])),
        "change": draw(st.sampled_from([None, through_pandas, without_order, sorted_by_label])),
    }


@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(st.lists(exports(), min_size=2, max_size=4))
def test_any_exports_join_in_any_order(empty_folder, files):
    with tempfile.TemporaryDirectory() as tmp, new_project(empty_folder, Path(tmp, "p")) as new:
        for each in files:
            report = bring(new, tmp, **each)
            assert (report["failures"], report["notes"]) == ([], [])
        paper = stored(new)
        for scheme in LABELS:
            found = labelled(new, "robins", scheme)
            came = {(x.unit, None, x.label) for x in found.decisions}
            came |= {(x.unit, x.annotator, x.label) for x in found.labels}
            assert came == {
                (unit, each["who"], label_of(unit, scheme))
                for each in files
                if each["scheme"] == scheme
                for unit in each["units"]
            }

    is_whole = any(each["form"] == "scixml" for each in files)
    units = [
        x for x in PAPER.units_by_id.values() if is_whole or any(x.id in f["units"] for f in files)
    ]
    citations = {unit.id: unit.citation for unit in units if unit.citation}
    sentences = [x for x in PAPER.sentences if x.id in {unit.sentence.id for unit in units}]

    def told(whole, unit):
        return unit.text, whole.sections[unit.section].title, places(whole)[unit.id][0]

    assert {x.id: told(paper, x) for x in paper.sentences} == {
        x.id: told(PAPER, x) for x in sentences
    }
    titles = [each.title for each in paper.sections]
    assert len(titles) == len(set(titles))
    assert (paper.title, paper.authors, paper.metadata) == (
        PAPER.title,
        PAPER.authors,
        PAPER.metadata,
    )
    has_all = any(x["scheme"] == "zones" and len(x["units"]) == len(PAPER.sentences) for x in files)
    if is_whole or has_all or all(each["change"] is not without_order for each in files):
        assert ids(paper.sentences) == ids(sentences)
    if citations:
        assert {unit.id: unit.citation for unit in paper.citations} == citations
        for key in {each.reference for each in citations.values()} - {None}:
            assert paper.references_by_id[key].text == PAPER.references_by_id[key].text
    else:
        assert not set(ids(paper.citations)) & PAPER.units_by_id.keys()
    if is_whole:
        assert paper.sections == tuple(each for each in PAPER.sections if not each.excluded)
        assert paper.references == PAPER.references


def test_labels_on_citations_found_in_the_text_go_to_the_papers_own(project, tmp_path):
    bring(project, tmp_path, "zones", ["s22", "s9", "s23"])
    found = {unit.text: unit.id for unit in stored(project).citations}
    ana = add_person(project, "ana")
    assign(project, ["robins"], "ana", "citations", True)
    labels = {found["Varga (2016)"]: "PSup", found["Kim (2001)"]: "PMot"}
    give_labels(project, ana, "robins", labels, "citations")
    bring(project, tmp_path, "citations", ["c1"])
    assert ids(stored(project).citations) == ["c1", found["Okafor (2019)"], found["Kim (2001)"]]
    now = {x.unit: x.label for x in labelled(project, "robins", "citations").labels}
    assert now == {"c1": "PSup", found["Kim (2001)"]: "PMot"}


def test_exports_of_a_paper_that_came_from_an_export_join_too(project, empty_folder, tmp_path):
    bring(project, tmp_path, "zones", ["s20"])
    source = stored(project)
    in_range = ids(source.citations)
    assert len(in_range) == 3
    with new_project(empty_folder, tmp_path / "new") as new:
        bring(new, tmp_path, "zones", ["s20"], paper=source)
        for key in in_range:
            bring(new, tmp_path, "citations", [key], paper=source)
        assert ids(stored(new).citations) == in_range
        gold = {x.unit: x.label for x in labelled(new, "robins", "citations").decisions}
        assert gold == {key: label_of(key, "citations") for key in in_range}


def test_labels_on_a_range_found_in_the_text_are_not_given_to_one_member(project, tmp_path):
    bring(project, tmp_path, "zones", ["s20"])
    ana = add_person(project, "ana")
    assign(project, ["robins"], "ana", "citations", True)
    give_labels(project, ana, "robins", {stored(project).citations[0].id: "PSup"}, "citations")
    bring(project, tmp_path, "citations", ["c4"])
    assert ids(stored(project).citations) == ["c4"]
    assert labelled(project, "robins", "citations").labels == ()


def test_evidence_keeps_its_position_in_a_sentence_that_another_export_brought(project, tmp_path):
    bring(project, tmp_path, "zones", ["s1"])
    bring(project, tmp_path, "citations", ["c1"])
    (gold,) = labelled(project, "robins", "citations").decisions
    assert gold.evidence == Evidence("sing", "s1", 7, 11)


def test_a_joined_paper_exports_the_numbers_that_it_came_with(project, tmp_path):
    bring(project, tmp_path, "zones", ["s10"])
    bring(project, tmp_path, "zones", ["s6"])
    rows = [(x["item"], x["paragraph"], x["sentence_in_paragraph"]) for x in exported(project)]
    assert rows == [("robins/s6", 2, 4), ("robins/s10", 6, 0)]


def test_a_join_undoes_no_mend(project, lead, tmp_path):
    bring(project, tmp_path, "zones", ["s4", "s6", "s23"])
    paper_id = list_papers(project)[0].id
    mend(project, lead, paper_id, {"kind": "remove_sentence", "sentence": "s6"})
    report = bring(project, tmp_path, "citations", ["c1", "c5"])
    assert ids(stored(project).sentences) == ["s22", "s4", "s23"]
    assert report["notes"] == ["Left out: 1 label on text that has since been changed."]


def test_an_id_that_another_paper_has_parts_no_exports(project, tmp_path):
    other = replace(
        PAPER, title="Another", sections=(Section("", (paragraph(cited("s50", "No.")),)),)
    )
    bring(project, tmp_path, "zones", ["s50"], paper=other)
    bring(project, tmp_path, "zones", ["s1"])
    bring(project, tmp_path, "citations", ["c1"])
    assert [(x.key, x.sentences) for x in list_papers(project)] == [("robins", 1), ("robins-2", 2)]


@pytest.mark.parametrize("change", [None, without_order])
def test_a_sentence_split_between_two_exports_does_not_come_in_twice(project, tmp_path, change):
    def paper_of(*sentences):
        return replace(PAPER, sections=(Section("", (paragraph(cited("s1", "Hm."), *sentences),)),))

    halves = cited("s3", "Robins sing under the lamps"), cited("s4", "and wrens do not.")
    before, after = paper_of(cited("s2", " ".join(x.text for x in halves))), paper_of(*halves)
    bring(project, tmp_path, "zones", ["s1", "s2"], paper=before, change=change)
    report = bring(project, tmp_path, "zones", ["s1", "s3", "s4"], paper=after, change=change)
    (second,) = report["papers"]
    assert second["id"] == "robins-2"
    assert "Row " in second["warnings"][1]


@pytest.mark.parametrize("order", [("zones", "citations"), ("citations", "zones")])
def test_real_papers_join(project, empty_folder, tmp_path, order):
    run(project, "import", *sorted(corpus("papers", "jats").glob("*.xml"))[:3])
    ana, keys = add_person(project, "ana"), [row.key for row in list_papers(project)]
    for scheme, kind in KINDS.items():
        assign(project, keys, "ana", scheme, True)
        for step, key in enumerate(keys, 1):
            units = ids(labelled(project, key).paper.units(kind))[::step]
            give_labels(project, ana, key, {x: label_of(x, scheme) for x in units}, scheme)
        export(project, tmp_path / f"{scheme}.csv", "--format", "csv", scheme=scheme)
    with new_project(empty_folder, tmp_path / "new") as new:
        run(new, "import", *(tmp_path / f"{scheme}.csv" for scheme in order), "--gold")
        for scheme in order:
            before, after = (exported(each, scheme=scheme) for each in (project, new))
            assert after == [row | {"basis": "imported"} for row in before]
