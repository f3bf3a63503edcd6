"""Getting an account, and proving who one is."""

from datetime import timedelta
from typing import Any

from sqlalchemy import Select, bindparam, delete, func, select
from sqlalchemy.orm import Session, make_transient_to_detached
from werkzeug.security import check_password_hash, generate_password_hash

from annotator.domain.errors import NotFoundError, UserError
from annotator.services.accounts.tokens import digest, find_token, is_invited, issue
from annotator.services.core.people import (
    create_user,
    find_user,
    has_lead,
    tidy_name,
    user_by_id,
    user_named,
)
from annotator.services.core.project import Project
from annotator.storage.clock import is_recent
from annotator.storage.tables.people import LoginAttempt, Logout, Role, Token, User, new_login_key

SHORTEST_PASSWORD = 8
_WINDOW = timedelta(minutes=10)
_TRIES_A_NAME = 10
_TRIES_AN_ADDRESS = 50

_PRESENT = select(User.__table__).where(User.removed_at.is_(None))
_ENDED = select(Logout.login).where(Logout.user_id == User.id, Logout.login == bindparam("login"))
_BY_LOGIN_KEY = _PRESENT.where(User.login_key == bindparam("key"), ~_ENDED.exists())
_BY_API_TOKEN = _PRESENT.join(Token).where(Token.hash == bindparam("key"), Token.kind == "api")


class TooManyAttemptsError(UserError):
    """Logins for this name, or from this address, are paused."""


def add_user(project: Project, name: str, role: Role, password: str | None = None) -> str | None:
    """Without a password, gives an invitation's secret.

    Someone who is known but has no login, as after an import of their labels, gets one.
    """
    password_hash = None if password is None else _hash(password)
    with project.database.write() as session:
        user = find_user(session, name)
        if user is None or user.password_hash or user.removed_at:
            user = create_user(session, name)
        elif password is None and is_invited(session, user):
            raise UserError(
                f"{user.name} is already invited, as {user.role}, and that link still works. If it "
                "is lost, press “New invitation” beside the name (`annotator user password`)."
            )
        elif password_hash:
            _replace_password(session, user, password_hash)
        user.role, user.password_hash = role, password_hash
        return None if password_hash else issue(session, "invitation", user)


def reset_link(project: Project, name: str) -> str:
    """The secret of a link with which this person chooses a new password."""
    with project.database.write() as session:
        return issue(session, "invitation", user_named(session, name))


def set_password(project: Project, name: str, password: str) -> User:
    password_hash = _hash(password)
    with project.database.write() as session:
        return _replace_password(session, user_named(session, name), password_hash)


def change_password(project: Project, user: User, present: str, new: str, address: str) -> User:
    """Guesses at the present password count as failed logins."""
    try:
        check_login(project, user.name, present, address)
    except TooManyAttemptsError:
        raise
    except UserError:
        raise UserError("That is not your present password, so nothing was changed.") from None
    return set_password(project, user.name, new)


def setup_link(project: Project, *, keep_earlier: bool = False) -> str | None:
    """The secret of the link that creates the lead, while there is none."""
    with project.database.write() as session:
        return (
            None if has_lead(session) else issue(session, "setup", None, keep_earlier=keep_earlier)
        )


def is_setup_link(project: Project, secret: str) -> bool:
    with project.database.read() as session:
        return find_token(session, secret, "setup") is not None and not has_lead(session)


def invited(project: Project, secret: str) -> User | None:
    """Whom a link is for, or None for the one that creates the lead."""
    with project.database.read() as session:
        token = _live_link(session, secret)
        return user_by_id(session, token.user_id) if token.user_id else None


def accept_link(project: Project, secret: str, name: str, password: str) -> User:
    """Set the password of the link's person. `name` is for the link that creates the lead."""
    password_hash = _hash(password)
    with project.database.write() as session:
        token = _live_link(session, secret)
        if token.user_id:
            user = user_by_id(session, token.user_id)
        else:
            user = find_user(session, name) or create_user(session, name)
            user.role, user.removed_at = "lead", None
            session.execute(delete(Token).filter_by(kind="setup"))
        return _replace_password(session, user, password_hash)


def check_login(project: Project, name: str, password: str, address: str) -> User:
    # People type passwords into the name field, so only its hash is kept.
    attempt = {"name_hash": digest(tidy_name(name).casefold()), "address": address}
    with project.database.write() as session:
        _count_attempt(session, attempt)
        user = find_user(session, name)
    if user is None or user.password_hash is None or user.removed_at:
        generate_password_hash(password)  # takes as long as a check, so timing names nobody
    elif check_password_hash(user.password_hash, password):
        with project.database.write() as session:
            session.execute(delete(LoginAttempt).filter_by(**attempt))
        return user
    raise UserError("That name and password do not match. The lead can send you a new link.")


def log_out(project: Project, user: User, login: str) -> None:
    """End one of a person's logins. Those on their other computers go on."""
    with project.database.write() as session:
        session.merge(Logout(user_id=user.id, login=login))


def user_for_login_key(project: Project, key: str, login: str = "") -> User | None:
    return _present(project, _BY_LOGIN_KEY, key=key, login=login)


def user_for_api_token(project: Project, secret: str) -> User | None:
    return _present(project, _BY_API_TOKEN, key=digest(secret))


def _present(project: Project, query: Select[*tuple[Any, ...]], **values: str) -> User | None:
    """Asked at every request and never cached, so that a removal takes effect at once."""
    with project.database.autocommit() as connection:
        row = connection.execute(query, values).first()
    if row is None:
        return None
    user = User(**row._asdict())
    make_transient_to_detached(user)
    return user


def _hash(password: str) -> str:
    if len(password) < SHORTEST_PASSWORD:
        raise UserError(f"A password needs at least {SHORTEST_PASSWORD} characters.")
    return generate_password_hash(password)


def _replace_password(session: Session, user: User, password_hash: str) -> User:
    user.password_hash, user.login_key = password_hash, new_login_key()
    session.execute(delete(Token).filter_by(kind="invitation", user_id=user.id))
    session.execute(delete(LoginAttempt).filter_by(name_hash=digest(user.folded_name)))
    return user


def _live_link(session: Session, secret: str) -> Token:
    token = find_token(session, secret, "setup", "invitation")
    if token is None or (token.kind == "setup" and has_lead(session)):
        raise NotFoundError("This link has been used or has expired. Ask the lead for a new one.")
    return token


def _count_attempt(session: Session, attempt: dict[str, str]) -> None:
    """Count a login before its check, so that guesses side by side cannot outrun the limit."""
    session.execute(delete(LoginAttempt).where(~is_recent(LoginAttempt.at, _WINDOW)))
    for column, limit in (("name_hash", _TRIES_A_NAME), ("address", _TRIES_AN_ADDRESS)):
        recent = select(func.count(LoginAttempt.id)).filter_by(**{column: attempt[column]})
        if session.scalars(recent).one() >= limit:
            raise TooManyAttemptsError("Too many failed logins. Try again in ten minutes.")
    session.add(LoginAttempt(**attempt))
