"""Leases get a table of their own, since a unit needs no rank to be given, and two may share it."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "leases",
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.Column("scheme", sa.Text(), nullable=False),
        sa.Column("unit_id", sa.Integer(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["scheme"], ["schemes.name"], name="fk_leases_scheme"),
        sa.ForeignKeyConstraint(["unit_id"], ["units.id"], name="fk_leases_unit_id"),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name="fk_leases_user_id"),
        sa.PrimaryKeyConstraint("user_id", "scheme", "unit_id", name="pk_leases"),
    )
    op.execute(
        "INSERT INTO leases (user_id, scheme, unit_id, at) "
        "SELECT user_id, scheme, unit_id, leased_until FROM queue WHERE user_id IS NOT NULL"
    )
    with op.batch_alter_table("queue") as queue:
        queue.drop_constraint("fk_queue_user_id", type_="foreignkey")
        queue.drop_column("user_id")
        queue.drop_column("leased_until")
