"""The keys of every JSON answer, and the files, columns and keys of all that is exported."""

import csv
import io
import json
import re
import shlex
from contextlib import chdir
from pathlib import Path
from zipfile import ZipFile

from lxml import etree
from openpyxl import load_workbook

from annotator import api
from tests.release_1.facts import shape
from tests.release_1.study import Study, call

PAPER = """# Wrens under lamps

## Abstract

We ask whether lamps wake wrens.

## Introduction

Varga (2016) recorded blackbirds. That survey could not separate light from noise.

## References

Varga, E. (2016). Lamps and blackbirds. Bird Notes, 3, 1-9.
"""
_ZONES = {
    "BACKGROUND": "Many {} sing at dawn.",
    "AIM": "Here we ask what wakes {}.",
    "CONTRAST": "Earlier counts of {} were too coarse.",
    "OWN": "We recorded {} for a month.",
}
_BIRDS = "owls crows tits geese ducks doves rooks gulls terns hawks jays kites"

# In order, since some read what others wrote. Those that write a file name it after -o.
COMMANDS = [
    "inspect paper.md --json",
    "import paper.md broken.pdf --json",
    "import labels.csv --scheme zones --blind --json",
    "metadata licences.csv --json",
    "metadata --json",
    "status --json",
    "doctor --json",
    "agreement --scheme zones --json",
    "agreement --table labels.csv --json",
    "evaluate --scheme zones --model cues --json",
    "simulate --scheme zones --strategy random --seeds 1 --json",
    "search among --scheme citations --json",
    "search among --scheme zones --annotator ann --json",
    "index --json",
    "map robins --json",
    "summary larks --background --json",
    "predict paper.md --json",
    "export --scheme zones --json -o zones.jsonl",
    "export --scheme zones --no-text -o no-text.jsonl",
    "export --scheme citations --no-text -o citations-no-text.jsonl",
    "export --scheme zones --paper owls --no-text -o owls.jsonl",
    "rebuild owls.jsonl labels.csv --json -o rebuilt.jsonl",
    "export --scheme zones --split 50/25/25 --seed 1 --json -o split.csv",
    "export --scheme zones --what labels --json -o zones-labels.csv",
    *(
        f"export --scheme citations --what {what} --paper robins --format {form} -o {what}-{name}"
        for what in ("gold", "labels")
        for form, name in [(each, f"table.{each}") for each in ("jsonl", "csv", "xlsx")]
        + [(each, f"{each}.zip") for each in ("scixml", "webanno")]
    ),
    "export --scheme zones --paper robins --format scixml -o scixml",
    "predict paper.md --scheme zones -o predicted.jsonl",
    "predict paper.md --scheme citations -o predicted.csv",
    "predict paper.md --format html -o pages",
    "metadata -o metadata.csv",
    "index --json -o works.csv",
    "index --rows citations -o citations.csv",
    "release new v2 --licence CC0 --grouping attribution --scheme zones --json -o grouped",
    "release new v3 --scheme zones --format csv --split 50/25/25 --no-text -o without-text",
    "release new v4 --scheme citations -o citations",
    "release list --json",
]

_LABEL = {"unit": "robins/s4", "scheme": "zones", "label": "AIM", "evidence": "Here we test"}
_SPAN = {"text": "Varga", "sentence": "robins/s2", "start": 0, "end": 5}
# Who asks, where, and with what body. The numbers are those of the kept project's rows.
REQUESTS = [
    ("ann", "/health", None),
    ("ann", "/api/v1/login", None),
    (
        "ann",
        "/api/v1/labels",
        {
            "operations": [
                {"id": "saved"} | _LABEL,
                {"id": "parked", "base": 0} | _LABEL,
                {"id": "refused"} | _LABEL | {"unit": "nowhere/s1"},
            ]
        },
    ),
    ("ann", "/api/v1/papers/robins?scheme=zones", None),
    ("ann", "/api/v1/papers/robins?scheme=citations", None),
    ("lead", "/api/v1/papers/robins", None),
    ("ann", "/api/v1/assignments/2/questions", {"unit": "robins/s1", "text": "Why?"}),
    ("ann", "/api/v1/assignments/2", None),
    ("ann", "/api/v1/assignments/2/suggestions", None),
    ("ann", "/api/v1/parked/2", {"units": []}),
    ("ann", "/api/v1/schemes/zones/guideline", None),
    ("ann", "/api/v1/schemes/zones/my-labels?q=among", None),
    (
        "lead",
        "/api/v1/decisions",
        {
            "scheme": "zones",
            "unit": "robins/s2",
            "label": "OTHER",
            "reason": "Cited.",
            "evidence": _SPAN,
        },
    ),
    ("lead", "/api/v1/examples", {"scheme": "zones", "unit": "wrens/s1"}),
    (
        "ann",
        "/api/v1/mends",
        {"paper": "robins", "edit": {"kind": "report", "unit": "s3"}, "note": "Odd."},
    ),
    ("ann", "/api/v1/mends?paper=robins", None),
    ("lead", "/api/v1/mends", {"paper": "wrens", "edit": {"kind": "join", "sentence": "s5"}}),
    ("lead", "/api/v1/jobs/3", None),
    ("ann", "/api/v1/assignments/2/hand-in", {}),
    ("ann", "/api/v1/labels", {}),
    ("nobody", "/api/v1/papers/robins", None),
    ("ann", "/api/v1/jobs/3", None),
    ("ann", "/api/v1/papers/nowhere", None),
]


