"""What a person should know of the study besides their list of papers."""

from dataclasses import dataclass
from datetime import datetime

from annotator.domain.scheme import Scheme
from annotator.services.core.project import Project
from annotator.services.core.schemes import schemes_in_use
from annotator.services.labelling.scheme_news import unread
from annotator.services.study.discussion import discussions_of
from annotator.services.study.practice import Score, practice_work, score_of
from annotator.services.study.rounds import due_times
from annotator.storage.tables.labels import Assignment
from annotator.storage.tables.people import User


@dataclass(frozen=True)
class Notices:
    changed: list[Scheme]
    discussions: list[Assignment]
    scores: list[tuple[Assignment, Score]]
    rounds: list[datetime]  # when each second round begins


def notices_for(project: Project, user: User) -> Notices:
    with project.database.read() as session:
        tried = [each for each in practice_work(session, user_id=user.id) if each.labelled]
        return Notices(
            [scheme for scheme in schemes_in_use(session) if unread(session, user, scheme.name)],
            discussions_of(session, user),
            [(each, score) for each in tried if (score := score_of(session, each)).finished],
            list(due_times(session, user.id).values()),
        )
