"""The examples in the docs, run as a reader would run them."""

import csv
import doctest
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest

from annotator import api
from annotator.cli.main import main
from annotator.services.admin.demo import SAMPLES, create_demo
from tests.support.servers import Server

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language="sh"):
    text = (ROOT / "docs" / page).read_text("utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.M | re.S)


@pytest.fixture
def reader(tmp_path, monkeypatch):
    """A folder with the project and papers that the examples name."""
    create_demo(tmp_path / "study")[0].close()
    shutil.copytree(SAMPLES, tmp_path / "papers")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def in_shell(script, *programs):
    if not all(map(shutil.which, ("bash", *programs))):
        pytest.skip(f"needs {' and '.join(['bash', *programs])}")
    command = f'annotator() {{ {shlex.quote(sys.executable)} -m annotator "$@"; }}\n'
    words, settings = ["bash", "-ec", command + script], os.environ | {"no_proxy": "127.0.0.1"}
    done = subprocess.run(words, capture_output=True, encoding="utf-8", env=settings)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_python_examples_give_what_they_show(reader):
    options = {"module_relative": False, "encoding": "utf-8", "optionflags": doctest.ELLIPSIS}
    result = doctest.testfile(str(ROOT / "docs" / "api.md"), **options)
    assert result.attempted > 10
    assert result.failed == 0


def test_the_whole_python_api_is_documented():
    page = (ROOT / "docs" / "api.md").read_text("utf-8")
    methods = [f"Project.{name}" for name in vars(api.Project) if not name.startswith("_")]
    assert [name for name in api.__all__ + methods if not re.search(f"[`.]{name}\\b", page)] == []


def test_the_http_example_saves_a_label(reader):
    [script] = blocks("api.md")
    with Server(reader / "study") as server:
        output = in_shell(re.sub(r"https?://[^/]+", server.url, script), "curl")
    answer = json.dumps(json.loads(output.splitlines()[-1]), sort_keys=True)
    assert f"`{answer}`" in (ROOT / "docs" / "api.md").read_text("utf-8")


def test_the_examples_of_using_the_labels_run(reader):
    output = in_shell("".join(blocks("exploring.md")))
    assert all((reader / name).stat().st_size for name in ("robins.svg", "citations.xlsx"))
    assert "What it builds on" in output
    assert '"source": "annotator"' in output


def test_the_example_of_reading_a_file_runs(reader, capsys):
    [markdown], [script] = blocks("formats.md", "markdown"), blocks("formats.md", "python")
    Path("papers/smith2020.md").write_text(markdown, "utf-8")
    Path("papers/refs.bib").write_text(
        "@book{teufel2000, author={S. Teufel}, year=2000}\n"
        "@book{lee1999, author={A. Lee}, year=1999}",
        "utf-8",
    )
    exec(script, {})
    assert capsys.readouterr().out == "Zones in chemistry papers 2\n"


def test_the_examples_of_exporting_run(reader, monkeypatch):
    monkeypatch.chdir("study")
    for name in ("my-papers", "new-papers"):
        shutil.copytree(SAMPLES, name, ignore=shutil.ignore_patterns("*.tsv", "README.md"))
    Path("venues.csv").write_text("document,venue\nrobins-and-lamps,Ibis\n", "utf-8")
    in_shell("annotator metadata venues.csv")
    in_shell("annotator metadata -o papers.xlsx; annotator export --scheme zones --no-text")
    shutil.move("exports/zones-gold-no-text.jsonl", ".")
    in_shell("".join(blocks("exports.md")))
    with Path("zones.csv").open(encoding="utf-8-sig", newline="") as file:
        exported = [row["text"] for row in csv.DictReader(file)]
    rebuilt = map(json.loads, Path("zones.jsonl").read_text("utf-8").splitlines())
    assert [row["text"] for row in rebuilt] == exported != []
    assert Path("pages/robins-and-lamps.html").stat().st_size


def test_the_examples_of_a_new_scheme_run(reader, monkeypatch):
    monkeypatch.chdir("study")
    [make], [scheme] = blocks("schemes.md"), blocks("schemes.md", "toml")
    in_shell(make)
    Path("schemes/claims.toml").write_text(scheme, "utf-8")
    Path("claims.csv").write_text(
        "text,annotator,label\nIt is.,a,Firm\nIt is.,b,Hedged\nWhy?,a,None\nWhy?,b,None\n", "utf-8"
    )
    in_shell("annotator import claims.csv --scheme claims --blind")
    output = in_shell("annotator agreement --scheme claims --grouping presence")
    assert "K = 1.00 (n = 2, N = 2, k = 2)" in output


def test_the_examples_of_judging_the_learner_run(reader, monkeypatch):
    monkeypatch.chdir("study")
    [lexicon], script = blocks("learner.md", "toml"), blocks("learner.md")[0]
    Path("lexicons").mkdir(exist_ok=True)
    Path("lexicons/field.toml").write_text(lexicon, "utf-8")
    Path("other-papers").mkdir()
    Path("other-papers/one.csv").write_text(
        "text,label\nWe aim to count owls.,AIM\nWe counted twelve.,OWN\n", "utf-8"
    )
    output = in_shell(script)
    for shown in ("naive-bayes", r"own +other +background", "Units: 2. Papers: 1.", "balanced"):
        assert re.search(shown, output)


def check_command(command, words):
    """As far as can be told without its files: its options exist, and their choices."""
    values, rest, _ = command.make_parser(click.Context(command)).parse_args(words)
    if isinstance(command, click.Group) and rest:
        inner = command.get_command(click.Context(command), rest[0])
        assert inner, f"There is no command {rest[0]}"
        check_command(inner, rest[1:])
    for option in command.params:
        if isinstance(option.type, click.Choice) and isinstance(values.get(option.name), str):
            option.type.convert(values[option.name], option, None)


def test_every_command_in_the_docs_has_options_that_exist():
    lines = [
        line
        for page in PAGES
        for block in blocks(page)
        for line in re.findall(r"^annotator ([^|>&;\n]*)", block.replace("\\\n", " "), re.M)
    ]
    assert len(lines) > 5
    for line in lines:
        print(line)
        check_command(main, shlex.split(line, comments=True))
