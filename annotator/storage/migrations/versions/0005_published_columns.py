"""Metadata columns that a project already has stay published, whatever they seem to hold."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    columns: set[str] = set()
    contents = sa.text("SELECT json FROM paper_contents").execution_options(yield_per=8)
    for content in op.get_bind().scalars(contents):
        columns.update(json.loads(content).get("metadata", ()))
    if columns:
        settings = sa.table("settings", sa.column("name", sa.Text), sa.column("value", sa.JSON))
        published = dict.fromkeys(sorted(columns), True)
        op.bulk_insert(settings, [{"name": "published-columns", "value": published}])
