"""Alembic migrations. Files in `versions` are named for their four-digit revision."""
