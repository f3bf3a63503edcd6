"""The files in `schemes/` and `guidelines/`: loading edited ones, and writing new ones."""

import re
from collections.abc import Sequence
from itertools import cycle, zip_longest
from pathlib import Path

import tomlkit
from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.domain.errors import UserError
from annotator.domain.paper import UnitKind
from annotator.domain.scheme import LABEL_KEYS, parse_scheme
from annotator.services.config import read_text
from annotator.services.project import Project
from annotator.services.schemes import add_version, latest_version
from annotator.storage.tables.schemes import SchemeRow, Version, VersionKind

# Okabe and Ito's colours, which survive colour blindness, and then some that sit between them.
_COLOURS = ("#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#d9c520", "#0072b2", "#d55e00", "#7a68c9")


def file_of(project: Project, name: str, kind: VersionKind) -> Path:
    return project.folder / (
        f"schemes/{name}.toml" if kind == "scheme" else f"guidelines/{name}.md"
    )


def load_edited_files(project: Project) -> list[str]:
    """Store each edited file as a new version. Gives what is wrong with those that do not load."""
    problems = []
    for scheme_file in sorted((project.folder / "schemes").glob("[!.]*.toml")):
        try:
            _load(project, scheme_file.stem, "scheme")
            _load(project, scheme_file.stem, "guideline")
        except UserError as error:
            problems.append(str(error))
    return problems


def _load(project: Project, name: str, kind: VersionKind) -> None:
    file = file_of(project, name, kind)
    if not file.is_file():
        return
    text, saved = read_text(file), file.stat().st_mtime
    with project.database.read() as session:
        if not _is_edited(session, name, kind, text, saved):
            return
    with project.database.write() as session:
        if _is_edited(session, name, kind, text, saved):
            add_version(session, name, kind, text)


def _is_edited(session: Session, name: str, kind: VersionKind, text: str, saved: float) -> bool:
    """An old copy, as on a second server, is no edit; a file changed back to an old text is."""
    latest = latest_version(session, name, kind)
    if latest is None or latest.text == text:
        return latest is None
    known = select(Version.number).filter_by(scheme=name, kind=kind, text=text)
    return saved > latest.created_at.timestamp() or session.scalars(known).first() is None


def new_scheme(project: Project, name: str, unit: UnitKind, labels: Sequence[str]) -> list[Path]:
    """Write a scheme file and a guideline outline, and give their paths."""
    if not re.fullmatch(r"\w[\w-]{0,39}", name):
        raise UserError(f"“{name}” cannot name a scheme. Use up to 40 letters, digits, - and _.")
    files = [file_of(project, name, "scheme"), file_of(project, name, "guideline")]
    with project.database.read() as session:
        if session.get(SchemeRow, name) or files[0].exists():
            raise UserError(f"There is already a scheme “{name}”. Edit it, or choose another name.")
    if len(labels) < 2:
        raise UserError("A scheme needs two labels or more, with commas between them.")
    text = _scheme_text(name, unit, labels)
    parse_scheme(name, text)
    for file, content in zip(files, (text, _outline(name, unit, labels)), strict=True):
        file.parent.mkdir(exist_ok=True)
        if not file.exists():
            file.write_text(content, "utf-8")
    load_edited_files(project)
    return files


def _scheme_text(name: str, unit: UnitKind, labels: Sequence[str]) -> str:
    keys = zip_longest(labels, LABEL_KEYS[: len(labels)], fillvalue="")
    tables = [
        {
            "id": label,
            "name": label,
            "description": "",
            "key": key,
            "colour": colour,
            "evidence": "optional",
            "aliases": [],
            "examples": [],
            "cues": [],
        }
        for (label, key), colour in zip(keys, cycle(_COLOURS))
    ]
    return (
        "# Change a label's name freely, but never its id: stored labels point to the id.\n"
        '# evidence is "optional" or "required". cues are phrases that suggest the label.\n\n'
    ) + tomlkit.dumps({"title": name, "unit": unit, "description": "", "labels": tables})


def _outline(name: str, unit: UnitKind, labels: Sequence[str]) -> str:
    cases = "Say when it applies. Give an example, and a near miss with the label that it gets."
    return "\n\n".join(
        [
            f"# Guideline: {name}",
            "## Principles",
            f"Every {unit} gets exactly one label. Say here what annotators may take into account.",
            "## The labels",
            *(f"### {label}\n\n{cases}" for label in labels),
            "## Decision aids",
            "For each pair of labels that people confuse, give the question that decides.\n",
        ]
    )
