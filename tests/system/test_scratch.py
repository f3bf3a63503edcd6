"""A killed process leaves no papers among the temporary files."""

import subprocess
import sys
import zipfile

import pytest

from tests.support.servers import Server, command, wait_for

PAUSED_IMPORT = """
import pathlib, sys
from annotator.importers.batch import read_paths
list(read_paths([pathlib.Path(sys.argv[1])], on_total=lambda _: input("unpacked\\n")))
"""


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    folder = tmp_path / "temporary"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder


@pytest.fixture
def archive(tmp_path):
    with zipfile.ZipFile(tmp_path / "papers.zip", "w") as file:
        file.writestr("private.txt", "We count robins. They sing at night.")
    return tmp_path / "papers.zip"


@pytest.fixture
def paused_import(temporary, archive):
    line = [sys.executable, "-c", PAUSED_IMPORT, archive]
    with subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        yield process
        process.kill()


def test_an_import_clears_up_after_a_killed_one_but_not_a_running_one(
    project, temporary, archive, paused_import
):
    def left_after_an_import():
        with command(project, "import", archive) as process:
            assert process.wait() == 0, process.stdout.read()
        return [each.name for each in temporary.rglob("*.txt")]

    assert left_after_an_import() == ["private.txt"]
    paused_import.kill()
    paused_import.wait()
    assert left_after_an_import() == []
    assert list(temporary.iterdir()) == []


def test_a_server_clears_up_when_it_starts(project, temporary, paused_import):
    paused_import.kill()
    paused_import.wait()
    assert list(temporary.glob("annotator-*"))
    with Server(project.folder):
        wait_for(lambda: not list(temporary.glob("annotator-*")))
