"""What the lead is told of reference lists: after adding some, and on their page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import func, select

from annotator.domain.on_progress import OnProgress, no_progress
from annotator.domain.paging import CHOICES_SHOWN, Page, page_of
from annotator.domain.reference_list import ReferenceList
from annotator.domain.wording import counted
from annotator.exporters.rows import Row, Table
from annotator.services.core.project import Project
from annotator.services.papers.reference_lists import (
    HAS_TEXT,
    IN_DOUBT,
    Counts,
    count_entries,
    match_papers,
    store_list,
)
from annotator.storage.id_lists import among
from annotator.storage.paging import read_page
from annotator.storage.tables.papers import PaperRow
from annotator.storage.tables.reference_lists import ListEntry, ListMatch

Tab = Literal["doubtful", "missing", "matched"]

_MISSING = select(ListEntry).where(~HAS_TEXT, ~IN_DOUBT).order_by(ListEntry.id)
_COLUMNS = ("title", "authors", "year", "doi", "venue", "url")


def add_lists(
    project: Project,
    lists: Sequence[tuple[str, ReferenceList]],
    paths: Mapping[str, Sequence[str]] | None = None,
    on_progress: OnProgress = no_progress,
) -> dict[str, Any] | None:
    """Store these lists, match all entries and papers, and report. None if there is no news."""
    entries = {key for name, listed in lists for key in store_list(project, name, listed)}
    outcome = match_papers(project, paths, on_progress)
    if not (lists or outcome.matched or outcome.doubtful):
        return None
    with project.database.read() as session:
        theirs = select(ListMatch.entry_id, ListMatch.paper_id).filter_by(state="matched")
        pairs = session.execute(theirs.where(among(ListMatch.entry_id, entries))).all()
        missing = session.scalars(_MISSING.where(among(ListEntry.id, entries))).all()
    with_text, papers = len({entry for entry, _ in pairs}), len({paper for _, paper in pairs})
    summary = f"{counted(len(outcome.changed), 'paper')} got metadata from a reference list."
    if lists:
        summary = (
            f"The reference {'list names' if len(lists) == 1 else 'lists name'} "
            f"{counted(len(entries), 'paper')}: {with_text:,} with text here, and "
            f"{len(missing):,} with no text yet. "
            f"The metadata of {counted(len(outcome.changed), 'paper')} changed."
        )
    of_files = [f"{name}: {warning}" for name, listed in lists for warning in listed.warnings]
    return {
        "listed": len(entries),
        "papers": papers if lists else len(outcome.matched),
        "changed": len(outcome.changed),
        "doubtful": outcome.doubtful,
        "unmatched": [entry_name(each) for each in missing],
        "summary": summary,
        "warnings": [*of_files, *outcome.warnings(project)],
    }


def entry_name(entry: ListEntry) -> str:
    return str(entry.facts.get("title") or entry.facts.get("doi") or entry.files[0])


@dataclass(frozen=True)
class ListsPage:
    counts: Counts
    doubts: int
    sources: Page[tuple[str, int]]  # each list's name, and how many entries it was the last to have
    tab: Tab
    rows: Page[ListEntry] | Page[ListMatch]
    unlisted: Sequence[PaperRow]  # some of the papers that no entry is


def lists_page(project: Project, tab: Tab | None, page: int, lists_page: int = 1) -> ListsPage:
    """With no tab, it opens what most needs the lead."""
    with project.database.read() as session:
        counts = count_entries(session)
        doubts = session.scalars(select(func.count()).where(ListMatch.state == "doubtful")).one()
        tab = tab or ("doubtful" if doubts else "missing" if counts.without_text else "matched")
        matches = select(ListMatch).filter_by(state=tab).order_by(ListMatch.paper_id)
        sizes = select(ListEntry.source, func.count()).group_by(ListEntry.source)
        sources = sorted((name, size) for name, size in session.execute(sizes))
        listed = select(ListMatch.paper_id).filter_by(state="matched")
        unlisted = select(PaperRow).filter_by(excluded=None).where(PaperRow.id.not_in(listed))
        return ListsPage(
            counts,
            doubts,
            page_of(sources, lists_page, 10),
            tab,
            read_page(session, _MISSING, page)
            if tab == "missing"
            else read_page(session, matches.order_by(ListMatch.entry_id), page),
            session.scalars(unlisted.order_by(PaperRow.id.desc()).limit(CHOICES_SHOWN)).all(),
        )


def list_counts(project: Project) -> Counts:
    with project.database.read() as session:
        return count_entries(session)


def missing_papers(project: Project) -> Table:
    """The listed papers that have no text yet."""
    with project.database.read() as session:
        rows: list[Row] = [
            {name: each.facts.get(name, "") for name in _COLUMNS} | {"list": each.source}
            for each in session.scalars(_MISSING)
        ]
    return Table((*_COLUMNS, "list"), rows)
