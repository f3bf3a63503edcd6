"""Bringing a database to this release's format, whole or not at all."""

import threading
from collections.abc import Callable
from pathlib import Path

from sqlalchemy import Connection, inspect

from annotator.domain.errors import UserError
from annotator.storage.database import Database

MIGRATIONS = Path(__file__).parent / "migrations"
_ALEMBIC = threading.Lock()  # it keeps its state in modules, even for different databases


def known_formats(migrations: Path = MIGRATIONS) -> list[str]:
    """Oldest first. Read from the file names, since importing Alembic slows every start."""
    return sorted(file.name[:4] for file in (migrations / "versions").glob("[0-9]*.py"))


def stored_format(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()


def is_current(connection: Connection, migrations: Path = MIGRATIONS) -> bool:
    """False for an older format. A newer one is refused."""
    stored, formats = stored_format(connection), known_formats(migrations)
    if stored is not None and stored not in formats:
        raise UserError(
            f"This project was saved by a newer Annotator (format {stored}; this one reads up to "
            f"{formats[-1]}). Nothing was changed. Upgrade Annotator to open it."
        )
    return stored == formats[-1]


def migrate(
    database: Database,
    back_up: Callable[[], object],
    *,
    to: str | None = None,
    migrations: Path = MIGRATIONS,
) -> None:
    """`back_up` is called before a database that holds anything is changed."""
    with database.engine.connect() as connection:
        stored = stored_format(connection)
        if is_current(connection, migrations) or (to and to == stored):
            return
    if stored is not None:
        back_up()
    _upgrade(database, to or "head", migrations)


def _upgrade(database: Database, to: str, migrations: Path) -> None:
    from alembic import command, config

    settings = config.Config()
    settings.set_main_option("script_location", str(migrations).replace("%", "%%"))
    with _ALEMBIC, database.write_lock(), database.engine.connect() as connection:
        connection.detach()  # its foreign keys are switched off, so it must not be reused
        if database.is_sqlite:
            connection.exec_driver_sql("PRAGMA journal_mode=WAL")
            # With them on, a batch migration that rebuilds a table deletes its children's rows.
            connection.exec_driver_sql("PRAGMA foreign_keys=OFF")
            connection.commit()
        database.begin_write(connection)
        settings.attributes["connection"] = connection
        command.upgrade(settings, to)
        if database.is_sqlite and connection.exec_driver_sql("PRAGMA foreign_key_check").first():
            raise UserError(
                "The upgrade would have left rows that point nowhere, so nothing was changed. "
                "Restore a backup, or go on with the release that last opened this project."
            )
        connection.commit()
