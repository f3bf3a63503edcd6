"""One-time links and API tokens. Each is shown once; only its hash is stored."""

import hashlib
import secrets
from datetime import timedelta

from sqlalchemy import delete, func, or_, select
from sqlalchemy.orm import Session

from annotator.domain.errors import UserError
from annotator.services.core.people import user_named, was_removed
from annotator.services.core.project import Project
from annotator.storage.tables.base import now
from annotator.storage.tables.people import Token, TokenKind, User

LINK_LIFE = timedelta(days=7)


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def issue(
    session: Session, kind: TokenKind, user: User | None, *, keep_earlier: bool = False
) -> str:
    """A new link replaces the person's earlier ones; API tokens stand side by side."""
    if user and user.removed_at:
        raise UserError(was_removed(user))
    secret, user_id = secrets.token_hex(24), user and user.id
    if kind != "api" and not keep_earlier:
        session.execute(delete(Token).filter_by(kind=kind, user_id=user_id))
    expires_at = None if kind == "api" else now() + LINK_LIFE
    session.add(Token(kind=kind, hash=digest(secret), user_id=user_id, expires_at=expires_at))
    return secret


def find_token(session: Session, secret: str, *kinds: TokenKind) -> Token | None:
    query = select(Token).where(
        Token.hash == digest(secret),
        Token.kind.in_(kinds),
        or_(Token.expires_at.is_(None), Token.expires_at > now()),
    )
    return session.scalars(query).first()


def is_invited(session: Session, user: User) -> bool:
    """Whether the person has a link that still works."""
    links = select(Token.id).filter_by(kind="invitation", user_id=user.id)
    return session.scalars(links.where(Token.expires_at > now())).first() is not None


def new_api_token(project: Project, name: str) -> str:
    with project.database.write() as session:
        return issue(session, "api", user_named(session, name))


def count_api_tokens(project: Project, user: User) -> int:
    query = select(func.count(Token.id)).filter_by(kind="api", user_id=user.id)
    with project.database.read() as session:
        return session.scalars(query).one()


def revoke_tokens(project: Project, name: str) -> int:
    """Revoke a person's API tokens and open links, and say how many there were."""
    with project.database.write() as session:
        tokens = delete(Token).filter_by(user_id=user_named(session, name).id)
        return session.connection().execute(tokens).rowcount
