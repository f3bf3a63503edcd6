import gzip
import io
import os
import signal
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

from annotator.domain.errors import UserError
from annotator.importers.batch import read_file, read_paths
from annotator.importers.finding import Found, find
from annotator.importers.limits import Limits
from annotator.importers.parser_process import ParserProcess
from annotator.importers.reading import read_source
from annotator.importers.registry import FORMATS, identify, paper_id
from tests.support.importers.files import sentences, write, zipped

TABLE = "document,text\np,We count words.\n"
MAIN = r"\documentclass{article}\title{T}\begin{document}\input{parts/one}\end{document}"
ALONE = r"\documentclass{article}\begin{document}We count words.\end{document}"
PROJECT = {
    "main.tex": MAIN,
    "parts/one.tex": r"\section{One} We count words. \includegraphics{plot}",
    "parts/unused.tex": "An old draft.",
    "supplement.tex": ALONE,
    "plot.pdf": "%PDF",
    "figures/other.pdf": "%PDF",
    "README.md": "How to build it.",
    "acl.sty": "",
}


def tarred(files, links=()):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content.encode()))
        for name, target in links:
            member = tarfile.TarInfo(name)
            member.type, member.linkname = tarfile.SYMTYPE, target
            archive.addfile(member)
    return packed.getvalue()


@pytest.fixture
def found(tmp_path):
    """The id, or the refusal, of each source among these files."""

    def search(files, **limits):
        (tmp_path / "scratch").mkdir()
        results = find([write(tmp_path / "in", files)], Limits(**limits), tmp_path / "scratch")
        return {
            x.name.removeprefix("in/"): x.id if isinstance(x, Found) else x.error for x in results
        }

    return search


