"""What keeps a study going without the lead. The job runner calls it every few seconds."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from annotator.services.kept_labels import kept_counts
from annotator.services.plan import follow_plan
from annotator.services.progress import record_tallies
from annotator.services.project import Project
from annotator.services.rounds import open_due_rounds
from annotator.services.sample import IN_CORPUS
from annotator.storage.settings import get_setting, put_setting
from annotator.storage.tables.labels import Assignment, CurrentLabel, Decision
from annotator.storage.tables.papers import PaperRow, UnitRow
from annotator.storage.tables.schemes import SchemeRow


def keep_up(project: Project) -> None:
    record_tallies(project)
    open_due_rounds(project)
    with project.database.read() as session:
        # Papers, decisions and hand-ins change a revision, and single labels do not.
        revisions = dict(session.execute(select(SchemeRow.name, SchemeRow.revision)).all())
        if revisions == get_setting(session, "upkeep").get("revisions"):
            return
        disputed = {name: _count_disputed(session, name) for name in revisions}
        counts = {"disputed": disputed, "kept": sum(kept_counts(session).values())}
    follow_plan(project)
    with project.database.write() as session:
        put_setting(session, "upkeep", {"revisions": revisions} | counts)


def kept_for_review(session: Session) -> int:
    """As last counted: labels on units that a mend changed."""
    return int(get_setting(session, "upkeep").get("kept", 0))


def disputed_counts(session: Session) -> dict[str, int]:
    """By scheme, as last counted: undecided units on which people differ, in finished papers."""
    counts: dict[str, int] = get_setting(session, "upkeep").get("disputed", {})
    return {name: count for name, count in counts.items() if count}


def _count_disputed(session: Session, scheme: str) -> int:
    first = (Assignment.scheme == scheme) & (Assignment.round == 1)
    finished = (
        select(Assignment.paper_id)
        .where(first, Assignment.paper_id.in_(select(PaperRow.id).where(IN_CORPUS)))
        .group_by(Assignment.paper_id)
        .having(func.count().filter(Assignment.labelled > 0) > 1)
        .having(func.count().filter(Assignment.state == "open", Assignment.kind == "paper") == 0)
    )
    theirs = select(Assignment.id).where(first, Assignment.paper_id.in_(finished.correlate(None)))
    differing = (
        select(CurrentLabel.unit_id)
        .where(CurrentLabel.assignment_id.in_(theirs))
        .group_by(CurrentLabel.unit_id)
        .having(func.min(CurrentLabel.label) != func.max(CurrentLabel.label))
    )
    decided = select(Decision.id).filter_by(unit_id=UnitRow.id, scheme=scheme, current=True)
    units = select(func.count()).where(
        UnitRow.id.in_(differing), ~UnitRow.retired, ~decided.exists()
    )
    return session.scalars(units).one()
