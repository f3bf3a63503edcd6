import gzip
import io
import json
import tarfile
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from annotator.domain.errors import UserError
from annotator.importers import stretches
from annotator.importers.batch import read_file
from annotator.importers.finding import Found, find
from annotator.importers.limits import Limits
from annotator.importers.reading import parse
from annotator.importers.streaming import Loaded, rough_count, stream
from tests.support.importers.files import write, zipped
from tests.support.importers.shards import record, shard

ALONE = r"\documentclass{article}\begin{document}We count words.\end{document}"
PROJECT = {
    "figures/other.pdf": "%PDF",
    "main.tex": r"\documentclass{article}\title{T}\begin{document}\input{parts/one}\end{document}",
    "parts/one.tex": r"\section{One} We count words.",
    "README.md": "How to build it.",
}
STUDIO = json.dumps([{"data": {"text": "Owls hoot."}, "total_annotations": 0}])


def tarred(files, mode="w:gz"):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=mode) as archive:
        for name, content in files.items():
            data = content if isinstance(content, bytes) else content.encode()
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return packed.getvalue()


def under(folder, files):
    return {f"{folder}/{name}": content for name, content in files.items()}


def streamed(path, **limits):
    """Each source's name, and its id and companions or else the refusal."""
    return [
        (x.source.name, x.source.id, *x.source.companions)
        if isinstance(x, Loaded)
        else (x.name, x.error)
        for x in stream([path], Limits(**limits))
    ]


def listed(path, scratch):
    return [
        (x.name, x.id, *x.companions) if isinstance(x, Found) else (x.name, x.error)
        for x in find([path], Limits(), scratch)
    ]


def papers(path):
    loaded = [each for each in stream([path], Limits()) if isinstance(each, Loaded)]
    return [x.paper for each in loaded for x in parse(each.form, each.source, each.file_name)]


