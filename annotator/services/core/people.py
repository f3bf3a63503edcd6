"""The people of a project."""

import unicodedata

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.domain.errors import NotFoundError, UserError
from annotator.domain.wording import nearest
from annotator.services.core.project import Project
from annotator.storage.tables.people import Role, User

_LONGEST_NAME = 80
IS_PERSON = User.role != "model"


def tidy_name(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())


def find_user(session: Session, name: str) -> User | None:
    """Names are the same in any letter case."""
    return session.scalars(select(User).filter_by(folded_name=tidy_name(name).casefold())).first()


def user_named(
    session: Session, name: str, advice: str = "Invite them first (`annotator user add`)."
) -> User:
    user = find_user(session, name)
    if user is None:
        hint = nearest(name, list(session.scalars(select(User.name).where(IS_PERSON))))
        raise NotFoundError(f"Nobody is called “{name}”. {hint} {advice}".strip())
    return user


def user_by_id(session: Session, user_id: int) -> User:
    user = session.get(User, user_id)
    if user is None or user.role == "model":
        raise NotFoundError("There is no such person.")
    return user


def get_person(project: Project, user_id: int) -> User:
    with project.database.read() as session:
        return user_by_id(session, user_id)


def check_name(name: str) -> str:
    name = tidy_name(name)
    if not 0 < len(name) <= _LONGEST_NAME or any(unicodedata.category(c) == "Cc" for c in name):
        raise UserError(f"A name needs 1 to {_LONGEST_NAME} printable characters.")
    return name


def set_name(session: Session, user: User, name: str) -> None:
    name = check_name(name)
    if find_user(session, name) not in (None, user):
        raise UserError(f"Someone is already called “{name}”. Choose another name.")
    user.name, user.folded_name = name, name.casefold()


def create_user(session: Session, name: str, role: Role = "annotator") -> User:
    """The person has no login until a password is set."""
    user = User(role=role)
    set_name(session, user, name)
    session.add(user)
    session.flush()
    return user


def list_people(project: Project, *, removed: bool = False) -> list[User]:
    query = select(User).where(IS_PERSON).order_by(User.folded_name)
    with project.database.read() as session:
        return list(session.scalars(query if removed else query.filter_by(removed_at=None)))


def has_lead(session: Session) -> bool:
    """Whether a lead can log in."""
    query = select(User.id).filter_by(role="lead", removed_at=None)
    return session.scalars(query.where(User.password_hash.is_not(None))).first() is not None


def was_removed(user: User) -> str:
    return f"{user.name} was removed. Bring them back on the People page first."
