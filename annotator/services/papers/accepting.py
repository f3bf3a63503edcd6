"""The lead's word that a flagged paper is fine as it was read."""

from annotator.domain.findings import with_all_accepted, with_none_accepted
from annotator.services.core.papers import paper_named, reading_concerns, sizes_of
from annotator.services.core.project import Project
from annotator.storage.tables.mending import Mend
from annotator.storage.tables.people import User


def accept_reading(project: Project, lead: User, key: str, is_fine: bool) -> None:
    """Clear the paper's present flags, or bring them back. Its text and revision stay."""
    with project.database.write() as session:
        row = paper_named(session, key)
        was, sizes = reading_concerns(row), sizes_of(row)
        row.findings = (
            with_all_accepted(row.warnings, row.findings, sizes)
            if is_fine
            else with_none_accepted(row.findings)
        )
        if (now := reading_concerns(row)) != was:
            summary = "Marked the paper as fine" if is_fine else "Flagged the paper again"
            note = " ".join(was if is_fine else now)
            session.add(Mend(paper_id=row.id, user_id=lead.id, summary=summary, note=note))
