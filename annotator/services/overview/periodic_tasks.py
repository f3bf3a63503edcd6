"""What keeps a study going without the lead. The job runner calls it every few seconds."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.services.core.project import Project
from annotator.services.core.schemes import load_schemes, schemes_aside
from annotator.services.papers.label_review import papers_to_review
from annotator.services.review.disputes import count_to_settle, ready_to_settle
from annotator.services.study.plan import follow_plan
from annotator.services.study.progress import record_tallies
from annotator.services.study.rounds import open_due_rounds
from annotator.storage.settings import get_setting, put_setting
from annotator.storage.tables.people import User
from annotator.storage.tables.schemes import SchemeRow


def run_periodic_tasks(project: Project) -> None:
    record_tallies(project)
    open_due_rounds(project)
    with project.database.read() as session:
        if not counts_are_behind(session):
            return
        schemes, revisions = load_schemes(session), _revisions(session)
        kept = dict(papers_to_review(session))
    # As pairs, since JSON has no numbers for keys.
    to_settle = {each.name: list(count_to_settle(project, each).items()) for each in schemes}
    counts = {"to_settle": to_settle, "kept": sum(kept.values()), "kept_in": list(kept)}
    follow_plan(project)
    with project.database.write() as session:
        put_setting(session, "upkeep", {"counted_at": revisions} | counts)


def _revisions(session: Session) -> dict[str, int]:
    """Papers, decisions and hand-ins change a scheme's revision, and single labels do not."""
    return dict(session.execute(select(SchemeRow.name, SchemeRow.revision)).all())


def counts_are_behind(session: Session) -> bool:
    return bool(_revisions(session) != get_setting(session, "upkeep").get("counted_at"))


def kept_for_review(session: Session) -> tuple[int, list[int]]:
    """As last counted: labels on units that a mend changed, and their papers' row ids."""
    counts = get_setting(session, "upkeep")
    return counts.get("kept", 0), counts.get("kept_in", [])


def disputed_counts(session: Session, lead: User) -> dict[str, int]:
    """By scheme, as last counted: what waits for this lead's decision in finished papers."""
    stored = get_setting(session, "upkeep").get("to_settle", {})
    aside = schemes_aside(session)
    return {
        name: count
        for name, pairs in stored.items()
        if name not in aside and (count := ready_to_settle(session, lead, name, dict(pairs)))
    }
