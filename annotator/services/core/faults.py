"""Saying in plain words why something failed."""

import errno

from sqlalchemy.exc import DBAPIError

from annotator.domain.errors import UserError
from annotator.storage.sqlite_file import DisplacedError

_FULL = "The disk is full. Free some space, and the work can go on."
_CAUSES = {
    "disk is full": _FULL,
    "no space left": _FULL,
    "connection refused": "PostgreSQL does not answer. Start it, or check the database url.",
    "lock timeout": "Another program is holding the database. Close it and try again.",
    "disk i/o error": "The disk refused a write. It may be full.",
    "database is locked": "Another program is holding the database. Close it and try again.",
    "readonly database": "The project's data folder may not be written to.",
    "not a database": "The database file is damaged. Restore a backup.",
    "malformed": "The database file is damaged. Restore a backup.",
}
_REMEDIES: dict[type[OSError], str] = {
    FileNotFoundError: "Check the path.",
    FileExistsError: "Choose another place.",
    NotADirectoryError: "Check the path.",
    PermissionError: "Close it in other programs, and check who may use it.",
}


def explain_database_fault(error: DBAPIError) -> str:
    if isinstance(error.orig, DisplacedError):
        return str(error.orig)
    said = str(error.orig).partition("\n")[0]
    cause = next((text for sign, text in _CAUSES.items() if sign in said.lower()), None)
    return f"{cause or f'The database failed: {said}.'} This step was not stored."


def explain_fault(error: Exception) -> str:
    """The message to show when a command, or work in the background, fails with this error."""
    if isinstance(error, UserError):
        return str(error)
    if isinstance(error, DBAPIError):
        return explain_database_fault(error)
    if isinstance(error, OSError):
        where = f"{error.filename}: " if error.filename else ""
        said = f"{where}{error.strerror or error}. {_REMEDIES.get(type(error), '')}".rstrip()
        return _FULL if error.errno == errno.ENOSPC else said
    return f"It failed unexpectedly ({type(error).__name__}). The server's log has the details."
