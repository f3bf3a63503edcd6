"""A project to try things in: invented papers, and simulated annotators who are marked as such."""

import csv
import random
import secrets
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from annotator.domain.document import ImportedLabel, Reading
from annotator.domain.evidence import Evidence
from annotator.domain.paper import Paper, Unit
from annotator.domain.template import SHIPPED_SCHEMES
from annotator.importers.batch import read_paths
from annotator.services.accounts.logins import add_user
from annotator.services.admin.project_folder import create_project
from annotator.services.core.people import create_user
from annotator.services.core.project import Project
from annotator.services.importing.imports import import_readings
from annotator.services.importing.label_mapping import ImportOptions
from annotator.services.study.assignments import assign

SAMPLES = Path(__file__).parents[2] / "samples"
VISITOR = "demo"

_SIMULATED = ("Simulated A", "Simulated B")
_UNLABELLED = 2  # papers left for the visitor
_SLIP = 0.14  # how often a simulated annotator gives the label that it is confused with
_CONFUSED_WITH = {
    "AIM": "OWN",
    "TEXTUAL": "OWN",
    "BACKGROUND": "OTHER",
    "CONTRAST": "OTHER",
    "BASIS": "OWN",
    "OTHER": "BACKGROUND",
    "Weak": "CoCo-",
    "CoCoGM": "Neut",
    "CoCo-": "CoCoR0",
    "PBas": "PUse",
    "PUse": "PSim",
    "PModi": "PUse",
    "PMot": "Neut",
    "PSup": "PSim",
}


def create_demo(folder: Path) -> tuple[Project, str]:
    """The project, and the password of its lead, who has two papers ready to label."""
    project, password = create_project(folder), secrets.token_urlsafe(9)
    add_user(project, VISITOR, "lead", password)
    with project.database.write() as session:
        for name in _SIMULATED:
            create_user(session, name).simulated = True
    files = [
        SAMPLES / f"{each.name.partition('.')[0]}.md" for each in sorted(SAMPLES.glob("*.tsv"))
    ]
    readings = list(read_paths(files))
    readings[_UNLABELLED:] = map(_with_simulated_labels, readings[_UNLABELLED:])
    report = import_readings(project, readings, ImportOptions(blind=True))
    for paper in report.papers[:_UNLABELLED]:
        for scheme in SHIPPED_SCHEMES:
            assign(project, [paper.id], VISITOR, scheme, blind=False)
    return project, password


def sample_labels(paper: Paper) -> Iterator[ImportedLabel]:
    """The model-labelled zones and functions that ship beside a sample paper."""
    with (SAMPLES / f"{paper.id}.labels.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    for row in rows:
        for unit in paper.sentences:
            if unit.text.startswith(row["starts"]):
                yield ImportedLabel(unit.id, row["zone"])
                yield from _functions(unit, row["citations"])


def _functions(unit: Unit, entries: str) -> Iterator[ImportedLabel]:
    given = [entry.split("=", 2) for entry in entries.split(";;") if entry]
    for citation, (_, function, words) in zip(unit.sentence.citations, given, strict=False):
        yield ImportedLabel(citation.id, function, evidence=Evidence(words) if words else None)


def _with_simulated_labels(reading: Reading) -> Reading:
    [document] = reading.documents
    chance = random.Random(document.paper.id)

    def given_by(name: str, label: ImportedLabel) -> ImportedLabel:
        slip = _CONFUSED_WITH.get(label.label) if chance.random() < _SLIP else None
        return replace(label, annotator=name, label=slip or label.label)

    labels = [given_by(name, each) for each in sample_labels(document.paper) for name in _SIMULATED]
    return replace(reading, documents=(replace(document, labels=tuple(labels)),))
