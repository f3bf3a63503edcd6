"""A mend keeps what undoes it, and an ended login is known."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("mends", sa.Column("reversal", sa.JSON(), nullable=True))
    op.create_table(
        "logouts",
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.Column("login", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name="fk_logouts_user_id"),
        sa.PrimaryKeyConstraint("user_id", "login", name="pk_logouts"),
    )