@pytest.mark.parametrize(
    "files",
    [
        {"b10.txt": "A.", "b9.txt": "B.", "b/z.txt": "C.", ".hidden.txt": "D."},
        PROJECT,
        under("a", PROJECT) | under("b", PROJECT) | {"c.tex": ALONE, "d.tex": ALONE},
        {"2101.1.tar.gz": tarred(PROJECT), "x.zip": zipped(under("inner", PROJECT))},
        {"bulk.tar": tarred({"2.gz": tarred(PROJECT), "1.gz": gzip.compress(ALONE.encode())}, "w")},
        {"a.md": "See @lee.", "refs.bib": "@article{lee,title={T}}"},
        {"a/config.xml": "<View></View>", "b/export.json": STUDIO},
        {"bad.zip": "no zip", "bad.tgz": "no tar", "none.tgz": tarred({}), "a.txt.gz": "x"},
        {"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({"d.zip": zipped({"e.txt": "E."})})})})},
        {"a.tgz": tarred({"../out.txt": "A.", "in.txt": "B."}), "b.tgz": tarred({"/c.txt": "C."})},
        {"empty/.keep": ""},
    ],
)
def test_it_finds_what_an_import_does(tmp_path, files):
    folder = write(tmp_path / "in", files)
    assert streamed(folder) == listed(folder, tmp_path) != []


def test_a_tools_settings_without_its_export_are_refused(tmp_path):
    ((_, cause),) = streamed(write(tmp_path, {"config.xml": "<View></View>"}))
    assert "working file of label-studio" in cause


@pytest.fixture
def short_stretches(monkeypatch):
    monkeypatch.setattr(stretches, "FILES", 6)


@pytest.mark.parametrize("pack", [tarred, zipped])
def test_no_stretch_cuts_a_paper(tmp_path, short_stretches, pack):
    files = {}
    for number in range(9):
        files |= under(f"corpus/p{number}", PROJECT)
    path = write(tmp_path, {"a.zip" if pack is zipped else "a.tgz": pack(files)})
    (archive,) = path.iterdir()
    found = streamed(archive, archive_members=10, unpacked_bytes=500)
    assert [each[1:] for each in found] == [(f"p{n}", "parts/one.tex") for n in range(9)]


def test_an_archive_is_never_unpacked_whole(tmp_path, short_stretches, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(scratch := tmp_path / "scratch"))
    scratch.mkdir()
    write(tmp_path, {"a.tgz": tarred({f"{number}.txt": "Owls hoot." for number in range(50)})})
    with closing(stream([tmp_path / "a.tgz"], Limits())) as sources:
        unpacked = [len(list(scratch.rglob("*.txt"))) for _ in sources]
    assert (len(unpacked), max(unpacked), list(scratch.iterdir())) == (50, 6, [])


def test_a_folder_is_opened_only_when_its_turn_comes(tmp_path, short_stretches):
    write(tmp_path, {f"{number}.txt": "Owls hoot." for number in range(20)} | {"z/a.txt": "A."})
    with closing(stream([tmp_path], Limits())) as sources:
        next(sources)
        write(tmp_path, {"z/late.txt": "Tits sing."})
        assert [each.source.id for each in sources] == [*map(str, range(1, 20)), "a", "late"]


def test_what_comes_before_the_damage_in_an_archive_is_read(tmp_path):
    whole = tarred({f"{number}.txt": "Owls hoot. " * 100 for number in range(9)}, "w")
    found = streamed(write(tmp_path, {"a.tar": whole[:7_000]}) / "a.tar")
    assert [each[1] for each in found[:3]] == ["0", "1", "2"]
    assert (found[-1][0], "cut short" in found[-1][1]) == ("a.tar", True)


RECORDS = [record(7), record(8, text=""), record(None), record(9)]


@pytest.mark.parametrize(
    ("name", "pack"),
    [
        ("s.jsonl", bytes),
        ("s.jsonl", lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n\r\n")),
        ("s.JSONL.GZ", gzip.compress),
        ("s.gz", gzip.compress),
        ("t.tgz", lambda data: tarred({"s.jsonl": data})),
        ("t.zip", lambda data: zipped({"s.jsonl.gz": gzip.compress(data)})),
    ],
)
def test_a_shard_gives_the_papers_of_an_import(tmp_path, name, pack):
    write(tmp_path, {"plain/s.jsonl": shard(RECORDS), name: pack(shard(RECORDS))})
    expected = [each.paper for each in read_file(tmp_path / "plain")]
    assert [each.id for each in expected] == ["7", "s-3", "9"]
    assert papers(tmp_path / name) == expected
    assert len(streamed(tmp_path / name, file_bytes=500)) == 4


def test_a_bad_line_costs_one_record(tmp_path):
    lines = b"not JSON\n" + shard([record(1), record(2, text="Long. " * 900), record(3)])
    found = streamed(write(tmp_path, {"s.jsonl": lines}) / "s.jsonl", text_bytes=1_000)
    assert [name for name, _ in found] == [f"s.jsonl, record {n}" for n in (1, 2, 3, 4)]
    assert ["larger than the limit" in each for _, each in found] == [False, False, True, False]


def test_a_shard_that_is_cut_short_says_so_after_its_papers(tmp_path):
    packed = gzip.compress(shard(map(record, range(3_000))))
    *before, (_, cause) = streamed(write(tmp_path, {"s.gz": packed[:-2_000]}) / "s.gz")
    assert len(before) > 100
    assert "cut short" in cause


def test_one_record_or_a_list_of_them_is_no_shard(tmp_path):
    as_list = "[\n" + ",\n".join(map(json.dumps, [record(1), record(2)])) + "\n]"
    write(tmp_path, {"a.json": shard([record(5)]), "b.json": as_list})
    assert [each.id for each in papers(tmp_path)] == ["a", "1", "2"]


def test_files_are_counted_only_where_each_is_a_paper(tmp_path):
    assert rough_count([write(tmp_path, {"a.txt": "", "b/c.pdf": ""}), Path("d.pdf")]) == 3
    assert rough_count([write(tmp_path, {"b/d.zip": ""})]) is None


def test_a_heading_that_no_table_has_is_refused_before_the_first_source(tmp_path):
    (tmp_path / "a.csv").write_text("text\nOwls hoot.\n")
    (tmp_path / "b.csv").write_text("Satz\nEulen rufen.\n")
    with pytest.raises(UserError, match=r"no column “Staz”\. The columns are text, Satz"):
        next(stream([tmp_path], Limits(), {"Staz": "text"}))
    assert len(list(stream([tmp_path], Limits(), {"satz": "text"}))) == 2
