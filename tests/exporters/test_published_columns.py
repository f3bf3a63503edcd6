"""Which columns of the papers' metadata leave the project."""

import json
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile, is_zipfile

import pyarrow.parquet as pq
import pytest
from sqlalchemy import MetaData, Table, insert

from annotator.exporters.private_columns import looks_private
from annotator.exporters.registry import CORPUS_FORMATS
from annotator.services.papers.published_columns import columns_of, privacy_warnings
from annotator.storage.database import Database
from annotator.storage.migrate import migrate
from annotator.storage.tables.base import now
from annotator.storage.tables.papers import PaperContent
from tests.support.exporters.bundles import Bundle
from tests.support.exporters.studies import export, exported
from tests.support.exporters.zotero import PRIVATE, zotero_table
from tests.support.studies import run


@pytest.fixture
def zotero(study, tmp_path):
    """What the command says of the table."""
    return run(study, "metadata", zotero_table(tmp_path / "library.csv"))


def contents(folder):
    """All the bytes under it, with workbooks and Parquet unpacked."""
    found = b""
    for file in filter(Path.is_file, folder.rglob("*")):
        if is_zipfile(file):
            with ZipFile(file) as archive:
                found += b"".join(map(archive.read, archive.namelist()))
        elif file.suffix == ".parquet":
            found += str(pq.read_table(file).to_pylist()).encode()
        else:
            found += file.read_bytes()
    return found


@pytest.mark.parametrize("form", CORPUS_FORMATS)
def test_a_zotero_tables_notes_and_paths_reach_no_file(study, zotero, form):
    assert "4 metadata columns are not published: “extra”, “file attach" in zotero.stderr
    bundle = Bundle(study, "--format", form, "--scheme", "zones")
    said = export(study, bundle.folder / f"labels.{form}", "--format", form, "--what", "labels")
    assert (said["withheld_columns"], said["warnings"]) == (PRIVATE, [])
    assert b"SECRET" not in contents(bundle.folder)
    assert bundle.table("papers.csv")[0]["volume"] == "166"


def test_the_lead_chooses_and_is_warned(study, zotero, tmp_path):
    words = ("metadata", "--publish", "Notes", "--withhold", "venue", "--withhold", "discipline")
    assert "no column “discipline”" in run(study, *words, status=1).stderr
    columns = json.loads(run(study, *words[:-2], "--json").stdout)
    assert {x["name"] for x in columns if not x["published"]} == {*PRIVATE[:3], "venue"}
    row = exported(study)[0]
    assert ("statistics" in row["paper_notes"], "venue" in row) == (True, False)
    warning = "The metadata column “notes” is published, and seems to hold notes."
    assert warning in run(study, "export", "--scheme", "zones").stderr
    assert warning in run(study, "release", "new", "v0").stderr
    assert "SECRET-weak" in run(study, "metadata", "--json").stdout


def test_a_withheld_column_filters_without_being_shown(study, zotero):
    run(study, "metadata", "--withhold", "venue")
    bundle = Bundle(study, "--metadata", "Venue=Ibis", "--format", "scixml")
    assert "keeping the one with a certain value of unpublished metadata" in bundle.methods
    assert b"Ibis" not in contents(bundle.folder)


def test_columns_that_come_with_sentences_are_judged_too(project, tmp_path):
    table = tmp_path / "sentences.csv"
    table.write_text(
        "document,text,label,genre,source,my thoughts\np,Owls sing.,AIM,letter,/home/a/p.txt,dull\n"
    )
    run(project, "import", table, "--scheme", "zones", "--gold")
    assert exported(project)[0].keys() & {"genre", "source", "my thoughts"} == {"genre"}


def test_columns_of_the_first_format_stay_published_with_a_warning(tmp_path):
    content = json.dumps({"metadata": {"notes": "dull"}})
    counts = dict.fromkeys(("sentences", "citations", "references"), 0)
    names = dict.fromkeys(("key", "title", "checksum", "family", "format"), "p")
    others = {"authors": [], "warnings": [], "findings": {}, "purpose": "corpus", "revision": 0}
    others |= {"in_sample": False, "arriving": False, "created_at": now()}
    (tmp_path / "old.db").touch()
    with closing(Database.in_file(tmp_path / "old.db")) as database:
        migrate(database, lambda: None, to="0001")
        with database.write() as session:
            papers = Table("papers", MetaData(), autoload_with=session.connection())
            session.execute(insert(papers).values(id=1, **counts, **names, **others))
            session.add(PaperContent(paper_id=1, json=content))
        migrate(database, lambda: None)
        with database.read() as session:
            columns = columns_of(session, [{"notes": "dull", "remarks": "added since"}])
    assert [(x.name, x.published) for x in columns] == [("notes", True), ("remarks", False)]
    assert len(privacy_warnings(columns)) == 1


@pytest.mark.parametrize(
    ("name", "value", "verdict"),
    [
        ("Research Notes", "dull", "notes"),
        ("paper_notes", "dull", "notes"),
        ("reviewer-comment", "dull", "notes"),
        ("Bemerkungen", "dull", "notes"),
        ("x", "<p>dull</p>", "notes"),
        ("x", "I don't trust table 2", "notes"),
        ("x", "TODO ask for the data", "notes"),
        ("filepath", "p", "file paths"),
        ("x", "D:/papers/p.xml", "file paths"),
        ("x", "\\\\server\\share\\p", "file paths"),
        ("x", "; /Users/ada/Zotero/storage/9XT4/p.pdf", "file paths"),
        ("x", "~/papers", "file paths"),
        ("x", "papers/2024/lee.pdf", "file paths"),
        ("x", ":C\\:/papers/lee.pdf:PDF", "file paths"),
        ("url", "file:///home/ada/p", "file paths"),
        ("url", "https://example.org/a/b/p.pdf", None),
        ("doi", "10.1002/(SICI)1097:/a/b", None),
        ("venue", "Lecture Notes in Computer Science, Part I", None),
        ("date", "05/03/2024", None),
        ("discipline", "Ecology / Evolution / Behaviour", None),
        ("pathology", "n/a", None),
        ("abstract note", "<p>I think that owls sing.</p>", None),
    ],
)
def test_a_column_is_judged_by_its_name_and_by_any_of_its_values(name, value, verdict):
    assert looks_private(name, ["plain", value]) == verdict
