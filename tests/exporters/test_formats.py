"""The files as other programs read them."""

import csv
import re
import subprocess
import sys
from zipfile import ZipFile

import pandas
import pytest
from lxml import etree
from openpyxl import load_workbook

from annotator.domain.errors import UserError
from annotator.domain.evidence import Evidence
from annotator.exporters.corpus import Corpus, Entry, Part
from annotator.exporters.formats import webanno
from annotator.exporters.registry import CORPUS_FORMATS, FORMATS, write_table
from annotator.exporters.rows import Table
from annotator.services.core.schemes import list_schemes
from tests.support.exporters.studies import FORMULA, export, exported, read_rows
from tests.support.studies import small_paper


@pytest.mark.parametrize("scheme", ["zones", "citations"])
@pytest.mark.parametrize(
    ("suffix", "read"),
    [
        ("jsonl", lambda path: pandas.read_json(path, lines=True)),
        ("csv", pandas.read_csv),
        ("xlsx", pandas.read_excel),
    ],
)
def test_pandas_loads_the_tables(study, tmp_path, suffix, read, scheme):
    export(study, tmp_path / f"a.{suffix}", "--what", "labels", scheme=scheme)
    frame, rows = read(tmp_path / f"a.{suffix}"), exported(study, "--what", "labels", scheme=scheme)
    assert list(frame.columns) == list(rows[0])
    for column in ("item", "label", "annotator", "round", "blind"):
        assert frame[column].tolist() == [row[column] for row in rows]
    assert frame["blind"].dtype == bool


@pytest.mark.parametrize("scheme", ["zones", "citations"])
def test_hugging_face_loads_the_jsonl(study, tmp_path, datasets, scheme):
    path = tmp_path / "a.jsonl"
    export(study, path, "--what", "labels", scheme=scheme)
    loaded = datasets.load_dataset("json", data_files=str(path), cache_dir=tmp_path / "cache")
    assert loaded["train"].to_list() == read_rows(path)


def test_hugging_face_loads_a_long_file_whose_evidence_comes_late(tmp_path, datasets):
    rows = [
        {"document": f"p{number // 10}", "text": "a" * 10_000, "evidence_start": None}
        for number in range(1_200)
    ]
    rows[1_185]["evidence_start"] = 3
    write_table(Table(tuple(rows[0]), rows), FORMATS["jsonl"], path := tmp_path / "a.jsonl")
    loaded = datasets.load_dataset("json", data_files=str(path), cache_dir=tmp_path / "cache")
    assert loaded["train"].to_list() == rows[:10] + rows[1180:1190] + rows[10:1180] + rows[1190:]


def test_no_cell_is_a_formula(study, tmp_path):
    export(study, tmp_path / "a.csv", "--what", "labels")
    with (tmp_path / "a.csv").open(encoding="utf-8", newline="") as file:
        cells = {cell for row in csv.reader(file) for cell in row}
    assert {f"'{FORMULA}", "'-5 sang.", "'@lead"} <= cells
    assert not any(cell.startswith(tuple("=+-@")) for cell in cells)
    export(study, tmp_path / "a.xlsx", "--what", "labels")
    sheet = load_workbook(tmp_path / "a.xlsx").active
    kinds = {cell.value: cell.data_type for row in sheet.iter_rows() for cell in row}
    assert [kinds[text] for text in (FORMULA, "-5 sang.", "@lead")] == ["s"] * 3


def test_a_cell_too_long_for_excel_is_refused_and_not_cut(tmp_path):
    with pytest.raises(UserError, match="Row 2 has a cell longer"):
        write_table(
            Table(("text",), [{"text": "a" * 40_000}]), FORMATS["xlsx"], tmp_path / "a.xlsx"
        )
    assert list(tmp_path.iterdir()) == []


def test_another_process_at_another_time_writes_the_same_bytes(study, tmp_path, monkeypatch):
    code = """
import sys, time
time.time = lambda: 2e9
from annotator.cli.main import main
for name in sys.argv[2:]:
    words = ["export", "--scheme", "zones", "--what", "labels", "--split", "1/0/1"]
    main(["-C", sys.argv[1], *words, "--format", name], standalone_mode=False)
"""
    monkeypatch.setenv("PYTHONHASHSEED", "7")
    subprocess.run([sys.executable, "-c", code, study.folder, *CORPUS_FORMATS], check=True)
    for form in map(FORMATS.get, CORPUS_FORMATS):
        name = form.file_name("zones-labels")
        export(
            study, tmp_path / name, "--what", "labels", "--split", "1/0/1", "--format", form.name
        )
        assert (tmp_path / name).read_bytes() == (study.folder / "exports" / name).read_bytes()


