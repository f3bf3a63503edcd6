"""The facts that need no labels: Python names, commands, settings and routes."""

import dataclasses
import inspect
import re
import tomllib
from importlib import import_module

import click

from tests.release_1.facts import REQUIRES
from tests.release_1.study import Study, program

# Beside `annotator.api`, the manual shows these, and what they take and give.
_BATCH, _SHOWN = "annotator.importers.batch", ("read_file", "read_paths", "Limits")
_PLAIN = (bool, int, float, str, type(None))


def python_names(scratch):
    api, batch = import_module("annotator.api"), import_module(_BATCH)
    public = {f"annotator.api.{name}": getattr(api, name) for name in api.__all__}
    public |= {f"{_BATCH}.{name}": getattr(batch, name) for name in _SHOWN if hasattr(batch, name)}
    facts = {}
    for name, thing in public.items():
        if inspect.isfunction(thing):
            facts[name] = _parameters(thing)
            continue
        facts[name] = _members(thing)
        if dataclasses.is_dataclass(thing):
            facts[name] += _parameters(thing)
        for member, function in vars(thing).items():
            if inspect.isfunction(function) and not member.startswith("_"):
                facts[f"{name}.{member}"] = _parameters(function)
    file = scratch / "paper.md"
    file.write_text("# Wrens\n\nVarga (2016) counted wrens.\n", "utf-8")
    [document] = batch.read_file(str(file))
    [reading] = batch.read_paths([file], batch.Limits(pages=10), processes=2)
    assert reading.documents[0].paper == document.paper == api.read_paper(file)
    paragraph = document.paper.sections[0].paragraphs[0]
    return facts | {
        "what read_file gives": _members(type(document)),
        "what read_paths gives": _members(type(reading)),
        "a section's paragraph": _members(type(paragraph)),
        "a unit's sentence": _members(type(document.paper.sentences[0].sentence)),
    }


def _members(kind):
    if issubclass(kind, Exception):
        return ["can be caught"]
    fields = (
        [each.name for each in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else []
    )
    names = {name for name in dir(kind) if not name.startswith("_") or name == "__enter__"}
    return [f"has {name}" for name in sorted(names.union(fields))]


def _parameters(function):
    facts = []
    parameters = [
        each for each in inspect.signature(function).parameters.values() if each.name != "self"
    ]
    for place, each in enumerate(parameters, 1):
        if each.kind is not each.KEYWORD_ONLY:
            facts.append(f"takes {each.name} in place {place}")
        if each.kind is not each.POSITIONAL_ONLY:
            facts.append(f"takes {each.name} by name")
        if each.default is each.empty:
            facts.append(REQUIRES + each.name)
        elif isinstance(each.default, _PLAIN):
            facts.append(f"{each.name} defaults to {each.default!r}")
    return facts


def commands():
    return dict(_commands(program(), "annotator"))


def _commands(command, name, parent=None):
    context = click.Context(command, parent, **command.context_settings)
    parameters = command.get_params(context)
    arguments = [each for each in parameters if isinstance(each, click.Argument)]
    facts = []
    for each in parameters:
        about = each.to_info_dict()
        if each in arguments:
            called = f"argument {arguments.index(each) + 1}"
            facts += [called, *[f"{called} repeats"] * (each.nargs == -1)]
        else:
            called = max(each.opts, key=len)
            value = "" if about["is_flag"] else " VALUE"
            facts += [spelling + value for spelling in (*each.opts, *each.secondary_opts)]
            facts += [f"{called} repeats"] * each.multiple
        facts += [f"{called} may be {choice}" for choice in about["type"].get("choices", ())]
        facts += [REQUIRES + called] * each.required
        if about["default"] and isinstance(about["default"], _PLAIN):
            facts.append(f"{called} defaults to {about['default']}")
    yield name, facts
    if isinstance(command, click.Group):
        for word in command.list_commands(context):
            yield from _commands(command.get_command(context, word), f"{name} {word}", context)


def settings(scratch):
    """A misspelt setting is refused, so the kept project, which names them all, tries them all."""
    study = Study(scratch / "study")
    study.run("init", scratch / "new")
    written = tomllib.loads((scratch / "new" / "config.toml").read_text("utf-8"))
    facts = {
        f"[{table}]": [f"{name} defaults to {value!r}" for name, value in values.items()]
        for table, values in written.items()
    }
    facts["environment"] = []
    study.run("status", ANNOTATOR_SECRET_KEY="a long and secret key, for this test alone")
    with_key = set((study.folder / "data").iterdir())
    study.run("status")
    if set((study.folder / "data").iterdir()) > with_key:
        facts["environment"].append("ANNOTATOR_SECRET_KEY stands in for the key in data/")
    if study.attempt("status", ANNOTATOR_DATABASE_URL="not an address").exit_code:
        facts["environment"].append("ANNOTATOR_DATABASE_URL overrides database.url")
    for before, strategy in (("balanced", "margin"), ("margin", "random")):
        study.configure(f'strategy = "{before}"', f'strategy = "{strategy}"')
        if study.attempt("status").exit_code == 0:
            facts["[learner]"].append(f"strategy may be {strategy}")
    return facts


def routes(app):
    """By URL rule, without the names of its variables, which no caller sees."""
    methods = {}
    for rule in app.url_map.iter_rules():
        address = re.sub(
            r"<(?:([^>]*):)?\w+>", lambda found: f"<{found[1] or 'string'}>", rule.rule
        )
        address = re.sub(r"^/static/[0-9a-f]+/", "/static/HASH/", address)
        for each in _spelt_out(address):
            methods.setdefault(each, set()).update(rule.methods - {"HEAD", "OPTIONS"})
    return {address: sorted(methods[address]) for address in sorted(methods)}


def _spelt_out(address):
    """An address for each word of an `any`, so that a new word is an addition."""
    if choice := re.search(r"<any\(([^)]*)\)>", address):
        words = re.findall(r"[\w-]+", choice[1])
        return [each for word in words for each in _spelt_out(address.replace(choice[0], word, 1))]
    return [address]
