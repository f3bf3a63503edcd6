"""Giving papers the facts in a lead's table."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.domain.errors import UserError
from annotator.domain.on_progress import OnProgress, no_progress
from annotator.domain.reference_list import ReferenceList
from annotator.domain.wording import counted, first_few
from annotator.importers.formats.lists.reader import read_list
from annotator.importers.metadata_table import Facts, read_facts, typed_column, typed_facts
from annotator.importers.registry import paper_id
from annotator.services.core import jobs
from annotator.services.core.batched_writes import throttled_write
from annotator.services.core.project import Project
from annotator.services.papers.list_reports import add_lists
from annotator.services.papers.paper_facts import mark_typed, store_facts
from annotator.services.papers.published_columns import (
    list_columns,
    privacy_warnings,
    withheld_notice,
)
from annotator.services.study.plan import follow_plan
from annotator.storage.tables.jobs import Job
from annotator.storage.tables.papers import PaperRow

_MOST_NAMED = 10
_Lost = dict[tuple[str, str], tuple[str, str]]  # old and new values, by paper and column


def apply_table(
    project: Project, name: str, data: bytes, on_progress: OnProgress = no_progress
) -> dict[str, Any]:
    """The whole table is checked before any paper changes. It may be a reference list."""
    listed = _as_list(name, data)
    if listed and (report := add_lists(project, [(name, listed)], on_progress=on_progress)):
        follow_plan(project)
        return report
    outcome, lost = _apply(project, name, *read_facts(name, data), on_progress)
    return outcome | {"warnings": [*_replacements(lost), *outcome["warnings"]]}


def fill_column(
    project: Project, heading: str, cells: Sequence[tuple[int, str, str]]
) -> dict[str, Any]:
    """Store what the lead typed on the page, as `typed_facts` takes it."""
    rows = typed_facts(typed_column(heading), cells)
    return _apply(project, "The table", rows, (), no_progress)[0]


def _apply(
    project: Project,
    name: str,
    rows: Sequence[Facts],
    warnings: tuple[str, ...],
    on_progress: OnProgress,
) -> tuple[dict[str, Any], _Lost]:
    with project.database.read() as session:
        wanted, unmatched = _by_paper(session, name, rows)
    if not wanted:
        raise UserError(
            f"{name}: no row names a paper of this project by its id or DOI, so nothing was "
            "changed. Start from the project's own table, which has the ids."
        )
    changed, lost = 0, _Lost()
    for done, (row_id, values) in enumerate(wanted.items(), 1):
        with throttled_write(project) as session:
            replaced = store_facts(session, row_id, values)
            mark_typed(session, row_id, replaced)
            key = session.get_one(PaperRow, row_id).key
        lost |= {(key, x): (old, values[x]) for x, old in replaced.items() if old}
        changed += bool(replaced)
        on_progress(done, len(wanted))
    if unmatched:
        some = first_few(unmatched, _MOST_NAMED)
        warnings += (f"No paper was found for {counted(len(unmatched), 'row')}: {some}.",)
    given = {key for values in wanted.values() for key in values}
    columns = [column for column in list_columns(project) if column.name in given]
    warnings += (*withheld_notice(columns), *privacy_warnings(columns))
    if waiting := add_lists(project, []):  # a DOI or title may have shown which entry a paper is
        warnings += (waiting["summary"], *waiting["warnings"])
    follow_plan(project)
    return {
        "papers": len(wanted),
        "changed": changed,
        "unmatched": unmatched,
        "summary": f"The table names {counted(len(wanted), 'paper')}, and changed {changed:,}.",
        "warnings": list(warnings),
    }, lost


def _replacements(lost: _Lost) -> Iterator[str]:
    """For each column, the values that are gone."""
    by_column = defaultdict[str, list[str]](list)
    for (paper, column), (old, new) in lost.items():
        now = f"now “{new[:40]}”" if new else "now empty"
        by_column[column].append(f"{paper} (was “{old[:40]}”, {now})")
    for column, each in by_column.items():
        papers = counted(len(each), "paper")
        yield f"It replaced the {column} of {papers}: {first_few(each, _MOST_NAMED)}."


def _as_list(name: str, data: bytes) -> ReferenceList | None:
    if name.lower().endswith(".zip"):
        raise UserError(f"{name}: it is an archive. Import it as papers, with its list inside.")
    try:
        return read_list(name, data, own_tables=False)
    except UserError as error:
        raise UserError(f"{name}: {error}") from error


def run_metadata_job(project: Project, job: Job) -> dict[str, Any]:
    (name,) = jobs.file_names(project, job)
    data = jobs.read_file(project, job, name)
    outcome = apply_table(project, name, data, jobs.progress_of(project, job))
    jobs.drop_files(project, job)
    return outcome


def _by_paper(
    session: Session, name: str, rows: Sequence[Facts]
) -> tuple[dict[int, dict[str, str]], list[str]]:
    """What each paper is to have, and the rows that name none."""
    papers = session.execute(select(PaperRow.key, PaperRow.id, PaperRow.facts)).all()
    ids = {key: row_id for key, row_id, _ in papers}
    by_folded, by_doi = defaultdict[str, list[int]](list), defaultdict[str, list[int]](list)
    for key, row_id, known in papers:
        by_folded[key.casefold()].append(row_id)
        if doi := known.get("doi"):
            by_doi[doi.casefold()].append(row_id)

    def named(facts: Facts) -> list[int]:
        for key in (facts.document, paper_id(facts.document)):
            if key in ids or len(by_folded[key.casefold()]) == 1:
                return [ids[key]] if key in ids else by_folded[key.casefold()]
        return by_doi[facts.values.get("doi", "").casefold()]

    wanted: dict[int, dict[str, str]] = {}
    unmatched = []
    for facts in rows:
        if not named(facts):
            unmatched.append(facts.document or facts.values.get("doi") or f"row {facts.row}")
        for row_id in named(facts):
            for key, value in facts.values.items():
                if (earlier := wanted.setdefault(row_id, {}).setdefault(key, value)) != value:
                    raise UserError(
                        f"{name}: row {facts.row} gives a paper the {key} “{value[:40]}”, and an "
                        f"earlier row “{earlier[:40]}”. Nothing was changed. Keep one row a paper."
                    )
            wanted.setdefault(row_id, {})
    return wanted, unmatched
