"""An export appears whole or not at all."""

import subprocess
import sys

import pytest

from annotator.domain.errors import UserError
from annotator.exporters.destination import whole_file, whole_folder
from annotator.system.file_names import safe_name
from tests.support.studies import run


def names(folder):
    return sorted(each.name for each in folder.iterdir())


def test_a_failure_leaves_the_earlier_file(tmp_path):
    (tmp_path / "a.csv").write_bytes(b"old")
    with pytest.raises(OSError), whole_file(tmp_path / "a.csv") as file:
        file.write(b"half")
        raise OSError
    assert names(tmp_path) == ["a.csv"]
    assert (tmp_path / "a.csv").read_bytes() == b"old"


def test_what_a_killed_export_left_is_swept_but_not_a_running_ones(tmp_path):
    code = """
import os, pathlib, sys
from annotator.exporters.destination import whole_file
with whole_file(pathlib.Path(sys.argv[1])):
    os._exit(0)
"""
    subprocess.run([sys.executable, "-c", code, tmp_path / "killed"], check=True)
    assert [name[0] for name in names(tmp_path)] == ["."]
    with whole_file(tmp_path / "slow"), whole_file(tmp_path / "quick"):
        pass
    assert names(tmp_path) == ["quick", "slow"]


def test_a_folder_is_replaced_only_if_nothing_in_it_would_be_lost(tmp_path):
    def write(*files):
        with whole_folder(tmp_path / "out") as folder:
            for name in files:
                (folder / name).touch()

    write("a")
    write("a", "b")
    with pytest.raises(UserError, match="such as b"):
        write("a")
    assert names(tmp_path / "out") == ["a", "b"]


@pytest.mark.parametrize(
    ("given", "safe"),
    [("../x", "_._x"), ("a\\b:c", "a_b_c"), ("con", "_con"), ("é" * 300, "é" * 100)],
)
def test_a_papers_id_cannot_leave_the_folder(given, safe):
    assert safe_name(given) == safe


def test_a_dash_is_not_taken_for_a_file_name(project, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = run(project, "export", "--scheme", "zones", "--format", "csv", "-o", "-", status=2)
    assert "standard output" in result.stderr
    assert not (tmp_path / "-").exists()


@pytest.mark.parametrize("name", ["config.toml", "data/secret-key", "schemes/zones.toml"])
def test_an_export_never_replaces_the_projects_own_files(project, name):
    assert project.secret_key
    file = project.folder / name
    before = file.read_bytes()
    run(project, "export", "--scheme", "zones", "--format", "csv", "-o", file, status=2)
    assert file.read_bytes() == before


def test_predictions_never_replace_the_table_that_they_are_for(project, tmp_path):
    table = tmp_path / "mine.csv"
    table.write_text("text,label\nWe count.,AIM\n", "utf-8")
    assert "Name another output" in run(project, "predict", table, "-o", table, status=2).stderr
