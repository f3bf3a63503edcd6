"""What the lead's page of paper metadata shows."""

from collections import Counter
from dataclasses import dataclass

from sqlalchemy import select

from annotator.domain.paging import Page
from annotator.exporters.rows import Row
from annotator.services.core.paper_metadata import metadata_table, present_metadata, value_counts
from annotator.services.core.project import Project
from annotator.services.papers.published_columns import Column, columns_of
from annotator.storage.paging import read_page
from annotator.storage.tables.papers import PaperRow


@dataclass(frozen=True)
class MetadataPage:
    papers: Page[PaperRow]
    rows: list[Row]  # of those papers
    counts: dict[str, Counter[str]]  # of all papers, by column and value
    columns: list[Column]


def metadata_page(project: Project, page: int) -> MetadataPage:
    with project.database.read() as session:
        present = select(PaperRow).filter_by(excluded=None).order_by(PaperRow.key)
        papers, metadata = read_page(session, present, page), present_metadata(session).values()
        return MetadataPage(
            papers,
            list(metadata_table(session, papers).rows),
            value_counts(session, metadata),
            columns_of(session, metadata),
        )