def from_commands(scratch):
    """The facts of JSON answers, from commands and from Python, and those of the files written."""
    study, answers, files = Study(scratch / "study"), {}, {}
    _write_inputs(scratch)
    with chdir(scratch):
        for line in COMMANDS:
            words = shlex.split(line)
            result = study.attempt(*words)
            assert result.exit_code == ("broken.pdf" in words), f"{line}: {result.output}"
            if "--json" in words:
                answers[line] = shape(json.loads(result.stdout))
            if "-o" in words:
                for name, data in _files(Path(words[-1])).items():
                    files[f"{line} {name}".strip()] = _contents(name or words[-1], data)
        with api.open_project(study.folder) as project:
            answers |= {
                "Project.gold": shape(project.gold("citations")),
                "Project.labels": shape(project.labels("citations")),
                "Project.agreement": shape(project.agreement("zones")),
                "table_agreement": shape(api.table_agreement("labels.csv")),
            }
    return answers, files


def _write_inputs(folder):
    rows = [["document", "item", "text", "annotator", "label"]]
    for place, bird in enumerate(_BIRDS.split()):
        for number, (zone, text) in enumerate(_ZONES.items(), 1):
            for name, label in (("xia", zone), ("yan", "OTHER" if place == number else zone)):
                rows.append([bird, f"{bird}/s{number}", text.format(bird), name, label])
    (folder / "labels.csv").write_text("\n".join(map(",".join, rows)), "utf-8")
    (folder / "licences.csv").write_text("document,licence\nrobins,CC0\nnowhere,CC0\n", "utf-8")
    (folder / "broken.pdf").write_bytes(b"%PDF-1.4 and no more")
    (folder / "paper.md").write_text(PAPER, "utf-8")


def _files(path):
    """By name within a folder or a zip, and with no name for a single file."""
    if path.is_dir():
        inside = sorted(each for each in path.rglob("*") if each.is_file())
        return {each.relative_to(path).as_posix(): each.read_bytes() for each in inside}
    if path.suffix == ".zip":
        with ZipFile(path) as archive:
            return {name: archive.read(name) for name in archive.namelist()}
    return {"": path.read_bytes()}


def _contents(name, data):
    """Its columns, keys or attributes. Of any other file only the name counts."""
    match Path(name).suffix:
        case ".json":
            return shape(json.loads(data))
        case ".jsonl":
            return shape([json.loads(line) for line in data.splitlines()])
        case ".csv":
            return next(csv.reader(io.StringIO(data.decode("utf-8-sig"))))
        case ".xlsx":
            return list(next(load_workbook(io.BytesIO(data)).active.values))
        case ".xml":
            elements = etree.fromstring(data).iter("*")
            return sorted(
                {f"{each.tag} {key}".strip() for each in elements for key in ("", *each.attrib)}
            )
        case ".tsv":
            heads = [line for line in data.decode().splitlines() if line.startswith(("#F", "#T_"))]
            return [each for line in heads for each in line.split("|")]
    return []


def from_http(scratch):
    study, answers = Study(scratch / "study"), {}
    tokens = {name: study.run("user", "token", name).strip() for name in ("ann", "lead")}
    with study.served() as url:
        _, report = call(f"{url}/agreement/2", tokens["lead"])
        for address in re.findall(r'href="(/agreement/2/[^"]+\.csv)"', report.decode()):
            answers[f"GET {address}"] = _contents(address, call(url + address, tokens["lead"])[1])
        for name, address, body in REQUESTS:
            status, answer = call(url + address, tokens.get(name, "none"), body)
            method = "GET" if body is None else "POST" if body else "empty POST"
            answers[f"{method} {address} by {name}"] = [
                f"status {status}",
                *shape(json.loads(answer)),
            ]
        description = json.loads(call(f"{url}/api/v1/openapi.json", tokens["ann"])[1])
    for path, operations in description["paths"].items():
        for method, operation in operations.items():
            facts = [
                f"is called {operation['operationId']}",
                *(f"tagged {each}" for each in operation["tags"]),
            ]
            answers[f"OpenAPI {method} {path}"] = facts
    for name, schema in description["components"]["schemas"].items():
        answers[f"OpenAPI {name}"] = list(schema.get("properties", ()))
    return answers
