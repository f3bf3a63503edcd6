"""The files in `schemes/` and `guidelines/`: loading edited ones, and writing new ones."""

import re
import secrets
import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.authoring.guideline_edits import guideline_outline
from annotator.authoring.pasted_labels import PastedLabel
from annotator.authoring.scheme_edits import Draft
from annotator.domain.errors import UserError
from annotator.domain.paper import UnitKind
from annotator.domain.scheme import Scheme
from annotator.learning.lexicon import load_lexicon
from annotator.services.core.config import read_text
from annotator.services.core.project import Project
from annotator.services.core.schemes import (
    StrandingError,
    add_version,
    latest_version,
    load_schemes,
    parsed_scheme,
    refuse_stranding,
)
from annotator.services.learner.training_runs import learning_options
from annotator.storage.tables.schemes import VERSION_KINDS, SchemeRow, Version, VersionKind
from annotator.system.file_names import windows_name

_NAME = r"\w[\w-]{0,39}"


@dataclass(frozen=True)
class Unloaded:
    """An edited file that is not in use, and why."""

    name: str
    kind: VersionKind
    problem: str
    needs_answers: bool  # it is sound, but takes out a label that is in use


def file_of(project: Project, name: str, kind: VersionKind) -> Path:
    return project.folder / (
        f"schemes/{name}.toml" if kind == "scheme" else f"guidelines/{name}.md"
    )


def _names(project: Project) -> list[str]:
    return sorted(file.stem for file in (project.folder / "schemes").glob("[!.]*.toml"))


def load_edited_files(project: Project) -> list[str]:
    """Store each edited file as a new version. Gives what is wrong with those that do not load."""
    problems = []
    for name in _names(project):
        try:
            for kind in VERSION_KINDS:
                _load(project, name, kind)
        except UserError as error:
            problems.append(str(error))
    return problems


def unloaded_files(project: Project) -> list[Unloaded]:
    """What `load_edited_files` would refuse. It writes nothing."""
    found = []
    with project.database.read() as session:
        for name in _names(project):
            for kind in VERSION_KINDS:
                try:
                    _edited_text(project, session, name, kind)
                except UserError as error:
                    found.append(
                        Unloaded(name, kind, str(error), isinstance(error, StrandingError))
                    )
    return found


def _load(project: Project, name: str, kind: VersionKind) -> None:
    with project.database.read() as session:
        if _edited_text(project, session, name, kind) is None:
            return
    with project.database.write() as session:
        if (text := _edited_text(project, session, name, kind)) is not None:
            add_version(session, name, kind, text)


def _edited_text(project: Project, session: Session, name: str, kind: VersionKind) -> str | None:
    """The file's text if it is a new version, checked."""
    file = file_of(project, name, kind)
    if not file.is_file():
        return None
    # The time comes first: an old text with a newer file's time would pass for an edit.
    saved, text = file.stat().st_mtime, read_text(file)
    if not _is_edited(session, name, kind, text, saved):
        return None
    if kind == "scheme":
        refuse_stranding(session, checked_scheme(project, session, name, text))
    return text


def checked_scheme(project: Project, session: Session, name: str, text: str) -> Scheme:
    """Parse a scheme, and refuse a faulty cue phrase or role, which would stop the learner."""
    scheme = parsed_scheme(name, text)
    load_lexicon(scheme, learning_options(project, session, scheme).lexicons)
    return scheme


def cue_problems(project: Project) -> list[str]:
    """What stops the learner in the schemes in use. A lexicon may have changed since."""
    problems = []
    with project.database.read() as session:
        for scheme in load_schemes(session):
            try:
                load_lexicon(scheme, learning_options(project, session, scheme).lexicons)
            except UserError as error:
                problems.append(str(error))
    return list(dict.fromkeys(problems))


def write_file(project: Project, name: str, kind: VersionKind, text: str) -> list[str]:
    """Put a stored version in its file, and give what the lead should know of that."""
    file, notes = file_of(project, name, kind), []
    shown = file.relative_to(project.folder).as_posix()
    try:
        if file.is_file() and not _was_stored(project, file, name, kind):
            shutil.copyfile(file, f"{file}.unloaded")
            notes.append(f"{shown} held an edit that never loaded. It is kept as {shown}.unloaded.")
        file.parent.mkdir(exist_ok=True)
        unfinished = file.with_name(f".{file.name}.{secrets.token_hex(4)}")
        unfinished.write_text(text, "utf-8")
        unfinished.replace(file)
    except OSError as error:
        notes.append(
            f"The new version is in use, but {shown} could not be written: {error.strerror}."
        )
    return notes


def _was_stored(project: Project, file: Path, name: str, kind: VersionKind) -> bool:
    with project.database.read() as session, suppress(UserError):
        texts = session.scalars(select(Version.text).filter_by(scheme=name, kind=kind))
        return read_text(file).rstrip() in {text.rstrip() for text in texts}
    return False


def _is_edited(session: Session, name: str, kind: VersionKind, text: str, saved: float) -> bool:
    """Whether a file's text is a new version.

    An old copy, as on a second server, is not. A file that was changed back to an old text is.
    """
    latest = latest_version(session, name, kind)
    if latest is None or latest.text == text:
        return latest is None
    known = select(Version.number).filter_by(scheme=name, kind=kind, text=text)
    return saved > latest.created_at.timestamp() or session.scalars(known).first() is None


def new_scheme(
    project: Project,
    name: str,
    unit: UnitKind,
    labels: Sequence[str | PastedLabel],
    *,
    multiple: bool = False,
    title: str = "",
) -> list[Path]:
    """Write a scheme file and a guideline outline, and give their paths."""
    _check_name(project, name)
    if len(labels) < 2:
        raise UserError("A scheme needs two labels or more, with commas between them.")
    draft = Draft.blank(name, unit)
    draft.set(multiple=multiple, title=title or name)
    draft.paste([PastedLabel(each) if isinstance(each, str) else each for each in labels])
    return add_scheme(project, name, draft.text, guideline_outline(parsed_scheme(name, draft.text)))


def add_scheme(project: Project, name: str, text: str, guideline: str) -> list[Path]:
    """Write and load a new scheme's two files, and give their paths."""
    _check_name(project, name)
    with project.database.read() as session:
        checked_scheme(project, session, name, text)
    files = [file_of(project, name, "scheme"), file_of(project, name, "guideline")]
    for file, content in zip(files, (text, guideline), strict=True):
        file.parent.mkdir(exist_ok=True)
        if not file.exists():
            file.write_text(content, "utf-8")
    load_edited_files(project)
    return files


def name_from(title: str) -> str:
    """A name for a scheme's files and addresses. A title that can be one is kept as it is."""
    if re.fullmatch(_NAME, title):
        return title
    return "-".join(re.findall(r"\w+", title.lower()))[:40] or title


def is_taken(project: Project, name: str) -> bool:
    with project.database.read() as session:
        return bool(session.get(SchemeRow, name)) or file_of(project, name, "scheme").exists()


def _check_name(project: Project, name: str) -> None:
    if not re.fullmatch(_NAME, name):
        raise UserError(f"“{name}” cannot name a scheme. Use up to 40 letters, digits, - and _.")
    if windows_name(name) != name:
        raise UserError(f"“{name}” cannot name a scheme, since Windows reserves that name.")
    if is_taken(project, name):
        raise UserError(f"There is already a scheme “{name}”. Edit it, or choose another name.")
