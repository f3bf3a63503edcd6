"""Saying in plain words why something failed."""

from sqlalchemy.exc import DBAPIError

from annotator.domain.errors import UserError

_CAUSES = {
    "disk is full": "The disk is full. Free some space, and the work can go on.",
    "no space left": "The disk is full. Free some space, and the work can go on.",
    "disk i/o error": "The disk refused a write. It may be full.",
    "database is locked": "Another program is holding the database. Close it and try again.",
    "readonly database": "The project's data folder may not be written to.",
    "not a database": "The database file is damaged. Restore a backup.",
    "malformed": "The database file is damaged. Restore a backup.",
}


def explain_database_fault(error: DBAPIError) -> str:
    said = str(error.orig).partition("\n")[0]
    cause = next((text for sign, text in _CAUSES.items() if sign in said.lower()), None)
    return f"{cause or f'The database failed: {said}.'} This step was not stored."


def explain_fault(error: Exception) -> str:
    """For work in the background, whose failure is stored and shown later."""
    if isinstance(error, UserError):
        return str(error)
    if isinstance(error, DBAPIError):
        return explain_database_fault(error)
    if isinstance(error, OSError):
        return f"{error.strerror or error}. Nothing was left half done."
    return f"It failed unexpectedly ({type(error).__name__}). The server's log has the details."
