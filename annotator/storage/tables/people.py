"""People, and the ways in which they prove who they are."""

import secrets
from datetime import datetime
from typing import Literal

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from annotator.storage.tables.base import Base, Words, now

# A "model" was taken for a person once. Its row stays, removed, to own its history.
Role = Literal["annotator", "lead", "model"]
TokenKind = Literal["setup", "invitation", "api"]


def new_login_key() -> str:
    return secrets.token_hex(16)


class User(Base):
    __tablename__ = "users"

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    folded_name: Mapped[str] = mapped_column(unique=True)
    role: Mapped[Role] = mapped_column(Words)
    password_hash: Mapped[str | None]
    # What the session cookie holds. Changing it logs the person out everywhere.
    login_key: Mapped[str] = mapped_column(unique=True, default=new_login_key)
    simulated: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[datetime] = mapped_column(default=now)
    removed_at: Mapped[datetime | None]

    @property
    def is_lead(self) -> bool:
        return self.role == "lead"


class Logout(Base):
    """A login that was ended. Its cookie stays well signed, so this row is what refuses it."""

    __tablename__ = "logouts"

    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    login: Mapped[str] = mapped_column(primary_key=True)


class Token(Base):
    """A one-time link or an API token. Only its hash is kept."""

    __tablename__ = "tokens"

    id: Mapped[int] = mapped_column(primary_key=True)
    kind: Mapped[TokenKind] = mapped_column(Words)
    hash: Mapped[str] = mapped_column(unique=True)
    user_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    created_at: Mapped[datetime] = mapped_column(default=now)
    expires_at: Mapped[datetime | None]


class LoginAttempt(Base):
    """A recent login that failed, or is being checked. Kept here so that all servers count it."""

    __tablename__ = "login_attempts"

    id: Mapped[int] = mapped_column(primary_key=True)
    name_hash: Mapped[str]
    address: Mapped[str]
    at: Mapped[datetime] = mapped_column(default=now)