@pytest.mark.parametrize(
    ("name", "head", "form", "paper"),
    [
        ("Smith.2020.PDF", "%PDF", "pdf", "Smith.2020"),
        ("a.tei.xml", "<TEI xmlns='x'>", "tei", "a"),
        ("a.xml", "<?xml version='1.0'?><article>", "jats", "a"),
        ("a.xml", "<PAPER>", "scixml", "a"),
        ("9405001.az-scixml", "<PAPER>", "scixml", "9405001"),
        ("a.json", '{"paper_id": "1", "body_text": []}', "s2orc", "a"),
        ("a.jsonl", '{"document": "p", "text": "x"}', "table", "a"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_format_is_told_by_suffix_and_content(name, head, form, paper, encoding):
    assert (identify(name, head.encode(encoding)).name, paper_id(name)) == (form, paper)


def test_every_format_has_a_reader_and_is_documented():
    manual = (Path(__file__).parents[2] / "docs" / "formats.md").read_text("utf-8")
    for form in FORMATS:
        assert callable(form.reader())
        assert f"`{form.name}`" in manual
    assert all(f"`{name}`" in manual for name in Limits.__dataclass_fields__)


def test_a_latex_folder_is_one_paper_and_a_folder_of_them_several(found):
    files = {f"{paper}/{name}": text for paper in ("p10", "p2") for name, text in PROJECT.items()}
    assert list(found(files).items()) == [("p2", "p2"), ("p10", "p10")]


def test_loose_latex_files_do_not_swallow_their_neighbours(found):
    files = {"a.tex": ALONE, "b.tex": ALONE, "c.pdf": "%PDF", "more/d.txt": "Text."}
    assert list(found(files).values()) == ["a", "b", "c", "d"]


def test_arxiv_archives_are_papers_named_after_the_archive(found):
    files = {
        "1.00001.tar.gz": tarred(PROJECT),
        "1.00002.gz": gzip.compress(ALONE.encode()),
        "1.00003v2": tarred(PROJECT),
        "wrapped.zip": zipped({f"src/{name}": text for name, text in PROJECT.items()}),
    }
    assert list(found(files).values()) == ["1.00001", "1.00002", "1.00003v2", "wrapped"]


def test_bibliographies_and_hidden_files_are_no_papers(found):
    inner = zipped({"b.txt": "Text.", "__MACOSX/._b.txt": "x", "._c.txt": "x"})
    files = {
        "a.md": "See @k.",
        "a.bib": "@book{k,}",
        ".DS_Store": "x",
        "z.zip": zipped({"y.zip": inner}),
    }
    assert found(files) == {"a.md": "a", "z.zip/y.zip/b.txt": "b"}


def test_archive_paths_and_links_stay_inside(found, tmp_path):
    outside = tmp_path / "outside.txt"
    members = {"../up.txt": "x", "..\\up.txt": "x", str(outside): "x", "fine.txt": "Text."}
    results = found({"a.tgz": tarred(members, links=[("link.txt", "../../in/a.tgz")])})
    assert results.pop("a.tgz/fine.txt") == "fine"
    assert "link" in results.pop("a.tgz/link.txt")
    assert ["outside the archive" in error for error in results.values()] == [True] * 3
    assert not outside.exists() and not list(tmp_path.rglob("up.txt"))


@pytest.mark.parametrize(
    ("archive", "limits", "cause"),
    [
        (zipped({"a.txt": "x", "b.txt": "x"}), {"archive_members": 1}, "limit of 1 files"),
        (zipped({"a.txt": "x" * 2000}), {"unpacked_bytes": 1000}, "limit of 0.001 MB"),
        (zipped({"a.txt": "x" * 2000}), {"file_bytes": 1000}, "larger than the limit"),
        (zipped({"b.zip": zipped({"a.txt": "x"})}), {"nesting": 1}, "deeper than the limit"),
        (zipped({"a.txt": "x"})[:-10], {}, "damaged"),
        (zipped({}), {}, "no files"),
    ],
    ids=["members", "unpacked", "size", "nesting", "damaged", "empty"],
)
def test_a_bad_archive_is_refused_with_its_cause(found, archive, limits, cause):
    (error,) = found({"a.zip": archive}, **limits).values()
    assert cause in error


def test_input_never_reaches_outside_the_papers_folder(tmp_path):
    write(tmp_path, {"secret.tex": "The secret."})
    inputs = rf"\input{{../secret}}\input{{{tmp_path.as_posix()}/secret}}\input{{link}} Own text."
    folder = write(tmp_path / "paper", {"main.tex": MAIN.replace(r"\input{parts/one}", inputs)})
    (folder / "link.tex").symlink_to(tmp_path / "secret.tex")
    (document,) = read_file(folder)
    assert sentences(document) == ["Own text."]
    assert "not in its folder" in document.warnings[0]


def test_the_original_holds_just_the_files_that_were_read(tmp_path):
    (document,) = read_file(write(tmp_path / "lee", PROJECT))
    assert document.original.name == "lee.zip"
    assert zipfile.ZipFile(io.BytesIO(document.original.data)).namelist() == [
        "main.tex",
        "parts/one.tex",
    ]


def test_bad_files_are_named_and_the_others_come_in(tmp_path):
    files = {"a.csv": TABLE, "b.png": "x", "c.csv": "", "d.csv": TABLE * 9, "e.csv": TABLE}
    totals = []
    paths = [write(tmp_path / "in", files), tmp_path / "absent.pdf"]
    readings = list(read_paths(paths, Limits(file_bytes=99), processes=2, on_total=totals.append))
    assert totals == [6]
    assert [each.name for each in readings] == [*(f"in/{name}" for name in files), "absent.pdf"]
    causes = [None, "not in a format", "empty", "larger than", None, "no such file"]
    for reading, cause in zip(readings, causes, strict=True):
        assert cause in reading.error if cause else reading.documents[0].paper.id == "p"


def test_reading_in_process_names_the_bad_file(tmp_path):
    with pytest.raises(UserError, match=r"a\.doc: .*Save it as a Word file"):
        read_file(write(tmp_path, {"a.doc": "x"}) / "a.doc")


def test_a_slow_file_is_stopped_and_the_next_is_read(tmp_path):
    rows = "".join(f"p,Sentence {number}.\n" for number in range(400_000))
    write(tmp_path, {"a.csv": TABLE + rows, "b.csv": TABLE})
    slow, quick = read_paths([tmp_path], Limits(seconds=1))
    assert "longer than the limit of 1 seconds" in slow.error
    assert quick.documents


def test_a_crash_costs_one_file(tmp_path):
    source = Found("a.csv", "a", write(tmp_path, {"a.csv": TABLE}) / "a.csv")
    parser = ParserProcess()
    try:
        assert parser.run(read_source, source, Limits()).documents
        os.kill(parser._child.pid, signal.SIGTERM)
        assert "crashed" in parser.run(read_source, source, Limits()).error
        assert parser.run(read_source, source, Limits()).documents
    finally:
        parser.close()


def test_the_child_ends_when_its_pipe_closes_as_when_the_parent_dies():
    start = "from annotator.importers.parser_process import serve; serve()"
    assert subprocess.run([sys.executable, "-c", start], input=b"", timeout=60).returncode == 0


def test_the_web_process_can_use_these_without_nltk():
    check = (
        "import sys; from annotator.importers import batch, ratings, preview;"
        "sys.exit('nltk' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", check], timeout=60).returncode == 0


def test_webanno_is_named_and_not_taken_for_a_table():
    with pytest.raises(UserError, match="WebAnno TSV, which is not read"):
        identify("a.tsv", b"#FORMAT=WebAnno TSV 3.3\n")


def test_a_pdf_saved_without_its_suffix_is_named():
    with pytest.raises(UserError, match="Make its name end in"):
        identify("2101.00001v2", b"%PDF-1.7")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_part_with_an_accent_in_its_name_is_found(tmp_path, encoding):
    main = MAIN.replace("parts/one", "résumé").encode(encoding)
    (document,) = read_file(write(tmp_path, {"main.tex": main, "résumé.tex": "We count words."}))
    assert sentences(document) == ["We count words."]