def test_scixml_has_the_attributes_of_the_published_corpora(study, tmp_path):
    export(study, tmp_path / "zones", "--format", "scixml")
    assert sorted(each.name for each in (tmp_path / "zones").iterdir()) == [
        "robins.xml",
        "wrens.xml",
    ]
    zones = [each.get("AZ") for each in etree.parse(tmp_path / "zones/robins.xml").iter("S")]
    assert zones == ["BACKGROUND", "OTHER", "CONTRAST", None, "BASIS", "OWN", None, None]
    export(study, tmp_path / "c.zip", "--format", "scixml", scheme="citations")
    root = etree.fromstring(ZipFile(tmp_path / "c.zip").read("robins.xml"))
    assert [(each.text, each.get("CFunc")) for each in root.iter("REF")] == [
        ("Varga (2016)", "Weak"),
        ("Okafor (2019)", "PUse"),
        ("Varga (2016)", None),
    ]


def read_webanno(text):
    """Each annotation's layer, words and values. Asserts what the format's description demands."""

    def unescaped(value):
        return re.sub(r"\\(.)", lambda x: {"t": "\t", "n": "\n"}.get(x[1], x[1]), value)

    header, body = text.split("\n\n\n")  # two empty lines
    first, *declarations = header.split("\n")
    assert first == "#FORMAT=WebAnno TSV 3.3"
    layers = [re.fullmatch(r"#T_SP=([\w.|]+)", line)[1].split("|") for line in declarations]
    columns = [(layer, feature) for layer, *features in layers for feature in features]
    document, found = b"", {}
    for number, block in enumerate(body.rstrip("\n").split("\n\n"), 1):
        name, words, *tokens = block.split("\n")
        assert name.startswith("#Sentence.id=") and words.startswith("#Text=")
        last = int(tokens[0].split("\t")[1].split("-")[0])  # the text starts at its first token
        assert 2 * last >= len(document)
        document = document.ljust(2 * last, b" ") + unescaped(words[6:]).encode("utf-16-le")
        for place, line in enumerate(tokens, 1):
            token, span, word, *cells = line.removesuffix("\t").split("\t")
            start, end = map(int, span.split("-"))
            assert token == f"{number}-{place}" and last <= start < end
            assert document[2 * start : 2 * end].decode("utf-16-le") == unescaped(word)
            last = end
            for (layer, feature), cell in zip(columns, cells, strict=True):
                for stacked in re.findall(r"(?:\\.|[^\\|])+", cell) if cell != "_" else ():
                    pattern = r"(\*|(?:\\->|\\.|-(?!>)|[^\\\[\]|_;*-])+)\[(\d+)\]"
                    value, key = re.fullmatch(pattern, stacked).groups()
                    annotation = found.setdefault(key, {"layer": layer, "start": start})
                    annotation |= {"end": end, feature: "" if value == "*" else unescaped(value)}
    for each in found.values():
        each["words"] = document[2 * each.pop("start") : 2 * each.pop("end")].decode("utf-16-le")
    return list(found.values())


def test_webanno_keeps_to_its_published_description(project):
    texts = ["A 😀 sang [a_b] -> c; 2*3 \\ d|e.", "See xVarga (2016)y here."]
    paper, evidence = small_paper("p", [texts]), "a|b_[1]\t->\n*;\\"
    entries = (
        Entry(paper.sentences[0], "AIM", None, {"annotator": "ana", "round": 1}),
        Entry(paper.sentences[0], "OWN", None, {"annotator": "b_n", "round": 2}),
        Entry(paper.citations[0], "CoCo-", Evidence(evidence), {"annotator": "ana", "round": 1}),
    )
    corpus = Corpus(tuple(list_schemes(project)), "labels", [])
    zone = {"layer": "webanno.custom.Zones", "words": texts[0], "evidence": ""}
    assert read_webanno(webanno.render(corpus, Part(paper, entries)).decode()) == [
        zone | {"label": "AIM", "annotator": "ana", "round": "1"},
        zone | {"label": "OWN", "annotator": "b_n", "round": "2"},
        {"layer": "webanno.custom.Citations", "words": "Varga (2016)", "label": "CoCo-"}
        | {"evidence": evidence, "annotator": "ana", "round": "1", "reference": "r1"},
    ]


def test_webanno_holds_every_gold_label(study, tmp_path):
    said = export(study, tmp_path / "out", "--format", "webanno")["summary"]
    assert "“Zones” with the string features label, evidence and basis" in said[-1]
    files = sorted((tmp_path / "out").glob("*.tsv"))
    found = [each for file in files for each in read_webanno(file.read_text("utf-8"))]
    assert [(x["words"], x["label"]) for x in found] == [
        (row["text"], row["label"]) for row in exported(study)
    ]
