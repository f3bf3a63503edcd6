"""A large paper is stored in several writes. People save between them, and see nothing of it."""

import random
from contextlib import contextmanager
from dataclasses import replace

import pytest
from sqlalchemy import select

from annotator.domain.document import Document, ImportedLabel, Original, Reading
from annotator.services.core import batched_writes
from annotator.services.core.blindness import record_exposure
from annotator.services.core.papers import list_papers
from annotator.services.exploring.refresh import refresh
from annotator.services.importing.imports import import_readings
from annotator.services.importing.label_mapping import ImportOptions
from annotator.services.papers.mending import mend
from annotator.services.schemes.scheme_editing import get_version, save_scheme
from annotator.storage.chunked_files import PART_BYTES
from annotator.storage.integrity import history_mismatches
from annotator.storage.tables.labels import Assignment
from tests.support.browser.desk import give
from tests.support.full_study import fill
from tests.support.studies import bring_in, give_labels, labelled, run, small_paper
from tests.support.web.walking import read_everything

PAPER = small_paper("zebrafinch", [[f"Zebrafinch sentence number {n}." for n in range(12)]])
FILE = b"%PDF-" + random.Random(0).randbytes(2 * PART_BYTES)
LABELS = [
    ImportedLabel(f"s{n}", "AIM", annotator) for annotator in ("ann", None) for n in range(1, 13)
]


class CutOffError(Exception):
    pass


def cut_off():
    raise CutOffError


@pytest.fixture
def bring(project, monkeypatch):
    """Import with five rows a write, and do `before[n]` before write number n."""
    monkeypatch.setattr(batched_writes, "ROWS_PER_WRITE", 5)
    monkeypatch.setattr(batched_writes, "_REST", 0)
    real = batched_writes.throttled_write

    def import_it(before, labels=LABELS):
        import_it.writes = 0

        @contextmanager
        def counted(project):
            import_it.writes += 1
            before.pop(import_it.writes, lambda: None)()
            with real(project) as session:
                yield session

        document = Document(PAPER, "pdf", tuple(labels), Original("zebrafinch.pdf", FILE))
        with monkeypatch.context() as patch:
            patch.setattr(batched_writes, "throttled_write", counted)
            options = ImportOptions("zones", gold=True)
            report = import_readings(project, [Reading("z", (document,))], options)
        assert not before, "there were not that many writes"
        return report.as_json()

    return import_it


WRITES = 11  # three each for the units, the labels and the gold, and two for the file


def check_whole(project, client):
    row = list_papers(project)[-1]
    assert (row.key, row.excluded, row.family) == ("zebrafinch", None, "zebrafinch")
    found = labelled(project, row.key)
    assert (found.paper, len(found.labels), len(found.decisions)) == (PAPER, 12, 12)
    reply = client.get(f"/papers/{row.id}/original")
    assert (reply.data == FILE, reply.content_length) == (True, len(FILE))
    with project.database.read() as session:
        assert history_mismatches(session.connection()) == []


def test_saves_come_between_its_writes(project, paper, ann, client, bring):
    give(project, "ann", paper)

    def save():
        give_labels(project, ann, paper, ["OWN"])
        assert [row.key for row in list_papers(project)] == [paper]

    report = bring(dict.fromkeys(range(1, WRITES + 1), save))
    assert (report["new_papers"], report["labels"], report["gold"]) == (1, 12, 12)
    assert bring.writes == WRITES
    check_whole(project, client)


@pytest.mark.parametrize("write", range(2, WRITES + 1, 2))
def test_one_that_was_cut_off_is_finished_by_the_same_import(project, client, bring, write):
    with pytest.raises(CutOffError):
        bring({write: cut_off})
    assert list_papers(project) == []
    assert bring({})["new_papers"] == 1
    check_whole(project, client)


def test_another_import_of_the_paper_gets_none_of_the_labels_that_were_cut_off(project, bring):
    with pytest.raises(CutOffError):
        bring({WRITES: cut_off})
    bring({}, [ImportedLabel("s1", "OWN", "bea")])
    found = labelled(project, "zebrafinch")
    assert ([x.annotator for x in found.labels], found.decisions) == (["bea"], ())


def test_no_page_or_command_shows_one_that_was_cut_off(app, project, client_of, bring, tmp_path):
    fill(project)

    def outputs():
        refresh(project)
        export = run(project, "export", "--scheme", "zones", "-o", tmp_path / "out.csv")
        return (
            export.output,
            (tmp_path / "out.csv").read_bytes(),
            run(project, "status", "--json").output,
        )

    before = outputs()
    with pytest.raises(CutOffError):
        bring({WRITES: cut_off})
    assert outputs() == before
    run(project, "release", "new", "v2", "-o", tmp_path / "v2.zip")
    for name in ("lead", "ann"):
        client = client_of(name)
        replies = read_everything(app, project, client, "member", "lead")
        replies["excluded"] = client.get("/papers?view=excluded")
        assert [x for x, reply in replies.items() if b"ebrafinch" in reply.data] == []


@pytest.mark.parametrize("labels", [LABELS, []], ids=["the same file", "another file"])
def test_two_imports_at_once_make_one_paper(project, client, bring, labels):
    document = Document(PAPER, "pdf", tuple(labels), Original("zebrafinch.pdf", FILE))
    other = [Reading("z", (document,))]
    report = bring({5: lambda: import_readings(project, other, ImportOptions(gold=True))})
    assert (report["new_papers"], len(list_papers(project))) == (0, 1)
    check_whole(project, client)


def test_it_gives_way_to_a_paper_that_took_its_id_meanwhile(project, bring):
    report = bring({5: lambda: bring_in(project, small_paper("zebrafinch"))})
    assert report["papers"][0]["id"] == "zebrafinch-2"
    assert labelled(project, "zebrafinch-2").paper == replace(PAPER, id="zebrafinch-2")


def test_labels_for_a_stored_paper_come_in_one_write(project, client, bring):
    bring({}, [])
    bring({})
    assert bring.writes == 1
    check_whole(project, client)


def test_very_many_labels_skip_a_sentence_mended_meanwhile(project, lead, bring, monkeypatch):
    monkeypatch.setattr(batched_writes, "ROWS_AT_ONCE", len(LABELS) - 1)
    bring({}, [])
    join = {"kind": "join", "sentence": "s11"}
    report = bring({2: lambda: mend(project, lead, "zebrafinch", join)})
    assert (report["failures"], report["labels"], report["gold"]) == ([], 10, 10)
    assert report["notes"][0] == "Left out: 4 labels on text that has since been changed."
    with project.database.read() as session:
        assert history_mismatches(session.connection()) == []


def test_a_label_that_leaves_the_scheme_meanwhile_stops_it(project, lead, bring):
    def remove_it():
        text = get_version(project, "zones", "scheme").text
        text = text.replace("AIM", "GOAL").replace('id = "aim"', 'id = "goal"')
        save_scheme(project, lead, "zones", text, 1)

    report = bring({3: remove_it})
    assert "The scheme was changed meanwhile" in report["failures"][0]["cause"]
    assert list_papers(project) == []


def test_whoever_saw_labels_on_its_duplicate_is_not_blind_on_it(project, ann):
    first = replace(small_paper("robins"), title="Street lamps wake the robins early")
    bring_in(project, first)
    record_exposure(project, ann, None, "labels")
    bring_in(project, replace(PAPER, title=first.title), LABELS[:1])
    with project.database.read() as session:
        assert session.scalars(select(Assignment.exposed_at)).one()
