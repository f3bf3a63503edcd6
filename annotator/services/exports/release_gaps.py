"""What a release made now would lack, so that the lead hears of it while it can be added."""

from dataclasses import dataclass

from sqlalchemy import select

from annotator.authoring.guideline_edits import is_unfinished
from annotator.domain.scheme import Scheme
from annotator.services.core.paper_metadata import present_metadata
from annotator.services.core.project import Project
from annotator.services.core.schemes import latest_version, load_schemes
from annotator.services.core.snapshot import WITH_LABELS


@dataclass(frozen=True)
class Gaps:
    """Of the schemes and papers that have labels."""

    undescribed: list[tuple[Scheme, list[str]]]  # with the names of those labels
    outlines: list[Scheme]  # whose guideline is unfinished
    unlicensed: int  # papers


def release_gaps(project: Project) -> Gaps:
    with project.database.read() as session:
        used = session.execute(select(WITH_LABELS)).all()
        names, papers = {name for name, _ in used}, {paper for _, paper in used}
        schemes = [each for each in load_schemes(session) if each.name in names]
        guidelines = [(each, latest_version(session, each.name, "guideline")) for each in schemes]
        blank = [(each, [x.name for x in each.labels if not x.description]) for each in schemes]
        metadata = present_metadata(session)
        return Gaps(
            [(scheme, labels) for scheme, labels in blank if labels],
            [scheme for scheme, found in guidelines if found and is_unfinished(found.text)],
            sum(not facts.get("licence") for paper, facts in metadata.items() if paper in papers),
        )
