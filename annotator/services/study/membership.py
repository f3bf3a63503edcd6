"""Removing a person, bringing them back, and changing their role. Their labels always stay."""

from sqlalchemy import delete
from sqlalchemy.orm import Session

from annotator.domain.errors import UserError
from annotator.services.core.people import has_lead, user_named
from annotator.services.core.project import Project
from annotator.services.core.schemes import mark_changed
from annotator.services.study.dealing import follow, write_and_deal
from annotator.services.study.handover import Handover, hand_over, undo_handover
from annotator.storage.tables.base import now
from annotator.storage.tables.people import Role, Token, User, new_login_key


def remove(project: Project, name: str) -> Handover:
    """Log them out for good, and say what became of their unfinished papers."""

    def change(session: Session) -> Handover:
        user = user_named(session, name)
        if user.removed_at:
            return Handover()
        user.removed_at, user.login_key = now(), new_login_key()
        if user.is_lead:
            _keep_a_lead(session, user)
        session.execute(delete(Token).filter_by(user_id=user.id))
        mark_changed(session)
        return hand_over(session, user)

    return write_and_deal(project, change)


def bring_back(project: Project, name: str) -> None:
    """Their password works again. Their links and API tokens do not."""

    def change(session: Session) -> None:
        user = user_named(session, name)
        if user.removed_at:
            user.removed_at = None
            undo_handover(session, user)
            mark_changed(session)

    write_and_deal(project, change)


def set_role(project: Project, name: str, role: Role) -> None:
    def change(session: Session) -> None:
        user = user_named(session, name)
        was_lead, user.role = user.is_lead, role
        if was_lead:
            _keep_a_lead(session, user)
        follow(session)

    write_and_deal(project, change)


def _keep_a_lead(session: Session, leaving: User) -> None:
    if not has_lead(session):
        raise UserError(f"{leaving.name} is the only lead. Make someone else a lead first.")
