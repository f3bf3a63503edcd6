"""The manual names every command, option and setting, and its links lead somewhere."""

import json
import re
import tomllib
from dataclasses import asdict
from pathlib import Path

import click
import pytest

from annotator.cli.main import main
from annotator.domain.scheme import Category, Scheme
from annotator.importers.limits import Limits, megabytes
from annotator.services.core.config import Config
from annotator.services.core.language_model import LanguageModel

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def text_of(name):
    return (ROOT / name).read_text("utf-8")


def commands(group=main, prefix=""):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from commands(command, f"{prefix}{name} ")
        else:
            yield prefix + name, command


def rows(page):
    """A table's rows, by the code with which each begins."""
    return dict(re.findall(r"^\| `([^`]+)` \|(.*)\|$", text_of(page), re.MULTILINE))


def test_every_command_is_documented_with_its_options_and_no_other():
    documented = {
        re.match(r"[a-z-]+( [a-z][a-z-]*)?", usage).group(): set(
            re.findall(r"(?<![\w-])--[a-z-]+|(?<![\w-])-[a-z]\b", usage + rest)
        )
        for usage, rest in rows("docs/commands.md").items()
    }
    assert documented.keys() == dict(commands()).keys()
    for name, command in commands():
        options = [
            {*each.opts, *each.secondary_opts}
            for each in command.params
            if isinstance(each, click.Option)
        ]
        assert [each for each in options if not each & documented[name]] == [], name
        assert documented[name] <= set().union(*options), name


def test_every_setting_is_documented_with_its_default():
    defaults = {
        f"{table}.{key}": value
        for table, values in Config().model_dump(mode="json").items()
        for key, value in values.items()
    }
    documented = {
        name: json.loads(re.match(r" `([^`]+)`", rest).group(1))
        for name, rest in rows("docs/settings.md").items()
        if "." in name and ".NAME." not in name
    }
    template = tomllib.loads(text_of("config.toml"))
    assert documented == defaults
    assert {f"{table}.{key}" for table in template for key in template[table]} == defaults.keys()


def test_every_setting_of_a_language_model_is_documented_with_its_default():
    documented = {
        name.removeprefix("language_models.NAME."): json.loads(
            rest.split("|")[0].strip(" `") or "0"
        )
        for name, rest in rows("docs/settings.md").items()
        if ".NAME." in name
    }
    defaults = LanguageModel(address="http://localhost", model="any").model_dump()
    assert documented == defaults | {"address": 0, "model": 0}


def test_every_environment_variable_is_documented():
    source = "".join(each.read_text("utf-8") for each in (ROOT / "annotator").rglob("*.py"))
    documented = {name for name in rows("docs/settings.md") if "." not in name}
    assert set(re.findall(r"ANNOTATOR_[A-Z_]+", source)) == documented


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_its_heading(page):
    for target in re.findall(r"\]\((?!https?:)([^)\s]+)\)", page.read_text("utf-8")):
        name, _, anchor = target.partition("#")
        path = page.parent / name if name else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            slugs = [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
            assert anchor in slugs, target


def test_the_readme_leads_to_every_page():
    assert [
        page.name for page in PAGES[1:] if f"docs/{page.name}" not in text_of("README.md")
    ] == []


def test_every_key_of_a_scheme_and_of_a_label_is_documented():
    page = text_of("docs/schemes.md")
    keys = [*Scheme.model_fields, *Category.model_fields]
    assert [key for key in keys if not re.search(rf"`\[*{key}\b", page)] == []


def test_every_limit_is_documented_with_its_value():
    documented = rows("docs/formats.md")
    for name, value in asdict(Limits()).items():
        shown = megabytes(value) if name.endswith("_bytes") else f"{value:,}"
        assert documented[name].split("|")[0].strip() == shown


def test_the_picture_has_the_rooms_in_their_order():
    contracts = tomllib.loads(text_of("pyproject.toml"))["tool"]["importlinter"]["contracts"]
    [rooms] = [x["layers"] for x in contracts if x.get("containers") == ["annotator.services"]]
    assert re.findall(r"^ \| (\w+)", text_of("docs/architecture.md"), re.MULTILINE) == rooms


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_source_files_and_benchmarks_that_are_named_exist(page):
    text = page.read_text("utf-8")
    named = re.findall(r"`(\w+/[\w/]+\.(?:py|js|css|html))`", text)
    named = [name for name in named if not name.startswith("SCHEME/")]  # a release's files
    named += [f"benchmarks/{name}.py" for name in re.findall(r"[ `]benchmarks\.(\w+)", text)]
    assert [x for x in named if not any((ROOT / at / x).exists() for at in ("", "annotator"))] == []
