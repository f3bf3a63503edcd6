"""Turning someone who came in as an annotator, but is a program, into a named model.

Their labels are copied as predictions, and then cleared by new events, so history keeps them. They
are left as a removed person with no labels, which every count passes over already.
"""

from sqlalchemy import delete, exists, insert, literal, select, update
from sqlalchemy.orm import Session, aliased

from annotator.domain.errors import UserError
from annotator.services.core.named_models import imported_model
from annotator.services.core.people import user_named
from annotator.services.core.project import Project
from annotator.services.core.schemes import mark_changed, refuse_while_merging
from annotator.services.learner.training_due import ask_for_guesses
from annotator.services.study.dealing import follow, write_and_deal
from annotator.storage.predictions import mark_predicted
from annotator.storage.relabelling import clear_labels
from annotator.storage.tables.base import now
from annotator.storage.tables.labels import Assignment, CurrentLabel, Event, ParkedOperation
from annotator.storage.tables.named_models import NamedModel, PredictionRow
from annotator.storage.tables.people import Token, User, new_login_key
from annotator.storage.tables.study import Tally

_LABELLED = (Assignment.user_id == User.id) & (Assignment.labelled > 0)
# Whoever has a password and has labelled here is a person. A script has only a token.
_MAY_BE_A_MODEL = (
    (User.role == "annotator")
    & exists().where(_LABELLED)
    & (User.password_hash.is_(None) | ~exists().where(_LABELLED, Assignment.kind != "imported"))
)


def possible_models(project: Project) -> list[User]:
    """Those who can be turned into a model."""
    query = select(User).where(_MAY_BE_A_MODEL).order_by(User.folded_name)
    with project.database.read() as session:
        return list(session.scalars(query))


def turn_into_model(project: Project, person: str, name: str = "") -> dict[str, int]:
    """In every scheme that they labelled. Gives by scheme how many predictions were added.

    The model takes their name unless it is given another. One of that name keeps what it has.
    """

    def change(session: Session) -> dict[str, int]:
        refuse_while_merging(session)
        user = user_named(session, person, advice="")
        if session.scalar(select(User.id).filter_by(id=user.id).where(_MAY_BE_A_MODEL)) is None:
            raise UserError(
                f"{user.name} cannot become a model. That is only for an annotator who has "
                "labels, and gave them all by a file or a script."
            )
        theirs = select(Assignment.scheme).filter_by(user_id=user.id).where(Assignment.labelled > 0)
        added = {
            scheme: _copy_labels(session, user, imported_model(session, scheme, name or user.name))
            for scheme in sorted(session.scalars(theirs.distinct()))
        }
        _retire(session, user)
        mark_changed(session)
        follow(session)
        return added

    added = write_and_deal(project, change)
    ask_for_guesses(project, *added)  # the learner must forget the labels, even if none is left
    return added


def _copy_labels(session: Session, user: User, model: NamedModel) -> int:
    """Of several rounds, each unit's first counts."""
    theirs = (Assignment.user_id == user.id) & (Assignment.scheme == model.scheme)
    rounds = session.scalars(select(Assignment.round).where(theirs).distinct()).all()
    there, added = aliased(PredictionRow), 0
    for number in sorted(rounds):
        labels = (
            select(
                literal(model.id), Event.unit_id, Assignment.paper_id, Event.label, Event.evidence
            )
            .join_from(Assignment, CurrentLabel)
            .join(Event, Event.id == CurrentLabel.event_id)
            .where(theirs, Assignment.round == number, Event.label.is_not(None))
            .where(~exists().where(there.model_id == model.id, there.unit_id == Event.unit_id))
        )
        columns = ["model_id", "unit_id", "paper_id", "label", "evidence"]
        copy = insert(PredictionRow).from_select(columns, labels)
        added += (
            session.connection().execute(copy.execution_options(preserve_rowcount=True)).rowcount
        )
    mark_predicted(session, NamedModel.id == model.id)
    return added


def _retire(session: Session, user: User) -> None:
    theirs = select(Assignment.id).filter_by(user_id=user.id)
    clear_labels(session, theirs)
    ended = {"kind": "imported", "origin": "hand", "state": "closed", "exposed_at": None}
    session.execute(update(Assignment).filter_by(user_id=user.id).values(**ended))
    parked = update(ParkedOperation).filter_by(settled_at=None).values(settled_at=now())
    session.execute(parked.where(ParkedOperation.assignment_id.in_(theirs)))
    for table in (Token, Tally):
        session.execute(delete(table).filter_by(user_id=user.id))
    user.role, user.removed_at, user.login_key = "model", now(), new_login_key()
    # No name has a line break, so theirs is free again and this one is never looked up.
    user.name, user.folded_name = f"{user.name}\n{user.id}", f"{user.folded_name}\n{user.id}"
