"""What the forms of an export and a release can offer."""

from collections import Counter
from dataclasses import dataclass

from sqlalchemy import select

from annotator.domain.paging import CHOICES_SHOWN, Page
from annotator.domain.scope import sorts_papers
from annotator.services.core.paper_metadata import (
    present_metadata,
    value_counts,
)
from annotator.services.core.papers import with_words
from annotator.services.core.project import Project
from annotator.services.core.scope import load_sample
from annotator.services.papers.published_columns import columns_of, privacy_warnings
from annotator.storage.paging import read_page
from annotator.storage.tables.labels import Assignment
from annotator.storage.tables.papers import PaperRow
from annotator.storage.tables.people import User

_MOST_VALUES = 100


@dataclass(frozen=True)
class Choices:
    papers: Page[PaperRow]  # the first of those with the words
    purposes: list[str]  # for which some papers are set apart
    annotators: list[str]
    metadata: dict[str, Counter[str]]  # the columns that sort papers into groups
    warnings: list[str]  # of published columns that look private


def export_choices(project: Project, words: str = "") -> Choices:
    has_labels = User.id.in_(select(Assignment.user_id).where(Assignment.labelled > 0))
    with project.database.read() as session:
        present = select(PaperRow).filter_by(excluded=None)
        found = present.where(with_words(session, words)).order_by(PaperRow.key)
        purposes = set(session.scalars(present.with_only_columns(PaperRow.purpose).distinct()))
        metadata = present_metadata(session).values()
        counts = value_counts(session, metadata, with_text=False)
        names = session.scalars(select(User.name).where(has_labels).order_by(User.folded_name))
        shared = {
            key: x for key, x in counts.items() if len(x) < _MOST_VALUES and sorts_papers(key, x)
        }
        return Choices(
            read_page(session, found, size=CHOICES_SHOWN),
            sorted(purposes - {"corpus"}),
            list(names),
            shared,
            privacy_warnings(columns_of(session, metadata)),
        )


def has_sample(project: Project, scheme: str) -> bool:
    with project.database.read() as session:
        return load_sample(session, scheme) is not None
