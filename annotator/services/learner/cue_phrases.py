"""The cue phrases learnt from annotators' evidence, and those that the lead struck out."""

from dataclasses import dataclass

from sqlalchemy import delete, select

from annotator.domain.scheme import Scheme
from annotator.services.core.blindness import record_exposure
from annotator.services.core.project import Project
from annotator.services.core.schemes import mark_changed
from annotator.services.learner.training_runs import struck_phrases
from annotator.storage.tables.labels import Assignment, Decision, Event
from annotator.storage.tables.learning import StoredModel, StruckPhrase
from annotator.storage.tables.people import User


@dataclass(frozen=True)
class Phrase:
    label: str
    text: str
    count: int | None  # None once it is struck out


def list_phrases(project: Project, lead: User, scheme: Scheme) -> list[Phrase]:
    """The learnt cue phrases. Each gives away a label, so their papers count as seen."""
    others = (
        select(Assignment.paper_id)
        .join(Event)
        .where(Event.scheme == scheme.name, Event.evidence.is_not(None))
        .where(Assignment.user_id != lead.id)
    )
    gold = (
        select(Decision.paper_id)
        .filter_by(scheme=scheme.name)
        .where(Decision.evidence.is_not(None))
    )
    with project.database.read() as session:
        sources = session.scalars(others.union(gold)).all()
        stored = session.get(StoredModel, scheme.name)
        struck = struck_phrases(session, scheme)
    record_exposure(project, lead, sources, "cue phrases")
    learnt = [Phrase(*each) for each in (stored.cue_phrases if stored else [])]
    kept = [each for each in learnt if (each.label, each.text) not in struck]
    return kept + [Phrase(label, text, None) for label, text in sorted(struck)]


def strike(project: Project, scheme: Scheme, label: str, phrase: str, *, struck: bool) -> None:
    """Strike a phrase out, or bring it back. The learner then retrains."""
    key = {"scheme": scheme.name, "label": scheme.require(label).id, "phrase": phrase}
    with project.database.write() as session:
        session.execute(delete(StruckPhrase).filter_by(**key))
        if struck:
            session.add(StruckPhrase(**key))
        mark_changed(session, scheme.name)
