"""Which project a folder stands for, and the files that open it."""

import os
import shutil
import subprocess
from contextlib import closing

import pytest
from click.testing import CliRunner

from annotator.cli.main import main
from annotator.domain.errors import UserError
from annotator.domain.template import OWN_FOLDER
from annotator.services.admin.finding import project_for
from annotator.services.admin.launchers import LINUX, batch_file, shell_script
from annotator.services.admin.project_folder import open_project
from tests.support.studies import add_person


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    (tmp_path / "home").mkdir()
    return tmp_path / "home"


def folder_with(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    return folder


@pytest.mark.parametrize(
    ("names", "place"),
    [
        ([], "."),
        ([".DS_Store", "desktop.ini"], "."),
        (["kim2021.pdf"], OWN_FOLDER),
        (["config.toml", "data/another-programs.csv"], OWN_FOLDER),
        (["config.toml", "schemes/zones.toml"], "."),
        (["kim2021.pdf", "study/config.toml", "study/schemes/zones.toml"], "study"),
    ],
)
def test_a_project_is_found_or_gets_a_place_where_it_mixes_with_nothing(tmp_path, names, place):
    folder = folder_with(tmp_path / "hers", *names)
    assert project_for(folder) == folder / place


def test_the_home_folder_never_becomes_a_project(home):
    assert project_for(home) == home / OWN_FOLDER


def test_a_project_is_found_from_inside_it_unless_a_folder_was_named(tmp_path):
    study = folder_with(tmp_path / "study", "config.toml", "schemes/zones.toml")
    assert project_for(study / "schemes", look_above=True) == study
    assert project_for(study / "new") == study / "new"


def test_a_choice_among_projects_and_a_folder_in_the_way_are_left_to_the_user(tmp_path):
    two = folder_with(
        tmp_path / "two", "a/config.toml", "a/schemes/x", "b/config.toml", "b/schemes/x"
    )
    with pytest.raises(UserError, match="several projects: a, b"):
        project_for(two)
    with pytest.raises(UserError, match="is not empty"):
        project_for(folder_with(tmp_path / "taken", f"{OWN_FOLDER}/thesis.docx"))


def test_the_source_folder_is_opened_only_if_a_study_is_in_it(tmp_path, empty_folder, home):
    source = shutil.copytree(empty_folder, tmp_path / "source")
    folder_with(source, "pyproject.toml", "annotator/cli/main.py")
    assert project_for(source) == home / OWN_FOLDER
    with closing(open_project(source)) as project:
        add_person(project, "lead", "lead")
    assert project_for(source) == source


@pytest.mark.skipif(os.name != "posix", reason="it needs sh")
def test_the_script_opens_the_folder_it_lies_in_with_whatever_is_installed(tmp_path, home):
    folder = folder_with(tmp_path / "Zoë's 100% $tudy", LINUX)
    python, command = tmp_path / "it's a $python", home / ".local/bin/annotator"
    (folder / LINUX).write_text(shell_script(str(python)), "utf-8")

    def double_click():
        line, env = ["sh", folder / LINUX], {"HOME": str(home), "PATH": os.defpath}
        return subprocess.run(line, env=env, capture_output=True, encoding="utf-8").stdout

    assert "only in the folder of a project" in double_click()
    (folder / "config.toml").touch()
    assert "not installed" in double_click()
    for program, words in ((command, "open ."), (python, "-P -m annotator open .")):
        program.parent.mkdir(parents=True, exist_ok=True)
        program.write_text('#!/bin/sh\necho "$PWD: $*"\n', "utf-8")
        program.chmod(0o755)
        assert double_click() == f"{folder}: {words}\n"


def test_the_batch_file_names_python_so_that_cmd_can_read_it(monkeypatch):
    monkeypatch.setenv("USERPROFILE", r"C:\Users\Zoë")
    at_home = batch_file(r"C:\Users\Zoë\100%\python.exe")
    assert at_home.isascii()
    assert r'"%USERPROFILE%\100%%\python.exe" -P -m annotator open .' in at_home
    assert batch_file(r"D:\語\python.exe").partition("chcp 65001")[0].isascii()
    assert at_home.count("\n") == at_home.count("\r\n")


def test_a_project_among_papers_is_found_by_every_command_and_is_no_paper(tmp_path, empty_folder):
    shutil.copytree(empty_folder, tmp_path / "hers" / OWN_FOLDER)
    (tmp_path / "hers/kim.txt").write_text("Robins sing at night.", "utf-8")
    for words in (["import", str(tmp_path / "hers")], ["status"]):
        result = CliRunner().invoke(main, ["-C", str(tmp_path / "hers"), *words])
        assert result.exit_code == 0, result.output
    assert "Papers: 1." in result.output


def test_an_export_never_replaces_a_file_of_a_project_among_papers(tmp_path, empty_folder):
    file = shutil.copytree(empty_folder, tmp_path / OWN_FOLDER) / "config.toml"
    before, words = file.read_bytes(), ["export", "--scheme=zones", "--format=csv", f"-o{file}"]
    result = CliRunner().invoke(main, ["-C", str(tmp_path), *words])
    assert "belongs to the project itself" in result.output
    assert file.read_bytes() == before
