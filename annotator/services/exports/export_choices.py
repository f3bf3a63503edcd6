"""What the forms of an export and a release can offer."""

from collections import Counter
from dataclasses import dataclass

from sqlalchemy import select

from annotator.services.core.paper_metadata import (
    metadata_table,
    present_metadata,
    present_papers,
    value_counts,
)
from annotator.services.core.project import Project
from annotator.services.papers.published_columns import columns_of, privacy_warnings
from annotator.storage.tables.labels import Assignment
from annotator.storage.tables.papers import PaperRow
from annotator.storage.tables.people import User

_MOST_VALUES = 100


@dataclass(frozen=True)
class Choices:
    papers: list[PaperRow]
    annotators: list[str]
    metadata: dict[str, Counter[str]]  # only where a value picks out more than one paper
    warnings: list[str]  # of published columns that look private


def export_choices(project: Project) -> Choices:
    has_labels = User.id.in_(select(Assignment.user_id).where(Assignment.labelled > 0))
    with project.database.read() as session:
        papers = present_papers(session)
        counts = value_counts(metadata_table(session, papers, with_text=False))
        names = session.scalars(select(User.name).where(has_labels).order_by(User.folded_name))
        shared = {key: x for key, x in counts.items() if len(x) < min(x.total(), _MOST_VALUES)}
        columns = columns_of(session, present_metadata(session).values())
        return Choices(papers, list(names), shared, privacy_warnings(columns))
