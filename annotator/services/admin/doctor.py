"""Checking a project's health. It repairs nothing, and does not migrate."""

import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Literal

from sqlalchemy import func, select
from sqlalchemy.exc import DatabaseError

from annotator.domain.errors import UserError
from annotator.domain.wording import counted
from annotator.services.admin.backups import backup_state, backups_folder
from annotator.services.admin.disks import unsafe_place
from annotator.services.admin.hosts import is_loopback
from annotator.services.admin.project_folder import refuse_lost_database
from annotator.services.core.faults import explain_database_fault
from annotator.services.core.project import Project
from annotator.services.core.schemes import get_guideline, list_schemes, load_schemes
from annotator.services.learner.training_due import followed_schemes
from annotator.services.learner.training_runs import is_running, last_training, learning_stamp
from annotator.services.schemes.scheme_files import cue_problems, file_of, load_edited_files
from annotator.storage.integrity import (
    file_damage,
    history_mismatches,
    missing_parts,
    unreadable_papers,
)
from annotator.storage.migrate import is_current, stored_format
from annotator.storage.sqlite_file import OldSqliteError
from annotator.storage.tables.base import now
from annotator.storage.tables.labels import Event

Level = Literal["ok", "warning", "error"]
_Said = Iterator[tuple[Level, str]]

_LITTLE_SPACE = 500e6
_RESTORE = "Keep a copy of the folder, and restore the last good backup."


@dataclass(frozen=True)
class Finding:
    check: str
    level: Level
    text: str


def examine(folder: Path) -> list[Finding]:
    try:
        project = Project.at(folder)
    except OldSqliteError as error:
        return [Finding("database", "error", str(error))]
    except UserError as error:
        return [Finding("settings", "error", str(error))]
    with closing(project):
        findings = _run(project, "settings", _settings) + _run(project, "database", _database)
        if any(each.level == "error" for each in findings):
            return findings
        findings += _run(project, "disk", _disk)
        if project.database.file and not project.database.file.exists():
            return findings
        with project.database.read() as session:
            if not is_current(session.connection()):
                return findings
        rest = {"schemes": _schemes, "history": _history, "learner": _learner, "backups": _backups}
        return findings + [each for name in rest for each in _run(project, name, rest[name])]


def _run(project: Project, name: str, check: Callable[[Project], _Said]) -> list[Finding]:
    try:
        return [Finding(name, level, text) for level, text in check(project)]
    except UserError as error:
        return [Finding(name, "error", str(error))]
    except DatabaseError as error:
        return [Finding(name, "error", explain_database_fault(error))]


def _settings(project: Project) -> _Said:
    server = project.config.server
    yield "ok", "config.toml is valid."
    if not is_loopback(server.host):
        if server.behind_proxy:
            yield (
                "warning",
                "Others can go round the proxy. Set host to 127.0.0.1, or use a firewall.",
            )
        else:
            yield (
                "warning",
                "Passwords cross the network unencrypted. Use a network that you trust.",
            )


def _database(project: Project) -> _Said:
    refuse_lost_database(project)
    file = project.database.file
    if file and not file.exists():
        yield (
            "warning",
            f"{project.folder} has no database yet. If you meant another project, use -C.",
        )
        return
    with project.database.read() as session:
        connection = session.connection()
        current = is_current(connection)
        checks = [file_damage, missing_parts, unreadable_papers] if current else [file_damage]
        if damage := next(filter(None, (check(connection) for check in checks)), None):
            raise UserError(" ".join([*damage, _RESTORE]))
        version = ".".join(map(str, connection.dialect.server_version_info or ()))
        name = f"{'SQLite' if file else 'PostgreSQL'} {version}"
        if not current:
            yield "warning", f"{name}: the next other command brings it to this format."
        else:
            yield "ok", f"{name}, format {stored_format(connection)}. No damage was found."
    if file and has_log_race(sqlite3.sqlite_version_info):
        yield (
            "warning",
            "This SQLite has a rare fault, mended in 3.51.3, that damages a file when two programs "
            "write at once. Annotator's processes take turns, so do not edit it with other tools.",
        )


def has_log_race(version: tuple[int, int, int]) -> bool:
    """SQLite's "WAL-reset bug". Its fix was also carried back to 3.44.6 and 3.50.7."""
    first_fixed = {(3, 44): (3, 44, 6), (3, 50): (3, 50, 7)}.get(version[:2], (3, 51, 3))
    return version < first_fixed


def _disk(project: Project) -> _Said:
    free = shutil.disk_usage(project.data if project.data.exists() else project.folder).free
    yield "warning" if free < _LITTLE_SPACE else "ok", f"{free / 1e9:,.1f} GB are free."
    if warning := unsafe_place(project):
        yield "warning", warning


def _schemes(project: Project) -> _Said:
    """Report scheme files that do not load or are gone, and missing guidelines."""
    problems = load_edited_files(project) + cue_problems(project)
    yield from (("error", problem) for problem in problems)
    names = [scheme.name for scheme in list_schemes(project)]
    if not problems:
        yield "ok", f"These load: {', '.join(names) or 'none'}."
    for name in names:
        if not file_of(project, name, "scheme").exists():
            yield "warning", f"schemes/{name}.toml is gone. Its last version stays in use."
        if get_guideline(project, name) is None:
            yield "warning", f"{name} has no guideline. Write guidelines/{name}.md."


def _history(project: Project) -> _Said:
    with project.database.read() as session:
        if mismatches := history_mismatches(session.connection()):
            raise UserError(" ".join([*mismatches, _RESTORE]))
        events = session.scalar(select(func.count(Event.id)))
    yield "ok", f"Replaying all changes ({events:,}) gives the current labels."


def _learner(project: Project) -> _Said:
    try:
        from annotator.learning import training  # noqa: F401
    except ImportError as error:
        raise UserError(f"The learner cannot start: {error}. Install Annotator again.") from None
    with project.database.read() as session:
        for name in (scheme.name for scheme in load_schemes(session)):
            run = last_training(session, name)
            if run and run.error:
                yield "warning", f"{name}: the last training failed. {run.error}"
            elif is_running(run):
                yield "ok", f"{name}: training now."
            elif run and run.finished_at and run.stamp == learning_stamp(project, session, name):
                yield "ok", f"{name}: up to date, on {counted(run.labels, 'label')}."
            elif name not in followed_schemes(session):
                yield "ok", f"{name}: not in use, so only `train` trains it."
            elif session.scalar(select(Event.id).filter_by(scheme=name).limit(1)) or run:
                yield (
                    "warning",
                    f"{name}: the model is behind. `serve`, `worker` or `train` trains it.",
                )
            else:
                yield "ok", f"{name}: not trained yet."


def _backups(project: Project) -> _Said:
    state, hours = backup_state(project), project.config.backups.every_hours
    if state.failure:
        yield "warning", f"The last attempt failed. {state.failure}"
    times = [each.at for each in state.kept] + [each.at for each in state.copies]
    if not times:
        yield "warning", "There is none yet. `serve` makes them, and so does `backup FILE`."
    else:
        age = now() - max(times)
        old = age > timedelta(hours=max(2 * hours, 24))
        told = f"{age.days} days" if age.days > 1 else f"{age / timedelta(hours=1):.1f} hours"
        yield "warning" if old else "ok", f"The last is {told} old."
    if not hours:
        yield "warning", "Automatic backups are switched off."
    elif state.last and backups_folder(project).stat().st_dev == project.data.stat().st_dev:
        yield (
            "warning",
            "They are on the project's own disk. Name a folder on another in config.toml.",
        )
