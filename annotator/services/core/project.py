"""A project: a folder, its settings and its database."""

import os
import secrets
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from filelock import FileLock
from sqlalchemy import make_url
from sqlalchemy.exc import ArgumentError

from annotator.domain.errors import UserError
from annotator.domain.extras import missing_extra
from annotator.services.core.config import Config, read_config
from annotator.storage.database import Database
from annotator.storage.sqlite_file import refuse_old_sqlite

DATABASE = "data/annotator.db"
SECRET_KEY = "secret-key"


@dataclass(frozen=True, eq=False)  # caches hash it by identity, whatever its settings hold
class Project:
    folder: Path
    config: Config
    database: Database

    @classmethod
    def at(cls, folder: Path) -> Self:
        """The project in this folder. Unlike `open_project`, it makes and migrates nothing."""
        folder = folder.resolve()
        config = read_config(folder)
        return cls(folder, config, _database(folder, config))

    @property
    def data(self) -> Path:
        return self.folder / "data"

    @cached_property
    def secret_key(self) -> str:
        """Signs logins and stored models."""
        if key := os.environ.get("ANNOTATOR_SECRET_KEY"):
            return key
        file = self.data / SECRET_KEY
        self.database.check_in_place()
        self.data.mkdir(mode=0o700, exist_ok=True)  # the lock would also remake a moved project
        with FileLock(f"{file}.lock"):
            if not (file.exists() and file.stat().st_size):
                file.touch(mode=0o600)
                file.write_text(secrets.token_hex(32), "ascii")
            return file.read_text("ascii").strip()

    def close(self) -> None:
        self.database.close()


def _database(folder: Path, config: Config) -> Database:
    url = os.environ.get("ANNOTATOR_DATABASE_URL") or config.database.url
    if url:
        return server_database(url)
    refuse_old_sqlite()
    return Database.in_file(folder / DATABASE)


def server_database(url: str) -> Database:
    """The PostgreSQL database at `url`. No error repeats the url, which may hold a password."""
    if not url.startswith(("postgresql://", "postgres://", "postgresql+psycopg://")):
        raise UserError("The database url must be empty, for SQLite, or begin with postgresql://.")
    try:
        if "@" in (make_url(url).host or ""):
            raise ValueError
        return Database(url)
    except (ArgumentError, ValueError):
        raise UserError(
            "The database url is not of the form postgresql://user:password@host:port/name. "
            "Write an @ in a password as %40."
        ) from None
    except ModuleNotFoundError:
        raise UserError(missing_extra("postgresql", "PostgreSQL")) from None
